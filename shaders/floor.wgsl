// Paints the sky and the plain floor, and lays the shaded figures over them.

@group(1) @binding(0) var occlusion: texture_2d<f32>;
@group(2) @binding(0) var figures: texture_2d<f32>;

// sRGB.
const TOP = vec3f(0.30, 0.53, 0.73);
const BOTTOM = vec3f(0.55, 0.75, 0.83);
const GLOW = vec3f(0.10, 0.09, 0.06);
const FLOOR = vec3f(0.93, 0.91, 0.85);
const SHADOW_TINT = vec3f(0.73, 0.77, 0.85);
// Metres. The joints between tiles show that a walker moves, and whether a foot slides.
const TILE: f32 = 0.5;
const JOINT_WIDTH: f32 = 0.006;

fn sky(uv: vec2f) -> vec3f {
    let glow = 1.0 - smoothstep(0.0, 0.75, distance(uv, vec2f(0.5, 0.55)));
    return mix(TOP, BOTTOM, smoothstep(0.0, 0.9, uv.y)) + GLOW * glow;
}

// How much of this pixel the joints between tiles cover.
fn tile_joints(point: vec2f) -> f32 {
    let footprint = max(fwidth(point), vec2f(1e-5));
    let gap = abs(fract(point / TILE + 0.5) - 0.5) * TILE;
    let width = max(vec2f(JOINT_WIDTH), footprint);
    let covered = saturate((0.5 * width - gap) / footprint + 0.5) * JOINT_WIDTH / width;
    return max(covered.x, covered.y);
}

// How much of this pixel lies within the view's round corners.
fn within_corners(pixel: vec2f) -> f32 {
    let radius = max(view.rounding, 0.5);
    let past = abs(pixel - 0.5 * view.size) - 0.5 * view.size + radius;
    return saturate(radius + 0.5 - length(max(past, vec2f(0.0))));
}

@fragment
fn compose(screen: Screen) -> @location(0) vec4f {
    let pixel = vec2i(screen.uv * view.size);
    let ray = ray_through(vec2f(pixel) + 0.5);
    let depth = floor_depth(ray);
    let point = view.eye + ray * depth;
    let presence = floor_presence(point);
    let figure = textureLoad(figures, pixel, 0);

    var color = mix(sky(screen.uv), FLOOR * (1.0 - 0.12 * tile_joints(point.xz)), presence);
    if presence > 0.0 && figure.a < 1.0 {
        let open = exposure(occlusion, pixel, depth, 4.0 / max(-ray.y, 0.02));
        let shade = mix(SHADOW_TINT, vec3f(1.0), open.x) * mix(0.5, 1.0, open.y);
        color *= mix(vec3f(1.0), shade, sqrt(presence));
    }
    return vec4f(for_target(figure.rgb + color * (1.0 - figure.a)), 1.0) * within_corners(vec2f(pixel) + 0.5);
}
