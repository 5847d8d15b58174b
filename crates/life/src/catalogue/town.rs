//! What the town and its lots want, and what may happen to those who are off screen.

use std::sync::Arc;

use serde::Deserialize;

use super::names::{Tag, TraitId};
use super::rules::Conditions;
use super::values::{Amounts, Number, Points, number, one};
use crate::person::{Facet, Physique};

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TownRules {
    /// How many live in a new town, which it then tries to keep.
    pub people: u16,
    /// Built-in lots that anyone can go to, and the one that stands for every other home.
    pub places: Vec<String>,
    pub house: String,
    /// The share of women among women and men; of the employed among adults; and of the people that it wants.
    pub balance: Aim,
    pub employment: Aim,
    pub population: Aim,
    /// The most that it does in one night, for each hundred people.
    pub measures: Number,
    /// The score of a day on which nothing happens.
    pub quiet: Number,
    /// In days.
    pub childhood: u32,
    /// Titles, from the first day at work upward. `{}` stands for the career.
    pub ranks: Vec<String>,
    /// Of the neutral bodies. A townsperson's own differs from these by its sliders.
    pub adult: Physique,
    pub child: Physique,
    pub given_names: Vec<Arc<str>>,
    pub family_names: Vec<Arc<str>>,
    pub streets: Vec<String>,
}

/// One of the town's motives.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Aim {
    pub label: String,
    /// A percentage.
    pub target: Number,
    /// By the points between the level and the target.
    pub urgency: Points,
}

/// One thing that a day may bring a background adult. Its score is its weight times every factor that applies.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Happening {
    pub outcome: Outcome,
    #[serde(deserialize_with = "number")]
    pub weight: f32,
    /// `{sim}`, `{other}` and `{post}` stand for two names and a title.
    pub news: String,
    /// Character: a factor for each trait, and facets as in an interaction.
    #[serde(default)]
    pub traits: Amounts<TraitId>,
    #[serde(default)]
    pub suits: Amounts<Facet>,
    /// Ties: a factor for each friend, and for each child.
    #[serde(default = "one", deserialize_with = "number")]
    pub friend: f32,
    #[serde(default = "one", deserialize_with = "number")]
    pub child: f32,
    /// Work: a factor for having a job, and for each promotion.
    #[serde(default = "one", deserialize_with = "number")]
    pub employed: f32,
    #[serde(default = "one", deserialize_with = "number")]
    pub rank: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Job,
    Promotion,
    Resignation,
    Friendship,
    Love,
    Marriage,
    Baby,
    Parting,
}

/// A lot's own motive: it wants so many people doing something, and lends them a motive to that end.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Wish {
    /// The tag of the lots that have it.
    pub lot: Tag,
    /// How many, by the hour.
    pub wants: Points,
    /// Who counts toward that.
    pub counts: Conditions,
    /// It picks none of the household, and those whom it picks stay for as long as it wants any.
    #[serde(default)]
    pub staff: bool,
    /// Multiplies the chance that someone with each trait is picked.
    #[serde(default)]
    pub favours: Amounts<TraitId>,
}
