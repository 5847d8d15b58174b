//! The catalogue: every kind of object, interaction, motive and trait, as `content` read them.
//!
//! It never changes while a world runs, and the code never asks for an entry by name.

mod adverts;
mod character;
mod household;
mod interaction;
mod names;
mod object;
mod room;
mod rules;
mod speech;
mod step;
mod town;
mod tuning;
mod values;

use std::ops::Index;
use std::sync::Arc;

use adverts::Adverts;
use akimbo_core::Result;
use akimbo_mind::machine::Machine;
pub(crate) use character::{Career, Manner, Moodlet, Skill, Trait};
pub use character::{Emotion, Motive};
pub(crate) use interaction::Interaction;
use interaction::turns;
pub use names::{
    CareerId, Id, InteractionId, KindId, MoodletId, RoomPlanId, RuleId, Section, SkillId, TopicId, TraitId,
};
pub(crate) use names::{EmotionId, MannerId, MotiveId, Names, SpeechId, Tag};
pub use object::{Form, Kind, Place, Posture};
pub use room::Piece;
pub(crate) use room::RoomPlan;
pub use rules::Turn;
pub(crate) use rules::{Condition, Conditions, Counted, Departure, Effect, Effects, Removed};
pub use speech::Topic;
pub(crate) use speech::{Interest, Rule, Speech};
pub(crate) use step::{ClipName, Destination, Goal};
pub use step::{Leaf, Play, Reply};
pub use town::Outcome;
pub(crate) use town::{Aim, Happening, Wish};
pub(crate) use tuning::Tuning;
pub(crate) use values::Amounts;
pub use values::{Number, Points};

use super::talk::{RuleIndex, lint};

/// Each list is in the order of its ids.
#[derive(Clone, Debug)]
pub struct Catalogue {
    pub names: Arc<Names>,
    /// A digest of the content, which tells one version of it from another.
    pub version: String,
    pub tuning: Tuning,
    pub motives: Vec<Motive>,
    pub kinds: Vec<Kind>,
    pub rooms: Vec<RoomPlan>,
    pub interactions: Vec<Interaction>,
    pub careers: Vec<Career>,
    pub traits: Vec<Trait>,
    pub skills: Vec<Skill>,
    pub moodlets: Vec<Moodlet>,
    pub emotions: Vec<Emotion>,
    pub manners: Vec<Manner>,
    pub happenings: Vec<Happening>,
    pub topics: Vec<Topic>,
    pub speech: Vec<Speech>,
    pub rules: Vec<Rule>,
    pub rule_index: RuleIndex,
    pub adverts: Adverts,
    /// The moodlets that have a `while`.
    pub lasting: Vec<MoodletId>,
    /// What is amiss in the content, but not enough to refuse it.
    pub warnings: Vec<String>,
    /// It is ticked once a minute.
    pub feelings: Machine<EmotionId, Conditions>,
}

macro_rules! index {
    ($($id:ty => $list:ident: $entry:ty),*) => {$(
        impl Index<$id> for Catalogue {
            type Output = $entry;

            fn index(&self, id: $id) -> &$entry {
                &self.$list[id.index()]
            }
        }
    )*};
}

index! {
    MotiveId => motives: Motive, KindId => kinds: Kind, InteractionId => interactions: Interaction,
    RoomPlanId => rooms: RoomPlan,
    TopicId => topics: Topic, SpeechId => speech: Speech, RuleId => rules: Rule,
    CareerId => careers: Career, TraitId => traits: Trait, SkillId => skills: Skill, MoodletId => moodlets: Moodlet,
    EmotionId => emotions: Emotion, MannerId => manners: Manner
}

impl Catalogue {
    /// For files, the command line and tests.
    pub fn id<I: Id>(&self, name: &str) -> Result<I> {
        self.names.find(I::SECTION, name).map(I::from_index)
    }

    pub fn name<I: Id>(&self, id: I) -> &str {
        &self.names.of(I::SECTION)[id.index()]
    }

    /// All of one sort, such as `ids::<KindId>()`.
    pub fn ids<I: Id>(&self) -> impl Iterator<Item = I> + use<I> {
        (0..self.names.of(I::SECTION).len()).map(I::from_index)
    }

    /// Runs `work`, in which a world, a command or anything else that holds ids can be serialised or read.
    pub fn naming<T>(&self, work: impl FnOnce() -> T) -> T {
        self.names.in_force(work)
    }

    /// Those that a Sim offers to itself.
    pub fn solo_interactions(&self) -> Vec<InteractionId> {
        self.ids::<InteractionId>().filter(|&id| self[id].is_solo() && id != self.tuning.go_here).collect()
    }

    pub fn social_interactions(&self) -> Vec<InteractionId> {
        self.ids::<InteractionId>().filter(|&id| self[id].social).collect()
    }

    pub fn are_opposites(&self, a: TraitId, b: TraitId) -> bool {
        self[a].opposites.contains(&b) || self[b].opposites.contains(&a)
    }

    /// Works out all that the entries imply: trees, who offers what, and what tempts which motive. It is called
    /// again after an entry is changed.
    pub fn link(&mut self) -> Result<()> {
        for id in self.ids::<TraitId>() {
            let Trait { label, more, less, .. } = self[id].clone();
            let (motive, decay) = (self.id::<MotiveId>(self.name(id))?, self.tuning.trait_decay.0);
            self.motives[motive.index()] =
                Motive { label, more, less, decay, of_trait: Some(id), ..Motive::default() };
        }
        for id in self.ids::<InteractionId>() {
            let (own, motives) = (self.id(self.name(id))?, self.ids::<MotiveId>());
            let tree = self[id].grow(&self.tuning.cancel, &self.interactions)?;
            let interaction = &mut self.interactions[id.index()];
            add(&mut interaction.tags, own);
            interaction.tree = tree;
            let turns =
                |leaf: &Leaf| if let Leaf::Apply(effects) = leaf { turns(effects) } else { Vec::new() };
            interaction.turns = interaction.leaves().flat_map(turns).collect();
            interaction.mends = interaction.has_effect(&Effect::Mend(true));
            interaction.claims = interaction.has_effect(&Effect::Claim(true));
            let named = |amounts: &Amounts<Tag>| {
                amounts.iter().find(|(tag, _)| interaction.has(*tag)).map(|&(_, amount)| amount)
            };
            let lure = |(id, motive): (MotiveId, &Motive)| {
                Some((id, named(&motive.more).or_else(|| Some(-named(&motive.less)?))?))
            };
            interaction.lures = Amounts(motives.zip(&self.motives).filter_map(lure).collect());
        }
        for id in self.ids::<KindId>() {
            let (name, interactions) = (self.name(id).to_owned(), self.ids::<InteractionId>());
            let own = self.id(&name)?;
            let kind = &mut self.kinds[id.index()];
            add(&mut kind.tags, own);
            if kind.model.is_empty() {
                kind.model = name;
            }
            let is_offered =
                |id: &InteractionId| self.interactions[id.index()].on.is_some_and(|tag| kind.has(tag));
            kind.interactions = interactions.filter(is_offered).collect();
        }
        for id in self.ids::<TopicId>() {
            self.topics[id.index()].tag = Some(self.id(self.name(id))?);
        }
        self.lasting = self.ids().filter(|&id: &MoodletId| self[id].during.is_some()).collect();
        self.adverts = Adverts::new(self);
        self.rule_index = RuleIndex::new(self);
        self.warnings = lint(self);
        Ok(())
    }
}

fn add(tags: &mut Vec<Tag>, tag: Tag) {
    if !tags.contains(&tag) {
        tags.push(tag);
    }
}
