//! The pet: its moods are a state machine, driven by buttons and by its needs. All of it is data.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use akimbo_mind::machine::Machine;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

use super::Order;
use super::ground::Ground;
use super::tracked::Tracked;
use crate::person::Look;
use crate::time::Tick;

type Name = Arc<str>;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rules {
    #[serde(rename = "format")]
    _format: i64,
    pub ground: Ground,
    pub owner: Look,
    /// Each with the clip that the owner plays.
    pub buttons: Vec<(Name, Name)>,
    /// What each need gains in a tick.
    pub needs: BTreeMap<Name, f32>,
    pub moods: BTreeMap<Name, Mood>,
    pub machine: Machine<Name, Vec<Clause>>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Mood {
    pub says: String,
    /// In place of the needs' own.
    pub rates: BTreeMap<Name, f32>,
    pub bearing: Bearing,
}

/// How the pet carries itself. Each is 0 when it stands at ease, and about 1 at the most.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Bearing {
    pub wag: f32,
    pub sit: f32,
    pub lie: f32,
    /// Lowers the head; negative raises it.
    pub droop: f32,
    pub hop: f32,
    /// Runs round its owner.
    pub romp: f32,
    /// Turns its back.
    pub sulk: f32,
    pub shut_eyes: f32,
    /// Stands over its bowl.
    pub feed: f32,
    /// Leaves the garden.
    pub gone: f32,
}

/// A button's name, or a test such as "hunger > 60".
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub enum Clause {
    Pressed(Name),
    Above(Name, f32),
    Below(Name, f32),
}

impl TryFrom<String> for Clause {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let words: Vec<&str> = text.split_whitespace().collect();
        match (&words[..], words.last().and_then(|level| level.parse().ok())) {
            (&[button], _) => Ok(Self::Pressed(button.into())),
            (&[need, ">", _], Some(level)) => Ok(Self::Above(need.into(), level)),
            (&[need, "<", _], Some(level)) => Ok(Self::Below(need.into(), level)),
            _ => Err(format!("`{text}` is neither a button nor a test such as `hunger > 60`")),
        }
    }
}

impl fmt::Display for Clause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pressed(button) => write!(f, "[{button}]"),
            Self::Above(need, level) => write!(f, "{need} > {level}"),
            Self::Below(need, level) => write!(f, "{need} < {level}"),
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Pet {
    #[serde(skip)]
    pub rules: Arc<Rules>,
    pub now: Tick,
    pub mood: Tracked<Name>,
    pub levels: BTreeMap<Name, f32>,
    /// The last button, when it was pressed, and whether it changed the mood.
    pub pressed: Option<(Name, Tick, bool)>,
}

impl Pet {
    pub fn new(rules: Arc<Rules>, seed: u64) -> Self {
        let mut rng = Pcg32::seed_from_u64(seed);
        let levels = rules.needs.keys().map(|need| (need.clone(), rng.random_range(25.0..45.0))).collect();
        Self { now: 0, mood: Tracked::new(rules.machine.start.clone(), 0), levels, pressed: None, rules }
    }

    pub fn tick(&mut self) {
        self.now += 1;
        let mood = self.rules.moods.get(&self.mood.state());
        for ((need, level), rate) in self.levels.iter_mut().zip(self.rules.needs.values()) {
            *level = (*level + mood.and_then(|mood| mood.rates.get(need)).unwrap_or(rate)).clamp(0.0, 100.0);
        }
        self.react(None);
    }

    /// A button acts at once, so that it works while time stands still. Any other order is ignored.
    pub fn apply(&mut self, order: &Order) {
        if let Order::Press(name) = order
            && let Some((button, _)) = self.rules.buttons.iter().find(|(button, _)| **button == **name)
        {
            let button = button.clone();
            self.pressed = Some((button.clone(), self.now, self.react(Some(&button))));
        }
    }

    /// The mood that a button would bring, if any.
    pub fn answer(&self, button: &str) -> Option<Name> {
        let (mut pressed, mut left) = (self.clone(), self.clone());
        left.react(None);
        (pressed.react(Some(button)) && pressed.mood.state() != left.mood.state())
            .then(|| pressed.mood.state())
    }

    fn react(&mut self, button: Option<&str>) -> bool {
        self.mood.tick(&self.rules.machine, self.now, |clause| match clause {
            Clause::Pressed(name) => button == Some(name),
            Clause::Above(need, limit) => self.levels.get(need).is_some_and(|level| level > limit),
            Clause::Below(need, limit) => self.levels.get(need).is_some_and(|level| level < limit),
        })
    }
}
