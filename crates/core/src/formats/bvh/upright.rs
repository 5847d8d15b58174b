//! Brings a take into model space. BVH states no unit, up axis or floor, so the body has to show them.

use glam::{Affine3A, Quat, Vec3};

use super::motion::Motion;
use crate::Result;
use crate::motion::Upright;
use crate::rig::{JointId, Role, Roles, Side, Skeleton};

/// How far the lowest joint of a foot lies above its sole, in metres.
const SOLE: f32 = 0.02;

/// Stands the rest pose and the motion on Y = 0 at human size. Any other creature stays as it is.
pub(super) fn stand_up(motion: &mut Motion, roles: &Roles) -> Result<()> {
    let Some(upright) = Upright::of(&motion.skeleton()?.with_roles(roles.clone())) else { return Ok(()) };
    for (joint, keys) in motion.joints.iter_mut().zip(&mut motion.keys) {
        for place in keys.translations.iter_mut().chain([&mut joint.rest.translation]) {
            *place = upright.point(*place);
        }
        for rotation in keys.rotations.iter_mut().chain([&mut joint.rest.rotation]) {
            *rotation = upright.turn(*rotation);
        }
    }
    let skeleton = motion.skeleton()?;
    let poses: Vec<Vec<Affine3A>> = motion.samples().iter().map(|pose| skeleton.to_model(pose)).collect();
    let file_axes = [Vec3::Y, Vec3::Z].map(|axis| upright.rotation * axis);
    let up = file_axes
        .into_iter()
        .find(|&axis| stands_along(axis, &poses, roles) == Some(true))
        .unwrap_or(Vec3::Y);
    let body = body_joints(&skeleton, roles);
    let lowest = |pose: &[Affine3A], up: Vec3| {
        body.iter().map(|joint| up.dot(pose[joint.index()].translation.into())).fold(f32::MAX, f32::min)
            - SOLE
    };
    let mut lows: Vec<f32> = poses.iter().map(|pose| lowest(pose, up)).collect();
    lows.sort_by(f32::total_cmp);
    let rest_floor = lowest(skeleton.rest_model(), Vec3::Y);
    move_roots(motion, Quat::from_rotation_arc(up, Vec3::Y), lows[lows.len() / 10], rest_floor);
    Ok(())
}

/// The joints with a role, and the tips below the feet; not a root that stays on the ground.
fn body_joints(skeleton: &Skeleton, roles: &Roles) -> Vec<JointId> {
    let feet = Side::BOTH.map(|side| roles.get(Role::Foot(side)));
    let is_foot = |&joint: &JointId| skeleton.lineage(joint).take(3).any(|above| feet.contains(&Some(above)));
    roles
        .iter()
        .filter(|&(role, _)| role != Role::Hips)
        .map(|(_, joint)| joint)
        .chain(skeleton.ids().filter(is_foot))
        .collect()
}

/// Whether the actor mostly stands on the plane through the origin that faces `axis`. An exporter may keep
/// the rest pose on one axis and turn only the root onto another; an actor who lies down is not taken for that.
fn stands_along(axis: Vec3, poses: &[Vec<Affine3A>], roles: &Roles) -> Option<bool> {
    const FOOT_METRES: f32 = 0.2;
    const HEAD_METRES: f32 = 1.0;
    let [head, left, right] =
        [roles.get(Role::Head)?, roles.get(Role::Foot(Side::Left))?, roles.get(Role::Foot(Side::Right))?];
    let stands = |pose: &&Vec<Affine3A>| {
        let [head, left, right] =
            [head, left, right].map(|joint| Vec3::from(pose[joint.index()].translation));
        let is_erect = (head - left.midpoint(right)).normalize_or_zero().dot(axis) > 0.8;
        is_erect && left.dot(axis).min(right.dot(axis)).abs() < FOOT_METRES && head.dot(axis) > HEAD_METRES
    };
    Some(2 * poses.iter().filter(stands).count() > poses.len())
}

/// Turns the motion by `level` and lowers it by `floor`; lowers the rest pose by `rest_floor`.
fn move_roots(motion: &mut Motion, level: Quat, floor: f32, rest_floor: f32) {
    for (joint, keys) in
        motion.joints.iter_mut().zip(&mut motion.keys).filter(|(joint, _)| joint.parent.is_none())
    {
        keys.translations.resize(motion.frames, joint.rest.translation);
        keys.rotations.resize(motion.frames, joint.rest.rotation);
        keys.translations.iter_mut().for_each(|place| *place = level * *place - Vec3::Y * floor);
        keys.rotations.iter_mut().for_each(|rotation| *rotation = level * *rotation);
        joint.rest.translation = Vec3::Y * (joint.rest.translation.y - rest_floor);
    }
}
