//! Skills, careers, bills, wear, memories, and what the player can take back.

use super::*;
use crate::sim::Tie;
use crate::time::TICKS_PER_DAY;

/// Plays whole days in which a Sim's needs look after themselves.
fn thrive(world: &mut World, id: SimId, days: u32) {
    for _ in 0..days * 24 {
        world.content(id);
        world.pass(60);
    }
}

#[test]
fn practice_raises_a_skill_and_only_the_skilled_are_promoted_and_paid_more() {
    let careers = [0.0, 9.0].map(|level| {
        let mut world = yard_of(changed(|catalogue| catalogue.tuning.progress.on_the_job.0 = 0.0), 0);
        world.state.autonomy = 0.0;
        let (id, logic) = (world.cast("career = 'clerk'", [5.0, 5.0]), world.catalogue.id("logic").unwrap());
        world.state.sims[id].skills.insert(logic, level);
        thrive(&mut world, id, 55);
        (
            world.citizen(&world[id]).post.unwrap().rank,
            world.has_news("promoted to Clerk"),
            world.accounts.earned,
        )
    });
    assert!(
        careers[0].0 == 0 && careers[1].0 > 0 && careers[1].1 && careers[1].2 > careers[0].2,
        "{careers:?}"
    );

    let mut world = obedient_yard();
    let (easel, id) = (world.buy("easel", [3, 1], 0), world.cast("", [5.0, 5.0]));
    world.bid(id, "paint", Target::Object(easel));
    world.pass(60);
    assert_eq!(
        world[id].skills.keys().map(|&skill| world.catalogue.name(skill)).collect::<Vec<_>>(),
        ["artistry"]
    );
}

#[test]
fn bills_leave_money_for_food_and_what_is_unpaid_is_owed() {
    let mut world = obedient_yard();
    world.buy("piano", [3, 1], 0);
    let id = world.cast("", [8.0, 5.0]);
    world.state.funds = 150;
    thrive(&mut world, id, 7);
    assert_eq!((world.funds, world.accounts.owed), (100, 90 + 54 - 50));
    assert!(world[id].moodlets.iter().any(|&(moodlet, _)| world.catalogue.name(moodlet) == "in-debt"));
    world.state.funds = 1000;
    thrive(&mut world, id, 7);
    assert_eq!((world.funds, world.accounts.owed), (1000 - 144 - 94, 0));
}

#[test]
fn a_worn_object_breaks_offers_nothing_and_is_mended_for_a_price() {
    let mut world = obedient_yard();
    let (pinball, id) = (world.buy("pinball", [3, 1], 0), world.cast("", [5.0, 5.0]));
    world.state.lot.object_mut(pinball).unwrap().wear = 99.9;
    world.bid(id, "play-pinball", Target::Object(pinball));
    world.until(20, |world| world.has_news("The pinball machine broke while Sim 0 was using it."));
    let menu = world.menu(&world[id], Target::Object(pinball));
    assert_eq!(menu, [world.choice("mend", Target::Object(pinball))]);
    let funds = world.funds;
    world.state.autonomy = 1.0;
    world.until(120, |world| world.done(id, "mend") == 1);
    assert!(!world.lot.object(pinball).unwrap().is_broken() && funds - world.funds == 135);
}

#[test]
fn an_insult_is_remembered_after_its_moodlet_changes_what_is_chosen_and_fades() {
    let mut world = obedient_yard();
    let [victim, bully] = [5.0, 7.0].map(|x| world.cast("", [x, 5.0]));
    feelings::acquaint(&mut world.state.sims, victim, bully, 0.0);
    let regard = |world: &World, name: &str| {
        let choice = world.choice(name, Target::Sim(bully));
        world.why(&world[victim]).iter().find(|reason| reason.offer.choice == choice).unwrap().offer.regard
    };
    assert_eq!([regard(&world, "chat"), regard(&world, "scare")], [1.0; 2]);
    world.bid(bully, "insult", Target::Sim(victim));
    world.pass(200);
    assert!(world[victim].moodlets.iter().all(|&(moodlet, _)| world.catalogue.name(moodlet) != "insulted"));
    assert!(regard(&world, "chat") < 0.7 && regard(&world, "scare") > 2.0);
    world.until(12 * 60, |world| world[bully].ties.get(&victim) == Some(&Tie::Enemies));
    assert!(world.has_news("cannot stand each other"));
    world.state.tick += 14 * TICKS_PER_DAY;
    assert_eq!(world.liking(&world[victim], bully), world[victim].relation(bully).long);
}

#[test]
fn a_guest_who_is_thrown_out_stays_away_and_longer_each_time() {
    let mut world = yard_of(changed(|catalogue| catalogue.tuning.visits.per_hour.0 = 6.0), 0);
    world.state.autonomy = 0.0;
    world.buy("computer", [3, 1], 0);
    let (host, guest) = (world.cast("", [9.0, 5.0]), world.add_neighbour("traits = ['inappropriate']"));
    let mut days = Vec::new();
    for day in 0..100 {
        // However well they get on.
        feelings::acquaint(&mut world.state.sims, host, guest, 100.0);
        let times = world[guest].banished.0;
        thrive(&mut world, host, 1);
        days.extend((world[guest].banished.0 > times).then_some(day));
    }
    assert!(days.len() == 3 && days[1] - days[0] >= 30 && days[2] - days[1] >= 60, "{days:?}");
}

#[test]
fn a_turn_of_the_story_cannot_be_posted_as_a_job() {
    let mut world = obedient_yard();
    let (phone, _) = (world.buy("phone", [3, 1], 0), world.cast("career = 'clerk'", [5.0, 5.0]));
    let choice = world.choice("quit-job", Target::Object(phone));
    assert!(world.apply(Command::Post { choice, importance: None }).unwrap_err().cause().contains("no job"));
}

#[test]
fn building_is_undone_and_redone_with_its_price_for_half_a_day() {
    let mut world = obedient_yard();
    let sofa = world.buy("sofa", [4, 5], 0);
    let mut stages = vec![(world.lot.clone(), world.funds)];
    let kind = world.catalogue.id("piano").unwrap();
    let corners = [IVec2::new(1, 1), IVec2::new(6, 1)];
    for build in [
        Build::All(vec![
            Build::Wall { corners, wall: Some(Wall::Plain) },
            Build::Buy { kind, at: IVec2::new(9, 2), turn: 1 },
        ]),
        Build::Floor { corners: [IVec2::ONE, IVec2::splat(4)], finish: Some("wood".into()) },
        Build::Move { object: sofa, at: IVec2::new(14, 5), turn: 2 },
        Build::Sell(sofa),
    ] {
        world.apply(Command::Build(build)).unwrap();
        stages.push((world.lot.clone(), world.funds));
    }
    let is_at = |world: &World, (lot, funds): &(Lot, i64)| {
        (world.lot.objects(), world.lot.walls(), world.funds) == (lot.objects(), lot.walls(), *funds)
            && world.lot.floor(IVec2::ONE) == lot.floor(IVec2::ONE)
    };
    for (command, order) in [(Command::Undo, [3, 2, 1, 0]), (Command::Redo, [1, 2, 3, 4])] {
        for stage in order {
            world.apply(command.clone()).unwrap();
            assert!(is_at(&world, &stages[stage]), "{command:?} {stage}");
        }
    }
    assert!(world.apply(Command::Redo).is_err());
    world.state.funds = 0;
    assert!(world.apply(Command::Undo).unwrap_err().cause().contains("costs §384"));
    world.pass(12 * 60);
    assert!(world.apply(Command::Undo).unwrap_err().cause().contains("nothing to undo"));
}

#[test]
fn a_household_that_runs_out_of_money_is_told() {
    let mut world = cottage(0);
    let mut warnings = |funds: i64| {
        world.run(crate::time::TICKS_PER_DAY - world.tick % crate::time::TICKS_PER_DAY - 1);
        world.state.funds = funds;
        world.pass(2);
        world.news_by_kind.get("poverty").copied()
    };
    assert_eq!([warnings(500), warnings(20)], [None, Some(1)]);
}
