//! One frame of a crowd, by the plain path and the tuned one.

use std::hint::black_box;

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
    tuned: Frame,
    plain: PlainFrame,
}

pub(super) fn measure(character: &Character, characters: usize) -> Result<Figures> {
    let animations = [built_in(character, CLIPS[0])?, built_in(character, CLIPS[1])?];
    let shape = |seed| {
        let body = Body::new(character, &character.random_shape(seed))?;
        Ok((body.shape().clone(), animations.each_ref().map(|animation| tailor(&body, animation))))
    };
    let shapes = (0..SHAPES).map(shape).collect::<Result<Vec<_>>>()?;
    let member = |(index, (shape, tailorings))| {
        let (tuned, plain, phase) =
            (Frame::new(character), PlainFrame::new(character), (index as f32 * 0.618_034).fract());
        Ok(Member { body: Body::new(character, shape)?, tailorings, phase, tuned, plain })
    };
    let turns = shapes.iter().map(|(shape, tailorings)| (shape, tailorings)).cycle();
    let mut crowd = (0..characters).zip(turns).map(member).collect::<Result<Vec<_>>>()?;

    let plains = animations.each_ref().map(PlainAnimation::new);
    let ([mut pose, mut other], [mut plain_pose, mut plain_other]) =
        ([0, 1].map(|_| Pose::new(character)), [0, 1].map(|_| PlainPose::new(character)));
    let (mut best, mut difference) = ([f64::MAX; 3], 0.0_f32);
    for round in 0..ROUNDS {
        let time = |member: &Member, clip: usize| {
            (member.phase * 7.0 + round as f32 / 60.0) % animations[clip].duration()
        };
        let share = |member: &Member| 0.1 + 0.8 * member.phase;
        let full = seconds(|| {
            for member in &mut crowd {
                member.tailorings[0].sample(time(member, 0), 1.0, &mut pose);
                member.tailorings[1].sample(time(member, 1), 1.0, &mut other);
                pose.blend(&other, share(member));
                black_box(&mut member.tuned).solve(&member.body, &pose);
            }
        });
        let plain = seconds(|| {
            for member in &mut crowd {
                plains[0].sample(time(member, 0), &mut plain_pose);
                plains[1].sample(time(member, 1), &mut plain_other);
                plain_pose.blend(&plain_other, share(member));
                black_box(&mut member.plain).solve(&member.body, &plain_pose);
            }
        });
        let slots = seconds(|| {
            for member in &mut crowd {
                animations[0].sample(time(member, 0), &mut pose);
                animations[1].sample(time(member, 1), &mut other);
                pose.blend(&other, share(member));
                black_box(&mut member.tuned).solve(&member.body, &pose);
            }
        });
        best = [best[0].min(plain), best[1].min(slots), best[2].min(full)];
        let joints = crowd.iter().flat_map(|member| member.tuned.model().iter().zip(&member.plain.model));
        difference = joints
            .map(|(tuned, plain)| tuned.translation.distance(plain.translation))
            .fold(difference, f32::max);
    }
    let [plain_us, slots_us, full_us] = best.map(|seconds| seconds * 1e6 / characters as f64);
    Ok(Figures {
        characters,
        joints: character.joint_names().len(),
        plain_us,
        slots_us,
        full_us,
        speedup: plain_us / slots_us,
        full_over_slots: full_us / slots_us,
        difference_mm: difference * 1000.0,
    })
}
