// Finds how much of the sun and of the sky reaches each pixel. `exposure` averages the result.

@group(1) @binding(0) var depths: texture_2d<f32>;
@group(2) @binding(0) var shadow_map: texture_2d<f32>;

// The tangent of the sun's angular radius: a shadow blurs by this much for each metre that it falls.
const SUN_SIZE: f32 = 0.075;
// Metres.
const WIDEST_PENUMBRA: f32 = 0.06;
// How far a surface darkens its neighbours, in metres.
const SKY_REACH: f32 = 0.16;
const SKY_STRENGTH: f32 = 3.2;
const SEARCH_TAPS: i32 = 6;
const SHADOW_TAPS: i32 = 12;
const SKY_TAPS: i32 = 10;
// A turn by the golden angle.
const GOLDEN = mat2x2f(-0.7373688, 0.6754903, -0.6754903, -0.7373688);

// Where one pixel starts its spiral of taps; the nine pixels of a block interleave theirs.
struct Spiral {
    direction: vec2f,
    phase: f32,
}

fn spiral(pixel: vec2i) -> Spiral {
    let index = pixel.x % 3 + 3 * (pixel.y % 3);
    let angle = f32(index) * 6.2831853 / 9.0;
    return Spiral(vec2f(cos(angle), sin(angle)), (f32(index * 4 % 9) + 0.5) / 9.0);
}

fn point_at(pixel: vec2i) -> vec3f {
    let ray = ray_through(vec2f(pixel) + 0.5);
    return view.eye + ray * min(figure_depth(depths, pixel), floor_depth(ray));
}

// The step along the surface to the next pixel, taken on the side that does not cross an edge.
fn tangent(pixel: vec2i, point: vec3f, step: vec2i) -> vec3f {
    let ahead = point_at(pixel + step) - point;
    let behind = point - point_at(pixel - step);
    return select(behind, ahead, dot(ahead, ahead) < dot(behind, behind));
}

// How many metres the shadow map's surface stands over the receiver's plane, `offset` texels from `place`.
fn overhang(place: vec3f, slope: vec2f, offset: vec2f) -> f32 {
    let texel = floor(place.xy + offset);
    let last = vec2f(textureDimensions(shadow_map)) - 1.0;
    let nearest = clamp(texel, vec2f(0.0), last);
    let found = textureLoad(shadow_map, vec2i(nearest), 0).x;
    let height = (found - place.z) * view.shadow_depth - dot(slope, texel + 0.5 - place.xy) * view.shadow_texel;
    return select(0.0, height, found > 0.0 && all(texel == nearest));
}

// Percentage-closer soft shadows: sharp where the caster touches, and softer the farther they fall.
fn sun_share(point: vec3f, normal: vec3f, start: Spiral) -> f32 {
    let place = (view.to_shadow * vec4f(point + normal * 2.0 * view.shadow_texel, 1.0)).xyz;
    let tilt = (view.to_shadow * vec4f(normal, 0.0)).xy * view.shadow_texel;
    let slope = -tilt / max(dot(normal, view.sun), 0.25);
    let bias = view.shadow_texel;

    var direction = start.direction;
    var casters = vec2f(0.0);
    for (var tap = 0; tap < SEARCH_TAPS; tap++) {
        let share = (f32(tap) + start.phase) / f32(SEARCH_TAPS);
        let radius = WIDEST_PENUMBRA * share * sqrt(share);
        let height = overhang(place, slope, direction * radius / view.shadow_texel);
        casters += select(vec2f(0.0), vec2f(height, 1.0), height > bias + radius);
        direction = GOLDEN * direction;
    }
    if casters.y == 0.0 {
        return 1.0;
    }
    let penumbra = max(min(casters.x / casters.y * SUN_SIZE, WIDEST_PENUMBRA), 3.0 * view.shadow_texel);
    var lit = 0.0;
    for (var tap = 0; tap < SHADOW_TAPS; tap++) {
        let radius = penumbra * sqrt((f32(tap) + start.phase) / f32(SHADOW_TAPS));
        lit += step(overhang(place, slope, direction * radius / view.shadow_texel), bias + radius);
        direction = GOLDEN * direction;
    }
    return lit / f32(SHADOW_TAPS);
}

// Ambient occlusion. The taps crowd toward the middle, so that a touch draws a tight dark line.
fn sky_share(pixel: vec2i, point: vec3f, depth: f32, normal: vec3f, start: Spiral) -> f32 {
    let reach = SKY_REACH / (view.pixel * depth);
    var direction = start.direction;
    var hidden = 0.0;
    for (var tap = 0; tap < SKY_TAPS; tap++) {
        let share = (f32(tap) + start.phase) / f32(SKY_TAPS);
        let to_other = point_at(pixel + vec2i(round(direction * (1.5 + reach * share * share)))) - point;
        let span = length(to_other) + 1e-4;
        // The facets of a smooth surface rise a little over each other, which must not count.
        let rise = saturate(dot(to_other, normal) / span - 0.18);
        hidden += rise * saturate(1.0 - span / (1.5 * SKY_REACH));
        direction = GOLDEN * direction;
    }
    return saturate(1.0 - SKY_STRENGTH * hidden / f32(SKY_TAPS));
}

// The shares of sun and sky, and the depth from the focus, where a half float is finest.
@fragment
fn occlude(screen: Screen) -> @location(0) vec4f {
    let pixel = vec2i(screen.position.xy);
    let ray = ray_through(screen.position.xy);
    let figure = figure_depth(depths, pixel);
    let depth = min(figure, floor_depth(ray));
    let point = view.eye + ray * depth;
    let on_figure = figure == depth && depth < 0.5 * FAR;
    var shares = vec2f(1.0);
    if on_figure || floor_presence(point) > 0.0 {
        let across = cross(tangent(pixel, point, vec2i(0, 1)), tangent(pixel, point, vec2i(1, 0)));
        let normal = select(vec3f(0.0, 1.0, 0.0), normalize(across), on_figure);
        let start = spiral(pixel);
        shares = vec2f(sun_share(point, normal, start), sky_share(pixel, point, depth, normal, start));
    }
    return vec4f(shares, depth - view.focus, 1.0);
}
