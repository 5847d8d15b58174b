//! The renderer: scenes in, pixels out.
//!
//! A [`Scene`] is [`Figure`]s before a camera, on a plain floor or amid [`Scenery`]. A [`Renderer`] draws a [`Picture`]
//! of one or more scenes into any texture, a window or an image. A [`Canvas`] draws one scene frame after frame, and
//! keeps what stands still.

mod camera;
mod canvas;
mod controls;
pub mod crowd;
mod daylight;
mod floor;
mod frame;
pub mod framing;
mod gif;
mod gpu;
mod layouts;
mod lod;
mod lzw;
mod model;
mod palette;
mod picture;
mod piece;
mod pipelines;
mod pool;
mod renderer;
mod scene;
mod screen;
mod still;
mod targets;
#[cfg(test)]
mod tests;
mod text;
mod texture;
mod upload;
mod window;

pub use camera::{Bounds, Camera};
pub use canvas::{AutoQuality, Canvas, Quality};
pub use controls::Controls;
pub use daylight::Daylight;
pub use gif::looping_gif;
pub use gpu::{Gpu, device_lost, texture_descriptor};
pub use model::Model;
pub use picture::{Label, Overlay, Picture, Pill, View, Viewport};
pub use piece::{OVER_FLOOR, Piece};
pub use renderer::{Renderer, Target, read_back};
pub use scene::{Dot, Figure, LightMap, Scene, Scenery};
pub use screen::{Screen, open_display};
pub use still::{jpeg, png};
pub use text::Font;
pub use window::play_in_window;
