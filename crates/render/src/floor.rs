//! Draws figures on the plain floor, with soft shadows and ambient occlusion that show where a hand touches.

use akimbo_core::Result;
use glam::UVec2;
use wgpu::{BufferUsages, CommandEncoder, vertex_attr_array};

use crate::frame::FigureBatch;
use crate::pipelines::{Pipeline, VertexBuffers, per_instance};
use crate::targets::{
    COLOR_FORMAT, DEPTH_FORMAT, Layer, OCCLUSION_FORMAT, begin_pass, confine, multisampled, onto,
    shadow_map_side,
};
use crate::{Dot, Renderer, Target, View};

pub(crate) const DOT_BUFFER: VertexBuffers =
    &[per_instance::<Dot>(&vertex_attr_array![0 => Float32x3, 1 => Float32, 2 => Unorm8x4, 3 => Float32])];

/// The textures that a view passes through on its way to the target. Views of one size take turns with them.
pub(crate) struct FloorLayers {
    shadow_map: Layer,
    depth: Layer,
    occlusion: Layer,
    color_samples: wgpu::TextureView,
    depth_samples: wgpu::TextureView,
    figures: Layer,
}

impl Renderer {
    pub(crate) fn draw_on_floor(
        &mut self,
        encoder: &mut CommandEncoder,
        view: &View,
        target: Target,
    ) -> Result<()> {
        let (scene, size) = (&view.scene, view.viewport.size);
        let frame = FigureBatch::new(self, scene, &scene.figures, 0.0, (size, view.rounding))?;
        let Self { gpu, layouts, pipelines, floor_layers, .. } = self;
        let layers = floor_layers.entry(size).or_insert_with(|| FloorLayers {
            shadow_map: Layer::new(gpu, layouts, UVec2::splat(shadow_map_side(size)), DEPTH_FORMAT),
            depth: Layer::new(gpu, layouts, size, DEPTH_FORMAT),
            occlusion: Layer::new(gpu, layouts, size, OCCLUSION_FORMAT),
            color_samples: multisampled(gpu, size, COLOR_FORMAT, false),
            depth_samples: multisampled(gpu, size, DEPTH_FORMAT, false),
            figures: Layer::new(gpu, layouts, size, COLOR_FORMAT),
        });
        let FloorLayers { shadow_map, depth, occlusion, color_samples, depth_samples, figures } = layers;

        for (lens, layer) in [(&frame.from_sun, &shadow_map), (&frame.from_camera, &depth)] {
            let kind = |sides, cut_out| Pipeline::FigureDepth { sides, cut_out };
            frame.draws.shapes(&mut begin_pass(encoder, None, Some(&layer.view)), pipelines, lens, kind);
        }

        let mut pass = begin_pass(encoder, Some(onto(&occlusion.view, None)), None);
        let groups = [&frame.from_camera, &depth.binding, &shadow_map.binding];
        pipelines.set(&mut pass, Pipeline::Occlusion, &groups);
        pass.draw(0..3, 0..1);
        drop(pass);

        let mut color = onto(color_samples, Some(wgpu::Color::TRANSPARENT));
        color.resolve_target = Some(&figures.view);
        let mut pass = begin_pass(encoder, Some(color), Some(depth_samples));
        pass.set_bind_group(3, &occlusion.binding, &[]);
        frame.draws.colors(gpu, &mut pass, pipelines, &frame.from_camera, Pipeline::FigureOnFloor)?;
        drop(pass);

        let mut pass = begin_pass(encoder, Some(onto(target.view, None)), None);
        confine(&mut pass, view.viewport.corner.as_vec2(), size);
        let groups = [&frame.from_camera, &occlusion.binding, &figures.binding];
        pipelines.set(&mut pass, Pipeline::Floor(target.format), &groups);
        pass.draw(0..3, 0..1);
        if !scene.dots.is_empty() {
            pipelines.set(&mut pass, Pipeline::Dots(target.format), &[&frame.from_camera, &depth.binding]);
            pass.set_vertex_buffer(0, gpu.buffer("dots", BufferUsages::VERTEX, &scene.dots)?.slice(..));
            pass.draw(0..4, 0..scene.dots.len() as u32);
        }
        Ok(())
    }
}
