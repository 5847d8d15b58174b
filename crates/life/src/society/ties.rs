//! What Sims remember of each other, and the friendships and feuds that come of it.

use serde::{Deserialize, Serialize};

use crate::catalogue::{Catalogue, MoodletId};
use crate::sim::FULL;
use crate::time::TICKS_PER_DAY;
use crate::{Sim, SimId, State, Tick};

/// A moodlet that another Sim caused. The same again starts it afresh.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recollection {
    pub moodlet: MoodletId,
    pub of: SimId,
    pub tick: Tick,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tie {
    Friends,
    Enemies,
}

impl Recollection {
    /// What it still adds to the liking for the other Sim.
    pub fn weight(&self, catalogue: &Catalogue, now: Tick) -> f32 {
        catalogue[self.moodlet].remembered.as_ref().map_or(0.0, |rules| {
            let days = (now - self.tick) as f32 / TICKS_PER_DAY as f32;
            rules.liking.0 * (1.0 - days / f32::from(rules.days.max(1))).max(0.0)
        })
    }
}

impl State {
    /// How much one Sim likes another in the long term, with all that it remembers.
    pub fn liking(&self, sim: &Sim, other: SimId) -> f32 {
        let memories = sim.memories.iter().filter(|memory| memory.of == other);
        let remembered: f32 = memories.map(|memory| memory.weight(&self.catalogue, self.tick)).sum();
        (sim.relation(other).long + remembered).clamp(-FULL, FULL)
    }
}

pub(crate) fn forgive(state: &mut State, id: SimId, other: SimId) {
    let (catalogue, now) = (&*state.catalogue, state.tick);
    state.sims[id].memories.retain(|memory| memory.of != other || memory.weight(catalogue, now) > 0.0);
}

/// At midnight, likings fade a little, spent memories go, and any change of a tie is news.
pub(crate) fn pass_day(state: &mut State) {
    let (catalogue, now) = (&*state.catalogue, state.tick);
    for sim in state.sims.iter_mut() {
        sim.memories.retain(|memory| memory.weight(catalogue, now) != 0.0);
        sim.relations
            .values_mut()
            .for_each(|relation| relation.long *= 1.0 - catalogue.tuning.ties.fading.0.clamp(0.0, 1.0));
    }
    for (id, other, [was, is]) in review(state) {
        let words = match (was, is) {
            (_, Some(Tie::Friends)) => "have become friends",
            (_, Some(Tie::Enemies)) => "cannot stand each other",
            (Some(Tie::Enemies), None) => "are on speaking terms again",
            _ => "are no longer friends",
        };
        state.report(
            "friendship",
            Some(id),
            format!("{} and {} {words}", state[id].name(), state[other].name()),
        );
    }
}

/// Brings the household's ties up to date, by the lesser of each pair's likings. Returns those that changed.
pub(crate) fn review(state: &mut State) -> Vec<(SimId, SimId, [Option<Tie>; 2])> {
    let pairs = state.residents().flat_map(|sim| sim.relations.keys().map(|&other| (sim.id, other)));
    let (pairs, mut changes): (Vec<_>, _) = (pairs.collect(), Vec::new());
    for (id, other) in pairs {
        let (rules, was) = (&state.catalogue.tuning.ties, state[id].ties.get(&other).copied());
        let liking = state.liking(&state[id], other).min(state.liking(&state[other], id));
        let is_friend = liking >= rules.friends[usize::from(was == Some(Tie::Friends))].0;
        let is_enemy = liking <= rules.enemies[usize::from(was == Some(Tie::Enemies))].0;
        let is = is_friend.then_some(Tie::Friends).or(is_enemy.then_some(Tie::Enemies));
        for (own, theirs) in [(id, other), (other, id)] {
            match is {
                Some(tie) => state.sims[own].ties.insert(theirs, tie),
                None => state.sims[own].ties.remove(&theirs),
            };
        }
        changes.extend((was != is).then_some((id, other, [was, is])));
    }
    changes
}
