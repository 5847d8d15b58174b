//! Secondary motion alone, for `pose` to set beside its paths.

use std::hint::black_box;

use akimbo_core::{Animation, Body, Character, Frame, Pose, Result, Springs};

use super::{built_in, seconds};

/// As many as are near enough to a camera for cloth to show.
const MOST: usize = 64;

/// Bodies in a skirt and a ponytail, each of its own shape, who run out of step.
pub(super) struct Runners {
    all: Vec<(Springs, Frame)>,
    animation: Animation,
    pose: Pose,
    time: f32,
}

impl Runners {
    pub fn new(character: &Character, count: usize) -> Result<Self> {
        let has = |garment: &&str| character.data().wardrobe.iter().any(|own| own == garment);
        let runner = |seed: usize| {
            let mut shape = character.random_shape(seed as u64);
            shape.wear = ["skirt", "hair-ponytail"].into_iter().filter(has).map(str::to_owned).collect();
            shape.colors.clear();
            Ok((Springs::new(&Body::new(character, &shape)?), Frame::new(character)))
        };
        let all = (0..count.min(MOST)).map(runner).collect::<Result<_>>()?;
        let mut runners =
            Self { all, animation: built_in(character, "run")?, pose: Pose::new(character), time: 0.0 };
        // The first frame lets the cloth settle, and takes longer.
        runners.time(0.0);
        Ok(runners)
    }

    /// The nanoseconds that one takes for a frame of so many seconds, which is posed beforehand.
    pub fn time(&mut self, frame_seconds: f32) -> f64 {
        self.time += frame_seconds;
        for (number, (springs, frame)) in self.all.iter_mut().enumerate() {
            self.animation.sample(self.time + number as f32 * 0.618, &mut self.pose);
            frame.solve(springs.body(), &self.pose);
        }
        let swing = || {
            for (springs, frame) in &mut self.all {
                frame.swing(springs, frame_seconds);
                black_box(springs.added());
            }
        };
        seconds(swing) * 1e9 / self.all.len() as f64
    }
}
