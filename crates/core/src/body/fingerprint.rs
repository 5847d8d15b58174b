//! Tells characters apart, so that a pose of one is refused for another.

use std::hash::{DefaultHasher, Hash, Hasher};

use glam::Vec3;

use crate::rig::Skeleton;

/// Equal for two loads of one character, whatever their slots.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Fingerprint(u64);

impl Fingerprint {
    pub(super) fn new(skeleton: &Skeleton, points: &[Vec3], morphs: usize) -> Self {
        let mut hasher = DefaultHasher::new();
        for (joint, rest) in skeleton.joints().iter().zip(skeleton.rest_model()) {
            (&joint.name, joint.parent, rest.to_cols_array().map(f32::to_bits)).hash(&mut hasher);
        }
        (bytemuck::cast_slice::<_, u8>(points), morphs).hash(&mut hasher);
        Self(hasher.finish())
    }

    /// Panics unless both are one character's.
    #[inline(always)]
    #[track_caller]
    pub fn expect(self, other: Self) {
        assert!(self == other, "a pose, a frame, a body, a mask and an animation must be of one character");
    }
}
