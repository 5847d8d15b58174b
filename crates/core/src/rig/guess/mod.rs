//! Finds the humanoid roles in any skeleton, from its names and its shape.
//!
//! Limbs come first, because their names are the most telling; the trunk is what lies between them.

mod bodies;
mod doubts;
mod fingers;
mod limbs;
mod loose;
mod name;
mod shape;
#[cfg(test)]
mod strangers;
#[cfg(test)]
mod tests;
mod tree;
mod trunk;

use glam::Vec3;

pub(crate) use self::bodies::{Figure, figures};
pub(crate) use self::doubts::doubts;
use self::limbs::Limb;
pub(crate) use self::loose::Move;
pub(super) use self::loose::{loose_parts, loose_roles};
use self::name::{Name, Part};
use self::tree::Tree;
use super::{Finger, JointId, Role, Roles, Side, Skeleton};

/// The roles that can be told. The rest pose may be in any unit and have any axis up.
/// A role in doubt is left out, and an animal on four legs gets no limbs.
pub(crate) fn guess_roles(skeleton: &Skeleton) -> Roles {
    let tree = Tree::new(skeleton);
    let named =
        [limbs::ARM, limbs::LEG].map(|words| Side::BOTH.map(|side| limbs::by_name(&tree, &words, side)));
    let is_named = |pair: [Option<Limb>; 2]| pair.iter().all(Option::is_some);
    let is_sure =
        |limb: &Option<Limb>| limb.is_some_and(|limb| limb.is_whole() && !limb.repeats_a_name(&tree));
    let shaped = if named.as_flattened().iter().all(is_sure) { None } else { shape::limbs(&tree) };
    let completed = |named: Option<Limb>, shaped: [Limb; 2]| {
        let doubtful = named.filter(|_| !is_sure(&named));
        doubtful.and_then(|limb| shaped.into_iter().find(|&whole| limb.gives_way_to(whole, &tree))).or(named)
    };
    let [arms, legs] = [0, 1].map(|kind| match shaped {
        Some(shaped) if is_named(named[kind]) => named[kind].map(|limb| completed(limb, shaped[kind])),
        Some(shaped) => shaped[kind].map(Some),
        None => named[kind],
    });
    let mut roles = Roles::default();
    // What has thumbs is a person, who was only saved crawling or stooping.
    let has_thumbs = skeleton.ids().any(|joint| tree.is(joint, Part::Finger(Finger::Thumb)));
    if is_on_all_fours(skeleton, arms[0], legs[0]) == Some(true)
        && !(has_thumbs && is_long_legged(&tree, arms[0], legs[0]))
    {
        trunk::assign(&tree, arms, legs, &mut roles);
        return roles;
    }
    // Where a body lacks one kind of limb, its shape offers the other kind in their place.
    let [arms, legs] = [(arms, limbs::LEG), (legs, limbs::ARM)]
        .map(|(pair, other)| pair.map(|limb| limb.filter(|limb| !limb.is_named_as(&other, &tree))));
    trunk::assign(&tree, arms, legs, &mut roles);
    for side in Side::BOTH {
        match arms[side.index()] {
            Some(arm) => assign_arm(&tree, arm, arms[side.other().index()], side, &mut roles),
            None => assign_floating_hand(&tree, side, &mut roles),
        }
        if let Some(leg) = legs[side.index()] {
            assign_leg(&tree, leg, side, &mut roles);
        }
    }
    roles.distinct()
}

/// How many of a body's parts the names of these joints speak of.
pub(crate) fn named_parts(skeleton: &Skeleton, joints: &[JointId]) -> usize {
    let mut parts = Vec::new();
    for name in joints.iter().map(|&joint| Name::parse(&skeleton.joint(joint).name)) {
        parts.extend(name.part.map(|part| (part, name.side)).filter(|part| !parts.contains(part)));
    }
    parts.len()
}

/// The children of `start` whose names say that they take a share of the limb's twist, but for one that leads to `end`.
pub(crate) fn twist_joints(
    skeleton: &Skeleton,
    start: JointId,
    end: JointId,
) -> impl Iterator<Item = JointId> {
    skeleton.children(start).filter(move |&joint| {
        let name = Name::parse(&skeleton.joint(joint).name);
        name.is_twist && !name.is_control && !name.is_tip && !skeleton.is_under(end, joint)
    })
}

/// Whether the arm stands on the ground beside the leg, with the back across them.
fn is_on_all_fours(skeleton: &Skeleton, arm: Option<Limb>, leg: Option<Limb>) -> Option<bool> {
    let (arm, leg) = (arm?, leg?);
    let towards = |from, to| (skeleton.position(to) - skeleton.position(from)).try_normalize();
    let along = |limb: Limb| -> Option<Vec3> { towards(limb.upper, limb.end.or(limb.lower)?) };
    let (back, front_leg, hind_leg) = (towards(leg.upper, arm.upper)?, along(arm)?, along(leg)?);
    Some(back.dot(hind_leg).abs() < 0.6 && front_leg.dot(hind_leg) > 0.7)
}

/// Whether the leg is much longer than the back, as no beast's is.
fn is_long_legged(tree: &Tree, arm: Option<Limb>, leg: Option<Limb>) -> bool {
    let Some((arm, Limb { upper, lower: Some(knee), end: Some(ankle) })) = arm.zip(leg) else { return false };
    tree.distance(upper, knee) + tree.distance(knee, ankle) > 1.3 * tree.distance(upper, arm.upper)
}

fn assign_arm(tree: &Tree, arm: Limb, other: Option<Limb>, side: Side, roles: &mut Roles) {
    assign_limb(arm, Role::arm(side), roles);
    if let Some(chest) = other.and_then(|other| tree.fork(arm.upper, other.upper)) {
        let is_collar = |&joint: &JointId| {
            joint != arm.upper && !tree.name(joint).is_control && roles.of(joint).is_none()
        };
        if let Some(collar) = tree.path(chest, arm.upper).into_iter().find(is_collar) {
            roles.set(Role::Shoulder(side), collar);
        }
    }
    if let Some(hand) = arm.end {
        fingers::assign(tree, hand, side, roles);
    }
}

/// A hand without an arm, as avatars for headsets have.
fn assign_floating_hand(tree: &Tree, side: Side, roles: &mut Roles) {
    let is_hand = |&joint: &JointId| tree.is(joint, Part::Hand) && tree.name(joint).side == Some(side);
    if let Some(hand) = tree.skeleton.ids().find(is_hand) {
        roles.set(Role::Hand(side), hand);
        fingers::assign(tree, hand, side, roles);
    }
}

fn assign_leg(tree: &Tree, leg: Limb, side: Side, roles: &mut Roles) {
    assign_limb(leg, Role::leg(side), roles);
    let Some(foot) = leg.end else { return };
    let named = tree.below(foot).into_iter().find(|&joint| tree.is(joint, Part::Toe));
    let is_unnamed = tree.children(foot).len() == 1 || tree.name(foot).part.is_none();
    let furthest =
        tree.longest_path(foot).get(1).copied().filter(|&child| is_unnamed && !tree.name(child).is_tip);
    if let Some(toes) = named.or(furthest) {
        roles.set(Role::Toes(side), toes);
    }
}

fn assign_limb(limb: Limb, parts: [Role; 3], roles: &mut Roles) {
    for (role, joint) in parts.into_iter().zip([Some(limb.upper), limb.lower, limb.end]) {
        if let Some(joint) = joint {
            roles.set(role, joint);
        }
    }
}
