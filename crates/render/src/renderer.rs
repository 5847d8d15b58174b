//! Turns a picture into pixels.

use std::collections::HashMap;

use akimbo_core::Result;
use akimbo_core::body::linear;
use glam::{IVec2, UVec2, Vec3};
use image::RgbaImage;
use wgpu::{BufferUsages, CommandEncoder, TextureUsages};

use crate::canvas::Solids;
use crate::floor::FloorLayers;
use crate::gpu::driver_failed;
use crate::layouts::Layouts;
use crate::pipelines::{Coat, Pipeline, Pipelines, Sides};
use crate::targets::{COLOR_FORMAT, Layer, begin_pass, confine, onto};
use crate::text::Typesetter;
use crate::upload::Store;
use crate::{Camera, Canvas, Gpu, Overlay, Picture, Quality, Scene, View};

/// sRGB. Shows between views.
const PAGE: [u8; 3] = [250, 247, 241];
/// How many sizes of view keep their textures for pictures to come.
const KEPT_SIZES: usize = 3;

/// Any texture to draw into, whether its format encodes to sRGB or holds sRGB values as they are.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub view: &'a wgpu::TextureView,
    pub format: wgpu::TextureFormat,
    pub size: UVec2,
}

pub struct Renderer {
    pub gpu: Gpu,
    pub(crate) layouts: Layouts,
    pub(crate) pipelines: Pipelines,
    pub(crate) store: Store,
    pub(crate) solids: Solids,
    /// By the size of the views that use them.
    pub(crate) floor_layers: HashMap<UVec2, FloorLayers>,
    typesetter: Typesetter,
}

impl Renderer {
    pub fn new(gpu: Gpu) -> Result<Self> {
        let (layouts, (store, solids, floor_layers)) = (Layouts::new(&gpu), Default::default());
        let pipelines = Pipelines::new(gpu.device.clone(), layouts.clone());
        Ok(Self { gpu, layouts, pipelines, store, solids, floor_layers, typesetter: Typesetter::new()? })
    }

    /// A renderer with no window.
    pub fn headless() -> Result<Self> {
        Self::new(Gpu::headless()?)
    }

    /// A renderer with no window that has drawn an empty floor. A software driver compiles a shader at its first use,
    /// and this lets it do so while another thread loads the scene.
    pub fn warmed_up() -> Result<Self> {
        let (mut renderer, size) = (Self::headless()?, UVec2::splat(30));
        let scene = Scene::new(Camera { target: Vec3::Y, yaw: 0.0, pitch: 0.0, distance: 5.0 });
        renderer.image(&Picture { views: vec![View::new(scene, size)], overlays: Vec::new() }, size)?;
        renderer.prepare(COLOR_FORMAT);
        Ok(renderer)
    }

    /// Makes the pipelines that most views need, for a target of this format, ahead of their first use.
    pub fn prepare(&mut self, format: wgpu::TextureFormat) {
        self.pipelines.get(Pipeline::Occlusion);
        self.pipelines.get(Pipeline::Floor(format));
        for sides in [false, true].map(|both| Sides { both, mirrored: false }) {
            self.pipelines.get(Pipeline::FigureDepth { sides, cut_out: false });
            self.pipelines.get(Pipeline::FigureOnFloor(Coat { sides, ..Coat::default() }));
        }
    }

    /// Replaces all that the target holds. Returns once the work is queued.
    pub fn draw(&mut self, picture: &Picture, target: Target) -> Result<()> {
        // A window draws several pictures a frame, each of its own size.
        if self.floor_layers.len() > KEPT_SIZES {
            self.floor_layers.retain(|&size, _| picture.views.iter().any(|view| view.viewport.size == size));
        }
        let page =
            if target.format.is_srgb() { linear(PAGE) } else { PAGE.map(|level| f32::from(level) / 255.0) };
        let [r, g, b] = page.map(f64::from);
        self.submit(|renderer, encoder| {
            begin_pass(encoder, Some(onto(target.view, Some(wgpu::Color { r, g, b, a: 1.0 }))), None);
            for view in picture.views.iter().filter(|view| view.viewport.size.min_element() > 0) {
                if view.scene.scenery.is_none() {
                    renderer.draw_on_floor(encoder, view, target)?;
                } else {
                    let mut canvas = Canvas::default();
                    let drawn =
                        canvas.draw(renderer, &view.scene, view.viewport.size, Quality::BEST)?.clone();
                    let layer = Layer::of(&renderer.gpu, &renderer.layouts, drawn);
                    renderer.overlay(encoder, Some((&layer, view.viewport.corner.as_ivec2())), &[], target);
                }
            }
            renderer.overlay(encoder, None, &picture.overlays, target);
            Ok(())
        })
    }

    /// Draws into an sRGB image, and waits for it.
    pub fn image(&mut self, picture: &Picture, size: UVec2) -> Result<RgbaImage> {
        self.gpu.check_size(size)?;
        let view =
            self.gpu.texture(size, COLOR_FORMAT, TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC);
        self.draw(picture, Target { view: &view, format: COLOR_FORMAT, size })?;
        read_back(&self.gpu, view.texture())
    }

    /// Queues the commands that `record` gives, and fails if the driver has refused any.
    pub(crate) fn submit(
        &mut self,
        record: impl FnOnce(&mut Self, &mut CommandEncoder) -> Result<()>,
    ) -> Result<()> {
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        record(self, &mut encoder)?;
        self.gpu.queue.submit([encoder.finish()]);
        // Textures that the driver had no room for would spoil every later picture of their size.
        self.gpu.check().inspect_err(|_| self.floor_layers.clear())
    }

    /// Lays an `image` on the target with its top left at a pixel, and then the overlays.
    pub(crate) fn overlay(
        &mut self,
        encoder: &mut CommandEncoder,
        image: Option<(&Layer, IVec2)>,
        overlays: &[Overlay],
        target: Target,
    ) {
        let mut pass = begin_pass(encoder, Some(onto(target.view, None)), None);
        for (layer, corner) in
            image.into_iter().chain(self.typesetter.set(&self.gpu, &self.layouts, overlays))
        {
            let texture = layer.view.texture();
            confine(&mut pass, corner.as_vec2(), UVec2::new(texture.width(), texture.height()));
            pass.set_pipeline(self.pipelines.get(Pipeline::Image(target.format)));
            pass.set_bind_group(1, &layer.binding, &[]);
            pass.draw(0..3, 0..1);
        }
    }
}

/// Waits for a texture of four bytes a pixel.
pub fn read_back(gpu: &Gpu, texture: &wgpu::Texture) -> Result<RgbaImage> {
    let row = 4 * texture.width();
    let stride = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("picture"),
        size: u64::from(stride) * u64::from(texture.height()),
        usage: BufferUsages::COPY_DST | BufferUsages::MAP_READ,
        mapped_at_creation: false,
    });
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
    let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
    encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
    gpu.queue.submit([encoder.finish()]);
    // A failure to map shows when the range is asked for.
    buffer.map_async(wgpu::MapMode::Read, .., drop);
    gpu.wait()?;
    let rows = buffer.get_mapped_range(..).map_err(driver_failed)?;
    let mut image = RgbaImage::new(texture.width(), texture.height());
    for (line, padded) in image.chunks_mut(row as usize).zip(rows.chunks(stride as usize)) {
        line.copy_from_slice(&padded[..line.len()]);
    }
    Ok(image)
}
