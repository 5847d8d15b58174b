// How a surface answers light, whichever lights it stands in. This file follows figure.wgsl.

// How far light creeps round a form, as it does under skin.
const WRAP: f32 = 0.3;
// `Material::SPECULAR`.
const USUAL_SPECULAR: f32 = 0.04;

// A material at one place, with its maps read. Linear RGB and world space.
struct Surface {
    color: vec3f,
    normal: vec3f,
    metallic: f32,
    roughness: f32,
    specular: vec3f,
    // The share of ambient light that arrives.
    occlusion: f32,
    emissive: vec3f,
}

fn plain_surface(fragment: Fragment, color: vec3f, front: bool) -> Surface {
    let normal = normalize(fragment.normal) * select(-1.0, 1.0, front);
    return Surface(color, normal, fragment.finish.x, fragment.finish.y, vec3f(USUAL_SPECULAR), 1.0, fragment.emissive);
}

fn premultiplied(srgb: vec3f, alpha: f32, fragment: Fragment) -> vec4f {
    return vec4f(srgb, 1.0) * max(saturate(alpha), fragment.finish.w);
}

// The share of light that it mirrors, seen head on.
fn reflectance(surface: Surface) -> vec3f {
    return mix(surface.specular, surface.color, surface.metallic);
}

// The share of mirrored light that a rough surface's own facets catch.
fn caught(surface: Surface) -> f32 {
    return 0.7 * surface.roughness * surface.roughness;
}

// The share of light that it scatters. What its facets catch comes out too, after a second bounce.
fn albedo(surface: Surface) -> vec3f {
    let unmirrored = (1.0 - max(max(surface.specular.r, surface.specular.g), surface.specular.b)) / (1.0 - USUAL_SPECULAR);
    let mirrors = reflectance(surface);
    return surface.color * (1.0 - surface.metallic) * unmirrored + mirrors * sqrt(mirrors) * caught(surface) * surface.metallic;
}

// The share of the environment that it mirrors, by Schlick's Fresnel term. `edge` is 1 where it is seen edge on.
fn mirror_share(surface: Surface, edge: f32) -> vec3f {
    let mirrors = reflectance(surface);
    let grazing = max(mirrors, saturate(mirrors / USUAL_SPECULAR) * (1.0 - surface.roughness));
    return mix(mirrors, grazing, edge * edge * edge * edge * edge) * (1.0 - caught(surface));
}

// Ground and sky as a surface mirrors them. A smooth one shows the line between them, with haze above it and dusk below.
fn horizon(direction: vec3f, roughness: f32, ground: vec3f, sky: vec3f) -> vec3f {
    let blur = max(roughness * roughness, 0.02);
    let side = clamp(direction.y / blur, -1.0, 1.0);
    return mix(ground, sky, 0.5 + 0.5 * side) * (1.0 + 0.7 * side * (1.0 - abs(direction.y)) * (1.0 - blur));
}

// The sun's GGX lobe with Kelemen's visibility, times the cosine; without the Fresnel term.
fn highlight(normal: vec3f, to_eye: vec3f, roughness: f32) -> f32 {
    let halfway = normalize(view.sun + to_eye);
    let width = max(roughness * roughness, 0.02);
    let aligned = saturate(dot(normal, halfway));
    let lobe = width / (1.0 + aligned * aligned * (width * width - 1.0));
    let glance = max(dot(view.sun, halfway), 0.3);
    return lobe * lobe * saturate(dot(normal, view.sun)) / (4.0 * glance * glance);
}

// Leaves dark and middle tones as they are, and rolls bright ones off toward white without a shift of hue.
fn tone_map(color: vec3f) -> vec3f {
    let knee = 0.7;
    let peak = max(max(color.r, color.g), max(color.b, knee));
    let rolled = 1.0 - (1.0 - knee) * (1.0 - knee) / (peak + 1.0 - 2.0 * knee);
    return mix(vec3f(rolled), color * rolled / peak, 1.0 / (1.0 + 0.2 * (peak - rolled)));
}
