//! The pattern that all trousers and shorts are cut from.

use akimbo_core::rig::smoothstep;
use glam::{Vec2, Vec3, vec2};

use super::block::Block;
use super::cloth::{Cloth, Fabric, Row};
use super::mannequin::{Mannequin, Region};
use super::surface::Surface;
use super::trims::{CREASE, line};
use crate::math::{cos, curve, lerp, sin};

/// Where the legs part.
const CROTCH: f32 = 796.0;
pub const WAIST: f32 = 1000.0;
/// Of a leg's columns, these run from the fly round the outside to the seat. The rest close the leg.
const OUTER: usize = 15;
const COLUMNS: usize = 20;
/// The column that runs down the outside of the leg.
pub const SIDE: usize = OUTER / 2;

/// Two legs that join in a centre seam.
pub struct Legs {
    pub hips: Surface,
    pub leg: Surface,
    /// The depth of the folds at the knee and the ankle.
    pub creases: f32,
}

impl Legs {
    pub fn new(mannequin: &Mannequin, room: &[(f32, f32)], taper: f32) -> Self {
        let hips = Block::new(mannequin, Region::Trunk, [600.0, 1100.0], |_| true).eased(|y| curve(room, y));
        let leg = Block::new(mannequin, Region::Leg, [80.0, 900.0], |_| true).eased(|y| curve(room, y));
        let leg = leg.hung(|y| if y < 640.0 { taper } else { 0.5 }).taut(70.0);
        Self { hips: Surface::new(&hips.taut(30.0), 950.0), leg: Surface::new(&leg, 500.0), creases: 4.0 }
    }

    fn point(&self, column: usize, station: f32, lift: f32) -> Vec3 {
        let column = column % COLUMNS;
        let (outer, inner) =
            (column as f32 / OUTER as f32, (column as f32 - OUTER as f32) / (COLUMNS - OUTER) as f32);
        let hips = |angle| self.hips.off(angle, station, lift);
        let on_hips = if column <= OUTER { hips(180.0 * outer) } else { hips(180.0).lerp(hips(0.0), inner) };
        let angle = 270.0 * outer - 45.0;
        let knee = smoothstep(70.0, 10.0, (station - 480.0).abs()) * (0.6 - 0.4 * cos(angle));
        let bunched = knee + smoothstep(230.0, 150.0, station) * smoothstep(115.0, 140.0, station);
        let crease = self.creases * bunched * (0.5 + 0.5 * sin(6.5 * station + 90.0 * sin(angle + 30.0)));
        let at = self.leg.off(angle, station, lift + crease).lerp(on_hips, smoothstep(750.0, 880.0, station));
        let is_seam = column == 0 || column >= OUTER;
        at.with_x(at.x.max(2.0) * if is_seam { smoothstep(CROTCH, CROTCH - 60.0, station) } else { 1.0 })
    }

    /// Sews both legs from the rows of their `hem` up to a waistband. `stripe` may give a quad below that another
    /// fabric, by its column and its station.
    pub fn sew(
        &self,
        cloth: &mut Cloth,
        hem: &[Row],
        band: Fabric,
        stripe: impl Fn(usize, f32) -> Option<Fabric>,
    ) {
        const PLAIN: [f32; 20] = [
            150., 178., 206., 260., 330., 400., 440., 468., 496., 524., 570., 630., 690., 745., 775., CROTCH,
            826., 860., 895., 930.,
        ];
        let (last, _, _, fabric) = hem[hem.len() - 1];
        let plain = PLAIN.into_iter().filter(|&at| at > last + 12.0).map(|at| (at, 0.0, 1.0, fabric));
        let waist = [
            (WAIST - 42.0, 0.0, 1.0, fabric),
            (WAIST - 34.0, 0.0, CREASE, band),
            (WAIST - 32.0, 3.0, 0.9, band),
            (WAIST - 6.0, 3.0, 0.9, band),
            (WAIST - 5.0, 0.5, 0.6, fabric),
            (WAIST + 2.0, 0.5, 1.0, fabric),
            (WAIST + 2.0, -7.0, 0.4, fabric),
        ];
        let rows: Vec<Row> = hem.iter().copied().chain(plain).chain(waist).collect();
        let point = |column: usize, row: usize| {
            let (station, lift, shade, _) = rows[row];
            // Worn paler down the front of the thigh.
            let faded = smoothstep(250.0, 0.0, (station - 620.0).abs())
                * smoothstep(3.5, 0.0, (column as f32 - 2.5).abs());
            (self.point(column, station, lift), shade * lerp(0.82, 1.0, faded))
        };
        let fabric = |column: usize, row: usize| {
            let (station, .., own) = rows[row];
            let striped = stripe(column, station).filter(|_| station < waist[1].0);
            (column < OUTER || station < CROTCH).then_some(striped.unwrap_or(own))
        };
        cloth.pair(Region::Leg).sheet([COLUMNS + 1, rows.len()], point, fabric);
        if stripe(SIDE, CROTCH).is_some() {
            return;
        }

        let seam = &rows[hem.len() - 1..rows.len() - waist.len() + 1];
        let stitches = |edge: usize, row: usize| {
            let [front, back] = [SIDE, SIDE + 1].map(|column| self.point(column, seam[row].0, 1.0));
            (front.move_towards(back, 3.0 * edge as f32), 0.42)
        };
        cloth.sheet([2, seam.len()], stitches, |_, row| Some(seam[row].3));
    }

    /// Two ends of cord that hang from the front of the waistband.
    pub fn drawstring(&self, cloth: &mut Cloth, fabric: Fabric) {
        let ends = [(1.0, 18.0, 4.0), (4.0, 26.0, 3.0), (6.0, 52.0, 3.0), (5.0, 80.0, 3.5), (5.0, 86.0, 0.0)];
        let ends = ends.map(|(angle, down, radius)| (self.hips.off(angle, WAIST - down, 4.0), radius));
        cloth.pair(Region::Leg).cord(&ends, 5, self.hips.off(0.0, WAIST - 50.0, -200.0), fabric);
    }

    /// Belt loops, the pockets' mouths, the fly and patch pockets on the seat.
    pub fn details(&self, cloth: &mut Cloth, fabric: Fabric, thread: (Fabric, f32)) {
        let on = &self.hips;
        let stitch = |cloth: &mut Cloth, path: &[(f32, f32)]| {
            let path: Vec<Vec2> = path.iter().map(|&place| place.into()).collect();
            cloth.tape(on, &path, [2.6, 1.0], thread.1, thread.0);
        };
        cloth.pair(Region::Leg);
        for angle in [30.0, 92.0, 155.0] {
            let belt_loop = line(vec2(angle, WAIST - 38.0), vec2(angle, WAIST), 1);
            cloth.tape(on, &belt_loop, [10.0, 4.5], 0.85, fabric);
        }
        stitch(cloth, &[(36., 964.), (39., 942.), (46., 925.), (58., 915.), (72., 911.), (86., 910.)]);
        let pocket = [vec2(138.0, 868.0), vec2(165.0, 868.0), vec2(168.0, 944.0), vec2(132.0, 944.0)];
        cloth.patch(on, pocket, [-2.0, 2.5], 0.76, fabric);
        cloth.single(Region::Leg);
        stitch(cloth, &[(1.0, 868.0), (6.0, 876.0), (9.5, 892.0), (10.5, 925.0), (11.0, 964.0)]);
    }
}
