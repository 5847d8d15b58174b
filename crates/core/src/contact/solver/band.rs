//! A symmetric, positive definite, banded system of any width.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};

#[derive(Default)]
pub(super) struct Band {
    /// Each column from its diagonal down, `depth` entries long.
    columns: Vec<f32>,
    /// A whole number of SIMD vectors.
    depth: usize,
    /// For each column, how far below the diagonal its last entry lies, before it is factored and after.
    reaches: Vec<usize>,
    /// The right-hand side, and after [`Band::solve`] the solution. Spare ones follow, so that no loop needs to mind
    /// the end.
    pub values: Vec<f32>,
}

impl Band {
    /// No entry will lie more than `width` below the diagonal.
    pub fn reset(&mut self, unknowns: usize, width: usize) {
        self.depth = (width + 1).next_multiple_of(8);
        for (list, len) in
            [(&mut self.columns, unknowns * self.depth), (&mut self.values, unknowns + self.depth + 8)]
        {
            list.clear();
            list.resize(len, 0.0);
        }
        self.reaches.clear();
        self.reaches.resize(unknowns, 0);
    }

    /// `count` entries of a column, from `row` down.
    #[inline]
    pub fn entries(&mut self, column: usize, row: usize, count: usize) -> &mut [f32] {
        self.reaches[column] = self.reaches[column].max(row - column + count - 1);
        &mut self.columns[column * self.depth..][..self.depth][row - column..][..count]
    }

    /// A squared residual with these derivatives, whose unknowns ascend.
    #[inline]
    pub fn add(&mut self, row: &[(usize, f32)], residual: f32, weight: f32) {
        let Some(&(last, _)) = row.last() else { return };
        for (at, &(index, own)) in row.iter().enumerate() {
            self.values[index] -= weight * own * residual;
            let column = self.entries(index, index, last - index + 1);
            row[at..].iter().for_each(|&(later, other)| column[later - index] += weight * own * other);
        }
    }

    /// By LDLᵀ factorisation, in place.
    pub fn solve(&mut self) {
        dispatch!(Level::new(), simd => self.solve_with(simd));
    }

    /// The same for other values, once it has been solved.
    pub fn solve_again(&mut self) {
        dispatch!(Level::new(), simd => {
            for (index, (column, reach)) in self.columns.chunks_exact(self.depth).zip(&self.reaches).enumerate() {
                let value = self.values[index];
                add_scaled(simd, &mut self.values[index..], column, reach + 1, -value / column[0].max(1e-6));
                self.values[index] = value;
            }
            self.substitute(simd);
        });
    }

    #[inline(always)]
    fn solve_with<S: Simd>(&mut self, simd: S) {
        let (depth, mut pivot, mut reach) = (self.depth, vec![0.0; self.depth + 8], 0_usize);
        for index in 0..self.reaches.len() {
            // Elimination fills a column as far down as any before it reached.
            reach = reach.saturating_sub(1).max(self.reaches[index]);
            self.reaches[index] = reach;
            let (own, later) = self.columns[index * depth..].split_at_mut(depth);
            pivot[..depth].copy_from_slice(own);
            let inverse = -pivot[0].max(1e-6).recip();
            let factor = inverse * self.values[index];
            add_scaled(simd, &mut self.values[index + 1..], &pivot[1..], reach, factor);
            for (below, column) in (1..=reach).zip(later.chunks_exact_mut(depth)) {
                let factor = pivot[below] * inverse;
                // Chains that do not touch leave much of the band empty.
                if factor.abs() > 1e-7 {
                    add_scaled(simd, column, &pivot[below..], reach + 1 - below, factor);
                }
            }
        }
        self.substitute(simd);
    }

    /// From the last unknown back to the first.
    #[inline(always)]
    fn substitute<S: Simd>(&mut self, simd: S) {
        for (index, column) in self.columns.chunks_exact(self.depth).enumerate().rev() {
            let (value, mut known) = (std::mem::take(&mut self.values[index]), f32x8::splat(simd, 0.0));
            let filled = &column[..(self.reaches[index] + 1).next_multiple_of(8)];
            for (entries, values) in filled.chunks_exact(8).zip(self.values[index..].chunks_exact(8)) {
                known = f32x8::from_slice(simd, entries).mul_add(f32x8::from_slice(simd, values), known);
            }
            self.values[index] = (value - known.as_slice().iter().sum::<f32>()) / column[0].max(1e-6);
        }
    }
}

/// Over at least `count` entries, in whole vectors.
#[inline(always)]
fn add_scaled<S: Simd>(simd: S, sums: &mut [f32], terms: &[f32], count: usize, factor: f32) {
    let (count, factor) = (count.next_multiple_of(8), f32x8::splat(simd, factor));
    for (sums, terms) in sums[..count].chunks_exact_mut(8).zip(terms[..count].chunks_exact(8)) {
        f32x8::from_slice(simd, terms).mul_add(factor, f32x8::from_slice(simd, sums)).store_slice(sums);
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn solves_a_random_system_of_any_width() {
        let (mut random, mut band, count) = (rand_pcg::Pcg32::seed_from_u64(7), Band::default(), 300);
        for width in [0, 1, 7, 8, 52, 170] {
            let wanted: Vec<f32> = (0..count).map(|_| random.random_range(-1.0..1.0)).collect();
            band.reset(count, width);
            for column in 0..count {
                band.entries(column, column, 1)[0] = 60.0;
                band.values[column] += 60.0 * wanted[column];
                for row in column + 1..count.min(column + random.random_range(0..=width) + 1) {
                    let entry = random.random_range(-1.0..1.0);
                    band.entries(column, row, 1)[0] = entry;
                    band.values[row] += entry * wanted[column];
                    band.values[column] += entry * wanted[row];
                }
            }
            let values = band.values.clone();
            band.solve();
            let is_right = |(wanted, found): (&f32, &f32)| (wanted - found).abs() < 1e-4;
            assert!(wanted.iter().zip(&band.values).all(is_right), "{width}");
            band.values = values;
            band.solve_again();
            assert!(wanted.iter().zip(&band.values).all(is_right), "{width}");
        }
    }
}
