//! The house and the town, with no window.

use std::hint::black_box;
use std::sync::Arc;

use akimbo_core::Result;
use akimbo_life::Lot;
use akimbo_life::catalogue::{Catalogue, Id, KindId};
use akimbo_life::content::{Content, DEFAULT_HOUSEHOLD, DEFAULT_LOT, lot, new_world_on};
use akimbo_life::lot::tiles;
use akimbo_life::time::TICKS_PER_DAY;
use akimbo_life::town::Town;
use glam::IVec2;

use super::{Bench, seconds};

pub(super) fn measure(bench: &mut Bench) -> Result<()> {
    let catalogue = Content::plain()?;
    let lot = lot::find(DEFAULT_LOT, &catalogue)?;
    let households = [DEFAULT_HOUSEHOLD; 2];
    let full_house =
        |seed| new_world_on(catalogue.clone(), lot.clone(), &households, seed, &Default::default());
    let mut houses = (0..bench.scaled(10) as u64).map(full_house).collect::<Result<Vec<_>>>()?;
    bench.time("day", "a day for 8 Sims", 10, |run| {
        houses[run].run(TICKS_PER_DAY);
        Ok(())
    })?;

    offers(bench, &catalogue)?;

    let days = bench.scaled(365);
    let mut towns = [10_000, 100_000].map(|people| {
        let mut town = Town::new(0);
        town.populate(bench.scaled(people) as u32, 0.5, 0.8, &catalogue);
        (town, 0.0)
    });
    // They take turns, a month at a time, so that a busy machine troubles both alike.
    for passed in (0..days).step_by(30) {
        for (town, took) in &mut towns {
            *took += seconds(|| (passed..days.min(passed + 30)).for_each(|_| town.pass_day(&catalogue)));
        }
    }
    let [small, large] = towns.map(|(_, took)| took);
    let label = |people: usize| format!("{days} days for {} background Sims", bench.scaled(people));
    let labels = [label(10_000), label(100_000)];
    bench.record("town", &labels[0], "s", vec![small]);
    bench.record("large_town", &labels[1], "s", vec![large]);
    bench.record("town_growth", "the second over the first", "times", vec![large / small]);
    Ok(())
}

/// For one of the usual household, with its traits and half a day's memories.
fn offers(bench: &mut Bench, catalogue: &Arc<Catalogue>) -> Result<()> {
    const OFFERS: usize = 500;
    /// Timed together, as reading the clock takes a part of a microsecond.
    const REPEATS: usize = 20;
    // Every sort of furniture in turn, three metres apart, until there are enough offers with those of three other Sims.
    let (mut lot, mut offers) = (Lot::new("Showroom", IVec2::splat(64))?, 0);
    let kinds = catalogue.ids::<KindId>().filter(|&kind| catalogue[kind].is_furniture()).collect::<Vec<_>>();
    let others = 3 * catalogue.adverts.social.len() + catalogue.adverts.own.len();
    for (tile, &kind) in tiles(IVec2::ZERO, IVec2::splat(20)).zip(kinds.iter().cycle()) {
        if others + offers < OFFERS && lot.furnish(kind, tile * 3 + 1, 0, catalogue).is_ok() {
            offers += catalogue.adverts.kinds[kind.index()].0.len();
        }
    }
    let mut world = new_world_on(catalogue.clone(), lot, &[DEFAULT_HOUSEHOLD], 0, &Default::default())?;
    world.run(TICKS_PER_DAY / 2);
    let Some(sim) = world.present().max_by_key(|sim| sim.tally.acts.len()) else { return Ok(()) };

    let mut count = 0;
    world.survey(sim, |_| count += 1);
    bench.record("offer_count", "offers to one Sim", "", vec![f64::from(count)]);
    let runs = bench.scaled(200);
    let microseconds = |work: &dyn Fn()| -> Vec<f64> {
        (0..runs).map(|_| seconds(|| (0..REPEATS).for_each(|_| work())) * 1e6 / REPEATS as f64).collect()
    };
    let score = || black_box(&world).survey(sim, |offer| _ = black_box(offer.score()));
    bench.record("scoring", "scoring them all", "µs", microseconds(&score));
    let (among, within) = (catalogue.tuning.among.into(), catalogue.tuning.within.0);
    let choose = || drop(black_box(world.best_offers(sim, among, within, |_| true)));
    bench.record("choosing", "and finding the best few, with their places", "µs", microseconds(&choose));
    Ok(())
}
