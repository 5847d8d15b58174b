//! The brain lab's scenes. Each is one value that can be cloned and hashed, and changes only by a tick or an
//! [`Order`]; a [`Run`] adds rewinding to any of them.

pub mod challenge;
pub mod ground;
pub mod heist;
pub mod home;
mod order;
pub mod pet;
mod run;
pub mod sight;
pub mod survivor;
pub mod tracked;
pub mod walker;

use std::collections::BTreeMap;
use std::sync::Arc;

use akimbo_core::{Error, Result};
use serde::{Deserialize, Serialize};

use self::challenge::Challenge;
use self::heist::Heist;
use self::home::Home;
pub use self::order::Order;
use self::pet::Pet;
pub use self::run::{LAST_TICK, Recipe, Run};
use self::survivor::Survivor;
use super::think::Design;

/// All of the lab's content.
pub struct Kit {
    /// Runs of one version play alike.
    pub version: String,
    pub home: Arc<home::Rules>,
    pub heist: Arc<heist::rules::Rules>,
    pub survivor: Arc<survivor::Rules>,
    pub pet: Arc<pet::Rules>,
    pub challenges: Vec<Challenge>,
    /// `"#rrggbb"` by the name of an action, a state or a mood.
    pub colors: BTreeMap<String, String>,
}

/// Raised by any change to the lab's or the brains' code that alters a run.
pub(crate) const RULES: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Setting {
    Home,
    Heist,
    Survivor,
    Pet,
}

impl Setting {
    pub const ALL: [Self; 4] = [Self::Home, Self::Heist, Self::Survivor, Self::Pet];

    /// Whether any of the four brains can play it.
    pub fn has_brains(self) -> bool {
        matches!(self, Self::Home | Self::Survivor)
    }
}

impl std::str::FromStr for Setting {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let names = Self::ALL.map(|setting| format!("{setting:?}").to_lowercase());
        let known = names.iter().position(|known| known == name).map(|index| Self::ALL[index]);
        known.ok_or_else(|| Error::unknown("scene", name, names.iter().map(String::as_str)))
    }
}

#[derive(Clone, Debug)]
pub enum Scene {
    Home(Box<Home>),
    Heist(Box<Heist>),
    Survivor(Box<Survivor>),
    Pet(Box<Pet>),
}

/// How a character has fared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Counts {
    /// Wetting itself, or passing out.
    pub accidents: u32,
    /// Ticks with a bodily need over 90.
    pub distress: u32,
    pub back_and_forths: u32,
    pub deaths: u32,
}

impl Scene {
    fn new(kit: &Kit, setting: Setting, seed: u64) -> Result<Self> {
        Ok(match setting {
            Setting::Home => Self::Home(Home::new(kit.home.clone(), seed)?.into()),
            Setting::Heist => Self::Heist(Heist::new(kit.heist.clone(), seed).into()),
            Setting::Survivor => Self::Survivor(Survivor::new(kit.survivor.clone(), seed).into()),
            Setting::Pet => Self::Pet(Pet::new(kit.pet.clone(), seed).into()),
        })
    }

    fn tick(&mut self) {
        match self {
            Self::Home(home) => home.tick(),
            Self::Heist(heist) => heist.tick(),
            Self::Survivor(survivor) => survivor.tick(),
            Self::Pet(pet) => pet.tick(),
        }
    }

    fn apply(&mut self, order: &Order) {
        match self {
            Self::Home(home) => home.apply(order),
            Self::Heist(heist) => heist.apply(order),
            Self::Survivor(survivor) => survivor.apply(order),
            Self::Pet(pet) => pet.apply(order),
        }
    }

    /// The brain in charge, where there is a choice.
    pub fn design(&self) -> Option<&Design> {
        match self {
            Self::Home(home) => Some(&home.design),
            Self::Survivor(survivor) => Some(&survivor.design),
            Self::Heist(_) | Self::Pet(_) => None,
        }
    }

    pub fn counts(&self) -> Counts {
        match self {
            Self::Home(home) => home.counts,
            Self::Survivor(survivor) => survivor.counts,
            Self::Heist(heist) => Counts { deaths: u32::from(heist.hero.health <= 0.0), ..Counts::default() },
            Self::Pet(_) => Counts::default(),
        }
    }

    /// What its main character is about, in a word or two.
    pub fn activity(&self) -> &str {
        match self {
            Self::Home(home) if home.counts.deaths > 0 => "Dead",
            Self::Home(home) => home.design.settings.action(home.memory().task),
            Self::Survivor(survivor) if survivor.dead.is_some() => "Dead",
            Self::Survivor(survivor) => survivor.settings().action(survivor.memory.task),
            Self::Heist(heist) => match heist.hero.course.as_ref().and_then(|course| course.step()) {
                _ if heist.hero.health <= 0.0 => "Dead",
                _ if !heist.hero.is_about() => "Away",
                step => step.map_or("Played", |step| &step.label),
            },
            Self::Pet(pet) => &pet.mood.cursor.state,
        }
    }

    /// Equal for equal scenes, on every machine.
    pub fn state_hash(&self) -> String {
        let bytes = match self {
            Self::Home(home) => serde_json::to_vec(&(home.world.state_hash(), home.counts)),
            Self::Heist(heist) => serde_json::to_vec(heist),
            Self::Survivor(survivor) => serde_json::to_vec(survivor),
            Self::Pet(pet) => serde_json::to_vec(pet),
        };
        blake3::hash(&bytes.expect("a scene has no key that is not a string")).to_hex()[..16].to_owned()
    }
}
