//! Turns real seconds into ticks. Speed decides only how soon a tick comes, and never what happens in it.

use akimbo_life::sim::Presence;
use akimbo_life::time::SECONDS_PER_TICK;
use akimbo_life::world::World;

/// Played seconds to a real one, each with its name.
pub(super) const SPEEDS: [(u16, &str); 4] = [(1, "1×"), (3, "3×"), (10, "10×"), (60, "60×")];
/// Real seconds. After a longer frame the world loses time rather than leap.
const LONGEST_FRAME: f32 = 0.25;

pub(super) struct Clock {
    pub is_paused: bool,
    pub speed: u16,
    /// Whether it runs at its fastest while the whole household is asleep or away.
    pub skips: bool,
    /// How far it is from this tick to the next.
    pub between: f32,
}

impl Default for Clock {
    fn default() -> Self {
        Self { is_paused: false, speed: 1, skips: true, between: 0.0 }
    }
}

impl Clock {
    pub fn is_skipping(&self, world: &World) -> bool {
        let is_quiet = world.residents().all(|sim| sim.presence == Presence::Working || sim.phase.asleep);
        self.skips && is_quiet && world.residents().next().is_some()
    }

    pub fn advance(&mut self, world: &mut World, seconds: f32) {
        let is_skipping = self.is_skipping(world);
        let speed = if is_skipping { SPEEDS[SPEEDS.len() - 1].0 } else { self.speed };
        if !self.is_paused {
            self.between += seconds.min(LONGEST_FRAME) * f32::from(speed) / SECONDS_PER_TICK;
        }
        // A skip ends on the tick at which someone stirs.
        while self.between >= 1.0 && (!is_skipping || self.is_skipping(world)) {
            world.step();
            self.between -= 1.0;
        }
        self.between = self.between.fract();
    }
}
