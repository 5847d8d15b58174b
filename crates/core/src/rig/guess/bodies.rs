//! Finds the bodies in a skeleton that holds more than one.

use super::{doubts, guess_roles};
use crate::rig::{JointId, Role, Roles, Side, Skeleton};

/// A branch with fewer ends cannot hold a head and two arms.
const FEWEST_ENDS: usize = 3;
/// Roles are guessed for at most this many times the skeleton's joints, which bounds the work on any skeleton.
const PASSES: usize = 8;

pub(crate) struct Figure {
    /// The highest joint that carries it and no other.
    pub top: JointId,
    pub roles: Roles,
}

/// Two or more, or else none. Joints that are `aside` do not count.
pub(crate) fn figures(skeleton: &Skeleton, aside: &[bool]) -> Vec<Figure> {
    let (mut ends, mut branches) = (vec![0; skeleton.len()], vec![Vec::new(); skeleton.len()]);
    let mut roots = Vec::new();
    for joint in skeleton.ids().rev().filter(|joint| !aside[joint.index()]) {
        let (own, parent) = (ends[joint.index()].max(1), skeleton.parent(joint));
        parent.inspect(|parent| ends[parent.index()] += own);
        if own >= FEWEST_ENDS {
            parent.map_or(&mut roots, |parent| &mut branches[parent.index()]).insert(0, joint);
        }
    }
    Search { skeleton, aside, branches: &branches, budget: PASSES * skeleton.len() }.among(&roots)
}

struct Search<'a> {
    skeleton: &'a Skeleton,
    aside: &'a [bool],
    /// For each joint, the children that are large enough.
    branches: &'a [Vec<JointId>],
    budget: usize,
}

impl Search<'_> {
    fn among(&mut self, siblings: &[JointId]) -> Vec<Figure> {
        let mut found = Vec::new();
        for &top in siblings {
            let inner = self.among(&self.branches[top.index()]);
            if inner.is_empty() && siblings.len() > 1 {
                found.extend(self.figure(top));
            }
            found.extend(inner);
        }
        if found.len() > 1 { found } else { Vec::new() }
    }

    fn figure(&mut self, top: JointId) -> Option<Figure> {
        let mut joints = self.skeleton.subtree(top);
        joints.retain(|joint| !self.aside[joint.index()]);
        self.budget = self.budget.checked_sub(joints.len())?;
        let alone = self.skeleton.only(&joints).ok()?;
        let guessed = guess_roles(&alone);
        // Any tree has branches that mirror each other, and to leave one out as another person takes more.
        if !doubts(&alone.with_roles(guessed.clone()), false).is_empty() {
            return None;
        }
        let roles: Roles = guessed.iter().map(|(role, joint)| (role, joints[joint.index()])).collect();
        let has_arm = |side| Role::arm(side).into_iter().any(|role| roles.get(role).is_some());
        (roles.get(Role::Hips).is_some() && Side::BOTH.into_iter().all(has_arm))
            .then_some(Figure { top, roles })
    }
}
