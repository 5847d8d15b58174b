//! The normal equations of one frame, summed one squared residual at a time.

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};
use glam::Vec4;

/// One residual's derivative by each unknown of a frame.
pub(super) struct Row {
    vectors: Vec<Vec4>,
    /// The others are zero.
    used: Range<usize>,
}

impl Row {
    pub fn new(unknowns: usize) -> Self {
        Self { vectors: vec![Vec4::ZERO; unknowns.div_ceil(4)], used: 0..0 }
    }

    #[inline]
    pub fn entries(&mut self, unknowns: Range<usize>) -> &mut [f32] {
        let first = if self.used.is_empty() { unknowns.start } else { self.used.start.min(unknowns.start) };
        self.used = first..self.used.end.max(unknowns.end);
        &mut cast_slice_mut(&mut self.vectors)[unknowns]
    }
}

#[derive(Default)]
pub(super) struct NormalEquations {
    /// The gradient, then each line of the Hessian.
    lines: Vec<Vec4>,
    /// Of a line, in vectors.
    width: usize,
}

impl NormalEquations {
    pub fn reset(&mut self, unknowns: usize) {
        self.width = unknowns.div_ceil(4);
        self.lines.clear();
        self.lines.resize((1 + unknowns) * self.width, Vec4::ZERO);
    }

    /// A residual whose derivatives are `row`, which is left empty for the next.
    #[inline]
    pub fn add(&mut self, row: &mut Row, residual: f32, weight: f32) {
        let used = std::mem::take(&mut row.used);
        let (first, entries) = (used.start / 4, cast_slice::<Vec4, f32>(&row.vectors));
        let vectors = &row.vectors[first..used.end.div_ceil(4)];
        let mut add = |line: usize, factor: f32| {
            let own = &mut self.lines[line * self.width + first..][..vectors.len()];
            own.iter_mut().zip(vectors).for_each(|(own, vector)| *own += vector * factor);
        };
        add(0, weight * residual);
        used.filter(|&index| entries[index] != 0.0).for_each(|index| add(1 + index, entries[index] * weight));
        row.vectors.iter_mut().for_each(|vector| *vector = Vec4::ZERO);
    }

    /// A residual that is one angle, less a constant.
    #[inline]
    pub fn add_angle(&mut self, index: usize, residual: f32, weight: f32) {
        let entries: &mut [f32] = cast_slice_mut(&mut self.lines);
        entries[(1 + index) * 4 * self.width + index] += weight;
        entries[index] += weight * residual;
    }

    /// One line of the Hessian.
    #[inline]
    pub fn line(&self, index: usize) -> &[f32] {
        cast_slice(&self.lines[(1 + index) * self.width..][..self.width])
    }

    /// One entry of the gradient, a small `step` away from where the equations were summed.
    #[inline]
    pub fn slope(&self, index: usize, step: &[Vec4]) -> f32 {
        let line = &self.lines[(1 + index) * self.width..][..self.width];
        let change: Vec4 = line.iter().zip(step).map(|(entries, step)| entries * step).sum();
        cast_slice::<Vec4, f32>(&self.lines)[index] + change.element_sum()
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
