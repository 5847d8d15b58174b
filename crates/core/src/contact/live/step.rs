//! One frame of `live`: the hips, then the legs, then the arms.

use glam::{Affine3A, Quat, Vec3A};

use super::arms::{Arms, Settled};
use super::figure::Figure;
use super::follower::Follower;
use super::ground::Ground;
use super::legs::{Footing, Legs};
use super::limb::Angles;
use super::pair::{Pair, Task};
use super::shell::{NeutralShell, Shell};
use super::system::System;
use super::touches::Figures;
use crate::body::Body;
use crate::contact::Pose;
use crate::contact::tailored::Tailored;
use crate::rig::{Humanoid, JointId, rotation_in};

/// A wrist or an ankle that leaps from the hips by so many metres, and so many more for each second, has been cut to another pose.
const CUT: (f32, f32) = (0.15, 14.0);

/// All that a frame leaves for the next.
#[derive(Debug, Clone, Default)]
pub(super) struct Past {
    arms: Pair,
    legs: Pair,
    settled: Settled,
    lift: Follower,
    footing: Footing,
    /// The wrists and the ankles of the neutral body, as its hips saw them.
    ends: Option<[Vec3A; 4]>,
}

/// The buffers that it works in, which a [`Frame`](crate::Frame) holds.
#[derive(Debug, Clone)]
pub(in crate::contact) struct Room {
    /// The pose on the neutral body, in model space.
    pub keyed: Vec<Affine3A>,
    /// The skinning matrices of that, and of the frame. Fingers, toes and the face have none.
    palettes: [Vec<Affine3A>; 2],
    system: System,
}

/// What one frame is given.
#[derive(Clone, Copy)]
pub(super) struct Step<'a> {
    pub body: &'a Body,
    pub rig: &'a Humanoid,
    pub shell: &'a Shell,
    pub neutral: &'a NeutralShell,
    pub pose: &'a Pose,
    /// As `slots` or tailoring has solved that.
    pub model: &'a [Affine3A],
    pub floor: Option<f32>,
    pub share: f32,
    /// Since the last frame; `None` for a fresh start.
    pub seconds: Option<f32>,
}

/// That, as a pair of limbs is solved in it.
pub(super) struct Stage<'a> {
    pub body: &'a Body,
    pub rig: &'a Humanoid,
    pub model: &'a [Affine3A],
    pub palette: &'a [Affine3A],
    pub shell: &'a Shell,
    pub ground: Ground,
}

impl Past {
    /// Whether it shows nothing.
    pub fn is_at_rest(&self) -> bool {
        self.arms.is_at_rest() && self.legs.is_at_rest() && self.lift.shown == Angles::ZERO
    }

    pub fn is_finite(&self) -> bool {
        self.arms.is_finite() && self.legs.is_finite() && self.lift.shown.is_finite()
    }
}

impl Room {
    pub fn new(joints: usize) -> Self {
        let matrices = vec![Affine3A::IDENTITY; joints];
        Self { keyed: matrices.clone(), palettes: [matrices.clone(), matrices], system: System::new() }
    }
}

impl<'a> Step<'a> {
    /// Writes what is added to the frame into `turns`, which hold nothing.
    pub fn take(mut self, past: &mut Past, room: &mut Room, turns: &mut Tailored) {
        let (
            Self { rig, shell, neutral, pose, model, .. },
            Room { keyed, palettes: [on_neutral, palette], system },
        ) = (self, room);
        for ((joint, _), &translation) in rig.before_limbs.iter().zip(&shell.binds) {
            // Every body has the neutral one's rotations at rest.
            let (joint, bind) = (joint.index(), neutral.inverse_binds[joint.index()]);
            on_neutral[joint] = keyed[joint] * bind;
            palette[joint] = model[joint] * Affine3A { translation, ..bind };
        }
        if self.is_cut(keyed, on_neutral, &mut past.ends) {
            self.seconds = None;
        }
        let mut ground = Ground::new(self.floor, rig, [&neutral.shell, shell], keyed);
        if rig.root.is_some() {
            ground = ground.lifted(
                [(&neutral.shell, on_neutral), (shell, palette)],
                pose,
                &mut past.lift,
                self.seconds,
            );
        }
        if ground.lift != 0.0 {
            let above = self.body.character().skeleton().parent(rig.hips).map(|it| model[it.index()].matrix3);
            turns.shift =
                above.map_or(Vec3A::Y, |above| above.inverse() * Vec3A::Y) * (ground.lift * self.share);
        }
        self.solve_legs(past, palette, ground, system, turns);

        let (stage, own) = (self.stage(palette, ground), Figure::new(shell, palette));
        let figures =
            Figures { neutral: &Figure::new(&neutral.shell, on_neutral), depths: &neutral.depths, own: &own };
        if self.seconds.is_none() {
            past.settled = Settled::default();
        }
        let arms = Arms::new(
            &stage,
            &figures,
            keyed,
            &pose.hands,
            &mut past.settled,
            self.seconds.unwrap_or(f32::INFINITY),
        );
        past.arms.advance(&arms, system, self.seconds, pose.untried);
        self.show(&arms, &past.arms, 0, [pose.hands[0].free, pose.hands[1].free], turns);
    }

    fn stage(&self, palette: &'a [Affine3A], ground: Ground) -> Stage<'a> {
        let Self { body, rig, model, shell, .. } = *self;
        Stage { body, rig, model, palette, shell, ground }
    }

    /// Also notes the `ends` for the next frame.
    fn is_cut(&self, keyed: &[Affine3A], palette: &[Affine3A], ends: &mut Option<[Vec3A; 4]>) -> bool {
        let (into_hips, hips) =
            (palette[self.rig.hips.index()].matrix3.transpose(), keyed[self.rig.hips.index()].translation);
        let now = self.rig.limbs().map(|limb| into_hips * (keyed[limb.end.index()].translation - hips));
        let leap = (CUT.0 + CUT.1 * self.seconds.unwrap_or(0.0)) * self.neutral.shell.scale;
        !ends.replace(now).iter().flatten().zip(now).all(|(was, is)| was.distance(is) < leap)
    }

    /// Takes the legs' skinning matrices along, so that the arms meet them where they are.
    fn solve_legs(
        &self,
        past: &mut Past,
        palette: &mut [Affine3A],
        ground: Ground,
        system: &mut System,
        turns: &mut Tailored,
    ) {
        let (stage, pose) = (self.stage(palette, ground), self.pose);
        let legs = Legs::new(&stage, pose.free_legs, pose.tailored_share(), &mut past.footing, self.seconds);
        if (self.seconds.is_none() || past.legs.is_at_rest()) && legs.is_clear() {
            (past.legs, past.footing.offsets) = Default::default();
            return;
        }
        past.legs.advance(&legs, system, self.seconds, pose.untried);
        self.show(&legs, &past.legs, 2, pose.free_legs, turns);
        let mut moves = [[Affine3A::IDENTITY; 3]; 2];
        for (side, limb) in legs.limbs().iter().enumerate() {
            moves[side] = limb.moves(past.legs.angles[side]);
            past.footing.offsets[side] = moves[side][1].transform_point3a(limb.chain.end) - limb.chain.end;
        }
        for (leg, moves) in self.rig.legs.iter().zip(&moves) {
            for (joint, by) in [leg.upper, leg.lower, leg.end].into_iter().zip(moves) {
                palette[joint.index()] = *by * palette[joint.index()];
            }
        }
    }

    /// `first` is the pair's place among the [limbs](Humanoid::limbs).
    fn show(&self, task: &dyn Task, pair: &Pair, first: usize, free: [f32; 2], turns: &mut Tailored) {
        let inside = |joint: JointId, turn: Quat| {
            Vec3A::from_vec4(rotation_in(&self.model[joint.index()].matrix3, turn).into())
        };
        for (side, limb) in task.limbs().iter().enumerate() {
            let angles = pair.followers[side].shown * (self.share * (1.0 - free[side]));
            if angles == Angles::ZERO {
                continue;
            }
            let ([collar, upper, lower, end], joints) = (limb.turns(angles), self.rig.limbs()[first + side]);
            let own = [inside(joints.upper, upper), inside(joints.lower, lower), inside(joints.end, end)];
            turns.turns[Humanoid::TAILORED_ARMS[0] + 3 * (first + side)..][..3].copy_from_slice(&own);
            if let Some(joint) = self.rig.arms.get(first + side).and_then(|arm| arm.collar) {
                turns.turns[Humanoid::TAILORED_COLLARS + side] = inside(joint, collar);
            }
        }
    }
}
