//! Draws the Sims and the other things that move, over the parts of the backdrop that they cover.

use std::sync::Arc;

use akimbo_core::Result;
use akimbo_stage::park::Park;
use glam::{Affine3A, Mat4, UVec2, Vec3};
use wgpu::TextureUsages;

use super::backdrop::Backdrop;
use super::canvas::Painter;
use super::light::Lighting;
use super::passes::Pass;
use super::rectangle::Rectangle;
use super::{Actor, Quality, Scene, Throng};
use crate::frame::Frame;
use crate::gpu::texture_descriptor;
use crate::renderer::draw_section;
use crate::targets::{COLOR_FORMAT, DEPTH_FORMAT, Layer, SAMPLES, begin_pass, onto};
use crate::{Bounds, Camera, Figure, Model, View, Viewport};

/// The multisampled textures. They are never cleared, and a software driver never resolves them whole, which would
/// cost it more than all the drawing.
pub(super) struct Samples {
    color: wgpu::TextureView,
    depth: wgpu::TextureView,
    mean: Mean,
    size: UVec2,
}

/// Who averages a pixel's samples.
enum Mean {
    /// Our shader, which reads them, and only where something moves.
    Shader(wgpu::BindGroup),
    /// The driver, into this. A GPU does that for next to nothing, and OpenGL cannot read samples at all.
    Driver(Layer),
}

impl Samples {
    pub fn new(painter: &Painter, size: UVec2) -> Self {
        let (gpu, passes) = (painter.gpu, &painter.workshop.passes);
        let texture = |format, usage| {
            let plain = texture_descriptor(size, format, usage | TextureUsages::RENDER_ATTACHMENT);
            let descriptor = wgpu::TextureDescriptor { sample_count: SAMPLES, ..plain };
            gpu.device.create_texture(&descriptor).create_view(&Default::default())
        };
        let (color, mean) = if gpu.is_software() {
            let color = texture(COLOR_FORMAT, TextureUsages::TEXTURE_BINDING);
            let binding = passes.bind(&passes.samples, [wgpu::BindingResource::TextureView(&color)]);
            (color, Mean::Shader(binding))
        } else {
            let resolved = Layer::new(gpu, painter.layouts, size, COLOR_FORMAT);
            (texture(COLOR_FORMAT, TextureUsages::empty()), Mean::Driver(resolved))
        };
        Self { color, depth: texture(DEPTH_FORMAT, TextureUsages::empty()), mean, size }
    }

    /// Puts these parts of what was drawn on the picture.
    pub fn resolve(
        &self,
        painter: &mut Painter,
        picture: &wgpu::TextureView,
        parts: &[Rectangle],
    ) -> Result<()> {
        match &self.mean {
            Mean::Shader(samples) => painter.patch((Pass::Resolve, 1.0), samples, picture, parts, 1.0),
            Mean::Driver(resolved) => {
                let resolve_target = Some(&resolved.view);
                let color = wgpu::RenderPassColorAttachment { resolve_target, ..onto(&self.color, None) };
                begin_pass(&mut painter.encoder, Some(color), None);
                painter.patch((Pass::Shade, 1.0), &resolved.binding, picture, parts, 1.0)
            }
        }
    }

    /// Returns the rectangles that it drew in.
    pub fn draw(
        &self,
        painter: &mut Painter,
        scene: &Scene,
        crowd: Option<(&mut Throng, &Park)>,
        (backdrop, lighting): (&Backdrop, &Lighting),
        quality: Quality,
    ) -> Result<Vec<Rectangle>> {
        let (camera, daylight) = (scene.camera, backdrop.subject.daylight);
        let viewport = Viewport { corner: UVec2::ZERO, size: self.size };
        let to_clip = camera.world_to_clip(viewport.aspect());
        let covered = |bounds: Bounds, casts_shadow: bool| {
            cover(bounds, casts_shadow.then_some(daylight.toward), to_clip)
        };

        let pixel = 2.0 * Camera::half_height(camera.distance) / self.size.y as f32;
        let (mut actors, mut rectangles) = (Vec::new(), Vec::new());
        for actor in &scene.actors {
            let coarse = painter.model(actor.body, f32::INFINITY)?;
            let joints = actor.palette.iter().copied().chain(std::iter::repeat(Affine3A::IDENTITY));
            if let Some(rectangle) = covered(coarse.bounds(joints.map(|joint| actor.placement * joint)), true)
            {
                actors.push((actor, [coarse, painter.model(actor.body, quality.error * pixel)?]));
                rectangles.push(rectangle);
            }
        }
        painter.workshop.wardrobe.tidy(scene.actors.len());
        let props = painter.workshop.solids.batch(painter.gpu, &scene.props)?;
        rectangles.extend(props.entries.iter().filter_map(|entry| covered(entry.bounds, entry.casts_shadow)));
        let crowd =
            crowd.map(|(throng, park)| throng.prepare(painter, park).map(|prepared| (throng, prepared)));
        let crowd = crowd.transpose()?;
        rectangles.extend(crowd.as_ref().map(|_| Rectangle::WHOLE));
        let rectangles = Rectangle::merged(rectangles, self.size);
        if rectangles.is_empty() {
            return Ok(rectangles);
        }

        let frame = |level: usize| {
            let figures = actors.iter().map(|(actor, models)| figure(actor, &models[level])).collect();
            Frame::new(painter.gpu, painter.layouts, &View { viewport, figures, ..View::new(camera) })
        };
        let (shadows, bodies) = (frame(0)?, frame(1)?);
        let light = lighting.bind(painter, (camera, to_clip), daylight, glam::Vec2::ZERO)?;
        let patches = painter.rectangles(&rectangles, backdrop.subject.scale)?;
        let (passes, layouts) = (&mut painter.workshop.passes, painter.layouts);
        let mut pass = self.resume(&mut painter.encoder);

        pass.set_pipeline(passes.get(Pass::Restore, layouts));
        pass.set_bind_group(0, &backdrop.sheet.color.binding, &[]);
        pass.set_bind_group(1, &backdrop.sheet.depth.binding, &[]);
        pass.set_vertex_buffer(0, patches.slice(..));
        pass.draw(0..4, 0..rectangles.len() as u32);

        let rigid = |blended| Pass::Rigid { moving: true, blended };
        pass.set_bind_group(3, &light, &[]);
        props.draw(&mut pass, || passes.get(Pass::RigidShadow, layouts), false, |entry| entry.casts_shadow);
        props.draw(&mut pass, || passes.get(rigid(false), layouts), false, |_| true);
        drop(pass);

        // Figures have passes of their own: within one, group 3 is not bound again when the groups before it go.
        let mut pass = self.resume(&mut painter.encoder);
        pass.set_bind_group(3, &light, &[]);
        pass.set_bind_group(0, &shadows.from_camera, &[]);
        for draw in &shadows.draws {
            draw_section(&mut pass, passes.get(Pass::FigureShadow, layouts), draw);
        }
        pass.set_bind_group(0, &bodies.from_camera, &[]);
        for draw in &bodies.draws {
            let kind = Pass::Figure { sides: draw.sides, blended: draw.blended_at.is_some() };
            draw_section(&mut pass, passes.get(kind, layouts), draw);
        }
        drop(pass);

        if let Some((throng, prepared)) = crowd {
            let mut pass = self.resume(&mut painter.encoder);
            pass.set_bind_group(3, &light, &[]);
            throng.draw(&mut pass, &prepared, |pass, kind| pass.set_pipeline(passes.get(kind, layouts)));
        }

        let mut pass = self.resume(&mut painter.encoder);
        pass.set_bind_group(3, &light, &[]);
        props.draw(&mut pass, || passes.get(rigid(true), layouts), true, |_| true);
        Ok(rectangles)
    }

    fn resume<'a>(&self, encoder: &'a mut wgpu::CommandEncoder) -> wgpu::RenderPass<'a> {
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(onto(&self.color, None))],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth,
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store }),
                stencil_ops: None,
            }),
            ..Default::default()
        })
    }
}

fn figure<'a>(actor: &Actor<'a>, model: &'a Arc<Model>) -> Figure<'a> {
    Figure { model, palette: actor.palette, morphs: actor.morphs, placement: actor.placement }
}

/// The part of the view that a box covers, with its shadow if there is a direction toward a `sun`.
fn cover(bounds: Bounds, sun: Option<Vec3>, to_clip: Mat4) -> Option<Rectangle> {
    let shadow = sun.and_then(|sun| {
        let landed = |corner: Vec3| corner - sun * corner.y.max(0.0) / sun.y;
        Rectangle::round_points(bounds.corners().map(landed), to_clip)
    });
    shadow.into_iter().chain(Rectangle::round(bounds, to_clip)).reduce(Rectangle::union)
}
