use std::f32::consts::PI;

use glam::Vec2;

use super::{run, scene};
use crate::lab::heist::rules::{Duty, Emotion, Fact, HeroAction, Move};
use crate::lab::heist::{Errand, Heist, Outcome, cover};
use crate::lab::tracked::Tracked;
use crate::lab::walker::Walker;
use crate::lab::{Order, Setting};
use crate::think::goap::Reason;

/// The sentry alone, at (15.5, 5.2) and facing +Z, with a hero who does as it is told.
fn with_sentry(hero: [f32; 2], seed: u32) -> Heist {
    let mut heist = scene!(run(Setting::Heist, seed, [Order::Play(true)]), Heist);
    heist.guards.truncate(1);
    heist.hero.body = Walker::new(hero.into(), PI);
    heist
}

/// The sentry's duties in turn over some ticks.
fn duties(heist: &mut Heist, ticks: u32, mut each: impl FnMut(&mut Heist)) -> Vec<Duty> {
    let mut duties = vec![heist.guards[0].duty.state()];
    for _ in 0..ticks {
        each(heist);
        heist.tick();
        duties.push(heist.guards[0].duty.state());
    }
    duties.dedup();
    duties
}

fn fight(seed: u32) -> Heist {
    let mut heist = with_sentry([15.5, 6.3], seed);
    assert_eq!(duties(&mut heist, 2, |_| {}), [Duty::Patrol, Duty::Chase, Duty::Fight]);
    heist
}

fn plan(heist: &Heist) -> Vec<HeroAction> {
    heist.hero.course.as_ref().unwrap().steps.iter().map(|step| step.deed).collect()
}

#[test]
fn a_wall_blocks_the_cone() {
    let heist = with_sentry([0.0; 2], 1);
    let (sight, terrain) = (heist.rules.sight, heist.terrain());
    // The gallery's wall runs along z = 4 up to x = 11, where its doorway begins.
    let sees_across = |x: f32| sight.sees(terrain, &Walker::new(Vec2::new(x, 5.0), PI), Vec2::new(x, 3.0));
    assert_eq!([9.0, 12.0].map(sees_across), [false, true]);
    let outline = sight.outline(terrain, Vec2::new(7.5, 5.0), PI);
    assert!(outline.iter().all(|point| point.y > 4.0));
}

#[test]
fn one_can_pass_behind_a_guard_but_not_in_front() {
    let pass = |z: f32| {
        let mut heist = with_sentry([14.5, z], 1);
        heist.apply(&Order::Hero(Errand::Walk(Vec2::new(17.5, z))));
        (duties(&mut heist, 25, |_| {}), heist.hero.body.position.x)
    };
    assert_eq!(pass(4.5), (vec![Duty::Patrol], 17.5));
    assert_eq!(pass(7.0).0[1], Duty::Chase);
}

#[test]
fn a_guard_looks_into_a_noise_and_goes_back() {
    let mut heist = with_sentry([14.0, 4.5], 1);
    heist.apply(&Order::Hero(Errand::Run(Vec2::new(12.0, 2.0))));
    let hide = |heist: &mut Heist| {
        heist.hero.body.position = if heist.now > 2 { Vec2::ONE * 2.0 } else { heist.hero.body.position }
    };
    assert_eq!(duties(&mut heist, 250, hide), [Duty::Patrol, Duty::Suspicious, Duty::Return, Duty::Patrol]);
}

#[test]
fn a_guard_searches_the_last_known_place() {
    let (last_seen, mut nearest) = (Vec2::new(16.5, 9.0), f32::MAX);
    let mut heist = with_sentry(last_seen.into(), 1);
    let duties = duties(&mut heist, 200, |heist| {
        nearest = nearest.min(heist.guards[0].body.position.distance(last_seen));
        heist.hero.body.position = if heist.now < 2 { last_seen } else { Vec2::ONE * 2.0 };
    });
    assert_eq!(duties, [Duty::Patrol, Duty::Chase, Duty::Search, Duty::Return, Duty::Patrol]);
    assert!(nearest < 0.1);
}

#[test]
fn a_guard_returns_when_tired() {
    let mut heist = with_sentry([15.5, 8.0], 1);
    let lead_on = |heist: &mut Heist| heist.guards[0].body.position = Vec2::new(15.5, 5.6);
    assert_eq!(duties(&mut heist, 80, lead_on), [Duty::Patrol, Duty::Chase, Duty::Return]);
}

#[test]
fn a_guard_blocks_a_swing_strikes_one_who_waits_and_follows_one_who_moves() {
    let answer = |errand: Option<Errand>| {
        let mut heist = fight(1);
        errand.into_iter().for_each(|errand| heist.apply(&Order::Hero(errand)));
        duties(&mut heist, 7, |_| {});
        (
            heist.guards[0].moves.history.back().map(|first| heist.rules.fight.transitions[first.arrow].to),
            heist,
        )
    };
    let (stance, heist) = answer(Some(Errand::Attack(0)));
    assert_eq!(
        (stance, heist.blows[0].outcome, heist.guards[0].health),
        (Some(Move::Block), Outcome::Blocked, 100.0)
    );
    assert_eq!(answer(None).0, Some(Move::Strike));
    assert_eq!(answer(Some(Errand::Walk(Vec2::new(15.5, 9.0)))).0, Some(Move::Follow));
}

#[test]
fn a_confident_guard_taunts_and_holds_its_ground() {
    let mut heist = fight(1);
    while heist.guards[0].emotion.state() != Emotion::Confident {
        heist.tick();
    }
    let ground = heist.guards[0].body.position;
    heist.apply(&Order::Hero(Errand::Walk(Vec2::new(15.5, 9.5))));
    duties(&mut heist, 30, |_| {});
    assert_eq!((heist.guards[0].stance(), heist.guards[0].body.position), (Some(Move::Taunt), ground));
}

#[test]
fn an_angry_guard_strikes_faster_and_misses_more() {
    let blows = |emotion: Emotion| {
        let (mut heist, mut blows) = (fight(3), Vec::new());
        duties(&mut heist, 1500, |heist| {
            blows.extend(heist.blows.drain(..).map(|blow| blow.outcome));
            (heist.hero.health, heist.guards[0].health) = (100.0, 50.0);
            heist.guards[0].emotion = Tracked::new(emotion, heist.now);
        });
        (
            blows.len() as f32,
            blows.iter().filter(|&&blow| blow == Outcome::Missed).count() as f32 / blows.len() as f32,
        )
    };
    let [calm, angry] = [Emotion::Calm, Emotion::Angry].map(blows);
    assert!(angry.0 > 1.2 * calm.0 && angry.1 > calm.1 + 0.15, "{calm:?} {angry:?}");
}

#[test]
fn a_wounded_guard_takes_fright_backs_off_and_runs_for_cover() {
    let mut heist = fight(1);
    heist.guards[0].health = 20.0;
    assert_eq!(duties(&mut heist, 15, |_| {}), [Duty::Fight]);
    let guard = &heist.guards[0];
    assert_eq!((guard.emotion.state(), guard.stance()), (Emotion::Frightened, Some(Move::BackOff)));
    assert!(guard.body.position.distance(heist.hero.body.position) > 1.4);
    assert_eq!(duties(&mut heist, 80, |_| {}), [Duty::Fight, Duty::Flee]);
    assert!(!heist.terrain().is_clear(heist.hero.body.position, heist.guards[0].body.position));
    heist.guards[0].health = 0.0;
    assert_eq!(duties(&mut heist, 200, |_| {}), [Duty::Flee, Duty::Dead]);
}

#[test]
fn each_factor_of_cover_pulls_its_own_way() {
    let (hero, guard) = (Vec2::new(16.0, 8.0), Vec2::new(15.5, 5.2));
    let mut heist = with_sentry(hero.into(), 1);
    let [near, flank, angle, covered, hidden] = [0, 1, 2, 3, 4].map(|factor| {
        heist.weights = std::array::from_fn(|other| f32::from(other == factor));
        cover::best(&heist.cover(None)).unwrap().at
    });
    assert!(near.distance(hero) < 2.0 && flank.y < guard.y && (angle - hero).dot(guard - hero) < 0.0);
    assert!([covered, hidden].iter().all(|&spot| !heist.terrain().is_clear(guard, spot)));
    assert!(heist.terrain().reach(covered, (guard - covered).normalize(), 9.0) < 0.7);
}

#[test]
fn raising_the_cost_of_fighting_changes_the_plan() {
    use HeroAction::{Cup, Fight, Key, Leave, Throw, Treasure, Unlock};
    let mut heist = scene!(run(Setting::Heist, 1, []), Heist);
    assert_eq!(plan(&heist), [Key, Fight, Unlock, Treasure, Leave]);
    heist.apply(&Order::FightCost(12));
    assert_eq!(plan(&heist), [Key, Cup, Throw, Unlock, Treasure, Leave]);
}

#[test]
fn the_hero_plans_again_when_seen() {
    for (cost, first) in [(4, HeroAction::Fight), (12, HeroAction::Hide)] {
        let mut heist = scene!(run(Setting::Heist, 1, [Order::FightCost(cost)]), Heist);
        heist.hero.body = Walker::new(Vec2::new(15.5, 8.5), PI);
        duties(&mut heist, 2, |_| {});
        assert_eq!((plan(&heist)[0], heist.hero.course.unwrap().reason), (first, Reason::Seen));
    }
}

#[test]
fn by_either_plan_the_hero_mostly_gets_away_with_the_treasure() {
    for cost in [4, 12] {
        let wins = (1..=20).filter(|&seed| {
            let mut run = run(Setting::Heist, seed, [Order::FightCost(cost)]);
            run.seek(2400);
            [Fact::Key, Fact::DoorOpen, Fact::Treasure, Fact::Out]
                .iter()
                .all(|&fact| scene!(run, Heist).hero.has(fact))
        });
        let wins = wins.count();
        assert!(wins >= 14, "{wins} of 20 at a cost of {cost}");
    }
}
