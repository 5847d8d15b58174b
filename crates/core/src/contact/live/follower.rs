//! What is shown of the solver's answers: the same, but for tremors and jumps.

use super::limb::Angles;
use crate::motion::ticks::TICK;

/// Metres by which an answer may tremble and move nothing, and the seconds in which that is made up all the same.
const TREMOR: (f32, f32) = (0.001, 0.25);
/// Metres a second in a second: the most that a correction speeds a joint up by.
const ACCELERATION: f32 = 12.0;
/// The share of that with which it plans to brake.
const BRAKING: f32 = 0.33;

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Follower {
    pub shown: Angles,
    speed: Angles,
    /// The last answer, without its tremor.
    calm: Angles,
}

impl Follower {
    pub fn at(answer: Angles) -> Self {
        Self { shown: answer, speed: Angles::ZERO, calm: answer }
    }

    /// What is shown this share of a tick after the last.
    #[inline]
    pub fn after(&self, ticks: f32) -> Angles {
        self.shown + self.speed * (ticks * TICK)
    }

    /// Takes a tick. `size` is the metres by which a change moves what is watched. An answer that moves smoothly is followed at once.
    #[inline]
    pub fn follow(&mut self, answer: Angles, size: impl Fn(Angles) -> f32) {
        /// Radians.
        const NOTHING: f32 = 1e-4;
        if answer == Angles::ZERO && self.shown.largest().max(self.calm.largest()) < NOTHING {
            *self = Self::default();
            return;
        }
        let change = answer - self.calm;
        let tremor = if answer == Angles::ZERO { 0.25 * TREMOR.1 } else { TREMOR.1 };
        let change = change * (1.0 - TREMOR.0 / size(change)).max(TICK / (TICK + tremor));
        let behind = self.calm - self.shown;
        let catching_up = (2.0 * BRAKING * ACCELERATION / size(behind)).sqrt().min(TICK.recip());
        let push = change * TICK.recip() + behind * catching_up - self.speed;
        self.speed = self.speed + push * (ACCELERATION * TICK / size(push)).min(1.0);
        (self.shown, self.calm) = (self.shown + self.speed * TICK, self.calm + change);
    }
}
