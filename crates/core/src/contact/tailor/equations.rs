//! The normal equations of one frame, summed one squared residual at a time.

use std::ops::Range;

use glam::Vec4;

use super::joints::{Angles, PER_ARM, UNKNOWNS};

pub(super) const NO_ANGLES: Angles = [0.0; UNKNOWNS + 1];

pub(super) struct NormalEquations {
    pub hessian: [Angles; UNKNOWNS],
    pub gradient: Angles,
}

impl NormalEquations {
    pub const EMPTY: Self = Self { hessian: [NO_ANGLES; UNKNOWNS], gradient: NO_ANGLES };

    /// A residual whose derivatives are `row`.
    #[inline]
    pub fn add(&mut self, row: &Angles, residual: f32, weight: f32) {
        self.add_block::<6>(0..UNKNOWNS, row, residual, weight);
    }

    /// The same, where `row` holds one arm's derivatives alone.
    #[inline]
    pub fn add_arm(&mut self, side: usize, row: &Angles, residual: f32, weight: f32) {
        self.add_block::<3>(side * PER_ARM..(side + 1) * PER_ARM, row, residual, weight);
    }

    #[inline]
    fn add_block<const VECTORS: usize>(
        &mut self,
        unknowns: Range<usize>,
        row: &Angles,
        residual: f32,
        weight: f32,
    ) {
        let first = unknowns.start;
        let parts: [Vec4; VECTORS] = std::array::from_fn(|part| Vec4::from_slice(&row[first + 4 * part..]));
        let add = |line: &mut Angles, factor: f32| {
            for (own, part) in line[first..first + 4 * VECTORS].chunks_exact_mut(4).zip(parts) {
                (Vec4::from_slice(own) + part * factor).write_to_slice(own);
            }
        };
        add(&mut self.gradient, weight * residual);
        for index in unknowns.filter(|&index| row[index] != 0.0) {
            add(&mut self.hessian[index], row[index] * weight);
        }
    }

    /// A residual that is one angle, less a constant.
    #[inline]
    pub fn add_angle(&mut self, index: usize, residual: f32, weight: f32) {
        self.hessian[index][index] += weight;
        self.gradient[index] += weight * residual;
    }

    /// The gradient a small step away from where the equations were summed.
    pub fn gradient_after(&self, step: &Angles) -> Angles {
        let mut gradient = self.gradient;
        for (line, step) in self.hessian.iter().zip(step) {
            gradient.iter_mut().zip(line).for_each(|(own, entry)| *own += entry * step);
        }
        gradient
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
