//! Tailoring: the solver, set to keep a clip's meaning on one body.
//!
//! Three passes each build on the one before: the root, the back and the legs (`stance`), then `arms`, then `fingers`.

mod arms;
mod bearing;
mod fingers;
mod laps;
mod limb;
mod stance;

use std::sync::Arc;

use self::laps::Laps;
use super::hull::{BodyMeshes, Outline};
use super::source::{Contacts, RATE};
use super::tailored::{Tailored, TailoredFrames};
use super::{Animation, Pose};
use crate::body::Body;
use crate::motion::frame_times;
use crate::rig::{Humanoid, smoothstep};

/// Metres by which a body departs from the one that a clip was keyed on before it is corrected in full. Up to there
/// some of the animator's overlaps stay, so that a slider leads smoothly away from the keyed pose.
const DEPARTURE: f32 = 0.02;

/// One [`Animation`] fitted to one [`Body`]. Cloning is cheap.
#[derive(Debug, Clone)]
pub struct Tailoring {
    animation: Animation,
    /// Empty for a character whose arms cannot be tailored.
    pub(super) frames: TailoredFrames,
}

/// Solves the `full` correction of an animation on a body. It blocks, and the same input always gives the
/// same result on one machine.
pub fn tailor(body: &Body, animation: &Animation) -> Tailoring {
    assert!(
        body.character().is(animation.character()),
        "the body and the animation are not of one character"
    );
    let times = frame_times(animation.duration(), RATE);
    let frames =
        TailoredFrames::new(solve(body, animation, &times).unwrap_or_default(), animation.duration());
    Tailoring { animation: animation.clone(), frames }
}

/// The same for each actor of a scene.
pub(super) fn scene(scene: &super::Scene) -> Vec<TailoredFrames> {
    scene.actors().iter().map(|actor| tailor(&actor.body, &actor.animation).frames).collect()
}

impl Tailoring {
    /// Like [`Animation::sample`], for the body that this was solved for. `share` fades it in over `slots`,
    /// from 0 to 1.
    pub fn sample(&self, time: f32, share: f32, pose: &mut Pose) {
        self.animation.sample(time, pose);
        self.lay_over(time, share, pose);
    }

    pub(super) fn lay_over(&self, time: f32, share: f32, pose: &mut Pose) {
        self.frames.lay_over(self.animation.within(time), share, pose);
    }

    /// The memory that one for this animation holds, apart from the animation.
    pub fn bytes_for(animation: &Animation) -> usize {
        size_of::<Tailored>() * ((animation.duration() * RATE).round() as usize + 1)
    }
}

/// One clip and one body, as every pass is given them.
#[derive(Clone, Copy)]
struct Fitting<'a> {
    body: &'a Body,
    rig: &'a Humanoid,
    meshes: &'a BodyMeshes,
    outline: &'a Arc<Outline>,
    animation: &'a Animation,
    contacts: &'a Contacts,
    times: &'a [f32],
    laps: Laps,
    /// From 0 to 1: how much of the way from `slots` to the solution is gone.
    share: f32,
}

impl Fitting<'_> {
    /// How surely a wrist or a knee is where it was in the frame before, by its place in [`Supports::still`](super::source::Supports::still).
    fn still(&self, frame: usize, joint: usize) -> f32 {
        if self.animation.is_in_place() { 0.0 } else { self.contacts.supports[frame].still[joint] }
    }
}

/// `None` if the arms of the body, or of the clip's source, carry no skin.
fn solve(body: &Body, animation: &Animation, times: &[f32]) -> Option<Vec<Tailored>> {
    let rig = body.humanoid()?;
    if animation.plays_as_keyed(body) {
        return Some(vec![Tailored::default(); times.len()]);
    }
    let (contacts, meshes) = (animation.contacts()?, &BodyMeshes::new(body, rig));
    let fitting = Fitting {
        outline: &Arc::new(Outline::new(body, rig, meshes)),
        laps: Laps::new(times.len(), animation.markup().looped),
        share: if animation.is_keyed() { smoothstep(0.0, DEPARTURE, body.departure()) } else { 1.0 },
        body,
        rig,
        meshes,
        animation,
        contacts,
        times,
    };
    let (arms, mut solver) = arms::Anatomy::new(fitting)?;
    let (mut frames, hands) = arms::solve(&arms, &mut solver, &stance::solve(fitting));
    fingers::solve(fitting, &arms.arms, &mut solver.obstacles, &hands, &mut frames);
    Some(frames)
}
