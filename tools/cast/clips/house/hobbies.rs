//! Pastimes on one's feet, or on the floor.

use super::RISING;
use crate::clips::words::*;

pub const ALL: &[fn() -> Script] =
    &[pinball, paint, guitar, lift_weights, stretch, flex, play, admire, warm_hands];

fn pinball() -> Script {
    let button = at_work([345, 900, 370], [1, -4, 9], [-10, 0, 1]).elbow([8, -2, -7]).grip(SOFT);
    let mut s = Script::looping("pinball", 3.6);
    for (side, flips) in [(Right, [0.3, 1.3, 1.65, 2.9]), (Left, [0.7, 1.45, 2.2, 2.55])] {
        s.hand(side).exact().at(0.0, button);
        for time in flips {
            s.hand(side).until(time - 0.1).at(time, button.grip(CLAW).flex(8, 0)).at(time + 0.15, button);
            s.chest.beat([time - 0.12, time, time + 0.3], [2, 4 * side.x(), 2 * side.x()]);
        }
    }
    s.foot(Right).place.always([-30, 0, -130]);
    s.hips.always([0, -14, -40]).beat([1.2, 1.55, 2.1], [40, 0, 25]).beat([2.3, 2.6, 3.2], [-35, 0, 10]);
    s.pelvis.always([10, 0, 0]);
    s.chest.always([20, 0, 0]);
    s.head.always([10, 0, 0]).cycle(3, 0.1, [4, 0, 0]).cycle(2, 0.3, [0, 6, 0]);
    s.gaze.always([30, 0, 0]).cycle(3, 0.05, [9, 0, 0]).cycle(2, 0.25, [0, 12, 0]);
    s.face("frown").swell([0.1, 0.5, 2.4, 2.8], 40);
    s.face("laugh").swell([2.7, 2.95, 3.2, 3.6], 65);
    s.blink(&[1.0]);
    s
}

/// The brush reaches a canvas 560 mm ahead.
fn paint() -> Script {
    let brush = at_work([90, 1290, 400], [-4, 5, 8], [-9, -3, -2]).grip(PINCH);
    let mut s = Script::looping("paint", 4.8);
    s.hand(Right).at(0.0, brush);
    for (time, by) in
        [(0.5, [-90, 60, 0]), (0.8, [-10, 20, -30]), (1.3, [-110, 10, 0]), (1.7, [30, -60, -20])]
    {
        s.hand(Right).at(time, brush.moved(by));
    }
    s.hand(Right).strokes([brush.moved([20, -70, 0]), brush.moved([10, -60, -35])], 1.95, 0.17, 4);
    s.hand(Right).at(3.1, brush.moved([70, -130, -130])).until(4.1);
    s.hand(Left).at(0.0, air([170, 1060, 210]).palm([-6, 8, 0]).grip(SOFT).slot("belly.front.same"));
    s.chest.always([4, 7, 0]).swell([2.6, 3.2, 4.0, 4.7], [-10, -5, 0]);
    s.hips.swell([2.6, 3.2, 4.0, 4.7], [15, 0, -30]);
    s.head.always([8, -4, 0]).swell([2.9, 3.3, 3.9, 4.5], [0, 0, 13]);
    s.gaze.always([18, -2, 0]);
    s.face("pucker").swell([2.9, 3.2, 3.6, 3.9], 55);
    s.face("smile").swell([3.6, 4.0, 4.3, 4.8], 45);
    s.blink(&[1.6, 3.0]);
    s
}

fn guitar() -> Script {
    let frets = air([330, 1200, 250]).fingers([1, 5, 8]).palm([-2, 7, -6]).elbow([4, -10, -3]).grip(CLAW);
    let strings = air([50, 1060, 270]).fingers([-9, -3, 2]).palm([-1, -1, -10]).elbow([10, 0, 0]).grip(PINCH);
    let [frets, strings] = [frets, strings].map(|hand| hand.slot("belly.front").mark(Hold("spacing")));
    let mut s = Script::looping("guitar", 2.0);
    s.hand(Left).at(0.0, frets).until(0.8).at(1.0, frets.grip(CLAW.index([30, 50, 30]))).until(1.8);
    s.hand(Right).strokes([strings.moved([0, 28, 0]), strings.moved([0, -28, 0])], 0.0, 0.25, 8);
    s.head.always([10, 14, 0]).cycle(4, 0.1, [4, 0, 0]);
    s.gaze.always([26, 24, 0]);
    s.hips.always([0, -12, 0]).cycle(4, 0.6, [0, 8, 0]).cycle(1, 0.2, [24, 0, 0]);
    s.face("smile").always(45);
    s.blink(&[1.1]);
    s
}

/// Curls, one arm after the other.
fn lift_weights() -> Script {
    let down = hang(4, 17, 22).palm([-4, 0, 9]).grip(FIST).slot("hip.front.same");
    let up = hang(14, 14, 128).palm([-2, 3, -10]).grip(FIST).slot("chest.front.same");
    let mut s = Script::looping("lift-weights", 3.0);
    for (side, start) in [(Right, 0.0), (Left, 1.45)] {
        s.hand(side).at(0.0, down).until(start + 0.05).at(start + 0.7, up).until(start + 0.85);
        s.hand(side).at(start + 1.5, down);
        s.foot(side).place.always([45 * side.x(), 0, 0]);
        s.chest.beat([start, start + 0.6, start + 1.4], [-4, 0, -3 * side.x()]);
        s.head.beat([start, start + 0.7, start + 1.4], [7, 10 * side.x(), 0]);
        s.face("pucker").beat([start + 0.2, start + 0.7, start + 1.1], 80);
    }
    s.face("frown").always(45);
    s.blink(&[1.4]);
    s
}

fn stretch() -> Script {
    let high = air([250, 1880, 30]).palm([-7, 0, 6]).elbow([10, 0, 1]).grip(SPREAD);
    let mut s = Script::looping("stretch", 4.4);
    for (side, late) in HANDS {
        s.hand(side).until(0.1).via(0.55 + late, RISING.moved([110, 80, 0])).at(1.1 + late, high).until(3.1);
        s.hand(side).via(3.6 + late, air([640, 1330, 70]).palm([0, -10, 2])).drop(4.28 + late);
    }
    s.chest.swell([0.5, 1.1, 3.0, 3.6], [-7, 0, 0]).beat([1.1, 1.7, 2.3], [0, 0, 17]);
    s.chest.beat([2.0, 2.6, 3.2], [0, 0, -17]);
    s.hips.beat([1.1, 1.7, 2.3], [-40, 0, 0]).beat([2.0, 2.6, 3.2], [40, 0, 0]);
    s.head.swell([0.5, 1.1, 3.0, 3.6], [-8, 0, 0]);
    s.face("blink").swell([0.9, 1.2, 3.0, 3.3], 100);
    s.face("smile").swell([0.9, 1.5, 3.6, 4.3], 45);
    s
}

fn flex() -> Script {
    let fist = air([390, 1590, 50]).palm([-10, -3, 0]).elbow([10, -4, 1]).flex(25, 0).grip(FIST);
    let mut s = Script::looping("flex", 3.2);
    for (side, late) in HANDS {
        s.hand(side).until(0.1).via(0.45 + late, hang(10, 55, 60).grip(LOOSE_FIST)).at(0.85 + late, fist);
        s.hand(side)
            .at(1.5, fist.moved([-45, -10, 0]))
            .until(2.2)
            .via(2.55 + late, hang(10, 50, 55))
            .drop(3.1 + late);
    }
    s.chest.swell([0.3, 0.9, 2.2, 2.8], [-6, 0, 0]);
    s.hips.swell([0.3, 0.9, 2.2, 2.8], [0, -25, 0]);
    s.look([0.8, 1.5], 6, -50);
    s.look([1.55, 2.2], 6, 50);
    s.face("smirk").swell([0.5, 0.9, 2.4, 3.0], 95);
    s.blink(&[0.8, 1.55]);
    s
}

/// Flies a toy about.
fn play() -> Script {
    let toy = air([180, 1300, 370]).fingers([-3, 3, 9]).palm([-9, 0, -3]).grip(GRASP).slot("chest.front");
    let mut s = Script::looping("play", 3.2);
    for (step, by) in
        [[0, 0, 0], [190, 170, -60], [260, -20, -90], [40, -130, 10], [-140, 110, 0]].iter().enumerate()
    {
        s.hand(Right).via(0.64 * step as f32, toy.moved(*by));
    }
    s.hand(Left).at(0.0, hang(-14, 34, 24).palm([0, -10, 0]).grip(SPREAD));
    s.chest.cycle(1, 0.8, [0, 18, 6]);
    s.hips.always([0, -25, 0]).cycle(2, 0.4, [0, 20, 0]).cycle(1, 0.8, [35, 0, 0]);
    s.head.always([6, -14, 0]).cycle(1, 0.8, [0, 18, 0]).cycle(2, 0.0, [8, 0, 0]);
    s.gaze.always([14, -22, 0]).cycle(1, 0.8, [0, 28, 0]);
    s.face("pucker").swell([0.1, 0.3, 1.5, 1.8], 80);
    s.face("laugh").swell([1.7, 2.0, 2.7, 3.1], 70);
    s.blink(&[1.7]);
    s
}

fn admire() -> Script {
    let behind = hang(-24, 12, 42).palm([-3, 0, -10]).elbow([8, -2, -6]).slot("buttock.same");
    let mut s = Script::looping("admire", 4.4);
    s.hold([behind; 2]);
    s.chest.always([4, 0, 0]).swell([0.3, 1.1, 2.0, 2.8], [11, 0, 0]);
    s.hips.swell([0.3, 1.1, 2.0, 2.8], [0, 0, -22]);
    s.head.swell([0.6, 1.2, 1.9, 2.5], [0, 0, 12]).swell([2.4, 3.0, 3.7, 4.3], [0, 0, -8]);
    s.nod(3.1, 6);
    s.face("brows-up").swell([0.8, 1.2, 2.0, 2.6], 70);
    s.face("smile").always(25).swell([2.2, 2.8, 3.7, 4.3], 45);
    s.blink(&[0.5, 2.5]);
    s
}

fn warm_hands() -> Script {
    let out = air([130, 1130, 400]).fingers([-1, 8, 6]).palm([0, -6, 8]).grip(SPREAD).slot("stomach.front");
    let together = air([16, 1160, 300]).fingers([-2, 3, 10]).palm([-10, 0, -1]).elbow([7, -7, -3]);
    let together = together.grip(FLAT.thumb([-12, -14, 0, 0])).slot("stomach.front").mark(Hold("spacing"));
    let mut s = Script::looping("warm-hands", 3.6);
    for side in Side::BOTH {
        let rub = |by: i32| together.moved([0, 0, by * side.x()]).gap(0);
        s.hand(side).at(0.0, out).until(1.5);
        s.hand(side).strokes([rub(16), rub(-16)], 2.0, 0.2, 6);
    }
    s.chest.always([9, 0, 0]);
    s.shoulders.swell([1.6, 2.0, 3.0, 3.5], [8, 3, 0]);
    s.gaze.always([24, 0, 0]);
    s.face("smile").always(40);
    s.blink(&[1.6]);
    s
}
