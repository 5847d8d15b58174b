//! Posing by the gizmos, and seeing what it did.

use std::fs;
use std::path::Path;

use akimbo_core::contact::{Edit, Grab, Lane, Scope};
use akimbo_core::formats::builtin;
use akimbo_core::rig::Side;
use egui::{Key, Modifiers, Vec2, vec2};
use glam::Vec3;

use crate::driver::Driver;

const RIGHT: Lane = Lane::Hand(Side::Right);
const MARKUP: &str = r#"# Signed off.
format = 1

[take.rub]
length = 4.0  # at 30 frames a second
right = [
    # Round and round.
    { slot = "belly.front", from = 0.7, to = 3.3 },
]
"#;

/// A studio that is paused in the middle of `rub-belly`, with `sumo` selected beside `neutral`.
fn open(folder: &Path) -> Driver {
    fs::write(folder.join("rub.glb"), builtin::clip_bytes("rub-belly").unwrap()).unwrap();
    let length = akimbo_core::Markup::built_in("rub-belly").unwrap().length;
    fs::write(folder.join("rub.markup.toml"), MARKUP.replace("4.0", &format!("{length:.1}"))).unwrap();
    let project = folder.join("rub.project.toml");
    fs::write(&project, "format = 1\nclips = ['rub.glb']\nbodies = ['neutral', 'sumo']").unwrap();
    let mut driver = Driver::launch(Default::default(), Some(&folder.join("home")));
    driver.open(&project);
    driver.tab("Markup");
    driver.studio().transport.seek(2.0);
    driver.settle();
    if driver.studio().document.selected().name != "sumo" {
        driver.press(Modifiers::NONE, Key::PageDown);
    }
    driver.settle();
    driver
}

/// Drags a gizmo by so many points.
pub(super) fn drag(driver: &mut Driver, gizmo: &str, by: Vec2) {
    driver.settle();
    let from = driver.rect(gizmo).center();
    driver.drag(from, from + by);
    driver.settle();
}

fn edits(driver: &mut Driver) -> Vec<(Lane, Edit)> {
    let spans = driver.studio().document.markup().spans();
    spans.filter_map(|(lane, span)| Some((lane, span.edit()?.clone()))).collect()
}

/// Where a body's palm, ankle or hips are drawn.
fn point(driver: &Driver, body: &str, lane: Lane) -> Vec3 {
    let (_, pose) = driver.tile(body);
    Grab::points(pose.shaped.body.humanoid().unwrap(), lane, &pose.joints).0
}

#[test]
fn every_gizmo_poses_its_body_alone_in_one_step_that_can_be_undone() {
    let folder = tempfile::tempdir().unwrap();
    let mut driver = open(folder.path());
    let joints = |driver: &Driver| ["neutral", "sumo"].map(|body| driver.tile(body).1.joints);
    let (before, leg) = (joints(&driver), Lane::Leg(Side::Left));
    for (gizmo, lane, parts) in [
        ("Move the right hand", RIGHT, [true, false, false]),
        ("Turn the right hand", RIGHT, [false, true, false]),
        ("Swing the right elbow", RIGHT, [false, false, true]),
        ("Move the left foot", leg, [true, false, false]),
        ("Turn the left foot", leg, [false, true, false]),
        ("Swing the left knee", leg, [false, false, true]),
        ("Move the hips", Lane::Root, [true, false, false]),
        ("Turn the hips", Lane::Root, [false, true, false]),
    ] {
        drag(&mut driver, gizmo, vec2(10.0, -8.0));
        let [(own, edit)] = &edits(&mut driver)[..] else { panic!("{gizmo} made no edit, or several") };
        assert_eq!(
            (*own, [edit.shift, edit.turn, edit.swing].map(|it| it.is_some())),
            (lane, parts),
            "{gizmo}"
        );
        assert!(matches!(&edit.scope, Scope::Slider { name, .. } if name == "weight"), "{edit:?}");
        let after = joints(&driver);
        assert!(after[0] == before[0] && after[1] != before[1], "{gizmo}");
        assert_eq!(driver.flaws(), [""; 0], "{gizmo}");

        driver.press(Modifiers::COMMAND, Key::Z);
        driver.settle();
        assert!(edits(&mut driver).is_empty() && joints(&driver) == before, "{gizmo}");
    }
}

#[test]
fn a_hand_follows_the_pointer_in_the_frame_of_the_drag_and_escape_calls_it_off() {
    let folder = tempfile::tempdir().unwrap();
    let mut driver = open(folder.path());
    let (from, before) = (driver.rect("Move the right hand").center(), point(&driver, "sumo", RIGHT));
    driver.harness.hover_at(from);
    driver.button(from, true);
    for (by, touches) in [(vec2(-6.0, -8.0), true), (vec2(-12.0, -10.0), true), (vec2(-70.0, -10.0), false)] {
        driver.harness.hover_at(from + by);
        driver.step();
        let seen = driver.tile("sumo").0.project(point(&driver, "sumo", RIGHT)).unwrap();
        assert!(seen.distance(from + by) < 5.0, "{seen} for {}", from + by);
        assert_eq!(edits(&mut driver)[0].1.touches, touches);
    }
    driver.press(Modifiers::NONE, Key::Escape);
    driver.button(from, false);
    driver.settle();
    assert!(!driver.studio().document.is_modified() && point(&driver, "sumo", RIGHT) == before);
}

#[test]
fn an_edit_outlasts_a_kill_and_is_saved_as_one_line_among_the_comments() {
    let folder = tempfile::tempdir().unwrap();
    let (mut driver, path) = (open(folder.path()), folder.path().join("rub.markup.toml"));
    drag(&mut driver, "Move the right hand", vec2(-8.0, -10.0));
    drag(&mut driver, "Swing the right elbow", vec2(-8.0, -8.0));
    driver.click("Bodies that it is for");
    driver.click("For every body");
    let (made, before) = (edits(&mut driver), fs::read_to_string(&path).unwrap());
    assert!(
        matches!(&made[..], [(RIGHT, Edit { shift: Some(_), swing: Some(_), scope: Scope::All, .. })]),
        "{made:?}"
    );
    drop(driver);

    let mut driver = Driver::launch(Default::default(), Some(&folder.path().join("home")));
    driver.wait_for("the question", |driver| driver.shows("Recover unsaved work?"));
    driver.click("Recover");
    driver.wait_for("the edit", |driver| edits(driver) == made);
    driver.press(Modifiers::COMMAND, Key::S);
    let after = fs::read_to_string(&path).unwrap();
    let (new, old): (Vec<&str>, Vec<&str>) = after.lines().partition(|line| line.contains("move = ["));
    assert!(
        new.len() == 1 && old.into_iter().eq(before.replace("format = 1", "format = 2").lines()),
        "{after}"
    );
    assert_eq!(akimbo_core::Markup::load(&path, "rub").unwrap(), *driver.studio().document.markup());
}

#[test]
fn what_an_edit_did_is_told_shown_at_a_key_and_swept() {
    let folder = tempfile::tempdir().unwrap();
    let mut driver = open(folder.path());
    let before = point(&driver, "sumo", RIGHT);
    drag(&mut driver, "Move the right hand", vec2(-70.0, -10.0));
    driver.wait_for("the comparison", |driver| driver.shows("Last edit: sumo"));
    let studio = driver.studio();
    let findings = studio.lineup.findings(studio.document.selected().id).unwrap();
    let count = findings.iter().filter(|it| it.kind.is_fault()).count();
    assert!(count > 0 && driver.shows(&format!("Last edit: sumo {count} new")));
    let after = point(&driver, "sumo", RIGHT);
    for expected in [before, after] {
        driver.press(Modifiers::NONE, Key::Backslash);
        driver.settle();
        assert_eq!(point(&driver, "sumo", RIGHT), expected);
    }

    driver.press(Modifiers::SHIFT, Key::S);
    assert!(driver.shows("View of the source body"));
    let slim = point(&driver, "neutral", RIGHT);
    driver.press(Modifiers::NONE, Key::W);
    driver.settle();
    let seen = |_| {
        driver.harness.step();
        point(&driver, "sweep", RIGHT)
    };
    let path: Vec<Vec3> = (0..120).map(seen).collect();
    assert!([slim, after].iter().all(|end| path.iter().any(|point| point.distance(*end) < 0.02)), "{path:?}");
}
