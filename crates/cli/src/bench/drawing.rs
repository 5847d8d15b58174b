//! Frames of `akimbo live` at 1280x720: the whole studio, from its input to pixels in memory.

use akimbo_core::{Error, Result};
use akimbo_life::content;
use akimbo_studio::{Headless, Launch, Live};

use super::Bench;
use crate::output;

const FRAMES: usize = 30;
/// Frames that are not counted: they compile shaders, finish the backdrop and let the studio choose its quality.
const WARM_UP: usize = 24;
/// How much nearer the close view is, and the points by which a frame drags the camera round.
const ZOOM: f32 = 2.5;
const DRAG: f32 = 3.0;

pub(super) fn measure(bench: &mut Bench) -> Result<()> {
    let world = content::usual_world(1)?;
    let launch =
        Launch { workspace: Some(Box::new(Live::with(world.into(), &[], None))), ..Launch::default() };
    let unmeasured = |error: &Error| output::warn(format!("drawing is not measured: {}", error.cause()));
    let Ok(mut studio) = Headless::new(launch).inspect_err(unmeasured) else { return Ok(()) };
    // The house opens on another thread.
    studio.frame(false)?;
    while studio.is_working() {
        studio.frame(false)?;
    }
    let cases = [
        ("house", "the whole house, from a still camera", false, 1.0),
        ("house_orbiting", "the same while the camera orbits", true, 1.0),
        ("close", "one room, from a still camera", false, ZOOM),
    ];
    for (key, label, orbits, zoom) in cases {
        let warm_up = bench.scaled(WARM_UP);
        studio.zoom(zoom);
        let mut frame = |frame: usize| {
            studio.orbit(orbits.then_some(DRAG * frame as f32));
            studio.frame(true)
        };
        (0..warm_up).try_for_each(&mut frame)?;
        bench.time(key, label, FRAMES, |counted| frame(warm_up + counted))?;
    }
    Ok(())
}
