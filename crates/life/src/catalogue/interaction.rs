//! Interactions: what is advertised, to whom, and the steps that carry it out.

use akimbo_core::{Error, Result};
use akimbo_mind::tree::Tree;
use serde::Deserialize;

use super::names::{MotiveId, Tag};
use super::rules::{Conditions, Effect, Effects, Turn};
use super::step::{Leaf, Step, unfold};
use super::values::{Amounts, Minutes, Number, number, yes};
use crate::person::Facet;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Interaction {
    /// As in a menu: "Cook a meal".
    pub label: String,
    /// As in a sentence, if not the label: "use the {target}".
    pub phrase: Option<String>,
    /// Objects with this tag offer it. With neither this nor `social`, a Sim offers it to itself.
    pub on: Option<Tag>,
    /// Other Sims offer it.
    #[serde(default)]
    pub social: bool,
    /// The other Sim goes on with what it is doing, and this one comes up beside it.
    #[serde(default)]
    pub beside: bool,
    /// Another Sim is asked to do the same at the same object.
    #[serde(default)]
    pub partnered: bool,
    /// Its Sim wants the room to itself.
    #[serde(default)]
    pub private: bool,
    /// Whether its object's water runs, or its flame or screen is lit.
    #[serde(default = "yes")]
    pub switches_on: bool,
    /// Metres between two partners of ordinary girth.
    #[serde(default = "talking_distance", deserialize_with = "number")]
    pub apart: f32,
    /// Which of the object's places serve. Left out, any does.
    pub place: Option<Tag>,
    /// Places of other objects that serve as well, and are preferred, if they face this one: a sofa before a TV.
    pub from: Option<Vantage>,
    /// Conditions, traits and lent motives name interactions by these. Its own name is one of them.
    #[serde(default)]
    pub tags: Vec<Tag>,
    /// Who may do it, and when. It binds orders too.
    #[serde(default)]
    pub when: Conditions,
    /// What it promises. It need not be what the steps give.
    #[serde(default)]
    pub advertises: Amounts<MotiveId>,
    /// From -1 to 1: how well it suits a Sim who has much of each facet of personality.
    #[serde(default)]
    pub suits: Amounts<Facet>,
    /// Whether a Sim may choose it unbidden.
    #[serde(default = "yes")]
    pub autonomous: bool,
    /// Whether the player may order it.
    #[serde(default = "yes")]
    pub menu: bool,
    /// Whether another Sim may break into it for company.
    #[serde(default)]
    pub casual: bool,
    /// How long after doing it a Sim will not choose it again.
    #[serde(default)]
    pub rest: Minutes,
    /// A sequence.
    pub steps: Vec<Step>,
    /// What to do when a step fails, in place of the usual shrug.
    pub cancel: Option<Vec<Step>>,
    /// The steps under their cancel decorator.
    #[serde(skip, default = "nothing")]
    pub tree: Tree<Leaf>,
    /// What it advertises to the motives of traits and situations, and gives them when it is done.
    #[serde(skip)]
    pub lures: Amounts<MotiveId>,
    /// The turns of story that its steps hold.
    #[serde(skip)]
    pub turns: Vec<Turn>,
    /// Whether its steps mend its target, and whether they make that the Sim's own bed.
    #[serde(skip)]
    pub mends: bool,
    #[serde(skip)]
    pub claims: bool,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Vantage {
    pub place: Tag,
    /// Metres.
    pub within: Number,
}

/// The turns of story that these effects may take.
pub(super) fn turns(effects: &Effects) -> Vec<Turn> {
    let turns = effects.iter().flat_map(|effect| match effect {
        Effect::Story(turn) => vec![*turn],
        Effect::Cases(cases) => cases.iter().flat_map(|case| turns(&case.then)).collect(),
        _ => Vec::new(),
    });
    turns.collect()
}

fn talking_distance() -> f32 {
    1.1
}

fn nothing() -> Tree<Leaf> {
    Tree::Sequence(Vec::new())
}

impl Interaction {
    pub fn has(&self, tag: Tag) -> bool {
        self.tags.contains(&tag)
    }

    pub(crate) fn leaves(&self) -> impl Iterator<Item = &Leaf> + Clone {
        self.tree
            .nodes()
            .into_iter()
            .filter_map(|node| if let Tree::Leaf(leaf) = node { Some(leaf) } else { None })
    }

    /// Whether one of its steps has such an effect.
    pub(super) fn has_effect(&self, effect: &Effect) -> bool {
        self.leaves().any(|leaf| matches!(leaf, Leaf::Apply(effects) if effects.contains(effect)))
    }

    pub fn check(&self) -> Result<()> {
        let fault =
            |cause: &str, remedy: &str| Err(Error::new(format!("\"{}\" {cause}", self.label), remedy));
        if self.social && self.on.is_some() {
            return fault("is offered both by objects and by Sims", "keep one of `on` and `social`");
        }
        if self.on.is_none() && (self.place.is_some() || self.from.is_some()) {
            return fault("names a place but no object", "add `on`");
        }
        if (self.beside && !self.social) || (self.partnered && self.on.is_none()) {
            return fault(
                "has company of the wrong sort",
                "give `beside` with `social`, and `partnered` with `on`",
            );
        }
        if self.steps.is_empty() {
            return fault("has no steps", "give it at least one");
        }
        Ok(())
    }

    /// What it promises each motive, when an object of this quality offers it.
    pub fn promises(&self, quality: f32) -> impl Iterator<Item = (MotiveId, f32)> {
        let scaled = move |&(motive, amount): &(MotiveId, f32)| {
            (motive, amount * if amount > 0.0 { quality } else { 1.0 })
        };
        self.advertises.iter().map(scaled).chain(self.lures.iter().copied())
    }

    /// Whether a Sim offers it to itself.
    pub fn is_solo(&self) -> bool {
        self.on.is_none() && !self.social
    }

    /// Builds the tree. Every act begins by putting down what it has no use for, and one with no target by
    /// getting up.
    pub fn grow(&self, usual_cancel: &[Step], all: &[Self]) -> Result<Tree<Leaf>> {
        const MOST_RUNS: u32 = 32;
        let unfolded = |steps: &[Step]| {
            unfold(&Step::sequence(steps), all, &mut { MOST_RUNS }).ok_or_else(|| {
                let cause =
                    format!("the steps of \"{}\" run themselves, or over {MOST_RUNS} others", self.label);
                Error::new(cause, "take out a `run`")
            })
        };
        let steps = unfolded(&self.steps)?;
        let wants = steps.nodes().iter().any(|node| matches!(node, Tree::Leaf(Leaf::Take(_))));
        let start = [(!wants).then_some(Leaf::Put), self.is_solo().then_some(Leaf::Rise)];
        let child = Tree::Sequence(start.into_iter().flatten().map(Tree::Leaf).chain([steps]).collect());
        let cancel = unfolded(self.cancel.as_deref().unwrap_or(usual_cancel))?;
        let cancel = Tree::Sequence(vec![Tree::Leaf(Leaf::GiveUp), cancel]);
        Ok(Tree::OnFailure { child: child.into(), cancel: cancel.into() })
    }
}
