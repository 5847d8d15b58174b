//! GOAP: choose the most urgent goal, search for the cheapest plan, and search again when a step fails.

use akimbo_mind::plan::{self, Action, Facts};
use serde::{Deserialize, Serialize};

use super::{Board, Settings, Task};
use crate::time::Tick;

/// The most states that one search examines.
pub(crate) const BUDGET: usize = 500;

/// What a planner searches.
#[derive(Clone, Debug)]
pub struct Problem<D> {
    pub start: u64,
    pub goal: Facts,
    pub steps: Vec<Step<D>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step<D> {
    pub label: String,
    pub action: Action,
    pub deed: D,
}

/// A plan being followed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Course<D> {
    pub steps: Vec<Step<D>>,
    /// How many are done.
    pub done: usize,
    pub made: Tick,
    pub reason: Reason,
    /// How many states the search examined.
    pub examined: usize,
    /// The actions that the search could have used and did not, with their costs.
    pub passed_over: Vec<(String, u32)>,
}

/// Why a plan was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    NewGoal,
    StepFailed,
    NotEnough,
    Seen,
    WorldChanged,
    CostsChanged,
}

impl Reason {
    pub fn words(self) -> &'static str {
        match self {
            Self::NewGoal => "the goal is new",
            Self::StepFailed => "a step failed",
            Self::NotEnough => "the last plan ended with the need unmet",
            Self::Seen => "a guard saw the hero",
            Self::WorldChanged => "the world changed",
            Self::CostsChanged => "a cost changed",
        }
    }
}

impl<D: Clone> Problem<D> {
    pub fn solve(&self, now: Tick, reason: Reason) -> Option<Course<D>> {
        let actions: Vec<Action> = self.steps.iter().map(|step| step.action).collect();
        let search = plan::search(self.start, self.goal, &actions, BUDGET);
        let plan = search.plan.ok()?;
        let unused = self.steps.iter().enumerate().filter(|(index, _)| !plan.steps.contains(index));
        Some(Course {
            steps: plan.steps.iter().map(|&index| self.steps[index].clone()).collect(),
            done: 0,
            made: now,
            reason,
            examined: search.examined.len(),
            passed_over: unused.map(|(_, step)| (step.label.clone(), step.action.cost)).collect(),
        })
    }
}

impl<D> Course<D> {
    pub fn step(&self) -> Option<&Step<D>> {
        self.steps.get(self.done)
    }

    pub fn cost(&self) -> u64 {
        self.steps.iter().map(|step| u64::from(step.action.cost)).sum()
    }

    /// "go to the fridge, then have a snack"
    pub fn words(&self) -> String {
        self.steps.iter().map(|step| step.label.to_lowercase()).collect::<Vec<_>>().join(", then ")
    }
}

/// An urgent need; or else the goal in hand, if the brake holds it; or else the highest need that presses.
pub(super) fn goal(settings: &Settings, board: &Board) -> Task {
    let held = board.task.filter(|&need| settings.brake && board.is_unfinished(settings, need));
    let pressing = (0..board.levels.len()).rev().filter(|&need| board.is_pressing(settings, need));
    let highest = || pressing.max_by(|&a, &b| board.levels[a].total_cmp(&board.levels[b]));
    board.urgent(settings).or(held).or_else(highest)
}
