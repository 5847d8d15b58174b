//! What a ring of knots needs of SIMD beyond [`Vectors`].

use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use glam::{Affine3A, Mat3A};

use super::{BLOCKS, Points};
use crate::rig::wide::Vectors;

/// A vector for each column.
pub(super) type Ring<S> = [Vectors<S>; BLOCKS];

#[inline(always)]
pub(super) fn store<S: Simd>(points: &mut Points, Vectors([x, y, z]): Vectors<S>) {
    points[0].store(x);
    points[1].store(y);
    points[2].store(z);
}

/// Never 0.
#[inline(always)]
pub(super) fn length<S: Simd>(vectors: Vectors<S>) -> f32x8<S> {
    (vectors.dot(vectors) + 1e-12).sqrt()
}

#[inline(always)]
pub(super) fn turned<S: Simd>(simd: S, by: &Mat3A, points: &Points) -> Vectors<S> {
    let Vectors([x, y, z]) = Vectors::load(simd, points);
    let across = Vectors::splat(simd, by.x_axis) * x;
    Vectors::splat(simd, by.z_axis).mul_add(z, Vectors::splat(simd, by.y_axis).mul_add(y, across))
}

#[inline(always)]
pub(super) fn moved<S: Simd>(simd: S, by: &Affine3A, points: &Points) -> Vectors<S> {
    turned(simd, &by.matrix3, points) + Vectors::splat(simd, by.translation)
}

/// For each knot of a block, the next column's.
#[inline(always)]
pub(super) fn next<S: Simd>(ring: &Ring<S>, block: usize) -> Vectors<S> {
    let ([x, y, z], [u, v, w]) = (ring[block].0, ring[(block + 1) % BLOCKS].0);
    Vectors([x.slide::<1>(u), y.slide::<1>(v), z.slide::<1>(w)])
}

#[inline(always)]
pub(super) fn previous<S: Simd>(ring: &Ring<S>, block: usize) -> Vectors<S> {
    let ([x, y, z], [u, v, w]) = (ring[(block + BLOCKS - 1) % BLOCKS].0, ring[block].0);
    Vectors([x.slide::<7>(u), y.slide::<7>(v), z.slide::<7>(w)])
}
