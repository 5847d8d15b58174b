//! Which model of shading a material asks for, with its factors and the textures that it names.

use serde_json::Value;

use super::{mtoon, number, numbers, share};
use crate::body::{MapKind, Material, Shading};

/// Each with glTF's `textureInfo`, or null.
pub(super) type Uses = Vec<(MapKind, Value)>;

/// `legacy` is the material's entry in VRM 0.x's own list, or null. Where a file gives several models, the others are
/// for viewers that lack the first here.
pub(super) fn read(json: &Value, legacy: &Value, material: &mut Material) -> Uses {
    let (surface, extensions) = (&json["pbrMetallicRoughness"], &json["extensions"]);
    let glow = number(&extensions["KHR_materials_emissive_strength"]["emissiveStrength"], 1.0).max(0.0);
    material.color = numbers(&surface["baseColorFactor"], 1.0);
    material.emissive = numbers(&json["emissiveFactor"], 0.0).map(|channel| channel * glow);
    let mut uses = vec![(MapKind::Color, surface["baseColorTexture"].clone())];
    let mut add = |kind, used: &Value| uses.push((kind, used.clone()));

    let (toon, glossy) =
        (&extensions["VRMC_materials_mtoon"], &extensions["KHR_materials_pbrSpecularGlossiness"]);
    let shader = legacy["shader"].as_str().unwrap_or_default();
    if !toon.is_object() && shader == "VRM/MToon" {
        return mtoon::read_legacy(legacy, &surface["baseColorTexture"], material);
    }
    if !toon.is_object() && (extensions["KHR_materials_unlit"].is_object() || shader.starts_with("VRM/Unlit"))
    {
        (material.shading, material.emissive) = (Shading::Unlit, [0.0; 3]);
        return uses;
    }
    add(MapKind::Normal, &json["normalTexture"]);
    add(MapKind::Emissive, &json["emissiveTexture"]);
    if toon.is_object() {
        uses.extend(mtoon::read(toon, material));
        return uses;
    }
    add(MapKind::Occlusion, &json["occlusionTexture"]);
    if glossy.is_object() {
        material.color = numbers(&glossy["diffuseFactor"], 1.0);
        material.specular = numbers(&glossy["specularFactor"], 1.0).map(|channel| channel.clamp(0.0, 1.0));
        material.roughness = 1.0 - share(&glossy["glossinessFactor"], 1.0);
        add(MapKind::Specular, &glossy["specularGlossinessTexture"]);
        add(MapKind::Glossiness, &glossy["specularGlossinessTexture"]);
        uses[0].1 = glossy["diffuseTexture"].clone();
        return uses;
    }
    material.metallic = share(&surface["metallicFactor"], 1.0);
    material.roughness = share(&surface["roughnessFactor"], 1.0);
    add(MapKind::MetallicRoughness, &surface["metallicRoughnessTexture"]);
    let specular = &extensions["KHR_materials_specular"];
    let usual = Material::SPECULAR[0] * share(&specular["specularFactor"], 1.0);
    material.specular =
        numbers(&specular["specularColorFactor"], 1.0).map(|tint| (tint * usual).clamp(0.0, 1.0));
    add(MapKind::Specular, &specular["specularColorTexture"]);
    uses
}
