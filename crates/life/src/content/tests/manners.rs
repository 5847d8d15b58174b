//! Visits and parties. Each scene is also played without its rule or motive.

use super::character::{tally, without};
use super::*;
use crate::Presence;

#[test]
fn a_good_host_leaves_the_pinball_to_welcome_a_guest() {
    let welcomes = |world: &mut World| {
        world.buy("pinball", [3, 1], 0);
        let guest = world.add_neighbour("");
        visits::arrive(&mut world.state, guest);
        let host = world.cast("", [5.0, 5.0]);
        world.within(60, |world| world.done(host, "greet-guest") > 0)
    };
    let [with, without] = [plain(), without("be-a-good-host")].map(|catalogue| tally(&catalogue, welcomes));
    assert!(with >= 9 && without == 0, "{with} {without}");
}

#[test]
fn a_proper_guest_keeps_out_of_the_bed_however_tired() {
    let sleeps = |person: &'static str| {
        move |world: &mut World| {
            world.state.tick = time::hours(22.0);
            world.buy("bed", [3, 1], 0);
            let guest = world.cast_guest(person, [5.0, 4.0]);
            world.set(guest, "energy", -60.0);
            world.within(30, |world| world.doing(guest) == "sleep")
        }
    };
    let cases = [(plain(), ""), (without("be-a-proper-guest"), ""), (plain(), "traits = ['inappropriate']")];
    assert_eq!(cases.map(|(catalogue, person)| tally(&catalogue, sleeps(person))), [0, 12, 12]);
}

#[test]
fn a_guest_takes_leave_in_good_time() {
    let leaves = |world: &mut World| {
        world.buy("pinball", [3, 1], 0);
        world.cast("", [5.0, 5.0]);
        let guest = world.cast_guest("", [7.0, 5.0]);
        assert!(!world.within(175, |world| !world[guest].is_here()));
        world.within(100, |world| world[guest].presence == Presence::Elsewhere)
    };
    assert_eq!([plain(), without("take-leave")].map(|catalogue| tally(&catalogue, leaves)), [12, 0]);
}

/// What the host does about a guest with no manners, and whether the guest is gone in the end.
fn rude_visit(catalogue: Arc<Catalogue>, temptation: &str, words: &str) -> ([u32; 2], [bool; 2], bool) {
    let mut world = yard_of(catalogue, 0);
    world.state.autonomy = 0.0;
    world.buy(temptation, [3, 1], 0);
    let (host, guest) =
        (world.cast("", [9.0, 5.0]), world.cast_guest("traits = ['inappropriate']", [7.0, 5.0]));
    for _ in 0..if words == "overstaying" { 8 } else { 5 } {
        [host, guest].into_iter().for_each(|id| world.content(id));
        world.pass(60);
    }
    let gone = !world[guest].is_here();
    let news = ["warned", "thrown out"].map(|verb| world.has_news(&format!("{verb} for {words}")));
    assert_eq!(world[host].relation(guest).short < 0.0, world.has_news("warned"));
    (["warn", "throw-out"].map(|name| world.done(host, name)), news, gone)
}

#[test]
fn a_guest_who_takes_the_bed_uses_the_computer_or_overstays_is_warned_and_then_thrown_out() {
    let friendless = |catalogue: &mut Catalogue| {
        catalogue.tuning.visits.per_hour.0 = 0.0;
        catalogue
            .interactions
            .iter_mut()
            .filter(|interaction| interaction.social)
            .for_each(|interaction| interaction.autonomous = false);
    };
    for (temptation, words) in
        [("bed", "getting into"), ("computer", "using the host's computer"), ("pinball", "overstaying")]
    {
        assert_eq!(
            rude_visit(changed(friendless), temptation, words),
            ([1, 1], [true, true], true),
            "{words}"
        );
        let lax = changed(|catalogue| {
            friendless(catalogue);
            catalogue.manners.retain(|manner| !manner.label.contains(words));
        });
        assert_eq!(rude_visit(lax, temptation, words), ([0, 0], [false, false], false), "{words}");
    }
}

#[test]
fn a_guest_goes_when_the_host_says_goodbye() {
    let mut world = obedient_yard();
    let (host, guest) = (world.cast("", [9.0, 5.0]), world.cast_guest("", [7.0, 5.0]));
    world.bid(host, "say-goodbye", Target::Sim(guest));
    world.until(40, |world| !world[guest].is_here());
    assert!(!world.has_news("warned"));
}

#[test]
fn a_party_brings_the_neighbours_who_revel_and_then_go_home() {
    let toasts = [plain(), without("party")].map(|catalogue| {
        let mut world = new_world(catalogue, DEFAULT_LOT, DEFAULT_HOUSEHOLD, 0, &Default::default()).unwrap();
        world.state.tick = time::hours(17.5);
        let phone = world
            .lot
            .objects()
            .iter()
            .find(|object| world.catalogue[object.kind].rings.is_some())
            .unwrap()
            .id;
        world.bid(SimId(0), "throw-party", Target::Object(phone));
        world.until(60, |world| world.party.is_some());
        assert_eq!(world.present().filter(|sim| !sim.resident).count(), 3);
        world.until(9 * 60, |world| world.party.is_none() && world.present().all(|sim| sim.resident));
        // A party animal's own trait tempts it to a toast, with or without the party's motive.
        let animal = world.catalogue.id("party-animal").unwrap();
        let others = world.sims.iter().filter(|sim| !sim.person.traits.contains(&animal));
        others.map(|sim| world.done(sim.id, "toast")).sum::<u32>()
    });
    assert!(toasts[0] >= 3 && toasts[1] == 0, "{toasts:?}");
}
