//! The scene without and with correction, side by side under one camera.

use akimbo_core::Correction;
use akimbo_render::framing::Pose;
use akimbo_render::{Dot, Scene};
use egui::{Align2, Key, Rect, Ui};
use glam::Vec3;

use super::findings::SceneFinding;
use super::staging::Staging;
use crate::lineup::{self, FADE, LEVELS};
use crate::menus::key;
use crate::viewport::Steering;
use crate::{Menu, Menus, Pane, Studio, Viewport, theme, widgets};

/// Metres round a finding that its close-up shows.
const CLOSE: f32 = 0.55;
/// Points from the top of a pane down to the foot of the highest name that clears its caption.
const HEADROOM: f32 = 56.0;

pub(super) struct SceneView {
    shows_before: bool,
    shows_slots: bool,
    steering: Steering,
    /// The finding that the user went to last.
    pub current: Option<SceneFinding>,
    /// Whether the camera is on it, while the playhead is.
    is_close: bool,
    /// When it last played at `slots` for want of its tailoring, in egui's seconds.
    waited: f64,
    /// Of all its panes, in the last frame.
    pub size: egui::Vec2,
}

impl Default for SceneView {
    fn default() -> Self {
        let (shows_slots, steering, current, is_close, size) = Default::default();
        Self { shows_before: true, shows_slots, steering, current, is_close, waited: f64::NEG_INFINITY, size }
    }
}

impl SceneView {
    pub fn menus(&mut self, menus: &mut Menus) {
        menus.switch(Menu::View, "Before and after", key(Key::B), &mut self.shows_before);
        menus.switch(Menu::View, "Slots", key(Key::T), &mut self.shows_slots);
        menus.gap(Menu::View);
        if menus.item(Menu::View, "Frame the scene", key(Key::A), true) {
            self.frame_all();
        }
        lineup::side_menus(menus).into_iter().for_each(|yaw| self.steering.turn = (yaw, 0.0));
        menus.gap(Menu::View);
    }

    fn frame_all(&mut self) {
        (self.steering, self.is_close) = Default::default();
    }

    pub fn go_to(&mut self, finding: &SceneFinding) {
        (self.current, self.is_close) = (Some(finding.clone()), true);
        self.steering = Steering::default();
    }

    pub fn show(&mut self, ui: &mut Ui, studio: &mut Studio, staging: &Staging) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            widgets::segmented(ui, &mut studio.lineup.level, &LEVELS);
            ui.add_space(10.0);
            self.shows_before ^= widgets::chip(ui, "Before and after", self.shows_before).clicked();
            self.shows_slots ^= widgets::chip(ui, "Slots", self.shows_slots).clicked();
            if widgets::from_right(ui, |ui| ui.button("Frame the scene")).clicked() {
                self.frame_all();
            }
        });
        let room = ui.available_rect_before_wrap();
        ui.advance_cursor_after_rect(room);
        self.size = room.size();
        if staging.ready(studio.lineup.level).is_none() {
            self.waited = ui.ctx().time();
        }
        let share = ((ui.ctx().time() - self.waited) / FADE).min(1.0) as f32;
        if share > 0.0 && share < 1.0 {
            ui.ctx().request_repaint();
        }
        for pane in self.draw(ui, studio, staging, room, share) {
            self.steering.steer(&pane, true);
            if pane.response.hovered() {
                studio.messages.hint(Viewport::HINT);
            }
        }
    }

    /// `share` is how far the tailoring has faded in.
    pub fn draw(&self, ui: &Ui, studio: &mut Studio, staging: &Staging, room: Rect, share: f32) -> Vec<Pane> {
        let (time, level) = (studio.transport.time(), studio.lineup.level);
        let mut sides = vec![match level {
            Correction::Off => (level, "uncorrected", theme::FAULT),
            _ => (level, "corrected", theme::GOOD),
        }];
        if self.shows_before && level != Correction::Off {
            sides.insert(0, (Correction::Off, "uncorrected", theme::FAULT));
        }
        let point = self.point_at(time, staging, level);
        let shot = point
            .filter(|_| self.is_close)
            .map_or(staging.shot, |at| staging.shot.close_on(at, CLOSE, &staging.slots.poses(time)));
        let rects = lineup::grid(room, sides.len(), staging.shot.aspect());
        let camera = self.steering.apply(shot.camera(&staging.slots.actors, time, rects[0].aspect_ratio()));
        let draw = |((own, caption, colour), rect): ((Correction, &str, _), Rect)| {
            let pane = Pane::new(ui, rect, &format!("View of the scene, {caption}"), camera);
            let ensemble = staging.ready(own).unwrap_or(&staging.slots);
            let mut poses = ensemble.poses(time);
            if own == Correction::Full && share < 1.0 {
                let before = staging.slots.poses(time);
                poses.iter_mut().zip(&before).for_each(|(pose, before)| pose.fade_in_from(before, share));
            }
            let actors = ensemble.actors.iter().zip(&poses).filter(|_| self.shows_slots);
            let mut dots: Vec<Dot> = actors.flat_map(|(actor, pose)| actor.slots(pose, time)).collect();
            let mark =
                |center| Dot { center, radius: 0.014, color: theme::FAULT.to_array(), hidden_opacity: 0.8 };
            dots.extend(point.filter(|_| own == level).map(mark));
            pane.draw(
                ui,
                &mut studio.graphics,
                Scene { figures: ensemble.figures(&poses), dots, ..Scene::new(camera) },
            );
            name_tags(&pane, staging, &poses);
            pane.tag(Align2::LEFT_TOP, [8.0, 8.0], caption, colour);
            if staging.ready(own).is_none() {
                pane.tag(Align2::RIGHT_TOP, [8.0, 8.0], "tailoring…", theme::WEAK);
            }
            pane
        };
        sides.into_iter().zip(rects).map(draw).collect()
    }

    /// Where the current finding is, while the playhead is on it and it is still found.
    fn point_at(&self, time: f32, staging: &Staging, level: Correction) -> Option<Vec3> {
        let (current, all) = (self.current.as_ref()?, staging.findings(level)?.as_ref().ok()?);
        current
            .finding
            .point
            .map(Vec3::from)
            .filter(|_| current.finding.time == time && all.contains(current))
    }
}

fn name_tags(pane: &Pane, staging: &Staging, poses: &[Pose]) {
    let actors = staging.loaded.scene.actors().iter().zip(poses).enumerate();
    for (index, (actor, pose)) in actors.filter(|_| poses.len() > 1) {
        if let Some(at) = pane.project(pose.crown() + Vec3::Y * 0.02).filter(|&at| pane.rect.contains(at)) {
            let at = at.max(pane.rect.min + egui::Vec2::Y * HEADROOM);
            widgets::tag(&pane.painter, at, Align2::CENTER_BOTTOM, &actor.name, theme::actor(index));
        }
    }
}
