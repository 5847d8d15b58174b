//! Spreads the roll of a limb over its twist joints, so that skin does not wring.

use std::f32::consts::PI;

use glam::{Quat, Vec3};

use super::biped::{Biped, Turns};
use super::limb::RestLimb;
use super::math::twist;
use crate::rig::{JointId, Skeleton, smoothstep, twist_joints};

/// The least share of a roll that a twist joint takes, or holds back, wherever it lies on its bone.
const LEAST_SHARE: f32 = 0.3;

pub(super) struct Twists<'a> {
    skeleton: &'a Skeleton,
    limb: RestLimb,
    /// The frame of the hand or foot at rest. With the lower bone's own frame, it is in mid range.
    end: Quat,
    /// Each joint with the share of the upper bone's roll that it holds back.
    upper: Vec<(JointId, f32)>,
    /// Each joint with the share of the end's roll that it takes.
    lower: Vec<(JointId, f32)>,
}

impl<'a> Twists<'a> {
    pub fn of_leg(biped: &Biped<'a>, limb: RestLimb) -> Self {
        let (skeleton, [top, middle, end]) = (biped.skeleton, limb.joints);
        let beside = |start| twist_joints(skeleton, start, end);
        let share = |joint, from, to| {
            let [offset, bone] = [joint, to].map(|joint| biped.place(joint) - biped.place(from));
            (joint, (offset.dot(bone) / bone.length_squared().max(f32::EPSILON)).clamp(LEAST_SHARE, 1.0))
        };
        let lower = beside(middle).chain(biped.between(middle, end));
        Self {
            skeleton,
            limb,
            end: limb.frames[1],
            upper: beside(top).map(|joint| share(joint, middle, top)).collect(),
            lower: lower.map(|joint| share(joint, middle, end)).collect(),
        }
    }

    /// In a forearm without twist joints, the elbow and the wrist take half each.
    pub fn of_arm(biped: &Biped<'a>, limb: RestLimb, palm: Quat) -> Self {
        let mut twists = Self { end: palm, ..Self::of_leg(biped, limb) };
        if twists.lower.is_empty() {
            twists.lower.push((limb.joints[1], 0.5));
        }
        twists
    }

    /// Comes last, once the limb's three joints have their turns.
    pub fn spread(&self, turns: &mut Turns) {
        let [upper, lower, end] = self.limb.joints.map(|joint| turns.get(joint).unwrap_or_default());
        let [upper_frame, lower_frame] = self.limb.frames;
        let carrier = self.skeleton.lineage(self.limb.joints[0]).skip(1).find_map(|joint| turns.get(joint));
        let upper_roll = roll(upper_frame, carrier.unwrap_or_default().inverse() * upper, upper_frame);
        let end_roll = roll(lower_frame, lower.inverse() * end, self.end);
        for (joints, turn, frame, roll) in
            [(&self.upper, upper, upper_frame, -upper_roll), (&self.lower, lower, lower_frame, end_roll)]
        {
            for &(joint, share) in joints {
                turns.set(joint, turn * Quat::from_axis_angle(frame * Vec3::X, share * roll));
            }
        }
    }
}

/// How far `turn` rolls the frame `rest` about a bone. It fades to 0 where no limb can go, rather than flip:
/// half a turn from the bone's own frame, in roll or in swing.
fn roll(bone: Quat, turn: Quat, rest: Quat) -> f32 {
    let [before, after] = [rest, turn * rest].map(|frame| bone.inverse() * frame);
    let now = twist(after, Vec3::X);
    (now - twist(before, Vec3::X))
        * smoothstep(PI, 0.75 * PI, now.abs())
        * smoothstep(0.0, 0.3, after.x.hypot(after.w))
}
