//! What the player can do: orders, jobs and the level of autonomy.

use super::*;
use crate::Presence;
use crate::offer::job::JobId;

fn post(world: &mut World, interaction: &str, object: ObjectId, importance: Option<f32>) {
    let choice = world.choice(interaction, Target::Object(object));
    world.apply(Command::Post { choice, importance }).unwrap();
}

#[test]
fn orders_run_in_turn_and_can_be_cancelled() {
    let mut world = obedient_yard();
    let [pinball, easel, piano] = [("pinball", 3), ("easel", 6), ("piano", 9)]
        .map(|(name, x)| Target::Object(world.buy(name, [x, 1], 0)));
    let sim = world.cast("", [5.0, 6.0]);
    for (name, target) in [
        ("play-pinball", pinball),
        ("play-piano", piano),
        ("paint", easel),
        ("go-here", Target::Spot(Vec2::splat(9.0))),
    ] {
        world.bid(sim, name, target);
    }
    world.until(15, |world| world.clip(sim) == "pinball");
    world.apply(Command::Cancel { sim, queued: Some(0) }).unwrap();
    world.apply(Command::Cancel { sim, queued: None }).unwrap();
    world.pass(90);
    assert_eq!(["play-pinball", "play-piano", "paint"].map(|name| world.done(sim, name)), [0, 0, 1]);
    assert_eq!(world[sim].position, Vec2::splat(9.0));
}

#[test]
fn an_order_displaces_what_a_sim_chose_and_outlasts_its_needs() {
    let mut world = yard(0);
    let (_, easel) = (world.buy("fridge", [3, 1], 0), world.buy("easel", [6, 1], 0));
    let id = world.cast("", [5.0, 6.0]);
    world.set(id, "hunger", -70.0);
    assert_eq!(world.first(id), "quick-meal");
    world.bid(id, "paint", Target::Object(easel));
    world.until(60, |world| world.done(id, "paint") == 1);
    assert_eq!(world[id].tally.meals, 0);
}

#[test]
fn a_refused_command_changes_nothing() {
    let mut world = yard(0);
    let toys = Target::Object(world.buy("toy-box", [3, 1], 0));
    let (sim, guest) = (world.cast("", [5.0, 6.0]), world.cast_guest("", [7.0, 6.0]));
    let (hash, fridge) = (world.state_hash(), world.catalogue.id("fridge").unwrap());
    let order = |sim, name, target| Command::Order { sim, choice: world.choice(name, target) };
    let refused = [
        order(sim, "play-toys", toys),
        order(sim, "sleep", toys),
        order(sim, "chat", Target::Sim(SimId(9))),
        order(sim, "starve", Target::Own),
        order(sim, "go-here", Target::Spot(Vec2::NAN)),
        order(guest, "daydream", Target::Own),
        Command::Post { choice: world.choice("daydream", Target::Own), importance: Some(f32::NAN) },
        Command::Autonomy(1.5),
        Command::MoveOut(SimId(9)),
        Command::MoveIn(world.person("traits = ['good', 'evil']").into()),
        Command::Build(Build::Sell(ObjectId(9))),
        Command::Build(Build::Buy { kind: fridge, at: IVec2::new(3, 1), turn: 0 }),
        Command::Build(Build::Buy { kind: fridge, at: IVec2::MAX, turn: 0 }),
    ];
    for command in refused {
        assert!(world.apply(command.clone()).is_err(), "{command:?}");
        assert_eq!(world.state_hash(), hash);
    }
}

#[test]
fn a_job_has_a_fixed_importance_that_competes_with_needs() {
    for (hunger, expected) in [(10.0, "water-plant"), (-55.0, "quick-meal")] {
        let mut world = yard(0);
        let [_, _, plant] =
            [("fridge", 3), ("kitchen-sink", 4), ("plant", 25)].map(|(name, x)| world.buy(name, [x, 1], 0));
        let id = world.cast("", [5.0, 4.0]);
        world.set(id, "hunger", hunger);
        post(&mut world, "water-plant", plant, None);
        assert_eq!(
            world.why(&world[id]).iter().find(|reason| reason.offer.job.is_some()).unwrap().offer.score(),
            60.0
        );
        assert_eq!(world.first(id), expected);
        world.until(150, |world| world.jobs.is_empty());
        assert_eq!(world.done(id, "water-plant"), 1);
    }
}

#[test]
fn one_sim_takes_a_job_even_with_autonomy_off_and_drops_it_when_it_is_withdrawn() {
    let mut world = obedient_yard();
    let puddle = world.litter("puddle", [20.0, 3.0]);
    [3.0, 5.0].into_iter().for_each(|x| _ = world.cast("", [x, 4.0]));
    post(&mut world, "mop", puddle, None);
    world.until(60, |world| world.worker(JobId(0)).is_some());
    world.pass(5);
    assert_eq!(world.present().filter(|sim| sim.act.is_some()).count(), 1);
    world.apply(Command::Withdraw(JobId(0))).unwrap();
    assert!(world.present().all(|sim| sim.act.is_none()));
}

#[test]
fn a_job_that_cannot_be_reached_runs_its_cancel_step_and_reports_failure() {
    let mut world = yard(0);
    let (_, plant) = (world.buy("kitchen-sink", [4, 1], 0), world.buy("plant", [11, 2], 0));
    world.enclose([10, 1, 14, 5]);
    let id = world.cast("", [5.0, 4.0]);
    post(&mut world, "water-plant", plant, Some(500.0));
    world.until(20, |world| world.holding(id) == "watering-can");
    world.until(5, |world| world.clip(id) == "shrug");
    assert!(world[id].thought.unwrap().thwarted && world[id].held.is_none() && world.jobs.len() == 1);
    world.until(5, |world| world.jobs.is_empty());
    assert!(world.has_news("could not water the pot plant"));
}

#[test]
fn with_autonomy_off_a_sim_does_nothing() {
    let mut world = obedient_yard();
    world.buy("fridge", [3, 1], 0);
    let id = world.cast("", [5.0, 4.0]);
    world.set(id, "hunger", -90.0);
    assert!(!world.within(120, |world| world[id].act.is_some()));
}

#[test]
fn at_middle_autonomy_sims_survive_alone_and_are_happier_with_good_orders() {
    const SEEDS: usize = 3;
    let moods = in_parallel(2 * SEEDS, |case| {
        let mut world = cottage(case as u64 % SEEDS as u64);
        world.state.autonomy = 0.5;
        for _ in 0..5 * 24 * 60 {
            let is_new =
                |act: &crate::act::Act| act.cause == Cause::Own && world.tick - act.since < TICKS_PER_MINUTE;
            let idle = world
                .residents()
                .filter(|sim| case >= SEEDS && sim.is_here() && sim.act.as_ref().is_none_or(is_new));
            for sim in idle.map(|sim| sim.id).collect::<Vec<_>>() {
                // A good player orders what a Sim with all its wits would choose, before it has got far with its own choice.
                world.state.autonomy = 1.0;
                let best = world.best_offers(&world[sim], 1, 1.0, |_| true);
                world.state.autonomy = 0.5;
                best.iter()
                    .for_each(|offer| world.apply(Command::Order { sim, choice: offer.choice }).unwrap());
            }
            world.pass(1);
        }
        assert!(world.sims.iter().all(|sim| sim.presence != Presence::Dead && sim.tally.accidents <= 1));
        world.residents().map(|sim| sim.tally.mood / f64::from(sim.tally.minutes)).sum::<f64>() / 4.0
    });
    let (alone, ordered) = moods.split_at(SEEDS);
    println!("mean mood alone {alone:.0?}, with orders {ordered:.0?}");
    assert!(alone.iter().all(|alone| ordered.iter().all(|ordered| *ordered > alone + 8.0)), "{moods:?}");
}

#[test]
fn only_a_sim_with_less_autonomy_follows_whims() {
    let has_whims = [0.5, 1.0].map(|autonomy| {
        let mut world = cottage(0);
        world.state.autonomy = autonomy;
        (0..24 * 60).any(|_| {
            world.pass(1);
            world.residents().any(|sim| sim.act.as_ref().is_some_and(crate::act::Act::is_whim))
        })
    });
    assert_eq!(has_whims, [true, false]);
}

#[test]
fn the_news_says_when_a_newcomer_has_no_bed() {
    for beds in [0, 1] {
        let mut world = yard(0);
        (0..beds).for_each(|_| _ = world.buy("bed", [3, 1], 0));
        world.apply(Command::MoveIn(world.person("").into())).unwrap();
        assert!(world.has_news("has moved in"));
        assert_eq!(world.has_news("has no bed"), beds == 0);
    }
}

#[test]
fn a_sim_moves_in_and_out_while_the_others_live() {
    let mut world = cottage(0);
    world.pass(100);
    world.apply(Command::MoveIn(world.person("traits = ['bookworm']").into())).unwrap();
    let id = world.sims.last().unwrap().id;
    world.until(600, |world| world.done(id, "read") > 0);
    world.apply(Command::MoveOut(id)).unwrap();
    assert!(world.residents().count() == 4 && world[id].claims().count() == 0 && !world[id].is_here());
}
