//! The real data, against the figures of its makers' own program.

use akimbo_testing::shared;
use glam::Vec3;

use super::*;
use crate::body::{Body, Character, ShapedMesh};
use crate::formats::body;
use crate::rig::{Role, Side};

fn makehuman() -> Option<Character> {
    Some(Character::new(load(&shared("data/makehuman")?, &Default::default()).unwrap(), Vec::new()).unwrap())
}

fn meshes(character: &Character, shape: &Shape) -> Vec<ShapedMesh> {
    Body::new(character, shape).unwrap().meshes()
}

#[test]
fn neutral_and_sumo_have_their_known_height_and_hips() {
    let Some(character) = makehuman() else { return };
    for (preset, height, hips) in [("neutral", 1.66, 0.18), ("sumo", 1.73, 0.35)] {
        let body = Body::new(&character, &character.preset(preset).unwrap()).unwrap();
        let skin = &body.meshes()[0];
        let skeleton = body.skeleton();
        let hip = skeleton.position(skeleton.role(Role::UpperLeg(Side::Left)).unwrap());
        let top = skin.positions.iter().fold(Vec3::MIN, |top, &point| top.max(point)).y;
        let at_hips = skin.positions.iter().filter(|point| (hip.y - 0.12..hip.y).contains(&point.y));
        let reach = at_hips.map(|point| point.x).filter(|&x| x < 0.4).fold(0.0, f32::max);
        assert!(
            (top - height).abs() < 0.006 && (reach - hips).abs() < 0.011,
            "{preset}: {top} m, hips {reach} m"
        );
    }
}

#[test]
fn the_rig_has_every_role_of_a_body_with_fingers() {
    let Some(character) = makehuman() else { return };
    assert_eq!((character.skeleton().len(), character.skeleton().roles().iter().count()), (53, 52));
    assert!(character.warnings().is_empty());
}

#[test]
fn the_presets_are_the_shared_body_files() {
    let Some(character) = makehuman() else { return };
    for name in ["wispy", "sumo", "athlete", "pear", "big-head"] {
        let file = shared(&format!("bodies/{name}.toml")).unwrap();
        assert_eq!(character.preset(name).unwrap(), body::load_for(&file, &character).unwrap());
    }
}

#[test]
fn every_slider_moves_the_body_at_both_ends() {
    let Some(character) = makehuman() else { return };
    let data = character.data();
    assert!(data.sliders.len() > 190 && data.sliders.iter().all(|slider| slider.group != "genitals"));
    let defaults: Vec<f32> = data.sliders.iter().map(|slider| slider.default).collect();
    for (index, slider) in data.sliders.iter().enumerate() {
        for end in [slider.min, slider.max].into_iter().filter(|&end| end != slider.default) {
            let mut values = defaults.clone();
            values[index] = end;
            assert!(
                data.shaped_points(&values).unwrap() != character.neutral_points(),
                "{} at {end}",
                slider.name
            );
        }
    }
    let child = Body::new(&character, &Shape::default().with_slider("age", 0.3));
    assert_eq!(child.unwrap_err().remedy(), "choose a value from 0.5 to 1");
}

#[test]
fn every_garment_lies_near_the_skin_of_a_sumo_and_warns_once() {
    let Some(character) = makehuman() else { return };
    assert_eq!(character.data().wardrobe.len(), 10);
    for name in &character.data().wardrobe {
        let shape = character.preset("sumo").unwrap().wearing(name);
        let [skin, _, garment] = &meshes(&character, &shape)[..] else { panic!("{name}") };
        for point in garment.positions.iter().step_by(40) {
            let gap = skin.positions.iter().map(|other| other.distance(*point)).fold(f32::MAX, f32::min);
            assert!(gap < 0.2, "{name} stands {gap} m off the skin");
        }
        assert_eq!(Body::new(&character, &shape).unwrap().warnings().count(), 1, "{name}");
    }
}

#[test]
fn the_base_layer_covers_the_trunk_and_leaves_hands_and_shins_bare() {
    let Some(character) = makehuman() else { return };
    let skin = &character.data().meshes[0];
    let image = skin.sections[0].material.texture().unwrap().pixels().unwrap();
    for (place, uv) in skin.positions.iter().zip(&skin.uvs) {
        let texel = (uv * image.width() as f32).as_uvec2();
        let is_bare = image.get_pixel(texel.x, texel.y).0 == [255; 4];
        if place.x.abs() > 0.35 || place.y < 0.55 {
            assert!(is_bare, "{place} is painted");
        } else if place.x.abs() < 0.18 && (0.65..1.3).contains(&place.y) {
            assert!(!is_bare, "{place} is bare");
        }
    }
}

#[test]
fn random_bodies_run_from_slim_to_heavy() {
    let Some(character) = makehuman() else { return };
    let belly = |seed| {
        let skin = &meshes(&character, &character.random_shape(seed))[0];
        let trunk =
            skin.positions.iter().filter(|point| point.x.abs() < 0.05 && (0.9..1.1).contains(&point.y));
        trunk.map(|point| point.z).fold(0.0, f32::max)
    };
    let (least, most) =
        (0..16).map(belly).fold((f32::MAX, 0.0), |(least, most), z| (z.min(least), z.max(most)));
    assert!(most > least + 0.08, "bellies reach from {least} to {most} m");
}

#[test]
fn a_face_of_the_skin_goes_only_with_all_its_corners() {
    let Some(character) = makehuman() else { return };
    let body = Body::new(&character, &Shape::default().wearing("female_casualsuit01")).unwrap();
    let (skin, listed) = (body.meshes().remove(0), &body.worn()[0].garment.hides);
    let is_listed = |vertex: &u32| listed.binary_search(&skin.mesh.points[*vertex as usize]).is_ok();
    let quads = skin.mesh.sections[0].triangles.chunks(2);
    let wanted: Vec<[u32; 3]> =
        quads.filter(|quad| !quad.as_flattened().iter().all(is_listed)).flatten().copied().collect();
    assert!(skin.sections[0].triangles == wanted && wanted.len() + 1000 < skin.mesh.triangles().count());
    assert!(wanted.as_flattened().iter().any(is_listed));
}

#[test]
fn trousers_mask_the_shoes_under_them_and_the_shoes_mask_no_trousers() {
    let Some(character) = makehuman() else { return };
    let drawn = |wear: &[&str], name: &str| {
        let shape = wear.iter().fold(Shape::default(), |shape, name| shape.wearing(name));
        let shaped = meshes(&character, &shape).into_iter().find(|shaped| shaped.mesh.name == name).unwrap();
        let corners = shaped.sections[0].triangles.as_flattened().iter();
        corners.map(|&vertex| shaped.positions[vertex as usize].y).collect::<Vec<f32>>()
    };
    let (shoes, suit) = ("shoes01", "female_casualsuit01");
    let top = |heights: &[f32]| heights.iter().copied().fold(0.0, f32::max);
    let (alone, hem) = (drawn(&[shoes], shoes), drawn(&[suit], suit).into_iter().fold(f32::MAX, f32::min));
    for wear in [[shoes, suit], [suit, shoes]] {
        let masked = drawn(&wear, shoes);
        assert!((hem..top(&alone) - 0.03).contains(&top(&masked)), "{hem} {} {}", top(&masked), top(&alone));
        assert_eq!(drawn(&wear, suit), drawn(&[suit], suit));
    }
}

#[test]
fn no_sock_shows_through_the_trousers_on_any_preset() {
    let Some(character) = makehuman() else { return };
    for preset in character.preset_names() {
        let shape = character.preset(preset).unwrap().wearing("shoes01").wearing("female_casualsuit01");
        let [_, _, shoes, suit] = &meshes(&character, &shape)[..] else { panic!() };
        let corners = |shaped: &ShapedMesh| -> Vec<[Vec3; 3]> {
            let triangles = shaped.sections[0].triangles.iter();
            triangles
                .map(|corners| corners.map(|vertex| shaped.positions[vertex as usize]))
                .filter(|all| all[0].y < 0.3)
                .collect()
        };
        let (shoes, legs) = (corners(shoes), corners(suit));
        // The shoe's own collar stands outside the trousers, and ends below the sock's last ring.
        let top = shoes.as_flattened().iter().map(|at| at.y).fold(0.0, f32::max);
        let socks: Vec<&Vec3> = shoes.as_flattened().iter().filter(|at| at.y > top - 0.012).collect();
        for at in socks {
            let nearest = crate::body::nearest_triangle(*at, legs.iter().map(|&corners| (corners, corners)));
            let [a, b, c] = nearest.unwrap().0;
            assert!((*at - a).dot((b - a).cross(c - a)) < 0.0, "{preset}: {at}");
        }
    }
}
