//! The house's own brain: score every offer, and draw one of the few best.

use akimbo_mind::utility::Chooser;
use serde::{Deserialize, Serialize};

use super::Decision;
use crate::State;
use crate::act::{Act, Cause};
use crate::catalogue::{Id, MotiveId};
use crate::offer::{Offer, autonomy_of, urgency};
use crate::sim::Sim;
use crate::time::{TICKS_PER_MINUTE, Tick};

/// How long a Sim who found nothing worth doing, or nothing better, leaves it before looking again.
const PAUSE: Tick = 4 * TICKS_PER_MINUTE;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Timer {
    /// When it next looks at the offers. None just after it has started an act.
    looks_at: Option<Tick>,
}

/// A free Sim chooses only among the offers that pass `filter`.
pub(super) fn think(
    state: &State,
    sim: &Sim,
    memory: &mut Timer,
    roll: f32,
    filter: impl Fn(&Offer) -> bool,
) -> Decision {
    let now = state.tick;
    if sim.act.is_none() && memory.looks_at.is_none() {
        let dawdle = state.catalogue.tuning.dawdle.at(autonomy_of(state, sim)) * 2.0 * roll;
        memory.looks_at = Some(now + (dawdle * TICKS_PER_MINUTE as f32) as Tick);
    }
    if memory.looks_at.is_some_and(|tick| now < tick) {
        return Decision::Keep;
    }
    let whims = if sim.act.is_none() {
        state.catalogue.tuning.whims.at(autonomy_of(state, sim)).clamp(0.0, 0.99)
    } else {
        0.0
    };
    if let Some(decision) = (roll < whims).then(|| whim(state, sim, roll / whims, &filter)).flatten() {
        memory.looks_at = None;
        return decision;
    }
    let roll = if roll < whims { roll / whims } else { (roll - whims) / (1.0 - whims) };
    let offers = match &sim.act {
        None => Some(best(state, sim, filter)),
        Some(act) => remedies(state, sim, act),
    };
    let Some(offers) = offers else {
        memory.looks_at = None;
        return Decision::Keep;
    };
    let drawn = chooser(state).choose(&scores(&offers), None, roll);
    memory.looks_at = drawn.is_none().then_some(now + PAUSE);
    drawn.map_or(Decision::Keep, |index| Decision::Draw(offers[index], chances(state, &offers)))
}

/// Any of many harmless pastimes, each as likely as the next. None if the Sim lacks anything badly, or if the best
/// offer is a job or serves the body.
fn whim(state: &State, sim: &Sim, roll: f32, filter: impl Fn(&Offer) -> bool) -> Option<Decision> {
    let is_pastime = |offer: &Offer| {
        offer.job.is_none() && state.catalogue.adverts.is_pastime[offer.choice.interaction.index()]
    };
    sim.needs
        .iter()
        .all(|need| {
            need.level >= state.catalogue.tuning.urgent.0 || state.catalogue[need.motive].weight == 0.0
        })
        .then_some(())?;
    best(state, sim, &filter).first().filter(|offer| is_pastime(offer))?;
    let count = state.catalogue.tuning.whims_among.into();
    let is_kind = |offer: &Offer| !state.catalogue.adverts.is_unkind[offer.choice.interaction.index()];
    let offers =
        state.best_offers(sim, count, 0.0, |offer| is_pastime(offer) && is_kind(offer) && filter(offer));
    let among = offers.iter().map(|&offer| (offer, (offers.len() as f32).recip())).collect();
    Some(Decision::Draw(*offers.get((roll * offers.len() as f32) as usize)?, among))
}

/// The offers that a free Sim would draw from, each with its chance.
pub(crate) fn odds(state: &State, sim: &Sim) -> Vec<(Offer, f32)> {
    chances(state, &best(state, sim, |_| true))
}

fn chances(state: &State, offers: &[Offer]) -> Vec<(Offer, f32)> {
    let ranking = chooser(state).rank(&scores(offers), None);
    ranking.iter().map(|ranked| (offers[ranked.option], ranked.chance)).collect()
}

/// What would serve an urgent bodily need better than the act serves anything. None if no such need is urgent.
fn remedies(state: &State, sim: &Sim, act: &Act) -> Option<Vec<Offer>> {
    let (catalogue, tuning) = (&state.catalogue, &state.catalogue.tuning);
    let serves = |choice, motive: MotiveId| {
        state.advertised(choice).any(|(served, amount)| served == motive && amount > 0.0)
    };
    let urgent =
        sim.needs.iter().filter(|need| need.level < tuning.urgent.0 && catalogue[need.motive].bodily);
    let unserved: Vec<_> =
        urgent.map(|need| need.motive).filter(|&motive| !serves(act.choice, motive)).collect();
    if unserved.is_empty() {
        return None;
    }
    let worth: f32 =
        state.advertised(act.choice).map(|(motive, amount)| amount * urgency(state, sim, motive)).sum();
    let job = state.jobs.iter().find(|job| act.cause == Cause::Job(job.id));
    let worth = job.map_or(worth, |job| job.importance).max(0.0) + tuning.inertia.0;
    Some(best(state, sim, |offer| {
        offer.score() > worth && unserved.iter().any(|&motive| serves(offer.choice, motive))
    }))
}

fn best(state: &State, sim: &Sim, filter: impl Fn(&Offer) -> bool) -> Vec<Offer> {
    let (tuning, autonomy) = (&state.catalogue.tuning, autonomy_of(state, sim));
    let least = if autonomy > 0.0 { tuning.apathy.at(autonomy) } else { f32::INFINITY };
    let is_worth_it = |offer: &Offer| (offer.job.is_some() || offer.score() >= least) && filter(offer);
    state.best_offers(sim, tuning.among.into(), tuning.within.0, is_worth_it)
}

fn chooser(state: &State) -> Chooser {
    Chooser::among(state.catalogue.tuning.among.into(), state.catalogue.tuning.within.0)
}

fn scores(offers: &[Offer]) -> Vec<f32> {
    offers.iter().map(Offer::score).collect()
}
