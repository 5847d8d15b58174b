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
