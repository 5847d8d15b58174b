//! Seeded random shapes, drawn by a recipe that is the character's own data.

use std::collections::{BTreeMap, VecDeque};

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
    /// Followed after all else, to dress the person anew. So a wardrobe can grow without changing what a seed gave.
    pub restyle: Option<Box<Recipe>>,
}

impl Character {
    /// A random person: sliders, and where the character has them, clothes, hair and colours. A seed gives
    /// the same shape on every machine, for as long as the character's files stay the same.
    pub fn random_shape(&self, seed: u64) -> Shape {
        let (mut shape, mut draw) = self.first_draw(seed);
        if draw.restyles.is_empty() {
            return shape;
        }
        shape.wear.clear();
        while let Some(restyle) = draw.restyles.pop_front() {
            shape = restyle.follow(&mut draw, shape);
        }
        let wardrobe = &self.data().wardrobe;
        shape.colors.retain(|name, _| shape.wear.contains(name) || !wardrobe.contains(name));
        shape
    }

    /// The same person before any [`Recipe::restyle`]. Households and saves store only the seed, and mean this.
    pub fn plain_random_shape(&self, seed: u64) -> Shape {
        self.first_draw(seed).0
    }

    fn first_draw(&self, seed: u64) -> (Shape, Draw<'_>) {
        let sliders = &self.data().sliders;
        let mut draw = Draw::new(sliders, seed);
        let Some(recipe) = &self.data().random else {
            let spread = map_of(sliders.iter().map(|slider| (slider.group.clone(), PLAIN_SPREAD)));
            let plain = Recipe { spread, ..Recipe::default() };
            return (plain.follow(&mut Draw::new(sliders, seed), Shape::default()), draw);
        };
        (recipe.follow(&mut draw, Shape::default()), draw)
    }
}

/// One person's draw, while it goes on.
struct Draw<'a> {
    sliders: &'a [Slider],
    rng: Pcg32,
    /// Of the recipes that were followed, in that order.
    restyles: VecDeque<&'a Recipe>,
}

impl<'a> Draw<'a> {
    fn new(sliders: &'a [Slider], seed: u64) -> Self {
        Self { sliders, rng: Pcg32::seed_from_u64(seed), restyles: VecDeque::new() }
    }
}

impl Recipe {
    fn follow<'a>(&'a self, draw: &mut Draw<'a>, mut shape: Shape) -> Shape {
        let Draw { sliders, rng, restyles } = draw;
        restyles.extend(self.restyle.as_deref());
        for slider in *sliders {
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
        self.one_of.iter().fold(shape, |shape, options| match pick(options, &mut draw.rng) {
            Some(option) => option.follow(draw, shape),
            None => shape,
        })
    }
}

fn pick<'a, T>(list: &'a [T], rng: &mut Pcg32) -> Option<&'a T> {
    list.get(rng.random::<u32>() as usize % list.len().max(1))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    fn adult() -> Character {
        let access = crate::Access::to([akimbo_testing::root("assets/wardrobe")]).unwrap();
        Character::load_with(&akimbo_testing::root("assets/cast/adult.glb"), &access).unwrap()
    }

    /// Without hair and shoes, which would make any two differ.
    fn clothes(shape: &Shape) -> BTreeSet<String> {
        let is_shoe = |name: &str| ["shoes", "boots", "loafers", "flats"].iter().any(|it| name.ends_with(it));
        shape.wear.iter().filter(|name| !name.starts_with("hair") && !is_shoe(name)).cloned().collect()
    }

    #[test]
    fn any_dozen_people_wear_many_outfits_and_none_is_dressed_for_bed() {
        let adult = adult();
        let people: Vec<Shape> = (1..=600).map(|seed| adult.random_shape(seed)).collect();
        let outfits = |dozen: &[Shape]| dozen.iter().map(clothes).collect::<BTreeSet<_>>().len();
        let counts: Vec<usize> = people.chunks(12).map(outfits).collect();
        println!("outfits in each dozen: {counts:?}");
        assert!(counts.iter().all(|&count| count >= 7) && counts.iter().sum::<usize>() >= 10 * counts.len());
        for garment in &adult.data().wardrobe {
            let wearers = people.iter().filter(|shape| shape.wear.contains(garment)).count();
            let is_for_bed = garment.starts_with("pyjama") || garment == "slippers";
            assert!((wearers == 0) == is_for_bed && wearers < people.len() / 2, "{wearers} wear {garment}");
        }
    }

    #[test]
    fn a_restyle_changes_only_what_is_worn() {
        let adult = adult();
        for seed in 0..50 {
            let (plain, styled) = (adult.plain_random_shape(seed), adult.random_shape(seed));
            assert_eq!(plain.sliders, styled.sliders);
            assert!(["skin", "hair", "eyes"].iter().all(|&name| plain.colors[name] == styled.colors[name]));
        }
    }

    #[test]
    fn a_stored_seed_keeps_its_person_and_clothes() {
        let adult = adult();
        for (seed, weight, wear) in [
            (3, -0.09, ["bermudas", "shoes", "hair-ponytail", "hoodie"]),
            (11, 0.32, ["bermudas", "boots", "hair-bun", "hoodie"]),
        ] {
            let shape = adult.plain_random_shape(seed);
            assert_eq!(shape.wear, wear);
            assert_eq!((shape.sliders["weight"], shape.colors["hoodie"]), (weight, [0x3f, 0x9a, 0xa8]));
        }
    }
}
