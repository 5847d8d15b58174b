//! A skeleton's rest pose, and which of a pose's blocks have left it.

use std::hash::{DefaultHasher, Hasher};
use std::ops::BitOr;

use super::lanes::Block;
use super::{LocalPose, Transform};

#[derive(Debug, Clone)]
pub struct Rest {
    pub(super) blocks: Vec<Block>,
    pub(super) id: RestId,
}

/// The same for rest poses with the same translations and scales.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct RestId(u64);

impl Rest {
    pub fn new(transforms: &[Transform]) -> Self {
        let mut hasher = DefaultHasher::new();
        transforms.iter().for_each(|own| hasher.write(bytemuck::bytes_of(&[own.translation, own.scale])));
        Self { blocks: LocalPose::new(transforms).blocks().into(), id: RestId(hasher.finish()) }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.blocks[..])
    }
}

/// A set of blocks. Those from the 64th on are in or out together.
#[derive(Debug, Clone, Copy, Default)]
pub struct BlockSet(u64);

impl BlockSet {
    pub(super) const ALL: Self = Self(u64::MAX);

    #[inline(always)]
    pub(super) fn of(block: usize) -> Self {
        Self(1 << block.min(63))
    }

    #[inline(always)]
    pub fn has(self, block: usize) -> bool {
        self.0 & Self::of(block).0 != 0
    }

    /// Its members among the first `count`.
    #[inline(always)]
    pub(super) fn blocks(self, count: usize) -> impl Iterator<Item = usize> {
        let end = if self.has(63) { count } else { count.min(64 - self.0.leading_zeros() as usize) };
        (0..end).filter(move |&block| self.has(block))
    }
}

impl BitOr for BlockSet {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
