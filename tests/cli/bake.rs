//! What a baked GLB promises.

use crate::glb::{Glb, list};
use crate::support::{Desk, TEAPOT, shared, validate};

#[test]
fn every_body_keeps_the_joints_and_vertices_and_adds_its_garments() {
    let (Some(clip), Some(data)) = (shared(TEAPOT), shared("data/makehuman")) else { return };
    let desk = Desk::new();
    let second = [&clip, "--character", &data, "--from", "8", "--to", "9"];
    let neutral = desk.bake("neutral.glb", &[&second[..], &["--correction", "off"]].concat());
    let sumo = desk.bake(
        "sumo.glb",
        &[&second[..], &["--body", "sumo", "--wear", "male_casualsuit05", "--wear", "bob02"]].concat(),
    );
    validate(&[desk.path("neutral.glb"), desk.path("sumo.glb")]);

    assert_eq!(neutral.names("meshes"), ["skin", "eyes"]);
    assert_eq!(sumo.names("meshes"), ["skin", "eyes", "male_casualsuit05", "bob02"]);
    assert_eq!(neutral.names("nodes")[..53], sumo.names("nodes")[..53]);
    assert_eq!(sumo.names("nodes")[sumo.role("leftUpperArm")], "upperarm_l");
    assert!(sumo.json["asset"]["copyright"].as_str().unwrap().contains("MakeHuman"));
    for (attribute, is_same) in
        [("TEXCOORD_0", true), ("JOINTS_0", true), ("WEIGHTS_0", true), ("POSITION", false)]
    {
        let [thin, fat] = [&neutral, &sumo].map(|glb| glb.bytes(glb.attribute(0, attribute)));
        assert_eq!((thin.len(), thin == fat), (fat.len(), is_same), "{attribute}");
    }
    assert!(
        sumo.json["meshes"][0]["primitives"][0]["targets"].is_null(),
        "sliders are applied, not exported"
    );
}

#[test]
fn keys_are_linear_at_the_clips_rate_and_start_at_zero() {
    let Some(clip) = shared(TEAPOT) else { return };
    let baked = Desk::new().bake("a.glb", &[&clip, "--body", "sumo", "--from", "8", "--to", "9"]);
    let samplers = list(&baked.json["animations"][0]["samplers"]);
    assert!(
        samplers.iter().all(|sampler| sampler["interpolation"].as_str().is_none_or(|kind| kind == "LINEAR"))
    );
    for role in ["hips", "leftLowerArm", "rightHand"] {
        let (times, _) = baked.track(0, baked.role(role), "rotation").unwrap();
        assert_eq!(times.len(), 61, "{role}");
        assert!(
            times.iter().zip(0..).all(|(time, frame)| (time - frame as f32 / 60.0).abs() < 1e-3),
            "{role}"
        );
    }
}

#[test]
fn a_clip_on_its_own_rig_comes_out_as_it_went_in() {
    let Some(clip) = shared(TEAPOT) else { return };
    let desk = Desk::new();
    let first = desk.bake("first.glb", &[&clip, "--from", "8", "--to", "9", "--correction", "off"]);
    let again =
        |level| desk.bake("again.glb", &["first.glb", "--character", "first.glb", "--correction", level]);
    let tracks = |glb: &Glb, role| ["translation", "rotation"].map(|path| glb.track(0, glb.role(role), path));
    let (off, full) = (again("off"), again("full"));
    assert_eq!(off.names("nodes"), first.names("nodes"));
    for role in ["hips", "head", "leftFoot", "leftUpperArm", "rightHand"] {
        assert!(tracks(&off, role) == tracks(&first, role), "{role}");
    }
    assert!(tracks(&full, "hips") == tracks(&first, "hips"));
}

#[test]
fn the_default_correction_is_full_and_a_bake_repeats_exactly() {
    let desk = Desk::new();
    for (name, level) in [
        ("default.glb", &[][..]),
        ("full.glb", &["--correction", "full"]),
        ("off.glb", &["--correction", "off"]),
        ("live.glb", &["--correction", "live"]),
        ("live-again.glb", &["--correction", "live"]),
    ] {
        desk.bake(name, &[&["hands-on-hips", "--body", "sumo", "--to", "1.5"], level].concat());
    }
    assert!(desk.read("default.glb") == desk.read("full.glb"));
    assert!(desk.read("default.glb") != desk.read("off.glb"));
    assert!(desk.read("live.glb") == desk.read("live-again.glb"));
    assert!(["full.glb", "off.glb"].iter().all(|other| desk.read("live.glb") != desk.read(other)));
}

#[test]
fn an_input_is_never_replaced() {
    let desk = Desk::new();
    desk.bake("wave.glb", &["wave", "--correction", "off"]);
    let before = desk.read("wave.glb");
    desk.refused(
        &["bake", "wave.glb", "--body", "sumo", "--out", "./wave.glb"],
        &["replace one of the inputs"],
    );
    desk.refused(
        &["bake", "wave", "--character", "wave.glb", "--out", "wave.glb"],
        &["replace one of the inputs"],
    );
    assert!(desk.read("wave.glb") == before);
}

#[test]
fn in_a_batch_a_shorter_clip_plays_to_its_end() {
    let desk = Desk::new();
    desk.write(
        "clips/short.glb",
        desk.bake("a.glb", &["wave", "--to", "0.5", "--animation-only"]).to_bytes(),
    );
    desk.write("clips/long.glb", desk.bake("a.glb", &["wave", "--animation-only"]).to_bytes());
    desk.ok(&["bake", "clips", "--to", "1", "--animation-only", "--out", "baked/"]);
    for (name, seconds) in [("short", 0.5), ("long", 1.0)] {
        let glb = Glb::new(&desk.read(&format!("baked/neutral/{name}.glb")));
        let (times, _) = glb.track(0, glb.role("rightUpperArm"), "rotation").unwrap();
        assert_eq!(times.last(), Some(&seconds));
    }
    desk.ok(&["check", "clips", "--to", "1", "--body", "neutral", "--no-cache", "--shard", "2/2"]);
    desk.refused(&["bake", "clips/short.glb", "--to", "1", "--out", "a.glb"], &["outside the clip"]);
}
