//! Meals for all, talk in groups, games for two, and a restaurant's staff.

use std::collections::BTreeSet;

use super::*;
use crate::sim::Picture;
use crate::{Venue, offer};

fn find(world: &World, name: &str) -> Target {
    Target::Object(world.lot.objects().iter().find(|it| world.catalogue.name(it.kind) == name).unwrap().id)
}

#[test]
fn one_cooks_for_all_and_they_eat_and_talk_at_one_table() {
    let mut world = cottage(0);
    world.state.tick = time::hours(5.0 * 24.0 + 18.0);
    let all = [0, 1, 2, 3].map(SimId);
    for id in all {
        world.content(id);
        world.set(id, "hunger", 15.0);
    }
    world.bid(all[0], "cook-for-all", find(&world, "fridge"));
    let (mut most, mut speakers, mut reactions) = (0, BTreeSet::new(), 0);
    world.until(180, |world| {
        most = most.max(world.present().filter(|sim| world.clip(sim.id) == "eat").count());
        let showing = |is: fn(Picture) -> bool| {
            world
                .present()
                .filter(move |sim| sim.phase.chats && sim.thought.is_some_and(|thought| is(thought.picture)))
        };
        speakers.extend(showing(|picture| matches!(picture, Picture::Topic(_))).map(|sim| sim.id));
        reactions = reactions.max(
            world.present().filter(|sim| sim.aside.as_ref().is_some_and(|it| it.clip.is_some())).count(),
        );
        world.residents().all(|sim| sim.tally.meals == 1)
    });
    assert!(most == 4 && speakers.len() >= 2 && reactions >= 2, "{most} {speakers:?} {reactions}");
    assert!(world.residents().all(|sim| sim.tally.shared_meals == 1));
    assert!(all[1..].iter().all(|&id| world.done(id, "cook") + world.done(id, "quick-meal") == 0));
}

#[test]
fn a_meal_eaten_alone_is_not_shared() {
    let mut world = obedient_yard();
    let meals = [5.0, 25.0].map(|x| (world.cast("", [x, 6.0]), world.litter("meal", [x, 5.0])));
    meals.iter().for_each(|&(id, meal)| world.bid(id, "dine", Target::Object(meal)));
    world.pass(40);
    assert!(world.residents().all(|sim| (sim.tally.meals, sim.tally.shared_meals) == (1, 0)));
}

#[test]
fn a_third_and_a_fourth_join_a_long_talk_and_stand_in_a_ring() {
    let mut world = obedient_yard();
    let all = [8.0, 10.0, 12.0, 6.0].map(|x| world.cast("", [x, 6.0]));
    world.bid(all[0], "catch-up", Target::Sim(all[1]));
    world.until(10, |world| world[all[0]].phase.chats);
    world.bid(all[2], "join-in", Target::Sim(all[0]));
    world.bid(all[3], "join-in", Target::Sim(all[1]));
    world.until(15, |world| world.view().circle(&world.sims, &world[all[3]]).count() == 3);
    for (index, &id) in all.iter().enumerate() {
        let gaps = all[..index].iter().map(|&other| world[id].position.distance(world[other].position));
        assert!(gaps.clone().all(|gap| (0.7..2.2).contains(&gap)), "{:?}", gaps.collect::<Vec<_>>());
    }
    world.until(40, |world| world.present().all(|sim| sim.act.is_none()));
    assert!(all.iter().filter(|&&id| !world[id].heard.is_empty()).count() >= 3);
}

#[test]
fn chess_asks_for_a_partner_and_ends_when_that_one_leaves() {
    let mut world = obedient_yard();
    let chess = Target::Object(world.buy("chess", [5, 3], 0));
    let asker = world.cast("", [8.0, 8.0]);
    let offer = offer::Offer::bare(world.choice("play-chess", chess));
    assert_eq!(offer::locate(&world, &world[asker], offer), Err(offer::Refusal::Alone));
    let [enemy, friend] = [9.0, 14.0].map(|x| world.cast("", [x, 6.0]));
    feelings::acquaint(&mut world.state.sims, asker, enemy, -50.0);
    world.bid(asker, "play-chess", chess);
    world.until(30, |world| world.clip(asker) == "chess");
    world.pass(1);
    assert_eq!((world.clip(friend), world[friend].act.as_ref().unwrap().asked_by), ("chess", Some(asker)));
    world.apply(Command::Cancel { sim: friend, queued: None }).unwrap();
    world.until(2, |world| world[asker].act.is_none());
}

#[test]
fn a_waiter_in_uniform_brings_the_meal_and_townspeople_have_bodies_of_their_own() {
    let mut world = cottage(0);
    world.state.tick = time::hours(5.0 * 24.0 + 11.0);
    world.apply(Command::Travel(Venue::Place(0))).unwrap();
    let mut served = 0;
    world.within(180, |world| {
        let is_serving = |sim: &&crate::Sim| world.doing(sim.id) == "serve" && world.clip(sim.id) == "put";
        for waiter in world.present().filter(is_serving).filter(|sim| sim.phase.start == world.tick) {
            let diner = &world[waiter.choice().unwrap().target.sim().unwrap()];
            assert!(!waiter.resident && &*waiter.outfit == "work" && world.holding(waiter.id) == "meal");
            assert!(diner.held.is_none() && world.whereabouts(diner).distance(waiter.position) < 1.4);
            served += 1;
        }
        false
    });
    assert!(served >= 8 && world.sims.iter().any(|sim| world.done(sim.id, "cook-orders") > 0), "{served}");
    let townspeople = || world.sims.iter().skip(7).map(|sim| &sim.person);
    let heights: BTreeSet<u32> =
        townspeople().map(|person| (person.physique.height * 100.0) as u32).collect();
    let looks: BTreeSet<&String> = townspeople().map(|person| &person.look.body).collect();
    assert!(heights.len() >= 6 && looks.len() == townspeople().count(), "{heights:?}");
}

#[test]
fn a_cook_who_sits_down_is_said_to_eat_and_a_stove_that_is_wiped_stays_off() {
    let mut world = obedient_yard();
    let [fridge, stove] = [("fridge", [3, 1]), ("stove", [5, 1])].map(|(kind, at)| world.buy(kind, at, 0));
    let cook = world.cast("", [4.0, 4.0]);
    let mut seen = |name: &str, object| {
        world.state.lot.object_mut(stove).unwrap().dirt = 90.0;
        world.bid(cook, name, Target::Object(object));
        let look = |_| {
            world.step();
            (world.sentence(&world[cook]), world.is_in_use(stove), world.is_switched_on(stove))
        };
        (0..900).map(look).collect::<BTreeSet<_>>()
    };
    let wiping = seen("wipe", stove);
    assert!(wiping.iter().any(|it| it.1) && wiping.iter().all(|it| !it.2), "{wiping:?}");
    let cooking = seen("cook", fridge);
    assert!(cooking.contains(&("Sim 0 is cooking a meal".into(), true, true)), "{cooking:?}");
    assert!(cooking.iter().any(|it| it.0 == "Sim 0 is eating"), "{cooking:?}");
}

#[test]
fn every_act_reads_as_a_sentence() {
    let mut world = obedient_yard();
    let (toilet, [a, b]) = (world.buy("toilet", [3, 1], 0), [5.0, 7.0].map(|x| world.cast("", [x, 5.0])));
    assert_eq!(world.sentence(&world[a]), "Sim 0 is wondering what to do");
    world.bid(a, "hug", Target::Sim(b));
    world.step();
    for sentence in ["Sim 0 is going to hug Sim 1", "Sim 0 is hugging Sim 1"] {
        let is_said = |world: &World| [a, b].map(|id| world.sentence(&world[id])) == [sentence; 2];
        assert!(
            (0..100).any(|_| is_said(&world) || {
                world.step();
                false
            }),
            "{sentence}"
        );
    }
    assert_eq!(world.phrase(world.choice("use-toilet", Target::Object(toilet))), "use the toilet");
    assert_eq!(world.phrase(world.choice("chat", Target::Sim(b))), "chat with Sim 1");
}
