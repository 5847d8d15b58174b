//! Draws the figures and the other things that move, over the parts of the backdrop that they cover.

use akimbo_core::Result;
use glam::{Mat4, UVec2, Vec2, Vec3};
use wgpu::{CommandEncoder, TextureView};

use super::backdrop::Backdrop;
use super::light::Lighting;
use super::rectangle::{Rectangle, draw_patches, patch};
use crate::frame::FigureBatch;
use crate::pipelines::Pipeline;
use crate::targets::{COLOR_FORMAT, DEPTH_FORMAT, Layer, begin_pass, multisampled, onto};
use crate::{Bounds, Camera, Quality, Renderer, Scene};

/// Metres of error that allow the coarsest level of detail, which casts the shadows.
const COARSEST: f32 = f32::INFINITY;

/// The multisampled textures. They are never cleared, and a software driver never resolves them whole, which would
/// cost it more than all the drawing.
pub(super) struct Movers {
    color: TextureView,
    depth: TextureView,
    resolver: Resolver,
    size: UVec2,
}

/// Who averages a pixel's samples.
enum Resolver {
    /// Our shader, which reads them, and only where something moves.
    Shader(wgpu::BindGroup),
    /// The driver, into this. A GPU does that for next to nothing, and OpenGL cannot read samples at all.
    Driver(Layer),
}

impl Movers {
    pub fn new(Renderer { gpu, layouts, .. }: &Renderer, size: UVec2) -> Self {
        let color = multisampled(gpu, size, COLOR_FORMAT, gpu.is_software());
        let resolver = match gpu.is_software() {
            true => {
                Resolver::Shader(gpu.bind(&layouts.samples, [wgpu::BindingResource::TextureView(&color)]))
            }
            false => Resolver::Driver(Layer::new(gpu, layouts, size, COLOR_FORMAT)),
        };
        Self { color, depth: multisampled(gpu, size, DEPTH_FORMAT, false), resolver, size }
    }

    /// Puts these parts of what was drawn on the picture.
    pub fn resolve(
        &self,
        renderer: &mut Renderer,
        encoder: &mut CommandEncoder,
        picture: &TextureView,
        parts: &[Rectangle],
    ) -> Result<()> {
        let (kind, source) = match &self.resolver {
            Resolver::Shader(samples) => (Pipeline::Resolve, samples),
            Resolver::Driver(resolved) => {
                let resolve_target = Some(&resolved.view);
                let color = wgpu::RenderPassColorAttachment { resolve_target, ..onto(&self.color, None) };
                begin_pass(encoder, Some(color), None);
                (Pipeline::Shade, &resolved.binding)
            }
        };
        patch(renderer, encoder, (kind, source, picture), parts, 1.0, 1.0)
    }

    /// Returns the rectangles that it drew in.
    pub fn draw(
        &self,
        renderer: &mut Renderer,
        encoder: &mut CommandEncoder,
        scene: &Scene,
        (backdrop, lighting): (&Backdrop, &Lighting),
        quality: Quality,
    ) -> Result<Vec<Rectangle>> {
        let (camera, daylight) = (scene.camera, backdrop.key.daylight);
        let to_clip = camera.world_to_clip(self.size.x as f32 / self.size.y as f32);
        let covered =
            |bounds, casts_shadow: bool| cover(bounds, casts_shadow.then_some(daylight.toward), to_clip);

        let (mut seen, mut rectangles) = (Vec::new(), Vec::new());
        for figure in &scene.figures {
            if let Some(rectangle) = covered(figure.model.upload(renderer, COARSEST)?.bounds(figure), true) {
                seen.push(*figure);
                rectangles.push(rectangle);
            }
        }
        let props = renderer.solids.batch(&renderer.gpu, &scene.props)?;
        rectangles.extend(props.entries.iter().filter_map(|entry| covered(entry.bounds, entry.casts_shadow)));
        rectangles.extend(scene.crowd.map(|_| Rectangle::WHOLE));
        let rectangles = Rectangle::merged(rectangles, self.size);
        if rectangles.is_empty() {
            return Ok(rectangles);
        }

        let pixel = 2.0 * Camera::half_height(camera.distance) / self.size.y as f32;
        let shadows = FigureBatch::new(renderer, scene, &seen, COARSEST, (self.size, 0.0))?;
        let bodies = FigureBatch::new(renderer, scene, &seen, quality.error * pixel, (self.size, 0.0))?;
        let light = lighting.bind(renderer, (camera, to_clip), daylight, Vec2::ZERO)?;
        let Renderer { gpu, pipelines, .. } = renderer;
        let rigid = |blended| Pipeline::Rigid { moving: true, blended };

        let mut pass = self.resume(encoder);
        let layers = &backdrop.layers;
        pipelines.set(&mut pass, Pipeline::Restore, &[&layers.color.binding, &layers.depth.binding]);
        draw_patches(gpu, &mut pass, &rectangles, backdrop.key.scale)?;
        pass.set_bind_group(3, &light, &[]);
        props.draw(&mut pass, pipelines, Pipeline::RigidShadow, |entry| entry.casts_shadow);
        props.draw(&mut pass, pipelines, rigid(false), |_| true);
        drop(pass);

        // Figures have passes of their own: within one, group 3 is not bound again when the groups before it go.
        let mut pass = self.resume(encoder);
        pass.set_bind_group(3, &light, &[]);
        shadows.draws.shapes(&mut pass, pipelines, &shadows.from_camera, |_, _| Pipeline::FigureShadow);
        bodies.draws.colors(gpu, &mut pass, pipelines, &bodies.from_camera, Pipeline::Figure)?;
        drop(pass);

        if let Some(crowd) = scene.crowd {
            crowd.shape(encoder);
            crowd.draw(&mut self.resume(encoder), pipelines, &light);
        }
        let mut pass = self.resume(encoder);
        pass.set_bind_group(3, &light, &[]);
        props.draw(&mut pass, pipelines, rigid(true), |_| true);
        Ok(rectangles)
    }

    fn resume<'a>(&self, encoder: &'a mut CommandEncoder) -> wgpu::RenderPass<'a> {
        begin_pass(encoder, Some(onto(&self.color, None)), Some(&self.depth))
    }
}

/// The part of the view that a box covers, with its shadow if there is a direction toward a `sun`.
fn cover(bounds: Bounds, sun: Option<Vec3>, to_clip: Mat4) -> Option<Rectangle> {
    let shadow = sun.and_then(|sun| {
        let landed = |corner: Vec3| corner - sun * corner.y.max(0.0) / sun.y;
        Rectangle::around_points(bounds.corners().map(landed), to_clip)
    });
    shadow.into_iter().chain(Rectangle::around(bounds, to_clip)).reduce(Rectangle::union)
}
