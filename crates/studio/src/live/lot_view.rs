//! A lot as a widget: a camera that glides over the ground, and the canvas that it is drawn on.

use std::f32::consts::FRAC_PI_2;
use std::time::Instant;

use akimbo_core::Result;
use akimbo_render::{AutoQuality, Camera, Canvas, Scene};
use egui::{Key, PointerButton, Rect, Ui};
use glam::{Affine3A, Quat, UVec2, Vec2, Vec3};

use crate::{Graphics, Pane};

const RADIANS_PER_POINT: f32 = 0.007;
/// Points of scrolling that halve the distance.
const SCROLL_TO_HALVE: f32 = 320.0;
/// Radians. The horizon never shows.
const PITCHES: [f32; 2] = [0.3, 1.45];
/// Metres.
const DISTANCES: [f32; 2] = [3.5, 110.0];
/// The share of the way that a gliding camera has left after a second.
const LAG: f32 = 0.004;
/// A followed point may stray this share of the view's half from its middle. A still camera costs far less.
const SLACK: f32 = 0.42;
/// Seconds. A longer gap between two frames was a rest, and not a slow frame.
const REST: f32 = 1.0;

pub(crate) struct LotView {
    pub camera: Camera,
    /// Whether the left button pans. Clear it while a tool drags.
    pub left_pans: bool,
    /// The point and the yaw that the camera is gliding to.
    goal: (Option<Vec3>, Option<f32>),
    canvas: Canvas,
    auto_quality: Option<AutoQuality>,
    /// When the last frame was drawn, its camera, and whether that had moved.
    last: Option<(Instant, Camera, bool)>,
}

/// The placement of what stands upright on a lot, turned by `yaw` radians.
pub(crate) fn upright(at: Vec3, yaw: f32, scale: f32) -> Affine3A {
    Affine3A::from_scale_rotation_translation(Vec3::splat(scale), Quat::from_rotation_y(yaw), at)
}

impl LotView {
    pub fn new(camera: Camera) -> Self {
        Self {
            camera,
            left_pans: true,
            goal: (None, None),
            canvas: Canvas::default(),
            auto_quality: None,
            last: None,
        }
    }

    /// Takes a rectangle, and moves the camera as the mouse over it asks. `name` is its accessible name.
    pub fn show_at(&mut self, ui: &Ui, rect: Rect, name: &str) -> Pane {
        let pane = Pane::new(ui, rect, name, self.camera);
        self.steer(&pane);
        self.glide(ui);
        self.camera.pitch = self.camera.pitch.clamp(PITCHES[0], PITCHES[1]);
        Pane { camera: self.camera, ..pane }
    }

    /// Whether the player is dragging the ground along.
    pub fn is_panning(&self, pane: &Pane) -> bool {
        let (response, modifiers) = (&pane.response, pane.response.ctx.input(|input| input.modifiers));
        response.dragged_by(PointerButton::Middle)
            || (response.dragged_by(PointerButton::Primary) && self.left_pans && !modifiers.alt)
    }

    fn steer(&mut self, pane: &Pane) {
        let response = &pane.response;
        let (alt, scroll, pinch) = response
            .ctx
            .input(|input| (input.modifiers.alt, input.smooth_scroll_delta(), input.zoom_delta()));
        let delta = response.drag_delta();
        if self.is_panning(pane) {
            let middle = pane.rect.center();
            self.pan(
                pane.floor(middle - delta).zip(pane.floor(middle)).map_or(Vec3::ZERO, |(to, from)| to - from),
            );
        } else if response.dragged_by(PointerButton::Secondary) || (response.dragged() && alt) {
            self.camera = self.camera.orbited(-delta.x * RADIANS_PER_POINT, delta.y * RADIANS_PER_POINT, 1.0);
            self.goal.1 = None;
        }
        if let Some(at) = response.hover_pos().filter(|_| (scroll.y, pinch) != (0.0, 1.0)) {
            let before = self.camera.distance;
            self.camera.distance =
                (before / pinch / (scroll.y / SCROLL_TO_HALVE).exp2()).clamp(DISTANCES[0], DISTANCES[1]);
            // What is under the pointer stays there.
            let anchor = pane.floor(at).map_or(Vec3::ZERO, |point| (point - self.camera.target).with_y(0.0));
            self.camera.target += anchor * (1.0 - self.camera.distance / before);
        }
    }

    /// Pans while arrow keys or WASD are held, and says whether they are.
    pub fn walk(&mut self, ui: &Ui) -> bool {
        let is_typing = ui.ctx().egui_wants_keyboard_input();
        let is_down = |key| ui.input(|input| input.modifiers.is_none() && input.key_down(key));
        let held = |letter, arrow| f32::from(is_down(letter) || is_down(arrow));
        let across = held(Key::D, Key::ArrowRight) - held(Key::A, Key::ArrowLeft);
        let step = Vec3::new(across, 0.0, held(Key::S, Key::ArrowDown) - held(Key::W, Key::ArrowUp));
        let seconds = ui.input(|input| input.stable_dt.min(0.2));
        let is_walking = step != Vec3::ZERO && !is_typing;
        if is_walking {
            self.pan(Quat::from_rotation_y(self.camera.yaw) * step * 0.45 * self.camera.distance * seconds);
            ui.ctx().request_repaint();
        }
        is_walking
    }

    fn pan(&mut self, step: Vec3) {
        self.camera.target += step;
        self.goal.0 = None;
    }

    /// Glides round by so many quarter turns.
    pub fn turn(&mut self, quarters: f32) {
        self.goal.1 = Some(self.goal.1.unwrap_or(self.camera.yaw) + quarters * FRAC_PI_2);
    }

    pub fn go_to(&mut self, point: Vec3) {
        self.goal.0 = Some(point);
    }

    /// Glides after a point once it nears the edge of the view.
    pub fn follow(&mut self, pane: &Pane, point: Vec3) {
        let calm = pane.rect.scale_from_center(SLACK);
        if self.goal.0.is_some() || pane.project(point).is_none_or(|at| !calm.contains(at)) {
            self.go_to(point);
        }
    }

    /// Keeps the camera over a lot of this size.
    pub fn confine(&mut self, size: Vec2) {
        self.camera.target =
            self.camera.target.clamp(Vec3::new(-2.0, 0.0, -2.0), Vec3::new(size.x + 2.0, 2.0, size.y + 5.0));
    }

    fn glide(&mut self, ui: &Ui) {
        let share = 1.0 - LAG.powf(ui.input(|input| input.stable_dt).min(0.2));
        let Self { camera, goal: (target, yaw), .. } = self;
        camera.target = target.map_or(camera.target, |target| camera.target.lerp(target, share));
        camera.yaw += yaw.map_or(0.0, |yaw| (yaw - camera.yaw) * share);
        target.take_if(|target| target.distance(camera.target) < 0.012 * camera.distance);
        camera.yaw = yaw.take_if(|yaw| (*yaw - camera.yaw).abs() < 0.01).unwrap_or(camera.yaw);
        if target.is_some() || yaw.is_some() {
            ui.ctx().request_repaint();
        }
    }

    /// Draws a scene in a pane, at the quality that this machine keeps up with.
    pub fn draw(&mut self, ui: &Ui, graphics: &mut Graphics, pane: &Pane, scene: &Scene) -> Result<()> {
        let longest = graphics.renderer.gpu.longest_side();
        let size = pane.rect.size() * ui.pixels_per_point();
        let size = UVec2::new(size.x.round() as u32, size.y.round() as u32).min(UVec2::splat(longest));
        if !graphics.draws_views || size.min_element() == 0 {
            return Ok(());
        }
        let auto_quality =
            self.auto_quality.get_or_insert_with(|| AutoQuality::new(graphics.renderer.gpu.is_software()));
        if let Some((began, _, true)) = self.last.filter(|(began, ..)| began.elapsed().as_secs_f32() < REST) {
            auto_quality.observe(began.elapsed().as_secs_f32());
        }
        let has_moved = self.last.is_some_and(|(_, camera, _)| camera != scene.camera);
        self.last = Some((Instant::now(), scene.camera, has_moved));
        let texture = self.canvas.draw(&mut graphics.renderer, scene, size, auto_quality.quality())?;
        graphics.show_texture(ui, pane.rect, texture);
        if !self.canvas.is_settled() {
            ui.ctx().request_repaint();
        }
        Ok(())
    }
}
