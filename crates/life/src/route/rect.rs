//! Rectangles on the floor.

use glam::Vec2;

/// Metres along X and Z. Its edges belong to it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Rect {
    pub min: Vec2,
    pub max: Vec2,
}

impl Rect {
    /// The smallest one that holds both points.
    pub fn between(a: Vec2, b: Vec2) -> Self {
        Self { min: a.min(b), max: a.max(b) }
    }

    /// With every edge moved outward by `margin`.
    pub fn grown(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub fn contains(&self, point: Vec2) -> bool {
        (point.cmpge(self.min) & point.cmple(self.max)).all()
    }

    /// Its nearest point, which is `point` itself if that is inside.
    pub fn nearest(&self, point: Vec2) -> Vec2 {
        point.max(self.min).min(self.max)
    }

    /// Whether the straight line between two points touches it.
    #[inline]
    pub fn is_hit(&self, from: Vec2, to: Vec2) -> bool {
        if (from.min(to).cmpgt(self.max) | from.max(to).cmplt(self.min)).any() {
            return false;
        }
        // The only other axis that could part the two is the line's normal.
        let (normal, half) = ((to - from).perp(), (self.max - self.min) * 0.5);
        normal.dot(self.min + half - from).abs() <= normal.abs().dot(half)
    }
}
