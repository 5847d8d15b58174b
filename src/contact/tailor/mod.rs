//! Tailoring: small extra rotations that keep hands and forearms out of one body, and touches in place.
//!
//! With `x(t)` the extra angles of frame `t`, and `s(t)` those that `slots` gives, it minimises
//!
//! ```text
//!   Σ  contact · min(0, gap(p))²             each probe p, against the body and the other arm  (contacts)
//! + Σ  touch · max(0, miss)²                 the hand, from the skin that it touches on neutral (contacts)
//! + Σ  stiffness · (x − s)² + limits + holds                                                    (posture)
//! + Σ  smoothness · (x(t−1) − 2 x(t) + x(t+1))²                                                 (solve)
//! ```
//!
//! Weights are one over the square of the metres or radians that cost 1. Only the last sum joins frames,
//! so each Gauss-Newton round is one banded system.

mod arms;
mod band;
mod contacts;
mod joints;
mod moment;
mod normal;
mod posture;
mod reference;
mod solve;

use std::sync::Arc;

use glam::Vec3A;

use self::band::Band;
use self::joints::{Bent, PER_ARM, SPINE, UNKNOWNS};
use self::moment::Moment;
pub(super) use self::reference::Reference;
use super::hull::{Hull, PROBES, SEGMENTS, probes_of};
use super::pose::Turns;
use super::{Animation, Frame, Pose};
use crate::body::Body;
use crate::motion::{Grid, frame_times};
use crate::rig::{Humanoid, Segment, smoothstep};

macro_rules! knob {
    ($name:literal, $default:expr) => {{
        static VALUE: std::sync::OnceLock<f32> = std::sync::OnceLock::new();
        *VALUE.get_or_init(|| std::env::var($name).ok().and_then(|v| v.parse().ok()).unwrap_or($default))
    }};
}
use knob;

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
    frames: Arc<[Turns]>,
}

/// Solves the `full` correction of an animation on a body. It blocks, and the same input always gives the
/// same result on one machine.
///
/// # Panics
/// If they are not of one character.
pub fn tailor(body: &Body, animation: &Animation) -> Tailoring {
    assert!(
        body.character().is(animation.character()),
        "the body and the animation are not of one character"
    );
    let times = frame_times(animation.duration(), RATE);
    let solve = || {
        let neutral = body.character().humanoid()?;
        let references =
            animation.references().get_or_init(|| reference::study(animation, neutral, &times)).as_ref()?;
        Some(Stage::new(body, animation)?.solve_clip(&times, references))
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
            pose.tailored = Turns(before.lerp(after, between).0.map(|turn| turn * share));
            pose.hands.iter_mut().for_each(|hand| hand.scale_own(1.0 - share));
        }
    }

    /// The memory that it holds, apart from the animation.
    pub(crate) fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&*self.frames)
    }
}

/// The body being solved for, and the room to do it.
struct Stage<'a> {
    body: &'a Body,
    rig: &'a Humanoid,
    animation: &'a Animation,
    hull: Hull,
    /// For each probe, the signed distance that it keeps from the body.
    keeps: [[f32; PROBES]; 2],
    under_spine: Vec<bool>,
    may_lean: bool,
    pose: Pose,
    frame: Frame,
    bent: Bent,
    band: Band,
}

impl<'a> Stage<'a> {
    fn new(body: &'a Body, animation: &'a Animation) -> Option<Self> {
        let (rig, skeleton) = (body.humanoid()?, body.skeleton());
        let mut hull = Hull::new(body, rig)?;
        let mut keeps = [[0.0; PROBES]; 2];
        for (side, keeps) in keeps.iter_mut().enumerate() {
            let chain = rig.arms[side].limb.chain(skeleton.rest_model());
            for (segment, index) in
                SEGMENTS.into_iter().flat_map(|segment| probes_of(segment).map(move |index| (segment, index)))
            {
                let probe = hull.arms[side][index];
                keeps[index] = contacts::SLEEVE * probe.cover - contacts::GIVE[segment as usize];
                if segment == Segment::Upper {
                    // The arm grows out of the trunk, so near the armpit the two are one flesh.
                    let along = (probe.position - chain.root).dot(chain.middle - chain.root)
                        / chain.middle.distance_squared(chain.root);
                    hull.focus(probe.position, 0.0, 0.05);
                    keeps[index] = keeps[index].min(hull.around(probe.position, 0.05).clearance - 0.01)
                        - 0.15 * smoothstep(0.75, 0.2, along);
                }
            }
        }
        Some(Self {
            under_spine: skeleton
                .ids()
                .map(|joint| rig.spine.is_some_and(|spine| skeleton.is_under(joint, spine)))
                .collect(),
            may_lean: false,
            pose: Pose::new(body.character()),
            frame: Frame::new(body.character()),
            bent: Bent::new(rig, skeleton.len()),
            band: Band::default(),
            body,
            rig,
            animation,
            hull,
            keeps,
        })
    }

    fn solve_clip(mut self, times: &[f32], references: &[[Reference; 2]]) -> Vec<Turns> {
        // A loop is solved with a run-up and a run-on, and its start then eases over from the run-on.
        let period = times.len() - 1;
        let extra = if self.animation.markup().looped && period > 0 { OVERLAP } else { 0 };
        let frames = (0..times.len() + 3 * extra)
            .map(|step| if extra > 0 { (step + extra * period - extra) % period } else { step });
        let (mut frames, mut moments, mut turns) = (frames.peekable(), Vec::new(), Vec::new());
        while frames.peek().is_some() {
            let settled = moments.len().min(2);
            let new: Vec<usize> = frames.by_ref().take(WINDOW - moments.len()).collect();
            moments.extend(new.into_iter().map(|frame| self.moment(times[frame], &references[frame])));
            self.solve(&mut moments, settled);
            let done = if frames.peek().is_some() { moments.len() - OVERLAP } else { moments.len() };
            turns.extend(moments.drain(..done).map(|moment| finished(&moment)));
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
fn finished(moment: &Moment) -> Turns {
    let mut angles = moment.angles;
    for (angles, hand) in angles.chunks_mut(PER_ARM).zip(&moment.hands) {
        let size = angles.iter().map(|angle| angle * angle).sum::<f32>().sqrt();
        let share = smoothstep(0.0005, 0.002, size) * smoothstep(1.0, 0.9, hand.free);
        angles.iter_mut().for_each(|angle| *angle *= share);
    }
    let share = smoothstep(0.002, 0.008, Vec3A::from_slice(&angles[SPINE]).length());
    angles[SPINE.start..UNKNOWNS].iter_mut().for_each(|angle| *angle *= share);
    moment.axes.turns(&angles)
}
