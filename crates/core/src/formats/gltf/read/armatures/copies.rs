//! Which of a file's armatures are copies of another.

use std::collections::BTreeMap;

use super::Survey;
use super::glimpse::Glimpses;
use crate::rig::{JointId, Move, copied_joints, named_parts};

/// A copy's joints, and the pairs that they make with the original's.
type Copied = (Vec<JointId>, Vec<Move>);

impl Survey<'_> {
    /// Whether each joint is in a copy, and the copies.
    pub(super) fn copies(&self, glimpses: &Glimpses) -> (Vec<bool>, Vec<Copied>) {
        /// Each is compared with all before it.
        const MOST_TRIED: usize = 256;
        let (mut is_copy, mut copies) = (vec![false; self.skeleton.len()], Vec::new());
        let mut originals: Vec<Vec<JointId>> = Vec::new();
        let groups = self.skin_groups();
        for joints in self.skinned_trees(&groups, glimpses).into_iter().take(MOST_TRIED) {
            let tried = originals.iter().filter_map(|original| {
                let pairs = copied_joints(self.skeleton, &joints, original);
                // A few joints in the body's own skin are its controls, however like it they are.
                let shares_a_skin = groups[joints[0].index()] == groups[original[0].index()];
                (!shares_a_skin || 2 * pairs.len() > original.len()).then_some(pairs)
            });
            let best = tried.rev().max_by_key(Vec::len);
            match best.filter(|pairs| !pairs.is_empty() && !glimpses.move_apart(pairs)) {
                Some(pairs) => {
                    joints.iter().for_each(|joint| is_copy[joint.index()] = true);
                    copies.push((joints, pairs));
                }
                None => originals.push(joints),
            }
        }
        (is_copy, copies)
    }

    /// The trees of joints that skins hold together, the likeliest to be a body's own first.
    fn skinned_trees(&self, groups: &[Option<usize>], glimpses: &Glimpses) -> Vec<Vec<JointId>> {
        let mut tops: Vec<Option<JointId>> = Vec::new();
        for joint in self.skeleton.ids() {
            let group = groups[joint.index()];
            let mut kin = self.skeleton.lineage(joint).skip(1).filter(|above| groups[above.index()] == group);
            tops.push(match group {
                Some(_) => kin.next().map_or(Some(joint), |above| tops[above.index()]),
                None => self.skeleton.parent(joint).and_then(|parent| tops[parent.index()]),
            });
        }
        let mut trees: BTreeMap<JointId, Vec<JointId>> = BTreeMap::new();
        for (joint, top) in self.skeleton.ids().filter_map(|joint| Some((joint, tops[joint.index()]?))) {
            trees.entry(top).or_default().push(joint);
        }
        if trees.len() < 2 {
            return Vec::new();
        }
        let sizes = self.mesh_sizes();
        let rank = |joints: Vec<JointId>| {
            let is_free = self.skeleton.parent(joints[0]).is_none_or(|parent| tops[parent.index()].is_none());
            let size = joints.iter().map(|joint| sizes[joint.index()]).fold(0.0, f32::max);
            let parts = named_parts(self.skeleton, &joints);
            ((self.stated_among(&joints), parts, glimpses.are_keyed(&joints), is_free), size, joints)
        };
        let mut ranked: Vec<_> = trees.into_values().map(rank).collect();
        ranked.sort_by(|a, b| b.0.cmp(&a.0).then(b.1.total_cmp(&a.1)));
        ranked.into_iter().map(|(.., joints)| joints).collect()
    }

    /// For each joint that a skin lists, a number that is the same for skins that share a joint.
    fn skin_groups(&self) -> Vec<Option<usize>> {
        let mut groups = vec![None; self.skeleton.len()];
        for (number, skin) in self.document.json.skins.iter().enumerate() {
            let listed = skin.joints.iter().filter_map(|node| *self.joints.get(node.value())?);
            // Groups are then renumbered only when two meet, which is seldom however many skins there are.
            let number = listed.clone().find_map(|joint| groups[joint.index()]).unwrap_or(number);
            for joint in listed {
                if let Some(old) = groups[joint.index()].replace(number).filter(|&old| old != number) {
                    groups
                        .iter_mut()
                        .filter(|group| **group == Some(old))
                        .for_each(|group| *group = Some(number));
                }
            }
        }
        groups
    }
}
