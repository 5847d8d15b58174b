//! The Slots workspace: slots are dragged over the neutral body at rest, beside a test body that plays the clip.

mod edits;
mod panel;
mod rest_body;
#[cfg(test)]
mod tests;
mod view;

use akimbo_core::Body;
use akimbo_core::body::SlotId;
use egui::{Key, Panel, Ui};

use self::edits::SlotTarget;
use self::rest_body::RestBody;
use super::lineup::{self, Gallery};
use super::menus::{key, shift};
use super::{Menu, Menus, Studio, Viewport, Workspace, theme};

#[derive(Default)]
pub(super) struct SlotsWorkspace {
    /// By name, which outlasts the adding and removing of others.
    chosen: Option<String>,
    /// The garment on which slots are being placed, as a shape wears it. `None` is the skin.
    garment: Option<String>,
    /// Whether every edit is mirrored as it is made.
    is_symmetric: bool,
    /// Whether the next click on the skin adds a slot.
    is_adding: bool,
    /// Whether the drag that goes on has been called off.
    is_called_off: bool,
    /// Whether the list should scroll to the chosen slot.
    has_jumped: bool,
    /// Whether it has just been added, so that what is typed next is its name.
    is_unnamed: bool,
    search: String,
    /// A slot's name, and the new one that is being typed for it.
    new_name: Option<(String, String)>,
    viewport: Option<Viewport>,
    rest_body: Option<RestBody>,
    gallery: Gallery,
    /// The selected test body, and the same in `garment`.
    dressed: Option<(Body, Body)>,
}

impl SlotsWorkspace {
    fn chosen_id(&self, studio: &Studio) -> Option<SlotId> {
        studio.document.character().find_slot(self.chosen.as_ref()?)
    }

    fn target(&self, studio: &Studio) -> Option<SlotTarget> {
        let slot = &studio.document.character().slots()[self.chosen_id(studio)?.index()];
        let garment = self.rest_body.as_ref()?.garment_key();
        Some(SlotTarget { name: slot.name.clone(), garment, is_symmetric: self.is_symmetric })
    }

    /// The selected test body as it plays the clip, in the garment that is being worked on.
    fn trial(&mut self, ui: &mut Ui, studio: &mut Studio) {
        let mut entry = lineup::selected_entry(studio);
        if let Some(garment) = self.garment.as_ref().filter(|name| !entry.body.shape().wear.contains(name)) {
            let body = &entry.body;
            self.dressed.take_if(|(own, dressed)| {
                own.identity() != body.identity() || dressed.shape().wear.last() != Some(garment)
            });
            let (_, dressed) = self.dressed.get_or_insert_with(|| {
                let dressed = Body::new(body.character(), &body.shape().clone().wearing(garment));
                (body.clone(), dressed.unwrap_or_else(|_| body.clone()))
            });
            (entry.body, entry.id) = (dressed.clone(), None);
        }
        for tile in self.gallery.show(ui, studio, &[entry]) {
            let slot = self.chosen.as_ref().and_then(|name| tile.body().character().find_slot(name));
            if let Some(at) = slot.and_then(|slot| tile.slot_on_screen(slot)) {
                super::widgets::chosen_slot(&tile.pane.painter, at, theme::ACCENT);
            }
        }
    }
}

impl Workspace for SlotsWorkspace {
    fn title(&self) -> &'static str {
        "Slots"
    }

    fn menus(&mut self, menus: &mut Menus, studio: &mut Studio) {
        let (target, has_slots) = (self.target(studio), !studio.document.character().slots().is_empty());
        if menus.item(Menu::Edit, "Add slot", shift(Key::A), has_slots) {
            (self.is_adding, self.garment) = (true, None);
        }
        let can_mirror = target.as_ref().is_some_and(SlotTarget::has_side);
        if menus.item(Menu::Edit, "Mirror slot", key(Key::M), can_mirror) {
            target.iter().for_each(|target| target.mirror(&mut studio.document));
        }
        let can_reset = target.as_ref().is_some_and(|target| target.is_edited(studio.document.character()));
        if menus.item(Menu::Edit, "Reset or delete slot", key(Key::X), can_reset)
            || can_reset && menus.pressed(key(Key::Delete))
        {
            target.iter().for_each(|target| target.reset(&mut studio.document));
        }
        menus.switch(Menu::Edit, "Symmetry", shift(Key::M), &mut self.is_symmetric);
        if menus.item(Menu::View, "Frame the slot", key(Key::Period), target.is_some()) {
            self.face_chosen(studio, true);
        }
        menus.gap(Menu::View);
        self.gallery.menus(menus, studio);
    }

    fn show(&mut self, ui: &mut Ui, studio: &mut Studio) {
        self.update_rest_body(studio);
        let list = theme::resizable(Panel::left("slots"), 236.0, 200.0..=360.0);
        list.show(ui, |ui| self.list(ui, studio));
        theme::resizable(Panel::right("slot"), 340.0, 300.0..=560.0).show(ui, |ui| {
            self.inspector(ui, studio);
            ui.horizontal(|ui| {
                super::preview::body_picker(ui, "Test body", 110.0, &mut studio.document);
                super::widgets::segmented(ui, &mut studio.lineup.level, &lineup::LEVELS);
            });
            self.trial(ui, studio);
        });
        Panel::bottom("time").frame(theme::panel()).resizable(false).show(ui, |ui| {
            ui.horizontal(|ui| studio.transport.controls(ui));
        });
        theme::stage().show(ui, |ui| {
            self.toolbar(ui, studio);
            self.view(ui, studio);
        });
    }
}
