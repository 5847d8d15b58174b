//! Turns in model space become keys in each joint's own space.

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};

use super::biped::Turns;
use crate::motion::{Curve, JointCurves};
use crate::rig::{JointId, Skeleton};

/// `paths` has the joints that travel, each under the one before, with how far it is from its rest place on each frame.
pub(super) fn curves(
    skeleton: &Skeleton,
    times: &Arc<[f32]>,
    frames: &[Turns],
    paths: &[(JointId, &[Vec3])],
) -> Vec<JointCurves> {
    let is_driven = |joint: JointId| frames[0].get(joint).is_some();
    let curves = |joint: JointId| {
        let rest = skeleton.joint(joint).rest;
        let rotation = is_driven(joint).then(|| {
            let carrier = skeleton.lineage(joint).skip(1).find(|&above| is_driven(above));
            let into_parent = into_parent(skeleton, joint);
            let key = |turns: &Turns| {
                let carried = carrier.and_then(|carrier| turns.get(carrier)).unwrap_or_default();
                seen_from(into_parent, carried.inverse() * turns.get(joint).unwrap_or_default())
                    * rest.rotation
            };
            Curve::linear(times, continuous(frames.iter().map(key)))
        });
        let translation = paths.iter().position(|&(own, _)| own == joint).map(|index| {
            let into_parent = into_parent(skeleton, joint);
            let key = |(frame, &travel): (usize, &Vec3)| {
                let travel = paths[..index].last().map_or(travel, |&(root, path)| {
                    let arm = skeleton.position(joint) - skeleton.position(root);
                    frames[frame].get(root).unwrap_or_default().inverse() * (arm + travel - path[frame]) - arm
                });
                rest.translation + into_parent.transform_vector3(travel)
            };
            Curve::linear(times, paths[index].1.iter().enumerate().map(key).collect())
        });
        JointCurves { translation, rotation, scale: None }
    };
    skeleton.ids().map(curves).collect()
}

/// From model space to that of a joint's parent at rest.
pub(super) fn into_parent(skeleton: &Skeleton, joint: JointId) -> Affine3A {
    let parent = skeleton.parent_rest(joint);
    if parent.matrix3.determinant().is_normal() { parent } else { Affine3A::IDENTITY }.inverse()
}

/// The same turn told in another space, which may be scaled or mirrored.
pub(super) fn seen_from(space: Affine3A, turn: Quat) -> Quat {
    let axis = space.transform_vector3(turn.xyz()).normalize_or_zero() * space.matrix3.determinant().signum();
    Quat::from_vec4((axis * turn.xyz().length()).extend(turn.w))
}

/// Unit rotations, each with the sign that is nearest the last.
pub(crate) fn continuous(rotations: impl Iterator<Item = Quat>) -> Vec<Quat> {
    let follow = |last: &mut Quat, rotation: Quat| {
        *last = if rotation.dot(*last) < 0.0 { -rotation } else { rotation }.normalize();
        Some(*last)
    };
    rotations.scan(Quat::IDENTITY, follow).collect()
}
