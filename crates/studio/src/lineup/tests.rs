//! What the line-up shows, measures and exports.

use std::sync::Arc;

use akimbo_core::audit::{Finding, Kind};
use akimbo_core::contact::{Lane, Performance, tidy};
use akimbo_core::formats::gltf;
use akimbo_core::formats::source::Source;
use akimbo_core::rig::Side;
use akimbo_core::{Body, Correction};
use egui::{Key, Modifiers};
use glam::Vec3;

use crate::driver::Driver;

/// Preview with only neutral and sumo, paused with both hands on the hips.
fn preview() -> Driver {
    let mut driver = Driver::new();
    let document = &mut driver.studio().document;
    let others = document.bodies().iter().filter(|test| !["neutral", "sumo"].contains(&&*test.name));
    others.map(|test| test.id).collect::<Vec<_>>().into_iter().for_each(|id| document.remove_body(id));
    driver.studio().transport.seek(2.0);
    driver.tab("Preview");
    driver
}

/// Metres that the joints on screen are, at most, from where a level of correction puts them.
fn miss(driver: &mut Driver, caption: &str, level: Correction) -> f32 {
    let (pose, studio) = (driver.tile(caption).1, driver.studio());
    let (body, time): (&Body, _) = (&pose.shaped.body, studio.transport.time());
    let mut player = Performance::new(body, studio.document.animation(), level).player();
    let expected = player.at(time).model().iter().map(|joint| Vec3::from(joint.translation));
    expected.zip(&pose.joints).map(|(a, b)| a.distance(b.translation.into())).fold(0.0, f32::max)
}

#[test]
fn a_slider_reaches_the_screen_while_tailoring_is_held_up_and_full_follows() {
    let mut driver = Driver::new();
    driver.studio().transport.seek(2.0);
    driver.settle();
    let before = driver.tile("corrected").1.palm(Side::Left).unwrap();

    let turn = Arc::clone(&driver.studio().lineup.workers.turn);
    let held = turn.lock().unwrap();
    let slider = driver.rect("Drag to change the weight");
    driver.drag(slider.right_center() - egui::vec2(4.0, 0.0), slider.lerp_inside([0.7, 0.5]));
    assert_eq!(driver.tile("corrected").1.shaped.body.shape().sliders["weight"], 0.4);
    assert!(driver.tile("corrected").1.palm(Side::Left).unwrap().x < before.x - 0.03);
    assert_eq!(miss(&mut driver, "corrected", Correction::Slots), 0.0);
    assert_eq!(miss(&mut driver, "uncorrected", Correction::Off), 0.0);

    drop(held);
    driver.settle();
    assert_eq!(miss(&mut driver, "corrected", Correction::Full), 0.0);
    assert!(miss(&mut driver, "corrected", Correction::Slots) > 1e-3);
    assert!(!driver.studio().document.is_modified());
}

#[test]
fn the_third_key_shows_live() {
    let mut driver = preview();
    driver.press(Modifiers::NONE, Key::Num3);
    driver.settle();
    assert_eq!(miss(&mut driver, "sumo", Correction::Live), 0.0);
    assert!(miss(&mut driver, "sumo", Correction::Slots) > 1e-3);
}

fn is_sunk_arm(finding: &Finding) -> bool {
    matches!(finding.kind, Kind::HandSunk | Kind::ForearmSunk)
}

#[test]
fn a_click_on_a_finding_goes_to_its_body_and_frame_and_full_clears_it() {
    let mut driver = preview();
    driver.click("off");
    driver.settle();
    let studio = driver.studio();
    let sumo = studio.document.bodies()[1].id;
    let finding = studio.lineup.findings(sumo).unwrap().iter().find(|one| is_sunk_arm(one)).unwrap().clone();
    let name = super::findings::describe(studio, sumo, &finding);
    studio.transport.seek(0.0);

    driver.click(&name);
    driver.settle();
    let studio = driver.studio();
    assert_eq!((studio.document.selected().id, studio.transport.time()), (sumo, finding.time));
    assert_eq!(studio.lineup.on_screen.len(), 1);
    let (pane, pose) = driver.tile("sumo");
    assert!(
        pane.project(pose.palm(finding.side.unwrap()).unwrap()).unwrap().distance(pane.rect.center()) < 60.0
    );
    // The overlay marks the very depth that was found.
    let sunk = driver.studio().lineup.member(&pose.shaped.body).sunk(&pose);
    let of_limb = sunk.iter().filter(|sunk| sunk.is_of(&finding));
    assert!((of_limb.map(|sunk| sunk.mm).fold(0.0, f32::max) - finding.mm).abs() < 0.5);

    driver.click("neutral");
    driver.studio().transport.seek(4.99);
    driver.click(&format!("Mark: {name}"));
    let studio = driver.studio();
    let (id, marked) = studio.lineup.current.clone().unwrap();
    assert_eq!((id, studio.document.selected().id, studio.transport.time()), (sumo, sumo, marked.time));

    driver.press(Modifiers::NONE, Key::Num4);
    driver.settle();
    assert!(!driver.shows(&name));
    assert!(!driver.studio().lineup.findings(sumo).unwrap().iter().any(is_sunk_arm));
}

/// Whether the view has a label with these millimetres.
fn is_tagged(driver: &Driver, mm: f32) -> bool {
    let label = format!("{mm:.0} mm");
    let is_it = |shape: &egui::Shape| matches!(shape, egui::Shape::Text(text) if text.galley.text() == label);
    driver.harness.output().shapes.iter().any(|clipped| is_it(&clipped.shape))
}

/// Steps to the first finding that `is_wanted` accepts on a body, and makes sure that the view shows and marks it.
fn visit(driver: &mut Driver, body: &str, is_wanted: impl Fn(&Finding) -> bool) -> Finding {
    driver.settle();
    let studio = driver.studio();
    let id = studio.document.bodies().iter().find(|test| test.name == body).unwrap().id;
    let finding = studio.lineup.findings(id).unwrap().iter().find(|one| is_wanted(one)).unwrap().clone();
    let name = super::findings::describe(studio, id, &finding);
    for _ in 0..40 {
        if driver.studio().lineup.current() != Some(&finding) {
            driver.press(Modifiers::NONE, Key::CloseBracket);
        }
    }
    driver.settle();
    let studio = driver.studio();
    assert_eq!((studio.document.selected().id, studio.transport.time()), (id, finding.time), "{name}");
    let (pane, _) = driver.tile(body);
    assert!(pane.rect.contains(pane.project(finding.point.unwrap().into()).unwrap()), "{name}");
    assert!(driver.shows(&name) && is_tagged(driver, finding.mm), "{name}");
    finding
}

#[test]
fn findings_of_the_legs_and_the_floor_are_visited_marked_and_left_free() {
    let Some(moves) = akimbo_testing::shared("data/characters/mesh2motion/human-addon-animations.glb") else {
        return;
    };
    let mut driver = Driver::new();
    let clip = driver.path("moves.glb");
    std::fs::copy(moves, &clip).unwrap();
    let document = &mut driver.studio().document;
    let others = document.bodies().iter().filter(|test| !["wispy", "sumo"].contains(&&*test.name));
    others.map(|test| test.id).collect::<Vec<_>>().into_iter().for_each(|id| document.remove_body(id));
    driver.studio().lineup.level = Correction::Off;
    for (clip, take, body, kind, lane) in [
        (clip.clone(), Some("Pushup"), "sumo", Kind::FloorSunk, Lane::Root),
        (clip, Some("Pushup"), "wispy", Kind::LostSupport, Lane::Leg(Side::Left)),
        ("sit-down".into(), None, "sumo", Kind::ThighSunk, Lane::Leg(Side::Right)),
    ] {
        let mut source = Source::new(clip, take.is_none());
        source.take = take.map(str::to_owned);
        driver.studio().document.open_clip(source);
        driver.studio().document.wait();
        driver.tab("Markup");
        let is_wanted = |one: &Finding| (one.kind, one.lane()) == (kind, Some(lane));
        let finding = visit(&mut driver, body, is_wanted);

        let offer = format!("Leave the {} free here", lane.name());
        driver.click(&offer);
        driver.settle();
        let studio = driver.studio();
        let spans: Vec<_> =
            studio.document.markup().lane(lane).iter().map(|span| [span.from, span.to]).collect();
        assert_eq!(spans, [[finding.from, finding.to].map(tidy)]);
        assert!(!studio.lineup.findings(studio.document.selected().id).unwrap().iter().any(is_wanted));
        assert!(!driver.shows(&offer));
    }
}

#[test]
fn an_export_is_the_file_that_bake_writes_and_replaces_nothing_unasked() {
    let mut driver = preview();
    driver.click("sumo");
    driver.menu("File", "Export GLB…");
    driver.choose(&driver.path("out"));
    driver.settle();
    let document = &driver.studio().document;
    let performance = Performance::new(&document.selected().body, document.animation(), Correction::Full);
    let baked =
        gltf::Bake::default().glb(&document.selected().body, &[("hands-on-hips", &performance)]).unwrap();
    assert!(std::fs::read(driver.path("out.glb")).unwrap() == baked);

    std::fs::write(driver.path("hands-on-hips-sumo.glb"), "mine").unwrap();
    driver.menu("File", "Export a GLB for every body…");
    driver.choose(&driver.path(""));
    driver.settle();
    assert_eq!(std::fs::read(driver.path("hands-on-hips-sumo.glb")).unwrap(), b"mine");
    assert!(std::fs::read(driver.path("hands-on-hips-sumo-2.glb")).unwrap() == baked);
    assert!(driver.path("hands-on-hips-neutral.glb").exists() && driver.shows("Exported 2 files"));

    driver.menu("File", "Export GLB…");
    driver.choose(&driver.path("out.fbx"));
    assert!(driver.shows("cannot be exported") && !driver.path("out.fbx").exists());
}

#[test]
fn an_export_replaces_an_earlier_one_but_never_the_open_clip() {
    let mut driver = preview();
    let out = driver.path("out.glb");
    let export = |driver: &mut Driver, body, replaces| {
        driver.click(body);
        driver.menu("File", "Export GLB…");
        driver.choose(&out);
        if replaces {
            driver.click("Replace");
        }
        driver.settle();
        std::fs::read(&out).unwrap()
    };
    let sumo = export(&mut driver, "sumo", false);
    // As the project's list does with every clip in its folders.
    akimbo_core::formats::file::read(&out).unwrap();
    let neutral = export(&mut driver, "neutral", true);
    assert!(neutral != sumo);

    driver.studio().document.open(&out);
    driver.settle();
    assert!(export(&mut driver, "sumo", true) == neutral && driver.shows("input"));
}

#[test]
fn every_overlay_adds_to_the_frame_and_a_picture_holds_the_view() {
    let mut driver = preview();
    driver.click("slots");
    driver.click("Ghost");
    driver.settle();
    let plain = driver.harness.output().shapes.len();
    for (key, name) in [(Key::G, "Ghost"), (Key::Z, "Zones"), (Key::K, "Skeleton"), (Key::P, "Hand paths")] {
        driver.press(Modifiers::NONE, key);
        assert!(driver.harness.output().shapes.len() > plain, "{name}");
        driver.click(name);
    }
    driver.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::E);
    driver.choose(&driver.path("view.png"));
    driver.settle();
    let (picture, tile) =
        (image::open(driver.path("view.png")).unwrap().into_rgb8(), driver.rect("View of sumo"));
    assert!(picture.height().abs_diff(2 * (tile.height() as u32 + 10)) <= 2);
    let is_vest = |pixel: &&image::Rgb<u8>| pixel[0] > 190 && pixel[1] < 120;
    assert!(picture.pixels().filter(is_vest).count() > 10_000);
}

#[test]
fn the_mouse_moves_every_camera_together_and_the_ruler_scrubs() {
    let mut driver = preview();
    driver.step();
    let (before, rect) = (driver.tile("sumo").0.camera, driver.rect("View of neutral"));
    driver.drag(rect.center(), rect.center() + egui::vec2(-100.0, 0.0));
    assert!((driver.tile("sumo").0.camera.yaw - before.yaw - 0.8).abs() < 0.05);
    driver.press(Modifiers::NONE, Key::A);
    driver.harness.run_steps(12);
    assert_eq!(driver.tile("sumo").0.camera, before);

    driver.click("Time");
    let transport = &driver.studio().transport;
    let middle = transport.time();
    assert!((middle - transport.duration() / 2.0).abs() < 0.04);
    driver.press(Modifiers::NONE, Key::ArrowRight);
    assert!((driver.studio().transport.time() - middle - 1.0 / 30.0).abs() < 1e-4);
    driver.click("Play or pause");
    assert!(driver.studio().transport.time() > middle + 0.06);
}
