//! The Project workspace: what the project holds, and every clip with how it fares on the test bodies.

mod check;
mod clips;
mod contents;
mod table;
#[cfg(test)]
mod tests;

use std::path::Path;

use akimbo_core::Result;
use akimbo_core::formats::{file, project};
use egui::{CentralPanel, Key, Panel, Ui};

use self::clips::ClipList;
use self::table::ClipTable;
use super::lineup::{self, Gallery};
use super::menus::key;
use super::widgets::{primary_button, section};
use super::{Menu, Menus, Studio, Workspace, theme};

#[derive(Default)]
pub(super) struct ProjectWorkspace {
    list: ClipList,
    table: ClipTable,
    gallery: Gallery,
}

impl Workspace for ProjectWorkspace {
    fn title(&self) -> &'static str {
        "Project"
    }

    fn menus(&mut self, menus: &mut Menus, studio: &mut Studio) {
        contents::menus(menus, studio);
        for (label, shortcut, step) in [("Previous clip", Key::ArrowUp, -1), ("Next clip", Key::ArrowDown, 1)]
        {
            if menus.item(Menu::Play, label, key(shortcut), true) {
                self.table.step(step, &self.list, studio);
            }
        }
        menus.gap(Menu::Play);
        self.gallery.menus(menus, studio);
    }

    fn open(&mut self, path: &Path, studio: &mut Studio) -> Option<Result<()>> {
        project::is_project(path).then(|| file::open(path).map(|_| studio.document.open(path)))
    }

    fn show(&mut self, ui: &mut Ui, studio: &mut Studio) {
        self.list.update(studio);
        let contents = theme::resizable(Panel::left("contents"), 226.0, 200.0..=380.0);
        contents.show(ui, |ui| contents::show(ui, studio));
        theme::resizable(Panel::right("clip"), 300.0, 270.0..=520.0).show(ui, |ui| {
            let title = egui::RichText::new(studio.document.animation().clip().name()).heading();
            ui.add(egui::Label::new(title).truncate());
            let entry = lineup::selected_entry(studio);
            ui.allocate_ui(egui::vec2(ui.available_width(), 0.55 * ui.available_height()), |ui| {
                self.gallery.show(ui, studio, &[entry]);
            });
            if primary_button(ui, "Edit its markup").clicked() {
                studio.go_to("Markup");
            }
            section(ui, "Findings");
            lineup::findings_list(ui, studio);
        });
        let frame = theme::panel().fill(egui::Color32::TRANSPARENT);
        CentralPanel::default().frame(frame).show(ui, |ui| self.table.show(ui, &mut self.list, studio));
    }
}
