//! The correction `live`: any pose made clean for one body, from this frame and earlier ones alone.
//!
//! It starts from a solved [`Frame`]. The hips rise or fall until the body lies on the floor. Then both legs, and then both arms,
//! get the further angles `x` that minimise
//!
//! ```text
//!   Σ  flesh · min(0, gap)²          each ball of a limb, against the body's shell, the other limb and the floor
//! + Σ  pull · miss²                  a hand from the place that it is near on the neutral body; a foot from where it stood
//! + Σ  stiffness · x² + limits + viscosity · (x − x in the last frame)² / seconds
//! ```
//!
//! One Gauss-Newton step from the last frame's answer is usually enough. What is shown follows that answer, without its jumps.

mod arms;
mod figure;
mod follower;
mod ground;
mod group;
mod legs;
mod limb;
mod pair;
mod rows;
mod shell;
mod step;
mod system;
mod touches;

use std::sync::Arc;

use fearless_simd::{Level, dispatch};
use glam::Vec3A;

use self::shell::Shells;
pub(super) use self::step::Room;
use self::step::{Past, Stage, Step};
use super::tailored::Tailored;
use super::{Frame, Pose};
use crate::body::Body;
use crate::rig::shuffle::prefetch;

/// Seconds: after a longer pause it starts afresh.
const LONGEST_FRAME: f32 = 0.25;
/// In a shorter time nothing moves.
const SHORTEST_FRAME: f32 = 1e-5;
/// Metres by which skin may stand out of the balls and the points that stand for it.
const MARGIN: f32 = 0.005;
/// Metres by which a tailored body may seem deeper in the floor, and a leg in anything, as tailoring knows it better.
const TRUSTED: f32 = 0.012;

/// What one character keeps from frame to frame.
#[derive(Clone)]
pub struct Live {
    body: Body,
    shells: Arc<Option<Shells>>,
    /// Metres above the floor of the body at rest.
    floor: Option<f32>,
    share: f32,
    past: Past,
    /// Whether the next frame goes on from that.
    has_past: bool,
}

impl std::fmt::Debug for Live {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Live").field("floor", &self.floor).field("share", &self.share).finish_non_exhaustive()
    }
}

impl Live {
    /// The first for a body measures it, which blocks for about 20 ms.
    pub fn new(body: &Body) -> Self {
        let shells = body.derived(|| Shells::new(body));
        Self {
            body: body.clone(),
            shells,
            floor: Some(0.0),
            share: 1.0,
            past: Past::default(),
            has_past: false,
        }
    }

    pub fn body(&self) -> &Body {
        &self.body
    }

    /// Goes on with another shape of the same character, as when a slider moves.
    pub fn set_body(&mut self, body: &Body) {
        self.has_past &= body.character().is(self.body.character());
        Self { body: self.body, shells: self.shells, .. } = Self::new(body);
    }

    /// The floor's height in model space, or `None` for one who swims, climbs or falls. It is 0 at first.
    pub fn set_floor(&mut self, height: Option<f32>) {
        self.floor = height.filter(|it| it.is_finite());
    }

    /// How much of the correction is shown, from 0 to 1. At 0 it costs nothing.
    pub fn set_share(&mut self, share: f32) {
        self.share = if share > 0.0 { share.min(1.0) } else { 0.0 };
    }

    /// Starts to fetch from memory what every frame reads. In a crowd it is seldom in the cache.
    pub(super) fn prefetch(&self) {
        dispatch!(Level::new(), simd => {
            prefetch(simd, self);
            prefetch(simd, &*self.shells);
        });
    }

    /// Forgets earlier frames.
    pub fn reset(&mut self) {
        self.has_past = false;
    }

    /// Corrects a frame that has just been solved for its body and this pose. `seconds` have passed since the last.
    pub fn correct(&mut self, frame: &mut Frame, pose: &Pose, seconds: f32) {
        let mut turns = Tailored::default();
        if self.solve(frame, pose, seconds, &mut turns) {
            frame.add(&self.body, &turns);
        }
    }

    /// Writes what that adds to the frame into `turns`, which hold nothing. Returns whether there is anything.
    pub(super) fn solve(
        &mut self,
        frame: &mut Frame,
        pose: &Pose,
        seconds: f32,
        turns: &mut Tailored,
    ) -> bool {
        let (body, share) = (&self.body, self.share);
        frame.expect(body, pose);
        let seconds = if seconds < SHORTEST_FRAME { 0.0 } else { seconds };
        let seconds = Some(seconds).filter(|&seconds| self.has_past && seconds <= LONGEST_FRAME);
        if share == 0.0 || pose.untried == 0.0 && (seconds.is_none() || self.past.is_at_rest()) {
            // A clean pose is where the next mix sets out from.
            (self.past, self.has_past) = (Past::default(), pose.untried == 0.0);
            return false;
        }
        let (Some(rig), Some(Shells { own, neutral })) = (body.character().humanoid(), &*self.shells) else {
            return false;
        };
        frame.pose_neutral(rig, pose);
        let step = Step {
            body,
            rig,
            shell: own,
            neutral,
            pose,
            model: &frame.model,
            floor: self.floor,
            share,
            seconds,
        };
        step.take(&mut self.past, &mut frame.room, turns);
        // A pose that holds a NaN is left as it is, and leaves no trace.
        self.has_past =
            self.past.is_finite() && (turns.turns.iter().sum::<Vec3A>() + turns.shift).is_finite();
        if !self.has_past {
            *turns = Tailored::default();
        }
        self.has_past && !self.past.is_at_rest()
    }
}
