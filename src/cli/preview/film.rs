//! A sheet as a PNG, a JPEG or a GIF.

use std::path::Path;
use std::sync::mpsc;
use std::thread;

use akimbo_core::formats::file;
use akimbo_core::{Error, Result};
use akimbo_render::{Renderer, jpeg, looping_gif, png};
use glam::{UVec2, Vec2};
use image::RgbaImage;
use indicatif::{ProgressBar, ProgressFinish, ProgressIterator, ProgressStyle};

use super::sheet::Sheet;
use crate::cli::output;

/// 20 frames a second.
const CENTISECONDS: u16 = 5;
/// How many frames, spread through a GIF, choose its colours.
const PALETTE_FRAMES: usize = 4;
/// Of threads that each draw on a software driver of their own. Starting one costs a few frames.
const MOST_PAINTERS: usize = 4;
const FRAMES_A_PAINTER: usize = 12;
/// Seconds. A longer GIF would take gigabytes.
const LONGEST_GIF: f32 = 120.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Png,
    Jpeg,
    Gif,
}

impl Format {
    /// Also refuses a file that cannot be written, before anything is drawn.
    pub fn of(path: &Path) -> Result<Self> {
        output::check_target(path, &["png", "gif", "jpg", "jpeg"])?;
        Ok(match file::extension(path).as_str() {
            "png" => Self::Png,
            "gif" => Self::Gif,
            _ => Self::Jpeg,
        })
    }

    pub fn check_length(self, seconds: f32) -> Result<()> {
        if self == Self::Gif && seconds > LONGEST_GIF {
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
            Self::Png | Self::Jpeg => sheet.natural_size(720.0, Vec2::new(across, 8192.0)),
            Self::Gif => sheet.natural_size(460.0, Vec2::new(960.0, 1280.0)),
        }
    }

    /// The bytes of the file. A GIF plays `duration` seconds, and loops.
    pub(super) fn draw(
        self,
        mut renderer: Renderer,
        sheet: &Sheet,
        size: UVec2,
        duration: f32,
    ) -> Result<Vec<u8>> {
        let encode = match self {
            Self::Png => png,
            Self::Jpeg => jpeg,
            Self::Gif => return gif(renderer, sheet, size, duration),
        };
        encode(sheet.image(&mut renderer, size, 0.0)?)
    }
}

fn gif(renderer: Renderer, sheet: &Sheet, size: UVec2, duration: f32) -> Result<Vec<u8>> {
    let count = ((duration * 100.0 / f32::from(CENTISECONDS)).round() as usize).max(1);
    let samples = (0..count).step_by(count.div_ceil(PALETTE_FRAMES));
    // The last frame stops one step short of the end, where a loop has its first frame again.
    let time = |frame| duration * frame as f32 / count as f32;
    let times: Vec<f32> = samples.clone().chain(0..count).map(time).collect();
    let cores =
        if renderer.gpu.is_software() { thread::available_parallelism().map_or(1, usize::from) } else { 1 };
    let painters = cores.min(MOST_PAINTERS).min(count.div_ceil(FRAMES_A_PAINTER));

    let progress = bar("drawing", times.len());
    let mut renderer = Some(renderer);
    thread::scope(|scope| {
        let start = |painter| {
            let (sender, receiver) = mpsc::sync_channel(2);
            let (renderer, times) = (renderer.take(), times.iter().copied().skip(painter).step_by(painters));
            scope.spawn(move || {
                paint(renderer, sheet, size, times, &sender).or_else(|error| sender.send(Err(error)))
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
    let style = ProgressStyle::with_template(&format!("{work} {{wide_bar}} {{percent}}%, {{eta}} left"));
    ProgressBar::new(steps as u64)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_finish(ProgressFinish::AndClear)
}

/// Sends a frame for each time, for as long as anyone listens.
fn paint(
    renderer: Option<Renderer>,
    sheet: &Sheet,
    size: UVec2,
    times: impl Iterator<Item = f32>,
    sender: &mpsc::SyncSender<Result<RgbaImage>>,
) -> Result<()> {
    let mut renderer = renderer.map_or_else(Renderer::headless, Ok)?;
    for time in times {
        if sender.send(Ok(sheet.image(&mut renderer, size, time)?)).is_err() {
            break;
        }
    }
    Ok(())
}
