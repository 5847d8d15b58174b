//! Washing and grooming.

use super::RISING;
use crate::clips::library::{ON_LAP, seated};
use crate::clips::words::*;

pub const ALL: &[fn() -> Script] = &[shower, bathe, get_in, soak, get_out, toilet, brush_teeth, mirror];

const SCALP: HandPose = on("head", [0, 85, -5], [7, 8, -1])
    .palm([-8, -6, 0])
    .fingers([-6, 7, -4])
    .elbow([7, -1, 9])
    .with_tip(2)
    .grip(CLAW)
    .slot("temple.same");
const ON_CHEST: HandPose = on("upperChest", [-20, -10, 0], [0, 0, 10])
    .fingers([-10, 4, 0])
    .elbow([6, -10, 1])
    .grip(FLAT)
    .draped()
    .slot("chest.front");
const ON_BELLY: HandPose = on("spine", [20, 0, 0], [1, 0, 10])
    .fingers([-10, -2, 2])
    .elbow([10, -4, -1])
    .grip(FLAT)
    .draped()
    .slot("belly.front");

/// Shampoo, and then soap.
fn shower() -> Script {
    let raised = air([240, 1420, 210]).palm([-9, 0, -3]).elbow([6, -8, 5]).grip(SOFT);
    let mut s = Script::looping("shower", 5.0);
    for (side, late) in HANDS {
        s.hand(side).strokes([SCALP, SCALP.moved([-10, 14, -22])], 0.0, 0.24 + late / 8.0, 8);
        s.hand(side).via(2.25 + late, raised);
        let skin = [ON_BELLY, ON_CHEST][side as usize];
        s.hand(side).strokes([skin, skin.moved([55, -15, 0])], 2.8 + late, 0.3, 5);
        s.hand(side).via(4.55 + late, raised);
    }
    s.head.always([-9, 0, 0]).swell([2.0, 2.6, 4.1, 4.8], [22, 0, 0]).shake([0.0, 1.9], 2.0, [0, 3, 2]);
    s.chest.always([-3, 0, 0]).swell([2.0, 2.6, 4.1, 4.8], [5, 0, 0]).cycle(2, 0.0, [0, 6, 0]);
    s.gaze.swell([2.2, 2.6, 4.1, 4.5], [30, 0, 0]);
    s.hips.cycle(2, 0.2, [14, 0, 0]);
    s.face("blink").always(100).swell([2.3, 2.5, 4.2, 4.5], -100);
    s.face("smile").always(35);
    s.face("talk-round").swell([2.7, 2.9, 3.6, 4.0], 60);
    s
}

/// For the upper body, over any posture.
fn bathe() -> Script {
    let mut s = Script::looping("bathe", 3.6);
    s.hand(Right).strokes([ON_CHEST, ON_CHEST.moved([60, -15, 0])], 0.0, 0.45, 8);
    s.hand(Left).strokes([ON_BELLY, ON_BELLY.moved([45, 0, 0])], 0.0, 0.9, 4);
    s.head.always([6, 0, 0]).cycle(1, 0.2, [0, 8, 5]);
    s.face("blink").always(45).swell([1.2, 1.6, 2.8, 3.2], 55);
    s.face("smile").always(50);
    s
}

const STEADYING: HandPose = hang(10, 34, 62).palm([-3, -10, 0]).grip(SOFT).slot("waist.side.same");
const AFLOAT: HandPose = hang(16, 13, 52).palm([-4, -9, -2]).grip(SOFT).slot("thigh.upper.front.same");

/// From sitting on the rim of a bath to reclining on its floor, 350 mm lower, on a clock that may run backwards.
fn sink(s: &mut Script, clock: fn(f32) -> f32) {
    s.bearing.shift([0.3, 1.5].map(clock), [0, 90, 0]).shift([0.25, 1.1].map(clock), [-22, 0, 0]);
    s.bearing.shift([1.7, 2.9].map(clock), [-20, 0, 0]);
    s.hips.shift([0.4, 1.5].map(clock), [0, 0, -135]).shift([1.45, 2.5].map(clock), [0, -355, 0]);
    s.chest.swell([0.4, 1.3, 2.0, 2.9].map(clock), [18, 0, 0]);
    s.head.shift([0.6, 1.6].map(clock), [20, 0, 0]);
    s.gaze.shift([0.6, 1.6].map(clock), [34, 0, 0]);
    for (side, late) in [(Left, 0.0), (Right, 0.14)] {
        let (sign, clock, foot) = (side.x(), |time: f32| clock(time + late), s.foot(side));
        foot.place.shift([0.15, 0.8].map(clock), [0, 540, 0]).shift([1.4, 2.1].map(clock), [0, -440, 0]);
        foot.place
            .shift([0.3, 1.3].map(clock), [720 - 112 * sign, 0, 0])
            .beat([0.15, 0.7, 1.2].map(clock), [0, 0, 130]);
        foot.place
            .shift([0.8, 1.5].map(clock), [0, 0, -626 - 110 * sign])
            .shift([2.0, 2.9].map(clock), [220, 0, 0]);
        foot.turn.shift([0.3, 1.4].map(clock), [0, 90, 0]).shift([1.8, 2.9].map(clock), [-40, 0, 0]);
    }
}

fn get_in() -> Script {
    let mut s = seated(Script::once("get-in", 3.4));
    sink(&mut s, |time| time);
    for (side, late) in HANDS {
        s.hand(side).until(0.05).at(0.6 + late, STEADYING).until(2.0).at(3.0 + late, AFLOAT);
    }
    s.face("smile").shift([2.2, 3.0], 35);
    s.blink(&[0.5, 2.4]);
    s
}

fn soak() -> Script {
    let mut s = seated(Script::looping("soak", 4.0));
    sink(&mut s, |time| time - 10.0);
    s.hold([AFLOAT; 2]);
    s.face("smile").always(35);
    s.face("blink").swell([0.5, 0.9, 3.0, 3.4], 100);
    s
}

fn get_out() -> Script {
    let mut s = seated(Script::once("get-out", 3.4));
    sink(&mut s, |time| 3.25 - time);
    for (side, late) in HANDS {
        s.hand(side).at(0.0, AFLOAT).until(0.2).at(1.1 + late, STEADYING).until(2.6).at(3.25 + late, ON_LAP);
    }
    s.blink(&[0.8, 2.7]);
    s
}

fn toilet() -> Script {
    let mut s = seated(Script::looping("toilet", 4.0));
    s.hold([ON_LAP.moved([8, -80, 0]).slot("knee.front.same"); 2]);
    s.pelvis.always([12, 0, 0]);
    s.chest.always([10, 0, 0]);
    s.look([0.4, 1.7], -16, 22);
    s.sigh([2.0, 2.7, 3.7]);
    for time in [0.5, 0.9, 1.3] {
        s.foot(Right).turn.beat([time, time + 0.22, time + 0.36], [-14, 0, 0]);
    }
    s.face("pucker").swell([0.4, 0.6, 1.5, 1.8], 70);
    s.face("smile").swell([2.6, 3.0, 3.4, 3.95], 50);
    s.face("blink").swell([2.5, 2.8, 3.3, 3.6], 100);
    s
}

fn brush_teeth() -> Script {
    let brush = by_head([105, 1490, 165]).fingers([-3, 5, 8]).palm([-3, -8, 4]).elbow([10, -5, 0]);
    let brush = brush.grip(FIST).slot("mouth");
    let mut s = Script::looping("brush-teeth", 2.4);
    s.hand(Right).exact();
    s.hand(Right).strokes([brush, brush.moved([16, 0, 4]).flex(0, 8)], 0.0, 0.15, 16);
    s.chest.always([7, 0, 0]);
    s.head.always([2, 0, 0]).cycle(1, 0.0, [0, 9, 3]).cycle(8, 0.0, [0, 1, 0]);
    s.face("talk-wide").always(90);
    s.blink(&[1.0]);
    s
}

fn mirror() -> Script {
    let hair = on("head", [0, 60, 0], [10, 3, 1]).fingers([-2, 8, -6]).elbow([7, -6, 7]).grip(FLAT);
    let hair = hair.draped().slot("temple.same");
    let mut s = Script::looping("mirror", 4.4);
    s.hand(Right).until(0.1).via(0.6, RISING.moved([90, 100, 0])).at(1.05, hair);
    s.hand(Right).strokes([hair.moved([0, 10, -35]), hair], 1.45, 0.4, 3);
    s.hand(Right).via(2.8, RISING.moved([90, 100, 0])).drop(3.7);
    s.head.swell([0.4, 1.0, 2.2, 2.8], [3, 20, -5]).swell([2.5, 3.0, 3.6, 4.2], [-5, -20, 4]);
    s.chest.swell([0.3, 1.0, 2.2, 2.9], [6, 6, 0]).swell([2.5, 3.1, 3.6, 4.3], [-4, -10, 0]);
    s.weight([2.3, 3.0, 3.7, 4.35], Right, 90);
    s.face("pucker").swell([0.8, 1.2, 2.0, 2.4], 50);
    s.face("smirk").swell([2.7, 3.1, 3.7, 4.2], 90);
    s.blink(&[0.5, 2.6]);
    s
}
