//! Jeans, slacks, bermudas and a pleated skirt.

use akimbo_core::rig::smoothstep;
use glam::vec2;

use super::block::Block;
use super::cloth::{Cloth, Fabric, plain, round};
use super::legs::{Legs, WAIST};
use super::mannequin::{Mannequin, Region};
use super::surface::Surface;
use super::tops::hem;
use super::trims::{CREASE, panel};
use crate::math::{curve, lerp, sin};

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
    legs.sew(cloth, &hem, BELT, plain);
    legs.details(cloth, DENIM, (BRASS, 0.7));
    let buckle = panel([-7.0, 7.0], [WAIST - 35.0, WAIST - 3.0]);
    cloth.single(Region::Trunk).patch(&legs.hips, buckle, [2.0, 6.0], 1.0, BRASS);
}

/// Cut wide, so that they fall straight from the thigh.
pub fn slacks(mannequin: &Mannequin, cloth: &mut Cloth) {
    const FLANNEL: Fabric = Fabric("slacks", 0x8b8378, 0.85);
    const HORN: Fabric = Fabric("slacks.buttons", 0x3a2a22, 0.4);
    let room = [(100.0, 14.0), (600.0, 15.0), (880.0, 10.0), (WAIST, 8.0)];
    let legs = Legs { creases: 2.0, ..Legs::new(mannequin, &room, 0.018) };
    legs.sew(cloth, &hem(84.0, 14.0, FLANNEL), FLANNEL, plain);
    legs.details(cloth, FLANNEL, (FLANNEL, 0.4));
    cloth.single(Region::Trunk).button(&legs.hips, vec2(0.0, WAIST - 19.0), [7.0, 3.5], HORN);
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
    legs.sew(cloth, &hem.map(|(station, lift, shade)| (station, lift, shade, TWILL)), TWILL, plain);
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
