//! Materials. An image that cannot be had costs a warning, not the character.

mod images;
mod mapping;
mod model;
mod mtoon;

use std::collections::BTreeMap;

use gltf::json::Index;
use gltf::json::material::AlphaMode;
use gltf::json::validation::Checked::Valid;
use serde_json::Value;

use self::images::Images;
pub(super) use self::mapping::UvMapping;
use self::model::Uses;
use super::Document;
use super::json::{extension, index_in, item};
use crate::Result;
use crate::body::{Alpha, Map, MapKind, Material};

pub(super) struct Materials<'a> {
    document: &'a Document<'a>,
    images: Images<'a>,
    /// By index. Many primitives may share one.
    read: BTreeMap<usize, (Material, UvMapping)>,
    pub warnings: Vec<String>,
}

impl<'a> Materials<'a> {
    pub fn new(document: &'a Document<'a>) -> Self {
        Self { document, images: Images::new(document), read: BTreeMap::new(), warnings: Vec::new() }
    }

    pub fn read(&mut self, index: Option<Index<gltf::json::Material>>) -> Result<(Material, UvMapping)> {
        let Some(index) = index.map(|index| index.value()) else {
            return Ok((Material::plain("default", Material::GREY), UvMapping::default()));
        };
        if !self.read.contains_key(&index) {
            let read = self.material(index)?;
            self.read.insert(index, read);
        }
        Ok(self.read[&index].clone())
    }

    fn material(&mut self, index: usize) -> Result<(Material, UvMapping)> {
        let source = item(&self.document.json.materials, index, "material")?;
        let name = source.name.clone().unwrap_or_else(|| format!("material {index}"));
        let mut material = Material {
            alpha: match source.alpha_mode {
                Valid(AlphaMode::Mask) => Alpha::Mask(source.alpha_cutoff.unwrap_or_default().0),
                Valid(AlphaMode::Blend) => Alpha::Blend,
                _ => Alpha::Opaque,
            },
            double_sided: source.double_sided,
            ..Material::plain(&name, Material::GREY)
        };
        // As plain values, for which extensions have fields of their own depends on what other crates turn on.
        let json: Value =
            serde_json::to_string(source).ok().and_then(|text| text.parse().ok()).unwrap_or_default();
        let legacy = &extension(&self.document.json, "VRM")["materialProperties"][index];
        let uses = model::read(&json, legacy, &mut material);
        let mapping = self.add_maps(uses, &mut material)?;
        Ok((material, mapping))
    }

    fn add_maps(&mut self, uses: Uses, material: &mut Material) -> Result<UvMapping> {
        let color = uses.iter().find(|(kind, _)| *kind == MapKind::Color);
        let mut mapping = color.map(|(_, used)| UvMapping::of(used)).unwrap_or_default();
        for (kind, used) in uses {
            let Some(index) = index_in(&used["index"]) else { continue };
            let is_color = kind == MapKind::Color;
            let found = match self.images.texture(index, is_color) {
                Err(error) if !is_color => {
                    self.images.faults.push(error.cause().to_owned());
                    None
                }
                found => found?,
            };
            let map = found.and_then(|(texture, sampler)| {
                let Some((uses_second_uvs, transform)) = mapping.place(&used) else {
                    self.images.faults.push(format!("texture {index} needs a third set of coordinates"));
                    return None;
                };
                let strength =
                    number(&used[if kind == MapKind::Occlusion { "strength" } else { "scale" }], 1.0);
                Some(Map { kind, texture, uses_second_uvs, transform, sampler, strength })
            });
            match map {
                Some(map) => material.maps.push(map),
                None => do_without(kind, material),
            }
            let instead =
                if is_color { "a plain colour is drawn instead" } else { "it is drawn without that map" };
            let warning = |fault| format!("material `{}`, {fault}; {instead}", material.name);
            for warning in self.images.faults.drain(..).map(warning) {
                if !self.warnings.contains(&warning) {
                    self.warnings.push(warning);
                }
            }
        }
        Ok(mapping)
    }
}

/// A factor that scales a map means nothing alone.
fn do_without(kind: MapKind, material: &mut Material) {
    let plain = Material::plain("", Material::GREY);
    match kind {
        MapKind::MetallicRoughness => {
            (material.metallic, material.roughness) = (plain.metallic, plain.roughness)
        }
        MapKind::Glossiness => material.roughness = plain.roughness,
        MapKind::Specular => material.specular = plain.specular,
        MapKind::Emissive => material.emissive = plain.emissive,
        _ => {}
    }
}

fn number(value: &Value, default: f32) -> f32 {
    value.as_f64().map(|number| number as f32).filter(|number| number.is_finite()).unwrap_or(default)
}

/// From 0 to 1.
fn share(value: &Value, default: f32) -> f32 {
    number(value, default).clamp(0.0, 1.0)
}

/// The first `N` of a list.
fn numbers<const N: usize>(list: &Value, default: f32) -> [f32; N] {
    std::array::from_fn(|index| number(&list[index], default))
}
