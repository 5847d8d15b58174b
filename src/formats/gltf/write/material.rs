//! Materials and their textures, each texture stored once.

use std::sync::Arc;

use serde_json::json;

use super::builder::{Builder, Usage};
use crate::body::{Alpha, Material, Texture};

/// A mesh without texture coordinates gets the material's plain colour.
pub(super) fn add(glb: &mut Builder, material: &Material, has_uvs: bool) -> usize {
    let unit = |value: f32| value.clamp(0.0, 1.0);
    let mut surface = json!({
        "baseColorFactor": material.color.map(unit),
        "metallicFactor": unit(material.metallic),
        "roughnessFactor": unit(material.roughness),
    });
    let texture = material.texture.as_ref().filter(|_| has_uvs);
    if let Some(index) = texture.and_then(|texture| add_texture(glb, texture)) {
        surface["baseColorTexture"] = json!({ "index": index });
    }
    let mut entry = json!({
        "name": material.name,
        "pbrMetallicRoughness": surface,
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
    glb.push("materials", entry)
}

/// `None` if the image is damaged.
fn add_texture(glb: &mut Builder, texture: &Arc<Texture>) -> Option<usize> {
    if let Some(&(_, index)) = glb.textures.iter().find(|(known, _)| Arc::ptr_eq(known, texture)) {
        return index;
    }
    let index = texture.encoded().map(|(media_type, bytes)| {
        let view = glb.view(bytes, Usage::Other);
        let image = glb.push("images", json!({ "bufferView": view, "mimeType": media_type }));
        glb.push("textures", json!({ "source": image }))
    });
    glb.textures.push((Arc::clone(texture), index));
    index
}
