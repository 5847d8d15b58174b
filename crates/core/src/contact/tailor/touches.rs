//! The cost of a hand that is away from the skin which it touches on the neutral body.

use super::Solver;
use super::equations::{NO_ANGLES, NormalEquations, one_sided};
use super::state::{FrameState, Place};
use crate::rig::Segment;

/// Metres of slack, and the weight of a metre beyond it. The firm pull keeps the hand on the same skin; the
/// light one closes the last gap, at the nearest spot alone.
const FIRM: (f32, f32) = (0.009, 1.3e5);
const LIGHT: (f32, f32) = (0.004, 8e3);
/// Metres beyond its slack at which a pull stops growing, so that flesh always wins.
const STRETCH: f32 = 0.009;
/// Metres at which a spot has lost half its hold on the hand.
const FAR: f32 = 0.08;

impl Solver<'_> {
    /// Draws the nearest point of each hand to each of its spots. Returns the metres by which each hand
    /// misses them all.
    pub(super) fn hold_touches(&self, state: &FrameState, equations: &mut NormalEquations) -> [f32; 2] {
        let mut misses = [0.0_f32; 2];
        for (side, hand) in state.hands.iter().enumerate().filter(|(_, hand)| !hand.pulls.is_empty()) {
            let (joint, into_hand) =
                (self.joint(side, Segment::End), self.joint(side, Segment::End).inverse());
            for (rank, pull) in hand.pulls.iter().enumerate() {
                let spot = match pull.place {
                    Place::Skin(rest, influence) => {
                        influence.blend(&self.hull.palette).transform_point3a(rest)
                    }
                    Place::Arm(segment, local) => self.joint(1 - side, segment).transform_point3a(local),
                };
                let point =
                    joint.transform_point3a(hand.proxy.nearest_of_hand(into_hand.transform_point3a(spot)));
                let (miss, toward) = (point.distance(spot) - pull.gap, (spot - point).normalize_or_zero());
                let mut row = NO_ANGLES;
                self.posed.add_motion(side, Segment::End, point, toward, &mut row);
                match pull.place {
                    Place::Skin(_, influence) if state.may_lean => {
                        self.posed.add_spine_motion(point, toward * self.hull.slip(&influence), &mut row);
                    }
                    Place::Skin(..) => {}
                    Place::Arm(segment, _) => {
                        self.posed.add_motion(1 - side, segment, spot, -toward, &mut row)
                    }
                }
                let weight = hand.pull_weight * pull.weight / (1.0 + (miss / FAR).powi(4));
                for (slack, stiffness) in [FIRM, LIGHT].into_iter().take(if rank == 0 { 2 } else { 1 }) {
                    let (residual, share) = one_sided(slack - miss, 0.002);
                    equations.add(
                        &row,
                        residual,
                        stiffness * weight * share / (-residual / STRETCH).max(1.0),
                    );
                }
                misses[side] = if rank == 0 { miss } else { misses[side].min(miss) };
            }
        }
        misses
    }
}
