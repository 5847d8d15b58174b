// What every pass knows. This file is put in front of each of the others.

// Mirrors `ViewUniform` in frame.rs. World space, metres.
struct View {
    // To the clip space of the pass: the camera's, or the sun's for the shadow map.
    to_clip: mat4x4f,
    // To the shadow map: texels in x and y, and depth from 0 to 1 toward the sun in z.
    to_shadow: mat4x4f,
    eye: vec3f,
    near: f32,
    // `right` and `up` reach the edges of the view at a depth of one metre.
    right: vec3f,
    // The depth of what the camera looks at.
    focus: f32,
    up: vec3f,
    // The width of a pixel at a depth of one metre.
    pixel: f32,
    forward: vec3f,
    // The width of a texel of the shadow map.
    shadow_texel: f32,
    // Toward the sun.
    sun: vec3f,
    // The length that the shadow map's depths span.
    shadow_depth: f32,
    // The middle of the lit part of the floor, and its radius.
    pool: vec3f,
    pool_radius: f32,
    // Pixels.
    size: vec2f,
    rounding: f32,
}

@group(0) @binding(0) var<uniform> view: View;

// Whether the final target encodes to sRGB by itself.
override TARGET_IS_SRGB: bool = false;

// Farther than anything that is drawn.
const FAR: f32 = 1e4;

fn encode_srgb(color: vec3f) -> vec3f {
    return select(1.055 * pow(color, vec3f(1.0 / 2.4)) - 0.055, 12.92 * color, color < vec3f(0.0031308));
}

// Turns an sRGB colour into what the final target expects.
fn for_target(color: vec3f) -> vec3f {
    if TARGET_IS_SRGB {
        return select(pow((color + 0.055) / 1.055, vec3f(2.4)), color / 12.92, color < vec3f(0.04045));
    }
    return color;
}

struct Screen {
    @builtin(position) position: vec4f,
    // From 0 at the viewport's top left to 1 at its bottom right.
    @location(0) uv: vec2f,
}

// One triangle that covers the viewport.
@vertex
fn cover(@builtin(vertex_index) corner: u32) -> Screen {
    let uv = vec2f(f32(corner & 1u), f32(corner >> 1u)) * 2.0;
    return Screen(vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0), uv);
}

// From the eye through a point of the view, in pixels, as far as a depth of one metre.
fn ray_through(pixel: vec2f) -> vec3f {
    let place = pixel / view.size * 2.0 - 1.0;
    return view.forward + view.right * place.x - view.up * place.y;
}

fn floor_depth(ray: vec3f) -> f32 {
    return select(FAR, min(-view.eye.y / ray.y, FAR), ray.y < 0.0 && view.eye.y > 0.0);
}

// 1 in the middle of the floor, and 0 where it has faded into the sky.
fn floor_presence(point: vec3f) -> f32 {
    return 1.0 - smoothstep(0.1, 1.0, distance(point.xz, view.pool.xz) / view.pool_radius);
}

fn inside_view(pixel: vec2i) -> vec2i {
    return clamp(pixel, vec2i(0), vec2i(view.size) - 1);
}

// The depth in metres of the nearest figure. The buffer is reversed, with its far plane at infinity.
fn figure_depth(depths: texture_2d<f32>, pixel: vec2i) -> f32 {
    return view.near / max(textureLoad(depths, inside_view(pixel), 0).x, view.near / FAR);
}

// How much of the sun (x) and of the sky (y) reaches a surface. Each pixel of a 3 x 3 block holds a ninth
// of the samples, so this averages the block, leaving out pixels that show a surface at another depth:
// one that differs by more than `slack` widths of a pixel.
fn exposure(occlusion: texture_2d<f32>, pixel: vec2i, depth: f32, slack: f32) -> vec2f {
    let tolerance = slack * view.pixel * depth;
    var sum = vec3f(0.0);
    for (var index = 0; index < 9; index++) {
        let found = textureLoad(occlusion, inside_view(pixel + vec2i(index % 3, index / 3) - 1), 0);
        let gap = (found.z + view.focus - depth) / tolerance;
        sum += vec3f(found.xy, 1.0) / (1.0 + gap * gap * gap * gap);
    }
    // With no like surface nearby, as on a pane of glass, the light is full.
    let trace = 1e-6;
    return (sum.xy + trace) / (sum.z + trace);
}
