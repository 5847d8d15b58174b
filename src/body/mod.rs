//! Characters, their sliders and garments. A [`Body`] is one shape in one outfit.

mod character;
mod garment;
mod material;
mod mesh;
mod shape;
mod slider;

pub use character::Character;
pub(crate) use character::{CharacterData, GarmentSource};
pub(crate) use garment::{Fit, Garment, Tie};
pub(crate) use material::{Alpha, Material, Texture, linear};
pub(crate) use mesh::{Influence, Mesh, Morph, Section, ShapedMesh};
pub use shape::Shape;
pub(crate) use slider::{Ramp, Slider, SliderId, Target, TargetRule, TargetSource};
