//! The first pass: the root, the back, the neck and the legs, so that legs clear each other and the belly, and the body
//! rests on the floor.
//!
//! An arm takes part while it bears weight, so that the root is put where its hand reaches the floor. How it then
//! turns is left to the next pass.

mod anatomy;
mod frames;

use glam::Quat;

use self::anatomy::ARMS;
use self::frames::Frames;
use super::Fitting;
use crate::contact::solver::{FrameState, Linkage};
use crate::contact::tailored::Tailored;
use crate::rig::smoothstep;

/// Radians and metres: a stance that differs from the clip's by less than the first is the clip's, to the bit.
const LEAST: [f32; 2] = [0.0005, 0.002];

pub(super) fn solve(fitting: Fitting) -> Vec<Tailored> {
    let (mut solver, mut frames, laps) = (anatomy::solver(fitting), Frames::new(fitting), fitting.laps);
    laps.close(&solver.solve(
        laps.steps(),
        |solver, step| frames.state(&solver.linkage, laps.frame(step)),
        |linkage, state| finished(fitting, linkage, state),
    ))
}

fn finished(Fitting { rig, share, .. }: Fitting, linkage: &Linkage, mut state: FrameState) -> Tailored {
    state.angles[linkage.chains[ARMS[0]].1.start..].fill(0.0);
    let size = state.angles.iter().map(|angle| angle * angle).sum::<f32>().sqrt();
    for ((_, unknowns), own) in linkage.chains.iter().zip(&state.chains) {
        let kept = share * smoothstep(LEAST[0], LEAST[1], size) * smoothstep(1.0, 0.9, own.free);
        state.angles[unknowns.clone()].iter_mut().for_each(|angle| *angle *= kept);
    }
    let mut tailored = Tailored { shift: linkage.shift_of(rig.hips, &state), ..Tailored::default() };
    tailored.turn_further(
        rig.tailored().map(|joint| joint.map_or(Quat::IDENTITY, |it| linkage.turn_of(it, &state))),
    );
    tailored
}
