//! Project files and slots files, as the commands read them.

use crate::support::{Desk, ROOT};

const HOLSTER: &str = "format = 1\n[slots]\nholster = { position = [-0.17, 0.85, 0.0] }\n";
const MARKUP: &str =
    "format = 1\n[take.wave]\nlength = 1\nright = [{ slot = 'holster', from = 0, to = 1 }]\n";

fn asset(path: &str) -> Vec<u8> {
    std::fs::read(format!("{ROOT}/assets/{path}")).unwrap()
}

#[test]
fn check_takes_a_project_from_any_folder_and_options_outrank_it() {
    let desk = Desk::new();
    desk.write("game/mocap/wave.glb", asset("clips/wave.glb"));
    desk.write("game/heavy.toml", "format = 1\n[sliders]\nweight = 0.6");
    desk.write(
        "game/a.project.toml",
        "format = 1\nclips = ['mocap', 'clap']\nbodies = ['heavy.toml', 'pear']",
    );
    let cases = |more: &[&str]| {
        let usual =
            ["check", "game/a.project.toml", "--no-cache", "--json", "--correction", "off", "--to", "0.1"];
        let json = desk.run(&[&usual, more].concat()).json();
        let case =
            |case: &serde_json::Value| format!("{} on {}", case["clip"], case["body"]).replace('"', "");
        json["cases"].as_array().unwrap().iter().map(case).collect::<Vec<_>>()
    };
    let wave = "game/mocap/wave.glb";
    assert_eq!(
        cases(&[]),
        [&format!("{wave} on heavy"), &format!("{wave} on pear"), "clap on heavy", "clap on pear"]
    );
    assert_eq!(cases(&["--body", "sumo"]), [&format!("{wave} on sumo"), "clap on sumo"]);

    desk.write("other/b.project.toml", "format = 1\nclips = ['../game/mocap']");
    desk.refused(&["check", "other/b.project.toml"], &["outside its own folder", "--allow-read"]);
    desk.write("empty.project.toml", "format = 1");
    desk.refused(&["check", "empty.project.toml"], &["empty.project.toml", "no clips"]);
    desk.write("slip.project.toml", "format = 1\nclip = ['wave']");
    desk.refused(&["check", "slip.project.toml"], &["slip.project.toml: line 2", "`clip`"]);
}

#[test]
fn a_slots_file_is_read_beside_its_character_or_by_name() {
    let desk = Desk::new();
    desk.write("ada.glb", asset("cast/adult.glb"));
    desk.write("wave.glb", asset("clips/wave.glb"));
    desk.write("wave.markup.toml", MARKUP);
    let bake = |more: &[&'static str]| {
        [&["bake", "wave.glb", "--out", "a.glb", "--correction", "slots"], more].concat()
    };
    desk.refused(&bake(&["--character", "ada.glb"]), &["wave.markup.toml: line 4", "holster"]);

    desk.write("ada.slots.toml", HOLSTER);
    desk.ok(&bake(&["--character", "ada.glb"]));
    desk.ok(&bake(&["--slots-file", "ada.slots.toml"]));
    assert!(desk.ok(&["info", "ada.glb"]).out.contains("holster"));

    desk.write("ada.slots.toml", HOLSTER.replace("0.85", "85"));
    desk.refused(&bake(&["--character", "ada.glb"]), &["ada.slots.toml: line 3", "far from the skin"]);
}
