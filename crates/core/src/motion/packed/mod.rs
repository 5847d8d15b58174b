//! The run-time form of a clip: compressed, and laid out so that any time costs the same to sample.

mod grid;
mod morphs;
mod rotations;
mod thin;
mod vectors;

use std::sync::Arc;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
pub use grid::Grid;
pub(crate) use morphs::PackedMorphs;
use rotations::{PackedRotations, SEGMENT};
use thin::KeyReducer;
use vectors::PackedVectors;

use super::{Clip, frame_times};
use crate::rig::{LocalPose, Transform};

fn even_times(clip: &Clip) -> Arc<[f32]> {
    /// Sparse keys are subdivided, since a lerp is only close to their slerp over short steps.
    const LEAST_RATE: f32 = 23.0;
    frame_times(clip.duration, clip.rate * (LEAST_RATE / clip.rate).ceil())
}

#[derive(Debug, Clone)]
pub struct PackedClip {
    grid: Grid,
    rotations: PackedRotations,
    vectors: PackedVectors,
}

impl PackedClip {
    pub fn new(clip: &Clip) -> Self {
        let (times, reducer) = (even_times(clip), KeyReducer::new(&clip.skeleton));
        let mut rotations = PackedRotations::default();
        for start in (0..times.len()).step_by(SEGMENT) {
            let times = &times[start..times.len().min(start + SEGMENT + 1)];
            let poses: Vec<Vec<Transform>> = times.iter().map(|&time| clip.pose_at(time)).collect();
            rotations.append(&reducer.thin(&poses));
        }
        rotations.close();
        Self {
            grid: Grid::new(times.len(), clip.duration),
            rotations,
            vectors: PackedVectors::new(clip, &times),
        }
    }

    /// Seconds, clamped to the clip. Seeking and playing backwards cost the same as playing.
    pub fn sample(&self, time: f32, pose: &mut LocalPose) {
        dispatch!(Level::new(), simd => self.sample_with(simd, time, pose));
    }

    #[inline(always)]
    fn sample_with<S: Simd>(&self, simd: S, time: f32, pose: &mut LocalPose) {
        self.vectors.sample(self.grid.locate(time), pose);
        self.rotations.sample(simd, self.grid.place(time), pose);
    }

    /// The moments between which it is sampled.
    pub fn grid(&self) -> Grid {
        self.grid
    }

    /// The memory that it holds.
    pub fn bytes(&self) -> usize {
        size_of::<Self>() + self.rotations.bytes() + self.vectors.bytes()
    }
}
