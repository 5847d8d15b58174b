//! Small talk among any number who eat, sit, watch or stand together. One speaks, and each of the others reacts by
//! its own rule.

use serde::{Deserialize, Serialize};

use super::{raise_topic, take_in};
use crate::catalogue::ClipName;
use crate::lot::LotView;
use crate::sim::Sims;
use crate::time::TICKS_PER_MINUTE;
use crate::{Sim, SimId, State, Tick};

/// A Sim's part in small talk, which goes on over whatever its body does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Aside {
    /// Whom it looks at.
    pub toward: SimId,
    /// Its speech or its reaction; None while it only listens.
    pub clip: Option<ClipName>,
    pub since: Tick,
    pub until: Tick,
}

impl LotView<'_> {
    /// The others who are ready to talk with a Sim; none unless it is ready too.
    pub fn circle<'a>(self, sims: &'a Sims, sim: &'a Sim) -> impl Iterator<Item = &'a Sim> {
        let others =
            sims.present().filter(move |other| sim.phase.chats && other.phase.chats && other.id != sim.id);
        others.filter(move |other| {
            let [here, there] = [sim, other].map(|sim| self.whereabouts(sim));
            here.distance(there) <= self.catalogue.tuning.small_talk.earshot.0
                && self.layout.is_open(here, there)
        })
    }
}

/// One minute of it.
pub(crate) fn chat(state: &mut State) {
    for id in state.sims.ids() {
        if !state[id].phase.chats {
            if state.sims[id].aside.take().is_some() && state[id].partner().is_none() {
                state.sims[id].saying = None;
            }
            continue;
        }
        let circle: Vec<SimId> = state.view().circle(&state.sims, &state[id]).map(|other| other.id).collect();
        if circle.iter().any(|&other| state[other].phase.clip == state[id].phase.clip) {
            state.sims[id].act.iter_mut().for_each(|act| act.company += TICKS_PER_MINUTE);
        }
        let now = state.tick;
        if state.sims[id].aside.take_if(|aside| aside.until <= now).is_some() {
            finish(state, id, &circle);
        } else if !circle.is_empty() && circle.iter().chain([&id]).all(|&each| state[each].aside.is_none()) {
            let chance = state.catalogue.tuning.small_talk.chance.at(state[id].person.personality.outgoing);
            if state.random.roll() < chance {
                speak(state, id, &circle);
            }
        }
    }
}

fn speak(state: &mut State, id: SimId, circle: &[SimId]) {
    let (catalogue, since) = (state.catalogue.clone(), state.tick);
    let rules = &catalogue.tuning.small_talk;
    let Some((speech, toward)) = state.random.draw(&rules.ways).zip(state.random.draw(circle)) else {
        return;
    };
    raise_topic(state, id, toward, speech, rules.minutes.0);
    let until = since + rules.minutes.0;
    state.sims[id].aside = Some(Aside { toward, clip: Some(rules.clip.clone()), since, until });
    for &listener in circle {
        state.sims[listener].aside = Some(Aside { toward: id, clip: None, since, until });
    }
}

/// If the Sim was the speaker, its listeners react.
fn finish(state: &mut State, id: SimId, circle: &[SimId]) {
    let Some(remark) = state.sims[id].saying.take() else { return };
    let (catalogue, since) = (state.catalogue.clone(), state.tick);
    for &listener in circle {
        let clip = take_in(state, listener, id, remark).map(|rule| catalogue[rule].reply.clone());
        let until = since + catalogue[remark.speech].pause.0;
        state.sims[listener].aside = Some(Aside { toward: id, clip, since, until });
    }
    for &each in circle.iter().chain(circle.first().map(|_| &id)) {
        catalogue
            .tuning
            .small_talk
            .gives
            .iter()
            .for_each(|&(motive, amount)| state.sims[each].gain(motive, amount));
    }
}
