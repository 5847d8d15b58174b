//! Building while Sims live, and houses furnished at random.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::*;
use crate::PhaseKind;
use crate::catalogue::Form;
use crate::layout::Layout;

#[test]
fn furniture_walls_and_floors_cost_and_a_sale_pays_back_part() {
    let mut world = yard(0);
    world.state.funds = 700;
    let fridge = world.buy("fridge", [2, 2], 0);
    world.raise([5, 0, 5, 3], Wall::Plain);
    world
        .apply(Command::Build(Build::Floor {
            corners: [IVec2::ZERO, IVec2::splat(2)],
            finish: Some("wood".into()),
        }))
        .unwrap();
    assert_eq!(world.funds, 700 - 600 - 3 * 20 - 4 * 4);
    let another = Build::Buy { kind: world.catalogue.id("fridge").unwrap(), at: IVec2::splat(8), turn: 0 };
    assert!(world.quote(&another).unwrap_err().cause().contains("only §24"));
    world.apply(Command::Build(Build::Sell(fridge))).unwrap();
    assert_eq!(world.funds, 24 + 480);
}

#[test]
fn furniture_and_walls_keep_out_of_each_other() {
    let mut world = yard(0);
    let sofa = world.buy("sofa", [2, 2], 0);
    world.buy("rug", [2, 2], 0);
    world.raise([8, 0, 8, 5], Wall::Plain);
    let cause = |build| world.quote(&build).unwrap_err().cause().to_owned();
    assert!(
        cause(Build::Wall { corners: [IVec2::new(3, 0), IVec2::new(3, 5)], wall: Some(Wall::Plain) })
            .contains("through Sofa")
    );
    assert!(cause(Build::Move { object: sofa, at: IVec2::new(7, 2), turn: 0 }).contains("in a wall"));
    world.apply(Command::Build(Build::Move { object: sofa, at: IVec2::new(7, 2), turn: 1 })).unwrap();
}

#[test]
fn a_sim_steps_out_of_new_furniture_and_goes_round_a_new_wall() {
    let mut world = obedient_yard();
    let id = world.cast("", [5.5, 5.5]);
    world.buy("fridge", [5, 5], 0);
    assert!(world.layout.mesh(0.24).contains(world[id].position));
    world.bid(id, "go-here", Target::Spot(Vec2::new(20.0, 5.0)));
    world.pass(3);
    world.raise([15, 0, 15, 10], Wall::Plain);
    world.until(20, |world| world[id].position.y > 10.0);
    world.until(20, |world| world[id].position.x == 20.0);
}

#[test]
fn selling_the_bed_wakes_the_sleeper_and_selling_the_table_drops_the_plate() {
    let mut world = obedient_yard();
    let (bed, table) = (world.buy("bed", [2, 2], 0), world.buy("table", [8, 2], 0));
    let (id, plate) = (world.cast("", [5.5, 5.5]), world.litter("meal", [8.5, 2.5]));
    world.state.lot.object_mut(plate).unwrap().height = 0.72;
    world.set(id, "energy", 0.0);
    world.bid(id, "sleep", Target::Object(bed));
    world.until(20, |world| world[id].phase.asleep);
    [bed, table].into_iter().for_each(|object| world.apply(Command::Build(Build::Sell(object))).unwrap());
    assert!(!world[id].phase.asleep && world[id].act.is_none() && world[id].claims().count() == 0);
    world.pass(1);
    assert_eq!((&*world[id].outfit, world.lot.object(plate).unwrap().height), ("everyday", 0.0));
}

fn random_build(world: &World, random: &mut Pcg32) -> Build {
    let at = IVec2::new(random.random_range(1..19), random.random_range(1..14));
    let for_sale: Vec<KindId> =
        world.catalogue.ids().filter(|&kind: &KindId| world.catalogue[kind].category.is_some()).collect();
    Build::Buy { kind: for_sale[random.random_range(0..for_sale.len())], at, turn: random.random_range(0..4) }
}

/// Sells or moves something that is in use, or else buys something or builds a wall.
fn meddle(world: &World, random: &mut Pcg32) -> Build {
    let claimed: Vec<_> =
        world.present().flat_map(|sim| world[sim.id].claims()).map(|place| place.object).collect();
    let at = IVec2::new(random.random_range(2..17), random.random_range(2..12));
    match (random.random_range(0..5), claimed.get(random.random_range(0..claimed.len().max(1)))) {
        (0 | 1, Some(&object)) => Build::Sell(object),
        (2, Some(&object)) => Build::Move { object, at, turn: random.random_range(0..4) },
        (3, _) => Build::Wall {
            corners: [at, at + IVec2::AXES[random.random_range(0..2)] * 2],
            wall: Some(Wall::Plain),
        },
        _ => random_build(world, random),
    }
}

/// What must be so after every tick. `before` is where each Sim was.
fn inspect(world: &World, before: &[Option<Vec2>]) {
    let mut claimed = Vec::new();
    for sim in world.present() {
        let who = || {
            format!(
                "seed {}, tick {}: {} in {:?}, {:?}",
                world.seed,
                world.tick,
                sim.name(),
                world.doing(sim.id),
                sim.phase
            )
        };
        if let Some(from) = before[sim.id.0 as usize].filter(|&from| from != sim.position) {
            assert!(world.layout.is_open(from, sim.position), "through a wall; {}", who());
            assert!(
                world.layout.mesh(sim.person.physique.radius).contains(sim.position),
                "in the furniture; {}",
                who()
            );
        }
        let limit = match sim.phase.kind {
            PhaseKind::Walk => 1200,
            PhaseKind::Idle => 1200,
            _ if sim.partner().is_some() => sim.phase.length + 10,
            _ => sim.phase.length + 1,
        };
        assert!(world.tick - sim.phase.start <= limit, "stuck; {}", who());
        let is_leaving = sim.phase.kind != PhaseKind::Idle || world.tick - sim.phase.start <= 1;
        assert!(sim.act.is_some() || is_leaving || world[sim.id].claims().count() == 0, "a leak; {}", who());
        for place in world[sim.id].claims() {
            let object =
                world.lot.object(place.object).unwrap_or_else(|| panic!("a claim on nothing; {}", who()));
            let kind = &world.catalogue[object.kind];
            let place =
                (place.object, if kind.private || kind.form == Form::Loose { 0 } else { place.index });
            assert!(
                claimed.iter().all(|&(other, by)| other != place || by == sim.id),
                "a shared place; {}",
                who()
            );
            claimed.push((place, sim.id));
        }
    }
}

#[test]
fn in_a_hundred_random_furnishings_nobody_is_stuck_walks_through_a_wall_or_leaks_a_reservation() {
    let runs = in_parallel(100, |seed| {
        let mut random = Pcg32::seed_from_u64(seed as u64);
        let mut world = cottage(seed as u64);
        let (catalogue, mut lot) = (world.catalogue.clone(), world.lot.clone());
        world.lot.objects().iter().for_each(|object| _ = lot.remove(object.id));
        for _ in 0..random.random_range(30..110) {
            if let Build::Buy { kind, at, turn } = random_build(&world, &mut random) {
                let _ = lot.furnish(kind, at, turn, &catalogue);
            }
        }
        world.state.layout = Arc::new(Layout::new(&lot, &catalogue));
        (world.state.lot, world.state.funds) = (lot, 100_000);
        let mut sold_in_use = 0;
        for tick in 0..time::hours(10.0) {
            let before: Vec<_> = world.sims.iter().map(|sim| sim.is_here().then_some(sim.position)).collect();
            if tick % 900 == 450 {
                let build = meddle(&world, &mut random);
                let is_sale = matches!(build, Build::Sell(_));
                sold_in_use += u32::from(world.apply(Command::Build(build)).is_ok() && is_sale);
            } else {
                world.step();
            }
            inspect(&world, &before);
        }
        (
            sold_in_use,
            world.sims.iter().flat_map(|sim| sim.tally.acts.values()).map(|record| record.done).sum::<u32>(),
        )
    });
    let (sold, done) = runs.iter().fold((0, 0), |(sold, done), run| (sold + run.0, done + run.1));
    println!("{sold} objects sold while in use, {done} acts carried through");
    assert!(sold > 100 && done > 2000);
}
