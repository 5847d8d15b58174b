//! The costs that join frames: of jerky angles, and of elbows and wrists that jump.

use glam::Vec3A;

use super::Solver;
use super::equations::one_sided;
use super::joints::{Angles, PER_ARM, SPINE, UNKNOWNS, WRIST};
use super::state::FrameState;

/// A second difference.
const STENCIL: [f32; 3] = [1.0, -2.0, 1.0];
/// The weight of a radian of second difference, for each of an arm's angles and for the spine's.
const ARM: [f32; PER_ARM] = [6e4, 6e4, 3e4, 3e4, 3e4, 1e4, 4e3, 4e3, 4e3, 4e3];
const BACK: f32 = 1e6;
/// A joint's second difference may be this many times the neutral body's, and this many metres more.
const JUMP: (f32, f32) = (1.5, 0.004);

impl Solver<'_> {
    pub(super) fn add_smoothness(&mut self, states: &[FrameState]) {
        let weights: Angles =
            std::array::from_fn(|unknown| if unknown >= SPINE.start { BACK } else { ARM[unknown % PER_ARM] });
        let jerk = |first: usize, unknown: usize| {
            states[first].angles[unknown] - 2.0 * states[first + 1].angles[unknown]
                + states[first + 2].angles[unknown]
        };
        for frame in 0..states.len() {
            // The frame is first, middle or last in up to three differences.
            let places = (0..3).filter(|&at| at <= frame && frame - at + 2 < states.len());
            let (mut pulls, mut entries) = ([0.0; UNKNOWNS], [0.0; 3]);
            for at in places {
                pulls
                    .iter_mut()
                    .enumerate()
                    .for_each(|(unknown, pull)| *pull += STENCIL[at] * jerk(frame - at, unknown));
                entries
                    .iter_mut()
                    .zip(&STENCIL[at..])
                    .for_each(|(entry, other)| *entry += STENCIL[at] * other);
            }
            for (unknown, (pull, weight)) in pulls.into_iter().zip(weights).enumerate() {
                self.band.values[frame * UNKNOWNS + unknown] -= weight * pull;
                let column = self.band.column(frame * UNKNOWNS + unknown);
                (0..3).for_each(|later| column[later * UNKNOWNS] += weight * entries[later]);
            }
        }
    }

    /// Smooth angles can still make an elbow or a wrist accelerate far more than the clip's does, above all
    /// on long arms. That costs directly.
    pub(super) fn add_jumps(&mut self, states: &[FrameState], weight: f32) {
        let second_difference = |a: Vec3A, b: Vec3A, c: Vec3A| a - 2.0 * b + c;
        let points: Vec<[[Vec3A; 2]; 2]> = states.iter().map(FrameState::elbows_and_wrists).collect();
        for (first, three) in states.array_windows::<3>().enumerate() {
            for (side, joint) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
                let (meant, now) = (
                    |at: usize| three[at].hands[side].neutral[joint],
                    |at: usize| points[first + at][side][joint],
                );
                let jerk = second_difference(now(0), now(1), now(2));
                let gap = JUMP.0 * second_difference(meant(0), meant(1), meant(2)).length() + JUMP.1
                    - jerk.length();
                if gap > 0.002 {
                    continue;
                }
                let ((residual, share), direction) = (one_sided(gap, 0.001), jerk.normalize_or_zero());
                let row: [(usize, f32); 3 * WRIST.start] = std::array::from_fn(|entry| {
                    let (at, own) = (entry / WRIST.start, entry % WRIST.start);
                    let motion = three[at].hands[side].tracks[joint].motions[own];
                    ((first + at) * UNKNOWNS + side * PER_ARM + own, -STENCIL[at] * motion.dot(direction))
                });
                self.band.add(&row, residual, weight * share);
            }
        }
    }
}
