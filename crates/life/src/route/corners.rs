//! The corners of obstacles, which are the only places where a shortest route bends.

use glam::Vec2;

use super::Rect;

#[derive(Debug, Clone, Copy)]
pub(super) struct Corner {
    pub point: Vec2,
    /// 1 where X and Z both point out of the obstacle or both into it, and otherwise -1. 0 for a route's end.
    slant: f32,
}

impl Corner {
    pub fn of(rect: Rect) -> [Self; 4] {
        let (min, max) = (rect.min, rect.max);
        [(min, 1.0), (max, 1.0), (min.with_x(max.x), -1.0), (max.with_x(min.x), -1.0)]
            .map(|(point, slant)| Self { point, slant })
    }

    pub fn end(point: Vec2) -> Self {
        Self { point, slant: 0.0 }
    }

    /// Whether a taut line could run between the two: it must graze each obstacle, not point at it.
    pub fn can_link(&self, other: &Self) -> bool {
        /// Square metres. A route's end may lie a hair nearer to an obstacle than its corners do.
        const SLACK: f32 = 0.05;
        let slant = (other.point - self.point).element_product();
        slant * self.slant <= SLACK && slant * other.slant <= SLACK
    }
}

/// A length in tenths of a millimetre. Whole numbers make a search's order the same everywhere.
pub(super) fn cost(from: Vec2, to: Vec2) -> u32 {
    (from.distance(to) * PER_METRE) as u32
}

pub(super) const PER_METRE: f32 = 1e4;
