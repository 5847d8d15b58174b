//! What Sims are made of: motives, traits, moodlets, emotions, skills, careers and manners.

use std::sync::Arc;

use serde::Deserialize;

use super::names::{InteractionId, KindId, MoodletId, MotiveId, SkillId, Tag, TraitId};
use super::rules::Conditions;
use super::step::ClipName;
use super::town::Wish;
use super::values::{Amounts, Hours, Minutes, Number, Points, number, one};

/// A level from -100 to 100 that a Sim wants high.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Motive {
    pub label: String,
    /// A bodily motive below the level of distress counts as distress, and may interrupt an act.
    #[serde(default)]
    pub bodily: bool,
    /// Points lost in an hour.
    #[serde(default, deserialize_with = "number")]
    pub decay: f32,
    /// It tends toward the score of the room that the Sim is in.
    #[serde(default)]
    pub surroundings: bool,
    /// Urgency by level. Left out, it is the tuning's `leaning`.
    pub urgency: Option<Points>,
    /// Multiplies urgency, by the Sim's mood.
    pub by_mood: Option<Points>,
    /// Multiplies urgency, by the hour.
    pub by_hour: Option<Points>,
    /// Its weight in the mood.
    #[serde(default, deserialize_with = "number")]
    pub weight: f32,
    /// Its level in a Sim who arrives, by the hour. Left out, it is 0.
    pub chart: Option<Points>,
    /// Played by an idle Sim when it is low.
    pub complaint: Option<ClipName>,
    pub fails: Option<Failure>,
    /// A Sim has it only while these hold. Without them everyone has it, unless it is a trait's.
    pub lent: Option<Conditions>,
    /// A lot lends it, to those whom it picks.
    pub wish: Option<Wish>,
    /// What a Sim wears while it has this motive, unless an act asks for something else.
    pub outfit: Option<Arc<str>>,
    /// Interactions, by name or tag, that advertise so much to it; and those that go against it.
    #[serde(default)]
    pub more: Amounts<Tag>,
    #[serde(default)]
    pub less: Amounts<Tag>,
    /// The trait that adds it.
    #[serde(skip)]
    pub of_trait: Option<TraitId>,
}

impl Motive {
    /// Whether a place or a situation adds it, and takes it back.
    pub fn is_lent(&self) -> bool {
        self.lent.is_some() || self.wish.is_some()
    }
}

/// What happens when a motive has stayed at -100 for a time.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Failure {
    pub interaction: InteractionId,
    #[serde(default)]
    pub after: Minutes,
}

/// A trait adds a motive of its own name.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Trait {
    pub label: String,
    /// A sentence for the player.
    pub about: String,
    /// Traits that no Sim has with this one. It is enough for either to name the other.
    #[serde(default)]
    pub opposites: Vec<TraitId>,
    /// Interactions, by name or tag, that advertise so much to its motive; and those that go against it.
    #[serde(default)]
    pub more: Amounts<Tag>,
    #[serde(default)]
    pub less: Amounts<Tag>,
    /// For finishing one of `more`.
    pub moodlet: Option<MoodletId>,
    /// For finishing one of `less`.
    pub resents: Option<MoodletId>,
    /// Multiplies the rates at which motives decay.
    #[serde(default)]
    pub decay: Amounts<MotiveId>,
    /// Lent motives that it turns round, so that what they ask for repels and what they forbid attracts.
    #[serde(default)]
    pub inverts: Vec<MotiveId>,
    /// Played now and then between acts.
    #[serde(default)]
    pub idles: Vec<ClipName>,
    pub gait: Option<Gait>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Gait {
    /// Multiplies the speed of walking.
    #[serde(default = "one", deserialize_with = "number")]
    pub speed: f32,
    /// Played in place of the walk.
    pub clip: Option<ClipName>,
    /// Played on the way, about once in `every` metres.
    pub stumble: Option<ClipName>,
    #[serde(default, deserialize_with = "number")]
    pub every: f32,
}

/// A named, timed change of mood.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Moodlet {
    pub label: String,
    #[serde(deserialize_with = "number")]
    pub mood: f32,
    pub minutes: Minutes,
    /// The feelings that it stirs, which emotions respond to.
    #[serde(default)]
    pub tags: Vec<Tag>,
    /// A Sim has it for as long as these hold, and its `minutes` beyond.
    #[serde(rename = "while")]
    pub during: Option<Conditions>,
    /// What stays of it, when another Sim has caused it.
    pub remembered: Option<Remembered>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Remembered {
    /// Added to the liking for that Sim. It fades evenly over so many days.
    pub liking: Number,
    pub days: u16,
}

/// A level from 0 to 10 that grows with practice.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Skill {
    pub label: String,
    /// Interactions, by name or tag, and the hours of practice that an hour of each is worth.
    pub practice: Amounts<Tag>,
}

/// A state of the machine of emotion, and how it shows.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Emotion {
    pub label: String,
    /// The weights of the face's expressions.
    #[serde(default)]
    pub face: Amounts<String>,
    /// From -1, slumped, to 1, drawn up.
    #[serde(default, deserialize_with = "number")]
    pub posture: f32,
    /// Multiplies the pitch of the voice.
    #[serde(default = "one", deserialize_with = "number")]
    pub voice: f32,
    /// Multiplies the speed of walking.
    #[serde(default = "one", deserialize_with = "number")]
    pub speed: f32,
    /// Multiplies what work earns.
    #[serde(default = "one", deserialize_with = "number")]
    pub skill: f32,
    /// Played now and then between acts.
    #[serde(default)]
    pub idles: Vec<ClipName>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Career {
    pub label: String,
    /// Who may have it.
    pub age: crate::person::Age,
    pub hours: Hours,
    /// From 0, Monday, to 6.
    #[serde(default = "weekdays")]
    pub days: Vec<u32>,
    /// What promotion asks for. The work practises it too.
    pub skill: Option<SkillId>,
    /// For a whole day away, at the first rank.
    #[serde(default)]
    pub pay: u32,
    /// What comes for the Sim. Without one the work is done at home, through a lent motive.
    pub ride: Option<Ride>,
    /// Multiplies the rates at which motives decay while away.
    #[serde(default)]
    pub decay: Amounts<MotiveId>,
    /// Over a whole day away.
    #[serde(default)]
    pub gives: Amounts<MotiveId>,
}

fn weekdays() -> Vec<u32> {
    (0..5).collect()
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ride {
    pub vehicle: KindId,
    pub interaction: InteractionId,
    /// How long before the working day it comes. It waits as long again after that starts.
    pub early: Minutes,
}

/// What a guest must not do.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Manner {
    /// It follows "for": "sleeping in the host's bed".
    pub label: String,
    pub when: Conditions,
    /// Taken from the hosts' liking for the guest.
    #[serde(default)]
    pub offence: Number,
}
