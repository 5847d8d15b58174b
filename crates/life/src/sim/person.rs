//! Who a Sim is: all that a household file says, and that Create hands over.

use std::collections::BTreeMap;

use akimbo_core::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::catalogue::{Amounts, CareerId, Catalogue, TraitId};

/// The most traits that one Sim has.
pub const TRAITS: usize = 5;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Person {
    pub name: String,
    #[serde(default)]
    pub gender: Gender,
    #[serde(default)]
    pub age: Age,
    #[serde(default)]
    pub look: Look,
    #[serde(default)]
    pub physique: Physique,
    #[serde(default)]
    pub personality: Personality,
    #[serde(default)]
    pub traits: Vec<TraitId>,
    pub career: Option<CareerId>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Age {
    Child,
    #[default]
    Adult,
}

/// It bears only on the town's balance, and on whom a Sim learns to be drawn to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Gender {
    Female,
    Male,
    #[default]
    Other,
}

/// How a Sim is drawn. The simulation keeps it and never reads it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Look {
    /// A built-in character or a file. Empty, it is the built-in one of the Sim's age.
    pub character: String,
    /// A preset, `random:N`, or the whole text of a body file. Empty, it is the neutral body.
    pub body: String,
    /// The garments worn over that body in each outfit: `everyday`, `sleep`, `work`, `sport` and `bath`. An outfit that is
    /// left out is the everyday one.
    pub outfits: BTreeMap<String, Vec<String>>,
    /// `"#rrggbb"` by material or garment, over the body's own.
    pub colors: BTreeMap<String, String>,
    /// What a character from a file is scaled to, if it would be too tall for the house.
    pub height_cm: Option<u16>,
}

/// All that the simulation knows of a body.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Physique {
    /// Half its greatest width, in metres.
    pub radius: f32,
    pub height: f32,
    /// Of walking, in metres a played second.
    pub speed: f32,
}

impl Default for Physique {
    fn default() -> Self {
        Self { radius: 0.24, height: 1.7, speed: 1.3 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Facet {
    Neat,
    Playful,
    Nice,
    Active,
    Outgoing,
}

/// Each facet runs from -1 to 1: sloppy to neat, serious to playful, and so on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Personality {
    pub neat: f32,
    pub playful: f32,
    pub nice: f32,
    pub active: f32,
    pub outgoing: f32,
}

impl Personality {
    pub const FACETS: usize = 5;

    pub fn of(&self, facet: Facet) -> f32 {
        self.all()[facet as usize]
    }

    /// What it multiplies the score of something by, given how well that suits each facet.
    pub fn suits(&self, fits: &Amounts<Facet>, catalogue: &Catalogue) -> f32 {
        let weight = catalogue.tuning.personality.0;
        fits.iter().map(|&(facet, fit)| Self::factor(weight, fit, self.of(facet))).product()
    }

    /// One facet's part in that.
    #[inline]
    pub fn factor(weight: f32, fit: f32, facet: f32) -> f32 {
        (1.0 + weight * fit * facet).max(0.0)
    }

    pub fn all(&self) -> [f32; Self::FACETS] {
        [self.neat, self.playful, self.nice, self.active, self.outgoing]
    }
}

impl Person {
    pub fn check(&self, catalogue: &Catalogue) -> Result<()> {
        let fault = |cause: &str, remedy: &str| Err(Error::new(format!("{} {cause}", self.name), remedy));
        let Physique { radius, height, speed } = self.physique;
        if self.name.trim().is_empty() {
            return Err(Error::new("a Sim has no name", "give it one"));
        }
        if !((0.05..=1.0).contains(&radius) && (0.3..=4.0).contains(&height) && (0.2..=5.0).contains(&speed))
        {
            let remedy = "give a radius from 0.05 to 1, a height from 0.3 to 4 and a speed from 0.2 to 5";
            return fault("has an impossible physique", remedy);
        }
        if !self.personality.all().iter().all(|facet| (-1.0..=1.0).contains(facet)) {
            return fault("has a facet of personality out of range", "keep each from -1 to 1");
        }
        if self.traits.len() > TRAITS {
            return fault(&format!("has {} traits", self.traits.len()), &format!("keep {TRAITS} at most"));
        }
        for (index, &a) in self.traits.iter().enumerate() {
            if let Some(&b) = self.traits[..index].iter().find(|&&b| a == b || catalogue.are_opposites(a, b))
            {
                let (a, b) = (catalogue.name(a), catalogue.name(b));
                return fault(&format!("cannot be both `{b}` and `{a}`"), "leave one out");
            }
        }
        match self.career.filter(|&career| catalogue[career].age != self.age) {
            Some(career) => {
                fault(&format!("is the wrong age for `{}`", catalogue.name(career)), "choose another career")
            }
            None => Ok(()),
        }
    }
}
