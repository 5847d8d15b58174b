//! How a choice is carried out.

use super::*;
use crate::catalogue::Posture;
use crate::{PhaseKind, Presence};

fn kitchen(world: &mut World) -> Target {
    let placed = [
        ("fridge", 2, 1, 0),
        ("counter", 3, 1, 0),
        ("stove", 4, 1, 0),
        ("kitchen-sink", 5, 1, 0),
        ("table", 8, 4, 0),
        ("chair", 8, 5, 2),
        ("chair", 6, 3, 2),
    ];
    Target::Object(placed.map(|(name, x, z, turn)| world.buy(name, [x, z], turn))[0])
}

/// Each clip played, with what was held at its start, until the Sim has nothing to do.
fn performance(world: &mut World, id: SimId) -> Vec<String> {
    let mut played = Vec::new();
    world.until(200, |world| {
        if world[id].phase.kind == PhaseKind::Play && world[id].phase.start == world.tick {
            played.push(format!("{} {}", world.clip(id), world.holding(id)).trim().to_owned());
        }
        world[id].act.is_none()
    });
    played
}

#[test]
fn a_meal_is_fetched_cooked_carried_eaten_at_the_table_and_cleared_up() {
    let mut world = obedient_yard();
    let fridge = kitchen(&mut world);
    let (id, funds) = (world.cast("", [5.0, 6.0]), world.funds);
    world.set(id, "hunger", -50.0);
    world.bid(id, "cook", fridge);
    let mut watched = world.clone();
    assert_eq!(
        performance(&mut world, id),
        ["take", "chop food", "cook food", "eat meal", "wash dirty-dishes"]
    );
    assert!(world.level(id, "hunger") > 5.0 && world[id].tally.meals == 1 && world.funds == funds - 8);

    watched.until(100, |world| world.clip(id) == "eat");
    assert_eq!(watched.spot(watched[id].place.unwrap()).unwrap().posture, Posture::Sit);
    assert_eq!(watched.label(Target::Object(watched[id].focus.unwrap())), "Dining table");
}

#[test]
fn a_sloppy_sim_leaves_the_plate_on_the_table() {
    let mut world = obedient_yard();
    let fridge = kitchen(&mut world);
    let id = world.cast("personality.neat = -1", [5.0, 6.0]);
    world.bid(id, "quick-meal", fridge);
    assert_eq!(performance(&mut world, id).last().unwrap(), "put dirty-dishes");
    let plate = world.lot.objects().last().unwrap();
    assert_eq!((world.catalogue.name(plate.kind), plate.height), ("dirty-dishes", 0.72));
}

#[test]
fn with_no_money_there_is_no_food() {
    let mut world = yard(0);
    kitchen(&mut world);
    let id = world.cast("", [5.0, 6.0]);
    world.state.funds = 0;
    world.set(id, "hunger", -80.0);
    assert!(!world.within(120, |world| world.level(id, "hunger") > -80.0));
}

#[test]
fn a_wanted_item_is_used_if_held_swapped_if_wrong_and_otherwise_fetched() {
    let cases: [(Option<&str>, &[&str], usize); 3] = [
        (Some("cup"), &["drink cup"], 0),
        (Some("book"), &["put-low book", "take", "drink cup"], 1),
        (None, &["take", "drink cup"], 0),
    ];
    for (held, expected, books) in cases {
        let mut world = obedient_yard();
        let sink = Target::Object(world.buy("kitchen-sink", [2, 1], 0));
        let id = world.cast("", [9.0, 6.0]);
        world.state.sims[id].held = held.map(|name| world.catalogue.id(name).unwrap());
        world.bid(id, "drink-water", sink);
        assert_eq!(performance(&mut world, id), expected);
        assert_eq!((world.count("book"), world[id].position.x == 9.0), (books, held == Some("cup")));
    }
}

#[test]
fn an_interrupted_act_lets_go_of_all_it_held() {
    let mut world = obedient_yard();
    let fridge = kitchen(&mut world);
    let sim = world.cast("", [5.0, 6.0]);
    world.bid(sim, "cook", fridge);
    world.until(60, |world| world.holding(sim) == "meal" && world[sim].phase.kind == PhaseKind::Walk);
    assert!(world[sim].claims().count() > 0);
    world.apply(Command::Cancel { sim, queued: None }).unwrap();
    assert_eq!((world[sim].held, world[sim].claims().count(), world.count("meal")), (None, 0, 1));
}

#[test]
fn sitting_down_is_never_cut_short_and_one_seat_serves_for_two_acts() {
    let mut world = obedient_yard();
    let (sofa, tv) = (world.buy("sofa", [4, 5], 2), world.buy("tv", [4, 1], 0));
    let sim = world.cast("", [8.0, 3.0]);
    world.bid(sim, "lounge", Target::Object(sofa));
    world.bid(sim, "watch-tv", Target::Object(tv));
    world.until(20, |world| world[sim].phase.kind == PhaseKind::Enter);
    let entering = world[sim].phase.clone();
    world.apply(Command::Cancel { sim, queued: None }).unwrap();
    world.until(10, |world| world[sim].phase != entering);
    assert_eq!((world.tick, world.clip(sim), world[sim].focus), (entering.end(), "watch", Some(tv)));
}

#[test]
fn sims_change_for_bed_and_back() {
    let mut world = obedient_yard();
    let bed = world.buy("bed", [4, 1], 0);
    let id = world.cast("", [8.0, 3.0]);
    world.set(id, "energy", 80.0);
    world.bid(id, "sleep", Target::Object(bed));
    world.until(20, |world| world[id].phase.asleep);
    assert_eq!(&*world[id].outfit, "sleep");
    world.until(120, |world| world[id].place.is_none());
    assert!(&*world[id].outfit == "everyday" && world.level(id, "energy") > 98.0);
}

#[test]
fn partners_meet_face_to_face_and_play_together() {
    let mut world = obedient_yard();
    let chair = world.buy("armchair", [4, 1], 0);
    let (a, b) = (world.cast("", [12.0, 6.0]), world.cast("physique.radius = 0.38", [4.5, 3.0]));
    world.state.autonomy = 0.4;
    world.set(b, "comfort", -100.0);
    world.until(60, |world| world[b].place.is_some_and(|place| place.object == chair));
    world.bid(a, "hug", Target::Sim(b));
    world.until(30, |world| world.clip(a) == "hug");
    assert_eq!((&world[a].phase, world[b].place, world[b].partner()), (&world[b].phase, None, Some(a)));
    let toward = world[b].position - world[a].position;
    assert!((0.8..1.3).contains(&toward.length()));
    for (id, sign) in [(a, 1.0), (b, -1.0)] {
        assert!(crate::place::heading(world[id].facing).dot(toward.normalize() * sign) > 0.99);
    }
    world.apply(Command::Cancel { sim: b, queued: None }).unwrap();
    assert!(world[a].act.is_none() && world[b].act.is_none());
}

#[test]
fn neglect_brings_an_accident_then_collapse_then_death() {
    let mut world = obedient_yard();
    let id = world.cast("", [5.0, 5.0]);
    world.until(19 * 60, |world| world[id].tally.accidents == 1);
    assert!(
        world.count("puddle") == 1 && world.level(id, "hygiene") < -70.0 && world.level(id, "bladder") > 90.0
    );
    world.until(8 * 60, |world| world[id].phase.asleep);
    assert!(world.apply(Command::Cancel { sim: id, queued: None }).is_err());
    world.until(20 * 60, |world| world[id].presence == Presence::Dead);
    assert!(
        world.count("gravestone") == 1 && world.has_news("died of hunger") && world.residents().count() == 0
    );
    world.pass(60);
}

#[test]
fn food_left_out_spoils() {
    let mut world = obedient_yard();
    let fridge = kitchen(&mut world);
    let sim = world.cast("", [5.0, 6.0]);
    world.bid(sim, "cook", fridge);
    world.until(60, |world| world.holding(sim) == "meal");
    world.apply(Command::Cancel { sim, queued: None }).unwrap();
    world.pass(302);
    assert_eq!((world.count("meal"), world.count("dirty-dishes")), (0, 1));
}

/// The points that a Sim passes on its way to a spot.
fn trail(world: &mut World, id: SimId, to: [f32; 2]) -> Vec<Vec2> {
    world.bid(id, "go-here", Target::Spot(to.into()));
    let mut trail = Vec::new();
    world.until(60, |world| {
        trail.push(world[id].position);
        world[id].position == Vec2::from(to)
    });
    trail
}

#[test]
fn a_route_runs_through_the_door_at_a_real_speed() {
    let mut world = obedient_yard();
    world.raise([10, 0, 10, 12], Wall::Plain);
    world.raise([10, 8, 10, 9], Wall::Door);
    let id = world.cast("", [8.0, 2.0]);
    let trail = trail(&mut world, id, [12.0, 2.0]);
    assert!(trail.iter().all(|point| (point.x - 10.0).abs() > 0.2 || (8.2..8.8).contains(&point.y)));
    assert!(trail.array_windows().all(|[a, b]| a.distance(*b) < 0.131) && trail.len() < 115);
}

#[test]
fn a_wide_sim_goes_round_a_gap_that_a_slim_one_takes() {
    for (radius, squeezes) in [(0.2, true), (0.38, false)] {
        let mut world = obedient_yard();
        world.raise([10, 0, 10, 3], Wall::Plain);
        world.raise([10, 5, 10, 10], Wall::Plain);
        // Half a metre lies between the two pots.
        [3, 4].into_iter().for_each(|z| _ = world.buy("plant", [10, z], 0));
        let id = world.cast(&format!("physique.radius = {radius}"), [8.0, 4.0]);
        assert_eq!(trail(&mut world, id, [13.0, 4.0]).iter().all(|point| point.y < 5.0), squeezes);
    }
}

#[test]
fn sims_walk_round_each_other_in_the_open_and_take_turns_at_a_door() {
    for has_wall in [false, true] {
        let mut world = obedient_yard();
        if has_wall {
            world.raise([10, 0, 10, 12], Wall::Plain);
            world.raise([10, 4, 10, 5], Wall::Door);
        }
        let (a, b) = (world.cast("", [5.0, 4.5]), world.cast("", [15.0, 4.5]));
        world.bid(a, "go-here", Target::Spot(Vec2::new(16.0, 4.5)));
        world.bid(b, "go-here", Target::Spot(Vec2::new(4.0, 4.5)));
        world.until(25, |world| {
            assert!(world[a].position.distance(world[b].position) > 0.35, "{has_wall}");
            world[a].position.x == 16.0 && world[b].position.x == 4.0
        });
    }
}

#[test]
fn sims_at_home_seldom_pass_through_each_other() {
    const DAYS: u32 = 10;
    let clashes = in_parallel(6, |seed| {
        let mut world = cottage(seed as u64);
        let clash = |_| {
            world.step();
            let standing = || world.present().filter(|sim| world.view().seat(sim).is_none());
            let is_inside = |a: &crate::Sim, b: &crate::Sim| {
                let are_apart = a.id < b.id && a.partner() != Some(b.id) && b.partner() != Some(a.id);
                are_apart
                    && a.position.distance(b.position)
                        < 0.6 * (a.person.physique.radius + b.person.physique.radius)
            };
            standing().any(|a| standing().any(|b| is_inside(a, b)))
        };
        (0..DAYS * crate::time::TICKS_PER_DAY).map(clash).filter(|&is_inside| is_inside).count()
    });
    let daily = clashes.iter().sum::<usize>() as f32 * crate::time::SECONDS_PER_TICK / (6 * DAYS) as f32;
    println!("{daily:.2} seconds a day");
    assert!(daily < 0.8);
}

#[test]
fn a_sim_who_idles_in_a_doorway_makes_way() {
    let mut world = obedient_yard();
    world.raise([10, 0, 10, 12], Wall::Plain);
    world.raise([10, 4, 10, 5], Wall::Door);
    let (walker, idler) = (world.cast("", [5.0, 4.5]), world.cast("", [10.0, 4.5]));
    trail(&mut world, walker, [15.0, 4.5]);
    assert!(world.done(idler, "make-way") > 0);
}
