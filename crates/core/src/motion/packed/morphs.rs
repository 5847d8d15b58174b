//! The run-time form of a clip's morph weights.

use super::{Grid, even_times};
use crate::motion::Clip;

/// A clip's morph weights at even steps, in the order of one character's morph targets.
#[derive(Debug, Clone)]
pub struct PackedMorphs {
    grid: Grid,
    /// Frame after frame; empty if the clip moves none of them.
    weights: Vec<f32>,
}

impl PackedMorphs {
    pub fn new<'a>(clip: &Clip, names: impl Iterator<Item = &'a str>) -> Self {
        let curves: Vec<_> = names.map(|name| clip.morphs.iter().find(|(own, _)| own == name)).collect();
        let times = even_times(clip);
        let frame =
            |&time: &f32| curves.iter().map(move |curve| curve.map_or(0.0, |(_, curve)| curve.sample(time)));
        let weights =
            if clip.morphs.is_empty() { Vec::new() } else { times.iter().flat_map(frame).collect() };
        Self { grid: Grid::new(times.len(), clip.duration), weights }
    }

    pub fn sample(&self, time: f32, weights: &mut [f32]) {
        if self.weights.is_empty() {
            return weights.fill(0.0);
        }
        let (before, after, share) = self.grid.locate(time);
        let [before, after] =
            [before, after].map(|frame| self.weights.get(frame * weights.len()..).unwrap_or(&[]));
        for ((weight, from), to) in weights.iter_mut().zip(before).zip(after) {
            *weight = from + (to - from) * share;
        }
    }
}
