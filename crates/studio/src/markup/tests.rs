//! The lanes, through the widgets.

use akimbo_core::contact::{Anchor, Hold, Lane, Span};
use akimbo_core::formats::builtin;
use akimbo_core::rig::Side;
use egui::{Event, Key, Modifiers, Pos2, vec2};

use crate::driver::Driver;

const NONE: Modifiers = Modifiers::NONE;
const MARKUP: &str = r#"format = 1
[take.hips]
length = 5.0
left = [
    { slot = "thigh.upper.side.left", from = 0.5, to = 1.0, fade_out = 0.5 },
    { slot = "hip.side.left", from = 1.5, to = 3.0, fade_in = 0.5 },
]
"#;

/// Paused at the start of `hands-on-hips` with this markup, on one body.
fn open(markup: &str) -> Driver {
    let mut driver = Driver::new();
    let clip = driver.path("hips.glb");
    std::fs::write(&clip, builtin::clip_bytes("hands-on-hips").unwrap()).unwrap();
    std::fs::write(driver.path("hips.markup.toml"), markup).unwrap();
    let studio = driver.studio();
    let selected = studio.document.selected().id;
    let others: Vec<_> =
        studio.document.bodies().iter().map(|test| test.id).filter(|&id| id != selected).collect();
    others.into_iter().for_each(|id| studio.document.remove_body(id));
    studio.document.open(clip);
    studio.document.wait();
    studio.lineup.level = akimbo_core::Correction::Slots;
    driver.tab("Markup");
    driver.press(NONE, Key::Home);
    driver
}

fn hand(driver: &mut Driver, side: usize) -> Vec<Span> {
    driver.studio().document.animation().markup().hands[side].clone()
}

fn times(driver: &mut Driver, side: usize) -> Vec<[f32; 2]> {
    hand(driver, side).iter().map(|span| [span.from, span.to]).collect()
}

/// Points a second.
fn scale(driver: &Driver) -> f32 {
    (driver.rect("Left hand lane").width() - 16.0) / 5.0
}

fn at(driver: &Driver, name: &str, time: f32) -> Pos2 {
    driver.rect(name).left_center() + vec2(8.0 + time * scale(driver), 0.0)
}

fn drag(driver: &mut Driver, name: &str, seconds: f32, down: f32) {
    let from = driver.rect(name).center();
    driver.drag(from, from + vec2(seconds * scale(driver), down));
}

fn undo(driver: &mut Driver) {
    driver.press(Modifiers::COMMAND, Key::Z);
}

#[test]
fn each_grip_changes_its_part_of_a_span_in_one_step() {
    let mut driver = open(MARKUP);
    let before = hand(&mut driver, 0);
    let second = before[1].clone();
    for (grip, seconds, down, expected) in [
        ("", 1.0, 0.0, Span { from: 2.5, to: 4.0, ..second.clone() }),
        (": start", 0.5, 0.0, Span { from: 2.0, ..second.clone() }),
        (": end", 9.0, 0.0, Span { to: 5.0, ..second.clone() }),
        (": fade in", 0.3, 0.0, Span { fade_in: 0.2, ..second.clone() }),
        (": fade out", 0.75, 0.0, Span { fade_out: 1.0, ..second.clone() }),
        (": weight", 0.0, 30.0, Span { weight: 0.5, ..second.clone() }),
    ] {
        drag(&mut driver, &format!("Left hand, span 2{grip}"), seconds, down);
        assert_eq!(hand(&mut driver, 0), [before[0].clone(), expected], "{grip}");
        undo(&mut driver);
        assert_eq!(hand(&mut driver, 0), before, "{grip}");
    }
    drag(&mut driver, "Left hand, span 1: cross-fade", 0.5, 0.0);
    assert_eq!(times(&mut driver, 0), [[0.5, 1.5], [2.0, 3.0]]);
}

#[test]
fn spans_are_added_split_mirrored_copied_and_deleted() {
    let mut driver = open(MARKUP);
    driver.click_at(at(&driver, "Time", 2.0));
    driver.click("Split");
    assert_eq!(times(&mut driver, 0), [[0.5, 1.0], [1.5, 1.85], [2.15, 3.0]]);
    driver.click("Mirror");
    assert_eq!(hand(&mut driver, 1)[0].anchor, Anchor::Slot("hip.side.right".into()));

    driver.harness.event(Event::Cut);
    driver.click_at(at(&driver, "Time", 4.0));
    driver.menu("Edit", "Paste at the playhead");
    assert_eq!(times(&mut driver, 1), [[4.0, 4.85]]);

    driver.drag(at(&driver, "Left hand lane", 4.5), at(&driver, "Left hand lane", 1.7));
    driver.press(NONE, Key::X);
    assert_eq!((times(&mut driver, 0), times(&mut driver, 1).len()), (vec![[0.5, 1.0]], 1));

    driver.click_at(at(&driver, "Time", 2.0));
    driver.click("Left hand, span 1");
    driver.click("Add");
    let added = hand(&mut driver, 0)[1].clone();
    assert!(matches!(&added.anchor, Anchor::Slot(name) if name.ends_with(".left")), "{added:?}");
    driver.type_into("To", "3.25");
    driver.press(NONE, Key::Enter);
    assert_eq!(times(&mut driver, 0)[1], [2.0, 3.25]);
}

/// The times of a lane whose spans are all free.
fn free(driver: &mut Driver, lane: Lane) -> Vec<[f32; 2]> {
    let spans = driver.studio().document.animation().markup().lane(lane);
    assert!(spans.iter().all(|span| span.anchor == Anchor::Hold(Hold::Free)), "{spans:?}");
    spans.iter().map(|span| [span.from, span.to]).collect()
}

#[test]
fn a_leg_or_the_root_is_left_free_for_a_span_that_is_trimmed_deleted_and_saved() {
    let mut driver = open(MARKUP);
    let lanes =
        [("Left leg", Lane::Leg(Side::Left)), ("Right leg", Lane::Leg(Side::Right)), ("Root", Lane::Root)];
    for (name, lane) in lanes {
        driver.double_click_at(at(&driver, &format!("{name} lane"), 2.0));
        assert_eq!(free(&mut driver, lane), [[2.0, 2.5]]);
        assert!(driver.shows(&format!("Span of the {name}").to_uppercase()) && !driver.shows("Kind of span"));
        drag(&mut driver, &format!("{name}, span 1: end"), 1.5, 0.0);
        assert_eq!(free(&mut driver, lane), [[2.0, 4.0]]);
        driver.click("Delete");
        assert!(free(&mut driver, lane).is_empty());
        for expected in [[2.0, 4.0], [2.0, 2.5]] {
            undo(&mut driver);
            assert_eq!(free(&mut driver, lane), [expected]);
        }
    }
    driver.press(Modifiers::COMMAND, Key::S);
    let saved = akimbo_core::Markup::load(driver.path("hips.markup.toml"), "hips").unwrap();
    assert_eq!((saved.spans().count(), &saved), (5, driver.studio().document.markup()));
}

#[test]
fn spans_of_legs_and_the_root_stay_free_whatever_is_done_to_a_hand_s() {
    let span = "[{ hold = 'free', from = 1, to = 2 }]";
    let mut driver = open(&format!("{MARKUP}left_leg = {span}\nroot = {span}\n"));
    driver.click("Left leg, span 1");
    for name in ["Root, span 1", "Left hand, span 2"] {
        driver.node(name).click_modifiers(Modifiers::SHIFT);
        driver.step();
    }
    driver.type_into("Search slots, or click one on a body", "chin");
    driver.click("chin");
    driver.click("Kind of span");
    driver.click("Stay in the world");
    assert_eq!(hand(&mut driver, 0)[1].anchor, Anchor::Hold(Hold::World));
    driver.click("Mirror");
    driver.click("Propose");
    driver.click("Accept all");
    for lane in [Lane::Leg(Side::Left), Lane::Leg(Side::Right), Lane::Root] {
        assert_eq!(free(&mut driver, lane), [[1.0, 2.0]]);
    }
}

#[test]
fn a_grab_follows_the_pointer_until_a_click_or_escape() {
    let mut driver = open(MARKUP);
    for (ending, expected) in [(Some(Key::Escape), [1.5, 3.0]), (None, [2.5, 4.0])] {
        let start = driver.rect("Left hand, span 2").center();
        driver.click_at(start);
        driver.press(NONE, Key::G);
        let end = start + vec2(scale(&driver), 0.0);
        for point in [start.lerp(end, 0.5), end] {
            driver.harness.hover_at(point);
            driver.step();
        }
        assert_eq!(times(&mut driver, 0)[1], [2.5, 4.0]);
        match ending {
            Some(key) => driver.press(NONE, key),
            None => driver.click_at(end),
        }
        assert_eq!(times(&mut driver, 0)[1], expected);
    }
    undo(&mut driver);
    assert_eq!(times(&mut driver, 0)[1], [1.5, 3.0]);
}

#[test]
fn a_slot_is_chosen_on_the_body_or_by_name() {
    let mut driver = open(MARKUP);
    driver.click("Left hand, span 2");
    let view = driver.rect("View of sumo");
    let steps = (0..20).map(|step| view.center() - vec2(0.0, 4.0 * step as f32));
    let is_offered = |&point: &Pos2| {
        driver.harness.hover_at(point);
        driver.step();
        driver.shows("Click to make the selected span follow")
    };
    let point = steps.collect::<Vec<_>>().into_iter().find(is_offered).unwrap();
    driver.click_at(point);
    let picked = super::spans::title(&hand(&mut driver, 0)[1].anchor);
    assert!(picked.contains(".front"), "{picked}");

    driver.type_into("Search slots, or click one on a body", "chin");
    driver.click("chin");
    assert_eq!(hand(&mut driver, 0)[1].anchor, Anchor::Slot("chin".into()));
    assert!(driver.shows("outside this slot's zone"));
}

#[test]
fn a_proposal_is_accepted_by_span_by_range_or_whole() {
    let mut driver = open(MARKUP);
    let (own, proposal) = (hand(&mut driver, 0), driver.studio().document.animation().proposal());
    driver.click("Propose");
    driver.click("Right hand, proposed span 1");
    assert_eq!((hand(&mut driver, 0), hand(&mut driver, 1)), (own, proposal.hands[1][..1].to_vec()));
    undo(&mut driver);

    for (time, key) in [(2.0, Key::I), (2.5, Key::O)] {
        driver.click_at(at(&driver, "Time", time));
        driver.press(NONE, key);
    }
    driver.click("Accept all");
    assert_eq!(times(&mut driver, 0), [[0.5, 1.0], [1.5, 1.75], [2.0, 2.5], [2.75, 3.0]]);

    driver.press(Modifiers::SHIFT, Key::O);
    driver.click("Propose");
    driver.click("Accept all");
    assert_eq!([hand(&mut driver, 0), hand(&mut driver, 1)], proposal.hands);
}

#[test]
fn stale_markup_is_stretched_and_a_missing_slot_is_named() {
    let mut driver =
        open(&MARKUP.replace("length = 5.0", "length = 10.0").replace("hip.side.left", "holster"));
    driver.click("Stretch to fit");
    assert_eq!(times(&mut driver, 0), [[0.25, 0.5]]);
    driver.click("Left hand, span 2");
    assert!(!driver.shows("stale") && driver.shows("no slot holster"));
}

#[test]
fn the_curves_give_the_weights_that_the_runtime_blends() {
    let document = crate::Document::new(None).unwrap();
    let (animation, side) = (document.animation(), Side::Left);
    let distances = super::SlotDistances::new(animation);
    let spans: Vec<_> = animation.markup().hands[0].iter().map(|span| (span, distances.slot(span))).collect();
    // Both hip slots are marked up in full, and the palm is in the core of both zones.
    let shares = super::curves::shares(&spans, side, 2.0, &distances, document.character());
    assert_eq!(animation.steering(side, 2.0).len(), 2);
    assert_eq!(shares, [0.0, 0.5, 0.5, 0.0]);
}
