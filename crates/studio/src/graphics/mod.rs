//! The one device: it draws views into textures, and egui over them.

mod blit;
mod interface;

use std::collections::HashMap;
use std::time::{Duration, Instant};

use akimbo_core::{Error, Result};
use akimbo_render::{Gpu, Picture, Renderer, Target, View, read_back, texture_descriptor};
use egui::epaint::ClippedPrimitive;
use egui::{Id, PaintCallback, Rect, TexturesDelta, Ui, pos2};
use glam::{UVec2, Vec2};
use image::RgbaImage;
use wgpu::{TextureFormat, TextureUsages};

pub(crate) use self::blit::tessellate;
use self::interface::Interface;
use super::{Studio, theme};

/// egui takes textures that hold sRGB values as they are.
pub(super) const FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
/// The share of a view's width and height that is drawn while it moves, at each step of coarseness.
const SCALES: [f32; 6] = [1.0, 1.0, 0.8, 0.65, 0.5, 0.4];
/// Seconds a frame, beyond which coarseness rises and below which it falls.
const SLOW: f32 = 1.0 / 14.0;
const FAST: f32 = 1.0 / 30.0;
/// A view that has not changed for this long is drawn again in full.
const REST: Duration = Duration::from_millis(250);

/// The texture behind one view on screen.
struct ViewTexture {
    texture: wgpu::TextureView,
    size: UVec2,
    /// It is kept, as egui tells an unchanged one by its address.
    shape: PaintCallback,
    /// The fingerprint of what it holds, and its rectangle's size in pixels.
    holds: Option<(u64, UVec2)>,
    changed: Instant,
    is_used: bool,
}

pub(super) struct Graphics {
    pub renderer: Renderer,
    pub interface: Interface,
    views: HashMap<Id, ViewTexture>,
    /// An index into `SCALES`.
    coarseness: usize,
    /// The lengths of the latest frames in which a view moved.
    timings: Vec<f32>,
    has_moved: bool,
    has_drawn: bool,
    failure: Option<Error>,
    /// Off for the studio's first frame, and between a test's pictures.
    pub draws_views: bool,
}

impl Graphics {
    /// `format` is that of the window.
    pub fn new(gpu: Gpu, format: TextureFormat) -> Result<Self> {
        Ok(Self {
            interface: Interface::new(&gpu, format)?,
            renderer: Renderer::new(gpu)?,
            views: HashMap::new(),
            coarseness: 0,
            timings: Vec::new(),
            has_moved: false,
            has_drawn: false,
            failure: None,
            draws_views: true,
        })
    }

    /// For a studio that is opening. Its first frame has no views, as a software driver that has never drawn one
    /// takes seconds to compile their shaders.
    pub fn opening(gpu: Gpu, format: TextureFormat) -> Result<Self> {
        let mut graphics = Self { draws_views: false, ..Self::new(gpu, format)? };
        graphics.renderer.prepare(FORMAT);
        Ok(graphics)
    }

    /// Goes on with a new device. Views are drawn again.
    pub fn replace_device(&mut self, gpu: Gpu, format: TextureFormat) -> Result<()> {
        let mut new = Self { draws_views: self.draws_views, ..Self::new(gpu, format)? };
        new.interface.inherit(&mut self.interface);
        *self = new;
        Ok(())
    }

    /// 0 while frames are quick. From 1, moving figures should take coarser meshes; views shrink by themselves.
    pub fn coarseness(&self) -> usize {
        self.coarseness
    }

    /// Shows a view in a rectangle, whatever its own viewport says. It is drawn anew only if it has changed.
    pub fn show(&mut self, ui: &Ui, id: Id, rect: Rect, mut view: View) {
        let longest = self.renderer.gpu.longest_side() as f32;
        let whole = (Vec2::new(rect.width(), rect.height()) * ui.pixels_per_point())
            .round()
            .min(Vec2::splat(longest));
        if !self.draws_views || whole.min_element() < 1.0 || !ui.is_rect_visible(rect) {
            return;
        }
        let holds = Some((view.fingerprint(), whole.as_uvec2()));
        let old = self.views.get(&id);
        let (is_changed, changed) = match old {
            Some(old) if old.holds == holds => (false, old.changed),
            _ => (true, Instant::now()),
        };
        let scale = if changed.elapsed() < REST { SCALES[self.coarseness] } else { 1.0 };
        let size = (whole * scale).ceil().as_uvec2();
        let is_sharper = old.is_none_or(|old| old.size.x < size.x);
        if is_changed || is_sharper {
            let target = Target { view: &self.texture(id, size), format: FORMAT, size };
            view.viewport = akimbo_render::Viewport { corner: UVec2::ZERO, size };
            let drawn = self.renderer.draw(&Picture { views: vec![view], ..Picture::default() }, target);
            if let Err(error) = drawn {
                // It is not marked as used, so its texture goes, and the next frame tries again.
                self.views.entry(id).and_modify(|kept| kept.is_used = false);
                self.failure.get_or_insert(error);
                return;
            }
            (self.has_moved, self.has_drawn) = (self.has_moved || is_changed, true);
        }
        let Some(kept) = self.views.get_mut(&id) else { return };
        (kept.holds, kept.changed, kept.is_used) = (holds, changed, true);
        if kept.size != whole.as_uvec2() {
            ui.ctx().request_repaint_after(REST);
        }
        ui.painter().add(PaintCallback { rect, ..kept.shape.clone() });
    }

    /// Shows a texture of `FORMAT` that the caller has drawn, for this frame only.
    pub fn show_texture(&mut self, ui: &Ui, rect: Rect, texture: &wgpu::TextureView) {
        (self.has_moved, self.has_drawn) = (true, true);
        ui.painter().add(blit::stretched(texture, rect));
    }

    fn texture(&mut self, id: Id, size: UVec2) -> wgpu::TextureView {
        if self.views.get(&id).is_none_or(|old| old.size != size) {
            let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
            let texture = self.renderer.gpu.device.create_texture(&texture_descriptor(size, FORMAT, usage));
            let texture = texture.create_view(&Default::default());
            let (shape, changed) = (blit::stretched(&texture, Rect::NOTHING), Instant::now());
            self.views.insert(id, ViewTexture { texture, size, shape, holds: None, changed, is_used: true });
        }
        self.views[&id].texture.clone()
    }

    /// Whether any view has new pixels in this frame.
    pub fn has_drawn(&self) -> bool {
        self.has_drawn
    }

    pub fn begin_frame(&mut self) {
        self.has_drawn = false;
    }

    /// Frees the textures of views that were not shown in this frame, and gives what the driver refused.
    pub fn end_frame(&mut self) -> Result<()> {
        self.views.retain(|_, kept| std::mem::take(&mut kept.is_used));
        self.failure.take().map_or(Ok(()), Err)
    }

    /// Takes the seconds of work in a frame, and picks the coarseness for those to come.
    pub fn pace(&mut self, seconds: f32) {
        if !std::mem::take(&mut self.has_moved) {
            return;
        }
        self.timings.push(seconds);
        // One slow frame may have compiled a shader. It takes three to hurry, and many quick ones to relax.
        let all = |count: usize, test: fn(f32) -> bool| {
            self.timings.len() >= count && self.timings.iter().rev().take(count).all(|&seconds| test(seconds))
        };
        if all(3, |seconds| seconds > SLOW) {
            self.coarseness = (self.coarseness + 1).min(SCALES.len() - 1);
        } else if all(20, |seconds| seconds < FAST) {
            self.coarseness = self.coarseness.saturating_sub(1);
        } else if self.timings.len() < 200 {
            return;
        }
        self.timings.clear();
    }

    /// Paints into an image of `size` points. It must have been made for `FORMAT`.
    pub fn picture(
        &mut self,
        textures: &mut TexturesDelta,
        shapes: &[ClippedPrimitive],
        size: egui::Vec2,
        density: f32,
    ) -> Result<RgbaImage> {
        let size = (Vec2::new(size.x, size.y) * density).round().as_uvec2();
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
        let texture = self.renderer.gpu.device.create_texture(&texture_descriptor(size, FORMAT, usage));
        let view = &texture.create_view(&Default::default());
        self.interface.paint(textures, shapes, density, Some(Target { view, format: FORMAT, size }))?;
        read_back(&self.renderer.gpu, &texture)
    }
}

/// Runs `show` in an interface of its own, `size` points large, and returns it as a picture at full quality.
pub(super) fn photograph(
    studio: &mut Studio,
    size: egui::Vec2,
    density: f32,
    mut show: impl FnMut(&mut Ui, &mut Studio),
) -> Result<RgbaImage> {
    let graphics = &mut studio.graphics;
    let density = density.min(graphics.renderer.gpu.longest_side() as f32 / size.max_elem());
    // Its fonts and views need textures of their own, but the renderer's models serve as they are.
    let window = (
        std::mem::replace(&mut graphics.interface, Interface::new(&graphics.renderer.gpu, FORMAT)?),
        std::mem::take(&mut graphics.views),
        std::mem::take(&mut graphics.coarseness),
        std::mem::replace(&mut graphics.draws_views, true),
    );
    let ctx = egui::Context::default();
    theme::apply(&ctx);
    let mut input =
        egui::RawInput { screen_rect: Some(Rect::from_min_size(pos2(0.0, 0.0), size)), ..Default::default() };
    input.viewports.entry(egui::ViewportId::ROOT).or_default().native_pixels_per_point = Some(density);
    let mut output = ctx.run_ui(input, |ui| show(ui, studio));
    let (graphics, shapes) =
        (&mut studio.graphics, tessellate(&ctx, std::mem::take(&mut output.shapes), density));
    let picture = graphics.picture(&mut output.textures_delta, &shapes, size, density);
    (graphics.interface, graphics.views, graphics.coarseness, graphics.draws_views) = window;
    picture
}
