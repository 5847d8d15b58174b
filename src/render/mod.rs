//! The renderer: scenes in, pixels out.
//!
//! [`Renderer::upload`] turns a body's meshes into a [`Model`]. A [`Picture`] then poses models as the
//! [`Figure`]s of one or more [`View`]s, and is drawn into any texture, a window or an image.

mod camera;
#[cfg(feature = "life")]
pub(crate) mod comic;
mod controls;
mod frame;
pub(crate) mod framing;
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
#[cfg(feature = "studio")]
mod set;
mod still;
#[cfg(test)]
#[cfg(feature = "life")]
mod strips;
mod targets;
#[cfg(test)]
mod tests;
mod text;
mod texture;
mod window;

pub(crate) use camera::{Bounds, Camera};
pub(crate) use controls::Controls;
pub(crate) use gif::looping_gif;
pub(crate) use gpu::{Gpu, device_lost, texture_descriptor};
pub(crate) use model::Model;
pub(crate) use renderer::{Renderer, Target, read_back};
pub(crate) use scene::{Dot, Figure, Label, Mark, Picture, Pill, View, Viewport};
pub(crate) use screen::{Screen, open_display};
#[cfg(feature = "studio")]
pub(crate) use set::{Actor, Canvas, Diorama, Governor, Quality, Scene, Throng};
pub(crate) use still::{jpeg, png};
pub(crate) use window::play_in_window;
