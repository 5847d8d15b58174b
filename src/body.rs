//! One shape of a character, in one outfit.

use std::path::Path;

use ref_cast::{RefCastCustom, ref_cast_custom};

use crate::{Access, Character, Error, Geometry, Result};

/// The recipe for a [`Body`](crate::Body). The default is the neutral, undressed one.
#[derive(Debug, Clone, Default, PartialEq, RefCastCustom)]
#[repr(transparent)]
pub struct Shape(pub(crate) akimbo_core::Shape);

impl Shape {
    /// Reads a body file. Names and ranges are checked when a body is built.
    ///
    /// # Errors
    /// If the file is missing or is not a body file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        akimbo_core::Shape::load(path).map(Self).map_err(Error)
    }

    /// As [`Shape::load`], for a file that names others outside its own folder.
    ///
    /// # Errors
    /// As for [`Shape::load`].
    pub fn load_with(path: impl AsRef<Path>, access: &Access) -> Result<Self> {
        akimbo_core::Shape::load_with(path.as_ref(), &access.0).map(Self).map_err(Error)
    }

    /// Writes a body file, whole or not at all.
    ///
    /// # Errors
    /// If the file cannot be written, or this program has read it as anything but a body file.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.0.save(path).map_err(Error)
    }

    /// Sets a slider. The name and the range are checked when a body is built.
    #[must_use]
    pub fn with_slider(self, name: &str, value: f32) -> Self {
        Self(self.0.with_slider(name, value))
    }

    /// The sliders that it sets, by name. All others are at their defaults.
    pub fn sliders(&self) -> impl ExactSizeIterator<Item = (&str, f32)> {
        self.0.sliders.iter().map(|(name, &value)| (name.as_str(), value))
    }

    /// The value that it gives the slider of this name, if it sets that.
    pub fn slider(&self, name: &str) -> Option<f32> {
        self.0.sliders.get(name).copied()
    }

    /// What it wears.
    pub fn garments(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.wear.iter().map(String::as_str)
    }

    /// Adds one of the character's garments by name, or a garment file by its path.
    #[must_use]
    pub fn wearing(self, garment: &str) -> Self {
        Self(self.0.wearing(garment))
    }

    /// Gives an sRGB colour to the materials of this name, such as `skin`, `hair` or a garment's.
    #[must_use]
    pub fn with_color(self, material: &str, srgb: [u8; 3]) -> Self {
        Self(self.0.with_color(material, srgb))
    }

    #[ref_cast_custom]
    pub(crate) fn wrap(inner: &akimbo_core::Shape) -> &Self;
}

/// One shape of a [`Character`] in one outfit: slider values, a skeleton and slots. It holds no vertices,
/// so a crowd can have thousands. Cloning is cheap.
#[derive(Debug, Clone, RefCastCustom)]
#[repr(transparent)]
pub struct Body(pub(crate) akimbo_core::Body);

impl Body {
    /// Shapes and dresses a character. Sliders and garments are read from their files when first used.
    ///
    /// # Errors
    /// If a slider or a garment is unknown or unreadable, or a value is outside its slider's range.
    pub fn new(character: &Character, shape: &Shape) -> Result<Self> {
        akimbo_core::Body::new(&character.0, &shape.0).map(Self).map_err(Error)
    }

    /// The character that it is a shape of.
    pub fn character(&self) -> &Character {
        Character::wrap(self.0.character())
    }

    /// The recipe that it was built from.
    pub fn shape(&self) -> &Shape {
        Shape::wrap(self.0.shape())
    }

    /// What was amiss in its garments' files, but not enough to refuse them.
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.0.warnings()
    }

    /// Works out its meshes: the character's in their order, then one for each garment.
    pub fn geometry(&self) -> Vec<Geometry> {
        self.0.meshes().into_iter().map(Geometry).collect()
    }

    #[ref_cast_custom]
    pub(crate) fn wrap(inner: &akimbo_core::Body) -> &Self;
}
