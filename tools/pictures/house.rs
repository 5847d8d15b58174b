//! The Live workspace, for `house.md`.

use akimbo_life::Command;
use akimbo_life::content;
use akimbo_life::time::{TICKS_PER_DAY, Tick};
use akimbo_studio::{AUTONOMY, Driver, Launch, Live};
use egui::{Event, Pos2, pos2};

use crate::studio::click_all;
use crate::{Result, keep};

/// Where these stand in the window, while it shows the whole house.
const STEREO: Pos2 = pos2(843.0, 450.0);
const BARE_FLOOR: Pos2 = pos2(490.0, 420.0);
/// Enough frames for the thumbnails and the backdrop to be drawn.
const FRAMES: usize = 14;

/// The usual house after so many ticks. It is paused, as it comes as a saved game.
fn open(ticks: Tick) -> Result<Driver> {
    let mut world = content::usual_world(7)?;
    world.run(ticks);
    world.apply(Command::Autonomy(AUTONOMY))?;
    let live = Box::new(Live::with(world.into(), &[], Some("game.json".into())));
    let mut driver = Driver::launch(Launch { workspace: Some(live), ..Launch::default() }, None);
    driver.settle();
    Ok(driver)
}

pub fn draw() -> Result {
    let mut driver = open(330)?;
    driver.click_at(STEREO);
    driver.wait_for("the stereo's menu", |driver| driver.shows("Listen to music"));
    keep("live", driver.picture_after(FRAMES))?;
    click_all(&mut driver, &["Build", "Buy Piano"]);
    driver.send(Event::PointerMoved(BARE_FLOOR));
    keep("live-build", driver.picture_after(FRAMES))?;

    let mut driver = open(8100)?;
    driver.send(Event::PointerMoved(driver.rect("House").center()));
    driver.send(Event::Zoom(2.5));
    click_all(&mut driver, &["Mei", "About"]);
    keep("live-night", driver.picture_after(3 * FRAMES))?;

    let mut driver = open(30 * TICKS_PER_DAY)?;
    driver.click("Town");
    keep("live-town", driver.picture(1.0))
}
