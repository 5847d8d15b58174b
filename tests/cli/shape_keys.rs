//! A morph target that was saved at a weight is part of the character's shape.

use serde_json::json;

use crate::glb::{Glb, list};
use crate::support::{Desk, shared, validate};

/// How far forward the belly reaches in any viewer: with the morph targets at their weights.
fn belly(glb: &Glb) -> f32 {
    let mesh = &glb.json["meshes"][0];
    let mut numbers = glb.floats(glb.attribute(0, "POSITION"));
    for (target, weight) in list(&mesh["primitives"][0]["targets"]).iter().zip(list(&mesh["weights"])) {
        let shifts = numbers.iter_mut().zip(glb.floats(&target["POSITION"]));
        shifts.for_each(|(number, shift)| *number += shift * weight.as_f64().unwrap() as f32);
    }
    numbers.chunks(3).filter(|at| (0.8..1.3).contains(&at[1])).map(|at| at[2]).fold(0.0, f32::max)
}

#[test]
fn it_is_corrected_for_and_baked_and_its_slider_counts_from_nothing() {
    for name in ["paunch.glb", "paunch.fbx"] {
        let (desk, Some(path)) = (Desk::new(), shared(&format!("cases/kept/{name}"))) else { return };
        desk.copy(&path, name);
        let info = desk.ok(&["info", name, "--json"]).json();
        let slider = list(&info["sliders"]).iter().find(|slider| slider["default"] == 1.0).unwrap();
        let slider = slider["name"].as_str().unwrap();
        let bake = |body: &str| desk.bake("a.glb", &["rub-belly", "--character", name, "--body", body]);
        for (body, value) in [("thin.toml", 0.0), ("half.toml", 0.5), ("full.toml", 1.0)] {
            desk.write(body, format!("format = 1\n[sliders]\n'{slider}' = {value}"));
        }
        let [thin, half, full, neutral] = ["thin.toml", "half.toml", "full.toml", "neutral"].map(bake);
        validate(&[desk.path("a.glb")]);
        assert!((belly(&neutral) - 0.224).abs() < 0.002, "{name}: {}", belly(&neutral));
        assert!(belly(&thin) + 0.02 < belly(&half) && belly(&half) + 0.02 < belly(&full));
        assert!(
            full.to_bytes() == neutral.to_bytes() && list(&neutral.json["meshes"][0]["weights"]) == [1.0]
        );
        let hand = |glb: &Glb| glb.place("leftHand", 2.0).z.max(glb.place("rightHand", 2.0).z);
        assert!(hand(&neutral) > hand(&thin) + 0.03, "{} {}", hand(&neutral), hand(&thin));

        desk.write("paunch.character.toml", format!("format = 1\nsliders = [{{ name = '{slider}' }}]"));
        assert!((belly(&bake("neutral")) - belly(&neutral)).abs() < 1e-4);
        assert!((belly(&bake("thin.toml")) - belly(&thin)).abs() < 1e-4);
    }
}

#[test]
fn a_clip_that_keys_it_is_baked_with_the_same_weights() {
    let desk = Desk::new();
    let mut glb = desk.bake("a.glb", &["idle"]);
    let weights = |glb: &Glb| {
        let node = list(&glb.json["nodes"]).iter().position(|node| node["mesh"] == 0).unwrap();
        glb.track(0, node, "weights").unwrap().1
    };
    let (keyed, count) = (weights(&glb), list(&glb.json["meshes"][0]["primitives"][0]["targets"]).len());
    assert!(keyed.iter().any(|&weight| weight > 0.5));
    glb.json["meshes"][0]["weights"] = json!(vec![0.5; count]);
    desk.write("saved.glb", glb.to_bytes());
    let baked = desk.bake("b.glb", &["saved.glb", "--character", "saved.glb"]);
    let is_same =
        |a: &[f32], b: &[f32]| a.len() == b.len() && a.iter().zip(b).all(|(a, b)| (a - b).abs() < 1e-5);
    assert!(
        is_same(&weights(&baked), &keyed) && baked.json["meshes"][0]["weights"] == json!(vec![0.5; count])
    );
    let [before, after] = [&glb, &baked].map(|glb| glb.floats(glb.attribute(0, "POSITION")));
    assert!(is_same(&before, &after));
}

#[test]
fn targets_of_one_name_are_keyed_alike_whatever_each_was_saved_at() {
    let desk = Desk::new();
    let mut glb = desk.bake("a.glb", &["idle"]);
    let tracks = |glb: &Glb| -> Vec<f32> {
        (0..list(&glb.json["nodes"]).len())
            .filter_map(|node| glb.track(0, node, "weights"))
            .flat_map(|track| track.1)
            .collect()
    };
    let keyed = tracks(&glb);
    glb.json["meshes"][0]["weights"] =
        json!(vec![1.0; list(&glb.json["meshes"][0]["primitives"][0]["targets"]).len()]);
    desk.write("saved.glb", glb.to_bytes());
    let run = desk.ok(&["bake", "saved.glb", "--character", "saved.glb", "--out", "b.glb"]);
    assert!(run.err.contains("at different weights"), "{run:#?}");
    let baked = tracks(&Glb::new(&desk.read("b.glb")));
    assert!(baked.len() == keyed.len() && baked.iter().zip(keyed).all(|(a, b)| (a - b).abs() < 1e-5));
}
