//! Solves the system of several puppets at little more than the cost of each alone.
//!
//! The band `D` holds each puppet's own equations, and leaves out those entries `C` by which a cost in one frame moves two.
//! With them it would be as many times wider as there are puppets, and its cost goes with the cube of that. So
//! `(D + C) x = b` is solved by conjugate gradients, with `D`, which is factored once, as the preconditioner.

use super::{FrameState, Solver};

const MOST_STEPS: usize = 4;
/// The share of the first error's square at which it stops.
const ENOUGH: f32 = 3e-3;

impl Solver {
    /// Leaves the solution in the band's values.
    pub(super) fn solve_band(&mut self, states: &[FrameState]) {
        if self.linkage.shares.len() == 1 {
            return self.band.solve();
        }
        let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
        let mut residual = self.band.values.clone();
        self.band.solve();
        // `D` times the direction follows from the residuals, so `D` itself is not needed again.
        let (mut direction, mut banded) = (self.band.values.clone(), residual.clone());
        let (mut solution, first) = (vec![0.0; residual.len()], dot(&residual, &direction));
        let (mut error, mut product) = (first, Vec::new());
        for steps in 1..=MOST_STEPS {
            product.clone_from(&banded);
            self.add_coupled(states, &direction, &mut product);
            let length = error / dot(&direction, &product);
            if !length.is_finite() || length <= 0.0 {
                break;
            }
            solution.iter_mut().zip(&direction).for_each(|(own, step)| *own += length * step);
            if steps == MOST_STEPS {
                break;
            }
            residual.iter_mut().zip(&product).for_each(|(own, step)| *own -= length * step);
            self.band.values.copy_from_slice(&residual);
            self.band.solve_again();
            let before = std::mem::replace(&mut error, dot(&residual, &self.band.values));
            if error < ENOUGH * first {
                break;
            }
            for (old, new) in [(&mut direction, &self.band.values), (&mut banded, &residual)] {
                old.iter_mut().zip(new).for_each(|(old, new)| *old = new + *old * error / before);
            }
        }
        self.band.values = solution;
    }

    /// Adds `C` times a vector to `sums`.
    fn add_coupled(&self, states: &[FrameState], vector: &[f32], sums: &mut [f32]) {
        for (frame, state) in states.iter().enumerate() {
            for &[first, second] in &state.coupled {
                let (Some(row), Some(column)) =
                    (self.layout.start(frame, first), self.layout.start(frame, second))
                else {
                    continue;
                };
                let across = &self.linkage.chains[second].1;
                for (row, unknown) in (row..).zip(self.linkage.chains[first].1.clone()) {
                    for (column, entry) in (column..).zip(&state.equations.line(unknown)[across.clone()]) {
                        sums[row] += entry * vector[column];
                        sums[column] += entry * vector[row];
                    }
                }
            }
        }
    }

    /// Notes the chains of different puppets that a frame's costs join.
    pub(super) fn find_coupled(&self, state: &mut FrameState) {
        state.coupled.clear();
        for share in &self.linkage.shares {
            for (first, second) in share.chains.clone().flat_map(|first| {
                (share.chains.end..self.linkage.chains.len()).map(move |second| (first, second))
            }) {
                let (mut own, across) =
                    (self.linkage.chains[first].1.clone(), &self.linkage.chains[second].1);
                if own
                    .any(|unknown| state.equations.line(unknown)[across.clone()].iter().any(|&it| it != 0.0))
                {
                    state.coupled.push([first, second]);
                }
            }
        }
    }
}
