//! Five hair styles.

use akimbo_core::rig::smoothstep;
use glam::{Vec3, vec3};

use super::block::Block;
use super::bodice::left;
use super::cloth::{Cloth, Fabric, round, scatter};
use super::mannequin::{Mannequin, Region};
use super::scalp::{DOME, HAIR, HAIRLINE, HairLock, Scalp, place, skull};
use super::trims::bezier;
use crate::math::{atan2, cos, curve, lerp, sin};

const TIE: Fabric = Fabric("hair.tie", 0xe8564f, 0.8);

/// `count` even steps from one value to another, each with its index.
fn steps(from: f32, to: f32, count: usize) -> impl Iterator<Item = (usize, f32)> {
    (0..count).map(move |index| (index, lerp(from, to, index as f32 / (count - 1) as f32)))
}

/// Parted on the left and swept over the brow, short at the back and sides.
pub fn short(mannequin: &Mannequin, cloth: &mut Cloth) {
    let scalp = Scalp(skull(mannequin).eased(|y| lerp(2.0, 6.0, smoothstep(0.0, 90.0, y))).taut(8.0));
    scalp.cap(cloth, &HAIRLINE, 5.0);
    let side = HairLock { width: 40.0, thickness: 7.0, lift: [0.0, 1.0, 1.0], point: 0.55 };
    for (index, angle) in steps(112.0, 248.0, 8) {
        let end = curve(&HAIRLINE, left(angle)) + 6.0 + 3.0 * scatter(index);
        let path = [place(angle, 62.0), place(angle, 100.0), place(lerp(angle, 180.0, 0.15), end)];
        scalp.comb(cloth, &path, side, index);
    }
    let crown = HairLock { width: 48.0, thickness: 10.0, lift: [1.0, 5.0, 6.0], point: 0.55 };
    for (index, angle) in steps(105.0, 255.0, 7) {
        let path =
            [place(160.0, 26.0), place(angle - 8.0, 52.0), place(angle + 4.0, 92.0 + 6.0 * scatter(index))];
        scalp.comb(cloth, &path, crown, 20 + index);
    }
    for sign in [1.0, -1.0] {
        let path = [place(sign * 62.0, 55.0), place(sign * 72.0, 80.0), place(sign * 74.0, 108.0)];
        let lock = HairLock { width: 28.0, ..side };
        scalp.comb(cloth, &path, lock, 30);
    }
    let parting = |share: f32| place(30.0, 58.0).lerp(place(150.0, 30.0), share);
    for (index, share) in steps(0.0, 0.8, 4) {
        let angle = lerp(52.0, 105.0, share);
        let path = [parting(share), place(angle, 62.0), place(angle + 24.0, 88.0)];
        let lock = HairLock { width: 42.0, ..crown };
        scalp.comb(cloth, &path, lock, 40 + index);
    }
    for (index, share) in steps(0.1, 1.0, 5) {
        let angle = lerp(-58.0, -118.0, share);
        let path = [
            parting(share),
            place(lerp(-5.0, -130.0, share), lerp(34.0, 18.0, share)),
            place(angle, 52.0),
            place(angle - 14.0, 84.0),
        ];
        let lock = HairLock { width: 50.0, thickness: 13.0, lift: [0.0, 9.0, 7.0], point: 0.5 };
        scalp.comb(cloth, &path, lock, 50 + index);
    }
    for (index, (angle, drop)) in [(-56.0, 76.0), (-34.0, 74.0), (-10.0, 71.0)].into_iter().enumerate() {
        let path = [
            parting(0.1 - 0.04 * index as f32),
            place(angle * 0.2 + 12.0, 40.0 + 6.0 * index as f32),
            place(angle, drop),
        ];
        let lock = HairLock {
            width: 42.0,
            thickness: 14.0,
            lift: [0.0, 13.0 - 2.0 * index as f32, 6.0],
            point: 0.6,
        };
        scalp.comb(cloth, &path, lock, 60 + index);
    }
}

/// Cut at the jaw and turned under, with a full fringe.
pub fn bob(mannequin: &Mannequin, cloth: &mut Cloth) {
    let head = Block::new(mannequin, Region::Head, [-40.0, 140.0], |at| at.y > 10.0 || at.z < 70.0);
    let scalp = Scalp(head.eased(|y| lerp(3.0, 8.0, smoothstep(60.0, 120.0, y))).hung(|_| 0.0).taut(60.0));
    let edge = [(0.0, 62.0), (40.0, 66.0), (56.0, 100.0), (68.0, 150.0), (100.0, 156.0), (180.0, 152.0)];
    scalp.cap(cloth, &edge, 12.0);
    let fringe = HairLock { width: 42.0, thickness: 8.0, lift: [0.0, 5.0, 0.0], point: 0.2 };
    for (index, angle) in steps(-40.0, 40.0, 6) {
        let end = place(angle, 77.0 + 0.12 * angle.abs() + 2.0 * scatter(index));
        scalp.comb(cloth, &[place(angle * 0.3, 14.0), place(angle, 42.0), end], fringe, index);
    }
    for sign in [1.0, -1.0] {
        for (index, angle) in steps(62.0, 172.0, 8) {
            let seed = 10 + index + if sign > 0.0 { 0 } else { 20 };
            let root = place(0.0, 36.0).lerp(place(180.0, 30.0), smoothstep(50.0, 175.0, angle));
            let end = place(
                sign * (angle - 7.0 * smoothstep(120.0, 60.0, angle)),
                lerp(166.0, 158.0, angle / 180.0) + 2.0 * scatter(seed),
            );
            let path = [root, place(sign * (angle - 4.0), 52.0), place(sign * (angle + 3.0), 92.0), end];
            let lift = [5.0, 6.0 + 3.0 * (index % 2) as f32, -3.0];
            scalp.comb(cloth, &path, HairLock { width: 46.0, thickness: 12.0, lift, point: 0.12 }, seed);
        }
    }
}

/// Draws the hair back from the hairline to a knot at this drop, and returns the scalp.
fn gathered(mannequin: &Mannequin, cloth: &mut Cloth, drop: f32) -> Scalp {
    let scalp = Scalp(skull(mannequin).eased(|_| 4.0).taut(8.0));
    scalp.cap(cloth, &HAIRLINE, 5.0);
    let knot = place(180.0, drop);
    cloth.pair(Region::Head);
    for (index, angle) in [5.0, 22.0, 40.0, 58.0, 74.0, 104.0, 128.0, 150.0, 170.0].into_iter().enumerate() {
        let root = place(angle, curve(&HAIRLINE, angle) - 1.0);
        let over =
            place(lerp(angle, 180.0, 0.5), lerp(10.0, lerp(80.0, drop, 0.3), smoothstep(-10.0, 90.0, angle)));
        let path = if angle < 90.0 { vec![root, root.lerp(over, 0.6), over, knot] } else { vec![root, knot] };
        let volume = 6.0 * smoothstep(90.0, 20.0, angle);
        let lock = HairLock { width: 42.0, thickness: 9.0, lift: [-5.0, 1.5 + volume, 2.0], point: 0.25 };
        scalp.comb(cloth, &path, lock, index);
    }
    cloth.single(Region::Head);
    scalp
}

fn tie(cloth: &mut Cloth, centre: Vec3, axis: Vec3) {
    let profile =
        [(0.8, -0.3, 0.5, TIE), (1.1, -0.18, 0.9, TIE), (1.1, 0.18, 1.0, TIE), (0.8, 0.3, 0.6, TIE)];
    cloth.boss(centre, axis, 12, &profile);
}

/// Tied low enough to come out under a hat, with a fringe swept to one side.
pub fn ponytail(mannequin: &Mannequin, cloth: &mut Cloth) {
    const KNOT: f32 = 117.0;
    let scalp = gathered(mannequin, cloth, KNOT);
    let sweep = HairLock { width: 40.0, thickness: 10.0, lift: [3.0, 10.0, 2.0], point: 0.55 };
    for (index, (angle, drop)) in
        [(70.0, 150.0_f32), (54.0, 84.0), (28.0, 76.0), (-68.0, 148.0), (-48.0, 80.0)].into_iter().enumerate()
    {
        let path = [
            place(-22.0, 40.0),
            place(angle * 0.55 - 10.0, 56.0),
            place(angle * 0.9, drop.min(72.0)),
            place(angle, drop),
        ];
        let lock = HairLock { width: if drop > 100.0 { 32.0 } else { 40.0 }, ..sweep };
        scalp.comb(cloth, &path, lock, 20 + index);
    }
    let knot = scalp.over(place(180.0, KNOT), 0.0);
    tie(cloth, knot + vec3(0.0, 0.0, -17.0), vec3(0.0, 1.0, -25.0));
    let spine = [
        Vec3::ZERO,
        vec3(0.0, 14.0, -90.0),
        vec3(0.0, -70.0, -84.0),
        vec3(0.0, -110.0, -46.0),
        vec3(0.0, -170.0, -72.0),
    ];
    for strand in 0..6 {
        let length = 0.9 + 0.1 * scatter(strand);
        let ring = |(_, share): (usize, f32)| {
            let (at, angle) = (bezier(&spine, share * length), 60.0 * strand as f32 + 50.0 * share);
            let along = (bezier(&spine, share * length + 0.01) - at).normalize();
            let full = curve(&[(0.0, 0.4), (0.1, 0.5), (0.4, 1.0), (0.75, 0.7), (1.0, 0.0)], share);
            let out = Vec3::X * cos(angle) + along.cross(Vec3::X) * sin(angle);
            (knot + at + out * (4.0 + 19.0 * full), 20.0 * full)
        };
        let path: Vec<_> = steps(0.0, 1.0, 10).map(ring).collect();
        cloth.cord(&path, 6, knot + vec3(0.0, -70.0, -40.0), HAIR);
    }
}

/// A coil on the crown, and a loose strand before each ear.
pub fn bun(mannequin: &Mannequin, cloth: &mut Cloth) {
    const KNOT: f32 = 36.0;
    let scalp = gathered(mannequin, cloth, KNOT);
    let knot = scalp.over(place(180.0, KNOT), 4.0);
    let up = scalp.over(place(180.0, KNOT), 5.0) - knot;
    tie(cloth, knot + up * 6.0, up * 33.0);
    let middle = knot + up * 38.0;
    for strand in 0..8 {
        let ring = |(_, share): (usize, f32)| {
            let (around, rise) = (45.0 * strand as f32 + 110.0 * share, lerp(-70.0, 100.0, share));
            let out = Vec3::X * cos(around) + up.cross(Vec3::X) * sin(around);
            (middle + out * 36.0 * cos(rise) + up * 21.0 * sin(rise), 10.0 + 7.0 * cos(rise))
        };
        cloth.cord(&steps(0.0, 1.0, 10).map(ring).collect::<Vec<_>>(), 6, middle, HAIR);
    }
    let path = [place(40.0, 50.0), place(62.0, 64.0), place(72.0, 96.0), place(64.0, 134.0)];
    let lock = HairLock { width: 26.0, thickness: 8.0, lift: [2.0, 5.0, 3.0], point: 0.7 };
    scalp.comb(cloth.pair(Region::Head), &path, lock, 30);
}

/// A round mass of tight curls.
pub fn curls(mannequin: &Mannequin, cloth: &mut Cloth) {
    const COUNT: usize = 130;
    const GOLDEN_ANGLE: f32 = 137.508;
    let scalp = Scalp(skull(mannequin).eased(|_| 3.0).taut(8.0));
    let depth = |angle: f32, drop: f32| 30.0 * smoothstep(-8.0, 34.0, curve(&HAIRLINE, left(angle)) - drop);
    let angles = round(20);
    let mass = |column: usize, row: usize| {
        let Some(row) = row.checked_sub(1) else { return (DOME, 0.2) };
        let drop = curve(&HAIRLINE, left(angles[column])) * (1.0 - row as f32 / 7.0);
        (scalp.over(place(angles[column], drop), depth(angles[column], drop) - 4.0), 0.4)
    };
    cloth.single(Region::Head).sheet([angles.len(), 9], mass, |_, _| Some(HAIR));
    for index in 0..COUNT {
        let height = 1.0 - 1.8 * (index as f32 + 0.5) / COUNT as f32;
        let drop =
            if height > 0.0 { atan2((1.0 - height * height).sqrt(), height) } else { 90.0 - 57.0 * height };
        let angle = GOLDEN_ANGLE * index as f32;
        if drop < curve(&HAIRLINE, left(angle)) - lerp(-2.0, 6.0, smoothstep(50.0, 75.0, left(angle))) {
            let at = |lift: f32| scalp.over(place(angle, drop), depth(angle, drop) - 4.0 + lift);
            let (size, tone) = (
                17.0 + 0.25 * depth(angle, drop) + 2.5 * scatter(index),
                0.92 + 0.08 * scatter(index + COUNT),
            );
            let profile = [
                (0.0, -0.8, 0.3, HAIR),
                (0.9, -0.45, 0.3, HAIR),
                (0.95, 0.2, 0.65 * tone, HAIR),
                (0.58, 0.66, 0.95 * tone, HAIR),
                (0.0, 0.8, tone, HAIR),
            ];
            cloth.boss(at(0.0), at(size) - at(0.0), 7, &profile);
        }
    }
}
