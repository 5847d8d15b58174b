//! The textures that passes draw into.

use glam::{UVec2, Vec2};
use wgpu::{LoadOp, StoreOp, TextureFormat, TextureUsages, TextureView};

use crate::gpu::{Gpu, texture_descriptor};
use crate::layouts::Layouts;

pub(crate) const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;
pub(crate) const OCCLUSION_FORMAT: TextureFormat = TextureFormat::Rgba16Float;
/// Holds sRGB values that the shaders encode themselves.
pub(crate) const COLOR_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
pub(crate) const SAMPLES: u32 = 4;
pub(crate) const DRAWN_AND_READ: TextureUsages =
    TextureUsages::RENDER_ATTACHMENT.union(TextureUsages::TEXTURE_BINDING);

/// A texture that a pass can read texel by texel.
pub(crate) struct Layer {
    pub view: TextureView,
    pub binding: wgpu::BindGroup,
}

impl Layer {
    pub fn new(gpu: &Gpu, layouts: &Layouts, size: UVec2, format: TextureFormat) -> Self {
        Self::of(gpu, layouts, gpu.texture(size, format, DRAWN_AND_READ))
    }

    pub fn of(gpu: &Gpu, layouts: &Layouts, view: TextureView) -> Self {
        Self { binding: gpu.bind(&layouts.image, [wgpu::BindingResource::TextureView(&view)]), view }
    }
}

pub(crate) fn multisampled(gpu: &Gpu, size: UVec2, format: TextureFormat, is_read: bool) -> TextureView {
    let usage = if is_read { DRAWN_AND_READ } else { TextureUsages::RENDER_ATTACHMENT };
    let descriptor =
        wgpu::TextureDescriptor { sample_count: SAMPLES, ..texture_descriptor(size, format, usage) };
    gpu.device.create_texture(&descriptor).create_view(&Default::default())
}

/// Texels: enough that one is no wider than a pixel of a view of this size.
pub(crate) fn shadow_map_side(size: UVec2) -> u32 {
    (size.max_element() * 3 / 2).clamp(256, 2048)
}

/// Starts a pass. `depth` is cleared, unless it goes with a `color` that is kept.
pub(crate) fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    color: Option<wgpu::RenderPassColorAttachment>,
    depth: Option<&TextureView>,
) -> wgpu::RenderPass<'a> {
    let is_kept = color.as_ref().is_some_and(|color| color.ops.load == LoadOp::Load);
    let load = if is_kept { LoadOp::Load } else { LoadOp::Clear(0.0) };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &Vec::from_iter(color.map(Some)),
        depth_stencil_attachment: depth.map(|view| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: Some(wgpu::Operations { load, store: StoreOp::Store }),
            stencil_ops: None,
        }),
        ..Default::default()
    })
}

/// Draws into `view`, after clearing it if a colour is given.
pub(crate) fn onto(view: &TextureView, clear: Option<wgpu::Color>) -> wgpu::RenderPassColorAttachment<'_> {
    let ops = wgpu::Operations { load: clear.map_or(LoadOp::Load, LoadOp::Clear), store: StoreOp::Store };
    wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops }
}

pub(crate) fn confine(pass: &mut wgpu::RenderPass, corner: Vec2, size: UVec2) {
    pass.set_viewport(corner.x, corner.y, size.x as f32, size.y as f32, 0.0, 1.0);
}
