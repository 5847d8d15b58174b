//! The legs as a skirt meets them: a web between two bones, so that no cloth gets between them, and a thickness round that.

use glam::{Mat3, Vec3, Vec3A, Vec4};

use crate::secondary::capsule::along;

/// A knot may come to lie on flesh that faces within this cosine of its own way.
const SECTOR: f32 = 0.7;
const BANDS: usize = 8;

/// The ends of a bone of the left leg, and of the right.
pub(super) type Bones = [[Vec3A; 2]; 2];

/// Nearer to the hip than this share of the way down, a leg counts as no thinner, so that cloth bridges the groin.
pub(super) const GROIN: f32 = 0.3;

fn powers(along: f32) -> Vec3 {
    Vec3::new(1.0, along, along * along)
}

/// What a profile's terms are multiplied by.
fn terms(along: f32) -> Vec3 {
    powers(along.max(GROIN))
}

/// A point as it stands over the web.
#[derive(Debug, Clone, Copy)]
pub(super) struct Over {
    /// How far down the bones it is, which way from them, and how far.
    pub along: f32,
    pub way: Vec3A,
    pub height: f32,
}

impl Over {
    pub fn new(bones: &Bones, point: Vec3A) -> Self {
        let shares = bones.map(|ends| along(ends, point));
        let feet = [0, 1].map(|side| bones[side][0].lerp(bones[side][1], shares[side]));
        let across = along(feet, point);
        let (way, height) = (point - feet[0].lerp(feet[1], across)).normalize_and_length();
        Self { along: shares[0] + (shares[1] - shares[0]) * across, way, height }
    }

    /// The terms of a parabola in `along` that gives the height of the `flesh` on its side, and `margin` more. It passes over all of
    /// that within `reach` of its own `along`. Last comes how deep it is under that itself.
    pub fn profile(&self, flesh: &[Self], reach: f32, margin: f32) -> Vec4 {
        let mut bands: [Option<Self>; BANDS] = [None; BANDS];
        let way = self.way.with_y(0.0).normalize_or_zero();
        for point in flesh.iter().filter(|it| it.way.dot(way) > SECTOR && it.along > 0.0 && it.along < 1.0) {
            let band = &mut bands[(point.along * BANDS as f32) as usize];
            *band = Some(band.filter(|known| known.height > point.height).unwrap_or(*point));
        }
        let (mut moments, mut sums) = (Mat3::from_diagonal(Vec3::splat(1e-4)), Vec3::ZERO);
        for (terms, height) in bands.iter().flatten().map(|it| (powers(it.along), it.height)) {
            moments += Mat3::from_cols(terms * terms.x, terms * terms.y, terms * terms.z);
            sums += terms * height;
        }
        let fit = moments.inverse() * sums;
        let excess = |point: &Self| point.height - fit.dot(terms(point.along));
        let near = bands.iter().flatten().filter(|it| (it.along - self.along).abs() < reach);
        let lift = near.map(excess).fold(0.0, f32::max) + margin;
        (fit + Vec3::X * lift).extend((lift - excess(self)).max(0.0))
    }
}
