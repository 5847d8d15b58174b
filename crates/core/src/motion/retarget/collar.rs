//! A collarbone turns as the source's does, and keeps the target's own shoulder line.
//!
//! A shoulder rises as its arm does. So a T-pose has some lift built in that an A-pose lacks, and a rig
//! whose collarbones never move has left all of it out. Both are made good here.

use glam::{Quat, Vec3};

use super::biped::{Biped, Pose, Turns};
use super::recording::Recording;
use super::trunk::chest;
use crate::rig::{JointId, Role, Side, smoothstep};

pub(super) struct Collar {
    joint: JointId,
    side: Side,
    /// Of the source. Whatever carries the arm holds the turns of both a collarbone and a shoulder blade.
    carrier: JointId,
    arm: [JointId; 3],
    /// The lift in the source's rest pose; `None` if its collarbone never moves. It is held to the target's,
    /// because many a T-pose has none, and a shrug looks worse than a droop.
    source_lift: Option<f32>,
    target_lift: f32,
}

impl Collar {
    pub fn new(recording: &Recording, target: &Biped, side: Side) -> Option<Self> {
        const LEAST_TURN: f32 = 0.02;
        let source = &recording.biped;
        let (arm, chest) = (source.arms[side.index()], chest(source));
        let carrier =
            source.skeleton.role(Role::Shoulder(side)).and(source.skeleton.parent(arm[0])).unwrap_or(chest);
        let moves = recording
            .poses
            .iter()
            .any(|pose| pose.turn(carrier).angle_between(pose.turn(chest)) > LEAST_TURN);
        let at_rest = |biped: &Biped| lift(biped.rest.bones(biped.arms[side.index()])[0]);
        Some(Self {
            joint: target.skeleton.role(Role::Shoulder(side))?,
            side,
            carrier,
            arm,
            source_lift: moves.then(|| at_rest(source).min(at_rest(target))),
            target_lift: at_rest(target),
        })
    }

    pub fn pose(&self, source: &Pose, turns: &mut Turns) {
        let carried = source.turn(self.carrier);
        let lift = self.source_lift.unwrap_or_else(|| lift(carried.inverse() * source.bones(self.arm)[0]));
        turns.set(self.joint, carried * Quat::from_rotation_z(self.side.sign() * (lift - self.target_lift)));
    }
}

/// How far a collarbone rises, in radians, with the upper arm pointing this way from an upright chest.
fn lift(arm: Vec3) -> f32 {
    const MOST: f32 = 0.35;
    /// From hanging, in radians.
    const RAISED: (f32, f32) = (0.7, 3.0);
    MOST * smoothstep(RAISED.0, RAISED.1, arm.with_y(0.0).length().atan2(-arm.y))
}
