//! A scene's first guess at each stance: a body is on its seat, and the taller of two who meet stoops.
//!
//! The solver only finds the nearest way out of things, which for a thin seat may be down through it. Nor can it see that
//! bending a straight back would lower the shoulders.

mod perch;
mod seat;

use glam::Vec3A;

use super::{Ensemble, Fitting};
use crate::contact::Touched;
use crate::contact::carry::{Carrier, Carry};
use crate::contact::tailored::{Tailored, TailoredFrames};
use crate::motion::smoothed;

/// Metres by which one may be the taller, more than on the sources, before it stoops.
const TALLER: f32 = 0.06;
/// For each metre more, the radians by which it leans and the metres by which it crouches, each with its limit: to
/// embrace, and to hold.
const EMBRACING: [[f32; 2]; 2] = [[0.7, 0.35], [0.45, 0.24]];
const HOLDING: [[f32; 2]; 2] = [[0.6, 0.35], [0.06, 0.1]];
/// The shares of a lean that the neck undoes, and of a crouch by which the hips go back.
const NECK: f32 = 0.4;
const HIPS_BACK: f32 = 0.55;
/// A stoop comes and goes over about four times this many frames.
const STOOPING: usize = 5;

/// One actor in one frame.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Blocked {
    pub tailored: Tailored,
    /// What that does, beyond keeping it in the shared world.
    pub carry: Carry,
    /// From 0 to 1: how surely it rests on a seat, and the point of that under its hips, in model space.
    pub seated: f32,
    pub seat: Vec3A,
}

/// By actor and frame. `footwork` keeps each in the shared world.
pub(super) fn solve(ensemble: Ensemble, footwork: &[&TailoredFrames]) -> Vec<Vec<Blocked>> {
    let start = |(fitting, footwork): (&Fitting, &&TailoredFrames)| {
        let blocked =
            |&time: &f32| Blocked { tailored: footwork.at(time).unwrap_or_default(), ..Blocked::default() };
        fitting.times.iter().map(blocked).collect()
    };
    let mut all: Vec<Vec<Blocked>> = ensemble.fittings.iter().zip(footwork).map(start).collect();
    for (own, frames) in all.iter_mut().enumerate() {
        seat::take_seats(ensemble, own, frames);
    }
    for pair in 0..ensemble.meaning.pairs.len() {
        stoop(ensemble, pair, &mut all);
    }
    for (frames, fitting @ &Fitting { body, rig, animation, .. }) in all.iter_mut().zip(ensemble.fittings) {
        let mut carrier = Carrier::new(body, rig, animation);
        for (own, &time) in
            frames.iter_mut().zip(fitting.times).filter(|(own, _)| own.carry != Carry::default())
        {
            carrier.pose(time, &own.tailored);
            own.tailored = carrier.carried(&own.carry);
        }
    }
    all
}

fn stoop(Ensemble { fittings, meaning, .. }: Ensemble, pair: usize, all: &mut [Vec<Blocked>]) {
    let (pair, shoulders) = (&meaning.pairs[pair], |it: usize| {
        fittings[it].body.skeleton().position(fittings[it].rig.arms[0].limb.upper).y
            - meaning.actors[it].shoulders
    });
    let [own, other] = pair.actors;
    let [own, other] = if shoulders(own) > shoulders(other) { [own, other] } else { [other, own] };
    let over = shoulders(own) - shoulders(other) - TALLER;
    if over <= 0.0 {
        return;
    }
    let holds = |frame: usize| {
        let grasps = [(own, other), (other, own)].into_iter().flat_map(|(by, on)| {
            let all = meaning.actors[by].grasps.iter().flatten();
            all.filter(move |grasp| matches!(grasp.on, Touched::Actor(it, _) if it == on))
        });
        grasps.map(|grasp| grasp.weight(frame)).fold(0.0, f32::max)
    };
    let holds = smoothed(&(0..pair.frames.len()).map(holds).collect::<Vec<_>>(), STOOPING);
    let embraces =
        smoothed(&pair.frames.iter().map(|it| it.chests.max(it.heads)).collect::<Vec<_>>(), STOOPING / 2);
    let mut carriers =
        [own, other].map(|it| Carrier::new(fittings[it].body, fittings[it].rig, fittings[it].animation));
    for (frame, (&holds, embraces)) in
        holds.iter().zip(embraces).enumerate().filter(|(_, it)| *it.0 + it.1 > 0.0)
    {
        let [here, there] = [(0, own), (1, other)].map(|(carrier, it)| {
            let model = carriers[carrier].pose(fittings[it].times[frame], &all[it][frame].tailored).model();
            fittings[it].placement.transform_point3a(model[fittings[it].rig.hips.index()].translation)
        });
        let toward =
            fittings[own].placement.matrix3.transpose() * (there - here).with_y(0.0).normalize_or_zero();
        let [lean, crouch] = [0, 1].map(|index| {
            let size = |[rate, most]: [f32; 2]| (rate * over).min(most);
            size(EMBRACING[index]) * embraces + size(HOLDING[index]) * holds * (1.0 - embraces)
        });
        let Blocked { carry, seated, .. } = &mut all[own][frame];
        carry.back += Vec3A::Y.cross(toward) * lean;
        carry.neck -= Vec3A::Y.cross(toward) * lean * NECK * (1.0 - pair.frames[frame].heads);
        carry.hips -= (Vec3A::Y + toward * HIPS_BACK) * crouch * (1.0 - *seated);
    }
}
