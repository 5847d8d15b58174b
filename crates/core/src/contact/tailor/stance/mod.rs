//! The first pass: the root, the back, the neck and the legs, so that legs clear each other and the belly, and the body
//! rests on the floor. In a scene, bodies also clear each other and the objects, and rest on their seats.
//!
//! An arm takes part while it bears weight, so that the root is put where its hand reaches the floor. How it then
//! turns is left to the next pass.

mod anatomy;
mod between;
mod frames;
mod retouch;

use glam::{Quat, Vec3A};

use self::anatomy::ARMS;
pub(super) use self::anatomy::puppet;
use self::frames::Frames;
pub(super) use self::retouch::retouch;
use super::{Ensemble, Fitting};
use crate::contact::solver::{FrameState, Linkage, Obstacles, Puppet, Solver};
use crate::contact::tailored::Tailored;
use crate::rig::{Humanoid, smoothstep};

/// Radians and metres: a stance that differs from the clip's by less than the first is the clip's, to the bit.
const LEAST: [f32; 2] = [0.0005, 0.002];

/// By actor and frame.
pub(super) fn solve(ensemble: Ensemble) -> Vec<Vec<Tailored>> {
    let Ensemble { fittings, laps, objects, .. } = ensemble;
    let puppets: Vec<Puppet> = fittings.iter().map(|&fitting| puppet(fitting)).collect();
    let mut solver = Solver::new(&puppets.iter().collect::<Vec<_>>(), Obstacles::new(objects));
    // A leg takes more rounds to find its way round furniture.
    solver.stride = if objects.is_empty() { 2 } else { 1 };
    between::keep_apart(ensemble, &mut solver);
    let mut frames: Vec<Frames> =
        fittings.iter().zip(&puppets).map(|(&it, puppet)| Frames::new(it, puppet)).collect();
    let steps = solver.solve(
        laps.steps(),
        |solver, step| {
            let mut state = solver.join(frames.iter_mut().map(|own| own.state(laps.frame(step))));
            state.progress = laps.progress(laps.frame(step));
            between::add(ensemble, solver, &frames, &mut state, laps.frame(step));
            state
        },
        |linkage, mut state| {
            let own = fittings.iter().enumerate();
            own.map(|(puppet, &fitting)| finished(fitting, linkage, puppet, &mut state)).collect::<Vec<_>>()
        },
    );
    let on_blocking = |(puppet, fitting): (usize, &Fitting)| {
        let step = |(step, all): (usize, &Vec<(Vec3A, _)>)| {
            let (mut own, (shift, turns)) = (fitting.blocked(laps.frame(step)).tailored, all[puppet]);
            own.shift += shift;
            own.turn_further(turns);
            own
        };
        laps.close(&steps.iter().enumerate().map(step).collect::<Vec<_>>())
    };
    fittings.iter().enumerate().map(on_blocking).collect()
}

/// One puppet's shift and turns.
fn finished(
    Fitting { rig, share, .. }: Fitting,
    linkage: &Linkage,
    puppet: usize,
    state: &mut FrameState,
) -> (Vec3A, [Quat; Humanoid::TAILORED]) {
    let own = &linkage.shares[puppet];
    state.angles[linkage.chains[own.chains.start + ARMS[0]].1.start..own.unknowns.end].fill(0.0);
    let size = state.angles[own.unknowns.clone()].iter().map(|angle| angle * angle).sum::<f32>().sqrt();
    for ((_, unknowns), chain) in
        linkage.chains[own.chains.clone()].iter().zip(&state.chains[own.chains.clone()])
    {
        let kept = share * smoothstep(LEAST[0], LEAST[1], size) * smoothstep(1.0, 0.9, chain.free);
        state.angles[unknowns.clone()].iter_mut().for_each(|angle| *angle *= kept);
    }
    let turns =
        rig.tailored().map(|joint| joint.map_or(Quat::IDENTITY, |it| linkage.turn_of(own.joint(it), state)));
    (linkage.shift_of(own.joint(rig.hips), state), turns)
}
