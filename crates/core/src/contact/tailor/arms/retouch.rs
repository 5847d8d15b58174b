//! Clears arms that edits have posed, and keeps them as near to that as flesh allows.

use glam::Vec3A;

use super::anatomy::{Anatomy, BACK};
use super::frames::Frames;
use super::{STEADINESS, finished, grips};
use crate::contact::solver::{Anchor, FrameState, Goal, Obstacles, Solver};
use crate::contact::tailor::fingers::Lying;
use crate::contact::tailor::retouch::{ArmPose, Posed, Run};
use crate::contact::tailor::{Ensemble, Solved};

/// The weights of a metre from where an edit puts a palm and an elbow. Firm flesh outranks both, and a touch the elbow.
const PALM: f32 = 4e4;
const ELBOW: f32 = 8e3;
/// The share of [`Goal::Aim`] with which a hand keeps the turn of its edit.
const TURN: f32 = 5e-4;
/// The radians by which a palm may face away from what it is laid on, and the weight of one more.
const FACING: (f32, f32) = (0.1, 200.0);

/// Each frame with its arms solved where the `runs` have it, and how each hand lies there.
pub(in crate::contact::tailor) fn retouch(
    ensemble: Ensemble,
    anatomies: &[Anatomy],
    obstacles: &mut Obstacles,
    runs: &[Run],
    posed: &[Vec<Posed>],
) -> (Solved, Vec<Vec<[Lying; 2]>>) {
    let starts: Solved = posed.iter().map(|frames| frames.iter().map(|it| it.tailored).collect()).collect();
    let puppets: Vec<_> = anatomies.iter().map(|it| it.puppet).collect();
    let mut solver = Solver::new(&puppets, std::mem::take(obstacles));
    solver.steadiness = STEADINESS;
    grips::keep_apart(ensemble, &mut solver);
    let actors = anatomies.iter().zip(&starts).zip(posed);
    let mut frames: Vec<Frames> =
        actors.map(|((it, start), posed)| Frames::new(it, start).edited(posed)).collect();
    let mut solved = starts.clone();
    for run in runs {
        let steps = run.steps();
        let turns = solver.solve(
            steps.len(),
            |solver, step| {
                let (frame, own) = (steps[step], frames.iter_mut().enumerate());
                let states: Vec<_> = own.map(|(puppet, it)| it.edited_state(solver, puppet, frame)).collect();
                let mut state = solver.join(states);
                state.progress = ensemble.laps.progress(frame);
                grips::add(ensemble, solver, &frames, &mut state, frame);
                for (puppet, posed) in posed.iter().enumerate() {
                    for (side, arm) in posed[frame].arms.iter().enumerate() {
                        let hand = &mut state.parts[solver.share(puppet).parts.start + 3 * side + 2];
                        hand.touches.iter_mut().for_each(|touch| touch.weight *= 1.0 - arm.placed);
                    }
                }
                state
            },
            |linkage, mut state| {
                let own = ensemble.fittings.iter().enumerate();
                own.map(|(puppet, it)| finished(it.rig, linkage, puppet, &mut state, 1.0)).collect::<Vec<_>>()
            },
        );
        for (puppet, (solved, starts)) in solved.iter_mut().zip(&starts).enumerate() {
            for (frame, own) in run.close(|frame| starts[frame], turns.iter().map(|it| it[puppet])) {
                solved[frame] = own;
            }
        }
    }
    *obstacles = solver.obstacles;
    (solved, frames.into_iter().map(|frames| frames.hands).collect())
}

impl<'a> Frames<'a> {
    /// For stances that hold their arms already.
    fn edited(mut self, posed: &'a [Posed]) -> Self {
        for (frame, (reaches, posed)) in self.reaches.iter_mut().zip(posed).enumerate() {
            let acting = self.fitting.acting;
            for (side, (reach, arm)) in reaches.iter_mut().zip(&posed.arms).enumerate() {
                let grasps = acting.grasps[side].iter().map(|grasp| grasp.weight(frame));
                reach.weight =
                    grasps.chain(acting.work.get(frame).map(|it| it[side].1)).fold(arm.placed, f32::max);
            }
        }
        self.posed = posed;
        self
    }

    fn edited_state(&mut self, solver: &mut Solver, puppet: usize, frame: usize) -> FrameState {
        let mut state = self.state(solver.obstacles.hull(puppet), frame);
        for (side, arm) in self.posed[frame].arms.iter().enumerate() {
            state.chains[side].free = state.chains[side].free.max(1.0 - arm.share);
            state.tracks[2 * side..][..2].iter_mut().for_each(|track| track.keyed += arm.travel);
            self.add_edits(&mut state, side, arm);
        }
        state.chains.iter_mut().skip(BACK).for_each(|back| back.free = 1.0);
        state
    }

    /// They take the place of what keeps an arm like the clip's.
    fn add_edits(&self, state: &mut FrameState, side: usize, pose: &ArmPose) {
        let (arm, skeleton) = (&self.fitting.rig.arms[side], self.fitting.body.skeleton());
        let (hand, kept) = (arm.limb.end, 1.0 - pose.placed.max(pose.swung));
        for goal in &mut state.goals {
            match goal {
                Goal::Cone { chain: Some(chain), weight, .. } | Goal::Ceiling { chain, weight, .. }
                    if *chain == side =>
                {
                    *weight *= kept
                }
                Goal::Aim { joint, share, .. } if *joint == hand => *share *= (1.0 - pose.turned).powi(8),
                Goal::Level { joint, weight, .. } if *joint == hand => *weight *= 1.0 - pose.turned,
                _ => {}
            }
        }
        let place = |point: Anchor, at: Vec3A, weight: f32| {
            (weight > 0.0).then_some(Goal::Place {
                points: [point, Anchor::World(at)],
                offset: Vec3A::ZERO,
                weight,
            })
        };
        let elbow = Anchor::Joint(arm.limb.lower, skeleton.position(arm.limb.lower).into());
        state.goals.extend(place(self.palm(side), pose.palm, PALM * pose.placed));
        state.goals.extend(place(elbow, pose.elbow, ELBOW * pose.swung.sqrt()));
        let rotation = self.palette[hand.index()].matrix3;
        state.goals.extend((pose.turned > 0.0).then_some(Goal::Aim {
            joint: hand,
            rotation,
            share: TURN * pose.turned,
        }));
        let (hips, laid) = (self.fitting.rig.hips, pose.laid.sqrt() * (1.0 - pose.turned));
        let inward = self.palette[hips.index()].matrix3.transpose() * pose.facing;
        state.goals.extend((laid > 0.0).then_some(Goal::Cone {
            directions: [(hand, arm.palm_facing.into()), (hips, inward)],
            most: FACING.0,
            weight: FACING.1 * laid,
            chain: None,
        }));
    }
}
