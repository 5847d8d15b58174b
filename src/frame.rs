//! A pose on one body.

use ref_cast::{RefCastCustom, ref_cast_custom};

use crate::{Body, Character, Pose, Transform};

/// The result of a [`Pose`] on a [`Body`], with the room to work it out. One frame serves any body of its
/// character, and solving it never allocates.
#[derive(Debug, Clone, RefCastCustom)]
#[repr(transparent)]
pub struct Frame(pub(crate) akimbo_core::Frame);

impl Frame {
    /// A frame that holds the neutral body at rest.
    pub fn new(character: &Character) -> Self {
        Self(akimbo_core::Frame::new(&character.0))
    }

    /// Whether it was made for this character, or for another load of the same one.
    pub fn is_of(&self, character: &Character) -> bool {
        self.0.character() == character.0.fingerprint()
    }

    /// Puts a pose on a body. Hands follow their slots, or the whole body its tailoring if the pose was sampled with
    /// it, and feet stay where they were planted.
    ///
    /// # Panics
    /// If the frame, the body and the pose are not of one character.
    pub fn solve(&mut self, body: &Body, pose: &Pose) {
        self.0.solve(&body.0, &pose.0);
    }

    /// Puts a pose on a body by copying its rotations: the correction `off`.
    ///
    /// # Panics
    /// If the frame, the body and the pose are not of one character.
    pub fn solve_uncorrected(&mut self, body: &Body, pose: &Pose) {
        self.0.solve_uncorrected(&body.0, &pose.0);
    }

    /// After [`Frame::solve`], moves the hands whose markup names a slot of a partner or an object.
    /// `shift` gets the owner's and the slot's names. It answers with how far that slot now is from where
    /// the clip was made for it, in this body's model space, or with `None` to leave the hand alone.
    /// For a partner, that is its [`Frame::slot_shift`].
    pub fn follow(&mut self, body: &Body, pose: &Pose, shift: impl FnMut(&str, &str) -> Option<[f32; 3]>) {
        self.0.follow(&body.0, &pose.0, shift);
    }

    /// After [`Frame::solve`], turns the eyes toward a point of model space, as far as they go. A VRM does so by its look-at,
    /// which may set morph weights instead.
    pub fn look_at(&mut self, body: &Body, target: [f32; 3]) {
        self.0.look_at(&body.0, target.into());
    }

    /// Where a slot is, in model space; `None` if the body has none of this name.
    pub fn slot(&self, body: &Body, name: &str) -> Option<[f32; 3]> {
        self.0.slot(&body.0, name)
    }

    /// How far a slot is from where `pose` puts it on the neutral body, in model space.
    pub fn slot_shift(&self, body: &Body, pose: &Pose, name: &str) -> Option<[f32; 3]> {
        self.0.slot_shift(&body.0, &pose.0, name)
    }

    /// Each joint in model space, as the columns of a 4×4 matrix, in the order of the character's joints.
    pub fn joints(&self) -> impl ExactSizeIterator<Item = [[f32; 4]; 4]> {
        self.0.joints()
    }

    /// Each joint relative to its parent, in the same order.
    pub fn transforms(&self) -> impl ExactSizeIterator<Item = Transform> {
        self.0.locals().map(Transform::wrap)
    }

    /// The same as bare arrays: translation, rotation (x, y, z, w) and scale.
    pub fn local_joints(&self) -> impl ExactSizeIterator<Item = ([f32; 3], [f32; 4], [f32; 3])> {
        self.0.local_joints()
    }

    /// The weights of the character's morph targets, in their order.
    pub fn morph_weights(&self) -> &[f32] {
        self.0.morph_weights()
    }

    /// Like [`Frame::solve`], for a pose without markup: each hand follows the slots that it is nearest to on the
    /// neutral body, which replace any markup and tailoring in `pose`. It keeps nothing from frame to frame, and
    /// the result changes smoothly with the pose. This is the correction `slots`.
    ///
    /// # Panics
    /// If the frame, the body and the pose are not of one character.
    pub fn solve_unmarked(&mut self, body: &Body, pose: &mut Pose) {
        self.0.solve_unmarked(&body.0, &mut pose.0);
    }

    /// For each joint, the columns of the matrix that takes the body's [`Geometry`](crate::Geometry) from rest to
    /// this frame.
    pub fn skinning_matrices(&self, body: &Body) -> impl Iterator<Item = [[f32; 4]; 4]> {
        self.0.palette(&body.0).map(|matrix| glam::Mat4::from(matrix).to_cols_array_2d())
    }

    #[ref_cast_custom]
    pub(crate) fn wrap(inner: &mut akimbo_core::Frame) -> &mut Self;

    #[ref_cast_custom]
    pub(crate) fn view(inner: &akimbo_core::Frame) -> &Self;
}
