//! Offers: what objects, Sims and jobs advertise to one Sim, and whether it can take them.
//!
//! All of it only reads the state, except that a job is closed when its act ends.

mod condition;
pub(crate) mod job;
mod score;
pub mod why;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use serde::{Deserialize, Serialize};

pub(crate) use self::condition::holds;
use self::job::JobId;
pub(crate) use self::score::{autonomy_of, urgency, weights};
use crate::act::company;
use crate::catalogue::{Catalogue, InteractionId, MotiveId};
use crate::lot::LotView;
use crate::place::{Among, Approach, Finder};
use crate::society::{beds, story};
use crate::{Cause, Choice, Sim, State, Target};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Offer {
    pub choice: Choice,
    /// A job's score is its importance, whatever the Sim feels.
    pub job: Option<JobId>,
    /// The sum of its amounts times their urgencies.
    pub need: f32,
    pub personality: f32,
    pub novelty: f32,
    /// What the Sim thinks of the other, if there is one.
    pub regard: f32,
    /// By the straight line until `locate` has found the route, so that till then it is an upper bound.
    pub nearness: f32,
    pub approach: Option<Approach>,
}

/// Why a Sim cannot take an offer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Refusal {
    /// The target is gone, or does not offer it.
    Absent,
    /// Its conditions do not hold.
    Locked,
    Broken,
    NotItsBed,
    /// It takes two, and nobody is free.
    Alone,
    /// The Sim has just done it, or has just failed at it.
    Resting,
    /// Another Sim has the place, or the partner has something better to do.
    Busy,
    Unreachable,
}

impl Refusal {
    pub fn words(self) -> &'static str {
        match self {
            Self::Absent => "it is not on offer",
            Self::Locked => "it is not for this Sim now",
            Self::Broken => "it is broken",
            Self::NotItsBed => "that is not this Sim's bed",
            Self::Alone => "nobody is free to join in",
            Self::Resting => "too soon after the last time",
            Self::Busy => "it is taken",
            Self::Unreachable => "there is no way there",
        }
    }
}

impl Offer {
    /// One that nothing has been said for or against.
    pub(crate) fn bare(choice: Choice) -> Self {
        Self {
            choice,
            job: None,
            need: 1.0,
            personality: 1.0,
            novelty: 1.0,
            regard: 1.0,
            nearness: 1.0,
            approach: None,
        }
    }

    pub fn score(&self) -> f32 {
        self.need * self.personality * self.novelty * self.regard * self.nearness
    }
}

impl State {
    /// What a choice promises each motive.
    pub fn advertised(&self, choice: Choice) -> impl Iterator<Item = (MotiveId, f32)> {
        self.catalogue[choice.interaction].promises(self.view().quality(choice.target))
    }

    /// What the player can order a Sim to do with a target.
    pub fn menu(&self, sim: &Sim, target: Target) -> Vec<Choice> {
        let target = if target == Target::Sim(sim.id) { Target::Own } else { target };
        let choices =
            interactions(self.view(), target).into_iter().map(|interaction| Choice { interaction, target });
        let is_open =
            |&choice: &Choice| self.catalogue[choice.interaction].menu && allows(self, sim, choice).is_ok();
        choices.filter(is_open).collect()
    }

    /// The label of the group that a choice is in, when its menu is long.
    pub fn group(&self, choice: Choice) -> Option<&str> {
        let (interaction, mut groups) =
            (&self.catalogue[choice.interaction], self.catalogue.tuning.groups.iter());
        groups
            .find(|group| group.tags.iter().any(|&tag| interaction.has(tag)))
            .map(|group| group.label.as_str())
    }

    /// The best offers that pass `filter`, can be taken now and score above 0, located, best first. There are at most
    /// `count`, and none under `within` times the best. No more than two are of one interaction, so that a row of
    /// chairs does not crowd out everything else.
    pub fn best_offers(
        &self,
        sim: &Sim,
        count: usize,
        within: f32,
        filter: impl Fn(&Offer) -> bool,
    ) -> Vec<Offer> {
        let mut hopes = Vec::new();
        self.survey(sim, |offer| hopes.extend((offer.score() > 0.0 && filter(&offer)).then_some(offer)));
        // Few are looked at, so a heap beats a sort. The bits of positive numbers are in their order.
        let ranks = hopes.iter().enumerate().map(|(index, hope)| (hope.score().to_bits(), Reverse(index)));
        let mut ranks: BinaryHeap<_> = ranks.collect();
        let mut best: Vec<Offer> = Vec::new();
        while let Some((_, Reverse(index))) = ranks.pop() {
            let hope = hopes[index];
            let score = |rank: usize| best.get(rank).map_or(0.0, Offer::score);
            if hope.score() < score(0) * within || hope.score() <= score(count.saturating_sub(1)) {
                break;
            }
            let Some(offer) = locate(self, sim, hope).ok().filter(&filter) else { continue };
            best.insert(best.partition_point(|other| other.score() >= offer.score()), offer);
            let alike =
                (0..best.len()).filter(|&rank| best[rank].choice.interaction == offer.choice.interaction);
            if let Some(third) = { alike }.nth(2) {
                best.remove(third);
            }
            best.truncate(count);
        }
        let floor = best.first().map_or(0.0, Offer::score) * within;
        best.retain(|offer| offer.score() >= floor);
        best
    }
}

/// Every interaction that a target offers to anyone.
pub(crate) fn interactions(LotView { catalogue, lot, .. }: LotView, target: Target) -> Vec<InteractionId> {
    match target {
        Target::Own => catalogue.solo_interactions(),
        Target::Sim(_) => catalogue.social_interactions(),
        Target::Spot(_) => vec![catalogue.tuning.go_here],
        Target::Object(id) => {
            lot.object(id).map_or_else(Vec::new, |object| catalogue[object.kind].interactions.clone())
        }
    }
}

/// Whether the target is there and offers it, and its conditions hold.
pub(crate) fn allows(state: &State, sim: &Sim, choice: Choice) -> Result<(), Refusal> {
    let is_there =
        choice.target.sim().is_none_or(|id| id != sim.id && state.sim(id).is_some_and(Sim::is_here));
    if !is_there || !interactions(state.view(), choice.target).contains(&choice.interaction) {
        return Err(Refusal::Absent);
    }
    unlock(state, sim, choice, true)
}

/// Whether its conditions hold, and every turn of the story in it could be taken.
fn unlock(state: &State, sim: &Sim, choice: Choice, is_ordered: bool) -> Result<(), Refusal> {
    let (interaction, other) = (&state.catalogue[choice.interaction], choice.target.sim());
    let can_turn = |&turn| story::can_turn(turn, sim, other.map(|id| &state[id]), &state.town, is_ordered);
    let is_open =
        holds(state, &interaction.when, sim, choice.target) && interaction.turns.iter().all(can_turn);
    if !is_open {
        return Err(Refusal::Locked);
    }
    if !interaction.mends && choice.target.on(&state.lot).is_some_and(|object| object.is_broken()) {
        return Err(Refusal::Broken);
    }
    (interaction.claims || beds::may_use(state, sim, choice.target, is_ordered))
        .then_some(())
        .ok_or(Refusal::NotItsBed)
}

/// Whether another Sim, acting for this `cause`, may take this one from what it is doing.
pub(crate) fn can_engage(sim: &Sim, cause: Cause, catalogue: &Catalogue) -> bool {
    let urgent = catalogue.tuning.urgent.0;
    let is_needy = || sim.needs.iter().any(|need| catalogue[need.motive].bodily && need.level < urgent * 0.5);
    // Only an order draws a Sim away from what one of its traits loves.
    let is_loved = |&(motive, amount): &(MotiveId, f32)| {
        amount > 0.0 && catalogue[motive].of_trait.is_some() && sim.level(motive).is_some()
    };
    let is_absorbed =
        || sim.choice().is_some_and(|choice| catalogue[choice.interaction].lures.iter().any(is_loved));
    sim.is_here()
        && match (cause, &sim.act) {
            (Cause::Summons, _) => !matches!(sim.cause(), Some(Cause::Summons | Cause::Neglect)),
            (_, Some(act)) if act.cause != Cause::Own || !catalogue[act.choice.interaction].casual => false,
            _ => sim.queue.is_empty() && (cause == Cause::Order || !(is_needy() || is_absorbed())),
        }
}

/// Checks that an offer can be taken now, and finds its place and its true nearness. A job is taken on trust:
/// if its place cannot be reached, its tree fails and says so.
pub(crate) fn locate(state: &State, sim: &Sim, offer: Offer) -> Result<Offer, Refusal> {
    let (choice, catalogue) = (offer.choice, &*state.catalogue);
    unlock(state, sim, choice, false)?;
    if let Some(job) = offer.job {
        return job::is_open_to(state, job, sim).then_some(offer).ok_or(Refusal::Busy);
    }
    let rest = |failed| if failed { catalogue.tuning.shun.0 } else { catalogue[choice.interaction].rest.0 };
    let record = sim.tally.acts.get(&choice.interaction);
    if record.is_some_and(|record| state.tick - record.last < rest(record.failed)) {
        return Err(Refusal::Resting);
    }
    let interaction = &catalogue[choice.interaction];
    let is_busy = |other| match interaction.beside {
        true => company::fellows(state, sim, choice).next().is_some(),
        false => !can_engage(&state[other], Cause::Own, catalogue),
    };
    // Nobody goes into a bathroom for company.
    if choice
        .target
        .sim()
        .is_some_and(|other| is_busy(other) || state.layout.bathroom(state[other].position).is_some())
    {
        return Err(Refusal::Busy);
    }
    if interaction.partnered && company::fellows(state, sim, choice).count() > 0 {
        return Err(Refusal::Busy);
    }
    if interaction.partnered && company::playmate(state, sim, choice, Cause::Own).is_none() {
        return Err(Refusal::Alone);
    }
    let finder = Finder { view: state.view(), sims: &state.sims, sim, among: Among::Free };
    let approach = finder.target(choice).ok_or(Refusal::Busy)?;
    Ok(Offer { nearness: catalogue.tuning.nearness.at(approach.metres), approach: Some(approach), ..offer })
}
