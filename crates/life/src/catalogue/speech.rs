//! Conversation: what Sims talk about, the ways in which they say it, and the rules for how it is taken.

use serde::Deserialize;

use super::names::{SpeechId, Tag, TraitId};
use super::rules::{Conditions, Effects};
use super::step::ClipName;
use super::values::Minutes;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Topic {
    pub label: String,
    /// The model in the speaker's bubble.
    pub picture: String,
    /// Rules and ways of speaking may name this in place of the topic.
    pub subject: Tag,
    /// The traits that love it, and those that hate it.
    #[serde(default)]
    pub loved: Vec<TraitId>,
    #[serde(default)]
    pub hated: Vec<TraitId>,
    /// Who may raise it, and when.
    #[serde(default)]
    pub when: Conditions,
    /// Its own name.
    #[serde(skip)]
    pub tag: Option<Tag>,
}

/// A way of saying something: a joke, a boast.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Speech {
    /// The subjects that it suits. Left out, any does.
    #[serde(default)]
    pub subjects: Vec<Tag>,
    /// How long a listener remembers having heard a topic said this way.
    pub stale: Minutes,
    /// How long the listener's reply lasts, and what the speaker plays meanwhile.
    pub pause: Minutes,
    pub waits: ClipName,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Interest {
    Loves,
    Hates,
}

/// An input, conditions and an outcome. Of those that match a remark, only the most specific fires.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    #[serde(rename = "say")]
    pub speech: SpeechId,
    /// A topic or a subject.
    pub about: Option<Tag>,

    /// The listener's, in the topic.
    pub interest: Option<Interest>,
    /// Whether the listener has just heard this.
    pub heard: Option<bool>,
    /// Each with the other as the target.
    #[serde(default)]
    pub listener: Conditions,
    #[serde(default)]
    pub speaker: Conditions,
    /// Counts in place of the number of its conditions.
    pub rank: Option<u16>,

    /// The listener's clip, and the model in its bubble.
    pub reply: ClipName,
    pub shows: Option<String>,
    /// They happen to the listener, with the speaker as the partner.
    #[serde(default)]
    pub then: Effects,

    /// Its file and line.
    #[serde(skip)]
    pub place: String,
}

impl Topic {
    /// The earlier of a Sim's traits decides.
    pub fn interest(&self, traits: &[TraitId]) -> Option<Interest> {
        let of = |own: &TraitId| {
            let loves = self.loved.contains(own).then_some(Interest::Loves);
            loves.or(self.hated.contains(own).then_some(Interest::Hates))
        };
        traits.iter().find_map(of)
    }

    pub fn answers_to(&self, tag: Tag) -> bool {
        self.subject == tag || self.tag == Some(tag)
    }
}

impl Speech {
    pub fn suits(&self, topic: &Topic) -> bool {
        self.subjects.is_empty() || self.subjects.iter().any(|&tag| topic.answers_to(tag))
    }
}
