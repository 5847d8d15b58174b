//! Finding a time among evenly spaced frames.

/// Evenly spaced frames over a length of time.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Grid {
    last: usize,
    per_second: f32,
}

impl Grid {
    /// At least one frame; the first is at 0 and the last at `duration`.
    pub fn new(frames: usize, duration: f32) -> Self {
        let last = frames - 1;
        Self { last, per_second: if duration > 0.0 { last as f32 / duration } else { 0.0 } }
    }

    pub fn frames(self) -> usize {
        self.last + 1
    }

    /// A time in frames. Times outside are clamped.
    #[inline]
    pub fn place(self, time: f32) -> f32 {
        // `max` turns a NaN into 0, which `clamp` would not.
        (time * self.per_second).max(0.0).min(self.last as f32)
    }

    /// The frames on either side of a time, and the share of the later. Times outside are clamped.
    #[inline]
    pub fn locate(self, time: f32) -> (usize, usize, f32) {
        let place = self.place(time);
        let before = (place as u32 as usize).min(self.last);
        (before, (before + 1).min(self.last), place - before as u32 as f32)
    }
}
