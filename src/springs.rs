//! Secondary motion.

use akimbo_core::secondary::SpringRig;
use glam::{Affine3A, Mat4};

use crate::{Body, Frame, Geometry};

/// What one character keeps from frame to frame for its cloth, hair and flesh. Its own chains swing on their own joints.
/// Skirts, long hair and soft flesh get further joints, so draw [`Springs::geometry`] with [`Springs::skinning_matrices`].
///
/// ```
/// use akimbo::{Body, Character, Frame, Pose, Springs};
///
/// let adult = Character::built_in("adult")?;
/// let body = Body::new(&adult, &adult.preset("pear")?.wearing("dress").wearing("hair-ponytail"))?;
/// let (pose, mut frame, mut springs) = (Pose::new(&adult), Frame::new(&adult), Springs::new(&body));
/// let meshes = springs.geometry();
///
/// frame.solve(&body, &pose);
/// springs.swing(&mut frame, 1.0 / 60.0);
/// let matrices: Vec<_> = springs.skinning_matrices(&frame).collect();
/// assert_eq!(matrices.len(), adult.joint_names().len() + springs.joint_names().len());
/// # Ok::<(), akimbo::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Springs(akimbo_core::Springs);

impl Springs {
    /// The first for a body measures it, which blocks for a few milliseconds.
    pub fn new(body: &Body) -> Self {
        Self(akimbo_core::Springs::new(&body.0))
    }

    /// Swings after a frame that has just been solved and corrected for its body, `seconds` after the last. It turns the
    /// character's own chains in the frame, but leaves alone a joint that the pose is seen to turn. It never allocates.
    /// A teleport or a cut flings nothing, and after a pause of over 0.25 s all starts from rest.
    ///
    /// # Panics
    /// If the frame is of another character.
    pub fn swing(&mut self, frame: &mut Frame, seconds: f32) {
        frame.0.swing(&mut self.0, seconds);
    }

    /// The columns of the matrix from model space to a world whose Y is up. Set it before each frame in which the game
    /// moves or turns the character, or that is not felt.
    pub fn set_placement(&mut self, matrix: [[f32; 4]; 4]) {
        self.0.set_placement(Affine3A::from_mat4(Mat4::from_cols_array_2d(&matrix)));
    }

    /// The floor's height in model space, which is 0 at first; or `None` for one who swims, climbs or falls.
    pub fn set_floor(&mut self, height: Option<f32>) {
        self.0.set_floor(height);
    }

    /// Goes on with another body, as when a slider moves. It blocks as [`Springs::new`] does.
    pub fn set_body(&mut self, body: &Body) {
        self.0.set_body(&body.0);
    }

    /// Forgets earlier frames.
    pub fn reset(&mut self) {
        self.0.reset();
    }

    /// The joints that it adds after the character's. They are the same for every shape in one outfit.
    pub fn joint_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.rig().added().iter().map(|joint| joint.name.as_str())
    }

    /// The body's meshes, with weights on those joints too.
    pub fn geometry(&self) -> Vec<Geometry> {
        SpringRig::meshes(self.0.body()).into_iter().map(Geometry).collect()
    }

    /// The frame's [own](Frame::skinning_matrices), and then one for each added joint.
    ///
    /// # Panics
    /// If the frame is of another character.
    pub fn skinning_matrices(&self, frame: &Frame) -> impl Iterator<Item = [[f32; 4]; 4]> {
        let all = frame.0.palette(self.0.body()).chain(self.0.added().iter().copied());
        all.map(|matrix| Mat4::from(matrix).to_cols_array_2d())
    }
}
