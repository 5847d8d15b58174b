//! The first workspaces, for `studio.md`, and Set-up, for `import.md`.

use akimbo_studio::{Driver, Launch};
use egui::{Event, Key, Modifiers, vec2};

use crate::{Result, keep};

pub fn start() -> Driver {
    Driver::launch(Launch::default(), None)
}

pub fn click_all(driver: &mut Driver, names: &[&str]) {
    names.iter().for_each(|name| driver.click(name));
    driver.settle();
}

/// Pauses at a frame, in a workspace that has a playhead.
pub fn seek(driver: &mut Driver, frame: u32) {
    driver.press(Modifiers::NONE, Key::Home);
    driver.type_into("Frame", &frame.to_string());
    driver.press(Modifiers::NONE, Key::Enter);
}

pub fn draw() -> Result {
    let mut driver = start();
    driver.tab("Create");
    seek(&mut driver, 60);
    driver.tab("Start");
    driver.send(Event::PointerGone);
    driver.settle();
    keep("studio-start", driver.picture(1.0))?;

    driver.tab("Create");
    click_all(&mut driver, &["New", "sumo", "coat", "trousers", "boots", "curls"]);
    driver.send(Event::PointerMoved(driver.rect("View of sim").center() + vec2(58.0, -22.0)));
    keep("studio-create", driver.picture(1.0))?;

    driver.tab("Preview");
    click_all(&mut driver, &["Remove big-head", "slots"]);
    keep("studio-preview", driver.picture(1.0))?;
    [Key::CloseBracket, Key::T, Key::P].into_iter().for_each(|key| driver.press(Modifiers::NONE, key));
    driver.settle();
    keep("studio-finding", driver.picture(1.0))
}

pub fn scene() -> Result {
    let mut driver = start();
    driver.tab("Scene");
    driver.settle();
    click_all(&mut driver, &["Body of a", "sumo", "Body of b", "wispy"]);
    seek(&mut driver, 70);
    driver.send(Event::PointerGone);
    keep("studio-scene", driver.picture(1.0))
}

pub fn set_up() -> Result {
    let Some(model) = akimbo_testing::shared("data/characters/kaykit/Rogue.glb") else { return Ok(()) };
    let mut driver = start();
    driver.open(&model);
    driver.tab("Set-up");
    driver.wait_for("the settings", |driver| driver.shows("Height in metres"));
    click_all(&mut driver, &["Joint of left hand", "wrist.l"]);
    click_all(&mut driver, &["Kind of Rogue_Cape", "Garment", "Left lower arm"]);
    keep("set-up", driver.picture(1.0))
}
