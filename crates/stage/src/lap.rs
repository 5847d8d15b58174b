//! Keeps hands out of thighs that have moved since they were tailored: in a cross-fade, or as a foot stays on its print.

use akimbo_core::rig::{Finger, Humanoid, Part, Role, Segment, Side, Skeleton, smoothstep};
use glam::{Affine3A, Vec3};

use super::measured_body::SkinPoint;
use super::posed_body::PosedBody;

/// Shares of the way down a thigh at which it is measured, and half the length that is measured at each.
const STATIONS: ([f32; 9], f32) = ([0.15, 0.25, 0.35, 0.45, 0.55, 0.65, 0.75, 0.85, 0.95], 0.08);
/// Metres by which the middle of a finger may be under that rough surface. Tailoring has the last word on a hand that rests.
const GIVE: f32 = 0.002;
/// A palm that is nearer to that than the first lies on it, and one further than the second does not. Metres.
const LYING: [f32; 2] = [0.04, 0.1];
/// A hand moves at most so many times as far as it is deep, so that it never jumps.
const EAGERNESS: f32 = 2.5;

/// Balls along each thigh, at rest: a centre and a radius.
pub(super) struct Thighs([Vec<(Vec3, f32)>; 2]);

impl Thighs {
    pub fn new(points: &[SkinPoint], rig: &Humanoid, skeleton: &Skeleton) -> Self {
        Self(Side::BOTH.map(|side| {
            let chain = rig.legs[side.index()].chain(skeleton.rest_model());
            let ball = |along: f32| {
                let own = points.iter().filter(|point| point.part == Part::Leg(side, Segment::Upper));
                let ring: Vec<Vec3> = own
                    .map(|it| it.at)
                    .filter(|&at| (chain.along(at.into()) - along).abs() < STATIONS.1)
                    .collect();
                let [low, high] = [Vec3::min, Vec3::max].map(|pick| ring.iter().copied().reduce(pick));
                let (low, high) = low.zip(high)?;
                Some((low.midpoint(high), (high.x - low.x).min(high.z - low.z) / 2.0))
            };
            STATIONS.0.into_iter().filter_map(ball).collect()
        }))
    }
}

/// The skinning matrices of both thighs.
pub(super) fn thighs(posed: &PosedBody) -> [Affine3A; 2] {
    posed.measured.rig.legs.each_ref().map(|leg| posed.palette[leg.upper.index()])
}

/// Takes each hand that lay on its thigh, when that was as `before`, this `share` of the way after it.
pub(super) fn follow(posed: &mut PosedBody, before: [Affine3A; 2], share: f32) {
    for ((side, was), is) in Side::BOTH.into_iter().zip(before).zip(thighs(posed)) {
        let (palm, balls) = (posed.palm(side), posed.measured.thighs.0[side.index()].iter());
        let at_rest = was.inverse().transform_point3(palm.at);
        let gap = balls.map(|(centre, radius)| at_rest.distance(*centre) - radius).fold(f32::MAX, f32::min);
        let by = (is.transform_point3(at_rest) - palm.at) * share * smoothstep(LYING[1], LYING[0], gap);
        if by.length() > 1e-4 {
            posed.place_palm(side, palm.moved(by));
        }
    }
}

pub(super) fn clear(posed: &mut PosedBody) {
    let measured = posed.measured;
    for side in Side::BOTH {
        let (palm, mut by) = (posed.palm(side), Vec3::ZERO);
        let finger = |finger: Finger| {
            let [base, middle, last] =
                [0, 1, 2].map(|it| Some(posed.at(measured.joint(Role::Finger(side, finger, it))?)));
            Some([base?, middle?, 2.0 * last? - middle?])
        };
        let fingers =
            [Finger::Thumb, Finger::Index, Finger::Middle, Finger::Little].into_iter().filter_map(finger);
        let points: Vec<Vec3> =
            fingers.flatten().chain([palm.at, posed.at(measured.rig.arm(side).limb.end)]).collect();
        for (leg, balls) in measured.rig.legs.iter().zip(&measured.thighs.0) {
            // All of the hand leaves on its palm's side, though a finger may be nearer to the other.
            let bone = (posed.at(leg.lower) - posed.at(leg.upper)).normalize_or_zero();
            let way = (palm.at - posed.at(leg.upper)).reject_from_normalized(bone).normalize_or_zero();
            let mut furthest = 0.0_f32;
            for &(centre, radius) in balls {
                let (centre, radius) = (posed.carry(leg.upper, centre), radius - GIVE);
                for offset in points.iter().map(|point| point - centre).filter(|it| it.length() < radius) {
                    let ahead = offset.dot(way);
                    let exit = (radius * radius - offset.length_squared() + ahead * ahead).sqrt() - ahead;
                    furthest = furthest.max(exit.min(EAGERNESS * (radius - offset.length())));
                }
            }
            by += way * furthest;
        }
        if by != Vec3::ZERO {
            posed.place_palm(side, palm.moved(by));
        }
    }
}
