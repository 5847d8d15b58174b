//! A skeleton's local transforms, laid out for SIMD.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};
use glam::{Affine3A, Quat, Vec3};

use super::lanes::{Block, LANES, Lanes, MatrixBlock, dot, gather, lerp, load, scatter, store, store_unit};
use super::rest::{BlockSet, Rest, RestId};
use super::{JointId, Skeleton, Transform};

/// The parts of a transform that are vectors.
#[derive(Debug, Clone, Copy)]
pub enum VectorPart {
    Translation,
    Scale,
}

/// Every joint's local transform. Lanes past the last joint hold the identity.
#[derive(Debug, Clone)]
pub struct LocalPose {
    blocks: Vec<Block>,
    /// The rest pose whose translations and scales it has outside the `moved` blocks. Most joints only turn, so
    /// this spares sampling and blending most of their work.
    rest: RestId,
    moved: BlockSet,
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
        Self { blocks, rest: RestId::default(), moved: BlockSet::ALL }
    }

    #[inline(always)]
    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    /// The blocks whose translations or scales may differ from those at rest.
    #[inline(always)]
    pub fn moved(&self) -> BlockSet {
        self.moved
    }

    #[inline(always)]
    pub fn rotations_mut(&mut self, block: usize) -> &mut [Lanes; 4] {
        &mut self.blocks[block].rotation
    }

    #[inline(always)]
    pub fn all_rotations_mut(&mut self) -> impl Iterator<Item = &mut [Lanes; 4]> {
        self.blocks.iter_mut().map(|block| &mut block.rotation)
    }

    /// Gives every joint its translation and scale at rest.
    #[inline(always)]
    pub fn return_to(&mut self, rest: &Rest) {
        assert_eq!(self.blocks.len(), rest.blocks.len(), "the pose is another character's");
        let stale = if self.rest == rest.id { self.moved } else { BlockSet::ALL };
        for index in stale.blocks(self.blocks.len()) {
            let (block, rest) = (&mut self.blocks[index], &rest.blocks[index]);
            (block.translation, block.scale) = (rest.translation, rest.scale);
        }
        (self.rest, self.moved) = (rest.id, BlockSet::default());
    }

    #[inline(always)]
    pub fn set_vector(&mut self, joint: JointId, part: VectorPart, value: Vec3) {
        let block = &mut self.blocks[joint.index() / LANES];
        let lanes = match part {
            VectorPart::Translation => &mut block.translation,
            VectorPart::Scale => &mut block.scale,
        };
        scatter(lanes, joint.index(), value.to_array());
        self.moved = self.moved | BlockSet::of(joint.index() / LANES);
    }

    #[inline(always)]
    pub fn set_rotation(&mut self, joint: JointId, rotation: Quat) {
        scatter(&mut self.blocks[joint.index() / LANES].rotation, joint.index(), rotation.to_array());
    }

    /// Becomes a copy of another pose of its skeleton.
    pub fn copy_from(&mut self, other: &Self) {
        self.blocks.copy_from_slice(&other.blocks);
        (self.rest, self.moved) = (other.rest, other.moved);
    }

    pub fn set(&mut self, joint: JointId, transform: Transform) {
        self.set_rotation(joint, transform.rotation);
        self.set_vector(joint, VectorPart::Translation, transform.translation);
        self.set_vector(joint, VectorPart::Scale, transform.scale);
    }

    /// Becomes a copy of `other`, with each translation times a gain plus an offset: for each block, the gain
    /// and then the offset's X, Y and Z.
    #[inline(always)]
    pub fn stretch_from<S: Simd>(&mut self, simd: S, other: &Self, bones: &[[Lanes; 4]]) {
        for ((from, to), bones) in other.blocks.iter().zip(&mut self.blocks).zip(bones) {
            (to.rotation, to.scale) = (from.rotation, from.scale);
            for axis in 0..3 {
                let (gain, offset) = (bones[0].load(simd), bones[1 + axis].load(simd));
                to.translation[axis].store(from.translation[axis].load(simd).mul_add(gain, offset));
            }
        }
        self.moved = BlockSet::ALL;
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
    pub fn rotation(&self, joint: JointId) -> Quat {
        Quat::from_array(gather(&self.blocks[joint.index() / LANES].rotation, joint.index()))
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

    /// Moves a joint further, in its parent's frame.
    #[inline]
    pub fn shift(&mut self, joint: JointId, by: Vec3) {
        self.set_vector(joint, VectorPart::Translation, Vec3::from(self.translation(joint)) + by);
    }

    /// Moves each joint toward `other` by `share` times its weight in `mask`, if there is one.
    pub fn blend(&mut self, other: &Self, share: f32, mask: Option<&[Lanes]>) {
        dispatch!(Level::new(), simd => self.blend_with(simd, other, share, mask));
    }

    #[inline(always)]
    fn blend_with<S: Simd>(&mut self, simd: S, other: &Self, share: f32, mask: Option<&[Lanes]>) {
        self.moved = if self.rest == other.rest { self.moved | other.moved } else { BlockSet::ALL };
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
            if !self.moved.has(index) {
                continue;
            }
            let translation = lerp(simd, &block.translation, &other.translation, share);
            store(&mut block.translation, &translation);
            let scale = lerp(simd, &block.scale, &other.scale, share);
            store(&mut block.scale, &scale);
        }
    }

    /// Moves each joint further by `share` times its weight in `mask`, of the way from `reference` to `other`.
    pub fn add(&mut self, other: &Self, reference: &Self, share: f32, mask: Option<&[Lanes]>) {
        for joint in (0..self.blocks.len() * LANES).map(|joint| JointId(joint as u16)) {
            let share = share * mask.map_or(1.0, |mask| Lanes::of(mask, joint));
            let (to, from) = (other.get(joint), reference.get(joint));
            if share == 0.0 || to == from {
                continue;
            }
            let (own, growth) = (self.get(joint), to.scale / from.scale);
            let growth = Vec3::select(growth.is_finite_mask(), growth, Vec3::ONE);
            let added = Transform {
                translation: own.translation + (to.translation - from.translation) * share,
                rotation: own.rotation * Quat::IDENTITY.slerp(from.rotation.conjugate() * to.rotation, share),
                scale: own.scale * Vec3::ONE.lerp(growth, share),
            };
            self.set(joint, added);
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
