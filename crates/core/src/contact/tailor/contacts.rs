//! The costs of an arm that is inside the body or the other arm.

use glam::Vec3A;

use super::Solver;
use super::arms::{Balls, Sphere};
use super::equations::{NO_ANGLES, NormalEquations, one_sided};
use super::joints::SPINE;
use super::solve::Phase;
use super::state::{FrameState, Hand, Plane, Sensed};
use crate::contact::hull::{BALLS, Hull, SEGMENTS, balls_of, coarse_balls_of};
use crate::rig::{Chain, Segment, smoothstep};

/// Surfaces within this many metres of a ball's limit are kept in mind.
const RANGE: f32 = 0.012;
/// Within this many they damp its next step.
const NEARLY: f32 = 0.004;
/// A ball looks at a near surface again once it has moved this many, or a little more at first.
const TRUST: f32 = 0.009;

/// For the upper arm, the forearm and the hand: the metres by which flesh gives.
const GIVE: [f32; 3] = [0.025, 0.012, 0.003];
/// The weight of a metre beyond that.
const STIFFNESS: [f32; 3] = [1e3, 6e4, 2e5];
/// The metres by which the flesh bulges between a segment's balls, less what it gives to the other arm.
const BULGE: [f32; 3] = [0.006, 0.006, -0.001];
/// How much a segment's depth says about a pose that has gone wrong.
const CONCERN: [f32; 3] = [0.0, 0.5, 1.0];

/// The part of a sleeve's thickness that is not squashed flat.
fn padding(cover: f32) -> f32 {
    0.4 * (cover - 0.02).max(0.0)
}

/// For each ball of an arm at rest, the signed distance that its centre keeps from the body.
pub(super) fn distances_kept(hull: &mut Hull, side: usize, arm: Chain) -> [f32; BALLS] {
    let mut keeps = [0.0; BALLS];
    for segment in SEGMENTS {
        for index in balls_of(segment) {
            let ball = hull.arms[side].balls[index];
            keeps[index] = ball.radius + padding(ball.cover) - GIVE[segment as usize];
            if segment == Segment::Upper {
                // The arm grows out of the trunk, so toward the armpit the two are one flesh.
                let along = (ball.centre - arm.root).dot(arm.middle - arm.root)
                    / arm.middle.distance_squared(arm.root).max(1e-9);
                hull.focus(ball.centre, 0.0, 0.15);
                let at_rest = hull.around(ball.centre, 0.15).clearance;
                keeps[index] = keeps[index].min(at_rest - 0.01) - 0.15 * smoothstep(0.75, 0.2, along);
            }
        }
    }
    keeps
}

impl Solver<'_> {
    /// The residual and the weight of a segment that has this `gap` left.
    #[inline]
    fn pressure(&self, segment: Segment, gap: f32) -> (f32, f32) {
        let firmness = match self.phase {
            _ if segment == Segment::Upper => 1.0,
            Phase::Loose => 0.6,
            Phase::Firm => 1.0,
            Phase::Hard | Phase::Still => 3.0,
        };
        // Past 1 cm, depth pushes no harder: what is that deep needs several rounds anyway.
        let (residual, share) = one_sided(gap, 0.001);
        (residual, STIFFNESS[segment as usize] * firmness * share / (-gap / 0.01).max(1.0))
    }

    /// Returns the metres by which each hand is too deep.
    pub(super) fn push_out_of_body(
        &mut self,
        state: &mut FrameState,
        equations: &mut NormalEquations,
    ) -> [f32; 2] {
        let spine = Vec3A::from_slice(&state.angles[SPINE]);
        if spine.distance_squared(state.sensed_spine) > 0.01 * 0.01 {
            state.sensed_spine = spine;
            state.hands.iter_mut().flat_map(|hand| &mut hand.sensed).for_each(|sensed| sensed.trust = 0.0);
        }
        for &(joint, _) in &self.rig.above_fingers {
            self.hull.palette[joint.index()] =
                self.posed.model[joint.index()] * self.body.inverse_binds()[joint.index()];
        }
        let mut depths = [0.0_f32; 2];
        for (side, hand) in state.hands.iter_mut().enumerate().filter(|(_, hand)| hand.free < 1.0) {
            for segment in SEGMENTS {
                let depth = self.push_segment(side, segment, hand, state.may_lean, equations);
                depths[side] = depths[side].max(depth * CONCERN[segment as usize]);
            }
        }
        depths
    }

    fn push_segment(
        &mut self,
        side: usize,
        segment: Segment,
        hand: &mut Hand,
        may_lean: bool,
        equations: &mut NormalEquations,
    ) -> f32 {
        let (joint, mut is_focused, mut depth) = (*self.joint(side, segment), false, 0.0_f32);
        for index in coarse_balls_of(segment) {
            let (sensed, centre) =
                (&mut hand.sensed[index], joint.transform_point3a(hand.proxy.centres[index]));
            let keeps = self.keeps[side][index];
            if centre.distance_squared(sensed.at.into()) >= sensed.trust {
                if !std::mem::replace(&mut is_focused, true) {
                    let sphere = hand.proxy.sphere(segment, &joint);
                    self.hull.focus(sphere.centre, sphere.radius, 3.0 * RANGE);
                }
                *sensed = self.sense(centre, keeps);
            }
            for plane in &sensed.planes[..usize::from(sensed.count)] {
                let way_out = Vec3A::from(plane.normal);
                let gap = plane.distance + way_out.dot(centre - Vec3A::from(sensed.at)) - keeps;
                if gap > NEARLY {
                    continue;
                }
                let (mut row, (residual, weight)) = (NO_ANGLES, self.pressure(segment, gap));
                self.posed.add_motion(side, segment, centre, way_out, &mut row);
                if may_lean {
                    self.posed.add_spine_motion(centre, way_out * plane.slip, &mut row);
                    equations.add(&row, residual, weight * (1.0 - hand.free));
                } else {
                    equations.add_arm(side, &row, residual, weight * (1.0 - hand.free));
                }
                depth = depth.max(-gap);
            }
        }
        depth
    }

    /// Looks around a point that `keeps` this far from the body.
    fn sense(&mut self, point: Vec3A, keeps: f32) -> Sensed {
        let around = self.hull.around(point, (keeps + 2.0 * RANGE).max(0.0));
        let trust = (around.clearance - keeps - NEARLY).max(if self.phase == Phase::Loose {
            1.6 * TRUST
        } else {
            TRUST
        });
        let mut sensed = Sensed { at: point.into(), trust: trust * trust, ..Sensed::default() };
        for (plane, surface) in sensed.planes.iter_mut().zip(around.surfaces.iter().flatten()) {
            *plane = Plane { normal: surface.normal.into(), distance: surface.distance, slip: surface.slip };
            sensed.count += 1;
        }
        sensed
    }

    /// Returns the metres by which each hand is too deep.
    pub(super) fn push_arms_apart(&self, state: &FrameState, equations: &mut NormalEquations) -> [f32; 2] {
        use Segment::{End, Lower, Upper};
        let sphere = |side: usize, segment: Segment| -> Sphere {
            state.hands[side].proxy.sphere(segment, self.joint(side, segment))
        };
        let arm = |side: usize| {
            Balls::new(
                &state.hands[side].proxy,
                &self.hull.arms[side].balls,
                &self.rig.arms[side].limb,
                &self.posed.model,
            )
        };
        let (mut balls, mut depths): (Option<[Balls; 2]>, _) = (None, [0.0_f32; 2]);
        let held = 1.0 - state.hands[0].free.min(state.hands[1].free);
        for side in 0..2 {
            // Two segments of a kind meet twice here, once from each side, and so weigh half as much. All weigh
            // more than the body does, as two hands that touch each draw on the other.
            for (own, other, share) in [
                (End, End, 2.0),
                (End, Lower, 4.0),
                (End, Upper, 4.0),
                (Lower, Lower, 2.0),
                (Lower, Upper, 4.0),
            ] {
                let apart = sphere(side, own).centre - sphere(1 - side, other).centre;
                if apart.length() > sphere(side, own).radius + sphere(1 - side, other).radius {
                    continue;
                }
                // The nearest ways out of a finger that is stuck through a palm cancel, so at first all lean
                // one way.
                let lean = if other == End && self.phase == Phase::Loose {
                    apart.normalize_or_zero() * 0.8
                } else {
                    Vec3A::ZERO
                };
                let balls = balls.get_or_insert_with(|| [arm(0), arm(1)]);
                for index in balls_of(own) {
                    let (centre, ball) = (balls[side].ball(index).centre, &self.hull.arms[side].balls[index]);
                    let keeps =
                        ball.radius + padding(ball.cover) - GIVE[own as usize] + BULGE[other as usize];
                    let Some((met, distance)) = balls[1 - side].nearest(other, centre, keeps + NEARLY) else {
                        continue;
                    };
                    let way_out = ((centre - balls[1 - side].ball(met).centre).normalize_or_zero() + lean)
                        .normalize_or_zero();
                    let (mut row, (residual, weight)) = (NO_ANGLES, self.pressure(own, distance - keeps));
                    self.posed.add_motion(side, own, centre, way_out, &mut row);
                    self.posed.add_motion(1 - side, other, centre, -way_out, &mut row);
                    equations.add(&row, residual, weight * share * held);
                    depths[side] = depths[side].max((keeps - distance) * CONCERN[own as usize]);
                }
            }
        }
        depths
    }
}
