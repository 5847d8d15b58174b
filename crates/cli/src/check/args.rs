//! The command line of `check`.

use std::path::PathBuf;

use akimbo_core::audit::fingerprint::Method;
use akimbo_core::audit::{Settings, Tolerances};
use akimbo_core::formats::project::{self, Project};
use akimbo_core::{Access, Error, Result};

use crate::options::{CharacterOptions, ClipOptions, CorrectionOptions, SceneOptions, WearOptions};

const RANDOM_BODIES: u16 = 4;
const FIRST_SEED: u32 = 1;

#[derive(clap::Args, Clone)]
#[command(
    mut_arg("take", |take| take.help("One animation of a file that holds several [default: all]")),
    mut_arg("from", |from| from.help("Where to start, in seconds; findings keep the clip's own times")),
    after_help = "Exit status: 0 no new fault, 1 new faults, 2 a clip could not be checked or the usage is wrong."
)]
pub(crate) struct Args {
    /// Clip and scene files, folders of them, built-in clips' and scenes' names, or a project file
    #[arg(value_name = "CLIP|SCENE|FOLDER", required_unless_present = "built_in")]
    pub clips: Vec<PathBuf>,
    /// Check every built-in clip
    #[arg(long)]
    pub built_in: bool,
    #[command(flatten)]
    pub clip: ClipOptions,
    #[command(flatten)]
    pub correction: CorrectionOptions,

    #[command(flatten, next_help_heading = "Bodies")]
    pub character: CharacterOptions,
    /// Try only this preset, body file or `random:SEED`; may be repeated [default: the presets, and random bodies]
    #[arg(long, value_name = "NAME|FILE")]
    pub body: Vec<String>,
    #[command(flatten)]
    pub wear: WearOptions,
    #[command(flatten)]
    pub scene: SceneOptions,
    /// How many random bodies, in random outfits, to try after the presets
    #[arg(long, value_name = "N", default_value_t = RANDOM_BODIES, conflicts_with = "body")]
    pub random: u16,
    /// The seed of the first random body; the others count up from it
    #[arg(long, value_name = "N", default_value_t = FIRST_SEED, conflicts_with = "body")]
    pub seed: u32,
    /// Also search the sliders for each clip's worst body, and save it in this folder
    #[arg(long, value_name = "DIR")]
    pub search: Option<PathBuf>,
    /// How many bodies the search may try for each clip
    #[arg(long, value_name = "N", default_value_t = 45, requires = "search")]
    pub trials: u16,

    /// Set a tolerance; may be repeated [defaults in millimetres: hand-sunk=10, forearm-sunk=25, upper-arm-sunk=30, touch=10, lost-touch=30, place=60, jump=8, foot-slide=50, thigh-sunk=40, leg-sunk=25, floor-sunk=15, support=20, lost-support=30, partner-sunk=25, object-sunk=25, hold-sunk=15, lost-hold=20, seat=20; in degrees: drift=45, aim=5]
    #[arg(long, value_name = "NAME=SIZE", value_parser = tolerance, help_heading = "Measure")]
    tolerance: Vec<(String, f32)>,
    /// Test the skin on every Nth frame, at 30 frames a second
    #[arg(long, value_name = "N", default_value_t = Settings::default().stride as u16, value_parser = clap::value_parser!(u16).range(1..), help_heading = "Measure")]
    stride: u16,
    /// A TOML file of findings that do not fail
    #[arg(long, value_name = "FILE", help_heading = "Measure")]
    pub accepted: Option<PathBuf>,
    /// Add this run's new faults to the `--accepted` file
    #[arg(long, requires = "accepted", help_heading = "Measure")]
    pub accept: bool,

    /// Print the results as JSON
    #[arg(long, help_heading = "Output")]
    pub json: bool,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub junit: Option<PathBuf>,
    /// Also write a page that opens offline, with a heat map and pictures of the worst frames
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    pub report: Option<PathBuf>,

    /// Check only the Ith of every N clips, counted from 1
    #[arg(long, value_name = "I/N", value_parser = shard, help_heading = "Work")]
    pub shard: Option<(usize, usize)>,
    /// Where to keep results, so that what has not changed is skipped [default: the user's cache folder]
    #[arg(long, value_name = "DIR", help_heading = "Work")]
    pub cache: Option<PathBuf>,
    /// Measure everything anew, and keep nothing
    #[arg(long, conflicts_with = "cache", help_heading = "Work")]
    pub no_cache: bool,
}

impl Args {
    /// With a project file's clips in its place, and its character and bodies unless options name others.
    pub(super) fn with_project(&self, access: &Access) -> Result<Self> {
        let mut args = self.clone();
        let mut projects = self.clips.iter().enumerate().filter(|(_, given)| project::is_project(given));
        let Some((index, path)) = projects.next() else { return Ok(args) };
        if let Some((_, other)) = projects.next() {
            return Err(Error::new("this is a second project", "check one project at a time").in_file(other));
        }
        let project = Project::load(path, access)?;
        args.clips.splice(index..=index, project.clips.iter().map(PathBuf::from));
        if args.clips.is_empty() && !args.built_in {
            return Err(Error::new("this project has no clips", "add a folder to its `clips`").in_file(path));
        }
        if args.character.character.is_none() {
            args.character.character = Some(project.character.into());
            args.character.slots_file = args.character.slots_file.or(project.slots);
        }
        if args.body.is_empty() {
            args.body = project.bodies;
        }
        Ok(args)
    }

    /// For a run that has only scenes.
    pub(super) fn refuse_flags_of_clips(&self) -> Result<()> {
        let own = [
            ("--body", !self.body.is_empty()),
            ("--random", self.random != RANDOM_BODIES),
            ("--seed", self.seed != FIRST_SEED),
            ("--search", self.search.is_some()),
        ];
        SceneOptions::refuse_others(&self.character, &self.wear, &self.clip, &own)
    }

    /// For a part that ends at `to`.
    pub(super) fn method(&self, to: Option<f32>) -> Method {
        let (part, correction) = ((self.clip.from, to), self.correction.level());
        Method { part, correction, cleans: self.clip.clean, settings: self.settings() }
    }

    pub(super) fn settings(&self) -> Settings {
        let mut tolerances = Tolerances::default();
        for (name, value) in tolerances.named() {
            let given = self.tolerance.iter().rev().find(|(given, _)| given == name);
            *value = given.map_or(*value, |&(_, mm)| mm);
        }
        Settings { tolerances, stride: self.stride.into() }
    }
}

fn tolerance(text: &str) -> Result<(String, f32), String> {
    let names = Tolerances::default().named().map(|(name, _)| name);
    let (name, mm) = text.split_once('=').ok_or("write a name and millimetres, as in `hand-sunk=5`")?;
    let name = name.trim().to_lowercase().replace('_', "-");
    if !names.contains(&name.as_str()) {
        return Err(format!("`{name}` is not a tolerance; choose one of {}", names.join(", ")));
    }
    let mm = mm
        .trim()
        .trim_end_matches("mm")
        .trim_end_matches('°')
        .parse()
        .ok()
        .filter(|mm: &f32| mm.is_finite() && *mm >= 0.0);
    Ok((name, mm.ok_or("give the millimetres or degrees as a number, 0 or more")?))
}

fn shard(text: &str) -> Result<(usize, usize), &'static str> {
    let numbers = text.split_once('/').and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
    numbers
        .filter(|&(index, count)| (1..=count).contains(&index))
        .ok_or("write I/N with I from 1 to N, as in `2/4`")
}

#[cfg(test)]
mod tests {
    use clap::Args as _;

    use super::*;

    #[test]
    fn the_help_states_every_default_tolerance() {
        let help = Args::augment_args(clap::Command::new("check")).render_help().to_string();
        for (name, mm) in Tolerances::default().named() {
            assert!(help.contains(&format!("{name}={mm}")), "{name}");
        }
    }
}
