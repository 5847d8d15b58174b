//! Conversation: which rule fires, what the loader says of rules, and what comes of it.

use std::collections::BTreeSet;

use super::*;
use crate::catalogue::{RuleId, TopicId, TraitId};
use crate::sim::Picture;
use crate::talk::{Remark, rule_for};

/// A plain speaker, and a listener with these traits and this liking for it.
fn pair(catalogue: Arc<Catalogue>, traits: &str, liking: f32) -> (World, SimId, SimId) {
    let mut world = yard_of(catalogue, 3);
    world.state.autonomy = 0.0;
    let (speaker, listener) =
        (world.cast("", [4.0, 4.0]), world.cast(&format!("traits = [{traits}]"), [6.0, 4.0]));
    feelings::acquaint(&mut world.state.sims, speaker, listener, liking);
    (world, speaker, listener)
}

impl World {
    fn remark(&self, speech: &str, topic: &str) -> Remark {
        let (speech, topic) = (self.catalogue.id(speech).unwrap(), self.catalogue.id(topic).unwrap());
        Remark { speech, topic, tick: self.tick }
    }

    /// The rule by which the second Sim would take the first one's joke.
    fn reception(&self, topic: &str) -> &str {
        self.catalogue
            .name(rule_for(self, self.remark("joke", topic), &self[SimId(0)], &self[SimId(1)]).unwrap())
    }
}

#[test]
fn one_joke_amuses_the_humorous_offends_an_enemy_and_bores_one_who_has_just_heard_it() {
    assert_eq!(pair(plain(), "", 0.0).0.reception("fish"), "a-chuckle");
    assert_eq!(pair(plain(), "'humorous'", -50.0).0.reception("fish"), "offends-an-enemy");
    let (mut world, _, listener) = pair(plain(), "'humorous'", 0.0);
    assert_eq!(world.reception("fish"), "in-stitches");
    let told = world.remark("joke", "fish");
    world.state.sims[listener].heard.push_back(told);
    assert_eq!((world.reception("fish"), world.reception("birds")), ("heard-that-one", "in-stitches"));
    world.state.tick += world.catalogue[told.speech].stale.0;
    assert_eq!(world.reception("fish"), "in-stitches");
}

#[test]
fn more_conditions_win_then_the_earlier_trait_and_a_rank_overrides_both() {
    assert_eq!(pair(plain(), "'humorous', 'proper'", 0.0).0.reception("plumbing"), "scandalised");
    assert_eq!(pair(plain(), "'grumpy', 'humorous'", 0.0).0.reception("fish"), "bah");
    assert_eq!(pair(plain(), "'humorous', 'grumpy'", 0.0).0.reception("fish"), "in-stitches");
    let ranked = modded("rules.decree = { say = 'joke', about = 'plumbing', rank = 9, reply = 'shrug' }");
    assert_eq!(pair(ranked, "'proper'", -50.0).0.reception("plumbing"), "decree");
}

#[test]
fn a_joke_is_acted_out_and_its_rule_moves_the_short_term_at_once_and_the_long_term_slowly() {
    let outcome = |catalogue| {
        let (mut world, speaker, listener) = pair(catalogue, "'humorous'", 0.0);
        world.bid(speaker, "tell-joke", Target::Sim(listener));
        world.until(20, |world| world.clip(speaker) == "joke");
        assert!(matches!(world[speaker].thought.unwrap().picture, Picture::Topic(_)));
        world.until(20, |world| !world[listener].heard.is_empty());
        assert_eq!(world.clip(listener), "laugh");
        let Picture::Reply(rule) = world[listener].thought.unwrap().picture else { panic!() };
        let (rule, at_once) = (world.catalogue.name(rule).to_owned(), world[listener].relation(speaker));
        world.pass(300);
        (rule, at_once, world[listener].relation(speaker))
    };
    let (rule, at_once, later) = outcome(plain());
    assert_eq!((&*rule, at_once.short, at_once.long), ("in-stitches", 10.0, 0.0));
    assert!(later.long > 0.0 && later.long < later.short && later.short < at_once.short);
    let without = modded("rules.in-stitches = { say = 'tale', about = 'fish', reply = 'shrug' }");
    assert!(outcome(without).1.short < at_once.short);
}

#[test]
fn a_sim_talks_most_of_what_it_loves() {
    let share_of_sport = |traits: &str| {
        let (mut world, listener, speaker) = pair(plain(), traits, 0.0);
        let (sport, mut count) = (world.catalogue.id("sport").unwrap(), 0);
        for _ in 0..60 {
            world.bid(speaker, "chat", Target::Sim(listener));
            world.until(30, |world| world[speaker].saying.is_some_and(|remark| remark.tick == world.tick));
            count += usize::from(world.catalogue[world[speaker].saying.unwrap().topic].subject == sport);
            world.apply(Command::Cancel { sim: speaker, queued: None }).unwrap();
        }
        count
    };
    assert!(share_of_sport("'athletic'") > 2 * share_of_sport("'lazy'").max(5));
}

#[test]
fn the_built_in_rules_all_differ_and_none_ties_or_is_dead() {
    let catalogue = plain();
    assert_eq!(catalogue.warnings, [""; 0]);
    let outcomes: BTreeSet<_> =
        catalogue.rules.iter().map(|rule| format!("{:?}", (&rule.reply, &rule.shows, &rule.then))).collect();
    assert!(outcomes.len() >= 200 && outcomes.len() == catalogue.rules.len(), "{}", outcomes.len());
    let topics: BTreeSet<_> = catalogue
        .topics
        .iter()
        .map(|topic| format!("{:?}", (topic.subject, &topic.loved, &topic.hated, &topic.when)))
        .collect();
    assert!(topics.len() >= 100, "{}", topics.len());
    let pictures = catalogue
        .topics
        .iter()
        .map(|topic| &topic.picture)
        .chain(catalogue.rules.iter().flat_map(|rule| &rule.shows));
    for picture in pictures {
        assert!(crate::content::library().unwrap().names().any(|name| name == picture), "{picture}");
    }
}

#[test]
fn the_loader_reports_ties_and_rules_that_can_never_fire() {
    let cases = [
        ("say = 'joke', listener = { trait = 'humorous' }", "ties with `in-stitches`"),
        ("say = 'gossip', listener = { liking = [50, 70] }, rank = 0", "ties with `thick-as-thieves`"),
        (
            "say = 'joke', about = 'fish', listener = { liking = [-90, -60] }",
            "`offends-an-enemy` outranks it",
        ),
        ("say = 'joke', listener = { liking = [50, 10] }", "contradict"),
        ("say = 'joke', listener = { age = 'child', not = { age = 'child' } }", "contradict"),
        ("say = 'secret', about = 'fish'", "no topic fits"),
        ("say = 'mumble'", "no interaction says"),
    ];
    for (rule, fault) in cases {
        let text = format!(
            "speech.mumble = {{ stale = 1, pause = 1, waits = 'idle' }}\nrules.new = {{ {rule}, reply = 'shrug' }}"
        );
        let warnings = &modded(&text).warnings;
        let is_told = |warning: &String| {
            warning.starts_with("test.toml, line 3: the rule `new`") && warning.contains(fault)
        };
        assert!(warnings.iter().any(is_told), "{rule}: {warnings:?}");
    }
}

#[test]
fn a_remark_looks_at_no_more_rules_among_thousands_about_other_topics_and_traits() {
    let base = plain();
    let mut text = String::new();
    for topic in base.ids::<TopicId>().map(|id| base.name(id)) {
        for own in base.ids::<TraitId>().map(|id| base.name(id)).take(20) {
            text += &format!(
                "rules.{topic}-{own} = {{ say = 'joke', about = '{topic}', listener.trait = '{own}', reply = 'shrug' }}\n"
            );
        }
    }
    let looked_at = |catalogue: Arc<Catalogue>| {
        let (world, ..) = pair(catalogue.clone(), "'humorous', 'proper'", 0.0);
        let (remark, mut seen) = (world.remark("joke", "fish"), Vec::<RuleId>::new());
        let traits = [&world[SimId(1)].person.traits[..], &[]];
        catalogue.rule_index.best(remark.speech, &catalogue[remark.topic], traits, |rule| {
            seen.push(rule);
            false
        });
        seen.len()
    };
    let many = modded(&text);
    assert!(many.rules.len() > 2000);
    assert_eq!(looked_at(many), looked_at(base));
}

#[test]
fn a_strong_new_feeling_is_a_moment_and_an_old_or_slight_one_is_not() {
    let (mut world, speaker, listener) = pair(plain(), "", 0.0);
    let start = world.tick;
    world.bid(speaker, "chat", Target::Sim(listener));
    world.pass(25);
    assert_eq!(world.moment(start), None);
    world.bid(speaker, "scare", Target::Sim(listener));
    world.until(20, |world| world.moment(start).is_some());
    assert_eq!(world.moment(start).unwrap().sim, listener);
    assert_eq!(world.moment(world.tick), None);
}
