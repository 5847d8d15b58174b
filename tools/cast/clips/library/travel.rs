//! Getting about. Walking and running are on the spot: a planted foot moves back at exactly the gait's speed.

use akimbo_core::rig::smoothstep;

use crate::clips::words::*;
use crate::math::curve;

pub const ALL: &[fn() -> Script] = &[walk, run, || turn("turn-left", Left), || turn("turn-right", Right)];

/// One stride of the left foot, from the moment it lands. The right is half a stride behind.
struct Gait {
    /// Millimetres a second.
    speed: f32,
    /// The share of the stride that the foot is down for.
    stance: f32,
    /// Where it lands: millimetres nearer the centre line, and ahead.
    landing: [i32; 2],
    /// Over the stride: degrees of bow, and over the swing alone, millimetres of lift.
    roll: &'static [(f32, f32)],
    lift: &'static [(f32, f32)],
}

impl Gait {
    fn apply(&self, s: &mut Script) {
        let &Self { speed, stance, landing: [inward, ahead], roll, lift } = self;
        let length = s.timing.length;
        for (side, start) in [(Left, 0.0), (Right, 0.5)] {
            let phase = move |time: f32| (time / length + start).fract();
            let foot = s.foot(side);
            foot.place.always([-inward * side.x(), 0, ahead]);
            // The swing makes good a whole stride, and starts and ends at rest on the floor.
            foot.place.shaped([0, 0, 1], move |time| {
                speed * length * (smoothstep(stance, 1.0, phase(time)) - phase(time))
            });
            foot.place.shaped([0, 1, 0], move |time| curve(lift, phase(time)).max(0.0));
            foot.turn.shaped([1, 0, 0], move |time| curve(roll, phase(time)));
            foot.turn.always([0, -3 * side.x(), 0]);
        }
        for channel in [&mut s.hips, &mut s.pelvis, &mut s.chest, &mut s.head] {
            channel.exact();
        }
    }
}

/// Swings each arm against its own leg.
fn swing(s: &mut Script, [back, ahead]: [HandPose; 2]) {
    let half = s.timing.length / 2.0;
    s.hand(Left).at(0.0, back).at(half, ahead);
    s.hand(Right).at(0.0, ahead).at(half, back);
}

fn walk() -> Script {
    walking("walk", [swung(-27, 12, 15), swung(10, 10, 36)])
}

/// The walk, for other gaits to build on. Each keeps the walk's feet, and so its speed.
pub fn walking(name: &'static str, arms: [HandPose; 2]) -> Script {
    #[rustfmt::skip]
    const ROLL: &[(f32, f32)] = &[
        (0.0, -19.0), (0.05, -9.0), (0.11, 0.0), (0.16, 0.0), (0.28, 0.0), (0.33, 0.0), (0.42, 8.0), (0.52, 30.0), (0.62, 64.0), (0.7, 60.0), (0.8, 20.0), (0.9, -10.0), (0.96, -20.0), (1.0, -19.0),
    ];
    const LIFT: &[(f32, f32)] =
        &[(0.55, 0.0), (0.58, 0.0), (0.6, 0.0), (0.7, 42.0), (0.8, 30.0), (0.9, 20.0), (1.0, 0.0)];
    let mut s = Script::looping(name, 1.1);
    Gait { speed: 1100.0, stance: 0.6, landing: [34, 272], roll: ROLL, lift: LIFT }.apply(&mut s);
    s.hips.always([0, -18, 0]).cycle(2, 0.52, [0, 11, 0]).cycle(1, 0.3, [17, 0, 0]);
    s.pelvis.always([3, 0, 0]).cycle(1, 0.0, [0, -7, 0]).cycle(1, 0.17, [0, 0, -4]);
    s.chest.always([2, 0, 0]).cycle(1, 0.03, [0, 6, 0]).cycle(1, 0.25, [0, 0, 1]).cycle(2, 0.2, [1, 0, 0]);
    s.head.cycle(1, 0.05, [0, -1, 0]).cycle(2, 0.35, [1, 0, 0]);
    swing(&mut s, arms);
    s.face("smile").always(15);
    s
}

fn run() -> Script {
    #[rustfmt::skip]
    const ROLL: &[(f32, f32)] = &[
        (0.0, -6.0), (0.06, 0.0), (0.12, 0.0), (0.2, 14.0), (0.32, 54.0), (0.45, 82.0), (0.58, 84.0), (0.74, 36.0),
        (0.88, -4.0), (1.0, -6.0),
    ];
    const LIFT: &[(f32, f32)] = &[
        (0.28, 0.0),
        (0.3, 0.0),
        (0.32, 0.0),
        (0.44, 105.0),
        (0.6, 245.0),
        (0.74, 195.0),
        (0.88, 75.0),
        (1.0, 0.0),
    ];
    let mut s = Script::looping("run", 0.7);
    Gait { speed: 2800.0, stance: 0.32, landing: [52, 215], roll: ROLL, lift: LIFT }.apply(&mut s);
    s.hips.always([0, -38, 0]).cycle(2, 0.78, [0, 34, 0]).cycle(1, 0.16, [9, 0, 0]);
    s.pelvis.always([9, 0, 0]).cycle(1, 0.88, [0, -8, 0]).cycle(1, 0.14, [0, 0, -4]);
    s.chest.always([10, 0, 0]).cycle(1, 0.94, [0, 13, 0]).cycle(2, 0.35, [2, 0, 0]);
    s.head.always([-2, 0, 0]).cycle(1, 0.94, [0, -3, 0]).cycle(2, 0.5, [1, 0, 0]);
    let arm = |forward, out, bend| {
        hang(forward, out, bend).palm([-10, 0, -1]).grip(LOOSE_FIST).slot("waist.side.same")
    };
    swing(&mut s, [arm(-50, 25, 96), arm(18, 18, 114)]);
    s.hands.iter_mut().for_each(|hand| _ = hand.exact());
    s.jaw.always(3).cycle(1, 0.0, 1);
    s
}

/// A quarter turn on the spot. The eyes lead, then the head, the chest and the feet.
fn turn(name: &'static str, side: Side) -> Script {
    let (mut s, sign) = (Script::once(name, 1.8), side.x());
    s.bearing.shift([0.25, 1.35], [0, 90 * sign, 0]);
    s.gaze.beat([0.05, 0.3, 1.1], [0, 50 * sign, 0]);
    s.head.beat([0.05, 0.5, 1.25], [3, 34 * sign, 0]);
    s.chest.beat([0.1, 0.6, 1.35], [2, 12 * sign, 0]);
    s.hips.beat([0.0, 0.4, 0.85], [-48 * sign, -6, 0]).beat([0.6, 1.05, 1.65], [0, -8, -52]);
    // Each ball ends where it would rest, had the figure always faced that way.
    s.foot(side).step([0.22, 0.82], [-6 * sign, 0, -218], 90 * sign);
    s.foot(side.other()).step([0.78, 1.42], [218 * sign, 0, 6], 90 * sign);
    for (side, late) in HANDS {
        s.hand(side).until(0.2).at(0.8 + late, at_side(0, 15, 28));
        s.hand(side).at(1.45 + late, AT_SIDE);
    }
    s.blink(&[0.25]);
    s
}
