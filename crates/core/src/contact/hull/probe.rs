//! Probes: a few points of a limb's skin, and a few balls inside it, that stand for all of it.

use glam::{Affine3A, Vec3A};

use super::{Balls, Pin};
use crate::body::{Bounds, Influence, ShapedMesh, WideInfluence};
use crate::rig::{JointId, Segment, Skeleton};

pub(in crate::contact) const SEGMENTS: [Segment; 3] = [Segment::Upper, Segment::Lower, Segment::End];
/// A triangle with an edge longer than this share of the limb is also probed between its corners.
const COARSE: f32 = 0.07;

/// A point of the skin in the rest pose, and the largest ball inside the limb that touches it there.
#[derive(Debug, Clone, Copy)]
pub(in crate::contact) struct Probe {
    pub position: Vec3A,
    pub influence: WideInfluence,
    pub centre: Vec3A,
    pub radius: f32,
    /// How thick the sleeve or glove over it is.
    pub cover: f32,
}

#[derive(Clone)]
pub(in crate::contact) struct SegmentProbes {
    pub joint: JointId,
    /// Spread evenly over it.
    pub points: Vec<Probe>,
    /// Those whose balls fill it best. They are the segment, as anything else meets it.
    pub balls: Vec<Probe>,
    /// How many of the balls are enough against a smooth surface.
    pub coarse: usize,
}

#[derive(Clone, Copy)]
pub(in crate::contact) struct Vertex {
    pub neutral: Vec3A,
    pub position: Vec3A,
    pub normal: Vec3A,
    pub influence: WideInfluence,
    pub segment: Segment,
    /// Which of the body's meshes it is of.
    mesh: usize,
}

/// How a segment is filled with balls.
#[derive(Clone, Copy)]
pub(in crate::contact) struct Fit {
    /// Its points, its balls, and how many of those are coarse.
    pub counts: [usize; 3],
    /// Metres. The far side of a limb bounds a ball, and where the limb is open this does.
    pub most_radius: f32,
    /// Skin whose normal has a greater cosine with that of a ball's own point does not bound it. Else a crease, or a
    /// layer under that point, would keep a large ball small.
    pub same_side: f32,
    /// Where it is open below, as a trunk is: a height, and the metres that a ball may reach under that or its own point.
    pub bottom: Option<(f32, f32)>,
}

/// The skin and the cloth that these joints carry, on a limb of some `length`.
pub(in crate::contact) fn layers(
    meshes: &[ShapedMesh],
    segment_of: impl Fn(JointId) -> Option<Segment>,
    length: f32,
) -> [Vec<Vertex>; 2] {
    let (mut skin, mut cloth) = (Vec::new(), Vec::new());
    for (mesh, shaped) in meshes.iter().enumerate() {
        if shaped.is_garment { &mut cloth } else { &mut skin }.extend(vertices(
            meshes,
            mesh,
            &segment_of,
            COARSE * length,
        ));
    }
    // Many characters have no skin under a sleeve or a glove, which must then stand for the limb.
    for segment in SEGMENTS {
        if skin.iter().all(|vertex: &Vertex| vertex.segment != segment) {
            skin.extend(cloth.extract_if(.., |vertex: &mut Vertex| vertex.segment == segment));
        }
    }
    [skin, cloth]
}

/// One mesh's vertices on one limb, and points between those that lie further apart than `longest` on the neutral body.
fn vertices(
    meshes: &[ShapedMesh],
    index: usize,
    segment_of: impl Fn(JointId) -> Option<Segment>,
    longest: f32,
) -> Vec<Vertex> {
    let ShapedMesh { mesh, positions, normals, .. } = &meshes[index];
    let segment_of = |influence: &Influence| segment_of(influence.owner());
    let corner = |(vertex, strongest): (usize, &Influence)| {
        let (segment, influence) = (segment_of(strongest)?, mesh.wide_influence(vertex));
        let [neutral, position, normal] = [&mesh.positions, positions, normals].map(|all| all[vertex].into());
        Some(Vertex { neutral, position, normal, influence, segment, mesh: index })
    };
    let mut found: Vec<Vertex> = mesh.influences.iter().enumerate().filter_map(corner).collect();
    let is_on_limb =
        |triangle: &[u32; 3]| triangle.iter().all(|&it| segment_of(&mesh.influences[it as usize]).is_some());
    for vertices in mesh.triangles().filter(is_on_limb) {
        let [a, b, c] = vertices.map(|vertex| mesh.positions[vertex as usize]);
        let cuts = (a.distance(b).max(b.distance(c)).max(c.distance(a)) / longest).ceil().min(8.0);
        for barycentric in super::surfel::grid(if cuts > 1.0 { cuts as u32 } else { 0 }) {
            let pin = Pin { mesh: index as u32, vertices, barycentric };
            let (influence, normal) = (pin.influence(meshes), pin.mix(normals).normalize_or(Vec3A::Y));
            let (neutral, position) = (pin.mix(&mesh.positions), pin.mix(positions));
            found.extend(segment_of(&influence.strongest).map(|segment| Vertex {
                neutral,
                position,
                normal,
                influence,
                segment,
                mesh: index,
            }));
        }
    }
    found
}

impl SegmentProbes {
    /// `None` if no vertex of the `skin` is its own.
    pub fn new(
        joint: JointId,
        is_own: impl Fn(&Vertex) -> bool,
        fit: Fit,
        skin: &[Vertex],
        cloth: &[Vertex],
    ) -> Option<Self> {
        let own: Vec<Vertex> = skin.iter().filter(|vertex| is_own(vertex)).copied().collect();
        own.first()?;
        let [points, balls, coarse] = fit.counts;
        // A ball at the wrist or the elbow reaches into the next segment.
        let bounds = Bounds::around(own.iter().map(|vertex| vertex.position)).grown(0.45 * fit.most_radius);
        let near: Vec<Vertex> =
            skin.iter().filter(|it| bounds.distance_squared(it.position) == 0.0).copied().collect();
        let chosen = spread(&own, points, |chosen, other| chosen.neutral.distance_squared(other.neutral));
        let points: Vec<Probe> = chosen.iter().map(|vertex| Probe::new(vertex, fit, &near, cloth)).collect();
        let sticks_out = |chosen: &Probe, other: &Probe| {
            chosen.centre.distance(other.centre) + other.radius - chosen.radius
        };
        Some(Self { joint, balls: spread(&points, balls, sticks_out), points, coarse })
    }

    /// With the balls of another, if there is one, as its coarse ones.
    pub(super) fn led_by(mut self, other: Option<Self>) -> Self {
        let first = other.map_or(Vec::new(), |other| other.balls);
        self.coarse = first.len();
        self.balls.splice(0..0, first);
        self
    }

    /// Metres from its joint within which it lies, sleeves included.
    pub fn reach(&self, skeleton: &Skeleton) -> f32 {
        let joint = Vec3A::from(skeleton.position(self.joint));
        self.points.iter().map(|probe| probe.position.distance(joint) + probe.cover).fold(0.0, f32::max)
    }

    /// Its balls in a pose, sleeves included, as they ride on its joint.
    pub fn balls_in(&self, palette: &[Affine3A]) -> Balls {
        stuck(&self.balls, self.joint, palette, |probe| (probe.centre, probe.radius + probe.cover))
    }

    /// The same for its points.
    pub fn points_in(&self, palette: &[Affine3A]) -> Balls {
        stuck(&self.points, self.joint, palette, |probe| (probe.position, 0.0))
    }
}

/// A `ball` for each probe, posed by `palette` and then taken back to rest by `joint` alone.
pub(in crate::contact) fn stuck(
    probes: &[Probe],
    joint: JointId,
    palette: &[Affine3A],
    ball: impl Fn(&Probe) -> (Vec3A, f32),
) -> Balls {
    let to_rest = palette[joint.index()].inverse();
    Balls::new(probes.iter().map(|probe| {
        let (centre, radius) = ball(probe);
        (to_rest.transform_point3a(probe.influence.blend(palette).transform_point3a(centre)), radius)
    }))
}

/// `count` of the items, each the one with the largest `gap` from those before it.
pub(super) fn spread<T: Copy>(items: &[T], count: usize, gap: impl Fn(&T, &T) -> f32) -> Vec<T> {
    let (mut gaps, mut next) = (vec![f32::MAX; items.len()], 0);
    let choose = |_| {
        let (chosen, mut widest) = (items[next], 0.0);
        for (index, (least, other)) in gaps.iter_mut().zip(items).enumerate() {
            *least = least.min(gap(&chosen, other));
            if *least > widest {
                (widest, next) = (*least, index);
            }
        }
        chosen
    };
    (0..count).map(choose).collect()
}

impl Probe {
    fn new(at: &Vertex, fit: Fit, skin: &[Vertex], cloth: &[Vertex]) -> Self {
        let room = |(height, depth): (f32, f32)| {
            ((at.position.y - height).max(0.0) + depth) / (1.0 + at.normal.y).max(1e-3)
        };
        let mut radius = fit.bottom.map_or(f32::MAX, room).min(fit.most_radius);
        for other in skin {
            let offset = at.position - other.position;
            let (depth, squared) = (offset.dot(at.normal), offset.length_squared());
            // A vertex may lie a millimetre inside, or every wrinkle would shrink the ball.
            if squared + 0.002 * radius < 2.0 * depth * radius && other.normal.dot(at.normal) < fit.same_side
            {
                radius = squared / (2.0 * depth - 0.002);
            }
        }
        let centre = at.position - at.normal * radius;
        let garments = cloth.chunk_by(|a, b| a.mesh == b.mesh);
        let cover = garments.map(|garment| cover(at, centre, radius, garment)).fold(0.0, f32::max);
        Self { position: at.position, influence: at.influence, centre, radius, cover }
    }
}

/// How far one garment stands off a vertex that has this ball. The ball grows by as much on every side, so it is no
/// more than the ball has room for: else a cuff or a fold would swell the whole arm there.
fn cover(at: &Vertex, centre: Vec3A, radius: f32, garment: &[Vertex]) -> f32 {
    /// Cloth within this many metres of the normal lies over the vertex.
    const OVER: f32 = 0.03;
    let reach = if at.segment == Segment::End { OVER / 3.0 } else { OVER };
    let height = |other: &Vertex| {
        let offset = other.position - at.position;
        let height = offset.dot(at.normal);
        let is_over =
            offset.length_squared() - height * height < reach * reach && other.normal.dot(at.normal) > 0.3;
        if is_over && height < 0.12 { height } else { 0.0 }
    };
    let highest = garment.iter().map(height).fold(0.0, f32::max);
    if highest == 0.0 {
        return 0.0;
    }
    // Only the outside of the sleeve counts, on the vertex's side of the arm.
    let room = |other: &Vertex| {
        let (outward, distance) = (other.position - centre).normalize_and_length();
        let counts = distance > radius && other.normal.dot(outward) > 0.7 && outward.dot(at.normal) > 0.0;
        counts.then_some(distance - radius)
    };
    garment.iter().filter_map(room).fold(highest, f32::min)
}
