//! Draws scenery and what moves amid it, frame after frame, fast enough for a software driver.
//!
//! What stands still is drawn into a *backdrop*, and only when the camera, the scenery or the light changes.
//! While none does, each frame blends in one more sample, shifted by a part of a pixel, until its edges and
//! shadows are smooth. The *movers* are drawn every frame, multisampled, into just the rectangles that they
//! cover.

mod backdrop;
mod light;
mod movers;
mod quality;
mod rectangle;
mod solids;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use akimbo_core::Result;
use glam::{IVec2, UVec2};
use image::RgbaImage;
use wgpu::{CommandEncoder, TextureUsages, TextureView};

use self::backdrop::{Backdrop, BackdropKey, ColorAndDepth};
use self::light::Lighting;
use self::movers::Movers;
use self::quality::SAMPLES;
pub use self::quality::{AutoQuality, Quality};
pub(crate) use self::rectangle::PATCH_BUFFER;
use self::rectangle::{Rectangle, patch};
pub(crate) use self::solids::{RIGID_BUFFERS, Solids};
use crate::pipelines::Pipeline;
use crate::targets::{COLOR_FORMAT, DRAWN_AND_READ, Layer};
use crate::{Overlay, Picture, Renderer, Scene, Scenery, Target, View, read_back};

/// One picture, kept from frame to frame so that only what changed is drawn. It belongs to the renderer that first
/// draws on it, until that is replaced by one with another device.
#[derive(Default)]
pub struct Canvas {
    /// With the number of its device, and its size.
    picture: Option<(Layer, u64, UVec2)>,
    cache: Option<Cache>,
}

/// What is kept of a scene with scenery.
struct Cache {
    size: UVec2,
    lighting: Lighting,
    /// The one shown, and the one being prepared in a new light.
    backdrops: [Backdrop; 2],
    scratch: ColorAndDepth,
    movers: Movers,
    /// Where the picture shows movers.
    stale: Vec<Rectangle>,
}

impl Canvas {
    /// Brings the picture up to date, and returns it once the work is queued. It is `Rgba8Unorm` with sRGB
    /// values, and is the same texture for as long as `size` is.
    pub fn draw(
        &mut self,
        renderer: &mut Renderer,
        scene: &Scene,
        size: UVec2,
        quality: Quality,
    ) -> Result<&TextureView> {
        let Renderer { gpu, layouts, .. } = &*renderer;
        gpu.check_size(size)?;
        // What a failure leaves half made is not kept.
        let (Self { picture, cache }, device) = (std::mem::take(self), gpu.serial);
        let (picture, cache) = match picture {
            Some((picture, old_device, old_size)) if (old_device, old_size) == (device, size) => {
                (picture, cache)
            }
            _ => {
                let view = gpu.texture(size, COLOR_FORMAT, DRAWN_AND_READ | TextureUsages::COPY_SRC);
                (Layer::of(gpu, layouts, view), None)
            }
        };
        if let Some(scenery) = &scene.scenery {
            let mut cache = cache.map_or_else(|| Cache::new(renderer, scene, scenery, size), Ok)?;
            renderer.submit(|renderer, encoder| {
                cache.refine(renderer, encoder, scene, scenery, quality)?;
                cache.compose(renderer, encoder, scene, quality, &picture.view)
            })?;
            self.cache = Some(cache);
        } else {
            let whole = Picture { views: vec![View::new(scene.clone(), size)], overlays: Vec::new() };
            renderer.draw(&whole, Target { view: &picture.view, format: COLOR_FORMAT, size })?;
        }
        Ok(&self.picture.insert((picture, device, size)).0.view)
    }

    /// Draws at the best quality, and waits for the pixels, with overlays on them.
    pub fn image(
        &mut self,
        renderer: &mut Renderer,
        scene: &Scene,
        size: UVec2,
        overlays: &[Overlay],
    ) -> Result<RgbaImage> {
        self.draw(renderer, scene, size, Quality::BEST)?;
        self.read(renderer, overlays)
    }

    /// Waits for the pixels last drawn, with overlays on them.
    pub fn read(&mut self, renderer: &mut Renderer, overlays: &[Overlay]) -> Result<RgbaImage> {
        let Some((Layer { ref view, .. }, _, size)) = self.picture else { return Ok(RgbaImage::default()) };
        if !overlays.is_empty() {
            self.cache.iter_mut().for_each(|cache| cache.stale = vec![Rectangle::WHOLE]);
            renderer.submit(|renderer, encoder| {
                renderer.overlay(encoder, None, overlays, Target { view, format: COLOR_FORMAT, size });
                Ok(())
            })?;
        }
        read_back(&renderer.gpu, view.texture())
    }

    /// Copies the picture last drawn to a target of its size, with overlays on it.
    pub fn show(&self, renderer: &mut Renderer, target: Target, overlays: &[Overlay]) -> Result<()> {
        let picture = self.picture.as_ref().map(|(picture, ..)| (picture, IVec2::ZERO));
        renderer.submit(|renderer, encoder| {
            renderer.overlay(encoder, picture, overlays, target);
            Ok(())
        })
    }

    /// Whether drawing the same scene again would change nothing.
    pub fn is_settled(&self) -> bool {
        self.picture.is_some()
            && self.cache.iter().flat_map(|cache| &cache.backdrops).all(Backdrop::is_finished)
    }
}

impl Cache {
    fn new(renderer: &mut Renderer, scene: &Scene, scenery: &Arc<Scenery>, size: UVec2) -> Result<Self> {
        let key = BackdropKey { camera: scene.camera, daylight: scene.daylight, scale: 1.0 };
        let backdrop = |samples| Backdrop { layers: ColorAndDepth::new(renderer, size), key, samples };
        Ok(Self {
            size,
            backdrops: [0, SAMPLES].map(backdrop),
            lighting: Lighting::new(renderer, scenery, size)?,
            scratch: ColorAndDepth::new(renderer, size),
            movers: Movers::new(renderer, size),
            stale: Vec::new(),
        })
    }

    /// Does a frame's share of work on the backdrops.
    fn refine(
        &mut self,
        renderer: &mut Renderer,
        encoder: &mut CommandEncoder,
        scene: &Scene,
        scenery: &Arc<Scenery>,
        quality: Quality,
    ) -> Result<()> {
        let [shown, next] = &mut self.backdrops;
        let wanted = BackdropKey { camera: scene.camera, daylight: scene.daylight, scale: 1.0 };
        let is_rebuilt = !Arc::ptr_eq(&self.lighting.scenery, scenery);
        if is_rebuilt {
            self.lighting = Lighting::new(renderer, scenery, self.size)?;
        }
        let has_moved = shown.key.camera != scene.camera;
        if has_moved || is_rebuilt || shown.key.scale < 1.0 {
            shown.restart(BackdropKey { scale: if has_moved { quality.draft } else { 1.0 }, ..wanted });
            next.samples = SAMPLES;
        } else if shown.is_finished() && next.is_finished() && shown.key != wanted {
            next.restart(wanted);
        }
        let is_shown = !shown.is_finished();
        let backdrop = if is_shown { &mut *shown } else { &mut *next };
        let budget = quality.samples.min(SAMPLES - backdrop.samples);
        for _ in 0..budget {
            backdrop.refine(renderer, encoder, &mut self.lighting, &self.scratch, self.size)?;
        }
        let is_ready = !is_shown && budget > 0 && next.is_finished();
        if is_ready {
            std::mem::swap(shown, next);
        }
        if is_shown || is_ready {
            self.stale = vec![Rectangle::WHOLE];
        }
        Ok(())
    }

    /// Puts the movers on the picture, and the backdrop where they last were.
    fn compose(
        &mut self,
        renderer: &mut Renderer,
        encoder: &mut CommandEncoder,
        scene: &Scene,
        quality: Quality,
        picture: &TextureView,
    ) -> Result<()> {
        let shown = &self.backdrops[0];
        let covered = self.movers.draw(renderer, encoder, scene, (shown, &self.lighting), quality)?;
        let mut uncovered = std::mem::replace(&mut self.stale, covered);
        uncovered.retain(|old| !self.stale.iter().any(|new| new.union(*old) == *new));
        let copy = (Pipeline::Copy, &shown.layers.color.binding, picture);
        patch(renderer, encoder, copy, &uncovered, shown.key.scale, 1.0)?;
        self.movers.resolve(renderer, encoder, picture, &self.stale)
    }
}
