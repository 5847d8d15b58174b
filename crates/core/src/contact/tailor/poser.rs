//! One body, kept measured so that its edits can be solved again at once.

use super::alone;
use super::fitting::Measured;
use super::retouch::Retoucher;
use crate::body::Body;
use crate::contact::Animation;
use crate::contact::tailored::Tailored;

/// What is needed to solve the edits of one motion on one body.
pub struct Poser {
    measured: Measured,
    retoucher: Retoucher,
}

impl Poser {
    /// It blocks. `None` if the body is no humanoid, or an arm of it or of the clip's source carries no skin.
    pub fn new(body: &Body, animation: &Animation) -> Option<Self> {
        let measured = Measured::new(body, false)?;
        let retoucher = alone(&measured, animation, &[0.0], |ensemble| {
            Retoucher::new(ensemble).inspect(|it| drop(it.measure_stances(ensemble)))
        })??;
        Some(Self { measured, retoucher })
    }

    /// Lays an animation's edits over the `frames` that it has at these `times` without them.
    pub(in crate::contact) fn solve(
        &mut self,
        animation: &Animation,
        times: &[f32],
        frames: Vec<Tailored>,
    ) -> Vec<Tailored> {
        let mut solved = vec![frames];
        alone(&self.measured, animation, times, |ensemble| self.retoucher.solve(ensemble, &mut solved));
        solved.swap_remove(0)
    }
}
