//! Time in ticks of one length, so that what moves by steps takes one path at any frame rate.

/// Seconds.
pub(crate) const TICK: f32 = 1.0 / 60.0;
/// A tick that falls within this share of a tick from a frame's end is moved there, so that at 60 frames a second each takes one.
const SNAP: f32 = 0.1;

/// Those that fall in one frame.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Ticks {
    pub count: usize,
    /// The share of a tick that is left after them.
    pub left: f32,
    /// The same after the last frame's, and this frame's length in ticks.
    before: f32,
    length: f32,
}

impl Ticks {
    /// For a frame of so many `seconds`, after one that had this share of a tick left.
    pub fn new(before: f32, seconds: f32) -> Self {
        let length = seconds.max(0.0) / TICK;
        let sum = before + length;
        let is_snapped = sum >= 1.0 - SNAP && (sum - sum.round()).abs() < SNAP && length > 0.5;
        let (count, left) = if is_snapped { (sum.round(), 0.0) } else { (sum.trunc(), sum.fract()) };
        Self { count: count as usize, left, before, length }
    }

    /// So many, all at the frame's end.
    pub fn at_once(count: usize) -> Self {
        Self { count, left: 0.0, before: 0.0, length: 0.0 }
    }

    pub fn seconds(self) -> f32 {
        self.length * TICK
    }

    /// How far from the last frame to this one each falls.
    pub fn shares(self) -> impl Iterator<Item = f32> {
        (1..=self.count).map(move |tick| match tick == self.count && self.left == 0.0 {
            true => 1.0,
            false => ((tick as f32 - self.before) / self.length).min(1.0),
        })
    }
}
