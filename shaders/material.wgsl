// Materials that have more than a colour: their maps, MToon and its outline. This file follows surface.wgsl.
//
// A pipeline is made for each set of maps, so a material pays only for those that it has.

// A bit for each slot that holds a map.
override MAPS: u32 = 0u;
override IS_UNLIT: bool = false;
override IS_TOON: bool = false;
override IS_OUTLINE: bool = false;

// The slots: `SLOTS` in paint.rs. The first is `paint`.
const NORMAL_MAP = 1u;
const EMISSIVE_MAP = 2u;
const METALLIC_ROUGHNESS_MAP = 3u;
const OCCLUSION_MAP = 4u;
const SPECULAR_MAP = 5u;
const GLOSSINESS_MAP = 6u;
const SHADE_MAP = 7u;
const SHADING_SHIFT_MAP = 8u;
const MATCAP_MAP = 9u;
const RIM_MAP = 10u;
const OUTLINE_WIDTH_MAP = 11u;

@group(2) @binding(2) var normal_map: texture_2d<f32>;
@group(2) @binding(3) var normal_sampler: sampler;
@group(2) @binding(4) var emissive_map: texture_2d<f32>;
@group(2) @binding(5) var emissive_sampler: sampler;
@group(2) @binding(6) var metallic_roughness_map: texture_2d<f32>;
@group(2) @binding(7) var metallic_roughness_sampler: sampler;
@group(2) @binding(8) var occlusion_map: texture_2d<f32>;
@group(2) @binding(9) var occlusion_sampler: sampler;
@group(2) @binding(10) var specular_map: texture_2d<f32>;
@group(2) @binding(11) var specular_sampler: sampler;
@group(2) @binding(12) var glossiness_map: texture_2d<f32>;
@group(2) @binding(13) var glossiness_sampler: sampler;
@group(2) @binding(14) var shade_map: texture_2d<f32>;
@group(2) @binding(15) var shade_sampler: sampler;
@group(2) @binding(16) var shading_shift_map: texture_2d<f32>;
@group(2) @binding(17) var shading_shift_sampler: sampler;
@group(2) @binding(18) var matcap_map: texture_2d<f32>;
@group(2) @binding(19) var matcap_sampler: sampler;
@group(2) @binding(20) var rim_map: texture_2d<f32>;
@group(2) @binding(21) var rim_sampler: sampler;
@group(2) @binding(22) var outline_width_map: texture_2d<f32>;
@group(2) @binding(23) var outline_width_sampler: sampler;
@group(2) @binding(24) var<uniform> material: Material;

// Metres from the eye. Farther off, an outline that is measured on the screen shrinks with its figure.
const OUTLINE_REACH: f32 = 4.0;
// In a cast shadow a toon is shaded as if it met the sun at this cosine, so a face that its maker kept light stays so.
const SHADOWED_FACING: f32 = -0.25;

// How one map lies.
struct Placement {
    // The rows of its transform.
    across: vec3f,
    // 1 for the second set of coordinates.
    second: f32,
    down: vec3f,
    strength: f32,
}

// Mirrors `MaterialUniform` in paint.rs. All after `specular` is a toon's.
struct Material {
    placements: array<Placement, 12>,
    specular: vec3f,
    even_ambient: f32,
    shade: vec3f,
    shift: f32,
    matcap: vec3f,
    toony: f32,
    rim: vec3f,
    rim_power: f32,
    outline: vec3f,
    outline_lighting: f32,
    rim_lift: f32,
    rim_lighting: f32,
    outline_width: f32,
    outline_on_screen: f32,
}

// A `Fragment` and then a `Detail`, as a vertex shader can give only one flat struct.
struct DetailedFragment {
    @builtin(position) pixel: vec4f,
    @location(0) @interpolate(perspective, centroid) point: vec3f,
    @location(1) @interpolate(perspective, centroid) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
    @location(4) @interpolate(flat, either) emissive: vec3f,
    @location(5) @interpolate(flat, either) finish: vec4f,
    @location(6) uvs: vec4f,
    @location(7) from_eye: vec3f,
}

struct Detail {
    // Both sets.
    @location(6) uvs: vec4f,
    // At the pixel's middle even on a triangle's edge, so that its slopes are true.
    @location(7) from_eye: vec3f,
}

fn has(slot: u32) -> bool {
    return (MAPS & (1u << slot)) != 0u;
}

fn place_in(slot: u32, uvs: vec4f) -> vec2f {
    let placement = material.placements[slot];
    let uv = vec3f(select(uvs.xy, uvs.zw, placement.second > 0.0), 1.0);
    return vec2f(dot(placement.across, uv), dot(placement.down, uv));
}

// White if there is no such map.
fn read_map(slot: u32, image: texture_2d<f32>, reader: sampler, uvs: vec4f) -> vec4f {
    if has(slot) {
        return textureSample(image, reader, place_in(slot, uvs));
    }
    return vec4f(1.0);
}

@vertex
fn detailed_vertex(vertex: Vertex, @location(7) second_uv: vec2f) -> DetailedFragment {
    var out = posed(vertex);
    let uvs = vec4f(vertex.uv, second_uv);
    if IS_TOON {
        out.color = instances[vertex.instance].color;
    }
    if IS_OUTLINE {
        let view_height = view.size.y * view.pixel * min(dot(out.point - view.eye, view.forward), OUTLINE_REACH);
        var width = material.outline_width * mix(1.0, view_height, material.outline_on_screen);
        if has(OUTLINE_WIDTH_MAP) {
            width *= textureSampleLevel(outline_width_map, outline_width_sampler, place_in(OUTLINE_WIDTH_MAP, uvs), 0.0).g;
        }
        // Where it has no width it lies just behind a surface that shows both its sides.
        let push = normalize(out.normal) * width + normalize(out.point - view.eye) * 2e-4;
        // It is lit where the surface is, so the floor does not cut the line under a sole.
        out.pixel = view.to_clip * vec4f(out.point + push, 1.0);
    }
    return DetailedFragment(out.pixel, out.point, out.normal, out.uv, out.color, out.emissive, out.finish, uvs, out.point - view.eye);
}

// The tangents are the directions in which the image runs over the triangle as it is drawn, so they follow sliders,
// morphs and joints with no data of their own.
fn bumped(normal: vec3f, detail: Detail) -> vec3f {
    let uv = place_in(NORMAL_MAP, detail.uvs);
    let bump = textureSample(normal_map, normal_sampler, uv).xyz * 2.0 - 1.0;
    let steps = mat2x3f(dpdx(detail.from_eye), dpdy(detail.from_eye));
    let slopes = mat2x2f(dpdx(uv), dpdy(uv));
    let winding = sign(determinant(slopes));
    let right = steps * vec2f(slopes[1].y, -slopes[0].y) * winding;
    let up = steps * vec2f(slopes[1].x, -slopes[0].x) * winding;
    let along = right - normal * dot(normal, right);
    // Where the image has no extent there is no tangent, and the normal stays.
    let tangent = along * inverseSqrt(max(dot(along, along), 1e-36));
    let across = cross(normal, tangent);
    let lean = bump.xy * material.placements[NORMAL_MAP].strength;
    return normalize(tangent * lean.x + across * sign(dot(across, up)) * lean.y + normal * max(bump.z, 1e-3));
}

fn detailed_surface(fragment: Fragment, detail: Detail, color: vec3f, front: bool) -> Surface {
    var surface = plain_surface(fragment, color, true);
    if has(NORMAL_MAP) {
        surface.normal = bumped(surface.normal, detail);
    }
    surface.normal *= select(-1.0, 1.0, front || IS_OUTLINE);
    let finish = read_map(METALLIC_ROUGHNESS_MAP, metallic_roughness_map, metallic_roughness_sampler, detail.uvs);
    let gloss = read_map(GLOSSINESS_MAP, glossiness_map, glossiness_sampler, detail.uvs).a;
    let clear = read_map(OCCLUSION_MAP, occlusion_map, occlusion_sampler, detail.uvs).r;
    surface.metallic *= finish.b;
    surface.roughness = 1.0 - (1.0 - surface.roughness * finish.g) * gloss;
    surface.specular = material.specular * read_map(SPECULAR_MAP, specular_map, specular_sampler, detail.uvs).rgb;
    surface.occlusion = saturate(mix(1.0, clear, material.placements[OCCLUSION_MAP].strength));
    surface.emissive *= read_map(EMISSIVE_MAP, emissive_map, emissive_sampler, detail.uvs).rgb;
    return surface;
}

// Linear RGB, in a white light under which a toon's lit side has its own colour.
struct Toned {
    // What the light multiplies, and what glows whatever the light.
    reflected: vec3f,
    glow: vec3f,
}

// MToon. `sun` is the share of the sun that no shadow takes.
fn toned(surface: Surface, detail: Detail, sun: f32) -> Toned {
    let normal = surface.normal;
    let cosine = dot(normal, view.sun);
    // In the sun, and in a shadow.
    var facing = vec2f(cosine, min(cosine, SHADOWED_FACING)) + material.shift;
    if has(SHADING_SHIFT_MAP) {
        let shift = read_map(SHADING_SHIFT_MAP, shading_shift_map, shading_shift_sampler, detail.uvs).r;
        facing += shift * material.placements[SHADING_SHIFT_MAP].strength;
    }
    // A line sharper than a pixel would show its steps.
    let feather = max(2.0 * (1.0 - material.toony), max(min(fwidth(facing.x), 0.2), 1e-4));
    let light = saturate(0.5 + facing / feather);
    let shade = material.shade * read_map(SHADE_MAP, shade_map, shade_sampler, detail.uvs).rgb;
    let ambient = 0.15 * (1.0 + 0.6 * normal.y * (1.0 - material.even_ambient));
    let color = 0.85 * mix(shade, surface.color, mix(light.y, light.x, sun)) + ambient * surface.color;

    let to_eye = -normalize(detail.from_eye);
    let edge = saturate(1.0 - dot(normal, to_eye) + material.rim_lift);
    var rim = material.rim * pow(max(edge, 1e-6), max(material.rim_power, 1e-5));
    if has(MATCAP_MAP) {
        let right = normalize(cross(view.up, to_eye));
        let seen = vec2f(dot(right, normal), dot(cross(right, to_eye), normal));
        rim += material.matcap * textureSample(matcap_map, matcap_sampler, 0.5 + 0.495 * seen).rgb;
    }
    rim *= read_map(RIM_MAP, rim_map, rim_sampler, detail.uvs).rgb;
    let own = Toned(color + rim * material.rim_lighting, surface.emissive + rim * (1.0 - material.rim_lighting));
    if IS_OUTLINE {
        let share = material.outline_lighting;
        return Toned(material.outline * own.reflected * share, material.outline * mix(vec3f(1.0), own.glow, share));
    }
    return own;
}
