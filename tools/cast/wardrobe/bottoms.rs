//! Trousers, bermudas and a pleated skirt.

use akimbo_core::rig::smoothstep;
use glam::{Vec2, Vec3, vec2};

use super::block::Block;
use super::cloth::{Cloth, Fabric, Row, round};
use super::mannequin::{Mannequin, Region};
use super::surface::Surface;
use super::trims::{CREASE, line, panel};
use crate::math::{cos, curve, lerp, sin};

/// Where the legs part.
const CROTCH: f32 = 796.0;
const WAIST: f32 = 1000.0;
/// Of a leg's columns, these run from the fly round the outside to the seat. The rest close the leg.
const OUTER: usize = 15;
const COLUMNS: usize = 20;

/// Two legs that join in a centre seam.
struct Legs {
    hips: Surface,
    leg: Surface,
}

impl Legs {
    fn new(mannequin: &Mannequin, room: &[(f32, f32)], taper: f32) -> Self {
        let hips = Block::new(mannequin, Region::Trunk, [600.0, 1100.0], |_| true).eased(|y| curve(room, y));
        let leg = Block::new(mannequin, Region::Leg, [80.0, 900.0], |_| true).eased(|y| curve(room, y));
        let leg = leg.hung(|y| if y < 640.0 { taper } else { 0.5 }).taut(70.0);
        Self { hips: Surface::new(&hips.taut(30.0), 950.0), leg: Surface::new(&leg, 500.0) }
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
        let crease = 4.0 * bunched * (0.5 + 0.5 * sin(6.5 * station + 90.0 * sin(angle + 30.0)));
        let at = self.leg.off(angle, station, lift + crease).lerp(on_hips, smoothstep(750.0, 880.0, station));
        let is_seam = column == 0 || column >= OUTER;
        at.with_x(at.x.max(2.0) * if is_seam { smoothstep(CROTCH, CROTCH - 60.0, station) } else { 1.0 })
    }

    /// Sews both legs from the rows of their `hem` up to a waistband.
    fn sew(&self, cloth: &mut Cloth, hem: &[Row], band: Fabric) {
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
        let fabric =
            |column: usize, row: usize| (column < OUTER || rows[row].0 < CROTCH).then_some(rows[row].3);
        cloth.pair(Region::Leg).sheet([COLUMNS + 1, rows.len()], point, fabric);

        let seam = &rows[hem.len() - 1..rows.len() - waist.len() + 1];
        let stitches = |edge: usize, row: usize| {
            let [front, back] = [OUTER / 2, OUTER / 2 + 1].map(|column| self.point(column, seam[row].0, 1.0));
            (front.move_towards(back, 3.0 * edge as f32), 0.42)
        };
        cloth.sheet([2, seam.len()], stitches, |_, row| Some(seam[row].3));
    }

    /// Belt loops, the pockets' mouths, the fly and patch pockets on the seat.
    fn details(&self, cloth: &mut Cloth, fabric: Fabric, thread: (Fabric, f32)) {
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

pub fn trousers(mannequin: &Mannequin, cloth: &mut Cloth) {
    const DENIM: Fabric = Fabric("trousers", 0x44689f, 0.9);
    const TURN_UP: Fabric = Fabric("trousers.turn-ups", 0xb4c4da, 0.9);
    const BELT: Fabric = Fabric("trousers.belt", 0x6b4228, 0.55);
    const BRASS: Fabric = Fabric("trousers.brass", 0xd9ae5c, 0.4);
    let legs = Legs::new(mannequin, &[(100.0, 12.0), (500.0, 11.0), (880.0, 9.0), (WAIST, 8.0)], 0.055);
    let hem = [
        (96.0, -10.0, 0.3, TURN_UP),
        (90.0, 1.0, 0.9, TURN_UP),
        (93.0, 4.0, 1.0, TURN_UP),
        (120.0, 4.5, 1.0, TURN_UP),
        (122.0, 0.0, CREASE, DENIM),
        (130.0, 0.0, 1.0, DENIM),
    ];
    legs.sew(cloth, &hem, BELT);
    legs.details(cloth, DENIM, (BRASS, 0.7));
    let buckle = panel([-7.0, 7.0], [WAIST - 35.0, WAIST - 3.0]);
    cloth.single(Region::Trunk).patch(&legs.hips, buckle, [2.0, 6.0], 1.0, BRASS);
}

pub fn bermudas(mannequin: &Mannequin, cloth: &mut Cloth) {
    const TWILL: Fabric = Fabric("bermudas", 0xb5a878, 0.9);
    const HORN: Fabric = Fabric("bermudas.buttons", 0x4a382a, 0.4);
    let legs = Legs::new(mannequin, &[(560.0, 17.0), (880.0, 9.0), (WAIST, 8.0)], 0.04);
    let hem = [
        (556.0, -16.0, 0.3),
        (546.0, 0.0, 0.8),
        (549.0, 4.0, 1.0),
        (574.0, 4.0, 1.0),
        (577.0, 0.0, CREASE),
        (586.0, 0.0, 1.0),
    ];
    legs.sew(cloth, &hem.map(|(station, lift, shade)| (station, lift, shade, TWILL)), TWILL);
    legs.details(cloth, TWILL, (TWILL, 0.4));
    cloth.single(Region::Trunk).button(&legs.hips, vec2(0.0, WAIST - 19.0), [8.0, 3.5], HORN);
    cloth.pair(Region::Leg).patch(&legs.leg, panel([52.0, 118.0], [620.0, 725.0]), [-2.0, 8.0], 0.8, TWILL);
    cloth.patch(&legs.leg, panel([50.0, 120.0], [708.0, 742.0]), [0.0, 12.0], 0.9, TWILL);
    cloth.button(&legs.leg, vec2(85.0, 722.0), [7.0, 12.5], HORN);
}

/// How far a skirt stands out at an angle and a station. It widens mostly at the sides, since what stands out
/// in front would gape above the knees of one who sits.
pub fn flare(angle: f32, station: f32) -> f32 {
    let side = sin(angle) * sin(angle);
    (0.025 + 0.15 * side * side) * (900.0 - station).max(0.0) * smoothstep(900.0, 800.0, station)
}

pub fn skirt(mannequin: &Mannequin, cloth: &mut Cloth) {
    const WOOL: Fabric = Fabric("skirt", 0xb8394a, 0.9);
    const BRAID: Fabric = Fabric("skirt.trim", 0xf6ecd6, 0.9);
    const PLEATS: usize = 20;
    const STATIONS: [f32; 12] = [556., 574., 586., 635., 690., 745., 795., 840., 880., 918., 955., 995.];
    /// Across one pleat: how far round, how far out, and the shade.
    const PLEAT: [(f32, f32, f32); 4] =
        [(0.0, 0.0, 0.5), (0.3, 0.45, 0.92), (0.94, 1.0, 1.0), (1.0, 0.8, 0.8)];
    let block = Block::new(mannequin, Region::Trunk, [564.0, 1100.0], |_| true);
    let block =
        block.eased(|y| curve(&[(800.0, 14.0), (WAIST, 8.0)], y)).hung(|y| 0.5 * smoothstep(880.0, 960.0, y));
    let on = Surface::new(&block.taut(50.0), 950.0);

    let point = |column: usize, row: usize| {
        let ((round, out, shade), station) = (PLEAT[column % 4], STATIONS[row]);
        let angle = 360.0 * ((column / 4 % PLEATS) as f32 + round) / PLEATS as f32;
        let open = smoothstep(1040.0, 560.0, station);
        let lift = out * (1.0 + 13.0 * open) + flare(angle, station);
        (on.off(angle, station, lift), lerp(1.0, shade, (0.4 + 2.0 * open).min(1.0)))
    };
    let fabric = |_, row| Some(if row == 1 { BRAID } else { WOOL });
    cloth.single(Region::Trunk).sheet([4 * PLEATS + 1, STATIONS.len()], point, fabric);
    let band = [(984.0, 0.0, CREASE), (987.0, 4.0, 0.8), (1018.0, 3.0, 0.8), (1021.0, -6.0, 0.4)];
    let band = band.map(|(station, lift, shade)| (station, lift, shade, WOOL));
    cloth.tube(&round(32), &band, |angle, station, lift| on.off(angle, station, lift));
    cloth.pair(Region::Trunk).button(&on, vec2(20.0, 1002.0), [7.5, 4.0], BRAID);
}
