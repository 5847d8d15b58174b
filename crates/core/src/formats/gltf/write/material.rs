//! Materials: the file's own in the body's colours, and new ones.

use std::sync::Arc;

use gltf::json::material::{
    self, AlphaCutoff, AlphaMode, EmissiveFactor, PbrBaseColorFactor, PbrMetallicRoughness, StrengthFactor,
};
use gltf::json::validation::Checked::Valid;
use serde_json::{Value, json};

use super::draft::Draft;
use crate::body::origin::Image;
use crate::body::{Alpha, MapKind, Material, Texture};
use crate::formats::gltf::references::{self as refs, field, index, list, numbers, push, push_once};

const SPECULAR: &str = "KHR_materials_pbrSpecularGlossiness";

/// Returns its index. Equal ones are stored once.
pub(super) fn add(draft: &mut Draft, entry: Value) -> usize {
    let name = entry["name"].clone();
    let number = push_once(&mut draft.json, "materials", entry);
    // VRM 0.x has a list of its own that runs beside glTF's.
    refs::visit(&mut draft.json, "extensions/VRM", &mut |_, vrm| {
        if list(&vrm["materialProperties"]).len() == number {
            let plain = json!({
                "name": name.as_str().unwrap_or_default(), "shader": "VRM_USE_GLTFSHADER", "renderQueue": -1,
                "keywordMap": {}, "tagMap": {}, "floatProperties": {}, "vectorProperties": {}, "textureProperties": {},
            });
            push(vrm, "materialProperties", plain);
        }
        true
    });
    number
}

/// Gives a primitive a material that no file holds.
pub(super) fn give_new(draft: &mut Draft, primitive: &mut Value, material: &Material) {
    // By way of text, which gives each `f32` its fewest digits.
    let text = serde_json::to_string(&untextured(material)).unwrap_or_default();
    let mut entry: Value = text.parse().unwrap_or_default();
    if let Some(texture) = material.texture().and_then(|image| texture(draft, primitive, image)) {
        *field(field(&mut entry, "pbrMetallicRoughness"), "baseColorTexture") = json!({ "index": texture });
    }
    for (kind, key, strength) in
        [(MapKind::Normal, "normalTexture", "scale"), (MapKind::Occlusion, "occlusionTexture", "strength")]
    {
        if let Some(map) = material.map(kind)
            && let Some(texture) = texture(draft, primitive, &map.texture)
        {
            *field(&mut entry, key) = json!({ "index": texture, strength: numbers(&[map.strength])[0] });
        }
    }
    *field(primitive, "material") = json!(add(draft, entry));
}

/// Changes a primitive's material, which Akimbo had `read` from it, where the body `shows` it otherwise.
pub(super) fn repaint(draft: &mut Draft, primitive: &mut Value, read: &Material, shows: &Material) {
    let color = Some(shows.color.map(unit)).filter(|_| shows.color != read.color);
    let image = shows.texture().filter(|new| read.texture().is_none_or(|old| !old.is_same(new)));
    if color.is_none() && image.is_none() {
        return;
    }
    let Some(number) = index(&primitive["material"]) else { return give_new(draft, primitive, shows) };
    let texture = image.and_then(|image| texture(draft, primitive, image));
    let paint = |surface: &mut Value, factor: &str, map: &str| {
        color.inspect(|color| *field(surface, factor) = numbers(color));
        texture.inspect(|texture| *field(field(surface, map), "index") = json!(texture));
        true
    };
    let entry = draft.item("materials", number);
    paint(field(entry, "pbrMetallicRoughness"), "baseColorFactor", "baseColorTexture");
    refs::visit(entry, &format!("extensions/{SPECULAR}"), &mut |_, own| {
        paint(own, "diffuseFactor", "diffuseTexture")
    });
    let toon = draft.json.pointer_mut(&format!("/extensions/VRM/materialProperties/{number}"));
    if let Some(toon) = toon.filter(|toon| toon["shader"] != "VRM_USE_GLTFSHADER") {
        if let Some([red, green, blue, alpha]) = color {
            *field(field(toon, "vectorProperties"), "_Color") =
                numbers(&[srgb(red), srgb(green), srgb(blue), alpha]);
        }
        texture.inspect(|texture| *field(field(toon, "textureProperties"), "_MainTex") = json!(texture));
    }
}

/// `None` if the image is damaged, or the primitive has no coordinates for it.
fn texture(draft: &mut Draft, primitive: &Value, image: &Texture) -> Option<usize> {
    primitive["attributes"].get("TEXCOORD_0")?;
    let (media_type, bytes) = image.encoded()?;
    let source = draft.image(json!({}), Arc::new(Image { media_type: media_type.to_owned(), bytes }));
    Some(push_once(&mut draft.json, "textures", json!({ "source": source })))
}

fn srgb(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(2.4_f32.recip()) - 0.055 }
}

fn unit(value: f32) -> f32 {
    value.clamp(0.0, 1.0)
}

/// A material as glTF has it, but for its maps.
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
