// Morphs and skins the figures.

// The top three rows of an affine matrix, from the rest pose to the world.
alias Joint = mat3x4f;

// One section of one figure. Mirrors `Instance` in draws.rs.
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

// What one morph does to one vertex. Mirrors `Delta` in morphs.rs.
struct Delta {
    offset: array<f32, 3>,
    morph: u32,
    // Half the change of the normal, in bytes.
    turn: u32,
}

@group(0) @binding(1) var<storage, read> instances: array<Instance>;
@group(0) @binding(2) var<storage, read> joints: array<Joint>;
@group(0) @binding(3) var<storage, read> morph_weights: array<f32>;
@group(1) @binding(0) var<storage, read> deltas: array<Delta>;
@group(2) @binding(0) var paint: texture_2d<f32>;
@group(2) @binding(1) var paint_sampler: sampler;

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
    // The start and end of the vertex's entries in `deltas`.
    @location(6) deltas: vec2u,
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

struct Morphed {
    position: vec4f,
    normal: vec4f,
}

fn morphed(vertex: Vertex, instance: Instance) -> Morphed {
    var position = instance.origin + instance.extent * vertex.packed_position.xyz;
    var normal = unfold(vertex.packed_normal);
    for (var index = vertex.deltas.x; index < vertex.deltas.y * instance.morphing; index++) {
        let weight = morph_weights[instance.first_weight + deltas[index].morph];
        if weight != 0.0 {
            let delta = deltas[index];
            position += vec3f(delta.offset[0], delta.offset[1], delta.offset[2]) * weight;
            normal += unpack4x8snorm(delta.turn).xyz * (2.0 * weight);
        }
    }
    return Morphed(vec4f(position, 1.0), vec4f(normal, 0.0));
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
    return view.to_clip * vec4f(morphed(vertex, instance).position * skinning(vertex, instance), 1.0);
}

fn posed(vertex: Vertex) -> Fragment {
    let instance = instances[vertex.instance];
    let joint = skinning(vertex, instance);
    let shape = morphed(vertex, instance);
    let point = shape.position * joint;
    return Fragment(
        view.to_clip * vec4f(point, 1.0),
        point,
        shape.normal * joint,
        vertex.uv,
        vertex.color * instance.color,
        instance.emissive,
        vec4f(instance.metallic, instance.roughness, instance.cutoff, instance.least_alpha),
    );
}

@vertex
fn figure_vertex(vertex: Vertex) -> Fragment {
    return posed(vertex);
}

// Keeps the holes of a masked or blended surface out of the depth buffers.
@fragment
fn cut_out(fragment: Fragment) {
    let alpha = fragment.color.a * textureSample(paint, paint_sampler, fragment.uv).a;
    if alpha < mix(SOLID_ALPHA, fragment.finish.z, fragment.finish.w) {
        discard;
    }
}
