//! Fits key poses to the skin as it really is, so that clips survive changes to the body.

use akimbo_core::rig::Side;
use glam::Vec3;

use super::channel::Amount;
use super::grip::Grip;
use super::pose::{Pose, Sided, rest};
use super::reach::{HandPose, Place};
use super::script::Script;
use super::skin::{PosedSkin, Skin};
use crate::skeleton::{MM, id};

/// A hand that rests on the skin presses this far into it.
const PRESS: f32 = 0.5 * MM;
const FINGER_RADIUS: f32 = 8.0 * MM;
/// The most degrees by which draping curls a finger's joints, and the thumb's.
const DRAPE: [[f32; 3]; 2] = [[48.0, 44.0, 24.0], [34.0, 9.0, 10.0]];

pub fn fit(script: &mut Script, skin: &Skin) {
    for side in Side::BOTH {
        for reach in &mut script.hand(side).reaches {
            if let Place::Skin(joint, from, toward) = reach.place {
                let from = side.vector(rest(id(joint)) + from.vector() * MM);
                reach.spot = Some(skin.cast(from, side.vector(toward.vector())));
            }
        }
    }
    for side in Side::BOTH {
        let mut keys = script.hand(side).keys.clone();
        keys.dedup_by_key(|key| key.reach);
        for key in keys {
            let reach = script.hand(side).reaches[key.reach];
            if let Some(gap) = reach.gap {
                script.hand(side).reaches[key.reach] = fitted(reach, gap, script, side, key.time, skin);
            }
        }
    }
}

fn fitted(mut reach: HandPose, gap: i32, script: &Script, side: Side, time: f32, skin: &Skin) -> HandPose {
    let (mut pose, shrug) = (script.trunk(time), script.shoulders.at(time));
    let other = &script.hands[side.other() as usize];
    other.arm(time, &pose, side.other(), shrug).apply(side.other(), &mut pose);
    other.grip(time).apply(side.other(), &mut pose);
    let place = |reach: &HandPose, pose: &mut Pose| -> Vec<Vec3> {
        reach.solve(pose, side, shrug).apply(side, pose);
        reach.grip.apply(side, pose);
        skin.hands[side as usize].iter().map(|spot| spot.posed(pose)).collect()
    };
    let points = place(&reach, &mut pose);
    let surface = skin.around(&pose, side, &points);
    for _ in 0..6 {
        let least =
            place(&reach, &mut pose).iter().map(|&at| surface.gap(at).0).fold(f32::INFINITY, f32::min);
        reach.backoff -= least + PRESS;
    }
    reach.backoff += gap as f32 * MM;
    if reach.drapes {
        place(&reach, &mut pose);
        (0..5).for_each(|finger| drape(&mut reach.grip, finger, &pose, side, &surface));
    }
    reach
}

/// Curls all of a finger's joints together. When a bone touches, the joints before it stop.
fn drape(grip: &mut Grip, finger: usize, pose: &Pose, side: Side, surface: &PosedSkin) {
    const STEPS: usize = 30;
    let touches = |grip: &Grip, bone: usize| {
        let end = pose.carry(side.limbs().arm[2], side.vector(grip.chain(finger)[bone + 1]));
        surface.gap(end).0 < FINGER_RADIUS
    };
    for _ in 0..STEPS {
        let stopped = (0..3).rfind(|&bone| touches(grip, bone)).map_or(0, |bone| bone + 1);
        for (joint, most) in DRAPE[usize::from(finger == 0)].iter().enumerate().skip(stopped) {
            grip.0[finger][joint + 1] += most / STEPS as f32;
        }
    }
}
