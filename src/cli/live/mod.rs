//! `akimbo live`: the house.

mod report;

use std::path::PathBuf;

use super::output;
use crate::content::{self, Content};
use crate::life::time::TICKS_PER_DAY;
use crate::life::{Command, Tick, World};
use crate::{Error, Result};

/// Ten years, which keeps far from the end of the clock.
const MOST_DAYS: f64 = 3650.0;

#[derive(clap::Args, Debug)]
pub(super) struct Args {
    /// Run with no window, and print how the Sims fared
    #[arg(long)]
    headless: bool,
    /// How many game days a headless run lasts
    #[arg(long, default_value_t = 1.0, value_name = "N")]
    days: f64,
    /// The same seed gives the same run
    #[arg(long, default_value_t = 1, value_name = "N", conflicts_with = "load")]
    seed: u64,
    /// From 0, where Sims only obey, to 1 [default: 1 headless, 0.5 in a window]
    #[arg(long, value_name = "LEVEL")]
    autonomy: Option<f32>,
    /// A built-in lot, or a lot file
    #[arg(long, default_value = content::DEFAULT_LOT, value_name = "NAME|FILE", conflicts_with = "load")]
    lot: String,
    /// A built-in household, or a household file
    #[arg(long, default_value = content::DEFAULT_HOUSEHOLD, value_name = "NAME|FILE", conflicts_with = "load")]
    household: String,
    /// A folder of more objects, interactions and traits; may be repeated
    #[arg(long, value_name = "DIR")]
    content: Vec<PathBuf>,
    /// Go on from a saved game
    #[arg(long, value_name = "FILE")]
    load: Option<PathBuf>,
    /// Save the game at the end of a headless run
    #[arg(long, value_name = "FILE.json", requires = "headless")]
    save: Option<PathBuf>,
    /// Print JSON
    #[arg(long, requires = "headless")]
    json: bool,
}

pub(super) fn run(args: &Args) -> Result<()> {
    if !(0.0..=MOST_DAYS).contains(&args.days) {
        return Err(Error::new(
            format!("a run cannot last {} days", args.days),
            format!("give `--days` from 0 to {MOST_DAYS}"),
        ));
    }
    if let Some(path) = &args.save {
        output::check_target(path, &["json"], [])?;
    }
    let mut world = args.world(1.0)?;
    world.run((args.days * f64::from(TICKS_PER_DAY)).round() as Tick);
    if let Some(path) = &args.save {
        content::save::write(&world, path)?;
    }
    let report = report::Report::new(&world);
    if args.json { output::print_json(&report) } else { output::print(report) }
}

impl Args {
    /// The saved game, or a new one at the `usual` autonomy.
    fn world(&self, usual: f32) -> Result<World> {
        let catalogue = Content::catalogue(&self.content)?;
        let (mut world, autonomy) = match &self.load {
            Some(path) => {
                let (world, warning) = content::save::read(path, catalogue)?;
                warning.into_iter().for_each(output::warn);
                (world, self.autonomy)
            }
            None => (
                content::new_world(catalogue, &self.lot, &self.household, self.seed)?,
                self.autonomy.or(Some(usual)),
            ),
        };
        if let Some(level) = autonomy.filter(|&level| level != world.autonomy) {
            world.apply(Command::Autonomy(level))?;
        }
        Ok(world)
    }
}
