//! Blocks of eight joints as structures of arrays, and the SIMD kernels that work on them.
//!
//! Kernels are generic over the instruction set and always inlined, so that `dispatch!` compiles each
//! caller once for every level and picks one at run time.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8};
use glam::{Affine3A, Mat3A, Vec3A};

use super::JointId;

pub const LANES: usize = 8;

/// One number for each of eight joints.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[repr(align(32))]
pub struct Lanes(pub [f32; LANES]);

impl Lanes {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> f32x8<S> {
        f32x8::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, value: f32x8<S>) {
        value.store_array(&mut self.0);
    }

    /// One joint's value among packed ones.
    #[inline(always)]
    pub fn of(packed: &[Self], joint: JointId) -> f32 {
        packed[joint.index() / LANES].0[joint.index() % LANES]
    }

    /// Packs one value a joint; the last block is filled up with zeros.
    pub fn pack(values: &[f32]) -> Vec<Self> {
        values
            .chunks(LANES)
            .map(|chunk| Self(std::array::from_fn(|n| chunk.get(n).copied().unwrap_or(0.0))))
            .collect()
    }
}

/// The local transforms of eight joints.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Block {
    pub rotation: [Lanes; 4],
    pub translation: [Lanes; 3],
    pub scale: [Lanes; 3],
}

/// The four columns of eight joints' local matrices.
#[derive(Debug, Clone, Copy, Default)]
pub struct MatrixBlock(pub(super) [[Lanes; 3]; 4]);

/// A joint in model space, given its parent there and the result of [`to_matrices`](super::LocalPose::to_matrices).
#[inline(always)]
pub(crate) fn below<S: Simd>(
    simd: S,
    parent: &Affine3A,
    joint: JointId,
    matrices: &[MatrixBlock],
) -> Affine3A {
    let MatrixBlock([x, y, z, translation]) = &matrices[joint.index() / LANES];
    let column = |local: &[Lanes; 3]| gather(local, joint.index());
    let basis = &parent.matrix3;
    Affine3A {
        matrix3: Mat3A::from_cols(
            combine(simd, basis, column(x)),
            combine(simd, basis, column(y)),
            combine(simd, basis, column(z)),
        ),
        translation: parent.translation + combine(simd, basis, column(translation)),
    }
}

/// A matrix times a vector whose parts are broadcast straight from their lanes, with no transpose.
#[inline(always)]
pub(crate) fn combine<S: Simd>(simd: S, matrix: &Mat3A, [x, y, z]: [f32; 3]) -> Vec3A {
    let column = |axis: Vec3A| f32x4::load_array(simd, bytemuck::cast(axis));
    let sum = column(matrix.y_axis).mul_add(f32x4::splat(simd, y), column(matrix.x_axis) * x);
    bytemuck::cast(<[f32; 4]>::from(column(matrix.z_axis).mul_add(f32x4::splat(simd, z), sum)))
}

#[inline(always)]
pub(super) fn gather<const N: usize>(parts: &[Lanes; N], joint: usize) -> [f32; N] {
    let mut values = [0.0; N];
    for part in 0..N {
        values[part] = parts[part].0[joint % LANES];
    }
    values
}

#[inline(always)]
pub(super) fn scatter<const N: usize>(parts: &mut [Lanes; N], joint: usize, values: [f32; N]) {
    for (part, value) in parts.iter_mut().zip(values) {
        part.0[joint % LANES] = value;
    }
}

#[inline(always)]
pub fn load<S: Simd, const N: usize>(simd: S, parts: &[Lanes; N]) -> [f32x8<S>; N] {
    let mut values = [f32x8::splat(simd, 0.0); N];
    for (value, part) in values.iter_mut().zip(parts) {
        *value = part.load(simd);
    }
    values
}

#[inline(always)]
pub fn store<S: Simd, const N: usize>(parts: &mut [Lanes; N], values: &[f32x8<S>; N]) {
    for (part, &value) in parts.iter_mut().zip(values) {
        part.store(value);
    }
}

#[inline(always)]
pub fn lerp<S: Simd, const N: usize>(
    simd: S,
    from: &[Lanes; N],
    to: &[Lanes; N],
    share: f32x8<S>,
) -> [f32x8<S>; N] {
    let mut values = load(simd, from);
    for (value, to) in values.iter_mut().zip(to) {
        *value = (to.load(simd) - *value).mul_add(share, *value);
    }
    values
}

/// Stores quaternions, normalised.
#[inline(always)]
pub(crate) fn store_unit<S: Simd>(parts: &mut [Lanes; 4], values: &[f32x8<S>; 4]) {
    let inverse = dot(values, values).sqrt().recip();
    for (part, &value) in parts.iter_mut().zip(values) {
        part.store(value * inverse);
    }
}

#[inline(always)]
pub(super) fn dot<S: Simd>(a: &[f32x8<S>; 4], b: &[f32x8<S>; 4]) -> f32x8<S> {
    a[0].mul_add(b[0], a[1] * b[1]) + a[2].mul_add(b[2], a[3] * b[3])
}
