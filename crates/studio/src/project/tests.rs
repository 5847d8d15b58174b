//! The list of clips, through the widgets.

use std::fs;

use akimbo_core::formats::builtin;
use egui::{Key, Modifiers};

use crate::driver::Driver;

const CLEAN: &str = "format = 1\n[take.a]\nlength = 5\nleft = [{ hold = 'free', from = 0, to = 5 }]\nright = [{ hold = 'free', from = 0, to = 5 }]";
/// It holds a hand where the neutral body has it, which is inside a wider one.
const FAULTY: &str = "format = 1\n[take.a]\nlength = 5\nleft = [{ hold = 'world', from = 0, to = 5 }]";

fn write(driver: &Driver, name: &str, bytes: impl AsRef<[u8]>) {
    fs::create_dir_all(driver.path(name).parent().unwrap()).unwrap();
    fs::write(driver.path(name), bytes).unwrap();
}

fn open_project(driver: &mut Driver, text: &str) {
    write(driver, "game.project.toml", text);
    driver.menu("File", "Open…");
    driver.choose(&driver.path("game.project.toml"));
}

#[test]
fn the_list_tells_each_clip_s_state_and_follows_edits_and_files() {
    let mut driver = Driver::new();
    let stale = CLEAN.replace("length = 5", "length = 7");
    for (name, markup) in
        [("good", Some(CLEAN)), ("sub/sunk", Some(FAULTY)), ("old", Some(&stale)), ("bare", None)]
    {
        write(&driver, &format!("clips/{name}.glb"), builtin::clip_bytes("hands-on-hips").unwrap());
        markup.inspect(|text| write(&driver, &format!("clips/{name}.markup.toml"), text));
    }
    write(&driver, "clips/cut.bvh", "HIERARCHY");
    open_project(&mut driver, "format = 1\nclips = ['clips']\nbodies = ['sumo']");
    driver.wait_for("the results", |driver| driver.shows("All  5") && !driver.shows(": unchecked"));
    for words in ["good.glb: clean", "old.glb: stale", "cut.bvh: unreadable", "Faulty  1", "No markup  1"] {
        assert!(driver.shows(words), "{words}");
    }

    driver.click("Faulty  1");
    assert!(driver.shows("sub/sunk.glb") && !driver.shows("good.glb"));
    driver.press(Modifiers::NONE, Key::ArrowDown);
    driver.wait_for("the clip", |driver| driver.studio().document.source().clip.ends_with("sunk.glb"));
    driver.studio().document.edit_markup("Delete span", |markup| {
        markup.hands = akimbo_core::formats::markup::parse(CLEAN).unwrap()["a"].hands.clone()
    });
    driver.wait_for("the edit", |driver| driver.shows("Faulty  0") && driver.shows("Clean  3"));

    fs::remove_file(driver.path("clips/good.markup.toml")).unwrap();
    fs::remove_file(driver.path("clips/cut.bvh")).unwrap();
    driver.wait_for("the files", |driver| driver.shows("All  4") && driver.shows("No markup  2"));
}

#[test]
fn of_300_clips_only_those_in_view_are_drawn_and_a_search_finds_any() {
    let mut driver = Driver::new();
    (0..300).for_each(|number| write(&driver, &format!("clips/take-{number:03}.bvh"), ""));
    open_project(&mut driver, "format = 1\nclips = ['clips']\nbodies = ['neutral']");
    driver.wait_for("the list", |driver| driver.shows("Unreadable  300"));
    assert!(driver.shows("take-000") && !driver.shows("take-040"));
    driver.type_into("Search clips", "287");
    assert!(driver.shows("take-287") && !driver.shows("take-000"));
}

#[test]
fn folders_and_bodies_are_added_and_removed_and_saved_with_relative_paths() {
    let mut driver = Driver::new();
    write(&driver, "mocap/a.bvh", "");
    open_project(&mut driver, "format = 1\nclips = ['wave']  # ours\nbodies = ['neutral', 'pear']\n");
    driver.wait_for("the project", |driver| driver.shows("All  1"));
    driver.click("Add folder…");
    driver.choose(&driver.path("mocap"));
    ["Remove wave", "Remove pear", "Add body", "random:1", "Save"]
        .into_iter()
        .for_each(|name| driver.click(name));
    let text = fs::read_to_string(driver.path("game.project.toml")).unwrap();
    assert_eq!(text, "format = 1\nclips = [\"./mocap\"]  # ours\nbodies = ['neutral', \"random:1\"]\n");
}
