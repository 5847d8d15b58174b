//! Markup, Slots and Project, for `editing.md`.

use std::fs;
use std::path::Path;

use akimbo_core::Markup;
use akimbo_core::formats::{builtin, markup};
use akimbo_studio::Driver;
use akimbo_testing::shared;
use egui::{Event, Key, Modifiers, vec2};

use crate::studio::{click_all, seek, start};
use crate::{Result, keep};

const HEAVY: &str = "format = 1\nwear = ['coat']\n[sliders]\nweight = 1";
/// Enough frames for tooltips to come and go.
const FRAMES: usize = 20;

/// A studio with a project open, which names these `bodies` and a folder of the clips that `fill` writes.
fn open(name: &str, bodies: &str, fill: impl FnOnce(&Path) -> Result) -> Result<Driver> {
    let mut driver = start();
    let (clips, project) = (driver.path("clips"), driver.path(&format!("{name}.project.toml")));
    fs::create_dir(&clips)?;
    fill(&clips)?;
    fs::write(driver.path("heavy.toml"), HEAVY)?;
    fs::write(&project, format!("format = 1\nclips = ['clips']\nbodies = [{bodies}, 'heavy.toml']"))?;
    driver.open(&project);
    Ok(driver)
}

pub fn mend() -> Result {
    let Some(character) = shared("data/characters/valid/Black_M_1_Casual.glb") else { return Ok(()) };
    let mut driver = start();
    let clip = driver.path("rub-belly.glb");
    fs::write(&clip, builtin::clip_bytes("rub-belly")?)?;
    Markup::built_in("rub-belly")?.save(&markup::beside(&clip), "rub-belly")?;
    driver.open(&character);
    driver.open(&clip);
    driver.tab("Markup");
    while driver.shows("Dismiss") {
        driver.click("Dismiss");
    }
    let visit = |driver: &mut Driver, faults: &str| {
        driver.wait_for(faults, |driver| driver.shows(faults));
        driver.press(Modifiers::NONE, Key::CloseBracket);
        driver.settle();
    };
    let swing = |driver: &mut Driver, side: &str, by| {
        let elbow = driver.rect(&format!("Swing the {side} elbow")).center();
        driver.drag(elbow, elbow + by);
        driver.send(Event::PointerGone);
        driver.settle();
    };
    visit(&mut driver, "3 faults");
    swing(&mut driver, "left", vec2(10.0, -4.0));
    click_all(&mut driver, &["Hold for the whole clip"]);
    visit(&mut driver, "1 fault");
    driver.send(Event::PointerGone);
    keep("editing-fault", driver.picture_after(FRAMES))?;
    swing(&mut driver, "right", vec2(-24.0, -16.0));
    driver.wait_for("the result", |driver| driver.shows("Clean on every body"));
    keep("editing-mended", driver.picture_after(FRAMES))
}

pub fn markup() -> Result {
    let Some(capture) = shared("data/mocap/cmu/135_05_karate_fist_at_hip.bvh") else { return Ok(()) };
    let copy = |clips: &Path| Ok(fs::write(clips.join("karate.bvh"), fs::read(capture)?)?);
    let mut driver = open("dojo", "'neutral', 'pear'", copy)?;
    driver.tab("Markup");
    seek(&mut driver, 108);
    click_all(&mut driver, &["Keep as they are", "Torso", "Left hand, span 1"]);
    let first = driver.rect("Left hand lane").left_center() + vec2(2.0, 0.0);
    driver.drag(first, driver.rect("Left hand, span 5").center());
    driver.press(Modifiers::NONE, Key::Period);
    click_all(&mut driver, &["Left hand, span 3"]);
    driver.send(Event::PointerMoved(driver.rect("View of heavy").center() + vec2(10.0, 20.0)));
    keep("editing-markup", driver.picture_after(FRAMES))?;

    driver.press(Modifiers::NONE, Key::X);
    driver.click("Right hand, span 1");
    driver.press(Modifiers::NONE, Key::X);
    click_all(&mut driver, &["Propose"]);
    driver.send(Event::PointerGone);
    let top = driver.rect("Propose").top() as u32 - 10;
    keep(
        "editing-proposal",
        image::imageops::crop_imm(&driver.picture(1.0), 0, top, 994, 694 - top).to_image(),
    )
}

pub fn slots() -> Result {
    let mut driver = start();
    driver.tab("Slots");
    seek(&mut driver, 60);
    click_all(&mut driver, &["Surface", "On the coat", "Symmetry", "hip.front.left"]);
    let slot = driver.rect("Slot hip.front.left").center();
    driver.drag(slot, slot + vec2(-4.0, 16.0));
    driver.settle();
    keep("editing-slots", driver.picture_after(FRAMES))
}

pub fn project() -> Result {
    let Some(captures) = shared("data/mocap/cmu") else { return Ok(()) };
    let mut driver = open("game", "'wispy', 'pear'", |clips| {
        for name in "arms-crossed clap facepalm hands-on-hips rub-belly run shrug walk wave".split(' ') {
            let (clip, mut own) = (clips.join(format!("{name}.glb")), Markup::built_in(name)?);
            // One is made stale.
            own.length += if name == "shrug" { 0.5 } else { 0.0 };
            fs::write(markup::beside(&clip), markup::write(&[(name.to_owned(), own)].into()))?;
            fs::write(clip, builtin::clip_bytes(name)?)?;
        }
        for name in ["02_01_walk.bvh", "02_03_run.bvh"] {
            fs::copy(captures.join(name), clips.join(name))?;
        }
        Ok(())
    })?;
    driver.wait_for("the results", |driver| driver.shows("All  11") && !driver.shows(": unchecked"));
    driver.tab("Preview");
    seek(&mut driver, 60);
    driver.tab("Project");
    driver.send(Event::PointerGone);
    driver.settle();
    keep("editing-project", driver.picture_after(FRAMES))
}
