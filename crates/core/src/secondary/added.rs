//! Joints that a body has beyond its character's, for what has none of its own to swing on.

use glam::{Affine3A, Quat, Vec3};

use crate::body::{Influence, Mesh};
use crate::rig::{JointId, Skeleton, Transform};

#[derive(Debug, Clone)]
pub struct AddedJoint {
    pub name: String,
    /// One of the character's. An engine that never keys the joint then shows much what the plain weights would.
    pub parent: JointId,
    /// In model space, at rest.
    pub at: Vec3,
    pub axes: Quat,
    /// What carries it where nothing swings.
    pub influence: Influence,
}

impl AddedJoint {
    pub(super) fn rigid(name: String, parent: JointId, at: Vec3) -> Self {
        Self { name, parent, at, axes: Quat::IDENTITY, influence: Influence::rigid(parent) }
    }

    /// In model space.
    pub fn rest(&self) -> Affine3A {
        Affine3A::from_rotation_translation(self.axes, self.at)
    }

    /// The same on its parent, in its body's skeleton.
    pub fn local(&self, skeleton: &Skeleton) -> Transform {
        Transform::from_affine(skeleton.rest_model()[self.parent.index()].inverse() * self.rest())
    }

    /// Its skinning matrix where nothing swings, given those of the character's joints.
    pub fn carried(&self, palette: &[Affine3A]) -> Affine3A {
        self.influence.blend(palette)
    }
}

/// Gives a `share` of a vertex to other joints, whose weights sum to 1.
pub(super) fn hand_over(
    mesh: &mut Mesh,
    vertex: usize,
    share: f32,
    to: impl Iterator<Item = (JointId, f32)>,
) {
    let kept = mesh.weights(vertex).map(|(joint, weight)| (joint, weight * (1.0 - share)));
    let influence = Influence::strongest(kept.chain(to.map(|(joint, weight)| (joint, weight * share))));
    set(mesh, vertex, influence);
}

pub(super) fn set(mesh: &mut Mesh, vertex: usize, influence: Option<Influence>) {
    let Some(influence) = influence else { return };
    mesh.influences[vertex] = influence;
    mesh.all_weights.get_mut(vertex).into_iter().for_each(Vec::clear);
}
