//! Probes: a few points of an arm's skin, and a few balls inside it, that stand for all of it.

use glam::{Affine3A, Vec3, Vec3A};

use super::{Balls, Pin};
use crate::body::{Body, Bounds, Influence, ShapedMesh, WideInfluence};
use crate::rig::{Humanoid, JointId, Limb, Part, Segment, Side};

pub(in crate::contact) const SEGMENTS: [Segment; 3] = [Segment::Upper, Segment::Lower, Segment::End];
/// For each segment: its probes, its balls, and those of them that are enough against a surface as smooth as the trunk's.
const COUNTS: [[usize; 3]; 3] = [[64, 20, 12], [64, 24, 18], [120, 96, 72]];
const PROP_POINTS: usize = 32;
/// A triangle with an edge longer than this share of the arm is also probed between its corners.
const COARSE: f32 = 0.07;

/// A point of the skin in the rest pose, and the largest ball inside the arm that touches it there.
#[derive(Debug, Clone, Copy)]
pub(in crate::contact) struct Probe {
    pub position: Vec3A,
    pub influence: WideInfluence,
    pub centre: Vec3A,
    pub radius: f32,
    /// How thick the sleeve or glove over it is.
    pub cover: f32,
}

pub(in crate::contact) struct SegmentProbes {
    pub joint: JointId,
    /// Spread evenly over it.
    pub points: Vec<Probe>,
    /// Those whose balls fill it best. They are the segment, as anything else meets it.
    pub balls: Vec<Probe>,
    /// How many of the balls are enough against a smooth surface.
    pub coarse: usize,
}

pub(in crate::contact) struct ArmProbes {
    pub segments: [SegmentProbes; 3],
    limb: Limb,
    /// At rest: from the wrist, X to the fingertips and Y out of the palm, in lengths of the hand.
    palm: Affine3A,
}

#[derive(Clone, Copy)]
struct Vertex {
    neutral: Vec3A,
    position: Vec3A,
    normal: Vec3A,
    influence: WideInfluence,
    segment: Segment,
    /// Which of the body's meshes it is of.
    mesh: usize,
}

impl ArmProbes {
    /// `meshes` are those of the body's hull. `None` if a segment carries neither skin nor cloth.
    pub fn new(body: &Body, meshes: &[ShapedMesh], side: Side) -> Option<Self> {
        let (rig, skeleton) = (body.humanoid()?, body.skeleton());
        let (arm, mut skin, mut cloth) = (rig.arm(side), Vec::new(), Vec::new());
        for (mesh, shaped) in meshes.iter().enumerate() {
            let longest = COARSE * arm.limb.length(body.character().skeleton());
            if shaped.is_garment { &mut cloth } else { &mut skin }
                .extend(vertices(meshes, mesh, rig, side, longest));
        }
        // Many characters have no skin under a sleeve or a glove, which must then stand for the arm.
        for segment in SEGMENTS {
            if skin.iter().all(|vertex: &Vertex| vertex.segment != segment) {
                skin.extend(cloth.extract_if(.., |vertex: &mut Vertex| vertex.segment == segment));
            }
        }
        let [upper, lower, end] =
            SEGMENTS.map(|segment| SegmentProbes::new(segment, &arm.limb, &skin, &cloth));
        let (segments, hand) = ([upper?, lower?, end?], &skeleton.rest_model()[arm.limb.end.index()]);
        let along = (hand.matrix3 * arm.palm).normalize_or(Vec3A::X);
        let lengths = segments[2].points.iter().map(|probe| (probe.position - hand.translation).dot(along));
        let length = lengths.fold(1e-3, f32::max);
        let palm = frame(hand.translation, along * length, arm.palm_facing.into(), length);
        Some(Self { segments, limb: arm.limb.clone(), palm })
    }

    /// Coordinates on a segment that mean the same on any arm, as a map into model space. X runs along the bone from
    /// 0 to 1. Across a hand the unit is its length, and across the others the metre, with Y on the elbow's axis.
    pub fn frame(&self, segment: Segment, model: &[Affine3A], palette: &[Affine3A]) -> Affine3A {
        let chain = self.limb.chain(model);
        match segment {
            Segment::Upper => frame(chain.root, chain.middle - chain.root, chain.bend_axis(), 1.0),
            Segment::Lower => frame(chain.middle, chain.end - chain.middle, chain.bend_axis(), 1.0),
            Segment::End => palette[self.limb.end.index()] * self.palm,
        }
    }

    /// Points spread over all that a hand holds.
    pub fn of_props(body: &Body, side: Side) -> Vec<Probe> {
        let point = |(position, &influence): (&Vec3, &Influence)| {
            let position = Vec3A::from(*position);
            Probe { position, influence: influence.into(), centre: position, radius: 0.0, cover: 0.0 }
        };
        let props = body.props(side);
        let all = props.iter().flat_map(|shaped| shaped.positions.iter().zip(&shaped.mesh.influences));
        let all: Vec<Probe> = all.map(point).collect();
        spread(&all, PROP_POINTS.min(all.len()), |a, b| a.position.distance_squared(b.position))
    }
}

fn frame(origin: Vec3A, bone: Vec3A, toward: Vec3A, across: f32) -> Affine3A {
    let along = bone.normalize_or(Vec3A::X);
    let up = toward.reject_from_normalized(along).normalize_or(along.any_orthonormal_vector());
    Affine3A::from_cols(along * bone.length().max(1e-3), up * across, along.cross(up) * across, origin)
}

/// One mesh's vertices on one arm, and points between those that lie further apart than `longest` on the neutral body.
fn vertices(meshes: &[ShapedMesh], index: usize, rig: &Humanoid, side: Side, longest: f32) -> Vec<Vertex> {
    let ShapedMesh { mesh, positions, normals, .. } = &meshes[index];
    let segment_of = |influence: &Influence| match rig.part(influence.owner()) {
        Part::Arm(owner, segment) if owner == side => Some(segment),
        _ => None,
    };
    let corner = |(vertex, strongest): (usize, &Influence)| {
        let (segment, influence) = (segment_of(strongest)?, mesh.wide_influence(vertex));
        let [neutral, position, normal] = [&mesh.positions, positions, normals].map(|all| all[vertex].into());
        Some(Vertex { neutral, position, normal, influence, segment, mesh: index })
    };
    let mut found: Vec<Vertex> = mesh.influences.iter().enumerate().filter_map(corner).collect();
    let is_on_arm =
        |triangle: &[u32; 3]| triangle.iter().all(|&it| segment_of(&mesh.influences[it as usize]).is_some());
    for vertices in mesh.triangles().filter(is_on_arm) {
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
    fn new(segment: Segment, limb: &Limb, skin: &[Vertex], cloth: &[Vertex]) -> Option<Self> {
        let own: Vec<Vertex> = skin.iter().filter(|vertex| vertex.segment == segment).copied().collect();
        own.first()?;
        let [points, balls, coarse] = COUNTS[segment as usize];
        // A ball at the wrist or the elbow reaches into the next segment.
        let bounds = Bounds::around(own.iter().map(|vertex| vertex.position)).grown(0.04);
        let near: Vec<Vertex> =
            skin.iter().filter(|it| bounds.distance_squared(it.position) == 0.0).copied().collect();
        let chosen = spread(&own, points, |chosen, other| chosen.neutral.distance_squared(other.neutral));
        let points: Vec<Probe> = chosen.iter().map(|vertex| Probe::new(vertex, &near, cloth)).collect();
        let sticks_out = |chosen: &Probe, other: &Probe| {
            chosen.centre.distance(other.centre) + other.radius - chosen.radius
        };
        Some(Self { joint: limb.joint(segment), balls: spread(&points, balls, sticks_out), points, coarse })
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
fn spread<T: Copy>(items: &[T], count: usize, gap: impl Fn(&T, &T) -> f32) -> Vec<T> {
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
    fn new(at: &Vertex, skin: &[Vertex], cloth: &[Vertex]) -> Self {
        /// Metres. The far side of a limb bounds a ball, and where the limb is open this does.
        const MOST_RADIUS: f32 = 0.09;
        let mut radius = MOST_RADIUS;
        for other in skin {
            let offset = at.position - other.position;
            let (depth, squared) = (offset.dot(at.normal), offset.length_squared());
            // A vertex may lie a millimetre inside, or every wrinkle would shrink the ball.
            if squared + 0.002 * radius < 2.0 * depth * radius {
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
