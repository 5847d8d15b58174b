//! The hips, spine, neck and head, found from where the limbs meet.

use super::limbs::Limb;
use super::name::Part;
use super::tree::Tree;
use crate::rig::{JointId, Role, Roles, Side};

pub(super) fn assign(tree: &Tree, arms: [Option<Limb>; 2], legs: [Option<Limb>; 2], roles: &mut Roles) {
    let fork = |[left, right]: [Option<Limb>; 2]| tree.fork(left?.upper, right?.upper);
    let (arm_fork, leg_fork) = (fork(arms), fork(legs));
    let head = named_head(tree, arm_fork).or_else(|| unnamed_head(tree, arm_fork?, arms, legs));
    if let Some(head) = head {
        roles.set(Role::Head, head);
        assign_face(tree, head, roles);
    }
    let Some(top) = head.or(arm_fork) else { return };
    let Some(hips) = hips(tree, leg_fork, top).filter(|&hips| hips != top) else { return };
    roles.set(Role::Hips, hips);

    let mut column = tree.path(hips, top);
    column.retain(|&joint| Some(joint) != head && !tree.name(joint).is_control);
    // Biped hangs the arms from the neck, so a name counts for more than the fork.
    let named_neck = column.iter().position(|&joint| tree.is(joint, Part::Neck));
    let above_arms = column.iter().position(|&joint| Some(joint) == arm_fork).map(|chest| chest + 1);
    let (spine, neck) = column.split_at(named_neck.or(above_arms).unwrap_or(column.len()));
    // Some necks start with a joint that lies in the chest and only leads to the real one.
    let is_clear = |&&joint: &&JointId| spine.last().is_none_or(|&chest| tree.distance(chest, joint) > 0.0);
    if let Some(&neck) = neck.iter().find(is_clear).or(neck.first()) {
        roles.set(Role::Neck, neck);
    }
    let picks = match spine.len() {
        count @ 0..=3 => (0..count).collect(),
        count => vec![0, count / 2, count - 1],
    };
    for (role, pick) in [Role::Spine, Role::Chest, Role::UpperChest].into_iter().zip(picks) {
        roles.set(role, spine[pick]);
    }
}

/// The joint that carries both the legs and the trunk. Biped hangs its thighs from the spine, one below.
fn hips(tree: &Tree, leg_fork: Option<JointId>, top: JointId) -> Option<JointId> {
    let is_named = |&joint: &JointId| tree.is(joint, Part::Hip);
    let Some(leg_fork) = leg_fork else { return tree.skeleton.lineage(top).find(is_named) };
    let fork = tree.fork(leg_fork, top)?;
    tree.skeleton.lineage(fork).take(2).find(is_named).or(Some(fork))
}

fn named_head(tree: &Tree, arm_fork: Option<JointId>) -> Option<JointId> {
    let is_head = |&joint: &JointId| {
        tree.is(joint, Part::Head) && tree.name(joint).side.is_none() && !tree.is_in_extremity(joint)
    };
    let on_chest = arm_fork.and_then(|chest| tree.below(chest).into_iter().find(is_head));
    // A mesh node called "head" hangs beside the skeleton, so the deepest is the joint.
    on_chest.or_else(|| {
        tree.skeleton.ids().filter(is_head).max_by_key(|&joint| tree.skeleton.lineage(joint).count())
    })
}

/// On the chain that rises between the arms: the joint where it branches into a face, or else the one at the
/// height at which heads usually turn. The last joint may be no more than the top of the skull.
fn unnamed_head(
    tree: &Tree,
    chest: JointId,
    arms: [Option<Limb>; 2],
    legs: [Option<Limb>; 2],
) -> Option<JointId> {
    /// From the shoulders, as a share of the way from the hip joints to them.
    const USUAL_HEIGHT: f32 = 0.36;
    const SHORTEST_SKULL: f32 = 0.55;
    const LONGEST_NECK: usize = 8;
    /// Bones whose lengths are this near to equal are a pair, such as eyes.
    const TWINS: f32 = 0.98;
    let skeleton = tree.skeleton;
    let between = |[left, right]: [Option<Limb>; 2]| {
        Some(skeleton.position(left?.upper).midpoint(skeleton.position(right?.upper)))
    };
    let shoulders = between(arms)?;
    let trunk = shoulders - between(legs).or_else(|| Some(skeleton.position(skeleton.parent(chest)?)))?;
    let height = |joint: JointId| (skeleton.position(joint) - shoulders).dot(trunk) / trunk.length_squared();
    let is_arm = |joint| arms.iter().flatten().any(|arm| skeleton.is_under(arm.upper, joint));
    // Hair may be longer than the neck, but hangs.
    let summit = |joint: JointId| tree.below(joint).into_iter().map(height).fold(height(joint), f32::max);
    let next = |&joint: &JointId| {
        let is_central = |&child: &JointId| {
            let name = tree.name(child);
            !is_arm(child) && name.side.is_none() && !name.is_tip
        };
        let rising =
            tree.children(joint).iter().copied().filter(is_central).map(|child| (child, summit(child)));
        Some(rising.max_by(|a, b| a.1.total_cmp(&b.1))?.0)
    };
    let has_face = |joint: &JointId| {
        let mut bones: Vec<f32> = tree.children(*joint).iter().map(|&child| tree.bone(child)).collect();
        bones.sort_by(f32::total_cmp);
        height(*joint) > 0.0 && bones.windows(2).any(|pair| pair[0] > TWINS * pair[1])
    };
    let path: Vec<JointId> = std::iter::successors(next(&chest), next).take(LONGEST_NECK).collect();
    if let Some(&head) = path.iter().find(|joint| has_face(joint)) {
        return Some(head);
    }
    // A rig that marks the tips of its toes marks the top of its skull too.
    let has_tips = legs[0].and_then(|leg| leg.end).is_some_and(|foot| tree.longest_path(foot).len() > 2);
    match path[..] {
        [neck, head] if !has_tips && height(head) - height(neck) < SHORTEST_SKULL => Some(head),
        _ => {
            let doubt = |joint: JointId| if has_tips && tree.children(joint).is_empty() { 0.4 } else { 0.0 };
            let miss = |&joint: &JointId| (height(joint) - USUAL_HEIGHT).abs() + doubt(joint);
            path.into_iter().min_by(|a, b| miss(a).total_cmp(&miss(b)))
        }
    }
}

fn assign_face(tree: &Tree, head: JointId, roles: &mut Roles) {
    let face = tree.below(head);
    let eyes = Side::BOTH.map(|side| (Role::Eye(side), Part::Eye));
    for (role, part) in eyes.into_iter().chain([(Role::Jaw, Part::Jaw)]) {
        if let Some(&joint) =
            face.iter().find(|&&joint| tree.is(joint, part) && tree.name(joint).side == role.side())
        {
            roles.set(role, joint);
        }
    }
}
