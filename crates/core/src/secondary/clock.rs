//! Time as springs take it: in ticks of one length, whatever the frame rate.
//!
//! A frame seldom ends on a tick. What is shown then comes from a last, shorter step, which is not kept.

use glam::{Affine3A, Vec3A};

/// Seconds.
pub(super) const TICK: f32 = 1.0 / 60.0;
/// A tick that falls within this share of a tick from a frame's end is moved there, so that at 60 frames a second each takes one step.
const SNAP: f32 = 0.1;
/// A fresh start lets all come to rest in so many ticks, and loses motion faster by this rate.
const SETTLING: usize = 40;
const CALM: f32 = 12.0;

/// A frame, as all that swings is told of it. Everything is in its model space.
pub(super) struct Moment {
    /// Takes what stood still in the world from the last frame's model space to this one's. `None` for a fresh start.
    pub carry: Option<Affine3A>,
    pub down: Vec3A,
    /// The floor's height against that.
    pub floor: f32,
    /// Ticks that had passed since the last was taken, when it began, and that pass in it.
    pub ticks: [f32; 2],
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Step {
    /// How far from the last frame to this one it ends.
    pub share: f32,
    pub seconds: f32,
    /// Whether the next goes on from it.
    pub is_kept: bool,
    /// A rate at which motion is lost besides.
    pub calm: f32,
}

impl Moment {
    /// How many ticks it takes, and the share of one that is left after them.
    pub fn split(&self) -> (usize, f32) {
        let sum = self.ticks[0] + self.ticks[1];
        match self.carry {
            None => (SETTLING, 0.0),
            Some(_) if sum >= 1.0 - SNAP && (sum - sum.round()).abs() < SNAP && self.ticks[1] > 0.5 => {
                (sum.round() as usize, 0.0)
            }
            Some(_) => (sum as usize, sum.fract()),
        }
    }

    /// There is at least one.
    pub fn steps(&self) -> impl Iterator<Item = Step> + use<> {
        let ((whole, left), [before, own]) = (self.split(), self.ticks);
        let calm = if self.carry.is_none() { CALM } else { 0.0 };
        let tick = move |tick: usize| {
            let share =
                if tick == whole && left == 0.0 { 1.0 } else { ((tick as f32 - before) / own).min(1.0) };
            Step { share, seconds: TICK, is_kept: true, calm }
        };
        let last = Step { share: 1.0, seconds: left.max(1e-3) * TICK, is_kept: false, calm };
        (1..=whole).map(tick).chain((left > 0.0 || whole == 0).then_some(last))
    }
}
