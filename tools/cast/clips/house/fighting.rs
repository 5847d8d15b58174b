//! Blows, given and taken.

use crate::clips::words::*;

pub const ALL: &[fn() -> Script] = &[swing, block, flinch, throw];

const COCKED: HandPose =
    air([300, 1600, 40]).fingers([-2, 10, 1]).palm([-10, -2, 0]).elbow([7, -4, 7]).grip(FIST);
const GUARD: HandPose = hang(18, 20, 95).palm([-10, 0, -3]).grip(LOOSE_FIST).slot("ribs.front.same");

/// Winds up, and puts its weight behind the right arm half way through.
fn lunge(name: &'static str, through: HandPose) -> Script {
    let mut s = Script::once(name, 1.0);
    s.hand(Right).exact().at(0.0, GUARD).at(0.3, COCKED).at(0.52, through).until(0.62).at(0.97, GUARD);
    s.hand(Left).at(0.25, GUARD).at(0.55, hang(-20, 24, 60).grip(LOOSE_FIST)).at(0.97, AT_SIDE);
    s.chest.exact().beat([0.0, 0.3, 0.5], [-6, -22, 0]).swell([0.3, 0.52, 0.62, 1.0], [16, 24, 0]);
    s.hips.exact().beat([0.0, 0.3, 0.5], [0, 0, -30]).swell([0.3, 0.52, 0.62, 1.0], [0, -50, 50]);
    s.face("frown").swell([0.0, 0.2, 0.8, 1.0], 90);
    s
}

fn swing() -> Script {
    lunge("swing", air([150, 1170, 440]).fingers([-2, -7, 7]).palm([-10, 0, -2]).grip(FIST))
}

fn throw() -> Script {
    lunge("throw", air([200, 1400, 500]).palm([0, -9, 4]).grip(SPREAD))
}

fn block() -> Script {
    let mut s = Script::looping("block", 1.2);
    for side in Side::BOTH {
        let raised = air([90, 1430 + 45 * side.x(), 270]).palm([-5, -3, 6]).elbow([8, -8, 3]);
        s.hand(side).at(0.0, raised.grip(FIST).slot("chest.front"));
        s.foot(side).place.always([30 * side.x(), 0, 110 * side.x()]);
    }
    s.hips.always([0, -60, -20]).cycle(1, 0.0, [0, 6, 0]);
    s.chest.always([10, -8, 0]);
    s.shoulders.always([7, 3, 0]);
    s.face("frown").always(80);
    s
}

fn flinch() -> Script {
    let mut s = Script::once("flinch", 0.8);
    for (side, late) in HANDS {
        s.hand(side).at(0.2 + late / 2.0, GUARD.grip(SPREAD)).at(0.7 + late, AT_SIDE);
    }
    s.chest.beat([0.0, 0.14, 0.7], [-16, 10, 5]);
    s.head.beat([0.0, 0.14, 0.7], [-12, 18, 0]);
    s.hips.beat([0.0, 0.2, 0.75], [0, -35, -50]);
    s.face("blink").swell([0.0, 0.08, 0.3, 0.5], 100);
    s.face("disgust").swell([0.0, 0.1, 0.5, 0.8], 90);
    s
}
