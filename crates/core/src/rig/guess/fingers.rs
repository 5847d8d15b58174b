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

/// Of three to five chains the thumb is the shortest, and the others follow by their distance from it.
fn by_shape(tree: &Tree, hand: JointId) -> Vec<(Finger, JointId)> {
    /// A metacarpal starts nearer to the wrist than this share of the way to the next joint.
    const METACARPAL: f32 = 0.55;
    let chains = |joint: JointId| -> Vec<Vec<JointId>> {
        let chains = tree.children(joint).iter().map(|&base| tree.longest_path(base));
        // A lone joint holds a prop.
        chains.filter(|chain| chain.len() > 1).collect()
    };
    // Some rigs have one joint in the palm, from which four fingers or all five hang.
    let opened =
        |chain: Vec<JointId>| Some(chains(chain[0])).filter(|inner| inner.len() > 1).unwrap_or(vec![chain]);
    let mut chains: Vec<Vec<JointId>> = chains(hand).into_iter().flat_map(opened).collect();
    if !(3..=Finger::ALL.len()).contains(&chains.len()) {
        return Vec::new();
    }
    let reach = |chain: &Vec<JointId>| tree.distance(hand, chain[chain.len() - 1]);
    chains.sort_by(|a, b| reach(a).total_cmp(&reach(b)));
    let knuckle = |chain: &Vec<JointId>| {
        let is_in_palm = tree.distance(hand, chain[0]) < METACARPAL * tree.distance(hand, chain[1]);
        chain[usize::from(is_in_palm && chain.len() > 2)]
    };
    let mut knuckles: Vec<JointId> = chains[1..].iter().map(knuckle).collect();
    let thumb = chains[0][1];
    knuckles.sort_by(|&a, &b| tree.distance(thumb, a).total_cmp(&tree.distance(thumb, b)));
    Finger::ALL.into_iter().zip([chains[0][0]].into_iter().chain(knuckles)).collect()
}
