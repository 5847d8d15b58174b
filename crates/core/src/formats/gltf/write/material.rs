//! Materials and their textures, each stored once.

use std::sync::Arc;

use serde_json::{Value, json};

use super::builder::{Builder, Usage};
use crate::body::{Alpha, Material, Origin, Texture};
use crate::formats::gltf::visit_textures;

/// The `original` from the character's file, if there is one, in the colour that the body gives it. A texture is
/// left out if it is unreadable, or needs more than the mesh's `uv_sets`.
pub(super) fn add(
    glb: &mut Builder,
    material: &Material,
    original: Option<&Value>,
    uv_sets: usize,
    origin: &Origin,
) -> usize {
    let mut entry = original.cloned().unwrap_or_else(|| plain(material));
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
        let image = used["index"].as_u64().and_then(|index| origin.textures.get(&(index as usize)));
        let texture = if key == "baseColorTexture" {
            material.texture.as_ref()
        } else {
            image.map(|image| &image.texture)
        };
        let set =
            used["extensions"]["KHR_texture_transform"]["texCoord"].as_u64().or(used["texCoord"].as_u64());
        let texture = texture.filter(|_| set.unwrap_or(0) < uv_sets as u64);
        let Some(source) = texture
            .and_then(|texture| add_image(glb, texture, image.and_then(|image| image.name.as_deref())))
        else {
            return false;
        };
        let mut texture = json!({ "source": source });
        if let Some(sampler) = image.map(|image| &image.sampler).filter(|sampler| sampler.is_object()) {
            texture["sampler"] = json!(glb.push_once("samplers", sampler.clone()));
        }
        used["index"] = json!(glb.push_once("textures", texture));
        true
    });
    declare_extensions(glb, &entry);
    glb.push_once("materials", entry)
}

fn unit(value: f32) -> f32 {
    value.clamp(0.0, 1.0)
}

/// All but its colour and its texture.
fn plain(material: &Material) -> Value {
    let mut entry = json!({
        "name": material.name,
        "pbrMetallicRoughness": { "metallicFactor": unit(material.metallic), "roughnessFactor": unit(material.roughness) },
        "emissiveFactor": material.emissive.map(unit),
        "doubleSided": material.double_sided,
    });
    match material.alpha {
        Alpha::Opaque => {}
        Alpha::Blend => entry["alphaMode"] = json!("BLEND"),
        Alpha::Mask(cutoff) => {
            entry["alphaMode"] = json!("MASK");
            entry["alphaCutoff"] = json!(cutoff.max(0.0));
        }
    }
    entry
}

fn declare_extensions(glb: &mut Builder, json: &Value) {
    for (key, value) in json.as_object().into_iter().flatten().filter(|(key, _)| *key != "extras") {
        for name in
            value.as_object().filter(|_| key == "extensions").into_iter().flat_map(|named| named.keys())
        {
            glb.push_once("extensionsUsed", json!(name));
        }
        declare_extensions(glb, value);
    }
}

/// `None` if the image is damaged.
fn add_image(glb: &mut Builder, texture: &Arc<Texture>, name: Option<&str>) -> Option<usize> {
    if let Some(&(_, index)) = glb.images.iter().find(|(known, _)| known.is_same(texture)) {
        return index;
    }
    let index = texture.encoded().map(|(media_type, bytes)| {
        let mut image = json!({ "bufferView": glb.view(bytes, Usage::Other), "mimeType": media_type });
        if let Some(name) = name {
            image["name"] = json!(name);
        }
        glb.push("images", image)
    });
    glb.images.push((Arc::clone(texture), index));
    index
}
