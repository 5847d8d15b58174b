//! Paints egui's triangles with one texture read a pixel.
//!
//! egui-wgpu's shader has a second way to filter behind a branch. A software driver runs both ways, which takes
//! five times as long, and was most of a frame.

use std::collections::HashMap;

use akimbo_core::Result;
use akimbo_render::{Gpu, Target, texture_descriptor};
use akimbo_shaders::INTERFACE as SHADER;
use bytemuck::{Pod, Zeroable};
use egui::epaint::{ClippedPrimitive, ImageDelta, Primitive};
use egui::{ImageData, TextureFilter, TextureId};
use glam::{UVec2, Vec2};
use wgpu::{BufferUsages, FilterMode, TextureFormat, TextureUsages};

use super::graphics::FORMAT;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Corner {
    clip: [f32; 2],
    uv: [f32; 2],
    color: [u8; 4],
}

pub(super) struct Painter {
    gpu: Gpu,
    pipeline: wgpu::RenderPipeline,
    bindings: HashMap<TextureId, wgpu::BindGroup>,
    /// Those that egui manages.
    textures: HashMap<TextureId, wgpu::Texture>,
    registered: u64,
}

impl Painter {
    pub fn new(gpu: &Gpu, format: TextureFormat) -> Self {
        let source = wgpu::ShaderSource::Wgsl(SHADER.into());
        let module = &gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let constants = [("TARGET_IS_SRGB", f64::from(format.is_srgb()))];
        let options = || wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
        let buffers = &[Some(wgpu::VertexBufferLayout {
            array_stride: size_of::<Corner>() as u64,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Unorm8x4],
        })];
        let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let targets = &[Some(wgpu::ColorTargetState { format, blend, write_mask: wgpu::ColorWrites::ALL })];
        let pipeline = gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("interface"),
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: Some("place"),
                compilation_options: options(),
                buffers,
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some("paint"),
                compilation_options: options(),
                targets,
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        Self { gpu: gpu.clone(), pipeline, bindings: HashMap::new(), textures: HashMap::new(), registered: 0 }
    }

    /// Lets egui show a texture of [`FORMAT`].
    pub fn register(&mut self, view: &wgpu::TextureView) -> TextureId {
        self.registered += 1;
        let id = TextureId::User(self.registered);
        self.bind(id, view, FilterMode::Linear);
        id
    }

    fn bind(&mut self, id: TextureId, view: &wgpu::TextureView, filter: FilterMode) {
        let sampler =
            wgpu::SamplerDescriptor { mag_filter: filter, min_filter: filter, ..Default::default() };
        let sampler = self.gpu.device.create_sampler(&sampler);
        let resources = [wgpu::BindingResource::TextureView(view), wgpu::BindingResource::Sampler(&sampler)];
        self.bindings.insert(id, self.gpu.bind(&self.pipeline.get_bind_group_layout(0), resources));
    }

    pub fn update_texture(&mut self, id: TextureId, change: &ImageDelta) {
        let ImageData::Color(image) = &change.image;
        let size = UVec2::from(image.size.map(|side| side as u32));
        let descriptor =
            texture_descriptor(size, FORMAT, TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST);
        if change.pos.is_none() {
            let (texture, is_sharp) = (
                self.gpu.device.create_texture(&descriptor),
                change.options.magnification == TextureFilter::Nearest,
            );
            self.bind(
                id,
                &texture.create_view(&Default::default()),
                if is_sharp { FilterMode::Nearest } else { FilterMode::Linear },
            );
            self.textures.insert(id, texture);
        }
        let Some(texture) = self.textures.get(&id) else { return };
        let [x, y] = change.pos.unwrap_or_default().map(|place| place as u32);
        let part =
            wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x, y, z: 0 }, ..texture.as_image_copy() };
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * size.x), ..Default::default() };
        let texels: Vec<[u8; 4]> = image.pixels.iter().map(egui::Color32::to_array).collect();
        self.gpu.queue.write_texture(part, texels.as_flattened(), layout, descriptor.size);
    }

    pub fn free_texture(&mut self, id: &TextureId) {
        self.bindings.remove(id);
        self.textures.remove(id);
    }

    /// Clears the target to `ground`, and paints on it with `density` pixels to a point.
    pub fn paint(
        &self,
        shapes: &[ClippedPrimitive],
        density: f32,
        target: Target,
        ground: egui::Color32,
    ) -> Result<()> {
        let (mut corners, mut indices, mut draws) = (Vec::new(), Vec::new(), Vec::new());
        let (across, down) = (2.0 * density / target.size.x as f32, 2.0 * density / target.size.y as f32);
        for shape in shapes {
            let Primitive::Mesh(mesh) = &shape.primitive else { continue };
            let pixel =
                |at: egui::Pos2| (Vec2::new(at.x, at.y) * density).round().as_uvec2().min(target.size);
            let (min, max) = (pixel(shape.clip_rect.min), pixel(shape.clip_rect.max));
            let Some(binding) = self.bindings.get(&mesh.texture_id).filter(|_| min.cmplt(max).all()) else {
                continue;
            };
            let (first_corner, first_index) = (corners.len() as u32, indices.len() as u32);
            corners.extend(mesh.vertices.iter().map(|vertex| Corner {
                clip: [vertex.pos.x * across - 1.0, 1.0 - vertex.pos.y * down],
                uv: [vertex.uv.x, vertex.uv.y],
                color: vertex.color.to_array(),
            }));
            indices.extend(mesh.indices.iter().map(|index| first_corner + index));
            draws.push((binding, min, max - min, first_index..indices.len() as u32));
        }
        let corners = self.gpu.buffer("vertices of the interface", BufferUsages::VERTEX, &corners)?;
        let indices = self.gpu.buffer("triangles of the interface", BufferUsages::INDEX, &indices)?;

        let ground = if target.format.is_srgb() {
            egui::Rgba::from(ground).to_array()
        } else {
            ground.to_normalized_gamma_f32()
        };
        let [r, g, b, a] = ground.map(f64::from);
        let ops = wgpu::Operations {
            load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }),
            store: wgpu::StoreOp::Store,
        };
        let color_attachments = &[Some(wgpu::RenderPassColorAttachment {
            view: target.view,
            depth_slice: None,
            resolve_target: None,
            ops,
        })];
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let mut pass = encoder
            .begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() });
        pass.set_pipeline(&self.pipeline);
        pass.set_vertex_buffer(0, corners.slice(..));
        pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
        for (binding, corner, size, range) in draws {
            pass.set_bind_group(0, binding, &[]);
            pass.set_scissor_rect(corner.x, corner.y, size.x, size.y);
            pass.draw_indexed(range, 0, 0..1);
        }
        drop(pass);
        self.gpu.queue.submit([encoder.finish()]);
        Ok(())
    }
}
