//! Rays against triangles, for pinning slots to skin and lifting them onto garments.

use glam::Vec3;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Ray {
    pub origin: Vec3,
    /// Of unit length.
    pub direction: Vec3,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Hit {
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
