//! Seeded random shapes, drawn by a recipe that is the character's own data.

use std::collections::BTreeMap;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::{Character, Shape, Slider};
use crate::map::map_of;

/// How far toward its ends a slider may go on a character that has no recipe.
const PLAIN_SPREAD: f32 = 0.3;

/// What random shapes are drawn from. What a chosen option says replaces what was drawn before it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Recipe {
    /// For a group of sliders, the share of the way from the default to either end that they may go.
    /// Values near the default are the likeliest.
    pub spread: BTreeMap<String, f32>,
    /// The lowest and highest value, between which all are as likely.
    pub sliders: BTreeMap<String, [f32; 2]>,
    /// One garment is worn from each list. An empty name stands for none.
    pub wear: Vec<Vec<String>>,
    /// One colour is taken from each list.
    pub colors: BTreeMap<String, Vec<[u8; 3]>>,
    /// One option is followed from each list.
    pub one_of: Vec<Vec<Recipe>>,
}

impl Character {
    /// A random person: sliders, and where the character has them, clothes, hair and colours. A seed gives
    /// the same shape on every machine, for as long as the character's files stay the same.
    pub fn random_shape(&self, seed: u64) -> Shape {
        let sliders = &self.data().sliders;
        let spread = map_of(sliders.iter().map(|slider| (slider.group.clone(), PLAIN_SPREAD)));
        let plain = Recipe { spread, ..Recipe::default() };
        let recipe = self.data().random.as_ref().unwrap_or(&plain);
        recipe.draw(sliders, &mut Pcg32::seed_from_u64(seed), Shape::default())
    }
}

impl Recipe {
    fn draw(&self, sliders: &[Slider], rng: &mut Pcg32, mut shape: Shape) -> Shape {
        for slider in sliders {
            let value = if let Some([low, high]) = self.sliders.get(&slider.name) {
                low + (high - low) * rng.random::<f32>()
            } else if let Some(spread) = self.spread.get(&slider.group) {
                let share = spread * (rng.random::<f32>() - rng.random::<f32>());
                let end = if share < 0.0 { slider.min } else { slider.max };
                slider.default + (end - slider.default) * share.abs()
            } else {
                continue;
            };
            // Two decimals keep a saved body file readable.
            let rounded = (value * 100.0).round() / 100.0;
            shape = shape.with_slider(&slider.name, rounded.clamp(slider.min, slider.max));
        }
        for garment in self.wear.iter().filter_map(|list| pick(list, rng)).filter(|name| !name.is_empty()) {
            shape = shape.wearing(garment);
        }
        for (material, list) in &self.colors {
            shape.colors.extend(pick(list, rng).map(|&srgb| (material.clone(), srgb)));
        }
        self.one_of.iter().fold(shape, |shape, options| match pick(options, rng) {
            Some(option) => option.draw(sliders, rng, shape),
            None => shape,
        })
    }
}

fn pick<'a, T>(list: &'a [T], rng: &mut Pcg32) -> Option<&'a T> {
    list.get(rng.random::<u32>() as usize % list.len().max(1))
}
