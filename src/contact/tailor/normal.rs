//! The normal equations of one frame, summed one squared residual at a time.

use super::joints::{Angles, UNKNOWNS};

pub(super) const NO_ANGLES: Angles = [0.0; UNKNOWNS + 1];

pub(super) struct Normal {
    pub hessian: [Angles; UNKNOWNS],
    pub gradient: Angles,
}

impl Normal {
    pub const EMPTY: Self = Self { hessian: [NO_ANGLES; UNKNOWNS], gradient: NO_ANGLES };

    /// A residual whose derivatives are `row`.
    #[inline]
    pub fn add(&mut self, row: &Angles, residual: f32, weight: f32) {
        for (index, line) in self.hessian.iter_mut().enumerate() {
            if row[index] != 0.0 {
                let factor = row[index] * weight;
                self.gradient[index] += factor * residual;
                line.iter_mut().zip(row).for_each(|(entry, other)| *entry += factor * other);
            }
        }
    }

    /// A residual that is one angle, less a constant.
    #[inline]
    pub fn add_angle(&mut self, index: usize, residual: f32, weight: f32) {
        self.hessian[index][index] += weight;
        self.gradient[index] += weight * residual;
    }
}

/// The residual and the share of its weight for a `gap` that must not be negative.
///
/// A gap that is nearly closed has no residual, but keeps some weight. That only damps the next step, so a
/// hand settles on the skin instead of bouncing off it from round to round.
#[inline]
pub(super) fn one_sided(gap: f32, nearly: f32) -> (f32, f32) {
    let ratio = gap.max(0.0) / nearly;
    (gap.min(0.0), (1.0 + ratio * ratio).recip() / (1.0 + ratio))
}
