//! Moodlets, the emotions that they stir, and what Sims think of each other.

use akimbo_mind::machine::{Agent, Cursor};

use super::{FULL, Recollection, Relation, Sim, SimId, Sims};
use crate::catalogue::{Catalogue, Conditions, EmotionId, MoodletId};
use crate::time::{TICKS_PER_HOUR, Tick};
use crate::{State, Target};

/// In an hour, the short term moves this share of the way to the long, and the long this share of the way to it.
const FORGETTING: f32 = 0.04;
const SETTLING: f32 = 0.02;
/// Above this liking, each further point is harder to win.
const FOND: f32 = 50.0;

/// A Sim, as the state machine of emotions sees it.
struct EmotionAgent<'a>(&'a State, &'a Sim);

impl Agent<EmotionId, Conditions> for EmotionAgent<'_> {
    fn holds(&self, conditions: &Conditions) -> bool {
        crate::offer::holds(self.0, conditions, self.1, Target::Own)
    }
}

/// After one more minute.
pub(crate) fn next_emotion(state: &State, sim: &Sim) -> Cursor<EmotionId> {
    let mut emotion = sim.emotion;
    state.catalogue.feelings.tick(&mut emotion, &mut EmotionAgent(state, sim));
    emotion
}

/// One that the Sim has already starts its time again.
pub(crate) fn add_moodlet(sim: &mut Sim, moodlet: MoodletId, catalogue: &Catalogue, now: Tick) {
    sim.moodlets.retain(|&(known, _)| known != moodlet);
    sim.moodlets.push((moodlet, now + catalogue[moodlet].minutes.0));
}

/// Gives a Sim a moodlet. If another has caused it, the Sim may remember that.
pub(crate) fn feel(state: &mut State, id: SimId, moodlet: MoodletId, cause: Option<SimId>) {
    let (sim, tick) = (&mut state.sims[id], state.tick);
    add_moodlet(sim, moodlet, &state.catalogue, tick);
    if let Some(of) = cause.filter(|&other| other != id && state.catalogue[moodlet].remembered.is_some()) {
        sim.memories.retain(|old| (old.moodlet, old.of) != (moodlet, of));
        sim.memories.push(Recollection { moodlet, of, tick });
    }
}

/// Renews each moodlet whose `while` holds.
pub(crate) fn review_lasting(state: &mut State, id: SimId) {
    for index in 0..state.catalogue.lasting.len() {
        let moodlet = state.catalogue.lasting[index];
        let during = state.catalogue[moodlet].during.as_ref();
        if during.is_some_and(|during| crate::offer::holds(state, during, &state[id], Target::Own)) {
            add_moodlet(&mut state.sims[id], moodlet, &state.catalogue, state.tick);
        }
    }
}

pub(crate) fn expire_moodlets(sim: &mut Sim, now: Tick) {
    sim.moodlets.retain(|&(_, until)| until > now);
}

pub(crate) fn settle_relations(sim: &mut Sim, now: Tick) {
    if now.is_multiple_of(TICKS_PER_HOUR) {
        for relation in sim.relations.values_mut() {
            let gap = relation.short - relation.long;
            relation.short -= gap * FORGETTING;
            relation.long += gap * SETTLING;
        }
    }
}

/// Adds to the short-term liking of each for the other.
pub(crate) fn bond(sims: &mut Sims, a: SimId, b: SimId, amount: f32) {
    for (id, other) in [(a, b), (b, a)].into_iter().filter(|_| a != b) {
        let relation = sims[id].relations.entry(other).or_default();
        let ease = if amount > 0.0 { ((FULL - relation.short) / (FULL - FOND)).min(1.0) } else { 1.0 };
        relation.short = (relation.short + amount * ease).clamp(-FULL, FULL);
    }
}

/// Sets how much two Sims like each other, in both terms.
pub(crate) fn acquaint(sims: &mut Sims, a: SimId, b: SimId, liking: f32) {
    let liking = liking.clamp(-FULL, FULL);
    for (id, other) in [(a, b), (b, a)].into_iter().filter(|_| a != b) {
        sims[id].relations.insert(other, Relation { short: liking, long: liking });
    }
}
