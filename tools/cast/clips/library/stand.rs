//! Standing about, and talking.

use crate::clips::words::*;

pub const ALL: &[fn() -> Script] = &[idle, idle_look, idle_bored, talk, laugh, wave, shrug];

fn idle() -> Script {
    let mut s = Script::looping("idle", 6.0);
    s.weight([0.05, 1.0, 2.8, 3.9], Left, 100);
    s.weight([2.9, 4.0, 5.0, 5.95], Right, 80);
    s.head.swell([0.3, 1.3, 2.9, 3.8], [1, 0, -3]).swell([3.3, 4.2, 5.0, 5.9], [0, 4, 4]);
    s.look([1.7, 3.1], 2, -20);
    s.glance([4.3, 5.0], -2, 9);
    s.hand(Left).until(0.5).at(2.0, at_side(-4, 13, 23)).at(4.2, AT_SIDE.grip(SOFT));
    s.hand(Right).at(2.2, AT_SIDE.grip(SOFT)).at(4.4, at_side(-2, 12, 24));
    s.face("smile").swell([3.0, 3.8, 4.8, 5.8], 20);
    s.blink(&[0.9, 3.15, 5.05]);
    s
}

fn idle_look() -> Script {
    let mut s = Script::looping("idle-look", 6.0);
    s.look([0.5, 2.1], -4, 58);
    s.look([2.15, 4.2], 3, -52);
    s.glance([1.3, 2.1], 3, -12);
    s.glance([3.3, 4.2], -9, 8);
    s.chest.swell([0.6, 1.4, 2.1, 3.0], [0, 9, 0]).swell([2.3, 3.2, 4.2, 5.1], [0, -8, 0]);
    s.weight([0.5, 1.5, 2.1, 3.1], Right, 100);
    s.weight([2.3, 3.3, 4.6, 5.8], Left, 100);
    s.face("brows-up").swell([0.5, 0.8, 1.5, 2.1], 50).swell([3.2, 3.5, 4.0, 4.5], 35);
    s.blink(&[0.56, 2.2, 4.27, 5.5]);
    s
}

fn idle_bored() -> Script {
    let watch = air([20, 1190, 290]).palm([0, -9, 4]).elbow([10, -5, 0]).grip(LOOSE_FIST).slot("chest.front");
    let mut s = Script::looping("idle-bored", 6.0);
    s.weight([0.1, 0.9, 4.9, 5.9], Left, 100);
    for time in [1.0, 1.4, 1.8, 4.0, 4.4] {
        s.foot(Right).turn.beat([time, time + 0.24, time + 0.36], [-20, 0, 0]);
    }
    s.hand(Left).until(1.6).at(2.3, watch).until(3.2).drop(4.3);
    s.look([1.85, 3.1], 34, 4);
    s.look([3.2, 4.7], -14, -24);
    s.sigh([3.1, 3.8, 4.7]);
    s.face("sad").swell([0.3, 1.0, 5.0, 5.8], 40);
    s.face("pucker").swell([3.8, 4.0, 4.5, 4.9], 70);
    s.face("blink").swell([0.3, 1.0, 5.0, 5.8], 20);
    s.blink(&[0.7, 1.9, 3.2, 4.8]);
    s
}

fn talk() -> Script {
    let ready = air([150, 1060, 215]).palm([-10, 3, -2]).grip(RELAXED).slot("belly.front.same");
    let offer = ready.moved([110, 40, 20]).palm([-4, 10, 0]).flex(-14, -8).grip(SPREAD);
    let point = ready.moved([10, 150, 20]).palm([-10, 0, 2]).flex(-12, 6).grip(SOFT);
    let mut s = Script::looping("talk", 6.0);
    s.hand(Right).at(0.0, ready).at(0.45, point).at(0.75, offer).until(1.3).at(1.9, ready);
    s.hand(Right)
        .at(2.3, point)
        .at(2.52, point.moved([10, -90, 20]))
        .at(2.78, point)
        .at(3.0, point.moved([20, -110, 20]));
    s.hand(Right)
        .at(3.7, ready.moved([-40, 50, 0]))
        .at(4.2, offer.moved([50, 30, -20]))
        .until(4.9)
        .at(5.6, ready);
    s.hand(Left).at(0.0, ready.moved([0, -50, -20])).at(1.6, ready.moved([20, -90, -40])).until(3.1);
    s.hand(Left).at(3.78, ready.moved([-40, 30, 0])).at(4.3, offer.moved([40, 0, -20])).until(4.95);
    for phrase in [[0.2, 1.6], [2.1, 3.3], [3.7, 5.1]] {
        s.speak(phrase);
    }
    for (time, degrees) in [(0.72, 6), (2.5, 5), (3.0, 7), (5.35, 4)] {
        s.nod(time, degrees);
    }
    s.chest
        .swell([0.3, 0.8, 1.3, 2.0], [2, 5, 0])
        .swell([2.1, 2.6, 3.1, 3.7], [5, 7, 0])
        .swell([3.7, 4.2, 4.9, 5.6], [-3, 0, 0]);
    s.shoulders.swell([3.9, 4.25, 4.7, 5.2], [7, 0, 0]);
    s.head.swell([3.8, 4.3, 4.9, 5.6], [0, 0, 8]).swell([0.3, 0.8, 1.3, 2.0], [0, 0, -4]);
    s.weight([0.2, 1.2, 3.0, 4.0], Left, 60);
    s.weight([3.2, 4.2, 4.9, 5.9], Right, 50);
    s.look([1.5, 2.1], -8, 16);
    s.face("brows-up").beat([0.5, 0.72, 1.3], 70).beat([2.8, 3.0, 3.4], 50).swell([3.9, 4.2, 4.8, 5.3], 85);
    s.face("smile").always(15).swell([4.8, 5.2, 5.5, 6.0], 45);
    s.blink(&[1.55, 2.15, 3.6, 5.4]);
    s
}

fn laugh() -> Script {
    let belly = on("spine", [35, 10, 0], [1, 0, 10]).fingers([-10, -3, 2]).elbow([10, -4, -1]);
    let belly = belly.grip(FLAT).draped().slot("belly.front.same");
    let thigh = on("leftUpperLeg", [10, -150, 0], [4, 0, 10]).fingers([-3, -10, 1]).elbow([8, 0, -6]);
    let thigh = thigh.grip(FLAT).draped().slot("thigh.upper.front.same");
    let mut s = Script::looping("laugh", 4.4);
    s.hand(Left).until(0.25).via(0.62, belly.moved([50, -20, 0]).hover(50)).at(0.9, belly).until(3.3);
    s.hand(Left).via(3.6, belly.moved([50, -50, 0]).hover(40)).drop(4.35);
    s.hand(Right)
        .until(0.3)
        .at(1.1, hang(12, 18, 80).palm([-10, 2, 0]).grip(SOFT).slot("waist.side.same"))
        .until(1.4);
    s.hand(Right)
        .at(1.95, thigh)
        .at(2.2, thigh.hover(80))
        .at(2.42, thigh)
        .until(2.9)
        .via(3.3, thigh.moved([40, 0, 0]).hover(35))
        .at(3.9, AT_SIDE);
    s.chest.beat([0.05, 0.3, 0.6], [5, 0, 0]).swell([0.35, 0.8, 1.3, 1.9], [-12, 0, 2]);
    s.chest.swell([1.4, 2.0, 2.7, 3.6], [24, 4, 0]).shake([0.5, 3.4], 4.3, [3, 0, 0]);
    s.pelvis.swell([1.4, 2.0, 2.7, 3.6], [10, 0, 0]);
    s.hips.swell([0.35, 0.8, 1.3, 1.9], [0, 0, 28]).swell([1.4, 2.0, 2.7, 3.6], [0, -28, -55]);
    s.shoulders.shake([0.45, 3.6], 4.3, [3, 0, 0]).swell([0.3, 0.7, 3.0, 3.9], [4, 0, 0]);
    s.head.swell([0.4, 0.8, 1.3, 1.9], [-15, 0, 4]).swell([1.6, 2.1, 2.6, 3.3], [8, 0, -4]).shake(
        [2.0, 3.2],
        1.7,
        [0, 6, 0],
    );
    s.face("laugh").swell([0.25, 0.55, 2.9, 3.6], 85).shake([0.5, 3.2], 4.3, 15);
    s.face("smile").beat([0.0, 0.25, 0.6], 60).swell([2.9, 3.5, 3.8, 4.4], 75);
    s.face("blink").swell([0.5, 0.7, 2.8, 3.2], 55);
    s
}

fn wave() -> Script {
    let up = air([400, 1490, 150]).palm([-1, 0, 10]).elbow([8, -10, 1]).flex(-10, 0).grip(SPREAD);
    let mut s = Script::looping("wave", 3.2);
    s.hand(Right).until(0.1).via(0.45, air([300, 1170, 240]).palm([-8, -3, 4]).grip(SOFT));
    for time in [0.78, 1.24, 1.7] {
        s.hand(Right)
            .at(time, up.moved([-85, 15, 10]).flex(-10, 12))
            .at(time + 0.23, up.moved([65, -15, -10]).flex(-10, -18));
    }
    s.hand(Right).via(2.35, air([310, 1190, 220]).palm([-8, -3, 4]).grip(SOFT)).drop(3.17);
    s.chest.swell([0.2, 0.8, 2.0, 2.8], [-2, -4, 4]).shake([0.7, 2.1], 2.17, [0, 0, 1]);
    s.head.swell([0.3, 0.8, 2.0, 2.8], [-3, 0, -7]);
    s.weight([0.1, 0.8, 2.1, 3.0], Left, 70);
    s.face("smile").swell([0.15, 0.55, 2.3, 3.1], 88);
    s.face("brows-up").swell([0.15, 0.4, 1.1, 1.7], 80);
    s.blink(&[0.2, 2.3]);
    s
}

fn shrug() -> Script {
    let open = air([340, 1130, 170]).palm([-4, 10, -1]).elbow([1, -10, -4]).flex(-24, 0).grip(SPREAD);
    let mut s = Script::looping("shrug", 2.8);
    for (side, late) in HANDS {
        let rising = hang(0, 12, 70).palm([-10, 3, 0]).slot("waist.side.same");
        s.hand(side).until(0.15 + late).via(0.5 + late, rising).at(0.8 + late, open.slot("waist.side.same"));
        s.hand(side).until(1.5 + late).drop(2.6 + late);
    }
    s.shoulders.beat([0.05, 0.3, 0.6], [-3, 0, 0]).swell([0.4, 0.75, 1.35, 1.75], [17, 2, 0]);
    s.head.swell([0.4, 0.85, 1.5, 2.2], [2, -5, 11]);
    s.chest.swell([0.4, 0.8, 1.4, 1.9], [-3, 0, -2]).beat([1.5, 1.9, 2.6], [3, 0, 0]);
    s.weight([0.2, 0.9, 1.7, 2.6], Right, 50);
    s.face("brows-up").swell([0.35, 0.65, 1.5, 2.1], 100);
    s.face("sad").swell([0.4, 0.75, 1.5, 2.2], 55);
    s.blink(&[0.35, 1.75]);
    s
}
