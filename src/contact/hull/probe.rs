//! Probes: a few of an arm's vertices that stand for all of it.

use std::ops::Range;

use glam::Vec3A;

use crate::body::{Influence, ShapedMesh};
use crate::rig::{Humanoid, Part, Segment, Side};

/// Of one arm.
pub(in crate::contact) const PROBES: usize = 144;
pub(in crate::contact) const SEGMENTS: [Segment; 3] = [Segment::Upper, Segment::Lower, Segment::End];

pub(in crate::contact) fn probes_of(segment: Segment) -> Range<usize> {
    match segment {
        Segment::Upper => 0..24,
        Segment::Lower => 24..64,
        Segment::End => 64..PROBES,
    }
}

/// A vertex of the skin in the rest pose, and the largest ball inside the arm that touches it there. The
/// vertices are tested against the body; the balls together are the arm, as the other arm meets it.
#[derive(Debug, Clone, Copy)]
pub(in crate::contact) struct Probe {
    pub position: Vec3A,
    pub influence: Influence,
    pub centre: Vec3A,
    pub radius: f32,
    /// How thick the sleeve or glove over it is.
    pub cover: f32,
}

impl Probe {
    pub fn outer_radius(&self) -> f32 {
        self.radius + self.cover
    }
}

#[derive(Clone, Copy)]
struct Vertex {
    neutral: Vec3A,
    position: Vec3A,
    normal: Vec3A,
    influence: Influence,
    segment: Segment,
}

/// Spread evenly over each segment of the neutral body, so that every body has the same vertices.
pub(super) fn choose(meshes: &[ShapedMesh], rig: &Humanoid, side: Side) -> Option<Vec<Probe>> {
    let (mut skin, mut cloth) = (Vec::new(), Vec::new());
    for shaped in meshes {
        for (index, &influence) in shaped.mesh.influences.iter().enumerate() {
            if let Part::Arm(owner, segment) = rig.part(influence.owner())
                && owner == side
            {
                let [neutral, position, normal] =
                    [&shaped.mesh.positions, &shaped.positions, &shaped.normals].map(|all| all[index].into());
                let layer = if shaped.is_garment { &mut cloth } else { &mut skin };
                layer.push(Vertex { neutral, position, normal, influence, segment });
            }
        }
    }
    let mut probes = Vec::with_capacity(PROBES);
    for segment in SEGMENTS {
        let own: Vec<&Vertex> = skin.iter().filter(|vertex| vertex.segment == segment).collect();
        let (mut gaps, mut next) = (vec![f32::MAX; own.len()], *own.first()?);
        for _ in probes_of(segment) {
            probes.push(probe(next, &skin, &cloth));
            let (chosen, mut widest) = (next.neutral, 0.0);
            for (gap, &vertex) in gaps.iter_mut().zip(&own) {
                *gap = gap.min(vertex.neutral.distance_squared(chosen));
                if *gap > widest {
                    (widest, next) = (*gap, vertex);
                }
            }
        }
    }
    Some(probes)
}

fn probe(at: &Vertex, skin: &[Vertex], cloth: &[Vertex]) -> Probe {
    /// Metres. Only the far side of a limb bounds its ball, and where a limb is open this does.
    const MOST_RADIUS: f32 = 0.09;
    /// Cloth within this many metres of the normal lies over the vertex.
    const OVER: f32 = 0.03;
    let bound = |other: &Vertex| {
        let offset = at.position - other.position;
        let (depth, squared) = (offset.dot(at.normal), offset.length_squared());
        if depth > 1e-3 && other.normal.dot(at.normal) < 0.3 { squared / (2.0 * depth) } else { f32::MAX }
    };
    let radius = skin.iter().map(bound).fold(MOST_RADIUS, f32::min);
    let height = |other: &Vertex| {
        let offset = other.position - at.position;
        let height = offset.dot(at.normal);
        let reach = if at.segment == Segment::End { OVER / 3.0 } else { OVER };
        let is_over =
            offset.length_squared() - height * height < reach * reach && other.normal.dot(at.normal) > 0.3;
        if is_over && height < 0.12 { height } else { 0.0 }
    };
    Probe {
        position: at.position,
        influence: at.influence,
        centre: at.position - at.normal * radius,
        radius,
        cover: cloth.iter().map(height).fold(0.0, f32::max),
    }
}
