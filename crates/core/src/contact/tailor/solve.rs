//! Damped Gauss-Newton rounds over a window of frames.

use super::Stage;
use super::joints::{PER_ARM, UNKNOWNS};
use super::moment::Moment;
use super::normal::Normal;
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

impl Stage<'_> {
    /// Improves the angles of all but the first `settled` moments.
    pub(super) fn solve(&mut self, moments: &mut [Moment], settled: usize) {
        let mut round = 0;
        for (phase, rounds) in SCHEDULE {
            self.phase = phase;
            if phase != Phase::Still {
                moments
                    .iter_mut()
                    .filter(|moment| moment.is_pressed)
                    .for_each(|moment| moment.summed_at = None);
            }
            for own in round..round + rounds {
                if self.round(moments, settled, own as i32) < LEAST_STEP {
                    break;
                }
            }
            round += rounds;
        }
    }

    /// Returns the largest step.
    fn round(&mut self, moments: &mut [Moment], settled: usize, round: i32) -> f32 {
        self.band.reset(moments.len());
        for (index, moment) in moments.iter_mut().enumerate() {
            let has_moved = moment.step().iter().map(|step| step * step).sum::<f32>() > SAME_POSE * SAME_POSE;
            if moment.summed_at.is_none() || has_moved && self.phase != Phase::Still {
                self.sum_frame(moment);
            }
            self.add_frame(index, moment, if index < settled { 1e12 } else { 6.0 * 1.2_f32.powi(round) });
        }
        self.add_smoothness(moments);
        // The first steps are too long for their jumps to mean anything.
        if round >= 2 {
            self.add_jumps(moments, 1e6 * 1.25_f32.powi(round - 8));
        }
        self.band.solve();

        let (share, mut largest) = (if self.phase == Phase::Still { 0.5 } else { 1.0 }, 0.0_f32);
        for (moment, steps) in moments.iter_mut().zip(self.band.values.chunks(UNKNOWNS)).skip(settled) {
            for (angles, steps) in moment.angles.chunks_mut(PER_ARM).zip(steps.chunks(PER_ARM)) {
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
    fn sum_frame(&mut self, moment: &mut Moment) {
        self.bent.set(self.rig, &moment.locals, &moment.axes, &moment.angles);
        for (side, (hand, arm)) in moment.hands.iter_mut().zip(&self.rig.arms).enumerate() {
            let track = |segment, joint: JointId| {
                self.bent.track(side, segment, self.bent.model[joint.index()].translation)
            };
            hand.tracks = [track(Segment::Upper, arm.limb.lower), track(Segment::Lower, arm.limb.end)];
        }
        let mut normal = Normal::EMPTY;
        let depths = self.push_out_of_body(moment, &mut normal);
        let overlaps = self.push_arms_apart(moment, &mut normal);
        let misses = self.hold_touches(moment, &mut normal);
        self.keep_posture(moment, &mut normal);
        (moment.normal, moment.summed_at) = (normal, Some(moment.angles));
        moment.is_pressed =
            (0..2).any(|side| depths[side].max(overlaps[side]) > 0.0 || misses[side] > OUT_OF_REACH);

        for side in (0..2).filter(|_| self.phase > Phase::Loose) {
            if self.phase == Phase::Hard
                && (depths[side].max(overlaps[side]) > WEDGED || misses[side] > OUT_OF_REACH)
            {
                moment.hands[side].keenness *= 0.5;
            }
            if (depths[side] > WEDGED || misses[side] > OUT_OF_REACH)
                && !moment.may_lean
                && self.rig.spine.is_some()
            {
                (moment.may_lean, moment.summed_at) = (true, None);
            }
        }
    }

    fn add_frame(&mut self, index: usize, moment: &Moment, damping: f32) {
        let gradient = moment.normal.gradient_after(&moment.step());
        for (own, line) in moment.normal.hessian.iter().enumerate() {
            let column = self.band.column(index * UNKNOWNS + own);
            column[..UNKNOWNS - own].copy_from_slice(&line[own..UNKNOWNS]);
            column[0] += damping;
            self.band.values[index * UNKNOWNS + own] = -gradient[own];
        }
    }
}
