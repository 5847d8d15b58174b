//! `akimbo live --crowd`: a park full of Sims, in a window or in a file.

mod overlay;
mod show;

use akimbo_core::Result;
use akimbo_render::{
    AutoQuality, Camera, Controls, Quality, Renderer, Target, jpeg, looping_gif, play_in_window, png,
};
use akimbo_stage::TailoringMode;
use glam::UVec2;

use self::overlay::{Sample, Timings};
pub(crate) use self::show::{Costs, Show, Stopwatch};
use super::film::{CENTISECONDS, caption, natural_size};
use crate::cli::preview::{Format, bar};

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
    play_in_window("Akimbo: a crowd", size.unwrap_or(WINDOW_SIZE), Controls::roaming(), |renderer| {
        let mut show = Show::new(renderer, count, seed, TailoringMode::Background)?;
        let (mut auto_quality, mut timings) =
            (AutoQuality::new(renderer.gpu.is_software()), Timings::default());
        let (mut played, mut last) = (0.0, None::<(Stopwatch, Sample)>);
        Ok(move |renderer: &mut Renderer, target: Target, controls: Controls| {
            if let Some((mut clock, sample)) = last.take().filter(|_| !controls.paused) {
                let whole = clock.lap();
                auto_quality.observe(whole as f32 / 1e3);
                timings.add(Sample { whole, ..sample }, count, target.size);
            }
            let (clock, camera) = (Stopwatch::start(), controls.steer(show.camera()));
            let camera = Camera { pitch: camera.pitch.max(LOWEST), ..camera };
            let seconds = controls.time - std::mem::replace(&mut played, controls.time);
            // A paused window draws only when it is asked to, so each frame must be finished.
            let quality =
                if controls.paused { auto_quality.quality().finished() } else { auto_quality.quality() };
            let costs = show.frame(renderer, seconds, (camera, target.size), quality)?;
            // A software driver would make the overlay's commands wait for the crowd's, and pass its time for theirs.
            if renderer.gpu.is_software() {
                renderer.gpu.wait()?;
            }
            let mut overlaying = Stopwatch::start();
            show.canvas.show(renderer, target, &timings.overlays)?;
            last =
                (!controls.paused).then(|| (clock, Sample { costs, overlay: overlaying.lap(), whole: 0.0 }));
            Ok(())
        })
    })
}

/// The bytes of the file. `seconds` is a GIF's length.
pub(super) fn film(
    count: usize,
    seed: u64,
    format: Format,
    size: Option<UVec2>,
    seconds: f32,
) -> Result<Vec<u8>> {
    let (size, mut renderer) = (size.unwrap_or(natural_size(format)), Renderer::headless()?);
    let mut show = Show::new(&renderer, count, seed, TailoringMode::Blocking)?;
    let (view, overlays) =
        ((show.camera(), size), [caption(&format!("A crowd of {}", grouped(count)), size)]);
    LEAD_IN.iter().for_each(|&seconds| _ = show.rehearse(seconds, view));
    let mut frame = |seconds: f32| {
        show.frame(&mut renderer, seconds, view, Quality::BEST)?;
        show.canvas.read(&mut renderer, &overlays)
    };
    let first = frame(0.0)?;
    match format {
        Format::Png => png(first),
        Format::Jpeg => jpeg(first),
        Format::Gif => {
            let step = f32::from(CENTISECONDS) / 100.0;
            let frames = (seconds / step).round().max(1.0) as usize;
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
