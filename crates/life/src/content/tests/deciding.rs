//! What a Sim chooses, and why.

use std::collections::BTreeSet;

use super::*;
use crate::Presence;
use crate::offer::Refusal;

/// All that a Sim does first in a scene, over 20 seeds.
fn firsts(scene: impl Fn(&mut World) -> SimId) -> BTreeSet<String> {
    let first = |seed| {
        let mut world = yard(seed);
        let id = scene(&mut world);
        world.first(id)
    };
    (0..20).map(first).collect()
}

fn is_among(chosen: &BTreeSet<String>, expected: &[&str]) -> bool {
    chosen.iter().all(|name| expected.contains(&name.as_str()))
}

fn amenities(world: &mut World) {
    for (name, x) in [("fridge", 2), ("stove", 3), ("toilet", 5), ("shower", 7), ("bed", 9), ("pinball", 12)]
    {
        world.buy(name, [x, 1], 0);
    }
}

#[test]
fn starving_bored_and_lonely_eats() {
    let chosen = firsts(|world| {
        amenities(world);
        let id = world.cast("", [12.5, 4.5]);
        world.cast("", [14.0, 4.5]);
        [("hunger", -85.0), ("fun", -100.0), ("social", -100.0)]
            .into_iter()
            .for_each(|(name, level)| world.set(id, name, level));
        id
    });
    assert!(is_among(&chosen, &["cook", "quick-meal"]), "{chosen:?}");
}

#[test]
fn each_desperate_bodily_need_outranks_boredom_and_hunger_outranks_them_all() {
    let remedies = [("bladder", "use-toilet"), ("hygiene", "take-shower"), ("energy", "sleep")];
    let scene = |world: &mut World, needs: &[&str]| {
        amenities(world);
        let id = world.cast("", [12.5, 4.5]);
        needs.iter().for_each(|need| world.set(id, need, -98.0));
        id
    };
    for (need, remedy) in remedies {
        assert!(is_among(&firsts(|world| scene(world, &[need, "fun"])), &[remedy]), "{need}");
    }
    let chosen = firsts(|world| {
        world.state.tick = time::hours(26.0);
        scene(world, &["hunger", "bladder", "hygiene", "energy"])
    });
    assert!(is_among(&chosen, &["cook", "quick-meal"]), "{chosen:?}");
}

#[test]
fn a_full_body_wants_nothing_and_a_full_fun_bar_still_attracts() {
    let chosen = firsts(|world| {
        amenities(world);
        world.cast("", [12.5, 4.5])
    });
    assert!(is_among(&chosen, &["play-pinball"]), "{chosen:?}");
}

#[test]
fn with_nothing_pressing_a_sim_seeks_company() {
    for seed in 0..20 {
        let mut world = yard(seed);
        amenities(&mut world);
        let (id, other) = (world.cast("", [12.5, 4.5]), world.cast("", [16.0, 4.5]));
        world.first(id);
        assert_eq!(world[id].partner(), Some(other));
    }
}

#[test]
fn fun_social_and_comfort_pull_harder_on_a_happy_sim() {
    let mut world = yard(0);
    let id = world.cast("", [5.0, 5.0]);
    for (name, rises) in [("fun", true), ("social", true), ("comfort", true), ("hunger", false)] {
        world.set(id, name, 0.0);
        let [sad, happy] = [-50.0, 50.0].map(|mood| {
            world.state.sims[id].mood = mood;
            crate::offer::urgency(&world, &world[id], world.motive(name))
        });
        assert_eq!(happy > sad, rises, "{name}");
    }
}

#[test]
fn motives_decay_at_their_own_rates_and_make_the_mood() {
    let mut world = obedient_yard();
    let id = world.cast("", [5.0, 5.0]);
    world.pass(1);
    let fresh = world[id].mood;
    world.pass(239);
    for (name, lost) in [("hunger", 44.0), ("hygiene", 20.0), ("energy", 32.0), ("social", 24.0)] {
        assert!((world.level(id, name) - (100.0 - lost)).abs() < 0.1, "{name}");
    }
    assert!(world[id].mood < fresh - 25.0);
}

#[test]
fn eating_drains_the_bladder() {
    let mut world = obedient_yard();
    let meal = world.litter("meal", [5.0, 5.0]);
    let (eater, other) = (world.cast("", [5.0, 6.0]), world.cast("", [9.0, 6.0]));
    world.bid(eater, "dine", Target::Object(meal));
    world.pass(30);
    assert!(world.level(eater, "bladder") < world.level(other, "bladder") - 8.0);
}

#[test]
fn mess_lowers_room_only_in_its_own_room_and_a_neat_sim_clears_it() {
    let mut world = obedient_yard();
    world.enclose([1, 1, 6, 6]);
    world.enclose([6, 1, 11, 6]);
    let (inside, next_door) = (world.cast("personality.neat = 1", [3.0, 3.0]), world.cast("", [8.0, 3.0]));
    for x in [2.0, 4.0] {
        world.litter("puddle", [x, 2.0]);
    }
    world.pass(90);
    assert!(world.level(inside, "room") < -40.0 && world.level(next_door, "room") > 0.0);
    world.state.autonomy = 1.0;
    world.until(60, |world| world.count("puddle") == 0);
}

#[test]
fn a_serious_sim_reads_where_a_playful_one_plays_pinball() {
    for (playful, pastime) in [(-0.9, "read"), (0.9, "play-pinball")] {
        let chosen = firsts(|world| {
            world.buy("bookshelf", [4, 2], 0);
            world.buy("pinball", [8, 1], 0);
            let id = world.cast(&format!("personality.playful = {playful}"), [6.5, 5.0]);
            world.set(id, "fun", -30.0);
            id
        });
        assert!(is_among(&chosen, &[pastime]), "{chosen:?}");
    }
}

fn targets(need: &str, scene: impl Fn(&mut World)) -> BTreeSet<ObjectId> {
    let target = |seed| {
        let mut world = yard(seed);
        scene(&mut world);
        let id = world.cast("", [15.5, 3.5]);
        world.set(id, need, -50.0);
        world.first(id);
        world[id].act.as_ref().unwrap().choice.target.object().unwrap()
    };
    (0..20).map(target).collect()
}

#[test]
fn the_fridge_that_is_nearer_by_route_wins() {
    let fridges = |world: &mut World| {
        world.buy("fridge", [13, 1], 0);
        world.buy("fridge", [28, 1], 0);
    };
    assert_eq!(targets("hunger", fridges), [ObjectId(0)].into());
    let walled = targets("hunger", |world| {
        world.buy("fridge", [13, 1], 0);
        world.buy("fridge", [20, 1], 0);
        world.raise([15, 0, 15, 11], Wall::Plain);
    });
    assert_eq!(walled, [ObjectId(1)].into());
}

#[test]
fn which_of_two_toilets_is_left_to_chance() {
    let used = targets("bladder", |world| {
        world.buy("toilet", [12, 1], 0);
        world.buy("toilet", [19, 1], 0);
    });
    assert_eq!(used.len(), 2);
}

#[test]
fn two_sims_never_share_a_toilet() {
    let mut world = yard(0);
    let toilet = world.buy("toilet", [5, 1], 0);
    let sims = [3.0, 5.0, 7.0].map(|x| world.cast("", [x, 5.0]));
    sims.iter().for_each(|&id| world.set(id, "bladder", -55.0));
    world.until(150, |world| {
        assert!(
            sims.iter().filter(|&&id| world[id].claims().any(|place| place.object == toilet)).count() <= 1
        );
        sims.iter().all(|&id| world.done(id, "use-toilet") == 1)
    });
}

#[test]
fn offers_are_locked_to_children_adults_or_guests() {
    let mut world = yard(0);
    let (toys, weights) = (world.buy("toy-box", [3, 1], 0), world.buy("weights", [6, 1], 0));
    let sims = [
        world.cast("age = 'child'", [3.0, 5.0]),
        world.cast("", [5.0, 5.0]),
        world.cast_guest("", [7.0, 5.0]),
    ];
    let allowed = |name, target| {
        sims.map(|id| crate::offer::allows(&world, &world[id], world.choice(name, target)).is_ok())
    };
    assert_eq!(allowed("play-toys", Target::Object(toys)), [true, false, false]);
    assert_eq!(allowed("lift-weights", Target::Object(weights)), [false, true, true]);
    assert_eq!(allowed("go-home", Target::Own), [false, false, true]);
    assert!(
        !world.within(600, |world| world.doing(sims[1]) == "play-toys"
            || world.doing(sims[0]) == "lift-weights")
    );
}

#[test]
fn a_ringing_phone_overrides_scores_and_stops_when_it_is_answered() {
    let mut world = yard_of(
        changed(|catalogue| {
            catalogue.kinds.iter_mut().flat_map(|kind| &mut kind.rings).for_each(|rings| rings.per_hour = 6.0)
        }),
        0,
    );
    let (phone, _) = (world.buy("phone", [3, 1], 0), world.buy("pinball", [8, 1], 0));
    let id = world.cast("", [8.5, 4.0]);
    world.set(id, "fun", -100.0);
    assert_eq!(world.first(id), "play-pinball");
    world.until(11, |world| world.is_calling(phone));
    assert_eq!((world.doing(id), world.cause(id)), ("answer-phone", Some(Cause::Summons)));
    world.until(15, |world| world.clip(id) == "phone");
    assert!(!world.is_calling(phone));
}

#[test]
fn the_bus_and_the_car_pool_fetch_sims_from_bed_and_work_pays() {
    let mut world = yard(0);
    world.state.tick = time::hours(8.0);
    let sims = [("age = 'child'\ncareer = 'school'", 10), ("career = 'clerk'", 14)].map(|(person, x)| {
        world.buy("bed", [x, 5], 0);
        let id = world.cast(person, [x as f32, 7.0]);
        world.set(id, "energy", -90.0);
        id
    });
    world.until(29, |world| sims.iter().all(|&id| world[id].phase.asleep));
    world.until(25, |world| world.count("bus") == 1 && world.count("car") == 1);
    let funds = world.funds;
    world.until(30, |world| sims.iter().all(|&id| world[id].presence == Presence::Working));
    assert_eq!(&*world[sims[1]].outfit, "work");
    world.until(10, |world| world.count("bus") + world.count("car") == 0);
    world.state.sims[sims[1]].needs.iter_mut().for_each(|need| need.level = FULL);
    world.until(400, |world| world.present().count() == 2);
    assert_eq!((time::clock(world.tick).as_str(), world.funds - funds), ("Mon 15:00", 150));
}

#[test]
fn nobody_is_fetched_at_the_weekend() {
    let mut world = obedient_yard();
    world.state.tick = time::hours(5.0 * 24.0 + 8.0);
    world.cast("career = 'clerk'", [5.0, 5.0]);
    assert!(!world.within(120, |world| world.count("car") > 0));
}

#[test]
fn an_urgent_need_interrupts_a_pastime() {
    let mut world = yard(0);
    amenities(&mut world);
    let id = world.cast("", [12.5, 4.5]);
    world.until(10, |world| world.clip(id) == "pinball");
    world.set(id, "bladder", -45.0);
    assert!(!world.within(5, |world| world.doing(id) != "play-pinball"));
    world.set(id, "bladder", -70.0);
    world.until(2, |world| world.doing(id) == "use-toilet");
}

#[test]
fn why_breaks_every_score_into_its_factors_and_says_what_bars_an_offer() {
    let mut world = yard(0);
    amenities(&mut world);
    let tv = world.buy("tv", [20, 1], 0);
    world.enclose([19, 0, 23, 4]);
    let (id, other) = (world.cast("personality.playful = 0.5", [12.5, 6.5]), world.cast("", [5.5, 3.0]));
    world.bid(other, "use-toilet", Target::Object(ObjectId(2)));
    world.set(id, "fun", -20.0);
    world.step();
    let reasons = world.why(&world[id]);
    for reason in &reasons {
        let need: f32 = reason.gains.iter().map(|gain| gain.amount * gain.urgency).sum();
        assert!((need - reason.offer.need).abs() < 1e-3);
    }
    let best = &reasons[0];
    assert_eq!(world.catalogue.name(best.offer.choice.interaction), "play-pinball");
    assert!((best.offer.personality - 1.27).abs() < 1e-3 && best.offer.nearness < 1.0);
    assert!((reasons.iter().map(|reason| reason.chance).sum::<f32>() - 1.0).abs() < 1e-3);
    let bar = |name, object| {
        reasons
            .iter()
            .find(|reason| reason.offer.choice == world.choice(name, Target::Object(object)))
            .unwrap()
            .refusal
    };
    assert_eq!(bar("use-toilet", ObjectId(2)), Some(Refusal::Busy));
    assert_eq!(bar("scrub", ObjectId(2)), Some(Refusal::Locked));
    assert_eq!(bar("watch-tv", tv), Some(Refusal::Unreachable));
}

#[test]
fn the_table_of_adverts_scores_as_the_plain_sum_does() {
    let mut world = cottage(3);
    for _ in 0..6 {
        world.pass(200);
        for sim in world.present() {
            let mut offered = Vec::new();
            world.survey(sim, |offer| offered.extend(offer.job.is_none().then_some(offer)));
            let others =
                world.present().filter(|other| other.id != sim.id).map(|other| Target::Sim(other.id));
            let objects = world.lot.objects().iter().map(|object| Target::Object(object.id));
            let choices = [Target::Own].into_iter().chain(objects).chain(others).flat_map(|target| {
                crate::offer::interactions(world.view(), target)
                    .into_iter()
                    .map(move |interaction| Choice { interaction, target })
            });
            let unbidden = choices.filter(|choice| world.catalogue[choice.interaction].autonomous);
            assert!(unbidden.eq(offered.iter().map(|offer| offer.choice)));
            for offer in offered {
                let worth = |(motive, amount): (MotiveId, f32)| match sim.level(motive) {
                    Some(_) => amount * crate::offer::weights(&world, sim, motive)[usize::from(amount < 0.0)],
                    None => 0.0,
                };
                let need: f32 = world.advertised(offer.choice).map(worth).sum();
                let fits = &world.catalogue[offer.choice.interaction].suits;
                assert!((offer.need - need).abs() <= 1e-4 * (1.0 + need.abs()), "{offer:?}: {need}");
                assert!(
                    (offer.personality - sim.person.personality.suits(fits, &world.catalogue)).abs() < 1e-5
                );
            }
        }
    }
}
