//! Probes: a few of an arm's vertices, and a few balls inside it, that stand for all of it.

use std::ops::Range;

use glam::Vec3A;

use crate::body::Bounds;
use crate::body::{Influence, ShapedMesh};
use crate::rig::{Humanoid, Part, Segment, Side};

pub(in crate::contact) const SEGMENTS: [Segment; 3] = [Segment::Upper, Segment::Lower, Segment::End];
/// Of one arm.
pub(in crate::contact) const BALLS: usize = 140;
/// The probes of one hand, which come last among its arm's.
pub(in crate::contact) const HAND_PROBES: usize = 120;
const PROBES: [usize; 3] = [64, 64, HAND_PROBES];

pub(in crate::contact) fn balls_of(segment: Segment) -> Range<usize> {
    match segment {
        Segment::Upper => 0..20,
        Segment::Lower => 20..44,
        Segment::End => 44..BALLS,
    }
}

/// The first of [`balls_of`], which are enough against a surface as smooth as the trunk's.
pub(in crate::contact) fn coarse_balls_of(segment: Segment) -> Range<usize> {
    let first = balls_of(segment).start;
    first..first + [12, 18, 48][segment as usize]
}

/// A vertex of the skin in the rest pose, and the largest ball inside the arm that touches it there.
#[derive(Debug, Clone, Copy)]
pub(in crate::contact) struct Probe {
    /// Its place among its arm's probes, which is the same vertex on every body.
    pub number: usize,
    pub position: Vec3A,
    pub influence: Influence,
    pub centre: Vec3A,
    pub radius: f32,
    /// How thick the sleeve or glove over it is.
    pub cover: f32,
}

pub(in crate::contact) struct Probes {
    /// Spread evenly over each segment.
    pub all: Vec<Probe>,
    /// Those whose balls fill this body's arm best. They are the arm, as anything else meets it.
    pub balls: Vec<Probe>,
}

#[derive(Clone, Copy)]
struct Vertex {
    neutral: Vec3A,
    position: Vec3A,
    normal: Vec3A,
    influence: Influence,
    segment: Segment,
    /// Which of the body's meshes it is of.
    mesh: usize,
}

impl Probes {
    /// `None` if a segment carries neither skin nor cloth.
    pub(super) fn new(meshes: &[ShapedMesh], rig: &Humanoid, side: Side) -> Option<Self> {
        let (mut skin, mut cloth) = (Vec::new(), Vec::new());
        for (mesh, shaped) in meshes.iter().enumerate() {
            for (index, &influence) in shaped.mesh.influences.iter().enumerate() {
                if let Part::Arm(owner, segment) = rig.part(influence.owner())
                    && owner == side
                {
                    let (neutral, position, normal) = (
                        shaped.mesh.positions[index].into(),
                        shaped.positions[index].into(),
                        shaped.normals[index].into(),
                    );
                    let layer = if shaped.is_garment { &mut cloth } else { &mut skin };
                    layer.push(Vertex { neutral, position, normal, influence, segment, mesh });
                }
            }
        }
        // Many characters have no skin under a sleeve or a glove, which must then stand for the arm.
        for segment in SEGMENTS {
            if skin.iter().all(|vertex: &Vertex| vertex.segment != segment) {
                skin.extend(cloth.extract_if(.., |vertex: &mut Vertex| vertex.segment == segment));
            }
        }
        let (mut all, mut balls) = (Vec::new(), Vec::new());
        for segment in SEGMENTS {
            let own: Vec<Vertex> = skin.iter().filter(|vertex| vertex.segment == segment).copied().collect();
            let (first, count) = (all.len(), PROBES[segment as usize]);
            own.first()?;
            // A ball at the wrist or the elbow reaches into the next segment.
            let bounds = Bounds::around(own.iter().map(|vertex| vertex.position)).grown(0.04);
            let near: Vec<Vertex> = skin
                .iter()
                .filter(|vertex| bounds.distance_squared(vertex.position) == 0.0)
                .copied()
                .collect();
            for vertex in spread(&own, count, |chosen, other| chosen.neutral.distance_squared(other.neutral))
            {
                all.push(Probe::new(all.len(), &vertex, &near, &cloth));
            }
            let sticks_out = |chosen: &Probe, other: &Probe| {
                chosen.centre.distance(other.centre) + other.radius - chosen.radius
            };
            balls.extend(spread(&all[first..], balls_of(segment).len(), sticks_out));
        }
        Some(Self { all, balls })
    }

    pub fn of_hand(&self) -> &[Probe] {
        &self.all[self.all.len() - HAND_PROBES..]
    }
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
    fn new(number: usize, at: &Vertex, skin: &[Vertex], cloth: &[Vertex]) -> Self {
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
        Self { number, position: at.position, influence: at.influence, centre, radius, cover }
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
