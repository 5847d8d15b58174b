//! The MOTION section: a row of numbers for each frame.

use super::hierarchy::Hierarchy;
use super::words::Words;
use crate::Result;
use crate::formats::limits;

/// Frame times outside this range, in seconds, are mistakes: a larger number is a rate, or milliseconds.
const FRAME_TIMES: std::ops::RangeInclusive<f32> = 1e-4..=2.0;

pub(super) struct Rows {
    values: Vec<f32>,
    columns: usize,
    /// Frames a second.
    pub rate: f32,
    pub warnings: Vec<String>,
}

impl Rows {
    /// Reads at least one row.
    pub fn read(words: &mut Words, hierarchy: &Hierarchy) -> Result<Self> {
        let columns = hierarchy.columns;
        if columns == 0 {
            return Err(words.error("no joint has CHANNELS", "export the clip with its animation"));
        }
        let promised = header(words, &["Frames"], "`Frames:`")?;
        let frame_time = header(words, &["Frame", "Time"], "`Frame Time:`")?;
        // A single pose has no use for a frame time, and some tools write 0.
        if promised > 1.0 && !FRAME_TIMES.contains(&frame_time) {
            let remedy = match frame_time > 1.0 {
                true => format!(
                    "give `Frame Time:` in seconds: {:.6} if that is frames a second, {:.6} if milliseconds",
                    frame_time.recip(),
                    frame_time / 1000.0
                ),
                false => "give `Frame Time:` in seconds, such as 0.033333".to_owned(),
            };
            return Err(words.error(format!("a frame cannot last {frame_time} s"), &remedy));
        }
        let mut rows = Self { values: Vec::new(), columns, rate: rate(frame_time), warnings: Vec::new() };
        while let Some(line) = words.line() {
            limits::check_frames(rows.len() + 1, hierarchy.nodes.len())?;
            rows.push(line, words)?;
        }
        if rows.len() == 0 {
            return Err(words.error(
                "the file holds no frames",
                "get a whole copy, or export the clip with its animation",
            ));
        }
        if rows.len() as f32 != promised {
            let found = rows.len();
            rows.warnings.push(format!(
                "`Frames:` promises {promised} frames but the file holds {found}; those are played"
            ));
        }
        Ok(rows)
    }

    fn push(&mut self, line: &str, words: &Words) -> Result<()> {
        let (start, had_rows) = (self.values.len(), self.len() > 0);
        let mut cells = line.split_ascii_whitespace();
        let parsed = cells
            .by_ref()
            .take(self.columns)
            .try_for_each(|cell| words.parse(cell, "a frame").map(|value| self.values.push(value)));
        let found = self.values.len() - start + usize::from(parsed.is_err()) + cells.count();
        if found < self.columns && had_rows && words.is_done() {
            self.values.truncate(start);
            self.warnings.push("the last frame is cut short, and is left out".to_owned());
            return Ok(());
        }
        parsed?;
        if found != self.columns {
            return Err(words.error(
                format!("the frame has {found} values, but the joints have {} channels", self.columns),
                "get a whole copy, or export the clip again",
            ));
        }
        Ok(())
    }

    fn len(&self) -> usize {
        self.values.len() / self.columns
    }

    pub fn iter(&self) -> impl Iterator<Item = &[f32]> {
        self.values.chunks_exact(self.columns)
    }
}

fn header(words: &mut Words, label: &[&str], what: &str) -> Result<f32> {
    if !label.iter().all(|word| words.accept(word)) {
        return Err(words.unexpected(what));
    }
    words.accept(":");
    words.number(what)
}

/// Frame times are printed with few digits: 0.008333 means 120 frames a second. NTSC's 29.97 is kept.
fn rate(frame_time: f32) -> f32 {
    const POSE_RATE: f32 = 30.0;
    const ROUNDING: f32 = 5e-4;
    let rate = if FRAME_TIMES.contains(&frame_time) { frame_time.recip() } else { POSE_RATE };
    if (rate.round() / rate - 1.0).abs() < ROUNDING { rate.round() } else { rate }
}
