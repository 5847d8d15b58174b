//! Puts views and large fills on screen from within egui-wgpu's pass.
//!
//! egui-wgpu's shader has a second way to filter behind a branch, and a software driver runs both ways. Views and
//! panels are most of the window, and some part of them changes on every frame, so they go round it.

use akimbo_render::{Gpu, texture_descriptor};
use egui::epaint::{ClippedPrimitive, ClippedShape, RectShape};
use egui::{Color32, CornerRadius, Shape};
use egui_wgpu::{CallbackResources, CallbackTrait};
use glam::UVec2;
use wgpu::BindingResource::{Sampler, TextureView};
use wgpu::FilterMode::Linear;
use wgpu::util::DeviceExt;

/// Square points. A smaller fill is not worth a draw call of its own.
const LARGE: f32 = 4000.0;

pub(super) struct Blitter {
    gpu: Gpu,
    pipeline: wgpu::RenderPipeline,
    sampler: wgpu::Sampler,
}

impl Blitter {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let module = &gpu.device.create_shader_module(wgpu::include_wgsl!("blit.wgsl"));
        let entry_point = Some(if format.is_srgb() { "to_linear" } else { "as_it_is" });
        let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let targets = &[Some(wgpu::ColorTargetState { blend, ..format.into() })];
        let options = wgpu::PipelineCompilationOptions::default;
        let pipeline = gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("view"),
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: options(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point,
                compilation_options: options(),
                targets,
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        let smooth = wgpu::SamplerDescriptor { mag_filter: Linear, min_filter: Linear, ..Default::default() };
        Self { gpu: gpu.clone(), pipeline, sampler: gpu.device.create_sampler(&smooth) }
    }
}

/// Stretches a texture over a rectangle, with the theme's round corners.
pub(super) fn stretched(texture: &wgpu::TextureView, rect: egui::Rect) -> egui::PaintCallback {
    let blit = Blit { image: Image::Texture(texture.clone()), radius: crate::theme::ROUNDING };
    egui_wgpu::Callback::new_paint_callback(rect, blit)
}

/// egui's triangles for the shapes, with a blit in place of each large, plain fill.
pub(crate) fn tessellate(
    ctx: &egui::Context,
    mut shapes: Vec<ClippedShape>,
    density: f32,
) -> Vec<ClippedPrimitive> {
    for ClippedShape { clip_rect, shape, transform_after_tessellation: transform } in &mut shapes {
        let Shape::Rect(fill) = &*shape else { continue };
        let RectShape { rect, fill: color, corner_radius, .. } = *fill;
        let radius = corner_radius.nw;
        let is_plain = color.is_opaque()
            && fill.stroke.is_empty()
            && fill.brush.is_none()
            && fill.blur_width == 0.0
            && fill.angle == 0.0
            && corner_radius == CornerRadius::same(radius);
        // A blit is cut to the window, and would then be rounded at the cut.
        let keeps_corners =
            radius == 0 || clip_rect.contains_rect(rect) && 2.0 * f32::from(radius) <= rect.size().min_elem();
        if is_plain
            && *transform == Default::default()
            && keeps_corners
            && rect.is_positive()
            && rect.area() >= LARGE
        {
            *shape =
                egui_wgpu::Callback::new_paint_callback(rect, Blit { image: Image::Color(color), radius })
                    .into();
        }
    }
    ctx.tessellate(shapes, density)
}

struct Blit {
    image: Image,
    /// Of its corners, in points.
    radius: u8,
}

enum Image {
    Texture(wgpu::TextureView),
    Color(Color32),
}

impl CallbackTrait for Blit {
    fn paint(
        &self,
        info: egui::PaintCallbackInfo,
        pass: &mut wgpu::RenderPass<'static>,
        kept: &CallbackResources,
    ) {
        let Some(Blitter { gpu, pipeline, sampler }) = kept.get() else { return };
        let texture = match &self.image {
            Image::Texture(texture) => texture.clone(),
            Image::Color(color) => {
                let texel =
                    texture_descriptor(UVec2::ONE, super::FORMAT, wgpu::TextureUsages::TEXTURE_BINDING);
                let texel = gpu.device.create_texture_with_data(
                    &gpu.queue,
                    &texel,
                    Default::default(),
                    &color.to_array(),
                );
                texel.create_view(&Default::default())
            }
        };
        let binding = gpu.bind(&pipeline.get_bind_group_layout(0), [TextureView(&texture), Sampler(sampler)]);
        // The corners' radius in pixels rides in the instance's number, which saves a buffer.
        let radius = (f32::from(self.radius) * info.pixels_per_point).round() as u32;
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &binding, &[]);
        pass.draw(0..3, radius..radius + 1);
    }
}

#[cfg(test)]
mod tests {
    use egui::epaint::Primitive;
    use egui::{Rect, pos2, vec2};

    use super::*;
    use crate::graphics::{FORMAT, Graphics};

    #[test]
    fn large_fills_are_blitted_and_look_as_egui_paints_them() {
        let (mut graphics, ctx) =
            (Graphics::new(Gpu::headless().unwrap(), FORMAT).unwrap(), egui::Context::default());
        let mut output = ctx.run_ui(Default::default(), |ui| {
            for (corner, radius, color) in [
                (-20.0, 0, Color32::BROWN),
                (40.0, 8, Color32::GRAY),
                (70.0, 0, Color32::from_black_alpha(90)),
            ] {
                ui.painter().rect_filled(
                    Rect::from_min_size(pos2(corner, corner), vec2(90.0, 80.0)),
                    radius,
                    color,
                );
            }
        });
        let (blitted, plain) =
            (tessellate(&ctx, output.shapes.clone(), 1.0), ctx.tessellate(output.shapes, 1.0));
        assert_eq!(blitted.iter().filter(|one| matches!(one.primitive, Primitive::Callback(_))).count(), 2);
        let [blitted, plain] = [blitted, plain].map(|shapes| {
            graphics.picture(&mut output.textures_delta, &shapes, vec2(160.0, 160.0), 1.0).unwrap()
        });
        for ((x, y, ours), egui) in blitted.enumerate_pixels().zip(plain.pixels()) {
            // The two smooth a round corner in their own ways.
            let from_corners = vec2((x as f32 - 84.5).abs() - 37.0, (y as f32 - 79.5).abs() - 32.0);
            let is_on_arc = from_corners.min_elem() > 0.0 && (from_corners.length() - 8.0).abs() < 1.0;
            assert!(
                is_on_arc || (0..3).all(|at| ours[at].abs_diff(egui[at]) <= 2),
                "{x}, {y}: {ours:?} for {egui:?}"
            );
        }
    }
}
