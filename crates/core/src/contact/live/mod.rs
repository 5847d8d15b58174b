//! The correction `live`: any pose made clean for one body, from this frame and earlier ones alone.
//!
//! It starts from a solved [`Frame`]. The hips rise or fall until the body lies on the floor. Then both legs, and then both arms,
//! get the further angles `x` that minimise
//!
//! ```text
//!   Σ  flesh · min(0, gap)²          each ball of a limb, against the body's shell, the other limb and the floor
//! + Σ  pull · miss²                  a hand from the place that it is near on the neutral body; a foot from where it stood
//! + Σ  stiffness · x² + limits + viscosity · (x − x at the last tick)²
//! ```
//!
//! One Gauss-Newton step from the last tick's answer is usually enough. What is shown follows that answer, without its jumps.
//! It is solved in [`Ticks`], each on the pose that lies there between two frames, so every frame rate gives one path.

mod arms;
mod earlier;
mod figure;
mod follower;
mod ground;
mod group;
mod intent;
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
use glam::{Affine3A, Vec3A};

pub(super) use self::earlier::Earlier;
use self::intent::Intent;
use self::shell::Shells;
pub(super) use self::step::Room;
use self::step::{Past, Stage, Step};
use super::tailored::Tailored;
use super::{Frame, Pose};
use crate::body::Body;
use crate::motion::ticks::Ticks;
use crate::rig::Humanoid;
use crate::rig::shuffle::prefetch;

/// Seconds: after a longer pause it starts afresh.
const LONGEST_FRAME: f32 = 0.25;
/// A wrist or an ankle that leaps from the hips by so many metres, and so many more for each second, has been cut to another pose.
const CUT: (f32, f32) = (0.15, 14.0);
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
    /// The share of a tick that has passed since the last.
    ticks: f32,
    /// The last frame's pose, and what was solved of it.
    earlier: [Earlier; 2],
    /// What else that asked, and its wrists and ankles as its hips saw them. `None` if it was left alone, and then `earlier` is older.
    last: Option<(Intent, [Vec3A; 4])>,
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
            ticks: 0.0,
            earlier: [(); 2].map(|()| body.character().humanoid().map(Earlier::new).unwrap_or_default()),
            last: None,
        }
    }

    pub fn body(&self) -> &Body {
        &self.body
    }

    /// Goes on with another shape of the same character, as when a slider moves.
    pub fn set_body(&mut self, body: &Body) {
        let new = Self::new(body);
        if body.character().is(self.body.character()) {
            (self.body, self.shells) = (new.body, new.shells);
        } else {
            *self = Self { floor: self.floor, share: self.share, ..new };
        }
    }

    /// The memory that it holds, apart from what it shares with others of its body.
    pub fn bytes(&self) -> usize {
        size_of::<Self>() + 2 * size_of_val(self.earlier[0].turns())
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
            prefetch(simd, self.earlier[0].turns());
            prefetch(simd, self.earlier[1].turns());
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
        let (goes_on, last) = (self.has_past && seconds <= LONGEST_FRAME, self.last.take());
        if share == 0.0 || pose.untried == 0.0 && (!goes_on || self.past.is_at_rest()) {
            // A clean pose is where the next mix sets out from.
            (self.past, self.has_past, self.ticks) = (Past::default(), pose.untried == 0.0, 0.0);
            return false;
        }
        let (Some(rig), Some(Shells { own, neutral })) = (body.character().humanoid(), &*self.shells) else {
            return false;
        };
        own.prefetch();
        let (ends, leap) =
            (ends(rig, frame, &neutral.inverse_binds), (CUT.0 + CUT.1 * seconds.max(0.0)) * own.scale);
        let is_near =
            |(_, was): (_, [Vec3A; 4])| was.iter().zip(ends).all(|(was, is)| was.distance(is) < leap);
        let (intent, is_fresh) = (Intent::of(pose), !(goes_on && last.is_none_or(is_near)));
        let ticks = if is_fresh { Ticks::at_once(1) } else { Ticks::new(self.ticks, seconds) };
        for share in ticks.shares() {
            let between = last.filter(|_| share < 1.0).map(|(was, _)| was.toward(&intent, share));
            match between.is_some() {
                true => frame.pose_between(body, rig, &self.earlier, pose, share),
                false => frame.pose_neutral(rig, pose),
            }
            let Room { keyed, model, work, .. } = &mut frame.room;
            let (intent, model) = between.as_ref().map_or((&intent, &frame.model), |it| (it, model));
            let step =
                Step { body, rig, shell: own, neutral, intent, keyed, model, floor: self.floor, is_fresh };
            step.take(&mut self.past, work);
        }
        self.earlier[0].note(rig, &pose.joints);
        self.earlier[1].note(rig, &frame.local);
        (self.ticks, self.last) = (ticks.left, Some((intent, ends)));
        self.past.show(body, (&frame.model, &neutral.inverse_binds), &intent, ticks.left, share, turns);
        // A pose that holds a NaN is left as it is, and leaves no trace.
        self.has_past =
            self.past.is_finite() && (turns.turns.iter().sum::<Vec3A>() + turns.shift).is_finite();
        if !self.has_past {
            *turns = Tailored::default();
        }
        self.has_past && !self.past.is_at_rest()
    }
}

/// The wrists and the ankles of a frame, as its hips see them. `binds` are the inverse bind matrices of any body.
fn ends(rig: &Humanoid, frame: &Frame, binds: &[Affine3A]) -> [Vec3A; 4] {
    let hips = frame.model[rig.hips.index()];
    let into_hips = (hips.matrix3 * binds[rig.hips.index()].matrix3).transpose();
    rig.limbs().map(|limb| into_hips * (frame.model[limb.end.index()].translation - hips.translation))
}
