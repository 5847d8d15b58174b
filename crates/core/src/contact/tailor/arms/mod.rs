//! The second pass: both arms, and the back if they cannot cope, on a stance that is settled.

mod anatomy;
mod frames;
mod grips;
mod holds;
mod posture;
mod reach;
mod retouch;
mod touches;

use glam::Quat;

pub(super) use self::anatomy::{Anatomy, ArmMeasures, FLESH};
use self::frames::Frames;
use self::reach::Reach;
pub(super) use self::retouch::retouch;
use super::fingers::Lying;
use super::{Ensemble, Solved};
use crate::contact::solver::{FrameState, Linkage, Obstacles, Solver};
use crate::contact::tailored::Tailored;
use crate::rig::{Humanoid, smoothstep};

/// See [`Solver::steadiness`].
const STEADINESS: f32 = 0.33;

/// The arms of all actors, ready to be solved.
pub(super) struct Arms<'a> {
    ensemble: Ensemble<'a>,
    solver: Solver,
    frames: Vec<Frames<'a>>,
}

impl<'a> Arms<'a> {
    /// `stances` are by actor and frame.
    pub fn new(ensemble: Ensemble<'a>, anatomies: &'a [Anatomy<'a>], stances: &'a [Vec<Tailored>]) -> Self {
        let mut solver =
            Solver::new(&anatomies.iter().map(|it| it.puppet).collect::<Vec<_>>(), ensemble.obstacles());
        solver.steadiness = if ensemble.is_scene() { STEADINESS } else { 0.0 };
        grips::keep_apart(ensemble, &mut solver);
        let mut frames: Vec<Frames> =
            anatomies.iter().zip(stances).map(|(it, stance)| Frames::new(it, stance)).collect();
        reach::plan(ensemble, &mut solver, &mut frames);
        Self { ensemble, solver, frames }
    }

    /// Each frame of the stances, with arms as they are before they are solved.
    pub fn coarse(&mut self) -> Solved {
        let all = |frames: &mut Frames| (0..frames.stance.len()).map(|frame| frames.coarse(frame)).collect();
        self.frames.iter_mut().map(all).collect()
    }

    /// Each frame of the stances with its arms, how each hand lies there, and what it may meet.
    pub fn solve(self) -> (Solved, Vec<Vec<[Lying; 2]>>, Obstacles) {
        let Self { ensemble: ensemble @ Ensemble { fittings, laps, .. }, mut solver, mut frames } = self;
        let turns = solver.solve(
            laps.steps(),
            |solver, step| {
                let (frame, own) = (laps.frame(step), frames.iter_mut().enumerate());
                let states: Vec<_> =
                    own.map(|(puppet, it)| it.state(solver.obstacles.hull(puppet), frame)).collect();
                let mut state = solver.join(states);
                state.progress = laps.progress(frame);
                grips::add(ensemble, solver, &frames, &mut state, frame);
                state
            },
            |linkage, mut state| {
                let own = fittings.iter().enumerate();
                own.map(|(puppet, it)| finished(it.rig, linkage, puppet, &mut state, it.share))
                    .collect::<Vec<_>>()
            },
        );
        let on_stance = |(puppet, frames): (usize, &Frames)| {
            let step = |(step, turns): (usize, &Vec<_>)| {
                let mut own = frames.stance[laps.frame(step)];
                own.turn_further(turns[puppet]);
                own
            };
            laps.close(&turns.iter().enumerate().map(step).collect::<Vec<_>>())
        };
        let solved = frames.iter().enumerate().map(on_stance).collect();
        (solved, frames.into_iter().map(|frames| frames.hands).collect(), solver.obstacles)
    }
}

/// The turns of one puppet that go this `share` of the way from `slots` to the solution.
fn finished(
    rig: &Humanoid,
    linkage: &mut Linkage,
    puppet: usize,
    state: &mut FrameState,
    share: f32,
) -> [Quat; Humanoid::TAILORED] {
    let own = linkage.shares[puppet].clone();
    for ((chain, unknowns), now) in
        linkage.chains[own.chains.clone()].iter().zip(&state.chains[own.chains.clone()])
    {
        let angles = &mut state.angles[unknowns.clone()];
        angles
            .iter_mut()
            .zip(&state.start[unknowns.clone()])
            .for_each(|(it, start)| *it = start + (*it - start) * share);
        // Angles too small to see become zero, so that a joint with nothing to do keeps its track.
        let least = if chain.reluctance > 0.0 { 0.002 } else { 0.0005 };
        let size = angles.iter().map(|angle| angle * angle).sum::<f32>().sqrt();
        let kept = smoothstep(least, 4.0 * least, size) * smoothstep(1.0, 0.9, now.free);
        angles.iter_mut().for_each(|angle| *angle *= kept);
    }
    let joints = rig.tailored().map(|joint| joint.map(|it| own.joint(it)));
    joints.map(|joint| joint.map_or(Quat::IDENTITY, |it| linkage.turn_of(it, state) * linkage.aim(it, state)))
}
