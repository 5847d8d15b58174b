//! [`Frame::solve`] for eight bodies at once. Only the aims, which follow each one's own markup, are found one
//! body at a time.

use bytemuck::cast;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};

use super::joints::Joints;
use crate::body::{Body, Character};
use crate::contact::limbs::{ARM, Aim, LEG};
use crate::contact::tailored::Tailored;
use crate::contact::wide_ik::Limbs;
use crate::contact::{Frame, Pose};
use crate::rig::lanes::LANES;
use crate::rig::shuffle::gather;
use crate::rig::wide::{Rotations, Vectors};
use crate::rig::{Arm, Ease, Humanoid, Limb};

/// Aligned so that two threads' batches never share a pair of cache lines.
#[derive(Debug, Clone)]
#[repr(align(128))]
pub(super) struct Batch {
    pub character: Character,
    pub poses: Box<[Pose; LANES]>,
    pub spare: Pose,
    pub frames: Box<[Frame; LANES]>,
    joints: Joints,
}

impl Batch {
    pub fn new(character: &Character) -> Self {
        Self {
            character: character.clone(),
            poses: Box::new(std::array::from_fn(|_| Pose::new(character))),
            spare: Pose::new(character),
            frames: Box::new(std::array::from_fn(|_| Frame::new(character))),
            joints: Joints::new(character.skeleton().len()),
        }
    }

    /// Solves the first `count` poses into the frames. The other lanes work on what they last held.
    pub fn solve(&mut self, bodies: [&Body; LANES], count: usize) {
        dispatch!(Level::new(), simd => self.solve_with(simd, bodies, count));
    }

    #[inline(always)]
    fn solve_with<S: Simd>(&mut self, simd: S, bodies: [&Body; LANES], count: usize) {
        let Self { character, poses, frames, joints, .. } = self;
        for lane in 0..LANES {
            frames[lane].shape(simd, bodies[lane], &poses[lane]);
        }
        joints.load(simd, poses, frames);
        let mut left_to_pose = character.skeleton().links();
        if let Some(rig) = character.humanoid() {
            let is_steered = poses[..count].iter().any(Pose::is_steered);
            if is_steered || bodies.iter().any(|body| body.proportions().needs_footing()) {
                let links = if is_steered { &rig.before_limbs } else { &rig.down_to_ankles };
                joints.place::<S, true>(simd, links, frames);
                let mut aims = [[Aim::IDLE; 4]; LANES];
                for lane in 0..count {
                    aims[lane] = frames[lane].aims(bodies[lane], rig, &poses[lane]);
                }
                reach(simd, rig, &aims, joints);
            }
            if poses[..count]
                .iter()
                .any(|pose| pose.tailored.is_set() && *pose.tailored != Tailored::default())
            {
                tailor(simd, rig, poses, frames, joints);
            } else if is_steered {
                left_to_pose = &rig.after_limbs;
            }
        }
        joints.store_turned(simd, frames);
        joints.place::<S, false>(simd, left_to_pose, frames);
    }
}

/// Turns the legs and then the arms to their aims.
#[inline(always)]
fn reach<S: Simd>(simd: S, rig: &Humanoid, aims: &[[Aim; 4]; LANES], joints: &mut Joints) {
    for index in 0..4 {
        let aims = each_lane!(aims, |aims| &aims[index]);
        if aims.iter().all(|aim| aim.share == 0.0) {
            continue;
        }
        let arm = index.checked_sub(2).map(|side| &rig.arms[side]);
        let (limb, ease): (&Limb, Ease) = arm.map_or((&rig.legs[index % 2], LEG), |arm| (&arm.limb, ARM));
        let limbs = Limbs {
            joints: [
                joints.in_model(simd, limb.upper),
                joints.in_model(simd, limb.lower),
                joints.in_model(simd, limb.end),
            ],
            hinge: Vectors::splat(simd, limb.hinge),
            eases: [ease; LANES],
        };
        turn_limb(simd, limb, arm, limbs.solve(simd, aims), joints);
    }
}

/// [`Tailored::apply`] for each lane.
#[inline(always)]
fn tailor<S: Simd>(
    simd: S,
    rig: &Humanoid,
    poses: &[Pose; LANES],
    frames: &mut [Frame; LANES],
    joints: &mut Joints,
) {
    let mut turns = [Rotations::new([f32x8::splat(simd, 0.0); 4]); Humanoid::TAILORED];
    // A bit for each joint that any lane turns.
    let mut turned = 0_u32;
    for (joint, turn) in turns.iter_mut().enumerate() {
        let half_sines =
            Rotations::new(gather(simd, cast(each_lane!(poses, |pose| pose.tailored.turns[joint])))).0;
        turned |= u32::from(half_sines.dot(half_sines).simd_ne(0.0).any_true()) << joint;
        *turn = Rotations::from_half_sines(half_sines);
    }
    for (index, (joint, turn)) in rig.tailored_alone().into_iter().zip(turns).enumerate() {
        if let Some(joint) = joint.filter(|_| turned >> index & 1 == 1) {
            joints.turn(simd, joint, turn);
        }
    }
    for (side, arm) in rig.arms.iter().enumerate() {
        let three = |first: usize| [turns[first], turns[first + 1], turns[first + 2]];
        turn_limb(simd, &arm.limb, Some(arm), three(Humanoid::TAILORED_ARMS[side]), joints);
        if turned >> Humanoid::TAILORED_LEGS[side] & 0b111 != 0 {
            turn_limb(simd, &rig.legs[side], None, three(Humanoid::TAILORED_LEGS[side]), joints);
        }
        for (index, digit) in arm.digits.iter().enumerate() {
            let curls = gather(simd, cast(each_lane!(poses, |pose| pose.tailored.curls[side][index])));
            for (knuckle, curl) in digit.iter().zip(curls) {
                if curl.simd_ne(0.0).any_true() {
                    joints.turn(
                        simd,
                        knuckle.joint,
                        Rotations::from_half_sines(Vectors::splat(simd, knuckle.axis) * curl),
                    );
                }
            }
        }
    }
    for (lane, (pose, frame)) in poses.iter().zip(frames).enumerate() {
        frame.local.shift(rig.hips, pose.tailored.shift.into());
        joints.set_translation(lane, rig.hips, frame.local.translation(rig.hips));
    }
}

/// [`Arm::turn`] for each lane, or [`Limb::turn`] for a leg.
#[inline(always)]
fn turn_limb<S: Simd>(
    simd: S,
    limb: &Limb,
    arm: Option<&Arm>,
    turns: [Rotations<S>; 3],
    joints: &mut Joints,
) {
    joints.turn(simd, limb.upper, turns[0]);
    joints.turn(simd, limb.lower, turns[1]);
    joints.turn(simd, limb.end, turns[2]);
    for twist in arm.map_or(&[][..], |arm| &arm.twists) {
        let Rotations(vector, real) = if twist.driver == limb.upper { turns[0] } else { turns[2] };
        let roll =
            vector.dot(Vectors::splat(simd, twist.driver_axis)) * f32x8::splat(simd, 1.0).copysign(real);
        joints.turn(simd, twist.joint, Rotations::from_half_sines(Vectors::splat(simd, twist.share) * roll));
    }
}
