//! The `slots` correction: where each hand and foot belongs on a body, and the turns that take it there.

use glam::{Affine3A, Quat, Vec3A, Vec4};

use super::steering::Steering;
use crate::body::{Body, SlotId};
use crate::rig::{
    Chain, Ease, Humanoid, JointId, Limb, Part, Reach, Segment, Side, restraint, rotation_in, smoothstep,
};

const ARM: Ease = Ease { exact_from: 0.34, most_change: None };
/// A knee gives at most 12°: beyond that, a foot that slips looks better than a leg that is not the clip's.
const LEG: Ease = Ease { exact_from: 0.2, most_change: Some(0.105) };
/// The sine of half the most that a wrist or an ankle is turned, 36°.
const MOST_TURN: f32 = 0.31;

/// Extra rotations of a limb's three joints, each in its own frame.
pub(super) type LimbTurns = [Quat; 3];

/// A body with the clip's own rotations, in model space.
#[derive(Clone, Copy)]
pub(super) struct Posed<'a> {
    pub body: &'a Body,
    pub rig: &'a Humanoid,
    pub model: &'a [Affine3A],
    /// Where each joint is on the neutral body, which has the same rotations.
    pub neutral: &'a [Vec3A],
}

/// Where a palm belongs, and how the hand is turned there from the clip's.
#[derive(Debug, Clone, Copy)]
pub(super) struct Goal {
    pub palm: Vec3A,
    pub turn: Quat,
}

/// A limb on its way to a target.
#[derive(Clone, Copy)]
pub(super) struct Moved {
    chain: Chain,
    reach: Reach,
    /// The model-space rotation wanted of the hand or foot.
    turn: Quat,
}

impl Moved {
    /// Where a point of one segment ends up.
    #[inline]
    fn carry(&self, point: Vec3A, segment: Segment) -> Vec3A {
        let Self { chain: Chain { root, middle, end, .. }, reach: Reach { bend, aim }, turn } = *self;
        let lower = |point: Vec3A| root + aim * (middle - root + bend * (point - middle));
        match segment {
            Segment::Upper => root + aim * (point - root),
            Segment::Lower => lower(point),
            Segment::End => lower(end) + turn * (point - end),
        }
    }

    #[inline]
    pub fn turns(&self, limb: &Limb, model: &[Affine3A]) -> LimbTurns {
        let Reach { bend, aim } = self.reach;
        let back = (aim * bend).conjugate() * self.turn;
        let half_sine = Vec3A::from_vec4(back.into()) * 1.0_f32.copysign(back.w);
        let half_sine = half_sine * restraint(half_sine.length(), MOST_TURN);
        let back = Quat::from_vec4(half_sine.extend((1.0 - half_sine.length_squared()).sqrt()));
        [(limb.upper, aim), (limb.lower, bend), (limb.end, back)]
            .map(|(joint, turn)| rotation_in(&model[joint.index()].matrix3, turn))
    }
}

/// A weighted sum of goals, as offsets from a starting one.
#[derive(Default)]
struct Mix {
    weight: f32,
    shift: Vec3A,
    turn: Vec4,
}

impl Mix {
    /// Weights that sum to more than 1 are scaled down to 1; what is missing from 1 stays with `start`.
    #[inline]
    fn over(&self, start: Goal, share: f32) -> Goal {
        let scale = share / self.weight.max(1.0);
        let turn = Vec4::from(start.turn) * (1.0 - self.weight * scale) + self.turn * scale;
        Goal { palm: start.palm + self.shift * scale, turn: Quat::from_vec4(turn.normalize_or(Vec4::W)) }
    }
}

impl Posed<'_> {
    /// Passes on the extra rotations that plant the feet and steer the hands.
    #[inline]
    pub fn turn_limbs(&self, hands: Option<&[Steering; 2]>, mut turn: impl FnMut(JointId, Quat)) {
        let legs = self.legs();
        for (leg, moved) in self.rig.legs.iter().zip(&legs) {
            if let Some(moved) = moved {
                leg.turn(moved.turns(leg, self.model), &mut turn);
            }
        }
        let Some(hands) = hands else { return };
        for (arm, moved) in self.rig.arms.iter().zip(self.arms(hands, &legs)) {
            if let Some(moved) = moved {
                arm.turn(moved.turns(&arm.limb, self.model), &mut turn);
            }
        }
    }

    /// Legs that keep the feet where the clip planted them, if this body's need it.
    #[inline]
    fn legs(&self) -> [Option<Moved>; 2] {
        Side::BOTH.map(|side| {
            let leg = &self.rig.legs[side.index()];
            let target = self.body.proportions().ankle_target(side, leg, self.model, self.neutral)?;
            let chain = leg.chain(self.model);
            Some(Moved { chain, reach: chain.reach(target, LEG), turn: Quat::IDENTITY })
        })
    }

    /// Arms that follow their steering. Slots on the trunk, head and legs come first, and then those on the
    /// other arm, wherever that has gone.
    #[inline]
    fn arms(&self, hands: &[Steering; 2], legs: &[Option<Moved>; 2]) -> [Option<Moved>; 2] {
        let is_on_arm = |&(slot, _): &(SlotId, f32)| {
            matches!(self.body.character().slots()[slot.index()].part, Part::Arm(..))
        };
        let mut goals = Side::BOTH.map(|side| {
            let (hand, start) = (&hands[side.index()], self.unsteered(side));
            let slots = hand.slots().iter().filter(|entry| !is_on_arm(entry));
            let mut goal = self.mix(side, start, slots, legs).over(start, 1.0);
            if hand.world > 0.0 {
                goal.palm =
                    goal.palm.lerp(self.body.proportions().in_world(self.neutral_palm(side)), hand.world);
                goal.turn = goal.turn.lerp(Quat::IDENTITY, hand.world);
            }
            goal
        });
        if hands.iter().any(|hand| hand.slots().iter().any(is_on_arm)) {
            let arms = Side::BOTH.map(|side| self.arm(side, goals[side.index()]));
            let mixes = Side::BOTH.map(|side| {
                let slots = hands[side.index()].slots().iter().filter(|entry| is_on_arm(entry));
                self.mix(side, goals[side.index()], slots, &arms)
            });
            // Hands that follow each other meet half way.
            let both = mixes.iter().map(|mix| mix.weight.min(1.0)).sum::<f32>().max(1.0);
            goals = [0, 1].map(|side| mixes[side].over(goals[side], (1.0 - hands[side].world) / both));
        }
        let spacing = hands[0].spacing.max(hands[1].spacing);
        if spacing > 0.0 {
            let error = self.neutral_palm(Side::Left)
                - self.neutral_palm(Side::Right)
                - (goals[0].palm - goals[1].palm);
            let [left, right] = hands.each_ref().map(|hand| (1.0 - hand.world) * (1.0 - hand.free));
            goals[0].palm += error * (spacing * left / (left + right).max(1.0));
            goals[1].palm -= error * (spacing * right / (left + right).max(1.0));
        }
        Side::BOTH.map(|side| self.arm(side, goals[side.index()]))
    }

    /// Sums the goals that slots give a hand. `limbs` carry the slots that lie on them.
    #[inline]
    fn mix<'s>(
        &self,
        side: Side,
        start: Goal,
        slots: impl Iterator<Item = &'s (SlotId, f32)>,
        limbs: &[Option<Moved>; 2],
    ) -> Mix {
        let (palm, mut mix) = (self.neutral_palm(side), Mix::default());
        for &(id, weight) in slots {
            let slot = &self.body.character().slots()[id.index()];
            let offset = palm - self.neutral_slot(id);
            let distance = offset.length();
            let weight = weight * slot.say(distance);
            if weight <= 0.0 {
                continue;
            }
            let placed = &self.body.slots()[id.index()];
            let mut position = placed.posed(slot, |joint| self.model[joint]);
            if let Part::Arm(owner, segment) | Part::Leg(owner, segment) = slot.part
                && let Some(limb) = &limbs[owner.index()]
            {
                position = limb.carry(position, segment);
            }
            // Only a hand that lies on the surface turns with it.
            let nearness = smoothstep(0.5 * slot.zone, 0.2 * slot.zone, distance);
            let tilt = Quat::IDENTITY.lerp(placed.tilt(slot, self.model), nearness);
            mix.weight += weight;
            mix.shift += (position + tilt * offset - start.palm) * weight;
            mix.turn += Vec4::from(tilt) * weight;
        }
        mix
    }

    /// `None` if the hand is there already.
    #[inline]
    pub fn arm(&self, side: Side, goal: Goal) -> Option<Moved> {
        let (now, chain) = (self.unsteered(side), self.rig.arm(side).limb.chain(self.model));
        if goal.palm.distance_squared(now.palm) < 1e-10 && goal.turn.xyz().length_squared() < 1e-10 {
            return None;
        }
        let wrist = goal.palm - goal.turn * (now.palm - chain.end);
        Some(Moved { chain, reach: chain.reach(wrist, ARM), turn: goal.turn })
    }

    #[inline]
    pub fn unsteered(&self, side: Side) -> Goal {
        let arm = self.rig.arm(side);
        let palm = self.body.humanoid().map_or(arm.palm, |own| own.arm(side).palm);
        Goal { palm: self.model[arm.limb.end.index()].transform_point3a(palm), turn: Quat::IDENTITY }
    }

    #[inline]
    pub fn neutral_palm(&self, side: Side) -> Vec3A {
        let arm = self.rig.arm(side);
        self.neutral[arm.limb.end.index()] + self.model[arm.limb.end.index()].matrix3 * arm.palm
    }

    #[inline]
    pub fn neutral_slot(&self, id: SlotId) -> Vec3A {
        let character = self.body.character();
        let joint =
            |joint: usize| Affine3A { matrix3: self.model[joint].matrix3, translation: self.neutral[joint] };
        character.neutral_slots()[id.index()].posed(&character.slots()[id.index()], joint)
    }
}
