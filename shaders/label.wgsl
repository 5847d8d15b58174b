// Copies an image, such as a label, into a viewport of its own size.

@group(1) @binding(0) var image: texture_2d<f32>;

@fragment
fn print(screen: Screen) -> @location(0) vec4f {
    let ink = textureLoad(image, vec2i(screen.uv * vec2f(textureDimensions(image))), 0);
    return vec4f(for_target(ink.rgb), 1.0) * ink.a;
}
