//! Characters that came without sliders take the presets, and keep their hands out of the result.

use std::collections::HashMap;

use akimbo::{Body, Character, Geometry, Shape};
use glam::Vec3;

use crate::support::{Desk, TEAPOT, shared};

const PEOPLE: [&str; 7] = [
    "kaykit/Rogue.glb",
    "kenney_fbx/characterMedium.fbx",
    "mesh2motion/human-male.glb",
    "quaternius_ual/AnimationLibrary_Godot_Standard.gltf",
    "rocketbox/Male_Adult_04.fbx",
    "valid/Black_M_1_Casual.glb",
    "vrm/Godette_vrm_v4.vrm",
];
const OTHERS: [&str; 4] = [
    "robot/RobotExpressive.glb",
    "kenney_mini/character-soldier.glb",
    "vrm/VRMC_vrm_expressions_isBinary_Overrides.vrm",
    "../gltf/samples/Fox/glTF-Binary/Fox.glb",
];
const MADE: [&str; 6] = ["weight", "muscle", "chest", "belly", "hips", "head-size"];

fn surfaces(character: &Character, shape: &Shape) -> Vec<Geometry> {
    Body::new(character, shape).unwrap().geometry()
}

fn triangles(surfaces: &[Geometry]) -> impl Iterator<Item = [Vec3; 3]> {
    surfaces.iter().flat_map(|surface| {
        surface.triangles().map(|corners| corners.map(|vertex| surface.positions()[vertex as usize].into()))
    })
}

fn volume(surfaces: &[Geometry]) -> f32 {
    let centre = triangles(surfaces).flatten().sum::<Vec3>() / (3 * triangles(surfaces).count()) as f32;
    triangles(surfaces).map(|[a, b, c]| (a - centre).dot((b - centre).cross(c - centre))).sum()
}

#[test]
fn presets_change_the_volume_and_neither_open_a_seam_nor_fold_the_skin() {
    let Some(folder) = shared("data/characters") else { return };
    for name in PEOPLE {
        let character = Character::load(format!("{folder}/{name}")).unwrap();
        let neutral = surfaces(&character, &Shape::default());
        let ranges = [("sumo", 1.5..3.0), ("wispy", 0.4..0.95), ("athlete", 1.0..1.7), ("pear", 1.0..1.7)];
        for (preset, range) in ranges.into_iter().chain([("big-head", 1.1..4.5)]) {
            let shaped = surfaces(&character, &character.preset(preset).unwrap());
            let ratio = volume(&shaped) / volume(&neutral);
            assert!(range.contains(&ratio), "{preset} is {ratio} times {name}");

            let (mut went, mut folded, mut whole) = (HashMap::new(), 0.0, 0.0);
            for (was, is) in triangles(&neutral).zip(triangles(&shaped)) {
                for (was, is) in was.into_iter().zip(is) {
                    let twin = *went.entry(was.to_array().map(f32::to_bits)).or_insert(is);
                    assert!(twin.distance(is) < 1e-4, "{preset} opens a seam of {name} at {was}");
                }
                let [was, is] = [was, is].map(|[a, b, c]| (b - a).cross(c - a));
                whole += was.length();
                folded += if was.dot(is) < 0.0 { was.length() } else { 0.0 };
            }
            assert!(folded < 0.01 * whole, "{preset} turns {} of {name} inside out", folded / whole);
        }
    }
}

#[test]
fn every_made_slider_moves_every_figure_and_keeps_it_finite() {
    let Some(folder) = shared("data/characters") else { return };
    for name in OTHERS.into_iter().chain(["../makehuman"]) {
        let character = Character::load(format!("{folder}/{name}")).unwrap();
        let neutral = surfaces(&character, &Shape::default());
        let known = MADE.map(|slider| character.slider_names().any(|own| own == slider));
        assert_eq!(known, [true; 6], "{name}");
        let all = MADE.iter().fold(Shape::default(), |shape, slider| shape.with_slider(slider, 1.0));
        for shape in [all, character.preset("sumo").unwrap()] {
            let shaped = surfaces(&character, &shape);
            assert!(triangles(&shaped).flatten().all(Vec3::is_finite), "{name}");
            assert!(triangles(&shaped).ne(triangles(&neutral)), "{name}");
        }
    }
}

#[test]
fn hands_stay_out_of_a_sumo_on_every_rig() {
    let (Some(folder), Some(clip)) = (shared("data/characters"), shared(TEAPOT)) else { return };
    let desk = Desk::new();
    for name in PEOPLE {
        let character = format!("{folder}/{name}");
        let check = ["check", &clip, "--character", &character, "--body", "sumo", "--from", "5", "--to", "9"];
        let totals = desk.run(&[&check[..], &["--json", "--no-cache"]].concat()).json()["totals"].clone();
        let count = |figure: &str| totals[figure].as_u64().unwrap();
        assert!(count("samples") >= 40 && count("touches") >= 10, "{name}: {totals}");
        assert!(20 * count("hand_sunk") <= count("samples"), "{name}: {totals}");
    }
}

#[test]
fn the_lining_of_a_jacket_does_not_push_a_hand_off_the_hip() {
    let Some(man) = shared("data/characters/rocketbox/Male_Adult_04.fbx") else { return };
    let args = ["check", "hands-on-hips", "--character", &man, "--body", "neutral", "--no-cache", "--json"];
    let totals = &Desk::new().run(&args).json()["totals"];
    let count = |key: &str| totals[key].as_f64().unwrap();
    assert!(count("touches_held") > 0.9 * count("touches"), "{totals:#}");
    assert_eq!([count("hand_sunk"), count("forearm_sunk")], [0.0; 2]);
}
