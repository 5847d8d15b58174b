//! Conditions and effects: the words in which content says when something applies, and what it changes.

use std::sync::Arc;

use serde::Deserialize;

use super::names::{EmotionId, InteractionId, KindId, MoodletId, MotiveId, SkillId, Tag, TraitId};
use super::values::{Amounts, Clauses, Hours, Minutes, Number};
use crate::person::{Age, Facet};

/// All of them must hold. They are about one Sim and, in an interaction, its target.
pub type Conditions = Clauses<Condition>;

/// They happen in the order written.
pub type Effects = Clauses<Effect>;

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Condition {
    Age(Age),
    /// On a lot that is not the Sim's home.
    Guest(bool),
    /// One of the player's Sims.
    Household(bool),
    /// The Sim and the target are each other's partners.
    Couple(bool),
    /// The lot has lent the Sim its motive.
    Asked(bool),
    /// The target, or else the Sim, is in no room.
    Outdoors(bool),
    /// The Sim lives here, and has a bed of its own.
    HasBed(bool),
    /// It is near enough to talk to another Sim, and both are in steps that `chat`.
    Company(bool),
    /// The household owes bills.
    InDebt(bool),
    /// The target object is.
    Broken(bool),
    Trait(TraitId),
    /// The Sim has this motive.
    Motive(MotiveId),
    /// Each skill is at least at its level.
    Skill(Amounts<SkillId>),
    /// Each facet is at least so high.
    Personality(Amounts<Facet>),
    /// In one of these emotions.
    Emotion(Vec<EmotionId>),
    Moodlet(MoodletId),
    /// The moodlets with each tag add up to at least so much, whether pleasant or not.
    Feels(Amounts<Tag>),
    /// Each motive is held, and is under its level.
    Below(Amounts<MotiveId>),
    Above(Amounts<MotiveId>),
    MoodBelow(Number),
    MoodAbove(Number),
    Holding(Tag),
    /// In the middle of a step of an interaction with this name or tag.
    Doing(Tag),
    /// At any stage of one, walking included.
    Begun(Tag),
    Hours(Hours),
    /// Within the hours of the Sim's career, on a working day.
    OnTheClock(bool),
    /// The household has at least this much.
    Funds(i64),
    /// The lot has this tag.
    Lot(Tag),
    /// An object with this tag is on the lot, and not broken.
    LotHas(Tag),
    /// Another Sim is visiting.
    Guests(bool),
    Party(bool),
    /// A guest who has been here for so long.
    Stayed(Minutes),
    /// The target object is at least this dirty, from 0 to 100.
    Dirty(Number),
    /// The Sim's lasting liking for the target, memories included, lies in this range. An object stands for its owner.
    Liking([Number; 2]),
    /// The same of its short-term liking.
    Lately([Number; 2]),
    /// The conditions hold with some object as the target.
    Near(Nearby),
    /// The conditions hold for the other Sim, with this one as the target.
    Partner(Conditions),
    /// The same for anyone else on the lot.
    Others(Conditions),
    /// The conditions hold with some other member of the Sim's household as the target.
    Housemate(Conditions),
    Not(Conditions),
    Any(Vec<Conditions>),
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Nearby {
    pub object: Tag,
    /// Metres.
    pub within: Number,
    #[serde(default)]
    pub when: Conditions,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    /// Added at once.
    Motives(Amounts<MotiveId>),
    Moodlet(MoodletId),
    /// Spent if negative. Earnings grow with the Sim's emotion and with the skill that the act practises.
    Funds(i32),
    /// What is in the hands becomes this.
    Hold(KindId),
    /// A loose thing appears at the Sim's feet, and is the Sim's own.
    Spawn(KindId),
    Remove(Removed),
    /// Added to the dirt of the object that the Sim attends to. -100 cleans it.
    Soil(Number),
    /// The target object works again, at the price of its parts.
    Mend(bool),
    /// The target becomes the Sim's own bed.
    Claim(bool),
    /// The Sim forgets what it holds against the other.
    Forgive(bool),
    /// Everyone who is free, and may, is asked to do this at the nearest object that offers it.
    Call(InteractionId),
    /// The name of an outfit, which is put on at once.
    Wear(Arc<str>),
    /// Added to the short-term liking of each for the other.
    Bond(Number),
    Count(Counted),
    /// A line of news. `{sim}` and `{target}` stand for names.
    News(String),
    /// So many neighbours come over, the best liked first.
    Invite(u8),
    /// A party starts, and lasts so long.
    Party(Minutes),
    /// The Sim is summoned to do this, which has no target, as soon as it can.
    Next(InteractionId),
    Depart(Departure),
    Story(Turn),
    /// They happen to the other Sim.
    Partner(Effects),
    /// They happen to everyone else who is awake in the room.
    Onlookers(Effects),
    /// The first case that holds happens.
    Cases(Vec<Case>),
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    #[serde(default)]
    pub when: Conditions,
    /// From 0 to 1. Left out, it is certain.
    pub chance: Option<Number>,
    pub then: Effects,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Removed {
    Held,
    Target,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Counted {
    Meal,
    Accident,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Departure {
    /// A guest goes home, and one of the player's takes the household along.
    Home,
    Death,
}

/// What changes a Sim's story. `life::story` says who may take each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Turn {
    /// Any romantic advance.
    Woo,
    Couple,
    Marry,
    Part,
    Quit,
    Hire,
}
