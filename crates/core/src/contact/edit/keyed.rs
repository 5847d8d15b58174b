//! The clip on the neutral body, from which the edits of an arm are measured. They so keep the clip's own motion.

use glam::{Affine3A, Quat, Vec3A};

use crate::body::{Body, SlotId};
use crate::contact::{Animation, Pose};
use crate::rig::{Humanoid, JointId, Side, Transform};

/// How a joint of a body has turned from rest, in the pose `model`.
pub(in crate::contact) fn skin_turn(body: &Body, model: &[Affine3A], joint: JointId) -> Quat {
    Transform::from_affine(model[joint.index()] * body.inverse_binds()[joint.index()]).rotation.normalize()
}

/// One moment of a clip, to be compared with a pose of `body`.
pub(crate) struct KeyedPose<'a> {
    body: &'a Body,
    rig: &'a Humanoid,
    pose: Pose,
}

impl<'a> KeyedPose<'a> {
    /// `None` unless it is a humanoid.
    pub fn new(body: &'a Body, animation: &Animation, time: f32) -> Option<Self> {
        let (rig, mut pose) = (body.character().humanoid()?, Pose::new(body.character()));
        animation.sample_exactly(time, &mut pose);
        Some(Self { body, rig, pose })
    }

    fn joint(&self, joint: JointId) -> Affine3A {
        self.pose.joints.in_model(self.body.character().skeleton(), joint)
    }

    fn turn(&self, joint: JointId) -> Quat {
        let rest = self.body.character().skeleton().rest_model()[joint.index()];
        Transform::from_affine(self.joint(joint) * rest.inverse()).rotation.normalize()
    }

    /// Where a palm belongs beside a slot of the body in the pose `model`, and how the slot's axes are turned there.
    pub fn beside(&self, side: Side, id: SlotId, model: &[Affine3A]) -> (Vec3A, Quat) {
        let (character, arm) = (self.body.character(), self.rig.arm(side));
        let slot = &character.slots()[id.index()];
        let palm = self.joint(arm.limb.end).transform_point3a(arm.palm)
            + self.joint(self.rig.hips).matrix3 * self.pose.hands[side.index()].shift;
        let neutral = character.neutral_slots()[id.index()].posed(slot, |it| self.joint(JointId(it as u16)));
        let (own, axes) = (self.body.slots()[id.index()].posed(slot, |it| model[it]), slot.influence.owner());
        let turn = skin_turn(self.body, model, axes);
        (own + turn * (self.turn(axes).conjugate() * (palm - neutral)), turn)
    }

    /// How a hand has turned from rest.
    pub fn hand(&self, side: Side) -> Quat {
        self.turn(self.rig.arm(side).limb.end)
    }

    /// The way that an upper arm points in the axes of the trunk, and how those are turned in the pose `model`.
    pub fn upper_arm(&self, side: Side, model: &[Affine3A]) -> (Vec3A, Quat) {
        let (arm, skeleton) = (self.rig.arm(side), self.body.skeleton());
        let trunk = skeleton.parent(arm.collar.unwrap_or(arm.limb.upper)).unwrap_or(self.rig.hips);
        let way = self.joint(arm.limb.lower).translation - self.joint(arm.limb.upper).translation;
        (self.turn(trunk).conjugate() * way.normalize_or_zero(), skin_turn(self.body, model, trunk))
    }
}
