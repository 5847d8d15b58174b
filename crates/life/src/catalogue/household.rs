//! The tuning of life together: privacy, small talk, friendships, careers, bills, and the bodies of townspeople.

use serde::Deserialize;

use super::MotiveId;
use super::names::{InteractionId, MoodletId, SpeechId, Tag};
use super::step::ClipName;
use super::values::{Amounts, Minutes, Number, Points};

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Privacy {
    /// The largest room, in tiles, that one Sim can keep to itself.
    pub tiles: u16,
    /// What a Sim does who finds itself in such a room.
    pub leave: InteractionId,
    /// For one who is seen all the same.
    pub moodlet: MoodletId,
}

/// Talk on the side, among those who eat, sit or watch together.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SmallTalk {
    /// Metres.
    pub earshot: Number,
    /// The chance that a Sim breaks a silence in a minute, by how outgoing it is.
    pub chance: Points,
    /// One is drawn for each remark.
    pub ways: Vec<SpeechId>,
    pub clip: ClipName,
    pub minutes: Minutes,
    /// To the speaker and to each listener.
    pub gives: Amounts<MotiveId>,
    /// A meal is shared once another Sim has eaten within earshot for so long.
    pub shared: Minutes,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ties {
    /// The tags of interactions that a Sim would rather do to those whom it dislikes.
    pub unkind: Vec<Tag>,
    /// Multiplies the scores of those, and of all other social ones, by the Sim's liking for the other.
    pub spite: Points,
    pub warmth: Points,
    /// The liking at which two become friends, and that at which they cease to be; and the same for enemies.
    pub friends: [Number; 2],
    pub enemies: [Number; 2],
    /// The share of a lasting liking that is lost in a day.
    pub fading: Number,
}

/// Skills and promotions.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Progress {
    /// The levels that an hour's practice gains, by the level.
    pub learning: Points,
    /// The hours of practice that a whole working day is worth.
    pub on_the_job: Number,
    /// Multiplies what an act earns, by the level of the skill that it practises.
    pub earnings: Points,
    /// What a whole working day adds to a Sim's standing, by its mean mood since the last. At 100 it is up for promotion.
    pub standing: Points,
    /// The skill that it needs for that, by its rank; and its chance, by the levels that it has to spare.
    pub needs: Points,
    pub chance: Points,
    /// Multiplies pay, by rank.
    pub pay: Points,
    pub promoted: MoodletId,
    pub passed_over: MoodletId,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Bills {
    /// Each week: so much for each Sim, and this share of the price of the furniture.
    pub each: u32,
    pub upkeep: Number,
    /// They never take the last of this much, which is kept for food. What is unpaid is owed.
    pub spared: u32,
    /// The share of its price that mending an object costs.
    pub parts: Number,
    /// Multiplies the rate at which objects wear out.
    pub wear: Number,
    /// For one under whose hands something breaks.
    pub moodlet: MoodletId,
}

/// How a random body of the built-in adult is suited to a citizen, and measured.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Folk {
    /// The slider that is below 0 for women and above it for men.
    pub figure: String,
    /// The metres that a whole unit of each slider adds to the town's usual adult.
    pub radius: Amounts<String>,
    pub height: Amounts<String>,
}
