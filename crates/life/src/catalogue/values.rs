//! The small values that content is written in. Each refuses nonsense as it is read, so the parser names the line.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use akimbo_mind::utility::Curve;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};
use serde::de::value::{MapAccessDeserializer, StringDeserializer};
use serde::de::{self, DeserializeSeed, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::time::{TICKS_PER_MINUTE, Tick};

/// Nothing in content is larger, so sums and products stay finite.
const LARGEST: f32 = 1.0e6;

/// Reads a number of a sane size; TOML also allows `nan` and `inf`.
pub(crate) fn number<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f32, D::Error> {
    Number::deserialize(deserializer).map(|number| number.0)
}

/// Reads a list of numbers of a sane size.
pub(crate) fn numbers<'de, D: Deserializer<'de>, const N: usize>(from: D) -> Result<[f32; N], D::Error> {
    let list: Vec<f32> = Vec::<Number>::deserialize(from)?.iter().map(|number| number.0).collect();
    list.try_into().map_err(|_| de::Error::custom(format!("expected a list of {N} numbers")))
}

/// A finite number of a sane size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(try_from = "f32")]
pub struct Number(pub f32);

impl TryFrom<f32> for Number {
    type Error = String;

    fn try_from(value: f32) -> Result<Self, String> {
        let is_sane = value.abs() <= LARGEST;
        is_sane.then_some(Self(value)).ok_or_else(|| format!("{value} is not a number within ±{LARGEST}"))
    }
}

/// A length of game time, written in minutes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(try_from = "f32")]
pub struct Minutes(pub Tick);

impl TryFrom<f32> for Minutes {
    type Error = String;

    fn try_from(minutes: f32) -> Result<Self, String> {
        let ticks = Self((minutes * TICKS_PER_MINUTE as f32 + 0.5) as Tick);
        let is_sane = (0.0..=LARGEST).contains(&minutes);
        is_sane.then_some(ticks).ok_or_else(|| format!("{minutes} is not a number of minutes from 0 up"))
    }
}

/// A part of each day, `[from, to]` in hours. It may pass midnight.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "[f32; 2]")]
pub struct Hours {
    pub from: f32,
    pub to: f32,
}

impl TryFrom<[f32; 2]> for Hours {
    type Error = &'static str;

    fn try_from([from, to]: [f32; 2]) -> Result<Self, Self::Error> {
        let is_sane = [from, to].iter().all(|hour| (0.0..=24.0).contains(hour));
        is_sane.then_some(Self { from, to }).ok_or("hours run from 0 to 24")
    }
}

impl Hours {
    pub fn contains(self, hour: f32) -> bool {
        match self.from <= self.to {
            true => self.from <= hour && hour < self.to,
            false => self.from <= hour || hour < self.to,
        }
    }
}

/// A curve, written as its `[x, y]` points from left to right.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "Vec<[Number; 2]>")]
pub struct Points(Curve);

impl TryFrom<Vec<[Number; 2]>> for Points {
    type Error = &'static str;

    fn try_from(points: Vec<[Number; 2]>) -> Result<Self, Self::Error> {
        if points.is_empty() || !points.is_sorted_by(|[a, _], [b, _]| a.0 < b.0) {
            return Err("a curve is a list of [x, y] points in which x rises");
        }
        Ok(Self(Curve::Points(points.iter().map(|[x, y]| [x.0, y.0]).collect())))
    }
}

impl Points {
    pub const LANES: usize = 8;

    #[inline(always)]
    pub fn at(&self, x: f32) -> f32 {
        self.0.at(x)
    }

    /// Replaces each of many with [`Points::at`] it, to the bit. It has no branch to guess, so it works on vectors.
    pub fn at_each(&self, xs: &mut [[f32; Self::LANES]]) {
        let Curve::Points(points) = &self.0 else { unreachable!("it is only ever made of points") };
        let (first, last) = (points[0], points[points.len() - 1]);
        dispatch!(Level::new(), simd => for lanes in xs {
            let (x, mut y) = (f32x8::load_array(simd, *lanes), f32x8::splat(simd, last[1]));
            for pair in points.windows(2).rev() {
                let ([from, low], [to, high]) = (pair[0], pair[1]);
                y = x.simd_lt(to).select((x - from) * (high - low) / (to - from) + low, y);
            }
            *lanes = x.simd_lt(first[0]).select(f32x8::splat(simd, first[1]), y).into();
        });
    }
}

/// A table of numbers by name, such as `{ hunger = 60, bladder = -10 }`, in the order written.
#[derive(Clone, Debug, PartialEq)]
pub struct Amounts<K>(pub Vec<(K, f32)>);

impl<K: PartialEq> Amounts<K> {
    pub fn get(&self, key: K) -> Option<f32> {
        self.0.iter().find(|(known, _)| *known == key).map(|&(_, amount)| amount)
    }
}

/// A table whose every key is a variant of `T`, such as `{ age = "child", hours = [8, 20] }`.
#[derive(Clone, Debug, PartialEq)]
pub struct Clauses<T>(pub Vec<T>);

macro_rules! table {
    ($table:ident, $entry:ty, |$map:ident| $next:expr) => {
        impl<T> Default for $table<T> {
            fn default() -> Self {
                Self(Vec::new())
            }
        }

        impl<T> Deref for $table<T> {
            type Target = [$entry];

            fn deref(&self) -> &Self::Target {
                &self.0
            }
        }

        impl<'de, T: Deserialize<'de>> Deserialize<'de> for $table<T> {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                struct Entries<T>(PhantomData<T>);

                impl<'de, T: Deserialize<'de>> Visitor<'de> for Entries<T> {
                    type Value = $table<T>;

                    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                        f.write_str("a table in { }")
                    }

                    fn visit_map<A: MapAccess<'de>>(self, mut $map: A) -> Result<Self::Value, A::Error> {
                        let mut entries = Vec::new();
                        while let Some(entry) = $next {
                            entries.push(entry);
                        }
                        Ok($table(entries))
                    }
                }

                deserializer.deserialize_map(Entries(PhantomData))
            }
        }
    };
}

table!(Amounts, (T, f32), |map| map.next_entry::<T, Number>()?.map(|(key, amount)| (key, amount.0)));
table!(Clauses, T, |map| match map.next_key::<String>()? {
    Some(key) => Some(T::deserialize(MapAccessDeserializer::new(Entry { key: Some(key), map: &mut map }))?),
    None => None,
});

/// One entry of a table, seen as a table of its own, which is how serde reads a variant.
struct Entry<'a, A> {
    key: Option<String>,
    map: &'a mut A,
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Entry<'_, A> {
    type Error = A::Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, A::Error> {
        self.key.take().map(|key| seed.deserialize(StringDeserializer::new(key))).transpose()
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, A::Error> {
        self.map.next_value_seed(seed)
    }
}

pub(super) fn one() -> f32 {
    1.0
}

pub(super) fn yes() -> bool {
    true
}

#[cfg(test)]
mod tests {
    use super::Points;

    #[test]
    fn a_curve_gives_many_at_once_the_very_values_that_it_gives_each() {
        let bent = vec![[0.0, 1.0], [5.0, 0.86], [15.0, 0.64], [40.0, 0.7]];
        for curve in [bent, vec![[3.0, 0.5]]].map(akimbo_mind::utility::Curve::Points).map(Points) {
            let mut xs = [[0.0; Points::LANES]; 25];
            xs.as_flattened_mut().iter_mut().zip(-20..).for_each(|(x, step)| *x = step as f32 / 3.0);
            let one_by_one = xs.map(|lanes| lanes.map(|x| curve.at(x)));
            curve.at_each(&mut xs);
            assert_eq!(xs, one_by_one);
        }
    }
}
