//! What hair is made of: a cap over the scalp, and locks combed across it. All in head space.

use akimbo_core::rig::smoothstep;
use glam::{Vec3, vec3};

use super::block::Block;
use super::bodice::left;
use super::cloth::{Cloth, Fabric, round, scatter};
use super::mannequin::{Mannequin, Region};
use super::trims::bezier;
use crate::math::{bell, cos, curve, lerp, sin};

pub const HAIR: Fabric = Fabric("hair", 0x5a3825, 0.55);
/// The middle of the dome of the skull.
pub const DOME: Vec3 = vec3(0.0, 20.0, -4.0);
/// The drop at which hair stops growing, by the angle from the nose.
pub const HAIRLINE: [(f32, f32); 9] = [
    (0., 60.),
    (35., 60.),
    (55., 72.),
    (72., 96.),
    (84., 90.),
    (100., 90.),
    (120., 116.),
    (145., 134.),
    (180., 138.),
];

/// The head without its ears and nose.
pub fn skull(mannequin: &Mannequin) -> Block {
    let is_ear = |at: Vec3| at.y < 30.0 && at.x.abs() > 76.0 + 0.22 * at.y.min(0.0);
    Block::new(mannequin, Region::Head, [-100.0, 140.0], |at| !is_ear(at) && (at.y > 10.0 || at.z < 84.0))
}

/// A place near the head: degrees round from the nose, and a drop from the top. The drop is in degrees as
/// far as 90, just above the ears, and goes on straight down from there, with the chin at about 170.
pub fn place(angle: f32, drop: f32) -> Vec3 {
    let (dome, below) = (drop.min(90.0), (drop - 90.0).max(0.0));
    DOME + vec3(sin(angle) * sin(dome), cos(dome), cos(angle) * sin(dome)) * 92.0 - Vec3::Y * 1.6 * below
}

/// A clump of hair: a flat lens that swells from its root and comes to a point.
#[derive(Clone, Copy)]
pub struct HairLock {
    pub width: f32,
    pub thickness: f32,
    /// Off the scalp at the root, in the middle and at the tip.
    pub lift: [f32; 3],
    /// The share of its length over which it narrows to the tip.
    pub point: f32,
}

/// The form that a style is combed over.
pub struct Scalp(pub Block);

impl Scalp {
    /// The point over a place, `lift` off the form.
    pub fn over(&self, place: Vec3, lift: f32) -> Vec3 {
        let from = DOME.with_y(place.y.min(DOME.y));
        let direction = (place - from).normalize();
        self.0.cast(from, direction) + direction * lift
    }

    /// Dark hair that shows between the locks, down to the drop that `edge` gives. Its rim turns in by `depth`,
    /// and closes inside the head: an open cap would seem to enclose the space before the face.
    pub fn cap(&self, cloth: &mut Cloth, edge: &[(f32, f32)], depth: f32) {
        const SHARES: [f32; 9] = [1.0, 0.97, 0.85, 0.7, 0.56, 0.42, 0.28, 0.14, 0.0];
        let angles = round(30);
        let point = |column: usize, row: usize| {
            let Some(row) = row.checked_sub(1) else { return (DOME, 0.2) };
            let drop = curve(edge, left(angles[column])) * SHARES[row];
            (self.over(place(angles[column], drop), if row == 0 { -depth } else { 0.0 }), 0.5)
        };
        cloth.single(Region::Head).sheet([angles.len(), SHARES.len() + 1], point, |_, _| Some(HAIR));
    }

    /// Combs a lock along the Bézier curve through these places. `seed` varies its tone.
    pub fn comb(&self, cloth: &mut Cloth, path: &[Vec3], lock: HairLock, seed: usize) {
        let length: f32 = path.windows(2).map(|ends| ends[0].distance(ends[1])).sum();
        self.comb_out(cloth, path, lock, seed, (length / 20.0).clamp(6.0, 13.0) as usize + 1, |at| at);
    }

    /// The same with this many `rings`, for hair that leaves the form: `fall` says where each point goes.
    pub fn comb_out(
        &self,
        cloth: &mut Cloth,
        path: &[Vec3],
        lock: HairLock,
        seed: usize,
        rings: usize,
        fall: impl Fn(Vec3) -> Vec3,
    ) {
        /// Over the lock: across it, up from its base, and the shade.
        const LENS: [(f32, f32, f32); 5] = [
            (-1.0, -0.15, 0.42),
            (-0.62, 0.62, 0.88),
            (0.0, 1.0, 1.0),
            (0.62, 0.62, 0.88),
            (1.0, -0.15, 0.42),
        ];
        let point = |column: usize, row: usize| {
            // Rings crowd toward the tip, to round it.
            let (even, (across, up, shade)) = (row as f32 / (rings - 1) as f32, LENS[column]);
            let share = even + 0.6 * even * even * (1.0 - even);
            let at = bezier(path, share);
            let along = bezier(path, share + 0.01) - at;
            let right = along.cross(self.over(at, 1.0) - self.over(at, 0.0)).normalize();
            let tip = ((1.0 - share) / lock.point).min(1.0);
            let size = lerp(0.45, 1.0, smoothstep(0.0, 0.35, share)) * tip * (2.0 - tip);
            let lift = curve(&[(0.0, lock.lift[0]), (0.5, lock.lift[1]), (1.0, lock.lift[2])], share);
            let body = lock.thickness * size * smoothstep(-0.03, 0.15, share);
            let at = self.over(at + right * across * size * lock.width / 2.0, lift + up * body);
            let sheen = 0.8 + 0.2 * bell((at.y - 88.0) / 55.0);
            (fall(at), shade * sheen * (0.93 + 0.09 * scatter(seed)))
        };
        cloth.sheet([LENS.len(), rings], point, |_, _| Some(HAIR));
        // The underside makes it a solid. It has vertices of its own, which keeps the edges crisp.
        let under = |column: usize, row: usize| {
            (point((1 - column) * (LENS.len() - 1), row).0.move_towards(DOME, 0.3), 0.4)
        };
        cloth.sheet([2, rings], under, |_, _| Some(HAIR));
    }
}

/// `count` even steps from one value to another, each with its index.
pub fn steps(from: f32, to: f32, count: usize) -> impl Iterator<Item = (usize, f32)> {
    (0..count).map(move |index| (index, lerp(from, to, index as f32 / (count - 1) as f32)))
}

/// The form for hair that falls straight from the widest of the head, down to this height.
pub fn curtain(mannequin: &Mannequin, lowest: f32) -> Scalp {
    let is_wanted = |at: Vec3| at.y > 10.0 || at.z < 70.0;
    let head = Block::new(mannequin, Region::Head, [lowest, 140.0], is_wanted);
    Scalp(head.eased(|y| lerp(3.0, 8.0, smoothstep(60.0, 120.0, y))).hung(|_| 0.0).taut(60.0))
}
