//! Trainers and boots, built on one last.

use akimbo_core::rig::smoothstep;
use glam::{Vec3, vec2};

use super::block::Block;
use super::bodice::left;
use super::cloth::{Cloth, Fabric, Row, symmetric};
use super::mannequin::{Mannequin, Region};
use super::surface::Surface;
use super::trims::{CREASE, line};
use crate::math::{curve, lerp};

/// The height at which the upper leaves the sole.
const WELT: f32 = 20.0;

struct ShoeLast {
    surface: Surface,
    /// The height of the opening, by the angle from the toe.
    opening: &'static [(f32, f32)],
    angles: Vec<f32>,
}

impl ShoeLast {
    fn new(mannequin: &Mannequin, room: &[(f32, f32)], opening: &'static [(f32, f32)]) -> Self {
        let block = Block::new(mannequin, Region::Foot, [2.0, 320.0], |_| true).eased(|y| curve(room, y));
        let block = block.hung(|y| if y < 40.0 { 0.0 } else { 0.3 }).taut(14.0);
        let angles = symmetric(&[0., 12., 25., 40., 56., 73., 90., 108., 126., 144., 162., 180.]);
        Self { surface: Surface::new(&block, WELT), opening, angles }
    }

    /// The station that lies a share of the way from the sole to the opening.
    fn station(&self, angle: f32, share: f32) -> f32 {
        lerp(WELT, self.surface.first(angle, WELT, |at| at.y > curve(self.opening, left(angle))), share)
    }

    fn off(&self, angle: f32, share: f32, lift: f32) -> Vec3 {
        self.surface.off(angle, self.station(angle, share), lift)
    }

    /// Its stations are heights. The tread lies just under the bare sole, so that it hides the foot.
    fn sole(&self, cloth: &mut Cloth, wall: &[Row]) {
        let middle = self.surface.at(0.0, 10.0).midpoint(self.surface.at(180.0, 10.0));
        let tread = [(-1.5, -1e3, 0.5, wall[0].3), (-1.5, -3.0, 0.5, wall[0].3)];
        cloth.pair(Region::Foot).tube(&self.angles, &[&tread, wall].concat(), |angle, height, lift| {
            if lift < -100.0 { middle } else { self.surface.off(angle, 8.0, lift) }.with_y(height)
        });
    }

    /// Its stations are shares. `panel` may give a quad another fabric, by its angle from the toe and its share.
    fn upper(&self, cloth: &mut Cloth, rows: &[Row], panel: impl Fn(f32, f32) -> Option<Fabric>) {
        let point = |column: usize, row: usize| {
            (self.off(self.angles[column], rows[row].0, rows[row].1), rows[row].2)
        };
        let fabric = |column: usize, row: usize| {
            let angle = left(self.angles[column]).midpoint(left(self.angles[column + 1]));
            panel(angle, rows[row].0).or(Some(rows[row].3))
        };
        cloth.sheet([self.angles.len(), rows.len()], point, fabric);
    }

    /// A tongue, with laces across it between two shares.
    fn laces(&self, cloth: &mut Cloth, [from, to]: [f32; 2], count: usize, tongue: Fabric, lace: Fabric) {
        let ends = [from - 0.05, 1.0].map(|share| vec2(0.0, self.station(0.0, share)));
        cloth.tape(&self.surface, &line(ends[0], ends[1], 10), [24.0, 2.0], 0.55, tongue);
        for index in 0..count {
            let station = self.station(0.0, lerp(from, to, index as f32 / (count - 1) as f32));
            let (centre, foot) = (self.surface.off(0.0, station, 4.5), self.surface.off(0.0, station, -20.0));
            let path = [(-20.0, 0.36), (-12.0, 0.08), (0.0, 0.0), (12.0, 0.08), (20.0, 0.36)];
            let path = path.map(|(x, sunk)| (centre.lerp(foot, sunk) + Vec3::X * x, 2.8));
            cloth.cord(&path, 4, foot, lace);
        }
    }
}

pub fn shoes(mannequin: &Mannequin, cloth: &mut Cloth) {
    const CANVAS: Fabric = Fabric("shoes", 0xd8463e, 0.85);
    const RUBBER: Fabric = Fabric("shoes.soles", 0xf7f3ea, 0.6);
    const STRIPE: Fabric = Fabric("shoes.stripe", 0x27304a, 0.6);
    let room = [(20.0, 9.0), (60.0, 7.0), (90.0, 5.0)];
    let opening = &[(0.0, 94.0), (40.0, 88.0), (90.0, 74.0), (140.0, 80.0), (180.0, 86.0)];
    let last = ShoeLast::new(mannequin, &room, opening);
    let wall = [
        (1.0, 3.0, 0.9, RUBBER),
        (11.0, 4.0, 1.0, STRIPE),
        (14.0, 4.0, 1.0, RUBBER),
        (22.0, 3.0, 1.0, RUBBER),
        (24.0, -3.0, 0.7, RUBBER),
    ];
    last.sole(cloth, &wall);
    let plain = [0.0, 0.08, 0.17, 0.28, 0.42, 0.56, 0.7, 0.84]
        .map(|share| (share, 0.0, lerp(0.8, 1.0, smoothstep(0.0, 0.1, share)), CANVAS));
    let collar = [
        (0.9, 0.0, 0.8, RUBBER),
        (0.94, 3.0, 1.0, RUBBER),
        (1.0, 1.0, 1.0, RUBBER),
        (0.98, -6.0, 0.3, RUBBER),
    ];
    last.upper(cloth, &[&plain[..], &collar].concat(), |angle, share| {
        (angle < 56.0 && share < 0.25 || angle > 162.0).then_some(RUBBER)
    });
    last.laces(cloth, [0.48, 0.86], 4, CANVAS, RUBBER);
}

pub fn boots(mannequin: &Mannequin, cloth: &mut Cloth) {
    const LEATHER: Fabric = Fabric("boots", 0x96592f, 0.55);
    const RUBBER: Fabric = Fabric("boots.soles", 0x33291f, 0.8);
    const FLEECE: Fabric = Fabric("boots.trim", 0xeddcba, 1.0);
    let room = [(20.0, 12.0), (70.0, 11.0), (140.0, 17.0), (240.0, 18.0)];
    let last = ShoeLast::new(mannequin, &room, &[(0.0, 236.0), (180.0, 228.0)]);
    let wall = [
        (0.0, 5.0, 0.8, RUBBER),
        (19.0, 6.0, 1.0, FLEECE),
        (23.0, 5.0, 0.6, FLEECE),
        (24.0, -3.0, 0.3, FLEECE),
    ];
    last.sole(cloth, &wall);
    let shaft = [
        (0.0, 0.7),
        (0.05, 1.0),
        (0.1, 1.0),
        (0.17, 1.0),
        (0.18, 0.6),
        (0.19, 0.9),
        (0.28, 0.9),
        (0.37, 0.9),
        (0.46, 0.9),
        (0.56, 0.9),
        (0.66, 0.9),
        (0.76, 0.9),
    ];
    let shaft = shaft.map(|(share, shade)| (share, 0.0, shade, LEATHER));
    let cuff = [
        (0.86, 0.0, CREASE, FLEECE),
        (0.87, 6.0, 0.9, FLEECE),
        (0.94, 8.0, 1.0, FLEECE),
        (1.0, 4.0, 1.0, FLEECE),
        (0.99, -12.0, 0.4, FLEECE),
    ];
    last.upper(cloth, &[&shaft[..], &cuff].concat(), |_, _| None);
    last.laces(cloth, [0.34, 0.8], 6, LEATHER, FLEECE);
}
