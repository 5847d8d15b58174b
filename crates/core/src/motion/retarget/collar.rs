//! A collarbone carries the shoulder as far as the source's does, and keeps the target's own shoulder line.
//!
//! Only the shoulder's place on the chest counts, so it does not matter how a rig lays or rolls its collarbones.
//! Rigs also disagree on how much lift and reach their rest pose has built in, so the shoulder is taken to be relaxed
//! where the clip has it while the arm hangs. One that never moves rises with its arm, as a real one does.

use glam::{Quat, Vec3};

use super::biped::{Biped, Pose, Turns};
use super::math::weighted_quantile;
use super::recording::Recording;
use super::trunk::chest;
use crate::rig::{Role, Side, smoothstep};

/// The furthest, in radians, that a rest pose may be from relaxed. What a clip holds beyond that is a shrug or a hunch.
const BUILT_IN: f32 = 0.5;

/// Comes after the trunk.
pub(super) fn pose(recording: &Recording, target: &Biped, frames: &mut [Turns]) {
    let is_copy = target.has_back_of(&recording.biped);
    let chest = chest(target);
    for side in Side::BOTH {
        let Some(joint) = target.skeleton.role(Role::Shoulder(side)) else { continue };
        let at_rest = lift(target.rest.bones(target.arms[side.index()])[0]);
        for (turns, [rise, reach]) in
            frames.iter_mut().zip(swings(recording, side, is_copy.then_some(at_rest)))
        {
            let swing = Quat::from_rotation_z(side.sign() * (rise - at_rest))
                * Quat::from_rotation_y(-side.sign() * reach);
            turns.set(joint, target.turned(turns, chest) * swing);
        }
    }
}

/// On each frame, how far the source's collarbone is raised and brought forward from relaxed, in radians.
/// `copied` is the lift at rest of a target that has the source's own joints, whose rest pose needs no doubting.
fn swings(recording: &Recording, side: Side, copied: Option<f32>) -> Vec<[f32; 2]> {
    const STILL: f32 = 0.02;
    /// Of the way from the middle of the chest to the shoulder.
    const COLLAR: f32 = 0.8;
    let source = &recording.biped;
    let (arm, chest) = (source.arms[side.index()], chest(source));
    let length = (COLLAR * source.rest.across(source.arms).length() / 2.0).max(f32::EPSILON);
    let on_chest = |pose: &Pose| pose.turn(chest).inverse() * (pose.place(arm[0]) - pose.place(chest));
    let moved: Vec<Vec3> = (recording.poses.iter())
        .map(|pose| ((on_chest(pose) - on_chest(&source.rest)) / length).clamp_length_max(1.0))
        .collect();
    let arms: Vec<Vec3> = (recording.poses.iter())
        .map(|pose| (pose.turn(chest).inverse() * pose.bones(arm)[0]).normalize_or_zero())
        .collect();
    let relaxed = |share: f32, beyond_usual: &dyn Fn(Vec3, Vec3) -> f32| {
        let weigh =
            |(&moved, &arm): (&Vec3, &Vec3)| (beyond_usual(moved, arm), 0.02 + smoothstep(0.7, 0.9, -arm.y));
        weighted_quantile(moved.iter().zip(&arms).map(weigh), share).unwrap_or(0.0).clamp(-BUILT_IN, BUILT_IN)
    };
    if moved.iter().all(|one| one.distance(moved[0]) < STILL) {
        let held = [moved[0].y, moved[0].z].map(|held| held - held.clamp(-BUILT_IN, BUILT_IN));
        return arms.iter().map(|&arm| [held[0] + lift(arm), held[1]]).collect();
    }
    let (low, back) = match copied {
        Some(at_rest) => (-at_rest.min(lift(source.rest.bones(arm)[0])), 0.0),
        // A shoulder is raised more often than it is pressed down.
        None => (
            relaxed(0.3, &|moved, arm| moved.y - lift(arm)),
            relaxed(0.5, &|moved, arm| moved.z - reach(arm)),
        ),
    };
    moved.iter().map(|moved| [moved.y - low, moved.z - back]).collect()
}

/// How far a collarbone rises, in radians, with the upper arm pointing this way from an upright chest.
fn lift(arm: Vec3) -> f32 {
    const MOST: f32 = 0.35;
    /// From hanging, in radians.
    const RAISED: (f32, f32) = (0.7, 3.0);
    MOST * smoothstep(RAISED.0, RAISED.1, arm.with_y(0.0).length().atan2(-arm.y))
}

/// And how far it comes forward. `arm` is a unit vector.
fn reach(arm: Vec3) -> f32 {
    const MOST: f32 = 0.25;
    MOST * smoothstep(0.2, 1.0, arm.z)
}
