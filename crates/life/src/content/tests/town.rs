//! The town, its lots and its people, and the safety of the player's story.

use super::character::without;
use super::*;
use crate::catalogue::{Outcome, TraitId};
use crate::offer::Refusal;
use crate::person::Gender;
use crate::time::TICKS_PER_DAY;
use crate::town::{Citizen, HomeId, Town};
use crate::{Age, Presence, Venue};

fn town_of(size: u32, women: f32, employed: f32, catalogue: &Catalogue) -> Town {
    let mut town = Town::new(1);
    town.populate(size, women, employed, catalogue);
    town
}

fn pass_days(town: &mut Town, days: u32, catalogue: &Catalogue) {
    (0..days).for_each(|_| town.pass_day(catalogue));
}

#[test]
fn a_lopsided_town_comes_within_three_points_of_both_targets_and_stays_there() {
    let gaps = |catalogue: &Catalogue| {
        let mut town = town_of(1000, 0.8, 0.4, catalogue);
        let start = town.count();
        assert!((start.women_percent() - 80.0).abs() < 3.0 && (start.employed_percent() - 40.0).abs() < 3.0);
        let gap = |_| {
            town.pass_day(catalogue);
            let census = town.count();
            assert_eq!(town.census.back(), Some(&census));
            assert!(
                (800..1200).contains(&census.people) || catalogue.tuning.town.measures.0 == 0.0,
                "{census:?}"
            );
            [(census.women_percent() - 50.0).abs(), (census.employed_percent() - 80.0).abs()]
        };
        (0..365).map(gap).collect::<Vec<_>>()
    };
    let governed = gaps(&plain());
    let settled = governed.iter().position(|gaps| gaps.iter().all(|&gap| gap <= 3.0)).unwrap();
    let worst = [0, 1].map(|motive| governed[settled..].iter().map(|gaps| gaps[motive]).fold(0.0, f32::max));
    println!("within 3 points after {} days, and at most {worst:.1?} off after that", settled + 1);
    assert!(settled < 60 && worst.iter().all(|&gap| gap <= 3.0));
    let lax = gaps(&changed(|catalogue| catalogue.tuning.town.measures.0 = 0.0));
    assert!(lax[364][0] > 15.0 && lax[settled][1] > 15.0);
}

#[test]
fn a_town_with_too_many_in_work_fires_some() {
    let (catalogue, mut town) = (plain(), town_of(300, 0.5, 1.0, &plain()));
    pass_days(&mut town, 8, &catalogue);
    assert!(
        town.count().employed_percent() < 85.0 && town.news.iter().any(|(_, text)| text.contains("let go"))
    );
}

#[test]
fn days_bring_jobs_promotions_love_marriage_and_babies_and_none_without_its_happening() {
    type Sign = fn(&Citizen) -> bool;
    let signs: [(Outcome, Sign); 5] = [
        (Outcome::Job, |citizen| citizen.age == Age::Adult && citizen.post.is_some()),
        (Outcome::Promotion, |citizen| citizen.post.is_some_and(|post| post.rank > 0)),
        (Outcome::Love, |citizen| citizen.love.is_some()),
        (Outcome::Marriage, |citizen| citizen.love.is_some_and(|love| love.married)),
        (Outcome::Baby, |citizen| citizen.age == Age::Child),
    ];
    for (outcome, sign) in signs {
        let shows =
            [true, false].map(|is_kept| {
                let catalogue = changed(|catalogue| {
                    catalogue.tuning.town.measures.0 = 0.0;
                    catalogue.happenings.retain(|happening| is_kept || happening.outcome != outcome);
                });
                let mut town = town_of(150, 0.5, 0.0, &catalogue);
                pass_days(&mut town, 120, &catalogue);
                for (id, citizen) in town.citizens() {
                    assert!(citizen.love.is_none_or(
                        |love| citizen.age == Age::Adult && town[love.with].love.unwrap().with == id
                    ));
                }
                town.citizens().any(|(_, citizen)| sign(citizen))
            });
        assert_eq!(shows, [true, false], "{outcome:?}");
    }
}

#[test]
fn the_draw_is_shaped_by_character_ties_and_work() {
    let catalogue = changed(|catalogue| {
        catalogue.tuning.town.measures.0 = 0.0;
        catalogue.happenings.retain(|happening| {
            matches!(happening.outcome, Outcome::Promotion | Outcome::Friendship | Outcome::Job)
        });
    });
    let mut town = town_of(6000, 0.5, 0.5, &catalogue);
    let ids: Vec<_> = town.citizens().map(|(id, _)| id).collect();
    ids.iter().step_by(2).for_each(|&id| town[id].children = 4);
    let before = town.clone();
    pass_days(&mut town, 20, &catalogue);
    let share = |among: &dyn Fn(&Citizen) -> bool, sign: &dyn Fn(&Citizen) -> bool| {
        let group: Vec<_> = ids.iter().filter(|&&id| among(&before[id])).collect();
        group.iter().filter(|&&&id| sign(&town[id])).count() as f32 / group.len() as f32
    };
    let [ambitious, lazy] = ["ambitious", "lazy"].map(|name| {
        let own: TraitId = catalogue.id(name).unwrap();
        share(&|old| old.post.is_some() && old.traits().any(|id| id == own), &|new| {
            new.post.unwrap().rank > 0
        })
    });
    let [parents, others] = [4, 0].map(|children| {
        share(&|old| old.post.is_none() && old.children == children, &|new| new.post.is_some())
    });
    let [working, idle] =
        [true, false].map(|works| share(&|old| old.post.is_some() == works, &|new| new.friends[1].is_some()));
    assert!(
        ambitious > 4.0 * lazy && parents > 1.5 * others && working > idle,
        "{ambitious} {lazy} {parents} {others} {working} {idle}"
    );
}

fn go_to(world: &mut World, sort: &str) {
    let tag = world.catalogue.id(sort).unwrap();
    let index = world.town.places.iter().position(|lot| lot.tags.contains(&tag)).unwrap();
    world.apply(Command::Travel(Venue::Place(index))).unwrap();
}

/// A town with nobody of the player's in it, seen at one of its places.
fn watching(catalogue: Arc<Catalogue>, sort: &str, seed: u64) -> World {
    let mut world = new_world(catalogue, DEFAULT_LOT, DEFAULT_HOUSEHOLD, seed, &Default::default()).unwrap();
    (0..4).for_each(|id| world.apply(Command::MoveOut(SimId(id))).unwrap());
    go_to(&mut world, sort);
    world
}

#[test]
fn the_restaurant_has_about_eight_eating_outside_at_meals_and_favours_culinary_sims_over_frugal_ones() {
    let meals = [7.5..9.0, 12.0..14.0, 18.0..21.0];
    let served = |catalogue: Arc<Catalogue>, seed: u64, days: u32| {
        let mut world = watching(catalogue, "restaurant", seed);
        let (mut sums, mut between) = ([(0, 0); 3], 0);
        for _ in 0..days * 24 * 60 {
            world.pass(1);
            let (hour, diners) = (
                time::hour(world.tick),
                world
                    .present()
                    .filter(|sim| ["eat", "sit"].contains(&world.clip(sim.id)))
                    .filter(|sim| world.doing(sim.id) == "dine-outside")
                    .count(),
            );
            if let Some(meal) = meals.iter().position(|meal| meal.contains(&hour)) {
                sums[meal] = (sums[meal].0 + diners, sums[meal].1 + 1);
            }
            between += if (2.0..6.0).contains(&hour) { world.present().count() } else { 0 };
        }
        assert_eq!(between, 0);
        (sums.map(|(sum, minutes)| sum as f32 / minutes as f32), world)
    };
    let runs = in_parallel(2, |seed| served(plain(), seed as u64, 3));
    let visits = |name: &str| {
        let own: TraitId = plain().id(name).unwrap();
        let such = runs.iter().flat_map(|(_, world)| {
            let citizens =
                world.town.citizens().filter(move |(_, citizen)| citizen.traits().any(|id| id == own));
            citizens.map(|(_, citizen)| citizen.sim.map_or(0, |id| world.done(id, "dine-outside")))
        });
        let (sum, count) = such.fold((0, 0), |(sum, count), done| (sum + done, count + 1));
        sum as f32 / count as f32
    };
    let diners: Vec<_> = runs.iter().map(|run| run.0).collect();
    println!(
        "diners at breakfast, lunch and dinner {diners:.1?}; meals each: culinary {:.1}, frugal {:.1}",
        visits("culinary"),
        visits("frugal")
    );
    assert!(diners.iter().flatten().all(|diners| (6.0..=10.0).contains(diners)));
    assert!(visits("culinary") > 5.0 * visits("frugal"));
    let unasked = served(without("eat-outside"), 0, 3).0;
    println!("with no wish {unasked:.1?}");
    assert!(unasked.iter().all(|&diners| diners < 4.0), "{unasked:?}");
}

#[test]
fn the_gym_and_the_park_fill_by_day_and_those_who_come_get_motives_for_the_hour_and_lose_them_after() {
    for sort in ["gym", "park"] {
        let mut world = watching(plain(), sort, 0);
        let mut energies = Vec::new();
        for hours in [2, 9] {
            world.pass(hours * 60);
            world.until(60, |world| world.wishes()[0].has >= 2);
            let newest = |world: &World| {
                world.present().find(|sim| sim.visit.unwrap().since == world.tick).map(|sim| sim.id)
            };
            world.until(90, |world| newest(world).is_some());
            energies.push(world.level(newest(&world).unwrap(), "energy"));
        }
        assert!(energies[0] > energies[1] + 40.0, "{energies:?}");
        world.pass(8 * 60);
        assert!(
            world.present().count() == 0
                && world.sims.iter().skip(7).all(|sim| sim.needs.is_empty() && sim.act.is_none())
        );
    }
}

#[test]
fn the_household_eats_out_and_finds_home_as_it_left_it() {
    let mut world = cottage(0);
    world.pass(10 * 60 + 30);
    let furniture = |world: &World| {
        world.lot.furniture(&world.catalogue).map(|(object, _)| object.clone()).collect::<Vec<_>>()
    };
    let home = furniture(&world);
    go_to(&mut world, "restaurant");
    assert!(world.quote(&Build::Sell(ObjectId(0))).is_err());
    world.until(180, |world| {
        world.residents().any(|sim| world.done(sim.id, "dine-outside") + world.done(sim.id, "dine-out") > 0)
    });
    world.until(8 * 60, |world| world.venue == Venue::Home);
    assert!(
        furniture(&world) == home
            && world.present().count() == 4
            && world.present().all(|sim| sim.visit.is_none())
    );
}

#[test]
fn in_another_home_the_household_are_guests_and_can_be_thrown_out() {
    let mut world = cottage(0);
    world.pass(11 * 60);
    let home = *world.town.homes().keys().last().unwrap();
    assert!(world.apply(Command::Travel(Venue::HomeOf(HomeId(9999)))).is_err());
    world.apply(Command::Travel(Venue::HomeOf(home))).unwrap();
    let host = world.present().find(|sim| !sim.resident).unwrap().id;
    assert!(world[host].visit.is_none() && world.residents().all(|sim| sim.visit.is_some()));
    let bed = world
        .lot
        .objects()
        .iter()
        .find(|object| world.catalogue.name(object.kind) == "double-bed")
        .unwrap()
        .id;
    (0..4).for_each(|_| world.bid(SimId(2), "lie-down", Target::Object(bed)));
    world.until(170, |world| world.venue == Venue::Home);
    assert!(world.has_news("Dario was thrown out") && world[host].presence == Presence::Elsewhere);
}

#[test]
fn everything_on_every_built_in_lot_can_be_reached_by_the_widest_sim() {
    for name in crate::content::lot::built_in_names() {
        let catalogue = changed(|catalogue| {
            catalogue.interactions.iter_mut().for_each(|interaction| interaction.when = Default::default())
        });
        let mut world =
            World::new(catalogue.clone(), crate::content::lot::find(&name, &catalogue).unwrap(), 0, 0);
        let id = world.move_in(world.person("physique.radius = 0.38"));
        let unreachable =
            world.why(&world[id]).into_iter().filter(|reason| reason.refusal == Some(Refusal::Unreachable));
        let labels: Vec<_> = unreachable.map(|reason| world.label(reason.offer.choice.target)).collect();
        assert!(labels.is_empty(), "{name}: {labels:?}");
    }
}

#[test]
fn a_game_saved_at_the_restaurant_plays_on_past_midnight_to_the_same_hash() {
    let folder = tempfile::tempdir().unwrap();
    let (mut world, path) = (cottage(2), folder.path().join("game.json"));
    world.pass(11 * 60);
    go_to(&mut world, "restaurant");
    world.pass(50);
    crate::content::save::write(&world, &Default::default(), &path).unwrap();
    let mut loaded = crate::content::save::read(&path, plain(), &Default::default()).unwrap().world;
    [&mut world, &mut loaded].into_iter().for_each(|world| world.pass(8 * 60));
    assert_eq!((world.town.day, loaded.state_hash()), (1, world.state_hash()));
}

#[test]
fn romance_is_for_adults_who_learn_their_orientation_from_the_players_orders() {
    let mut world = obedient_yard();
    let [own, woman, child] = ["gender = 'female'", "gender = 'female'", "age = 'child'"]
        .map(|person| world.cast(person, [5.0 + 2.0 * world.sims.len() as f32, 5.0]));
    [woman, child].into_iter().for_each(|other| feelings::acquaint(&mut world.state.sims, own, other, 90.0));
    let romance = world.catalogue.id("romance").unwrap();
    for (a, b) in [(own, child), (child, own)] {
        assert!(
            !world
                .menu(&world[a], Target::Sim(b))
                .iter()
                .any(|choice| world.catalogue[choice.interaction].has(romance))
        );
    }
    let inclination = |world: &World| {
        [Gender::Female, Gender::Male].map(|gender| world.citizen(&world[own]).could_love(gender))
    };
    assert_eq!((world.citizen(&world[own]).orientation, inclination(&world)), ([0; 3], [true, true]));
    ["flirt", "ask-out"].into_iter().for_each(|name| world.bid(own, name, Target::Sim(woman)));
    world.until(40, |world| world.are_couple(own, woman));
    assert_eq!(inclination(&world), [true, false]);
    world.bid(own, "break-up", Target::Sim(woman));
    world.until(40, |world| !world.are_couple(own, woman));
}

/// Content that does its best to break the story: every turn is irresistible, and the town's days are eventful.
fn stormy() -> Arc<Catalogue> {
    let text = "[motives.whim]\nlabel = 'Whim'\nlent = {}\nurgency = [[0, 1]]\n\
        more = { flirt = 30, ask-out = 60, propose = 60, break-up = 60, quit-job = 60, find-job = 60 }";
    let mut catalogue = (*modded(text)).clone();
    for interaction in catalogue.interactions.iter_mut().filter(|interaction| !interaction.turns.is_empty()) {
        (interaction.when, interaction.autonomous) = (Default::default(), true);
    }
    (catalogue.tuning.town.quiet.0, catalogue.tuning.visits.per_hour.0) = (20.0, 1.0);
    catalogue.into()
}

#[test]
fn the_same_whims_that_move_other_sims_never_break_the_players_story_in_a_year() {
    let catalogue = stormy();
    let mut world = yard_of(catalogue.clone(), 0);
    for (name, x) in [("fridge", 10), ("toilet", 12), ("shower", 13), ("phone", 14), ("bed", 15), ("bed", 18)]
    {
        world.buy(name, [x, 7], 0);
    }
    let [wife, single] = ["career = 'clerk'", ""].map(|person| world.cast(person, [15.0, 10.0]));
    let [husband, first, second] = ["", "career = 'clerk'", ""].map(|person| world.add_neighbour(person));
    let state = &mut world.state;
    assert!(story::couple(&state.sims[wife], &state.sims[husband], false, &mut state.town));
    world.state.town.populate(12, 0.5, 0.8, &catalogue);
    let story = |world: &World| {
        [wife, single]
            .map(|id| world.citizen(&world[id]))
            .map(|citizen| (citizen.love, citizen.post.map(|post| post.career), citizen.orientation))
    };
    let told = story(&world);
    for _ in 0..365 {
        world.run(TICKS_PER_DAY);
        assert_eq!(story(&world), told, "day {}", world.town.day);
    }
    assert!(world.residents().count() == 2 && world[wife].person.career.is_some());
    assert!(world.done(wife, "flirt") > 0 && world.done(single, "flirt") == 0);
    assert!([husband, first, second].iter().any(|&id| world.done(id, "quit-job") > 0));
}

#[test]
fn guests_fall_in_love_unbidden_where_the_players_sims_do_not() {
    let couples = [false, true].map(|are_players| {
        let mut world = yard_of(stormy(), 0);
        let [a, b] = [5.0, 7.0]
            .map(|x| if are_players { world.cast("", [x, 5.0]) } else { world.cast_guest("", [x, 5.0]) });
        world.within(120, |world| world.are_couple(a, b))
    });
    assert_eq!(couples, [true, false]);
}
