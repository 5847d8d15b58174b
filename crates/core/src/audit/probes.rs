//! The vertices of the skin at which a limb is measured.

use glam::Vec3A;

use crate::rig::{Humanoid, Part, Segment, Side, Skeleton};

const ARM_PROBES: usize = 120;
const THIGH_PROBES: usize = 40;
const SOLE_PROBES: usize = 16;
/// The share of a thigh, from the hip down, that merges into the pelvis and is not probed.
const THIGH_ROOT: f32 = 0.35;
/// The sole is what lies this near to a foot's lowest point at rest, in metres.
const SOLE_M: f32 = 0.012;

/// One side's. A list is empty if its limb owns no vertex.
#[derive(Debug)]
pub(super) struct Probes {
    pub hand: Vec<u32>,
    pub forearm: Vec<u32>,
    pub thigh: Vec<u32>,
    pub sole: Vec<u32>,
}

impl Probes {
    /// `skin` lists the vertices that the skin's triangles use, ascending, each with the part that owns it.
    pub fn new(
        side: Side,
        skin: &[(u32, Part)],
        positions: &[Vec3A],
        skeleton: &Skeleton,
        rig: &Humanoid,
    ) -> Self {
        let of =
            |part: Part| skin.iter().filter(move |&&(_, owner)| owner == part).map(|&(vertex, _)| vertex);
        let at = |vertex: u32| positions[vertex as usize];
        let leg = &rig.legs[side.index()];
        let [hip, knee] = [leg.upper, leg.lower].map(|joint| Vec3A::from(skeleton.position(joint)));
        let below_root =
            |&vertex: &u32| (at(vertex) - hip).dot(knee - hip) > THIGH_ROOT * hip.distance_squared(knee);
        let foot = of(Part::Leg(side, Segment::End));
        let lowest = foot.clone().map(|vertex| at(vertex).y).fold(f32::INFINITY, f32::min);
        Self {
            hand: spread(of(Part::Arm(side, Segment::End)), positions, ARM_PROBES),
            forearm: spread(of(Part::Arm(side, Segment::Lower)), positions, ARM_PROBES),
            thigh: spread(of(Part::Leg(side, Segment::Upper)).filter(below_root), positions, THIGH_PROBES),
            sole: spread(foot.filter(|&vertex| at(vertex).y < lowest + SOLE_M), positions, SOLE_PROBES),
        }
    }
}

/// Up to `count` of the vertices: the first, then always the one farthest from those already chosen.
fn spread(vertices: impl Iterator<Item = u32>, positions: &[Vec3A], count: usize) -> Vec<u32> {
    let mut gaps: Vec<(u32, f32)> = vertices.map(|vertex| (vertex, f32::INFINITY)).collect();
    let mut chosen = Vec::new();
    let mut next = gaps.first().copied();
    while let Some((vertex, _)) = next.filter(|&(_, gap)| gap > 0.0 && chosen.len() < count) {
        chosen.push(vertex);
        let mut farthest = (vertex, 0.0);
        for (other, gap) in &mut gaps {
            *gap = gap.min(positions[*other as usize].distance_squared(positions[vertex as usize]));
            if *gap > farthest.1 {
                farthest = (*other, *gap);
            }
        }
        next = Some(farthest);
    }
    chosen
}
