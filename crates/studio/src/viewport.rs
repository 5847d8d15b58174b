//! A 3D view as a widget: orbit, pan and zoom, with picking and projection for what is drawn over it.

use std::f32::consts::{PI, TAU};

use akimbo_core::body::Ray;
use akimbo_render::{Camera, Scene, View};
use egui::accesskit::Role;
use egui::{Align2, Color32, Painter, PointerButton, Pos2, Rect, Response, Sense, Ui, WidgetInfo};
use glam::{UVec2, Vec2, Vec3};

use super::{Graphics, widgets};

const RADIANS_PER_POINT: f32 = 0.008;
/// Points of scrolling that halve the distance.
const SCROLL_TO_HALVE: f32 = 280.0;
/// Metres.
const FARTHEST: f32 = 400.0;

/// The radians from one heading to another, the shorter way round.
pub(super) fn shortest_turn(from: f32, to: f32) -> f32 {
    (to - from + PI).rem_euclid(TAU) - PI
}

/// A camera that the mouse steers. The middle or right button orbits, and pans with Shift; the wheel zooms.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Viewport {
    pub camera: Camera,
    /// Whether the left button orbits and pans too. Clear it while a tool drags; Alt then still does.
    pub left_orbits: bool,
}

impl Viewport {
    pub const HINT: &str = "Drag to orbit  ·  Shift-drag to pan  ·  Wheel to zoom";

    pub fn new(camera: Camera) -> Self {
        Self { camera, left_orbits: true }
    }

    /// Takes all the room that is left. `name` is its accessible name, and unique within the `Ui`.
    pub fn show(&mut self, ui: &mut Ui, name: &str) -> Pane {
        let rect = ui.available_rect_before_wrap();
        ui.advance_cursor_after_rect(rect);
        let pane = Pane::new(ui, rect, name, self.camera);
        self.steer(&pane);
        Pane { camera: self.camera, ..pane }
    }

    /// Moves the camera as the mouse asks over a pane.
    pub fn steer(&mut self, pane: &Pane) {
        let response = &pane.response;
        let (modifiers, scroll, pinch) =
            response.ctx.input(|input| (input.modifiers, input.smooth_scroll_delta(), input.zoom_delta()));
        let is_tool = response.dragged_by(PointerButton::Primary) && !self.left_orbits && !modifiers.alt;
        if response.dragged() && !is_tool {
            let delta = response.drag_delta();
            if modifiers.shift {
                self.camera.target -= pane.across(delta, pane.camera.target);
            } else {
                self.camera =
                    self.camera.orbited(-delta.x * RADIANS_PER_POINT, delta.y * RADIANS_PER_POINT, 1.0);
            }
        }
        if response.hovered() && (scroll.y, pinch) != (0.0, 1.0) {
            self.camera = self.camera.orbited(0.0, 0.0, pinch * (scroll.y / SCROLL_TO_HALVE).exp2());
            self.camera.distance = self.camera.distance.min(FARTHEST);
        }
    }
}

/// What the mouse has done to a camera that moves by itself.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Steering {
    /// Radians of yaw and pitch, and how many times as near.
    pub turn: (f32, f32),
    pub zoom: f32,
    pub pan: Vec3,
}

impl Default for Steering {
    fn default() -> Self {
        Self { turn: (0.0, 0.0), zoom: 1.0, pan: Vec3::ZERO }
    }
}

impl Steering {
    pub fn apply(&self, camera: Camera) -> Camera {
        Camera { target: camera.target + self.pan, ..camera.orbited(self.turn.0, self.turn.1, self.zoom) }
    }

    /// Takes on what the mouse does over a pane.
    pub fn steer(&mut self, pane: &Pane, left_orbits: bool) {
        let mut viewport = Viewport { camera: pane.camera, left_orbits };
        viewport.steer(pane);
        let (before, after) = (pane.camera, viewport.camera);
        if before != after {
            self.turn = (self.turn.0 + after.yaw - before.yaw, self.turn.1 + after.pitch - before.pitch);
            self.zoom *= before.distance / after.distance;
            self.pan += after.target - before.target;
            pane.response.ctx.request_repaint();
        }
    }
}

/// A view's place on screen for one frame. Call [`Pane::draw`] first, and then paint over it.
#[derive(Clone)]
pub(super) struct Pane {
    pub rect: Rect,
    pub camera: Camera,
    pub response: Response,
    /// Clipped to the pane.
    pub painter: Painter,
}

impl Pane {
    /// With a camera that the mouse does not move.
    pub fn new(ui: &Ui, rect: Rect, name: &str, camera: Camera) -> Self {
        let rect = egui::emath::GuiRounding::round_to_pixels(rect, ui.pixels_per_point());
        let response = ui.interact(rect, ui.make_persistent_id(name), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, name));
        Self { rect, camera, response, painter: ui.painter_at(rect) }
    }

    /// The scene should have its camera.
    pub fn draw(&self, ui: &Ui, graphics: &mut Graphics, scene: Scene) {
        graphics.show(ui, self.response.id, self.rect, View::new(scene, UVec2::ZERO));
    }

    /// Words on a plate, `inset` points within one of its corners or edges.
    pub fn tag(&self, anchor: Align2, inset: [f32; 2], text: &str, colour: Color32) {
        let at = anchor.pos_in_rect(&self.rect.shrink2(inset.into()));
        widgets::tag(&self.painter, at, anchor, text, colour);
    }

    pub fn aspect(&self) -> f32 {
        self.rect.width().max(1.0) / self.rect.height().max(1.0)
    }

    /// Where a point of the world is on screen; `None` behind the camera.
    pub fn project(&self, point: Vec3) -> Option<Pos2> {
        self.projector()(point)
    }

    /// [`Pane::project`], for many points.
    pub fn projector(&self) -> impl Fn(Vec3) -> Option<Pos2> + use<> {
        let (to_clip, rect) = (self.camera.world_to_clip(self.aspect()), self.rect);
        move |point| {
            let clip = to_clip * point.extend(1.0);
            (clip.w > 1e-4).then(|| rect.center() + egui::vec2(clip.x, -clip.y) / clip.w * rect.size() / 2.0)
        }
    }

    /// From the eye through a point of the screen.
    pub fn ray(&self, at: Pos2) -> Ray {
        let from_centre = (at - self.rect.center()) / self.rect.size() * 2.0;
        let lens = self.camera.world_to_clip(self.aspect());
        // The lens's own magnification, read from where it puts a step beside the target.
        let (rotation, origin) = (self.camera.rotation(), self.camera.eye());
        let step = lens.project_point3(self.camera.target + rotation * Vec3::new(1.0, 1.0, 0.0)).truncate();
        let beside = Vec2::new(from_centre.x, -from_centre.y) / step;
        Ray { origin, direction: (self.camera.target + rotation * beside.extend(0.0) - origin).normalize() }
    }

    /// Where the pointer is, while it is over the pane or drags from it.
    pub fn pointer(&self) -> Option<Pos2> {
        self.response.interact_pointer_pos().or(self.response.hover_pos())
    }

    /// The point of the floor that is seen at a point of the screen.
    pub fn floor(&self, at: Pos2) -> Option<Vec3> {
        let Ray { origin, direction } = self.ray(at);
        let distance = -origin.y / direction.y;
        (distance.is_finite() && distance > 0.0).then(|| origin + direction * distance)
    }

    /// How many points of the screen a metre spans near a point of the world.
    pub fn points_per_metre(&self, near: Vec3) -> f32 {
        let ends = self.project(near).zip(self.project(near + self.camera.rotation() * Vec3::X));
        ends.map_or(1.0, |(from, to)| from.distance(to).max(1e-3))
    }

    /// A move on screen as a move in the world, square to the camera, near a point.
    pub fn across(&self, delta: egui::Vec2, near: Vec3) -> Vec3 {
        self.camera.rotation() * Vec3::new(delta.x, -delta.y, 0.0) / self.points_per_metre(near)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ray_through_a_projected_point_passes_through_it() {
        egui::__run_test_ui(|ui| {
            let camera = Camera { target: Vec3::new(1.0, 0.9, -2.0), yaw: 0.7, pitch: 0.4, distance: 5.0 };
            let pane = Pane::new(
                ui,
                Rect::from_min_max(egui::pos2(40.0, 30.0), egui::pos2(640.0, 330.0)),
                "a",
                camera,
            );
            let point = Vec3::new(1.6, 0.0, -2.3);
            let at = pane.project(point).unwrap();
            assert!(pane.floor(at).unwrap().distance(point) < 1e-3);
            let moved = pane.project(point + pane.across(egui::vec2(30.0, -20.0), point)).unwrap();
            assert!((moved - at - egui::vec2(30.0, -20.0)).length() < 0.1);
            assert_eq!(pane.project(2.0 * camera.eye() - camera.target), None);
        });
    }
}
