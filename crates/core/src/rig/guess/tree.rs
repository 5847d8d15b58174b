//! A skeleton with what the guesses keep asking about it: parsed names, children and bone lengths.

use super::name::{Name, Part};
use crate::rig::{JointId, Skeleton};

pub(super) struct Tree<'a> {
    pub skeleton: &'a Skeleton,
    names: Vec<Name>,
    /// Without controls, unless the body hangs from them.
    children: Vec<Vec<JointId>>,
    /// The length of the longest path down from each joint.
    reach: Vec<f32>,
    /// Whether the names mark the bones that move the skin, so that all others are controls.
    pub is_rigify: bool,
}

impl<'a> Tree<'a> {
    pub fn new(skeleton: &'a Skeleton) -> Self {
        let mut names: Vec<Name> = skeleton.joints().iter().map(|joint| Name::parse(&joint.name)).collect();
        let is_rigify = names.iter().any(|name| name.deforms && name.part == Some(Part::Thigh));
        if is_rigify {
            for name in names.iter_mut().filter(|name| !name.deforms && !name.is_tip) {
                (name.part, name.is_control) = (None, true);
            }
        }
        let mut tree = Self {
            skeleton,
            names,
            is_rigify,
            children: vec![Vec::new(); skeleton.len()],
            reach: vec![0.0; skeleton.len()],
        };
        for joint in skeleton.ids().rev() {
            let is_idle = tree.name(joint).is_control && tree.children(joint).is_empty();
            if let Some(parent) = skeleton.parent(joint).filter(|_| !is_idle) {
                tree.children[parent.index()].insert(0, joint);
                tree.reach[parent.index()] = tree.reach[parent.index()].max(tree.length(joint));
            }
        }
        tree
    }

    pub fn name(&self, joint: JointId) -> Name {
        self.names[joint.index()]
    }

    pub fn is(&self, joint: JointId, part: Part) -> bool {
        self.name(joint).part == Some(part)
    }

    /// Whether it is, or hangs from, what is named as a hand or a foot. No limb or head starts there.
    pub fn is_in_extremity(&self, joint: JointId) -> bool {
        self.skeleton.lineage(joint).map(|joint| self.name(joint)).any(|name| {
            name.side.is_some() && matches!(name.part, Some(Part::Hand | Part::Wrist | Part::Foot))
        })
    }

    pub fn children(&self, joint: JointId) -> &[JointId] {
        &self.children[joint.index()]
    }

    pub fn distance(&self, a: JointId, b: JointId) -> f32 {
        self.skeleton.position(a).distance(self.skeleton.position(b))
    }

    /// From a joint's parent to it.
    pub fn bone(&self, joint: JointId) -> f32 {
        self.skeleton.parent(joint).map_or(0.0, |parent| self.distance(parent, joint))
    }

    /// The length of the longest path from a joint's parent down through it.
    pub fn length(&self, joint: JointId) -> f32 {
        self.bone(joint) + self.reach[joint.index()]
    }

    /// `top` and the joints of the longest path down from it.
    pub fn longest_path(&self, top: JointId) -> Vec<JointId> {
        let next = |&joint: &JointId| {
            self.children(joint).iter().copied().max_by(|&a, &b| self.length(a).total_cmp(&self.length(b)))
        };
        std::iter::successors(Some(top), next).collect()
    }

    /// The joints below `top`, down to and with `bottom`.
    pub fn path(&self, top: JointId, bottom: JointId) -> Vec<JointId> {
        let mut path: Vec<JointId> =
            self.skeleton.lineage(bottom).take_while(|&joint| joint != top).collect();
        path.reverse();
        path
    }

    /// The lowest joint from which both hang.
    pub fn fork(&self, mut a: JointId, mut b: JointId) -> Option<JointId> {
        while a != b {
            (a, b) = (a.min(b), self.skeleton.parent(a.max(b))?);
        }
        Some(a)
    }

    /// The joints below `top`, parents first.
    pub fn below(&self, top: JointId) -> Vec<JointId> {
        let mut joints = self.children(top).to_vec();
        let mut next = 0;
        while let Some(&joint) = joints.get(next) {
            joints.extend(self.children(joint));
            next += 1;
        }
        joints
    }
}
