//! What the project file names: its character, its clips and its test bodies.

use std::path::Path;

use akimbo_core::formats::{builtin, file};
use egui::{Align, Button, Label, Layout, RichText, ScrollArea, Ui, vec2};

use crate::document::name_of;
use crate::widgets::{Icon, icon_button, primary_button, row_from_right, section};
use crate::{Menu, Menus, Studio, theme};

const CHARACTER: &str = "Choose the character";
const FOLDER: &str = "Add a folder of clips";
const CLIP: &str = "Add a clip";
const BODY: &str = "Add a body file";

pub(super) fn menus(menus: &mut Menus, studio: &mut Studio) {
    if menus.item(Menu::Edit, "Add a folder of clips…", None, true) {
        studio.dialogs.folder(FOLDER);
    }
}

pub(super) fn show(ui: &mut Ui, studio: &mut Studio) {
    take_answers(studio);
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        project(ui, studio);
        ui.add_space(6.0);
        character(ui, studio);
        ui.add_space(6.0);
        clips(ui, studio);
        ui.add_space(6.0);
        bodies(ui, studio);
    });
}

fn take_answers(studio: &mut Studio) {
    let Studio { dialogs, document, .. } = studio;
    dialogs.answer(CHARACTER).inspect(|path| document.open_character(path));
    dialogs.answer(BODY).inspect(|path| document.open(path));
    dialogs.answer(FOLDER).or_else(|| dialogs.answer(CLIP)).inspect(|path| document.add_clips(path));
}

/// A file's own name, with its whole path as a tooltip.
fn named(ui: &mut Ui, path: &Path, colour: egui::Color32) {
    let label =
        Label::new(RichText::new(name_of(path)).color(colour)).truncate().show_tooltip_when_elided(false);
    ui.add(label).on_hover_text(path.display().to_string());
}

/// A line that ends in a button to remove it. Returns whether that was clicked.
fn removable(ui: &mut Ui, name: &str, can_go: bool, contents: impl FnOnce(&mut Ui)) -> bool {
    row_from_right(ui, 22.0, |ui| {
        let name = format!("Remove {name}");
        let remove = ui.add_enabled_ui(can_go, |ui| icon_button(ui, Icon::Close, &name, false));
        ui.with_layout(Layout::left_to_right(Align::Center), contents);
        remove.inner.clicked()
    })
}

fn project(ui: &mut Ui, studio: &mut Studio) {
    let document = &mut studio.document;
    section(ui, "Project");
    match document.project_path() {
        Some(path) => named(ui, path, theme::TEXT),
        None => drop(ui.weak("Not saved yet. Its file keeps these choices, and akimbo check takes it too.")),
    }
    let label = if document.project_path().is_some() { "Save" } else { "Save project…" };
    let is_due = document.is_modified() || document.project_path().is_none();
    if ui.add_enabled_ui(is_due, |ui| primary_button(ui, label)).inner.clicked() {
        document.save_project();
    }
}

fn character(ui: &mut Ui, studio: &mut Studio) {
    let Studio { dialogs, document, .. } = studio;
    section(ui, "Character");
    named(ui, document.character_source().as_ref(), theme::TEXT);
    if let Some(path) =
        document.slots_path().filter(|_| *document.character().slot_edits() != Default::default())
    {
        named(ui, path, theme::WEAK);
    }
    ui.menu_button("Change character", |ui| {
        for name in builtin::character_names() {
            if ui.button(&name).clicked() {
                document.open_character(name);
            }
        }
        if ui.button("From a file…").clicked() {
            dialogs.open(CHARACTER, &["glb", "gltf", "vrm", "fbx", "toml", "zip", "whl"]);
        }
        if ui.button("From MakeHuman's folder…").clicked() {
            dialogs.folder(CHARACTER);
        }
    });
}

fn clips(ui: &mut Ui, studio: &mut Studio) {
    let Studio { dialogs, document, .. } = studio;
    section(ui, "Clips");
    if document.clip_entries().is_empty() {
        ui.weak("None yet, so the list shows the built-in ones.");
    }
    for entry in document.clip_entries().to_vec() {
        if removable(ui, &file::stem(entry.as_ref()), true, |ui| named(ui, entry.as_ref(), theme::TEXT)) {
            document.remove_clips(&entry);
        }
    }
    ui.horizontal(|ui| {
        if ui.button("Add folder…").clicked() {
            dialogs.folder(FOLDER);
        }
        if ui.button("Add clip…").clicked() {
            dialogs.open(CLIP, &["bvh", "glb", "gltf", "fbx", "vrma", "toml"]);
        }
    });
}

fn bodies(ui: &mut Ui, studio: &mut Studio) {
    let Studio { dialogs, document, .. } = studio;
    section(ui, "Test bodies");
    ui.spacing_mut().item_spacing.y = 2.0;
    let bodies = document.bodies().to_vec();
    for (number, test) in (1..).zip(&bodies) {
        let is_removed = removable(ui, &test.name, bodies.len() > 1, |ui| {
            let note = RichText::new(if document.is_body_unsaved(test.id) { "unsaved" } else { "" })
                .small()
                .color(theme::GOLD);
            let number = RichText::new(number.to_string()).monospace().color(theme::WEAK);
            let row = Button::selectable(test.id == document.selected().id, (number, test.name.as_str()))
                .right_text(note);
            let mut row =
                ui.add(row.truncate().min_size(vec2(ui.available_width(), 0.0))).accessible_name(&test.name);
            if let Some(path) = document.body_path(test.id) {
                row = row.on_hover_text(path.display().to_string());
            }
            if row.clicked() {
                document.select(test.id);
            }
        });
        if is_removed {
            document.remove_body(test.id);
        }
    }
    ui.add_space(3.0);
    ui.menu_button("Add body", |ui| {
        let is_absent = |name: &String| bodies.iter().all(|test| test.name != *name);
        let random = (1..).map(|seed| format!("random:{seed}")).find(is_absent);
        let names: Vec<String> =
            document.character().preset_names().map(str::to_owned).filter(is_absent).chain(random).collect();
        for name in names {
            if ui.button(&name).clicked()
                && let Ok(shape) = akimbo_core::formats::body::find(document.character(), &name)
            {
                document.add_body(&name, shape);
            }
        }
        if ui.button("From a file…").clicked() {
            dialogs.open(BODY, &["toml"]);
        }
    });
}
