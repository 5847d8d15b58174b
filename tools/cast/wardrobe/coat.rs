//! A belted, double-breasted overcoat that reaches toward the knee.

use akimbo_core::rig::smoothstep;
use glam::{Vec2, Vec3, vec2};

use super::bodice::{Bodice, NECK, Sleeve, between_lapels, folds, in_neck_hole, left};
use super::bottoms::flare;
use super::cloth::{Cloth, Fabric, Row, symmetric};
use super::mannequin::{Mannequin, Region};
use super::tops::hem;
use super::trims::{CREASE, line, panel};
use crate::math::lerp;

const WOOL: Fabric = Fabric("coat", 0x74824a, 0.95);
const HORN: Fabric = Fabric("coat.buttons", 0x3a2a22, 0.4);
const HEM: f32 = 540.0;
const WAIST: f32 = 1062.0;
/// Where the lapels cross.
const BREAK: f32 = 1262.0;

pub fn coat(mannequin: &Mannequin, cloth: &mut Cloth) {
    let room = [(780.0, 47.0), (900.0, 40.0), (WAIST, 30.0), (1250.0, 30.0), (1400.0, 21.0)];
    let taper = |y| lerp(-0.01, 0.3, smoothstep(880.0, 1000.0, y));
    let is_open = |at: Vec3| in_neck_hole(at, 86.0) || between_lapels(at, BREAK, 0.5);
    let bodice = Bodice::new(Bodice::block(mannequin, &room, taper), 1200.0, is_open);

    let plain = |stations: &[f32]| -> Vec<Row> { stations.iter().map(|&at| (at, 0.0, 1.0, WOOL)).collect() };
    let belt =
        [(-25.0, -1.0, CREASE), (-22.0, 5.0, 0.8), (22.0, 5.0, 0.8), (25.0, -1.0, CREASE), (36.0, 1.0, 1.0)];
    let rows = [
        hem(HEM, 12.0, WOOL),
        plain(&[615.0, 660.0, 710.0, 770.0, 820.0, 865.0, 910.0, 955.0, 995.0, 1026.0]),
        belt.map(|(up, lift, shade)| (WAIST + up, lift, shade, WOOL)).to_vec(),
        plain(&[1150.0, 1200.0, 1245.0, 1290.0, 1325.0, 1357.0, 1388.0, 1418.0, 1448.0, NECK]),
        vec![(NECK + 1.0, -12.0, 0.3, WOOL)],
    ];
    let angles = symmetric(&[
        0., 6., 12., 19., 27., 36., 46., 57., 68., 79., 90., 101., 112., 123., 134., 143., 151., 158., 164.,
        170., 175., 180.,
    ]);
    cloth.single(Region::Trunk).tube(&angles, &rows.concat(), |angle, station, lift| {
        let fold = 20.0
            * smoothstep(880.0, 520.0, station)
            * smoothstep(20.0, 45.0, left(angle))
            * smoothstep(178.0, 160.0, left(angle));
        bodice.off(angle, station, lift + fold * folds(angle, station) + flare(angle, station))
    });
    fastenings(cloth, &bodice);
    lapels(cloth, &bodice);

    let cuff = [
        (26.0, -14.0, 0.3),
        (18.0, 0.0, 0.8),
        (22.0, 4.0, 0.9),
        (66.0, 4.5, 0.9),
        (69.0, 0.0, CREASE),
        (78.0, 0.0, 1.0),
    ];
    let sleeve = Sleeve::new(mannequin, &[(0.0, 11.0), (250.0, 22.0), (520.0, 22.0)], 0.1);
    sleeve.sew(cloth, &cuff.map(|(station, lift, shade)| (station, lift, shade, WOOL)), 6.0);
    cloth.button(&sleeve.0, vec2(100.0, 44.0), [8.0, 5.0], HORN);
}

fn fastenings(cloth: &mut Cloth, bodice: &Bodice) {
    let on = &bodice.surface;
    let edge =
        [(-46.0, HEM + 1.0), (-52.0, 800.0), (-58.0, WAIST), (-62.0, 1195.0)].map(|(x, y)| on.front(x, y));
    let edge: Vec<Vec2> = edge.windows(2).flat_map(|ends| line(ends[0], ends[1], 5).split_off(1)).collect();
    let edge = [&[on.front(-46.0, HEM + 1.0)], &edge[..], &[on.front(0.0, BREAK)]].concat();
    cloth.single(Region::Trunk).tape(on, &edge, [4.0, 3.0], 0.35, WOOL);
    cloth.tape(on, &line(vec2(180.0, HEM + 1.0), vec2(180.0, 850.0), 6), [4.0, 3.0], 0.35, WOOL);
    cloth.patch(on, panel([-9.0, 9.0], [WAIST - 27.0, WAIST + 27.0]), [4.0, 9.0], 1.0, HORN);
    cloth.patch(on, panel([-5.5, 5.5], [WAIST - 18.0, WAIST + 18.0]), [8.0, 10.5], 0.8, WOOL);

    cloth.pair(Region::Trunk);
    for y in [905.0, 985.0, 1130.0, 1192.0] {
        cloth.button(on, on.front(38.0, y), [11.0, 1.5], HORN);
    }
    let flap = [vec2(30.0, 918.0), vec2(66.0, 908.0), vec2(66.0, 952.0), vec2(30.0, 962.0)];
    cloth.patch(on, flap, [-1.0, 8.0], 0.88, WOOL);
}

fn lapels(cloth: &mut Cloth, bodice: &Bodice) {
    let on = &bodice.surface;
    let lapel = [(-3.0, BREAK - 6.0), (6.0, BREAK - 30.0), (128.0, 1342.0), (54.0, 1384.0)];
    cloth.pair(Region::Trunk).patch(on, lapel.map(|(x, y)| on.front(x, y)), [-3.0, 8.0], 0.88, WOOL);
    let fall = [(36.0, 40.0), (70.0, 50.0), (110.0, 46.0), (180.0, 36.0)];
    bodice.turned_collar(cloth, [36.0, 36.0], &fall, WOOL);
}
