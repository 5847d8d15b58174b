//! Materials and their textures, each stored once.

use std::sync::Arc;

use gltf::json::material::{
    self, AlphaCutoff, AlphaMode, EmissiveFactor, PbrBaseColorFactor, PbrMetallicRoughness, StrengthFactor,
};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Image, Index};
use serde_json::{Value, json};

use super::builder::Builder;
use crate::Result;
use crate::body::{Alpha, Material, Origin, Texture};
use crate::formats::gltf::{container, visit_textures};

pub(super) struct Materials<'a> {
    pub origin: &'a Origin,
    /// The images met so far, each with its index unless it is damaged.
    pub images: Vec<(Arc<Texture>, Option<Index<Image>>)>,
}

impl Materials<'_> {
    /// The `original` from the character's file, if there is one, in the colour that the body gives it. A texture
    /// is left out if it is unreadable, or needs more than the mesh's `uv_sets`.
    pub fn add(
        &mut self,
        glb: &mut Builder,
        material: &Material,
        original: Option<&Value>,
        uv_sets: usize,
    ) -> Result<Index<material::Material>> {
        let plain = || serde_json::to_value(untextured(material)).map_err(container::unwritable);
        let mut entry = original.cloned().map_or_else(plain, Ok)?;
        let surface = &mut entry["pbrMetallicRoughness"];
        if !surface.is_object() {
            *surface = json!({});
        }
        let stated: [f32; 4] = serde_json::from_value(surface["baseColorFactor"].clone()).unwrap_or([1.0; 4]);
        if stated != material.color {
            surface["baseColorFactor"] = json!(material.color.map(unit));
        }
        if material.texture.is_some() && !surface["baseColorTexture"].is_object() {
            surface["baseColorTexture"] = json!({});
        }
        visit_textures(&mut entry, &mut |key, used| {
            let image = used["index"].as_u64().and_then(|index| self.origin.textures.get(&(index as usize)));
            let texture = if key == "baseColorTexture" {
                material.texture.as_ref()
            } else {
                image.map(|image| &image.texture)
            };
            let set = used["extensions"]["KHR_texture_transform"]["texCoord"]
                .as_u64()
                .or(used["texCoord"].as_u64());
            let texture = texture.filter(|_| set.unwrap_or(0) < uv_sets as u64);
            let name = image.and_then(|image| image.name.as_deref());
            let Some(source) = texture.and_then(|texture| self.image(glb, texture, name)) else {
                return false;
            };
            let sampler = image.map(|image| &image.sampler).filter(|sampler| sampler.is_object());
            let sampler = sampler.map(|sampler| glb.verbatim("samplers", sampler.clone()));
            used["index"] = json!(glb.texture(source, sampler));
            true
        });
        declare_extensions(glb, &entry);
        Ok(glb.verbatim("materials", entry))
    }

    /// `None` if the image is damaged.
    fn image(
        &mut self,
        glb: &mut Builder,
        texture: &Arc<Texture>,
        name: Option<&str>,
    ) -> Option<Index<Image>> {
        if let Some(&(_, index)) = self.images.iter().find(|(known, _)| known.is_same(texture)) {
            return index;
        }
        let index = texture.encoded().map(|(media_type, bytes)| glb.image(name, Some((media_type, &bytes))));
        self.images.push((Arc::clone(texture), index));
        index
    }
}

fn unit(value: f32) -> f32 {
    value.clamp(0.0, 1.0)
}

/// A material as glTF has it, but for its texture.
pub fn untextured(material: &Material) -> material::Material {
    let (alpha_mode, alpha_cutoff) = match material.alpha {
        Alpha::Opaque => (AlphaMode::Opaque, None),
        Alpha::Blend => (AlphaMode::Blend, None),
        Alpha::Mask(cutoff) => (AlphaMode::Mask, Some(AlphaCutoff(cutoff.max(0.0)))),
    };
    material::Material {
        name: Some(material.name.clone()),
        pbr_metallic_roughness: PbrMetallicRoughness {
            base_color_factor: PbrBaseColorFactor(material.color.map(unit)),
            metallic_factor: StrengthFactor(unit(material.metallic)),
            roughness_factor: StrengthFactor(unit(material.roughness)),
            ..Default::default()
        },
        emissive_factor: EmissiveFactor(material.emissive.map(unit)),
        double_sided: material.double_sided,
        alpha_mode: Valid(alpha_mode),
        alpha_cutoff,
        ..Default::default()
    }
}

fn declare_extensions(glb: &mut Builder, json: &Value) {
    for (key, value) in json.as_object().into_iter().flatten().filter(|(key, _)| *key != "extras") {
        for name in
            value.as_object().filter(|_| key == "extensions").into_iter().flat_map(|named| named.keys())
        {
            glb.verbatim::<String>("extensionsUsed", json!(name));
        }
        declare_extensions(glb, value);
    }
}
