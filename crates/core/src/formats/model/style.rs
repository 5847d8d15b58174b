//! The named colours, floors and walls that keep every model and lot in one style.

use std::collections::BTreeMap;

use glam::Vec2;
use serde::Deserialize;

use crate::formats::toml::Color;
use crate::{Error, Result};

#[derive(Deserialize)]
pub struct Style {
    colors: BTreeMap<String, Color>,
    pub floors: BTreeMap<String, Floor>,
}

/// A floor's pattern, and the walls that go with it.
#[derive(Deserialize)]
pub struct Floor {
    /// Tiles take these in turn, as on a chessboard.
    colors: Vec<Color>,
    /// How many tiles make a metre along X and Z.
    pub tiles: [u32; 2],
    /// How far each row is shifted from the last, in tiles.
    #[serde(default)]
    pub stagger: f32,
    /// How much lighter or darker one tile may be than another.
    #[serde(default)]
    pub vary: f32,
    /// Centimetres between tiles along X and Z, which are drawn darker. Without any, tiles blend.
    #[serde(default)]
    pub joint: Vec2,
    /// Above and below the dado rail.
    walls: [Color; 2],
}

impl Floor {
    pub fn color(&self, tile: usize) -> [u8; 3] {
        self.colors[tile % self.colors.len()].0
    }

    pub fn walls(&self) -> [[u8; 3]; 2] {
        self.walls.each_ref().map(|color| color.0)
    }
}

impl Style {
    /// The sRGB of a name such as `oak`, or of `#rrggbb`.
    pub fn color(&self, name: &str) -> Result<[u8; 3]> {
        if name.starts_with('#') {
            let color = Color::try_from(name.to_owned());
            return color
                .map(|color| color.0)
                .map_err(|cause| Error::new(cause, "write six hexadecimal digits"));
        }
        let colors = &self.colors;
        colors.get(name).map(|color| color.0).ok_or_else(|| {
            let known = colors.keys().map(String::as_str).collect::<Vec<_>>().join(", ");
            Error::unknown("colour", name, []).with_remedy(format!("write \"#rrggbb\" or one of {known}"))
        })
    }
}
