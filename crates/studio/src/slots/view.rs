//! The view in which slots are chosen, dragged and added, and their zones resized.

use akimbo_core::body::Slot;
use akimbo_render::{Bounds, Camera, Figure, Scene};
use egui::{Align2, Color32, CursorIcon, Key, PointerButton, Pos2, Rect, Response, Stroke, Ui, vec2};
use glam::Vec3;

use super::SlotsWorkspace;
use super::edits::{SlotTarget, is_standard};
use crate::widgets::{self, chosen_slot, tag};
use crate::{Pane, Studio, Viewport, theme};

/// Of a zone's radius, in metres.
pub(super) const ZONES: std::ops::RangeInclusive<f32> = 0.02..=1.0;

/// White for a standard slot, gold for one that was changed, and green for one that was added.
pub(super) fn colour(target: &SlotTarget, studio: &Studio) -> Color32 {
    let character = studio.document.character();
    match (target.is_edited(character), is_standard(&target.name, character)) {
        (_, false) => theme::GOOD,
        (true, _) => theme::GOLD,
        _ => Color32::WHITE,
    }
}

fn whole_body(bounds: Bounds, aspect: f32) -> Camera {
    let Bounds { min, max } = bounds.grown(0.04 * bounds.size().y);
    let camera = Camera { target: bounds.center(), yaw: 0.0, pitch: 0.05, distance: 0.0 };
    camera.backed_to_show([min.with_z(camera.target.z), max.with_z(camera.target.z)], aspect)
}

fn handle(ui: &Ui, at: Pos2, name: &str, is_chosen: bool) -> Response {
    widgets::handle(ui, Rect::from_center_size(at, vec2(14.0, 14.0)), name, name, is_chosen)
}

impl SlotsWorkspace {
    /// Turns the camera to the chosen slot if that faces away, or if it is to `come_near`.
    pub fn face_chosen(&mut self, studio: &Studio, come_near: bool) {
        let (Some(id), Some(rest_body)) = (self.chosen_id(studio), &self.rest_body) else { return };
        let (Some(viewport), Some(&(at, normal))) = (&mut self.viewport, rest_body.slots.get(id.index()))
        else {
            return;
        };
        let camera = &mut viewport.camera;
        if come_near || normal.dot((camera.eye() - at).normalize_or_zero()) < 0.3 {
            (camera.yaw, camera.pitch) = (normal.x.atan2(normal.z), normal.y.asin().clamp(-0.2, 0.9));
        }
        if come_near {
            let zone = Vec3::Y * 1.15 * studio.document.character().slots()[id.index()].zone;
            *camera = Camera { target: at, distance: 0.0, ..*camera }
                .backed_to_show([at + camera.rotation() * zone], 1.0);
        }
    }

    pub fn view(&mut self, ui: &mut Ui, studio: &mut Studio) {
        let Some(rest_body) = &self.rest_body else { return };
        let aspect = ui.available_width() / ui.available_height().max(1.0);
        let viewport =
            self.viewport.get_or_insert_with(|| Viewport::new(whole_body(rest_body.bounds, aspect)));
        let pane = viewport.show(ui, "The neutral body at rest");
        let figures = vec![Figure::at_rest(&rest_body.model)];
        pane.draw(ui, &mut studio.graphics, Scene { figures, ..Scene::new(pane.camera) });
        if pane.response.hovered() {
            studio.messages.hint(format!(
                "Drag a slot, or the dot on its zone  ·  Double-click to add one  ·  {}",
                Viewport::HINT
            ));
        }

        let mut ui = ui.new_child(egui::UiBuilder::new().max_rect(pane.rect).id_salt("handles"));
        ui.shrink_clip_rect(pane.rect);
        let (is_down, is_escape) =
            ui.input(|input| (input.pointer.primary_down(), input.key_pressed(Key::Escape)));
        if is_escape && is_down {
            studio.document.cancel_drag();
        }
        self.is_called_off = is_down && (self.is_called_off || is_escape);
        self.is_adding &= !is_escape && self.garment.is_none();
        self.zone(&ui, studio, &pane);
        self.dots(&ui, studio, &pane);
        self.add(studio, &pane);
    }

    fn dots(&mut self, ui: &Ui, studio: &mut Studio, pane: &Pane) {
        let Some(rest_body) = &self.rest_body else { return };
        let character = studio.document.character().clone();
        let mut slots: Vec<(&Slot, &(Vec3, Vec3))> = character.slots().iter().zip(&rest_body.slots).collect();
        let is_chosen = |slot: &Slot, chosen: &Option<String>| Some(&slot.name) == chosen.as_ref();
        slots.retain(|(slot, (at, normal))| {
            is_chosen(slot, &self.chosen) || normal.dot((pane.camera.eye() - *at).normalize_or_zero()) > -0.15
        });
        slots.sort_by_key(|(slot, _)| is_chosen(slot, &self.chosen));
        for (slot, &(position, _)) in slots {
            let Some(at) = pane.project(position).filter(|&at| pane.rect.contains(at)) else { continue };
            let garment = rest_body.garment_key();
            let target = SlotTarget { name: slot.name.clone(), garment, is_symmetric: self.is_symmetric };
            let response = handle(ui, at, &format!("Slot {}", slot.name), is_chosen(slot, &self.chosen));
            if response.clicked() || response.drag_started_by(PointerButton::Primary) {
                (self.chosen, self.has_jumped, self.is_adding) = (Some(slot.name.clone()), true, false);
            }
            let pointer =
                response.interact_pointer_pos().filter(|_| response.dragged_by(PointerButton::Primary));
            if let Some(hit) =
                pointer.filter(|_| !self.is_called_off).and_then(|pointer| rest_body.hit(pane.ray(pointer)))
            {
                target.place(&mut studio.document, "Move slot", hit);
            }
            if is_chosen(slot, &self.chosen) {
                chosen_slot(&pane.painter, at, theme::ACCENT);
            } else {
                let radius = if response.hovered() { 5.0 } else { 3.5 };
                pane.painter.circle(at, radius, colour(&target, studio), Stroke::new(1.2, theme::PLATE));
            }
            if is_chosen(slot, &self.chosen) || response.hovered() {
                tag(&pane.painter, at - vec2(0.0, 13.0), Align2::CENTER_BOTTOM, &slot.name, theme::TEXT);
            }
            response.on_hover_cursor(CursorIcon::Grab);
        }
    }

    /// The chosen slot's zone, with the core in which it has its full weight.
    fn zone(&self, ui: &Ui, studio: &mut Studio, pane: &Pane) {
        let (Some(id), Some(target)) = (self.chosen_id(studio), self.target(studio)) else { return };
        let Some(rest_body) = &self.rest_body else { return };
        let Some(&(position, _)) = rest_body.slots.get(id.index()) else { return };
        let Some(at) = pane.project(position) else { return };
        let (zone, scale) =
            (studio.document.character().slots()[id.index()].zone, pane.points_per_metre(position));
        let fill = |opacity| theme::ACCENT.gamma_multiply(opacity);
        pane.painter.circle(at, zone * scale, fill(0.1), Stroke::new(1.5, theme::CHOSEN));
        pane.painter.circle(at, Slot::CORE * zone * scale, fill(0.16), Stroke::new(1.0, theme::ACCENT));

        // Toward the middle of the view if the usual side is out of it.
        let outward = at + vec2(zone * scale * (at.x - pane.rect.center().x + 1.0).signum(), 0.0);
        let grip = if pane.rect.shrink(12.0).contains(outward) { outward } else { at + (at - outward) };
        let response = handle(ui, grip, "Edge of the zone", false)
            .on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
        let radius = if response.hovered() { 6.5 } else { 5.0 };
        pane.painter.circle(grip, radius, Color32::WHITE, Stroke::new(2.0, theme::CHOSEN));
        let size = format!("{:.0} cm", 100.0 * zone);
        tag(&pane.painter, grip + vec2(0.0, 11.0), Align2::CENTER_TOP, &size, theme::TEXT);
        if let Some(pointer) =
            response.interact_pointer_pos().filter(|_| response.dragged() && !self.is_called_off)
        {
            let zone = (100.0 * pointer.distance(at) / scale).round() / 100.0;
            target.resize(&mut studio.document, zone.clamp(*ZONES.start(), *ZONES.end()));
        }
    }

    fn add(&mut self, studio: &mut Studio, pane: &Pane) {
        if self.is_adding {
            pane.tag(Align2::CENTER_TOP, [0.0, 8.0], "Click where the new slot belongs", theme::GOLD);
            pane.response.clone().on_hover_cursor(CursorIcon::Crosshair);
        }
        let is_asked = self.is_adding && pane.response.clicked()
            || self.garment.is_none() && pane.response.double_clicked();
        let has_slots = !studio.document.character().slots().is_empty();
        let ray = pane.pointer().filter(|_| is_asked && has_slots).map(|at| pane.ray(at));
        if let Some(hit) = ray.and_then(|ray| self.rest_body.as_ref()?.hit(ray)) {
            self.chosen = Some(SlotTarget::add(&mut studio.document, hit, self.is_symmetric));
            (self.is_adding, self.has_jumped, self.is_unnamed) = (false, true, true);
        }
    }
}
