//! Deciding. The world asks [`think`] what a Sim should do, and knows nothing of how the answer is found.

mod needs;
mod utility;

use std::sync::Arc;

use akimbo_core::Result;
pub use needs::HouseAction;
pub(crate) use needs::{House, motive, to_motive};
use serde::{Deserialize, Serialize};
pub(super) use utility::odds;

use crate::catalogue::{Catalogue, MotiveId};
use crate::offer::Offer;
use crate::sim::{Sim, Sims};
use crate::think::{self, Design};
use crate::{Choice, State};

/// Which brain the household uses, and how it is tuned. By default it is the house's own.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// One of the lab's four.
    pub design: Option<Arc<Design>>,
    /// The motive of each of its needs.
    pub(crate) motives: Vec<MotiveId>,
}

impl Settings {
    pub fn new(design: Arc<Design>, catalogue: &Catalogue) -> Result<Self> {
        let motives =
            design.settings.needs.iter().map(|need| motive(need, catalogue)).collect::<Result<_>>()?;
        Ok(Self { design: Some(design), motives })
    }
}

/// What one Sim's brain keeps between decisions.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Memory {
    utility: utility::Timer,
    /// That of the lab's four brains.
    pub needs: think::Memory<HouseAction>,
    /// The act that was begun for one of their needs.
    serving: Option<(MotiveId, Choice)>,
}

pub enum Decision {
    /// Go on with the act, or go on idling.
    Keep,
    Stop,
    /// One that [`State::best_offers`] or `locate` gave.
    Start(Offer),
    /// The same, with all that it was drawn among, each with its chance.
    Draw(Offer, Vec<(Offer, f32)>),
}

/// Asked on the tick after an act ends, and once a minute while the Sim idles or does what it chose itself. It is not
/// asked during orders, summonses or the results of neglect. `roll` is a uniform random number from 0 up to 1.
pub(super) fn think(state: &State, sim: &Sim, memory: &mut Memory, roll: f32) -> Decision {
    match House::new(state, sim).filter(|_| sim.resident && state.autonomy > 0.0) {
        Some(house) => house.think(memory, roll),
        None => utility::think(state, sim, &mut memory.utility, roll, |_| true),
    }
}

/// Each Sim carries on with what it is doing, until its new brain thinks otherwise.
pub(crate) fn change(settings: &mut Settings, sims: &mut Sims, new: &Settings) {
    let old = std::mem::replace(settings, new.clone()).design;
    if let Some(new) = &new.design {
        for sim in sims.iter_mut() {
            sim.brain.needs.retune(old.as_ref().map(|old| &old.settings), &new.settings);
        }
    }
}
