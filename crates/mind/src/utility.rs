//! Utility: curves turn needs into urgency, every option gets a score, and one of the best is taken.
//!
//! ```
//! use akimbo_mind::utility::{Chooser, Curve, score};
//!
//! let hunger = Curve::Logistic { midpoint: 60.0, steepness: 0.1, height: 1.0 };
//! let boredom = Curve::Points(vec![[0.0, 0.1], [100.0, 0.6]]);
//! // What each option gives, times how urgent that is now.
//! let eat = score([(40.0, &hunger, 55.0)]);
//! let play = score([(30.0, &boredom, 90.0)]);
//!
//! assert_eq!(Chooser::best().choose(&[eat, play], None, 0.0), Some(1));
//! // A character who is already eating is not lured away by so little.
//! assert_eq!(Chooser::best().with_inertia(5.0).choose(&[eat, play], Some(0), 0.0), Some(0));
//! ```

use serde::{Deserialize, Serialize};

/// Turns a level, such as hunger, into urgency.
///
/// In TOML: `{ points = [[0, 0], [100, 1]] }` or `{ logistic = { midpoint = 60, steepness = 0.1, height = 1 } }`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Curve {
    /// Straight lines through `[level, urgency]` points in rising order of level, and flat beyond the ends.
    /// With no points it is 0.
    Points(Vec<[f32; 2]>),
    /// 0 up to `from`, `height` from `to` on, and a power in between. `to` may be the lower of the two.
    Power {
        /// The level at which urgency starts to rise.
        from: f32,
        /// The level at which it is greatest.
        to: f32,
        /// 1 is a straight line; more stays low for longer.
        exponent: f32,
        /// The greatest urgency.
        height: f32,
    },
    /// An S from 0 to `height`.
    Logistic {
        /// The level at which urgency is half its height.
        midpoint: f32,
        /// How sharply it turns, for each unit of level. A negative one falls.
        steepness: f32,
        /// The urgency that it approaches.
        height: f32,
    },
}

/// Straight lines through the points, level beyond the ends.
#[inline(always)]
fn through(points: &[[f32; 2]], level: f32) -> f32 {
    let Some((mut before, others)) = points.split_first() else { return 0.0 };
    if level < before[0] {
        return before[1];
    }
    for after in others {
        if level < after[0] {
            return before[1] + (after[1] - before[1]) * (level - before[0]) / (after[0] - before[0]);
        }
        before = after;
    }
    before[1]
}

impl Curve {
    /// The urgency at a level.
    #[inline]
    pub fn at(&self, level: f32) -> f32 {
        match *self {
            Self::Points(ref points) => through(points, level),
            Self::Power { from, to, exponent, height } => {
                let share = if from == to { f32::from(level >= to) } else { (level - from) / (to - from) };
                if share > 0.0 { height * libm::powf(share.min(1.0), exponent) } else { 0.0 }
            }
            Self::Logistic { midpoint, steepness, height } => {
                height / (1.0 + libm::expf(steepness * (midpoint - level)))
            }
        }
    }
}

/// An option's score. For each need that it serves, give the amount, the need's curve and the need's level.
pub fn score<'a>(gifts: impl IntoIterator<Item = (f32, &'a Curve, f32)>) -> f32 {
    gifts.into_iter().fold(0.0, |sum, (amount, curve, level)| sum + amount * curve.at(level))
}

/// How one option is taken, once all are scored.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Chooser {
    among: usize,
    within: f32,
    inertia: f32,
}

/// An option's place in a choice: the trace of [`Chooser::choose`].
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Ranked {
    /// Its index among the scores.
    pub option: usize,
    /// Its score, with inertia.
    pub score: f32,
    /// How likely it is to be drawn, from 0 to 1.
    pub chance: f32,
}

impl Default for Chooser {
    fn default() -> Self {
        Self::best()
    }
}

impl Chooser {
    /// Always takes the best. Of equals, it takes the first.
    pub const fn best() -> Self {
        Self::among(1, 0.0)
    }

    /// Draws one of the `count` best, in proportion to its score. An option that scores under `within` (0 to 1)
    /// times the best is never drawn, so that chance cannot overrule a desperate need.
    pub const fn among(count: usize, within: f32) -> Self {
        Self { among: count, within, inertia: 0.0 }
    }

    /// Gives the current option extra points: the brake that keeps two near-equal options from alternating.
    #[must_use]
    pub const fn with_inertia(self, points: f32) -> Self {
        Self { inertia: points, ..self }
    }

    /// The index of the option taken, or `None` when none scores a finite number above 0. `current` is the
    /// option being carried out, and `roll` a uniform random number from 0 to 1.
    pub fn choose(&self, scores: &[f32], current: Option<usize>, roll: f32) -> Option<usize> {
        let mut left = roll;
        let mut taken = None;
        for ranked in self.rank(scores, current).iter().take_while(|ranked| ranked.chance > 0.0) {
            taken = Some(ranked.option);
            left -= ranked.chance;
            if left < 0.0 {
                break;
            }
        }
        taken
    }

    /// Every option whose score is finite, best first, with its chance.
    pub fn rank(&self, scores: &[f32], current: Option<usize>) -> Vec<Ranked> {
        let rank = |(option, score): (usize, &f32)| {
            let inertia = if current == Some(option) { self.inertia } else { 0.0 };
            Ranked { option, score: score + inertia, chance: 0.0 }
        };
        let mut ranking: Vec<Ranked> =
            scores.iter().enumerate().map(rank).filter(|ranked| ranked.score.is_finite()).collect();
        ranking.sort_by(|a, b| b.score.total_cmp(&a.score));

        let floor = ranking.first().map_or(0.0, |best| best.score * self.within.min(1.0));
        let is_drawn = |ranked: &&Ranked| ranked.score > 0.0 && ranked.score >= floor;
        let drawn = ranking.iter().take(self.among.max(1)).take_while(is_drawn).count();
        let total: f64 = ranking[..drawn].iter().map(|ranked| f64::from(ranked.score)).sum();
        for ranked in &mut ranking[..drawn] {
            ranked.chance = (f64::from(ranked.score) / total) as f32;
        }
        ranking
    }
}
