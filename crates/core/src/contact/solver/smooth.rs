//! The costs that join frames: of jerky angles, and of watched joints that jump or slide.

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
    /// A step's own jerk costs `damping` times as much again.
    pub(super) fn add_smoothness(&mut self, states: &[FrameState], damping: f32) {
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
                                self.band.entries(start + own, later + own, 1)[0] +=
                                    weight * factor * (1.0 + damping);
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
        for index in 0..self.linkage.watched.len() {
            let points: Vec<Vec3A> = states.iter().map(|state| self.tracked(index, state)).collect();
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
                    self.add_rates(index, first + at, state, -STENCIL[at] * direction, &mut row);
                }
                let (residual, share) = one_sided(gap, 0.001);
                self.band.add(&row, residual, weight * share);
            }
        }
    }

    /// A pin says nothing of where a joint is, so a foot may be set down anywhere, and then stays.
    pub(super) fn add_pins(&mut self, states: &[FrameState], weight: f32) {
        let mut row = Vec::new();
        for index in 0..self.linkage.watched.len() {
            for (first, [was, now]) in states.array_windows().enumerate() {
                let track = &now.tracks[index];
                if track.pin == 0.0 {
                    continue;
                }
                let slip = self.tracked(index, now) - self.tracked(index, was) - track.step;
                for axis in [Vec3A::X, Vec3A::Z] {
                    row.clear();
                    self.add_rates(index, first, was, -axis, &mut row);
                    self.add_rates(index, first + 1, now, axis, &mut row);
                    self.band.add(&row, slip.dot(axis), weight * track.pin);
                }
            }
        }
    }

    /// Where a watched joint is, to first order in the step.
    #[inline]
    pub(super) fn tracked(&self, index: usize, state: &FrameState) -> Vec3A {
        let (track, steps) = (&state.tracks[index], cast_slice::<_, f32>(&state.step));
        let movers = track.velocities.iter().zip(&self.linkage.watched[index].1);
        movers.fold(track.point, |point, (velocity, mover)| point + velocity * steps[mover.unknown])
    }

    /// Adds to a `row` of the band how fast each unknown of one frame moves a watched joint along `direction`.
    #[inline]
    fn add_rates(
        &self,
        index: usize,
        frame: usize,
        state: &FrameState,
        direction: Vec3A,
        row: &mut Vec<(usize, f32)>,
    ) {
        let movers = state.tracks[index].velocities.iter().zip(&self.linkage.watched[index].1);
        row.extend(movers.filter_map(|(velocity, mover)| {
            Some((self.layout.start(frame, mover.chain)? + mover.place, velocity.dot(direction)))
        }));
    }
}
