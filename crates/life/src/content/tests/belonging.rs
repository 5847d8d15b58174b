//! Beds, bathrooms, doors and clothes.

use super::*;
use crate::offer::{Refusal, allows};
use crate::{PhaseKind, Sim};

fn bed_of(world: &World, id: SimId) -> Option<ObjectId> {
    world[id].own_bed()
}

fn marry(world: &mut World, a: SimId, b: SimId) {
    let state = &mut world.state;
    assert!(story::couple(&state.sims[a], &state.sims[b], true, &mut state.town));
}

#[test]
fn the_couple_takes_the_double_bed_and_the_child_the_room_with_the_toys() {
    let world = cottage(0);
    let beds = [0, 1, 2, 3].map(|id| world.lot.object(bed_of(&world, SimId(id)).unwrap()).unwrap());
    assert_eq!(beds.map(|bed| world.catalogue.name(bed.kind)), ["double-bed", "double-bed", "bed", "bed"]);
    let toys = world.lot.objects().iter().find(|it| world.catalogue.name(it.kind) == "toy-box").unwrap();
    assert_eq!(world.layout.room(beds[3].position), world.layout.room(toys.position));
}

#[test]
fn only_partners_share_a_bed_and_one_without_sleeps_on_the_sofa() {
    let mut world = yard(0);
    world.state.tick = time::hours(23.0);
    let (double, _) = (world.buy("double-bed", [3, 3], 0), world.buy("sofa", [9, 3], 0));
    let [a, b] = [5.0, 7.0].map(|x| world.cast("", [x, 8.0]));
    [a, b].into_iter().for_each(|id| world.set(id, "energy", -70.0));
    world.until(40, |world| world.present().all(|sim| sim.phase.asleep));
    assert_eq!([a, b].map(|id| world.doing(id)), ["sleep", "doze"]);
    assert_eq!(
        allows(&world, &world[b], world.choice("sleep", Target::Object(double))),
        Err(Refusal::NotItsBed)
    );

    marry(&mut world, a, b);
    world.pass(1);
    assert_eq!([a, b].map(|id| bed_of(&world, id)), [Some(double); 2]);
    world.state.town.part(world[a].citizen);
    world.pass(1);
    assert_eq!([a, b].map(|id| bed_of(&world, id)), [Some(double), None]);
}

#[test]
fn a_child_keeps_to_its_own_bed_even_when_ordered_and_no_guest_takes_that() {
    let mut world = obedient_yard();
    let [near, spare] = [3, 20].map(|x| Target::Object(world.buy("bed", [x, 3], 0)));
    let (child, guest) = (world.cast("age = 'child'", [4.0, 6.0]), world.cast_guest("", [8.0, 6.0]));
    world.pass(1);
    let may = |id: SimId, bed: Target| allows(&world, &world[id], world.choice("sleep", bed)).is_ok();
    assert_eq!(
        [may(child, near), may(child, spare), may(guest, near), may(guest, spare)],
        [true, false, false, true]
    );
}

#[test]
fn a_claim_or_a_sale_moves_the_sleeper_to_another_bed() {
    let mut world = obedient_yard();
    let [first, second] = [3, 9].map(|x| world.buy("bed", [x, 3], 0));
    let [a, b] = [4.0, 10.0].map(|x| world.cast("", [x, 6.0]));
    world.pass(1);
    assert_eq!([a, b].map(|id| bed_of(&world, id)), [Some(first), Some(second)]);
    world.bid(b, "claim-bed", Target::Object(first));
    world.pass(2);
    assert_eq!([a, b].map(|id| bed_of(&world, id)), [Some(second), Some(first)]);
    world.apply(Command::Build(Build::Sell(second))).unwrap();
    world.pass(1);
    assert_eq!([a, b].map(|id| bed_of(&world, id)), [None, Some(first)]);
}

/// A room of so many tiles a side, with a toilet and a shower.
fn bathroom(side: i32) -> (World, [Target; 2]) {
    let mut world = obedient_yard();
    world.enclose([1, 1, 1 + side, 1 + side]);
    world.raise([2, 1 + side, 3, 1 + side], Wall::Door);
    let fixtures = [("toilet", 1), ("shower", 4)].map(|(name, x)| Target::Object(world.buy(name, [x, 1], 0)));
    (world, fixtures)
}

#[test]
fn one_who_is_sent_to_a_bathroom_in_use_waits_outside() {
    let (mut world, [toilet, shower]) = bathroom(4);
    let [a, b] = [3.0, 8.0].map(|x| world.cast("", [x, 8.0]));
    world.set(a, "hygiene", -50.0);
    world.bid(a, "take-shower", shower);
    world.pass(1);
    world.bid(b, "use-toilet", toilet);
    world.until(90, |world| {
        assert!(world[a].place.is_none() || world[b].position.y > 5.0);
        world.done(b, "use-toilet") == 1
    });
    assert_eq!((world.done(a, "take-shower"), world.intrusions), (1, 0));
}

#[test]
fn those_who_linger_in_a_bathroom_leave_it_but_a_hall_cannot_be_kept_private() {
    for (side, intrusions) in [(4, 0), (7, 1)] {
        let (mut world, [toilet, _]) = bathroom(side);
        let (user, idler) = (world.cast("", [3.0, 10.0]), world.cast("", [4.0, 4.0]));
        world.bid(user, "use-toilet", toilet);
        world.until(60, |world| world.done(user, "use-toilet") == 1);
        assert_eq!((world.intrusions, world.done(idler, "leave-the-room")), (intrusions, 1 - intrusions));
        assert_eq!(world[user].memories.len() as u32, intrusions);
    }
}

/// Each phase of a Sim from its arrival, with what it wears, until it is itself again.
fn phases(world: &mut World, id: SimId) -> Vec<String> {
    let mut seen = Vec::new();
    world.within(120, |world| {
        let Sim { phase, outfit, .. } = &world[id];
        if phase.start == world.tick
            && !matches!(phase.kind, PhaseKind::Walk | PhaseKind::Turn | PhaseKind::Idle)
        {
            seen.push(format!("{:?} {outfit}", phase.kind).replace(" everyday", ""));
        }
        false
    });
    seen
}

#[test]
fn a_lid_is_opened_and_shut_and_clothes_are_changed_on_foot() {
    let (mut world, [toilet, shower]) = bathroom(4);
    let id = world.cast("", [3.0, 8.0]);
    world.bid(id, "use-toilet", toilet);
    assert_eq!(phases(&mut world, id), ["Open", "Enter", "Play", "Exit", "Shut"]);
    world.bid(id, "take-shower", shower);
    assert_eq!(
        phases(&mut world, id),
        ["Change bath", "Enter bath", "Open bath", "Play bath", "Shut bath", "Exit bath", "Change"]
    );
}

#[test]
fn however_a_shower_is_cut_short_nobody_leaves_the_room_undressed() {
    for ticks in (0..140).step_by(7) {
        let (mut world, [_, shower]) = bathroom(4);
        let sim = world.cast("", [2.5, 6.0]);
        world.set(sim, "hygiene", -50.0);
        world.bid(sim, "take-shower", shower);
        world.run(ticks);
        world.apply(Command::Cancel { sim, queued: None }).unwrap();
        world.bid(sim, "go-here", Target::Spot(Vec2::splat(9.0)));
        world.until(40, |world| {
            assert!(world[sim].phase.kind != PhaseKind::Walk || &*world[sim].outfit == "everyday", "{ticks}");
            world[sim].position == Vec2::splat(9.0)
        });
        assert!(world[sim].retreat.is_none() && world[sim].opened.is_none());
    }
}
