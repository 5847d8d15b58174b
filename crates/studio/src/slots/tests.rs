//! Slots, through the widgets.

use akimbo_core::{Body, Frame, Shape};
use egui::{Key, Modifiers, vec2};
use glam::Vec3;

use crate::driver::Driver;

fn open() -> Driver {
    let mut driver = Driver::new();
    driver.studio().lineup.level = akimbo_core::Correction::Slots;
    driver.tab("Slots");
    driver
}

/// On the neutral body at rest.
fn place(driver: &mut Driver, slot: &str, shape: &Shape) -> Vec3 {
    let character = driver.studio().document.character();
    Frame::new(character).slot(&Body::new(character, shape).unwrap(), slot).unwrap().into()
}

fn on_skin(driver: &mut Driver, slot: &str) -> Vec3 {
    place(driver, slot, &Shape::default())
}

fn zone(driver: &mut Driver, slot: &str) -> f32 {
    let character = driver.studio().document.character();
    character.slots()[character.slot(slot).unwrap().index()].zone
}

fn drag(driver: &mut Driver, name: &str, by: egui::Vec2) {
    let from = driver.rect(name).center();
    driver.drag(from, from + by);
}

#[test]
fn a_slot_is_dragged_resized_mirrored_and_reset() {
    const SLOT: &str = "thigh.front.left";
    let mut driver = open();
    let (before, radius, on_screen) =
        (on_skin(&mut driver, SLOT), zone(&mut driver, SLOT), driver.rect("Slot thigh.front.left"));
    drag(&mut driver, "Slot thigh.front.left", vec2(4.0, -18.0));
    let moved = on_skin(&mut driver, SLOT);
    assert!(moved.y > before.y + 0.03 && moved.z > 0.0, "{before} to {moved}");
    assert!(
        driver.rect("Slot thigh.front.left").center().distance(on_screen.center() + vec2(4.0, -18.0)) < 1.5
    );

    drag(&mut driver, "Edge of the zone", vec2(-40.0, 0.0));
    assert!(zone(&mut driver, SLOT) < radius - 0.05);
    driver.click("Mirror");
    assert!(on_skin(&mut driver, "thigh.front.right").distance(moved.with_x(-moved.x)) < 0.002);
    assert_eq!(zone(&mut driver, "thigh.front.right"), zone(&mut driver, SLOT));

    driver.click("Reset");
    assert_eq!((on_skin(&mut driver, SLOT), zone(&mut driver, SLOT)), (before, radius));
    (0..4).for_each(|_| driver.press(Modifiers::COMMAND, Key::Z));
    assert!(!driver.studio().document.is_modified());
}

#[test]
fn added_slots_come_in_pairs_and_markup_follows_their_names() {
    let mut driver = open();
    driver.click("Symmetry");
    driver.click("Add slot");
    driver.click_at(driver.rect("Slot shin.right").center() - vec2(0.0, 22.0));
    assert!(on_skin(&mut driver, "slot-1.left").x > 0.03 && on_skin(&mut driver, "slot-1.right").x < -0.03);

    let follow = |name: &str| akimbo_core::contact::Anchor::Slot(name.into());
    driver
        .studio()
        .document
        .edit_markup("Choose slot", |markup| markup.hands[0][0].anchor = follow("slot-1.left"));
    driver.step();
    driver.send(egui::Event::Text("Boot.right".into()));
    driver.press(Modifiers::NONE, Key::Enter);
    assert_eq!(driver.studio().document.animation().markup().hands[0][0].anchor, follow("boot.left"));
    driver.click("Delete");
    assert_eq!(*driver.studio().document.character().slot_edits(), Default::default());
}

#[test]
fn a_slot_is_placed_differently_for_one_garment() {
    let (mut driver, coat) = (open(), Shape::default().wearing("coat"));
    let (bare, lifted) = (on_skin(&mut driver, "belly.front"), place(&mut driver, "belly.front", &coat));
    driver.click("Surface");
    driver.click("On the coat");
    drag(&mut driver, "Slot belly.front", vec2(12.0, 20.0));
    assert!(place(&mut driver, "belly.front", &coat).y < lifted.y - 0.04);
    assert_eq!(on_skin(&mut driver, "belly.front"), bare);

    driver.press(Modifiers::COMMAND, Key::S);
    driver.choose(&driver.path("game"));
    let saved =
        akimbo_core::formats::project::Project::load(&driver.path("game.project.toml"), &Default::default())
            .unwrap()
            .character(&Default::default())
            .unwrap();
    assert_eq!(saved.slot_edits(), driver.studio().document.character().slot_edits());
}
