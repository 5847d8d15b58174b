//! The textures that a view passes through on its way to the target.

use glam::UVec2;
use wgpu::{TextureFormat, TextureUsages};

use super::gpu::{Gpu, texture_descriptor};
use super::pipelines::Layouts;

pub(super) const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;
pub(super) const OCCLUSION_FORMAT: TextureFormat = TextureFormat::Rgba16Float;
/// Holds sRGB values that the shaders encode themselves.
pub(super) const COLOR_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
pub(super) const SAMPLES: u32 = 4;

/// A texture that one pass draws and a later one reads.
pub(super) struct Layer {
    pub view: wgpu::TextureView,
    pub binding: wgpu::BindGroup,
}

impl Layer {
    pub fn new(gpu: &Gpu, layouts: &Layouts, size: UVec2, format: TextureFormat) -> Self {
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
        let texture = gpu.device.create_texture(&texture_descriptor(size, format, usage));
        let view = texture.create_view(&Default::default());
        Self { binding: gpu.bind(&layouts.image, [wgpu::BindingResource::TextureView(&view)]), view }
    }
}

/// Views of one size take turns with one set.
pub(super) struct Targets {
    pub shadow_map: Layer,
    pub depth: Layer,
    pub occlusion: Layer,
    pub color_samples: wgpu::TextureView,
    pub depth_samples: wgpu::TextureView,
    pub figures: Layer,
}

impl Targets {
    pub fn new(gpu: &Gpu, layouts: &Layouts, size: UVec2) -> Self {
        let texture = |size, format, usage, sample_count| {
            let descriptor =
                wgpu::TextureDescriptor { sample_count, ..texture_descriptor(size, format, usage) };
            gpu.device.create_texture(&descriptor).create_view(&Default::default())
        };
        let layer = |size, format| Layer::new(gpu, layouts, size, format);
        Self {
            shadow_map: layer(UVec2::splat(shadow_map_side(size)), DEPTH_FORMAT),
            depth: layer(size, DEPTH_FORMAT),
            occlusion: layer(size, OCCLUSION_FORMAT),
            color_samples: texture(size, COLOR_FORMAT, TextureUsages::RENDER_ATTACHMENT, SAMPLES),
            depth_samples: texture(size, DEPTH_FORMAT, TextureUsages::RENDER_ATTACHMENT, SAMPLES),
            figures: layer(size, COLOR_FORMAT),
        }
    }
}

/// Texels: enough that one is no wider than a pixel of a view of this size.
pub(super) fn shadow_map_side(size: UVec2) -> u32 {
    (size.max_element() * 3 / 2).clamp(256, 2048)
}

/// Starts a pass that draws on what `color` holds, or clears it first. `depth` is always cleared.
pub(super) fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    color: Option<wgpu::RenderPassColorAttachment>,
    depth: Option<&wgpu::TextureView>,
) -> wgpu::RenderPass<'a> {
    let colors: Vec<_> = color.into_iter().map(Some).collect();
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &colors,
        depth_stencil_attachment: depth.map(|view| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store: wgpu::StoreOp::Store }),
            stencil_ops: None,
        }),
        ..Default::default()
    })
}

/// Draws into `view`, after clearing it if a colour is given.
pub(super) fn onto(
    view: &wgpu::TextureView,
    clear: Option<wgpu::Color>,
) -> wgpu::RenderPassColorAttachment<'_> {
    let ops = wgpu::Operations {
        load: clear.map_or(wgpu::LoadOp::Load, wgpu::LoadOp::Clear),
        store: wgpu::StoreOp::Store,
    };
    wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops }
}
