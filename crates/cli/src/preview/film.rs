//! A sheet as a PNG, a JPEG or a GIF.

use std::path::Path;
use std::sync::mpsc;
use std::thread;

use akimbo_core::formats::file;
use akimbo_core::{Error, Result};
use akimbo_render::{Renderer, jpeg, looping_gif, png};
use glam::{UVec2, Vec2};
use image::RgbaImage;
use indicatif::{ProgressBar, ProgressIterator};

use super::sheet::Sheet;
use crate::output;

/// 20 frames a second.
const CENTISECONDS: u16 = 5;
/// How many frames, spread through a GIF, choose its colours.
const PALETTE_FRAMES: usize = 4;
/// Of threads that each draw on a software driver of their own. Starting one costs a few frames.
const MOST_PAINTERS: usize = 4;
const FRAMES_A_PAINTER: usize = 12;
/// Seconds. A longer GIF would take gigabytes.
const LONGEST_GIF: f32 = 120.0;

#[derive(Clone, Copy)]
pub(crate) enum Format {
    /// With what encodes it.
    Still(fn(RgbaImage) -> Result<Vec<u8>>),
    Gif,
}

impl Format {
    /// Also refuses a file that cannot be written, before anything is drawn.
    pub fn of(path: &Path) -> Result<Self> {
        output::check_target(path, &["png", "gif", "jpg", "jpeg"])?;
        Ok(match file::extension(path).as_str() {
            "png" => Self::Still(png),
            "gif" => Self::Gif,
            _ => Self::Still(jpeg),
        })
    }

    pub fn check_length(self, seconds: f32) -> Result<()> {
        if matches!(self, Self::Gif) && seconds > LONGEST_GIF {
            let cause = format!("a GIF of {seconds:.0} s would be too large");
            let remedy =
                format!("choose at most {LONGEST_GIF} s with `--from` and `--to`, or use `--window`");
            return Err(Error::new(cause, remedy));
        }
        Ok(())
    }

    pub(super) fn natural_size(self, sheet: &Sheet) -> UVec2 {
        let across = 1600.0_f32.max(220.0 * sheet.columns as f32).min(8192.0);
        match self {
            Self::Still(_) => sheet.natural_size(720.0, Vec2::new(across, 8192.0)),
            Self::Gif => sheet.natural_size(460.0, Vec2::new(960.0, 1280.0)),
        }
    }

    /// The bytes of the file. A GIF loops.
    pub(super) fn draw(self, mut renderer: Renderer, sheet: &Sheet, size: UVec2) -> Result<Vec<u8>> {
        match self {
            Self::Still(encode) => encode(sheet.image(&mut renderer, size, 0.0)?),
            Self::Gif => gif(renderer, sheet, size),
        }
    }
}

fn gif(renderer: Renderer, sheet: &Sheet, size: UVec2) -> Result<Vec<u8>> {
    let count = ((sheet.duration * 100.0 / f32::from(CENTISECONDS)).round() as usize).max(1);
    let samples = (0..count).step_by(count.div_ceil(PALETTE_FRAMES));
    // The last frame stops one step short of the end, where a loop has its first frame again.
    let time = |frame| sheet.duration * frame as f32 / count as f32;
    let times: Vec<f32> = samples.clone().chain(0..count).map(time).collect();
    let cores =
        if renderer.gpu.is_software() { thread::available_parallelism().map_or(1, usize::from) } else { 1 };
    let painters = cores.min(MOST_PAINTERS).min(count.div_ceil(FRAMES_A_PAINTER));

    let progress = bar("drawing", times.len());
    let mut renderer = Some(renderer);
    thread::scope(|scope| {
        let start = |painter| {
            let (sender, receiver) = mpsc::sync_channel(2);
            let (renderer, mut times) =
                (renderer.take(), times.iter().copied().skip(painter).step_by(painters));
            // It sends a frame for each time, for as long as anyone listens.
            scope.spawn(move || match renderer.map_or_else(Renderer::headless, Ok) {
                Ok(mut renderer) => {
                    times.try_for_each(|time| sender.send(sheet.image(&mut renderer, size, time)))
                }
                Err(error) => sender.send(Err(error)),
            });
            receiver
        };
        let queues: Vec<_> = (0..painters).map(start).collect();
        let mut frames = queues.iter().cycle().map_while(|queue| queue.recv().ok()).progress_with(progress);
        let samples = frames.by_ref().take(samples.len()).collect::<Result<Vec<_>>>()?;
        looping_gif(&samples, frames, CENTISECONDS)
    })
}

pub(crate) fn bar(work: &str, steps: usize) -> ProgressBar {
    output::progress_bar(&format!("{work} {{wide_bar}} {{percent}}%, {{eta}} left"), steps)
}
