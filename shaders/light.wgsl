// Lights figures on the plain floor: a sun, and an environment that has no image. This file follows surface.wgsl.

@group(3) @binding(0) var occlusion: texture_2d<f32>;

// Linear RGB.
const SUN = vec3f(1.02, 0.95, 0.82);
const SKY = vec3f(0.33, 0.40, 0.53);
const GROUND = vec3f(0.29, 0.23, 0.21);
const FILL = vec3f(0.09, 0.08, 0.09);
const RIM = vec3f(0.50, 0.52, 0.56);
// A mirror sees the fill and the rim light as soft panels of this colour, which lose half of it in about 17 degrees.
const PANEL = vec3f(1.6, 1.6, 1.7);
const PANEL_SHARPNESS: f32 = 16.0;

// Toward a light behind the figure, on the side away from the sun, that parts it from the sky.
fn rim_direction() -> vec3f {
    return normalize(vec3f(-view.sun.x, 0.35, -view.sun.z) + 0.3 * view.forward);
}

// What a matt surface that faces this way gets from sky and ground.
fn surroundings(direction: vec3f) -> vec3f {
    return mix(GROUND, SKY, 0.5 + 0.5 * direction.y);
}

// What a surface of this roughness mirrors from a direction. A panel gives the same light however far it is blurred.
fn environment(direction: vec3f, roughness: f32) -> vec3f {
    let blur = roughness * roughness;
    let spread = 1.0 / (1.0 + 2.0 * PANEL_SHARPNESS * blur * blur);
    let fill = normalize(reflect(view.sun, normalize(view.right)) * vec3f(1.0, 0.4, 1.0));
    let aligned = vec2f(dot(direction, fill), dot(direction, rim_direction()));
    let panels = exp((aligned - 1.0) * PANEL_SHARPNESS * spread) * spread;
    return horizon(direction, roughness, GROUND, SKY) + PANEL * (panels.x + panels.y);
}

// Wrapped sunlight. Where it fades it has travelled under the surface, so it takes on more of its colour.
fn sunlight(albedo: vec3f, facing: f32, sun: f32) -> vec3f {
    let wrapped = saturate((facing + WRAP) / (1.0 + WRAP));
    let direct = wrapped * sqrt(wrapped) * sun;
    let scattered = wrapped * (0.3 * (1.0 - wrapped) + 0.12 * (1.0 - sun));
    let hue = albedo / max(max(albedo.r, albedo.g), max(albedo.b, 1e-3));
    return SUN * (direct + scattered * hue * hue);
}

// How much of the sun (x) and of the sky (y) reaches a fragment.
fn openness(fragment: Fragment) -> vec2f {
    return exposure(occlusion, vec2i(fragment.pixel.xy), dot(fragment.point - view.eye, view.forward), 8.0);
}

fn is_under_floor(point: vec3f) -> bool {
    return point.y < -0.002 && view.eye.y > 0.0;
}

// Linear RGB from 0 to 1.
fn lit(surface: Surface, point: vec3f, open: vec2f) -> vec3f {
    let normal = surface.normal;
    let to_eye = normalize(view.eye - point);
    let edge = 1.0 - saturate(dot(normal, to_eye));
    let clear = min(open.y, surface.occlusion);
    // Light that bounces about in a crease comes out in the surface's own colour.
    let sky = clear / (1.0 - 0.6 * saturate(surface.color) * (1.0 - clear));
    let sun = open.x * mix(0.35, 1.0, open.y);

    // The fill comes from the camera, so that forms stay round on the side away from the sun.
    let ambient = (surroundings(normal) * (1.0 - 0.5 * edge) + FILL * (1.0 - edge)) * sky;
    let diffuse = albedo(surface) * (sunlight(surface.color, dot(normal, view.sun), sun) + ambient);
    let mirrored = environment(reflect(-to_eye, normal), surface.roughness) * mirror_share(surface, edge) * clear;
    let gloss = reflectance(surface) * SUN * highlight(normal, to_eye, surface.roughness) * sun + mirrored;
    let rim = RIM * saturate(dot(normal, rim_direction()) + 0.25) * smoothstep(0.2, 0.8, edge);
    return saturate(tone_map(diffuse + gloss + rim * mix(surface.color, vec3f(1.0), 0.4) * clear * clear + surface.emissive));
}

// Premultiplied sRGB. Tones are mapped before the samples are resolved, so that bright edges stay smooth.
@fragment
fn shade(fragment: Fragment, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let base = fragment.color * textureSample(paint, paint_sampler, fragment.uv);
    if base.a < fragment.finish.z || is_under_floor(fragment.point) {
        discard;
    }
    let color = lit(plain_surface(fragment, base.rgb, front), fragment.point, openness(fragment));
    return premultiplied(encode_srgb(color), base.a, fragment);
}
