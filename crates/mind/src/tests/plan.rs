use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::plan::{Action, Facts, NoPlan, search};

const FACTS: u32 = 5;

fn random_facts(rng: &mut Pcg32) -> Facts {
    let mut bits = || rng.random_range(0..1u64 << FACTS);
    let (named, values) = (bits() & bits(), bits());
    Facts { on: named & values, off: named & !values }
}

/// Tries every sequence of actions that never returns to a state.
fn brute_force(state: u64, goal: Facts, actions: &[Action], seen: u64) -> Option<u64> {
    if goal.hold(state) {
        return Some(0);
    }
    let seen = seen | 1 << state;
    let cost = |action: &Action| {
        let next = Some(action.gives.apply(state)).filter(|next| seen & 1 << next == 0)?;
        Some(u64::from(action.cost) + brute_force(next, goal, actions, seen)?)
    };
    actions.iter().filter(|action| action.needs.hold(state)).filter_map(cost).min()
}

#[test]
fn a_plan_costs_what_brute_force_finds() {
    let mut rng = Pcg32::seed_from_u64(9);
    let (mut long, mut impossible) = (0, 0);
    for _ in 0..2500 {
        let actions: Vec<Action> = (0..10)
            .map(|_| Action::new(random_facts(&mut rng), random_facts(&mut rng), rng.random_range(0..10)))
            .collect();
        let start = rng.random_range(0..1 << FACTS);
        let goal = random_facts(&mut rng).and(random_facts(&mut rng));
        let plan = search(start, goal, &actions, 1 << FACTS).plan;
        let least = brute_force(start, goal, &actions, 0).ok_or(NoPlan::Impossible);
        assert_eq!(plan.clone().map(|plan| plan.cost), least, "{start} {goal:?} {actions:?}");
        let Ok(plan) = plan else {
            impossible += 1;
            continue;
        };
        let end = plan.steps.iter().fold(start, |state, &step| {
            assert!(actions[step].needs.hold(state));
            actions[step].gives.apply(state)
        });
        assert!(goal.hold(end));
        assert_eq!(plan.cost, plan.steps.iter().map(|&step| u64::from(actions[step].cost)).sum::<u64>());
        long += usize::from(plan.steps.len() >= 3);
    }
    assert!(long > 50 && impossible > 50, "the problems are too easy: {long} long, {impossible} impossible");
}

#[test]
fn an_impossible_goal_ends_within_its_budget() {
    // Sixty switches make 2^60 states, and the one action that gives the goal needs what nothing gives.
    let mut actions: Vec<Action> =
        (0..60).map(|bit| Action::new(Facts::ANY, Facts::on(1 << bit), 1)).collect();
    actions.push(Action::new(Facts::on(1 << 62), Facts::on(1 << 63), 1));
    let result = search(0, Facts::on(1 << 63), &actions, 500);
    assert_eq!((result.plan, result.examined.len()), (Err(NoPlan::OverBudget), 500));
}

#[test]
fn a_goal_that_no_action_gives_is_refused_at_once() {
    let result = search(0, Facts::on(2), &[Action::new(Facts::ANY, Facts::on(1), 1)], 500);
    assert_eq!((result.plan, result.examined.len()), (Err(NoPlan::Impossible), 0));
}
