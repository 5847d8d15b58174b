//! The last that all footwear is built on.

use akimbo_core::rig::smoothstep;
use glam::{Vec2, Vec3, vec2, vec3};

use super::block::Block;
use super::bodice::left;
use super::cloth::{Cloth, Fabric, Row, rows_of, symmetric};
use super::mannequin::{Mannequin, Region};
use super::surface::Surface;
use super::trims::{CREASE, line};
use crate::math::{cos, curve, lerp, sin};

/// The height at which the upper leaves the sole.
const WELT: f32 = 20.0;

pub struct ShoeLast {
    block: Block,
    pub surface: Surface,
    /// The height of the opening, by the angle from the toe.
    opening: &'static [(f32, f32)],
    angles: Vec<f32>,
    /// The inner rings of the tread, as shares of the way from its middle to its rim.
    tread: &'static [f32],
}

impl ShoeLast {
    pub fn new(mannequin: &Mannequin, room: &[(f32, f32)], opening: &'static [(f32, f32)]) -> Self {
        let block = Block::new(mannequin, Region::Foot, [2.0, 320.0], |_| true).eased(|y| curve(room, y));
        let block = block.hung(|y| if y < 40.0 { 0.0 } else { 0.3 }).taut(14.0);
        let angles = symmetric(&[0., 12., 25., 40., 56., 73., 90., 108., 126., 144., 162., 180.]);
        Self { surface: Surface::new(&block, WELT), block, opening, angles, tread: &[0.0] }
    }

    /// With more columns round the toe, for a shoe that has no toe cap to hide its corners. Its tread has
    /// one more ring too, to bend with the ball of the foot.
    pub fn round_toed(self) -> Self {
        let angles = symmetric(&[0., 6., 13., 21., 30., 42., 56., 73., 90., 114., 138., 160., 180.]);
        Self { angles, tread: &[0.0, 0.5], ..self }
    }

    /// The station that lies a share of the way from the sole to the opening.
    pub fn station(&self, angle: f32, share: f32) -> f32 {
        lerp(WELT, self.surface.first(angle, WELT, |at| at.y > curve(self.opening, left(angle))), share)
    }

    pub fn off(&self, angle: f32, share: f32, lift: f32) -> Vec3 {
        self.surface.off(angle, self.station(angle, share), lift)
    }

    /// Its stations are heights. The tread lies just under the bare sole, so that it hides the foot.
    pub fn sole(&self, cloth: &mut Cloth, wall: &[Row]) {
        let middle = self.surface.at(0.0, 10.0).midpoint(self.surface.at(180.0, 10.0));
        let rows = [&[(-1.5, -3.0, 0.5, wall[0].3)], wall].concat();
        let point = |column: usize, row: usize| {
            let (height, lift, shade, _) = rows[row.saturating_sub(self.tread.len())];
            let rim = self.surface.off(self.angles[column], 8.0, lift);
            (self.tread.get(row).map_or(rim, |&share| middle.lerp(rim, share)).with_y(height), shade)
        };
        let fabric = |_, row: usize| Some(rows[row.saturating_sub(self.tread.len())].3);
        cloth.pair(Region::Foot).sheet([self.angles.len(), self.tread.len() + rows.len()], point, fabric);
    }

    /// A sole of this `height` that stands out by `welt`, and the `upper` from there to where its rows begin.
    pub fn thin_sole(&self, cloth: &mut Cloth, [height, welt]: [f32; 2], sole: Fabric, upper: Fabric) {
        self.sole(cloth, &rows_of(sole, &[(0.0, welt, 0.8), (height, welt, 1.0), (height, -0.5, 0.6)]));
        let rows = rows_of(upper, &[(height - 1.0, 0.0, 0.6), (WELT - 5.0, 0.0, 0.75), (WELT, 0.0, 0.8)]);
        cloth.tube(&self.angles, &rows, |angle, station, lift| self.surface.off(angle, station, lift));
    }

    /// A band that crosses the foot at the place `top`, and reaches so many degrees down either side.
    pub fn strap(&self, cloth: &mut Cloth, top: Vec3, [reach, width]: [f32; 2], fabric: Fabric) {
        let from = top.with_y(WELT);
        let over = |place: Vec2, lift: f32| {
            let out = vec3(sin(place.x), cos(place.x), 0.0);
            self.block.cast(from, out) + (out + Vec3::Z * 0.5 * out.y).normalize() * lift
        };
        let across = [(-0.6, -2.0, CREASE), (-0.45, 2.0, 1.0), (0.45, 2.0, 1.0), (0.6, -2.0, CREASE)];
        let across = across.map(|(side, lift, shade)| (side * width, lift, shade, fabric));
        cloth.strip(&line(vec2(-reach, 0.0), vec2(reach, 0.0), 10), &across, over);
    }

    /// Its stations are shares. `panel` may give a quad another fabric, by its angle from the toe and its share.
    pub fn upper(&self, cloth: &mut Cloth, rows: &[Row], panel: impl Fn(f32, f32) -> Option<Fabric>) {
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
    pub fn laces(&self, cloth: &mut Cloth, [from, to]: [f32; 2], count: usize, tongue: Fabric, lace: Fabric) {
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

/// The plain rows of a low shoe's upper, up to its collar. It is darker where it leaves the sole.
pub fn vamp(fabric: Fabric) -> [Row; 8] {
    [0.0, 0.08, 0.17, 0.28, 0.42, 0.56, 0.7, 0.84]
        .map(|share| (share, 0.0, lerp(0.8, 1.0, smoothstep(0.0, 0.1, share)), fabric))
}

/// The rows of a collar that stands out by `padding`.
pub fn collar(padding: f32, fabric: Fabric) -> [Row; 4] {
    [(0.9, 0.0, 0.8), (0.94, padding, 1.0), (1.0, padding / 3.0, 1.0), (0.98, -6.0, 0.3)]
        .map(|(share, lift, shade)| (share, lift, shade, fabric))
}
