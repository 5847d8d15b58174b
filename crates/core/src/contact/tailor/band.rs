//! A symmetric, positive definite, banded system: each frame's unknowns meet those of two frames either way.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};

use super::joints::{UNKNOWNS, WRIST};

/// How far below the diagonal entries lie: from an arm's first angle to its last above the wrist, two
/// frames on.
const WIDTH: usize = 2 * UNKNOWNS + WRIST.start - 1;
/// The entries of one column, from the diagonal down, filled up to whole SIMD vectors.
const DEPTH: usize = (WIDTH + 1).next_multiple_of(8);

const _: () = assert!(DEPTH == 7 * 8, "`solve_with` unrolls for seven vectors");

#[derive(Default)]
pub(super) struct Band {
    /// Followed by `DEPTH` spare ones, so that no loop needs to mind the end.
    columns: Vec<[f32; DEPTH]>,
    /// The right-hand side, and after [`Band::solve`] the solution.
    pub values: Vec<f32>,
}

impl Band {
    pub fn reset(&mut self, frames: usize) {
        self.columns.clear();
        self.columns.resize(frames * UNKNOWNS + DEPTH, [0.0; DEPTH]);
        self.values.clear();
        self.values.resize(frames * UNKNOWNS + DEPTH, 0.0);
    }

    /// The entries of a column from its diagonal down.
    #[inline]
    pub fn column(&mut self, index: usize) -> &mut [f32; DEPTH] {
        &mut self.columns[index]
    }

    /// A squared residual with these derivatives, whose unknowns ascend and lie within the band.
    #[inline]
    pub fn add<const N: usize>(&mut self, row: &[(usize, f32); N], residual: f32, weight: f32) {
        for (at, &(index, own)) in row.iter().enumerate() {
            self.values[index] -= weight * own * residual;
            row[at..]
                .iter()
                .for_each(|&(later, other)| self.columns[index][later - index] += weight * own * other);
        }
    }

    /// By LDLᵀ factorisation, in place.
    pub fn solve(&mut self) {
        dispatch!(Level::new(), simd => self.solve_with(simd));
    }

    #[inline(always)]
    fn solve_with<S: Simd>(&mut self, simd: S) {
        let count = self.columns.len() - DEPTH;
        let load = |values: &[f32]| f32x8::from_slice(simd, &values[..8]);
        let mut pivot = [0.0; DEPTH + 8];
        for index in 0..count {
            let (Some([own, later @ ..]), Some([value, values @ ..])) = (
                self.columns[index..].first_chunk_mut::<{ DEPTH + 1 }>(),
                self.values[index..].first_chunk_mut::<{ DEPTH + 1 }>(),
            ) else {
                return;
            };
            pivot[..DEPTH].copy_from_slice(own);
            let inverse = -pivot[0].max(1e-6).recip();
            for (values, entries) in values.chunks_exact_mut(8).zip(pivot[1..].chunks_exact(8)) {
                load(entries).mul_add(f32x8::splat(simd, inverse * *value), load(values)).store_slice(values);
            }
            // Each later column meets less of the pivot. Constant lengths let the loops unroll.
            eliminate::<S, 7>(simd, &pivot, inverse, later);
            eliminate::<S, 6>(simd, &pivot, inverse, later);
            eliminate::<S, 5>(simd, &pivot, inverse, later);
            eliminate::<S, 4>(simd, &pivot, inverse, later);
            eliminate::<S, 3>(simd, &pivot, inverse, later);
            eliminate::<S, 2>(simd, &pivot, inverse, later);
            eliminate::<S, 1>(simd, &pivot, inverse, later);
        }
        for index in (0..count).rev() {
            let (value, column) = (std::mem::take(&mut self.values[index]), &self.columns[index]);
            let mut known = f32x8::splat(simd, 0.0);
            for (entries, values) in column.chunks_exact(8).zip(self.values[index..].chunks_exact(8)) {
                known = load(entries).mul_add(load(values), known);
            }
            self.values[index] = (value - known.as_slice().iter().sum::<f32>()) / column[0].max(1e-6);
        }
    }
}

/// Subtracts the pivot from those `later` columns that meet `VECTORS` SIMD vectors of it.
#[inline(always)]
fn eliminate<S: Simd, const VECTORS: usize>(
    simd: S,
    pivot: &[f32; DEPTH + 8],
    inverse: f32,
    later: &mut [[f32; DEPTH]; DEPTH],
) {
    for below in (WIDTH + 1).saturating_sub(8 * VECTORS).max(1)..WIDTH + 9 - 8 * VECTORS {
        let factor = pivot[below] * inverse;
        // Arms that do not touch leave half of the band empty.
        if factor.abs() > 1e-7 {
            for first in (0..VECTORS).map(|vector| 8 * vector) {
                let own = &mut later[below - 1][first..first + 8];
                let taken = f32x8::from_slice(simd, &pivot[below + first..below + first + 8]);
                taken.mul_add(f32x8::splat(simd, factor), f32x8::from_slice(simd, own)).store_slice(own);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn solves_a_random_system() {
        let (mut random, mut band, count) =
            (rand_pcg::Pcg32::seed_from_u64(7), Band::default(), 5 * UNKNOWNS);
        let wanted: Vec<f32> = (0..count).map(|_| random.random_range(-1.0..1.0)).collect();
        band.reset(5);
        for column in 0..count {
            band.column(column)[0] = 60.0;
            band.values[column] += 60.0 * wanted[column];
            for row in column + 1..count.min(column + WIDTH + 1) {
                let entry = random.random_range(-1.0..1.0);
                band.column(column)[row - column] = entry;
                band.values[row] += entry * wanted[column];
                band.values[column] += entry * wanted[row];
            }
        }
        band.solve();
        assert!(wanted.iter().zip(&band.values).all(|(wanted, found)| (wanted - found).abs() < 1e-4));
    }
}
