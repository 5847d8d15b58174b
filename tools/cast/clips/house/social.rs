//! Company. Those that give a partner's distance are played by both at once.

use super::RISING;
use crate::clips::words::*;

pub const ALL: &[fn() -> Script] = &[listen, joke, argue, flirt, scare, high_five, kiss];

const READY: HandPose = air([170, 1060, 215]).palm([-10, 3, -2]).slot("belly.front.same");
const OFFERED: HandPose = READY.moved([130, 60, 20]).palm([-4, 10, 0]).flex(-14, -8).grip(SPREAD);

fn listen() -> Script {
    let mut s = Script::looping("listen", 4.4);
    s.weight([0.1, 1.0, 3.3, 4.3], Right, 80);
    s.head.swell([0.2, 0.9, 2.2, 2.9], [0, 0, 8]);
    for (time, degrees) in [(1.2, 6), (2.9, 8), (3.35, 5)] {
        s.nod(time, degrees);
    }
    s.face("brows-up").swell([1.7, 2.0, 2.5, 2.9], 60);
    s.face("smile").always(10).swell([2.6, 3.1, 3.7, 4.3], 45);
    s.blink(&[0.7, 2.8]);
    s
}

/// The set-up on one hand, a pause, and the punch line on both.
fn joke() -> Script {
    let finger = READY.moved([20, 230, 30]).palm([-8, 0, 5]).grip(POINT).slot("chest.front.same");
    let mut s = Script::looping("joke", 4.0);
    s.hand(Right).via(0.3, READY).at(0.6, finger).at(1.0, finger.moved([20, -50, 30])).at(1.4, finger);
    s.hand(Right).at(2.0, READY).at(2.45, OFFERED.moved([70, 50, 0])).until(3.1).drop(3.95);
    s.hand(Left).until(1.5).at(2.05, READY).at(2.5, OFFERED.moved([70, 40, 0])).until(3.1).drop(3.9);
    s.speak([0.2, 1.6]);
    s.speak([2.1, 2.7]);
    s.chest.swell([0.3, 0.9, 1.9, 2.3], [8, 5, 0]).swell([2.1, 2.45, 3.1, 3.8], [-6, 0, 0]);
    s.shoulders.shake([2.7, 3.8], 4.3, [3, 0, 0]);
    s.face("smirk").swell([1.4, 1.7, 2.0, 2.3], 80);
    s.face("brows-up").swell([2.1, 2.3, 3.0, 3.5], 100);
    s.face("laugh").swell([2.65, 2.9, 3.4, 3.95], 70);
    s.blink(&[1.7]);
    s
}

fn argue() -> Script {
    let jab =
        air([130, 1270, 330]).palm([-7, -7, 0]).elbow([6, -10, -1]).grip(POINT).slot("chest.front.same");
    let mut s = Script::looping("argue", 3.6);
    s.hand(Right).at(0.0, READY);
    s.hand(Right).strokes([jab.moved([20, 50, -90]), jab], 0.35, 0.22, 6);
    s.hand(Right).at(2.2, OFFERED.moved([80, 150, -20])).until(2.8);
    s.hand(Left).at(0.0, hang(-6, 20, 40).palm([-10, 0, 0]).grip(FIST).slot("hip.front.same")).until(1.6);
    s.hand(Left).at(2.25, OFFERED.moved([80, 130, -20])).until(2.8);
    s.speak([0.2, 1.7]);
    s.speak([2.0, 3.1]);
    s.chest.always([3, 0, 0]).swell([0.1, 0.5, 1.5, 2.0], [7, 10, 0]).swell([1.8, 2.2, 2.8, 3.4], [-8, 0, 0]);
    s.head.shake([0.4, 1.6], 2.27, [4, 0, 0]).shake([2.2, 3.3], 2.2, [0, 10, 0]);
    s.face("frown").always(95);
    s.face("smile").always(-12);
    s.blink(&[1.8]);
    s
}

fn flirt() -> Script {
    let hair = by_head([135, 1520, 70]).fingers([-1, 9, -3]).palm([-10, 0, -2]).elbow([5, -10, 5]);
    let hair = hair.grip(SOFT).slot("ear.same");
    let mut s = Script::looping("flirt", 4.0);
    s.hand(Right)
        .until(0.1)
        .via(0.6, RISING)
        .at(1.1, hair)
        .at(1.7, hair.moved([0, -10, -40]).grip(LOOSE_FIST));
    s.hand(Right).at(2.5, OFFERED.moved([-60, 120, 60])).until(3.0).drop(3.95);
    s.weight([0.1, 0.9, 3.1, 3.9], Left, 130);
    s.head.swell([0.3, 1.0, 3.0, 3.8], [7, 8, -11]);
    s.chest.cycle(2, 0.25, [0, 6, 0]);
    s.glance([0.8, 1.6], 18, 16);
    s.speak([2.1, 3.0]);
    s.face("smile").always(40);
    s.face("smirk").swell([1.5, 1.9, 3.2, 3.8], 60);
    s.blink(&[1.65, 1.95, 3.3]);
    s
}

fn scare() -> Script {
    let claw = air([290, 1530, 230]).palm([0, -3, 10]).elbow([10, -7, 0]).grip(CLAW);
    let mut s = Script::looping("scare", 2.4);
    for (side, late) in HANDS {
        s.hand(side).at(0.3, READY.grip(LOOSE_FIST)).at(0.58 + late / 2.0, claw).until(1.3).drop(2.3 + late);
    }
    s.hips.beat([0.0, 0.3, 0.55], [0, -70, -30]).swell([0.35, 0.6, 1.2, 1.8], [0, 0, 40]);
    s.chest.beat([0.0, 0.3, 0.6], [14, 0, 0]).swell([0.4, 0.65, 1.2, 1.8], [9, 0, 0]);
    s.head.shake([0.55, 1.3], 5.0, [0, 0, 6]);
    s.shoulders.swell([0.35, 0.6, 1.2, 1.7], [10, 0, 0]).shake([1.5, 2.3], 4.3, [3, 0, 0]);
    s.jaw.swell([0.4, 0.55, 1.1, 1.4], 11);
    s.face("frown").swell([0.3, 0.5, 1.2, 1.5], 90);
    s.face("laugh").swell([1.3, 1.6, 2.0, 2.4], 75);
    s.face("blink");
    s
}

fn high_five() -> Script {
    let slap = room([0, 1560, 434]).fingers([0, 10, 1]).palm([0, -1, 10]).elbow([7, -10, 0]).grip(FLAT);
    let wound = air([270, 1600, 120]).palm([-2, 0, 10]).elbow([8, -8, 3]).grip(SPREAD);
    let mut s = Script::looping("high-five", 2.4);
    s.partner = Some(900);
    s.hand(Right).exact().via(0.35, RISING.moved([90, 0, 0])).at(0.75, wound);
    s.hand(Right)
        .at(1.0, slap.mark(Partner("palm.right")))
        .until(1.2)
        .via(1.65, RISING.moved([90, 40, 20]))
        .drop(2.35);
    s.chest.beat([0.2, 0.7, 1.0], [-5, -8, 0]).swell([0.7, 1.0, 1.2, 1.9], [5, 14, 0]);
    s.hips.swell([0.6, 1.0, 1.2, 1.9], [0, 0, 35]);
    s.face("laugh").swell([0.7, 1.0, 1.7, 2.3], 85);
    s.face("smile").beat([0.0, 0.5, 1.0], 70);
    s.blink(&[1.02]);
    s
}

/// Each steps in, takes the other by the waist, and leans in with the head on one side.
fn kiss() -> Script {
    let waist = room([165, 1075, 420]).fingers([-2, 0, 10]).palm([-10, 0, -1]).elbow([9, -6, -3]).grip(FLAT);
    let mut s = Script::looping("kiss", 4.0);
    s.partner = Some(620);
    for (side, rise, slot) in [(Right, 60, "ribs.side.other"), (Left, -50, "waist.side.other")] {
        let (open, held) = (waist.moved([110, rise, -110]), waist.moved([0, rise, 0]).gap(0).draped());
        s.hand(side)
            .until(0.1)
            .via(0.7, open)
            .at(1.2, held.mark(Partner(slot)))
            .until(2.8)
            .via(3.25, open)
            .drop(3.95);
    }
    s.foot(Left).step([0.3, 0.85], [20, 0, 130], 0).step([3.2, 3.75], [-20, 0, -130], 0);
    s.foot(Right).step([0.75, 1.25], [0, 0, 100], 0).step([2.8, 3.3], [0, 0, -100], 0);
    s.hips.swell([0.4, 1.25, 2.8, 3.7], [0, 0, 125]);
    s.chest.swell([0.9, 1.6, 2.5, 3.1], [7, 0, 0]);
    s.head.swell([0.9, 1.6, 2.5, 3.1], [0, 0, -15]);
    s.face("pucker").swell([1.1, 1.5, 2.4, 2.7], 100);
    s.face("blink").swell([1.2, 1.5, 2.5, 2.8], 100);
    s.face("smile").swell([0.1, 0.5, 0.9, 1.3], 60).swell([2.5, 3.0, 3.5, 4.0], 70);
    s
}
