//! The `[random]` table of a character's settings.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::toml::Color;
use crate::body::{Recipe, Slider};
use crate::map::map_of;
use crate::{Error, Result};

/// A [`Recipe`] as it is written.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct RecipeTable {
    spread: BTreeMap<String, f32>,
    sliders: BTreeMap<String, [f32; 2]>,
    wear: Vec<Vec<String>>,
    #[serde(alias = "colours")]
    colors: BTreeMap<String, Vec<Color>>,
    /// Choices and their options. The names are for the file's reader, and set the order of the draws.
    one_of: BTreeMap<String, BTreeMap<String, RecipeTable>>,
    restyle: Option<Box<RecipeTable>>,
}

impl RecipeTable {
    /// The recipe, if it names only these sliders and garments and keeps within the sliders' ranges.
    pub fn checked(self, sliders: &[Slider], wardrobe: &[String]) -> Result<Recipe> {
        for (group, spread) in &self.spread {
            if sliders.iter().all(|slider| slider.group != *group) {
                return Err(Error::unknown(
                    "group",
                    group,
                    sliders.iter().map(|slider| slider.group.as_str()),
                ));
            }
            if !(0.0..=1.0).contains(spread) {
                return Err(Error::new(
                    format!("the spread of `{group}` is {spread}"),
                    "choose one from 0 to 1",
                ));
            }
        }
        for (name, ends) in &self.sliders {
            ends.iter().try_for_each(|&end| check_slider(sliders, name, end))?;
        }
        self.wear
            .iter()
            .flatten()
            .filter(|name| !name.is_empty())
            .try_for_each(|name| check_garment(wardrobe, name))?;
        let options = |options: BTreeMap<_, Self>| {
            options.into_values().map(|one| one.checked(sliders, wardrobe)).collect()
        };
        let colors =
            |(name, list): (_, Vec<Color>)| (name, list.into_iter().map(|Color(srgb)| srgb).collect());
        Ok(Recipe {
            spread: self.spread,
            sliders: self.sliders,
            wear: self.wear,
            colors: map_of(self.colors.into_iter().map(colors)),
            one_of: self.one_of.into_values().map(options).collect::<Result<_>>()?,
            restyle: self.restyle.map(|table| table.checked(sliders, wardrobe).map(Box::new)).transpose()?,
        })
    }
}

pub(super) fn check_slider(sliders: &[Slider], name: &str, value: f32) -> Result<()> {
    let unknown = || Error::unknown("slider", name, sliders.iter().map(|slider| slider.name.as_str()));
    sliders.iter().find(|slider| slider.name == name).ok_or_else(unknown)?.check(name, value)
}

pub(super) fn check_garment(wardrobe: &[String], name: &str) -> Result<()> {
    if wardrobe.iter().any(|known| known == name) {
        return Ok(());
    }
    Err(Error::unknown("garment", name, wardrobe.iter().map(String::as_str)))
}
