//! FBX's many kinds of material as glTF's one, with the textures that can be found.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::body::Material;
use crate::formats::gltf::{Beside, Builder, Usage};
use crate::formats::{file, picture};

pub(super) struct Materials<'a> {
    /// Where exporters put textures, from the file's own folder.
    folders: [PathBuf; 4],
    beside: Beside<'a>,
    /// Indices in the GLB, by ufbx's numbers.
    materials: BTreeMap<u32, usize>,
    /// By the file that each names: its index, and whether its image was found.
    textures: BTreeMap<String, (usize, bool)>,
}

impl<'a> Materials<'a> {
    pub fn new(path: &Path, beside: Beside<'a>) -> Self {
        let folders = ["", "textures", "Textures", &format!("{}.fbm", file::stem(path))].map(PathBuf::from);
        Self { folders, beside, materials: BTreeMap::new(), textures: BTreeMap::new() }
    }

    /// Returns its index, adding it when it is first met.
    pub fn add(&mut self, glb: &mut Builder, source: &ufbx::Material) -> usize {
        if let Some(&known) = self.materials.get(&source.element.typed_id) {
            return known;
        }
        let entry = self.entry(glb, source);
        *self.materials.entry(source.element.typed_id).or_insert(glb.push("materials", entry))
    }

    fn entry(&mut self, glb: &mut Builder, source: &ufbx::Material) -> Value {
        let (pbr, plain) = (&source.pbr, Material::plain("", [0.6; 3]));
        let [red, green, blue] = color(&pbr.base_color).unwrap_or([plain.color[0]; 3]);
        // A Phong material's shine and reflection say little about these two.
        let factor = |map, usual| number(map).filter(|_| source.features.pbr.enabled).unwrap_or(usual);
        let mut entry = json!({
            "name": &*source.element.name,
            "pbrMetallicRoughness": {
                "baseColorFactor": [red, green, blue, 1.0],
                "metallicFactor": factor(&pbr.metalness, plain.metallic),
                "roughnessFactor": factor(&pbr.roughness, plain.roughness),
            },
        });
        if let Some((index, is_found)) = self.texture(glb, &pbr.base_color) {
            entry["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": index });
            // In FBX a texture stands in for the colour, which is then often left black.
            let grey = if is_found { 1.0 } else { plain.color[0] };
            entry["pbrMetallicRoughness"]["baseColorFactor"] = json!([grey, grey, grey, 1.0]);
        }
        if let Some((index, true)) = self.texture(glb, &pbr.normal_map) {
            entry["normalTexture"] = json!({ "index": index });
        }
        if let Some(glow) = color(&pbr.emission_color).filter(|_| pbr.emission_color.texture.is_none()) {
            entry["emissiveFactor"] =
                json!(glow.map(|one| one * number(&pbr.emission_factor).unwrap_or(1.0)));
        }
        if pbr.opacity.texture.is_some() || source.fbx.transparency_color.texture.is_some() {
            entry["alphaMode"] = json!("MASK");
            entry["doubleSided"] = json!(true);
        }
        entry
    }

    /// An image that cannot be had stays a name, so that the glTF reader warns of it.
    fn texture(&mut self, glb: &mut Builder, map: &ufbx::MaterialMap) -> Option<(usize, bool)> {
        let texture = map.texture.as_deref()?;
        let texture = texture.file_textures.first().map_or(texture, |file| file);
        let given = [&texture.relative_filename, &texture.filename, &texture.absolute_filename];
        let path = given.into_iter().find(|name| !name.is_empty())?.replace('\\', "/");
        if let Some(&known) = self.textures.get(&path) {
            return Some(known);
        }
        let name = path.rsplit('/').next().unwrap_or(&path);
        let embedded = (!texture.content.is_empty()).then(|| texture.content.to_vec());
        let found =
            embedded.and_then(|bytes| picture::portable(name, bytes).ok()).or_else(|| self.find(&path, name));
        let image = match &found {
            Some((kind, bytes)) => {
                json!({ "name": name, "mimeType": kind, "bufferView": glb.view(bytes.iter().copied(), Usage::Other) })
            }
            None => json!({ "uri": utf8_percent_encode(name, NON_ALPHANUMERIC).to_string() }),
        };
        let source = glb.push("images", image);
        let added = (glb.push("textures", json!({ "source": source })), found.is_some());
        self.textures.insert(path, added);
        Some(added)
    }

    /// A path in an FBX file is seldom true off the artist's own disk, so the bare name is tried too.
    fn find(&self, path: &str, name: &str) -> Option<(&'static str, Vec<u8>)> {
        let names = [PathBuf::from(name), Path::new(name).with_extension("png")];
        let near = names.iter().flat_map(|name| self.folders.iter().map(move |folder| folder.join(name)));
        let mut places =
            std::iter::once(path.to_owned()).chain(near.map(|near| near.to_string_lossy().into()));
        places.find_map(|place| picture::portable(&place, (self.beside)(Path::new(&place)).ok()?).ok())
    }
}

fn color(map: &ufbx::MaterialMap) -> Option<[f32; 3]> {
    let ufbx::Vec4 { x, y, z, .. } = map.value_vec4;
    let color = [x, y, z].map(|one| one.clamp(0.0, 1.0) as f32);
    (map.has_value && color.iter().all(|one| one.is_finite())).then_some(color)
}

fn number(map: &ufbx::MaterialMap) -> Option<f32> {
    color(map).map(|[first, ..]| first)
}
