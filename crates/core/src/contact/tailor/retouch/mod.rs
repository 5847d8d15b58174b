//! The animator's edits, laid over a clip that is tailored already.
//!
//! Each edited limb is posed as its edits ask (`posing`), and the solver then only clears it of the body and the floor. Frames
//! and limbs that no edit bears on keep their tailoring to the bit, and one frame can be solved by itself, as a drag needs.

mod posing;

use std::ops::Range;
use std::sync::OnceLock;

use glam::Quat;

pub(super) use self::posing::{ArmPose, Posed};
use super::arms::{self, Anatomy, ArmMeasures};
use super::blocking::Blocked;
use super::laps::Laps;
use super::{Ensemble, Fitting, Solved, fingers, stance};
use crate::contact::solver::{Obstacles, Puppet};
use crate::contact::tailored::Tailored;
use crate::rig::Humanoid;

/// What retouching needs of its bodies, by actor.
pub(super) struct Retoucher {
    arms: Vec<ArmMeasures>,
    stances: Vec<OnceLock<Puppet>>,
    obstacles: Obstacles,
}

impl Retoucher {
    /// `None` if an arm carries no skin.
    pub fn new(ensemble: Ensemble) -> Option<Self> {
        Some(Self {
            arms: ensemble.fittings.iter().map(|&it| ArmMeasures::new(it)).collect::<Option<_>>()?,
            stances: ensemble.fittings.iter().map(|_| OnceLock::new()).collect(),
            obstacles: ensemble.obstacles(),
        })
    }

    /// Measures now what is otherwise measured when a leg or the hips are first edited.
    pub fn measure_stances(&self, ensemble: Ensemble) -> Vec<&Puppet> {
        let all = self.stances.iter().zip(ensemble.fittings);
        all.map(|(own, &fitting)| own.get_or_init(|| stance::puppet(fitting))).collect()
    }

    pub fn solve(&mut self, ensemble: Ensemble, solved: &mut Solved) {
        let actors = || ensemble.fittings.iter().copied().zip(&*solved);
        let mut posed: Vec<Vec<Posed>> = actors().map(|(it, frames)| posing::stances(it, frames)).collect();
        let runs = edited_runs(ensemble, &posed, |it| it.legs.iter().any(|leg| leg.share > 0.0));
        if !runs.is_empty() {
            let blocked = |it: &Posed| Blocked { tailored: it.tailored, ..Blocked::default() };
            let blocking: Vec<Vec<Blocked>> =
                posed.iter().map(|it| it.iter().map(blocked).collect()).collect();
            let fittings: Vec<Fitting> =
                actors().zip(&blocking).map(|((it, _), blocking)| Fitting { blocking, ..it }).collect();
            stance::retouch(
                Ensemble { fittings: &fittings, ..ensemble },
                &self.measure_stances(ensemble),
                &runs,
                &mut posed,
            );
        }

        let anatomies: Vec<Anatomy> =
            self.arms.iter().zip(ensemble.fittings).map(|(arms, &it)| arms.on(it)).collect();
        for (actor, (anatomy, posed)) in anatomies.iter().zip(&mut posed).enumerate() {
            posing::arms(anatomy, self.obstacles.hull(actor), posed);
        }
        let runs = edited_runs(ensemble, &posed, |it| it.arms.iter().any(|arm| arm.share > 0.0));
        let (mut frames, hands) = arms::retouch(ensemble, &anatomies, &mut self.obstacles, &runs, &posed);
        fingers::solve(ensemble, &anatomies, &mut self.obstacles, &hands, &mut frames);

        for (((solved, frames), posed), Fitting { rig, .. }) in
            solved.iter_mut().zip(frames).zip(posed).zip(ensemble.fittings)
        {
            for ((own, new), posed) in solved.iter_mut().zip(frames).zip(posed) {
                let curls = [0, 1].map(|side| {
                    std::array::from_fn(|digit| {
                        own.curls[side][digit].lerp(new.curls[side][digit], posed.arms[side].share)
                    })
                });
                for (index, joint) in rig.tailored().into_iter().enumerate() {
                    if joint.is_some_and(|joint| posed.moves(rig, joint)) {
                        own.turns[index] = new.turns[index];
                    }
                }
                (own.shift, own.curls) = (new.shift, curls);
            }
        }
    }
}

/// Frames that are solved together.
pub(super) struct Run {
    frames: Range<usize>,
    laps: Laps,
}

impl Run {
    /// Frames to either side, which stay as they are, so that the run joins them smoothly.
    const MARGIN: usize = 2;

    /// The clip's frame that each step of the solve shows.
    pub fn steps(&self) -> Vec<usize> {
        (0..self.laps.steps()).map(|step| self.frames.start + self.laps.frame(step)).collect()
    }

    /// Each of its frames, turned further from its `start` by the `turns` that the steps were solved to.
    pub fn close(
        &self,
        start: impl Fn(usize) -> Tailored,
        turns: impl Iterator<Item = [Quat; Humanoid::TAILORED]>,
    ) -> Vec<(usize, Tailored)> {
        let step = |(frame, turns)| {
            let mut own = start(frame);
            own.turn_further(turns);
            own
        };
        let steps: Vec<Tailored> = self.steps().into_iter().zip(turns).map(step).collect();
        self.frames.clone().zip(self.laps.close(&steps)).collect()
    }
}

/// Those in which anybody `is_edited`. A loop that is edited at its seam is one run.
fn edited_runs(ensemble: Ensemble, posed: &[Vec<Posed>], is_edited: impl Fn(&Posed) -> bool) -> Vec<Run> {
    let count = posed[0].len();
    let edited: Vec<usize> =
        (0..count).filter(|&frame| posed.iter().any(|it| is_edited(&it[frame]))).collect();
    if edited.first() == Some(&0) && ensemble.laps.steps() > count {
        return vec![Run { frames: 0..count, laps: ensemble.laps }];
    }
    let run = |frames: &[usize]| {
        let frames =
            frames[0].saturating_sub(Run::MARGIN)..count.min(frames[frames.len() - 1] + Run::MARGIN + 1);
        Run { laps: Laps::new(frames.len(), false), frames }
    };
    edited.chunk_by(|a, b| b - a <= 2 * Run::MARGIN + 1).map(run).collect()
}
