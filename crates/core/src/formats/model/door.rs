//! The part of a model that a hand opens: a door, a lid, a drawer or a curtain.

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};

use super::Surface;

/// Model space, metres.
#[derive(Debug, Clone, PartialEq)]
pub struct Door {
    /// The part that moves, shut; and all the rest of the model.
    pub leaf: Arc<Surface>,
    pub frame: Arc<Surface>,
    /// A point of the hinge, and the axis times the radians that the leaf turns about it.
    pub hinge: Vec3,
    pub turn: Vec3,
    pub slide: Vec3,
    /// What the leaf is scaled by about the hinge, as a curtain that is drawn.
    pub stretch: Vec3,
    /// Where the hand takes hold of it, while it is shut.
    pub handle: Vec3,
}

impl Door {
    /// What moves the leaf, from 0, shut, to 1, wide open.
    pub fn opened(&self, share: f32) -> Affine3A {
        let (scale, turn) = (Vec3::ONE.lerp(self.stretch, share), Quat::from_scaled_axis(self.turn * share));
        Affine3A::from_scale_rotation_translation(scale, turn, self.hinge + self.slide * share)
            * Affine3A::from_translation(-self.hinge)
    }
}
