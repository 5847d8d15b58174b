//! Every trait changes how a Sim spends its days.

use super::*;
use crate::catalogue::{Amounts, Id, Tag, TraitId};

const SEEDS: u64 = 3;
const DAYS: u32 = 3;

/// A lot with one of everything, close together.
fn showroom(catalogue: &Catalogue) -> Lot {
    let mut lot = Lot::new("Showroom", IVec2::new(19, 16)).unwrap();
    let (mut x, mut z) = (1, 0);
    for kind in catalogue
        .ids::<KindId>()
        .filter(|&kind| catalogue[kind].is_furniture() && !catalogue[kind].interactions.is_empty())
    {
        let [width, depth] = catalogue[kind].size.map(i32::from);
        // What is got into from the side needs a gap there.
        let gap = i32::from(depth > 1);
        if x + width + 2 * gap > lot.size.x {
            (x, z) = (1, z + 4);
        }
        lot.furnish(kind, IVec2::new(x + gap, z), 0, catalogue).unwrap();
        x += width + 2 * gap;
    }
    lot
}

/// For each seed, the world after a Sim with or without a trait has lived in it with a friend.
fn lives(empty: &World, own: Option<TraitId>) -> Vec<World> {
    let life = |seed| {
        let mut world = World::new(empty.catalogue.clone(), empty.lot.clone(), 5000, seed);
        world.state.layout = empty.layout.clone();
        world.move_in(Person { traits: own.into_iter().collect(), ..world.person("") });
        world.move_in(world.person(""));
        world.run(DAYS * time::TICKS_PER_DAY);
        world
    };
    (0..SEEDS).map(life).collect()
}

/// The least and the most, over the seeds, of the percentage of time in the named acts.
fn shares(lives: &[World], named: &Amounts<Tag>) -> [f32; 2] {
    let share = |world: &World| {
        let acts = world[SimId(0)].tally.acts.iter();
        let named = acts.filter(|(id, _)| named.iter().any(|&(tag, _)| world.catalogue[**id].has(tag)));
        100.0 * named.map(|(_, record)| record.ticks).sum::<u32>() as f32
            / (DAYS * time::TICKS_PER_DAY) as f32
    };
    [lives.iter().map(share).fold(f32::INFINITY, f32::min), lives.iter().map(share).fold(0.0, f32::max)]
}

#[test]
fn every_trait_moves_the_time_in_the_acts_that_it_names_beyond_the_spread_between_seeds() {
    let catalogue = modded("[motives.temptation]\nlabel = 'Temptation'\nlent = {}\nurgency = [[0, 1]]");
    let empty = World::new(catalogue.clone(), showroom(&catalogue), 0, 0);
    let usual = lives(&empty, None);
    let faults = in_parallel(catalogue.traits.len(), |index| {
        let id = TraitId::from_index(index);
        let (name, own) = (catalogue.name(id), &catalogue[id]);
        let (without, with) = (shares(&usual, &own.more), shares(&lives(&empty, Some(id)), &own.more));
        println!("{name} more: {without:.1?} to {with:.1?}");
        let mut faults = Vec::from_iter((with[0] <= without[1]).then(|| format!("{name} does no more")));
        if !own.less.is_empty() {
            // Time cannot fall in an act that nobody does, so both Sims are tempted to it alike.
            let (mut tempting, mut empty) = ((*catalogue).clone(), empty.clone());
            let temptation = catalogue.id::<MotiveId>("temptation").unwrap().index();
            tempting.motives[temptation].more =
                Amounts(own.less.iter().map(|&(tag, _)| (tag, 15.0)).collect());
            tempting.link().unwrap();
            empty.state.catalogue = tempting.into();
            let [without, with] = [None, Some(id)].map(|tested| shares(&lives(&empty, tested), &own.less));
            println!("{name} less: {without:.1?} to {with:.1?}");
            faults.extend((with[1] >= without[0]).then(|| format!("{name} does no less")));
        }
        faults
    });
    assert_eq!(faults.concat(), [""; 0]);
}

#[test]
fn there_are_sixty_traits_and_no_two_tempt_alike() {
    let catalogue = plain();
    let lures = |id: TraitId| {
        let motive = catalogue.id::<MotiveId>(catalogue.name(id)).unwrap();
        catalogue
            .interactions
            .iter()
            .map(|interaction| interaction.lures.get(motive).map(|amount| amount > 0.0))
            .collect::<Vec<_>>()
    };
    let distinct: std::collections::BTreeSet<_> = catalogue.ids().map(lures).collect();
    assert!(distinct.len() >= 60 && distinct.len() == catalogue.traits.len());
}

#[test]
fn a_sim_has_five_traits_at_most_and_never_two_opposites() {
    let world = yard(0);
    let cause = |traits: &str| {
        world
            .person(&format!("traits = {traits}"))
            .check(&world.catalogue)
            .map_err(|error| error.cause().to_owned())
    };
    assert_eq!(cause("['evil', 'neat', 'vain', 'shy', 'zen']"), Ok(()));
    assert!(cause("['evil', 'neat', 'vain', 'shy', 'zen', 'handy']").unwrap_err().contains("6 traits"));
    assert!(cause("['evil', 'good']").unwrap_err().contains("both `evil` and `good`"));
}

#[test]
fn a_sofa_and_a_tv_tempt_a_couch_potato_and_scaring_and_trolling_an_evil_sim() {
    let mut world = yard(0);
    [("sofa", 2), ("tv", 6), ("computer", 10)]
        .into_iter()
        .for_each(|(name, x)| _ = world.buy(name, [x, 1], 0));
    let [usual, potato, evil] = ["[]", "['couch-potato']", "['evil']"]
        .map(|traits| world.cast(&format!("traits = {traits}"), [6.0, 6.0]));
    for (id, acts) in [(potato, ["lounge", "watch-tv"]), (evil, ["scare", "troll"])] {
        assert!(acts.iter().all(|act| world.score(id, act) > world.score(usual, act) + 8.0), "{acts:?}");
    }
}
