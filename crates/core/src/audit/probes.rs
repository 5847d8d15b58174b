//! The vertices of the skin at which a limb is measured.

use glam::Vec3A;

use crate::rig::{Humanoid, Limb, Part, Segment, Side, Skeleton};

const ARM_PROBES: usize = 120;
/// For the far half of an upper arm or a thigh. The near half merges into the trunk, and is not probed.
const HALF_PROBES: usize = 60;
/// For a shin with its foot.
const SHIN_PROBES: usize = 120;
const SOLE_PROBES: usize = 16;
/// The sole is what lies this near to a foot's lowest point at rest, in metres.
const SOLE_M: f32 = 0.012;

/// One side's. A list is empty if its limb owns no vertex.
#[derive(Debug)]
pub(super) struct Probes {
    pub hand: Vec<u32>,
    pub forearm: Vec<u32>,
    pub upper_arm: Vec<u32>,
    pub thigh: Vec<u32>,
    /// The thigh's, the shin's and the foot's.
    pub leg: Vec<u32>,
    pub sole: Vec<u32>,
}

impl Probes {
    /// `skin` lists the vertices that the skin's triangles use, ascending, each with the part that owns it.
    /// Upper arms and legs are probed at the same vertices on every body, which are chosen on the `neutral` one.
    pub fn new(
        side: Side,
        skin: &[(u32, Part)],
        positions: &[Vec3A],
        (neutral, skeleton): (&[Vec3A], &Skeleton),
        rig: &Humanoid,
    ) -> Self {
        let of =
            |part: Part| skin.iter().filter(move |&&(_, owner)| owner == part).map(|&(vertex, _)| vertex);
        let at = |vertex: u32| positions[vertex as usize];
        let far_half = |part: Part, limb: &Limb| {
            let [start, end] = [limb.upper, limb.lower].map(|joint| Vec3A::from(skeleton.position(joint)));
            let is_far =
                |&vertex: &u32| (neutral[vertex as usize] - start.midpoint(end)).dot(end - start) > 0.0;
            spread(of(part).filter(is_far), neutral, HALF_PROBES)
        };
        let thigh = far_half(Part::Leg(side, Segment::Upper), &rig.legs[side.index()]);
        let foot = of(Part::Leg(side, Segment::End));
        let shin = of(Part::Leg(side, Segment::Lower)).chain(foot.clone());
        let lowest = foot.clone().map(|vertex| at(vertex).y).fold(f32::INFINITY, f32::min);
        Self {
            hand: spread(of(Part::Arm(side, Segment::End)), positions, ARM_PROBES),
            forearm: spread(of(Part::Arm(side, Segment::Lower)), positions, ARM_PROBES),
            upper_arm: far_half(Part::Arm(side, Segment::Upper), &rig.arm(side).limb),
            leg: [thigh.clone(), spread(shin, neutral, SHIN_PROBES)].concat(),
            thigh,
            sole: spread(foot.filter(|&vertex| at(vertex).y < lowest + SOLE_M), positions, SOLE_PROBES),
        }
    }
}

/// Up to `count` of the vertices: the first, then always the one farthest from those already chosen.
pub(super) fn spread(vertices: impl Iterator<Item = u32>, positions: &[Vec3A], count: usize) -> Vec<u32> {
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
