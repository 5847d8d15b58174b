//! Hands on the trunk, and on each other.

use crate::clips::words::*;
use crate::math::{cos, sin};

pub const ALL: &[fn() -> Script] = &[hands_on_hips, arms_crossed, rub_belly, hand_on_heart, clap];

fn hands_on_hips() -> Script {
    let hip = on("hips", [0, 38, 0], [10, 0, 2]).palm([-10, -2, -3]).fingers([-2, -6, 8]).elbow([10, 0, -5]);
    let hip = hip
        .grip(FLAT.thumb([2, -26, -6, -8]))
        .with([66, 8, -14])
        .draped()
        .slot("hip.side.same")
        .mark(Slot("hip.front.same"));
    let mut s = Script::looping("hands-on-hips", 5.0);
    for (side, late) in HANDS {
        let hand = s.hand(side).until(0.08 + late);
        hand.via(0.46 + late, hip.moved([0, -10, 0]).hover(55).grip(SOFT.thumb([20, 0, 0, 0])));
        hand.at(0.72 + late, hip).until(3.95 + late);
        hand.via(4.2 + late, hip.moved([0, -60, 0]).hover(40).grip(SOFT)).drop(4.9 + late);
    }
    s.chest.beat([0.0, 0.25, 0.6], [3, 0, 0]).swell([0.3, 0.85, 3.9, 4.5], [-5, 0, 0]);
    s.shoulders.beat([0.2, 0.55, 0.95], [5, 0, 0]).swell([0.4, 0.9, 3.9, 4.4], [1, -3, 0]);
    s.head.swell([0.4, 0.95, 3.8, 4.4], [-3, 0, 0]).swell([2.7, 3.2, 3.9, 4.5], [0, 0, -5]);
    s.foot(Right).step([0.5, 1.05], [-95, 0, 20], -8).step([4.15, 4.7], [95, 0, -20], 8);
    s.hips.swell([0.9, 1.5, 3.7, 4.2], [-12, 0, 0]).swell([2.2, 3.0, 3.6, 4.2], [-62, 0, 8]);
    s.weight([0.15, 0.75, 2.1, 2.9], Left, 110);
    s.weight([2.25, 3.05, 3.6, 4.2], Right, 95);
    s.weight([3.7, 4.25, 4.45, 4.95], Left, 70);
    s.look([1.35, 2.35], -3, 26);
    s.face("smile").swell([0.4, 0.9, 4.0, 4.7], 35).swell([2.6, 3.0, 3.8, 4.4], 40);
    s.face("brows-up").swell([2.7, 2.9, 3.2, 3.6], 50);
    s.blink(&[0.35, 1.4, 2.42, 4.15]);
    s
}

fn arms_crossed() -> Script {
    let under = air([-105, 1100, 185]).fingers([-10, 2, -4]).palm([4, 5, -8]).elbow([6, -10, 4]).shrug(0, 3);
    let under = under
        .grip(FLAT.thumb([-22, -20, 0, 0]))
        .gap(0)
        .draped()
        .slot("belly.front")
        .mark(Slot("elbow.other"));
    let over = air([-110, 1185, 170]).fingers([-10, 1, -4]).palm([3, -2, -9]).elbow([8, -10, 4]).shrug(1, 3);
    let over = over
        .grip(FLAT.thumb([-18, -20, 0, 0]))
        .gap(0)
        .draped()
        .slot("stomach.front")
        .mark(Slot("upperarm.front.other"));
    let open = air([70, 1080, 290]).palm([-6, 0, -8]).elbow([8, -8, -2]).grip(SOFT).slot("stomach.front");
    let mut s = Script::looping("arms-crossed", 5.0);
    s.hand(Left).until(0.1).via(0.55, open.moved([0, 70, 0])).at(1.0, over).until(2.2);
    for time in [2.3, 2.7] {
        let lifted = over.grip(FLAT.index([-22, 10, 6]));
        s.hand(Left).at(time + 0.08, lifted.hover(0)).at(time + 0.26, over);
    }
    s.hand(Left).until(3.85).via(4.2, open.moved([0, 40, 0])).drop(4.96);
    s.hand(Right).until(0.05).via(0.5, open.moved([20, -110, -40])).at(0.92, under).until(3.92);
    s.hand(Right).via(4.27, open.moved([30, -130, -50])).drop(4.98);
    s.shoulders.beat([0.3, 0.8, 1.3], [5, 2, 0]);
    s.chest.beat([0.1, 0.5, 1.0], [3, 0, 0]).swell([0.6, 1.2, 3.8, 4.4], [-4, 5, 0]);
    s.head.swell([0.8, 1.3, 3.7, 4.4], [0, 0, 6]);
    s.weight([0.6, 1.4, 3.8, 4.7], Right, 95);
    s.look([1.7, 3.0], -6, 22);
    s.face("frown").swell([0.7, 1.2, 3.7, 4.4], 40);
    s.face("smirk").swell([3.0, 3.4, 3.9, 4.6], 60);
    s.blink(&[0.6, 1.75, 3.06, 4.3]);
    s
}

fn rub_belly() -> Script {
    let belly = on("spine", [0, 10, 0], [0, 0, 10]).fingers([-10, -3, 0]).elbow([10, -4, 0]);
    let belly = belly.grip(FLAT.thumb([-4, -14, 0, 0])).draped().slot("belly.front");
    let round = |step: i32| {
        let angle = 60.0 * step as f32;
        belly.moved([(14.0 - 42.0 * sin(angle)) as i32, (40.0 * cos(angle)) as i32, 0])
    };
    let mut s = Script::looping("rub-belly", 4.4);
    s.hand(Right).until(0.1).via(0.5, belly.moved([60, 0, 0]).hover(60));
    for step in 0..15 {
        s.hand(Right).via(0.75 + 0.165 * step as f32, round(step));
    }
    s.hand(Right).at(3.3, round(15)).via(3.6, belly.moved([70, -50, 0]).hover(45)).drop(4.35);
    s.hand(Left).until(0.4).at(1.1, at_side(-10, 13, 26)).until(3.2).at(4.0, AT_SIDE);
    s.hips.swell([0.3, 1.0, 3.2, 4.0], [0, 0, 24]).shake([0.7, 3.4], 1.0, [7, 0, 0]);
    s.chest.swell([0.3, 1.0, 3.2, 4.0], [-6, 0, 0]).shake([0.7, 3.4], 1.0, [0, 2, 1]);
    s.look([0.35, 1.3], 26, 0);
    s.head.swell([1.4, 2.0, 3.0, 3.7], [-7, 0, 5]).shake([1.6, 3.3], 1.0, [0, 3, 2]);
    s.face("smile").swell([0.9, 1.6, 3.3, 4.1], 75);
    s.face("blink").swell([1.5, 1.8, 2.8, 3.1], 100);
    s.blink(&[0.38, 3.8]);
    s
}

fn hand_on_heart() -> Script {
    let heart = on("upperChest", [8, -10, 0], [0, 0, 10]).fingers([-10, 5, 0]).elbow([7, -10, 1]);
    let heart = heart.grip(FLAT.thumb([-4, -14, 0, 0])).draped().slot("chest.front");
    let passing = air([90, 1150, 230]).palm([-5, 0, -9]).elbow([6, -10, -1]).grip(SOFT).slot("stomach.front");
    let mut s = Script::looping("hand-on-heart", 4.0);
    s.hand(Right).until(0.15).via(0.6, passing).at(0.98, heart).until(2.8);
    s.hand(Right).via(3.2, passing).drop(3.95);
    s.sigh([0.3, 1.0, 2.0]);
    s.chest.swell([1.2, 1.9, 2.4, 3.2], [15, 4, 3]);
    s.hips.swell([1.2, 1.9, 2.4, 3.2], [0, -4, -30]);
    s.head.swell([0.6, 1.3, 2.7, 3.4], [0, 0, 8]).swell([1.4, 1.9, 2.3, 2.9], [9, 0, 0]);
    s.weight([0.3, 1.1, 2.9, 3.8], Left, 75);
    s.face("sad").swell([0.4, 0.9, 2.6, 3.4], 40);
    s.face("smile").swell([0.5, 1.2, 3.0, 3.8], 70);
    s.face("blink").swell([1.4, 1.65, 2.3, 2.55], 100);
    s.blink(&[0.4, 3.4]);
    s
}

fn clap() -> Script {
    let met = air([8, 1215, 290]).palm([-10, 0, 0]).elbow([7, -10, -2]).grip(FLAT.thumb([-6, -16, 0, 0]));
    let met = met.slot("chest.front").mark(Hold("spacing"));
    let mut s = Script::looping("clap", 3.6);
    for (side, fingers) in [(Left, [0, 5, 10]), (Right, [0, 10, 7])] {
        let apart = |by: i32| met.moved([by, 8, -by / 6]).fingers(fingers).palm([-10, 0, 2]).flex(-12, 0);
        let hand = s.hand(side).exact().until(0.1).at(0.68, apart(115));
        for beat in 0..6 {
            let time = (2.5 + beat as f32) / 3.0;
            // The hands gather speed right up to the clap.
            hand.via(time - 0.035, apart(36));
            hand.at(time, met.fingers(fingers).gap(0))
                .until(time + 0.02)
                .at(time + 0.2, apart([80, 90, 80, 85, 70, 60][beat]));
        }
        hand.drop(3.55);
    }
    s.chest.swell([0.2, 0.7, 2.5, 3.1], [-3, 0, 0]).shake([0.72, 2.7], 3.0, [1, 0, 0]);
    s.hips.shake([0.72, 2.7], 3.0, [0, -6, 0]).swell([0.3, 0.8, 2.5, 3.1], [0, -8, 0]);
    s.head.swell([0.5, 1.1, 2.4, 3.1], [-3, 0, -6]).shake([0.8, 2.6], 1.5, [3, 0, 0]);
    s.weight([0.3, 1.2, 2.5, 3.4], Right, 45);
    s.face("smile").swell([0.2, 0.6, 2.8, 3.5], 85);
    s.face("brows-up").swell([0.2, 0.5, 2.0, 2.8], 60);
    s.blink(&[0.82, 2.2, 3.1]);
    s
}
