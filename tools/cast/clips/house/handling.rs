//! Picking things up, carrying them, and using what is in the hand.

use crate::clips::words::*;

pub const ALL: &[fn() -> Script] =
    &[take, take_low, open, browse, carry, carry_cup, carry_bag, snack, phone, change];

const READY: HandPose = hang(8, 14, 80).palm([-10, 0, -2]).grip(SOFT).slot("waist.side.same");

/// The hand is at the thing half way through, so it serves for putting down too.
fn take() -> Script {
    let there = at_work([90, 1000, 440], [-2, -1, 10], [-10, 0, -2]);
    let mut s = Script::once("take", 1.2);
    s.hand(Right).via(0.25, READY).at(0.52, there.grip(SOFT)).at(0.68, there.grip(GRASP));
    s.hand(Right).at(1.15, READY.grip(GRASP));
    s.chest.swell([0.05, 0.5, 0.65, 1.15], [12, 10, 0]);
    s.hips.swell([0.05, 0.5, 0.65, 1.15], [0, 0, 14]);
    s.look([0.05, 0.65], 28, -4);
    s.blink(&[0.9]);
    s
}

fn take_low() -> Script {
    let there = at_work([120, 170, 400], [-1, -9, 5], [-10, 0, -2]).elbow([10, 2, -4]);
    let knee = on("leftUpperLeg", [12, -320, 0], [2, 0, 10]).fingers([-7, -7, 0]).elbow([10, 2, -4]);
    let times = [0.0, 0.68, 0.85, 1.5];
    let mut s = Script::once("take-low", 1.6);
    s.hand(Right)
        .via(0.35, hang(28, 24, 30).grip(SOFT))
        .at(0.7, there.grip(SOFT))
        .at(0.88, there.grip(GRASP));
    s.hand(Right).via(1.2, hang(24, 24, 45).grip(GRASP)).at(1.55, READY.grip(GRASP));
    s.hand(Left).at(0.6, knee.grip(FLAT).draped().slot("knee.front.same")).until(1.0).at(1.55, AT_SIDE);
    s.hips.swell(times, [0, -400, -190]);
    s.pelvis.swell(times, [46, 4, 0]);
    s.chest.swell(times, [72, 16, 0]);
    s.head.swell(times, [22, -4, 0]);
    s.gaze.swell(times, [58, 0, 0]);
    s.blink(&[1.2]);
    s
}

/// Pulls a handle, peers in, and pushes it shut.
fn open() -> Script {
    let handle = at_work([150, 1050, 450], [-2, 1, 10], [-10, 0, -2]).grip(GRASP);
    let mut s = Script::once("open", 2.0);
    s.hand(Right).via(0.25, READY).at(0.55, handle).at(0.9, handle.moved([30, 0, -50])).until(1.25);
    s.hand(Right).at(1.45, handle.grip(SOFT)).at(1.95, READY);
    s.chest.swell([0.1, 0.55, 1.4, 1.9], [6, 8, 0]).swell([0.6, 0.95, 1.2, 1.6], [5, 0, 6]);
    s.look([0.15, 1.4], 18, 0);
    s.blink(&[0.6]);
    s
}

/// Runs a finger along a shelf.
fn browse() -> Script {
    let spine = at_work([110, 1250, 400], [-2, 4, 9], [-3, -9, 3]).grip(POINT);
    let mut s = Script::looping("browse", 3.6);
    s.hand(Right).at(0.0, spine).at(0.9, spine.moved([-90, 5, 0])).until(1.3);
    s.hand(Right).at(2.2, spine.moved([110, 0, -10])).at(2.5, spine.moved([110, 10, 15])).until(2.8);
    s.head.always([10, 0, 8]).cycle(1, 0.28, [0, 10, 0]);
    s.gaze.always([22, -6, 0]).cycle(1, 0.26, [0, 16, 0]);
    s.chest.always([3, 4, 0]).cycle(1, 0.3, [0, 4, 0]);
    s.face("pucker").swell([0.4, 0.8, 1.8, 2.2], 45);
    s.face("brows-up").swell([2.1, 2.3, 2.8, 3.2], 60);
    s.blink(&[1.4, 3.1]);
    s
}

fn holding(name: &'static str, hands: &[(Side, HandPose)]) -> Script {
    let mut s = Script::looping(name, 1.0);
    for &(side, reach) in hands {
        s.hand(side).at(0.0, reach);
    }
    s.face("blink");
    s
}

fn carry() -> Script {
    let edge = air([128, 1090, 310]).fingers([-2, 0, 10]).palm([-7, 7, -1]).elbow([4, -10, -3]);
    let edge = edge.grip(CUPPED.thumb([-4, 6, 6, 8])).slot("stomach.front").mark(Hold("spacing"));
    holding("carry", &[(Left, edge), (Right, edge)])
}

fn carry_cup() -> Script {
    let held = air([170, 1100, 275]).fingers([-3, 0, 9]).palm([-9, 0, -3]).elbow([4, -10, -3]);
    holding("carry-cup", &[(Right, held.grip(GRASP).slot("ribs.front.same"))])
}

fn carry_bag() -> Script {
    holding("carry-bag", &[(Right, hang(2, 24, 26).palm([-10, 0, 0]).grip(FIST).slot("hip.front.same"))])
}

fn snack() -> Script {
    let held = air([130, 1170, 270]).fingers([-4, 2, 9]).palm([-7, 6, -4]).elbow([4, -10, -3]);
    let bite = by_head([34, 1450, 215]).fingers([-6, 7, 2]).palm([-3, 1, -10]).elbow([6, -10, 3]);
    let (held, bite) = (held.grip(CLAW).slot("stomach.front"), bite.grip(CLAW).slot("mouth"));
    let mut s = Script::looping("snack", 3.6);
    s.hand(Right).at(0.0, held).until(0.2).at(0.9, bite).until(1.3).at(2.0, held);
    s.look([0.05, 0.55], 24, -8);
    s.head.beat([0.6, 1.0, 1.5], [5, 0, 0]).beat([1.2, 1.4, 1.9], [-5, 5, 0]);
    s.jaw.swell([0.55, 0.85, 1.05, 1.25], 11);
    for time in [1.5, 1.85, 2.2, 2.55, 2.9] {
        s.jaw.beat([time, time + 0.18, time + 0.34], 2);
        s.face("pucker").beat([time, time + 0.18, time + 0.34], 45);
    }
    s.face("smile").swell([1.8, 2.4, 3.0, 3.5], 30);
    s.blink(&[1.2, 2.9]);
    s
}

fn phone() -> Script {
    let ear = by_head([132, 1520, 62]).fingers([-1, 7, -6]).palm([-10, 0, -2]).elbow([4, -10, 6]);
    let ready = air([170, 1040, 200]).palm([-10, 3, -2]).slot("belly.front.same");
    let mut s = Script::looping("phone", 5.0);
    s.hand(Right).at(0.0, ear.grip(GRASP).slot("ear.same"));
    s.hand(Left).until(0.2).at(0.8, ready).at(1.3, ready.moved([110, 60, 30]).palm([-4, 10, 0]).grip(SPREAD));
    s.hand(Left).at(2.0, ready).drop(3.0);
    s.head.always([2, 0, -7]);
    s.speak([0.3, 2.0]);
    s.speak([4.0, 4.8]);
    s.nod(2.7, 6);
    s.nod(3.3, 5);
    s.look([2.2, 3.9], 10, 16);
    s.weight([0.2, 1.2, 3.6, 4.8], Left, 80);
    s.face("smile").always(15).swell([3.0, 3.4, 4.0, 4.8], 55);
    s.face("brows-up").beat([1.0, 1.3, 1.9], 70);
    s.blink(&[0.6, 2.25, 3.95]);
    s
}

/// Shakes out the clothes with a hop, at the top of which they are other clothes.
fn change() -> Script {
    let flight = |time: f32| (1.0 - (time - 0.6) * (time - 0.6) / 0.0225).max(0.0);
    let mut s = Script::once("change", 1.4);
    for (side, late) in HANDS {
        // The elbows stay in, as a bathroom is narrow.
        let raised = hang(14, 20, 118).palm([-4, 0, 10]).grip(SPREAD);
        s.hand(side).at(0.25, READY).at(0.6 + late / 2.0, raised).at(1.25 + late, AT_SIDE);
        s.foot(side).place.shaped([0, 90, 0], flight);
        s.foot(side).turn.swell([0.35, 0.48, 0.7, 0.85], [26, 0, 0]);
    }
    s.hips.exact().beat([0.0, 0.28, 0.47], [0, -90, -30]).shaped([0, 95, 0], flight);
    s.hips.swell([0.37, 0.48, 0.7, 0.8], [0, 35, 0]).beat([0.73, 0.9, 1.3], [0, -70, -20]);
    s.chest.beat([0.0, 0.28, 0.55], [14, -16, 0]).beat([0.35, 0.65, 1.1], [-4, 20, 0]);
    s.look([0.85, 1.05], 30, 0);
    s.face("smile").swell([0.3, 0.6, 1.0, 1.4], 60);
    s.blink(&[0.45]);
    s
}
