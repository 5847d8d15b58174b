//! Tailoring: small extra rotations that keep hands and forearms out of one body, and touches in place.
//!
//! With `x(t)` the extra angles of frame `t`, and `s(t)` those that `slots` gives, it minimises
//!
//! ```text
//!   Σ  flesh · min(0, gap)²                each ball of an arm, against the body and the other arm  (contacts)
//! + Σ  pull · max(0, miss)²                a hand, from the skin that it touches on neutral        (touches)
//! + Σ  stiffness · (x − s)² + limits + holds                                                       (posture)
//! + Σ  smoothness · (x(t−1) − 2 x(t) + x(t+1))² + jumps                                            (smooth)
//! ```
//!
//! Weights are one over the square of the metres or radians that cost 1. Only the last sum joins frames,
//! so each Gauss-Newton round is one banded system.

mod arms;
mod band;
mod contacts;
mod equations;
mod joints;
mod posture;
mod reference;
mod smooth;
mod solve;
mod state;
mod touches;

use std::sync::Arc;

use glam::{Affine3A, Vec3A};

use self::band::Band;
use self::joints::{PER_ARM, PosedJoints, SPINE, UNKNOWNS};
pub(super) use self::reference::Reference;
use self::solve::Phase;
use self::state::FrameState;
use super::hull::{BALLS, Hull};
use super::pose::TailoredTurns;
use super::{Animation, Frame, Pose};
use crate::body::Body;
use crate::motion::{Grid, frame_times};
use crate::rig::{Humanoid, Segment, smoothstep};

/// Frames a second.
const RATE: f32 = 30.0;
/// Long clips are solved this many frames at a time, so that the work fits the processor's caches.
const WINDOW: usize = 256;
/// The frames at the end of a window that are solved again with the next, and that a loop runs on.
const OVERLAP: usize = 24;

/// One [`Animation`] fitted to one [`Body`]. Cloning is cheap.
#[derive(Debug, Clone)]
pub struct Tailoring {
    animation: Animation,
    grid: Grid,
    /// Empty for a character whose arms cannot be tailored.
    frames: Arc<[TailoredTurns]>,
}

/// Solves the `full` correction of an animation on a body. It blocks, and the same input always gives the
/// same result on one machine.
pub fn tailor(body: &Body, animation: &Animation) -> Tailoring {
    assert!(
        body.character().is(animation.character()),
        "the body and the animation are not of one character"
    );
    let times = frame_times(animation.duration(), RATE);
    let solve = || {
        let neutral = body.character().humanoid()?;
        if animation.plays_as_keyed(body) {
            return Some(vec![TailoredTurns::default(); times.len()]);
        }
        let references =
            animation.references().get_or_init(|| reference::study(animation, neutral, &times)).as_ref()?;
        Some(Solver::new(body, animation)?.solve_clip(&times, references))
    };
    let (grid, frames) = (Grid::new(times.len(), animation.duration()), solve().unwrap_or_default());
    Tailoring { animation: animation.clone(), grid, frames: frames.into() }
}

impl Tailoring {
    /// Like [`Animation::sample`], for the body that this was solved for. `share` fades it in over `slots`,
    /// from 0 to 1.
    pub fn sample(&self, time: f32, share: f32, pose: &mut Pose) {
        self.animation.sample(time, pose);
        self.lay_over(time, share, pose);
    }

    pub(super) fn lay_over(&self, time: f32, share: f32, pose: &mut Pose) {
        let (share, (before, after, between)) =
            (share.clamp(0.0, 1.0), self.grid.locate(self.animation.within(time)));
        if let (Some(before), Some(after)) = (self.frames.get(before), self.frames.get(after)) {
            pose.tailored = TailoredTurns::default().lerp(&before.lerp(after, between), share);
            pose.hands.iter_mut().for_each(|hand| hand.give_way_to_tailoring(share));
        }
    }

    /// The memory that one for this animation holds, apart from the animation.
    pub fn bytes_for(animation: &Animation) -> usize {
        size_of::<TailoredTurns>() * ((animation.duration() * RATE).round() as usize + 1)
    }
}

/// The body being solved for, and the room to do it.
struct Solver<'a> {
    body: &'a Body,
    rig: &'a Humanoid,
    animation: &'a Animation,
    hull: Hull,
    /// For each ball, the signed distance that its centre keeps from the body.
    keeps: [[f32; BALLS]; 2],
    phase: Phase,
    pose: Pose,
    frame: Frame,
    posed: PosedJoints,
    band: Band,
}

impl<'a> Solver<'a> {
    fn new(body: &'a Body, animation: &'a Animation) -> Option<Self> {
        let (rig, skeleton) = (body.humanoid()?, body.skeleton());
        let mut hull = Hull::new(body, rig)?;
        Some(Self {
            keeps: [0, 1].map(|side| {
                contacts::distances_kept(&mut hull, side, rig.arms[side].limb.chain(skeleton.rest_model()))
            }),
            phase: Phase::Loose,
            pose: Pose::new(body.character()),
            frame: Frame::new(body.character()),
            posed: PosedJoints::new(rig, skeleton.len()),
            band: Band::default(),
            body,
            rig,
            animation,
            hull,
        })
    }

    /// One segment of an arm in the frame that is being summed, in model space.
    #[inline]
    fn joint(&self, side: usize, segment: Segment) -> &Affine3A {
        &self.posed.model[self.rig.arms[side].limb.joint(segment).index()]
    }

    fn solve_clip(mut self, times: &[f32], references: &[[Reference; 2]]) -> Vec<TailoredTurns> {
        // A loop is solved with a run-up and a run-on, and its start then eases over from the run-on.
        let period = times.len() - 1;
        let extra = if self.animation.markup().looped && period > 0 { OVERLAP } else { 0 };
        let frames = (0..times.len() + 3 * extra)
            .map(|step| if extra > 0 { (step + extra * period - extra) % period } else { step });
        let (mut frames, mut states, mut turns) = (frames.peekable(), Vec::new(), Vec::new());
        while frames.peek().is_some() {
            let settled = states.len().min(2);
            let new: Vec<usize> = frames.by_ref().take(WINDOW - states.len()).collect();
            states.extend(new.into_iter().map(|frame| self.frame_state(times[frame], &references[frame])));
            self.solve(&mut states, settled);

            let done = if frames.peek().is_some() { states.len() - OVERLAP } else { states.len() };
            turns.extend(states.drain(..done).map(|state| finished(&state)));
        }
        let mut own = turns[extra..][..times.len()].to_vec();
        let eased = extra.min(period);
        for (frame, own) in own.iter_mut().enumerate().take(eased) {
            *own = turns[extra + period + frame].lerp(own, smoothstep(0.0, eased as f32, frame as f32));
        }
        own
    }
}

/// Angles too small to see become zero, so that a joint with nothing to do keeps its track.
fn finished(state: &FrameState) -> TailoredTurns {
    let mut angles = state.angles;

    for (angles, hand) in angles.chunks_mut(PER_ARM).zip(&state.hands) {
        let size = angles.iter().map(|angle| angle * angle).sum::<f32>().sqrt();
        let share = smoothstep(0.0005, 0.002, size) * smoothstep(1.0, 0.9, hand.free);
        angles.iter_mut().for_each(|angle| *angle *= share);
    }
    let share = smoothstep(0.002, 0.008, Vec3A::from_slice(&angles[SPINE]).length());
    angles[SPINE.start..UNKNOWNS].iter_mut().for_each(|angle| *angle *= share);
    state.axes.turns(&angles)
}
