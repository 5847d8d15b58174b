//! Rules, shelved by their input and their traits. A remark looks only at the shelves of its own way of speaking,
//! topic and Sims, so rules about anything else cost it nothing.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::catalogue::{Catalogue, Condition, Conditions, Rule, RuleId, SpeechId, Tag, Topic, TraitId};

/// The greater wins. The rank or the number of conditions counts first, and then how telling each of them is.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Specificity(u16, Vec<u8>);

/// The listener's and the speaker's.
type Traits = [Option<TraitId>; 2];
/// The most specific first.
pub(super) type Shelf = Vec<(Specificity, RuleId)>;

#[derive(Clone, Debug, Default)]
pub struct RuleIndex(BTreeMap<(SpeechId, Option<Tag>), BTreeMap<Traits, Shelf>>);

impl RuleIndex {
    pub fn new(catalogue: &Catalogue) -> Self {
        let mut index = Self::default();
        for (id, rule) in catalogue.ids().zip(&catalogue.rules) {
            let traits = [&rule.listener, &rule.speaker].map(|conditions| traits_in(conditions).next());
            let shelf = index.0.entry((rule.speech, rule.about)).or_default().entry(traits).or_default();
            shelf.push((specificity(rule, catalogue), id));
        }
        for shelf in index.0.values_mut().flat_map(BTreeMap::values_mut) {
            shelf.sort_by(|a, b| b.0.cmp(&a.0));
        }
        index
    }

    /// The most specific rule that `matches`. Among equals, the listener's earlier trait decides, then the
    /// speaker's, and last the order of the files.
    pub fn best(
        &self,
        speech: SpeechId,
        topic: &Topic,
        traits: [&[TraitId]; 2],
        mut matches: impl FnMut(RuleId) -> bool,
    ) -> Option<RuleId> {
        let shelves = self.shelves(speech, [topic.tag, Some(topic.subject)], traits);
        let firsts = shelves.filter_map(|shelf| shelf.iter().find(|&&(_, rule)| matches(rule)));
        firsts.min_by_key(|(specificity, _)| Reverse(specificity)).map(|&(_, rule)| rule)
    }

    /// Those whose rules ask for no more than these tags and traits.
    pub(super) fn shelves<'a>(
        &'a self,
        speech: SpeechId,
        tags: [Option<Tag>; 2],
        [listener, speaker]: [&'a [TraitId]; 2],
    ) -> impl Iterator<Item = &'a Shelf> {
        let or_none = |traits: &'a [TraitId]| traits.iter().copied().map(Some).chain([None]);
        let tags = tags.into_iter().flatten().map(Some).chain([None]);
        let cases = tags.filter_map(move |tag| self.0.get(&(speech, tag)));
        cases.flat_map(move |case| {
            or_none(listener)
                .flat_map(move |own| or_none(speaker).filter_map(move |other| case.get(&[own, other])))
        })
    }
}

pub(super) fn traits_in(conditions: &Conditions) -> impl Iterator<Item = TraitId> {
    conditions
        .iter()
        .filter_map(|condition| if let Condition::Trait(own) = condition { Some(*own) } else { None })
}

pub(super) fn specificity(rule: &Rule, catalogue: &Catalogue) -> Specificity {
    let is_topic = |tag: Tag| catalogue.topics.iter().any(|topic| topic.tag == Some(tag));
    let inputs = [
        rule.heard.map(|_| 40),
        rule.about.map(|tag| if is_topic(tag) { 15 } else { 5 }),
        rule.interest.map(|_| 14),
    ];
    // The listener's own state tells more than the speaker's.
    let listener = rule.listener.iter().map(|condition| 2 * weight(condition) + 1);
    let speaker = rule.speaker.iter().map(|condition| 2 * weight(condition));
    let mut weights: Vec<u8> = inputs.into_iter().flatten().chain(listener).chain(speaker).collect();
    weights.sort_by_key(|&weight| Reverse(weight));
    Specificity(rule.rank.unwrap_or(weights.len() as u16), weights)
}

/// What is passing tells more than what is lasting, and what is between the two most of all.
fn weight(condition: &Condition) -> u8 {
    match condition {
        Condition::Liking(_) => 16,
        Condition::Lately(_) => 15,
        Condition::Emotion(_) => 14,
        Condition::Moodlet(_) => 13,
        Condition::Below(_) => 12,
        Condition::Trait(_) => 10,
        Condition::Age(_) => 9,
        Condition::Guest(_) => 6,
        Condition::Party(_) => 5,
        Condition::Personality(_) => 4,
        Condition::Hours(_) => 3,
        _ => 1,
    }
}
