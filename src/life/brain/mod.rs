//! Deciding. The world asks [`think`] what a Sim should do, and knows nothing of how the answer is found.

mod utility;

use serde::{Deserialize, Serialize};

use super::offer::Offer;
use super::sim::Sim;
use super::world::World;

pub(super) use utility::odds;

/// Which brain the Sims use, and how it is tuned.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Settings {}

/// What one Sim's brain keeps between decisions.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Memory {
    utility: utility::Memory,
}

pub(crate) enum Decision {
    /// Go on with the act, or go on idling.
    Keep,
    Stop,
    /// One that [`World::best_offers`] or [`World::locate`] gave.
    Start(Offer),
}

/// Asked on the tick after an act ends, and once a minute while the Sim idles or does what it chose itself. It is not
/// asked during orders, summonses or the results of neglect. `roll` is a uniform random number from 0 up to 1.
pub(super) fn think(world: &World, sim: &Sim, memory: &mut Memory, roll: f32) -> Decision {
    utility::think(world, sim, &mut memory.utility, roll)
}
