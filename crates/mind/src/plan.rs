//! Goal-oriented action planning (GOAP): A* over states of the world, to the cheapest way to a goal.
//!
//! A state is 64 true-or-false facts, one to a bit.
//!
//! ```
//! use akimbo_mind::plan::{Action, Facts, search};
//!
//! let (has_key, is_open) = (1 << 0, 1 << 1);
//! let actions = [
//!     Action::new(Facts::ANY, Facts::on(has_key), 2),        // fetch the key
//!     Action::new(Facts::on(has_key), Facts::on(is_open), 1), // unlock the door
//!     Action::new(Facts::ANY, Facts::on(is_open), 9),        // break it down
//! ];
//! let plan = search(0, Facts::on(is_open), &actions, 100).plan.unwrap();
//! assert_eq!((plan.steps, plan.cost), (vec![0, 1], 3));
//! ```
//!
//! Before each step, check that its [`Action::needs`] still hold. If not, or if the step fails, search again.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};
use std::fmt;

use serde::{Deserialize, Serialize};

/// Some facts that are true and some that are false: a condition, a goal or an effect.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Facts {
    /// The bits that are set.
    pub on: u64,
    /// The bits that are clear.
    pub off: u64,
}

impl Facts {
    /// Holds in every state, and changes none.
    pub const ANY: Self = Self::on(0);

    /// These facts are true.
    pub const fn on(bits: u64) -> Self {
        Self { on: bits, off: 0 }
    }

    /// These facts are false.
    pub const fn off(bits: u64) -> Self {
        Self { on: 0, off: bits }
    }

    /// Both sets of facts.
    #[must_use]
    pub const fn and(self, other: Self) -> Self {
        Self { on: self.on | other.on, off: self.off | other.off }
    }

    /// As a condition: whether a state agrees.
    pub const fn hold(self, state: u64) -> bool {
        state & self.on == self.on && state & self.off == 0
    }

    /// As an effect: the state afterwards. A fact that is both on and off ends up true.
    pub const fn apply(self, state: u64) -> u64 {
        state & !self.off | self.on
    }
}

/// Something that a character can do.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Action {
    /// What must hold before.
    #[serde(default)]
    pub needs: Facts,
    /// What it changes.
    pub gives: Facts,
    /// In any unit, such as seconds.
    pub cost: u32,
}

impl Action {
    /// An action from its condition, effect and cost.
    pub const fn new(needs: Facts, gives: Facts, cost: u32) -> Self {
        Self { needs, gives, cost }
    }
}

/// A cheapest way to a goal.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Plan {
    /// Indices of actions, in order. There are none when the goal already holds.
    pub steps: Vec<usize>,
    /// Of all the steps.
    pub cost: u64,
}

/// Why a search found no plan.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum NoPlan {
    /// No actions lead to the goal.
    Impossible,
    /// The budget ran out first.
    OverBudget,
}

impl fmt::Display for NoPlan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Impossible => "no actions lead to the goal",
            Self::OverBudget => "the search ran out of its budget",
        })
    }
}

impl std::error::Error for NoPlan {}

/// The result of a search, with its trace.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Search {
    /// The plan, or why there is none.
    pub plan: Result<Plan, NoPlan>,
    /// Every state examined, in order. The last is the goal, if it was reached.
    pub examined: Vec<Examined>,
}

/// A state that a search examined.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Examined {
    /// The least cost of reaching it.
    pub cost: u64,
    /// The index of the examined state before it, and of the action between them. The start has none.
    pub from: Option<(usize, usize)>,
    /// Its facts.
    pub state: u64,
}

/// Finds a cheapest plan, examining at most `budget` states. The same problem always gives the same plan.
pub fn search(start: u64, goal: Facts, actions: &[Action], budget: usize) -> Search {
    let remaining = estimator(goal, actions);
    let (mut examined, mut closed) = (Vec::<Examined>::new(), BTreeSet::new());
    let mut open = BinaryHeap::new();
    let first = Examined { cost: 0, from: None, state: start };
    open.extend(remaining(start).map(|estimate| Reverse((estimate, first))));

    while let Some(Reverse((_, here))) = open.pop() {
        if !closed.insert(here.state) {
            continue;
        }
        if examined.len() == budget {
            return Search { plan: Err(NoPlan::OverBudget), examined };
        }
        examined.push(here);
        if goal.hold(here.state) {
            let back = std::iter::successors(here.from, |&(before, _)| examined[before].from);
            let mut steps: Vec<usize> = back.map(|(_, action)| action).collect();
            steps.reverse();
            return Search { plan: Ok(Plan { steps, cost: here.cost }), examined };
        }
        for (index, action) in actions.iter().enumerate().filter(|(_, action)| action.needs.hold(here.state))
        {
            let (state, cost) = (action.gives.apply(here.state), here.cost + u64::from(action.cost));
            if let Some(estimate) = remaining(state).filter(|_| !closed.contains(&state)) {
                let next = Examined { cost, from: Some((examined.len() - 1, index)), state };
                open.push(Reverse((cost + estimate, next)));
            }
        }
    }
    Search { plan: Err(NoPlan::Impossible), examined }
}

/// The cost still to pay from a state, or `None` if a fact of the goal can never be mended from there.
///
/// It is the dearest of the wrong facts, each at the price of the cheapest action that mends it. One action may
/// mend several, so a sum could overestimate, and A* would no longer find the cheapest plan.
fn estimator(goal: Facts, actions: &[Action]) -> impl Fn(u64) -> Option<u64> {
    let price = |bit: u64| {
        let mends = |action: &&Action| (action.gives.apply(!goal.on) ^ !goal.on) & bit != 0;
        actions.iter().filter(mends).map(|action| u64::from(action.cost)).min()
    };
    let bits = (0..u64::BITS).map(|place| 1 << place).filter(|bit| (goal.on | goal.off) & bit != 0);
    let prices: Vec<(u64, Option<u64>)> = bits.map(|bit| (bit, price(bit))).collect();
    move |state| {
        let wrong = goal.on & !state | goal.off & state;
        let mut unmet = prices.iter().filter(|(bit, _)| wrong & bit != 0);
        unmet.try_fold(0, |dearest, (_, price)| Some(dearest.max((*price)?)))
    }
}
