//! The cast's characters: one skin, modelled as a cage, subdivided once, sculpted and painted.

mod anatomy;
mod base_mesh;
mod cage;
mod character;
mod child;
mod ear;
mod expressions;
mod eye;
mod features;
mod foot;
mod hand;
mod head;
mod levels;
mod mouth;
mod paint;
mod physique;
mod skin;
mod skull;
mod sliders;
mod trunk;

use std::sync::LazyLock;

use self::base_mesh::BaseMesh;
use self::character::Character;
use crate::Files;

/// Colours of skin, hair and eyes that go together, for random people.
const COMPLEXIONS: &str = include_str!("complexions.toml");

/// With every slider and expression as a morph target.
pub static ADULT: LazyLock<Character> = LazyLock::new(|| {
    let sliders = sliders::BODY.iter().chain(features::FACE).collect();
    Character::new(&BaseMesh::new(paint::sporty), "adult", sliders)
});

pub fn files() -> Files {
    let tables = [include_str!("adult.toml"), COMPLEXIONS, &crate::wardrobe::table()].concat();
    // The full model stays plain, since users model their garments on it.
    let (levels, plain) = ADULT.files(&tables).into_iter().partition(|(name, _)| name.starts_with("adult-"));
    [plain, crate::packed(levels), crate::packed(child::files())].concat()
}
