//! Hair that stays close to the head.

use akimbo_core::rig::smoothstep;

use super::bodice::left;
use super::cloth::{Cloth, round, scatter};
use super::mannequin::{Mannequin, Region};
use super::scalp::{DOME, HAIR, HAIRLINE, HairLock, Scalp, curtain, place, skull, steps};
use crate::math::{atan2, curve, lerp};

const CROWN: HairLock = HairLock { width: 48.0, thickness: 10.0, lift: [1.0, 5.0, 6.0], point: 0.55 };

/// Cuts all but the top short, and returns the scalp.
fn back_and_sides(mannequin: &Mannequin, cloth: &mut Cloth) -> Scalp {
    let scalp = Scalp(skull(mannequin).eased(|y| lerp(2.0, 6.0, smoothstep(0.0, 90.0, y))).taut(8.0));
    scalp.cap(cloth, &HAIRLINE, 5.0);
    let side = HairLock { width: 40.0, thickness: 7.0, lift: [0.0, 1.0, 1.0], point: 0.55 };
    for (index, angle) in steps(112.0, 248.0, 8) {
        let end = curve(&HAIRLINE, left(angle)) + 6.0 + 3.0 * scatter(index);
        let path = [place(angle, 62.0), place(angle, 100.0), place(lerp(angle, 180.0, 0.15), end)];
        scalp.comb(cloth, &path, side, index);
    }
    for (index, angle) in steps(105.0, 255.0, 7) {
        let path =
            [place(160.0, 26.0), place(angle - 8.0, 52.0), place(angle + 4.0, 92.0 + 6.0 * scatter(index))];
        scalp.comb(cloth, &path, CROWN, 20 + index);
    }
    for sign in [1.0, -1.0] {
        let path = [place(sign * 62.0, 55.0), place(sign * 72.0, 80.0), place(sign * 74.0, 108.0)];
        let lock = HairLock { width: 28.0, ..side };
        scalp.comb(cloth, &path, lock, 30);
    }
    scalp
}

/// Parted on the left and swept over the brow, short at the back and sides.
pub fn short(mannequin: &Mannequin, cloth: &mut Cloth) {
    let scalp = back_and_sides(mannequin, cloth);
    let parting = |share: f32| place(30.0, 58.0).lerp(place(150.0, 30.0), share);
    for (index, share) in steps(0.0, 0.8, 4) {
        let angle = lerp(52.0, 105.0, share);
        let path = [parting(share), place(angle, 62.0), place(angle + 24.0, 88.0)];
        let lock = HairLock { width: 42.0, ..CROWN };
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

/// Brushed up off the brow and back over the crown.
pub fn quiff(mannequin: &Mannequin, cloth: &mut Cloth) {
    let scalp = back_and_sides(mannequin, cloth);
    cloth.pair(Region::Head);
    for (index, drop) in [50.0, 66.0, 80.0].into_iter().enumerate() {
        let path = [place(20.0 + 0.55 * drop, drop + 6.0), place(90.0, drop - 6.0), place(132.0, drop + 6.0)];
        scalp.comb(cloth, &path, HairLock { width: 38.0, lift: [-2.0, 4.0, 5.0], ..CROWN }, 40 + index);
    }
    cloth.single(Region::Head);
    for (index, across) in steps(-1.0, 1.0, 5) {
        let path = [
            place(50.0 * across, 34.0),
            place(90.0 * across.signum(), 34.0 * across.abs()),
            place(180.0 - 42.0 * across, 44.0),
        ];
        scalp.comb(cloth, &path, HairLock { lift: [4.0, 9.0, 8.0], ..CROWN }, 50 + index);
    }
    for (index, angle) in steps(-40.0, 40.0, 6) {
        let height = 30.0 - 0.3 * (angle - 8.0).abs() + 2.0 * scatter(index);
        let path = [
            place(angle, 63.0),
            place(angle, 56.0),
            place(angle - 8.0, 42.0),
            place(1.7 * angle - 30.0, 20.0),
        ];
        let lock =
            HairLock { width: 40.0, thickness: 15.0, lift: [-4.0, 0.8 * height, 0.6 * height], point: 0.5 };
        scalp.comb(cloth, &path, lock, 60 + index);
    }
}

pub fn fringe(scalp: &Scalp, cloth: &mut Cloth) {
    let fringe = HairLock { width: 42.0, thickness: 8.0, lift: [0.0, 5.0, 0.0], point: 0.2 };
    for (index, angle) in steps(-40.0, 40.0, 6) {
        let end = place(angle, 77.0 + 0.12 * angle.abs() + 2.0 * scatter(index));
        scalp.comb(cloth, &[place(angle * 0.3, 14.0), place(angle, 42.0), end], fringe, index);
    }
}

/// Cut at the jaw and turned under, with a full fringe.
pub fn bob(mannequin: &Mannequin, cloth: &mut Cloth) {
    let scalp = curtain(mannequin, -40.0);
    let edge = [(0.0, 62.0), (40.0, 66.0), (56.0, 100.0), (68.0, 150.0), (100.0, 156.0), (180.0, 152.0)];
    scalp.cap(cloth, &edge, 12.0);
    fringe(&scalp, cloth);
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
