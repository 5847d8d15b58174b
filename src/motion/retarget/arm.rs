//! An arm: its two bones, the palm, and the twist of the forearm between them.
//!
//! A *palm frame* has X from the wrist to the knuckles and Y towards the thumb's edge.

use std::f32::consts::PI;

use glam::{Quat, Vec3};

use super::figure::{Figure, Pose, Turns};
use super::fingers::Fingers;
use super::limb::{Limb, LimbPair};
use super::math::{basis, ease, twist};
use super::performance::Performance;
use crate::rig::{Finger, JointId, Role, Side, is_twist_name};

/// Joints nearer than this, in metres, are one place.
const SAME_PLACE: f32 = 1e-3;

pub(super) struct Arm {
    limb: LimbPair,
    /// The joint that moves the source's palm.
    source_hand: JointId,
    source_palm: Quat,
    target_palm: Quat,
    /// The joints of the target's forearm, each with its share of the hand's twist.
    twisters: Vec<(JointId, f32)>,
    fingers: Fingers,
}

impl Arm {
    pub fn new(performance: &Performance, target: &Figure, side: Side) -> Self {
        let source = &performance.figure;
        let target_limb = Limb::new(target, target.arms[side.index()], Vec3::Z);
        let limb = LimbPair::new(performance, source.arms[side.index()], target_limb, Vec3::Z);
        let target_palm = palm(target, &limb.target, side);
        Self {
            source_hand: palm_joint(source, side),
            source_palm: palm(source, &limb.source, side),
            target_palm,
            twisters: twisters(target, limb.target.joints),
            fingers: Fingers::new(performance, target, side, target_palm),
            limb,
        }
    }

    pub fn pose(&self, source: &Pose, turns: &mut Turns) {
        let forearm = self.limb.pose(source, turns);
        let hand = source.turn(self.source_hand) * self.source_palm * self.target_palm.inverse();
        turns.set(self.limb.target.joints[2], hand);
        self.share_twist(forearm, hand, turns);
        self.fingers.pose(source, hand, turns);
    }

    fn share_twist(&self, forearm: Quat, hand: Quat, turns: &mut Turns) {
        let frame = self.limb.target.frames[1];
        // Counted from thumb-up, the middle of a forearm's range, so that real motion never wraps round.
        let roll = |palm: Quat| twist(frame.inverse() * palm, Vec3::X);
        let now = roll(forearm.inverse() * hand * self.target_palm);
        // Past what a forearm can do, its share fades, so a hand that spins cannot flip it.
        let angle = (now - roll(self.target_palm)) * ease(PI, 0.75 * PI, now.abs());
        for &(joint, share) in &self.twisters {
            turns.set(joint, forearm * Quat::from_axis_angle(frame * Vec3::X, share * angle));
        }
    }
}

/// The palm frame at rest. Without fingers to show it, the hand lies in line with the forearm, thumb up.
fn palm(figure: &Figure, arm: &Limb, side: Side) -> Quat {
    // A thumb stands out of the palm's plane, so it overrules the usual palm only beyond this angle.
    const THUMB_LEEWAY: f32 = 0.9;
    let wrist = figure.place(arm.joints[2]);
    let joint = |finger, number| figure.skeleton.role(Role::Finger(side, finger, number));
    let offset = |joint| Some(figure.place(joint) - wrist).filter(|offset| offset.length() > SAME_PLACE);
    let knuckle = |finger| offset(joint(finger, 0)?);
    let along = knuckle(Finger::Middle).or(knuckle(Finger::Index)).unwrap_or(arm.frames[1] * Vec3::X);
    if let (Some(index), Some(outer)) =
        (knuckle(Finger::Index), knuckle(Finger::Little).or(knuckle(Finger::Ring)))
    {
        return basis(along, index - outer);
    }
    let usual = basis(along, arm.frames[1] * Vec3::Y);
    let thumb = joint(Finger::Thumb, 0)
        .and_then(|base| offset(figure.skeleton.children(base).next().unwrap_or(base)));
    thumb
        .map(|thumb| basis(along, thumb))
        .filter(|seen| seen.angle_between(usual) > THUMB_LEEWAY)
        .unwrap_or(usual)
}

/// Some conversions split the wrist into two joints in one place: one twists and the next bends.
fn palm_joint(figure: &Figure, side: Side) -> JointId {
    let hand = figure.arms[side.index()][2];
    let index = figure.skeleton.role(Role::Finger(side, Finger::Index, 0));
    let inner = index.map(|index| figure.between(hand, index)).unwrap_or_default();
    inner
        .into_iter()
        .rfind(|&joint| figure.place(joint).distance(figure.place(hand)) < SAME_PLACE)
        .unwrap_or(hand)
}

/// Twist joints turn by how far along the forearm they lie. Without any, elbow and wrist take half each.
fn twisters(figure: &Figure, [_, elbow, wrist]: [JointId; 3]) -> Vec<(JointId, f32)> {
    const LEAST_SHARE: f32 = 0.25;
    let skeleton = figure.skeleton;
    let forearm = figure.place(wrist) - figure.place(elbow);
    let mut joints = figure.between(elbow, wrist);
    let beside =
        |&joint: &JointId| !skeleton.is_under(wrist, joint) && is_twist_name(&skeleton.joint(joint).name);
    joints.extend(skeleton.children(elbow).filter(beside));
    let along = |joint| {
        (figure.place(joint) - figure.place(elbow)).dot(forearm) / forearm.length_squared().max(f32::EPSILON)
    };
    let shares: Vec<_> =
        joints.into_iter().map(|joint| (joint, along(joint).clamp(LEAST_SHARE, 1.0))).collect();
    if shares.is_empty() { vec![(elbow, 0.5)] } else { shares }
}
