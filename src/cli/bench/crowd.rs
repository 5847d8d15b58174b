//! One frame of a crowd, by the plain path and the tuned one.

use std::hint::black_box;

use glam::Affine3A;
use serde::Serialize;

use super::{built_in, seconds};
use crate::contact::plain::{PlainAnimation, PlainFrame, PlainPose};
use crate::{Body, Character, Frame, Pose, Result, Tailoring, tailor};

/// Both keep both hands in the zones of slots throughout.
const CLIPS: [&str; 2] = ["hands-on-hips", "rub-belly"];
/// Each character has a body of its own, in one of this many shapes, which bounds the tailoring to wait for.
const SHAPES: u64 = 16;
/// The paths take turns, and each is given its best frame, so that a busy machine troubles all alike.
const ROUNDS: usize = 200;

#[derive(Serialize)]
pub(super) struct Figures {
    pub characters: usize,
    pub joints: usize,
    /// Microseconds for one character.
    pub plain_us: f64,
    pub slots_us: f64,
    pub full_us: f64,
    /// The first two again, with each character's joints also copied out into one buffer for the crowd.
    pub plain_stored_us: f64,
    pub slots_stored_us: f64,
    pub speedup: f64,
    pub full_over_slots: f64,
    /// The furthest that a joint of the tuned path is from the plain path's.
    pub difference_mm: f32,
}

struct Member<'a> {
    body: Body,
    tailorings: &'a [Tailoring; 2],
    /// From 0 to 1: where in the clips it is, and how it mixes them.
    phase: f32,
    /// Its place among the joints of the whole crowd, in model space, as a game would send them to be drawn.
    joints: &'a mut [Affine3A],
}

pub(super) fn measure(character: &Character, characters: usize) -> Result<Figures> {
    let animations = [built_in(character, CLIPS[0])?, built_in(character, CLIPS[1])?];
    let shape = |seed| {
        let body = Body::new(character, &character.random_shape(seed))?;
        Ok((body.shape().clone(), animations.each_ref().map(|animation| tailor(&body, animation))))
    };
    let shapes = (0..SHAPES).map(shape).collect::<Result<Vec<_>>>()?;
    let mut all_joints = character.skeleton().rest_model().repeat(characters);
    let member = |((index, joints), (shape, tailorings))| {
        let phase = (index as f32 * 0.618_034).fract();
        Ok(Member { body: Body::new(character, shape)?, tailorings, phase, joints })
    };
    let turns = shapes.iter().map(|(shape, tailorings)| (shape, tailorings)).cycle();
    let mut crowd = all_joints
        .chunks_mut(character.skeleton().len())
        .enumerate()
        .zip(turns)
        .map(member)
        .collect::<Result<Vec<_>>>()?;

    let plains = animations.each_ref().map(PlainAnimation::new);
    let ([mut pose, mut other], [mut plain_pose, mut plain_other]) =
        ([0, 1].map(|_| Pose::new(character)), [0, 1].map(|_| PlainPose::new(character)));
    let (mut frame, mut plain_frame) = (Frame::new(character), PlainFrame::new(character));
    let (mut best, mut difference) = ([f64::MAX; 5], 0.0_f32);
    for round in 0..ROUNDS {
        let time = |member: &Member, clip: usize| {
            (member.phase * 7.0 + round as f32 / 60.0) % animations[clip].duration()
        };
        let share = |member: &Member| 0.1 + 0.8 * member.phase;
        let store = |member: &mut Member, joints: &[Affine3A], is_stored: bool| {
            if is_stored {
                black_box(&mut member.joints).copy_from_slice(joints);
            } else {
                black_box(joints);
            }
        };
        let mut plain = |member: &mut Member, is_stored: bool| {
            plains[0].sample(time(member, 0), &mut plain_pose);
            plains[1].sample(time(member, 1), &mut plain_other);
            plain_pose.blend(&plain_other, share(member));
            plain_frame.solve(&member.body, &plain_pose);
            store(member, &plain_frame.model, is_stored);
        };
        let mut tuned = |member: &mut Member, is_full: bool, is_stored: bool| {
            for (clip, pose) in [&mut pose, &mut other].into_iter().enumerate() {
                match is_full {
                    true => member.tailorings[clip].sample(time(member, clip), 1.0, pose),
                    false => animations[clip].sample(time(member, clip), pose),
                }
            }
            pose.blend(&other, share(member));
            frame.solve(&member.body, &pose);
            store(member, frame.model(), is_stored);
        };
        let taken = [
            seconds(|| crowd.iter_mut().for_each(|member| plain(member, false))),
            seconds(|| crowd.iter_mut().for_each(|member| tuned(member, false, false))),
            seconds(|| crowd.iter_mut().for_each(|member| tuned(member, true, false))),
            seconds(|| crowd.iter_mut().for_each(|member| plain(member, true))),
            seconds(|| crowd.iter_mut().for_each(|member| tuned(member, false, true))),
        ];
        best.iter_mut().zip(taken).for_each(|(best, taken)| *best = best.min(taken));
        // Each character is compared in a tenth of the rounds.
        for member in crowd.iter_mut().skip(round % 10).step_by(10) {
            let tuned = member.joints.to_vec();
            plain(member, true);
            let gaps = tuned
                .iter()
                .zip(&*member.joints)
                .map(|(tuned, plain)| tuned.translation.distance(plain.translation));
            difference = gaps.fold(difference, f32::max);
        }
    }
    let [plain_us, slots_us, full_us, plain_stored_us, slots_stored_us] =
        best.map(|seconds| seconds * 1e6 / characters as f64);
    Ok(Figures {
        characters,
        joints: character.joint_names().len(),
        plain_us,
        slots_us,
        full_us,
        plain_stored_us,
        slots_stored_us,
        speedup: plain_us / slots_us,
        full_over_slots: full_us / slots_us,
        difference_mm: difference * 1000.0,
    })
}
