//! Standing, with a cup, or at a counter 900 mm high whose edge is 220 mm ahead of the ankles.

use crate::clips::words::*;

pub const ALL: &[fn() -> Script] = &[drink, cook, wash];

fn drink() -> Script {
    let held = air([135, 1120, 275])
        .fingers([-4, 1, 9])
        .palm([-9, 0, -4])
        .elbow([4, -10, -3])
        .grip(GRASP)
        .slot("stomach.front");
    let sip = by_head([50, 1450, 200])
        .fingers([-6, 4, 6])
        .palm([-7, 1, -7])
        .elbow([7, -10, 3])
        .grip(GRASP)
        .slot("mouth");
    let tipped = sip.moved([0, 30, -4]).fingers([-6, 7, 2]).palm([-7, -4, -6]).elbow([9, -8, 5]);
    let mut s = Script::looping("drink", 4.4);
    s.hand(Right)
        .at(0.0, held)
        .until(0.35)
        .at(1.2, sip)
        .at(1.9, tipped)
        .until(2.4)
        .at(2.8, sip)
        .at(3.6, held);
    s.look([0.2, 0.9], 24, -8);
    s.head.beat([0.7, 1.15, 1.6], [5, 0, 0]).swell([1.2, 1.95, 2.4, 2.95], [-15, 0, 0]).shake(
        [1.6, 2.5],
        2.5,
        [1, 0, 0],
    );
    s.chest.swell([1.2, 2.0, 2.4, 3.1], [-5, 0, 0]);
    s.gaze.swell([1.2, 1.9, 2.4, 2.9], [-10, 0, 0]);
    s.weight([0.2, 1.3, 3.2, 4.3], Left, 55);
    s.sigh([2.7, 3.1, 3.9]);
    s.face("pucker").swell([0.9, 1.2, 2.6, 2.9], 70);
    s.face("blink").swell([1.4, 1.7, 2.5, 2.8], 90);
    s.face("talk").beat([3.05, 3.25, 3.7], 60);
    s.face("smile").swell([3.0, 3.4, 3.8, 4.4], 60);
    s.blink(&[0.25, 3.9]);
    s
}

fn cook() -> Script {
    let spoon = at_work([80, 1100, 425], [-5, -2, 8], [-7, -4, -5]).elbow([10, -5, -2]).grip(PINCH);
    let handle = at_work([200, 985, 345], [-2, -2, 10], [-7, -7, -2]).elbow([6, -6, -6]).grip(FIST);
    let mut s = Script::looping("cook", 4.0);
    s.hand(Left).at(0.0, handle);
    for step in 0..24 {
        let [out, _, ahead] = round(step, 42.0);
        s.hand(Right).via(step as f32 / 6.0, spoon.moved([out, 0, ahead]).flex(-out / 5, ahead / 6));
    }
    s.chest.always([8, 4, 0]).cycle(4, 0.25, [0, 2, 0]).swell([1.5, 2.2, 2.6, 3.3], [7, 0, 0]);
    s.hips.always([0, 0, -8]).cycle(4, 0.5, [-4, 0, 0]);
    s.head.always([17, -3, 0]).swell([2.0, 2.5, 2.9, 3.6], [-12, 0, 6]);
    s.gaze.always([36, -4, 0]);
    s.weight([0.1, 1.2, 2.8, 3.9], Left, 55);
    s.sigh([1.9, 2.6, 3.4]);
    s.face("blink").swell([2.1, 2.35, 2.9, 3.15], 100);
    s.face("smile").swell([2.2, 2.7, 3.3, 3.95], 65);
    s.blink(&[0.8]);
    s
}

fn wash() -> Script {
    let tap = room([16, 985, 350])
        .fingers([-2, -3, 10])
        .palm([-10, 0, -1])
        .elbow([7, -7, -3])
        .grip(FLAT.thumb([-12, -14, 0, 0]));
    let tap = tap.mark(Hold("spacing")).slot("belly.front");
    let mut s = Script::looping("wash", 4.0);
    for side in Side::BOTH {
        let rub = |by: i32| tap.moved([0, -by * side.x() / 3, by * side.x()]).gap(0);
        let apart = tap.moved([85, 50, -20]).palm([-5, -8, -2]);
        let hand = s.hand(side).exact().at(0.0, rub(0)).strokes([rub(20), rub(-20)], 0.2, 0.23, 10);
        for time in [2.75, 3.1] {
            hand.at(time, apart.flex(-12, 0).grip(LOOSE_FIST))
                .at(time + 0.15, apart.moved([0, -45, 10]).flex(18, 0).grip(SPREAD));
        }
        hand.via(3.7, tap.moved([35, 10, 0]));
    }
    s.pelvis.always([6, 0, 0]);
    s.hips.always([0, 0, -22]);
    s.chest.always([17, 0, 0]).shake([0.1, 2.5], 2.17, [0, 2, 0]).swell([2.3, 2.8, 3.3, 3.95], [-6, 0, 0]);
    s.head.always([17, 0, 0]).swell([0.5, 1.2, 1.8, 2.5], [0, 0, 5]);
    s.gaze.always([40, 0, 0]);
    s.face("pucker").swell([0.3, 0.6, 2.0, 2.4], 70);
    s.blink(&[1.1, 2.9, 3.25]);
    s
}
