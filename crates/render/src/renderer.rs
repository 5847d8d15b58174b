//! The passes that turn a picture into pixels.

use std::collections::HashMap;

use akimbo_core::Result;
use akimbo_core::body::{Alpha, ShapedMesh, linear};
use glam::{UVec2, Vec2, Vec3};
use image::RgbaImage;
use wgpu::{BufferUsages, CommandEncoder, RenderPass, TextureUsages};

use super::frame::{Draw, Frame};
use super::gpu::{Gpu, driver_failed, texture_descriptor};
use super::model::Store;
use super::pipelines::{Pipelines, Sides, Stage};
use super::targets::{COLOR_FORMAT, Targets, begin_pass, onto};
use super::text::Typesetter;
use super::{Camera, Mark, Model, Picture, View, Viewport};

/// sRGB. Shows between views.
const PAGE: [u8; 3] = [250, 247, 241];
/// How many sets of targets are kept for pictures to come.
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
    pub(super) store: Store,
    pub(super) pipelines: Pipelines,
    /// Made when a lot is first drawn.
    pub(super) workshop: Option<super::set::Workshop>,
    /// By the size of the views that use them.
    targets: HashMap<UVec2, Targets>,
    typesetter: Typesetter,
}

impl Renderer {
    /// A renderer with no window.
    pub fn headless() -> Result<Self> {
        Self::new(Gpu::headless()?)
    }

    /// A renderer with no window that has drawn an empty stage. A software driver compiles a shader at its first use,
    /// and this lets it do so while another thread loads the scene.
    pub fn warmed_up() -> Result<Self> {
        let mut renderer = Self::headless()?;
        let viewport = Viewport { corner: UVec2::ZERO, size: UVec2::splat(30) };
        let camera = Camera { target: Vec3::Y, yaw: 0.0, pitch: 0.0, distance: 5.0 };
        let view = View { viewport, ..View::new(camera) };
        renderer.image(&Picture { views: vec![view], marks: Vec::new() }, viewport.size)?;
        renderer.prepare(COLOR_FORMAT);
        Ok(renderer)
    }

    /// Makes the pipelines that most views need, for a target of this format, ahead of their first use.
    pub fn prepare(&mut self, format: wgpu::TextureFormat) {
        self.pipelines.get(Stage::Occlusion);
        self.pipelines.get(Stage::Backdrop(format));
        for sides in [false, true].map(|both| Sides { both, mirrored: false }) {
            self.pipelines.get(Stage::Depth { sides, cut_out: false });
            self.pipelines.get(Stage::Surface { sides, blended: false });
        }
    }

    pub fn new(gpu: Gpu) -> Result<Self> {
        let (pipelines, typesetter) = (Pipelines::new(&gpu), Typesetter::new()?);
        Ok(Self {
            gpu,
            store: Store::default(),
            pipelines,
            workshop: None,
            targets: HashMap::new(),
            typesetter,
        })
    }

    /// Whether it draws on the CPU with Vulkan. Such a driver skins and sorts triangles on one thread, so
    /// several renderers at once finish a film sooner than one.
    pub fn is_software(&self) -> bool {
        self.gpu.is_software()
    }

    /// Puts one body on the GPU.
    pub fn upload(&mut self, meshes: &[ShapedMesh]) -> Result<Model> {
        let model = self.store.upload(&self.gpu, &self.pipelines.layouts, meshes)?;
        self.gpu.check().map(|()| model)
    }

    /// Replaces all that the target holds. Returns once the work is queued.
    pub fn draw(&mut self, picture: &Picture, target: Target) -> Result<()> {
        // A window draws several pictures a frame, each of its own size.
        if self.targets.len() > KEPT_SIZES {
            self.targets.retain(|&size, _| picture.views.iter().any(|view| view.viewport.size == size));
        }
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let page =
            if target.format.is_srgb() { linear(PAGE) } else { PAGE.map(|level| f32::from(level) / 255.0) };
        let [r, g, b] = page.map(f64::from);
        begin_pass(&mut encoder, Some(onto(target.view, Some(wgpu::Color { r, g, b, a: 1.0 }))), None);
        for view in picture.views.iter().filter(|view| view.viewport.size.min_element() > 0) {
            self.draw_view(&mut encoder, view, target)?;
        }
        self.draw_marks(&mut encoder, &picture.marks, target);
        self.gpu.queue.submit([encoder.finish()]);
        // Targets that the driver had no room for would spoil every later picture of their size.
        self.gpu.check().inspect_err(|_| self.targets.clear())
    }

    /// Draws into an sRGB image, and waits for it.
    pub fn image(&mut self, picture: &Picture, size: UVec2) -> Result<RgbaImage> {
        self.gpu.check_size(size)?;
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
        let texture = self.gpu.device.create_texture(&texture_descriptor(size, COLOR_FORMAT, usage));
        self.draw(
            picture,
            Target { view: &texture.create_view(&Default::default()), format: COLOR_FORMAT, size },
        )?;
        read_back(&self.gpu, &texture)
    }

    fn draw_view(&mut self, encoder: &mut CommandEncoder, view: &View, target: Target) -> Result<()> {
        let Self { gpu, pipelines, targets, .. } = self;
        let frame = Frame::new(gpu, &pipelines.layouts, view)?;
        let size = view.viewport.size;
        let targets = &*targets.entry(size).or_insert_with(|| Targets::new(gpu, &pipelines.layouts, size));

        draw_depth(encoder, pipelines, &frame, &frame.from_sun, &targets.shadow_map.view);
        draw_depth(encoder, pipelines, &frame, &frame.from_camera, &targets.depth.view);
        find_occlusion(encoder, pipelines, &frame, targets);
        shade_figures(encoder, pipelines, &frame, targets);

        let mut pass = begin_pass(encoder, Some(onto(target.view, None)), None);
        confine(&mut pass, view.viewport.corner.as_vec2(), size);
        let layers = [&frame.from_camera, &targets.occlusion.binding, &targets.figures.binding];
        prepare(&mut pass, pipelines.get(Stage::Backdrop(target.format)), &layers);
        pass.draw(0..3, 0..1);
        if !view.dots.is_empty() {
            prepare(
                &mut pass,
                pipelines.get(Stage::Dots(target.format)),
                &[&frame.from_camera, &targets.depth.binding],
            );
            pass.set_vertex_buffer(0, gpu.buffer("dots", BufferUsages::VERTEX, &view.dots)?.slice(..));
            pass.draw(0..4, 0..view.dots.len() as u32);
        }
        Ok(())
    }

    pub(super) fn draw_marks(&mut self, encoder: &mut CommandEncoder, marks: &[Mark], target: Target) {
        let mut pass = begin_pass(encoder, Some(onto(target.view, None)), None);
        for stamp in self.typesetter.set(&self.gpu, &self.pipelines.layouts, marks) {
            confine(&mut pass, stamp.corner.as_vec2(), stamp.size);
            pass.set_pipeline(self.pipelines.get(Stage::Label(target.format)));
            pass.set_bind_group(1, &stamp.binding, &[]);
            pass.draw(0..3, 0..1);
        }
    }
}

fn draw_depth(
    encoder: &mut CommandEncoder,
    pipelines: &mut Pipelines,
    frame: &Frame,
    lens: &wgpu::BindGroup,
    depth: &wgpu::TextureView,
) {
    let mut pass = begin_pass(encoder, None, Some(depth));
    pass.set_bind_group(0, lens, &[]);
    for draw in &frame.draws {
        let cut_out = draw.patch.material.alpha != Alpha::Opaque;
        draw_section(&mut pass, pipelines.get(Stage::Depth { sides: draw.sides, cut_out }), draw);
    }
}

fn find_occlusion(encoder: &mut CommandEncoder, pipelines: &mut Pipelines, frame: &Frame, targets: &Targets) {
    let mut pass = begin_pass(encoder, Some(onto(&targets.occlusion.view, None)), None);
    let layers = [&frame.from_camera, &targets.depth.binding, &targets.shadow_map.binding];
    prepare(&mut pass, pipelines.get(Stage::Occlusion), &layers);
    pass.draw(0..3, 0..1);
}

fn shade_figures(encoder: &mut CommandEncoder, pipelines: &mut Pipelines, frame: &Frame, targets: &Targets) {
    let color = wgpu::RenderPassColorAttachment {
        resolve_target: Some(&targets.figures.view),
        ..onto(&targets.color_samples, Some(wgpu::Color::TRANSPARENT))
    };
    let mut pass = begin_pass(encoder, Some(color), Some(&targets.depth_samples));
    pass.set_bind_group(0, &frame.from_camera, &[]);
    pass.set_bind_group(3, &targets.occlusion.binding, &[]);
    for draw in &frame.draws {
        let stage = Stage::Surface { sides: draw.sides, blended: draw.blended_at.is_some() };
        draw_section(&mut pass, pipelines.get(stage), draw);
    }
}

pub(super) fn draw_section(pass: &mut RenderPass, pipeline: &wgpu::RenderPipeline, draw: &Draw) {
    pass.set_pipeline(pipeline);
    pass.set_bind_group(1, &draw.part.shared.shifts, &[]);
    pass.set_bind_group(2, &draw.patch.paint.binding, &[]);
    pass.set_vertex_buffer(0, draw.part.vertices.slice());
    pass.set_vertex_buffer(1, draw.part.shared.vertices.slice(..));
    pass.set_index_buffer(draw.patch.indices.slice(..), wgpu::IndexFormat::Uint32);
    pass.draw_indexed(0..draw.patch.index_count, 0, draw.instance..draw.instance + 1);
}

fn prepare(pass: &mut RenderPass, pipeline: &wgpu::RenderPipeline, groups: &[&wgpu::BindGroup]) {
    pass.set_pipeline(pipeline);
    for (index, &group) in (0..).zip(groups) {
        pass.set_bind_group(index, group, &[]);
    }
}

fn confine(pass: &mut RenderPass, corner: Vec2, size: UVec2) {
    pass.set_viewport(corner.x, corner.y, size.x as f32, size.y as f32, 0.0, 1.0);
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
