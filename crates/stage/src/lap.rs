//! Keeps hands out of thighs that have moved since they were tailored: in a cross-fade, or as a foot stays on its print.

use akimbo_core::rig::{Finger, Humanoid, Part, Role, Segment, Side, Skeleton};
use glam::Vec3;

use super::measured_body::SkinPoint;
use super::posed_body::PosedBody;

/// Shares of the way down a thigh at which it is measured, and half the length that is measured at each.
const STATIONS: ([f32; 8], f32) = ([0.25, 0.35, 0.45, 0.55, 0.65, 0.75, 0.85, 0.95], 0.08);
/// Metres by which the middle of a finger may be under that rough surface. Tailoring has the last word on a hand that rests.
const GIVE: f32 = 0.002;

/// Balls along each thigh, at rest: a centre and a radius.
pub(super) struct Thighs([Vec<(Vec3, f32)>; 2]);

impl Thighs {
    pub fn new(points: &[SkinPoint], rig: &Humanoid, skeleton: &Skeleton) -> Self {
        Self(Side::BOTH.map(|side| {
            let chain = rig.legs[side.index()].chain(skeleton.rest_model());
            let ball = |along: f32| {
                let own = points.iter().filter(|point| point.part == Part::Leg(side, Segment::Upper));
                let ring: Vec<Vec3> =
                    own.map(|it| it.at).filter(|&at| (chain.along(at.into()) - along).abs() < STATIONS.1).collect();
                let [low, high] = [Vec3::min, Vec3::max].map(|pick| ring.iter().copied().reduce(pick));
                let (low, high) = low.zip(high)?;
                Some((low.midpoint(high), (high.x - low.x).min(high.z - low.z) / 2.0))
            };
            STATIONS.0.into_iter().filter_map(ball).collect()
        }))
    }
}

pub(super) fn clear(posed: &mut PosedBody) {
    let measured = posed.measured;
    for side in Side::BOTH {
        let tips = [Finger::Thumb, Finger::Index, Finger::Little].map(|it| measured.joint(Role::Finger(side, it, 2)));
        let palm = posed.palm(side);
        let points = tips.into_iter().flatten().chain([measured.rig.arm(side).limb.end]).map(|joint| posed.at(joint));
        let (mut ways, mut deepest) = (Vec3::ZERO, 0.0_f32);
        for point in points.chain([palm.at]) {
            for (leg, balls) in measured.rig.legs.iter().zip(&measured.thighs.0) {
                for &(centre, radius) in balls {
                    let (way, distance) = (point - posed.carry(leg.upper, centre)).normalize_and_length();
                    let depth = (radius - GIVE - distance).max(0.0);
                    (ways, deepest) = (ways + way * depth, deepest.max(depth));
                }
            }
        }
        if deepest > 0.0 {
            posed.place_palm(side, palm.moved(ways.normalize_or_zero() * deepest));
        }
    }
}
