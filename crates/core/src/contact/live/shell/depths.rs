//! How deep a point is in a piece of the neutral body, and which way the nearest skin lies.
//!
//! A capture may sink a hand by many centimetres. From there the nearest skin is seldom straight out from the piece's line.

use glam::{UVec3, Vec3A};

use super::Piece;
use crate::body::{Bounds, BoxTree};

/// The nodes along a piece's narrowest side.
const ACROSS: f32 = 11.0;
/// And the most along any.
const MOST: f32 = 48.0;
/// Metres by which skin may be further than the nearest, and still count a little.
const ALMOST: f32 = 0.002;

/// A grid in the piece's own space.
#[derive(Debug)]
pub(in crate::contact::live) struct Depths {
    origin: Vec3A,
    per_metre: Vec3A,
    size: UVec3,
    /// The skin that is nearest to each.
    nodes: Vec<Vec3A>,
}

impl Depths {
    /// `skin` are points of the whole body at rest, in the order of their `tree`.
    pub fn new(piece: &Piece, skin: &[Vec3A], tree: &BoxTree<8>) -> Self {
        let Bounds { low, high } = piece.map.bounds().grown(1e-3);
        let steps = ((high - low) * (ACROSS / (high - low).min_element())).ceil().min(Vec3A::splat(MOST));
        let (size, per_metre, outward) = (steps.as_uvec3() + 1, steps / (high - low), piece.at_rest());
        let inward = outward.inverse();
        let node = |index: u32| {
            let cell = UVec3::new(index % size.x, index / size.x % size.y, index / (size.x * size.y));
            let point = low + cell.as_vec3a() / per_metre;
            let nearest = tree.nearest(skin, outward.transform_point3a(point), |_| true);
            nearest.map_or(point, |nearest| inward.transform_point3a(skin[nearest]))
        };
        Self { origin: low, per_metre, size, nodes: (0..size.element_product()).map(node).collect() }
    }

    /// How deep a point inside is, and the way to the skin. That is the shorter, the more ways are as near.
    #[inline]
    pub fn at(&self, point: Vec3A) -> (f32, Vec3A) {
        let place = ((point - self.origin) * self.per_metre).max(Vec3A::ZERO);
        let cell = place.as_uvec3().min(self.size - 2);
        let within = (place - cell.as_vec3a()).min(Vec3A::ONE);
        let corners = std::array::from_fn::<_, 8, _>(|corner| {
            let step = UVec3::new(corner as u32 & 1, corner as u32 >> 1 & 1, corner as u32 >> 2);
            let UVec3 { x, y, z } = cell + step;
            let way = self.nodes[(x + self.size.x * (y + self.size.y * z)) as usize] - point;
            (way, way.length(), (1.0 - (within - step.as_vec3a()).abs()).element_product())
        });
        let least = corners.iter().map(|it| it.1).fold(f32::MAX, f32::min);
        let (mut sum, mut depth, mut total) = (Vec3A::ZERO, 0.0, f32::MIN_POSITIVE);
        for (way, length, share) in corners {
            let weight = share / (1.0 + (length - least) / ALMOST).powi(4);
            (sum, depth, total) = (sum + way * weight, depth + length * weight, total + weight);
        }
        (depth / total, sum / total)
    }
}
