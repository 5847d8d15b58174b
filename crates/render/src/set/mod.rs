//! Draws a lot and what moves on it, fast enough for a software driver.
//!
//! What stands still is drawn into a *backdrop*, and only when the camera, the scenery or the light changes.
//! While none does, each frame blends in one more sample, shifted by a part of a pixel, until its edges and
//! shadows are smooth. The *movers* are drawn every frame, multisampled, into just the rectangles that they
//! cover.

mod backdrop;
mod canvas;
mod detail;
mod house;
mod light;
mod movers;
mod passes;
mod quality;
mod rectangle;
mod solids;
#[cfg(test)]
mod tests;
mod throng;

use std::sync::Arc;

use akimbo_core::Body;
use akimbo_stage::scenery::{Daylight, Piece, Scenery};
use glam::Affine3A;

pub use self::canvas::Canvas;
pub use self::house::Diorama;
pub use self::quality::{Governor, Quality};
pub use self::throng::Throng;
use super::Camera;

/// A lot at one moment.
pub struct Scene<'a> {
    pub camera: Camera,
    pub daylight: Daylight,
    pub scenery: Arc<Scenery>,
    pub actors: Vec<Actor<'a>>,
    /// The rigid things that move. Those that are translucent are drawn last, in this order.
    pub props: Vec<Piece>,
}

/// A body in one pose and place, as in a [`Figure`](super::Figure). It is uploaded when first drawn.
#[derive(Clone, Copy)]
pub struct Actor<'a> {
    pub body: &'a Body,
    pub palette: &'a [Affine3A],
    pub morphs: &'a [f32],
    pub placement: Affine3A,
}

/// What all of a renderer's canvases share.
pub(super) struct Workshop {
    passes: passes::Passes,
    solids: solids::Solids,
    wardrobe: detail::Wardrobe,
}

impl Workshop {
    fn new(gpu: &super::gpu::Gpu) -> Self {
        Self { passes: passes::Passes::new(gpu), solids: Default::default(), wardrobe: Default::default() }
    }
}
