// Skins and lights a crowd. This file follows scenery.wgsl; shaping.wgsl has already given each member its shape.

struct Member {
    @builtin(vertex_index) number: u32,
    // The outfit's: see `Vertex` in crowd/outfit.rs.
    @location(0) joints: vec4u,
    @location(1) major_joints: vec4u,
    @location(2) weights: vec4f,
    @location(3) face: u32,
    // The member's: its X and Z, and those of the way that it faces.
    @location(4) stance: vec4f,
    // What to add to `number` to find its shape, and the rows at which its joints and its morph weights start.
    @location(5) starts: vec3u,
}

struct Skinned {
    @builtin(position) pixel: vec4f,
    @location(0) @interpolate(perspective, centroid) point: vec3f,
    @location(1) @interpolate(perspective, centroid) normal: vec3f,
    @location(2) @interpolate(perspective, centroid) color: vec3f,
}

// How far one morph moves one vertex. Only the low byte of `morph` counts.
struct Shift {
    offset: vec3f,
    morph: u32,
}

@group(1) @binding(0) var<storage, read> shapes: array<array<u32, 3>>;
@group(1) @binding(1) var<storage, read> rows: array<vec4f>;
@group(1) @binding(2) var<storage, read> faces: array<Shift>;

// As in shaping.wgsl.
const ROOM = 3.0;

fn shaped_position(shape: array<u32, 3>) -> vec3f {
    return ROOM * vec3f(unpack2x16snorm(shape[0]), unpack2x16snorm(shape[1]).x);
}

fn member_joint(member: Member, place: u32) -> Joint {
    let row = member.starts.y + 3u * place;
    return Joint(rows[row], rows[row + 1u], rows[row + 2u]);
}

// From its rest pose to the world.
fn in_world(member: Member, joint: Joint) -> Joint {
    let way = member.stance.zw;
    return Joint(
        way.y * joint[0] + way.x * joint[2] + vec4f(0.0, 0.0, 0.0, member.stance.x),
        joint[1],
        way.y * joint[2] - way.x * joint[0] + vec4f(0.0, 0.0, 0.0, member.stance.y),
    );
}

fn skinned(member: Member, joint: Joint, shift: vec3f) -> Skinned {
    let shape = shapes[member.starts.x + member.number];
    let world = in_world(member, joint);
    let point = vec4f(shaped_position(shape) + shift, 1.0) * world;
    let normal = vec4f(unpack4x8snorm(shape[1]).zw, unpack4x8snorm(shape[2]).w, 0.0) * world;
    return Skinned(lighting.to_clip * vec4f(point, 1.0), point, normal, unpack4x8unorm(shape[2]).rgb);
}

@vertex
fn near_member(member: Member) -> Skinned {
    var shift = vec3f(0.0);
    let first = member.face >> 8u;
    for (var index = first; index < first + (member.face & 255u); index++) {
        let morph = faces[index].morph & 255u;
        let weight = rows[member.starts.z + morph / 4u][morph % 4u];
        if weight != 0.0 {
            shift += faces[index].offset * weight;
        }
    }
    var joint = member_joint(member, member.joints.x) * member.weights.x;
    for (var place = 1; place < 4 && member.weights[place] > 0.0; place++) {
        joint += member_joint(member, member.joints[place]) * member.weights[place];
    }
    return skinned(member, joint, shift);
}

// With no face and no fingers, and the two strongest joints alone.
@vertex
fn far_member(member: Member) -> Skinned {
    let share = member.weights.y / (member.weights.x + member.weights.y);
    let joint = member_joint(member, member.major_joints.x) * (1.0 - share) + member_joint(member, member.major_joints.y) * share;
    return skinned(member, joint, vec3f(0.0));
}

@vertex
fn flatten_member(member: Member) -> Shadow {
    let position = shaped_position(shapes[member.starts.x + member.number]);
    return shadow_of(vec4f(position, 1.0) * in_world(member, member_joint(member, member.major_joints.x)));
}

@fragment
fn paint_member(in: Skinned, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    return vec4f(in.color * light_on_figure(in.point, normalize(in.normal) * select(-1.0, 1.0, front)), 1.0);
}
