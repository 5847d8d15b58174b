//! The parts of glTF's JSON that Akimbo reads, as loosely typed as exporters write them.
//!
//! Nothing here is validated: every index goes through [`item`].

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use crate::formats::limits;
use crate::{Error, Result};

/// Something that the specification forbids.
pub(super) fn damaged(cause: impl Into<String>) -> Error {
    Error::new(cause, "export the file again; the Khronos glTF validator lists all that is wrong with it")
}

/// Follows an index into a list of `kind`, such as "node".
pub(super) fn item<'a, T>(list: &'a [T], index: usize, kind: &str) -> Result<&'a T> {
    list.get(index).ok_or_else(|| damaged(format!("there is no {kind} {index}; the file has {}", list.len())))
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Root {
    pub asset: Asset,
    pub scene: usize,
    pub scenes: Vec<Scene>,
    pub nodes: Vec<Node>,
    pub skins: Vec<Skin>,
    pub meshes: Vec<Mesh>,
    pub materials: Vec<Material>,
    pub textures: Vec<Texture>,
    pub images: Vec<Image>,
    pub animations: Vec<Animation>,
    pub accessors: Vec<Accessor>,
    pub buffer_views: Vec<View>,
    pub buffers: Vec<Buffer>,
    pub extensions: Value,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub(super) struct Asset {
    pub version: String,
    pub copyright: Option<String>,
    pub generator: Value,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub(super) struct Scene {
    pub nodes: Vec<usize>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub(super) struct Node {
    pub name: Option<String>,
    pub children: Vec<usize>,
    pub matrix: Option<[f32; 16]>,
    pub translation: Option<[f32; 3]>,
    pub rotation: Option<[f32; 4]>,
    pub scale: Option<[f32; 3]>,
    pub mesh: Option<usize>,
    pub skin: Option<usize>,
    pub weights: Option<Vec<f32>>,
    pub extras: Value,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Skin {
    pub joints: Vec<usize>,
    pub inverse_bind_matrices: Option<usize>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub(super) struct Mesh {
    pub name: Option<String>,
    pub primitives: Vec<Primitive>,
    pub weights: Vec<f32>,
    pub extras: Value,
}

/// Accessors, by names such as `POSITION`.
pub(super) type Attributes = BTreeMap<String, usize>;

#[derive(Deserialize, Default)]
#[serde(default)]
pub(super) struct Primitive {
    pub attributes: Attributes,
    pub indices: Option<usize>,
    pub material: Option<usize>,
    pub mode: Option<u32>,
    pub targets: Vec<Attributes>,
    pub extensions: Value,
    pub extras: Value,
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Material {
    pub name: Option<String>,
    pub pbr_metallic_roughness: Surface,
    pub emissive_factor: [f32; 3],
    pub emissive_texture: Option<TextureUse>,
    pub alpha_mode: String,
    pub alpha_cutoff: Option<f32>,
    pub double_sided: bool,
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Surface {
    pub base_color_factor: Option<[f32; 4]>,
    pub base_color_texture: Option<TextureUse>,
    pub metallic_factor: Option<f32>,
    pub roughness_factor: Option<f32>,
    pub metallic_roughness_texture: Option<TextureUse>,
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct TextureUse {
    pub index: usize,
    pub tex_coord: u64,
    pub extensions: Value,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub(super) struct Texture {
    pub source: Option<usize>,
    pub extensions: Value,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Image {
    pub uri: Option<String>,
    pub buffer_view: Option<usize>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub(super) struct Animation {
    pub name: Option<String>,
    pub channels: Vec<Channel>,
    pub samplers: Vec<Sampler>,
    pub extras: Value,
}

#[derive(Deserialize)]
pub(super) struct Channel {
    pub sampler: usize,
    pub target: ChannelTarget,
}

#[derive(Deserialize)]
pub(super) struct ChannelTarget {
    pub node: Option<usize>,
    pub path: String,
}

#[derive(Deserialize)]
pub(super) struct Sampler {
    pub input: usize,
    pub output: usize,
    pub interpolation: Option<String>,
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Accessor {
    pub buffer_view: Option<usize>,
    pub byte_offset: usize,
    pub component_type: u32,
    pub normalized: bool,
    pub count: usize,
    #[serde(rename = "type")]
    pub shape: String,
    pub min: Vec<f32>,
    pub max: Vec<f32>,
    pub sparse: Option<Sparse>,
}

#[derive(Deserialize)]
pub(super) struct Sparse {
    pub count: usize,
    pub indices: SparseList,
    pub values: SparseList,
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct SparseList {
    pub buffer_view: usize,
    pub byte_offset: usize,
    /// Of indices only.
    pub component_type: u32,
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct View {
    pub buffer: usize,
    pub byte_offset: usize,
    pub byte_length: usize,
    pub byte_stride: Option<usize>,
    pub extensions: BTreeMap<String, Value>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub(super) struct Buffer {
    pub uri: Option<String>,
    pub extensions: BTreeMap<String, Value>,
}

/// An index that an extension holds.
pub(super) fn index_in(value: &Value) -> Option<usize> {
    usize::try_from(value.as_u64()?).ok()
}

impl Root {
    pub fn node_name(&self, node: usize) -> String {
        let name = self.nodes.get(node).and_then(|node| node.name.clone());
        name.filter(|name| !name.is_empty()).unwrap_or_else(|| format!("node {node}"))
    }

    /// The names of the morph targets of a node's mesh.
    pub fn target_names(&self, node: usize) -> Result<Vec<String>> {
        item(&self.nodes, node, "node")?.mesh.map(|mesh| item(&self.meshes, mesh, "mesh")).transpose()?;
        let names =
            (0..=limits::MORPHS).map_while(|target| self.target_name(node, target)).collect::<Vec<_>>();
        if names.len() > limits::MORPHS {
            return Err(limits::over(limits::MORPHS, "morph targets"));
        }
        Ok(names)
    }

    /// The weights that a node's morph targets were saved with. Those that the list stops short of have none.
    pub fn saved_weights(&self, node: usize) -> Result<&[f32]> {
        let node = item(&self.nodes, node, "node")?;
        let Some(mesh) = node.mesh else { return Ok(&[]) };
        let weights = node.weights.as_ref().unwrap_or(&item(&self.meshes, mesh, "mesh")?.weights);
        match weights.iter().find(|weight| weight.abs() > limits::MORPH_WEIGHT) {
            Some(weight) => Err(damaged(format!("a morph target has the weight {weight}"))),
            None => Ok(weights),
        }
    }

    /// One without a name is called after the node.
    pub fn target_name(&self, node: usize, target: usize) -> Option<String> {
        let mesh = self.meshes.get(self.nodes.get(node)?.mesh?)?;
        let holder = mesh.primitives.iter().find(|primitive| target < primitive.targets.len())?;
        // Exporters of VRM 0.x put the names on the primitives.
        let given = [&mesh.extras, &holder.extras].map(|extras| extras["targetNames"][target].as_str());
        Some(
            given[0].or(given[1]).map_or_else(|| format!("{}.{target}", self.node_name(node)), str::to_owned),
        )
    }

    /// Whether Akimbo or its cast's builder wrote it, so that it stands in model space whatever its size.
    pub fn is_akimbos(&self) -> bool {
        self.asset.generator.as_str().is_some_and(|generator| generator.starts_with("Akimbo"))
    }
}
