//! Keeps a hand that is at the other hand, or at the face, where the actor had it.
//!
//! Bones that point as the source's do put a hand elsewhere when shoulders are narrower or a head is larger:
//! palms that met would cross. Hands and eyes are landmarks that every rig agrees on, so the actor's offset
//! from them is kept, at the target's size. A skeleton does not tell how thick a trunk is, so a hand on the
//! trunk is left to contact correction.

use glam::Vec3;

use super::arm::Arm;
use super::biped::{Biped, Pose, Turns};
use super::hinge::Hinge;
use super::math::{close_loop, envelope, soft_clamp};
use super::recording::Recording;
use crate::rig::{JointId, Role, Side, smoothstep};

/// A landmark has its full weight within the first distance, and none beyond the second. Metres, at standard size.
const NEAR_PALM: (f32, f32) = (0.1, 0.3);
const NEAR_EYES: (f32, f32) = (0.18, 0.3);
/// A weight comes and goes over about four times this span, however fast the hand moves.
const SMOOTHING_SECONDS: f32 = 0.06;
/// The furthest that a hand is moved, as a share of its arm's length.
const LEASH: f32 = 0.25;

pub(super) fn place_hands(recording: &Recording, target: &Biped, arms: &[Arm; 2], frames: &mut [Turns]) {
    let face = Face::new(&recording.biped, target);
    let palms_apart = |pose: &Pose| arms[0].source.palm(pose) - arms[1].source.palm(pose);
    let pair_weights = weights(recording, NEAR_PALM, |pose| palms_apart(pose).length());
    let face_weights = arms.each_ref().map(|arm| {
        weights(recording, NEAR_EYES, |pose| {
            face.as_ref().map_or(f32::MAX, |face| face.offset(arm, pose).length())
        })
    });
    let leash = LEASH * target.rest.bones(target.arms[0]).iter().map(|bone| bone.length()).sum::<f32>();
    for (frame, (source, turns)) in recording.poses.iter().zip(frames).enumerate() {
        if pair_weights[frame] == 0.0 && face_weights.iter().all(|weights| weights[frame] == 0.0) {
            continue;
        }
        let pose = target.posed(turns);
        let shifts = [0, 1].map(|side| {
            face.as_ref()
                .map_or(Vec3::ZERO, |face| face.miss(&arms[side], source, &pose) * face_weights[side][frame])
        });
        let [left, right] = [0, 1].map(|side| arms[side].target.palm(&pose) + shifts[side]);
        let miss = (palms_apart(source) * arms[0].hand_scale() - (left - right)) * pair_weights[frame];
        for ((side, arm), shift) in Side::BOTH.into_iter().zip(arms).zip(shifts) {
            Hinge::new(&arm.limb.target, &pose)
                .lean(soft_clamp(shift + miss * side.sign() / 2.0, leash), turns);
        }
    }
}

fn weights(recording: &Recording, near: (f32, f32), distance: impl Fn(&Pose) -> f32) -> Vec<f32> {
    let weights: Vec<f32> =
        recording.poses.iter().map(|pose| smoothstep(near.1, near.0, distance(pose))).collect();
    let mut weights = envelope(&weights, recording.frames(SMOOTHING_SECONDS));
    if recording.is_loop() {
        close_loop(&mut weights, |_| 1.0);
    }
    weights
}

/// The eyes of both figures. Rigs disagree too much on where in the head its own joint lies.
struct Face {
    source: [JointId; 2],
    target: [JointId; 2],
    scale: f32,
}

impl Face {
    fn new(source: &Biped, target: &Biped) -> Option<Self> {
        // Of what the legs suggest. Drawn eyes may turn about points that say little of the head's size.
        const HEAD_SIZES: (f32, f32) = (0.9, 1.5);
        let eyes = |biped: &Biped| {
            let [left, right] = Side::BOTH.map(|side| biped.skeleton.role(Role::Eye(side)));
            Some(([left?, right?], biped.place(left?).distance(biped.place(right?))))
        };
        let size = target.size();
        let ((source, from), (target, to)) = (eyes(source)?, eyes(target)?);
        let scale = size * (to / from / size).clamp(HEAD_SIZES.0, HEAD_SIZES.1);
        scale.is_normal().then_some(Self { source, target, scale })
    }

    /// From between the actor's eyes to the hand.
    fn offset(&self, arm: &Arm, source: &Pose) -> Vec3 {
        arm.source.touch(source) - between(source, self.source)
    }

    /// From the target's hand to where it belongs.
    fn miss(&self, arm: &Arm, source: &Pose, target: &Pose) -> Vec3 {
        between(target, self.target) + self.offset(arm, source) * self.scale - arm.target.touch(target)
    }
}

fn between(pose: &Pose, [left, right]: [JointId; 2]) -> Vec3 {
    pose.place(left).midpoint(pose.place(right))
}
