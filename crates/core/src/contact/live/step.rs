//! One tick of `live`: the hips, then the legs, then the arms.

use glam::{Affine3A, Quat, Vec3A};

use super::arms::{Arms, Settled};
use super::figure::Figure;
use super::follower::Follower;
use super::ground::Ground;
use super::intent::Intent;
use super::legs::{Footing, Legs};
use super::limb::{Angles, Axes};
use super::pair::{Pair, Task};
use super::shell::{NeutralShell, Shell};
use super::system::System;
use super::touches::Figures;
use crate::body::Body;
use crate::contact::tailored::Tailored;
use crate::rig::{Humanoid, JointId, LocalPose, Skeleton, rotation_in};

/// All that a tick leaves for the next.
#[derive(Debug, Clone, Default)]
pub(super) struct Past {
    arms: Pair,
    legs: Pair,
    settled: Settled,
    lift: Follower,
    footing: Footing,
}

/// The buffers that it works in, which a [`Frame`](crate::Frame) holds.
#[derive(Debug, Clone)]
pub(in crate::contact) struct Room {
    /// The pose on the neutral body, in model space.
    pub keyed: Vec<Affine3A>,
    /// A pose between two frames, and that in model space on its own body.
    pub between: LocalPose,
    pub model: Vec<Affine3A>,
    pub(super) work: Work,
}

#[derive(Debug, Clone)]
pub(super) struct Work {
    /// The skinning matrices of the neutral body, and of its own. Fingers, toes and the face have none.
    palettes: [Vec<Affine3A>; 2],
    system: System,
}

/// What one tick is given.
#[derive(Clone, Copy)]
pub(super) struct Step<'a> {
    pub body: &'a Body,
    pub rig: &'a Humanoid,
    pub shell: &'a Shell,
    pub neutral: &'a NeutralShell,
    pub intent: &'a Intent,
    /// In model space: the pose on the neutral body, and as `slots` or tailoring has solved it.
    pub keyed: &'a [Affine3A],
    pub model: &'a [Affine3A],
    pub floor: Option<f32>,
    pub is_fresh: bool,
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

    /// Writes a `share` of what it adds to a frame, so many `ticks` after its last, into `turns`, which hold nothing.
    /// `binds` are the inverse bind matrices of any body.
    pub fn show(
        &self,
        body: &Body,
        (model, binds): (&[Affine3A], &[Affine3A]),
        intent: &Intent,
        ticks: f32,
        share: f32,
        turns: &mut Tailored,
    ) {
        let Some(rig) = body.character().humanoid() else { return };
        let lift = self.lift.after(ticks).0[0].w * share;
        if lift != 0.0 {
            let above = body.character().skeleton().parent(rig.hips).map(|it| model[it.index()].matrix3);
            turns.shift = above.map_or(Vec3A::Y, |above| above.inverse() * Vec3A::Y) * lift;
        }
        let skin = |joint: JointId| model[joint.index()].matrix3 * binds[joint.index()].matrix3;
        let inside = |joint: JointId, turn: Quat| {
            Vec3A::from_vec4(rotation_in(&model[joint.index()].matrix3, turn).into())
        };
        let followers = self.arms.followers.iter().chain(&self.legs.followers);
        let free = [intent.hands[0].free, intent.hands[1].free, intent.free_legs[0], intent.free_legs[1]];
        for (limb, (follower, joints)) in followers.zip(rig.limbs()).enumerate() {
            let angles = follower.after(ticks) * (share * (1.0 - free[limb]));
            if angles == Angles::ZERO {
                continue;
            }
            let collar = rig.arms.get(limb).and_then(|arm| arm.collar);
            let [shrug, upper, lower, end] = Axes::new(body, joints, collar, model, skin).turns(angles);
            let own = [inside(joints.upper, upper), inside(joints.lower, lower), inside(joints.end, end)];
            turns.turns[Humanoid::TAILORED_ARMS[0] + 3 * limb..][..3].copy_from_slice(&own);
            if let Some(joint) = collar {
                turns.turns[Humanoid::TAILORED_COLLARS + limb] = inside(joint, shrug);
            }
        }
    }
}

impl Room {
    pub fn new(skeleton: &Skeleton) -> Self {
        let [keyed, model, on_neutral, own] = [(); 4].map(|()| vec![Affine3A::IDENTITY; skeleton.len()]);
        let work = Work { palettes: [on_neutral, own], system: System::new() };
        Self { keyed, between: LocalPose::new(&skeleton.rest_pose()), model, work }
    }
}

impl<'a> Step<'a> {
    pub fn take(self, past: &mut Past, Work { palettes: [on_neutral, palette], system }: &mut Work) {
        let Self { rig, shell, neutral, intent, keyed, model, is_fresh, .. } = self;
        for ((joint, _), &translation) in rig.before_limbs.iter().zip(&shell.binds) {
            // Every body has the neutral one's rotations at rest.
            let (joint, bind) = (joint.index(), neutral.inverse_binds[joint.index()]);
            on_neutral[joint] = keyed[joint] * bind;
            palette[joint] = model[joint] * Affine3A { translation, ..bind };
        }
        if is_fresh {
            *past = Past::default();
        }
        let mut ground = Ground::new(self.floor, rig, [&neutral.shell, shell], keyed);
        if rig.root.is_some() {
            ground = ground.lifted(
                [(&neutral.shell, on_neutral), (shell, palette)],
                intent,
                &mut past.lift,
                is_fresh,
            );
        }
        self.solve_legs(past, palette, ground, system);

        let (stage, own) = (self.stage(palette, ground), Figure::new(shell, palette));
        let figures =
            Figures { neutral: &Figure::new(&neutral.shell, on_neutral), depths: &neutral.depths, own: &own };
        let arms = Arms::new(&stage, &figures, keyed, &intent.hands, &mut past.settled, is_fresh);
        past.arms.advance(&arms, system, is_fresh, intent.untried);
    }

    fn stage(&self, palette: &'a [Affine3A], ground: Ground) -> Stage<'a> {
        let Self { body, rig, model, shell, .. } = *self;
        Stage { body, rig, model, palette, shell, ground }
    }

    /// Takes the legs' skinning matrices along, so that the arms meet them where they are.
    fn solve_legs(&self, past: &mut Past, palette: &mut [Affine3A], ground: Ground, system: &mut System) {
        let (stage, intent) = (self.stage(palette, ground), self.intent);
        let legs =
            Legs::new(&stage, intent.free_legs, intent.tailored_share(), &mut past.footing, self.is_fresh);
        if past.legs.is_at_rest() && legs.is_clear() {
            (past.legs, past.footing.offsets) = Default::default();
            return;
        }
        past.legs.advance(&legs, system, self.is_fresh, intent.untried);
        let mut moves = [[Affine3A::IDENTITY; 3]; 2];
        for (side, limb) in legs.limbs().iter().enumerate() {
            let ankle = limb.axes.chain.end;
            moves[side] = limb.axes.moves(past.legs.angles[side]);
            past.footing.offsets[side] = moves[side][1].transform_point3a(ankle) - ankle;
        }
        for (leg, moves) in self.rig.legs.iter().zip(&moves) {
            for (joint, by) in [leg.upper, leg.lower, leg.end].into_iter().zip(moves) {
                palette[joint.index()] = *by * palette[joint.index()];
            }
        }
    }
}
