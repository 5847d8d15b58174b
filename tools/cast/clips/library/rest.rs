//! Sitting and lying. The seat and the bed are 450 mm high, and their edge is 150 mm behind the ankles.

use crate::clips::words::*;

pub const ALL: &[fn() -> Script] = &[sit_down, sit, stand_up, lie_down, sleep, get_up];

/// How the hips, pelvis and chest differ from standing.
const SEATED: [[i32; 3]; 3] = [[0, -370, -385], [-14, 0, 0], [10, 0, 0]];
pub const ON_LAP: HandPose = on("leftUpperLeg", [12, -235, 0], [2, 0, 10])
    .fingers([-3, -10, 0])
    .elbow([6, -4, -8])
    .grip(FLAT)
    .draped()
    .slot("thigh.front.same");
const ON_STOMACH: HandPose =
    on("spine", [50, 0, 0], [1, 0, 10]).fingers([-10, -4, 2]).elbow([10, -3, -5]).grip(FLAT).draped();
const ASLEEP: [HandPose; 2] = [
    ON_STOMACH.moved([0, -35, 0]).slot("belly.front.same"),
    ON_STOMACH.moved([-10, 110, 0]).fingers([-10, 1, 2]).slot("stomach.front"),
];
const ON_KNEE: HandPose = ON_LAP.moved([8, -100, 0]).slot("knee.front.same");
/// Clear of the thigh, on the way between the lap and the mattress.
const LIFTED: HandPose = hang(4, 30, 78).palm([-3, -10, 0]).grip(SOFT).slot("hip.side.same");
/// On the way between the mattress and the stomach.
const FOLDING: HandPose = hang(20, 30, 75).palm([-8, -5, 0]).slot("waist.side.same");
const BALANCING: HandPose =
    hang(12, 13, 48).palm([-6, -7, -4]).flex(-10, 0).grip(SOFT).slot("thigh.front.same");
/// The left hand hovers over the mattress, and the right takes the weight.
const PROPPED: [HandPose; 2] = [
    hang(8, 28, 55).palm([-3, -10, -3]).flex(-15, 0).grip(SOFT),
    at_work([365, 505, -270], [3, -5, 9], [0, -10, 0]).elbow([5, 0, -10]).grip(SPREAD),
];

pub fn seated(mut s: Script) -> Script {
    s.hips.always(SEATED[0]);
    s.pelvis.always(SEATED[1]);
    s.chest.always(SEATED[2]);
    s.hold([ON_LAP; 2]);
    s
}

/// From standing to sitting, on a clock that may run backwards. The chest stays over the feet until the seat
/// has the weight.
fn lower(s: &mut Script, clock: fn(f32) -> f32) {
    let [[_, down, back], pelvis, chest] = SEATED;
    s.hips.shift([0.35, 1.3].map(clock), [0, down, 0]).shift([0.2, 1.35].map(clock), [0, 0, back]);
    s.pelvis.shift([1.1, 1.8].map(clock), pelvis).swell([0.2, 0.9, 1.1, 1.7].map(clock), [28, 0, 0]);
    s.chest.shift([1.1, 1.8].map(clock), chest).swell([0.15, 0.95, 1.15, 1.9].map(clock), [37, 0, 0]);
    s.gaze.swell([0.15, 0.5, 1.1, 1.6].map(clock), [16, 0, 0]);
}

fn sit_down() -> Script {
    let mut s = Script::once("sit-down", 2.4);
    lower(&mut s, |time| time);
    for (side, late) in HANDS {
        s.hand(side)
            .until(0.15)
            .via(0.7 + late, BALANCING)
            .at(1.15 + late, ON_KNEE)
            .until(1.35)
            .at(2.05 + late, ON_LAP);
    }
    s.head.beat([1.2, 1.45, 1.9], [4, 0, 0]);
    s.shoulders.beat([1.2, 1.5, 2.1], [-3, 0, 0]);
    s.blink(&[0.25, 1.35]);
    s
}

fn sit() -> Script {
    let mut s = seated(Script::looping("sit", 6.0));
    s.look([0.9, 2.4], 0, 28);
    s.look([3.5, 4.7], 6, -18);
    s.head.swell([3.4, 4.0, 4.8, 5.6], [0, 0, -5]);
    s.chest.swell([0.2, 1.3, 2.2, 3.2], [-5, 6, 4]).swell([2.2, 3.2, 4.6, 5.8], [9, -5, -4]);
    s.hand(Right).until(2.4);
    for time in [2.6, 3.05] {
        s.hand(Right).at(time, ON_LAP.hover(2).grip(SPREAD.index([-20, 12, 8]))).at(time + 0.2, ON_LAP);
        s.foot(Left).turn.beat([time - 0.15, time + 0.05, time + 0.2], [-12, 0, 0]);
    }
    s.face("smile").swell([1.0, 1.6, 3.0, 4.0], 30);
    s.blink(&[0.95, 2.45, 4.75]);
    s
}

fn stand_up() -> Script {
    let mut s = Script::once("stand-up", 2.4);
    lower(&mut s, |time| 2.05 - time);
    for (side, late) in HANDS {
        s.hand(side)
            .at(0.0, ON_LAP)
            .until(0.1)
            .at(0.65 + late, ON_KNEE)
            .until(0.9)
            .via(1.35 + late, BALANCING)
            .drop(2.25 + late);
    }
    s.sigh([1.2, 1.8, 2.3]);
    s.blink(&[0.3, 1.7]);
    s
}

/// From sitting on the bed's edge to lying on the back, with the head toward what was the figure's right.
fn recline(s: &mut Script, clock: fn(f32) -> f32) {
    s.bearing.shift([0.45, 1.7].map(clock), [0, 90, 0]).shift([0.4, 1.3].map(clock), [-28, 0, 0]);
    s.bearing.shift([1.5, 2.9].map(clock), [-62, 0, 0]);
    s.hips.shift([0.5, 1.7].map(clock), [0, 0, -135]).shift([1.3, 2.6].map(clock), [0, -28, 0]);
    s.pelvis.shift([1.6, 2.8].map(clock), [14, 0, 0]);
    s.chest.shift([1.6, 2.8].map(clock), [-6, 0, 0]);
    s.chest.beat([0.05, 0.4, 0.9].map(clock), [7, 0, 0]).swell([0.6, 1.6, 2.2, 3.1].map(clock), [20, 0, 0]);
    s.head.shift([0.8, 1.8].map(clock), [12, 0, 0]).swell([1.0, 1.9, 2.6, 3.3].map(clock), [14, 0, 0]);
    s.gaze.shift([0.8, 1.8].map(clock), [14, 0, 0]).swell([0.6, 1.4, 2.4, 3.2].map(clock), [24, 0, 0]);
    for (side, late) in [(Left, 0.0), (Right, 0.14)] {
        let (sign, clock, foot) = (side.x(), |time: f32| clock(time + late), s.foot(side));
        foot.place.shift([0.4, 1.25].map(clock), [0, 520, 0]).shift([1.35, 1.8].map(clock), [0, -70, 0]);
        foot.place
            .shift([0.45, 1.45].map(clock), [720 - 112 * sign, 0, 0])
            .beat([0.4, 0.9, 1.4].map(clock), [0, 0, 110]);
        foot.place
            .shift([0.9, 1.75].map(clock), [0, 0, -626 - 110 * sign])
            .shift([2.0, 3.1].map(clock), [318, -12, 0]);
        foot.turn.shift([0.45, 1.6].map(clock), [0, 90, 0]).shift([1.8, 3.1].map(clock), [-56, 0, 0]);
    }
}

fn lie_down() -> Script {
    let mut s = seated(Script::once("lie-down", 4.0));
    recline(&mut s, |time| time);
    for (side, late) in HANDS {
        let asleep = ASLEEP[side as usize];
        s.hand(side)
            .until(0.05)
            .via(0.42 + late, LIFTED)
            .at(0.85 + late, PROPPED[side as usize])
            .until(1.3)
            .via(2.2 + late, FOLDING)
            .at(3.3 + late, asleep);
    }
    s.face("blink").shift([3.1, 3.7], 100);
    s.blink(&[0.5, 1.9]);
    s
}

fn sleep() -> Script {
    let mut s = seated(Script::looping("sleep", 5.0));
    recline(&mut s, |time| time - 10.0);
    s.hold(ASLEEP);
    s.breathe(1, 1.2);
    s.head.swell([0.3, 2.2, 2.8, 4.9], [-2, 7, 0]);
    s.jaw.swell([1.6, 2.6, 3.2, 4.6], 3);
    s.face("blink").always(100);
    s
}

fn get_up() -> Script {
    let mut s = seated(Script::once("get-up", 4.0));
    recline(&mut s, |time| 3.8 - time);
    for (side, late) in HANDS {
        let asleep = ASLEEP[side as usize];
        s.hand(side)
            .at(0.0, asleep)
            .until(0.5 + late)
            .via(1.3 + late, FOLDING)
            .at(2.35 + late, PROPPED[side as usize]);
        s.hand(side).until(2.8).via(3.25 + late, LIFTED).at(3.7 + late, ON_LAP);
    }
    s.face("blink").shift([0.5, 0.1], 100);
    s.blink(&[0.75, 2.0, 3.4]);
    s
}
