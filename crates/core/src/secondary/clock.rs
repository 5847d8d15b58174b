//! Time as springs take it: in [`Ticks`].
//!
//! A frame seldom ends on a tick. What is shown then comes from a last, shorter step, which is not kept.

use glam::{Affine3A, Vec3A};

use crate::motion::ticks::{TICK, Ticks};

/// A fresh start lets all come to rest in so many ticks, and loses motion faster by this rate.
pub(super) const SETTLING: usize = 40;
const CALM: f32 = 12.0;

/// A frame, as all that swings is told of it. Everything is in its model space.
pub(super) struct Moment {
    /// Takes what stood still in the world from the last frame's model space to this one's. `None` for a fresh start.
    pub carry: Option<Affine3A>,
    pub down: Vec3A,
    /// The floor's height against that.
    pub floor: f32,
    pub ticks: Ticks,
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
    /// There is at least one.
    pub fn steps(&self) -> impl Iterator<Item = Step> + use<> {
        let (Ticks { count, left, .. }, calm) = (self.ticks, if self.carry.is_none() { CALM } else { 0.0 });
        let last = Step { share: 1.0, seconds: left.max(1e-3) * TICK, is_kept: false, calm };
        let tick = move |share: f32| Step { share, seconds: TICK, is_kept: true, calm };
        self.ticks.shares().map(tick).chain((left > 0.0 || count == 0).then_some(last))
    }
}
