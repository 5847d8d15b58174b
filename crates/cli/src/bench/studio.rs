//! The studio's frames: the first, one in which a slider moves, and those during tailoring.

use std::time::Instant;

use akimbo_core::{Character, Result};
use akimbo_studio::{Headless, Launch};

use super::{Bench, seconds};
use crate::output;

pub(super) fn measure(bench: &mut Bench) -> Result<()> {
    const MOVES: usize = 200;
    let started = Instant::now();
    let Ok(mut studio) = Headless::new(Launch::default()) else {
        output::warn("the studio is left out, as no graphics driver was found");
        return Ok(());
    };
    let so_far = || vec![started.elapsed().as_secs_f64() * 1e3];
    bench.record("interface", "from nothing to the pixels of the interface", "ms", so_far());
    studio.frame(true)?;
    bench.record("first_frame", "and to those of the first frame with its views", "ms", so_far());

    studio.go_to_create();
    let sumo = Character::built_in("adult")?.preset("sumo")?.wearing("trousers").wearing("coat");
    studio.reshape(sumo.clone());
    finish(&mut studio)?;
    studio.hold(true);
    bench.time("slider_to_pose", "a slider move and its frame, but for drawing", MOVES, |step| {
        studio.reshape(sumo.clone().with_slider("weight", step as f32 / MOVES as f32));
        studio.frame(false)
    })?;
    studio.hold(false);

    studio.go_to_preview();
    let frames = finish(&mut studio)?;
    bench.record("while_tailoring", "a frame while six bodies are tailored and checked", "ms", frames);

    // The first frames find the quality that suits the driver.
    (0..bench.scaled(18)).try_for_each(|_| studio.frame(true))?;
    bench.time("preview_drawn", "a drawn frame of six bodies playing", 20, |_| studio.frame(true))
}

/// Runs frames, sixty a second, until the background work has ended. Returns the milliseconds of each.
fn finish(studio: &mut Headless) -> Result<Vec<f64>> {
    let mut frames = Vec::new();
    while frames.len() < 3 || studio.is_working() {
        let mut outcome = Ok(());
        frames.push(seconds(|| outcome = studio.frame(false)) * 1e3);
        outcome?;
        std::thread::sleep(std::time::Duration::from_millis(16));
    }
    Ok(frames)
}
