//! What is sewn onto cloth: patches, tapes, buttons, cords and ribbing.

use glam::{Vec2, Vec3, vec2};

use super::cloth::{Cloth, Fabric, Row, round};
use super::surface::Surface;
use crate::math::{cos, lerp, sin};

/// The shade where something meets the cloth under it.
pub const CREASE: f32 = 0.45;

impl Cloth {
    /// A pocket, flap or lapel. Its corners are angles and stations, counter-clockwise from the lower left.
    /// Its edges rise from the lift `base` to `top`.
    pub fn patch(
        &mut self,
        on: &Surface,
        corners: [Vec2; 4],
        [base, top]: [f32; 2],
        shade: f32,
        fabric: Fabric,
    ) {
        const BEVEL: f32 = 2.5;
        const SPACING: f32 = 32.0;
        let shares = |from: usize, to: usize| -> Vec<f32> {
            let length =
                on.at(corners[from].x, corners[from].y).distance(on.at(corners[to].x, corners[to].y));
            let (count, bevel) = ((length / SPACING).ceil() as usize, (BEVEL / length).min(0.3));
            let inner = (0..=count).map(|index| lerp(bevel, 1.0 - bevel, index as f32 / count as f32));
            [0.0].into_iter().chain(inner).chain([1.0]).collect()
        };
        let (across, up) = (shares(0, 1), shares(1, 2));
        let point = |column: usize, row: usize| {
            let (u, v) = (across[column], up[row]);
            let place = corners[0].lerp(corners[1], u).lerp(corners[3].lerp(corners[2], u), v);
            let is_edge = u == 0.0 || u == 1.0 || v == 0.0 || v == 1.0;
            let (lift, shade) = if is_edge { (base, CREASE * shade) } else { (top, shade) };
            (on.off(place.x, place.y, lift), shade)
        };
        self.sheet([across.len(), up.len()], point, |_, _| Some(fabric));
    }

    /// A flat line of stitches or tape through angles and stations, `width` millimetres wide.
    pub fn tape(&mut self, on: &Surface, path: &[Vec2], [width, lift]: [f32; 2], shade: f32, fabric: Fabric) {
        let across = [-0.5, 0.5].map(|side| (side * width, lift, shade, fabric));
        self.strip(path, &across, |place, lift| on.off(place.x, place.y, lift));
    }

    /// A zip of this `width`, whose edges turn down into the cloth: a flat one shows from the side as a loose sliver.
    pub fn zip(
        &mut self,
        path: &[Vec2],
        width: f32,
        [tape, teeth]: [Fabric; 2],
        over: impl Fn(Vec2, f32) -> Vec3,
    ) {
        let across = [
            (-0.56, -7.0, 0.7, tape),
            (-0.5, 0.0, 1.0, tape),
            (-0.15, 1.5, 0.8, teeth),
            (0.15, 1.5, 0.8, tape),
            (0.5, 0.0, 1.0, tape),
            (0.56, -7.0, 0.7, tape),
        ];
        self.strip(
            path,
            &across.map(|(side, lift, shade, fabric)| (side * width, lift, shade, fabric)),
            over,
        );
    }

    /// Carries a profile along a path. Its stations are millimetres to the right, and `over` lifts a place of the path.
    pub fn strip(&mut self, path: &[Vec2], across: &[Row], over: impl Fn(Vec2, f32) -> Vec3) {
        let at = |index: usize, lift: f32| over(path[index], lift);
        let point = |column: usize, row: usize| {
            let (side, lift, shade, _) = across[column];
            let along = at((row + 1).min(path.len() - 1), lift) - at(row.saturating_sub(1), lift);
            let right = along.cross(at(row, lift + 1.0) - at(row, lift)).normalize();
            (at(row, lift) + right * side, shade)
        };
        self.sheet([across.len(), path.len()], point, |column, _| Some(across[column].3));
    }

    /// A round button at an angle and a station, standing on the lift `base`.
    pub fn button(&mut self, on: &Surface, place: Vec2, [radius, base]: [f32; 2], fabric: Fabric) {
        let centre = on.off(place.x, place.y, base);
        let normal = on.off(place.x, place.y, base + 1.0) - centre;
        let profile = [(1.0, -0.2, CREASE, fabric), (0.85, 0.35, 1.0, fabric), (0.0, 0.3, 0.8, fabric)];
        self.boss(centre, normal * radius, 8, &profile);
    }

    /// Turns a profile about `axis`. Its stations are radii and its lifts heights, in lengths of the axis.
    pub fn boss(&mut self, centre: Vec3, axis: Vec3, sides: usize, profile: &[Row]) {
        let (front, side) = axis.normalize().any_orthonormal_pair();
        self.tube(&round(sides), profile, |angle, radius, height| {
            centre + axis * height + (front * cos(angle) + side * sin(angle)) * radius * axis.length()
        });
    }

    /// A round cord through points, each with its radius. It is darker toward `shadow`.
    pub fn cord(&mut self, path: &[(Vec3, f32)], sides: usize, shadow: Vec3, fabric: Fabric) {
        let angles = round(sides);
        let along =
            |row: usize| (path[(row + 1).min(path.len() - 1)].0 - path[row.saturating_sub(1)].0).normalize();
        let carry = |front: &mut Vec3, row| {
            *front = front.reject_from(along(row)).normalize();
            Some(*front)
        };
        let fronts: Vec<Vec3> = (0..path.len()).scan(along(0).any_orthonormal_vector(), carry).collect();
        let point = |column: usize, row: usize| {
            let out = fronts[row] * cos(angles[column]) + along(row).cross(fronts[row]) * sin(angles[column]);
            (path[row].0 + out * path[row].1, 0.72 - 0.28 * out.dot((shadow - path[row].0).normalize()))
        };
        self.sheet([angles.len(), path.len()], point, |_, _| Some(fabric));
    }

    /// The pull of a zip that hangs from a station of the centre front, `lift` off the surface.
    pub fn zip_pull(&mut self, on: &Surface, from: f32, lift: f32, fabric: Fabric) {
        let pull = [(0.0, 2.0), (6.0, 4.0), (30.0, 6.5), (36.0, 0.0)];
        let pull = pull.map(|(down, radius)| (on.off(0.0, from - down, lift), radius));
        self.cord(&pull, 6, on.at(0.0, from - 18.0), fabric);
    }

    /// A knitted band: a tube whose every other column is a furrow.
    pub fn ribbing(&mut self, ribs: usize, rows: &[Row], place: impl Fn(f32, f32, f32) -> Vec3) {
        let angles = round(2 * ribs);
        let point = |column: usize, row: usize| {
            let ((station, lift, shade, _), furrow) = (rows[row], (column % 2) as f32);
            (place(angles[column], station, lift - 1.2 * furrow), shade * (1.0 - 0.28 * furrow))
        };
        self.sheet([angles.len(), rows.len()], point, |_, row| Some(rows[row].3));
    }
}

/// The corners of a patch between two angles and two stations.
pub fn panel([left, right]: [f32; 2], [low, high]: [f32; 2]) -> [Vec2; 4] {
    [vec2(left, low), vec2(right, low), vec2(right, high), vec2(left, high)]
}

/// `count` even steps from one place to another, with both ends.
pub fn line(from: Vec2, to: Vec2, count: usize) -> Vec<Vec2> {
    (0..=count).map(|step| from.lerp(to, step as f32 / count as f32)).collect()
}

/// A point of the Bézier curve with these controls.
pub fn bezier(controls: &[Vec3], share: f32) -> Vec3 {
    match controls {
        [] => Vec3::ZERO,
        [only] => *only,
        _ => bezier(&controls[..controls.len() - 1], share).lerp(bezier(&controls[1..], share), share),
    }
}
