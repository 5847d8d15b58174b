//! The list of the line-up's bodies, with the ways to add, dress, order and remove them.

use akimbo_core::Shape;
use akimbo_core::audit::Finding;
use egui::{Align, Button, Layout, RichText, Ui};

use crate::document::BodyId;
use crate::widgets::{self, Icon, icon_button};
use crate::{Studio, create, theme};

pub(super) fn show(ui: &mut Ui, studio: &mut Studio) {
    ui.add_space(4.0);
    ui.horizontal(|ui| {
        ui.vertical(|ui| widgets::section(ui, "Bodies"));
        widgets::from_right(ui, |ui| {
            ui.menu_button("Dress all", |ui| dress_all(ui, studio));
            ui.menu_button("Add", |ui| add(ui, studio));
        });
    });
    let bodies: Vec<_> = studio.document.bodies().iter().map(|test| (test.id, test.name.clone())).collect();
    egui::ScrollArea::vertical().id_salt("bodies").max_height(0.4 * ui.available_height()).show(ui, |ui| {
        ui.spacing_mut().item_spacing = egui::vec2(2.0, 1.0);
        for (index, (id, name)) in bodies.iter().enumerate() {
            widgets::row_from_right(ui, 22.0, |ui| row(ui, studio, *id, name, index));
        }
    });
}

fn row(ui: &mut Ui, studio: &mut Studio, id: BodyId, name: &str, index: usize) {
    let count = studio.document.bodies().len();
    if count > 1 && icon_button(ui, Icon::Close, &format!("Remove {name}"), false).clicked() {
        studio.document.remove_body(id);
    }
    let tally = |all: &[Finding]| (all.iter().filter(|finding| finding.kind.is_fault()).count(), all.len());
    let verdict = match studio.lineup.findings(id).map(tally) {
        None => RichText::new("…").color(theme::WEAK),
        Some((_, 0)) => RichText::new("clean").color(theme::GOOD),
        Some((0, warnings)) => RichText::new(widgets::counted(warnings, "warning")).color(theme::GOLD),
        Some((faults, _)) => RichText::new(widgets::counted(faults, "fault")).color(theme::FAULT),
    };
    let is_selected = studio.document.selected().id == id;
    let verdict = if is_selected { verdict.color(theme::TEXT) } else { verdict };
    let button = Button::selectable(is_selected, name).right_text(verdict.size(12.5)).truncate();
    let layout = Layout::top_down_justified(Align::Min);
    let response = ui.allocate_ui_with_layout(ui.available_size(), layout, |ui| ui.add(button));
    let response = response.inner.accessible_name(name);
    if response.clicked() || response.secondary_clicked() {
        studio.document.select(id);
    }
    if response.double_clicked() {
        studio.go_to(create::TITLE);
    }
    if response.hovered() {
        studio.messages.hint("Double-click to edit in Create  ·  Right-click for more");
    }
    response.context_menu(|ui| {
        if ui.button("Edit in Create").clicked() {
            studio.go_to(create::TITLE);
        }
        if ui.button("Duplicate").clicked() {
            studio.document.add_body(name, studio.document.selected().body.shape().clone());
        }
        if ui.add_enabled(index > 0, Button::new("Move up")).clicked() {
            studio.document.move_body(id, index - 1);
        }
        if ui.add_enabled(index + 1 < count, Button::new("Move down")).clicked() {
            studio.document.move_body(id, index + 1);
        }
    });
}

fn add(ui: &mut Ui, studio: &mut Studio) {
    let (character, selected) = (studio.document.character().clone(), studio.document.selected());
    let (name, shape) = (selected.name.clone(), selected.body.shape().clone());
    for preset in character.preset_names() {
        if ui.button(preset).clicked() {
            studio.document.add_body(preset, character.preset(preset).unwrap_or_default());
        }
    }
    ui.separator();
    if ui.button("A random Sim").clicked() {
        let seed = create::fresh_seed();
        studio.document.add_body(&format!("random:{seed}"), character.random_shape(seed));
    }
    if !character.data().wardrobe.is_empty() {
        ui.menu_button(format!("{name} in…"), |ui| {
            if let Some(garment) = garments(ui, studio) {
                studio.document.add_body(&format!("{name}-{garment}"), shape.wearing(&garment));
            }
        });
    }
    if ui.button("From a body file…").clicked() {
        crate::app::ask_to_open(studio);
    }
}

fn dress_all(ui: &mut Ui, studio: &mut Studio) {
    let (character, bodies) = (studio.document.character().clone(), studio.document.bodies());
    let ids: Vec<BodyId> = bodies.iter().map(|test| test.id).collect();
    if ui.button("Take clothes off").clicked() {
        let is_style = |name: &String| character.data().alternatives.iter().any(|set| set.contains(name));
        ids.iter().for_each(|&id| {
            studio.document.edit_body(id, "Undress all", |shape| shape.wear.retain(is_style))
        });
    }
    ui.separator();
    if let Some(garment) = garments(ui, studio) {
        let wear = |shape: &mut Shape| create::put_on(&character, shape, &garment);
        ids.iter().for_each(|&id| studio.document.edit_body(id, "Dress all", wear));
    }
}

/// The wardrobe as a list, and the garment that has just been chosen from it.
fn garments(ui: &mut Ui, studio: &Studio) -> Option<String> {
    let list = egui::ScrollArea::vertical().max_height(380.0).show(ui, |ui| {
        let wardrobe = studio.document.character().data().wardrobe.iter();
        wardrobe.filter(|&garment| ui.button(garment).clicked()).last().cloned()
    });
    list.inner
}
