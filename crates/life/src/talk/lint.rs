//! Finds rules that tie, and rules that can never fire.

use super::index::{specificity, traits_in};
use crate::catalogue::{Catalogue, Condition, Conditions, Interest, Leaf, Rule, RuleId, SpeechId, Topic};

/// A line for each fault.
pub(crate) fn lint(catalogue: &Catalogue) -> Vec<String> {
    let leaves = catalogue.interactions.iter().flat_map(|interaction| interaction.leaves());
    let spoken =
        leaves.filter_map(|leaf| if let Leaf::Raise(speech, _) = leaf { Some(*speech) } else { None });
    let spoken: Vec<SpeechId> = spoken.collect();
    let line = |id: RuleId| {
        let fault = fault(id, &spoken, catalogue)?;
        Some(format!("{}: the rule `{}` {fault}", catalogue[id].place, catalogue.name(id)))
    };
    catalogue.ids().filter_map(line).collect()
}

fn fault(id: RuleId, spoken: &[SpeechId], catalogue: &Catalogue) -> Option<String> {
    let rule = &catalogue[id];
    if !spoken.contains(&rule.speech) {
        return Some(format!("can never fire, as no interaction says a `{}`", catalogue.name(rule.speech)));
    }
    let can_be_taken = |topic: &Topic| match rule.interest {
        Some(Interest::Loves) => !topic.loved.is_empty(),
        Some(Interest::Hates) => !topic.hated.is_empty(),
        None => true,
    };
    let topics = catalogue.topics.iter().filter(|topic| rule.about.is_none_or(|tag| topic.answers_to(tag)));
    let Some(topic) =
        topics.filter(|topic| can_be_taken(topic)).find(|topic| catalogue[rule.speech].suits(topic))
    else {
        return Some("can never fire, as no topic fits it".into());
    };
    if excludes(rule, rule, catalogue) {
        return Some("can never fire, as its conditions contradict each other".into());
    }

    let (own, traits) = (specificity(rule, catalogue), traits_of(rule));
    let tags = [rule.about, rule.about.map(|_| topic.subject)];
    let rivals = catalogue.rule_index.shelves(rule.speech, tags, [&traits[0], &traits[1]]).flatten();
    rivals.filter(|&&(_, other)| other != id).find_map(|(theirs, other)| {
        let (name, rival) = (catalogue.name(*other), &catalogue[*other]);
        if *theirs > own && implies(rule, rival) {
            return Some(format!("can never fire, as `{name}` outranks it wherever it matches"));
        }
        let is_tie =
            *theirs == own && *other < id && traits_of(rival) == traits && !excludes(rule, rival, catalogue);
        is_tie.then(|| format!("ties with `{name}`, which wins by coming first; give one a `rank`"))
    })
}

fn traits_of(rule: &Rule) -> [Vec<crate::catalogue::TraitId>; 2] {
    [&rule.listener, &rule.speaker].map(|conditions| traits_in(conditions).collect())
}

/// Whether `wider` matches wherever `rule` does, given that its input fits.
fn implies(rule: &Rule, wider: &Rule) -> bool {
    let covers = |own: &Conditions, wider: &Conditions| {
        wider.iter().all(|wider| own.iter().any(|own| narrows(own, wider)))
    };
    wider.heard.is_none_or(|_| wider.heard == rule.heard)
        && wider.interest.is_none_or(|_| wider.interest == rule.interest)
        && covers(&rule.listener, &wider.listener)
        && covers(&rule.speaker, &wider.speaker)
}

fn narrows(own: &Condition, wider: &Condition) -> bool {
    match (own, wider) {
        (Condition::Liking(own), Condition::Liking(wider))
        | (Condition::Lately(own), Condition::Lately(wider)) => {
            wider[0].0 <= own[0].0 && own[1].0 <= wider[1].0
        }
        (Condition::Emotion(own), Condition::Emotion(wider)) => {
            own.iter().all(|emotion| wider.contains(emotion))
        }
        _ => own == wider,
    }
}

/// Whether the two can be shown never to match at once.
fn excludes(a: &Rule, b: &Rule, catalogue: &Catalogue) -> bool {
    let any_clash =
        |a: &Conditions, b: &Conditions| a.iter().any(|a| b.iter().any(|b| clashes(a, b, catalogue)));
    a.heard.zip(b.heard).is_some_and(|(a, b)| a != b)
        || a.interest.zip(b.interest).is_some_and(|(a, b)| a != b)
        || any_clash(&a.listener, &b.listener)
        || any_clash(&a.speaker, &b.speaker)
}

fn clashes(a: &Condition, b: &Condition, catalogue: &Catalogue) -> bool {
    use Condition::{Above, Age, Below, Emotion, Guest, Lately, Liking, Not, Party, Trait};
    match (a, b) {
        (Liking(a), Liking(b)) | (Lately(a), Lately(b)) => a[0].0.max(b[0].0) > a[1].0.min(b[1].0),
        (Emotion(a), Emotion(b)) => !a.iter().any(|emotion| b.contains(emotion)),
        (Trait(a), Trait(b)) => catalogue.are_opposites(*a, *b),
        (Age(_), Age(_)) | (Guest(_), Guest(_)) | (Party(_), Party(_)) => a != b,
        (Below(under), Above(over)) | (Above(over), Below(under)) => {
            under.iter().any(|&(motive, most)| over.get(motive).is_some_and(|least| least >= most))
        }
        (Not(barred), other) | (other, Not(barred)) => barred.iter().all(|barred| narrows(other, barred)),
        _ => false,
    }
}
