//! Needs and feelings, shown.

use super::RISING;
use crate::clips::library::walking;
use crate::clips::words::*;

pub const ALL: &[fn() -> Script] =
    &[hungry, stink, cry, angry, startled, cower, burp, sneeze, trudge, strut, stomp];

pub const ON_BELLY: HandPose = on("spine", [45, 0, 0], [1, 0, 10])
    .fingers([-10, -3, 2])
    .elbow([10, -4, -1])
    .grip(FLAT)
    .draped()
    .slot("belly.front.same");
const CLENCHED: HandPose = hang(-8, 20, 34).palm([-10, 0, -2]).grip(FIST).slot("hip.front.same");
const GUARD: HandPose = air([150, 1340, 250])
    .palm([-2, 0, 10])
    .elbow([4, -10, 1])
    .flex(-20, 0)
    .grip(SPREAD)
    .slot("chest.front.same");
const BEFORE_MOUTH: HandPose =
    by_head([30, 1470, 190]).fingers([-7, 7, 1]).palm([-2, 0, -10]).elbow([5, -10, 4]).slot("mouth");

fn hungry() -> Script {
    let mut s = Script::looping("hungry", 3.2);
    for (side, late) in HANDS {
        let belly = ON_BELLY.moved([15, 45 * side.x(), 0]);
        s.hand(side)
            .until(0.05)
            .via(0.4 + late, belly.moved([50, -20, 0]).hover(50))
            .at(0.7 + late, belly)
            .until(2.2);
        s.hand(side).via(2.5 + late, belly.moved([50, -30, 0]).hover(40)).drop(3.1 + late);
    }
    s.chest.swell([0.3, 0.9, 1.6, 2.6], [16, 0, 0]).shake([0.8, 1.6], 5.0, [1, 0, 1]);
    s.hips.swell([0.3, 0.9, 1.6, 2.6], [0, -20, -30]);
    s.look([0.4, 1.5], 36, 0);
    s.face("sad").swell([0.2, 0.7, 2.5, 3.1], 90);
    s.face("talk-round").swell([1.6, 1.8, 2.2, 2.5], 55);
    s.blink(&[1.55]);
    s
}

/// Sniffs under one arm, and fans the smell away.
fn stink() -> Script {
    let fan = air([70, 1440, 290]).palm([-9, 0, -3]).elbow([5, -10, 2]).grip(FLAT).slot("chest.front");
    let mut s = Script::looping("stink", 3.6);
    s.hand(Left).until(0.1).at(0.7, hang(20, 85, 85).palm([0, -10, 0])).until(1.3).drop(2.2);
    s.hand(Right).until(1.2).via(1.55, RISING);
    s.hand(Right).strokes([fan.flex(25, 0), fan.moved([60, 0, 0]).flex(-25, 0)], 1.85, 0.16, 6);
    s.hand(Right).drop(3.55);
    s.look([0.35, 1.15], 30, 55);
    s.head.swell([1.2, 1.45, 2.6, 3.2], [-10, -18, 0]);
    s.chest.swell([1.2, 1.5, 2.6, 3.2], [-7, -5, 0]);
    s.face("disgust").swell([1.05, 1.3, 2.8, 3.4], 100);
    s.blink(&[1.25, 2.0]);
    s
}

fn cry() -> Script {
    let eye = by_head([52, 1520, 168]).fingers([-2, 10, -1]).palm([-2, 0, -10]).elbow([3, -10, 4]);
    let eye = eye.grip(CUPPED).gap(2).slot("eye.same");
    let mut s = Script::looping("cry", 4.0);
    for (side, late) in HANDS {
        s.hand(side).until(0.1).via(0.5 + late, RISING).at(0.9 + late, eye).until(2.9);
        s.hand(side).via(3.3 + late, RISING).drop(3.9 + late);
    }
    s.chest.swell([0.3, 1.0, 3.0, 3.8], [14, 0, 0]).shake([0.9, 3.0], 3.3, [2, 0, 0]);
    s.shoulders.swell([0.3, 1.0, 3.0, 3.8], [5, 4, 0]).shake([0.9, 3.0], 3.3, [4, 0, 0]);
    s.head.swell([0.3, 1.0, 3.0, 3.8], [16, 0, 0]).shake([1.6, 2.9], 1.2, [0, 6, 0]);
    s.face("sad").always(60).swell([0.0, 0.4, 3.4, 4.0], 40);
    s.face("blink").swell([0.4, 0.7, 3.1, 3.4], 100);
    s
}

/// Fists down, and two stamps of a foot.
fn angry() -> Script {
    let mut s = Script::looping("angry", 2.8);
    for (side, late) in HANDS {
        let raised = hang(8, 20, 105).palm([-10, 0, -2]).grip(FIST).slot("ribs.front.same");
        s.hand(side).at(0.3 + late, CLENCHED);
        s.hand(side).strokes([raised, CLENCHED], 0.7 + late / 2.0, 0.3, 4);
        s.hand(side).until(2.2).at(2.7, AT_SIDE);
    }
    for time in [1.0, 1.6] {
        s.foot(Right).place.beat([time - 0.45, time - 0.16, time], [0, 150, 30]);
        s.chest.beat([time - 0.15, time + 0.02, time + 0.35], [10, 0, 0]);
    }
    s.hips.swell([0.2, 0.55, 1.7, 2.3], [55, -10, 0]);
    s.shoulders.swell([0.1, 0.5, 2.1, 2.7], [9, 3, 0]);
    s.head.swell([0.1, 0.5, 2.1, 2.7], [7, 0, 0]).shake([1.6, 2.4], 3.0, [0, 8, 0]);
    s.face("frown").swell([0.0, 0.3, 2.4, 2.8], 100);
    s.face("talk-wide").swell([0.7, 0.9, 1.8, 2.1], 90);
    s.blink(&[1.0, 1.6]);
    s
}

fn startled() -> Script {
    let mut s = Script::looping("startled", 2.4);
    for (side, late) in HANDS {
        s.hand(side).until(0.1).at(0.38 + late / 2.0, GUARD.moved([90, 30, -30])).until(1.1).drop(2.3 + late);
    }
    s.foot(Right).step([0.15, 0.5], [-20, 0, -190], -10).step([1.6, 2.15], [20, 0, 190], 10);
    s.hips.swell([0.1, 0.45, 1.4, 2.2], [0, -30, -105]);
    s.chest.swell([0.1, 0.32, 0.9, 1.7], [-13, 0, 0]);
    s.shoulders.swell([0.1, 0.28, 1.0, 1.8], [14, 0, 0]);
    s.face("surprise").swell([0.08, 0.2, 0.9, 1.4], 100);
    s.face("fear").swell([0.8, 1.2, 1.7, 2.3], 70);
    s.blink(&[0.12, 1.2, 1.5]);
    s
}

fn cower() -> Script {
    let mut s = Script::looping("cower", 2.4);
    for side in Side::BOTH {
        s.hand(side).at(0.0, GUARD.moved([-30, 60 + 30 * side.x(), 0]));
    }
    s.hips.always([0, -90, -70]).cycle(12, 0.0, [3, 0, 0]);
    s.pelvis.always([14, 0, 0]);
    s.chest.always([20, -12, 0]).cycle(12, 0.3, [0, 2, 0]);
    s.shoulders.always([14, 4, 0]);
    s.head.always([8, -22, 0]).swell([0.9, 1.2, 1.6, 1.9], [-8, 20, 0]);
    s.face("fear").always(100);
    s.face("blink").always(90).swell([0.9, 1.1, 1.6, 1.8], -90);
    s
}

fn burp() -> Script {
    let mut s = Script::looping("burp", 2.8);
    s.hand(Left).via(0.3, ON_BELLY.moved([50, -20, 0]).hover(50)).at(0.6, ON_BELLY).until(1.9);
    s.hand(Left).via(2.15, ON_BELLY.moved([50, -40, 0]).hover(40)).drop(2.75);
    s.hand(Right).until(0.8).via(1.15, RISING).at(1.45, BEFORE_MOUTH.grip(LOOSE_FIST)).until(1.8).drop(2.75);
    s.chest.beat([0.2, 0.75, 1.0], [-7, 0, 0]).beat([0.8, 1.0, 1.5], [8, 0, 0]);
    s.head.beat([0.3, 0.75, 1.0], [8, 0, 0]).beat([0.8, 1.0, 1.5], [-12, 0, 0]);
    s.face("pucker").swell([0.3, 0.5, 0.75, 0.9], 80);
    s.face("surprise").swell([0.8, 0.92, 1.3, 1.6], 90);
    s.face("smirk").swell([1.6, 1.9, 2.3, 2.75], 80);
    s.blink(&[1.5]);
    s
}

fn sneeze() -> Script {
    let mut s = Script::looping("sneeze", 2.4);
    s.hand(Right).until(0.2).via(0.6, RISING).at(0.95, BEFORE_MOUTH.grip(CUPPED)).until(1.5).drop(2.35);
    s.chest.swell([0.1, 0.85, 0.95, 1.1], [-9, 0, 0]).swell([0.95, 1.1, 1.25, 1.9], [22, 0, 0]);
    s.head.swell([0.1, 0.85, 0.95, 1.1], [-13, 0, 0]).swell([0.95, 1.1, 1.25, 1.8], [14, 0, 0]);
    s.head.shake([1.6, 2.3], 4.0, [0, 6, 0]);
    s.hips.swell([0.95, 1.1, 1.25, 1.9], [0, -25, -35]);
    s.face("talk-round").swell([0.2, 0.8, 0.95, 1.1], 90);
    s.face("blink").swell([0.4, 0.9, 1.35, 1.6], 100);
    s.face("disgust").swell([0.3, 0.9, 1.5, 2.0], 60);
    s
}

fn trudge() -> Script {
    let mut s = walking("trudge", [swung(-6, 11, 10), swung(8, 11, 16)]);
    s.chest.always([12, 0, 0]).cycle(1, 0.3, [0, 0, 2]);
    s.head.always([17, 0, 0]).cycle(2, 0.4, [2, 0, 0]);
    s.shoulders.always([-4, 7, 0]);
    s.gaze.always([24, 0, 0]);
    s.face("smile").always(-27);
    s
}

fn strut() -> Script {
    let mut s = walking("strut", [swung(-36, 18, 24), swung(16, 14, 62)]);
    s.chest.always([-7, 0, 0]).cycle(1, 0.03, [0, 6, 0]);
    s.pelvis.cycle(1, 0.17, [0, 0, -3]);
    s.head.always([-4, 0, 0]).cycle(1, 0.3, [0, 0, 3]);
    s.shoulders.always([1, -5, 0]);
    s
}

fn stomp() -> Script {
    let mut s = walking("stomp", [swung(-32, 22, 48).grip(FIST), swung(10, 20, 72).grip(FIST)]);
    s.chest.always([9, 0, 0]).cycle(2, 0.15, [2, 0, 0]);
    s.hips.always([0, -12, 0]);
    s.head.always([3, 0, 0]);
    s.shoulders.always([9, 3, 0]);
    s.face("smile").always(-27);
    s
}
