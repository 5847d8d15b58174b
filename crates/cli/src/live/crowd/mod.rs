//! `akimbo live --crowd`: a park full of Sims, in a window or in a file.

mod overlay;
mod park_view;

use akimbo_core::Result;
use akimbo_render::{AutoQuality, Camera, Quality, Renderer, looping_gif};
use akimbo_stage::TailoringMode;
use akimbo_studio::{Controls, play_in_window};
use glam::UVec2;

use self::overlay::Timings;
pub(crate) use self::park_view::{Costs, ParkView, Stopwatch};
use super::Args;
use super::film::{CENTISECONDS, caption, picture_size};
use crate::preview::film::{Format, bar};

/// Beyond this the far ones' shapes may not fit in what a driver binds at once.
const MOST: usize = 20_000;
const WINDOW_SIZE: UVec2 = UVec2::new(1280, 720);
/// Radians. The camera stays over the heads.
const LOWEST: f32 = 0.06;
/// Seconds that pass before a file's first frame, in which the nearest fade to `full`.
const LEAD_IN: [f32; 3] = [0.25; 3];

pub(super) fn count(text: &str) -> Result<usize, String> {
    let count = text.trim().replace([',', '_'], "").parse().ok().filter(|count| (1..=MOST).contains(count));
    count.ok_or_else(|| format!("give a number of Sims from 1 to {MOST}"))
}

pub(super) fn play(count: usize, seed: u64, size: Option<UVec2>) -> Result<()> {
    let (mut opened, mut timings) = (None, Timings::default());
    let (mut played, mut last) = (0.0, None::<(Stopwatch, Costs)>);
    let size = size.unwrap_or(WINDOW_SIZE);
    play_in_window("Akimbo: a crowd", size, Controls::roaming(), move |renderer, target, controls| {
        // The crowd's meshes belong to the window's device, so the first frame makes them.
        let (park_view, auto_quality) = match &mut opened {
            Some(opened) => opened,
            None => opened.insert((
                ParkView::new(renderer, count, seed, TailoringMode::Background)?,
                AutoQuality::new(renderer.gpu.is_software()),
            )),
        };
        if let Some((mut clock, costs)) = last.take().filter(|_| !controls.paused) {
            let whole = clock.lap();
            auto_quality.observe(whole as f32 / 1e3);
            timings.add(Costs { whole, ..costs }, count, target.size);
        }
        let (clock, camera) = (Stopwatch::start(), controls.steer(park_view.camera()));
        let camera = Camera { pitch: camera.pitch.max(LOWEST), ..camera };
        let seconds = controls.time - std::mem::replace(&mut played, controls.time);
        // A paused window draws only when it is asked to, so each frame must be finished.
        let quality =
            if controls.paused { auto_quality.quality().finished() } else { auto_quality.quality() };
        let costs = park_view.frame(renderer, seconds, (camera, target.size), quality)?;
        // A software driver would make the overlay's commands wait for the crowd's, and pass its time for theirs.
        if renderer.gpu.is_software() {
            renderer.gpu.wait()?;
        }
        let mut overlaying = Stopwatch::start();
        park_view.canvas.show(renderer, target, &timings.overlays)?;
        last = (!controls.paused).then(|| (clock, Costs { overlay: overlaying.lap(), ..costs }));
        Ok(())
    })
}

/// The bytes of the file.
pub(super) fn film(count: usize, args: &Args, format: Format) -> Result<Vec<u8>> {
    let (size, mut renderer) = (picture_size(args, format), Renderer::headless()?);
    let mut park_view = ParkView::new(&renderer, count, args.seed, TailoringMode::Blocking)?;
    let (view, overlays) =
        ((park_view.camera(), size), [caption(&format!("A crowd of {}", grouped(count)), size)]);
    LEAD_IN.iter().for_each(|&seconds| _ = park_view.rehearse(seconds, view));
    let mut frame = |seconds: f32| {
        park_view.frame(&mut renderer, seconds, view, Quality::BEST)?;
        park_view.canvas.read(&mut renderer, &overlays)
    };
    let first = frame(0.0)?;
    match format {
        Format::Still(encode) => encode(first),
        Format::Gif => {
            let step = f32::from(CENTISECONDS) / 100.0;
            let frames = (args.seconds / step).round().max(1.0) as usize;
            let film = bar("drawing", frames).wrap_iter(0..frames).map(|_| frame(step));
            looping_gif(&[first], film, CENTISECONDS)
        }
    }
}

/// With a comma between its thousands.
fn grouped(number: usize) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", grouped(number / 1000), number % 1000)
    }
}
