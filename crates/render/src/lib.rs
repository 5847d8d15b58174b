//! The renderer: scenes in, pixels out.
//!
//! A [`Scene`] is [`Figure`]s before a camera, on a plain floor or amid [`Scenery`]. A [`Renderer`] draws a [`Picture`]
//! of one or more scenes into any texture or an image. A [`Canvas`] draws one scene frame after frame, and
//! keeps what stands still.

mod camera;
mod canvas;
pub mod crowd;
mod daylight;
mod draws;
mod floor;
mod fonts;
mod frame;
pub mod framing;
mod gif;
mod gpu;
mod layouts;
mod lod;
mod model;
mod morphs;
mod paint;
mod palette;
mod picture;
mod piece;
mod pipelines;
mod pool;
mod renderer;
mod scene;
mod still;
mod targets;
#[cfg(test)]
mod tests;
mod text;
mod texture;
mod translucent;
mod upload;

pub use camera::{Bounds, Camera};
pub use canvas::{AutoQuality, Canvas, Quality};
pub use daylight::Daylight;
pub use fonts::{SystemFont, system_font};
pub use gif::looping_gif;
pub use gpu::{Gpu, device_lost, driver_failed, no_driver, texture_descriptor};
pub use model::Model;
pub use picture::{Label, Overlay, Picture, Pill, View, Viewport};
pub use piece::{OVER_FLOOR, Piece};
pub use renderer::{Renderer, Target, read_back};
pub use scene::{Dot, Figure, LightMap, Scene, Scenery};
pub use still::{jpeg, png};
pub use text::Font;
