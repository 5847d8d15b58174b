//! The picture of all that stands still, built up a sample at a time.

use akimbo_core::Result;
use akimbo_stage::scenery::Daylight;
use glam::{Mat4, UVec2, Vec2};

use super::canvas::Painter;
use super::light::Lighting;
use super::passes::Pass;
use super::quality::SAMPLES;
use super::rectangle::Rectangle;
use crate::Camera;
use crate::targets::{COLOR_FORMAT, DEPTH_FORMAT, Layer, begin_pass, onto};

/// Where each sample lies, in sixteenths of a pixel. The first is central, as movers are tested against its depth.
const OFFSETS: [[f32; 2]; SAMPLES as usize] =
    [[0.0, 0.0], [5.0, 3.0], [-5.0, -3.0], [-3.0, 5.0], [3.0, -5.0], [-7.0, 1.0], [7.0, -1.0], [1.0, 7.0]];
/// How many texels of the shadow map a shift of one pixel goes with, which softens shadows.
const SHADOW_BLUR: f32 = 3.0;

/// A colour and a depth texture.
pub(super) struct Sheet {
    pub color: Layer,
    pub depth: Layer,
}

impl Sheet {
    pub fn new(painter: &Painter, size: UVec2) -> Self {
        let [color, depth] =
            [COLOR_FORMAT, DEPTH_FORMAT].map(|format| Layer::new(painter.gpu, painter.layouts, size, format));
        Self { color, depth }
    }
}

/// What a backdrop shows.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Subject {
    pub camera: Camera,
    pub daylight: Daylight,
    /// Its resolution, as a share of the picture's.
    pub scale: f32,
}

pub(super) struct Backdrop {
    pub sheet: Sheet,
    pub subject: Subject,
    pub samples: u32,
}

impl Backdrop {
    pub fn restart(&mut self, subject: Subject) {
        (self.subject, self.samples) = (subject, 0);
    }

    pub fn is_finished(&self) -> bool {
        self.samples == SAMPLES
    }

    /// Draws the next sample. All but the first go by way of `scratch`.
    pub fn refine(
        &mut self,
        painter: &mut Painter,
        lighting: &mut Lighting,
        scratch: &Sheet,
        size: UVec2,
    ) -> Result<()> {
        let Subject { camera, daylight, scale } = self.subject;
        lighting.cast_shadows(painter, camera, daylight)?;
        let (size, offset) = (size.as_vec2(), Vec2::from(OFFSETS[self.samples as usize]) / 16.0);
        let to_clip =
            Mat4::from_translation((2.0 * offset / size).extend(0.0)) * camera.world_to_clip(size.x / size.y);
        let light = lighting.bind(painter, (camera, to_clip), daylight, offset * SHADOW_BLUR)?;

        let [r, g, b] = lighting.scenery.background.map(|level| f64::from(level) / 255.0);
        let sheet = if self.samples == 0 { &self.sheet } else { scratch };
        let mut pass = begin_pass(
            &mut painter.encoder,
            Some(onto(&sheet.color.view, Some(wgpu::Color { r, g, b, a: 1.0 }))),
            Some(&sheet.depth.view),
        );
        pass.set_viewport(0.0, 0.0, size.x * scale, size.y * scale, 0.0, 1.0);
        pass.set_bind_group(3, &light, &[]);
        for blended in [false, true] {
            let (passes, kind) = (&mut painter.workshop.passes, Pass::Rigid { moving: false, blended });
            lighting.batch.draw(
                &mut pass,
                || passes.get(kind, painter.layouts),
                blended,
                |entry| Rectangle::round(entry.bounds, to_clip).is_some(),
            );
        }
        drop(pass);
        self.samples += 1;
        if self.samples > 1 {
            let share = 1.0 / f64::from(self.samples);
            painter.patch(
                (Pass::Blend, share),
                &scratch.color.binding,
                &self.sheet.color.view,
                &[Rectangle::WHOLE],
                1.0,
            )?;
        }
        Ok(())
    }
}
