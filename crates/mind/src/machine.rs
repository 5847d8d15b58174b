//! A state machine: enter, update and exit, ordered transitions, timeouts and terminal states.
//!
//! ```
//! use akimbo_mind::machine::{Agent, Machine, Transition};
//!
//! struct Guard {
//!     sees_thief: bool,
//! }
//! impl Agent<&str, ()> for Guard {
//!     fn holds(&self, _: &()) -> bool {
//!         self.sees_thief
//!     }
//! }
//!
//! let machine = Machine::new("patrol", vec![
//!     // While the cause lasts, this restarts the clock. So the chase outlasts it by three ticks.
//!     Transition::new(["patrol", "chase"], "chase").when(()),
//!     Transition::new(["chase"], "patrol").after(3),
//! ]);
//! let mut guard = Guard { sees_thief: true };
//! let mut cursor = machine.begin(&mut guard);
//! assert_eq!(machine.tick(&mut cursor, &mut guard), Some(0));
//!
//! guard.sees_thief = false;
//! let fired = [(); 3].map(|()| machine.tick(&mut cursor, &mut guard));
//! assert_eq!((fired, cursor.state), ([None, None, Some(1)], "patrol"));
//! ```

use serde::{Deserialize, Serialize};

/// States of type `S`, such as an enum or a name, joined by transitions on conditions of type `C`.
///
/// In TOML: `start = "calm"`, `terminal = ["dead"]`, and `[[transitions]]` with `from`, `to`, `when` and `after`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Machine<S, C> {
    /// Where a character begins.
    pub start: S,
    /// In order of priority: when several hold, the first wins.
    pub transitions: Vec<Transition<S, C>>,
    /// States that nothing leaves, not even a transition from any state.
    #[serde(default = "Vec::new")]
    pub terminal: Vec<S>,
}

/// An arrow from some states to one.
///
/// One that leads to the state that it is in only restarts that state's clock, with no exit or enter.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Transition<S, C> {
    /// The states that it leaves. With none, it leaves any state but `to`.
    #[serde(default = "Vec::new")]
    pub from: Vec<S>,
    /// The state that it enters.
    pub to: S,
    /// What must hold. With nothing, the transition is a plain timeout.
    pub when: Option<C>,
    /// How many ticks the state must have lasted.
    #[serde(default)]
    pub after: u32,
}

/// Where one character is in a machine.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cursor<S> {
    /// The present state.
    pub state: S,
    /// Ticks since a transition last led to it.
    pub ticks: u32,
}

/// The character that a machine drives.
pub trait Agent<S, C> {
    /// Whether a condition is true now.
    fn holds(&self, condition: &C) -> bool;
    /// Called on arriving in a state.
    fn enter(&mut self, _state: &S) {}
    /// Called once a tick, after any transition.
    fn update(&mut self, _state: &S) {}
    /// Called on leaving a state, before the next is entered.
    fn exit(&mut self, _state: &S) {}
}

impl<S, C> Transition<S, C> {
    /// A transition that fires at once, until [`when`](Self::when) or [`after`](Self::after) restrains it.
    pub fn new(from: impl IntoIterator<Item = S>, to: S) -> Self {
        Self { from: from.into_iter().collect(), to, when: None, after: 0 }
    }

    /// Fires only while a condition holds.
    #[must_use]
    pub fn when(self, condition: C) -> Self {
        Self { when: Some(condition), ..self }
    }

    /// Fires only once the state has lasted so many ticks.
    #[must_use]
    pub fn after(self, ticks: u32) -> Self {
        Self { after: ticks, ..self }
    }
}

impl<S> Cursor<S> {
    /// A cursor that has just arrived in a state. Nothing is entered: see [`Machine::begin`].
    pub const fn at(state: S) -> Self {
        Self { state, ticks: 0 }
    }
}

impl<S: Clone + PartialEq, C> Machine<S, C> {
    /// A machine with no terminal states.
    pub fn new(start: S, transitions: Vec<Transition<S, C>>) -> Self {
        Self { start, transitions, terminal: Vec::new() }
    }

    /// Names the states that nothing leaves.
    #[must_use]
    pub fn with_terminal(self, states: impl IntoIterator<Item = S>) -> Self {
        Self { terminal: states.into_iter().collect(), ..self }
    }

    /// Enters the first state.
    pub fn begin(&self, agent: &mut impl Agent<S, C>) -> Cursor<S> {
        agent.enter(&self.start);
        Cursor::at(self.start.clone())
    }

    /// Takes at most one transition, then updates the state. Returns the index of the transition that fired;
    /// those of [`exits`](Self::exits) before it were tried and did not hold.
    pub fn tick(&self, cursor: &mut Cursor<S>, agent: &mut impl Agent<S, C>) -> Option<usize> {
        cursor.ticks = cursor.ticks.saturating_add(1);
        let fired = self.exits(&cursor.state).find_map(|(index, transition)| {
            let is_due = cursor.ticks >= transition.after;
            (is_due && transition.when.as_ref().is_none_or(|when| agent.holds(when))).then_some(index)
        });
        if let Some(index) = fired {
            let to = &self.transitions[index].to;
            if *to != cursor.state {
                agent.exit(&cursor.state);
                agent.enter(to);
            }
            *cursor = Cursor::at(to.clone());
        }
        agent.update(&cursor.state);
        fired
    }

    /// The transitions that can leave a state, with their indices, in the order in which they are tried.
    pub fn exits(&self, state: &S) -> impl Iterator<Item = (usize, &Transition<S, C>)> {
        let is_terminal = self.terminal.contains(state);
        self.transitions.iter().enumerate().filter(move |(_, Transition { from, to, .. })| {
            !is_terminal && if from.is_empty() { to != state } else { from.contains(state) }
        })
    }

    /// Every state that is named, once each, starting with the first.
    pub fn states(&self) -> Vec<&S> {
        let ends = self.transitions.iter().flat_map(|arrow| arrow.from.iter().chain([&arrow.to]));
        let mut states = vec![&self.start];
        for state in ends.chain(&self.terminal) {
            if !states.contains(&state) {
                states.push(state);
            }
        }
        states
    }
}
