//! The picture of all that stands still, built up a sample at a time.

use akimbo_core::Result;
use glam::{Mat4, UVec2, Vec2};

use super::light::Lighting;
use super::quality::SAMPLES;
use super::rectangle::{Rectangle, patch};
use super::solids::Entry;
use crate::pipelines::Pipeline;
use crate::targets::{COLOR_FORMAT, DEPTH_FORMAT, Layer, begin_pass, onto};
use crate::{Camera, Daylight, Renderer};

/// Where each sample lies, in sixteenths of a pixel. The first is central, as movers are tested against its depth.
const OFFSETS: [[f32; 2]; SAMPLES as usize] =
    [[0.0, 0.0], [5.0, 3.0], [-5.0, -3.0], [-3.0, 5.0], [3.0, -5.0], [-7.0, 1.0], [7.0, -1.0], [1.0, 7.0]];
/// How many texels of the shadow map a shift of one pixel goes with, which softens shadows.
const SHADOW_BLUR: f32 = 3.0;

pub(super) struct ColorAndDepth {
    pub color: Layer,
    pub depth: Layer,
}

impl ColorAndDepth {
    pub fn new(Renderer { gpu, layouts, .. }: &Renderer, size: UVec2) -> Self {
        let [color, depth] =
            [COLOR_FORMAT, DEPTH_FORMAT].map(|format| Layer::new(gpu, layouts, size, format));
        Self { color, depth }
    }
}

/// What a backdrop shows.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct BackdropKey {
    pub camera: Camera,
    pub daylight: Daylight,
    /// Its resolution, as a share of the picture's.
    pub scale: f32,
}

pub(super) struct Backdrop {
    pub layers: ColorAndDepth,
    pub key: BackdropKey,
    pub samples: u32,
}

impl Backdrop {
    pub fn restart(&mut self, key: BackdropKey) {
        (self.key, self.samples) = (key, 0);
    }

    pub fn is_finished(&self) -> bool {
        self.samples == SAMPLES
    }

    /// Draws the next sample. All but the first go by way of `scratch`.
    pub fn refine(
        &mut self,
        renderer: &mut Renderer,
        encoder: &mut wgpu::CommandEncoder,
        lighting: &mut Lighting,
        scratch: &ColorAndDepth,
        size: UVec2,
    ) -> Result<()> {
        let BackdropKey { camera, daylight, scale } = self.key;
        lighting.cast_shadows(renderer, encoder, camera, daylight)?;
        let (size, offset) = (size.as_vec2(), Vec2::from(OFFSETS[self.samples as usize]) / 16.0);
        let to_clip =
            Mat4::from_translation((2.0 * offset / size).extend(0.0)) * camera.world_to_clip(size.x / size.y);
        let light = lighting.bind(renderer, (camera, to_clip), daylight, offset * SHADOW_BLUR)?;

        let [r, g, b] = lighting.scenery.background.map(|level| f64::from(level) / 255.0);
        let layers = if self.samples == 0 { &self.layers } else { scratch };
        let color = onto(&layers.color.view, Some(wgpu::Color { r, g, b, a: 1.0 }));
        let mut pass = begin_pass(encoder, Some(color), Some(&layers.depth.view));
        pass.set_viewport(0.0, 0.0, size.x * scale, size.y * scale, 0.0, 1.0);
        pass.set_bind_group(3, &light, &[]);
        let is_seen = |entry: &Entry| Rectangle::around(entry.bounds, to_clip).is_some();
        for kind in [false, true].map(|blended| Pipeline::Rigid { moving: false, blended }) {
            lighting.batch.draw(&mut pass, &mut renderer.pipelines, kind, is_seen);
        }
        drop(pass);
        self.samples += 1;
        if self.samples > 1 {
            let blend = (Pipeline::Blend, &scratch.color.binding, &self.layers.color.view);
            patch(renderer, encoder, blend, &[Rectangle::WHOLE], 1.0, 1.0 / f64::from(self.samples))?;
        }
        Ok(())
    }
}
