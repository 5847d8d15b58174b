//! The blackboard: everything that a brain may read in one tick.

use serde::{Deserialize, Serialize};

use super::Settings;

/// The need being served, or `None` to wander.
pub type Task = Option<usize>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Board {
    pub levels: Vec<f32>,
    /// For each need, false for a while after no way was found to serve it.
    pub able: Vec<bool>,
    /// What was chosen on the tick before.
    pub task: Task,
    /// Whether that was urgent.
    pub alarm: bool,
    pub dead: bool,
}

impl Board {
    /// An urgent task stays urgent until its need is back under `start`. Otherwise two urgent needs would take
    /// turns at the urgent level, and neither would ever be met.
    pub fn is_urgent(&self, settings: &Settings, need: usize) -> bool {
        let (drive, is_latched) = (&settings.needs[need], self.alarm && self.task == Some(need));
        self.able[need] && self.levels[need] >= if is_latched { drive.start } else { drive.urgent }
    }

    /// Of several urgent needs, the first in the list.
    pub fn urgent(&self, settings: &Settings) -> Task {
        (0..self.levels.len()).find(|&need| self.is_urgent(settings, need))
    }

    pub fn is_pressing(&self, settings: &Settings, need: usize) -> bool {
        self.able[need] && self.levels[need] >= settings.needs[need].start
    }

    pub fn is_met(&self, settings: &Settings, need: usize) -> bool {
        self.levels[need] < settings.stop(need) || self.levels[need] <= 0.0
    }

    /// Whether this is the present task, and there is reason to go on with it.
    pub fn is_unfinished(&self, settings: &Settings, need: usize) -> bool {
        self.task == Some(need) && self.able[need] && !self.is_met(settings, need)
    }
}
