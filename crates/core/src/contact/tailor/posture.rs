//! The costs that keep an arm like the clip's, within human limits, and where the markup holds it.

use std::ops::Range;

use glam::Vec3A;

use super::Solver;
use super::equations::{NO_ANGLES, NormalEquations, one_sided};
use super::joints::{BEND, COLLAR, PER_ARM, ROLL, SHOULDER, SPINE, WRIST};
use super::state::FrameState;
use crate::rig::Segment;

/// An arm's angles, the weight of a radian away from what `slots` gives, and the most radians from the clip.
const JOINTS: [(Range<usize>, f32, f32); 5] = [
    (COLLAR, 300.0, 0.22),
    (SHOULDER, 15.0, 1.4),
    (BEND..BEND + 1, 8.0, 1.6),
    (ROLL..ROLL + 1, 15.0, 0.7),
    (WRIST, 25.0, 0.64),
];
/// The weight of a metre between the palm and where `slots` puts it.
const PALM: f32 = 300.0;
/// The weight of a radian beyond a limit.
const LIMIT: f32 = 1e5;
/// Radians: no elbow is straightened past the first or folded past the second, unless the clip does it.
const ELBOW: [f32; 2] = [0.05, 2.55];
/// Radians between the forearm and the hand, likewise.
const MOST_FLEXED: f32 = 1.2;
/// The weight of a metre from where a hold keeps the hand. It outranks every other cost.
const HOLD: f32 = 3e6;

impl Solver<'_> {
    pub(super) fn keep_posture(&self, state: &FrameState, equations: &mut NormalEquations) {
        for (side, hand) in state.hands.iter().enumerate() {
            let first = side * PER_ARM;
            for (own, weight, most) in JOINTS {
                let own = first + own.start..first + own.end;
                for index in own.clone() {
                    equations.add_angle(
                        index,
                        state.angles[index] - state.start[index],
                        weight + 1e7 * hand.free.powi(8),
                    );
                }
                limit_size(state, own, most, equations);
            }
            let (flexion, extra) = (state.axes.flexion[side], state.angles[first + BEND]);
            for (gap, sign) in
                [(extra - (ELBOW[0] - flexion).min(0.0), 1.0), ((ELBOW[1] - flexion).max(0.0) - extra, -1.0)]
            {
                let (residual, share) = one_sided(gap, 0.005);
                equations.add_angle(first + BEND, sign * residual, 0.1 * LIMIT * share);
            }
            self.limit_flexion(state, side, equations);

            let palm = self.palm(side);
            self.draw_palms(state, [(side, 1.0)], palm - hand.palm, PALM * hand.steered, equations);
            let planted = self.body.proportions().in_world(hand.neutral[2]);
            self.draw_palms(state, [(side, 1.0)], palm - planted, HOLD * hand.world.powi(8), equations);
        }
        let [left, right] = &state.hands;
        let error = self.palm(0) - self.palm(1) - (left.neutral[2] - right.neutral[2]);
        self.draw_palms(
            state,
            [(0, 1.0), (1, -1.0)],
            error,
            HOLD * left.spacing.max(right.spacing).powi(8),
            equations,
        );

        // The back costs by its angle and not the square, so it stays still until the arms cannot cope.
        let lean = Vec3A::from_slice(&state.angles[SPINE]).length().max(0.003);
        for index in SPINE {
            equations.add_angle(index, state.angles[index], 2e3 + 60.0 / lean);
        }
        limit_size(state, SPINE, 0.14, equations);
    }

    fn palm(&self, side: usize) -> Vec3A {
        self.joint(side, Segment::End).transform_point3a(self.rig.arms[side].palm)
    }

    /// An `error` in a signed sum of palms' positions.
    fn draw_palms<const N: usize>(
        &self,
        state: &FrameState,
        palms: [(usize, f32); N],
        error: Vec3A,
        weight: f32,
        equations: &mut NormalEquations,
    ) {
        for axis in Vec3A::AXES.into_iter().filter(|_| weight > 0.0) {
            let mut row = NO_ANGLES;
            for (side, sign) in palms {
                self.posed.add_motion(side, Segment::End, self.palm(side), axis * sign, &mut row);
                if state.may_lean {
                    self.posed.add_spine_motion(self.palm(side), axis * sign, &mut row);
                }
            }
            equations.add(&row, error.dot(axis), weight);
        }
    }

    fn limit_flexion(&self, state: &FrameState, side: usize, equations: &mut NormalEquations) {
        let chain = self.rig.arms[side].limb.chain(&self.posed.model);
        let (forearm, hand) = (chain.end - chain.middle, self.palm(side) - chain.end);
        let gap = state.hands[side].flexed.max(MOST_FLEXED) - forearm.angle_between(hand);
        if gap < 0.1 {
            let (mut row, about) = (NO_ANGLES, hand.cross(forearm).normalize_or_zero());
            for index in WRIST.map(|own| side * PER_ARM + own) {
                row[index] = self.posed.axis(index).dot(about);
            }
            let (residual, share) = one_sided(gap, 0.01);
            equations.add(&row, residual, 0.02 * LIMIT * share);
        }
    }
}

/// Keeps the length of one joint's rotation vector under `most`.
fn limit_size(state: &FrameState, own: Range<usize>, most: f32, equations: &mut NormalEquations) {
    let size = state.angles[own.clone()].iter().map(|angle| angle * angle).sum::<f32>().sqrt();
    if size > 0.7 * most {
        let mut row = NO_ANGLES;
        own.for_each(|index| row[index] = -state.angles[index] / size);
        let (residual, share) = one_sided(most - size, 0.01);
        equations.add(&row, residual, LIMIT * share);
    }
}
