//! Work at a counter 900 mm high, and on the floor.

use crate::clips::words::*;

pub const ALL: &[fn() -> Script] = &[chop, wipe, scrub, mop, repair, water_plant];

const BRACED: HandPose = at_work([230, 925, 340], [-2, -1, 10], [0, -10, -1]).grip(FLAT);

/// Head down over the work.
fn absorbed(s: &mut Script, bow: i32) {
    s.pelvis.always([bow / 3, 0, 0]);
    s.hips.always([0, 0, -bow]);
    s.chest.always([bow, 0, 0]);
    s.head.always([18, 0, 0]);
    s.gaze.always([34 + bow / 2, 0, 0]);
    s.blink(&[0.7, s.timing.length - 0.6]);
}

fn chop() -> Script {
    let down = at_work([70, 950, 350], [-3, -3, 9], [-10, 0, -3]).grip(FIST);
    let up = down.moved([0, 55, -8]).flex(0, 16);
    let mut s = Script::looping("chop", 2.4);
    s.hand(Left).at(0.0, at_work([110, 965, 400], [-6, -2, 8], [-1, -10, -2]).grip(CLAW));
    s.hand(Right).exact();
    s.hand(Right).strokes([up, down], 0.0, 0.17, 11);
    s.hand(Right).at(2.0, down.moved([50, 10, 0]));
    absorbed(&mut s, 11);
    s.chest.shake([0.0, 1.8], 2.94, [1, 0, 0]);
    s
}

fn wipe() -> Script {
    let mut s = Script::looping("wipe", 2.4);
    s.hand(Left).at(0.0, BRACED);
    let cloth = at_work([90, 945, 400], [-3, -1, 10], [0, -10, -1]).grip(CUPPED);
    let sixth = s.timing.length / 18.0;
    for step in 0..18 {
        s.hand(Right).via(step as f32 * sixth, cloth.moved(round(step, 70.0)));
    }
    absorbed(&mut s, 18);
    s.chest.always([0, 5, 0]).cycle(3, 0.25, [1, 4, 0]);
    s.hips.cycle(3, 0.5, [-7, 0, 0]);
    s
}

/// Bent over something knee high, with a hand on one thigh.
fn scrub() -> Script {
    let near = at_work([70, 520, 420], [-2, -5, 9], [0, -9, -5]).elbow([10, 0, -4]).grip(CUPPED);
    let thigh = on("leftUpperLeg", [12, -300, 0], [2, 0, 10]).fingers([-7, -7, 0]).elbow([10, 2, -4]);
    let mut s = Script::looping("scrub", 2.4);
    s.hand(Left).at(0.0, thigh.grip(FLAT).draped().slot("knee.front.same"));
    s.hand(Right).strokes([near, near.moved([-20, 0, 90])], 0.0, 0.24, 10);
    s.hips.always([0, -150, -150]);
    s.pelvis.always([38, 0, 0]);
    s.chest.always([58, 10, 0]).cycle(5, 0.5, [1, 3, 0]);
    s.head.always([14, 0, 0]);
    s.gaze.always([55, 0, 0]);
    s.face("disgust").always(45);
    s.blink(&[1.2]);
    s
}

/// Both hands lie on one line, which meets the floor 750 mm ahead.
fn mop() -> Script {
    let top = at_work([40, 1090, 280], [-9, 2, 3], [-3, -4, -8]).elbow([8, -7, -4]).grip(FIST);
    let low = at_work([-30, 880, 370], [-7, -2, 6], [-6, -3, -7]).elbow([8, -6, -2]).grip(FIST);
    let mut s = Script::looping("mop", 3.0);
    s.hand(Right).strokes([top.moved([70, 0, 0]), top.moved([-70, 0, 50])], 0.0, 0.75, 4);
    s.hand(Left).strokes([low.moved([-70, 0, 0]), low.moved([70, 0, 50])], 0.0, 0.75, 4);
    s.foot(Left).place.always([30, 0, 110]);
    s.foot(Right).place.always([-30, 0, -70]);
    absorbed(&mut s, 20);
    s.chest.always([0, -10, 0]).cycle(2, 0.5, [2, 8, 0]);
    s.hips.always([0, -14, 10]).cycle(2, 0.45, [22, 0, 14]);
    s.face("pucker").swell([0.3, 0.6, 2.0, 2.4], 60);
    s
}

fn repair() -> Script {
    let nut = at_work([90, 990, 380], [-3, 0, 10], [-7, -7, -2]).grip(FIST);
    let mut s = Script::looping("repair", 3.0);
    s.hand(Left).at(0.0, BRACED);
    s.hand(Right).strokes([nut, nut.moved([50, -20, -20]).palm([-10, 2, -3])], 0.0, 0.36, 6);
    s.hand(Right).strokes([nut.moved([10, 110, -30]), nut], 2.2, 0.16, 4);
    absorbed(&mut s, 22);
    s.head.always([0, 0, 8]);
    s.chest.shake([0.0, 2.0], 1.39, [0, 3, 2]);
    s.face("frown").always(50);
    s
}

fn water_plant() -> Script {
    let held = at_work([130, 1010, 300], [-2, 0, 10], [-10, 0, -2]).grip(FIST);
    let poured = held.moved([-20, 10, 70]).fingers([-2, -6, 8]);
    let mut s = Script::looping("water-plant", 3.6);
    s.hand(Right)
        .at(0.0, held)
        .at(0.8, poured)
        .at(1.7, poured.moved([-70, 0, 0]))
        .at(2.6, poured)
        .at(3.3, held);
    absorbed(&mut s, 8);
    s.chest.swell([0.1, 0.9, 2.6, 3.4], [7, 6, 0]);
    s.head.swell([0.6, 1.2, 2.4, 3.0], [0, 0, 8]);
    s.face("smile").always(35);
    s
}
