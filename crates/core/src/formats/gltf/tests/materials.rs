//! What is read of each model of shading, and of each map.

use glam::{Affine2, Vec2};

use super::*;
use crate::body::{Alpha, Filter, MapKind, Material, Sampler, Shading, Texture, Wrap};

/// A triangle with two sets of coordinates. Texture 0 is sound and has a sampler, and texture 1 is missing.
fn textured(material: Value) -> Value {
    let mut gltf = triangle();
    set_attribute(&mut gltf, "TEXCOORD_0", "VEC2", &[0.25; 6]);
    set_attribute(&mut gltf, "TEXCOORD_1", "VEC2", &[0.75; 6]);
    let (_, png) = Texture::painted(|| image::RgbaImage::new(2, 2)).encoded().unwrap();
    let uri = format!("data:image/png;base64,{}", base64::engine::general_purpose::STANDARD.encode(png));
    gltf["images"] = json!([{ "uri": uri }, { "uri": "lost.png" }]);
    gltf["samplers"] = json!([{ "wrapS": 33071, "wrapT": 33648, "magFilter": 9728, "minFilter": 9729 }]);
    gltf["textures"] = json!([{ "source": 0, "sampler": 0 }, { "source": 1 }]);
    gltf["meshes"][0]["primitives"][0]["material"] = json!(0);
    gltf["materials"] = json!([material]);
    gltf
}

fn material_of(gltf: &Value) -> Material {
    character_of(gltf).unwrap().meshes[0].sections[0].material.clone()
}

fn kinds(material: &Material) -> Vec<MapKind> {
    material.maps.iter().map(|map| map.kind).collect()
}

#[test]
fn each_map_keeps_its_factors_sampler_and_place() {
    let scaled = |scale: f32| json!({ "KHR_texture_transform": { "scale": [scale, scale] } });
    let mut gltf = textured(json!({
        "pbrMetallicRoughness": {
            "baseColorTexture": { "index": 0, "extensions": scaled(2.0) },
            "metallicRoughnessTexture": { "index": 0 }, "metallicFactor": 0.5, "roughnessFactor": 0.25,
        },
        "normalTexture": { "index": 0, "scale": -2, "extensions": scaled(8.0) },
        "occlusionTexture": { "index": 0, "texCoord": 1, "strength": 0.5 },
        "emissiveTexture": { "index": 0 }, "emissiveFactor": [1, 0.5, 0],
        "extensions": { "KHR_materials_emissive_strength": { "emissiveStrength": 4 } },
    }));
    // A fault elsewhere, which is forgiven, costs no map.
    gltf["cameras"] = json!([{}]);
    let character = character_of(&gltf).unwrap();
    let (mesh, material) = (&character.meshes[0], &character.meshes[0].sections[0].material);
    assert_eq!((material.metallic, material.roughness, material.emissive), (0.5, 0.25, [4.0, 2.0, 0.0]));
    for (kind, place, strength) in [
        (MapKind::Color, 0.5, 1.0),
        (MapKind::MetallicRoughness, 0.25, 1.0),
        (MapKind::Normal, 2.0, -2.0),
        (MapKind::Occlusion, 0.75, 0.5),
        (MapKind::Emissive, 0.25, 1.0),
    ] {
        let map = material.map(kind).unwrap();
        let uv = if map.uses_second_uvs { mesh.second_uvs[2] } else { mesh.uvs[2] };
        assert_eq!(
            (map.transform.transform_point2(uv), map.strength),
            (Vec2::splat(place), strength),
            "{kind:?}"
        );
        assert!(Arc::ptr_eq(&map.texture, material.texture().unwrap()));
    }
    let color = material.map(MapKind::Color).unwrap();
    let (wrap, magnify, minify) = ([Wrap::Clamp, Wrap::Mirror], Filter::Nearest, Filter::Linear);
    assert_eq!(
        (color.transform, color.sampler),
        (Affine2::IDENTITY, Sampler { wrap, magnify, minify, mipmap: None })
    );
}

#[test]
fn a_map_that_cannot_be_had_costs_a_warning_and_takes_its_factors_with_it() {
    let character = character_of(&textured(json!({
        "pbrMetallicRoughness": { "metallicRoughnessTexture": { "index": 1 } },
        "normalTexture": { "index": 0, "texCoord": 1 },
        "occlusionTexture": { "index": 0, "texCoord": 2 },
        "emissiveTexture": { "index": 9 }, "emissiveFactor": [1, 1, 1],
    })))
    .unwrap();
    let material = &character.meshes[0].sections[0].material;
    assert_eq!(
        (kinds(material), material.metallic, material.emissive),
        (vec![MapKind::Normal], 0.0, [0.0; 3])
    );
    for cause in ["no texture 9", "third set", "lost.png"] {
        assert!(character.warnings.iter().any(|warning| warning.contains(cause)), "{:?}", character.warnings);
    }
}

#[test]
fn specular_glossiness_is_read_in_place_of_its_fallback() {
    let glossy = json!({
        "diffuseFactor": [0.5, 0.25, 0, 1], "specularFactor": [0.5, 0.5, 0], "glossinessFactor": 0.75,
        "diffuseTexture": { "index": 0 }, "specularGlossinessTexture": { "index": 0 },
    });
    let material =
        material_of(&textured(json!({ "extensions": { "KHR_materials_pbrSpecularGlossiness": glossy } })));
    assert_eq!((material.color, material.specular), ([0.5, 0.25, 0.0, 1.0], [0.5, 0.5, 0.0]));
    assert_eq!((material.metallic, material.roughness), (0.0, 0.25));
    assert_eq!(kinds(&material), [MapKind::Color, MapKind::Specular, MapKind::Glossiness]);
}

#[test]
fn both_versions_of_mtoon_come_to_the_same_and_either_overrules_unlit() {
    let mut old = textured(json!({ "extensions": { "KHR_materials_unlit": {} } }));
    assert_eq!(material_of(&old).shading, Shading::Unlit);
    let mut new = old.clone();
    new["materials"][0]["alphaMode"] = json!("BLEND");
    new["materials"][0]["extensions"]["VRMC_materials_mtoon"] = json!({
        "shadeColorFactor": [0, 1, 0], "shadingShiftFactor": -0.25, "shadingToonyFactor": 0.75,
        "giEqualizationFactor": 0.75, "parametricRimColorFactor": [1, 0, 0], "parametricRimFresnelPowerFactor": 3,
        "rimLightingMixFactor": 0, "outlineWidthMode": "worldCoordinates", "outlineWidthFactor": 0.01,
        "outlineColorFactor": [0, 0, 1], "outlineLightingMixFactor": 0, "renderQueueOffsetNumber": -2,
        "shadeMultiplyTexture": { "index": 0 }, "matcapTexture": { "index": 0 },
    });
    old["extensions"] = json!({ "VRM": { "materialProperties": [{
        "shader": "VRM/MToon", "renderQueue": 2998, "textureProperties": { "_ShadeTexture": 0, "_SphereAdd": 0 },
        "vectorProperties": { "_ShadeColor": [0, 1, 0, 1], "_RimColor": [1, 0, 0, 1], "_OutlineColor": [0, 0, 1, 1] },
        "floatProperties": {
            "_ShadeShift": 0, "_ShadeToony": 0.5, "_IndirectLightIntensity": 0.25, "_RimFresnelPower": 3,
            "_OutlineWidthMode": 1, "_OutlineWidth": 1, "_OutlineColorMode": 0, "_BlendMode": 2,
        },
    }] } });
    let [old, new] = [old, new].map(|gltf| material_of(&gltf));
    assert!(matches!(new.shading, Shading::Toon(toon) if toon.outline.is_some() && toon.toony == 0.75));
    for material in [&old, &new] {
        assert_eq!((material.shading, material.alpha, material.draw_order), (new.shading, Alpha::Blend, -2));
        assert_eq!(kinds(material), [MapKind::Shade, MapKind::Matcap]);
    }
}

#[test]
fn a_garment_keeps_its_maps() {
    let Some(path) = shared("cases/materials/pbr-vest.glb") else { return };
    let shape = crate::Shape { wear: vec![path.to_string_lossy().into()], ..Default::default() };
    let meshes = crate::Body::new(&crate::Character::built_in("adult").unwrap(), &shape).unwrap().meshes();
    let vest = meshes.iter().find(|shaped| shaped.is_garment).unwrap();
    assert_eq!(
        kinds(&vest.sections[0].material),
        [MapKind::Color, MapKind::Normal, MapKind::MetallicRoughness]
    );
}
