//! The default household over twenty seasons, and a year. `FIRST_SEED` in the environment gives other seeds.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use super::*;
use crate::catalogue::InteractionId;
use crate::sim::Tally;
use crate::time::TICKS_PER_DAY;

const DAYS: u32 = 90;

fn seed(index: usize) -> u64 {
    index as u64 + std::env::var("FIRST_SEED").map_or(0, |first| first.parse().unwrap())
}

/// Each world at its end, with the interactions that were seen to be open to someone in it.
static SEASONS: LazyLock<Vec<(World, BTreeSet<InteractionId>)>> = LazyLock::new(|| {
    in_parallel(20, |index| {
        let (mut world, mut offered) = (cottage(seed(index)), BTreeSet::new());
        // Every 200 minutes, which comes round to all times of the day.
        for _ in 0..DAYS * TICKS_PER_DAY / 2000 {
            world.run(2000);
            let reasons = world.present().flat_map(|sim| world.why(sim));
            offered.extend(reasons.filter(|it| it.refusal.is_none()).map(|it| it.offer.choice.interaction));
        }
        assert_eq!(world.residents().count(), 4);
        (world, offered)
    })
});

fn worlds() -> impl Iterator<Item = &'static World> + Clone {
    SEASONS.iter().map(|season| &season.0)
}

/// Prints the least and the most, and returns them.
fn range(name: &str, values: impl Iterator<Item = f32> + Clone) -> [f32; 2] {
    let (low, high) =
        (values.clone().fold(f32::INFINITY, f32::min), values.fold(f32::NEG_INFINITY, f32::max));
    println!("{name}: {low:.2} to {high:.2}");
    [low, high]
}

fn percent(part: u32, whole: u32) -> f32 {
    100.0 * part as f32 / whole as f32
}

fn daily(count: u32, tally: &Tally) -> f32 {
    count as f32 * 24.0 * 60.0 / tally.minutes as f32
}

#[test]
fn sims_sleep_in_their_own_beds_eat_together_and_keep_out_of_distress() {
    type Measure = fn(&Tally) -> f32;
    let measures: [(&str, Measure, [f32; 2]); 7] = [
        ("hours of sleep", |it| daily(it.minutes_asleep, it) / 60.0, [7.0, 9.0]),
        ("percent at night", |it| percent(it.minutes_asleep_at_night, it.minutes_asleep), [85.0, 100.0]),
        ("percent in its own bed", |it| percent(it.minutes_in_own_bed, it.minutes_asleep), [95.0, 100.0]),
        ("meals", |it| daily(it.meals, it), [2.5, 3.5]),
        ("percent shared", |it| percent(it.shared_meals, it.meals), [40.0, 100.0]),
        ("accidents", |it| it.accidents as f32, [0.0, 1.0]),
        ("percent in distress", |it| percent(it.minutes_in_distress, it.minutes), [0.0, 2.0]),
    ];
    for (name, measure, [least, most]) in measures {
        let values: Vec<f32> =
            worlds().flat_map(|world| world.residents()).map(|sim| measure(&sim.tally)).collect();
        let [low, high] = range(name, values.into_iter());
        assert!(least <= low && high <= most, "{name}: {low} to {high}");
    }
    assert!(range("intrusions", worlds().map(|world| world.intrusions as f32))[1] <= (DAYS / 30) as f32);
}

#[test]
fn moods_careers_and_friendships_end_differently_and_the_news_is_varied() {
    let spans = [0, 1, 2, 3].map(SimId).map(|id| {
        let moods = worlds().map(|world| (world[id].tally.mood / f64::from(world[id].tally.minutes)) as f32);
        let [low, high] = range(&format!("{}'s mood", SEASONS[0].0[id].name()), moods);
        high - low
    });
    assert!(spans.iter().any(|&span| span >= 10.0));
    let endings = |of: fn(&World, &crate::Sim) -> String| {
        worlds()
            .map(|world| world.residents().map(|sim| of(world, sim)).collect::<String>())
            .collect::<BTreeSet<_>>()
            .len()
    };
    let careers = endings(|world, sim| format!("{:?}", world.citizen(sim).post));
    let ties = endings(|_, sim| format!("{:?}", sim.ties));
    println!("different endings: {careers} of careers, {ties} of ties");
    assert!(careers >= 5 && ties >= 5);
    let commonest = |world: &World| {
        percent(*world.news_by_kind.values().max().unwrap(), world.news_by_kind.values().sum())
    };
    assert!(range("percent of the news in its commonest kind", worlds().map(commonest))[1] <= 25.0);
}

#[test]
fn every_act_that_the_house_offers_is_carried_through_at_some_time() {
    let offered: BTreeSet<_> = SEASONS.iter().flat_map(|season| &season.1).collect();
    let catalogue = plain();
    let is_done =
        |name: &&str| worlds().any(|world| world.sims.iter().any(|sim| world.done(sim.id, name) > 0));
    let undone: Vec<_> =
        offered.iter().map(|&&id| catalogue.name(id)).filter(|name| !is_done(name)).collect();
    println!("{} acts were on offer", offered.len());
    assert!(undone.is_empty() && offered.len() > 90, "{undone:?}");
}

#[test]
fn at_the_windows_autonomy_sims_are_seldom_idle_and_sleep_by_night() {
    let tallies = in_parallel(4, |index| {
        let mut world = cottage(seed(index));
        world.state.autonomy = 0.5;
        world.run(30 * TICKS_PER_DAY);
        world.residents().map(|sim| sim.tally.clone()).collect::<Vec<_>>()
    })
    .concat();
    assert!(range("idle hours a day", tallies.iter().map(|it| daily(it.minutes_idle, it) / 60.0))[1] < 1.5);
    let at_night = tallies.iter().map(|it| percent(it.minutes_asleep_at_night, it.minutes_asleep));
    assert!(range("percent at night, in a window", at_night)[0] > 75.0);
    range(
        "percent in distress, in a window",
        tallies.iter().map(|it| percent(it.minutes_in_distress, it.minutes)),
    );
}

#[test]
fn a_year_left_alone_ends_neither_broke_nor_rich() {
    let funds = in_parallel(2, |index| {
        let mut world = cottage(seed(index));
        world.run(365 * TICKS_PER_DAY);
        world.funds as f32
    });
    let [low, high] = range("funds after a year", funds.into_iter());
    assert!(low > 0.0 && high < 20_000.0);
}
