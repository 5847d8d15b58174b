//! Which chain below a hand is which finger.

use super::name::Part;
use super::tree::Tree;
use crate::rig::{Finger, JointId, Role, Roles, Side};

pub(super) fn assign(tree: &Tree, hand: JointId, side: Side, roles: &mut Roles) {
    let below = tree.below(hand);
    let found = [named, numbered].iter().map(|find| find(tree, &below)).find(|found| !found.is_empty());
    for (finger, base) in found.unwrap_or_else(|| by_shape(tree, hand)) {
        let joints = tree.longest_path(base).into_iter().filter(|&joint| !tree.name(joint).is_tip);
        for (number, joint) in (0..3).zip(joints) {
            roles.set(Role::Finger(side, finger, number), joint);
        }
    }
}

fn named(tree: &Tree, below: &[JointId]) -> Vec<(Finger, JointId)> {
    let base = |finger| below.iter().copied().find(|&joint| tree.is(joint, Part::Finger(finger)));
    Finger::ALL.into_iter().filter_map(|finger| Some((finger, base(finger)?))).collect()
}

/// Biped counts fingers from 0 and MakeHuman from 1; both start at the thumb.
fn numbered(tree: &Tree, below: &[JointId]) -> Vec<(Finger, JointId)> {
    let digit = |joint: JointId| tree.name(joint).digit.filter(|_| tree.is(joint, Part::Digit));
    let thumb = below.iter().filter_map(|&joint| digit(joint)).min().unwrap_or(0);
    let base = |number| below.iter().copied().find(|&joint| digit(joint) == Some(number));
    let found: Vec<_> = Finger::ALL
        .into_iter()
        .zip(thumb..)
        .filter_map(|(finger, number)| Some((finger, base(number)?)))
        .collect();
    if found.len() > 1 { found } else { Vec::new() }
}

/// Of five chains the thumb starts nearest the wrist, and the others follow by their distance from it.
fn by_shape(tree: &Tree, hand: JointId) -> Vec<(Finger, JointId)> {
    let mut bases = tree.children(hand).to_vec();
    if bases.len() != Finger::ALL.len() {
        return Vec::new();
    }
    bases.sort_by(|&a, &b| tree.distance(hand, a).total_cmp(&tree.distance(hand, b)));
    let thumb = tree.children(bases[0]).first().copied().unwrap_or(bases[0]);
    bases[1..].sort_by(|&a, &b| tree.distance(thumb, a).total_cmp(&tree.distance(thumb, b)));
    Finger::ALL.into_iter().zip(bases).collect()
}
