//! The smooth outside of a block, on which everything is laid out.
//!
//! A place on it is an angle in degrees, from the front round the left side, and a station in millimetres.
//! Where the surface is steep the station is the height; over a shoulder or a toe it runs on with the cloth.

use glam::{Vec2, Vec3, vec2};

use super::block::{Block, SIDES, STEP};

/// A station beyond the top, where all angles meet.
pub const TOP: f32 = 1e4;

pub struct Surface {
    /// For each side, points from the bottom up, with their stations.
    meridians: Vec<Vec<(f32, Vec3)>>,
}

impl Surface {
    /// At the height `anchor`, stations equal heights.
    pub fn new(block: &Block, anchor: f32) -> Self {
        let outlines = block.outlines();
        let pole = outlines[outlines.len() - 1].0 + Vec3::Y * STEP / 3.0;
        let meridian = |side: usize| {
            let points = outlines.iter().map(|(_, rim)| rim[side]).chain([pole]);
            let walk = |(station, last): &mut (f32, Vec3), at: Vec3| {
                *station += (at.y - last.y).max(0.85 * at.distance(*last));
                *last = at;
                Some((*station, at))
            };
            let line: Vec<(f32, Vec3)> = points.scan((0.0, outlines[0].1[side]), walk).collect();
            let (station, at) = line[line.partition_point(|(_, at)| at.y < anchor)];
            line.iter().map(|&(own, point)| (own - station + at.y, point)).collect()
        };
        Self { meridians: (0..SIDES).map(meridian).collect() }
    }

    pub fn at(&self, angle: f32, station: f32) -> Vec3 {
        let side = angle.rem_euclid(360.0) / 360.0 * SIDES as f32;
        let [a, b, c, d] = [SIDES - 1, 0, 1, 2].map(|step| {
            let line = &self.meridians[(side as usize + step) % SIDES];
            let next = line.partition_point(|&(own, _)| own < station).clamp(1, line.len() - 1);
            let ((from, below), (to, above)) = (line[next - 1], line[next]);
            below.lerp(above, ((station - from) / (to - from)).clamp(0.0, 1.0))
        });
        // A B-spline, which irons out the slices' corners.
        let (t, rest) = (side.fract(), 1.0 - side.fract());
        let inner = |t: f32| 4.0 - 6.0 * t * t + 3.0 * t * t * t;
        (a * (rest * rest * rest) + b * inner(t) + c * inner(rest) + d * (t * t * t)) / 6.0
    }

    /// The point `lift` millimetres out along the normal.
    pub fn off(&self, angle: f32, station: f32, lift: f32) -> Vec3 {
        let across = self.at(angle + 6.0, station) - self.at(angle - 6.0, station);
        let up = self.at(angle, station + 9.0) - self.at(angle, station - 9.0);
        let normal = across.cross(up);
        self.at(angle, station) + if normal.length() > 1.0 { normal.normalize() } else { Vec3::Y } * lift
    }

    /// The first station above `from` whose point `is_past`, to a tenth of a millimetre.
    pub fn first(&self, angle: f32, from: f32, is_past: impl Fn(Vec3) -> bool) -> f32 {
        let advance = |from: f32, stride: f32| {
            let stations = (0..200).map(|step| from + step as f32 * stride);
            stations.take_while(|&station| !is_past(self.at(angle, station))).last().unwrap_or(from)
        };
        [5.0, 0.7, 0.1].into_iter().fold(from, advance)
    }

    /// The angle and station of the point that is seen at X and Y from the front.
    pub fn front(&self, x: f32, y: f32) -> Vec2 {
        (0..12).fold(vec2(0.0, y), |place, _| {
            let at = self.at(place.x, place.y);
            let per_degree = self.at(place.x + 1.0, place.y).distance(at);
            place + vec2((x - at.x) / per_degree, y - at.y)
        })
    }
}
