//! Morph targets' names, and the weights that they were saved with.

use std::collections::BTreeMap;

use glam::Vec3;

use super::Document;
use super::json::{damaged, item, node_name, parse_extras};
use crate::Result;
use crate::body::Mesh;
use crate::formats::limits;
use crate::map::map_of;

/// For each of a mesh's targets, its name if the file gives one.
pub(super) fn given_names(mesh: &gltf::json::Mesh) -> Vec<Option<String>> {
    let (extras, mut names) = (parse_extras(&mesh.extras), Vec::new());
    for primitive in &mesh.primitives {
        // Exporters of VRM 0.x put the names on the primitives.
        let lists = [&extras["targetNames"], &parse_extras(&primitive.extras)["targetNames"]];
        let name = |target: usize| lists.iter().find_map(|list| list[target].as_str()).map(str::to_owned);
        names.extend((names.len()..primitive.targets.as_ref().map_or(0, Vec::len)).map(name));
    }
    names
}

impl Document<'_> {
    /// The names of the morph targets of a node's mesh.
    pub(super) fn target_names(&self, node: usize) -> Result<Vec<String>> {
        let Some(mesh) = self.json.nodes[node].mesh else { return Ok(Vec::new()) };
        let count = item(&self.given_names, mesh.value(), "mesh")?.len();
        if count > limits::MORPHS {
            return Err(limits::over(limits::MORPHS, "morph targets"));
        }
        Ok((0..count).filter_map(|target| self.target_name(node, target)).collect())
    }

    /// One without a name is called after the node.
    pub(super) fn target_name(&self, node: usize, target: usize) -> Option<String> {
        let given = self.given_names.get(self.json.nodes.get(node)?.mesh?.value())?.get(target)?;
        Some(given.clone().unwrap_or_else(|| format!("{}.{target}", node_name(&self.json, node))))
    }

    /// The weights that a node's morph targets were saved with. Those that the list stops short of have none.
    pub(super) fn saved_weights(&self, node: usize) -> Result<&[f32]> {
        let node = &self.json.nodes[node];
        let Some(mesh) = node.mesh else { return Ok(&[]) };
        let mesh = item(&self.json.meshes, mesh.value(), "mesh")?;
        let weights = node.weights.as_deref().or(mesh.weights.as_deref()).unwrap_or_default();
        match weights.iter().find(|weight| weight.abs() > limits::MORPH_WEIGHT) {
            Some(weight) => Err(damaged(format!("a morph target has the weight {weight}"))),
            None => Ok(weights),
        }
    }
}

/// By name, those that are not 0. Clips and sliders move all targets of one name together, so they start together too.
pub(super) fn saved_shape(
    document: &Document,
    nodes: impl Iterator<Item = usize>,
    warnings: &mut Vec<String>,
) -> Result<BTreeMap<String, f32>> {
    let mut all: BTreeMap<String, Vec<f32>> = BTreeMap::new();
    for node in nodes {
        let weights = document.saved_weights(node)?.iter().copied().chain(std::iter::repeat(0.0));
        document
            .target_names(node)?
            .into_iter()
            .zip(weights)
            .for_each(|(name, weight)| all.entry(name).or_default().push(weight));
    }
    let first = |(name, weights): (String, Vec<f32>)| {
        let weight = *weights.iter().find(|&&weight| weight != 0.0)?;
        if weights.iter().any(|&other| other != weight) {
            warnings.push(format!(
                "meshes have the morph target `{name}` at different weights; all take {weight}"
            ));
        }
        Some((name, weight))
    };
    Ok(map_of(all.into_iter().filter_map(first)))
}

/// Moves a mesh and its points into the shape that every viewer shows: with its morph targets at their saved weights.
pub(super) fn take_saved_shape(mesh: &mut Mesh, saved: &BTreeMap<String, f32>, points: &mut [Vec3]) {
    if mesh.morphs.iter().all(|morph| !saved.contains_key(&morph.name)) {
        return;
    }
    let mut positions = mesh.positions.clone();
    for morph in &mut mesh.morphs {
        morph.saved = saved.get(&morph.name).copied().unwrap_or(0.0);
        morph.shifts.iter().for_each(|&(vertex, shift)| positions[vertex as usize] += shift * morph.saved);
    }
    mesh.points.iter().zip(&positions).for_each(|(&point, &position)| points[point as usize] = position);
    if !mesh.normals.is_empty() {
        mesh.normals = mesh.normals_at(&positions);
    }
    mesh.positions = positions;
}
