// Morphs an outfit into one member's shape and colours. A workgroup does one member.

// Mirrors `Job` in crowd/shaping.rs.
struct Job {
    first_vertex: u32,
    count: u32,
    first_shape: u32,
    // Metres that put its soles on the floor.
    rise: f32,
    colors: array<u32, 32>,
    weights: array<f32, 128>,
}

// Mirrors `Vertex` in crowd/outfit.rs.
struct Vertex {
    skinning: array<u32, 4>,
    position: array<f32, 3>,
    normal: u32,
    color: u32,
    sliders: u32,
}

// Mirrors `Shift` in body/basis.rs.
struct Shift {
    offset: vec3f,
    target_and_turn: u32,
}

@group(0) @binding(0) var<storage, read> jobs: array<Job>;
@group(0) @binding(1) var<storage, read> vertices: array<Vertex>;
@group(0) @binding(2) var<storage, read> shifts: array<Shift>;
@group(0) @binding(3) var<storage, read_write> shapes: array<array<u32, 3>>;

const THREADS = 256u;
// Metres from the origin to the sides of the box in which positions are packed, as in crowd.wgsl.
const ROOM = 3.0;

@compute @workgroup_size(THREADS)
fn shape(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let job = &jobs[group.x];
    for (var number = thread; number < job.count; number += THREADS) {
        let vertex = &vertices[job.first_vertex + number];
        var position = vec3f(vertex.position[0], vertex.position[1] + job.rise, vertex.position[2]);
        var normal = unpack4x8snorm(vertex.normal).xyz;
        let first = vertex.sliders >> 8u;
        let end = first + (vertex.sliders & 255u);
        for (var index = first; index < end; index++) {
            let shift = shifts[index];
            let weight = job.weights[shift.target_and_turn & 255u];
            position += shift.offset * weight;
            normal += unpack4x8snorm(shift.target_and_turn).yzw * (weight * 127.0 / 64.0);
        }
        position /= ROOM;
        normal = normalize(normal);
        let color = unpack4x8unorm(vertex.color).rgb * unpack4x8unorm(job.colors[vertex.color >> 24u]).rgb;
        // The normal goes in the three bytes that the position and the colour leave.
        let bytes = pack4x8snorm(vec4f(0.0, normal.zxy));
        shapes[job.first_shape + number] = array(
            pack2x16snorm(position.xy),
            pack2x16snorm(vec2f(position.z, 0.0)) | (bytes & 0xffff0000u),
            pack4x8unorm(vec4f(color, 0.0)) | ((bytes << 16u) & 0xff000000u),
        );
    }
}
