//! FBX's many kinds of material as glTF's one, with the textures that can be found.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use gltf::json::material::{self, NormalTexture};
use gltf::json::texture::Info;
use gltf::json::{Index, Texture};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use crate::body::{Alpha, Material};
use crate::formats::gltf::{Beside, Builder, untextured};
use crate::formats::{file, picture};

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
        let pbr = &source.pbr;
        let (color_map, normal_map) =
            (self.texture(glb, &pbr.base_color), self.texture(glb, &pbr.normal_map));
        // In FBX a texture stands in for the colour, which is then often left black.
        let base = color_map.map_or(color(&pbr.base_color), |(_, is_found)| is_found.then_some([1.0; 3]));
        let mut plain = Material::plain(&source.element.name, base.unwrap_or(Material::GREY));
        // A Phong material's shine and reflection say little about these two.
        let factor = |map, usual| number(map).filter(|_| source.features.pbr.enabled).unwrap_or(usual);
        plain.metallic = factor(&pbr.metalness, plain.metallic);
        plain.roughness = factor(&pbr.roughness, plain.roughness);
        if let Some(glow) = color(&pbr.emission_color).filter(|_| pbr.emission_color.texture.is_none()) {
            plain.emissive = glow.map(|one| one * number(&pbr.emission_factor).unwrap_or(1.0));
        }
        if pbr.opacity.texture.is_some() || source.fbx.transparency_color.texture.is_some() {
            (plain.alpha, plain.double_sided) = (Alpha::Mask(0.5), true);
        }
        let mut entry = untextured(&plain);
        entry.pbr_metallic_roughness.base_color_texture =
            color_map.map(|(index, _)| Info { index, tex_coord: 0, extensions: None, extras: None });
        if let Some((index, true)) = normal_map {
            entry.normal_texture =
                Some(NormalTexture { index, scale: 1.0, tex_coord: 0, extensions: None, extras: None });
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
            .and_then(|bytes| picture::portable(name, bytes).ok())
            .or_else(|| self.find(&path, name).filter(|_| is_named));
        let source = glb.image(Some(name), found.as_ref().map(|(kind, bytes)| (*kind, &bytes[..])));
        if found.is_none() && is_named {
            glb.root.images[source.value()].uri =
                Some(utf8_percent_encode(name, NON_ALPHANUMERIC).to_string());
        }
        let added = (glb.texture(source, None), found.is_some());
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
