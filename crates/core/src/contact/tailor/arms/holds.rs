//! The markup's holds, and a prop's aim and grip.

use glam::{Mat3A, Vec3A};

use super::Reach;
use super::frames::Frames;
use crate::contact::solver::{Anchor, FrameState, Goal};
use crate::contact::steering::Steering;

/// The weight of a metre from where a hold keeps the hand. It outranks every other cost.
const HOLD: f32 = 1e7;
/// The same for a hand that is taken to some work, which may lie inside an object.
const WORK: f32 = 4e3;
/// The same for the spacing of hands of another size than the source's, which their own flesh and touches outrank.
const SPACING: f32 = 5e3;
/// Radians by which a forearm and a wrist may turn further to keep a prop's aim.
const AIMING: f32 = 0.6;

impl Frames<'_> {
    /// `palm` is where the clip puts that on the neutral body.
    pub(super) fn add_holds(
        &self,
        state: &mut FrameState,
        side: usize,
        hand: &Steering,
        palm: Vec3A,
        reach: Reach,
    ) {
        let limb = &self.fitting.rig.arms[side].limb;
        // A hand that rests on an object is held at the height of that.
        let resting =
            self.steered.model()[limb.end.index()].transform_point3a(self.fitting.rig.arms[side].palm);
        let place = self.fitting.body.proportions().in_world(palm).lerp(resting, reach.weight);
        let points = [self.palm(side), Anchor::World(place)];
        let (firmness, share) =
            if self.fitting.acting.work.is_empty() { (HOLD, hand.world) } else { (WORK, reach.weight) };
        state.goals.extend([
            Goal::Place { points, offset: Vec3A::ZERO, weight: firmness * share.powi(8) },
            Goal::Aim { joint: limb.end, rotation: self.aim(side), share: hand.aim.powi(8) },
        ]);
        let freedoms = self.anatomy.puppet.linkage.freedoms.iter().zip(&mut state.limits);
        for ((freedom, _), limit) in freedoms {
            if [limb.end, limb.lower].contains(&freedom.joint) {
                *limit += AIMING * hand.aim.max(0.5 * reach.weight);
            } else if freedom.joint == limb.upper {
                *limit += reach.swing.length();
            }
        }
    }

    /// `offset` leads from where the right palm belongs to where the left does.
    pub(super) fn add_spacing(&self, state: &mut FrameState, [left, right]: &[Steering; 2], offset: Vec3A) {
        let spacing = left.spacing.max(right.spacing);
        let weight = spacing.powi(8) * if self.is_own() { HOLD } else { SPACING };
        state.goals.push(Goal::Place { points: [self.palm(0), self.palm(1)], offset, weight });
        if self.is_own() {
            // Hands that keep both their aim and their spacing lie on each other just as they were keyed.
            state.chains.iter_mut().for_each(|chain| chain.apart = 1.0 - spacing * left.aim * right.aim);
        }
    }

    /// How the clip turns a hand's skinning matrix.
    pub(super) fn aim(&self, side: usize) -> Mat3A {
        let hand = self.fitting.rig.arms[side].limb.end.index();
        self.bare.model()[hand].matrix3 * self.fitting.body.inverse_binds()[hand].matrix3
    }
}
