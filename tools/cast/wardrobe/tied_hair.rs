//! Hair that is tied up: a ponytail, a bun, bunches and braids.

use akimbo_core::rig::smoothstep;
use glam::{Vec3, vec3};

use super::cloth::{Cloth, Fabric, scatter};
use super::hair::fringe;
use super::mannequin::{Mannequin, Region};
use super::scalp::{HAIR, HAIRLINE, HairLock, Scalp, place, skull, steps};
use super::trims::bezier;
use crate::math::{cos, curve, lerp, sin};

const TIE: Fabric = Fabric("hair.tie", 0xe8564f, 0.8);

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

/// Six strands that twist along a curve from the `knot`, which lies in an upright plane.
fn tail(cloth: &mut Cloth, knot: Vec3, spine: &[Vec3], size: f32) {
    let across = spine[1].cross(Vec3::Y).normalize();
    for strand in 0..6 {
        let length = 0.9 + 0.1 * scatter(strand);
        let ring = |(_, share): (usize, f32)| {
            let (at, angle) = (bezier(spine, share * length), 60.0 * strand as f32 + 50.0 * share);
            let along = (bezier(spine, share * length + 0.01) - at).normalize();
            let full = curve(&[(0.0, 0.4), (0.1, 0.5), (0.4, 1.0), (0.75, 0.7), (1.0, 0.0)], share);
            let out = across * cos(angle) + along.cross(across) * sin(angle);
            (knot + at + out * (4.0 + 19.0 * full) * size, 20.0 * full * size)
        };
        let path: Vec<_> = steps(0.0, 1.0, 16).map(ring).collect();
        cloth.cord(&path, 6, knot + bezier(spine, 0.6) * vec3(0.6, 1.0, 0.6), HAIR);
    }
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
    tail(cloth, knot, &spine, 1.0);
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

/// Parts the hair down the middle and draws each half to a `knot`. What follows is cut for both sides.
fn parted(mannequin: &Mannequin, cloth: &mut Cloth, knot: Vec3) -> Scalp {
    let scalp = Scalp(skull(mannequin).eased(|_| 4.0).taut(8.0));
    scalp.cap(cloth, &HAIRLINE, 5.0);
    cloth.pair(Region::Head);
    let ways = [
        [(1.0, 56.0), (50.0, 62.0), (84.0, 76.0)],
        [(1.0, 38.0), (58.0, 44.0), (100.0, 64.0)],
        [(2.0, 18.0), (80.0, 30.0), (110.0, 58.0)],
        [(170.0, 3.0), (115.0, 28.0), (122.0, 60.0)],
        [(178.0, 24.0), (145.0, 40.0), (132.0, 70.0)],
        [(179.0, 46.0), (158.0, 58.0), (140.0, 82.0)],
        [(179.0, 70.0), (162.0, 78.0), (144.0, 94.0)],
        [(179.0, 94.0), (164.0, 98.0), (146.0, 106.0)],
        [(179.0, 122.0), (164.0, 124.0), (146.0, 120.0)],
    ];
    for (index, way) in ways.into_iter().enumerate() {
        let path: Vec<Vec3> = way.map(|(angle, drop)| place(angle, drop)).into_iter().chain([knot]).collect();
        let lock = HairLock { width: 46.0, thickness: 10.0, lift: [0.0, 3.0, 2.0], point: 0.25 };
        scalp.comb(cloth, &path, lock, index);
    }
    scalp
}

/// A tail behind each ear, low enough to come out under a hat, and a full fringe.
pub fn bunches(mannequin: &Mannequin, cloth: &mut Cloth) {
    let knot = place(124.0, 122.0);
    let scalp = parted(mannequin, cloth, knot);
    let (knot, out) = (scalp.over(knot, 2.0), vec3(0.88, 0.0, -0.475));
    tie(cloth, knot + out * 13.0, out * 20.0);
    let spine = [(0.0, 0.0), (56.0, -4.0), (56.0, -56.0), (38.0, -84.0), (54.0, -120.0)];
    tail(cloth, knot, &spine.map(|(far, up)| out * far + Vec3::Y * up), 0.82);
    fringe(&Scalp(scalp.0.eased(|_| 5.0)), cloth.single(Region::Head));
}

/// Two plaits that come forward over the shoulders.
pub fn braids(mannequin: &Mannequin, cloth: &mut Cloth) {
    /// The share of the way at which they are tied.
    const TIED: f32 = 0.84;
    let knot = place(122.0, 122.0);
    let knot = parted(mannequin, cloth, knot).over(knot, 2.0);
    let spine = [
        knot + vec3(-6.0, 16.0, -4.0),
        vec3(98.0, -96.0, -30.0),
        vec3(92.0, -118.0, 96.0),
        vec3(84.0, -262.0, 112.0),
    ];
    let along = |share: f32| (bezier(&spine, share + 0.01) - bezier(&spine, share)).normalize();
    for strand in 0..3 {
        // Each strand runs in a figure of eight, a third of a turn behind the last.
        let ring = |(_, share): (usize, f32)| {
            let phase = 1500.0 * share + 120.0 * strand as f32;
            let across = vec3(1.0, 0.0, -0.5).reject_from(along(share)).normalize();
            let weave = across * 11.0 * sin(phase) + along(share).cross(across) * 6.0 * sin(2.0 * phase);
            let size = curve(&[(0.0, 1.1), (0.6, 0.95), (TIED, 0.6), (0.92, 0.9), (1.0, 0.0)], share);
            (bezier(&spine, share) + weave * size * smoothstep(1.1, 0.7, share), 10.5 * size)
        };
        cloth.cord(&steps(0.0, 1.0, 38).map(ring).collect::<Vec<_>>(), 5, vec3(0.0, -260.0, -60.0), HAIR);
    }
    tie(cloth, bezier(&spine, TIED), along(TIED) * 13.0);
}
