//! How much work a frame may take, picked from the time that frames do take.

/// The samples that make a finished backdrop.
pub(super) const SAMPLES: u32 = 8;
/// Seconds. A frame that takes longer lowers the quality, and one that is quicker raises it.
const SLOW: f32 = 0.085;
const QUICK: f32 = 0.025;
/// How many slow frames, or quick ones, it takes.
const RUNS: [i32; 2] = [3, 40];

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Quality {
    /// How many of the backdrop's samples one frame may draw.
    pub(super) samples: u32,
    /// The backdrop's resolution while the camera moves, as a share of the picture's.
    pub(super) draft: f32,
    /// How far a body may be simplified, in pixels.
    pub(crate) error: f32,
}

impl Quality {
    /// Every frame is finished at once.
    pub const BEST: Self = Self { samples: SAMPLES, draft: 1.0, error: 0.12 };

    const LEVELS: [Self; 5] = [
        Self { samples: 1, draft: 0.5, error: 1.0 },
        Self { samples: 1, draft: 0.75, error: 0.6 },
        Self { samples: 1, draft: 1.0, error: 0.4 },
        Self { samples: 4, draft: 1.0, error: 0.25 },
        Self::BEST,
    ];

    /// With the backdrop finished in one frame.
    pub fn finished(self) -> Self {
        Self { error: self.error, ..Self::BEST }
    }
}

/// Lowers the quality while frames are slow, and raises it while they are quick.
pub struct AutoQuality {
    level: usize,
    /// The highest level that has not proved too slow.
    ceiling: usize,
    /// Quick frames in a row, or slow ones if it is negative.
    run: i32,
}

impl AutoQuality {
    pub fn new(is_software: bool) -> Self {
        let ceiling = Quality::LEVELS.len() - 1;
        Self { level: if is_software { 2 } else { ceiling }, ceiling, run: 0 }
    }

    pub fn quality(&self) -> Quality {
        Quality::LEVELS[self.level]
    }

    /// Takes the time of a frame in which the camera moved, as those cost most.
    pub fn observe(&mut self, seconds: f32) {
        self.run = match seconds {
            SLOW.. => self.run.min(0) - 1,
            ..QUICK => self.run.max(0) + 1,
            _ => 0,
        };
        if self.run <= -RUNS[0] {
            // Two levels down, it may climb one again: the machine may only have been busy.
            self.ceiling = self.ceiling.min(self.level.max(2));
            (self.level, self.run) = (self.level.saturating_sub(1), 0);
        } else if self.run >= RUNS[1] {
            (self.level, self.run) = (self.ceiling.min(self.level + 1), 0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slow_frames_lower_the_quality_and_quick_ones_raise_it_but_one_hitch_does_not() {
        let mut auto = AutoQuality::new(false);
        [0.016, 0.5, 0.016, 0.5, 0.016].into_iter().for_each(|seconds| auto.observe(seconds));
        assert_eq!(auto.quality(), Quality::BEST);
        (0..30).for_each(|_| auto.observe(0.2));
        assert_eq!(auto.quality(), Quality::LEVELS[0]);
        (0..500).for_each(|_| auto.observe(0.016));
        assert_eq!(auto.quality(), Quality::LEVELS[2]);
    }
}
