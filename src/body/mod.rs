//! Characters, their sliders and garments. A [`Body`] is one shape in one outfit.

#[cfg(feature = "studio")]
pub(crate) mod basis;
mod build;
mod character;
mod drape;
mod garment;
pub(crate) mod generate;
mod geometry;
mod material;
mod mesh;
pub(crate) mod origin;
mod outfit;
mod prop;
mod proportions;
mod random;
mod ray;
mod rebase;
mod shape;
mod slider;
mod slot;

pub use build::Body;
pub use character::Character;
pub(crate) use character::CharacterData;
pub(crate) use drape::Drape;
pub(crate) use garment::{Fit, Garment, Tie};
pub use geometry::Geometry;
pub(crate) use material::{Alpha, Material, Texture, linear};
pub(crate) use mesh::{Influence, Level, Mesh, Morph, Section, ShapedMesh};
pub(crate) use origin::Origin;
pub(crate) use outfit::Worn;
pub(crate) use prop::props;
pub(crate) use proportions::Proportions;
pub(crate) use random::Recipe;
pub(crate) use ray::{Ray, nearest_on_triangle, nearest_triangle, point_on};
pub use shape::Shape;
pub(crate) use slider::{Ramp, Slider, SliderId, Target, TargetRule};
pub(crate) use slot::{PlacedSlot, Places, Slot, SlotEdit, SlotEdits, SlotId};
