// Lights a detailed material on the plain floor. This file follows light.wgsl and material.wgsl.

// Premultiplied sRGB. Only lit surfaces have their tones mapped: the others show the colours that were painted.
@fragment
fn shade_detailed(fragment: Fragment, detail: Detail, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let base = fragment.color * textureSample(paint, paint_sampler, fragment.uv);
    let surface = detailed_surface(fragment, detail, base.rgb, front);
    var color = base.rgb;
    if IS_TOON {
        let open = openness(fragment);
        let tones = toned(surface, detail, open.x);
        // Enough to show where a hand touches.
        color = tones.reflected * mix(0.65, 1.0, open.y) + tones.glow;
    } else if !IS_UNLIT {
        color = lit(surface, fragment.point, openness(fragment));
    }
    if base.a < fragment.finish.z || is_under_floor(fragment.point) {
        discard;
    }
    return premultiplied(encode_srgb(saturate(color)), base.a, fragment);
}
