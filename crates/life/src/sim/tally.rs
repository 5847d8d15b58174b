//! A Sim's life in figures.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Tick;
use crate::catalogue::InteractionId;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tally {
    pub minutes: u32,
    pub minutes_asleep: u32,
    pub minutes_asleep_at_night: u32,
    pub minutes_in_own_bed: u32,
    /// On the lot with no act, or standing about within one.
    pub minutes_idle: u32,
    pub minutes_in_distress: u32,
    /// The sum of each minute's mood.
    pub mood: f64,
    pub meals: u32,
    pub shared_meals: u32,
    pub accidents: u32,
    pub acts: BTreeMap<InteractionId, Record>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// How often it was carried through.
    pub done: u32,
    /// Spent in it, walking included, however it ended.
    pub ticks: Tick,
    /// When it last ended, and whether that was a failure.
    pub last: Tick,
    pub failed: bool,
}
