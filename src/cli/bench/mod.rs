//! `akimbo bench`: what a frame, a tailoring and a slider move cost on this machine, on one core.

mod crowd;
mod solving;

use std::fmt;
use std::time::Instant;

use serde::Serialize;

use super::options::CharacterOptions;
use super::output;
use crate::{Animation, Character, Clip, Markup, Result};

#[derive(clap::Args, Debug)]
pub(super) struct Args {
    #[command(flatten)]
    character: CharacterOptions,
    /// A tenth of the work: rougher figures, sooner
    #[arg(long)]
    quick: bool,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report {
    frame: crowd::Figures,
    tailoring: Vec<solving::Tailored>,
    slider_move_ms: f64,
}

pub(super) fn run(args: &Args) -> Result<()> {
    if cfg!(debug_assertions) {
        output::warn("this is a debug build; add `--release` for figures that mean something");
    }
    let character = args.character.load()?;
    let (characters, seconds) =
        if args.quick { (100, [6.0, 12.0, 24.0]) } else { (1000, [60.0, 180.0, 600.0]) };
    let report = Report {
        frame: crowd::measure(&character, characters)?,
        tailoring: seconds
            .into_iter()
            .map(|seconds| solving::tailoring(&character, seconds))
            .collect::<Result<_>>()?,
        slider_move_ms: solving::slider_move(&character)?,
    };
    if args.json { output::print_json(&report) } else { output::print(report) }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let frame = &self.frame;
        writeln!(
            f,
            "A frame of {} characters of {} joints: two clips blended, both hands corrected",
            frame.characters, frame.joints
        )?;
        writeln!(f, "  plain, slots  {:5.2} µs a character", frame.plain_us)?;
        writeln!(
            f,
            "  tuned, slots  {:5.2} µs, {:.1} times as fast, within {:.4} mm of plain",
            frame.slots_us, frame.speedup, frame.difference_mm
        )?;
        writeln!(f, "  tuned, full   {:5.2} µs, {:.2} times slots", frame.full_us, frame.full_over_slots)?;
        writeln!(
            f,
            "  copied out to one buffer as well: plain {:.2} µs, tuned {:.2} µs",
            frame.plain_stored_us, frame.slots_stored_us
        )?;
        writeln!(f, "Tailoring self-contact clips, end to end, on sumo")?;
        for run in &self.tailoring {
            writeln!(
                f,
                "  {:3.0} s of clip  {:5.0} frames a second, {} kB kept",
                run.clip_seconds,
                run.frames_per_second,
                run.bytes / 1000
            )?;
        }
        write!(f, "A slider move rebuilds a body in {:.2} ms", self.slider_move_ms)
    }
}

fn built_in(character: &Character, name: &str) -> Result<Animation> {
    Animation::new(character, &Clip::built_in(name)?, Some(&Markup::built_in(name)?))
}

fn seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}
