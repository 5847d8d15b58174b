//! The file's nodes, checked to be a forest and put in an order that has parents first.

use glam::{Affine3A, Mat4, Quat, Vec3, Vec4};
use gltf::json::{Index, Node, Root, Scene};

use super::json::{damaged, item, node_name};
use crate::Result;
use crate::formats::limits;
use crate::rig::{Transform, parents_first};

/// Each list but `order` is indexed by node.
pub(super) struct NodeTree {
    /// Every node after its parent, and otherwise as near to the file's order as can be.
    pub order: Vec<usize>,
    pub parents: Vec<Option<usize>>,
    /// Where each node stands when no animation moves it.
    pub locals: Vec<Transform>,
    /// Whether the node is part of the scene that the file opens on.
    pub shown: Vec<bool>,
}

impl NodeTree {
    pub fn new(json: &Root) -> Result<Self> {
        let parents = find_parents(json)?;
        let order = parents_first(&parents)
            .map_err(|node| damaged(format!("the parents of `{}` form a loop", node_name(json, node))))?;
        let mut depths = vec![1; parents.len()];
        for &node in &order {
            depths[node] += parents[node].map_or(0, |parent| depths[parent]);
            limits::at_most(depths[node], limits::NESTING, "levels of nodes")?;
        }
        let scene = default_scene(json);
        let mut shown = vec![scene.is_none(); parents.len()];
        for root in scene.iter().flat_map(|scene| &scene.nodes).map(Index::value) {
            item(&json.nodes, root, "node")?;
            shown[root] = true;
        }
        for &node in &order {
            shown[node] |= parents[node].is_some_and(|parent| shown[parent]);
        }
        Ok(Self { order, parents, locals: json.nodes.iter().map(local).collect(), shown })
    }

    /// Takes each node's local transform to the scene's space.
    pub fn to_world(&self, locals: &[Transform]) -> Vec<Affine3A> {
        let mut world = vec![Affine3A::IDENTITY; locals.len()];
        for &node in &self.order {
            let local = locals[node].to_affine();
            world[node] = self.parents[node].map_or(local, |parent| world[parent] * local);
        }
        world
    }
}

/// The scene that the file opens on.
pub(super) fn default_scene(json: &Root) -> Option<&Scene> {
    json.get(json.scene.unwrap_or(Index::new(0)))
}

/// Leaves a rotation that is already of unit length exactly as it was stored.
pub(super) fn unit_rotation(stored: [f32; 4]) -> Quat {
    const ROUNDING: f32 = 1e-5;
    let stored = Vec4::from_array(stored);
    let is_unit = (stored.length() - 1.0).abs() < ROUNDING;
    Quat::from_vec4(if is_unit { stored } else { stored.normalize_or(Vec4::W) })
}

fn find_parents(json: &Root) -> Result<Vec<Option<usize>>> {
    let mut parents = vec![None; json.nodes.len()];
    for (parent, node) in json.nodes.iter().enumerate() {
        for child in node.children.iter().flatten().map(Index::value) {
            item(&json.nodes, child, "node")?;
            if parents[child].replace(parent).is_some() {
                return Err(damaged(format!("`{}` has two parents", node_name(json, child))));
            }
        }
    }
    Ok(parents)
}

fn local(node: &Node) -> Transform {
    match &node.matrix {
        Some(matrix) => Transform::from_affine(Affine3A::from_mat4(Mat4::from_cols_array(matrix))),
        None => Transform {
            translation: node.translation.map_or(Vec3::ZERO, Vec3::from_array),
            rotation: node.rotation.map_or(Quat::IDENTITY, |stored| unit_rotation(stored.0)),
            scale: node.scale.map_or(Vec3::ONE, Vec3::from_array),
        },
    }
}
