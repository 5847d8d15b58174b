// Round markers over the picture. Each is seen or hidden as a whole, by its centre.

@group(1) @binding(0) var depths: texture_2d<f32>;

// Pixels.
const LEAST_RADIUS: f32 = 1.5;
// sRGB.
const OUTLINE = vec3f(0.07, 0.09, 0.14);

// Mirrors `Dot` in scene.rs.
struct Dot {
    @location(0) center: vec3f,
    @location(1) radius: f32,
    @location(2) color: vec4f,
    @location(3) hidden_opacity: f32,
}

struct Disc {
    @builtin(position) position: vec4f,
    // Pixels from the centre.
    @location(0) offset: vec2f,
    @location(1) radius: f32,
    @location(2) color: vec4f,
}

@vertex
fn spread(@builtin(vertex_index) corner: u32, marker: Dot) -> Disc {
    let clip = view.to_clip * vec4f(marker.center, 1.0);
    let depth = max(clip.w, view.near);
    let center = clip.xy / depth;
    let cover = depth - figure_depth(depths, vec2i((center * vec2f(0.5, -0.5) + 0.5) * view.size));
    // A dot on the skin lies half under it, and more so where the skin slopes away.
    let hidden = smoothstep(1.5, 3.0, cover / marker.radius);
    let opacity = marker.color.a * mix(1.0, marker.hidden_opacity, hidden) * step(view.near, clip.w);
    let radius = max(marker.radius / (view.pixel * depth), LEAST_RADIUS);
    let offset = (vec2f(f32(corner & 1u), f32(corner >> 1u)) * 2.0 - 1.0) * (radius + 1.0);
    return Disc(vec4f(center + 2.0 * offset / view.size, 0.0, 1.0), offset, radius, vec4f(marker.color.rgb, opacity));
}

@fragment
fn fill(disc: Disc) -> @location(0) vec4f {
    let depth_inside = disc.radius - length(disc.offset);
    let outline = clamp(0.22 * disc.radius, 0.6, 2.0);
    let color = mix(OUTLINE, disc.color.rgb, saturate(depth_inside - outline + 0.5));
    return vec4f(for_target(color), 1.0) * disc.color.a * saturate(depth_inside + 0.5);
}
