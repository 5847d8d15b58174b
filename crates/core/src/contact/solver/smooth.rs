//! The costs that join frames: of jerky angles, and of watched joints that jump.

use bytemuck::cast_slice;
use glam::Vec3A;

use super::Solver;
use super::equations::one_sided;
use super::state::FrameState;

/// A second difference.
const STENCIL: [f32; 3] = [1.0, -2.0, 1.0];
/// A joint's second difference may be this many times the clip's, and this many metres more.
const JUMP: (f32, f32) = (1.5, 0.004);

/// The second difference of one angle over three frames.
#[inline]
pub(super) fn jerk(three: &[FrameState], unknown: usize) -> f32 {
    three[0].angles[unknown] - 2.0 * three[1].angles[unknown] + three[2].angles[unknown]
}

impl Solver {
    pub(super) fn add_smoothness(&mut self, states: &[FrameState]) {
        let freedoms = self.linkage.freedoms.iter();
        let weights: Vec<f32> =
            freedoms.flat_map(|(freedom, own)| own.clone().map(|_| freedom.smoothness)).collect();
        for (first, three) in states.windows(3).enumerate() {
            for (chain, (_, unknowns)) in self.linkage.chains.iter().enumerate() {
                let starts = [0, 1, 2].map(|at| self.layout.start(first + at, chain));
                for (at, start) in starts.into_iter().enumerate() {
                    let Some(start) = start else { continue };
                    for (own, unknown) in unknowns.clone().enumerate() {
                        let weight = weights[unknown] * STENCIL[at];
                        self.band.values[start + own] -= weight * jerk(three, unknown);
                        for (later, factor) in starts.into_iter().zip(STENCIL).skip(at) {
                            if let Some(later) = later {
                                self.band.entries(start + own, later + own, 1)[0] += weight * factor;
                            }
                        }
                    }
                }
            }
        }
    }

    /// Smooth angles can still make an elbow or a wrist accelerate far more than the clip's does, above all
    /// on long arms. That costs directly.
    pub(super) fn add_jumps(&mut self, states: &[FrameState], weight: f32) {
        let second_difference = |[a, b, c]: [Vec3A; 3]| a - 2.0 * b + c;
        let mut row = Vec::new();
        for (index, (_, chain, unknowns)) in self.linkage.watched.iter().enumerate() {
            // To first order in the step.
            let point = |state: &FrameState| {
                let (track, step) =
                    (&state.tracks[index], &cast_slice::<_, f32>(&state.step)[unknowns.clone()]);
                track
                    .velocities
                    .iter()
                    .zip(step)
                    .fold(track.point, |point, (velocity, step)| point + velocity * step)
            };
            let points: Vec<Vec3A> = states.iter().map(point).collect();
            for (first, (three, &now)) in states.array_windows::<3>().zip(points.array_windows()).enumerate()
            {
                let keyed = second_difference(three.each_ref().map(|state| state.tracks[index].keyed));
                let (direction, size) = second_difference(now).normalize_and_length();
                let gap = JUMP.0 * keyed.length() + JUMP.1 - size;
                if gap > 0.002 {
                    continue;
                }
                row.clear();
                for (at, state) in three.iter().enumerate() {
                    let rates =
                        state.tracks[index].velocities.iter().map(|it| -STENCIL[at] * it.dot(direction));
                    if let Some(start) = self.layout.start(first + at, *chain) {
                        row.extend((start..).zip(rates));
                    }
                }
                let (residual, share) = one_sided(gap, 0.001);
                self.band.add(&row, residual, weight * share);
            }
        }
    }
}
