//! Has egui-wgpu paint the interface, on a device that may be lost at any time.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};

use akimbo_core::Result;
use akimbo_render::{Gpu, Target, device_lost};
use egui::epaint::{ClippedPrimitive, ImageDelta};
use egui::{TextureId, TexturesDelta};
use egui_wgpu::{Renderer, RendererOptions, ScreenDescriptor};

use super::blit::Blitter;
use crate::theme;

pub(crate) struct Interface {
    gpu: Gpu,
    renderer: Renderer,
    /// Each of egui's textures with its patches since, for a new device. egui sends them only once.
    images: HashMap<TextureId, Vec<ImageDelta>>,
}

impl Interface {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Result<Self> {
        let options = RendererOptions { dithering: false, ..RendererOptions::default() };
        let mut renderer = guarded(gpu, || Renderer::new(&gpu.device, format, options))?;
        renderer.callback_resources.insert(Blitter::new(gpu, format));
        Ok(Self { gpu: gpu.clone(), renderer, images: HashMap::new() })
    }

    /// Takes over the textures of one whose device is lost.
    pub fn inherit(&mut self, old: &mut Self) {
        old.images.drain().for_each(|(id, changes)| self.upload(id, changes));
    }

    fn upload(&mut self, id: TextureId, changes: impl IntoIterator<Item = ImageDelta>) {
        let kept = self.images.entry(id).or_default();
        for change in changes {
            self.renderer.update_texture(&self.gpu.device, &self.gpu.queue, id, &change);
            kept.retain(|_| !change.is_whole());
            kept.push(change);
        }
    }

    /// Brings egui's textures up to date. If there is a target, also paints it, with `density` pixels to a point.
    pub fn paint(
        &mut self,
        textures: &mut TexturesDelta,
        shapes: &[ClippedPrimitive],
        density: f32,
        target: Option<Target>,
    ) -> Result<()> {
        textures.set.drain().for_each(|(id, changes)| self.upload(id, changes));
        let painted = target.map_or(Ok(()), |target| self.draw(shapes, density, target));
        for id in textures.free.drain() {
            self.renderer.free_texture(&id);
            self.images.remove(&id);
        }
        painted
    }

    fn draw(&mut self, shapes: &[ClippedPrimitive], pixels_per_point: f32, target: Target) -> Result<()> {
        let Self { gpu, renderer, .. } = self;
        let screen = ScreenDescriptor { size_in_pixels: target.size.into(), pixels_per_point };
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        guarded(gpu, || renderer.update_buffers(&gpu.device, &gpu.queue, &mut encoder, shapes, &screen))?;

        let (gamma, linear) =
            (theme::DEEP.to_normalized_gamma_f32(), egui::Rgba::from(theme::DEEP).to_array());
        let [r, g, b, a] = if target.format.is_srgb() { linear } else { gamma }.map(f64::from);
        let ops =
            wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }), ..Default::default() };
        let colour = wgpu::RenderPassColorAttachment {
            view: target.view,
            depth_slice: None,
            resolve_target: None,
            ops,
        };
        let pass = wgpu::RenderPassDescriptor { color_attachments: &[Some(colour)], ..Default::default() };
        renderer.render(&mut encoder.begin_render_pass(&pass).forget_lifetime(), shapes, &screen);
        gpu.queue.submit([encoder.finish()]);
        Ok(())
    }
}

/// egui-wgpu panics when it cannot fill a buffer, as on a device that is lost or full.
fn guarded<T>(gpu: &Gpu, work: impl FnOnce() -> T) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|_| gpu.wait().err().unwrap_or_else(device_lost))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::graphics::{FORMAT, Graphics};

    #[test]
    fn painting_on_a_lost_device_is_an_error() {
        let (mut graphics, ctx) =
            (Graphics::new(Gpu::headless().unwrap(), FORMAT).unwrap(), egui::Context::default());
        let mut output = ctx.run_ui(Default::default(), |ui| drop(ui.button("Save")));
        let shapes = ctx.tessellate(std::mem::take(&mut output.shapes), 1.0);
        assert!(!shapes.is_empty());
        graphics.renderer.gpu.device.destroy();
        let picture = graphics.picture(&mut output.textures_delta, &shapes, egui::vec2(64.0, 64.0), 1.0);
        assert!(picture.is_err() && graphics.renderer.gpu.is_lost());
        assert!(Interface::new(&graphics.renderer.gpu, FORMAT).is_err());
    }
}
