//! The frame path once more in plain glam, a joint at a time: the reference for tests and benchmarks.

use glam::{Affine3A, Vec3A};

use super::limbs::{ARM, LEG, PosedBody, SolvedLimb, turn_limbs};
use super::{Animation, Pose};
use crate::body::{Body, Character};
use crate::motion::Grid;
use crate::rig::{Ease, Limb, Skeleton, Transform};

/// Holds each frame of the run-time clip, unpacked.
pub struct PlainAnimation {
    animation: Animation,
    grid: Grid,
    poses: Vec<Vec<Transform>>,
}

impl PlainAnimation {
    pub fn new(animation: &Animation) -> Self {
        let (grid, mut pose) = (animation.packed().grid(), Pose::new(animation.character()));
        let pose_at = |frame: usize| {
            let time = animation.duration() * frame as f32 / (grid.frames() - 1).max(1) as f32;
            animation.packed().sample(time, &mut pose.joints);
            animation.character().skeleton().ids().map(|joint| pose.joints.get(joint)).collect()
        };
        Self { animation: animation.clone(), grid, poses: (0..grid.frames()).map(pose_at).collect() }
    }

    pub fn sample(&self, time: f32, pose: &mut PlainPose) {
        let time = self.animation.within(time);
        let (before, after, share) = self.grid.locate(time);
        for ((joint, before), after) in
            pose.joints.iter_mut().zip(&self.poses[before]).zip(&self.poses[after])
        {
            *joint = before.lerp(*after, share);
        }
        self.animation.sample_beside_joints(time, &mut pose.beside);
        self.animation.sample_haste(time, &mut pose.beside);
    }
}

pub struct PlainPose {
    joints: Vec<Transform>,
    /// Everything but the joints.
    beside: Pose,
}

impl PlainPose {
    pub fn new(character: &Character) -> Self {
        Self { joints: character.skeleton().rest_pose(), beside: Pose::new(character) }
    }

    pub fn blend(&mut self, other: &Self, share: f32) {
        self.joints
            .iter_mut()
            .zip(&other.joints)
            .for_each(|(joint, other)| *joint = joint.lerp(*other, share));
        self.beside.blend_beside_joints(&other.beside, share);
    }
}

pub struct PlainFrame {
    local: Vec<Transform>,
    neutral: Vec<Vec3A>,
    pub model: Vec<Affine3A>,
}

impl PlainFrame {
    pub fn new(character: &Character) -> Self {
        let skeleton = character.skeleton();
        Self {
            local: skeleton.rest_pose(),
            neutral: vec![Vec3A::ZERO; skeleton.len()],
            model: skeleton.rest_model().to_vec(),
        }
    }

    pub fn solve(&mut self, body: &Body, pose: &PlainPose) {
        let skeleton = body.character().skeleton();
        for ((joint, local), neutral) in skeleton.ids().zip(&mut self.local).zip(&pose.joints) {
            *local = Transform {
                translation: body.proportions().translation(joint, neutral.translation),
                ..*neutral
            };
        }
        self.place(skeleton);
        let Some(rig) = body.character().humanoid() else { return };
        for &(joint, parent) in &rig.above_fingers {
            let offset = Vec3A::from(pose.joints[joint.index()].translation);
            let below = |parent: usize| self.neutral[parent] + self.model[parent].matrix3 * offset;
            self.neutral[joint.index()] = parent.map_or(offset, |parent| below(parent.index()));
        }
        let posed = PosedBody { body, rig, model: &self.model, neutral: &self.neutral };
        let aims = posed.aims(Some(&pose.beside.hands), pose.beside.free_legs);
        let solve = |limb: &Limb, index: usize, ease: Ease| {
            SolvedLimb::new(limb, aims[index], ease, &self.model).turns(limb, &self.model)
        };
        let turns = [
            solve(&rig.legs[0], 0, LEG),
            solve(&rig.legs[1], 1, LEG),
            solve(&rig.arms[0].limb, 2, ARM),
            solve(&rig.arms[1].limb, 3, ARM),
        ];
        turn_limbs(rig, &aims, &turns, |joint, by| self.local[joint.index()].rotation *= by);
        self.place(skeleton);
        body.character().data().constraints.apply(&mut self.model, |_, _| {});
    }

    fn place(&mut self, skeleton: &Skeleton) {
        for (index, (joint, local)) in skeleton.joints().iter().zip(&self.local).enumerate() {
            self.model[index] = joint
                .parent
                .map_or(local.to_affine(), |parent| self.model[parent.index()] * local.to_affine());
        }
    }
}
