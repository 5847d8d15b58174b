//! Which parts of a rest pose can be believed. Each bound, in radians, is a little wider than real rigs need.

use glam::{Quat, Vec3};

use super::super::biped::Biped;
use super::super::math::{swing, twist};
use super::super::recording::Recording;
use crate::rig::{JointId, Role, Side};

const ASYMMETRY: f32 = 0.1;

/// Each is only believed if the one before is.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Believed {
    Nothing,
    Legs,
    Trunk,
    Arms,
}

/// A part is believed if it rests as a person would be rigged, and spends the motion no further rolled from that than a
/// body can hold it.
pub(super) fn believed(recording: &Recording) -> Believed {
    if !legs_hang(recording) {
        Believed::Nothing
    } else if !trunk_stands(recording) {
        Believed::Legs
    } else if !arms_are_aside(&recording.biped) {
        Believed::Trunk
    } else {
        Believed::Arms
    }
}

/// The largest angle between a bone of the left limb and the mirror image of the right's, or between level and the line
/// across them.
pub(super) fn asymmetry(biped: &Biped, limbs: [[JointId; 3]; 2]) -> f32 {
    let [left, right] = limbs.map(|limb| biped.rest.bones(limb));
    let pairs = left.into_iter().zip(right.map(|bone| bone.with_x(-bone.x)));
    pairs
        .chain([(biped.rest.across(limbs), Vec3::X)])
        .map(|(one, other)| angle(one, other))
        .fold(0.0, f32::max)
}

fn legs_hang(recording: &Recording) -> bool {
    const SWING: f32 = 0.4;
    const SPLAY: f32 = 0.5;
    const THIGH_ROLL: f32 = 1.3;
    const LOWER_ROLL: f32 = 0.9;
    let biped = &recording.biped;
    let hangs = |side: Side| {
        let [hip, knee, ankle] = biped.legs[side.index()];
        let bones = biped.rest.bones([hip, knee, ankle]);
        let foot = |toes| (biped.place(toes) - biped.place(ankle)).normalize_or_zero();
        bones
            .iter()
            .all(|&bone| angle(bone.with_x(0.0), Vec3::NEG_Y) < SWING && angle(bone, Vec3::NEG_Y) < SPLAY)
            && biped.skeleton.role(Role::Toes(side)).map(foot).is_none_or(|foot| foot.z > 0.4 && foot.y < 0.1)
            && roll(recording, [biped.hips, hip], bones[0]) < THIGH_ROLL
            && roll(recording, [hip, knee], bones[1]) < LOWER_ROLL
            && roll(recording, [knee, ankle], Vec3::Z) < LOWER_ROLL
    };
    asymmetry(biped, biped.legs) < ASYMMETRY && Side::BOTH.into_iter().all(hangs)
}

fn trunk_stands(recording: &Recording) -> bool {
    const LEAN: f32 = 0.17;
    const TILT: f32 = 0.8;
    const BACK_ROLL: f32 = 0.7;
    const HEAD_ROLL: f32 = 1.3;
    let biped = &recording.biped;
    let stands = |pair: &[JointId]| {
        // Rigs put the hips' own joint anywhere, and a short bone shows nothing.
        let bone = biped.place(pair[1]) - biped.place(pair[0]);
        (pair[0] == biped.hips || bone.length() < 0.03 || angle(bone, Vec3::Y) < TILT)
            && roll(recording, [pair[0], pair[1]], Vec3::Y)
                < if pair[1] == biped.head { HEAD_ROLL } else { BACK_ROLL }
    };
    let (chord, collars) = (biped.chord(&biped.rest), biped.pair(Role::Shoulder));
    angle(chord, Vec3::Y) < LEAN
        && angle(chord.with_z(0.0), Vec3::Y) < ASYMMETRY / 2.0
        && collars
            .is_none_or(|[left, right]| angle(biped.place(left) - biped.place(right), Vec3::X) < ASYMMETRY)
        && biped.column().windows(2).all(stands)
}

fn arms_are_aside(biped: &Biped) -> bool {
    const ELBOW: f32 = 1.0;
    let [upper, lower] = biped.rest.bones(biped.arms[0]);
    let way = upper.normalize_or_zero();
    asymmetry(biped, biped.arms) < ASYMMETRY
        && biped.rest.across(biped.arms).x > 0.1
        && way.y < 0.3
        && way.z.abs() < 0.4
        && angle(upper, lower) < ELBOW
}

/// How far a joint is rolled about `axis` from the one above it, on average.
fn roll(recording: &Recording, [above, joint]: [JointId; 2], axis: Vec3) -> f32 {
    let axis = axis.normalize_or(Vec3::Y);
    let rolls =
        recording.poses.iter().map(|pose| twist(pose.turn(above).inverse() * pose.turn(joint), axis).abs());
    rolls.sum::<f32>() / recording.poses.len() as f32
}

/// 0 if either has no length.
fn angle(one: Vec3, other: Vec3) -> f32 {
    swing(one, other).angle_between(Quat::IDENTITY)
}
