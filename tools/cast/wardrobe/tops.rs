//! A tee, a shirt, a sweater and a hoodie.

use akimbo_core::rig::smoothstep;
use glam::{Vec3, vec2};

use super::bodice::{Bodice, NECK, Sleeve, folds, left, plain_rows};
use super::cloth::{Cloth, Fabric, Row, round, rows_of, symmetric};
use super::mannequin::{Mannequin, Region};
use super::trims::{CREASE, line, panel};
use crate::math::{cos, lerp, sin};

/// Sews the bodice, with folds `depth` millimetres deep that die out toward the chest.
pub fn body(cloth: &mut Cloth, bodice: &Bodice, rows: &[Row], depth: f32) {
    cloth.single(Region::Trunk).tube(&round(32), rows, folded(bodice, depth));
}

pub fn folded(bodice: &Bodice, depth: f32) -> impl Fn(f32, f32, f32) -> Vec3 {
    move |angle, station, lift| {
        let free = smoothstep(1200.0, 980.0, station) * smoothstep(12.0, 40.0, left(angle));
        bodice.off(angle, station, lift + depth * free * folds(angle, station))
    }
}

/// A turned-up hem with a line of stitches above it. The lip reaches `depth` toward the skin.
pub fn hem(station: f32, depth: f32, fabric: Fabric) -> Vec<Row> {
    let profile = [
        (12.0, -depth, 0.3),
        (0.0, -1.0, 0.8),
        (3.0, 1.5, 1.0),
        (17.0, 1.5, 1.0),
        (20.0, 0.0, 0.68),
        (24.0, 0.3, 1.0),
    ];
    profile.map(|(up, lift, shade)| (station + up, lift, shade, fabric)).to_vec()
}

/// A band round the neckline, `size` millimetres tall.
pub fn neckband(size: f32, fabric: Fabric) -> [Row; 5] {
    [(-0.7, 0.5, CREASE), (-0.35, 0.72, 1.0), (0.5, 0.12, 1.0), (0.55, -0.25, 0.9), (-0.1, -0.8, 0.35)]
        .map(|(up, out, shade)| (up * size, out * size, shade, fabric))
}

pub fn tee(mannequin: &Mannequin, cloth: &mut Cloth) {
    const JERSEY: Fabric = Fabric("tee", 0xf4c542, 0.9);
    const TRIM: Fabric = Fabric("tee.trim", 0xfaf4e6, 0.9);
    let room = [(900.0, 16.0), (1000.0, 18.0), (1200.0, 9.0), (1400.0, 7.0)];
    let bodice = Bodice::crew(Bodice::block(mannequin, &room, |_| 0.1), 72.0);
    body(cloth, &bodice, &[hem(912.0, 10.0, JERSEY), plain_rows(958.0, JERSEY)].concat(), 7.0);
    cloth.tube(&round(28), &neckband(11.0, TRIM), |angle, up, out| bodice.collar(angle, up, out));

    // A printed sun, setting in stripes.
    for (low, high) in [(-46.0, -40.0), (-34.0, -24.0), (-18.0, -4.0), (2.0, 50.0_f32)] {
        let rows = 2 + (high - low) as usize / 7;
        let point = |column: usize, row: usize| {
            let y = lerp(low, high, sin(90.0 * row as f32 / (rows - 1) as f32));
            let x = (2500.0 - y * y).max(0.0).sqrt() * (column as f32 / 2.0 - 1.0);
            let place = bodice.surface.front(x, 1250.0 + y);
            (bodice.surface.off(place.x, place.y, 1.2), 1.0)
        };
        cloth.sheet([5, rows], point, |_, _| Some(TRIM));
    }

    let band =
        [(372.0, -9.0, 0.3, TRIM), (366.0, 0.0, 0.9, TRIM), (369.0, 2.0, 1.0, TRIM), (382.0, 2.0, 1.0, TRIM)];
    let rows = [&band[..], &[(384.0, 0.0, 0.7, JERSEY), (390.0, 0.0, 1.0, JERSEY)]].concat();
    Sleeve::new(mannequin, &[(360.0, 11.0), (520.0, 8.0)], 0.05).sew(cloth, &rows, 0.0);
}

pub fn shirt(mannequin: &Mannequin, cloth: &mut Cloth) {
    const COTTON: Fabric = Fabric("shirt", 0xf4f1ea, 0.8);
    const HORN: Fabric = Fabric("shirt.buttons", 0x55688a, 0.35);
    let room = [(880.0, 22.0), (1000.0, 21.0), (1200.0, 11.0), (1400.0, 8.0)];
    let bodice = Bodice::crew(Bodice::block(mannequin, &room, |_| 0.14), 68.0);
    let rows = [hem(866.0, 10.0, COTTON), plain_rows(912.0, COTTON)].concat();
    // The first three columns are the placket, its edge and the crease beside it.
    let angles = symmetric(&[
        0., 5., 5.6, 7., 16., 27., 39., 51., 64., 77., 90., 103., 116., 129., 142., 155., 168., 180.,
    ]);
    let point = |column: usize, row: usize| {
        let (angle, (station, lift, shade, _)) = (angles[column], rows[row]);
        let (placket, crease) =
            [(2.5, 1.0), (2.5, 1.0), (0.0, 0.55), (0.0, 1.0)][column.min(angles.len() - 1 - column).min(3)];
        let (tails, free) = (smoothstep(1040.0, 866.0, station), smoothstep(1220.0, 1000.0, station));
        let fold = 6.0 * free * smoothstep(12.0, 40.0, left(angle)) * folds(angle, station);
        let station = station + 42.0 * tails * smoothstep(0.8, 0.0, cos(angle).abs());
        (bodice.off(angle, station, lift + fold + placket), shade * crease)
    };
    cloth.single(Region::Trunk).sheet([angles.len(), rows.len()], point, |_, _| Some(COTTON));
    let (on, top) = (&bodice.surface, bodice.neckline(0.0));
    for place in line(vec2(0.0, 935.0), vec2(0.0, top - 32.0), 5) {
        cloth.button(on, place, [6.5, 3.5], HORN);
    }
    cloth.patch(on, panel([17.0, 44.0], [1205.0, 1275.0]), [-1.0, 3.5], 0.88, COTTON);
    cloth.patch(on, panel([16.5, 44.5], [1264.0, 1286.0]), [0.0, 6.5], 1.0, COTTON);
    cloth.tape(on, &line(vec2(118.0, 1335.0), vec2(242.0, 1335.0), 12), [2.5, 0.8], 0.6, COTTON);
    let fall = [(4.0, 50.0), (40.0, 30.0), (90.0, 24.0), (180.0, 16.0)];
    bodice.turned_collar(cloth, [4.0, 24.0], &fall, COTTON);

    let roll = [
        (168.0, -9.0, 0.3),
        (160.0, 1.0, 0.8),
        (166.0, 6.0, 1.0),
        (192.0, 7.0, 1.0),
        (198.0, 0.0, CREASE),
        (206.0, 1.0, 1.0),
    ];
    let rows = roll.map(|(station, lift, shade)| (station, lift, shade, COTTON));
    Sleeve::new(mannequin, &[(160.0, 7.0), (300.0, 12.0), (520.0, 9.0)], 0.08).sew(cloth, &rows, 5.0);
}

/// Ribbed cuffs, a ribbed hem, and the rows of bodice and sleeve that blouse over them.
pub fn knitted_edges(cloth: &mut Cloth, bodice: &Bodice, sleeve: &Sleeve, fabric: Fabric) -> [Vec<Row>; 2] {
    let rows = |profile: &[(f32, f32, f32)]| rows_of(fabric, profile);
    let band = rows(&[(906.0, -16.0, 0.3), (890.0, -4.0, 0.95), (915.0, -4.0, 0.95), (940.0, -4.0, 0.85)]);
    cloth.single(Region::Trunk).ribbing(40, &band, |angle, station, lift| bodice.off(angle, station, lift));
    let cuff = rows(&[(16.0, -11.0, 0.3), (12.0, -6.0, 0.95), (62.0, -7.0, 0.85)]);
    cloth.pair(Region::Arm).ribbing(12, &cuff, |angle, station, lift| sleeve.0.off(angle, station, lift));
    [
        rows(&[(934.0, -9.0, CREASE), (940.0, 0.0, 0.9)]),
        rows(&[(56.0, -9.0, CREASE), (60.0, -1.0, 0.9), (76.0, 3.0, 1.0)]),
    ]
}

pub fn sweater(mannequin: &Mannequin, cloth: &mut Cloth) {
    const WOOL: Fabric = Fabric("sweater", 0x3f8f6b, 1.0);
    const CREAM: Fabric = Fabric("sweater.pattern", 0xf6ecd6, 1.0);
    let room = [(900.0, 30.0), (1200.0, 19.0), (1400.0, 14.0)];
    let bodice = Bodice::crew(Bodice::block(mannequin, &room, |_| 0.1), 78.0);
    let sleeve = Sleeve::new(mannequin, &[(0.0, 12.0), (300.0, 17.0), (520.0, 15.0)], 0.08);
    let [blouse, mut forearm] = knitted_edges(cloth, &bodice, &sleeve, WOOL);
    body(cloth, &bodice, &[blouse, plain_rows(962.0, WOOL)].concat(), 0.0);
    cloth.ribbing(22, &neckband(17.0, WOOL), |angle, up, out| bodice.collar(angle, up, out));

    // A band of diamonds between two zigzags.
    let angles = round(40);
    for (middle, zigzag, [narrow, wide]) in
        [(1158.0, 8.0, [5.0, 5.0]), (1204.0, 0.0, [0.0, 23.0]), (1250.0, -8.0, [5.0, 5.0])]
    {
        let point = |column: usize, row: usize| {
            let (shift, half) = if column.is_multiple_of(2) { (-zigzag, wide) } else { (zigzag, narrow) };
            (bodice.surface.off(angles[column], middle + shift + half * (row as f32 - 1.0), 1.3), 1.0)
        };
        cloth.sheet([angles.len(), 3], point, |_, _| Some(CREAM));
    }
    let stripes = [(96.0, CREAM), (108.0, WOOL), (118.0, CREAM), (130.0, WOOL)];
    forearm.extend(stripes.map(|(station, fabric)| (station, 2.0, 1.0, fabric)));
    sleeve.sew(cloth, &forearm, 6.0);
}

pub fn hoodie(mannequin: &Mannequin, cloth: &mut Cloth) {
    const FLEECE: Fabric = Fabric("hoodie", 0x8b6fc9, 1.0);
    const STRING: Fabric = Fabric("hoodie.strings", 0xfaf4e6, 0.9);
    let room = [(900.0, 31.0), (1020.0, 32.0), (1200.0, 25.0), (1400.0, 16.0)];
    let bodice = Bodice::crew(Bodice::block(mannequin, &room, |_| 0.04), 80.0);
    let sleeve = Sleeve::new(mannequin, &[(0.0, 12.0), (140.0, 20.0), (300.0, 22.0), (520.0, 17.0)], 0.12);
    let [blouse, forearm] = knitted_edges(cloth, &bodice, &sleeve, FLEECE);
    body(cloth, &bodice, &[blouse, plain_rows(962.0, FLEECE)].concat(), 4.0);
    let on = &bodice.surface;
    let pouch = [vec2(-42.0, 955.0), vec2(42.0, 955.0), vec2(26.0, 1095.0), vec2(-26.0, 1095.0)];
    cloth.patch(on, pouch, [-1.0, 9.0], 0.84, FLEECE);
    hood(cloth, &bodice, FLEECE);

    let top = bodice.neckline(11.0);
    let string =
        [(8.0, 3.2), (40.0, 3.2), (80.0, 3.2), (118.0, 3.2), (122.0, 5.0), (140.0, 4.5), (143.0, 0.0)];
    let string = string.map(|(down, radius)| (on.off(12.0 - 0.02 * down, top - down, 6.0), radius));
    cloth.pair(Region::Trunk).cord(&string, 5, on.off(11.0, top - 80.0, -200.0), STRING);
    sleeve.sew(cloth, &forearm, 8.0);
}

/// Thrown back: a roll that crosses at the throat, and swells to a bag between the shoulder blades.
fn hood(cloth: &mut Cloth, bodice: &Bodice, fabric: Fabric) {
    let angles = round(28);
    let point = |column: usize, row: usize| -> (Vec3, f32) {
        let angle = angles[column];
        let size = lerp(0.25, 1.0, smoothstep(-10.0, 110.0, left(angle)));
        let fall = 46.0 * size + 120.0 * smoothstep(105.0, 195.0, left(angle));
        let lying = |share: f32, lift: f32| {
            bodice.surface.off(angle, bodice.station(angle, NECK) - fall * share, lift * size)
        };
        match row {
            0 => (lying(0.96, -2.0), 0.35),
            1 => (lying(1.0, 14.0), 0.85),
            2 => (lying(0.8, 30.0), 1.0),
            3 => (lying(0.45, 38.0), 1.0),
            4 => (lying(0.2, 36.0), 0.7),
            5 => (lying(0.12, 46.0), 1.0),
            6 => (bodice.collar(angle, 44.0 * size, 10.0 * size), 1.0),
            7 => (bodice.collar(angle, 32.0 * size, -3.0), 0.75),
            _ => (bodice.collar(angle, 0.0, -16.0), 0.3),
        }
    };
    cloth.single(Region::Trunk).sheet([angles.len(), 9], point, |_, _| Some(fabric));
}
