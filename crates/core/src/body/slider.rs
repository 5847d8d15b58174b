//! Sliders, and the targets that they mix into a shape.

use std::sync::OnceLock;

use glam::Vec3;

use crate::{Error, Result};

/// A slider's place among its character's.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SliderId(pub usize);

#[derive(Debug, Clone, PartialEq)]
pub struct Slider {
    pub name: String,
    /// Such as `torso` or `nose`.
    pub group: String,
    pub min: f32,
    pub max: f32,
    pub default: f32,
}

impl Slider {
    /// Refuses a value outside its range. `name` is as the user spelt it.
    pub fn check(&self, name: &str, value: f32) -> Result<()> {
        let Self { min, max, .. } = *self;
        if (min..=max).contains(&value) {
            return Ok(());
        }
        let cause = format!("slider `{name}` is {value}, outside its range");
        Err(Error::new(cause, format!("choose a value from {min} to {max}")))
    }
}

/// A share that follows one slider: straight lines through `(value, share)` knots, level beyond the ends.
#[derive(Debug, Clone, PartialEq)]
pub struct Ramp {
    pub slider: SliderId,
    /// At least one, ascending by value.
    pub knots: Vec<(f32, f32)>,
}

impl Ramp {
    /// A share of 0 at the value 0 that grows with the value's size as far as `end`, on that side only.
    pub fn toward(slider: SliderId, end: f32) -> Self {
        let knots = if end < 0.0 { vec![(end, -end), (0.0, 0.0)] } else { vec![(0.0, 0.0), (end, end)] };
        Self { slider, knots }
    }

    /// Less its share at `value`: for a target of which the points hold that much already.
    pub fn counted_from(mut self, value: f32) -> Self {
        let held = self.share_at(value);
        self.knots.iter_mut().for_each(|(_, share)| *share -= held);
        self
    }

    pub fn share(&self, values: &[f32]) -> f32 {
        self.share_at(values[self.slider.0])
    }

    fn share_at(&self, value: f32) -> f32 {
        let next = self.knots.partition_point(|&(knot, _)| knot <= value);
        let (low, high) = (self.knots[next.saturating_sub(1)], self.knots[next.min(self.knots.len() - 1)]);
        if high.0 > low.0 { low.1 + (high.1 - low.1) * (value - low.0) / (high.0 - low.0) } else { low.1 }
    }
}

/// The character's points that one target moves, and how far, in metres.
pub type Target = Vec<(u32, Vec3)>;

/// Reads a target. Its indices must lie among the character's points.
pub type TargetSource = Box<dyn Fn() -> Result<Target> + Send + Sync>;

/// A target and how much of it a shape holds: `scale` times the product of the ramps' shares.
pub struct TargetRule {
    scale: f32,
    ramps: Vec<Ramp>,
    source: TargetSource,
    target: OnceLock<Result<Target>>,
}

impl TargetRule {
    /// The target is read when a shape first needs it.
    pub fn lazy(scale: f32, ramps: Vec<Ramp>, source: TargetSource) -> Self {
        Self { scale, ramps, source, target: OnceLock::new() }
    }

    pub fn loaded(scale: f32, ramps: Vec<Ramp>, target: Target) -> Self {
        Self { scale, ramps, source: Box::new(|| Ok(Target::new())), target: OnceLock::from(Ok(target)) }
    }

    /// Adds the target's share for these slider values to `points`.
    pub fn apply(&self, values: &[f32], points: &mut [Vec3]) -> Result<()> {
        self.add(self.weight(values), points)
    }

    pub fn weight(&self, values: &[f32]) -> f32 {
        self.scale * self.ramps.iter().map(|ramp| ramp.share(values)).product::<f32>()
    }

    pub fn add(&self, weight: f32, points: &mut [Vec3]) -> Result<()> {
        if weight.abs() > 1e-6 {
            for &(point, shift) in self.target.get_or_init(&self.source).as_ref().map_err(Clone::clone)? {
                points[point as usize] += shift * weight;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Error;

    #[test]
    fn a_target_is_read_only_when_it_weighs_something() {
        let unreadable = Box::new(|| Err(Error::new("cut", "mend")));
        let rule = TargetRule::lazy(1.0, vec![Ramp::toward(SliderId(0), -2.0)], unreadable);
        assert!(rule.apply(&[0.5], &mut []).is_ok());
        assert!(rule.apply(&[-0.5], &mut []).is_err());
    }

    #[test]
    fn shares_multiply() {
        let peak = Ramp { slider: SliderId(1), knots: vec![(0.0, 0.0), (0.5, 1.0), (1.0, 0.0)] };
        let rule = TargetRule::loaded(0.5, vec![Ramp::toward(SliderId(0), 2.0), peak], vec![(0, Vec3::X)]);
        let mut points = [Vec3::ZERO];
        rule.apply(&[1.5, 0.75], &mut points).unwrap();
        assert_eq!(points, [Vec3::X * 0.375]);
    }
}
