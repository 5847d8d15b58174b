//! Parts of the body that hang outside it, as a control rig leaves them once its constraints are gone:
//! feet on the root, or Rigify's `DEF-` bones on controls.

use glam::Vec3;

use super::limbs::{self, Limb};
use super::name::Part;
use super::tree::Tree;
use crate::rig::{JointId, Role, Roles, Side, Skeleton};

/// A joint, and the one that it should hang from.
pub type Move = (JointId, JointId);

/// Told from names and places.
pub(crate) fn loose_parts(skeleton: &Skeleton) -> Vec<Move> {
    let tree = Tree::new(skeleton);
    let column = column(&tree);
    let (mut moves, mut core) = (Vec::new(), column.clone());
    for side in Side::BOTH {
        for (words, end) in [(limbs::ARM, Part::Hand), (limbs::LEG, Part::Foot)] {
            let Some(limb) = limbs::by_name(&tree, &words, side) else { continue };
            let loose = loose_end(&tree, limb, end, side);
            moves.extend(loose);
            core.extend(
                tree.longest_path(limb.upper).into_iter().take_while(|&joint| Some(joint) != limb.end),
            );
            core.extend(limb.end.or(loose.map(|(end, _)| end)));
            match end {
                _ if column.len() < 2 || column.iter().any(|&joint| skeleton.is_under(limb.upper, joint)) => {
                }
                Part::Hand => moves.extend(loose_arm(&tree, limb, side, &column)),
                _ => moves.extend(loose_leg(&tree, limb, &column)),
            }
        }
    }
    if let Some(&hips) = column.first().filter(|_| tree.is_rigify) {
        let is_top =
            |&joint: &JointId| skeleton.parent(joint).is_none_or(|parent| !tree.name(parent).deforms);
        let tops = skeleton.ids().filter(|&joint| tree.name(joint).deforms).filter(is_top);
        let strays: Vec<JointId> = tops
            .filter(|&top| !skeleton.is_under(top, hips) && moves.iter().all(|one| one.0 != top))
            .collect();
        moves.extend(strays.into_iter().filter_map(|stray| Some((stray, carrier(&tree, stray, &core)?))));
    }
    moves
}

/// Told from roles: each joint that has one and does not hang from the hips goes under the role above it.
pub(crate) fn loose_roles(skeleton: &Skeleton, roles: &Roles) -> Vec<Move> {
    let Some(hips) = roles.get(Role::Hips) else { return Vec::new() };
    let loose = roles.iter().filter(|&(_, joint)| !skeleton.is_under(joint, hips));
    let moves = loose.filter_map(|(role, joint)| Some((joint, roles.above(role)?.1)));
    moves.filter(|&(joint, above)| !skeleton.is_under(joint, above)).collect()
}

/// The longest line of joints that are named as the back, neck or head, from the hips up.
fn column(tree: &Tree) -> Vec<JointId> {
    let is_trunk = |&joint: &JointId| {
        let name = tree.name(joint);
        name.side.is_none() && matches!(name.part, Some(Part::Hip | Part::Spine | Part::Neck | Part::Head))
    };
    let line = |joint| tree.skeleton.lineage(joint).filter(is_trunk);
    let top = tree.skeleton.ids().filter(is_trunk).max_by_key(|&joint| line(joint).count());
    let mut column: Vec<JointId> = top.into_iter().flat_map(line).collect();
    column.reverse();
    column
}

/// A hand or foot that lies where its limb ends, and hangs from something else.
fn loose_end(tree: &Tree, limb: Limb, part: Part, side: Side) -> Option<Move> {
    const BONE_RATIOS: std::ops::Range<f32> = 0.4..2.5;
    let lower =
        limb.lower.filter(|_| limb.end.is_none_or(|end| !tree.is(end, part) && tree.name(end).is_tip))?;
    let is_end = |&joint: &JointId| {
        tree.is(joint, part)
            && tree.name(joint).side == Some(side)
            && !tree.skeleton.is_under(joint, limb.upper)
            && BONE_RATIOS.contains(&(tree.distance(lower, joint) / tree.distance(limb.upper, lower)))
    };
    Some((tree.skeleton.ids().find(is_end)?, lower))
}

/// The arm goes under its collarbone, and that under the highest joint of the back that is below it.
fn loose_arm(tree: &Tree, arm: Limb, side: Side, column: &[JointId]) -> Vec<Move> {
    let skeleton = tree.skeleton;
    let is_collar = |&joint: &JointId| {
        (tree.is(joint, Part::Collar) || tree.is(joint, Part::Shoulder))
            && tree.name(joint).side == Some(side)
            && !skeleton.is_under(joint, arm.upper)
    };
    let collar = skeleton.ids().find(is_collar);
    let top = collar.unwrap_or(arm.upper);
    let up = skeleton.position(column[column.len() - 1]) - skeleton.position(column[0]);
    let is_below = |joint: &&JointId| {
        !tree.is(**joint, Part::Neck) && (skeleton.position(top) - skeleton.position(**joint)).dot(up) > 0.0
    };
    let chest = column.iter().rfind(is_below).map(|&chest| (top, chest));
    let arm =
        collar.filter(|&collar| !skeleton.is_under(arm.upper, collar)).map(|collar| (arm.upper, collar));
    chest.into_iter().chain(arm).collect()
}

/// Legs and back may well share a parent in the pelvis, but not one on the floor.
fn loose_leg(tree: &Tree, leg: Limb, column: &[JointId]) -> Option<Move> {
    let place = |joint| tree.skeleton.position(joint);
    let up = place(column[column.len() - 1]) - place(column[0]);
    let knee = place(leg.lower?);
    let is_held = tree.fork(leg.upper, column[0]).is_some_and(|fork| (place(fork) - knee).dot(up) > 0.0);
    (tree.is_rigify || !is_held).then_some((leg.upper, column[0]))
}

/// The joint of `core` whose bone passes nearest to a stray bone's middle.
fn carrier(tree: &Tree, stray: JointId, core: &[JointId]) -> Option<JointId> {
    let bone = |joint: JointId| {
        let (start, path) = (tree.skeleton.position(joint), tree.longest_path(joint));
        (start, path.get(1).map_or(start, |&next| tree.skeleton.position(next)))
    };
    let (start, end) = bone(stray);
    let middle = start.midpoint(end);
    let gap = |&joint: &JointId| {
        let (start, end): (Vec3, Vec3) = bone(joint);
        let along = (middle - start).dot(end - start) / start.distance_squared(end).max(f32::MIN_POSITIVE);
        middle.distance(start.lerp(end, along.clamp(0.0, 1.0)))
    };
    let able = core.iter().copied().filter(|&joint| !tree.skeleton.is_under(joint, stray));
    // At a joint that two bones share, the later one carries.
    able.rev().min_by(|a, b| gap(a).total_cmp(&gap(b)))
}
