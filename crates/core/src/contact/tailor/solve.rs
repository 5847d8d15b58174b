//! Damped Gauss-Newton rounds over a window of frames.

use super::Solver;
use super::equations::NormalEquations;
use super::joints::{PER_ARM, UNKNOWNS};
use super::state::FrameState;
use crate::rig::{JointId, Segment};

/// What the solver is about in some of its rounds.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Phase {
    /// Flesh is soft, so that hands slide over bumps to their spots, and hands that cross are drawn apart.
    Loose,
    /// Flesh is firm, and the back may give.
    Firm,
    /// Flesh is hard, which presses the last millimetres out. A touch that wedges a hand, or is out of reach,
    /// is let go.
    Hard,
    /// Contacts stay as they were last found, so that whatever still swings comes to rest.
    Still,
}

const SCHEDULE: [(Phase, usize); 4] =
    [(Phase::Loose, 8), (Phase::Firm, 5), (Phase::Hard, 9), (Phase::Still, 3)];

/// Radians: no round turns an arm further.
const MOST_STEP: f32 = 0.3;
/// Radians: a phase ends early when no round turns an arm this far.
const LEAST_STEP: f32 = 5e-4;
/// Radians: a frame that has moved less than this keeps its linear model.
const SAME_POSE: f32 = 0.014;
/// Metres: a hand this deep is wedged, and one that misses every spot by this much cannot reach.
const WEDGED: f32 = 0.007;
const OUT_OF_REACH: f32 = 0.022;

impl Solver<'_> {
    /// Improves the angles of all but the first `settled` moments.
    pub(super) fn solve(&mut self, states: &mut [FrameState], settled: usize) {
        let mut round = 0;
        for (phase, rounds) in SCHEDULE {
            self.phase = phase;
            if phase != Phase::Still {
                states.iter_mut().filter(|state| state.is_pressed).for_each(|state| state.summed_at = None);
            }
            for own in round..round + rounds {
                if self.round(states, settled, own as i32) < LEAST_STEP {
                    break;
                }
            }
            round += rounds;
        }
    }

    /// Returns the largest step.
    fn round(&mut self, states: &mut [FrameState], settled: usize, round: i32) -> f32 {
        self.band.reset(states.len());
        for (index, state) in states.iter_mut().enumerate() {
            let has_moved = state.step().iter().map(|step| step * step).sum::<f32>() > SAME_POSE * SAME_POSE;
            if state.summed_at.is_none() || has_moved && self.phase != Phase::Still {
                self.sum_frame(state);
            }
            self.add_frame(index, state, if index < settled { 1e12 } else { 6.0 * 1.2_f32.powi(round) });
        }
        self.add_smoothness(states);
        // The first steps are too long for their jumps to mean anything.
        if round >= 2 {
            self.add_jumps(states, 1e6 * 1.25_f32.powi(round - 8));
        }
        self.band.solve();

        let (share, mut largest) = (if self.phase == Phase::Still { 0.5 } else { 1.0 }, 0.0_f32);
        for (state, steps) in states.iter_mut().zip(self.band.values.chunks(UNKNOWNS)).skip(settled) {
            for (angles, steps) in state.angles.chunks_mut(PER_ARM).zip(steps.chunks(PER_ARM)) {
                let size = steps.iter().map(|step| step * step).sum::<f32>().sqrt();
                if size.is_finite() {
                    let share = share * (MOST_STEP / size).min(1.0);
                    angles.iter_mut().zip(steps).for_each(|(angle, step)| *angle += step * share);
                    largest = largest.max(size);
                }
            }
        }
        largest
    }

    /// Sums a frame's own costs at its present angles.
    fn sum_frame(&mut self, state: &mut FrameState) {
        self.posed.set(self.rig, &state.locals, &state.axes, &state.angles);
        for (side, (hand, arm)) in state.hands.iter_mut().zip(&self.rig.arms).enumerate() {
            let track = |segment, joint: JointId| {
                self.posed.track(side, segment, self.posed.model[joint.index()].translation)
            };
            hand.tracks = [track(Segment::Upper, arm.limb.lower), track(Segment::Lower, arm.limb.end)];
        }
        let mut equations = NormalEquations::EMPTY;
        let depths = self.push_out_of_body(state, &mut equations);
        let overlaps = self.push_arms_apart(state, &mut equations);
        let misses = self.hold_touches(state, &mut equations);
        self.keep_posture(state, &mut equations);
        (state.equations, state.summed_at) = (equations, Some(state.angles));
        state.is_pressed =
            (0..2).any(|side| depths[side].max(overlaps[side]) > 0.0 || misses[side] > OUT_OF_REACH);

        for side in (0..2).filter(|_| self.phase > Phase::Loose) {
            if self.phase == Phase::Hard
                && (depths[side].max(overlaps[side]) > WEDGED || misses[side] > OUT_OF_REACH)
            {
                state.hands[side].pull_weight *= 0.5;
            }
            if (depths[side] > WEDGED || misses[side] > OUT_OF_REACH)
                && !state.may_lean
                && self.rig.spine.is_some()
            {
                (state.may_lean, state.summed_at) = (true, None);
            }
        }
    }

    fn add_frame(&mut self, index: usize, state: &FrameState, damping: f32) {
        let gradient = state.equations.gradient_after(&state.step());
        for (own, line) in state.equations.hessian.iter().enumerate() {
            let column = self.band.column(index * UNKNOWNS + own);
            column[..UNKNOWNS - own].copy_from_slice(&line[own..UNKNOWNS]);
            column[0] += damping;
            self.band.values[index * UNKNOWNS + own] = -gradient[own];
        }
    }
}
