//! Conversation. A speaker raises a topic in some way, and the most specific rule that matches says how the
//! listener takes it. There are no words: only gestures and pictures.

pub(crate) mod circle;
mod index;
mod lint;

use serde::{Deserialize, Serialize};

pub(crate) use self::index::RuleIndex;
pub(crate) use self::lint::lint;
use crate::act::effect;
use crate::catalogue::{Interest, Rule, RuleId, SpeechId, TopicId};
use crate::offer::holds;
use crate::sim::{Picture, Sim, SimId};
use crate::world::{keep_latest, weighted_index};
use crate::{State, Target, Tick};

/// How many remarks a listener remembers.
const MEMORY: usize = 12;
/// The weights of a topic that the speaker loves, one that it hates, and one that a friend loves. Any other has 1.
const LOVED_WEIGHT: f32 = 12.0;
const HATED_WEIGHT: f32 = 0.1;
const FRIEND_WEIGHT: f32 = 4.0;
/// The liking above which a speaker knows what the listener loves.
const FRIENDLY: f32 = 25.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Remark {
    pub speech: SpeechId,
    pub topic: TopicId,
    pub tick: Tick,
}

/// The speaker draws a topic, and shows it for so many ticks.
pub(crate) fn raise_topic(state: &mut State, id: SimId, listener: SimId, speech: SpeechId, length: Tick) {
    let (tick, roll) = (state.tick, state.random.roll());
    let topic = pick_topic(state, &state[id], &state[listener], speech, roll);
    state.sims[id].saying = topic.map(|topic| Remark { speech, topic, tick });
    topic.into_iter().for_each(|topic| state.sims[id].show(Picture::Topic(topic), false, tick, length));
}

fn pick_topic(state: &State, speaker: &Sim, listener: &Sim, speech: SpeechId, roll: f32) -> Option<TopicId> {
    let (catalogue, knows) = (&*state.catalogue, state.liking(speaker, listener.id) > FRIENDLY);
    let weigh = |topic: TopicId| {
        let [own, other] = [speaker, listener].map(|sim| catalogue[topic].interest(&sim.person.traits));
        let own = own.map_or(1.0, |own| if own == Interest::Loves { LOVED_WEIGHT } else { HATED_WEIGHT });
        (topic, own * if knows && other == Some(Interest::Loves) { FRIEND_WEIGHT } else { 1.0 })
    };
    let is_open = |&topic: &TopicId| {
        catalogue[speech].suits(&catalogue[topic])
            && holds(state, &catalogue[topic].when, speaker, Target::Sim(listener.id))
    };
    let topics: Vec<(TopicId, f32)> = catalogue.ids().filter(is_open).map(weigh).collect();
    let weights = || topics.iter().map(|&(_, weight)| weight);
    let drawn = weighted_index(roll * weights().sum::<f32>(), weights());
    drawn.map(|index| &topics[index]).or(topics.last()).map(|&(topic, _)| topic)
}

/// The listener takes in what the speaker has just said. Returns the rule that fired.
pub(crate) fn hear(state: &mut State, id: SimId, speaker: SimId) -> Option<RuleId> {
    let remark = state.sims[speaker].saying.take()?;
    take_in(state, id, speaker, remark)
}

fn take_in(state: &mut State, id: SimId, speaker: SimId, remark: Remark) -> Option<RuleId> {
    let fired = rule_for(state, remark, &state[speaker], &state[id]);
    let (catalogue, listener) = (state.catalogue.clone(), &mut state.sims[id]);
    keep_latest(&mut listener.heard, MEMORY, remark);
    let rule = fired?;
    if catalogue[rule].shows.is_some() {
        listener.show(Picture::Reply(rule), false, state.tick, catalogue[remark.speech].pause.0);
    }
    effect::apply(state, &catalogue[rule].then, id, Target::Sim(speaker));
    fired
}

/// The most specific rule that matches.
pub(crate) fn rule_for(state: &State, remark: Remark, speaker: &Sim, listener: &Sim) -> Option<RuleId> {
    let (catalogue, topic) = (&*state.catalogue, &state.catalogue[remark.topic]);
    let is_recent = |old: &Remark| remark.tick.saturating_sub(old.tick) < catalogue[remark.speech].stale.0;
    let is_same = |old: &&Remark| (old.speech, old.topic) == (remark.speech, remark.topic);
    let heard = listener.heard.iter().filter(is_same).any(is_recent);
    let interest = topic.interest(&listener.person.traits);
    let matches = |rule: &Rule| {
        rule.heard.is_none_or(|wanted| wanted == heard)
            && rule.interest.is_none_or(|wanted| Some(wanted) == interest)
            && holds(state, &rule.listener, listener, Target::Sim(speaker.id))
            && holds(state, &rule.speaker, speaker, Target::Sim(listener.id))
    };
    let traits = [&listener.person.traits[..], &speaker.person.traits];
    catalogue.rule_index.best(remark.speech, topic, traits, |rule| matches(&catalogue[rule]))
}
