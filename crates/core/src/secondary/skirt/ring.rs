//! A row of knots, one to each SIMD lane.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use glam::{Affine3A, Mat3A};

use super::COLUMNS;
use crate::rig::wide::vectors;

/// A number for each knot of a row. It fills one cache line.
#[derive(Debug, Clone, Copy, Default)]
#[repr(align(64))]
pub struct Columns(pub [f32; COLUMNS]);

pub(super) type Points = [Columns; 3];

impl Columns {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> f32x16<S> {
        f32x16::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, value: f32x16<S>) {
        value.store_array(&mut self.0);
    }
}

vectors!(Ring, f32x16, Columns);

impl<S: Simd> Ring<S> {
    #[inline(always)]
    pub fn store(self, [x, y, z]: &mut Points) {
        x.store(self.0[0]);
        y.store(self.0[1]);
        z.store(self.0[2]);
    }

    /// Never 0.
    #[inline(always)]
    pub fn length(self) -> f32x16<S> {
        (self.dot(self) + 1e-12).sqrt()
    }

    #[inline(always)]
    pub fn turned(self, by: &Mat3A) -> Self {
        let ([x, y, z], simd) = (self.0, self.0[0].simd);
        let across = Self::splat(simd, by.x_axis) * x;
        Self::splat(simd, by.z_axis).mul_add(z, Self::splat(simd, by.y_axis).mul_add(y, across))
    }

    #[inline(always)]
    pub fn moved(self, by: &Affine3A) -> Self {
        self.turned(&by.matrix3) + Self::splat(self.0[0].simd, by.translation)
    }

    /// For each knot, the next column's.
    #[inline(always)]
    pub fn next(self) -> Self {
        let [x, y, z] = self.0;
        Self([x.slide::<1>(x), y.slide::<1>(y), z.slide::<1>(z)])
    }

    #[inline(always)]
    pub fn previous(self) -> Self {
        let [x, y, z] = self.0;
        Self([x.slide::<15>(x), y.slide::<15>(y), z.slide::<15>(z)])
    }
}

/// Each knot's matrix, from the four columns of all.
#[inline(always)]
pub(super) fn store_matrices<S: Simd>(simd: S, columns: &[Ring<S>; 4], matrices: &mut [Affine3A; COLUMNS]) {
    let mut all = [f32x16::splat(simd, 0.0); COLUMNS];
    for (four, column) in all.as_chunks_mut::<4>().0.iter_mut().zip(columns) {
        four[..3].copy_from_slice(&column.0);
    }
    // Four perfect shuffles transpose sixteen vectors.
    let all = shuffled(shuffled(shuffled(shuffled(all))));
    // Taken by value, each would be copied through memory in pieces that the processor cannot forward.
    for (matrix, entries) in matrices.iter_mut().zip(&all) {
        entries.store_array(bytemuck::cast_mut(matrix));
    }
}

#[inline(always)]
fn shuffled<S: Simd>(before: [f32x16<S>; COLUMNS]) -> [f32x16<S>; COLUMNS] {
    let mut after = before;
    for low in 0..COLUMNS / 2 {
        (after[2 * low], after[2 * low + 1]) = before[low].interleave(before[low + COLUMNS / 2]);
    }
    after
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};
    use glam::Vec3A;

    use super::*;

    #[test]
    fn every_instruction_set_gives_each_knot_its_own_matrix_and_neighbours() {
        let point = |knot: usize| Vec3A::new(1.0, 100.0, -3.0) * (knot % COLUMNS) as f32;
        let points = [0, 1, 2].map(|axis| Columns(std::array::from_fn(|knot| point(knot)[axis])));
        let by = Affine3A::from_rotation_translation(glam::Quat::from_rotation_y(0.7), glam::Vec3::X);
        for level in [Level::new(), Level::baseline()] {
            let mut matrices = [Affine3A::ZERO; COLUMNS];
            dispatch!(level, simd => {
                let ring = Ring::load(simd, &points);
                store_matrices(simd, &[ring, ring.next(), ring.previous(), ring.moved(&by)], &mut matrices);
            });
            for (knot, matrix) in matrices.iter().enumerate() {
                let [own, next, previous] = [0, 1, COLUMNS - 1].map(|step| point(knot + step));
                assert_eq!(matrix.matrix3, Mat3A::from_cols(own, next, previous));
                assert!(matrix.translation.abs_diff_eq(by.transform_point3a(own), 1e-3));
            }
        }
    }
}
