//! An arm: its two bones, and the way that its palm points and faces.
//!
//! A *palm frame* has X from the wrist to the knuckles and Y towards the thumb's edge.

use glam::{Quat, Vec3};

use super::biped::{Biped, Pose, Turns};
use super::fingers::Fingers;
use super::limb::{LimbPair, RestLimb};
use super::math::basis;
use super::recording::Recording;
use super::twists::Twists;
use crate::rig::{Finger, JointId, Role, Side};

/// Joints nearer than this, in metres, are one place.
const SAME_PLACE: f32 = 1e-3;

pub(super) struct Arm<'a> {
    pub limb: LimbPair,
    pub source: Hand,
    pub target: Hand,
    pub twists: Twists<'a>,
    fingers: Fingers,
}

impl<'a> Arm<'a> {
    pub fn new(recording: &Recording, biped: &Biped<'a>, side: Side) -> Self {
        let actor = &recording.biped;
        let target_limb = RestLimb::new(biped, biped.arms[side.index()], Vec3::Z);
        let limb = LimbPair::new(recording, actor.arms[side.index()], target_limb, Vec3::Z);
        let source = Hand { joint: palm_joint(actor, side), ..Hand::new(actor, &limb.source, side) };
        let target = Hand::new(biped, &limb.target, side);
        Self {
            twists: Twists::of_arm(biped, limb.target, target.frame),
            fingers: Fingers::new(recording, biped, side, target.frame),
            limb,
            source,
            target,
        }
    }

    pub fn pose(&self, source: &Pose, turns: &mut Turns) {
        self.limb.pose(source, turns);
        let hand = source.turn(self.source.joint) * self.source.frame * self.target.frame.inverse();
        turns.set(self.target.joint, hand);
        self.fingers.pose(source, hand, turns);
    }

    /// The size of the target's hand as a share of the source's.
    pub fn hand_scale(&self) -> f32 {
        self.target.length / self.source.length.max(SAME_PLACE)
    }
}

pub(super) struct Hand {
    /// The joint that moves the palm.
    joint: JointId,
    /// The palm frame at rest.
    frame: Quat,
    /// From the wrist to the middle of the palm.
    length: f32,
    /// The last joint of the index finger.
    tip: Option<JointId>,
}

impl Hand {
    fn new(biped: &Biped, arm: &RestLimb, side: Side) -> Self {
        const OF_KNUCKLE: f32 = 0.75;
        const OF_ARM: f32 = 0.14;
        let joint = arm.joints[2];
        let length = match biped.skeleton.role(Role::Finger(side, Finger::Middle, 0)) {
            Some(knuckle) => OF_KNUCKLE * biped.place(knuckle).distance(biped.place(joint)),
            None => OF_ARM * biped.rest.bones(arm.joints).iter().map(|bone| bone.length()).sum::<f32>(),
        };
        let tip = biped.skeleton.role(Role::Finger(side, Finger::Index, 2));
        Self { joint, frame: palm(biped, arm, side), length, tip }
    }

    /// The middle of the palm.
    pub fn palm(&self, pose: &Pose) -> Vec3 {
        pose.place(self.joint) + pose.turn(self.joint) * self.frame * Vec3::X * self.length
    }

    /// The point that stands for a touch, which may be made with the palm or with a finger.
    pub fn touch(&self, pose: &Pose) -> Vec3 {
        let palm = self.palm(pose);
        palm.midpoint(self.tip.map_or(2.0 * palm - pose.place(self.joint), |tip| pose.place(tip)))
    }
}

/// The palm frame at rest. Without fingers to show it, the hand lies in line with the forearm, thumb up.
fn palm(biped: &Biped, arm: &RestLimb, side: Side) -> Quat {
    // A thumb stands out of the palm's plane, so it overrules the usual palm only beyond this angle.
    const THUMB_LEEWAY: f32 = 0.9;
    let wrist = biped.place(arm.joints[2]);
    let joint = |finger, number| biped.skeleton.role(Role::Finger(side, finger, number));
    let offset = |joint| Some(biped.place(joint) - wrist).filter(|offset| offset.length() > SAME_PLACE);
    let knuckle = |finger| offset(joint(finger, 0)?);
    let along = knuckle(Finger::Middle).or(knuckle(Finger::Index)).unwrap_or(arm.frames[1] * Vec3::X);
    if let (Some(index), Some(outer)) =
        (knuckle(Finger::Index), knuckle(Finger::Little).or(knuckle(Finger::Ring)))
    {
        return basis(along, index - outer);
    }
    let usual = basis(along, arm.frames[1] * Vec3::Y);
    let thumb =
        joint(Finger::Thumb, 0).and_then(|base| offset(biped.skeleton.children(base).next().unwrap_or(base)));
    thumb
        .map(|thumb| basis(along, thumb))
        .filter(|seen| seen.angle_between(usual) > THUMB_LEEWAY)
        .unwrap_or(usual)
}

/// Some conversions split the wrist into two joints in one place: one twists and the next bends.
fn palm_joint(biped: &Biped, side: Side) -> JointId {
    let hand = biped.arms[side.index()][2];
    let index = biped.skeleton.role(Role::Finger(side, Finger::Index, 0));
    let inner = index.map(|index| biped.between(hand, index)).unwrap_or_default();
    inner
        .into_iter()
        .rfind(|&joint| biped.place(joint).distance(biped.place(hand)) < SAME_PLACE)
        .unwrap_or(hand)
}
