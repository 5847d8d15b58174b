//! Dancing and exercise.

use crate::clips::words::*;

pub const ALL: &[fn() -> Script] = &[dance, exercise, cheer];

/// Step and touch to each side at 120 beats a minute: one bar with the arms low, and one with them high.
fn dance() -> Script {
    let low = air([90, 1290, 270])
        .palm([-8, -3, -5])
        .elbow([8, -8, 0])
        .flex(10, 0)
        .grip(LOOSE_FIST)
        .slot("ribs.front.same");
    let back = hang(-34, 32, 70).palm([-10, -2, 0]).grip(LOOSE_FIST).slot("waist.side.same");
    let high = air([380, 1825, 110]).palm([-3, 0, 10]).elbow([10, -2, 1]).grip(POINT.index([-4, 2, 2]));
    let cocked = air([270, 1440, 190]).palm([-6, 0, 7]).elbow([7, -10, 1]).grip(LOOSE_FIST);
    let mut s = Script::looping("dance", 4.0);
    for side in Side::BOTH {
        s.foot(side).place.always([if side == Left { -130 } else { -90 }, 0, 0]);
    }
    for beat in 0..8 {
        let (time, toward) = (0.5 * beat as f32, if beat % 4 < 2 { Left } else { Right });
        let foot = if beat % 2 == 0 { toward } else { toward.other() };
        s.foot(foot).step([time, time + 0.5], [220 * toward.x(), 0, 0], 0);
    }
    s.hips.exact().always([0, -52, 0]).cycle(8, 0.55, [0, 28, 0]).cycle(2, 0.55, [135, 0, 0]).cycle(
        4,
        0.3,
        [0, 0, 8],
    );
    s.pelvis.always([4, 0, 0]).cycle(2, 0.45, [0, 15, -10]).cycle(8, 0.0, [3, 0, 0]);
    s.chest
        .always([3, 0, 0])
        .cycle(2, 0.5, [0, 12, 8])
        .cycle(4, 0.0, [0, 8, 0])
        .cycle(8, 0.05, [3, 0, 0])
        .swell([1.8, 2.3, 3.4, 3.95], [-7, 0, 0]);
    s.head.cycle(8, 0.05, [4, 0, 0]).cycle(2, 0.55, [0, 5, 6]);
    s.gaze.cycle(2, 0.5, [0, 9, 0]);
    s.shoulders.cycle(8, 0.55, [3, 0, 0]);
    let right = [back, low, back, low, cocked, high, cocked.moved([-30, -60, 0]), low];
    let left = [low, back, low, back, low, cocked.moved([-30, -60, 0]), high, cocked];
    for (side, poses) in [(Left, left), (Right, right)] {
        for (beat, pose) in poses.into_iter().enumerate() {
            s.hand(side).at(0.5 * beat as f32, pose);
        }
    }
    s.face("smile").always(65).swell([1.9, 2.3, 3.3, 3.9], -40);
    s.face("laugh").swell([1.9, 2.3, 3.3, 3.9], 60);
    s.blink(&[0.6, 1.9, 3.6]);
    s
}

/// One squat, with the arms out for balance.
fn exercise() -> Script {
    let times = [0.2, 1.05, 1.3, 2.1];
    let mut s = Script::looping("exercise", 2.4);
    for (side, late) in HANDS {
        s.foot(side).place.always([70 * side.x(), 0, 0]);
        s.foot(side).turn.always([0, 10 * side.x(), 0]);
        let down = hang(-8, 15, 30).palm([-10, 0, 0]).grip(LOOSE_FIST).slot("thigh.upper.side.same");
        let out = hang(92, 4, 14).palm([-2, -10, 0]).grip(FLAT);
        s.hand(side)
            .at(0.0, down)
            .until(0.15)
            .at(1.05 + late / 2.0, out)
            .until(1.3)
            .at(2.15 + late / 2.0, down);
    }
    s.hips.swell(times, [0, -345, -195]);
    s.pelvis.swell(times, [27, 0, 0]);
    s.chest.swell(times, [33, 0, 0]).beat([1.8, 2.15, 2.4], [-3, 0, 0]);
    s.head.swell(times, [-9, 0, 0]);
    s.face("frown").swell([0.6, 1.2, 1.6, 2.1], 55);
    s.face("pucker").swell([1.25, 1.45, 1.9, 2.2], 85);
    s.blink(&[2.15]);
    s
}

/// A crouch, and a jump with both fists in the air.
fn cheer() -> Script {
    let wound = air([190, 1170, 210]).palm([-7, 3, -6]).grip(FIST).slot("ribs.front.same");
    let up = air([330, 1815, 60]).palm([-6, 0, 8]).elbow([10, 0, 1]).grip(FIST);
    let mut s = Script::looping("cheer", 3.0);
    let flight = |time: f32| (1.0 - (time - 0.9) * (time - 0.9) / 0.0289).max(0.0);
    for (side, late) in HANDS {
        s.hand(side)
            .until(0.05)
            .at(0.45, wound)
            .at(0.92 + late / 2.0, up)
            .at(1.3 + late, up.moved([10, -130, 60]));
        s.hand(side)
            .at(1.6 + late, up.moved([0, -40, 10]))
            .via(2.1 + late, wound.moved([70, 60, 0]).grip(LOOSE_FIST))
            .drop(2.9 + late);
        s.foot(side).place.shaped([0, 135, 0], flight);
        s.foot(side).turn.swell([0.6, 0.76, 1.02, 1.18], [32, 0, 0]);
    }
    s.hips.exact().beat([0.1, 0.5, 0.74], [0, -140, -55]).shaped([0, 140, 0], flight);
    s.hips.swell([0.62, 0.76, 1.02, 1.14], [0, 45, 0]).beat([1.05, 1.27, 1.7], [0, -105, -35]);
    s.pelvis.beat([0.1, 0.5, 0.8], [14, 0, 0]).beat([1.05, 1.3, 1.7], [9, 0, 0]);
    s.chest
        .beat([0.1, 0.48, 0.8], [24, 0, 0])
        .swell([0.6, 0.9, 1.7, 2.4], [-7, 0, 0])
        .beat([1.05, 1.3, 1.7], [16, 0, 0]);
    s.head.swell([0.6, 0.9, 1.7, 2.3], [-8, 0, 0]);
    s.face("laugh").swell([0.5, 0.75, 1.8, 2.3], 95);
    s.face("smile").beat([0.0, 0.35, 0.75], 70).swell([1.8, 2.3, 2.5, 3.0], 70);
    s.blink(&[0.45, 1.25, 2.4]);
    s
}
