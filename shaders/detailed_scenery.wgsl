// Lights a detailed material amid scenery. This file follows scenery.wgsl and material.wgsl.

// `light_on_figure` as a factor on a linear colour.
fn linear_light(point: vec3f, normal: vec3f) -> vec3f {
    return pow(light_on_figure(point, normal), vec3f(2.2));
}

// Premultiplied sRGB.
@fragment
fn paint_detailed(in: Fragment, detail: Detail, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let base = in.color * textureSample(paint, paint_sampler, in.uv);
    let surface = detailed_surface(in, detail, base.rgb, front);
    var color = base.rgb;
    if IS_TOON {
        // Its two tones give it its form, so all of it takes the light of a surface that faces the camera.
        let tones = toned(surface, detail, 1.0);
        color = tones.reflected * min(linear_light(in.point, lighting.back), vec3f(1.0)) + tones.glow;
    } else if !IS_UNLIT {
        let to_eye = -normalize(detail.from_eye);
        let light = linear_light(in.point, surface.normal) * surface.occlusion;
        let around = horizon(reflect(-to_eye, surface.normal), surface.roughness, 0.55 * light, 0.85 * light);
        let mirrored = around * mirror_share(surface, 1.0 - saturate(dot(surface.normal, to_eye)));
        let sun = lighting.sun * sunlit(in.point + FIGURE_LIFT) * highlight(surface.normal, to_eye, surface.roughness);
        color = albedo(surface) * light + mirrored + reflectance(surface) * sun + surface.emissive;
    }
    if base.a < in.finish.z {
        discard;
    }
    return premultiplied(pow(saturate(color), vec3f(1.0 / 2.2)), base.a, in);
}
