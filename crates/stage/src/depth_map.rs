//! Depth maps, which say how far a body can move one way before it touches furniture or a partner.

use std::collections::HashSet;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

/// Metres between the points that stand for a surface.
const GRAIN: f32 = 0.02;
/// A depth map spans this many metres either side of its origin.
const SPAN: f32 = 2.4;

/// Points that cover these triangles.
pub(super) fn sample_surface(triangles: impl Iterator<Item = [Vec3; 3]>) -> Vec<Vec3> {
    let steps = |a: Vec3, b: Vec3| (a.distance(b).min(2.0 * SPAN) / GRAIN).ceil().max(1.0) as usize;
    let (mut points, mut filled) = (Vec::new(), HashSet::new());
    for mut corners in triangles {
        // Rungs lie parallel to the shortest side, so that a sliver needs few points.
        let side = |apex: usize| corners[(apex + 1) % 3].distance_squared(corners[(apex + 2) % 3]);
        let apex = (0..3).min_by(|&a, &b| side(a).total_cmp(&side(b))).unwrap_or(0);
        corners.rotate_left(apex);
        let [apex, left, right] = corners;
        let rungs = steps(apex, left).max(steps(apex, right));
        for share in (0..=rungs).map(|rung| rung as f32 / rungs as f32) {
            let (from, to) = (apex.lerp(left, share), apex.lerp(right, share));
            let count = steps(from, to);
            let rung = (0..=count).map(|step| from.lerp(to, step as f32 / count as f32));
            points.extend(rung.filter(|point| filled.insert((point / (GRAIN / 2.0)).round().as_ivec3())));
        }
    }
    points
}

/// For each cell of X and Y, the least Z of the points in it.
pub(super) struct DepthMap {
    cell: f32,
    side: i32,
    depths: Vec<f32>,
}

impl DepthMap {
    /// Of points from `sample_surface`.
    pub fn fine(points: impl IntoIterator<Item = Vec3>) -> Self {
        Self::new(points, 1.25 * GRAIN)
    }

    /// `cell` must be wider than the gaps between the points.
    pub fn new(points: impl IntoIterator<Item = Vec3>, cell: f32) -> Self {
        let side = (2.0 * SPAN / cell) as i32;
        let mut map = Self { cell, side, depths: vec![f32::INFINITY; (side * side) as usize] };
        for point in points {
            if let Some(index) = map.index(point.xy()) {
                map.depths[index] = map.depths[index].min(point.z);
            }
        }
        map
    }

    /// How far these points can go toward +Z before one touches: negative if one is in already, and
    /// infinite if nothing is in the way.
    pub fn room(&self, points: impl IntoIterator<Item = Vec3>) -> f32 {
        let gap = |point: Vec3| Some(self.depths[self.index(point.xy())?] - point.z);
        points.into_iter().filter_map(gap).fold(f32::INFINITY, f32::min)
    }

    fn index(&self, at: Vec2) -> Option<usize> {
        let IVec2 { x, y } = ((at + SPAN) / self.cell).floor().as_ivec2();
        ((0..self.side).contains(&x) && (0..self.side).contains(&y)).then(|| (y * self.side + x) as usize)
    }
}

/// The highest of the points that lie within `radius` of a place and under `ceiling`.
pub(super) fn height(points: &[Vec3], place: Vec2, radius: f32, ceiling: f32) -> Option<f32> {
    let near = points.iter().filter(|point| point.y < ceiling && point.xz().distance(place) < radius);
    near.map(|point| point.y).reduce(f32::max)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_top_stops_a_belly_and_lets_a_knee_under() {
        let [a, b, c] = [Vec3::new(-1.0, 0.7, 0.5), Vec3::new(1.0, 0.7, 0.5), Vec3::new(0.0, 0.7, 1.5)];
        let points = sample_surface([[a, b, c]].into_iter());
        let table = DepthMap::fine(points.iter().copied());
        assert!((table.room([Vec3::new(0.1, 0.7, 0.2)]) - 0.3).abs() < 1e-3);
        assert_eq!(table.room([Vec3::new(0.1, 0.5, 0.9), Vec3::splat(9.0)]), f32::INFINITY);
        assert!((height(&points, Vec2::new(0.0, 0.9), 0.03, 1.0).unwrap() - 0.7).abs() < 1e-5);
        assert_eq!(height(&points, Vec2::ZERO, 0.03, 1.0), None);
    }
}
