//! Tailoring: the solver, set to keep a clip's meaning on the arms of one body.

mod anatomy;
mod frames;

use std::sync::Arc;

use self::anatomy::Anatomy;
use self::frames::Frames;
use super::pose::TailoredTurns;
use super::solver::{FrameState, Linkage};
use super::source::RATE;
use super::{Animation, Pose};
use crate::body::Body;
use crate::motion::{Grid, frame_times};
use crate::rig::{Humanoid, smoothstep};

/// The frames by which a loop runs up to its start, and on from its end.
const RUN_UP: usize = 24;
/// Metres by which a body departs from the one that a clip was keyed on before it is corrected in full. Up to there
/// some of the animator's overlaps stay, so that a slider leads smoothly away from the keyed pose.
const DEPARTURE: f32 = 0.02;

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
    let (grid, frames) =
        (Grid::new(times.len(), animation.duration()), solve(body, animation, &times).unwrap_or_default());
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

/// `None` if the arms of the body, or of the clip's source, carry no skin.
fn solve(body: &Body, animation: &Animation, times: &[f32]) -> Option<Vec<TailoredTurns>> {
    let rig = body.humanoid()?;
    if animation.plays_as_keyed(body) {
        return Some(vec![TailoredTurns::default(); times.len()]);
    }
    let contacts = animation.contacts()?;
    let (anatomy, mut solver) = Anatomy::new(body, animation)?;
    let mut frames = Frames::new(anatomy, animation);
    let share = if animation.is_keyed() { smoothstep(0.0, DEPARTURE, body.departure()) } else { 1.0 };

    // A loop is solved with a run-up and a run-on, and its start then eases over from the run-on.
    let period = times.len() - 1;
    let extra = if animation.markup().looped && period > 0 { RUN_UP } else { 0 };
    let frame = |step: usize| if extra > 0 { (step + extra * period - extra) % period } else { step };
    let turns = solver.solve(
        times.len() + 3 * extra,
        |solver, step| frames.state(solver, times[frame(step)], &contacts[frame(step)]),
        |linkage, state| finished(rig, linkage, state, share),
    );
    let mut own = turns[extra..][..times.len()].to_vec();
    let eased = extra.min(period);
    for (frame, own) in own.iter_mut().enumerate().take(eased) {
        *own = turns[extra + period + frame].lerp(own, smoothstep(0.0, eased as f32, frame as f32));
    }
    Some(own)
}

/// The turns that go this `share` of the way from `slots` to the solution.
fn finished(rig: &Humanoid, linkage: &mut Linkage, mut state: FrameState, share: f32) -> TailoredTurns {
    for ((chain, unknowns), own) in linkage.chains.iter().zip(&state.chains) {
        let angles = &mut state.angles[unknowns.clone()];
        angles
            .iter_mut()
            .zip(&state.start[unknowns.clone()])
            .for_each(|(it, start)| *it = start + (*it - start) * share);
        // Angles too small to see become zero, so that a joint with nothing to do keeps its track.
        let least = if chain.reluctance > 0.0 { 0.002 } else { 0.0005 };
        let size = angles.iter().map(|angle| angle * angle).sum::<f32>().sqrt();
        let kept = smoothstep(least, 4.0 * least, size) * smoothstep(1.0, 0.9, own.free);
        angles.iter_mut().for_each(|angle| *angle *= kept);
    }
    let turns =
        rig.tailored().map(|joint| joint.map(|it| linkage.turn_of(it, &state) * linkage.aim(it, &state)));
    let turns = turns.map(Option::unwrap_or_default);
    TailoredTurns(turns.map(|turn| glam::Vec3A::from(turn.xyz()) * 1.0_f32.copysign(turn.w)))
}
