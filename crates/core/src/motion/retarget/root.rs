//! Root motion: travel and turning that the source keys on a joint under the hips go onto the target's root, where an
//! engine extracts them.

use glam::{Quat, Vec3};

use super::biped::{Biped, Turns};
use super::math::twist;
use super::recording::Recording;
use crate::rig::JointId;

/// A joint nearer than this to the floor, in metres at standard size, stands on it.
const ON_FLOOR: f32 = 0.15;

/// Turns the target's root in `frames`. Returns it, with how far it is from its rest place on each; `None` if either rig
/// has no root, or the source's stays where it is.
pub(super) fn follow(
    recording: &Recording,
    target: &Biped,
    frames: &mut [Turns],
) -> Option<(JointId, Vec<Vec3>)> {
    let from = moving_root(recording)?;
    let name = |biped: &Biped, joint| {
        biped.skeleton.joint(joint).name.rsplit([':', '|']).next().map(str::to_lowercase)
    };
    // A file's own top nodes, such as Blender's `Armature`, are no joints to an engine.
    let is_root = |&joint: &JointId| {
        let name = name(target, joint).unwrap_or_default();
        let is_node = ["node", "scene"].iter().any(|word| name.contains(word));
        !is_node && ["root", "reference", "master"].iter().any(|word| name.contains(word))
    };
    let mut below_hips = target.skeleton.lineage(target.hips).skip(1);
    let root =
        below_hips.find(|joint| is_root(joint) && target.place(*joint).y.abs() < ON_FLOOR * target.size())?;
    for (pose, turns) in recording.poses.iter().zip(frames) {
        turns.set(root, Quat::from_rotation_y(twist(pose.turn(from), Vec3::Y)));
    }
    let rest = recording.biped.place(from).y;
    let travel = recording.poses.iter().map(|pose| (pose.place(from) - Vec3::Y * rest) * target.size());
    Some((root, travel.collect()))
}

/// The nearest joint above the hips that rests on the floor, if it moves.
fn moving_root(recording: &Recording) -> Option<JointId> {
    const STILL: f32 = 1e-3;
    let (source, first) = (&recording.biped, &recording.poses[0]);
    let root =
        source.skeleton.lineage(source.hips).skip(1).find(|&joint| source.place(joint).y.abs() < ON_FLOOR)?;
    let moves = recording.poses.iter().any(|pose| {
        pose.place(root).distance(first.place(root)) > STILL
            || twist(pose.turn(root) * first.turn(root).inverse(), Vec3::Y).abs() > STILL
    });
    moves.then_some(root)
}
