//! Chance, the same on every machine.

use rand::{Rng, RngExt, SeedableRng};
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Dice(Pcg32);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::seed_from_u64(seed))
    }

    /// From 0 up to 1.
    pub fn roll(&mut self) -> f32 {
        self.0.random()
    }

    /// One of `choices`, if there is any.
    pub fn draw<T: Clone>(&mut self, choices: &[T]) -> Option<T> {
        choices.get((self.roll() * choices.len() as f32) as usize).cloned()
    }

    pub fn bits(&mut self) -> u32 {
        self.0.next_u32()
    }

    /// Even for a count too large for a roll to tell apart.
    pub fn below(&mut self, count: usize) -> usize {
        ((u64::from(self.bits()) * count as u64) >> 32) as usize
    }

    /// As [`draw`](Self::draw), by [`below`](Self::below).
    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> Option<T> {
        choices.get(self.below(choices.len())).cloned()
    }
}

/// Which of some weights, laid end to end, lies this far along.
pub(crate) fn weighted_index(mut along: f32, mut weights: impl Iterator<Item = f32>) -> Option<usize> {
    weights.position(|weight| {
        along -= weight;
        along < 0.0
    })
}
