//! A Sim: who it is, how it feels, and what it is doing now.

pub(crate) mod feelings;
pub(crate) mod needs;
pub mod person;
mod phase;
mod roster;
pub(crate) mod skills;
mod tally;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use akimbo_mind::machine::Cursor;
use akimbo_mind::tree::Tree;
use glam::Vec2;
use serde::{Deserialize, Serialize};

use self::person::Person;
pub use self::phase::{Phase, PhaseKind};
pub use self::roster::Sims;
pub use self::tally::{Record, Tally};
use crate::act::walk::Walk;
use crate::act::{Act, Cause, Choice, Ending};
use crate::brain::Memory;
use crate::catalogue::{Catalogue, EmotionId, Id, KindId, MoodletId, MotiveId, RuleId, SkillId, TopicId};
use crate::catalogue::{ClipName, Leaf};
use crate::place::Approach;
use crate::place::PlaceId;
use crate::society::beds::Bed;
use crate::society::careers::Standing;
use crate::society::privacy::Retreat;
pub use crate::society::ties::{Recollection, Tie};
use crate::talk::Remark;
pub use crate::talk::circle::Aside;
use crate::town::CitizenId;
use crate::{ObjectId, Tick};

/// Motives, mood and liking all run from minus this to this.
pub const FULL: f32 = 100.0;
/// The outfit that a Sim wears unless an act has changed it.
pub const EVERYDAY: &str = "everyday";

/// It is never given to another Sim, even after a death.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SimId(pub u32);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sim {
    pub id: SimId,
    pub citizen: CitizenId,
    pub person: Person,
    /// One of the household, and not a neighbour.
    pub resident: bool,
    pub presence: Presence,
    /// While it is on a lot that is not its home.
    pub visit: Option<Visit>,
    /// The motive that the lot has picked it for.
    pub asked: Option<MotiveId>,

    /// X and Z of a free point on the floor. While the Sim sits or lies, it is the point that it got in from.
    pub position: Vec2,
    /// Radians about +Y; 0 is +Z.
    pub facing: f32,
    /// The place that it is in, from the start of `Enter` to the end of `Exit`.
    pub place: Option<PlaceId>,
    /// The object that it attends to: the TV and not the sofa, the table and not the chair.
    pub focus: Option<ObjectId>,
    /// The place whose door it has open, from the start of `Open` to the end of `Shut`.
    pub opened: Option<PlaceId>,
    /// From its arrival for a private act until it is ready to be seen again.
    pub(crate) retreat: Option<Retreat>,
    /// On the lot where it lives.
    pub bed: Option<Bed>,
    pub phase: Phase,
    pub held: Option<KindId>,
    pub outfit: Arc<str>,
    pub thought: Option<Thought>,

    /// Those that everyone has come first, in the catalogue's order; then its traits', then lent ones.
    pub needs: Vec<Need>,
    pub mood: f32,
    /// Each with the tick at which it ends.
    pub moodlets: Vec<(MoodletId, Tick)>,
    pub emotion: Cursor<EmotionId>,
    pub relations: BTreeMap<SimId, Relation>,
    /// What others have done to it, oldest first.
    #[serde(default)]
    pub memories: Vec<Recollection>,
    #[serde(default)]
    pub ties: BTreeMap<SimId, Tie>,
    /// From 0 to 10.
    #[serde(default)]
    pub skills: BTreeMap<SkillId, f32>,
    #[serde(default)]
    pub standing: Standing,
    /// How often it has been thrown out of the household's home, and until when it stays away.
    #[serde(default)]
    pub(crate) banished: (u8, Tick),
    pub saying: Option<Remark>,
    pub aside: Option<Aside>,
    /// The latest, oldest first.
    #[serde(default)]
    pub heard: VecDeque<Remark>,

    pub brain: Memory,
    pub act: Option<Act>,
    pub last_act: Option<(Choice, Ending)>,
    /// The player's orders that wait their turn.
    pub queue: VecDeque<Choice>,
    pub tally: Tally,
    pub(crate) walk: Walk,
    /// Nothing is decided, and no tree is ticked, before this.
    pub(crate) wake: Tick,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Presence {
    /// On the lot, and to be drawn.
    Here,
    /// At work or school.
    Working,
    /// Off screen, where only its citizen lives on.
    Elsewhere,
    Dead,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Visit {
    pub since: Tick,
    /// When the guest was last told off.
    pub warned: Option<Tick>,
    pub thrown_out: bool,
}

/// A bubble.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Thought {
    pub picture: Picture,
    /// Crossed out: it cannot be had.
    pub thwarted: bool,
    pub since: Tick,
    pub until: Tick,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Picture {
    Motive(MotiveId),
    Object(KindId),
    Sim(SimId),
    /// What it is talking about.
    Topic(TopicId),
    /// What it makes of that.
    Reply(RuleId),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Need {
    pub motive: MotiveId,
    pub level: f32,
    /// Points lost in a minute: the motive's own rate, changed by traits.
    pub(crate) decay: f32,
    /// What the present step multiplies that by.
    pub(crate) pace: f32,
    /// How long it has been at the bottom.
    pub(crate) empty: Tick,
}

/// How much one Sim likes another. The short term follows events, and the long term slowly follows the short.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Relation {
    pub short: f32,
    pub long: f32,
}

impl Sim {
    fn new(id: SimId, citizen: CitizenId, person: Person, catalogue: &Catalogue) -> Self {
        Self {
            id,
            citizen,
            person,
            resident: false,
            asked: None,
            presence: Presence::Elsewhere,
            visit: None,
            position: Vec2::ZERO,
            facing: 0.0,
            place: None,
            focus: None,
            phase: Phase::default(),
            held: None,
            outfit: EVERYDAY.into(),
            thought: None,
            needs: Vec::new(),
            mood: 0.0,
            moodlets: Vec::new(),
            emotion: Cursor::at(catalogue.tuning.calm),
            relations: BTreeMap::new(),
            opened: None,
            retreat: None,
            bed: None,
            memories: Vec::new(),
            ties: BTreeMap::new(),
            skills: BTreeMap::new(),
            standing: Standing::default(),
            banished: (0, 0),
            aside: None,
            saying: None,
            heard: VecDeque::new(),
            brain: Memory::default(),
            act: None,
            last_act: None,
            queue: VecDeque::new(),
            tally: Tally::default(),
            walk: Walk::default(),
            wake: 0,
        }
    }

    pub fn name(&self) -> &str {
        &self.person.name
    }

    pub fn is_here(&self) -> bool {
        self.presence == Presence::Here
    }

    /// None if the Sim does not have the motive.
    pub fn level(&self, motive: MotiveId) -> Option<f32> {
        self.needs.iter().find(|need| need.motive == motive).map(|need| need.level)
    }

    /// Adds to a motive, if the Sim has it.
    pub(crate) fn gain(&mut self, motive: MotiveId, amount: f32) {
        if let Some(need) = self.needs.iter_mut().find(|need| need.motive == motive) {
            need.level = (need.level + amount).clamp(-FULL, FULL);
        }
    }

    pub fn relation(&self, other: SimId) -> Relation {
        self.relations.get(&other).copied().unwrap_or_default()
    }

    /// The other Sim of a social act, whichever of the two began it.
    pub fn partner(&self) -> Option<SimId> {
        self.act.as_ref().filter(|act| !act.is_beside)?.choice.target.sim()
    }

    /// Where it is walking to, if it is.
    pub fn bound_for(&self) -> Option<Approach> {
        self.act.as_ref()?.errand.map(|trip| trip.approach)
    }

    /// What it will change into there, if anything.
    pub fn outfit_ahead(&self) -> Option<&Arc<str>> {
        self.act.as_ref()?.outfit.as_ref()
    }

    /// The bends of its way, in order, while it walks.
    pub fn route(&self) -> impl Iterator<Item = Vec2> {
        self.walk.path.iter().rev().copied()
    }

    /// The clips that it may play there, before it goes anywhere else.
    pub fn clips_ahead<'a>(&self, catalogue: &'a Catalogue) -> Vec<&'a ClipName> {
        let Some(act) = &self.act else { return Vec::new() };
        let tree = &catalogue[act.choice.interaction].tree;
        let Some(running) = tree.running(&act.progress) else { return Vec::new() };
        let leaves = tree
            .nodes()
            .into_iter()
            .filter_map(|node| if let Tree::Leaf(leaf) = node { Some(leaf) } else { None });
        let clips = &catalogue.tuning.handling;
        let clip = |leaf: &'a Leaf| match leaf {
            Leaf::Play(play) => Some(&play.clip),
            Leaf::Take(_) | Leaf::Handle(Some(_)) => Some(&clips.take),
            Leaf::Handle(None) => Some(&clips.put),
            _ => None,
        };
        let later =
            leaves.skip_while(|leaf| !std::ptr::eq(*leaf, running)).skip_while(|leaf| clip(leaf).is_none());
        let there = later.take_while(|leaf| !matches!(leaf, Leaf::Go(_)));
        there.filter_map(clip).collect()
    }

    /// On the lot or at work.
    pub(crate) fn is_about(&self) -> bool {
        matches!(self.presence, Presence::Here | Presence::Working)
    }

    /// Of its act.
    pub(crate) fn choice(&self) -> Option<Choice> {
        self.act.as_ref().map(|act| act.choice)
    }

    pub(crate) fn cause(&self) -> Option<Cause> {
        self.act.as_ref().map(|act| act.cause)
    }

    /// Whether it is the partner in an act that the other began.
    pub(crate) fn is_attending(&self, leader: SimId) -> bool {
        self.cause() == Some(Cause::Partner) && self.partner() == Some(leader)
    }

    pub(crate) fn is_using(&self, object: ObjectId) -> bool {
        self.place.is_some_and(|place| place.object == object || self.focus == Some(object))
    }

    /// Every place that it is in or has reserved. One may come twice.
    pub(crate) fn claims(&self) -> impl Iterator<Item = PlaceId> {
        let goals = self.act.iter().flat_map(|act| [act.claim, act.errand.map(|errand| errand.approach)]);
        goals.flatten().filter_map(|approach| approach.place).chain(self.place).chain(self.opened)
    }

    /// What it wears when no act asks for anything else.
    pub(crate) fn usual_outfit<'a>(&self, catalogue: &'a Catalogue) -> &'a str {
        self.needs.iter().find_map(|need| catalogue[need.motive].outfit.as_deref()).unwrap_or(EVERYDAY)
    }

    /// Whether its act promises something to a need of the body.
    pub(crate) fn is_serving_its_body(&self, catalogue: &Catalogue) -> bool {
        self.choice().is_some_and(|choice| !catalogue.adverts.is_pastime[choice.interaction.index()])
    }

    pub(crate) fn vacate(&mut self) {
        (self.place, self.focus) = (None, None);
    }

    /// Shows a bubble for so many ticks.
    pub(crate) fn show(&mut self, picture: Picture, thwarted: bool, now: Tick, length: Tick) {
        self.thought = Some(Thought { picture, thwarted, since: now, until: now + length });
    }
}
