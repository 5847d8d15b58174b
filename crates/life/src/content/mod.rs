//! The catalogue of objects and rules, lots, households and saves, in and out of files. docs/modder/modding.md has the
//! formats.

pub mod album;
mod catalogue;
pub mod clips;
mod household;
pub mod lab;
mod library;
pub mod look;
pub mod lot;
pub mod save;
pub use library::library;
mod source;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use akimbo_core::{Access, Result};
pub use catalogue::Content;

use crate::{Catalogue, Lot, World};

/// The built-in lot and household that a new game starts with.
pub const DEFAULT_LOT: &str = "maple-cottage";
pub const DEFAULT_HOUSEHOLD: &str = "okada";

/// A new game with nothing added or chosen.
pub fn usual_world(seed: u64) -> Result<World> {
    new_world(Content::plain()?, DEFAULT_LOT, DEFAULT_HOUSEHOLD, seed, &Access::default())
}

/// A new game. The lot and the household are each a built-in one's name or a file.
pub fn new_world(
    catalogue: Arc<Catalogue>,
    lot: &str,
    household: &str,
    seed: u64,
    access: &Access,
) -> Result<World> {
    let lot = lot::find(lot, &catalogue)?;
    new_world_on(catalogue, lot, &[household], seed, access)
}

/// A new game on any lot, which some households share.
pub fn new_world_on(
    catalogue: Arc<Catalogue>,
    lot: Lot,
    households: &[&str],
    seed: u64,
    access: &Access,
) -> Result<World> {
    let mut world = World::new(catalogue.clone(), lot, 0, seed);
    households.iter().try_for_each(|household| household::settle(household, &mut world.state, access))?;
    let (town, rules) = (&mut world.state.town, &catalogue.tuning.town);
    town.places = rules.places.iter().map(|name| lot::find(name, &catalogue)).collect::<Result<_>>()?;
    town.house = Some(lot::find(&rules.house, &catalogue)?);
    let (women, employed) = (rules.balance.target.0 / 100.0, rules.employment.target.0 / 100.0);
    town.populate(rules.people.into(), women, employed, &catalogue);
    Ok(world)
}
