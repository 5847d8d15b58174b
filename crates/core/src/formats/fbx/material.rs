//! FBX's many kinds of material as glTF's one, with the textures that can be found.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use gltf::json::material::{self, NormalTexture, OcclusionTexture, StrengthFactor};
use gltf::json::texture::{Info, Sampler, WrappingMode};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Index, Texture};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::json;

use crate::body::{Alpha, Material};
use crate::formats::gltf::{Beside, Builder, untextured};
use crate::formats::{file, picture};

const SPECULAR: &str = "KHR_materials_specular";

pub(super) struct Materials<'a> {
    /// Where exporters put textures, from the file's own folder.
    folders: [PathBuf; 4],
    beside: Beside<'a>,
    /// Indices in the GLB, by ufbx's numbers.
    materials: BTreeMap<u32, Index<material::Material>>,
    /// By the file that each names: its index, and whether its image was found.
    textures: BTreeMap<String, (Index<Texture>, bool)>,
}

impl<'a> Materials<'a> {
    pub fn new(path: &Path, beside: Beside<'a>) -> Self {
        let folders = ["", "textures", "Textures", &format!("{}.fbm", file::stem(path))].map(PathBuf::from);
        Self { folders, beside, materials: BTreeMap::new(), textures: BTreeMap::new() }
    }

    /// Returns its index, adding it when it is first met.
    pub fn add(&mut self, glb: &mut Builder, source: &ufbx::Material) -> Index<material::Material> {
        if let Some(&known) = self.materials.get(&source.element.typed_id) {
            return known;
        }
        let entry = self.entry(glb, source);
        *self.materials.entry(source.element.typed_id).or_insert(glb.root.push(entry))
    }

    fn entry(&mut self, glb: &mut Builder, source: &ufbx::Material) -> material::Material {
        let (pbr, is_pbr) = (&source.pbr, source.features.pbr.enabled);
        let color_map = self.texture(glb, &pbr.base_color);
        let mut found =
            |map| self.texture(glb, map).filter(|&(_, is_found)| is_found).map(|(index, _)| index);
        let [normal, glow, occlusion, specular] =
            [&pbr.normal_map, &pbr.emission_color, &pbr.ambient_occlusion, &pbr.specular_color]
                .map(&mut found);
        // A Phong material's shine and reflection say little about these two.
        let [rough, metal] = [&pbr.roughness, &pbr.metalness].map(|map| is_pbr.then(|| found(map)).flatten());
        let factor = |map: &ufbx::MaterialMap| number(map).filter(|_| is_pbr && map.texture.is_none());

        // In FBX a texture stands in for the colour, which is then often left black.
        let base = color_map.map_or(color(&pbr.base_color), |(_, is_found)| is_found.then_some([1.0; 3]));
        let mut plain = Material::plain(&source.element.name, base.unwrap_or(Material::GREY));
        plain.metallic = factor(&pbr.metalness).unwrap_or(plain.metallic);
        plain.roughness = factor(&pbr.roughness).unwrap_or(plain.roughness);
        // glTF has both in one image, so a metal map counts only if it is that of the roughness.
        let finish = rough.filter(|_| plain.metallic == 0.0);
        if finish.is_some() {
            (plain.roughness, plain.metallic) = (1.0, f32::from(metal == rough));
        }
        let exponent = &source.fbx.specular_exponent;
        if specular.is_some() && !is_pbr && exponent.has_value && exponent.value_vec4.x >= 0.0 {
            // The GGX lobe that is as wide as Blinn's of this exponent.
            plain.roughness = (2.0 / (exponent.value_vec4.x + 2.0)).powf(0.25) as f32;
        }
        let emissive = color(&pbr.emission_color).filter(|_| pbr.emission_color.texture.is_none());
        if let Some(emissive) = glow.map(|_| [1.0; 3]).or(emissive) {
            plain.emissive = emissive.map(|one| one * number(&pbr.emission_factor).unwrap_or(1.0));
        }
        if pbr.opacity.texture.is_some() || source.fbx.transparency_color.texture.is_some() {
            (plain.alpha, plain.double_sided) = (Alpha::Mask(0.5), true);
        }

        let mut entry = untextured(&plain);
        let info = |index| Info { index, tex_coord: 0, extensions: None, extras: None };
        entry.pbr_metallic_roughness.base_color_texture = color_map.map(|(index, _)| info(index));
        entry.pbr_metallic_roughness.metallic_roughness_texture = finish.map(info);
        entry.emissive_texture = glow.map(info);
        entry.normal_texture = normal.map(|index| NormalTexture {
            index,
            scale: 1.0,
            tex_coord: 0,
            extensions: None,
            extras: None,
        });
        entry.occlusion_texture = occlusion.map(|index| OcclusionTexture {
            index,
            strength: StrengthFactor(1.0),
            tex_coord: 0,
            extensions: None,
            extras: None,
        });
        if let Some(index) = specular {
            // Painters take mid grey for an ordinary surface, which glTF has at white.
            let own = json!({ "specularColorTexture": { "index": index.value() }, "specularColorFactor": [2, 2, 2] });
            entry.extensions.get_or_insert_default().others.insert(SPECULAR.to_owned(), own);
            if !glb.root.extensions_used.iter().any(|used| used == SPECULAR) {
                glb.root.extensions_used.push(SPECULAR.to_owned());
            }
        }
        entry
    }

    /// An image that cannot be had stays a name, so that the glTF reader warns of it.
    fn texture(&mut self, glb: &mut Builder, map: &ufbx::MaterialMap) -> Option<(Index<Texture>, bool)> {
        let texture = map.texture.as_deref()?;
        let texture = texture.file_textures.first().map_or(texture, |file| file);
        let given = [&texture.relative_filename, &texture.filename, &texture.absolute_filename];
        // An image that was never saved has a folder for its path.
        let is_file =
            |path: &String| !matches!(path.rsplit('/').next().map(str::trim), Some("" | "." | ".."));
        let path = given.into_iter().map(|path| path.replace('\\', "/")).find(is_file);
        let is_named = path.is_some();
        let path = path.unwrap_or_else(|| format!("texture {}", texture.element.typed_id));
        if let Some(&known) = self.textures.get(&path) {
            return Some(known);
        }
        let name = path.rsplit('/').next().unwrap_or(&path);
        let embedded = (!texture.content.is_empty()).then(|| texture.content.to_vec());
        let found = embedded
            .and_then(|bytes| typed(name, bytes))
            .or_else(|| self.find(&path, name).filter(|_| is_named));
        let source = glb.image(Some(name), found.as_ref().map(|(kind, bytes)| (*kind, &bytes[..])));
        if found.is_none() && is_named {
            glb.root.images[source.value()].uri =
                Some(utf8_percent_encode(name, NON_ALPHANUMERIC).to_string());
        }
        let [wrap_s, wrap_t] = [texture.wrap_u, texture.wrap_v].map(|wrap| match wrap {
            ufbx::WrapMode::Repeat => Valid(WrappingMode::Repeat),
            ufbx::WrapMode::Clamp => Valid(WrappingMode::ClampToEdge),
        });
        let is_clamped = [wrap_s, wrap_t].contains(&Valid(WrappingMode::ClampToEdge));
        let sampler = is_clamped.then(|| glb.root.push(Sampler { wrap_s, wrap_t, ..Sampler::default() }));
        let added = (glb.texture(source, sampler), found.is_some());
        self.textures.insert(path, added);
        Some(added)
    }

    /// A path in an FBX file is seldom true off the artist's own disk, so the bare name is tried too.
    fn find(&self, path: &str, name: &str) -> Option<(&'static str, Vec<u8>)> {
        let names = [PathBuf::from(name), Path::new(name).with_extension("png")];
        let near = names.iter().flat_map(|name| self.folders.iter().map(move |folder| folder.join(name)));
        let mut places =
            std::iter::once(path.to_owned()).chain(near.map(|near| near.to_string_lossy().into()));
        places.find_map(|place| typed(&place, (self.beside)(Path::new(&place)).ok()?))
    }
}

/// An image with its media type, if it is of a kind that can be read.
fn typed(name: &str, bytes: Vec<u8>) -> Option<(&'static str, Vec<u8>)> {
    Some((picture::media_type(name, &bytes).ok()?, bytes))
}

fn color(map: &ufbx::MaterialMap) -> Option<[f32; 3]> {
    let ufbx::Vec4 { x, y, z, .. } = map.value_vec4;
    let color = [x, y, z].map(|one| one.clamp(0.0, 1.0) as f32);
    (map.has_value && color.iter().all(|one| one.is_finite())).then_some(color)
}

fn number(map: &ufbx::MaterialMap) -> Option<f32> {
    color(map).map(|[first, ..]| first)
}
