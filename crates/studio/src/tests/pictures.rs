//! Draws the pictures of docs/studio.md: `cargo test --lib studio::tests::pictures -- --ignored`.

use egui::{Key, Modifiers};

use crate::driver::Driver;

fn keep(driver: &mut Driver, name: &str) {
    driver.screenshot(format!("docs/images/studio-{name}.jpg"));
}

#[test]
#[ignore = "writes into docs/images"]
fn draw() {
    let mut driver = Driver::new();
    driver.studio().transport.seek(2.0);
    driver.settle();
    keep(&mut driver, "start");

    driver.tab("Create");
    ["New", "sumo", "coat", "trousers", "boots", "curls"].into_iter().for_each(|name| driver.click(name));
    driver.settle();
    let (pane, pose) = driver.tile("sim");
    let belly = pose.slot(pose.actor.body.character().slot("belly.front").unwrap());
    driver.harness.hover_at(pane.project(belly).unwrap() + egui::vec2(45.0, 50.0));
    driver.step();
    keep(&mut driver, "create");

    driver.tab("Preview");
    driver.click("Remove big-head");
    driver.click("slots");
    driver.settle();
    keep(&mut driver, "preview");
    driver.press(Modifiers::NONE, Key::CloseBracket);
    [Key::T, Key::P].into_iter().for_each(|key| driver.press(Modifiers::NONE, key));
    driver.settle();
    keep(&mut driver, "finding");
}
