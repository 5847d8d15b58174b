//! A joint's place relative to its parent.

use akimbo_core::rig;

/// Scale, then rotation, then translation, as in glTF. It converts to and from a tuple of the three arrays.
#[derive(Debug, Clone, Copy, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Transform {
    /// In the parent's frame.
    pub translation: [f32; 3],
    /// A unit quaternion: x, y, z, w.
    pub rotation: [f32; 4],
    /// Along its own axes.
    pub scale: [f32; 3],
}

impl Transform {
    /// That which changes nothing.
    pub const IDENTITY: Self =
        Self { translation: [0.0; 3], rotation: [0.0, 0.0, 0.0, 1.0], scale: [1.0; 3] };

    #[inline]
    pub(crate) fn wrap(inner: rig::Transform) -> Self {
        Self {
            translation: inner.translation.into(),
            rotation: inner.rotation.into(),
            scale: inner.scale.into(),
        }
    }

    #[inline]
    pub(crate) fn inner(self) -> rig::Transform {
        let rotation = glam::Quat::from_array(self.rotation);
        rig::Transform { translation: self.translation.into(), rotation, scale: self.scale.into() }
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl From<([f32; 3], [f32; 4], [f32; 3])> for Transform {
    fn from((translation, rotation, scale): ([f32; 3], [f32; 4], [f32; 3])) -> Self {
        Self { translation, rotation, scale }
    }
}

impl From<Transform> for ([f32; 3], [f32; 4], [f32; 3]) {
    fn from(transform: Transform) -> Self {
        (transform.translation, transform.rotation, transform.scale)
    }
}
