//! From a host's nodes to a character's joints, and back.
//!
//! Most joints are a node as it is. But the reader may have added one on top that stands the rig upright, shifted some to
//! set it on the floor, and hung others on new parents.

use glam::{Affine3A, Vec3};

use super::Handedness;
use crate::Character;
use crate::rig::{JointId, Transform};

#[derive(Debug)]
pub(super) struct Links {
    node_count: usize,
    handedness: Handedness,
    /// By joint.
    joints: Vec<Link>,
    /// Every joint, after its parent in the host. Empty unless some are rehung.
    host_order: Vec<JointId>,
}

#[derive(Debug)]
struct Link {
    /// With none, the joint stays at `rest`.
    node: Option<usize>,
    rest: Transform,
    /// What the joint's translation has more than the node's.
    grounding: Vec3,
    parent: Option<JointId>,
    host_parent: Option<JointId>,
}

impl Links {
    /// The first `node_count` nodes of the character's file are the host's.
    pub fn new(character: &Character, node_count: usize, handedness: Handedness) -> Self {
        let (skeleton, origin) = (character.skeleton(), &character.data().origin);
        let link = |id: JointId| {
            let (rest, parent) = (skeleton.joint(id).rest, skeleton.parent(id));
            Link { node: None, rest, grounding: Vec3::ZERO, parent, host_parent: parent }
        };
        let mut joints: Vec<Link> = skeleton.ids().map(link).collect();
        for (number, node) in origin.nodes[..node_count].iter().enumerate() {
            if let Some(link) = node.joint.map(|joint| &mut joints[joint.index()]) {
                (link.node, link.grounding) = (Some(number), node.grounding);
            }
        }
        origin.parents.iter().for_each(|&(joint, parent)| joints[joint.index()].host_parent = parent);
        let mut host_order: Vec<JointId> = skeleton.ids().filter(|_| !origin.parents.is_empty()).collect();
        let depth = |&joint: &JointId| {
            std::iter::successors(Some(joint), |joint| joints[joint.index()].host_parent).count()
        };
        host_order.sort_by_cached_key(depth);
        Self { node_count, handedness, joints, host_order }
    }

    pub fn node_count(&self) -> usize {
        self.node_count
    }

    /// From the space that the topmost nodes are in to model space.
    pub fn upright(&self) -> Affine3A {
        self.joints
            .first()
            .filter(|top| top.node.is_none())
            .map_or(Affine3A::IDENTITY, |top| top.rest.to_affine())
    }

    pub fn node(&self, joint: JointId) -> Option<usize> {
        self.joints[joint.index()].node
    }

    /// Each joint's local transform in a pose of the `nodes`. `model` is room for a matrix a joint.
    pub fn joints(&self, nodes: &[Transform], model: &mut [Affine3A]) -> impl Iterator<Item = Transform> {
        let in_host = |link: &Link| match link.node.map(|node| self.handedness.transform(nodes[node])) {
            Some(local) => Transform { translation: local.translation + link.grounding, ..local },
            None => link.rest,
        };
        for joint in &self.host_order {
            let link = &self.joints[joint.index()];
            model[joint.index()] = matrix(model, link.host_parent) * in_host(link).to_affine();
        }
        self.joints.iter().enumerate().map(move |(joint, link)| match link.parent == link.host_parent {
            true => in_host(link),
            false => relative(model, joint, link.parent).unwrap_or(link.rest),
        })
    }

    /// Writes the joints of a solved frame, as `locals` and in `model` space, into their nodes.
    pub fn write(
        &self,
        locals: impl Iterator<Item = Transform>,
        model: &[Affine3A],
        nodes: &mut [Transform],
    ) {
        for ((joint, link), local) in self.joints.iter().enumerate().zip(locals) {
            let is_rehung = link.parent != link.host_parent;
            let local = if is_rehung { relative(model, joint, link.host_parent) } else { Some(local) };
            if let Some((node, local)) = link.node.zip(local) {
                let translation = local.translation - link.grounding;
                nodes[node] = self.handedness.transform(Transform { translation, ..local });
            }
        }
    }
}

fn matrix(model: &[Affine3A], joint: Option<JointId>) -> Affine3A {
    joint.map_or(Affine3A::IDENTITY, |joint| model[joint.index()])
}

/// `None` if either is scaled to nothing.
fn relative(model: &[Affine3A], joint: usize, parent: Option<JointId>) -> Option<Transform> {
    Some(Transform::from_affine(matrix(model, parent).inverse() * model[joint]))
        .filter(|local| local.is_finite())
}
