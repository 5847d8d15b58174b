//! The default household over whole days: its rhythm, and runs that repeat.

use super::*;
use crate::PhaseKind;
use crate::content::save;
use crate::time::TICKS_PER_DAY;

#[test]
fn sleep_finds_its_way_back_to_the_night() {
    let mut world = cottage(0);
    let writer = world.residents().find(|sim| sim.name() == "Linus").unwrap().id;
    world.set(writer, "energy", -90.0);
    world.until(120, |world| world[writer].phase.asleep);
    world.run(3 * TICKS_PER_DAY);
    world.state.sims[writer].tally = Default::default();
    world.run(2 * TICKS_PER_DAY);
    let tally = &world[writer].tally;
    assert!(tally.minutes_asleep_at_night * 100 > tally.minutes_asleep * 85);
}

#[test]
fn every_interaction_that_can_be_ordered_is_carried_through_on_every_object_that_offers_it() {
    let catalogue = changed(|catalogue| {
        catalogue.interactions.iter_mut().for_each(|interaction| interaction.when = Default::default())
    });
    let mut stage = yard_of(catalogue.clone(), 0);
    stage.state.autonomy = 0.0;
    for (name, x) in [("stove", 1), ("kitchen-sink", 2)] {
        stage.buy(name, [x, 1], 0);
    }
    let (id, other) = (stage.cast("physique.radius = 0.38", [4.0, 8.0]), stage.cast("", [7.0, 9.0]));
    let mut scenes = vec![(stage.clone(), Target::Own), (stage.clone(), Target::Sim(other))];
    for kind in catalogue.ids::<KindId>().filter(|&kind| !catalogue[kind].interactions.is_empty()) {
        let (mut world, name) = (stage.clone(), catalogue.name(kind));
        let object = if catalogue[kind].is_furniture() {
            world.buy(name, [8, 3], 1)
        } else {
            world.litter(name, [8.0, 3.0])
        };
        scenes.push((world, Target::Object(object)));
    }
    let mut carried = std::collections::BTreeSet::new();
    for (scene, target) in scenes {
        for choice in scene.menu(&scene[id], target) {
            let (mut world, name) = (scene.clone(), catalogue.name(choice.interaction));
            world.bid(id, name, target);
            assert!(
                world.within(120, |world| world.done(id, name) == 1),
                "{name} with {}",
                scene.label(target)
            );
            assert_eq!(world.holding(id), "", "{name}");
            carried.insert(name);
        }
    }
    println!("{} interactions", carried.len());
    assert!(carried.len() >= 100 && catalogue.kinds.iter().filter(|kind| kind.is_furniture()).count() >= 25);
}

/// A day in which the player takes a hand.
fn played(world: &mut World, ticks: u32) {
    for _ in 0..ticks {
        let sofa = world
            .lot
            .objects()
            .iter()
            .find(|object| world.catalogue.name(object.kind) == "sofa")
            .map(|sofa| sofa.id);
        let command = match (world.tick % 3000, sofa) {
            (1500, Some(sofa)) => {
                Some(Command::Order { sim: SimId(1), choice: world.choice("lounge", Target::Object(sofa)) })
            }
            (1750, Some(sofa)) => Some(Command::Build(Build::Sell(sofa))),
            (2000, _) => Some(Command::Autonomy(0.8)),
            _ => None,
        };
        command.into_iter().for_each(|command| world.apply(command).unwrap());
        world.step();
    }
}

#[test]
fn a_seed_gives_one_hash_however_the_run_is_cut_up_and_watched() {
    let (mut whole, mut pieces, mut other) = (cottage(7), cottage(7), cottage(8));
    whole.run(TICKS_PER_DAY);
    other.run(TICKS_PER_DAY);
    for ticks in [1, 7, 592, 13_800] {
        pieces.run(ticks);
        pieces.present().for_each(|sim| drop(pieces.why(sim)));
    }
    assert_eq!(whole.state_hash(), pieces.state_hash());
    assert_ne!(whole.state_hash(), other.state_hash());
}

#[test]
fn replaying_the_commands_gives_the_same_hash() {
    let (mut world, mut replayed) = (cottage(3), cottage(3));
    played(&mut world, 6000);
    assert!(world.history.len() >= 3);
    for stamped in &world.history {
        replayed.run(stamped.tick - replayed.tick);
        replayed.apply(stamped.command.clone()).unwrap();
    }
    replayed.run(world.tick - replayed.tick);
    assert_eq!(replayed.state_hash(), world.state_hash());
}

#[test]
fn a_game_saved_in_the_middle_of_any_phase_plays_on_to_the_same_hash() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.json");
    let mut straight = cottage(5);
    played(&mut straight, 2 * TICKS_PER_DAY);

    let mut world = cottage(5);
    let phases = [
        PhaseKind::Walk,
        PhaseKind::Turn,
        PhaseKind::Enter,
        PhaseKind::Play,
        PhaseKind::Exit,
        PhaseKind::Idle,
    ];
    let mut saves = 0;
    while world.tick < straight.tick {
        played(&mut world, 1);
        let is_midway = |sim: &crate::Sim| {
            sim.act.is_some() && sim.phase.kind == phases[saves % 6] && sim.phase.start < world.tick
        };
        if world.tick > 4200 + saves as u32 * 900 && world.present().any(is_midway) {
            save::write(&world, &Default::default(), &path).unwrap();
            let save::Loaded { world: loaded, warning, .. } =
                save::read(&path, plain(), &Default::default()).unwrap();
            assert_eq!((loaded.state_hash(), warning), (world.state_hash(), None));
            (world, saves) = (loaded, saves + 1);
        }
    }
    assert!(saves >= 18, "{saves}");
    assert_eq!(world.state_hash(), straight.state_hash());
}
