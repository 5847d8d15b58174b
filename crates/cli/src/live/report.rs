//! How a household has fared. These types are the JSON, so a field may be added but never renamed.

use std::collections::BTreeMap;
use std::fmt;

use akimbo_life::sim::Tie;
use akimbo_life::time::{self, START, TICKS_PER_DAY, TICKS_PER_HOUR};
use akimbo_life::{Presence, Sim, World};
use serde::Serialize;

#[derive(Serialize)]
pub(super) struct Report {
    format: u32,
    seed: u64,
    days: f64,
    state_hash: String,
    funds: i64,
    /// How often a Sim who wanted a room to itself had company.
    intrusions: u32,
    sims: Vec<SimReport>,
    /// The latest, oldest first.
    news: Vec<String>,
    /// All that there has been.
    news_by_kind: BTreeMap<String, u32>,
}

#[derive(Serialize)]
struct SimReport {
    name: String,
    alive: bool,
    sleep_hours_per_day: f64,
    /// These two are shares of that sleep.
    night_sleep_percent: f64,
    own_bed_percent: f64,
    meals_per_day: f64,
    shared_meals_percent: f64,
    idle_hours_per_day: f64,
    accidents: u32,
    distress_percent: f64,
    mean_mood: f64,
    /// Its title, if it has work.
    career: Option<String>,
    skills: BTreeMap<String, f64>,
    friends: Vec<String>,
    enemies: Vec<String>,
    /// By interaction, walking included.
    hours_per_day: BTreeMap<String, f64>,
}

fn rounded(value: f64) -> f64 {
    (value * 100.0).round() / 100.0
}

impl Report {
    pub fn new(world: &World) -> Self {
        let news = world.news.iter().map(|news| {
            format!("Day {}, {}: {}", time::day(news.tick) + 1, time::clock(news.tick), news.text)
        });
        Self {
            format: 1,
            seed: world.seed,
            days: rounded(f64::from(world.tick - START) / f64::from(TICKS_PER_DAY)),
            state_hash: world.state_hash(),
            funds: world.funds,
            intrusions: world.intrusions,
            news_by_kind: world.news_by_kind.clone(),
            sims: world
                .sims
                .iter()
                .filter(|sim| sim.resident)
                .map(|sim| SimReport::new(sim, world))
                .collect(),
            news: news.collect(),
        }
    }
}

impl SimReport {
    fn new(sim: &Sim, world: &World) -> Self {
        let tally = &sim.tally;
        let over = |part: f64, whole: u32| rounded(part / f64::from(whole.max(1)));
        let daily = |count: f64| over(count * 24.0 * 60.0, tally.minutes);
        let hours = tally.acts.iter().map(|(&id, record)| {
            (world.catalogue.name(id).to_owned(), daily(f64::from(record.ticks) / f64::from(TICKS_PER_HOUR)))
        });
        let skills = sim
            .skills
            .iter()
            .map(|(&id, &level)| (world.catalogue.name(id).to_owned(), rounded(level.into())));
        let tied = |tie: Tie| {
            sim.ties
                .iter()
                .filter(|entry| *entry.1 == tie)
                .map(|(&other, _)| world[other].name().to_owned())
                .collect()
        };
        Self {
            name: sim.name().to_owned(),
            alive: sim.presence != Presence::Dead,
            sleep_hours_per_day: daily(f64::from(tally.minutes_asleep) / 60.0),
            night_sleep_percent: over(100.0 * f64::from(tally.minutes_asleep_at_night), tally.minutes_asleep),
            meals_per_day: daily(tally.meals.into()),
            own_bed_percent: over(100.0 * f64::from(tally.minutes_in_own_bed), tally.minutes_asleep),
            shared_meals_percent: over(100.0 * f64::from(tally.shared_meals), tally.meals),
            idle_hours_per_day: daily(f64::from(tally.minutes_idle) / 60.0),
            career: world.town[sim.citizen].post.map(|post| post.title(&world.catalogue)),
            skills: skills.collect(),
            friends: tied(Tie::Friends),
            enemies: tied(Tie::Enemies),
            accidents: tally.accidents,
            distress_percent: over(100.0 * f64::from(tally.minutes_in_distress), tally.minutes),
            mean_mood: over(tally.mood, tally.minutes),
            hours_per_day: hours.collect(),
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.sims.iter().map(|sim| sim.name.chars().count()).fold(3, usize::max);
        writeln!(f, "{:width$}  sleep a day  at night  meals a day  accidents  distress  mood", "Sim")?;
        for sim in &self.sims {
            let SimReport { name, sleep_hours_per_day: sleep, night_sleep_percent: night, .. } = sim;
            let SimReport { meals_per_day: meals, distress_percent: distress, mean_mood: mood, .. } = sim;
            write!(f, "{name:width$}  {sleep:9.1} h  {night:7.0}%  {meals:11.1}  {:9}", sim.accidents)?;
            writeln!(f, "  {distress:7.1}%  {mood:4.0}{}", if sim.alive { "" } else { "  died" })?;
        }
        let unit = if self.days == 1.0 { "day" } else { "days" };
        write!(
            f,
            "{} {unit}, seed {}, funds §{}, state {}",
            self.days, self.seed, self.funds, self.state_hash
        )
    }
}
