//! A clip plays as it was keyed on the rig and the body that it was made for.

use crate::support::{Desk, TEAPOT, files_under, shared};

/// Whether a default bake differs from an uncorrected one, by as much as a bit.
fn is_corrected(desk: &Desk, args: &[&str]) -> bool {
    let bake = |more: &[&str]| desk.bake("a.glb", &[args, &["--animation-only"], more].concat()).to_bytes();
    bake(&[]) != bake(&["--correction", "off"])
}

#[test]
fn every_take_of_every_character_is_baked_as_keyed_on_its_own_body() {
    let (desk, Some(folder)) = (Desk::new(), shared("data/characters")) else { return };
    let files = files_under(&folder).into_iter().map(|path| path.display().to_string());
    let models = files.filter(|path| [".glb", ".gltf", ".fbx", ".vrm"].iter().any(|end| path.ends_with(end)));
    let has_takes = |path: &String| {
        let info = desk.ok(&["info", path, "--json"]).json();
        info["kind"] == "character" && info["takes"][0].is_object()
    };
    let mut pairs: Vec<[String; 2]> = models.filter(has_takes).map(|path| [path.clone(), path]).collect();
    for pair in [
        ["kenney_fbx/idle.fbx", "kenney_fbx/characterMedium.fbx"],
        ["kenney_fbx/run.fbx", "kenney_fbx/characterMedium.fbx"],
        ["mesh2motion/human-addon-animations.glb", "mesh2motion/human-male.glb"],
    ] {
        pairs.push(pair.map(|name| format!("{folder}/{name}")));
    }
    assert!(pairs.len() >= 7, "{pairs:?}");
    for [clips, character] in pairs {
        assert!(!is_corrected(&desk, &[&clips, "--all-takes", "--character", &character]), "{clips}");
    }
}

#[test]
fn another_body_another_skeleton_and_a_request_are_still_corrected() {
    let (Some(rogue), Some(teapot)) = (shared("data/characters/kaykit/Rogue.glb"), shared(TEAPOT)) else {
        return;
    };
    let (desk, aim) = (Desk::new(), [&rogue, "--take", "2H_Ranged_Aiming", "--character", &rogue]);
    desk.write("same.toml", "format = 1\n[sliders]\nweight = 0\n");
    assert!(!is_corrected(&desk, &[&aim[..], &["--body", "same.toml"]].concat()));
    desk.copy(&rogue, "own.glb");
    desk.write("own.character.toml", "format = 1\ngarments = ['Rogue_Cape']\nalways_worn = []");
    assert!(!is_corrected(&desk, &[&aim[..3], &["--character", "own.glb", "--wear", "Rogue_Cape"]].concat()));
    assert!(is_corrected(&desk, &[&aim[..], &["--body", "sumo"]].concat()));
    assert!(is_corrected(&desk, &[&aim[..], &["--clean"]].concat()));
    assert!(is_corrected(&desk, &["hands-on-hips", "--wear", "puffer"]));
    assert!(is_corrected(&desk, &[&teapot, "--from", "8", "--to", "9"]));
}

#[test]
fn a_game_plays_it_as_keyed_too() {
    use akimbo::{Animation, Body, Character, Clip, Frame, Pose, Shape, tailor};

    let Some(path) = shared("data/characters/kaykit/Rogue.glb") else { return };
    let (rogue, clip) =
        (Character::load(&path).unwrap(), Clip::load(&path, Some("2H_Ranged_Aiming")).unwrap());
    let (body, own) =
        (Body::new(&rogue, &Shape::default()).unwrap(), Animation::new(&rogue, &clip, None).unwrap());
    let (mut pose, mut frame) = (Pose::new(&rogue), Frame::new(&rogue));
    let rotations =
        |frame: &Frame| frame.local_joints().map(|joint| glam::Vec4::from(joint.1)).collect::<Vec<_>>();
    own.sample(0.5, &mut pose);
    frame.solve_uncorrected(&body, &pose);
    let keyed = rotations(&frame);
    let mut degrees_off = |pose: &Pose| {
        frame.solve(&body, pose);
        let gaps = keyed.iter().zip(rotations(&frame)).map(|(keyed, played)| keyed.distance(played));
        (2.0 * gaps.fold(0.0, f32::max)).to_degrees()
    };
    assert!(degrees_off(&pose) < 0.1);
    tailor(&body, &own).sample(0.5, 1.0, &mut pose);
    assert!(degrees_off(&pose) < 0.1);
    tailor(&body, &own.cleaned()).sample(0.5, 1.0, &mut pose);
    assert!(degrees_off(&pose) > 1.0);
}

#[test]
fn every_character_s_own_file_passes_check_on_its_own_body() {
    let (desk, Some(folder)) = (Desk::new(), shared("data/characters")) else { return };
    for name in [
        "kaykit/Rogue.glb",
        "mesh2motion/human-addon-animations.glb",
        "quaternius_ual/AnimationLibrary_Godot_Standard.gltf",
        "rocketbox/Male_Adult_04.fbx",
    ] {
        let path = format!("{folder}/{name}");
        let run = desk.ok(&["check", &path, "--character", &path, "--body", "neutral", "--json"]).json();
        assert!(run["totals"]["samples"].as_u64() > Some(0) && run["totals"]["hand_sunk"] == 0, "{name}");
    }
}

#[test]
fn info_names_each_clip_s_source_body() {
    let (desk, Some(folder), Some(teapot)) = (Desk::new(), shared("data/characters"), shared(TEAPOT)) else {
        return;
    };
    let [rogue, run, kenney] = ["kaykit/Rogue.glb", "kenney_fbx/run.fbx", "kenney_fbx/characterMedium.fbx"]
        .map(|it| format!("{folder}/{it}"));
    for (args, source) in [
        (&["wave"][..], "cast"),
        (&[&rogue], "mesh"),
        (&[&run, "--character", &kenney], "character"),
        (&[&run], "stand-in"),
        (&[&teapot], "stand-in"),
    ] {
        let info = desk.ok(&[&["info", "--json"], args].concat()).json();
        assert_eq!(info["takes"][0]["source_body"], source, "{args:?}");
    }
}

#[test]
fn a_file_of_several_takes_warns_once_that_the_first_is_played() {
    let Some(fox) = shared("data/gltf/samples/Fox/glTF-Binary/Fox.glb") else { return };
    let run = Desk::new().ok(&["bake", &fox, "--character", &fox, "--out", "a.glb"]);
    assert!(run.err.matches("first take").count() == 1 && run.err.contains("`--take`"), "{run:?}");
}
