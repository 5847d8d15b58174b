//! A leg: its two bones, and a foot that lies flat when the actor's does.

use glam::{Quat, Vec3};

use super::biped::{Biped, Pose, Turns};
use super::limb::{LimbPair, RestLimb};
use super::math::{basis, quantile, swing, twist};
use super::recording::Recording;
use crate::rig::{JointId, Role, Side};

/// A foot at rest.
pub(super) struct Foot {
    pub ankle: JointId,
    pub toes: Option<JointId>,
    /// On the floor, behind the ankle.
    pub heel: Vec3,
    /// The joint that the foot rolls over.
    pub ball: Vec3,
}

impl Foot {
    /// `floor` is the height on which the rest pose stands.
    fn new(biped: &Biped, side: Side, floor: f32) -> Self {
        // Shares of the leg's length, and of the way from the ankle to the ball.
        const USUAL_LENGTH: f32 = 0.16;
        const HEEL_BEHIND: f32 = 0.3;
        let ankle = biped.legs[side.index()][2];
        let under_ankle = biped.place(ankle).with_y(floor);
        let usual = under_ankle + Vec3::Z * USUAL_LENGTH * biped.leg_length();
        let is_ahead = |place: &Vec3| place.z - under_ankle.z > 0.2 * (usual.z - under_ankle.z);
        let ahead: Vec<Vec3> =
            biped.skeleton.children(ankle).map(|joint| biped.place(joint)).filter(is_ahead).collect();
        let ball = if ahead.is_empty() { usual } else { ahead.iter().sum::<Vec3>() / ahead.len() as f32 };
        let heel = under_ankle.lerp(ball.with_y(floor), -HEEL_BEHIND);
        Self { ankle, toes: biped.skeleton.role(Role::Toes(side)), heel, ball }
    }

    /// X points to the toes and Y is `up`, out of the sole.
    fn frame(&self, biped: &Biped, up: Vec3) -> Quat {
        basis((self.ball - biped.place(self.ankle)).reject_from(up), up)
    }

    /// The heel and the ball in a pose.
    pub fn posed(&self, biped: &Biped, pose: &Pose) -> [Vec3; 2] {
        [self.heel, self.ball].map(|point| biped.carried(pose, self.ankle, point))
    }

    /// How far the toes are raised, in radians. `frame` is the foot's.
    fn toe_lift(&self, frame: Quat, pose: &Pose) -> f32 {
        self.toes
            .map_or(0.0, |toes| twist(pose.turn(self.ankle).inverse() * pose.turn(toes), frame * Vec3::Z))
    }
}

pub(super) struct Leg {
    pub limb: LimbPair,
    pub foot: Foot,
    /// On each frame, the speeds of the actor's heel and ball.
    pub speeds: [Vec<f32>; 2],
    source_foot: Foot,
    source_frame: Quat,
    target_frame: Quat,
    /// What the source's toes read while they lie flat.
    flat_toe_lift: f32,
}

impl Leg {
    pub fn new(recording: &Recording, source_floor: f32, target: &Biped, side: Side) -> Self {
        let source = &recording.biped;
        let target_limb = RestLimb::new(target, target.legs[side.index()], Vec3::NEG_Z);
        let (source_foot, foot) = (Foot::new(source, side, source_floor), Foot::new(target, side, 0.0));
        let speeds = [0, 1].map(|point| recording.speeds(|pose| source_foot.posed(source, pose)[point]));
        let at_rest = sole_at_rest(source, side);
        let flat = flat_poses(recording, source_foot.ankle, &speeds, at_rest);
        let shown: Vec3 = flat.iter().map(|pose| pose.turn(source_foot.ankle).inverse() * Vec3::Y).sum();
        let source_frame = source_foot.frame(source, shown.normalize_or(at_rest));
        let lifts = flat.iter().map(|pose| source_foot.toe_lift(source_frame, pose));
        Self {
            limb: LimbPair::new(recording, source.legs[side.index()], target_limb, Vec3::NEG_Z),
            flat_toe_lift: quantile(lifts, 0.5).unwrap_or(0.0),
            target_frame: foot.frame(target, Vec3::Y),
            foot,
            speeds,
            source_foot,
            source_frame,
        }
    }

    pub fn pose(&self, source: &Pose, turns: &mut Turns) {
        self.limb.pose(source, turns);
        let foot = source.turn(self.source_foot.ankle) * self.source_frame * self.target_frame.inverse();
        turns.set(self.foot.ankle, foot);
        if let Some(toes) = self.foot.toes {
            let lift = self.source_foot.toe_lift(self.source_frame, source) - self.flat_toe_lift;
            turns.set(toes, foot * Quat::from_axis_angle(self.target_frame * Vec3::Z, lift));
        }
    }

    /// Bends the toes up as far as keeps them out of the floor, with the ball `clearance` above its rest.
    pub fn lift_toes(&self, clearance: f32, turns: &mut Turns) {
        // Of the way from the heel to the ball.
        const TOE_LENGTH: f32 = 0.4;
        let Some((toes, turn)) = self.foot.toes.and_then(|toes| Some((toes, turns.get(toes)?))) else {
            return;
        };
        let lowest = -clearance.max(0.0) / (TOE_LENGTH * self.foot.heel.distance(self.foot.ball));
        let ahead = turn * self.target_frame * Vec3::X;
        if ahead.y < lowest {
            let lift = lowest.max(-1.0).asin() - ahead.y.max(-1.0).asin();
            turns.set(toes, turn * Quat::from_axis_angle(self.target_frame * Vec3::Z, lift));
        }
    }
}

/// The sole's normal at rest. A rig whose legs splay widely was built with its feet rolled along.
fn sole_at_rest(biped: &Biped, side: Side) -> Vec3 {
    const WIDE_SPLAY: f32 = 0.28;
    let [_, shin] = biped.rest.bones(biped.legs[side.index()]);
    let up_the_shin = swing(Vec3::Y, -shin.with_z(0.0)) * Vec3::Y;
    if up_the_shin.angle_between(Vec3::Y) > WIDE_SPLAY { up_the_shin } else { Vec3::Y }
}

/// The poses in which the actor stands flat on a foot: it is still, at its lowest, and about level.
/// They show the sole better than the rest pose does, because markers never sit quite where a rig expects.
fn flat_poses<'a>(
    recording: &'a Recording,
    ankle: JointId,
    speeds: &[Vec<f32>; 2],
    sole: Vec3,
) -> Vec<&'a Pose> {
    const STILL_METRES_A_SECOND: f32 = 0.15;
    const LEVEL_RADIANS: f32 = 0.4;
    const LOWEST_METRES: f32 = 0.015;
    const LEAST_SECONDS: f32 = 0.1;
    let is_flat = |&(frame, pose): &(usize, &Pose)| {
        speeds[0][frame].max(speeds[1][frame]) < STILL_METRES_A_SECOND
            && (pose.turn(ankle) * sole).angle_between(Vec3::Y) < LEVEL_RADIANS
    };
    let mut poses: Vec<&Pose> =
        recording.poses.iter().enumerate().filter(is_flat).map(|(_, pose)| pose).collect();
    let lowest = quantile(poses.iter().map(|pose| pose.place(ankle).y), 0.1).unwrap_or(0.0);
    poses.retain(|pose| pose.place(ankle).y < lowest + LOWEST_METRES);
    if poses.len() > recording.frames(LEAST_SECONDS) { poses } else { Vec::new() }
}
