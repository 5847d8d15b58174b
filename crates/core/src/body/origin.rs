//! The file that a character or a garment came from. A bake is that file, changed only where the body differs.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, LazyLock};

use glam::{Affine3A, Vec3};
use gltf::json::accessor::ComponentType;
use serde_json::Value;

use super::{Material, SlotEdits};
use crate::Result;
use crate::rig::{JointId, Transform};

type Unpack = Box<dyn FnOnce() -> Result<Contents> + Send>;

/// Meshes are known by name here, so a reader may drop them, or make garments of them, afterwards.
/// The default is for a character that came from no glTF or FBX file.
pub struct Origin {
    /// The file's, for warnings.
    pub name: String,
    pub nodes: Vec<Node>,
    pub meshes: Vec<MeshNotes>,
    /// The joints that are played on other parents than the file's, each with the file's.
    pub parents: Vec<(JointId, Option<JointId>)>,
    /// Whether its joints were saved elsewhere than they rest: in a pose, or off the floor.
    pub is_posed: bool,
    /// The slots that an earlier bake left in it.
    pub slots: SlotEdits,
    /// Unpacked for the first bake, which most characters never see.
    pub contents: LazyLock<Result<Contents>, Unpack>,
}

impl Origin {
    pub fn contents(&self) -> Result<&Contents> {
        self.contents.as_ref().map_err(Clone::clone)
    }
}

impl Default for Origin {
    fn default() -> Self {
        Self {
            name: String::new(),
            nodes: Vec::new(),
            meshes: Vec::new(),
            parents: Vec::new(),
            is_posed: false,
            slots: SlotEdits::default(),
            contents: LazyLock::new(Box::new(|| Ok(Contents::default()))),
        }
    }
}

impl fmt::Debug for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Origin").field(&self.name).finish()
    }
}

/// One of the file's nodes.
pub struct Node {
    pub parent: Option<usize>,
    /// As it was saved.
    pub local: Transform,
    /// The joint that it became.
    pub joint: Option<JointId>,
    /// Where it stands in the rest pose of the skeleton that was read.
    pub model: Affine3A,
    /// What was added to its translation, to set the rig on the floor.
    pub grounding: Vec3,
}

/// A [`Mesh`](super::Mesh) as it was read.
pub struct MeshNotes {
    pub name: String,
    /// Those whose meshes it joins. A character's mesh has one.
    pub nodes: Vec<usize>,
    pub vertices: usize,
    /// By section.
    pub materials: Vec<Material>,
    /// The morph targets of one node after another, each with the weight that the positions hold.
    pub morphs: Vec<(String, f32)>,
}

/// All that a file holds, uncompressed, but for the motion of its joints.
#[derive(Default)]
pub struct Contents {
    /// Without its animations, and without the lists that say where data is stored.
    pub json: Value,
    /// Whether it is an FBX file's, and so Akimbo's own rendering of that.
    pub is_converted: bool,
    /// Each by the index that the JSON gives. The views are those that extensions name.
    pub accessors: BTreeMap<usize, Arc<Rows>>,
    pub views: BTreeMap<usize, Vec<u8>>,
    pub images: Vec<Arc<Image>>,
    pub takes: Vec<Take>,
    /// For each of the origin's meshes.
    pub layouts: Vec<Layout>,
    /// Of what could not be read.
    pub warnings: Vec<String>,
}

/// An accessor's data.
#[derive(Clone)]
pub struct Rows {
    pub width: usize,
    /// What the stored numbers stand for, row after row.
    pub numbers: Vec<f32>,
    pub component: ComponentType,
    pub normalized: bool,
    pub name: Option<String>,
    pub extras: Value,
}

impl Rows {
    pub fn new(width: usize, component: ComponentType, numbers: Vec<f32>) -> Self {
        Self { width, numbers, component, normalized: false, name: None, extras: Value::Null }
    }
}

#[derive(PartialEq)]
pub struct Image {
    pub media_type: String,
    pub bytes: Vec<u8>,
}

/// One of the file's animations.
pub struct Take {
    pub name: String,
    /// With only the channels that Akimbo does not play, such as a material's.
    pub json: Value,
    /// Seconds, where it has such channels.
    pub duration: Option<f32>,
}

/// Where in the file a mesh's vertices and triangles came from.
#[derive(Default)]
pub struct Layout {
    pub runs: Vec<Run>,
    /// By section.
    pub surfaces: Vec<Surface>,
}

/// Vertices that one or more primitives share.
pub struct Run {
    /// The first one's number in the mesh.
    pub start: usize,
    /// For each, from the space that it is stored in.
    pub to_model: Vec<Affine3A>,
    /// The first of those that use it.
    pub surface: usize,
}

/// A primitive of triangles.
pub struct Surface {
    pub mesh: usize,
    pub primitive: usize,
    pub run: usize,
    /// Which of the notes' morphs are its targets.
    pub morphs: std::ops::Range<usize>,
}
