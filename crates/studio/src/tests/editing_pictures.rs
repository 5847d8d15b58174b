//! Draws the pictures of docs/editing.md: `cargo test --lib studio::tests::editing_pictures -- --ignored`.

use std::fs;

use akimbo_core::formats::builtin;
use egui::{Key, Modifiers, vec2};

use super::job::{KARATE, make_heavy_sim, open};
use crate::driver::Driver;

fn keep(driver: &mut Driver, name: &str) {
    driver.screenshot(format!("docs/images/editing-{name}.jpg"));
}

#[test]
#[ignore = "writes into docs/images"]
fn markup() {
    let mut driver = Driver::new();
    let (clip, project) = (driver.path("karate.bvh"), driver.path("dojo.project.toml"));
    fs::copy(akimbo_testing::shared(KARATE).unwrap(), clip).unwrap();
    fs::write(&project, "format = 1\nclips = ['karate.bvh']\nbodies = ['neutral', 'pear']").unwrap();
    open(&mut driver, &project);
    make_heavy_sim(&mut driver);
    driver.tab("Markup");
    driver.click("Keep as they are");
    driver.studio().transport.seek(1.8);
    driver.click("Torso");
    driver.click("Left hand, span 1");
    let (first, last) =
        (driver.rect("Left hand lane").left_center(), driver.rect("Left hand, span 5").center());
    driver.drag(first + vec2(2.0, 0.0), last);
    driver.press(Modifiers::NONE, Key::Period);
    driver.click("Left hand, span 3");
    driver.settle();
    driver.harness.hover_at(driver.rect("View of heavy").center() + vec2(10.0, 20.0));
    driver.harness.run_steps(20);
    keep(&mut driver, "markup");

    driver.press(Modifiers::NONE, Key::X);
    driver.click("Right hand, span 1");
    driver.press(Modifiers::NONE, Key::X);
    driver.click("Propose");
    driver.settle();
    driver.harness.hover_at(egui::pos2(900.0, 10.0));
    let top = driver.rect("Propose").top() as u32 - 10;
    let lanes = image::imageops::crop_imm(&driver.picture(1.0), 0, top, 994, 694 - top).to_image();
    fs::write("docs/images/editing-proposal.jpg", akimbo_render::jpeg(lanes).unwrap()).unwrap();
}

#[test]
#[ignore = "writes into docs/images"]
fn slots() {
    let mut driver = Driver::new();
    driver.tab("Slots");
    driver.studio().transport.seek(2.0);
    ["Surface", "On the coat", "Symmetry", "hip.front.left"].into_iter().for_each(|name| driver.click(name));
    let slot = driver.rect("Slot hip.front.left").center();
    driver.drag(slot, slot + vec2(-4.0, 16.0));
    driver.settle();
    driver.harness.run_steps(20);
    keep(&mut driver, "slots");
}

#[test]
#[ignore = "writes into docs/images"]
fn project() {
    let mut driver = Driver::new();
    fs::create_dir(driver.path("clips")).unwrap();
    for (index, name) in
        ["arms-crossed", "clap", "facepalm", "hands-on-hips", "rub-belly", "run", "shrug", "walk", "wave"]
            .iter()
            .enumerate()
    {
        fs::write(driver.path(&format!("clips/{name}.glb")), builtin::clip_bytes(name).unwrap()).unwrap();
        let mut markup = akimbo_core::Markup::built_in(name).unwrap();
        markup.length += if index == 6 { 0.5 } else { 0.0 };
        let text = akimbo_core::formats::markup::write(&[((*name).to_owned(), markup)].into());
        fs::write(driver.path(&format!("clips/{name}.markup.toml")), text).unwrap();
    }
    for name in ["02_01_walk.bvh", "02_03_run.bvh"] {
        fs::copy(
            akimbo_testing::shared(&format!("data/mocap/cmu/{name}")).unwrap(),
            driver.path("clips").join(name),
        )
        .unwrap();
    }
    let project = driver.path("game.project.toml");
    fs::write(driver.path("heavy.toml"), "format = 1\nwear = ['coat']\n[sliders]\nweight = 1").unwrap();
    fs::write(&project, "format = 1\nclips = ['clips']\nbodies = ['wispy', 'pear', 'heavy.toml']").unwrap();
    open(&mut driver, &project);
    driver.wait_for("the results", |driver| driver.shows("All  11") && !driver.shows(": unchecked"));
    driver.studio().transport.seek(1.0);
    driver.settle();
    driver.harness.hover_at(egui::pos2(900.0, 10.0));
    driver.harness.run_steps(20);
    keep(&mut driver, "project");
}
