//! The markup's holds, and a prop's aim and grip.

use glam::{Mat3A, Vec3A};

use super::frames::Frames;
use crate::contact::solver::{Anchor, FrameState, Goal, Solver};
use crate::contact::steering::Steering;

/// The weight of a metre from where a hold keeps the hand. It outranks every other cost.
const HOLD: f32 = 1e7;
/// The same for the spacing of hands of another size than the source's, which their own flesh and touches outrank.
const SPACING: f32 = 5e3;
/// Radians by which a forearm and a wrist may turn further to keep a prop's aim.
const AIMING: f32 = 0.6;

impl Frames<'_> {
    /// `palm` is where the clip puts that on the neutral body.
    pub(super) fn add_holds(
        &self,
        solver: &Solver,
        state: &mut FrameState,
        side: usize,
        hand: &Steering,
        palm: Vec3A,
    ) {
        let limb = &self.fitting.rig.arms[side].limb;
        let points = [self.palm(side), Anchor::World(self.fitting.body.proportions().in_world(palm))];
        state.goals.extend([
            Goal::Place { points, offset: Vec3A::ZERO, weight: HOLD * hand.world.powi(8) },
            Goal::Aim { joint: limb.end, rotation: self.aim(side), share: hand.aim.powi(8) },
        ]);
        let freedoms = solver.linkage.freedoms.iter().zip(&mut state.limits);
        for (_, limit) in freedoms.filter(|((it, _), _)| [limb.end, limb.lower].contains(&it.joint)) {
            *limit += AIMING * hand.aim;
        }
    }

    /// `offset` leads from where the right palm belongs to where the left does.
    pub(super) fn add_spacing(&self, state: &mut FrameState, [left, right]: &[Steering; 2], offset: Vec3A) {
        let spacing = left.spacing.max(right.spacing);
        let weight = spacing.powi(8) * if self.is_own() { HOLD } else { SPACING };
        state.goals.push(Goal::Place { points: [self.palm(0), self.palm(1)], offset, weight });
        if self.is_own() {
            // Hands that keep both their aim and their spacing lie on each other just as they were keyed.
            state.apart = 1.0 - spacing * left.aim * right.aim;
        }
    }

    /// How the clip turns a hand's skinning matrix.
    pub(super) fn aim(&self, side: usize) -> Mat3A {
        let hand = self.fitting.rig.arms[side].limb.end.index();
        self.bare.model()[hand].matrix3 * self.fitting.body.inverse_binds()[hand].matrix3
    }
}
