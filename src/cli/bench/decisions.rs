//! The house and the town, with no window.

use glam::IVec2;

use super::{Bench, seconds};
use crate::Result;
use crate::content::{Content, DEFAULT_HOUSEHOLD, DEFAULT_LOT, household, new_world};
use crate::life::catalogue::KindId;
use crate::life::lot::tiles;
use crate::life::time::TICKS_PER_DAY;
use crate::life::town::Town;
use crate::life::{Lot, Person, World};

pub(super) fn measure(bench: &mut Bench) -> Result<()> {
    let catalogue = Content::catalogue(&[])?;
    let full_house = |seed: usize| {
        let mut world = new_world(catalogue.clone(), DEFAULT_LOT, DEFAULT_HOUSEHOLD, seed as u64)?;
        household::settle(DEFAULT_HOUSEHOLD, &mut world).map(|()| world)
    };
    let mut houses = (0..bench.scaled(10)).map(full_house).collect::<Result<Vec<_>>>()?;
    bench.time("day", "a day for 8 Sims", 10, |run| {
        houses[run].run(TICKS_PER_DAY);
        Ok(())
    })?;

    // Every sort of furniture in turn, three metres apart, until there are enough offers.
    let mut lot = Lot::new("Showroom", IVec2::splat(64))?;
    let kinds = catalogue.ids::<KindId>().filter(|&kind| catalogue[kind].is_furniture()).collect::<Vec<_>>();
    let mut offers = 0;
    for (tile, &kind) in tiles(IVec2::ZERO, IVec2::splat(20)).zip(kinds.iter().cycle()) {
        if offers < 500 && lot.furnish(kind, tile * 3 + 1, 0, &catalogue).is_ok() {
            offers += catalogue[kind].interactions.len();
        }
    }
    let mut world = World::new(catalogue.clone(), lot, 0);
    let id = world.move_in(Person { name: "Shopper".into(), ..Person::default() })?;
    let (among, within) = (catalogue.tuning.among.into(), catalogue.tuning.within.0);
    let choose = || world.best_offers(&world[id], among, within, |_| true);
    choose();
    bench.time("offers", "choosing among 500 offers, with routes known", 200, |_| Ok(choose()))?;

    let days = bench.scaled(365);
    let [small, large] = [10_000, 100_000].map(|people| {
        let mut town = Town::new(0);
        town.populate(bench.scaled(people) as u32, 0.5, 0.8, &catalogue);
        seconds(|| (0..days).for_each(|_| town.pass_day(&catalogue)))
    });
    let label = |people: usize| format!("{days} days for {} background Sims", bench.scaled(people));
    let labels = [label(10_000), label(100_000)];
    bench.record("town", &labels[0], "s", vec![small]);
    bench.record("large_town", &labels[1], "s", vec![large]);
    bench.record("town_growth", "the second over the first", "times", vec![large / small]);
    Ok(())
}
