//! One value keyed over time, interpolated as the glTF specification says.

use std::ops::{Add, Mul};
use std::sync::Arc;

use glam::{Quat, Vec3};

use crate::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Interpolation {
    Step,
    Linear,
    /// Each key holds three values: the tangent in, the value and the tangent out.
    Cubic,
}

/// What a [`Curve`] can hold.
pub trait Keyed: Copy + PartialEq + Add<Output = Self> + Mul<f32, Output = Self> {
    fn between(self, other: Self, share: f32) -> Self {
        self * (1.0 - share) + other * share
    }

    /// Makes the result of a spline valid again.
    fn normalized(self) -> Self {
        self
    }

    fn finite(self) -> bool;
}

impl Keyed for f32 {
    fn finite(self) -> bool {
        self.is_finite()
    }
}

impl Keyed for Vec3 {
    fn finite(self) -> bool {
        self.is_finite()
    }
}

impl Keyed for Quat {
    fn between(self, other: Self, share: f32) -> Self {
        self.slerp(other, share)
    }

    fn normalized(self) -> Self {
        Self::from_vec4(glam::Vec4::from(self).normalize_or(glam::Vec4::W))
    }

    fn finite(self) -> bool {
        self.is_finite()
    }
}

/// At least one key, at times that never decrease. The first and last values hold outside them.
#[derive(Debug, Clone, PartialEq)]
pub struct Curve<T> {
    times: Arc<[f32]>,
    /// Shared, since most curves go from a clip's file to its bake unchanged.
    values: Arc<[T]>,
    interpolation: Interpolation,
}

impl<T: Keyed> Curve<T> {
    pub fn new(times: Arc<[f32]>, values: Vec<T>, interpolation: Interpolation) -> Result<Self> {
        let per_key = if interpolation == Interpolation::Cubic { 3 } else { 1 };
        let cause = if times.is_empty() || values.len() != times.len() * per_key {
            format!("a track has {} times for {} values", times.len(), values.len())
        } else if !times.iter().all(|time| time.is_finite()) || !values.iter().all(|value| value.finite()) {
            "a track holds a NaN or an infinity".to_owned()
        } else if !times.is_sorted() {
            "a track's key times run backwards".to_owned()
        } else {
            return Ok(Self { times, values: values.into(), interpolation });
        };
        Err(Error::new(cause, "bake the animation and export it again"))
    }

    pub fn constant(value: T) -> Self {
        Self { times: Arc::new([0.0]), values: Arc::new([value]), interpolation: Interpolation::Linear }
    }

    /// Linear keys that the caller computed, one for each of `times`.
    pub fn linear(times: &Arc<[f32]>, values: Vec<T>) -> Self {
        debug_assert!(!times.is_empty() && times.len() == values.len());
        Self { times: Arc::clone(times), values: values.into(), interpolation: Interpolation::Linear }
    }

    pub fn times(&self) -> &Arc<[f32]> {
        &self.times
    }

    pub fn values(&self) -> &[T] {
        &self.values
    }

    pub fn interpolation(&self) -> Interpolation {
        self.interpolation
    }

    /// Most curves are keyed evenly, and then a guess spares the search.
    fn key_after(&self, time: f32) -> usize {
        let steps = self.times.len().saturating_sub(1);
        let guess = self.times.last().map_or(0, |end| (time / end * steps as f32 + 0.5) as usize);
        match self.times.get(guess.saturating_sub(1)..guess.saturating_add(2)) {
            Some(&[before, near, after]) if before <= time && time < after => {
                guess + usize::from(near <= time)
            }
            _ => self.times.partition_point(|&key| key <= time),
        }
    }

    pub fn sample(&self, time: f32) -> T {
        let next = self.key_after(time);
        if next == 0 || next == self.times.len() {
            return self.key(next.saturating_sub(1));
        }
        let last = next - 1;
        let span = self.times[next] - self.times[last];
        let t = (time - self.times[last]) / span;
        match self.interpolation {
            Interpolation::Step => self.key(last),
            Interpolation::Linear if t == 0.0 => self.key(last),
            Interpolation::Linear => self.key(last).between(self.key(next), t),
            Interpolation::Cubic => {
                let (leaving, arriving) = (self.values[3 * last + 2], self.values[3 * next]);
                let (t2, t3) = (t * t, t * t * t);
                let ends =
                    self.key(last) * (2.0 * t3 - 3.0 * t2 + 1.0) + self.key(next) * (3.0 * t2 - 2.0 * t3);
                (ends + leaving * (span * (t3 - 2.0 * t2 + t)) + arriving * (span * (t3 - t2))).normalized()
            }
        }
    }

    /// The part between two times, moved to start at 0. Linear and step keys inside it are kept as they
    /// are; a cubic curve is resampled at `grid`, whose times count from `from`.
    pub fn excerpt(&self, from: f32, to: f32, grid: &Arc<[f32]>) -> Self {
        const SAME_KEY: f32 = 1e-4;
        if self.interpolation == Interpolation::Cubic {
            return Self::linear(grid, grid.iter().map(|time| self.sample(from + time)).collect());
        }
        if from == 0.0 && self.times.iter().all(|time| (0.0..=to).contains(time)) {
            return self.clone();
        }
        let inside = |&(_, &time): &(usize, &f32)| time > from + SAME_KEY && time < to - SAME_KEY;
        let inner =
            self.times.iter().enumerate().filter(inside).map(|(key, time)| (time - from, self.key(key)));
        let end = (to > from).then(|| (to - from, self.sample(to)));
        let (times, values): (Vec<f32>, Vec<T>) =
            [(0.0, self.sample(from))].into_iter().chain(inner).chain(end).unzip();
        Self { times: times.into(), values: values.into(), interpolation: self.interpolation }
    }

    /// A cubic curve resampled at `times`; any other as it is.
    pub fn without_splines(&self, times: &Arc<[f32]>) -> Self {
        match self.interpolation {
            Interpolation::Cubic => {
                Self::linear(times, times.iter().map(|&time| self.sample(time)).collect())
            }
            _ => self.clone(),
        }
    }

    /// Changes every key of a linear or step curve.
    pub fn map(self, change: impl Fn(T) -> T) -> Self {
        Self { values: self.values.iter().copied().map(change).collect(), ..self }
    }

    fn key(&self, index: usize) -> T {
        match self.interpolation {
            Interpolation::Cubic => self.values[3 * index + 1].normalized(),
            _ => self.values[index],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn curve<T: Keyed>(times: &[f32], values: &[T], interpolation: Interpolation) -> Curve<T> {
        Curve::new(times.into(), values.to_vec(), interpolation).unwrap()
    }

    #[test]
    fn ends_hold_and_steps_wait() {
        let linear = curve(&[1.0, 3.0], &[10.0, 20.0], Interpolation::Linear);
        assert_eq!([0.0, 2.0, 9.0].map(|time| linear.sample(time)), [10.0, 15.0, 20.0]);
        assert_eq!(curve(&[1.0, 3.0], &[10.0, 20.0], Interpolation::Step).sample(2.9), 10.0);
    }

    #[test]
    fn cubic_tangents_scale_with_the_span() {
        let cubic = curve(&[0.0, 2.0], &[0.0, 0.0, 1.0, 0.0, 1.0, 0.0], Interpolation::Cubic);
        assert_eq!(cubic.sample(1.0), 0.75);
    }

    #[test]
    fn keys_that_flip_sign_take_the_shortest_arc() {
        let flipped =
            curve(&[0.0, 1.0], &[Quat::IDENTITY, -Quat::from_rotation_y(0.2)], Interpolation::Linear);
        assert!(flipped.sample(0.5).angle_between(Quat::from_rotation_y(0.1)) < 1e-3);
    }

    #[test]
    fn an_excerpt_keeps_inner_keys_and_starts_at_zero() {
        let whole = curve(&[0.0, 1.0, 2.0, 3.0], &[0.0, 4.0, 2.0, 8.0], Interpolation::Linear);
        let part = whole.excerpt(0.5, 2.5, &Arc::from([0.0]));
        assert_eq!(
            (&part.times()[..], part.values()),
            (&[0.0, 0.5, 1.5, 2.0][..], &[2.0, 4.0, 2.0, 5.0][..])
        );
    }

    #[test]
    fn bad_keys_are_refused() {
        for (times, values) in
            [(vec![1.0, 0.0], vec![0.0, 0.0]), (vec![0.0], vec![f32::NAN]), (vec![], vec![])]
        {
            assert!(Curve::new(times.into(), values, Interpolation::Linear).is_err());
        }
    }
}
