//! One picture of a lot, kept from frame to frame so that only what changed is drawn.

use std::sync::Arc;

use akimbo_core::{Body, Result};
use akimbo_stage::park::Park;
use glam::UVec2;
use image::RgbaImage;
use wgpu::TextureUsages;

use super::backdrop::{Backdrop, Sheet, Subject};
use super::light::Lighting;
use super::movers::Samples;
use super::passes::Pass;
use super::quality::SAMPLES;
use super::rectangle::Rectangle;
use super::{Quality, Scene, Throng, Workshop};
use crate::gpu::{Gpu, texture_descriptor};
use crate::model::Store;
use crate::pipelines::{Layouts, Stage};
use crate::renderer::read_back;
use crate::targets::{COLOR_FORMAT, begin_pass, onto};
use crate::{Mark, Model, Renderer, Target};

/// It belongs to the renderer that first draws on it, until that is replaced by one with another device.
#[derive(Default)]
pub struct Canvas(Option<Layers>);

struct Layers {
    device: u64,
    size: UVec2,
    picture: wgpu::Texture,
    view: wgpu::TextureView,
    lighting: Lighting,
    /// The one shown, and the one being prepared in a new light.
    backdrops: [Backdrop; 2],
    scratch: Sheet,
    samples: Samples,
    /// Where the picture shows movers.
    stale: Vec<Rectangle>,
}

impl Canvas {
    /// Brings the picture up to date, and returns it once the work is queued. It is `Rgba8Unorm` with sRGB
    /// values, and is the same texture for as long as `size` is.
    pub fn draw(
        &mut self,
        renderer: &mut Renderer,
        scene: &Scene,
        size: UVec2,
        quality: Quality,
    ) -> Result<&wgpu::TextureView> {
        self.draw_crowded(renderer, scene, None, size, quality)
    }

    /// The same, with those of a crowd that were last found in view and posed.
    pub fn draw_crowded(
        &mut self,
        renderer: &mut Renderer,
        scene: &Scene,
        crowd: Option<(&mut Throng, &Park)>,
        size: UVec2,
        quality: Quality,
    ) -> Result<&wgpu::TextureView> {
        let Renderer { gpu, store, pipelines, workshop, .. } = renderer;
        gpu.check_size(size)?;
        let (workshop, layouts) = (workshop.get_or_insert_with(|| Workshop::new(gpu)), &pipelines.layouts);
        let encoder = gpu.device.create_command_encoder(&Default::default());
        let mut painter = Painter { gpu, layouts, store, workshop, encoder };
        // Layers that a failure has left half made are not kept.
        let kept = self.0.take().filter(|layers| (layers.device, layers.size) == (gpu.serial, size));
        let mut layers = kept.map_or_else(|| Layers::new(&mut painter, scene, size), Ok)?;
        layers.paint(&mut painter, scene, crowd, quality)?;
        gpu.queue.submit([painter.encoder.finish()]);
        gpu.check().map(|()| &self.0.insert(layers).view)
    }

    /// Draws, and waits for the pixels.
    pub fn image(
        &mut self,
        renderer: &mut Renderer,
        scene: &Scene,
        size: UVec2,
        quality: Quality,
    ) -> Result<RgbaImage> {
        self.draw(renderer, scene, size, quality)?;
        self.read(renderer, &[])
    }

    /// Waits for the pixels last drawn, with marks over them.
    pub fn read(&mut self, renderer: &mut Renderer, marks: &[Mark]) -> Result<RgbaImage> {
        let Some(layers) = &mut self.0 else { return Ok(RgbaImage::default()) };
        if !marks.is_empty() {
            let mut encoder = renderer.gpu.device.create_command_encoder(&Default::default());
            renderer.draw_marks(
                &mut encoder,
                marks,
                Target { view: &layers.view, format: COLOR_FORMAT, size: layers.size },
            );
            renderer.gpu.queue.submit([encoder.finish()]);
            layers.stale = vec![Rectangle::WHOLE];
        }
        read_back(&renderer.gpu, &layers.picture)
    }

    /// Copies the picture last drawn to a target of its size, with marks over it.
    pub fn show(&self, renderer: &mut Renderer, target: Target, marks: &[Mark]) -> Result<()> {
        let Some(layers) = &self.0 else { return Ok(()) };
        let Renderer { gpu, pipelines, .. } = renderer;
        let picture = gpu.bind(&pipelines.layouts.image, [wgpu::BindingResource::TextureView(&layers.view)]);
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let mut pass = begin_pass(&mut encoder, Some(onto(target.view, Some(wgpu::Color::BLACK))), None);
        pass.set_pipeline(pipelines.get(Stage::Label(target.format)));
        pass.set_bind_group(1, &picture, &[]);
        pass.draw(0..3, 0..1);
        drop(pass);
        renderer.draw_marks(&mut encoder, marks, target);
        renderer.gpu.queue.submit([encoder.finish()]);
        renderer.gpu.check()
    }

    /// Whether drawing the same scene again would change nothing.
    pub fn is_settled(&self) -> bool {
        self.0.as_ref().is_some_and(|layers| layers.backdrops.iter().all(Backdrop::is_finished))
    }
}

impl Layers {
    fn new(painter: &mut Painter, scene: &Scene, size: UVec2) -> Result<Self> {
        let usage =
            TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC;
        let picture = painter.gpu.device.create_texture(&texture_descriptor(size, COLOR_FORMAT, usage));
        let subject = Subject { camera: scene.camera, daylight: scene.daylight, scale: 1.0 };
        Ok(Self {
            device: painter.gpu.serial,
            size,
            view: picture.create_view(&Default::default()),
            picture,
            lighting: Lighting::new(painter, &scene.scenery, size)?,
            backdrops: [0, SAMPLES].map(|samples| Backdrop {
                sheet: Sheet::new(painter, size),
                subject,
                samples,
            }),
            scratch: Sheet::new(painter, size),
            samples: Samples::new(painter, size),
            stale: Vec::new(),
        })
    }

    fn paint(
        &mut self,
        painter: &mut Painter,
        scene: &Scene,
        crowd: Option<(&mut Throng, &Park)>,
        quality: Quality,
    ) -> Result<()> {
        if self.refine(painter, scene, quality)? {
            self.stale = vec![Rectangle::WHOLE];
        }
        let shown = &self.backdrops[0];
        let covered = self.samples.draw(painter, scene, crowd, (shown, &self.lighting), quality)?;
        let mut uncovered = std::mem::replace(&mut self.stale, covered);
        uncovered.retain(|old| !self.stale.iter().any(|new| new.union(*old) == *new));
        painter.patch(
            (Pass::Copy, 1.0),
            &shown.sheet.color.binding,
            &self.view,
            &uncovered,
            shown.subject.scale,
        )?;
        self.samples.resolve(painter, &self.view, &self.stale)
    }

    /// Does a frame's share of work on the backdrops, and says whether the shown one changed.
    fn refine(&mut self, painter: &mut Painter, scene: &Scene, quality: Quality) -> Result<bool> {
        let [shown, next] = &mut self.backdrops;
        let wanted = Subject { camera: scene.camera, daylight: scene.daylight, scale: 1.0 };
        let is_rebuilt = !Arc::ptr_eq(&self.lighting.scenery, &scene.scenery);
        if is_rebuilt {
            self.lighting = Lighting::new(painter, &scene.scenery, self.size)?;
        }
        let has_moved = shown.subject.camera != scene.camera;
        if has_moved || is_rebuilt || shown.subject.scale < 1.0 {
            shown.restart(Subject { scale: if has_moved { quality.draft } else { 1.0 }, ..wanted });
            next.samples = SAMPLES;
        } else if shown.is_finished() && next.is_finished() && shown.subject != wanted {
            next.restart(wanted);
        }
        let is_shown = !shown.is_finished();
        let backdrop = if is_shown { &mut *shown } else { &mut *next };
        let budget = quality.samples.min(SAMPLES - backdrop.samples);
        for _ in 0..budget {
            backdrop.refine(painter, &mut self.lighting, &self.scratch, self.size)?;
        }
        let is_ready = !is_shown && budget > 0 && next.is_finished();
        if is_ready {
            std::mem::swap(shown, next);
        }
        Ok(is_shown || is_ready)
    }
}

/// What drawing one frame needs of the renderer.
pub(super) struct Painter<'a> {
    pub gpu: &'a Gpu,
    pub layouts: &'a Layouts,
    store: &'a mut Store,
    pub workshop: &'a mut Workshop,
    pub encoder: wgpu::CommandEncoder,
}

impl Painter<'_> {
    /// A body, to within `error` metres.
    pub fn model(&mut self, body: &Body, error: f32) -> Result<Arc<Model>> {
        self.workshop.wardrobe.model(body, error, |meshes| self.store.upload(self.gpu, self.layouts, meshes))
    }

    /// The instances of `spread` in patch.wgsl.
    pub fn rectangles(&self, rectangles: &[Rectangle], scale: f32) -> Result<wgpu::Buffer> {
        let numbers: Vec<[f32; 5]> =
            rectangles.iter().map(|Rectangle { min, max }| [min.x, min.y, max.x, max.y, scale]).collect();
        self.gpu.buffer("rectangles", wgpu::BufferUsages::VERTEX, &numbers)
    }

    /// Runs one of patch.wgsl's passes, with a blend constant.
    pub fn patch(
        &mut self,
        (kind, share): (Pass, f64),
        from: &wgpu::BindGroup,
        to: &wgpu::TextureView,
        rectangles: &[Rectangle],
        scale: f32,
    ) -> Result<()> {
        if !rectangles.is_empty() {
            let instances = self.rectangles(rectangles, scale)?;
            let mut pass = begin_pass(&mut self.encoder, Some(onto(to, None)), None);
            pass.set_pipeline(self.workshop.passes.get(kind, self.layouts));
            pass.set_blend_constant(wgpu::Color { r: share, g: share, b: share, a: share });
            pass.set_bind_group(0, from, &[]);
            pass.set_vertex_buffer(0, instances.slice(..));
            pass.draw(0..4, 0..rectangles.len() as u32);
        }
        Ok(())
    }
}
