//! Seated, at a table 720 mm high whose edge is 110 mm behind the ankles, or with a book.

use super::rest::seated;
use crate::clips::words::*;

pub const ALL: &[fn() -> Script] = &[eat, read, typing];

fn eat() -> Script {
    let plate = at_work([105, 790, 10], [-5, -1, 8], [-7, -5, -5]).elbow([8, -8, -2]).grip(PINCH);
    let mouth = by_head([62, 1462, 205])
        .fingers([-7, 6, 1])
        .palm([-2, 1, -10])
        .elbow([7, -10, 2])
        .grip(PINCH)
        .slot("mouth");
    let resting = at_work([170, 748, 20], [-4, 0, 10], [-3, -10, 0]).grip(SOFT);
    let mut s = seated(Script::looping("eat", 4.4));
    s.hand(Left).at(0.0, resting);
    s.hand(Right).at(0.0, plate).at(0.35, plate.moved([-15, -14, 30]).flex(8, -12));
    s.hand(Right)
        .via(0.7, plate.moved([-10, 6, -15]).palm([-8, -1, -5]))
        .at(1.45, mouth.moved([0, 0, 30]))
        .at(1.7, mouth);
    s.hand(Right).until(1.9).at(2.8, plate.moved([25, 30, -20])).until(3.6);
    s.pelvis.always([14, 0, 0]);
    s.chest.always([6, 5, 2]).swell([0.8, 1.55, 1.9, 2.7], [8, 0, 0]);
    s.head.always([14, 0, 0]).swell([0.8, 1.5, 3.4, 4.1], [-17, 0, 0]).shake([2.3, 3.7], 1.4, [1, 0, 3]);
    s.gaze.always([36, 0, 0]).swell([1.2, 1.5, 3.5, 3.7], [-34, 0, 0]);
    s.jaw.swell([1.15, 1.5, 1.68, 1.85], 11);
    for time in [2.1, 2.45, 2.8, 3.15, 3.5] {
        s.jaw.beat([time, time + 0.18, time + 0.34], 2);
        s.face("pucker").beat([time, time + 0.18, time + 0.34], 45);
    }
    s.face("smile").swell([2.2, 2.8, 3.5, 4.2], 25);
    s.face("brows-up").swell([1.1, 1.5, 1.8, 2.2], 45);
    s.blink(&[1.8, 3.6]);
    s
}

fn read() -> Script {
    let book = air([140, 1175, 310])
        .fingers([-1, 6, 8])
        .palm([-7, 6, -5])
        .elbow([3, -10, -2])
        .grip(CUPPED.thumb([-8, 26, 8, 8]));
    let book = book.slot("stomach.front").mark(Hold("spacing"));
    let page = book.moved([-10, 70, 10]).palm([-8, -5, 0]).grip(PINCH);
    let mut s = seated(Script::looping("read", 6.0));
    s.hand(Left).at(0.0, book);
    s.hand(Right).at(0.0, book).until(3.9).at(4.35, page).via(4.65, page.moved([-90, 50, -20]));
    s.hand(Right).at(4.95, page.moved([-160, 5, -15]).grip(SOFT)).at(5.6, book);
    s.head.always([20, 0, 0]).swell([0.0, 0.4, 1.7, 2.3], [0, 5, 0]).swell([1.9, 2.4, 4.2, 5.0], [0, -5, 3]);
    s.chest.always([0, -4, -3]).swell([2.2, 2.9, 3.9, 5.2], [7, 0, 0]);
    s.foot(Left).place.always([-30, 0, 170]);
    s.foot(Right).place.always([10, 0, -110]);
    s.foot(Right).turn.always([22, 0, 0]);
    s.gaze.always([35, -4, 0]);
    for line in 0..4 {
        let (start, page) = (0.1 + line as f32, if line < 2 { 13 } else { -1 });
        for word in 0..4 {
            let time = start + 0.25 * word as f32;
            s.glance([time, time + 0.25], 2 * (line % 2), page - 4 * word);
        }
    }
    s.face("brows-up").swell([2.3, 2.6, 3.1, 3.6], 60);
    s.face("smile").swell([2.8, 3.4, 4.4, 5.4], 50);
    s.blink(&[2.1, 4.2, 5.7]);
    s
}

fn typing() -> Script {
    const HOME: Grip = Grip::new([-16, 8, 4, 6], -25, [8, 36, 18], [10, 34, 18]);
    /// The finger that strikes, and the millimetres that the hand moves outward and ahead for it.
    const KEYS: [(usize, i32, i32); 7] =
        [(1, -10, 8), (3, 4, 10), (2, 0, -4), (1, -14, -6), (4, 10, 4), (2, 2, 12), (1, -4, 0)];
    let home = at_work([112, 795, 25], [-2, 1, 10], [-2, -10, 0]).elbow([6, -10, -2]).grip(HOME);
    let mut s = seated(Script::looping("type", 4.0));
    for (side, late, first) in [(Right, 0.0, 0), (Left, 0.1, 3)] {
        let hand = s.hand(side).exact().at(0.0, home);
        for (stroke, &(finger, out, ahead)) in KEYS.iter().cycle().skip(first).take(13).enumerate() {
            let (time, over) = (0.1 + late + 0.2 * stroke as f32, home.moved([out, 0, ahead]));
            hand.via(time, over.grip(HOME.finger(finger, [-8, 34, 16])));
            hand.via(time + 0.1, over.moved([0, -4, 0]).grip(HOME.finger(finger, [28, 30, 12])));
        }
        hand.at(3.0 + late, home.moved([6, 14, -12])).until(3.5);
    }
    s.pelvis.always([12, 0, 0]);
    s.chest.always([7, 0, 0]).swell([2.6, 3.1, 3.4, 4.0], [-9, 0, 2]);
    s.head.always([2, 0, 0]).swell([2.7, 3.1, 3.5, 3.95], [0, 0, 4]);
    s.gaze.always([7, 0, 0]).beat([0.0, 2.6, 2.9], [0, -10, 0]);
    s.look([0.9, 1.5], 20, 0);
    s.nod(3.4, 4);
    s.face("frown").swell([0.0, 0.5, 2.6, 3.0], 25);
    s.face("smile").swell([2.9, 3.3, 3.6, 4.0], 35);
    s.blink(&[1.55, 2.85]);
    s
}
