//! Clears legs that edits have posed of each other, the belly, the floor and a scene's objects.

use glam::Vec3A;

use super::anatomy::LEGS;
use super::finished;
use super::frames::Frames;
use crate::contact::carry::Carrier;
use crate::contact::solver::{Anchor, FrameState, Goal, Obstacles, Puppet, Solver};
use crate::contact::tailor::retouch::{Posed, Run};
use crate::contact::tailor::{Ensemble, Fitting};
use crate::rig::JointId;

/// The weights of a metre from where the edits put an ankle and a knee.
const ANKLE: f32 = 1e5;
const KNEE: f32 = 8e3;
/// The share of [`Goal::Aim`] with which a foot keeps its turn.
const TURN: f32 = 5e-4;

/// Each fitting's blocking is its `posed` frames.
pub(in crate::contact::tailor) fn retouch(
    ensemble: Ensemble,
    puppets: &[&Puppet],
    runs: &[Run],
    posed: &mut [Vec<Posed>],
) {
    let fittings = ensemble.fittings;
    let mut solver = Solver::new(puppets, Obstacles::new(ensemble.objects));
    let mut frames: Vec<Frames> =
        fittings.iter().zip(puppets).map(|(&it, puppet)| Frames::new(it, puppet)).collect();
    let mut carriers: Vec<Carrier> =
        fittings.iter().map(|it| Carrier::new(it.body, it.rig, it.animation)).collect();
    for run in runs {
        let steps = run.steps();
        let turns = solver.solve(
            steps.len(),
            |solver, step| {
                let (frame, own) =
                    (steps[step], frames.iter_mut().zip(&mut carriers).zip(fittings).zip(&*posed));
                let mut state = solver.join(own.map(|(((frames, carrier), &fitting), posed)| {
                    held(frames.state(frame), fitting, carrier, frame, &posed[frame])
                }));
                state.progress = ensemble.laps.progress(frame);
                state
            },
            |linkage, mut state| {
                let own = fittings.iter().enumerate();
                own.map(|(puppet, &fitting)| finished(fitting, linkage, puppet, &mut state).1)
                    .collect::<Vec<_>>()
            },
        );
        for (puppet, posed) in posed.iter_mut().enumerate() {
            for (frame, own) in run.close(|frame| posed[frame].tailored, turns.iter().map(|it| it[puppet])) {
                posed[frame].tailored = own;
            }
        }
    }
}

/// A frame's state in which only legs move, and are held to their pose in place of being drawn to the floor.
fn held(
    mut state: FrameState,
    Fitting { body, rig, times, .. }: Fitting,
    carrier: &mut Carrier,
    frame: usize,
    posed: &Posed,
) -> FrameState {
    for (chain, own) in state.chains.iter_mut().enumerate() {
        let share = LEGS.iter().position(|&leg| leg == chain).map_or(0.0, |side| posed.legs[side].share);
        own.free = own.free.max(1.0 - share);
    }
    state.floor.supports.clear();
    state.tracks.iter_mut().for_each(|track| track.pin = 0.0);
    state.goals.retain(|goal| matches!(goal, Goal::Between { .. }));
    let model = carrier.pose(times[frame], &posed.tailored).model();
    let place = |joint: JointId, at: Option<Vec3A>, weight: f32| {
        let own = Anchor::Joint(joint, body.skeleton().position(joint).into());
        Goal::Place {
            points: [own, Anchor::World(at.unwrap_or(model[joint.index()].translation))],
            offset: Vec3A::ZERO,
            weight,
        }
    };
    for (leg, pose) in rig.legs.iter().zip(&posed.legs) {
        let rotation = model[leg.end.index()].matrix3 * body.inverse_binds()[leg.end.index()].matrix3;
        state.goals.extend([
            place(leg.end, None, ANKLE),
            place(leg.lower, pose.knee, KNEE),
            Goal::Aim { joint: leg.end, rotation, share: TURN },
        ]);
    }
    state
}
