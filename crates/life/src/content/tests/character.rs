//! Moodlets, emotion, and the motives that places and situations lend. Each scene is also played without its rule.

use super::*;
use crate::PhaseKind;
use crate::catalogue::{Id, MoodletId};

fn feel(world: &mut World, id: SimId, name: &str, minutes: u32) {
    let moodlet: (MoodletId, _) =
        (world.catalogue.id(name).unwrap(), world.tick + minutes * TICKS_PER_MINUTE);
    world.state.sims[id].moodlets.push(moodlet);
}

fn emotion(world: &World, id: SimId) -> &str {
    world.catalogue.name(world[id].emotion.state)
}

/// Each emotion that a Sim comes into, with the minute.
fn emotions(world: &mut World, id: SimId, minutes: u32) -> Vec<(u32, String)> {
    let mut states: Vec<(u32, String)> = Vec::new();
    for minute in 1..=minutes {
        world.pass(1);
        if states.last().is_none_or(|(_, last)| last != emotion(world, id)) {
            states.push((minute, emotion(world, id).to_owned()));
        }
    }
    states
}

/// The content in which a motive is never lent.
pub(super) fn without(motive: &str) -> Arc<Catalogue> {
    changed(|catalogue| {
        let motive = catalogue.id::<MotiveId>(motive).unwrap().index();
        (catalogue.motives[motive].more, catalogue.motives[motive].less) = Default::default();
    })
}

/// In how many of 12 seeds something comes about in a scene.
pub(super) fn tally(catalogue: &Arc<Catalogue>, scene: impl Fn(&mut World) -> bool) -> usize {
    (0..12).filter(|&seed| scene(&mut yard_of(catalogue.clone(), seed))).count()
}

#[test]
fn acting_in_character_gives_a_moodlet_that_lifts_the_mood_for_a_time() {
    let mut world = obedient_yard();
    let sims = [("traits = ['couch-potato']", 3), ("", 9)].map(|(person, x)| {
        let (sofa, id) = (world.buy("sofa", [x, 1], 0), world.cast(person, [x as f32, 4.0]));
        world.bid(id, "lounge", Target::Object(sofa));
        id
    });
    world.pass(40);
    let lead = |world: &World| world[sims[0]].mood - world[sims[1]].mood;
    assert_eq!(world.catalogue[world[sims[0]].moodlets[0].0].label, "Sunk in the cushions");
    assert!(world[sims[1]].moodlets.is_empty() && lead(&world) > 5.0);
    world.pass(120);
    assert!(world[sims[0]].moodlets.is_empty() && lead(&world) < 1.0);
}

#[test]
fn acting_against_character_is_resented() {
    let mut world = obedient_yard();
    let (tv, id) = (world.buy("tv", [3, 1], 0), world.cast("traits = ['technophobe']", [4.0, 5.0]));
    world.bid(id, "watch-tv", Target::Object(tv));
    world.pass(60);
    assert!(world.catalogue[world[id].moodlets[0].0].mood < 0.0);
}

#[test]
fn a_clumsy_sim_trips_a_slob_burps_and_a_vain_one_struts() {
    for (own, clip, kind) in [
        ("clumsy", "trip", PhaseKind::Play),
        ("slob", "burp", PhaseKind::Idle),
        ("vain", "strut", PhaseKind::Walk),
    ] {
        let shows = [format!("traits = ['{own}']"), String::new()].map(|person| {
            let mut world = obedient_yard();
            let id = world.cast(&person, [2.0, 5.0]);
            (0..20).any(|leg| {
                world.bid(id, "go-here", Target::Spot(Vec2::new(if leg % 2 == 0 { 28.0 } else { 2.0 }, 5.0)));
                world.within(30, |world| world.clip(id) == clip && world[id].phase.kind == kind)
            })
        });
        assert_eq!(shows, [true, false], "{own}");
    }
}

#[test]
fn only_a_computer_whizz_hacks_and_it_pays() {
    let mut world = obedient_yard();
    let computer = Target::Object(world.buy("computer", [3, 1], 0));
    let (whizz, other) = (world.cast("traits = ['computer-whizz']", [5.0, 5.0]), world.cast("", [7.0, 5.0]));
    let (hack, funds) = (world.choice("hack", computer), world.funds);
    assert_eq!([whizz, other].map(|id| world.menu(&world[id], computer).contains(&hack)), [true, false]);
    world.bid(whizz, "hack", computer);
    world.pass(60);
    assert_eq!(world.funds - funds, 60);
}

#[test]
fn anger_rises_and_falls_through_annoyance_and_outlasts_its_cause() {
    let mut world = obedient_yard();
    let id = world.cast("", [5.0, 5.0]);
    feel(&mut world, id, "insulted", 10);
    let expected = [(1, "annoyed"), (2, "angry"), (34, "annoyed"), (64, "calm")];
    assert_eq!(emotions(&mut world, id, 90), expected.map(|(minute, name)| (minute, name.to_owned())));

    let mut world = yard_of(changed(|catalogue| catalogue.feelings.transitions.clear()), 0);
    let id = world.cast("", [5.0, 5.0]);
    feel(&mut world, id, "insulted", 10);
    assert_eq!(emotions(&mut world, id, 90).len(), 1);
}

#[test]
fn a_scare_takes_a_confident_sim_through_worry_to_fright_even_when_it_is_angered_too() {
    let mut world = obedient_yard();
    let (id, rogue) = (world.cast("", [5.0, 5.0]), world.cast("", [7.0, 5.0]));
    feel(&mut world, id, "pumped", 200);
    world.bid(rogue, "scare", Target::Sim(id));
    world.until(20, |world| world.done(rogue, "scare") == 1);
    assert_eq!(emotion(&world, id), "confident");
    feel(&mut world, id, "insulted", 30);
    let states: Vec<_> = emotions(&mut world, id, 100).into_iter().map(|(_, name)| name).collect();
    assert_eq!(states, ["worried", "frightened", "worried", "calm", "confident"]);
}

#[test]
fn emotion_shows_in_speed_and_skill() {
    let [calm, sad] = [None, Some("bereaved")].map(|moodlet| {
        let mut world = obedient_yard();
        let computer = world.buy("computer", [27, 1], 0);
        let (id, funds) = (world.cast("traits = ['computer-whizz']", [2.0, 5.0]), world.funds);
        moodlet.into_iter().for_each(|name| feel(&mut world, id, name, 500));
        world.pass(2);
        world.bid(id, "hack", Target::Object(computer));
        world.until(120, |world| world.done(id, "hack") == 1);
        (world.tick, world.funds - funds)
    });
    assert!(sad.0 > calm.0 + 30 && sad.1 == 48 && calm.1 == 60, "{calm:?} {sad:?}");
}

#[test]
fn a_gym_lends_the_wish_to_exercise() {
    let exercises = |sort: &'static str| {
        move |world: &mut World| {
            world.state.lot.tags = vec![world.catalogue.id(sort).unwrap()];
            [("weights", 3), ("pinball", 6)].into_iter().for_each(|(name, x)| _ = world.buy(name, [x, 1], 0));
            let id = world.cast("", [5.0, 5.0]);
            world.set(id, "fun", 0.0);
            world.first(id) != "play-pinball"
        }
    };
    let counts = [(plain(), "gym"), (plain(), "home"), (without("be-in-the-gym"), "gym")];
    assert_eq!(counts.map(|(catalogue, sort)| tally(&catalogue, exercises(sort))), [12, 0, 0]);
}

#[test]
fn a_writer_works_while_on_the_clock_and_the_motive_is_taken_back() {
    let works = |world: &mut World| {
        [("computer", 3), ("pinball", 6)].into_iter().for_each(|(name, x)| _ = world.buy(name, [x, 1], 0));
        let id = world.cast("career = 'writer'", [5.0, 5.0]);
        assert!(world[id].level(world.motive("work")).is_some());
        world.pass(240);
        assert!(world[id].level(world.motive("work")).is_none());
        world.done(id, "work-from-home") >= 2
    };
    assert_eq!([plain(), without("work")].map(|catalogue| tally(&catalogue, works)), [12, 0]);
}

#[test]
fn a_picnic_draws_friends_and_puts_off_strangers_and_an_inappropriate_sim_does_the_opposite() {
    let joins = |catalogue: Arc<Catalogue>, person: &str, liking: f32, boredom: f32| {
        tally(&catalogue, |world| {
            let host = world.cast("", [15.0, 10.0]);
            let id = world.cast(person, [15.0, 4.0]);
            feelings::acquaint(&mut world.state.sims, host, id, liking);
            world.state.autonomy = 0.0;
            world.bid(host, "lay-picnic", Target::Own);
            world.until(30, |world| world.count("picnic") == 1);
            world.bid(host, "go-here", Target::Spot(Vec2::ONE));
            world.bid(host, "go-here", Target::Spot(Vec2::new(29.0, 1.0)));
            world.pass(6);
            world.set(id, "fun", boredom);
            world.state.autonomy = 1.0;
            world.within(25, |world| world.doing(id) == "picnic")
        })
    };
    let odd = "traits = ['inappropriate']";
    // A friend comes even when content, and a stranger stays away even when bored.
    assert!(joins(plain(), "", 60.0, 100.0) >= 10);
    assert_eq!(joins(plain(), "", 0.0, -100.0), 0);
    assert_eq!(joins(plain(), odd, 60.0, -100.0), 0);
    assert!(joins(plain(), odd, 0.0, 100.0) >= 10);
    assert!(joins(without("keep-away"), "", 0.0, -100.0) >= 6);
}
