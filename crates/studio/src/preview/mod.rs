//! Preview: the open clip on the whole line-up, with what `check` finds.

mod bodies;

use akimbo_core::formats::builtin;
use akimbo_core::formats::source::Source;
use egui::{Panel, Ui};

use super::lineup::{self, Gallery, Overlays, Timeline};
use super::{Document, Menus, Studio, Workspace, theme, widgets};

pub(super) const TITLE: &str = "Preview";

pub(super) struct Preview {
    gallery: Gallery,
    timeline: Timeline,
}

impl Default for Preview {
    fn default() -> Self {
        let gallery = Gallery::with(Overlays { ghost: true, ..Overlays::default() });
        Self { gallery, timeline: Timeline::with_a_row_for_each_body() }
    }
}

impl Workspace for Preview {
    fn title(&self) -> &'static str {
        TITLE
    }

    fn menus(&mut self, menus: &mut Menus, studio: &mut Studio) {
        self.gallery.menus(menus, studio);
    }

    fn show(&mut self, ui: &mut Ui, studio: &mut Studio) {
        theme::resizable(Panel::left("line-up"), 250.0, 210.0..=420.0).show(ui, |ui| {
            widgets::section(ui, "Clip");
            clip_picker(ui, studio);
            bodies::show(ui, studio);
            widgets::section(ui, "Findings");
            lineup::findings_list(ui, studio);
        });
        Panel::bottom("time").frame(theme::panel()).resizable(false).show(ui, |ui| {
            self.timeline.show(ui, studio, |_, _, _| {});
        });
        theme::stage().show(ui, |ui| self.gallery.show_all(ui, studio));
    }
}

/// The open clip's name, which drops down to the other takes of its file and the built-in clips and scenes.
pub(super) fn clip_picker(ui: &mut Ui, studio: &mut Studio) {
    let (open, name) =
        (studio.document.source().clone(), studio.document.animation().clip().name().to_owned());
    let picker =
        egui::ComboBox::from_id_salt("clip").width(ui.available_width()).truncate().selected_text(name);
    let picker = picker.show_ui(ui, |ui| {
        if ui.selectable_label(false, "Open a file…").clicked() {
            super::app::ask_to_open(studio);
        }
        ui.separator();
        let id = egui::Id::unique(("takes", open.clip.clone(), studio.document.revision()));
        let takes = || Some(open.open(studio.document.access()).ok()?.takes());
        let read = || open.take.as_ref().and_then(|_| takes()).unwrap_or_default();
        let takes: Vec<String> = ui.data_mut(|data| data.get_temp_mut_or_insert_with(id, read).clone());
        let takes = takes.into_iter().map(|take| {
            let mut source = open.clone();
            source.take = Some(take.clone());
            (take, source)
        });
        let built_in = builtin::clip_names().into_iter().chain(builtin::scene_names());
        let built_in = built_in.map(|name| (name.clone(), Source::new(name.into(), true)));
        for (name, source) in takes.chain(built_in) {
            if ui.selectable_label(source == open, name).clicked() {
                studio.document.open_clip(source);
            }
        }
    });
    picker.response.accessible_name("Clip");
}

/// The selected body's name, which drops down to the others.
pub(super) fn body_picker(ui: &mut Ui, name: &str, width: f32, document: &mut Document) {
    let mut chosen = (document.selected().id, &document.selected().name);
    let bodies = document.bodies().iter().map(|test| (test.id, &test.name));
    widgets::picker(ui, name, width, &mut chosen, bodies, |body| body.1);
    document.select(chosen.0);
}
