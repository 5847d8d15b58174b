//! `akimbo bench`: what each job costs on this machine. One file a part.

mod bake;
mod body;
mod check;
mod crowd;
mod decisions;
mod drawing;
mod lab;
mod loading;
mod memory;
mod pose;
mod record;
mod springs;
mod studio;
mod tailoring;

use std::collections::BTreeMap;

use akimbo_core::{Access, Animation, Character, Clip, Markup, Result};
use clap::ValueEnum;
use record::{Bench, Measurement, seconds};
use serde::Serialize;

use super::options::CharacterOptions;
use super::output;

#[derive(clap::Args, Debug)]
pub(super) struct Args {
    #[command(flatten)]
    character: CharacterOptions,
    /// Run this part alone; may be repeated
    #[arg(long, value_name = "NAME")]
    only: Vec<Part>,
    /// A tenth of the work: rougher figures, sooner
    #[arg(long, conflicts_with = "long")]
    quick: bool,
    /// Add the runs that show how costs grow
    #[arg(long)]
    long: bool,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, ValueEnum, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Part {
    /// Two clips blended and both hands corrected, for each of a crowd
    Pose,
    /// Building a body after a slider has moved
    Body,
    /// Tailoring self-contact clips to sumo
    Tailoring,
    /// Measuring self-contact clips on sumo, as `check` does
    Check,
    /// Reading the cast and its clips
    Loading,
    /// `bake` on files of many takes, frames or joints
    Bake,
    /// Frames of the house at 1280x720
    Drawing,
    /// Frames of a park of Sims at 1280x720
    Crowd,
    /// The house and the town, with no window
    Decisions,
    /// Jumps on the brain lab's timeline
    Lab,
    /// The studio at 1280x720, with no window
    Studio,
}

impl Part {
    fn measure(self, bench: &mut Bench) -> Result<()> {
        match self {
            Self::Pose => pose::measure(bench),
            Self::Body => body::measure(bench),
            Self::Tailoring => tailoring::measure(bench),
            Self::Check => check::measure(bench),
            Self::Crowd => crowd::measure(bench),
            Self::Loading => loading::measure(bench),
            Self::Bake => bake::measure(bench),
            Self::Drawing => drawing::measure(bench),
            Self::Decisions => decisions::measure(bench),
            Self::Lab => lab::measure(bench),
            Self::Studio => studio::measure(bench),
        }
    }
}

#[derive(Default, Serialize)]
struct Report {
    /// The medians of the pose's four paths, if that part ran.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pose_ns: BTreeMap<&'static str, f64>,
    parts: BTreeMap<Part, PartReport>,
}

#[derive(Serialize)]
struct PartReport {
    figures: BTreeMap<String, Measurement>,
    /// Of the whole process while the part ran; `None` where the system does not say.
    peak_memory_mb: Option<f64>,
}

pub(super) fn run(args: &Args, access: &Access) -> Result<()> {
    super::preview::quieten_driver();
    if cfg!(debug_assertions) {
        output::warn("this is a debug build; add `--release` for figures that mean something");
    }
    let &Args { quick: is_quick, long: is_long, .. } = args;
    let (character, mut report) = (args.character.load(access)?, Report::default());
    for &part in Part::value_variants().iter().filter(|part| args.only.is_empty() || args.only.contains(part))
    {
        let mut bench = Bench { character: character.clone(), is_quick, is_long, figures: Vec::new() };
        memory::forget_peak();
        part.measure(&mut bench)?;
        let peak_memory_mb = memory::peak_mb(std::process::id());
        if !args.json {
            output::print(text(part, &bench, peak_memory_mb))?;
        }
        let figures: BTreeMap<_, _> = bench.figures.into_iter().collect();
        if part == Part::Pose {
            report.pose_ns = pose::PATHS.into_iter().map(|path| (path, figures[path].median)).collect();
        }
        report.parts.insert(part, PartReport { figures, peak_memory_mb });
    }
    if args.json { output::print_json(&report) } else { Ok(()) }
}

fn text(part: Part, bench: &Bench, peak_memory_mb: Option<f64>) -> String {
    let value = part.to_possible_value().unwrap_or_default();
    let mut lines = vec![format!("{}: {}", value.get_name(), value.get_help().cloned().unwrap_or_default())];
    lines.extend(bench.figures.iter().map(|(_, figure)| format!("  {figure}")));
    lines.extend(
        peak_memory_mb.map(|peak| format!("  {}", Measurement::new("peak memory", "MB", vec![peak]))),
    );
    lines.join("\n")
}

fn built_in(character: &Character, name: &str) -> Result<Animation> {
    Animation::new(character, &Clip::built_in(name)?, Some(&Markup::built_in(name)?))
}
