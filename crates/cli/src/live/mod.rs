//! `akimbo live`: the house, or a crowd.

pub(super) mod crowd;
mod director;
mod film;
mod report;

use std::path::PathBuf;

use akimbo_core::formats::store;
use akimbo_core::{Access, Error, Result};
use akimbo_life::content::save::Loaded;
use akimbo_life::content::{self, Content};
use akimbo_life::time::TICKS_PER_DAY;
use akimbo_life::{Command, Tick};
use akimbo_studio::{Launch, Live, open_display};

use super::output;
use super::preview::film::Format;
use super::preview::{quieten_driver, values};

/// Ten years, which keeps far from the end of the clock.
const MOST_DAYS: f64 = 3650.0;
/// Seconds.
const LONGEST_GIF: f32 = 120.0;
/// Behind words on a picture, in sRGB.
const PLATE: [u8; 3] = [44, 52, 72];
const HOUSE_ONLY: [&str; 8] =
    ["headless", "days", "autonomy", "lot", "household", "content", "brain", "load"];

#[derive(clap::Args, Debug)]
#[command(group(clap::ArgGroup::new("picture").multiple(true)))]
pub(super) struct Args {
    /// Run with no window, and print how the Sims fared
    #[arg(long)]
    headless: bool,
    /// How many game days a headless run lasts, or pass before a window or picture [default: 1 headless, else 0]
    #[arg(long, value_name = "N")]
    days: Option<f64>,
    /// The same seed gives the same run
    #[arg(long, default_value_t = 1, value_name = "N", conflicts_with = "load")]
    seed: u64,
    /// From 0, where Sims only obey, to 1 [default: 0.5 in a window, else 1]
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
    /// Serve bodily needs with one of the lab's brains [default: the house's own, which scores every offer]
    #[arg(long, value_name = "fsm|tree|utility|goap")]
    brain: Option<String>,
    /// Take off that brain's brake against dithering
    #[arg(long, requires = "brain")]
    no_brake: bool,
    /// Go on from a saved game
    #[arg(long, value_name = "FILE")]
    load: Option<PathBuf>,
    /// Save the game at the end of a headless run
    #[arg(long, value_name = "FILE.json", requires = "headless")]
    save: Option<PathBuf>,
    /// Print JSON
    #[arg(long, requires = "headless")]
    json: bool,
    /// In place of the house, a park of this many Sims, each with a body and an outfit of its own
    #[arg(long, value_name = "N", value_parser = crowd::count, group = "picture", conflicts_with_all = HOUSE_ONLY)]
    crowd: Option<usize>,
    /// Draw a .png or .jpg, or film a .gif: of the house, a day's highlights
    #[arg(long, value_name = "FILE", group = "picture", conflicts_with = "headless")]
    out: Option<PathBuf>,
    /// Of that picture, or of a crowd's window, in pixels
    #[arg(long, value_name = "WxH", value_parser = values::size, requires = "picture")]
    size: Option<glam::UVec2>,
    /// How long the GIF plays
    #[arg(long, default_value_t = 16.0, value_name = "S", requires = "out")]
    seconds: f32,
}

pub(super) fn run(args: &Args, access: &Access) -> Result<()> {
    if !args.headless {
        quieten_driver();
    }
    let days = args.days.unwrap_or(if args.headless { 1.0 } else { 0.0 });
    if !(0.0..=MOST_DAYS).contains(&days) {
        return Err(Error::new(
            format!("a run cannot last {days} days"),
            format!("give `--days` from 0 to {MOST_DAYS}"),
        ));
    }
    if let Some(path) = &args.save {
        output::check_target(path, &["json"])?;
    }
    if !(0.1..=LONGEST_GIF).contains(&args.seconds) {
        let cause = format!("a GIF cannot last {} seconds", args.seconds);
        return Err(Error::new(cause, format!("give `--seconds` from 0.1 to {LONGEST_GIF}")));
    }
    let picture = args.out.as_deref().zip(args.out.as_deref().map(Format::of).transpose()?);
    if let Some(count) = args.crowd {
        return match picture {
            Some((path, format)) => output::save(path, &crowd::film(count, args, format)?),
            None => crowd::play(count, args.seed, args.size),
        };
    }
    let Loaded { mut world, album, .. } =
        args.game(if args.headless || picture.is_some() { 1.0 } else { akimbo_studio::AUTONOMY }, access)?;
    args.save.iter().try_for_each(|path| content::save::check(path))?;
    args.out.iter().try_for_each(|path| store::guard(path))?;
    world.run((days * f64::from(TICKS_PER_DAY)).round() as Tick);
    if !args.headless {
        if let Some((path, format)) = picture {
            return output::save(path, &film::draw(&world, args, format, access)?);
        }
        let live =
            Box::new(Live::with(Loaded { world, album, warning: None }, &args.content, args.load.clone()));
        let launch = Launch { workspace: Some(live), access: access.clone(), ..Launch::default() };
        return akimbo_studio::run(open_display()?, launch);
    }
    if let Some(path) = &args.save {
        content::save::write(&world, &album, path)?;
    }
    let report = report::Report::new(&world);
    if args.json { output::print_json(&report) } else { output::print(report) }
}

impl Args {
    /// The saved game, or a new one at the `usual` autonomy.
    fn game(&self, usual: f32, access: &Access) -> Result<Loaded> {
        let catalogue = Content::catalogue(&self.content, access)?;
        akimbo_stage::check(&self.content)?;
        catalogue.warnings.iter().for_each(output::warn);
        let (mut game, autonomy) = match &self.load {
            Some(path) => (content::save::read(path, catalogue, access)?, self.autonomy),
            None => (
                content::new_world(catalogue, &self.lot, &self.household, self.seed, access)?.into(),
                self.autonomy.or(Some(usual)),
            ),
        };
        game.warning.iter().for_each(output::warn);
        let world = &mut game.world;
        if let Some(level) = autonomy.filter(|&level| level != world.autonomy) {
            world.apply(Command::Autonomy(level))?;
        }
        if let Some(name) = &self.brain {
            let settings = content::lab::household_brain(name.parse()?, !self.no_brake, &world.catalogue)?;
            world.apply(Command::Brain(settings))?;
        }
        Ok(game)
    }
}
