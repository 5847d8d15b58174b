//! A glTF mesh in the making, whose primitives share their vertices.

use std::collections::BTreeMap;

use gltf::json::mesh::{MorphTarget, Primitive, Semantic};
use gltf::json::validation::Checked::{self, Valid};
use gltf::json::{Accessor, Index, Material, Mesh};
use serde_json::json;

use super::builder::{Builder, Component, Usage, to_extras};
use crate::Result;

/// Attributes and morph targets come first, and then the primitives.
#[derive(Default)]
pub struct MeshBuilder {
    pub attributes: BTreeMap<Checked<Semantic>, Index<Accessor>>,
    targets: Vec<MorphTarget>,
    target_names: Vec<String>,
    weights: Vec<f32>,
    pub primitives: Vec<Primitive>,
}

impl MeshBuilder {
    /// An attribute with no rows is left out.
    pub fn attribute<T: Component, const N: usize>(
        &mut self,
        glb: &mut Builder,
        semantic: Semantic,
        rows: &[[T; N]],
    ) -> Result<()> {
        let usage = match semantic {
            Semantic::Positions => Usage::Positions,
            Semantic::Joints(_) => Usage::Joints,
            _ => Usage::Vertices,
        };
        if !rows.is_empty() {
            self.attributes.insert(Valid(semantic), glb.rows(rows, usage)?);
        }
        Ok(())
    }

    /// A morph target, and the weight that it is saved with.
    pub fn target(&mut self, name: &str, shifts: Index<Accessor>, weight: f32) {
        self.targets.push(MorphTarget { positions: Some(shifts), normals: None, tangents: None });
        self.target_names.push(name.to_owned());
        self.weights.push(weight);
    }

    /// Of triangles.
    pub fn primitive(&mut self, indices: Option<Index<Accessor>>, material: Option<Index<Material>>) {
        let targets = Some(self.targets.clone()).filter(|targets| !targets.is_empty());
        let (attributes, mode) = (self.attributes.clone(), Checked::default());
        self.primitives.push(Primitive {
            attributes,
            targets,
            indices,
            material,
            mode,
            extensions: None,
            extras: None,
        });
    }

    pub fn finish(self, glb: &mut Builder, name: Option<&str>) -> Index<Mesh> {
        glb.root.push(Mesh {
            name: name.map(str::to_owned),
            primitives: self.primitives,
            weights: Some(self.weights).filter(|weights| weights.iter().any(|&weight| weight != 0.0)),
            extras: to_extras(&json!({ "targetNames": self.target_names }))
                .filter(|_| !self.targets.is_empty()),
            extensions: None,
        })
    }
}
