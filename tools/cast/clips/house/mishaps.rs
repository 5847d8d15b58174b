//! What comes of neglect, and of clumsiness.

use super::feelings::ON_BELLY;
use crate::clips::words::*;

pub const ALL: &[fn() -> Script] = &[accident, trip, pass_out, out_cold, come_round];

/// Fidgets, freezes, looks down, and is ashamed.
fn accident() -> Script {
    let mut s = Script::once("accident", 4.0);
    for (side, late) in HANDS {
        let low = ON_BELLY.moved([20, -75, 0]).fingers([-7, -7, 1]);
        let aghast = hang(6, 30, 50).palm([-4, 0, 9]).grip(SPREAD).slot("hip.front.same");
        s.hand(side).via(0.25 + late, low.moved([50, 0, 0]).hover(50)).at(0.5 + late, low).until(1.7);
        s.hand(side).at(2.2 + late, aghast).until(2.9).drop(3.85 + late);
    }
    s.hips.swell([0.0, 0.4, 1.6, 2.2], [0, -60, -45]).shake([0.2, 1.7], 3.3, [26, 0, 0]);
    s.pelvis.swell([0.0, 0.4, 1.6, 2.2], [12, 0, 0]).shake([0.2, 1.7], 3.3, [0, 9, 0]);
    s.chest.swell([0.0, 0.4, 1.6, 2.0], [16, 0, 0]).swell([2.0, 2.6, 3.4, 4.0], [12, 0, 0]);
    s.look([2.1, 3.4], 46, 0);
    s.face("fear").swell([0.0, 0.3, 1.5, 1.8], 90);
    s.face("surprise").swell([1.6, 1.8, 2.4, 2.8], 90);
    s.face("sad").shift([2.5, 3.0], 100);
    s.blink(&[0.8, 2.1, 3.0]);
    s
}

fn trip() -> Script {
    let mut s = Script::looping("trip", 2.4);
    for (side, late) in HANDS {
        let flung = hang(40 * side.x(), 62, 30).palm([0, -10, 2]).grip(SPREAD);
        s.hand(side)
            .until(0.1)
            .at(0.42 + late, flung)
            .at(0.85 + late, hang(-25 * side.x(), 55, 35).grip(SPREAD));
        s.hand(side).drop(1.9 + late);
    }
    s.foot(Left).step([0.15, 0.55], [10, 0, 280], 0).step([1.2, 1.8], [-10, 0, -280], 0);
    s.foot(Right).turn.swell([0.1, 0.4, 0.9, 1.4], [32, 0, 0]);
    s.hips.swell([0.1, 0.55, 0.9, 1.7], [0, -70, 150]);
    s.pelvis.swell([0.1, 0.45, 0.7, 1.4], [16, 0, 0]);
    s.chest.swell([0.05, 0.42, 0.65, 1.4], [34, -8, 0]);
    s.look([1.4, 1.9], 20, -40);
    s.face("surprise").swell([0.1, 0.22, 0.9, 1.3], 100);
    s.blink(&[0.5, 1.4]);
    s
}

const SPRAWLED: [HandPose; 2] =
    [hang(-4, 42, 24).palm([-3, 0, 10]).grip(RELAXED), hang(-4, 28, 14).palm([-8, 0, 6]).grip(RELAXED)];
const FLAILING: HandPose = hang(25, 35, 45).palm([-6, -6, 0]).grip(SOFT);

/// From standing, down onto the seat, and back onto the floor, on a clock that may run backwards.
fn collapse(s: &mut Script, clock: fn(f32) -> f32) {
    s.hips.shift([0.6, 1.5].map(clock), [0, -805, 0]).shift([0.75, 1.55].map(clock), [0, 0, -330]);
    s.hips.shift([1.6, 2.3].map(clock), [0, -28, 0]);
    s.bearing.shift([1.1, 1.6].map(clock), [-24, 0, 0]).shift([1.55, 2.3].map(clock), [-66, 0, 0]);
    s.chest.swell([0.5, 1.3, 1.6, 2.45].map(clock), [44, 0, 0]);
    s.pelvis.swell([0.5, 1.1, 1.2, 1.7].map(clock), [20, 0, 0]);
    s.head.swell([0.5, 1.2, 1.9, 2.55].map(clock), [24, 0, 0]).shift([2.3, 2.9].map(clock), [0, 0, 8]);
    for (side, late) in [(Left, 0.0), (Right, 0.15)] {
        let (clock, foot) = (|time: f32| clock(time + late), s.foot(side));
        foot.place.shift([1.7, 2.6].map(clock), [50 * side.x(), 0, 490]);
        foot.place.beat([1.55, 2.1, 2.7].map(clock), [0, 70, 0]);
        foot.turn.shift([1.7, 2.7].map(clock), [-58, 10 * side.x(), 0]);
    }
}

fn pass_out() -> Script {
    let mut s = Script::once("pass-out", 3.2);
    collapse(&mut s, |time| time);
    for (side, late) in HANDS {
        s.hand(side).until(0.5).at(1.4 + late, FLAILING).at(2.5 + late, SPRAWLED[side as usize]);
    }
    s.chest.shake([0.0, 1.0], 1.3, [0, 0, 6]);
    s.head.shake([0.0, 1.0], 1.3, [0, 0, 9]);
    s.face("blink").shift([0.1, 0.7], 100);
    s
}

fn out_cold() -> Script {
    let mut s = Script::looping("out-cold", 4.0);
    collapse(&mut s, |time| time - 10.0);
    s.hold(SPRAWLED);
    s.jaw.swell([0.4, 1.6, 2.4, 3.8], 5);
    s.face("blink").always(100);
    s
}

fn come_round() -> Script {
    let mut s = Script::once("come-round", 3.0);
    collapse(&mut s, |time| 3.15 - time);
    for (side, late) in HANDS {
        s.hand(side).at(0.0, SPRAWLED[side as usize]).until(0.5).at(1.6 + late, FLAILING).drop(2.88 + late);
    }
    s.face("blink").shift([0.5, 0.1], 100);
    s.face("sad").swell([0.2, 0.6, 2.4, 3.0], 60);
    s
}
