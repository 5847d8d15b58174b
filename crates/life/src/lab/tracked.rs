//! A place in a state machine that remembers how it got there, and conditions as scene files write them.

use std::collections::VecDeque;
use std::fmt::{self, Debug, Display};

use akimbo_mind::machine::{Agent, Cursor, Machine};
use serde::de::{DeserializeOwned, IntoDeserializer};
use serde::{Deserialize, Serialize};

use crate::time::Tick;

const REMEMBERED: usize = 6;

#[derive(Clone, Debug, Serialize)]
pub struct Tracked<S> {
    pub cursor: Cursor<S>,
    /// When the state was entered. A transition to the same state restarts the cursor's clock, but not this.
    pub since: Tick,
    /// The latest first.
    pub history: VecDeque<StateChange<S>>,
    /// How often the state has changed.
    pub changes: u32,
}

#[derive(Clone, Debug, Serialize)]
pub struct StateChange<S> {
    pub from: S,
    /// The index of the transition.
    pub arrow: usize,
    pub tick: Tick,
}

struct Senses<F>(F);

impl<S, C, F: Fn(&C) -> bool> Agent<S, Vec<C>> for Senses<F> {
    fn holds(&self, all: &Vec<C>) -> bool {
        all.iter().all(&self.0)
    }
}

impl<S: Clone + PartialEq> Tracked<S> {
    pub fn new(state: S, now: Tick) -> Self {
        Self { cursor: Cursor::at(state), since: now, history: VecDeque::new(), changes: 0 }
    }

    pub fn state(&self) -> S {
        self.cursor.state.clone()
    }

    /// Returns whether the state changed.
    pub fn tick<C>(&mut self, machine: &Machine<S, Vec<C>>, now: Tick, holds: impl Fn(&C) -> bool) -> bool {
        let from = self.state();
        let fired = machine.tick(&mut self.cursor, &mut Senses(holds));
        let Some(arrow) = fired.filter(|_| from != self.cursor.state) else { return false };
        self.history.truncate(REMEMBERED - 1);
        self.history.push_front(StateChange { from, arrow, tick: now });
        (self.since, self.changes) = (now, self.changes + 1);
        true
    }
}

/// A cue or a fact, written as its name or as "not" and its name.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String", bound = "C: DeserializeOwned")]
pub struct Test<C> {
    pub of: C,
    pub is: bool,
}

impl<C: DeserializeOwned> TryFrom<String> for Test<C> {
    type Error = serde::de::value::Error;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let (name, is) = text.strip_prefix("not ").map_or((text.as_str(), true), |name| (name, false));
        C::deserialize(name.into_deserializer()).map(|of| Self { of, is })
    }
}

impl<C: Debug> Display for Test<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.is { "" } else { "not " }, words(&self.of).to_lowercase())
    }
}

/// A variant's name for people: `BackOff` is "Back off".
pub fn words(variant: &impl Debug) -> String {
    let mut words = String::new();
    for letter in format!("{variant:?}").chars() {
        if letter.is_uppercase() && !words.is_empty() {
            words.extend([' ', letter.to_ascii_lowercase()]);
        } else {
            words.push(letter);
        }
    }
    words
}
