//! A corrected pose on one body, and the few exact moves that fit it to the world. All is in model space.

use akimbo_core::contact::Frame;
use akimbo_core::rig::{Chain, Ease, JointId, Limb, Role, Side, smoothstep};
use glam::{Affine3A, Quat, Vec3};

use super::measured_body::{MeasuredBody, SkinPoint};

/// Exact for all but the last few degrees of a limb's stretch.
const EXACT: Ease = Ease { exact_from: 0.07, most_change: None };

#[derive(Clone)]
pub(super) struct PosedBody<'a> {
    pub measured: &'a MeasuredBody,
    /// For each joint, what takes a point from the rest pose to this one.
    pub palette: Vec<Affine3A>,
}

/// Where a palm is, and how the hand is turned: Y runs along the fingers, and Z out of the palm.
#[derive(Debug, Clone, Copy)]
pub(super) struct Palm {
    pub at: Vec3,
    pub axes: Quat,
}

impl Palm {
    pub fn moved(self, by: Vec3) -> Self {
        Self { at: self.at + by, ..self }
    }

    pub fn toward(self, other: Self, share: f32) -> Self {
        Self { at: self.at.lerp(other.at, share), axes: self.axes.slerp(other.axes, share) }
    }

    pub fn space(self) -> Affine3A {
        Affine3A::from_rotation_translation(self.axes, self.at)
    }
}

impl<'a> PosedBody<'a> {
    pub fn new(measured: &'a MeasuredBody, frame: &Frame) -> Self {
        Self { measured, palette: frame.palette(&measured.body).collect() }
    }

    pub fn at(&self, joint: JointId) -> Vec3 {
        self.carry(joint, self.measured.rest(joint))
    }

    /// Where a joint takes a point of the rest pose.
    pub fn carry(&self, joint: JointId, point: Vec3) -> Vec3 {
        self.palette[joint.index()].transform_point3(point)
    }

    /// How far a joint has turned from rest.
    pub fn rotation(&self, joint: JointId) -> Quat {
        Quat::from_mat3a(&self.palette[joint.index()].matrix3).normalize()
    }

    pub fn skin(&self, point: &SkinPoint) -> Vec3 {
        point.influence.iter().map(|(joint, weight)| self.carry(joint, point.at) * weight).sum()
    }

    pub fn normal(&self, point: &SkinPoint) -> Vec3 {
        point.influence.blend(&self.palette).transform_vector3(point.normal).normalize_or(point.normal)
    }

    pub fn hips(&self) -> Vec3 {
        self.at(self.measured.rig.hips)
    }

    pub fn shoulder(&self, side: Side) -> Vec3 {
        self.at(self.measured.rig.arm(side).limb.upper)
    }

    pub fn eyes(&self) -> Vec3 {
        let eye = |side| self.at(self.measured.joint(Role::Eye(side)).unwrap_or(self.measured.rig.head));
        eye(Side::Left).midpoint(eye(Side::Right))
    }

    pub fn palm(&self, side: Side) -> Palm {
        let (wrist, hand) = (self.measured.rig.arm(side).limb.end, &self.measured.hands[side.index()]);
        Palm { at: self.carry(wrist, hand.palm), axes: self.rotation(wrist) * hand.axes }
    }

    pub fn shift(&mut self, by: Vec3) {
        self.palette.iter_mut().for_each(|joint| joint.translation += glam::Vec3A::from(by));
    }

    /// Turns a joint, and all that hang from it.
    pub fn turn(&mut self, joint: JointId, by: Quat) {
        let pivot = self.at(joint);
        let turn = Affine3A::from_rotation_translation(by, pivot - by * pivot);
        for joint in &self.measured.branches[joint.index()] {
            self.palette[joint.index()] = turn * self.palette[joint.index()];
        }
    }

    /// Shares a turn among those of these joints that the body has.
    pub fn bend(&mut self, joints: &[(Role, f32)], by: Vec3) {
        for &(role, share) in joints.iter().filter(|_| by != Vec3::ZERO) {
            if let Some(joint) = self.measured.joint(role) {
                self.turn(joint, Quat::from_scaled_axis(by * share));
            }
        }
    }

    /// Takes the end of a limb as near to a place as it goes, and gives it a rotation from rest. Returns how
    /// far the end had to turn against the limb.
    pub fn reach(&mut self, limb: &Limb, target: Vec3, rotation: Quat) -> Quat {
        let rest = &self.measured.body.skeleton().rest_model()[limb.upper.index()];
        let hinge =
            (self.palette[limb.upper.index()].matrix3 * (rest.matrix3 * limb.hinge)).normalize_or_zero();
        let [root, middle, end] = [limb.upper, limb.lower, limb.end].map(|joint| self.at(joint).into());
        let reach = Chain { root, middle, end, hinge }.reach(target.into(), EXACT);
        self.turn(limb.lower, reach.bend);
        self.turn(limb.upper, reach.aim);
        let back = rotation * self.rotation(limb.end).inverse();
        self.turn(limb.end, back);
        back
    }

    /// Where the wrist is when the palm is here.
    pub fn wrist_for(&self, side: Side, palm: Palm) -> Vec3 {
        let (wrist, hand) = (self.measured.rig.arm(side).limb.end, &self.measured.hands[side.index()]);
        palm.at - palm.axes * hand.axes.inverse() * (hand.palm - self.measured.rest(wrist))
    }

    /// What must be added to a palm's place to bring it within easy reach.
    pub fn shortfall(&self, side: Side, palm: Palm) -> Vec3 {
        let arm = self.wrist_for(side, palm) - self.shoulder(side);
        arm.clamp_length_max(0.98 * self.measured.hands[side.index()].reach) - arm
    }

    pub fn place_palm(&mut self, side: Side, palm: Palm) {
        let rotation = palm.axes * self.measured.hands[side.index()].axes.inverse();
        let (arm, wrist) =
            (self.measured.rig.arm(side), self.wrist_for(side, palm) + self.shortfall(side, palm));
        let back = self.reach(&arm.limb, wrist, rotation);
        self.roll_forearm(side, back);
    }

    /// The same, with the elbow as near as it can stay to where it is.
    pub fn lead_palm(&mut self, side: Side, palm: Palm) {
        let limb = &self.measured.rig.arm(side).limb;
        let was = self.at(limb.lower);
        self.place_palm(side, palm);
        let (shoulder, is) = (self.at(limb.upper), self.at(limb.lower));
        let axis = (self.at(limb.end) - shoulder).normalize_or_zero();
        let [from, to] = [is, was].map(|elbow| (elbow - shoulder).reject_from_normalized(axis));
        // An arm that is nearly straight has no side to speak of.
        let swivel = axis.dot(from.cross(to)).atan2(from.dot(to)) * smoothstep(0.02, 0.08, to.length());
        self.turn(limb.upper, Quat::from_scaled_axis(axis * swivel));
        self.place_palm(side, palm);
    }

    /// Gives the forearm's twist joints their shares of a turn of the wrist.
    fn roll_forearm(&mut self, side: Side, wrist: Quat) {
        let arm = self.measured.rig.arm(side);
        let bone = (self.at(arm.limb.end) - self.at(arm.limb.lower)).normalize_or_zero();
        let roll = 2.0 * (wrist.xyz().dot(bone) * 1.0_f32.copysign(wrist.w)).atan2(wrist.w.abs());
        for twist in arm.twists.iter().filter(|twist| twist.driver == arm.limb.end) {
            self.turn(twist.joint, Quat::from_scaled_axis(bone * roll * twist.share.length()));
        }
    }
}
