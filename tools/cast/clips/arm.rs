//! The angles of an arm. Blending these, not hand positions, makes hands travel in arcs.

use akimbo_core::rig::{Side, smoothstep};
use glam::Vec3;

use super::pose::{Pose, Sided, bend, rest};
use super::rotation::{Rotation, angle_about};
use crate::skeleton::Skeleton;

/// The share of the upper arm's twist that its twist joint undoes, and of the hand's that the forearm's takes.
const TWIST_SHARES: [f32; 2] = [-0.6, 0.7];

/// Either arm, written as the left. Angles are degrees from the rest pose.
#[derive(Debug, Clone, Copy)]
pub struct Arm {
    /// How far the collarbone swings up, and forward.
    pub collar: [f32; 2],
    /// Against the chest, so that a shrug does not swing the arm.
    pub upper: Rotation,
    pub elbow: f32,
    pub twist: f32,
    /// What the hand does after the forearm's twist.
    pub wrist: Rotation,
}

/// An [`Arm`] as numbers that can be summed.
pub type ArmParameters = [f32; 12];

/// The axis that the left elbow bends about, in the rest pose.
pub fn hinge() -> Vec3 {
    -Skeleton::neutral().hand.back
}

fn upper_bone() -> Vec3 {
    let [shoulder, elbow, _] = Side::Left.limbs().arm.map(rest);
    (elbow - shoulder).normalize()
}

fn collar_turn([up, forward]: [f32; 2]) -> Rotation {
    Rotation::about(Vec3::NEG_Y, forward) * Rotation::about(Vec3::Z, up)
}

impl Arm {
    /// Puts the wrist where `wrist` says, given the shoulder's place, with the elbow toward `pole`. All is in
    /// the chest's rest space. The collarbone follows the arm, and adds `shrug`.
    pub fn reaching(wrist: impl Fn(Vec3) -> Vec3, pole: Vec3, shrug: [f32; 2], soft: f32) -> Self {
        let limbs = Side::Left.limbs();
        let solve = |collar: [f32; 2]| {
            let root = rest(limbs.collar);
            let shoulder = root + collar_turn(collar) * (rest(limbs.arm[0]) - root);
            let [elbow, wrist] = bend(limbs.arm, wrist(shoulder) - shoulder, pole, soft);
            [elbow.normalize(), (wrist - elbow).normalize()]
        };
        let [lift, _] = solve(shrug);
        let up = 26.0 * smoothstep(-1.0, 1.0, lift.y) - 4.0;
        let forward = 11.0 * smoothstep(-0.9, 1.1, lift.z) - 5.0 + 10.0 * smoothstep(0.15, -0.5, lift.x);
        let collar = [shrug[0] + up, shrug[1] + forward];

        let [upper, lower] = solve(collar);
        let axis = upper.cross(lower).normalize();
        let resting = angle_about(hinge(), upper_bone(), Skeleton::neutral().hand.along);
        Self {
            collar,
            upper: Rotation::aligning([upper_bone(), hinge()], [upper, axis]),
            elbow: angle_about(axis, upper, lower) - resting,
            twist: 0.0,
            wrist: Rotation::IDENTITY,
        }
    }

    /// The forearm's rotation against the chest, before its twist.
    pub fn forearm(&self) -> Rotation {
        self.upper * Rotation::about(hinge(), self.elbow)
    }

    pub fn hand(&self) -> Rotation {
        self.forearm() * Rotation::about(Skeleton::neutral().hand.along, self.twist) * self.wrist
    }

    /// Gives the hand this rotation against the chest.
    pub fn turn_hand(&mut self, hand: Rotation) {
        let (along, local) = (Skeleton::neutral().hand.along, self.forearm().inverse() * hand);
        self.twist = local.twist(along);
        self.wrist = Rotation::about(along, -self.twist) * local;
    }

    pub fn apply(&self, side: Side, pose: &mut Pose) {
        let (limbs, along) = (side.limbs(), Skeleton::neutral().hand.along);
        let collar = collar_turn(self.collar);
        let upper = collar.inverse() * self.upper;
        let turns = [
            (limbs.collar, collar),
            (limbs.arm[0], upper),
            (limbs.arm_twists[0], Rotation::about(upper_bone(), TWIST_SHARES[0] * upper.twist(upper_bone()))),
            (limbs.arm[1], Rotation::about(hinge(), self.elbow)),
            (limbs.arm_twists[1], Rotation::about(along, TWIST_SHARES[1] * self.twist)),
            (limbs.arm[2], Rotation::about(along, self.twist) * self.wrist),
        ];
        for (joint, turn) in turns {
            pose.set(joint, side.turn(turn));
        }
    }

    pub fn to_parameters(self) -> ArmParameters {
        let ([a, b, c, d], [e, f, g, h]) = (self.upper.to_array(), self.wrist.to_array());
        [self.collar[0], self.collar[1], self.elbow, self.twist, a, b, c, d, e, f, g, h]
    }

    pub fn from_parameters([up, forward, elbow, twist, a, b, c, d, e, f, g, h]: ArmParameters) -> Self {
        let (upper, wrist) = (Rotation::from_array([a, b, c, d]), Rotation::from_array([e, f, g, h]));
        Self { collar: [up, forward], upper, elbow, twist, wrist }
    }
}

/// A weighted sum.
pub fn mix<const N: usize>(parts: impl IntoIterator<Item = ([f32; N], f32)>) -> [f32; N] {
    parts
        .into_iter()
        .fold([0.0; N], |sum, (part, share)| std::array::from_fn(|at| sum[at] + part[at] * share))
}
