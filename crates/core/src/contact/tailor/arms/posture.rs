//! Human limits, and a pose that still reads as the clip's.

use glam::Vec3A;

use super::Reach;
use super::anatomy::{BACK, BEND_FROM_END};
use super::frames::Frames;
use crate::contact::Frame;
use crate::contact::hull::piece;
use crate::contact::solver::{Anchor, FrameState, Goal};
use crate::contact::steering::Steering;
use crate::contact::tailor::bearing::Bearing;
use crate::contact::tailor::fingers::Lying;
use crate::contact::tailor::{Fitting, limb};
use crate::contact::tailored::Tailored;
use crate::rig::{Humanoid, JointId, Side, smoothstep};

/// The weight of a metre between the palm and where `slots` puts it.
const PALM: f32 = 300.0;
/// The most radians between the forearm and the hand, unless the clip has more, and the weight of a radian beyond.
const FLEXED: (f32, f32) = (1.2, 2e3);
/// Radians by which an upper arm may be raised beyond the source's, and the weight of a radian more.
const LIFT: (f32, f32) = (0.44, 5e3);
/// Lengths of the upper arm by which a palm may be higher on the trunk than `slots` puts it, and the weight of a metre more.
const RISE: (f32, f32) = (0.15, 3e4);
/// The weight of a radian by which a hand on the floor tilts.
const LEVEL: f32 = 1e3;
/// Radians by which the stance must have bent the back for that to stand, and the weight of a radian of undoing it.
const GIVEN: (f32, f32) = (0.03, 3e5);
/// A head that is lower than this share of the body's size may be leant into the floor.
const LOW: f32 = 0.8;

impl Frames<'_> {
    /// `borne` is how surely the hand rests on the floor.
    pub(super) fn add_posture(
        &self,
        state: &mut FrameState,
        side: usize,
        hand: &Steering,
        lift: f32,
        borne: f32,
        reach: Reach,
    ) {
        let (rig, model) = (self.fitting.rig, self.keyed.model());
        let (arm, chain) = (&rig.arms[side], rig.arms[side].limb.chain(model));
        let palm = |frame: &Frame| frame.model()[arm.limb.end.index()].transform_point3a(arm.palm);
        let (upper, lower, along) =
            (chain.middle - chain.root, chain.end - chain.middle, palm(&self.keyed) - chain.end);
        let riding =
            |joint: JointId, direction| (joint, self.palette[joint.index()].matrix3.transpose() * direction);
        let up = -rig.down(model).normalize_or_zero();
        let steered = hand.slots().iter().map(|entry| entry.1).sum::<f32>().min(1.0).max(reach.weight);
        let reached = rig.lift(Side::BOTH[side], self.steered.model()) + 0.5 * LIFT.0;
        state.goals.extend([
            limb::bend_range(&chain, self.anatomy.puppet.linkage.chains[side].1.end - BEND_FROM_END),
            Goal::Cone {
                directions: [riding(arm.limb.lower, lower), riding(arm.limb.end, along)],
                most: lower.angle_between(along).max(FLEXED.0),
                weight: FLEXED.1,
                chain: None,
            },
            Goal::Cone {
                directions: [riding(arm.limb.upper, upper), riding(rig.hips, rig.down(model))],
                most: (lift + LIFT.0).max(rig.lift(Side::BOTH[side], model) * hand.free).max(reached * reach.weight),
                weight: LIFT.1,
                chain: Some(side),
            },
            Goal::Ceiling {
                point: self.palm(side),
                up,
                most: RISE.0 * chain.root.distance(chain.middle) + palm(&self.steered).dot(up),
                weight: RISE.1 * (1.0 - borne),
                chain: side,
            },
            Goal::Place {
                points: [self.palm(side), Anchor::World(palm(&self.steered))],
                offset: Vec3A::ZERO,
                weight: PALM * steered,
            },
        ]);
    }

    /// A hand on the floor tilts as the clip has it, or lies flat.
    pub(super) fn add_level(&self, state: &mut FrameState, side: usize, lying: &Lying, borne: f32) {
        let arm = &self.fitting.rig.arms[side];
        let up = (self.aim(side).transpose() * Vec3A::Y).lerp((-arm.palm_facing).into(), lying.on_floor);
        state.goals.push(Goal::Level { joint: arm.limb.end, up, weight: LEVEL * borne });
    }

    /// The back does not undo what the stance made it give, nor lean into the floor.
    pub(super) fn hold_back(
        &self,
        state: &mut FrameState,
        bearing: &Bearing,
        stance: &Tailored,
    ) {
        let Fitting { body, rig, .. } = self.fitting;
        let Some((_, unknowns)) = self.anatomy.puppet.linkage.chains.get(BACK) else { return };
        if self.keyed.model()[rig.head.index()].translation.y
            < bearing.level + LOW * rig.size(body.skeleton())
        {
            [piece::HEAD, piece::CHEST].into_iter().for_each(|piece| bearing.keep_over(state, piece, BACK));
        }
        for (unknown, half_sine) in unknowns.clone().zip(stance.turns[Humanoid::TAILORED_SPINE].to_array()) {
            let weight = GIVEN.1 * smoothstep(GIVEN.0 / 4.0, GIVEN.0, 2.0 * half_sine.abs()).powi(4);
            let range = if half_sine > 0.0 { [0.0, 1.0] } else { [-1.0, 0.0] };
            state.goals.extend((weight > 0.0).then_some(Goal::Between { unknown, range, weight }));
        }
    }
}
