//! Small pieces of geometry and statistics that the steps of retargeting share.

use glam::{Mat3, Quat, Vec3};

use crate::motion::Keyed;

/// The rotation that takes X to `along`, and Y as near to `toward` as it can.
pub(super) fn basis(along: Vec3, toward: Vec3) -> Quat {
    let x = along.normalize_or(Vec3::X);
    let y = toward.reject_from_normalized(x).try_normalize().unwrap_or_else(|| x.any_orthonormal_vector());
    Quat::from_mat3(&Mat3::from_cols(x, y, x.cross(y))).normalize()
}

/// The shortest rotation between two directions of any length; none if either is zero.
pub(super) fn swing(from: Vec3, to: Vec3) -> Quat {
    let (from, to) = (from.normalize_or_zero(), to.normalize_or_zero());
    // Not `from_rotation_arc`, which rounds the smallest angles to nothing.
    match from.cross(to).try_normalize() {
        Some(axis) => Quat::from_axis_angle(axis, from.cross(to).length().atan2(from.dot(to))),
        None if from.dot(to) < 0.0 => Quat::from_rotation_arc(from, to),
        None => Quat::IDENTITY,
    }
}

/// How far `rotation` turns about the unit vector `axis`, from -π to π.
pub(super) fn twist(rotation: Quat, axis: Vec3) -> f32 {
    2.0 * (rotation.xyz().dot(axis) * rotation.w.signum()).atan2(rotation.w.abs())
}

/// Unchanged up to half of `leash`, and never beyond it.
pub(super) fn soft_clamp(shift: Vec3, leash: f32) -> Vec3 {
    let half = (leash / 2.0).max(f32::EPSILON);
    shift.clamp_length_max(half + half * (shift.length() / half - 1.0).max(0.0).tanh())
}

/// Makes the ends of a series meet half way. Each value takes up the gap in proportion to its `give`.
pub(crate) fn close_loop<T: Keyed>(values: &mut [T], give: impl Fn(usize) -> f32) {
    let [first, .., last] = *values else { return };
    let total: f32 = (1..values.len()).map(&give).sum();
    let mut share = -0.5;
    for (index, value) in values.iter_mut().enumerate() {
        share += if index > 0 { give(index) / total } else { 0.0 };
        *value = *value + (first + last * -1.0) * share;
    }
}

/// The value that `share` of the others lie below.
pub(super) fn quantile(values: impl IntoIterator<Item = f32>, share: f32) -> Option<f32> {
    let mut values: Vec<f32> = values.into_iter().collect();
    let place = (values.len().checked_sub(1)? as f32 * share) as usize;
    Some(*values.select_nth_unstable_by(place, f32::total_cmp).1)
}

/// The same for values that come with weights.
pub(super) fn weighted_quantile(values: impl Iterator<Item = (f32, f32)>, share: f32) -> Option<f32> {
    let mut values: Vec<(f32, f32)> = values.collect();
    values.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut left = share * values.iter().map(|&(_, weight)| weight).sum::<f32>();
    let is_reached = |&(_, weight): &(f32, f32)| {
        left -= weight;
        left <= 0.0
    };
    Some(values.into_iter().find(is_reached)?.0)
}

/// Each value's neighbours up to `radius` away, reduced to one.
fn windowed(values: &[f32], radius: usize, reduce: impl Fn(&[f32]) -> f32) -> Vec<f32> {
    let around = |index: usize| &values[index.saturating_sub(radius)..values.len().min(index + radius + 1)];
    (0..values.len()).map(|index| reduce(around(index))).collect()
}

/// A blur that reaches `2 * radius` values each way.
pub(crate) fn smoothed(values: &[f32], radius: usize) -> Vec<f32> {
    let mean = |window: &[f32]| window.iter().sum::<f32>() / window.len() as f32;
    windowed(&windowed(values, radius, mean), radius, mean)
}

/// Only what lasts for `2 * radius` values on end, with its edges where they were.
pub(crate) fn lasting(values: &[f32], radius: usize) -> Vec<f32> {
    let least = windowed(values, radius, |window| window.iter().copied().fold(f32::MAX, f32::min));
    windowed(&least, radius, |window| window.iter().copied().fold(f32::MIN, f32::max))
}

/// A smooth curve that is nowhere below `values`.
pub(crate) fn envelope(values: &[f32], radius: usize) -> Vec<f32> {
    smoothed(&windowed(values, 2 * radius, |window| window.iter().copied().fold(f32::MIN, f32::max)), radius)
}
