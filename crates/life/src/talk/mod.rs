//! Conversation. A speaker raises a topic in some way, and the most specific rule that matches says how the
//! listener takes it. There are no words: only gestures and pictures.

mod index;
mod lint;

pub(crate) use index::RuleIndex;
pub(crate) use lint::lint;
use serde::{Deserialize, Serialize};

use super::act::Target;
use super::catalogue::{Catalogue, Interest, Rule, RuleId, SpeechId, TopicId};
use super::sim::{Picture, Sim, SimId};
use super::time::Tick;
use super::world::World;

/// How many remarks a listener remembers.
const MEMORY: usize = 12;
/// How much likelier a speaker is to raise what it loves, what it hates, and what a friend loves.
const KEEN: f32 = 12.0;
const AVERSE: f32 = 0.1;
const THOUGHTFUL: f32 = 4.0;
/// The liking above which a speaker knows what the listener loves.
const FRIENDLY: f32 = 25.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Remark {
    pub speech: SpeechId,
    pub topic: TopicId,
    pub tick: Tick,
}

impl World {
    /// The speaker draws a topic, and shows it for so many ticks.
    pub(super) fn raise_topic(&mut self, id: SimId, listener: SimId, speech: SpeechId, length: Tick) {
        let (roll, catalogue, speaker) = (self.roll(), &*self.catalogue, &self[id]);
        let knows = speaker.relation(listener).long > FRIENDLY;
        let appeal = |topic: TopicId| {
            let [own, other] =
                [speaker, &self[listener]].map(|sim| catalogue[topic].interest(&sim.person.traits));
            let own = own.map_or(1.0, |own| if own == Interest::Loves { KEEN } else { AVERSE });
            (topic, own * if knows && other == Some(Interest::Loves) { THOUGHTFUL } else { 1.0 })
        };
        let is_open = |&topic: &TopicId| {
            catalogue[speech].suits(&catalogue[topic])
                && self.holds(&catalogue[topic].when, speaker, Target::Sim(listener))
        };
        let topics: Vec<(TopicId, f32)> = catalogue.ids().filter(is_open).map(appeal).collect();
        let mut left = roll * topics.iter().map(|&(_, appeal)| appeal).sum::<f32>();
        let drawn = topics.iter().find(|(_, appeal)| {
            left -= appeal;
            left < 0.0
        });
        let (tick, topic) = (self.tick, drawn.or(topics.last()).map(|&(topic, _)| topic));
        self[id].saying = topic.map(|topic| Remark { speech, topic, tick });
        topic.into_iter().for_each(|topic| self.show(id, Picture::Topic(topic), length));
    }

    /// The listener takes in what the speaker has just said. Returns the rule that fired.
    pub(super) fn hear(&mut self, id: SimId, speaker: SimId, catalogue: &Catalogue) -> Option<RuleId> {
        let remark = self[speaker].saying.take()?;
        let fired = self.rule_for(remark, &self[speaker], &self[id]);
        let heard = &mut self[id].heard;
        if heard.len() >= MEMORY {
            heard.pop_front();
        }
        heard.push_back(remark);
        let rule = fired?;
        if catalogue[rule].shows.is_some() {
            self.show(id, Picture::Reply(rule), catalogue[remark.speech].pause.0);
        }
        self.happen(&catalogue[rule].then, id, Target::Sim(speaker), catalogue);
        fired
    }

    /// The most specific rule that matches.
    pub fn rule_for(&self, remark: Remark, speaker: &Sim, listener: &Sim) -> Option<RuleId> {
        let (catalogue, topic) = (&*self.catalogue, &self.catalogue[remark.topic]);
        let is_recent =
            |old: &Remark| remark.tick.saturating_sub(old.tick) < catalogue[remark.speech].stale.0;
        let is_same = |old: &&Remark| (old.speech, old.topic) == (remark.speech, remark.topic);
        let heard = listener.heard.iter().filter(is_same).any(is_recent);
        let interest = topic.interest(&listener.person.traits);
        let matches = |rule: &Rule| {
            rule.heard.is_none_or(|wanted| wanted == heard)
                && rule.interest.is_none_or(|wanted| Some(wanted) == interest)
                && self.holds(&rule.listener, listener, Target::Sim(speaker.id))
                && self.holds(&rule.speaker, speaker, Target::Sim(listener.id))
        };
        let traits = [&listener.person.traits[..], &speaker.person.traits];
        catalogue.rule_index.best(remark.speech, topic, traits, |rule| matches(&catalogue[rule]))
    }

    fn show(&mut self, id: SimId, picture: Picture, length: Tick) {
        self.think(id, picture, false);
        self[id].thought.iter_mut().for_each(|thought| thought.until = thought.since + length);
    }
}
