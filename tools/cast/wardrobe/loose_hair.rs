//! Hair that hangs loose below the jaw. Its rings are under 3 cm apart, so that it can bend.

use akimbo_core::rig::smoothstep;
use glam::{Vec3, vec3};

use super::cloth::{Cloth, scatter};
use super::mannequin::{Mannequin, Region};
use super::scalp::{DOME, HAIR, HAIRLINE, HairLock, Scalp, curtain, place, skull, steps};
use super::trims::bezier;
use crate::math::{lerp, sin};

/// A slow wave that grows toward the ends.
fn waved(at: Vec3) -> Vec3 {
    at + vec3(at.x / 80.0, 0.0, -0.5) * 5.0 * sin(2.6 * at.y) * smoothstep(0.0, -120.0, at.y)
}

/// Parted in the middle. Most falls to the shoulder blades, and two locks a side to the collarbones.
pub fn long(mannequin: &Mannequin, cloth: &mut Cloth) {
    let scalp = curtain(mannequin, -300.0);
    let edge = [(0.0, 58.0), (36.0, 62.0), (56.0, 84.0), (72.0, 128.0), (100.0, 136.0), (180.0, 140.0)];
    scalp.cap(cloth, &edge, 12.0);
    cloth.pair(Region::Head);
    let down_the_back = |at: Vec3| {
        let clear = smoothstep(-10.0, -170.0, at.y);
        waved(at.with_z(lerp(at.z, 0.3 * at.z - 96.0, clear)))
    };
    for (index, angle) in steps(92.0, 173.0, 6) {
        let root = place(0.0, 12.0).lerp(place(180.0, 32.0), smoothstep(85.0, 175.0, angle));
        let end = lerp(232.0, 262.0, smoothstep(80.0, 175.0, angle)) + 6.0 * scatter(index);
        let path = [root, place(angle - 4.0, 62.0), place(angle, 128.0), place(angle + 3.0, end)];
        let lift = [5.0, 6.0 + 3.0 * (index % 2) as f32, 2.0];
        let lock = HairLock { width: 52.0, thickness: 13.0, lift, point: 0.22 };
        scalp.comb_out(cloth, &path, lock, index, 26, down_the_back);
    }
    let forward = |at: Vec3| waved(at + Vec3::Z * 52.0 * smoothstep(-70.0, -210.0, at.y));
    for (index, (root, angle, end)) in [(52.0, 62.0, 212.0), (32.0, 77.0, 204.0)].into_iter().enumerate() {
        let path = [
            place(1.0, root),
            place(angle - 4.0, root + 8.0),
            place(angle + 8.0, 100.0),
            place(angle - 4.0, end),
        ];
        let lock = HairLock { width: 46.0, thickness: 13.0, lift: [3.0, 7.0, 4.0], point: 0.3 };
        scalp.comb_out(cloth, &path, lock, 10 + index, 24, forward);
    }
}

/// Locs in two tiers, which fall from a middle parting to the jaw.
pub fn locs(mannequin: &Mannequin, cloth: &mut Cloth) {
    Scalp(skull(mannequin).eased(|_| 4.0).taut(8.0)).cap(cloth, &HAIRLINE, 5.0);
    let scalp = curtain(mannequin, -60.0);
    cloth.pair(Region::Head);
    let mut loc = |path: &[Vec3], lift: f32, rings: usize, seed: usize| {
        let ring = |(index, share): (usize, f32)| {
            // The last ring is the tip, close behind the one before.
            let share = (share * (rings - 1) as f32 / (rings as f32 - 1.8)).min(1.0);
            let height = lerp(-8.0, lift, smoothstep(0.0, 0.16, share)) + 9.0 * share * share * scatter(seed);
            let radius =
                if index + 1 == rings { 0.0 } else { 9.5 - 2.0 * share + scatter(31 * seed + index) };
            (scalp.over(bezier(path, share), height), radius)
        };
        cloth.cord(&steps(0.0, 1.0, rings).map(ring).collect::<Vec<_>>(), 5, DOME, HAIR);
    };
    for (index, angle) in steps(64.0, 176.0, 10) {
        let root = place(0.0, 56.0).lerp(place(180.0, 30.0), (angle - 64.0) / 112.0);
        let path = [
            root,
            place(lerp(angle - 8.0, angle, angle / 180.0), 56.0),
            place(angle, 96.0),
            place(angle, 150.0 + 9.0 * scatter(index)),
        ];
        loc(&path, 11.0, 15, index);
    }
    for (index, angle) in steps(72.0, 174.0, 8) {
        let path = [place(angle, 52.0), place(angle, 100.0), place(angle, 162.0 + 6.0 * scatter(20 + index))];
        loc(&path, 1.0, 11, 20 + index);
    }
}
