//! The steps of an interaction as content writes them, and the behaviour tree that they become.

use std::sync::Arc;

use akimbo_mind::tree::Tree;
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::interaction::Interaction;
use super::names::{Id, InteractionId, KindId, MotiveId, SpeechId, Tag};
use super::rules::{Condition, Conditions, Effects};
use super::values::{Amounts, Clauses, Minutes};
use crate::time::Tick;

/// The name of a clip.
pub type ClipName = Arc<str>;

#[derive(Clone, Debug)]
pub struct Step(pub Tree<Leaf>);

#[derive(Clone, Debug, PartialEq)]
pub enum Leaf {
    Check(Conditions),
    Apply(Effects),
    /// Walks there, and sits, lies or steps in if it is such a place.
    Go(Goal),
    /// Gets out of a seat or a bed.
    Rise,
    Play(Play),
    /// Changes into an outfit, now or at the end of the next `Go`.
    Wear {
        outfit: Arc<str>,
        is_on_arrival: bool,
    },
    /// Waits until the Sim who was asked along is in its place too.
    Meet,
    /// Chooses a topic, and shows it for so long.
    Raise(SpeechId, Tick),
    /// The partner answers what was raised.
    Reply(SpeechId),
    /// Takes a thing with this tag from the object attended to.
    Take(Tag),
    /// Puts down what is held, if anything is.
    Put,
    /// Reaches into the object attended to, and comes out with this in the hand; or with nothing.
    Handle(Option<KindId>),
    /// Leaves the lot until the end of the working day.
    Work,
    /// The steps of another interaction. Linking replaces it by them.
    Run(InteractionId),
    /// Lets go of everything, before the cancel steps.
    GiveUp,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Goal {
    Named(Destination),
    /// The nearest free place with a tag, perhaps only one that faces an object with another.
    Find {
        place: Tag,
        facing: Option<Tag>,
        wait: Tick,
    },
    /// The nearest thing with this tag, or supplier of one.
    Source(Tag),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Destination {
    /// The object, Sim or spot of the interaction.
    Target,
    /// The edge of the lot, where guests come and go.
    Street,
    /// Somewhere a few steps off.
    Aside,
    /// Just out of the room.
    Out,
    /// Somewhere out of doors.
    Outside,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Play {
    pub clip: ClipName,
    pub length: Tick,
    /// In all, spread over the length.
    pub gives: Amounts<MotiveId>,
    /// Multiplies the rates at which motives decay meanwhile.
    pub decay: Amounts<MotiveId>,
    /// It ends early when this motive is full.
    pub until: Option<MotiveId>,
    /// Or when these hold.
    pub ends: Option<Conditions>,
    pub asleep: bool,
    /// The Sim talks meanwhile with any others nearby who do.
    pub chat: bool,
    /// What the Sim is said to be doing from here on, if not the interaction.
    pub phrase: Option<Arc<str>>,
    /// What the partner plays and gets, where that is not the same.
    pub partner: Reply,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Reply {
    pub play: Option<ClipName>,
    pub gives: Option<Amounts<MotiveId>>,
}

/// One verb, with its own keys, and any of the decorators.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StepTable {
    sequence: Option<Vec<Step>>,
    selector: Option<Vec<Step>>,
    go: Option<Destination>,
    want: Option<Tag>,
    run: Option<InteractionId>,
    #[serde(default)]
    put: bool,
    #[serde(default)]
    work: bool,
    #[serde(default)]
    meet: bool,
    take: Option<KindId>,
    #[serde(default)]
    stow: bool,
    wear: Option<Arc<str>>,

    find: Option<Tag>,
    facing: Option<Tag>,
    wait: Option<Minutes>,

    play: Option<ClipName>,
    minutes: Option<Minutes>,
    gives: Option<Amounts<MotiveId>>,
    decay: Option<Amounts<MotiveId>>,
    until: Option<MotiveId>,
    ends: Option<Conditions>,
    asleep: Option<bool>,
    chat: Option<bool>,
    phrase: Option<Arc<str>>,
    partner: Option<Reply>,
    say: Option<SpeechId>,

    when: Option<Conditions>,
    then: Option<Effects>,
    repeat: Option<u16>,
    cancel: Option<Vec<Step>>,
    #[serde(default)]
    optional: bool,
}

impl Step {
    pub(super) fn sequence(steps: &[Self]) -> Tree<Leaf> {
        Tree::Sequence(steps.iter().map(|step| step.0.clone()).collect())
    }
}

/// Replaces each `run` by the steps that it names. None if they name each other in a circle, or grow without bound.
pub(super) fn unfold(tree: &Tree<Leaf>, all: &[Interaction], runs_left: &mut u32) -> Option<Tree<Leaf>> {
    let mut inner = |child: &Tree<Leaf>| unfold(child, all, runs_left);
    Some(match tree {
        Tree::Leaf(Leaf::Run(other)) => {
            *runs_left = runs_left.checked_sub(1)?;
            unfold(&Step::sequence(&all[other.index()].steps), all, runs_left)?
        }
        Tree::Sequence(children) => Tree::Sequence(children.iter().map(inner).collect::<Option<_>>()?),
        Tree::Selector(children) => Tree::Selector(children.iter().map(inner).collect::<Option<_>>()?),
        Tree::Optional(child) => Tree::Optional(inner(child)?.into()),
        Tree::Repeat { times, child } => Tree::Repeat { times: *times, child: inner(child)?.into() },
        Tree::OnFailure { child, cancel } => {
            Tree::OnFailure { child: inner(child)?.into(), cancel: inner(cancel)?.into() }
        }
        other => other.clone(),
    })
}

/// Use the one that is held; or else put down a wrong one, find one, walk there and pick it up.
fn want(tag: Tag) -> Tree<Leaf> {
    let fetch = [Leaf::Put, Leaf::Go(Goal::Source(tag)), Leaf::Take(tag)].map(Tree::Leaf);
    let held = Leaf::Check(Clauses(vec![Condition::Holding(tag)]));
    Tree::Selector(vec![Tree::Leaf(held), Tree::Sequence(fetch.into())])
}

impl StepTable {
    fn play(&mut self) -> Result<Option<Leaf>, &'static str> {
        let Some(clip) = self.play.take() else {
            let amounts = self.gives.is_some() || self.decay.is_some() || self.partner.is_some();
            let endings = self.minutes.is_some() || self.until.is_some() || self.ends.is_some();
            let stray =
                amounts || endings || self.asleep.is_some() || self.chat.is_some() || self.phrase.is_some();
            let fault = "`minutes`, `gives`, `decay`, `until`, `ends`, `asleep`, `chat`, `phrase` and `partner` belong to a `play` step";
            return if stray { Err(fault) } else { Ok(None) };
        };
        let length = self.minutes.map(|minutes| minutes.0).filter(|&ticks| ticks > 0);
        Ok(Some(Leaf::Play(Play {
            clip,
            length: length.ok_or("a `play` step needs `minutes`, of 0.1 or more")?,
            gives: self.gives.take().unwrap_or_default(),
            decay: self.decay.take().unwrap_or_default(),
            until: self.until,
            ends: self.ends.take(),
            asleep: self.asleep.unwrap_or(false),
            chat: self.chat.unwrap_or(false),
            phrase: self.phrase.take(),
            partner: self.partner.take().unwrap_or_default(),
        })))
    }

    fn find(&self) -> Result<Option<Leaf>, &'static str> {
        let wait = self.wait.unwrap_or_default().0;
        match self.find {
            Some(place) => Ok(Some(Leaf::Go(Goal::Find { place, facing: self.facing, wait }))),
            None if self.facing.is_some() || self.wait.is_some() => {
                Err("`facing` and `wait` belong to a `find` step")
            }
            None => Ok(None),
        }
    }
}

/// A step is checked while its table is being read, so that a fault has the step's line and not the list's.
impl<'de> Deserialize<'de> for Step {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Table;

        impl<'de> Visitor<'de> for Table {
            type Value = Step;

            fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str("a step in { }")
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Step, A::Error> {
                StepTable::deserialize(MapAccessDeserializer::new(map))?.try_into().map_err(de::Error::custom)
            }
        }

        deserializer.deserialize_map(Table)
    }
}

impl TryFrom<StepTable> for Step {
    type Error = &'static str;

    fn try_from(mut written: StepTable) -> Result<Self, Self::Error> {
        let play = match (written.play()?, written.say) {
            (Some(Leaf::Play(play)), Some(speech)) => {
                let leaves = [Leaf::Raise(speech, play.length), Leaf::Play(play), Leaf::Reply(speech)];
                Some(Tree::Sequence(leaves.map(Tree::Leaf).into()))
            }
            (_, Some(_)) => return Err("`say` belongs to a `play` step"),
            (play, None) => play.map(Tree::Leaf),
        };
        let leaves = [
            written.find()?,
            written.go.map(|to| Leaf::Go(Goal::Named(to))),
            written.run.map(Leaf::Run),
            written.put.then_some(Leaf::Put),
            written.work.then_some(Leaf::Work),
            written.meet.then_some(Leaf::Meet),
            written.take.map(|thing| Leaf::Handle(Some(thing))),
            written.stow.then_some(Leaf::Handle(None)),
        ];
        let branches = [
            play,
            written.sequence.as_deref().map(Self::sequence),
            written.selector.map(|steps| Tree::Selector(steps.into_iter().map(|step| step.0).collect())),
            written.want.map(want),
        ];
        let verbs: Vec<_> =
            leaves.into_iter().map(|leaf| leaf.map(Tree::Leaf)).chain(branches).flatten().collect();
        if verbs.len() > 1 {
            return Err(
                "a step has only one of `play`, `go`, `find`, `want`, `take`, `put`, `stow`, `work`, `meet`, `run`, `sequence` and `selector`",
            );
        }
        let check = written.when.map(|when| Tree::Leaf(Leaf::Check(when)));
        let apply = written.then.map(|then| Tree::Leaf(Leaf::Apply(then)));
        let is_on_arrival = matches!(verbs[..], [Tree::Leaf(Leaf::Go(_))]);
        let wear = written.wear.map(|outfit| Tree::Leaf(Leaf::Wear { outfit, is_on_arrival }));
        let mut parts: Vec<_> = check.into_iter().chain(wear).chain(verbs).chain(apply).collect();
        let mut tree = match parts.len() {
            0 => return Err("this step does nothing"),
            1 => parts.swap_remove(0),
            _ => Tree::Sequence(parts),
        };
        if let Some(times) = written.repeat {
            tree = Tree::Repeat { times: times.into(), child: tree.into() };
        }
        if let Some(cancel) = written.cancel {
            tree = Tree::OnFailure { child: tree.into(), cancel: Self::sequence(&cancel).into() };
        }
        Ok(Self(if written.optional { Tree::Optional(tree.into()) } else { tree }))
    }
}
