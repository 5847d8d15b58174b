//! Faults that the solver leaves on other makers' characters, mended by hand in at most ten actions.

use std::fs;

use akimbo_core::Markup;
use akimbo_core::audit::Finding;
use akimbo_core::contact::{Anchor, Hold};
use akimbo_core::formats::{builtin, markup};
use akimbo_testing::shared;
use egui::{Key, Modifiers, vec2};

use super::posing::drag;
use crate::driver::Driver;

enum Action {
    /// A click on the first finding of this body that says these words.
    Visit(&'static str, &'static str),
    /// Of a gizmo or a number, by so many points.
    Drag(&'static str, [f32; 2]),
    Click(&'static str),
}
use Action::{Click, Drag, Visit};

#[test]
fn an_arm_is_lifted_out_of_a_heavy_chest_while_its_hand_rubs_the_belly() {
    let actions = [
        Visit("sumo", "left upper arm"),
        Drag("Swing the left elbow", [10.0, -4.0]),
        Click("Hold for the whole clip"),
        Visit("sumo", "right upper arm"),
        Drag("Swing the right elbow", [-24.0, -16.0]),
    ];
    assert_mends("valid/Black_M_1_Casual.glb", "rub-belly", &actions);
}

#[test]
fn arms_that_cannot_cross_on_a_heavy_body_are_laid_on_it() {
    let actions = [
        Visit("athlete", "left upper arm"),
        Drag("Swing the left elbow", [18.0, -5.0]),
        Visit("sumo", "left upper arm"),
        Drag("Move the right hand", [-22.0, 18.0]),
        Drag("Move the left hand", [50.0, 40.0]),
    ];
    assert_mends("valid/Black_M_1_Casual.glb", "arms-crossed", &actions);
}

#[test]
fn a_hand_that_is_caught_on_the_hair_is_laid_on_the_face_of_every_body() {
    let actions = [
        Visit("big-head", "misses its touch"),
        Drag("Move the right hand", [24.0, 30.0]),
        Click("Bodies that it is for"),
        Click("For every body"),
        Drag("To", [-22.0, 0.0]),
        Visit("sumo", "left upper arm"),
        Drag("Swing the left elbow", [14.0, -5.0]),
    ];
    assert_mends("rocketbox/Male_Adult_04.fbx", "facepalm", &actions);
}

/// With Ctrl+S as the last action, after which the file holds the mend.
fn assert_mends(character: &str, clip: &str, actions: &[Action]) {
    let Some(mut driver) = open(character, clip) else { return };
    assert!(actions.len() < 10);
    for action in actions {
        match *action {
            Visit(body, words) => visit(&mut driver, body, words),
            Drag(gizmo, [x, y]) => drag(&mut driver, gizmo, vec2(x, y)),
            Click(name) => driver.click(name),
        }
    }
    driver.press(Modifiers::COMMAND, Key::S);
    let mut faults = findings(&mut driver);
    faults.retain(|(_, finding)| finding.kind.is_fault());
    assert_eq!(faults, []);

    let saved = Markup::load(driver.path(&format!("{clip}.markup.toml")), clip).unwrap();
    assert_eq!(saved, *driver.studio().document.markup());
    assert!(saved.spans().all(|(_, span)| span.anchor != Anchor::Hold(Hold::Free)));
}

/// Markup on a copy of a built-in clip, with the presets of a character.
fn open(character: &str, clip: &str) -> Option<Driver> {
    let character = shared(&format!("data/characters/{character}"))?;
    let mut driver = Driver::new();
    let path = driver.path(&format!("{clip}.glb"));
    fs::write(&path, builtin::clip_bytes(clip).unwrap()).unwrap();
    Markup::built_in(clip).unwrap().save(&markup::beside(&path), clip).unwrap();
    driver.open(&character);
    driver.open(&path);
    driver.tab("Markup");
    while driver.shows("Dismiss") {
        driver.click("Dismiss");
    }
    Some(driver)
}

/// Those of every body, each with its body's name, once they have been measured.
fn findings(driver: &mut Driver) -> Vec<(String, Finding)> {
    let all = |driver: &mut Driver| {
        let studio = driver.studio();
        let own = studio.document.bodies().iter().map(|test| {
            Some(studio.lineup.findings(test.id)?.iter().map(|it| (test.name.clone(), it.clone())))
        });
        Some(own.collect::<Option<Vec<_>>>()?.into_iter().flatten().collect())
    };
    driver.wait_for("the findings", |driver| all(driver).is_some());
    all(driver).unwrap()
}

fn visit(driver: &mut Driver, body: &str, words: &str) {
    let mut all = findings(driver).into_iter();
    let (_, finding) = all.find(|(own, it)| own == body && it.describe().contains(words)).unwrap();
    driver.click(&format!("{body}, {:.2} s: {}", finding.time, finding.describe()));
    driver.settle();
}
