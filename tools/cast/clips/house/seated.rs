//! Pastimes on a seat, some at a table 720 mm high.

use crate::clips::library::{ON_LAP, seated};
use crate::clips::words::*;

pub const ALL: &[fn() -> Script] = &[watch, game, chess, write, piano, nap];

const ON_TABLE: HandPose = at_work([170, 748, 20], [-4, 0, 10], [-3, -10, 0]).grip(SOFT);

fn at_table(name: &'static str, length: f32) -> Script {
    let mut s = seated(Script::looping(name, length));
    s.pelvis.always([14, 0, 0]);
    s.chest.always([7, 0, 0]);
    s.head.always([16, 0, 0]);
    s.gaze.always([36, 0, 0]);
    s.hand(Left).at(0.0, ON_TABLE);
    s
}

fn watch() -> Script {
    let mut s = seated(Script::looping("watch", 6.0));
    s.chest.always([-5, 0, 0]).swell([1.2, 2.0, 3.0, 3.4], [15, 0, 0]).shake([3.2, 4.8], 4.0, [2, 0, 0]);
    s.shoulders.shake([3.2, 4.8], 4.0, [3, 0, 0]);
    s.head.swell([0.1, 0.8, 1.2, 1.9], [0, 0, 7]).swell([3.1, 3.4, 4.2, 5.0], [-9, 0, -4]);
    s.hand(Right).until(3.2).at(3.5, ON_LAP.hover(70).grip(SPREAD)).at(3.75, ON_LAP);
    s.face("surprise").swell([1.6, 2.1, 2.9, 3.2], 55);
    s.face("laugh").swell([3.0, 3.3, 4.4, 5.0], 80);
    s.face("smile").always(15).swell([4.4, 5.0, 5.4, 6.0], 40);
    s.blink(&[0.8, 3.15, 5.3]);
    s
}

fn game() -> Script {
    let pad = air([78, 1130, 300]).fingers([-3, 2, 9]).palm([-9, 3, -3]).elbow([6, -10, -2]);
    let pad = pad.grip(GRASP.thumb([-6, 16, 14, 20])).slot("stomach.front").mark(Hold("spacing"));
    let mut s = seated(Script::looping("game", 3.0));
    for (side, each) in [(Right, 0.15), (Left, 0.375)] {
        s.hand(side).strokes(
            [pad, pad.grip(GRASP.thumb([-10, 28, 24, 30]))],
            0.0,
            each,
            (2.99 / each) as usize,
        );
    }
    s.pelvis.always([10, 0, 0]);
    s.chest.always([8, 0, 0]).beat([0.3, 0.8, 1.4], [2, 6, 11]).beat([1.4, 1.9, 2.6], [4, -6, -12]);
    s.head.always([-5, 0, 0]);
    s.face("frown").swell([0.1, 0.5, 2.0, 2.3], 50);
    s.face("laugh").swell([2.1, 2.35, 2.6, 3.0], 55);
    s.blink(&[2.2]);
    s
}

fn chess() -> Script {
    let square = |out: i32| at_work([out, 830, 199], [-3, -4, 9], [-3, -9, -4]).grip(PINCH);
    let mut s = at_table("chess", 8.0);
    for (start, from, to) in [(0.0, 184, 84), (4.0, 84, 184)] {
        s.hand(Right).at(start, ON_TABLE).until(start + 0.9);
        s.hand(Right).at(start + 1.5, square(from).moved([0, 50, 0]).grip(SOFT));
        s.hand(Right).at(start + 1.9, square(from)).via(start + 2.2, square(134).moved([0, 45, 0]));
        s.hand(Right).at(start + 2.5, square(to));
        s.hand(Right).via(start + 2.8, square(to).moved([0, 55, -30]).grip(SOFT)).at(start + 3.4, ON_TABLE);
        s.chest.swell([0.7, 1.5, 2.6, 3.4].map(|time| start + time), [13, 7, 0]);
    }
    s.head.swell([3.6, 4.1, 4.6, 5.2], [0, 6, 9]);
    s.look([6.9, 7.6], -30, 0);
    s.face("frown").swell([0.0, 0.5, 5.4, 5.9], 50);
    s.face("smirk").swell([6.4, 6.8, 7.4, 7.95], 80);
    s.blink(&[0.6, 3.6, 6.9]);
    s
}

fn write() -> Script {
    let pen = at_work([70, 775, 10], [-5, -1, 8], [-7, -6, -4]).grip(PINCH);
    let mut s = at_table("write", 3.6);
    for stroke in 0..16 {
        s.hand(Right)
            .via(0.16 * stroke as f32, pen.moved([6 * stroke - 40, 0, [8, -8][stroke as usize % 2]]));
    }
    s.hand(Right).at(2.9, pen.moved([30, 30, -10]));
    s.chest.always([5, 5, 3]);
    s.head.always([4, -4, 8]);
    s.look([2.5, 3.1], -28, 10);
    s.face("frown").always(25);
    s.blink(&[2.5]);
    s
}

fn piano() -> Script {
    const ARCHED: Grip = Grip::new([-4, 6, 4, 6], 10, [6, 32, 18], [8, 30, 18]);
    let keys = at_work([150, 785, 30], [0, 0, 10], [-1, -10, 0]).elbow([7, -10, -2]);
    let mut s = at_table("piano", 4.0);
    for (side, each, outs) in
        [(Right, 0.25, &[0, 25, 50, 90, 60, 20, -30, -10][..]), (Left, 0.5, &[40, -20, 70, 0])]
    {
        for note in 0..(4.0 / each) as usize {
            let (time, over) = (each * note as f32, keys.moved([outs[note % outs.len()], 0, 0]));
            s.hand(side).exact().via(time, over.moved([0, 14, 0]).grip(ARCHED));
            s.hand(side).via(time + each / 2.0, over.grip(ARCHED.finger(1 + note % 4, [30, 28, 12])));
        }
    }
    s.chest.always([-3, 0, 0]).cycle(2, 0.4, [0, -3, -5]).cycle(1, 0.2, [4, 0, 0]);
    s.head.always([-4, 0, 0]).cycle(2, 0.5, [0, -5, -6]).cycle(8, 0.5, [2, 0, 0]);
    s.foot(Right).turn.cycle(4, 0.0, [-5, 0, 0]).always([-5, 0, 0]);
    s.face("smile").always(35);
    s.face("blink").swell([2.0, 2.3, 3.2, 3.5], 100);
    s
}

fn nap() -> Script {
    let mut s = seated(Script::looping("nap", 5.0));
    s.breathe(1, 1.4);
    s.chest.always([-4, 0, 3]);
    s.head.always([20, 5, 11]).swell([0.2, 3.4, 3.6, 4.0], [12, 0, 3]);
    s.shoulders.always([-3, 2, 0]);
    s.jaw.swell([0.6, 2.0, 3.4, 3.8], 4);
    s.face("blink").always(100);
    s
}
