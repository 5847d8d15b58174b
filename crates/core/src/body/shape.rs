//! What a body file says: slider values, garments and colours, all by name.

use std::collections::BTreeMap;

/// The recipe for a [`Body`](crate::Body). The default is the neutral, undressed one.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Shape {
    pub sliders: BTreeMap<String, f32>,
    /// Names of the character's garments, or paths of garment files.
    pub wear: Vec<String>,
    /// sRGB, by the name of the material that takes it.
    pub colors: BTreeMap<String, [u8; 3]>,
    /// 0 draws the character in full. Each step up takes a coarser level, as far as it has any.
    pub detail: usize,
}

impl Shape {
    /// Sets a slider. The name and the range are checked when a body is built.
    #[must_use]
    pub fn with_slider(mut self, name: &str, value: f32) -> Self {
        self.sliders.insert(name.to_owned(), value);
        self
    }

    /// Adds one of the character's garments by name, or a garment file by its path.
    #[must_use]
    pub fn wearing(mut self, garment: &str) -> Self {
        if !self.wear.iter().any(|worn| worn == garment) {
            self.wear.push(garment.to_owned());
        }
        self
    }

    /// Gives an sRGB colour to the materials of this name, such as `skin`, `hair` or a garment's.
    #[must_use]
    pub fn with_color(mut self, material: &str, srgb: [u8; 3]) -> Self {
        self.colors.insert(material.to_owned(), srgb);
        self
    }
}
