// Moves rectangles of pixels between a canvas's backdrop, the samples that movers are drawn into, and the picture.

@group(0) @binding(0) var colors: texture_2d<f32>;
@group(0) @binding(0) var samples: texture_multisampled_2d<f32>;
@group(1) @binding(0) var depths: texture_2d<f32>;

// The backdrop is pushed back by this share of its distance, so that what lies on it, or is the same
// surface highlighted, is in front.
const SLACK: f32 = 0.0005;

struct Patch {
    @builtin(position) pixel: vec4f,
    // The backdrop's pixels to one of the picture's.
    @location(0) @interpolate(flat, either) scale: f32,
}

// `corners` are the least and greatest, in clip space.
@vertex
fn spread(@builtin(vertex_index) corner: u32, @location(0) corners: vec4f, @location(1) scale: f32) -> Patch {
    let far = vec2<bool>((corner & 1u) == 1u, corner > 1u);
    return Patch(vec4f(select(corners.xy, corners.zw, far), 0.0, 1.0), scale);
}

@fragment
fn copy(in: Patch) -> @location(0) vec4f {
    return textureLoad(colors, vec2i(in.pixel.xy * in.scale), 0);
}

struct Restored {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

@fragment
fn restore(in: Patch) -> Restored {
    let pixel = vec2i(in.pixel.xy * in.scale);
    return Restored(textureLoad(colors, pixel, 0), textureLoad(depths, pixel, 0).x * (1.0 - SLACK / in.scale));
}

// Alpha holds the movers' shadows, which are a little blue.
fn shaded(found: vec4f) -> vec3f {
    return found.rgb * (1.0 - (1.0 - found.a) * vec3f(1.08, 1.0, 0.74));
}

@fragment
fn resolve(in: Patch) -> @location(0) vec4f {
    var sum = vec3f(0.0);
    for (var index = 0; index < 4; index++) {
        sum += shaded(textureLoad(samples, vec2i(in.pixel.xy), index));
    }
    return vec4f(sum / 4.0, 1.0);
}

@fragment
fn shade(in: Patch) -> @location(0) vec4f {
    return vec4f(shaded(textureLoad(colors, vec2i(in.pixel.xy), 0)), 1.0);
}
