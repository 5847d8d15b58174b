//! The `slots` correction: where each hand and foot belongs on a body, and the turns that take it there.

use glam::{Affine3A, Quat, Vec3A, Vec4};

use super::source::CARRIED;
use super::steering::Steering;
use crate::body::{Body, Slot, SlotId};
use crate::rig::{
    Chain, Ease, Humanoid, JointId, Limb, Part, Reach, Segment, Side, from_half_sine, restraint, rotation_in,
    smoothstep,
};

pub(super) const ARM: Ease = Ease { exact_from: 0.5, most_change: None };
/// A knee gives at most 12°: beyond that, a foot that slips looks better than a leg that is not the clip's.
pub(super) const LEG: Ease = Ease { exact_from: 0.2, most_change: Some(0.105) };
/// The sine of half the most that a wrist or an ankle is turned, 36°.
pub(super) const MOST_TURN: f32 = 0.31;

/// Extra rotations of a limb's three joints, each in its own frame.
pub(super) type LimbTurns = [Quat; 3];

/// A body with the clip's own rotations, in model space.
#[derive(Clone, Copy)]
pub(super) struct PosedBody<'a> {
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

/// Where a wrist or an ankle belongs, and how its hand or foot is turned there from the clip's.
#[derive(Debug, Clone, Copy)]
pub(super) struct Aim {
    pub end: Vec3A,
    pub turn: Quat,
    /// How much of the way the limb is turned. At 0, as when it is there already, it keeps its rotations to the bit.
    pub share: f32,
}

impl Aim {
    pub const IDLE: Self = Self { end: Vec3A::ZERO, turn: Quat::IDENTITY, share: 0.0 };
}

/// A limb on its way to its aim.
#[derive(Clone, Copy)]
pub(super) struct SolvedLimb {
    chain: Chain,
    reach: Reach,
    turn: Quat,
}

impl SolvedLimb {
    pub fn new(limb: &Limb, aim: Aim, ease: Ease, model: &[Affine3A]) -> Self {
        let chain = limb.chain(model);
        Self { chain, reach: chain.reach(aim.end, ease), turn: aim.turn }
    }

    /// Where a point of one segment ends up.
    fn carry(&self, point: Vec3A, segment: Segment) -> Vec3A {
        let Self { chain: Chain { root, middle, end, .. }, reach: Reach { bend, aim }, turn } = *self;
        let lower = |point: Vec3A| root + aim * (middle - root + bend * (point - middle));
        match segment {
            Segment::Upper => root + aim * (point - root),
            Segment::Lower => lower(point),
            Segment::End => lower(end) + turn * (point - end),
        }
    }

    /// The last joint turns back against the other two, as far as a wrist can.
    pub fn turns(&self, limb: &Limb, model: &[Affine3A]) -> LimbTurns {
        let Reach { bend, aim } = self.reach;
        let back = (aim * bend).conjugate() * self.turn;
        let half_sine = Vec3A::from_vec4(back.into()) * 1.0_f32.copysign(back.w);
        let back = from_half_sine(half_sine * restraint(half_sine.length(), MOST_TURN));
        let inside = |joint: JointId, turn: Quat| rotation_in(&model[joint.index()].matrix3, turn);
        [inside(limb.upper, aim), inside(limb.lower, bend), inside(limb.end, back)]
    }
}

/// Passes on the turns of those limbs that are away from their aims: the legs', then the arms'.
#[inline(always)]
pub(super) fn turn_limbs(
    rig: &Humanoid,
    aims: &[Aim; 4],
    turns: &[LimbTurns; 4],
    mut turn: impl FnMut(JointId, Quat),
) {
    for side in 0..2 {
        if aims[side].share > 0.0 {
            rig.legs[side].turn(turns[side], &mut turn);
        }
        if aims[2 + side].share > 0.0 {
            rig.arms[side].turn(turns[2 + side], &mut turn);
        }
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
    #[inline(always)]
    fn over(&self, start: Goal, share: f32) -> Goal {
        let scale = share / self.weight.max(1.0);
        let turn = Vec4::from(start.turn) * (1.0 - self.weight * scale) + self.turn * scale;
        Goal { palm: start.palm + self.shift * scale, turn: Quat::from_vec4(turn / turn.length()) }
    }
}

/// What the slots of one pass ride on.
#[derive(Clone, Copy)]
enum Carriers<'a> {
    /// The trunk, the head, and legs whose ankles move by this much.
    Body(&'a [Vec3A; 2]),
    /// The arms, whose palms belong this far from where the clip's rotations put them on the neutral body.
    Arms(&'a [SolvedLimb; 2], &'a [Vec3A; 2]),
}

impl PosedBody<'_> {
    /// The legs', which keep the feet where the clip planted them, and then the arms'.
    #[inline(always)]
    pub fn aims(&self, hands: Option<&[Steering; 2]>, free_legs: [f32; 2]) -> [Aim; 4] {
        let (left, right) = (self.leg(Side::Left, free_legs[0]), self.leg(Side::Right, free_legs[1]));
        let Some(hands) = hands else { return [left, right, Aim::IDLE, Aim::IDLE] };
        let ankle = |side: usize| self.model[self.rig.legs[side].end.index()].translation;
        let steps = [left.end - ankle(0), right.end - ankle(1)];
        let mut goals =
            [self.on_body(Side::Left, &hands[0], &steps), self.on_body(Side::Right, &hands[1], &steps)];
        if hands[0].follows_other_arm || hands[1].follows_other_arm {
            goals = self.on_each_other(hands, goals);
        }
        let spacing = hands[0].spacing.max(hands[1].spacing);
        if spacing > 0.0 {
            let error = self.meant_palm(Side::Left, &hands[0])
                - self.meant_palm(Side::Right, &hands[1])
                - (goals[0].palm - goals[1].palm);
            let gives = |hand: &Steering| (1.0 - hand.world) * (1.0 - hand.free);
            let share = spacing / (gives(&hands[0]) + gives(&hands[1])).max(1.0);
            goals[0].palm += error * (share * gives(&hands[0]));
            goals[1].palm -= error * (share * gives(&hands[1]));
        }
        for (goal, hand) in goals.iter_mut().zip(hands).filter(|(_, hand)| hand.aim > 0.0) {
            goal.turn = goal.turn.lerp(Quat::IDENTITY, hand.aim);
        }
        [left, right, self.arm(Side::Left, goals[0]), self.arm(Side::Right, goals[1])]
    }

    #[inline(always)]
    fn leg(&self, side: Side, free: f32) -> Aim {
        let leg = &self.rig.legs[side.index()];
        let target = self.body.proportions().ankle_target(side, leg, self.model, self.neutral);
        let ankle = self.model[leg.end.index()].translation;
        Aim {
            end: target.map_or(ankle, |target| target + (ankle - target) * free),
            turn: Quat::IDENTITY,
            share: f32::from(target.is_some() && free < 1.0),
        }
    }

    #[inline(always)]
    fn on_body(&self, side: Side, hand: &Steering, steps: &[Vec3A; 2]) -> Goal {
        let start = self.unsteered(side);
        let mut goal = self.mix(side, start, hand, Carriers::Body(steps)).over(start, 1.0);
        if hand.world > 0.0 {
            goal.palm = goal.palm.lerp(self.body.proportions().in_world(self.neutral_palm(side)), hand.world);
            goal.turn = goal.turn.lerp(Quat::IDENTITY, hand.world);
        }
        goal
    }

    /// Slots on the other arm count second, wherever the body's own have taken that arm.
    fn on_each_other(&self, hands: &[Steering; 2], goals: [Goal; 2]) -> [Goal; 2] {
        let arms = Side::BOTH.map(|side| {
            SolvedLimb::new(&self.rig.arm(side).limb, self.arm(side, goals[side.index()]), ARM, self.model)
        });
        let shifts = hands.each_ref().map(|hand| self.shift(hand));
        let mixes = Side::BOTH.map(|side| {
            self.mix(side, goals[side.index()], &hands[side.index()], Carriers::Arms(&arms, &shifts))
        });
        // Hands that follow each other meet half way.
        let both = (mixes[0].weight.min(1.0) + mixes[1].weight.min(1.0)).max(1.0);
        [0, 1].map(|side| mixes[side].over(goals[side], (1.0 - hands[side].world) / both))
    }

    /// Sums the goals that a hand gets from those of its slots which lie on `carriers`.
    #[inline(always)]
    fn mix(&self, side: Side, start: Goal, hand: &Steering, carriers: Carriers) -> Mix {
        let (palm, mut mix) = (self.meant_palm(side, hand), Mix::default());
        for &(id, weight) in hand.slots() {
            let (slot, placed) = (&self.body.character().slots()[id.index()], &self.body.slots()[id.index()]);
            if matches!(slot.part, Part::Arm(..)) != matches!(carriers, Carriers::Arms(..)) {
                continue;
            }
            let (mut offset, position) =
                (palm - self.neutral_slot(id), placed.posed(slot, |joint| self.model[joint]));
            let position = match (slot.part, carriers) {
                (Part::Arm(owner, segment), Carriers::Arms(arms, shifts)) => {
                    offset -= shifts[owner.index()] * CARRIED[segment as usize];
                    arms[owner.index()].carry(position, segment)
                }
                // A foot is only ever set a little aside, and its leg follows in proportion.
                (Part::Leg(owner, segment), Carriers::Body(steps)) => {
                    position + steps[owner.index()] * CARRIED[segment as usize]
                }
                _ => position,
            };
            // A hand turns with the surface more, the nearer it is. A clap before a chest that slopes stays level.
            let distance = offset.length();
            // The core of a zone shrinks for a fast hand, which then has the longer way to be taken aside in.
            let within = |edge: f32, core: f32| {
                smoothstep(edge * slot.zone, core * (1.0 - hand.haste) * slot.zone, distance)
            };
            let (weight, nearness) = (weight * within(1.0, Slot::CORE), within(0.6, 0.2));
            let tilt = Vec4::W.lerp(placed.tilt(slot, self.model).into(), nearness);
            let tilt = tilt / tilt.length();
            mix.weight += weight;
            mix.shift += (position + Quat::from_vec4(tilt) * offset - start.palm) * weight;
            mix.turn += tilt * weight;
        }
        mix
    }

    #[inline(always)]
    pub fn arm(&self, side: Side, goal: Goal) -> Aim {
        let (now, wrist) =
            (self.unsteered(side), self.model[self.rig.arm(side).limb.end.index()].translation);
        let is_away =
            goal.palm.distance_squared(now.palm) > 1e-10 || goal.turn.xyz().length_squared() > 1e-10;
        Aim { end: goal.palm - goal.turn * (now.palm - wrist), turn: goal.turn, share: f32::from(is_away) }
    }

    #[inline(always)]
    pub fn unsteered(&self, side: Side) -> Goal {
        let hand = &self.model[self.rig.arm(side).limb.end.index()];
        Goal { palm: hand.transform_point3a(self.body.palm(side)), turn: Quat::IDENTITY }
    }

    #[inline(always)]
    fn neutral_palm(&self, side: Side) -> Vec3A {
        let arm = self.rig.arm(side);
        self.neutral[arm.limb.end.index()] + self.model[arm.limb.end.index()].matrix3 * arm.palm
    }

    /// Where the palm belongs on the neutral body.
    #[inline(always)]
    fn meant_palm(&self, side: Side, hand: &Steering) -> Vec3A {
        self.neutral_palm(side) + self.shift(hand)
    }

    #[inline(always)]
    fn shift(&self, hand: &Steering) -> Vec3A {
        self.model[self.rig.hips.index()].matrix3 * hand.shift
    }

    #[inline(always)]
    fn neutral_slot(&self, id: SlotId) -> Vec3A {
        let character = self.body.character();
        let joint =
            |joint: usize| Affine3A { matrix3: self.model[joint].matrix3, translation: self.neutral[joint] };
        character.neutral_slots()[id.index()].posed(&character.slots()[id.index()], joint)
    }
}
