//! Poses, and their blending.

use ref_cast::{RefCastCustom, ref_cast_custom};

use crate::{Character, Error, Result, Transform};

/// Joint transforms, morph weights, and what steers each hand. It suits every body of one character.
/// Sampling and blending never allocate.
///
/// # Panics
/// Every call that takes a pose does, if that is another character's than the rest. [`Pose::is_of`] tells beforehand.
#[derive(Debug, Clone, RefCastCustom)]
#[repr(transparent)]
pub struct Pose(pub(crate) akimbo_core::Pose);

impl Pose {
    /// The character's rest pose.
    pub fn new(character: &Character) -> Self {
        Self(akimbo_core::Pose::new(&character.0))
    }

    /// Whether it was made for this character, or for another load of the same one.
    pub fn is_of(&self, character: &Character) -> bool {
        self.0.character() == character.0.fingerprint()
    }

    /// Cross-fades: moves this pose toward `other` by `share`, from 0 to 1.
    pub fn blend(&mut self, other: &Self, share: f32) {
        self.0.blend(&other.0, share);
    }

    /// Lays `other` over the joints in `mask`, by `share` from 0 to 1. A hand's markup goes with the hand,
    /// and morph weights go with the head.
    pub fn layer(&mut self, other: &Self, share: f32, mask: &Mask) {
        self.0.layer(&other.0, share, &mask.0);
    }

    /// An additive layer: adds a `share`, from 0 to 1, of what `other` differs from `reference` by. That is usually
    /// its clip's first frame. Only the joints in `mask` take it, or with none, all. Morph weights go with the head,
    /// and this pose keeps its own markup and tailoring.
    pub fn add(&mut self, other: &Self, reference: &Self, share: f32, mask: Option<&Mask>) {
        self.0.add(&other.0, &reference.0, share, mask.map(|mask| &mask.0));
    }

    /// Replaces the joints with a pose of the *neutral* body: each one's [`Transform`] relative to its parent, in the
    /// order of [`Character::joint_names`]. It does not allocate.
    ///
    /// The markup and the tailoring that were sampled into it stay, so a pose that only differs a little from an
    /// [`Animation`](crate::Animation)'s can go to [`Frame::solve`](crate::Frame::solve). Any other goes to [`Frame::solve_unmarked`](crate::Frame::solve_unmarked).
    ///
    /// # Panics
    /// If it is not given one transform for each of the character's joints.
    pub fn set_joints(&mut self, character: &Character, joints: impl IntoIterator<Item: Into<Transform>>) {
        self.0.set_joints(&character.0, joints.into_iter().map(|joint| joint.into().into()));
    }

    #[ref_cast_custom]
    pub(crate) fn wrap(inner: &mut akimbo_core::Pose) -> &mut Self;

    #[ref_cast_custom]
    pub(crate) fn view(inner: &akimbo_core::Pose) -> &Self;
}

/// How much of a layer each joint of one character takes.
#[derive(Debug, Clone)]
pub struct Mask(pub(crate) akimbo_core::Mask);

impl Mask {
    /// A mask that takes nothing.
    pub fn new(character: &Character) -> Self {
        Self(akimbo_core::Mask::new(&character.0))
    }

    /// Gives a weight from 0 to 1 to a joint and all that hang from it. The joint is named as in the
    /// character's file, or by its VRM role, such as `leftShoulder`.
    ///
    /// # Errors
    /// If the character has no such joint.
    pub fn with(self, joint: &str, weight: f32) -> Result<Self> {
        self.0.with(joint, weight).map(Self).map_err(Error)
    }
}
