//! What a character's file held that Akimbo has no use for, but that a bake must give back.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::Vec2;
use serde_json::Value;

use super::{SlotEdits, Texture};
use crate::rig::{JointId, Transform};

/// Meshes are known by name here, so a reader may drop them, or make garments of them, afterwards.
/// The default is for a file that held nothing more.
#[derive(Default)]
pub struct Origin {
    /// The nodes that are not joints, parents first.
    pub nodes: Vec<Node>,
    pub meshes: Vec<MeshNotes>,
    /// The joints that are played on other parents than the file's, each with the file's.
    pub parents: Vec<(JointId, JointId)>,
    /// The joints that the file's skins list. Empty stands for all.
    pub skinned: BTreeSet<JointId>,
    /// The `extras` of joints.
    pub extras: BTreeMap<JointId, Value>,
    /// By the index that the JSON of the meshes' materials gives.
    pub textures: BTreeMap<usize, Image>,
    /// The slots that an earlier bake left in it.
    pub slots: SlotEdits,
}

#[derive(Clone, Copy, PartialEq)]
pub enum NodeRef {
    Joint(JointId),
    /// An index among the origin's nodes.
    Node(usize),
}

/// A socket, a group, or the holder of a mesh.
pub struct Node {
    pub name: String,
    pub parent: Option<NodeRef>,
    pub local: Transform,
    pub extras: Value,
}

pub struct MeshNotes {
    /// The [`Mesh`](super::Mesh)'s name, which is its node's.
    pub name: String,
    /// The name of the mesh itself, if it had one.
    pub own_name: Option<String>,
    pub place: NodeRef,
    /// Otherwise it moves with its node.
    pub is_skinned: bool,
    /// Each set of texture coordinates as it was stored, with an item for each vertex.
    pub uv_sets: Vec<Vec<Vec2>>,
    /// For each section, its glTF material, or null.
    pub materials: Vec<Value>,
}

pub struct Image {
    pub name: Option<String>,
    pub texture: Arc<Texture>,
    /// A glTF sampler, or null.
    pub sampler: Value,
}
