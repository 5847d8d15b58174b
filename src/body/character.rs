//! A rigged mesh with its sliders and wardrobe: everything that its bodies share.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;

use super::{Garment, Mesh, Shape, Slider, TargetRule};
use crate::Result;
use crate::rig::Skeleton;

/// Reads a garment, given one of the wardrobe's names or a file's path, and ties it to the character.
pub(crate) type GarmentSource = Box<dyn Fn(&str, &CharacterData) -> Result<Garment> + Send + Sync>;

/// A character as an importer describes it, in its neutral shape.
pub(crate) struct CharacterData {
    pub name: String,
    /// The rest pose is the pose in which the meshes are bound.
    pub skeleton: Arc<Skeleton>,
    /// What targets move: the meshes' welded vertices, and helpers that joints and garments refer to.
    pub points: Vec<Vec3>,
    /// For each joint, the points whose mean movement it follows. With none, it moves with its parent.
    pub joint_points: Vec<Vec<u32>>,
    pub meshes: Vec<Arc<Mesh>>,
    pub sliders: Vec<Slider>,
    /// Each adds to `points`. With every slider at its default, the sum is the neutral shape.
    pub targets: Vec<TargetRule>,
    /// Named shapes, besides `neutral`.
    pub presets: BTreeMap<String, Shape>,
    /// The names that `garments` knows.
    pub wardrobe: Vec<String>,
    pub garments: GarmentSource,
    /// Whose work the character is, for pictures and baked files.
    pub credit: Option<String>,
    pub warnings: Vec<String>,
}

/// A rigged mesh with its sliders, wardrobe and slots. Cloning is cheap, and shares them.
#[derive(Clone)]
pub struct Character(Arc<CharacterData>);
