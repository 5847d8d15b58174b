// Paints egui's triangles. This file follows common.wgsl. Colours are premultiplied sRGB.

@group(0) @binding(0) var image: texture_2d<f32>;
@group(0) @binding(1) var image_sampler: sampler;

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) color: vec4f,
}

@vertex
fn place(@location(0) clip: vec2f, @location(1) uv: vec2f, @location(2) color: vec4f) -> Corner {
    return Corner(vec4f(clip, 0.0, 1.0), uv, color);
}

@fragment
fn paint(corner: Corner) -> @location(0) vec4f {
    let color = corner.color * textureSample(image, image_sampler, corner.uv);
    return vec4f(for_target(color.rgb), color.a);
}
