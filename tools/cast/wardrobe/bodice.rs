//! The pattern that every top is cut from: a bodice with a neckline, and set-in sleeves.
//!
//! A sleeve is a closed piece whose head is sunk in the bodice, so a raised arm uncovers more cloth
//! instead of stretching a web from the elbow to the ribs.

use akimbo_core::rig::smoothstep;
use glam::{Vec3, vec3};

use super::block::Block;
use super::cloth::{Cloth, Fabric, Row, plain, round};
use super::mannequin::{Mannequin, Region};
use super::surface::{Surface, TOP};
use crate::math::{cos, curve, lerp, sin};
use crate::skeleton::{MM, Skeleton};

/// The station of a bodice's rows that lies on the neckline, at every angle.
pub const NECK: f32 = 1480.0;
/// Of a sleeve.
pub const ELBOW: f32 = 250.0;

pub struct Bodice {
    pub surface: Surface,
    /// Above this station, rows bend to follow the neckline.
    yoke: f32,
    /// The neckline's station at each degree of the left side.
    neckline: Vec<f32>,
}

impl Bodice {
    /// `room` is the ease by height, and `taper` how fast the cloth may draw in as it falls.
    pub fn block(mannequin: &Mannequin, room: &[(f32, f32)], taper: impl Fn(f32) -> f32) -> Surface {
        let block = Block::new(mannequin, Region::Trunk, [564.0, 1480.0], |_| true);
        Surface::new(&block.eased(|y| curve(room, y)).hung(taper).taut(50.0), 1100.0)
    }

    /// The cloth ends where `is_cut_away` begins.
    pub fn new(surface: Surface, yoke: f32, is_cut_away: impl Fn(Vec3) -> bool) -> Self {
        let neckline = (0..=181).map(|angle| surface.first(angle as f32, yoke, &is_cut_away)).collect();
        Self { surface, yoke, neckline }
    }

    /// With a round neck, this far from the neck's axis at the sides.
    pub fn crew(surface: Surface, width: f32) -> Self {
        Self::new(surface, 1240.0, |at| in_neck_hole(at, width))
    }

    pub fn neckline(&self, angle: f32) -> f32 {
        let angle = left(angle);
        lerp(self.neckline[angle as usize], self.neckline[angle as usize + 1], angle.fract())
    }

    pub fn station(&self, angle: f32, row: f32) -> f32 {
        let share = (row - self.yoke) / (NECK - self.yoke);
        if share <= 0.0 { row } else { lerp(self.yoke, self.neckline(angle), share) }
    }

    pub fn off(&self, angle: f32, row: f32, lift: f32) -> Vec3 {
        self.surface.off(angle, self.station(angle, row), lift)
    }

    /// A point of a collar: so far up from the neckline, and so far out from the neck.
    pub fn collar(&self, angle: f32, up: f32, out: f32) -> Vec3 {
        let at = self.off(angle, NECK, 0.0);
        at + Vec3::Y * up + (at - neck()).with_y(0.0).normalize() * out
    }

    /// A collar that stands up and folds over, open by `gap` degrees at either side of the throat. `fall`
    /// is how far its edge lies below the neckline, by angle.
    pub fn turned_collar(
        &self,
        cloth: &mut Cloth,
        [gap, stand]: [f32; 2],
        fall: &[(f32, f32)],
        fabric: Fabric,
    ) {
        const COLUMNS: usize = 27;
        let point = |column: usize, row: usize| {
            let angle = lerp(gap, 360.0 - gap, column as f32 / (COLUMNS - 1) as f32);
            let stand = stand * lerp(0.4, 1.0, smoothstep(gap, gap + 50.0, left(angle)));
            let spread = 9.0 * smoothstep(gap + 70.0, gap, left(angle)) * (180.0 - angle).signum();
            let station = self.neckline(angle) - curve(fall, left(angle));
            let edge = |lift| self.surface.off(angle + spread, station, lift);
            let fold = self.collar(angle, stand, 2.0);
            let between = edge(8.0).midpoint(fold) + (edge(4.0) - edge(0.0));
            match row {
                0 => (edge(-1.0).lerp(fold, 0.1), 0.35),
                1 => (edge(7.0), 0.9),
                2 => (between, 1.0),
                3 => (fold, 1.0),
                4 => (self.collar(angle, stand, -4.0), 0.9),
                _ => (self.collar(angle, -4.0, -8.0), 0.4),
            }
        };
        cloth.single(Region::Trunk).sheet([COLUMNS, 6], point, |_, _| Some(fabric));
    }
}

/// How far an angle is from the front, on either side.
pub fn left(angle: f32) -> f32 {
    180.0 - (angle.rem_euclid(360.0) - 180.0).abs()
}

pub fn in_neck_hole(at: Vec3, width: f32) -> bool {
    let hole = (at - neck() - vec3(0.0, 22.0, 8.0)) / vec3(width, 1.1 * width, 1.08 * width);
    hole.with_y(hole.y.min(0.0)).length() < 1.0
}

/// Whether a point is in the V between lapels that cross at the height `meeting`, and part by `slope`.
pub fn between_lapels(at: Vec3, meeting: f32, slope: f32) -> bool {
    at.z > 0.0 && at.x.abs() < (slope * (at.y - meeting)).min(62.0)
}

fn neck() -> Vec3 {
    Skeleton::neutral().at("neck") / MM
}

/// Plain rows from `from` up to the neckline, closer together over the shoulders.
pub fn plain_rows(from: f32, fabric: Fabric) -> Vec<Row> {
    const YOKE: [f32; 9] = [1240.0, 1280.0, 1315.0, 1345.0, 1372.0, 1398.0, 1424.0, 1452.0, NECK];
    let count = ((YOKE[0] - from) / 28.0).ceil() as usize;
    let below = (0..count).map(|row| lerp(from, YOKE[0], row as f32 / count as f32));
    below.chain(YOKE).map(|station| (station, 0.0, 1.0, fabric)).collect()
}

/// Soft upright folds, from 0 to 1, that wander a little with the height.
pub fn folds(angle: f32, station: f32) -> f32 {
    0.5 + 0.32 * sin(7.0 * angle + 0.25 * station) + 0.18 * cos(4.0 * angle - 0.4 * station)
}

/// The left sleeve. Its stations run from the wrist, at 0, to about 530 at the shoulder.
pub struct Sleeve(pub Surface);

impl Sleeve {
    pub fn new(mannequin: &Mannequin, room: &[(f32, f32)], taper: f32) -> Self {
        let block = Block::new(mannequin, Region::Arm, [4.0, 600.0], |_| true);
        let hung = block.eased(|y| curve(room, y)).hung(|y| if y < 400.0 { taper } else { 9.0 });
        Self(Surface::new(&hung.taut(40.0), ELBOW))
    }

    /// Adds plain rows from the last of `rows` to the shoulder, with `creases` millimetres of folds in the
    /// crook of the elbow.
    pub fn sew(&self, cloth: &mut Cloth, rows: &[Row], creases: f32) {
        self.sew_striped(cloth, &round(16), rows, creases, plain);
    }

    pub fn sew_striped(
        &self,
        cloth: &mut Cloth,
        angles: &[f32],
        rows: &[Row],
        creases: f32,
        stripe: impl Fn(usize, f32) -> Option<Fabric>,
    ) {
        const PLAIN: [f32; 15] =
            [100., 140., 180., 208., 230., 250., 270., 292., 330., 375., 420., 460., 495., 525., 555.];
        let (last, _, _, fabric) = rows[rows.len() - 1];
        let above = PLAIN.into_iter().chain([TOP]).filter(|&station| station > last + 12.0);
        let rows: Vec<Row> =
            rows.iter().copied().chain(above.map(|station| (station, 0.0, 1.0, fabric))).collect();
        let place = |angle: f32, station: f32, lift: f32| {
            let crook = smoothstep(75.0, 20.0, (station - ELBOW).abs()) * (0.6 + 0.4 * cos(angle));
            let crease = 0.5 + 0.5 * sin(8.5 * station + 70.0 * sin(angle));
            self.0.off(angle, station, lift + creases * crook * crease)
        };
        cloth.pair(Region::Arm).striped_tube(angles, &rows, place, stripe);
    }
}
