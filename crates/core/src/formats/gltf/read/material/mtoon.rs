//! MToon: VRM 1.0's extension, and the properties of VRM 0.x's Unity shader in the same terms.

use serde_json::{Value, json};

use super::model::Uses;
use super::{number, numbers, share};
use crate::body::{Alpha, MapKind, Material, Outline, Shading, Toon, linear_channel};
use crate::formats::gltf::read::json::index_in;

/// Unity's place in the order of drawing for what is blended, and how far before it one that writes depth comes.
const BLENDED_QUEUE: i32 = 3000;
const DEPTH_WRITING_LEAD: i32 = 499;

/// Returns the maps that only a toon has.
pub(super) fn read(toon: &Value, material: &mut Material) -> Uses {
    let mode = toon["outlineWidthMode"].as_str();
    let outline = Outline {
        width: number(&toon["outlineWidthFactor"], 0.0),
        is_on_screen: mode == Some("screenCoordinates"),
        color: numbers(&toon["outlineColorFactor"], 0.0),
        lighting: share(&toon["outlineLightingMixFactor"], 1.0),
    };
    let is_outlined = (outline.is_on_screen || mode == Some("worldCoordinates")) && outline.width > 0.0;
    material.shading = Shading::Toon(Toon {
        shade: numbers(&toon["shadeColorFactor"], 0.0),
        shift: number(&toon["shadingShiftFactor"], 0.0),
        toony: share(&toon["shadingToonyFactor"], 0.9),
        even_ambient: share(&toon["giEqualizationFactor"], 0.9),
        matcap: numbers(&toon["matcapFactor"], 1.0),
        rim: numbers(&toon["parametricRimColorFactor"], 0.0),
        rim_power: number(&toon["parametricRimFresnelPowerFactor"], 5.0),
        rim_lift: number(&toon["parametricRimLiftFactor"], 0.0),
        rim_lighting: share(&toon["rimLightingMixFactor"], 1.0),
        outline: is_outlined.then_some(outline),
    });
    let lead = if toon["transparentWithZWrite"] == true { DEPTH_WRITING_LEAD } else { 0 };
    material.draw_order = number(&toon["renderQueueOffsetNumber"], 0.0).clamp(-9.0, 9.0) as i32 - lead;
    let maps = [
        (MapKind::Shade, "shadeMultiplyTexture"),
        (MapKind::ShadingShift, "shadingShiftTexture"),
        (MapKind::Matcap, "matcapTexture"),
        (MapKind::Rim, "rimMultiplyTexture"),
        (MapKind::OutlineWidth, "outlineWidthMultiplyTexture"),
    ];
    maps.iter().map(|&(kind, key)| (kind, toon[key].clone())).collect()
}

/// Returns all its maps. glTF's own material is only a likeness of it, whose `color_map` serves if it names none.
pub(super) fn read_legacy(legacy: &Value, color_map: &Value, material: &mut Material) -> Uses {
    let (floats, vectors) = (&legacy["floatProperties"], &legacy["vectorProperties"]);
    let color = |key: &str, default| {
        numbers::<3>(&vectors[key], default).map(|srgb| linear_channel(srgb.clamp(0.0, 1.0)))
    };
    if vectors["_Color"].is_array() {
        let [red, green, blue] = color("_Color", 1.0);
        material.color = [red, green, blue, share(&vectors["_Color"][3], 1.0)];
    }
    // Unity holds this one in linear values, as it may be above 1.
    material.emissive = numbers(&vectors["_EmissionColor"], 0.0);
    let blend_mode = number(&floats["_BlendMode"], -1.0) as i32;
    material.alpha = match blend_mode {
        0 => Alpha::Opaque,
        1 => Alpha::Mask(number(&floats["_Cutoff"], 0.5)),
        2 | 3 => Alpha::Blend,
        _ => material.alpha,
    };
    material.double_sided = floats["_CullMode"].as_f64().map_or(material.double_sided, |mode| mode == 0.0);
    material.draw_order = match number(&legacy["renderQueue"], -1.0) as i32 {
        queue @ 1.. => queue - BLENDED_QUEUE,
        _ if blend_mode == 3 => -DEPTH_WRITING_LEAD,
        _ => 0,
    };

    let mode = number(&floats["_OutlineWidthMode"], 0.0) as i32;
    let outline = Outline {
        // Centimetres, or hundredths of half the view's height.
        width: number(&floats["_OutlineWidth"], 0.5) * if mode == 2 { 0.005 } else { 0.01 },
        is_on_screen: mode == 2,
        color: color("_OutlineColor", 0.0),
        lighting: share(&floats["_OutlineLightingMix"], 1.0) * share(&floats["_OutlineColorMode"], 0.0),
    };
    // The cosines between which shade turns to light. VRM 1.0 gives their middle, and how close they are.
    let dark = number(&floats["_ShadeShift"], 0.0).clamp(-1.0, 1.0);
    let width = (1.0 - dark) * (1.0 - share(&floats["_ShadeToony"], 0.9));
    material.shading = Shading::Toon(Toon {
        shade: color("_ShadeColor", 1.0),
        shift: -(dark + width / 2.0),
        toony: 1.0 - width / 2.0,
        even_ambient: 1.0 - share(&floats["_IndirectLightIntensity"], 0.1),
        matcap: [1.0; 3],
        rim: color("_RimColor", 0.0),
        rim_power: number(&floats["_RimFresnelPower"], 1.0),
        rim_lift: number(&floats["_RimLift"], 0.0),
        rim_lighting: share(&floats["_RimLightingMix"], 0.0),
        outline: (matches!(mode, 1 | 2) && outline.width > 0.0).then_some(outline),
    });

    // Every map lies as the colour's does. Unity counts from an image's bottom.
    let tiling = |index: usize, default| number(&vectors["_MainTex"][index], default);
    let (offset, scale) =
        ([tiling(0, 0.0), 1.0 - tiling(1, 0.0) - tiling(3, 1.0)], [tiling(2, 1.0), tiling(3, 1.0)]);
    let moved = json!({ "KHR_texture_transform": { "offset": &offset[..], "scale": &scale[..] } });
    let maps = [
        (MapKind::Color, "_MainTex"),
        (MapKind::Normal, "_BumpMap"),
        (MapKind::Emissive, "_EmissionMap"),
        (MapKind::Shade, "_ShadeTexture"),
        (MapKind::Matcap, "_SphereAdd"),
        (MapKind::Rim, "_RimTexture"),
        (MapKind::OutlineWidth, "_OutlineWidthTexture"),
    ];
    let used = |&(kind, key): &(MapKind, &str)| match index_in(&legacy["textureProperties"][key]) {
        None if kind == MapKind::Color => (kind, color_map.clone()),
        None => (kind, Value::Null),
        Some(index) => {
            let scale = if kind == MapKind::Normal { &floats["_BumpScale"] } else { &Value::Null };
            (kind, json!({ "index": index, "scale": scale, "extensions": moved }))
        }
    };
    maps.iter().map(used).collect()
}
