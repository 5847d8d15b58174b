//! Rays and points against triangles, for pinning slots to skin and lifting them onto garments.

use glam::{Vec3, Vec3A};

#[derive(Debug, Clone, Copy)]
pub struct Ray {
    pub origin: Vec3,
    /// Of unit length.
    pub direction: Vec3,
}

#[derive(Debug, Clone, Copy)]
pub struct Hit {
    /// Along the ray; negative behind its origin.
    pub distance: f32,
    pub barycentric: Vec3,
    /// Whether the ray passes from the triangle's back to its front.
    pub leaves: bool,
}

impl Ray {
    /// Where the ray's line crosses a triangle (Möller and Trumbore). Edges count, so no ray slips
    /// between two neighbours.
    pub fn hit(&self, [a, b, c]: [Vec3; 3]) -> Option<Hit> {
        const EDGE: f32 = -1e-4;
        let (ab, ac, from_a) = (b - a, c - a, self.origin - a);
        let across = self.direction.cross(ac);
        let determinant = ab.dot(across);
        let up = from_a.cross(ab);
        let (u, v) = (from_a.dot(across) / determinant, self.direction.dot(up) / determinant);
        (u >= EDGE && v >= EDGE && 1.0 - u - v >= EDGE).then(|| Hit {
            distance: ac.dot(up) / determinant,
            barycentric: Vec3::new(1.0 - u - v, u, v),
            leaves: determinant < 0.0,
        })
    }
}

/// The barycentric weights of the triangle's point that is nearest to `point`.
#[inline]
pub(crate) fn nearest_on_triangle(point: Vec3A, [a, b, c]: [Vec3A; 3]) -> Vec3 {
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

/// Which of these triangles comes nearest to `point`, the barycentric weights of the place, and the distance.
pub(crate) fn nearest_triangle<T>(
    point: Vec3,
    triangles: impl Iterator<Item = (T, [Vec3; 3])>,
) -> Option<(T, Vec3, f32)> {
    let measure = |(triangle, corners): (T, [Vec3; 3])| {
        let weights = nearest_on_triangle(point.into(), corners.map(Vec3A::from));
        (triangle, weights, point.distance(point_on(corners, weights)))
    };
    triangles.map(measure).min_by(|a, b| a.2.total_cmp(&b.2))
}

/// The point of a triangle that has these barycentric weights.
pub(crate) fn point_on([a, b, c]: [Vec3; 3], weights: Vec3) -> Vec3 {
    a * weights.x + b * weights.y + c * weights.z
}
