//! `akimbo lab`: the brain lab, in the studio or with no window.

use std::fmt;
use std::path::{Path, PathBuf};

use akimbo_core::formats::{file, store};
use akimbo_core::{Access, Error, Result};
use akimbo_life::Tick;
use akimbo_life::content::lab::{code, kit};
use akimbo_life::lab::{Counts, Kit, Recipe, Run, Setting};
use akimbo_life::think::Kind;
use akimbo_studio::{Lab, Launch, open_display};
use serde::Serialize;

use super::{output, preview};

#[derive(clap::Args, Debug)]
pub(super) struct Args {
    /// A share code, or a file that holds one
    #[arg(value_name = "CODE|FILE", conflicts_with_all = ["scene", "brain", "seed"])]
    code: Option<String>,
    /// [default: home]
    #[arg(long, value_name = "home|heist|survivor|pet")]
    scene: Option<String>,
    /// In the home and survivor scenes [default: fsm]
    #[arg(long, value_name = "fsm|tree|utility|goap")]
    brain: Option<String>,
    /// The same seed gives the same run
    #[arg(long, default_value_t = 1, value_name = "N")]
    seed: u32,
    /// Go to this tick; ten make a second
    #[arg(long, value_name = "N")]
    tick: Option<Tick>,
    /// Open no window, and print the run's state and share code
    #[arg(long)]
    headless: bool,
    /// Print JSON
    #[arg(long, requires = "headless")]
    json: bool,
    /// Write the behaviour tree as BehaviorTree.CPP v4 XML, and open no window
    #[arg(long, value_name = "FILE.xml")]
    export: Option<PathBuf>,
}

#[derive(Serialize)]
struct Report {
    scene: Setting,
    /// Of the scenes that have a choice.
    brain: Option<Kind>,
    seed: u32,
    tick: Tick,
    activity: String,
    #[serde(flatten)]
    counts: Counts,
    state_hash: String,
    code: String,
}

pub(super) fn run(args: &Args, access: &Access) -> Result<()> {
    args.export.iter().try_for_each(|path| output::check_target(path, &["xml"]))?;
    let kit = kit()?;
    let run = args.open(&kit)?;
    let (Recipe { scene, seed, tick, .. }, design) = (run.recipe(), run.scene().design());
    if let Some(path) = &args.export {
        let design = design.ok_or_else(|| {
            Error::new("this scene has no behaviour tree", "choose the home or survivor scene")
        })?;
        store::write(path, design.to_xml().as_bytes())?;
    } else if !args.headless {
        preview::quieten_driver();
        let display =
            open_display().map_err(|error| error.with_remedy("run it on a desktop, or add `--headless`"))?;
        let launch =
            Launch { workspace: Some(Box::new(Lab::at(run))), access: access.clone(), ..Launch::default() };
        return akimbo_studio::run(display, launch);
    }
    let report = Report {
        scene: *scene,
        brain: design.map(|design| design.settings.kind),
        seed: *seed,
        tick: *tick,
        activity: run.scene().activity().to_owned(),
        counts: run.scene().counts(),
        state_hash: run.scene().state_hash(),
        code: code::share(&kit, run.recipe()),
    };
    match (args.headless, args.json) {
        (false, _) => args.export.iter().try_for_each(|path| output::print(path.display())),
        (_, true) => output::print_json(&report),
        (_, false) => output::print(report),
    }
}

impl Args {
    fn open(&self, kit: &Kit) -> Result<Run> {
        let mut recipe = match &self.code {
            Some(given) => {
                let path = Path::new(given);
                let opened = if path.exists() || path.extension().is_some() {
                    code::open(kit, &file::read_text(path)?).map_err(|error| error.in_file(path))?
                } else {
                    code::open(kit, given)?
                };
                opened.warning.into_iter().for_each(output::warn);
                if self.tick.is_none() {
                    return Ok(opened.run);
                }
                opened.run.recipe().clone()
            }
            None => Recipe::new(self.scene.as_deref().map_or(Ok(Setting::Home), str::parse)?, self.seed),
        };
        if let Some(name) = &self.brain {
            recipe.brain = name.parse()?;
            if !recipe.scene.has_brains() {
                return Err(Error::new("this scene has no choice of brain", "leave out `--brain`"));
            }
        }
        Run::new(kit, &Recipe { tick: self.tick.unwrap_or(0), ..recipe })
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { scene, brain, seed, tick, activity, counts, state_hash, code } = self;
        let brain = brain.map_or(String::new(), |brain| format!(", {brain}"));
        writeln!(f, "{scene:?}{brain}, seed {seed}, tick {tick}: {activity}")?;
        let Counts { accidents, distress, back_and_forths, deaths } = counts;
        writeln!(
            f,
            "Accidents {accidents}, ticks in distress {distress}, back-and-forths {back_and_forths}, deaths {deaths}"
        )?;
        write!(f, "State {state_hash}\n{code}")
    }
}
