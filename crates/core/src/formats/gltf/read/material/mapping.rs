//! Which of a primitive's texture coordinates a mesh keeps for a material.

use glam::{Affine2, Vec2};
use serde_json::Value;

use super::{number, numbers};

/// A mesh's `uvs` are those of the colour, with its transform. A map that cannot be laid by them gets `second_uvs`.
#[derive(Clone, Copy, Default)]
pub struct UvMapping {
    pub set: u32,
    pub transform: Affine2,
    pub second_set: Option<u32>,
}

impl UvMapping {
    /// That of one use of a texture.
    pub(super) fn of(used: &Value) -> Self {
        let moved = &used["extensions"]["KHR_texture_transform"];
        let (scale, offset) =
            (Vec2::from(numbers(&moved["scale"], 1.0)), numbers(&moved["offset"], 0.0).into());
        let set = moved["texCoord"].as_u64().or(used["texCoord"].as_u64()).unwrap_or(0);
        Self {
            set: u32::try_from(set).unwrap_or(u32::MAX),
            transform: Affine2::from_scale_angle_translation(scale, -number(&moved["rotation"], 0.0), offset),
            second_set: None,
        }
    }

    /// For a use of a texture, whether it lies by the second set, and its transform from there. `None` if it needs a third.
    pub(super) fn place(&mut self, used: &Value) -> Option<(bool, Affine2)> {
        let Self { set, transform, .. } = Self::of(used);
        let relative = match transform == self.transform {
            true => Affine2::IDENTITY,
            false => transform * self.transform.inverse(),
        };
        if set == self.set && relative.is_finite() {
            return Some((false, relative));
        }
        (*self.second_set.get_or_insert(set) == set).then_some((true, transform))
    }

    /// Whether the same vertices can serve both.
    pub fn agrees(self, other: Self) -> bool {
        (self.set, self.transform) == (other.set, other.transform)
            && self.second_set.zip(other.second_set).is_none_or(|(own, other)| own == other)
    }
}
