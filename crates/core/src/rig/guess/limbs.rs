//! Arms and legs: by their names.

use super::name::Part;
use super::tree::Tree;
use crate::rig::{JointId, Side};

/// An arm from the shoulder to the wrist, or a leg from the hip to the ankle.
#[derive(Debug, Clone, Copy)]
pub(super) struct Limb {
    pub upper: JointId,
    pub lower: Option<JointId>,
    pub end: Option<JointId>,
}

impl Limb {
    pub fn is_whole(self) -> bool {
        self.lower.is_some() && self.end.is_some()
    }

    /// Whether one of its joints has its parent's name, so that names cannot tell which is which.
    pub fn repeats_a_name(self, tree: &Tree) -> bool {
        let name = |joint: JointId| &tree.skeleton.joint(joint).name;
        let joints = self.end.map_or_else(|| tree.longest_path(self.upper), |end| tree.path(self.upper, end));
        // A mesh node may repeat the name of the joint that carries it.
        let mut bones = joints.into_iter().filter(|&joint| !tree.children(joint).is_empty());
        bones.any(|joint| tree.skeleton.parent(joint).is_some_and(|parent| name(parent) == name(joint)))
    }

    /// Whether names call it the kind of limb that has these words.
    pub fn is_named_as(self, words: &LimbWords, tree: &Tree) -> bool {
        let joints = [Some(self.upper), self.lower, self.end].into_iter().zip(words.0);
        joints
            .filter(|(joint, parts)| parts.iter().any(|&part| joint.is_some_and(|it| tree.is(it, part))))
            .count()
            > 1
    }

    /// Whether a limb that was found by its shape is this one, and contradicts nothing that names tell surely.
    pub fn gives_way_to(self, shaped: Self, tree: &Tree) -> bool {
        if self.lower.is_some() && !self.repeats_a_name(tree) {
            return (self.upper, self.lower) == (shaped.upper, shaped.lower);
        }
        tree.skeleton.is_under(self.upper, shaped.upper) || tree.skeleton.is_under(shaped.upper, self.upper)
    }
}

/// The words for a limb's three joints, the surest first.
pub(super) struct LimbWords([&'static [Part]; 3]);

pub(super) const ARM: LimbWords =
    LimbWords([&[Part::Arm, Part::Shoulder], &[Part::Forearm], &[Part::Hand, Part::Wrist]]);
pub(super) const LEG: LimbWords =
    LimbWords([&[Part::Thigh, Part::Leg, Part::Hip], &[Part::Shin, Part::Leg], &[Part::Foot]]);

/// The shortest that one of a limb's two bones can be, as a share of the other.
const SHORTEST_BONE: f32 = 0.4;

pub(super) fn by_name(tree: &Tree, words: &LimbWords, side: Side) -> Option<Limb> {
    let chain = named_chain(tree, words, side)?;
    let [uppers, lowers, ends] = words.0;
    let first = |parts: &[Part], joints: &[JointId]| {
        parts.iter().find_map(|&part| joints.iter().position(|&joint| tree.is(joint, part)))
    };
    let end = first(ends, &chain);
    let above_end = &chain[..end.unwrap_or(chain.len())];
    // "Leg" is a shin only below a thigh.
    let after_thigh = first(&uppers[..1], above_end).map_or(0, |upper| upper + 1);
    let lower = first(&lowers[..1], above_end)
        .or_else(|| {
            (after_thigh > 0).then(|| Some(after_thigh + first(lowers, &above_end[after_thigh..])?))?
        })
        .filter(|&lower| lower > 0);
    let Some(lower) = lower else {
        let upper = first(uppers, above_end)?;
        let bare = Limb { upper: chain[upper], lower: None, end: end.map(|end| chain[end]) };
        return Some(by_lengths(tree, &chain[..end.map_or(chain.len(), |end| end + 1)]).unwrap_or(bare));
    };
    // Of several joints called "shoulder" or "hip", the limb swings from the last.
    let upper = first(&uppers[..uppers.len() - 1], &chain[..lower])
        .or_else(|| chain[..lower].iter().rposition(|&joint| !tree.name(joint).is_twist))?;
    let (upper, lower) = (chain[upper], chain[lower]);
    let end = end.map(|end| chain[end]).or_else(|| unnamed_end(tree, upper, lower));
    Some(Limb { upper, lower: Some(lower), end })
}

/// The chain that holds the most of a limb's words, from its first sided joint to its last word.
fn named_chain(tree: &Tree, words: &LimbWords, side: Side) -> Option<Vec<JointId>> {
    let skeleton = tree.skeleton;
    let fits = |joint: JointId| {
        let name = tree.name(joint);
        let is_in = |parts: &&[Part]| name.part.is_some_and(|part| parts.contains(&part));
        name.side == Some(side)
            && (is_in(&words.0[2]) || words.0[..2].iter().any(is_in) && !tree.is_in_extremity(joint))
    };
    let mut counts = vec![0; skeleton.len()];
    for joint in skeleton.ids() {
        counts[joint.index()] =
            skeleton.parent(joint).map_or(0, |parent| counts[parent.index()]) + usize::from(fits(joint));
    }
    let is_end = |joint: JointId| words.0[2].iter().any(|&part| tree.is(joint, part));
    let rank = |&joint: &JointId| (counts[joint.index()] > 1 && is_end(joint), counts[joint.index()]);
    let last = skeleton.ids().rev().filter(|&joint| fits(joint)).max_by_key(rank)?;
    let mut chain: Vec<JointId> =
        skeleton.lineage(last).take_while(|joint| counts[joint.index()] > 0).collect();
    chain.reverse();
    // A mesh node may repeat the name of the joint that carries it.
    chain.dedup_by_key(|joint| &skeleton.joint(*joint).name);
    Some(chain)
}

/// The joint, such as a BVH End Site, that ends a forearm or shin whose hand or foot has no name.
fn unnamed_end(tree: &Tree, upper: JointId, lower: JointId) -> Option<JointId> {
    let shortest = SHORTEST_BONE * tree.distance(upper, lower);
    let is_end = |&joint: &JointId| {
        let name = tree.name(joint);
        name.part.is_none() && (name.is_tip || !name.is_twist) && tree.distance(lower, joint) > shortest
    };
    tree.longest_path(lower).into_iter().find(is_end)
}

/// The two neighbouring bones of a chain that are the longest.
fn by_lengths(tree: &Tree, chain: &[JointId]) -> Option<Limb> {
    let joints: Vec<JointId> = chain.iter().copied().filter(|&joint| !tree.name(joint).is_twist).collect();
    let bones = |three: &[JointId]| (tree.distance(three[0], three[1]), tree.distance(three[1], three[2]));
    let size = |three: &[JointId]| bones(three).0 * bones(three).1;
    let best = joints.windows(3).max_by(|a, b| size(a).total_cmp(&size(b)))?;
    let (upper, lower) = bones(best);
    let limb = Limb { upper: best[0], lower: Some(best[1]), end: Some(best[2]) };
    (upper.min(lower) > SHORTEST_BONE * upper.max(lower)).then_some(limb)
}
