//! For two, who face each other and play the same clip at the same time.

use crate::clips::words::*;

pub const ALL: &[fn() -> Script] = &[handshake, hug];

fn handshake() -> Script {
    let clasp = room([20, 1085, 540]).fingers([-2, -3, 10]).palm([-10, 0, -2]).elbow([4, -10, -2]);
    let open = clasp.grip(FLAT.thumb([10, -4, 0, 0]));
    let clasp =
        clasp.grip(Grip::new([2, 22, 4, 10], -70, [6, 42, 30], [24, 50, 30])).mark(Partner("palm.right"));
    let mut s = Script::looping("handshake", 3.6);
    s.partner = Some(1100);
    s.hand(Right).until(0.15).via(0.68, open.moved([70, 0, -170])).at(1.0, clasp);
    for (time, rise) in [(1.2, 30), (1.42, -34), (1.64, 26), (1.86, -24), (2.1, 0)] {
        s.hand(Right).at(time, clasp.moved([0, rise, 0]));
    }
    s.hand(Right).until(2.3).via(2.65, open.moved([70, -30, -180]).grip(SOFT)).drop(3.5);
    s.hips.swell([0.2, 0.9, 2.3, 3.2], [0, -4, 42]);
    s.chest.swell([0.2, 0.9, 2.3, 3.2], [12, 15, 0]).shake([1.1, 2.1], 2.27, [-1, 0, 0]);
    s.head.swell([0.2, 0.9, 2.3, 3.2], [-2, -4, -3]);
    s.look([0.35, 0.85], 16, 0);
    s.nod(1.45, 8);
    s.speak([1.2, 2.0]);
    s.face("smile").swell([0.3, 1.0, 2.7, 3.5], 70);
    s.face("brows-up").swell([0.9, 1.1, 1.5, 2.0], 60);
    s.blink(&[0.9, 2.5]);
    s
}

/// Each steps in and leans to their own left, with the right arm over the other's shoulder and the left
/// under their arm.
fn hug() -> Script {
    let high = room([10, 1290, 490])
        .fingers([-10, -2, -1])
        .palm([1, -1, -10])
        .elbow([10, 3, 1])
        .grip(FLAT)
        .shrug(3, 8);
    let low = room([30, 1110, 500])
        .fingers([-10, 1, 1])
        .palm([-1, 0, -10])
        .elbow([10, -5, 0])
        .grip(FLAT)
        .shrug(0, 8);
    let (high, low) = (high.mark(Partner("back.upper")), low.mark(Partner("back.middle")));
    let resting = |hand: HandPose| hand.gap(0).draped();
    let wide = |height: i32| air([450, height, 290]).palm([-7, 2, 6]).elbow([6, -8, -3]).grip(SPREAD);
    let mut s = Script::looping("hug", 5.0);
    s.partner = Some(600);
    s.hand(Right)
        .until(0.1)
        .at(0.85, wide(1400))
        .via(1.3, high.moved([190, 90, 30]).fingers([-6, 0, 8]))
        .at(1.75, resting(high))
        .until(2.2);
    for time in [2.38, 2.72] {
        s.hand(Right).at(time, high.flex(-14, 0).hover(14)).at(time + 0.16, resting(high));
    }
    s.hand(Right)
        .until(3.3)
        .via(3.65, high.moved([200, 80, 20]).fingers([-6, 0, 8]))
        .via(4.05, wide(1250).grip(SOFT))
        .drop(4.95);
    s.hand(Left)
        .until(0.15)
        .at(0.9, wide(1080))
        .via(1.35, low.moved([190, -30, -10]).fingers([-6, 0, 8]))
        .at(1.8, resting(low))
        .until(3.3);
    s.hand(Left)
        .via(3.7, low.moved([200, -40, -20]).fingers([-6, 0, 8]))
        .via(4.05, wide(1000).grip(SOFT))
        .drop(4.9);
    s.foot(Left).step([0.5, 1.1], [40, 0, 165], 0).step([3.9, 4.5], [-40, 0, -165], 0);
    s.foot(Right).step([1.0, 1.55], [40, 0, 130], 0).step([3.45, 4.0], [-40, 0, -130], 0);
    s.hips
        .swell([0.6, 1.55, 3.4, 4.4], [30, 0, 174])
        .beat([0.2, 0.65, 1.1], [-30, 0, 0])
        .beat([3.8, 4.2, 4.8], [-30, 0, 0]);
    s.chest.beat([0.2, 0.75, 1.3], [-5, 0, 0]).swell([0.9, 1.7, 3.25, 3.95], [7, 0, 7]);
    s.head.swell([0.7, 1.4, 3.4, 4.1], [2, 10, 9]);
    s.shoulders.swell([1.6, 2.1, 2.8, 3.3], [3, 2, 0]);
    s.face("smile").swell([0.1, 0.7, 4.2, 4.95], 80);
    s.face("brows-up").swell([0.2, 0.5, 1.0, 1.5], 70);
    s.face("blink").swell([1.5, 1.8, 3.2, 3.5], 100);
    s.blink(&[0.3, 4.4]);
    s
}
