//! The numbers, and the few interactions and clips, that the rules themselves need.

use serde::Deserialize;

use super::household::{Bills, Folk, Privacy, Progress, SmallTalk, Ties};
use super::names::{EmotionId, InteractionId, Tag};
use super::step::{ClipName, Step};
use super::values::{Hours, Minutes, Number, Points};

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tuning {
    /// An offer is drawn from so many of the best, and only from those within this share of the very best.
    pub among: u8,
    pub within: Number,
    /// By how much the remedy for an urgent need must outscore the present act.
    pub inertia: Number,
    /// Multiplies a score, by the metres of the route.
    pub nearness: Points,
    /// Multiplies a score, by the hours since the Sim last did it. It is never under 1 for what serves the body, nor
    /// over 1 for a guest.
    pub novelty: Points,
    /// How much a facet of personality at its extreme adds to the score of what fully suits it.
    pub personality: Number,
    /// Urgency by level, for the motives of traits and situations.
    pub leaning: Points,
    /// The least urgency of what goes against a trait or a situation.
    pub aversion: Number,
    /// How fast a trait's motive decays, in points an hour.
    pub trait_decay: Number,
    /// The least score that a Sim acts on, by autonomy.
    pub apathy: Points,
    /// How much fuller than they are a Sim takes its bodily motives to be, by autonomy.
    pub heedless: Points,
    /// By autonomy, the chance that a Sim whose body asks nothing takes a pastime on a whim; and among how many.
    pub whims: Points,
    pub whims_among: u8,
    /// The minutes that a Sim idles before choosing, by autonomy.
    pub dawdle: Points,
    /// A bodily motive below this may interrupt an act.
    pub urgent: Number,
    /// A bodily motive below this is distress.
    pub distress: Number,
    /// How long a Sim leaves alone what has just failed.
    pub shun: Minutes,
    /// The score of a job, unless the player gives another.
    pub importance: Number,
    /// The score of a bare room, and of the garden.
    pub indoors: Number,
    pub outdoors: Number,
    /// What an object at its dirtiest takes from its room's score.
    pub grime: Number,
    pub night: Hours,
    pub calm: EmotionId,
    /// Played by a Sim with nothing to do.
    pub idles: Vec<ClipName>,
    /// The chance, between two acts, of an idle that a trait or an emotion brings.
    pub quirks: Number,
    /// The usual steps of giving up.
    pub cancel: Vec<Step>,
    /// What an idle Sim does on being in another's way.
    pub make_way: InteractionId,
    /// What a click on the floor orders.
    pub go_here: InteractionId,
    pub handling: Handling,
    /// The tag of what Sims claim to sleep in.
    pub beds: Tag,
    pub privacy: Privacy,
    pub small_talk: SmallTalk,
    pub ties: Ties,
    pub progress: Progress,
    pub bills: Bills,
    /// How many days a guest who is thrown out stays away. Each further time doubles it.
    pub banishment: u16,
    pub folk: Folk,
    /// Of a long menu. An interaction is in the first that has one of its tags.
    pub groups: Vec<Group>,
    pub prices: Prices,
    pub visits: Visits,
    pub town: super::town::TownRules,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Group {
    pub label: String,
    pub tags: Vec<Tag>,
}

/// The clips of picking up and putting down.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Handling {
    pub take: ClipName,
    pub take_low: ClipName,
    pub put: ClipName,
    pub put_low: ClipName,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Prices {
    /// For a metre, or a tile.
    pub wall: u32,
    pub door: u32,
    pub window: u32,
    pub floor: u32,
    /// The share of its price that an object sells for.
    pub resale: Number,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Visits {
    /// When a neighbour may drop in, and the chance of it in each of those hours.
    pub hours: Hours,
    pub per_hour: Number,
    /// How long after a warning a guest has to mend their ways.
    pub grace: Minutes,
    pub warn: InteractionId,
    pub throw_out: InteractionId,
    pub leave: InteractionId,
}
