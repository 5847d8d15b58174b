//! Four brains that answer one question: which need should I serve now?
//!
//! They know nothing of houses. A [`Situation`] gives them needs, each from 0 (met) to 100 (desperate), and
//! carries out what they choose. The house's Sims and the lab's survivor use the same four.

mod board;
pub(crate) mod fsm;
pub mod goap;
mod memory;
mod settings;
#[cfg(test)]
mod tests;
pub mod tree;
pub mod utility;
mod words;
mod xml;

use akimbo_mind::machine::Machine;
use akimbo_mind::tree::{Status, Tree};
use akimbo_mind::utility::Curve;
pub use board::{Board, Task};
pub use memory::{BACK_AND_FORTH, Memory};
use serde::{Deserialize, Serialize};
pub use settings::{Drive, Kind, Settings};

/// The world as a brain meets it. Needs are numbered as in its [`Settings`].
pub trait Situation {
    /// What a step of a plan tells the world to do.
    type Action;

    fn level(&self, need: usize) -> f32;
    fn is_alive(&self) -> bool;
    /// Whether there is any way to serve a need now. It is asked only before the need is taken up.
    fn can_serve(&self, need: usize) -> bool;
    /// The actions that bear on a need, for planning.
    fn problem(&self, need: usize) -> goap::Problem<Self::Action>;
    /// How a step that was handed over is getting on.
    fn progress(&self, deed: &Self::Action) -> Status;
}

/// The structures that a set of settings makes. Any number of characters share one, and it is saved as its
/// settings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Settings", into = "Settings")]
pub struct Design {
    pub settings: Settings,
    pub machine: Machine<fsm::State, fsm::Cue>,
    pub tree: Tree<tree::Leaf>,
    /// One for each need.
    pub curves: Vec<Curve>,
}

impl TryFrom<Settings> for Design {
    type Error = String;

    fn try_from(settings: Settings) -> Result<Self, String> {
        settings.check()?;
        let curves = settings.needs.iter().map(utility::curve).collect();
        Ok(Self { machine: fsm::build(&settings), tree: tree::build(&settings), curves, settings })
    }
}

impl From<Design> for Settings {
    fn from(design: Design) -> Self {
        design.settings
    }
}

impl Settings {
    pub fn design(self) -> akimbo_core::Result<Design> {
        self.try_into()
            .map_err(|cause: String| akimbo_core::Error::new(cause, "correct the brain's settings"))
    }
}
