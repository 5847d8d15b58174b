//! A sheet as a PNG or a GIF.

use std::path::Path;

use glam::{UVec2, Vec2};
use indicatif::{ProgressBar, ProgressStyle};

use super::sheet::Sheet;
use crate::cli::output;
use crate::formats::file;
use crate::render::{Renderer, looping_gif, png};
use crate::{Error, Result};

/// 25 frames a second.
const CENTISECONDS: u16 = 4;
/// Seconds. A longer GIF would take gigabytes.
const LONGEST_GIF: f32 = 120.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    Png,
    Gif,
}

impl Format {
    /// Also refuses a folder that does not exist, before anything is drawn.
    pub fn of(path: &Path) -> Result<Self> {
        output::check_target(path, &["png", "gif"], [])?;
        Ok(if file::extension(path) == "gif" { Self::Gif } else { Self::Png })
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

    pub fn natural_size(self, sheet: &Sheet) -> UVec2 {
        let across = 1600.0_f32.max(220.0 * sheet.columns as f32).min(8192.0);
        match self {
            Self::Png => sheet.natural_size(720.0, Vec2::new(across, 8192.0)),
            Self::Gif => sheet.natural_size(460.0, Vec2::new(960.0, 1280.0)),
        }
    }

    /// The bytes of the file. A GIF plays `duration` seconds, and loops.
    pub fn draw(self, sheet: &Sheet, size: UVec2, duration: f32) -> Result<Vec<u8>> {
        let mut renderer = Renderer::headless()?;
        let models = sheet.upload(&mut renderer)?;
        if self == Self::Png {
            return png(sheet.image(&mut renderer, &models, size, 0.0)?);
        }
        let count = ((duration * 100.0 / f32::from(CENTISECONDS)).round() as usize).max(1);
        let style = ProgressStyle::with_template("drawing {wide_bar} {pos}/{len} frames, {eta} left");
        let progress =
            ProgressBar::new(count as u64).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        let film = looping_gif(count, CENTISECONDS, |frame| {
            progress.inc(1);
            // The last frame stops one step short of the end, where a loop has its first frame again.
            sheet.image(&mut renderer, &models, size, duration * frame as f32 / count as f32)
        });
        progress.finish_and_clear();
        film
    }
}
