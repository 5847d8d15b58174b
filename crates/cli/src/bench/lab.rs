//! Jumps on the lab's timeline, within a day of its Sim with every need switched on.

use akimbo_core::Result;
use akimbo_life::content::lab::kit;
use akimbo_life::lab::{Order, Recipe, Run, Setting};
use akimbo_life::think::Kind;
use akimbo_life::time::TICKS_PER_DAY;

use super::{Bench, seconds};

pub(super) fn measure(bench: &mut Bench) -> Result<()> {
    let kit = kit()?;
    let orders = kit.home.brain.needs.iter().map(|need| (0, Order::Need(need.name.clone(), true)));
    let recipe = Recipe { orders: orders.collect(), ..Recipe::new(Setting::Home, 1) };
    let mut jumps = Vec::new();
    for kind in Kind::ALL {
        let start = Run::new(&kit, &recipe.with_brain(kind))?;
        let mut run = start.clone();
        let label = format!("the longest jump, over a day not yet played: {}", kind.name());
        bench.time(&format!("day_{}", kind.name()), &label, 10, |_| {
            run = start.clone();
            run.seek(TICKS_PER_DAY);
            Ok(())
        })?;
        // A prime stride scatters the jumps over the day, both ways.
        let ticks = (1..=bench.scaled(200) as u32).map(|jump| jump * 7919 % TICKS_PER_DAY);
        jumps.extend(ticks.map(|tick| 1e3 * seconds(|| run.seek(tick))));
    }
    bench.record("rewind", "a jump within a played day", "ms", jumps);
    Ok(())
}
