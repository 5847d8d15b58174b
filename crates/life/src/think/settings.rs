//! All that can be tuned in a brain.

use std::fmt;
use std::str::FromStr;

use akimbo_core::Error;
use serde::{Deserialize, Serialize};

use super::Task;
use crate::time::Tick;

/// The most needs that a brain weighs.
const NEEDS: usize = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    #[default]
    Fsm,
    Tree,
    Utility,
    Goap,
}

impl Kind {
    pub const ALL: [Self; 4] = [Self::Fsm, Self::Tree, Self::Utility, Self::Goap];

    /// As in files and on the command line.
    pub fn name(self) -> &'static str {
        ["fsm", "tree", "utility", "goap"][self as usize]
    }

    /// What its brake against dithering is called.
    pub fn brake(self) -> &'static str {
        ["Hysteresis", "Task memory", "Inertia", "Hysteresis"][self as usize]
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["State machine", "Behaviour tree", "Utility", "GOAP"][*self as usize])
    }
}

impl FromStr for Kind {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let known = Self::ALL.into_iter().find(|kind| kind.name() == name);
        known.ok_or_else(|| Error::unknown("brain", name, Self::ALL.map(Self::name)))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    #[serde(default)]
    pub kind: Kind,
    /// Whether the brake against dithering is on: see [`Kind::brake`].
    pub brake: bool,
    /// Utility's extra points for the current action.
    pub inertia: f32,
    /// Utility's score for wandering, which a need must beat.
    pub wander: f32,
    /// In order of priority.
    pub needs: Vec<Drive>,
}

/// A need, as a brain sees it. Levels run from 0 to 100.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Drive {
    /// "hunger"
    pub name: String,
    /// "Eat"
    pub action: String,
    /// In a house, the motive that it is the lack of, where that has another name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub motive: Option<String>,
    /// With the brake on, its action ends at this level.
    pub stop: f32,
    /// Its action starts at this level.
    pub start: f32,
    /// At this level it interrupts anything.
    pub urgent: f32,
    /// The power of utility's curve, and its score at level 100.
    pub exponent: f32,
    pub height: f32,
    /// The state machine gives up its action after so long.
    pub timeout: Tick,
}

impl Settings {
    /// The level at which a need's action ends. Without the brake, that is just under where it starts.
    pub fn stop(&self, need: usize) -> f32 {
        if self.brake { self.needs[need].stop } else { self.needs[need].start }
    }

    pub fn action(&self, task: Task) -> &str {
        task.map_or("Wander", |need| &self.needs[need].action)
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.needs.iter().position(|need| need.name == name)
    }

    /// Settings arrive in share codes and saves, so nothing about them is trusted.
    pub(super) fn check(&self) -> Result<(), String> {
        if self.needs.len() > NEEDS {
            return Err(format!("a brain weighs at most {NEEDS} needs"));
        }
        if ![self.inertia, self.wander].iter().all(|points| (0.0..=1000.0).contains(points)) {
            return Err("inertia and the score for wandering run from 0 to 1000".to_owned());
        }
        // Both become names in the exported tree's scripts.
        let is_word =
            |word: &str| (1..=24).contains(&word.len()) && word.bytes().all(|b| b.is_ascii_alphabetic());
        for (index, need @ Drive { name, .. }) in self.needs.iter().enumerate() {
            let is_repeated = |other: &Drive| other.name == need.name || other.action == need.action;
            if !is_word(&need.name) || !is_word(&need.action) || self.needs[..index].iter().any(is_repeated) {
                return Err("each need has a name and an action of its own, each one word".to_owned());
            }
            if ![0.0, need.stop, need.start, need.urgent, 100.0].is_sorted() {
                return Err(format!(
                    "the levels of {name} must rise from stop to start to urgent, within 0 to 100"
                ));
            }
            if !(0.1..=10.0).contains(&need.exponent) || !(0.0..=1000.0).contains(&need.height) {
                return Err(format!(
                    "the curve of {name} needs an exponent from 0.1 to 10 and a height up to 1000"
                ));
            }
        }
        Ok(())
    }
}
