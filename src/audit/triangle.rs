//! Exact measures of one triangle from one point.

use glam::{Vec3, Vec3A};

/// The barycentric weights of the triangle's point that is nearest to `point`.
pub(super) fn nearest(point: Vec3A, [a, b, c]: [Vec3A; 3]) -> Vec3 {
    let (ab, ac, offset) = (b - a, c - a, point - a);
    let normal = ab.cross(ac);
    let (v, w) = (offset.cross(ac).dot(normal), ab.cross(offset).dot(normal));
    let whole = normal.length_squared();
    if v >= 0.0 && w >= 0.0 && v + w < whole {
        return Vec3::new(whole - v - w, v, w) / whole;
    }
    let edge = |start: Vec3A, end: Vec3A| {
        let along = end - start;
        let share =
            ((point - start).dot(along) / along.length_squared().max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
        (point.distance_squared(start + along * share), share)
    };
    let ((to_ab, s), (to_bc, t), (to_ca, u)) = (edge(a, b), edge(b, c), edge(c, a));
    if to_ab <= to_bc.min(to_ca) {
        Vec3::new(1.0 - s, s, 0.0)
    } else if to_bc <= to_ca {
        Vec3::new(0.0, 1.0 - t, t)
    } else {
        Vec3::new(u, 0.0, 1.0 - u)
    }
}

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
