//! A single-breasted blazer, open to the waist over whatever is under it.

use glam::{Vec3, vec2};

use super::bodice::{Bodice, NECK, Sleeve, between_lapels, in_neck_hole};
use super::cloth::{Cloth, Fabric, rows_of, symmetric};
use super::mannequin::{Mannequin, Region};
use super::tops::hem;
use super::trims::{line, panel};

const WOOL: Fabric = Fabric("blazer", 0x33466e, 0.9);
const BRASS: Fabric = Fabric("blazer.buttons", 0xd9ae5c, 0.35);
const SILK: Fabric = Fabric("blazer.handkerchief", 0xfaf4e6, 0.6);
const HEM: f32 = 846.0;
/// Where the lapels cross.
const BREAK: f32 = 1110.0;

pub fn blazer(mannequin: &Mannequin, cloth: &mut Cloth) {
    let room = [(850.0, 30.0), (1060.0, 25.0), (1250.0, 21.0), (1400.0, 18.0)];
    let is_open = |at: Vec3| in_neck_hole(at, 86.0) || between_lapels(at, BREAK, 0.26);
    let bodice = Bodice::new(Bodice::block(mannequin, &room, |_| 0.16), 1070.0, is_open);
    let plain = [
        900., 935., 970., 1005., 1040., 1070., 1115., 1160., 1205., 1250., 1290., 1325., 1357., 1388., 1418.,
        1448., NECK,
    ];
    let plain = rows_of(WOOL, &plain.map(|station| (station, 0.0, 1.0)));
    let rows = [hem(HEM, 14.0, WOOL), plain, vec![(NECK + 1.0, -9.0, 0.3, WOOL)]].concat();
    let angles = symmetric(&[
        0., 5., 10., 15., 20., 26., 34., 44., 55., 66., 78., 90., 102., 115., 128., 141., 154., 167., 180.,
    ]);
    cloth.single(Region::Trunk).tube(&angles, &rows, |angle, station, lift| bodice.off(angle, station, lift));

    let on = &bodice.surface;
    cloth.tape(on, &line(vec2(-4.0, HEM + 1.0), vec2(-4.0, BREAK - 14.0), 9), [3.5, 2.2], 0.35, WOOL);
    for station in [985.0, 1065.0] {
        cloth.button(on, vec2(1.5, station), [10.0, 2.0], BRASS);
    }
    let point = [(104.0, 1232.0), (140.0, 1235.0), (126.0, 1258.0), (116.0, 1262.0)];
    cloth.patch(on, point.map(|(x, y)| on.front(x, y)), [0.0, 3.0], 1.0, SILK);
    let welt = [(98.0, 1218.0), (146.0, 1222.0), (146.0, 1238.0), (98.0, 1234.0)];
    cloth.patch(on, welt.map(|(x, y)| on.front(x, y)), [-1.0, 5.0], 0.85, WOOL);
    cloth.pair(Region::Trunk).patch(on, panel([28.0, 62.0], [940.0, 976.0]), [-1.0, 6.0], 0.85, WOOL);
    let lapel = [(-3.0, BREAK - 4.0), (3.0, BREAK - 24.0), (112.0, 1322.0), (56.0, 1366.0)];
    cloth.patch(on, lapel.map(|(x, y)| on.front(x, y)), [-3.0, 7.0], 0.85, WOOL);
    bodice.turned_collar(cloth, [36.0, 20.0], &[(36.0, 34.0), (70.0, 34.0), (180.0, 26.0)], WOOL);

    let sleeve = Sleeve::new(mannequin, &[(0.0, 11.0), (250.0, 16.0), (520.0, 18.0)], 0.08);
    sleeve.sew(cloth, &hem(26.0, 12.0, WOOL), 4.0);
    for station in [58.0, 74.0] {
        cloth.button(&sleeve.0, vec2(120.0, station), [5.5, 1.0], BRASS);
    }
}
