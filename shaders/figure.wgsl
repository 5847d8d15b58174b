// Morphs, skins and shades the figures.

// The top three rows of an affine matrix, from the rest pose to the world.
alias Joint = mat3x4f;

// One section of one figure. Mirrors `Instance` in frame.rs.
struct Instance {
    color: vec4f,
    emissive: vec3f,
    // Fragments with less alpha are not drawn.
    cutoff: f32,
    // The box in which the body's positions are packed.
    origin: vec3f,
    metallic: f32,
    extent: vec3f,
    roughness: f32,
    first_joint: u32,
    first_weight: u32,
    // 0 when every morph is at rest.
    morphing: u32,
    // 1 unless the material is blended.
    least_alpha: f32,
}

// How far one morph moves one vertex.
struct Shift {
    offset: vec3f,
    morph: u32,
}

@group(0) @binding(1) var<storage, read> instances: array<Instance>;
@group(0) @binding(2) var<storage, read> joints: array<Joint>;
@group(0) @binding(3) var<storage, read> morph_weights: array<f32>;
@group(1) @binding(0) var<storage, read> shifts: array<Shift>;
@group(2) @binding(0) var paint: texture_2d<f32>;
@group(2) @binding(1) var paint_sampler: sampler;
@group(3) @binding(0) var occlusion: texture_2d<f32>;

// Linear RGB.
const SUN = vec3f(1.02, 0.95, 0.82);
const SKY = vec3f(0.33, 0.40, 0.53);
const GROUND = vec3f(0.29, 0.23, 0.21);
const FILL = vec3f(0.09, 0.08, 0.09);
const RIM = vec3f(0.50, 0.52, 0.56);
// How far light creeps round a form, as it does under skin.
const WRAP: f32 = 0.3;
// A blended surface casts shadows where it is at least this opaque.
const SOLID_ALPHA: f32 = 0.7;

struct Vertex {
    @builtin(instance_index) instance: u32,
    @location(0) packed_position: vec4f,
    @location(1) packed_normal: vec2f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
    @location(4) joints: vec4u,
    @location(5) weights: vec4f,
    // The start and end of the vertex's entries in `shifts`.
    @location(6) shifts: vec2u,
}

struct Fragment {
    @builtin(position) pixel: vec4f,
    @location(0) @interpolate(perspective, centroid) point: vec3f,
    @location(1) @interpolate(perspective, centroid) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
    @location(4) @interpolate(flat, either) emissive: vec3f,
    // Metallic, roughness, cutoff and least alpha.
    @location(5) @interpolate(flat, either) finish: vec4f,
}

fn morphed(vertex: Vertex, instance: Instance) -> vec4f {
    var position = instance.origin + instance.extent * vertex.packed_position.xyz;
    for (var index = vertex.shifts.x; index < vertex.shifts.y * instance.morphing; index++) {
        let weight = morph_weights[instance.first_weight + shifts[index].morph];
        if weight != 0.0 {
            position += shifts[index].offset * weight;
        }
    }
    return vec4f(position, 1.0);
}

fn skinning(vertex: Vertex, instance: Instance) -> Joint {
    let index = vertex.joints + instance.first_joint;
    // Weights come strongest first, and a software driver pays dearly for every matrix that it reads.
    var sum = joints[index.x] * vertex.weights.x;
    if vertex.weights.y > 0.0 {
        sum += joints[index.y] * vertex.weights.y;
    }
    if vertex.weights.z > 0.0 {
        sum += joints[index.z] * vertex.weights.z;
    }
    if vertex.weights.w > 0.0 {
        sum += joints[index.w] * vertex.weights.w;
    }
    return sum;
}

// The inverse of `octahedral` in upload.rs.
fn unfold(packed: vec2f) -> vec3f {
    let z = 1.0 - abs(packed.x) - abs(packed.y);
    let fold = max(-z, 0.0);
    return normalize(vec3f(packed + select(vec2f(fold), vec2f(-fold), packed >= vec2f(0.0)), z));
}

@vertex
fn figure_position(vertex: Vertex) -> @builtin(position) vec4f {
    let instance = instances[vertex.instance];
    return view.to_clip * vec4f(morphed(vertex, instance) * skinning(vertex, instance), 1.0);
}

@vertex
fn figure_vertex(vertex: Vertex) -> Fragment {
    let instance = instances[vertex.instance];
    let joint = skinning(vertex, instance);
    let point = morphed(vertex, instance) * joint;
    return Fragment(
        view.to_clip * vec4f(point, 1.0),
        point,
        vec4f(unfold(vertex.packed_normal), 0.0) * joint,
        vertex.uv,
        vertex.color * instance.color,
        instance.emissive,
        vec4f(instance.metallic, instance.roughness, instance.cutoff, instance.least_alpha),
    );
}

// Keeps the holes of a masked or blended surface out of the depth buffers.
@fragment
fn cut_out(fragment: Fragment) {
    let alpha = fragment.color.a * textureSample(paint, paint_sampler, fragment.uv).a;
    if alpha < mix(SOLID_ALPHA, fragment.finish.z, fragment.finish.w) {
        discard;
    }
}

fn surroundings(direction: vec3f) -> vec3f {
    return mix(GROUND, SKY, 0.5 + 0.5 * direction.y);
}

// Wrapped sunlight. Where it fades it has travelled under the surface, so it takes on more of its colour.
fn sunlight(albedo: vec3f, facing: f32, sun: f32) -> vec3f {
    let wrapped = saturate((facing + WRAP) / (1.0 + WRAP));
    let direct = wrapped * sqrt(wrapped) * sun;
    let scattered = wrapped * (0.3 * (1.0 - wrapped) + 0.12 * (1.0 - sun));
    let hue = albedo / max(max(albedo.r, albedo.g), max(albedo.b, 1e-3));
    return SUN * (direct + scattered * hue * hue);
}

// The GGX lobe with Kelemen's visibility, times the cosine; without the Fresnel term.
fn highlight(normal: vec3f, to_eye: vec3f, roughness: f32) -> f32 {
    let halfway = normalize(view.sun + to_eye);
    let width = max(roughness * roughness, 0.02);
    let aligned = saturate(dot(normal, halfway));
    let lobe = width / (1.0 + aligned * aligned * (width * width - 1.0));
    let glance = max(dot(view.sun, halfway), 0.3);
    return lobe * lobe * saturate(dot(normal, view.sun)) / (4.0 * glance * glance);
}

// A light behind the figure, on the side away from the sun, that parts it from the sky.
fn rim_light(normal: vec3f, edge: f32) -> vec3f {
    let behind = normalize(vec3f(-view.sun.x, 0.35, -view.sun.z) + 0.3 * view.forward);
    return RIM * saturate(dot(normal, behind) + 0.25) * smoothstep(0.2, 0.8, edge);
}

// Leaves dark and middle tones as they are, and rolls bright ones off toward white without a shift of hue.
fn tone_map(color: vec3f) -> vec3f {
    let knee = 0.7;
    let peak = max(max(color.r, color.g), max(color.b, knee));
    let rolled = 1.0 - (1.0 - knee) * (1.0 - knee) / (peak + 1.0 - 2.0 * knee);
    return mix(vec3f(rolled), color * rolled / peak, 1.0 / (1.0 + 0.2 * (peak - rolled)));
}

// Premultiplied sRGB. Tones are mapped before the samples are resolved, so that bright edges stay smooth.
@fragment
fn shade(fragment: Fragment, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let base = fragment.color * textureSample(paint, paint_sampler, fragment.uv);
    let under_floor = fragment.point.y < -0.002 && view.eye.y > 0.0;
    if base.a < fragment.finish.z || under_floor {
        discard;
    }
    let metallic = fragment.finish.x;
    let roughness = fragment.finish.y;
    let normal = normalize(fragment.normal) * select(-1.0, 1.0, front);
    let to_eye = normalize(view.eye - fragment.point);
    let edge = 1.0 - saturate(dot(normal, to_eye));
    let open = exposure(occlusion, vec2i(fragment.pixel.xy), dot(fragment.point - view.eye, view.forward), 8.0);
    // Light that bounces about in a crease comes out in the surface's own colour.
    let sky = open.y / (1.0 - 0.6 * saturate(base.rgb) * (1.0 - open.y));
    let sun = open.x * mix(0.35, 1.0, open.y);

    // The fill comes from the camera, so that forms stay round on the side away from the sun.
    let ambient = (surroundings(normal) * (1.0 - 0.5 * edge) + FILL * (1.0 - edge)) * sky;
    let diffuse = base.rgb * (1.0 - metallic) * (sunlight(base.rgb, dot(normal, view.sun), sun) + ambient);
    let mirrored = surroundings(reflect(-to_eye, normal)) * mix(0.5, 1.5, metallic) * open.y;
    let gloss = mix(vec3f(0.04), base.rgb, metallic) * (SUN * highlight(normal, to_eye, roughness) * sun + mirrored);
    let rim = rim_light(normal, edge) * mix(base.rgb, vec3f(1.0), 0.4) * open.y * open.y;

    let color = encode_srgb(saturate(tone_map(diffuse + gloss + rim + fragment.emissive)));
    return vec4f(color, 1.0) * max(saturate(base.a), fragment.finish.w);
}
