//! Puts a view's texture on screen from within egui-wgpu's pass.
//!
//! egui-wgpu's shader has a second way to filter behind a branch. A software driver runs both ways, and views are
//! most of the window and change on every frame, so they go round it.

use akimbo_render::Gpu;
use egui_wgpu::{CallbackResources, CallbackTrait};
use wgpu::BindingResource::{Sampler, TextureView};
use wgpu::FilterMode::Linear;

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
    egui_wgpu::Callback::new_paint_callback(rect, Blit(texture.clone()))
}

struct Blit(wgpu::TextureView);

impl CallbackTrait for Blit {
    fn paint(
        &self,
        info: egui::PaintCallbackInfo,
        pass: &mut wgpu::RenderPass<'static>,
        kept: &CallbackResources,
    ) {
        let Some(Blitter { gpu, pipeline, sampler }) = kept.get() else { return };
        let binding = gpu.bind(&pipeline.get_bind_group_layout(0), [TextureView(&self.0), Sampler(sampler)]);
        // The corners' radius in pixels rides in the instance's number, which saves a buffer.
        let radius = (f32::from(crate::theme::ROUNDING) * info.pixels_per_point).round() as u32;
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &binding, &[]);
        pass.draw(0..3, radius..radius + 1);
    }
}
