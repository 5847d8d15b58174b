// Stretches an opaque sRGB image over the viewport, with round corners.

@group(0) @binding(0) var image: texture_2d<f32>;
@group(0) @binding(1) var image_sampler: sampler;

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    // Pixels. Half of one leaves a corner square.
    @location(1) radius: f32,
}

@vertex
fn cover(@builtin(vertex_index) corner: u32, @builtin(instance_index) radius: u32) -> Corner {
    let uv = vec2f(f32(corner & 1u), f32(corner >> 1u)) * 2.0;
    return Corner(vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0), uv, max(f32(radius), 0.5));
}

fn rounded(color: vec3f, at: Corner) -> vec4f {
    let from_edges = min(at.uv, 1.0 - at.uv) / fwidth(at.uv);
    let outside = length(max(at.radius - from_edges, vec2f(0.0))) - at.radius;
    return vec4f(color, 1.0) * saturate(0.5 - outside);
}

@fragment
fn as_it_is(at: Corner) -> @location(0) vec4f {
    return rounded(textureSample(image, image_sampler, at.uv).rgb, at);
}

// For a target that encodes to sRGB by itself.
@fragment
fn to_linear(at: Corner) -> @location(0) vec4f {
    let color = textureSample(image, image_sampler, at.uv).rgb;
    return rounded(select(pow((color + 0.055) / 1.055, vec3f(2.4)), color / 12.92, color < vec3f(0.04045)), at);
}
