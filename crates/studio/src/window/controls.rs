//! What a viewer does with mouse and keys: orbit, zoom, pause, and scrub a clip or roam a place.

use akimbo_render::{Camera, Viewport};
use glam::{Quat, UVec2, Vec2, Vec3};
use winit::event::{MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{Key, NamedKey};

const RADIANS_PER_PIXEL: f32 = 0.008;
const ZOOM_PER_NOTCH: f32 = 1.12;
/// Of a touchpad's scrolling.
const PIXELS_PER_NOTCH: f32 = 40.0;
/// Seconds that an arrow key moves.
const STEP: f32 = 1.0 / 30.0;
/// How far roaming goes, as a share of the camera's distance: for a pixel of dragging, and for an arrow key.
const PAN_PER_PIXEL: f32 = 0.001;
const PAN_PER_KEY: f32 = 0.04;

/// What the viewer has done so far.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Controls {
    /// Seconds, from 0 to `duration`.
    pub time: f32,
    /// Infinite while roaming.
    pub duration: f32,
    pub paused: bool,
    /// Radians of yaw and pitch.
    orbit: Vec2,
    zoom: f32,
    /// Over the floor, to the unsteered camera's right and toward it, as a share of its distance.
    pan: Vec2,
}

impl Controls {
    /// Plays from the start, or stands paused at `time`.
    pub fn new(duration: f32, time: Option<f32>) -> Self {
        let paused = time.is_some() || duration == 0.0;
        Self { time: time.unwrap_or(0.0), duration, paused, orbit: Vec2::ZERO, zoom: 1.0, pan: Vec2::ZERO }
    }

    /// Plays for ever. In place of scrubbing, the viewer moves over the floor.
    pub fn roaming() -> Self {
        Self::new(f32::INFINITY, None)
    }

    fn is_roaming(&self) -> bool {
        self.duration.is_infinite()
    }

    /// The camera as the viewer has moved it.
    pub fn steer(&self, camera: Camera) -> Camera {
        let pan =
            Quat::from_rotation_y(camera.yaw) * Vec3::new(self.pan.x, 0.0, self.pan.y) * camera.distance;
        Camera { target: camera.target + pan, ..camera }.orbited(self.orbit.x, self.orbit.y, self.zoom)
    }

    /// The band at the foot of a window of this size in which dragging scrubs, from its left end to its right.
    pub fn timeline(window: UVec2) -> Viewport {
        let size = UVec2::new(window.x * 4 / 5, window.y / 12);
        Viewport { corner: UVec2::new(window.x / 10, window.y - size.y), size }
    }

    pub(super) fn play(&mut self, seconds: f32) {
        if self.duration > 0.0 {
            self.time = (self.time + seconds) % self.duration;
        }
    }

    fn seek(&mut self, time: f32) {
        (self.time, self.paused) = (time.clamp(0.0, self.duration), true);
    }

    fn press(&mut self, key: NamedKey, repeat: bool) {
        match key {
            NamedKey::Space if !repeat => self.paused = !self.paused || self.duration == 0.0,
            NamedKey::Backspace => (self.orbit, self.zoom, self.pan) = (Vec2::ZERO, 1.0, Vec2::ZERO),
            NamedKey::ArrowLeft if self.is_roaming() => self.roam(Vec2::NEG_X * PAN_PER_KEY),
            NamedKey::ArrowRight if self.is_roaming() => self.roam(Vec2::X * PAN_PER_KEY),
            NamedKey::ArrowUp => self.roam(Vec2::NEG_Y * PAN_PER_KEY),
            NamedKey::ArrowDown => self.roam(Vec2::Y * PAN_PER_KEY),
            _ if self.is_roaming() => {}
            NamedKey::ArrowLeft => self.seek(self.time - STEP),
            NamedKey::ArrowRight => self.seek(self.time + STEP),
            NamedKey::Home => self.seek(0.0),
            NamedKey::End => self.seek(self.duration),
            _ => {}
        }
    }

    /// To the right and toward the viewer, as the camera now stands.
    fn roam(&mut self, by: Vec2) {
        if self.is_roaming() {
            self.pan += Vec2::from_angle(-self.orbit.x).rotate(by) / self.zoom;
        }
    }

    fn turn(&mut self, pixels: Vec2) {
        self.orbit.x -= pixels.x * RADIANS_PER_PIXEL;
        self.orbit.y = (self.orbit.y + pixels.y * RADIANS_PER_PIXEL).clamp(-0.6, 1.3);
    }

    fn scroll(&mut self, delta: MouseScrollDelta) {
        let notches = match delta {
            MouseScrollDelta::LineDelta(_, lines) => lines,
            MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / PIXELS_PER_NOTCH,
        };
        let furthest = if self.is_roaming() { 0.03 } else { 0.2 };
        self.zoom = (self.zoom * ZOOM_PER_NOTCH.powf(notches)).clamp(furthest, 8.0);
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Drag {
    Orbit,
    Scrub,
    Roam,
}

/// Turns a window's events into changes of its controls.
#[derive(Default)]
pub(super) struct Input {
    /// Physical pixels.
    cursor: Vec2,
    drag: Option<Drag>,
}

impl Input {
    pub fn handle(&mut self, event: &WindowEvent, window: UVec2, scale: f32, controls: &mut Controls) {
        let timeline = Controls::timeline(window);
        match *event {
            WindowEvent::MouseInput { button: MouseButton::Left, state, .. } => {
                let is_on_timeline = self.cursor.y >= timeline.corner.y as f32 && !controls.is_roaming();
                self.drag =
                    state.is_pressed().then_some(if is_on_timeline { Drag::Scrub } else { Drag::Orbit });
            }
            WindowEvent::MouseInput { button: MouseButton::Right | MouseButton::Middle, state, .. } => {
                self.drag = state.is_pressed().then_some(Drag::Roam);
            }
            WindowEvent::CursorMoved { position, .. } => {
                let position = Vec2::new(position.x as f32, position.y as f32);
                match self.drag {
                    Some(Drag::Orbit) => controls.turn((position - self.cursor) / scale),
                    Some(Drag::Roam) => controls.roam((self.cursor - position) / scale * PAN_PER_PIXEL),
                    _ => {}
                }
                self.cursor = position;
            }
            WindowEvent::MouseWheel { delta, .. } => controls.scroll(delta),
            WindowEvent::KeyboardInput { ref event, is_synthetic: false, .. } if event.state.is_pressed() => {
                if let Key::Named(key) = event.logical_key {
                    controls.press(key, event.repeat);
                }
            }
            _ => {}
        }
        if self.drag == Some(Drag::Scrub) {
            let share = (self.cursor.x - timeline.corner.x as f32) / timeline.size.x.max(1) as f32;
            controls.seek(share * controls.duration);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn playing_wraps_and_stepping_pauses_within_the_clip() {
        let mut controls = Controls::new(2.0, None);
        controls.play(2.5);
        assert_eq!((controls.time, controls.paused), (0.5, false));
        controls.press(NamedKey::End, false);
        controls.press(NamedKey::ArrowRight, false);
        assert_eq!((controls.time, controls.paused), (2.0, true));
    }

    #[test]
    fn a_single_pose_never_plays() {
        let mut controls = Controls::new(0.0, None);
        controls.press(NamedKey::Space, false);
        controls.play(1.0);
        assert_eq!((controls.time, controls.paused), (0.0, true));
    }
}
