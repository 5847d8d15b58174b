//! Each kind of map and of shading.

use akimbo_core::body::{Filter, Outline, Sampler, Shading, Toon, Wrap};
use glam::Affine2;

use super::*;

const LEFT: Vec3 = Vec3::new(-0.25, 1.0, 0.0);
const RIGHT: Vec3 = Vec3::new(0.25, 1.0, 0.0);

/// One texel on its left half, and another on its right.
fn halves(kind: MapKind, left: [u8; 4], right: [u8; 4]) -> Map {
    Map::new(
        kind,
        Texture::painted(move || RgbaImage::from_fn(8, 8, |x, _| Rgba(if x < 4 { left } else { right }))),
    )
}

fn with(map: Map, material: Material) -> Material {
    Material { maps: vec![map], ..material }
}

fn toon(change: impl FnOnce(&mut Toon)) -> Material {
    let mut toon = Toon::default();
    (toon.shade, toon.toony, toon.even_ambient) = (GREEN, 0.95, 1.0);
    change(&mut toon);
    Material { shading: Shading::Toon(toon), ..plain(RED) }
}

#[test]
fn a_normal_map_shades_a_flat_card_as_the_slope_that_it_holds_even_if_mirrored() {
    let mut studio = Studio::new();
    for lean in [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y] {
        let normal = 0.6 * lean + 0.8 * Vec3::Z;
        let turn = Affine3A::from_quat(glam::Quat::from_rotation_arc(Vec3::Z, normal));
        let slope = sheet(1, plain(GREY), |uv| {
            MIDDLE + turn.transform_point3(Vec3::new(uv.x - 0.5, 0.5 - uv.y, 0.0))
        });
        let meant = studio.front([slope]).at(MIDDLE);
        for across in [1.0, -1.0] {
            let stored = (normal * Vec3::new(across, 1.0, 1.0) * 127.0 + 128.0).extend(255.0);
            let texel = stored.to_array().map(|level| level as u8);
            let mut flat = card(MIDDLE, 1.0, with(halves(MapKind::Normal, texel, texel), plain(GREY)));
            flat.uvs.iter_mut().for_each(|uv| uv.x *= across);
            let drawn = studio.front([flat]).at(MIDDLE);
            assert!(drawn.distance(meant) < 6.0, "{lean} {across}: {drawn} {meant}");
        }
    }
}

#[test]
fn a_map_does_what_its_factor_would() {
    let mut studio = Studio::new();
    let grey = plain(GREY);
    let shiny = Material { specular: [0.5; 3], roughness: 0.3, ..grey.clone() };
    let metal = Material { metallic: 1.0, roughness: 1.0, ..grey.clone() };
    let glowing = |emissive| Material { emissive, ..grey.clone() };
    for (kind, texel, factors, meant) in [
        (MapKind::Emissive, [0, 255, 0, 255], glowing([0.6; 3]), glowing([0.0, 0.6, 0.0])),
        (MapKind::MetallicRoughness, [0, 102, 0, 255], metal, Material { roughness: 0.4, ..grey.clone() }),
        (
            MapKind::Specular,
            [255, 0, 0, 255],
            shiny.clone(),
            Material { specular: [0.5, 0.0, 0.0], ..shiny.clone() },
        ),
        (
            MapKind::Glossiness,
            [255, 255, 255, 0],
            shiny.clone(),
            Material { roughness: 1.0, ..shiny.clone() },
        ),
    ] {
        let mapped = with(halves(kind, texel, texel), factors.clone());
        let [mapped, meant, unmapped] =
            [mapped, meant, factors].map(|material| studio.front([ball(MIDDLE, 0.8, material)]).image);
        let gap =
            |other: &RgbaImage| mapped.iter().zip(other.iter()).map(|(a, b)| a.abs_diff(*b)).max().unwrap();
        assert!(gap(&meant) <= 3 && gap(&unmapped) > 30, "{kind:?}: {} {}", gap(&meant), gap(&unmapped));
    }
}

#[test]
fn each_map_has_its_own_coordinates_transform_and_sampler() {
    let mut studio = Studio::new();
    let shadow = halves(MapKind::Occlusion, [0; 4], [255; 4]);
    let mut dark_sides = |map: Map| {
        let mut mesh = card(MIDDLE, 1.0, with(map, plain(GREY)));
        mesh.second_uvs = mesh.uvs.iter().map(|uv| 1.0 - *uv).collect();
        let [shot, bare] = [mesh, card(MIDDLE, 1.0, plain(GREY))].map(|mesh| studio.front([mesh]));
        [LEFT, RIGHT].map(|point| shot.at(point).z < bare.at(point).z - 20.0)
    };
    assert_eq!(dark_sides(shadow.clone()), [true, false]);
    assert_eq!(dark_sides(Map { strength: 0.0, ..shadow.clone() }), [false, false]);
    assert_eq!(dark_sides(Map { uses_second_uvs: true, ..shadow.clone() }), [false, true]);
    let beyond = |wrap| Map {
        transform: Affine2::from_translation(Vec2::X),
        sampler: Sampler { wrap: [wrap, Wrap::Repeat], ..Sampler::default() },
        ..shadow.clone()
    };
    let sides = [Wrap::Repeat, Wrap::Mirror, Wrap::Clamp].map(|wrap| dark_sides(beyond(wrap)));
    assert_eq!(sides, [[true, false], [false, true], [false, false]]);

    let [smooth, blocky] = [Filter::Linear, Filter::Nearest].map(|magnify| {
        let map = halves(MapKind::Color, [255, 0, 0, 255], [0, 255, 0, 255]);
        let map = Map { sampler: Sampler { magnify, ..Sampler::default() }, ..map };
        studio.front([card(MIDDLE, 1.0, with(map, plain(GREY)))]).at(MIDDLE - Vec3::X * 0.02)
    });
    assert!(is_red(blocky) && !is_red(smooth));
}

#[test]
fn a_mirror_shows_sky_above_and_ground_below_and_roughness_blurs_them() {
    let mut studio = Studio::new();
    let [smooth, rough] = [0.05, 0.9].map(|roughness| {
        let shot =
            studio.front([ball(MIDDLE, 0.8, Material { metallic: 1.0, roughness, ..plain([0.8; 3]) })]);
        shot.at(Vec3::new(-0.3, 1.06, 0.74)).z - shot.at(Vec3::new(-0.3, 0.94, 0.74)).z
    });
    assert!(smooth > 50.0 && rough < 20.0, "{smooth} {rough}");
}

#[test]
fn unlit_shows_its_own_colour_on_the_floor_and_amid_scenery_at_night() {
    let color = akimbo_core::body::linear([200, 120, 40]);
    let model = model([ball(MIDDLE, 0.8, Material { shading: Shading::Unlit, ..plain(color) })]);
    let (mut studio, figures) = (Studio::new(), vec![Figure::at_rest(&model)]);
    let night = Scene::amid(Arc::new(Scenery::bare(Vec::new(), [0; 3])), 1.0, FRONT);
    for scene in [Scene::new(FRONT), night] {
        let shot = studio.shoot(View::new(Scene { figures: figures.clone(), ..scene }, SIZE));
        assert!(shot.count(|color| color.distance(Vec3::new(200.0, 120.0, 40.0)) < 5.0) > 9000);
    }
}

#[test]
fn a_toon_has_two_tones_whose_border_its_shift_moves() {
    let mut studio = Studio::new();
    let lighter = Map { strength: 0.5, ..halves(MapKind::ShadingShift, [255; 4], [255; 4]) };
    let [even, shifted, mapped] =
        [toon(|_| ()), toon(|toon| toon.shift = -0.5), with(lighter, toon(|toon| toon.shift = -0.5))].map(
            |material| {
                let shot = studio.front([ball(MIDDLE, 0.8, material)]);
                [shot.count(is_red), shot.count(is_green)]
            },
        );
    // The ball covers 10,900 pixels.
    assert!(even[1] > 500 && even[0] + even[1] > 10_000, "{even:?}");
    assert!(shifted[1] > 2 * even[1] && mapped[1].abs_diff(even[1]) < 50, "{shifted:?} {mapped:?}");
}

#[test]
fn a_rim_lights_a_toons_edge_and_a_matcap_the_side_that_it_is_painted_on() {
    let mut studio = Studio::new();
    let rim = toon(|toon| (toon.rim, toon.rim_power) = ([0.0, 0.0, 1.0], 2.0));
    let shot = studio.front([ball(MIDDLE, 0.8, rim)]);
    assert!(shot.at(MIDDLE).z < 10.0 && shot.at(MIDDLE + Vec3::X * 0.76).z > 120.0);
    let matcap = with(halves(MapKind::Matcap, [0; 4], [0, 0, 255, 255]), toon(|toon| toon.matcap = [1.0; 3]));
    let shot = studio.front([ball(MIDDLE, 0.8, matcap)]);
    assert!(shot.at(LEFT).z < 10.0 && shot.at(RIGHT).z > 240.0);
}

#[test]
fn an_outline_is_as_wide_as_it_says_in_the_world_or_on_the_screen() {
    let mut studio = Studio::new();
    let mut pixels_wide = |width, is_on_screen, distance: f32, maps| {
        let mut outline = Outline::default();
        (outline.width, outline.is_on_screen, outline.color) = (width, is_on_screen, [0.0, 0.0, 1.0]);
        let model =
            model([ball(MIDDLE, 0.2, Material { maps, ..toon(|toon| toon.outline = Some(outline)) })]);
        let image = studio.shoot(view(Camera { distance, ..FRONT }, vec![Figure::at_rest(&model)])).image;
        let is_ink = |x: &u32| image[(*x, 80)][2] > 200 && image[(*x, 80)][1] < 90;
        [(0..80).filter(is_ink).count(), (80..160).filter(is_ink).count()]
    };
    // A pixel is 5.5 mm at 2 m.
    for (width, is_on_screen, distance, meant) in
        [(0.044, false, 2.0, 8), (0.044, false, 4.0, 4), (0.05, true, 2.0, 8), (0.05, true, 4.0, 8)]
    {
        let drawn = pixels_wide(width, is_on_screen, distance, Vec::new());
        assert!(drawn.iter().all(|side| side.abs_diff(meant) <= 1), "{is_on_screen} {distance}: {drawn:?}");
    }
    let [left, right] = pixels_wide(0.044, false, 2.0, vec![halves(MapKind::OutlineWidth, [0; 4], [255; 4])]);
    assert!(left == 0 && right >= 7, "{left} {right}");
}

#[test]
fn a_morph_turns_the_normals_of_what_it_tilts() {
    let mut studio = Studio::new();
    let flat = card(MIDDLE, 1.0, plain(GREY));
    let tilted = sheet(1, plain(GREY), |uv| Vec3::new(uv.x - 0.5, 1.5 - uv.y, 0.5 - uv.y));
    let shifts =
        (0..).zip(tilted.positions.iter().zip(&flat.positions).map(|(to, from)| to - from)).collect();
    let model = model([Mesh { morphs: vec![Morph { name: "tilt".into(), shifts, saved: 0.0 }], ..flat }]);
    let [still, morphed] = [0.0, 1.0].map(|weight| {
        studio.shoot(view(FRONT, vec![Figure { morphs: &[weight], ..Figure::at_rest(&model) }])).at(MIDDLE)
    });
    let meant = studio.front([tilted]).at(MIDDLE);
    assert!(morphed.distance(meant) < 5.0 && still.distance(meant) > 30.0, "{still} {morphed} {meant}");
}
