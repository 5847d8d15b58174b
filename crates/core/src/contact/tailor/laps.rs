//! The steps of a solve. A loop is solved with a run-up and a run-on, and its start then eases over from the run-on.

use crate::contact::tailored::Tailored;
use crate::rig::smoothstep;

/// The frames by which a loop runs up to its start, and on from its end.
const RUN_UP: usize = 24;

#[derive(Clone, Copy)]
pub(super) struct Laps {
    period: usize,
    extra: usize,
}

impl Laps {
    pub fn new(frames: usize, is_loop: bool) -> Self {
        Self { period: frames - 1, extra: if is_loop && frames > 1 { RUN_UP } else { 0 } }
    }

    pub fn steps(self) -> usize {
        self.period + 1 + 3 * self.extra
    }

    /// The frame of the clip that a step shows.
    pub fn frame(self, step: usize) -> usize {
        if self.extra > 0 { (step + self.extra * self.period - self.extra) % self.period } else { step }
    }

    /// From 0 to 1: how far through the clip a frame is.
    pub fn progress(self, frame: usize) -> f32 {
        frame as f32 / self.period.max(1) as f32
    }

    /// From one result a step to one a frame.
    pub fn close(self, steps: &[Tailored]) -> Vec<Tailored> {
        let (mut frames, eased) =
            (steps[self.extra..=self.extra + self.period].to_vec(), self.extra.min(self.period));
        for (frame, own) in frames.iter_mut().enumerate().take(eased) {
            *own = steps[self.extra + self.period + frame]
                .lerp(own, smoothstep(0.0, eased as f32, frame as f32));
        }
        frames
    }
}
