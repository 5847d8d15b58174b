//! The shapes of the made sliders, as `assets/sliders.toml` gives them.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Recipes {
    /// How far toward their ends a random person's sliders go.
    pub spread: f32,
    pub presets: BTreeMap<String, BTreeMap<String, f32>>,
    #[serde(rename = "slider")]
    pub sliders: Vec<SliderRecipe>,
}

impl Recipes {
    pub fn get() -> &'static Self {
        static RECIPES: LazyLock<Recipes> = LazyLock::new(|| {
            toml_edit::de::from_str(akimbo_assets::SLIDERS).expect("a test reads this file")
        });
        &RECIPES
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SliderRecipe {
    pub name: String,
    pub group: String,
    /// At -1 and at 1.
    pub less: SliderEnd,
    pub more: SliderEnd,
}

/// One end of a slider.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct SliderEnd {
    pub trunk: Profile,
    pub head: Profile,
    pub arm: Profile,
    pub leg: Profile,
    /// The share by which the head grows, about its joint.
    pub head_scale: f32,
    /// The least that the whole figure's volume is multiplied by.
    pub least_volume: f32,
}

/// How far the skin of one column moves out, in shares of its radius.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Profile {
    pub front: Spline,
    pub side: Spline,
    pub back: Spline,
    /// Two mounds side by side.
    pub front_pair: Spline,
    pub back_pair: Spline,
    /// How far the front drops, for each metre that it comes forward.
    pub sag: f32,
    /// How far a waist is filled out to the line from the hips to the chest.
    pub fill: f32,
}

/// A cubic B-spline over evenly spaced values, from -0.6 along a column in steps of 0.2. It is 0 beyond them.
#[derive(Default, Deserialize)]
pub(super) struct Spline(Vec<f32>);

impl Spline {
    pub fn at(&self, along: f32) -> f32 {
        spline(along, |index| {
            usize::try_from(index).ok().and_then(|index| self.0.get(index)).map_or(0.0, |&v| v)
        })
    }
}

/// Where along a column the value of this index stands.
pub(super) fn station(index: usize) -> f32 {
    -0.6 + 0.2 * index as f32
}

/// Smooth to the second derivative, so that no station shows in the shading.
pub(super) fn spline<T>(along: f32, value: impl Fn(i32) -> T) -> T
where
    T: std::ops::Mul<f32, Output = T> + std::ops::Add<Output = T>,
{
    let place = ((along - station(0)) / (station(1) - station(0))).clamp(-100.0, 100.0);
    let (index, share) = (place.floor() as i32, place - place.floor());
    let (outer, inner) = (|t: f32| t * t * t / 6.0, |t: f32| (4.0 - 6.0 * t * t + 3.0 * t * t * t) / 6.0);
    value(index - 1) * outer(1.0 - share)
        + value(index) * inner(share)
        + value(index + 1) * inner(1.0 - share)
        + value(index + 2) * outer(share)
}
