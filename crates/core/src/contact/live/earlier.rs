//! The last frame's pose, from which those of the ticks between two frames are found.

use glam::{Quat, Vec3};

use crate::rig::{Humanoid, LocalPose, VectorPart};

/// Of the pose on the neutral body, or on its own: the turns of the [main joints](Humanoid::main_joints), and the place of the hips.
#[derive(Debug, Clone, Default)]
pub(in crate::contact) struct Earlier {
    turns: Box<[Quat]>,
    hips: Vec3,
}

impl Earlier {
    pub fn new(rig: &Humanoid) -> Self {
        Self { turns: vec![Quat::IDENTITY; rig.main_joints.len()].into(), hips: Vec3::ZERO }
    }

    pub fn turns(&self) -> &[Quat] {
        &self.turns
    }

    pub fn note(&mut self, rig: &Humanoid, pose: &LocalPose) {
        for (turn, &joint) in self.turns.iter_mut().zip(&rig.main_joints) {
            *turn = pose.rotation(joint);
        }
        self.hips = pose.translation(rig.hips).into();
    }

    /// Writes the pose that is a `share` of the way from this one to the `next`.
    pub fn toward(&self, rig: &Humanoid, next: &LocalPose, share: f32, between: &mut LocalPose) {
        between.copy_from(next);
        for (turn, &joint) in self.turns.iter().zip(&rig.main_joints) {
            between.set_rotation(joint, turn.lerp(next.rotation(joint), share));
        }
        let hips = self.hips.lerp(next.translation(rig.hips).into(), share);
        between.set_vector(rig.hips, VectorPart::Translation, hips);
    }
}
