//! The second pass: both arms, and the back if they cannot cope, on a stance that is settled.

mod anatomy;
mod frames;
mod holds;
mod posture;
mod touches;

use glam::Quat;

pub(super) use self::anatomy::{Anatomy, FLESH};
use self::frames::Frames;
use super::Fitting;
use super::fingers::Lying;
use crate::contact::solver::{FrameState, Linkage, Solver};
use crate::contact::tailored::Tailored;
use crate::rig::{Humanoid, smoothstep};

/// Each frame of the `stance` with its arms, and how each hand lies there.
pub(super) fn solve(
    anatomy: &Anatomy,
    solver: &mut Solver,
    stance: &[Tailored],
) -> (Vec<Tailored>, Vec<[Lying; 2]>) {
    let (Fitting { rig, laps, share, .. }, mut frames) = (anatomy.fitting, Frames::new(anatomy));
    let turns = solver.solve(
        laps.steps(),
        |solver, step| frames.state(solver, laps.frame(step), &stance[laps.frame(step)]),
        |linkage, state| finished(rig, linkage, state, share),
    );
    let on_stance = |(step, turns)| {
        let mut own = stance[laps.frame(step)];
        own.turn_further(turns);
        own
    };
    let steps: Vec<Tailored> = turns.into_iter().enumerate().map(on_stance).collect();
    (laps.close(&steps), frames.hands)
}

/// The turns that go this `share` of the way from `slots` to the solution.
fn finished(
    rig: &Humanoid,
    linkage: &mut Linkage,
    mut state: FrameState,
    share: f32,
) -> [Quat; Humanoid::TAILORED] {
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
    rig.tailored()
        .map(|joint| joint.map_or(Quat::IDENTITY, |it| linkage.turn_of(it, &state) * linkage.aim(it, &state)))
}
