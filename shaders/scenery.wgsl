// Lights scenery and all that moves amid it. This file follows figure.wgsl, whose `figure_vertex` skins the figures.
//
// A software driver pays for every texel that a pixel reads, so a pixel reads two: the sun's shadow map,
// and the light map that holds all lamplight and soft shade.

// Mirrors `LightingUniform` in canvas/light.rs.
struct Lighting {
    to_clip: mat4x4f,
    // To the shadow map's coordinates and depth.
    to_shadow: mat4x4f,
    // The scale and offset from X and Z to the light map's coordinates.
    to_light_map: vec4f,
    toward: vec3f,
    // How far a point is lifted off its surface before it is looked up in the shadow map.
    lift: f32,
    // Linear RGB.
    sun: vec3f,
    lamps: f32,
    sky: vec3f,
    // The height at which movers' shadows lie.
    floor: f32,
    // Toward the camera.
    back: vec3f,
    padding: f32,
}

@group(3) @binding(0) var<uniform> lighting: Lighting;
@group(3) @binding(1) var sun_depths: texture_depth_2d;
@group(3) @binding(2) var sun_sampler: sampler_comparison;
@group(3) @binding(3) var light_map: texture_2d<f32>;
@group(3) @binding(4) var light_map_sampler: sampler;

const LAMP = vec3f(1.08, 0.8, 0.42);
// What the ground makes of the sky's light.
const BOUNCE = vec3f(1.25, 1.06, 0.85);
// A figure is looked up in the shadow map this far above itself: further off than scenery, which it often leans on.
const FIGURE_LIFT = vec3f(0.0, 0.25, 0.0);

fn sunlit(point: vec3f) -> f32 {
    let place = (lighting.to_shadow * vec4f(point, 1.0)).xyz;
    let share = textureSampleCompareLevel(sun_depths, sun_sampler, place.xy, place.z);
    return select(1.0, share, all(abs(place - 0.5) < vec3f(0.499)));
}

// What reaches a point, as a factor on its sRGB colour. `facing` is how squarely it meets the sun.
fn light_at(point: vec3f, normal: vec3f, facing: f32) -> vec3f {
    let soft = textureSampleLevel(light_map, light_map_sampler, (point.xz + 0.08 * normal.xz) * lighting.to_light_map.xy + lighting.to_light_map.zw, 0.0);
    let open = mix(soft.x, 1.0, saturate(point.y * 1.5));
    // Faces toward X and toward Z differ, so that corners show where no sun falls.
    let form = 0.9 + 0.1 * normal.y + 0.1 * normal.z * normal.z;
    let sky = lighting.sky * mix(BOUNCE, vec3f(1.0), 0.6 + 0.4 * normal.y);
    let lamp = LAMP * (2.0 * soft.y * lighting.lamps * (0.8 + 0.2 * normal.y));
    let sun = lighting.sun * (facing * sunlit(point + normal * lighting.lift));
    return sqrt(((sky + lamp) * form + sun) * open);
}

struct Rigid {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) color: vec4f,
    // Glow, glow at night, and gloss.
    @location(3) finish: vec4f,
    // The piece's: the rows of its placement, its tint, and its highlight and whether it is unlit.
    @location(4) row_x: vec4f,
    @location(5) row_y: vec4f,
    @location(6) row_z: vec4f,
    @location(7) tint: vec4f,
    @location(8) look: vec2f,
}

struct Painted {
    @builtin(position) pixel: vec4f,
    @location(0) point: vec3f,
    @location(1) normal: vec3f,
    // The share of its colour that takes light, and its opacity.
    @location(2) color: vec4f,
    // The share that shows whatever the light.
    @location(3) glow: vec3f,
}

fn placed(vertex: Rigid, vector: vec4f) -> vec3f {
    return vector * mat3x4f(vertex.row_x, vertex.row_y, vertex.row_z);
}

@vertex
fn rigid_vertex(vertex: Rigid) -> Painted {
    let point = placed(vertex, vec4f(vertex.position, 1.0));
    let normal = normalize(placed(vertex, vec4f(vertex.normal, 0.0)));
    let color = vertex.color * vertex.tint;
    let own = max(max(vertex.finish.x, vertex.finish.y * lighting.lamps), vertex.look.y);
    // A sign is shaded as if lit from the camera.
    let shape = mix(1.0, 0.72 + 0.28 * dot(normal, lighting.back) + 0.1 * (normal.y - lighting.back.y), vertex.look.y);
    let aligned = saturate(dot(normal, normalize(lighting.toward + lighting.back)));
    let sheen = lighting.sun * (0.22 * vertex.finish.z * pow(aligned, 12.0));
    let glow = color.rgb * own * (shape + 0.15 * vertex.finish.y) + sheen + vec3f(0.24, 0.21, 0.1) * vertex.look.x;
    return Painted(lighting.to_clip * vec4f(point, 1.0), point, normal, vec4f(color.rgb * (1.0 - own), color.a), glow);
}

@vertex
fn rigid_from_sun(vertex: Rigid) -> @builtin(position) vec4f {
    let place = (lighting.to_shadow * vec4f(placed(vertex, vec4f(vertex.position, 1.0)), 1.0)).xyz;
    return vec4f(2.0 * place.x - 1.0, 1.0 - 2.0 * place.y, place.z, 1.0);
}

// Premultiplied sRGB.
@fragment
fn paint_rigid(in: Painted) -> @location(0) vec4f {
    let light = light_at(in.point, in.normal, saturate(dot(in.normal, lighting.toward)));
    return vec4f(in.color.rgb * light + in.glow, 1.0) * in.color.a;
}

fn light_on_figure(point: vec3f, normal: vec3f) -> vec3f {
    let seen = saturate(dot(normal, lighting.back));
    let wrapped = saturate((dot(normal, lighting.toward) + WRAP) / (1.0 + WRAP));
    // Filled from the camera, so that it stays round.
    return light_at(point + FIGURE_LIFT, normal, wrapped) * (0.8 + 0.26 * seen) + 0.03;
}

@fragment
fn paint_figure(in: Fragment, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let base = in.color * textureSample(paint, paint_sampler, in.uv);
    if base.a < in.finish.z {
        discard;
    }
    let light = light_on_figure(in.point, normalize(in.normal) * select(-1.0, 1.0, front));
    let color = pow(base.rgb, vec3f(1.0 / 2.2)) * light + in.emissive;
    return premultiplied(color, base.a, in);
}

struct Shadow {
    @builtin(position) pixel: vec4f,
    @location(0) point: vec3f,
}

fn shadow_of(point: vec3f) -> Shadow {
    let landed = point - lighting.toward * (max(point.y, lighting.floor) - lighting.floor) / lighting.toward.y;
    let flat = vec3f(landed.x, lighting.floor, landed.z);
    return Shadow(lighting.to_clip * vec4f(flat, 1.0), flat);
}

@vertex
fn flatten_rigid(vertex: Rigid) -> Shadow {
    return shadow_of(placed(vertex, vec4f(vertex.position, 1.0)));
}

@vertex
fn flatten_figure(vertex: Vertex) -> Shadow {
    let instance = instances[vertex.instance];
    return shadow_of(vec4f(instance.origin + instance.extent * vertex.packed_position.xyz, 1.0) * joints[vertex.joints.x + instance.first_joint]);
}

// Only alpha is written: the factor by which losing the sun darkens the floor. Overlaps then count once.
@fragment
fn darken(in: Shadow) -> @location(0) vec4f {
    let without = lighting.sky.g + 0.6 * lighting.lamps;
    return vec4f(sqrt(without / (without + lighting.sun.g * lighting.toward.y * sunlit(in.point))));
}
