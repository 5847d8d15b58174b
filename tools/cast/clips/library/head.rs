//! Hands on the head and face.

use crate::clips::words::*;

pub const ALL: &[fn() -> Script] = &[scratch_head, touch_nose, cover_mouth, facepalm, think, yawn];

/// On the way to the face and back.
const RISING: HandPose =
    air([150, 1230, 240]).palm([-6, 2, -7]).elbow([4, -10, 0]).grip(SOFT).slot("chest.front.same");
const OVER_MOUTH: HandPose = on("head", [0, -30, 0], [0, 0, 10])
    .palm([0, 1, -10])
    .fingers([-9, 6, 0])
    .elbow([5, -10, 4])
    .with([112, 6, -16])
    .grip(CUPPED.thumb([-22, -12, 0, 0]))
    .slot("mouth");

fn scratch_head() -> Script {
    let scalp = on("head", [0, 85, -5], [6, 9, -2]).palm([-8, -6, 0]).fingers([-6, 7, -4]).elbow([10, -1, 6]);
    let scalp = scalp.with_tip(2).grip(CLAW).slot("head.top").mark(Slot("temple.same"));
    let open = Grip::new([-6, 8, 6, 8], 0, [4, 22, 14], [8, 26, 14]);
    let rising = air([290, 1400, 190]).palm([-9, 0, -3]).elbow([8, -8, 3]).grip(SOFT);
    let mut s = Script::looping("scratch-head", 4.2);
    s.hand(Right).until(0.15).via(0.66, rising).at(1.05, scalp);
    for time in [1.2, 1.5, 1.8, 2.1, 2.4] {
        s.hand(Right)
            .at(time, scalp.moved([-14, 16, -8]).grip(open))
            .at(time + 0.15, scalp.moved([4, -6, 6]));
    }
    s.hand(Right).until(2.85).via(3.25, rising).drop(4.16);
    s.head.swell([0.5, 1.1, 2.8, 3.5], [7, 6, -9]).shake([1.1, 2.7], 3.3, [0, 0, 1]);
    s.chest.swell([0.3, 1.0, 2.8, 3.6], [1, -3, 3]);
    s.weight([0.2, 1.1, 2.9, 3.9], Left, 70);
    s.glance([0.8, 1.9], -8, 22);
    s.glance([1.9, 2.9], -6, -12);
    s.face("sad").swell([0.4, 0.9, 2.8, 3.5], 45);
    s.face("smirk").swell([0.9, 1.4, 2.8, 3.6], 70);
    s.blink(&[0.6, 1.95, 3.0]);
    s
}

fn touch_nose() -> Script {
    let nose = on("head", [0, 25, 0], [0, 0, 10]).palm([-4, -2, -9]).fingers([-3, 9, -3]).elbow([5, -10, 3]);
    let nose = nose.grip(POINT.index([26, 26, 14])).with_tip(1).slot("nose");
    let mut s = Script::looping("touch-nose", 3.6);
    s.hand(Right).until(0.12).via(0.58, RISING).at(0.95, nose.hover(55)).at(1.2, nose).until(1.5);
    s.hand(Right).at(1.68, nose.hover(22)).at(1.85, nose).until(2.35).via(2.8, RISING).drop(3.56);
    s.head.swell([0.6, 1.1, 2.3, 2.9], [3, -7, 7]).beat([1.15, 1.28, 1.6], [-3, 0, 0]);
    s.chest.swell([0.4, 1.1, 2.3, 3.0], [9, 5, -3]);
    s.weight([0.2, 1.0, 2.5, 3.4], Right, 85);
    s.glance([0.6, 1.25], 14, -4);
    s.face("smirk").swell([1.3, 1.7, 2.6, 3.3], 85);
    s.face("brows-up").swell([1.3, 1.5, 2.1, 2.5], 70);
    s.blink(&[1.22, 2.6]);
    s
}

fn cover_mouth() -> Script {
    let mut s = Script::looping("cover-mouth", 3.6);
    s.hand(Right)
        .until(0.25)
        .via(0.56, RISING)
        .at(0.84, OVER_MOUTH.draped())
        .until(2.35)
        .via(2.8, RISING)
        .drop(3.56);
    let startled = hang(2, 16, 48).palm([-8, -3, -3]).flex(-18, 0).grip(SPREAD).slot("hip.side.same");
    s.hand(Left).until(0.28).at(0.65, startled).until(1.5).at(2.9, AT_SIDE);
    s.chest
        .beat([0.0, 0.2, 0.45], [3, 0, 0])
        .swell([0.22, 0.5, 0.9, 1.6], [-10, 0, 0])
        .swell([0.9, 1.6, 2.3, 3.2], [10, 6, -3]);
    s.hips.swell([0.22, 0.6, 1.6, 3.0], [0, -8, -28]);
    s.shoulders.swell([0.22, 0.48, 1.3, 2.7], [9, 2, 0]);
    s.head.swell([0.25, 0.5, 0.7, 1.2], [-5, 0, 0]).swell([0.7, 1.3, 2.3, 3.0], [6, 0, 0]);
    s.head.shake([1.4, 2.4], 2.0, [0, 5, 0]);
    s.face("surprise").swell([0.2, 0.36, 1.3, 2.0], 95);
    s.face("sad").swell([1.3, 1.9, 2.6, 3.4], 55);
    s.blink(&[0.16, 1.45, 1.75, 2.9]);
    s
}

fn facepalm() -> Script {
    let brow = on("head", [10, 92, 0], [0, 0, 10]).palm([0, -1, -10]).fingers([-4, 9, -1]).elbow([3, -10, 5]);
    let brow = brow.with([88, 0, -14]).grip(SPREAD.thumb([6, -8, 0, 0])).draped().slot("forehead");
    let mut s = Script::looping("facepalm", 4.4);
    s.hand(Right).until(0.3).via(0.72, RISING.moved([0, 60, 30])).at(1.05, brow).until(2.95);
    s.hand(Right).via(3.25, brow.moved([20, -50, 0]).hover(70).grip(SOFT)).drop(4.3);
    s.sigh([0.1, 0.6, 1.3]);
    s.head.beat([0.1, 0.55, 1.0], [-9, 0, 0]).swell([0.7, 1.15, 2.9, 3.8], [22, -6, -4]);
    s.head.shake([1.45, 2.95], 1.35, [0, 8, 0]);
    s.chest.swell([0.75, 1.35, 2.9, 3.8], [19, 3, -3]);
    s.shoulders.swell([1.0, 1.7, 2.9, 3.7], [-3, 4, 0]);
    s.hips.swell([0.75, 1.35, 2.9, 3.8], [0, -8, -30]);
    s.weight([0.6, 1.5, 3.1, 4.1], Left, 60);
    s.glance([0.25, 0.8], -20, 10);
    s.face("blink").swell([0.75, 0.9, 3.2, 3.5], 100);
    s.face("frown").swell([0.5, 1.0, 2.9, 3.6], 60);
    s.face("sad").swell([2.6, 3.2, 3.7, 4.3], 50);
    s
}

fn think() -> Script {
    let chin =
        on("head", [0, -10, 30], [0, -7, 10]).palm([-6, -3, -8]).fingers([-2, 9, -3]).elbow([2, -10, 5]);
    let chin =
        chin.with([128, 26, -36]).grip(LOOSE_FIST.index([30, 62, 30]).thumb([-10, 26, 0, 0])).slot("chin");
    let waist = on("spine", [5, 0, 0], [0, 0, 10]).fingers([-10, 0, -1]).elbow([9, -8, 1]);
    let waist = waist.grip(FLAT).draped().slot("belly.front");
    let passing =
        air([130, 990, 190]).palm([-7, 0, -7]).elbow([7, -6, -4]).grip(SOFT).slot("belly.front.same");
    let mut s = Script::looping("think", 5.0);
    s.hand(Right).until(0.25).via(0.75, RISING).at(1.15, chin).until(1.9);
    for time in [2.1, 2.6] {
        s.hand(Right).at(time, chin.moved([8, 0, 0])).at(time + 0.25, chin.moved([-4, 0, 0]));
    }
    s.hand(Right).until(3.7).via(4.15, RISING).drop(4.97);
    s.hand(Left).until(0.1).via(0.55, passing).at(0.95, waist).until(3.8);
    s.hand(Left).via(4.2, passing).drop(4.95);
    s.chest.swell([0.4, 1.2, 3.6, 4.3], [7, 4, -2]).swell([2.3, 3.0, 3.5, 4.1], [6, -6, 0]);
    s.head.swell([0.6, 1.2, 2.3, 2.9], [0, 11, -10]).swell([2.3, 2.9, 3.5, 4.0], [6, -7, 4]);
    s.weight([0.3, 1.2, 3.8, 4.8], Right, 85);
    s.glance([0.8, 2.3], -14, 24);
    s.glance([2.3, 3.5], 14, -20);
    s.nod(3.85, 7);
    s.face("frown").swell([0.8, 1.4, 3.3, 3.6], 35);
    s.face("pucker").swell([1.3, 1.7, 3.0, 3.4], 55);
    s.face("brows-up").swell([3.4, 3.6, 4.0, 4.5], 80);
    s.face("smile").swell([3.5, 3.9, 4.3, 4.9], 65);
    s.blink(&[0.85, 2.36, 3.55]);
    s
}

fn yawn() -> Script {
    let stretched = air([330, 1560, 10]).palm([-3, 0, 10]).elbow([10, -4, 0]).flex(-20, 0).grip(FIST);
    let mut s = Script::looping("yawn", 4.6);
    s.hand(Right).until(0.4).via(0.95, RISING).at(1.4, OVER_MOUTH.hover(12));
    for time in [1.65, 2.05] {
        s.hand(Right).at(time, OVER_MOUTH.hover(34)).at(time + 0.2, OVER_MOUTH.hover(6));
    }
    s.hand(Right).until(2.8).via(3.35, RISING).drop(4.3);
    s.hand(Left).until(0.3).via(0.95, air([250, 1260, 170]).grip(LOOSE_FIST)).via(1.6, stretched);
    s.hand(Left)
        .at(2.4, stretched.moved([130, 110, -50]))
        .via(3.1, air([560, 1150, 70]).palm([0, -10, 2]))
        .drop(4.1);
    s.chest.swell([0.4, 1.8, 2.4, 3.2], [-11, 0, -5]).beat([2.8, 3.5, 4.4], [5, 0, 0]);
    s.shoulders.swell([0.4, 1.8, 2.4, 3.2], [7, -2, 0]).beat([2.8, 3.4, 4.4], [-4, 2, 0]);
    s.hips.swell([0.4, 1.8, 2.4, 3.3], [14, 0, 26]);
    s.head.swell([0.5, 1.6, 2.3, 3.1], [-12, 0, -4]).shake([3.3, 4.1], 3.0, [0, 5, 0]);
    s.jaw.swell([0.6, 1.5, 2.4, 2.9], 8);
    s.face("talk-round").swell([0.5, 1.2, 2.4, 2.9], 70);
    s.face("sad").swell([0.5, 1.2, 2.8, 3.8], 50);
    s.face("blink").swell([0.7, 1.1, 2.9, 3.4], 100);
    s.blink(&[3.75, 4.05]);
    s
}
