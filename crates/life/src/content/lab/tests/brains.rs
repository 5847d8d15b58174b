use super::{run, scene};
use crate::content::lab::household_brain;
use crate::content::{Content, DEFAULT_HOUSEHOLD, DEFAULT_LOT, new_world};
use crate::lab::{Order, Setting};
use crate::think::Kind;
use crate::time::TICKS_PER_DAY;
use crate::{Command, World};

fn household(kind: Kind, brake: bool, seed: u64) -> World {
    let catalogue = Content::plain().unwrap();
    let mut world =
        new_world(catalogue.clone(), DEFAULT_LOT, DEFAULT_HOUSEHOLD, seed, &Default::default()).unwrap();
    world.apply(Command::Brain(household_brain(kind, brake, &catalogue).unwrap())).unwrap();
    world
}

/// The worst share of time that a Sim spent in distress, and the back-and-forths of a Sim in a day.
fn fare(kind: Kind, brake: bool, seeds: u64, days: u32) -> (f32, f32) {
    let (mut worst, mut dithers, mut sims) = (0.0_f32, 0, 0);
    for seed in 1..=seeds {
        let mut world = household(kind, brake, seed);
        let before = world.residents().count();
        world.run(days * TICKS_PER_DAY);
        assert!(!brake || world.residents().count() >= before, "a Sim died under {kind} on seed {seed}");
        for sim in world.sims.iter().filter(|sim| sim.resident) {
            worst = worst.max(sim.tally.minutes_in_distress as f32 / sim.tally.minutes as f32);
            (dithers, sims) = (dithers + sim.brain.needs.back_and_forths, sims + 1);
        }
    }
    (worst, dithers as f32 / (sims * days) as f32)
}

fn keeps_the_household_well(kind: Kind) {
    let (distress, braked) = fare(kind, true, 20, 10);
    let (_, unbraked) = fare(kind, false, 3, 2);
    println!(
        "{kind}: distress at worst {:.2}%; back-and-forths a day {braked:.2}, or {unbraked:.2} with no brake",
        100.0 * distress
    );
    assert!(distress < 0.05, "{distress}");
    assert!(unbraked > 3.0 * braked + 1.0, "{braked} with the brake, {unbraked} without");
}

#[test]
fn the_state_machine_keeps_the_household_well() {
    keeps_the_household_well(Kind::Fsm);
}

#[test]
fn the_tree_keeps_the_household_well() {
    keeps_the_household_well(Kind::Tree);
}

#[test]
fn utility_keeps_the_household_well() {
    keeps_the_household_well(Kind::Utility);
}

#[test]
fn goap_keeps_the_household_well() {
    keeps_the_household_well(Kind::Goap);
}

#[test]
fn a_brain_survives_a_save_in_the_middle_of_a_plan() {
    let mut world = household(Kind::Goap, true, 1);
    while world.residents().all(|sim| sim.brain.needs.course.is_none()) {
        world.step();
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.json");
    crate::content::save::write(&world, &Default::default(), &path).unwrap();
    let mut loaded =
        crate::content::save::read(&path, world.catalogue.clone(), &Default::default()).unwrap().world;
    [&mut world, &mut loaded].into_iter().for_each(|world| world.run(2000));
    assert_eq!(world.state_hash(), loaded.state_hash());
}

#[test]
fn the_labs_sim_has_three_needs_and_wanders_when_none_presses() {
    let mut run =
        run(Setting::Home, 1, ["hunger", "sleep", "hygiene"].map(|need| Order::Level(need.into(), 0.0)));
    let start = scene!(run, Home).sim().position;
    run.seek(900);
    let home = scene!(run, Home);
    assert_eq!((home.sim().needs.len(), run.activities()), (3, &["Wander".into()][..]));
    assert!(home.sim().position.distance(start) > 0.5);
}

#[test]
fn every_brain_serves_every_need_that_is_switched_on() {
    for kind in Kind::ALL {
        let needs = ["thirst", "fun", "bladder"].map(|need| Order::Need(need.into(), true));
        let mut run = run(Setting::Home, 2, needs.into_iter().chain([Order::Brain(kind)]));
        run.seek(TICKS_PER_DAY);
        for action in ["Eat", "Sleep", "Wash", "Drink", "Play", "Toilet"] {
            assert!(run.activities().iter().any(|done| &**done == action), "{kind} never chose {action}");
        }
        assert_eq!(run.scene().counts().deaths, 0);
    }
}

#[test]
fn a_new_need_costs_the_machine_more_each_time_and_the_others_the_same() {
    let growth = |orders: Vec<Order>| {
        let [before, after] =
            scene!(run(Setting::Home, 1, orders), Home).cost_of("thirst").map(|size| size.parts());
        std::array::from_fn::<_, 6, _>(|part| after[part] - before[part])
    };
    assert_eq!(growth(vec![]), [1, 11, 9, 1, 2, 1]);
    assert_eq!(growth(vec![Order::Need("fun".into(), true)]), [1, 13, 9, 1, 2, 1]);
}
