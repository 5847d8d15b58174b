//! A character that another engine draws and animates. The host gives its nodes and meshes once, and each frame a pose;
//! it gets a pose back. All of that is in the host's own order, units and axes.

mod body;
mod builder;
mod corrector;
mod links;
mod mesh;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};

pub use self::body::HostBody;
pub use self::builder::HostRigBuilder;
pub use self::corrector::Corrector;
use self::links::Links;
use self::mesh::MeshLink;
pub use self::mesh::{HostGeometry, HostMesh, HostMorph};
use crate::Character;
use crate::rig::Transform;

/// A host's nodes and meshes, and the [`Character`] that they make. Cloning is cheap.
#[derive(Debug, Clone)]
pub struct HostRig(Arc<RigData>);

#[derive(Debug)]
struct RigData {
    character: Character,
    handedness: Handedness,
    links: Links,
    meshes: Vec<MeshLink>,
}

impl HostRig {
    pub fn character(&self) -> &Character {
        &self.0.character
    }

    /// How many transforms a pose of it has.
    pub fn node_count(&self) -> usize {
        self.0.links.node_count()
    }

    /// The node that is the joint of this name or VRM role.
    pub fn node(&self, joint: &str) -> Option<usize> {
        self.0.links.node(self.character().joint(joint).ok()?)
    }
}

/// Takes a left-handed host's numbers to right-handed ones, and back, by mirroring X.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Handedness {
    Right,
    Left,
}

impl Handedness {
    fn mirror(self) -> Vec3 {
        Vec3::new(if self == Self::Left { -1.0 } else { 1.0 }, 1.0, 1.0)
    }

    fn vector(self, vector: [f32; 3]) -> [f32; 3] {
        (Vec3::from(vector) * self.mirror()).into()
    }

    fn matrix(self, matrix: Affine3A) -> Affine3A {
        let mirror = Affine3A::from_scale(self.mirror());
        mirror * matrix * mirror
    }

    #[inline]
    fn transform(self, local: Transform) -> Transform {
        if self == Self::Right {
            return local;
        }
        let [x, y, z, w] = local.rotation.to_array();
        let translation = local.translation * self.mirror();
        Transform { translation, rotation: Quat::from_xyzw(x, -y, -z, w), ..local }
    }
}
