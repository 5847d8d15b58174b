//! `akimbo info`, and the samples of every format that users store.

use serde_json::json;

use crate::glb::list;
use crate::support::{Desk, ROOT, TEAPOT, shared};

#[test]
fn a_clip_shows_its_joints_roles_and_takes() {
    let Some(clip) = shared(TEAPOT) else { return };
    let desk = Desk::new();
    let info = desk.ok(&["info", &clip, "--json"]).json();
    assert_eq!((&info["kind"], &info["missing_roles"]), (&json!("clip"), &json!([])));
    assert!(
        list(&info["joints"]).iter().any(|joint| joint["role"] == "leftHand" && joint["parent"].is_string())
    );
    assert_eq!(
        (&info["takes"][0]["name"], &info["takes"][0]["rate"]),
        (&json!("29_03_teapot"), &json!(60.0))
    );
    assert!(desk.ok(&["info", &clip]).out.contains("at 60 fps; no markup"));
}

#[test]
fn a_baked_file_is_a_character_with_a_take() {
    let desk = Desk::new();
    desk.bake("a.glb", &["wave", "--to", "1", "--correction", "off"]);
    let info = desk.ok(&["info", "a.glb", "--json"]).json();
    assert_eq!((&info["kind"], &info["takes"][0]["seconds"]), (&json!("character"), &json!(1.0)));
    assert!(list(&info["slots"]).len() >= 64);
}

#[test]
fn each_kind_is_known_by_its_name_and_by_its_files() {
    let desk = Desk::new();
    for (kind, name, files) in [
        ("character", "adult", &["cast/adult.glb", "cast/adult.character.toml"][..]),
        ("garment", "puffer", &["wardrobe/puffer.glb", "wardrobe/puffer.garment.toml"]),
        ("clip", "wave", &["clips/wave.glb"]),
        ("body", "sumo", &[]),
    ] {
        for given in files.iter().map(|file| format!("{ROOT}/assets/{file}")).chain([name.to_owned()]) {
            assert_eq!(desk.ok(&["info", &given, "--json"]).json()["kind"], kind, "{given}");
        }
    }
}

#[test]
fn markup_of_format_1_is_read() {
    let path = format!("{ROOT}/tests/formats/1.markup.toml");
    let info = Desk::new().ok(&["info", &path, "--json"]).json();
    let takes = json!([
        { "name": "stand still", "seconds": 1.5, "rate": null, "markup": { "spans": 0, "loop": false, "stale": false } },
        { "name": "toast", "seconds": 4.0, "rate": null, "markup": { "spans": 6, "loop": true, "stale": false } },
    ]);
    assert_eq!(info["takes"], takes);
    assert_ne!(akimbo::Markup::load(&path, "toast").unwrap(), akimbo::Markup::default());
    assert_eq!(akimbo::Markup::load(&path, "tost").unwrap_err().remedy(), "did you mean `toast`?");
}

#[test]
fn the_spans_of_legs_and_the_root_are_counted() {
    let info = Desk::new().ok(&["info", &format!("{ROOT}/tests/formats/legs.markup.toml"), "--json"]).json();
    assert_eq!(info["takes"][0]["markup"]["spans"], 5);
}

#[test]
fn a_body_file_of_format_1_is_read() {
    let expected = akimbo::Shape::default()
        .wearing("short02")
        .wearing("shoes01")
        .with_slider("gender", 1.0)
        .with_slider("weight", 0.85)
        .with_slider("hip-scale-horiz", -0.4)
        .with_color("skin", [0x8d, 0x5a, 0x3c])
        .with_color("hair", [0x1c, 0x14, 0x10]);
    let path = format!("{ROOT}/tests/formats/1.body.toml");
    assert_eq!(akimbo::Shape::load(&path).unwrap(), expected);
    let Some(data) = shared("data/makehuman") else { return };
    let info = Desk::new().ok(&["info", &path, "--character", &data, "--json"]).json();
    assert_eq!((&info["kind"], list(&info["meshes"]).len()), (&json!("body"), 4));
}

#[test]
fn the_examples_in_the_manual_are_valid_files() {
    let page = std::fs::read_to_string(format!("{ROOT}/docs/animator/formats.md")).unwrap();
    let examples: Vec<&str> = page.split("```").filter_map(|block| block.strip_prefix("toml\n")).collect();
    let desk = Desk::new();
    desk.write("body.toml", examples[0]);
    desk.write("clothes/cape.glb", std::fs::read(format!("{ROOT}/assets/wardrobe/coat.glb")).unwrap());
    assert_eq!(desk.ok(&["info", "body.toml", "--json"]).json()["kind"], "body");
    desk.write("toast.markup.toml", examples[1]);
    let markup = akimbo::Markup::load(desk.path("toast.markup.toml"), "toast").unwrap();
    let (adult, clip) =
        (akimbo::Character::built_in("adult").unwrap(), akimbo::Clip::built_in("idle").unwrap());
    akimbo::Animation::new(&adult, &clip, Some(&markup)).unwrap();
}

#[test]
fn alone_it_lists_the_traits_topics_and_rules() {
    let report = Desk::new().ok(&["info", "--json"]).json();
    for (key, least) in [("traits", 60), ("topics", 100), ("rules", 200)] {
        assert!(report[key].as_array().unwrap().len() >= least, "{key}");
    }
    assert_eq!(report["warnings"], serde_json::json!([]));
}
