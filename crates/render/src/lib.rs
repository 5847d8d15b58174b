//! The renderer: scenes in, pixels out.
//!
//! [`Renderer::upload`] turns a body's meshes into a [`Model`]. A [`Picture`] then poses models as the
//! [`Figure`]s of one or more [`View`]s, and is drawn into any texture, a window or an image.

mod camera;
pub mod comic;
mod controls;
mod frame;
pub mod framing;
mod gif;
mod gpu;
mod lzw;
mod model;
mod palette;
mod pipelines;
mod pool;
mod renderer;
mod scene;
mod screen;
mod set;
mod still;
mod targets;
#[cfg(test)]
mod tests;
mod text;
mod texture;
mod window;

pub use camera::{Bounds, Camera};
pub use controls::Controls;
pub use gif::looping_gif;
pub use gpu::{Gpu, device_lost, texture_descriptor};
pub use model::Model;
pub use renderer::{Renderer, Target, read_back};
pub use scene::{Dot, Figure, Label, Mark, Picture, Pill, View, Viewport};
pub use screen::{Screen, open_display};
pub use set::{Actor, Canvas, Diorama, Governor, Quality, Scene, Throng};
pub use still::{jpeg, png};
pub use window::play_in_window;
