//! A track top, leggings, running shorts and running shoes.

use akimbo_core::rig::smoothstep;
use glam::{Vec2, vec2};

use super::bodice::{Bodice, Sleeve, left, plain_rows};
use super::cloth::{Cloth, Fabric, round, rows_of};
use super::last::{ShoeLast, collar, vamp};
use super::legs::{Legs, SIDE, WAIST};
use super::mannequin::{Mannequin, Region};
use super::tops::knitted_edges;
use super::trims::{CREASE, line};
use crate::math::{bell, lerp};

const WHITE: u32 = 0xf7f3ea;
const INK: u32 = 0x232a3d;

pub fn track_top(mannequin: &Mannequin, cloth: &mut Cloth) {
    const NYLON: Fabric = Fabric("track-top", 0xd8463e, 0.6);
    const STRIPE: Fabric = Fabric("track-top.stripe", WHITE, 0.6);
    const TRIM: Fabric = Fabric("track-top.trim", INK, 0.7);
    let room = [(900.0, 27.0), (1200.0, 17.0), (1400.0, 12.0)];
    let bodice = Bodice::crew(Bodice::block(mannequin, &room, |_| 0.1), 76.0);
    let sleeve = Sleeve::new(mannequin, &[(0.0, 12.0), (300.0, 16.0), (520.0, 13.0)], 0.08);
    let [mut blouse, mut forearm] = knitted_edges(cloth, &bodice, &sleeve, TRIM);
    blouse.iter_mut().chain(&mut forearm).for_each(|row| row.3 = NYLON);

    // The rows of the chest dip to the zip, which makes a chevron of two of them.
    let rows = [blouse, plain_rows(962.0, NYLON)].concat();
    let place = |angle: f32, station: f32, lift: f32| {
        let dip = 62.0 * (1.0 - left(angle) / 67.5).max(0.0) * bell((station - 1250.0) / 240.0);
        bodice.off(angle, station - dip, lift)
    };
    let chevron = |_, station: f32| match station {
        1200.0..1239.0 => Some(TRIM),
        1239.0..1279.0 => Some(STRIPE),
        _ => None,
    };
    cloth.single(Region::Trunk).striped_tube(&round(32), &rows, place, chevron);
    let stand = [(-8.0, 7.0, CREASE), (2.0, 5.0, 1.0), (34.0, 2.0, 1.0), (37.0, -2.0, 1.0), (0.0, -9.0, 0.3)];
    cloth.tube(&round(28), &rows_of(TRIM, &stand), |angle, up, out| {
        bodice.collar(angle, up * lerp(0.3, 1.0, smoothstep(0.0, 45.0, left(angle))), out)
    });
    let (on, top) = (&bodice.surface, bodice.neckline(0.0));
    let over = |place: Vec2, lift| on.off(0.0, place.y, lift + 2.5 - 4.0 * smoothstep(945.0, 925.0, place.y));
    cloth.zip(&line(vec2(0.0, 892.0), vec2(0.0, top), 20), 11.0, [TRIM, STRIPE], over);
    cloth.zip_pull(on, top - 14.0, 7.0, STRIPE);

    let angles =
        [0., 24., 48., 72., 84., 96., 108., 132., 156., 180., 205., 230., 256., 282., 308., 334., 0.];
    let tapes = |column, station| ([3, 5].contains(&column) && station < 500.0).then_some(STRIPE);
    sleeve.sew_striped(cloth, &angles, &forearm, 5.0, tapes);
}

pub fn leggings(mannequin: &Mannequin, cloth: &mut Cloth) {
    const JERSEY: Fabric = Fabric("leggings", 0x39364f, 0.62);
    const STRIPE: Fabric = Fabric("leggings.stripe", 0xb9bfd0, 0.62);
    let legs =
        Legs { creases: 0.0, ..Legs::new(mannequin, &[(100.0, 4.0), (700.0, 4.5), (WAIST, 6.0)], 0.5) };
    let cuff =
        [(128.0, -4.0, 0.4), (124.0, 0.8, 0.85), (140.0, 0.8, 0.85), (142.0, 0.0, 0.6), (147.0, 0.0, 1.0)];
    let stripe = |column, station| (column == SIDE && station > 145.0).then_some(STRIPE);
    legs.sew(cloth, &rows_of(JERSEY, &cuff), JERSEY, stripe);
}

pub fn shorts(mannequin: &Mannequin, cloth: &mut Cloth) {
    const NYLON: Fabric = Fabric("running-shorts", 0x2f6fc0, 0.6);
    const TRIM: Fabric = Fabric("running-shorts.trim", WHITE, 0.6);
    let legs = Legs::new(mannequin, &[(640.0, 18.0), (880.0, 11.0), (WAIST, 9.0)], 0.02);
    let binding = rows_of(TRIM, &[(654.0, -15.0, 0.3), (644.0, 0.0, 0.9), (647.0, 2.0, 1.0)]);
    let hem = [binding, rows_of(NYLON, &[(659.0, 1.5, 0.8), (664.0, 0.0, 1.0)])].concat();
    legs.sew(cloth, &hem, NYLON, |column, _| (column == SIDE).then_some(TRIM));
    legs.drawstring(cloth, TRIM);
}

pub fn shoes(mannequin: &Mannequin, cloth: &mut Cloth) {
    const MESH: Fabric = Fabric("running-shoes", 0x27b3a4, 0.8);
    const FOAM: Fabric = Fabric("running-shoes.soles", WHITE, 0.75);
    const TRIM: Fabric = Fabric("running-shoes.trim", INK, 0.6);
    let opening = &[(0.0, 96.0), (40.0, 88.0), (90.0, 70.0), (140.0, 80.0), (180.0, 94.0)];
    let last = ShoeLast::new(mannequin, &[(20.0, 9.0), (60.0, 8.0), (90.0, 6.0)], opening).round_toed();
    let foam = rows_of(FOAM, &[(5.0, 7.0, 0.85), (13.0, 9.0, 1.0), (24.0, 5.0, 1.0), (25.0, -14.0, 0.7)]);
    last.sole(cloth, &[vec![(0.0, 6.0, 1.0, TRIM)], foam].concat());
    last.upper(cloth, &[&vamp(MESH)[..], &collar(5.0, TRIM)].concat(), |angle, _| {
        (angle > 144.0).then_some(TRIM)
    });
    for side in [1.0, -1.0] {
        for from in [62.0, 84.0] {
            let place = |share: Vec2| vec2(side * share.x, last.station(side * share.x, share.y));
            let flash: Vec<Vec2> =
                line(vec2(from, 0.12), vec2(from - 4.0, 0.8), 4).into_iter().map(place).collect();
            cloth.tape(&last.surface, &flash, [9.0, 1.2], 1.0, FOAM);
        }
    }
    last.laces(cloth, [0.46, 0.86], 5, TRIM, FOAM);
}
