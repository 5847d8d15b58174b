//! The skinned mesh that a clip's file holds beside its motion.

use std::fmt;
use std::sync::{Arc, OnceLock};

use glam::Vec3;

use super::{Body, Material, Mesh, Section};
use crate::rig::Skeleton;

/// Only its shape is kept, since a game may hold hundreds of clips. All takes of a file share it.
pub struct ClipMesh {
    pub name: String,
    pub credit: Option<String>,
    pub skeleton: Arc<Skeleton>,
    pub meshes: Vec<Arc<Mesh>>,
    pub points: Vec<Vec3>,
    /// Built when it is first wanted. `None` unless the mesh is a humanoid's.
    pub(crate) body: OnceLock<Option<Body>>,
}

impl ClipMesh {
    pub(crate) fn new(
        name: String,
        credit: Option<String>,
        skeleton: Arc<Skeleton>,
        meshes: Vec<Mesh>,
        points: Vec<Vec3>,
    ) -> Self {
        let bare = |mesh: Mesh| {
            let section = Section { triangles: mesh.triangles().collect(), material: Material::clay() };
            let Mesh { name, positions, influences, all_weights, points, .. } = mesh;
            let sections = vec![section];
            Arc::new(Mesh { name, positions, influences, all_weights, points, sections, ..Mesh::default() })
        };
        Self {
            name,
            credit,
            skeleton,
            meshes: meshes.into_iter().map(bare).collect(),
            points,
            body: OnceLock::new(),
        }
    }
}

impl fmt::Debug for ClipMesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ClipMesh").field(&self.name).finish()
    }
}
