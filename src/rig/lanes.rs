//! Local poses as structures of arrays, and the SIMD kernels that work on eight joints at once.
//!
//! Kernels are generic over the instruction set and always inlined, so that `dispatch!` compiles each
//! caller once for every level and picks one at run time.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x4, f32x8};
use glam::{Affine3A, Mat3A, Quat, Vec3, Vec3A};

use super::{JointId, Skeleton, Transform};

pub(crate) const LANES: usize = 8;

/// One number for each of eight joints.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[repr(align(32))]
pub(crate) struct Lanes(pub [f32; LANES]);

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
pub(crate) struct Block {
    pub rotation: [Lanes; 4],
    pub translation: [Lanes; 3],
    pub scale: [Lanes; 3],
}

/// Every joint's local transform. Lanes past the last joint hold the identity.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct LocalPose {
    pub blocks: Vec<Block>,
}

impl LocalPose {
    pub fn new(transforms: &[Transform]) -> Self {
        let mut blocks = vec![Block::default(); transforms.len().div_ceil(LANES)];
        for index in 0..blocks.len() * LANES {
            let transform = transforms.get(index).unwrap_or(&Transform::IDENTITY);
            let block = &mut blocks[index / LANES];
            scatter(&mut block.rotation, index, transform.rotation.to_array());
            scatter(&mut block.translation, index, transform.translation.to_array());
            scatter(&mut block.scale, index, transform.scale.to_array());
        }
        Self { blocks }
    }

    pub fn get(&self, joint: JointId) -> Transform {
        let block = &self.blocks[joint.index() / LANES];
        Transform {
            translation: Vec3::from_array(gather(&block.translation, joint.index())),
            rotation: Quat::from_array(gather(&block.rotation, joint.index())),
            scale: Vec3::from_array(gather(&block.scale, joint.index())),
        }
    }

    #[inline(always)]
    pub fn translation(&self, joint: JointId) -> [f32; 3] {
        gather(&self.blocks[joint.index() / LANES].translation, joint.index())
    }

    /// One joint in model space, by way of its ancestors alone.
    pub fn in_model(&self, skeleton: &Skeleton, joint: JointId) -> Affine3A {
        skeleton.lineage(joint).fold(Affine3A::IDENTITY, |below, joint| self.get(joint).to_affine() * below)
    }

    /// Turns a joint further, about axes of its own frame.
    #[inline(always)]
    pub fn turn(&mut self, joint: JointId, by: Quat) {
        let rotation = &mut self.blocks[joint.index() / LANES].rotation;
        scatter(rotation, joint.index(), (Quat::from_array(gather(rotation, joint.index())) * by).to_array());
    }

    /// Moves each joint toward `other` by `share` times its weight in `mask`, if there is one.
    pub fn blend(&mut self, other: &Self, share: f32, mask: Option<&[Lanes]>) {
        dispatch!(Level::new(), simd => self.blend_with(simd, other, share, mask));
    }

    #[inline(always)]
    fn blend_with<S: Simd>(&mut self, simd: S, other: &Self, share: f32, mask: Option<&[Lanes]>) {
        for (index, (block, other)) in self.blocks.iter_mut().zip(&other.blocks).enumerate() {
            let share = match mask {
                Some(mask) => mask[index].load(simd) * share,
                None => f32x8::splat(simd, share),
            };
            let (from, to) = (load(simd, &block.rotation), load(simd, &other.rotation));
            // Flipping the share's sign flips `to` onto the near side, which gives the shortest arc.
            let (keep, take) = (f32x8::splat(simd, 1.0) - share, share.copysign(dot(&from, &to)));
            let mut mixed = from;
            for axis in 0..4 {
                mixed[axis] = to[axis].mul_add(take, from[axis] * keep);
            }
            store_unit(&mut block.rotation, &mixed);
            let translation = lerp(simd, &block.translation, &other.translation, share);
            store(&mut block.translation, &translation);
            let scale = lerp(simd, &block.scale, &other.scale, share);
            store(&mut block.scale, &scale);
        }
    }

    /// Writes every joint's transform as a matrix.
    #[inline(always)]
    pub fn to_matrices<S: Simd>(&self, simd: S, matrices: &mut [MatrixBlock]) {
        for (block, MatrixBlock(columns)) in self.blocks.iter().zip(matrices) {
            let [x, y, z, w] = load(simd, &block.rotation);
            let [sx, sy, sz] = load(simd, &block.scale);
            let (x2, y2, z2, one) = (x + x, y + y, z + z, f32x8::splat(simd, 1.0));
            let (xx, yy, zz, xy, xz, yz) = (x * x2, y * y2, z * z2, x * y2, x * z2, y * z2);
            let (wx, wy, wz) = (w * x2, w * y2, w * z2);
            store(&mut columns[0], &[(one - yy - zz) * sx, (xy + wz) * sx, (xz - wy) * sx]);
            store(&mut columns[1], &[(xy - wz) * sy, (one - xx - zz) * sy, (yz + wx) * sy]);
            store(&mut columns[2], &[(xz + wy) * sz, (yz - wx) * sz, (one - xx - yy) * sz]);
            columns[3] = block.translation;
        }
    }
}

/// The four columns of eight joints' local matrices.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct MatrixBlock([[Lanes; 3]; 4]);

/// A joint in model space, given its parent there and the result of [`LocalPose::to_matrices`].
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
fn gather<const N: usize>(parts: &[Lanes; N], joint: usize) -> [f32; N] {
    let mut values = [0.0; N];
    for part in 0..N {
        values[part] = parts[part].0[joint % LANES];
    }
    values
}

#[inline(always)]
fn scatter<const N: usize>(parts: &mut [Lanes; N], joint: usize, values: [f32; N]) {
    for (part, value) in parts.iter_mut().zip(values) {
        part.0[joint % LANES] = value;
    }
}

#[inline(always)]
pub(crate) fn load<S: Simd, const N: usize>(simd: S, parts: &[Lanes; N]) -> [f32x8<S>; N] {
    let mut values = [f32x8::splat(simd, 0.0); N];
    for (value, part) in values.iter_mut().zip(parts) {
        *value = part.load(simd);
    }
    values
}

#[inline(always)]
pub(crate) fn store<S: Simd, const N: usize>(parts: &mut [Lanes; N], values: &[f32x8<S>; N]) {
    for (part, &value) in parts.iter_mut().zip(values) {
        part.store(value);
    }
}

#[inline(always)]
pub(crate) fn lerp<S: Simd, const N: usize>(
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
fn dot<S: Simd>(a: &[f32x8<S>; 4], b: &[f32x8<S>; 4]) -> f32x8<S> {
    a[0].mul_add(b[0], a[1] * b[1]) + a[2].mul_add(b[2], a[3] * b[3])
}
