//! The world, and the only two ways in which it changes: a tick and a command.

pub mod album;
mod command;
mod dice;
mod news;
mod state;
mod step;
pub mod time;
mod words;

use std::sync::Arc;

use akimbo_core::Result;

pub use self::command::{Command, Stamped};
pub(crate) use self::dice::{Dice, weighted_index};
pub use self::news::News;
pub(crate) use self::news::keep_latest;
pub use self::state::State;
pub(crate) use self::words::uncapitalised;
use crate::act::{self, Ending};
use crate::sim::needs;
use crate::society::{beds, ties, visits};
use crate::{Catalogue, Lot, Presence, Tick};

/// A game in play. It is read as its [`State`], and changes only by [`step`](Self::step) and [`apply`](Self::apply),
/// so the same start and the same history always give the same world.
///
/// ```
/// # fn play(world: &mut akimbo_life::World) {
/// let _ = world.apply(akimbo_life::Command::Autonomy(world.autonomy / 2.0));
/// # }
/// ```
///
/// Nothing in it can be written:
///
/// ```compile_fail,E0594
/// # fn play(world: &mut akimbo_life::World) {
/// world.autonomy = 0.5;
/// # }
/// ```
///
/// ```compile_fail,E0616
/// # fn play(world: &mut akimbo_life::World) {
/// world.state.autonomy = 0.5;
/// # }
/// ```
#[derive(Clone, Debug)]
pub struct World {
    pub(crate) state: State,
}

impl std::ops::Deref for World {
    type Target = State;

    fn deref(&self) -> &State {
        &self.state
    }
}

impl World {
    /// A lot with nobody on it, and full autonomy.
    pub fn new(catalogue: Arc<Catalogue>, lot: Lot, funds: i64, seed: u64) -> Self {
        Self::resume(catalogue, State::new(lot, funds, seed))
    }

    pub(crate) fn resume(catalogue: Arc<Catalogue>, saved: State<()>) -> Self {
        Self { state: saved.with(catalogue) }
    }

    /// Makes a world that was saved with other content fit this one: acts start afresh, and new motives are added.
    pub(crate) fn adapt(&mut self) {
        let state = &mut self.state;
        for id in state.sims.ids() {
            if state[id].presence == Presence::Working {
                visits::step_onto_lot(state, id, state[id].position);
            }
            if state[id].is_here() {
                act::end(state, id, Ending::Interrupted);
                state.sims[id].vacate();
                state.sims[id].opened = None;
                let levels = state[id].needs.clone();
                needs::reset(state, id);
                let sim = &mut state.sims[id];
                for need in &mut sim.needs {
                    need.level = levels.iter().find(|old| old.motive == need.motive).unwrap_or(need).level;
                }
                let mesh = state.layout.mesh(sim.person.physique.radius);
                sim.position = mesh.nearest(sim.position).unwrap_or(sim.position);
                sim.stop(state.tick);
            }
        }
        ties::review(state);
        beds::share_out(state);
    }

    /// Carries out a command now and adds it to the history; or refuses it, and changes nothing.
    pub fn apply(&mut self, command: Command) -> Result<()> {
        command::carry_out(&mut self.state, &command)?;
        self.state.history.push(Stamped { tick: self.state.tick, command });
        Ok(())
    }

    /// Advances by one tick.
    pub fn step(&mut self) {
        step::tick(&mut self.state);
    }

    pub fn run(&mut self, ticks: Tick) {
        (0..ticks).for_each(|_| self.step());
    }
}
