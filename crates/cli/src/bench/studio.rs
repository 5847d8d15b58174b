//! The studio's frames: the first, one in which a slider or a hand is dragged, and those during tailoring.

use std::time::Instant;

use akimbo_core::contact::Performance;
use akimbo_core::formats::gltf::Bake;
use akimbo_core::formats::store;
use akimbo_core::{Animation, Body, Character, Correction, Error, Result, Shape};
use akimbo_studio::{Headless, Launch};

use super::{Bench, seconds, tailoring};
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
    bench.time("preview_drawn", "a drawn frame of six bodies playing", 20, |_| studio.frame(true))?;

    drag(bench, "drag_to_pose", 5)?;
    drag(bench, "drag_to_pose_long", bench.scaled(if bench.is_long { 600 } else { 120 }).max(5))
}

/// Drags a hand round sumo's belly, by the pointer, in a clip of so many seconds.
fn drag(bench: &mut Bench, key: &str, length: usize) -> Result<()> {
    let failed =
        |cause: &str| Error::new(format!("a drag cannot be timed: {cause}"), "run the benchmark again");
    let (folder, adult) =
        (tempfile::tempdir().map_err(|error| failed(&error.to_string()))?, Character::built_in("adult")?);
    let (neutral, clip) =
        (Body::new(&adult, &Shape::default())?, tailoring::medley(&adult, &tailoring::CLIPS, length as f32)?);
    let performance = Performance::new(&neutral, &Animation::new(&adult, &clip, None)?, Correction::Off);
    store::write(
        &folder.path().join("medley.glb"),
        &Bake::default().glb(&neutral, &[("medley", &performance)])?,
    )?;
    let project = folder.path().join("drag.project.toml");
    store::write(&project, b"format = 1\nclips = ['medley.glb']\nbodies = ['sumo']")?;

    let mut studio = Headless::new(Launch::default())?;
    studio.go_to_markup(&project, 2.0);
    finish(&mut studio)?;
    let [x, y] = studio.find("Move the left hand")?.ok_or_else(|| failed("the hand has no gizmo"))?;
    studio.point_at([x, y]);
    studio.frame(false)?;
    studio.hold(true);
    studio.frame(false)?;
    bench.time(key, &format!("a drag of a hand and its frame, in a clip of {length} s"), 200, |step| {
        let (sine, cosine) = (step as f32 / 8.0).sin_cos();
        studio.point_at([x - 18.0 + 8.0 * cosine, y - 12.0 + 8.0 * sine]);
        studio.frame(false)
    })?;
    studio.last_edit().map(drop).ok_or_else(|| failed("it has made no edit"))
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
