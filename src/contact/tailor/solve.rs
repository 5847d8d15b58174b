//! Damped Gauss-Newton rounds over a window of frames.

use glam::Vec3A;

use super::joints::{PER_ARM, SPINE, UNKNOWNS};
use super::moment::Moment;
use super::normal::Normal;
use super::{Stage, knob};

/// Radians: no step is larger, and the rounds end when every step is smaller than the second.
const STEP: [f32; 2] = [0.3, 5e-4];

/// The weight of a radian of second difference, for each of an arm's angles.
fn smoothness(own: usize) -> f32 {
    knob!("smooth", 1.0) * [6e4, 6e4, 3e4, 3e4, 3e4, 1e4, 4e3, 4e3, 4e3, 4e3][own]
}

impl Stage<'_> {
    /// Improves the angles of all but the first `settled` moments.
    pub(super) fn solve(&mut self, moments: &mut [Moment], settled: usize) {
        let rounds = knob!("rounds", 24.0) as usize;
        for round in 0..rounds {
            self.may_lean = self.rig.spine.is_some() && round >= knob!("lean_from", 10.0) as usize;
            self.band.reset(moments.len());
            for (index, moment) in moments.iter_mut().enumerate() {
                self.add_frame(index, moment, index < settled);
            }
            if round >= rounds / 3 {
                calm_jumps(moments);
            }
            self.add_smoothness(moments);
            self.band.solve();

            // Short last steps let whatever still swings come to rest in the middle.
            let (share, mut largest) = (if round + 4 < rounds { 1.0 } else { 0.5 }, 0.0_f32);
            for (moment, steps) in moments.iter_mut().zip(self.band.values.chunks(UNKNOWNS)).skip(settled) {
                for (angles, steps) in moment.angles.chunks_mut(PER_ARM).zip(steps.chunks(PER_ARM)) {
                    let size = steps.iter().map(|step| step * step).sum::<f32>().sqrt();
                    if size.is_finite() {
                        let share = share * (STEP[0] / size).min(1.0);
                        angles.iter_mut().zip(steps).for_each(|(angle, step)| *angle += step * share);
                        largest = largest.max(size);
                    }
                }
            }
            if largest < STEP[1] {
                break;
            }
        }
    }

    fn add_frame(&mut self, index: usize, moment: &mut Moment, is_settled: bool) {
        self.bent.set(self.rig, &moment.locals, &moment.axes, &moment.angles);
        for (hand, arm) in moment.hands.iter_mut().zip(&self.rig.arms) {
            hand.track =
                [arm.limb.lower, arm.limb.end].map(|joint| self.bent.model[joint.index()].translation);
        }
        let mut normal = Normal::EMPTY;
        if !is_settled {
            self.push_out_of_body(moment, &mut normal);
            self.push_arms_apart(moment, &mut normal);
            self.hold_touches(moment, &mut normal);
            self.keep_posture(moment, &mut normal);
        }
        for (own, line) in normal.hessian.iter().enumerate() {
            let column = self.band.column(index * UNKNOWNS + own);
            column[..UNKNOWNS - own].copy_from_slice(&line[own..UNKNOWNS]);
            column[0] +=
                if is_settled { 1e11 } else { knob!("damp", 10.0) + knob!("damp_rel", 0.0) * column[0] };
            self.band.values[index * UNKNOWNS + own] = -normal.gradient[own];
        }
    }

    fn add_smoothness(&mut self, moments: &[Moment]) {
        const STENCIL: [f32; 3] = [1.0, -2.0, 1.0];
        for (first, three) in moments.windows(3).enumerate() {
            for unknown in 0..UNKNOWNS {
                let weight = match SPINE.contains(&unknown) {
                    true => knob!("s_spine", 1e6),
                    false => smoothness(unknown % PER_ARM) * three[1].hands[unknown / PER_ARM].calm,
                };
                let jerk =
                    three[0].angles[unknown] - 2.0 * three[1].angles[unknown] + three[2].angles[unknown];
                for (at, own) in STENCIL.into_iter().enumerate() {
                    let index = (first + at) * UNKNOWNS + unknown;
                    self.band.values[index] -= weight * own * jerk;
                    for (later, other) in STENCIL[at..].iter().enumerate() {
                        self.band.column(index)[later * UNKNOWNS] += weight * own * other;
                    }
                }
            }
        }
    }
}

/// Makes jerks dearer wherever an elbow or a wrist accelerates much more than the clip's does.
fn calm_jumps(moments: &mut [Moment]) {
    let jerk = |points: [Vec3A; 3]| (points[0] - 2.0 * points[1] + points[2]).length();
    for index in 1..moments.len().saturating_sub(1) {
        for side in 0..2 {
            let three = [index - 1, index, index + 1].map(|frame| &moments[frame].hands[side]);
            let excess = |joint: usize| {
                let own = jerk(three.map(|hand| [hand.reference.elbow, hand.reference.wrist][joint]));
                jerk(three.map(|hand| hand.track[joint])) - 1.5 * own
            };
            let factor = (excess(0).max(excess(1)) / knob!("pop", 0.006)).clamp(1.0, 2.0);
            let calm = &mut moments[index].hands[side].calm;
            *calm = (*calm * factor).min(knob!("calm", 30.0));
        }
    }
}
