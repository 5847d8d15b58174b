//! Exact measures of one triangle from one point.

use glam::{Vec3, Vec3A};

pub(super) use crate::body::nearest_on_triangle as nearest;

#[inline]
pub(super) fn point_at(weights: Vec3, [a, b, c]: [Vec3A; 3]) -> Vec3A {
    a * weights.x + b * weights.y + c * weights.z
}

/// The normal, as long as the triangle's area.
#[inline]
pub(super) fn area([a, b, c]: [Vec3A; 3]) -> Vec3A {
    (b - a).cross(c - a) * 0.5
}

/// Steradians, positive from behind the triangle. The formula is Van Oosterom and Strackee's.
pub(super) fn solid_angle(point: Vec3A, corners: [Vec3A; 3]) -> f32 {
    let [a, b, c] = corners.map(|corner| corner - point);
    let (la, lb, lc) = (a.length(), b.length(), c.length());
    2.0 * a.dot(b.cross(c)).atan2(la * lb * lc + a.dot(b) * lc + b.dot(c) * la + c.dot(a) * lb)
}

#[cfg(test)]
mod tests {
    use super::*;

    const CORNER: [Vec3A; 3] = [Vec3A::ZERO, Vec3A::X, Vec3A::Y];

    #[test]
    fn the_nearest_point_lies_on_the_face_an_edge_or_a_corner() {
        let foot = |x, y| point_at(nearest(Vec3A::new(x, y, 1.0), CORNER), CORNER).truncate().to_array();
        assert_eq!([foot(0.25, 0.5), foot(1.0, 1.0), foot(-1.0, 0.5)], [[0.25, 0.5], [0.5, 0.5], [0.0, 0.5]]);
        assert_eq!([foot(3.0, -1.0), foot(-1.0, -1.0)], [[1.0, 0.0], [0.0, 0.0]]);
    }

    #[test]
    fn a_triangle_with_no_area_still_has_a_nearest_point() {
        assert_eq!(nearest(Vec3A::Y, [Vec3A::X; 3]), Vec3::X);
    }

    #[test]
    fn an_octant_is_an_eighth_of_the_sphere() {
        let angle = solid_angle(Vec3A::ZERO, [Vec3A::X, Vec3A::Y, Vec3A::Z]);
        assert!((angle - std::f32::consts::FRAC_PI_2).abs() < 1e-6);
    }
}
