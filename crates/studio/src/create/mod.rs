//! Create: shapes, dresses and colours the selected body while the clip plays on it.

mod colours;
mod effects;
mod sculpt;
mod sliders;
#[cfg(test)]
mod tests;
mod wardrobe;

use std::hash::{BuildHasher, RandomState};

use akimbo_core::Shape;
use egui::{Key, Panel, ScrollArea, Ui};

use self::sculpt::Sculpt;
pub(super) use self::wardrobe::put_on;
use super::lineup::{self, Gallery, Overlays, Timeline};
use super::menus::key;
use super::{Menu, Menus, Studio, Workspace, theme, widgets};

pub(super) const TITLE: &str = "Create";
const SAVE: &str = "Save the body";

pub(super) struct Create {
    gallery: Gallery,
    timeline: Timeline,
    slider_search: String,
    sculpt: Sculpt,
    /// The name as it is being typed.
    name: Option<String>,
    shows_all_colours: bool,
}

impl Default for Create {
    fn default() -> Self {
        Self {
            gallery: Gallery::with(Overlays { slots: true, ..Overlays::default() }),
            timeline: Timeline::without_findings(),
            slider_search: String::new(),
            sculpt: Sculpt::default(),
            name: None,
            shows_all_colours: false,
        }
    }
}

impl Workspace for Create {
    fn title(&self) -> &'static str {
        TITLE
    }

    fn menus(&mut self, menus: &mut Menus, studio: &mut Studio) {
        if menus.item(Menu::File, "Save body as…", None, true) {
            ask_to_save(studio);
        }
        menus.gap(Menu::File);
        if menus.item(Menu::Edit, "Random Sim", key(Key::R), true) {
            randomise(studio);
        }
        if menus.item(Menu::Edit, "Reset the sliders", None, true) {
            edit(studio, "Reset the sliders", |shape| shape.sliders.clear());
        }
        self.gallery.menus(menus, studio);
    }

    fn show(&mut self, ui: &mut Ui, studio: &mut Studio) {
        if let Some(path) = studio.dialogs.answer(SAVE) {
            studio.document.save_body_as(studio.document.selected().id, &path);
        }
        let width = (0.2 * ui.available_width()).clamp(205.0, 300.0);
        theme::fixed(Panel::left("shape"), width).show(ui, |ui| {
            widgets::section(ui, "Clip");
            super::preview::clip_picker(ui, studio);
            sliders::show(ui, studio, &mut self.slider_search, self.sculpt.sliders());
        });
        theme::fixed(Panel::right("look"), width + 14.0).show(ui, |ui| {
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                self.identity(ui, studio);
                presets(ui, studio);
                wardrobe::garments(ui, studio);
                colours::show(ui, studio, &mut self.shows_all_colours);
            });
        });
        Panel::bottom("time").frame(theme::panel()).resizable(false).show(ui, |ui| {
            self.timeline.show(ui, studio, |_, _, _| {});
        });
        theme::stage().show(ui, |ui| {
            self.gallery.toolbar(ui, studio);
            let entry = lineup::selected_entry(studio);
            self.gallery.left_orbits = !self.sculpt.has_grip();
            for tile in self.gallery.show(ui, studio, &[entry]) {
                self.sculpt.show(&tile, studio);
            }
        });
    }
}

impl Create {
    /// Which body is being made, its name and its file.
    fn identity(&mut self, ui: &mut Ui, studio: &mut Studio) {
        widgets::section(ui, "Sim");
        let (id, name) = (studio.document.selected().id, studio.document.selected().name.clone());
        ui.horizontal(|ui| {
            let mut text = self.name.take().unwrap_or_else(|| name.clone());
            let field = egui::TextEdit::singleline(&mut text).margin(egui::vec2(8.0, 3.0));
            let field = ui.add(field.desired_width(ui.available_width() - 76.0)).accessible_name("Name");
            if field.lost_focus() {
                studio.document.rename_body(id, &text);
            }
            self.name = field.has_focus().then_some(text);
            ui.menu_button("Switch", |ui| {
                let bodies = studio.document.bodies().iter();
                let chosen =
                    bodies.filter(|test| ui.selectable_label(test.id == id, &test.name).clicked()).last();
                chosen.map(|test| test.id).into_iter().for_each(|id| studio.document.select(id));
            });
        });
        ui.horizontal_wrapped(|ui| {
            (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (4.0, 7.0);
            if ui.button("New").on_hover_text("Add a neutral Sim to the line-up").clicked() {
                studio.document.add_body("sim", Shape::default());
            }
            if ui.button("Copy").on_hover_text("Add a copy of this Sim to the line-up").clicked() {
                studio.document.add_body(&name, studio.document.selected().body.shape().clone());
            }
            if ui.button("Open…").on_hover_text("Add a body file to the line-up").clicked() {
                super::app::ask_to_open(studio);
            }
            if ui.button("Save as…").on_hover_text("Write this Sim as a body file").clicked() {
                ask_to_save(studio);
            }
            if widgets::primary_button(ui, "Move in…").on_hover_text("Into the house in Live").clicked() {
                studio.is_moving_in = true;
                studio.go_to(super::live::TITLE);
            }
        });
    }
}

fn presets(ui: &mut Ui, studio: &mut Studio) {
    widgets::section(ui, "Presets");
    let character = studio.document.character().clone();
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = egui::vec2(4.0, 4.0);
        for name in character.preset_names() {
            let Ok(preset) = character.preset(name) else { continue };
            let is_it = studio.document.selected().body.shape().sliders == preset.sliders;
            let chip = widgets::chip(ui, name, is_it);
            if chip.on_hover_text("Take this shape, and keep the clothes and colours").clicked() {
                edit(studio, "Preset", |shape| shape.sliders = preset.sliders);
            }
        }
        if ui.button("Random").on_hover_text("Draw a new shape, clothes and colours (R)").clicked() {
            randomise(studio);
        }
    });
}

/// Changes the selected body, as one step that can be undone.
fn edit(studio: &mut Studio, label: &str, change: impl FnOnce(&mut Shape)) {
    studio.document.edit_body(studio.document.selected().id, label, change);
}

fn ask_to_save(studio: &mut Studio) {
    let selected = studio.document.selected();
    let unnamed = format!("{}.toml", selected.name.replace([':', '/', '\\'], "-"));
    studio.dialogs.save(SAVE, studio.document.body_path(selected.id).unwrap_or(unnamed.as_ref()));
}

fn randomise(studio: &mut Studio) {
    let seed = fresh_seed();
    let drawn = studio.document.character().random_shape(seed);
    edit(studio, "Random Sim", |shape| *shape = drawn);
    studio.messages.tell(format!("This Sim is random:{seed} on the command line"));
}

/// Short enough to note down.
pub(super) fn fresh_seed() -> u64 {
    RandomState::new().hash_one(0) % 100_000
}
