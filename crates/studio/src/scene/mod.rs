//! Scene: several actors and objects in one world, without and with correction, with what `check` finds.

mod autosave;
mod cast;
mod contacts;
mod draft;
mod export;
mod findings;
mod open_scene;
mod opening;
mod pairing;
mod staging;
#[cfg(test)]
mod tests;
mod view;

use std::path::Path;

use akimbo_core::Result;
use akimbo_core::formats::file;
use akimbo_core::formats::scene::SceneFile;
use egui::{Key, Panel, Ui};

use self::autosave::SceneAutosave;
use self::draft::Draft;
use self::open_scene::OpenScene;
use self::opening::Opening;
use self::pairing::Pairing;
pub(crate) use self::staging::stamps;
use self::view::SceneView;
use super::lineup::{self, Timeline};
use super::menus::{command, command_shift};
use super::{Menu, Menus, Studio, Workspace, theme, widgets};

pub(super) const TITLE: &str = "Scene";
/// What plays until the user opens another.
const FIRST_SCENE: &str = "hugging";
const SAVE: &str = "Save the scene";

#[derive(Default)]
pub(super) struct SceneWorkspace {
    open: Option<OpenScene>,
    /// The one that is to take its place.
    opening: Opening,
    pairing: Pairing,
    /// Opened on the first frame.
    autosave: Option<SceneAutosave>,
    view: SceneView,
    timeline: Timeline,
    /// The actor for whom a file is being chosen.
    recasting: usize,
}

impl Workspace for SceneWorkspace {
    fn title(&self) -> &'static str {
        TITLE
    }

    fn heading(&self) -> Option<(String, bool)> {
        self.open.as_ref().map(|open| (open.draft.file.name(), open.draft.is_modified()))
    }

    fn claims(&mut self, menus: &mut Menus, studio: &mut Studio) {
        let Some(OpenScene { draft, .. }) = &mut self.open else { return };
        if draft.can_undo() && menus.item(Menu::Edit, "Undo recasting", command(Key::Z), true) {
            draft.undo();
        }
        if draft.can_redo() && menus.item(Menu::Edit, "Redo recasting", command_shift(Key::Z), true) {
            draft.redo();
        }
        let is_saved = draft.is_modified() && menus.item(Menu::File, "Save scene", command(Key::S), true);
        if menus.item(Menu::File, "Save scene as…", command_shift(Key::S), true) {
            studio.dialogs.save(SAVE, draft.suggested_path());
        }
        if is_saved {
            self.save(studio);
        }
    }

    fn menus(&mut self, menus: &mut Menus, studio: &mut Studio) {
        let Some(open) = &self.open else { return };
        export::menus(menus, studio, open);
        lineup::level_menus(menus, studio);
        self.view.menus(menus);
        studio.transport.menus(menus);
        findings::menus(menus, studio, &open.staging, &mut self.view);
    }

    fn open(&mut self, path: &Path, studio: &mut Studio) -> Option<Result<()>> {
        if !SceneFile::is_scene(path) {
            self.pairing.notice(path, studio);
            return None;
        }
        let is_there = if path.extension().is_some() { file::open(path).map(drop) } else { Ok(()) };
        Some(is_there.map(|()| self.opening.start(path, studio)))
    }

    fn show(&mut self, ui: &mut Ui, studio: &mut Studio) {
        self.take_answer(studio);
        self.take_up(ui.ctx(), studio);
        let Self { open, opening, view, timeline, recasting, .. } = self;
        let mut is_saved = false;
        open.iter_mut().for_each(|open| open.update(studio));
        theme::resizable(Panel::left("cast"), 260.0, 220.0..=420.0).show(ui, |ui| {
            widgets::section(ui, "Scene");
            is_saved = cast::scene_picker(ui, studio, open.as_ref().map(|open| &open.draft));
            if let Some(open) = open {
                cast::show(ui, studio, open, recasting);
                widgets::section(ui, "Findings");
                findings::list(ui, studio, open, view);
            }
        });
        let Some(open) = open else {
            opening.start_first(FIRST_SCENE.as_ref(), studio);
            return drop(theme::stage().show(ui, |_| {}));
        };
        let staging = &open.staging;
        studio.transport.fit(staging.loaded.scene.duration(), staging.rate());
        studio.transport.play_on(ui.ctx());
        Panel::bottom("time").frame(theme::panel()).resizable(false).show(ui, |ui| {
            timeline.show_rows(ui, studio, |ui, studio, axis| {
                findings::marks(ui, studio, axis, staging, view);
                contacts::rows(ui, studio, axis, staging);
            });
        });
        theme::stage().show(ui, |ui| view.show(ui, studio, staging));
        export::update(studio, staging, view);
        if is_saved {
            self.save(studio);
        }
    }

    fn unsaved(&self) -> Option<String> {
        self.open.as_ref().map(|open| &open.draft).filter(|draft| draft.is_modified()).map(Draft::name)
    }

    fn save(&mut self, studio: &mut Studio) {
        let Some(OpenScene { draft, .. }) = &mut self.open else { return };
        let Some(path) = draft.path.clone() else { return studio.dialogs.save(SAVE, draft.suggested_path()) };
        if studio.messages.report(draft.save(&path, studio.document.access())).is_some() {
            studio.messages.tell(format!("Saved {}", draft.name()));
        }
    }

    fn keep_journal(&mut self, studio: &mut Studio) {
        let warning = self.autosave.get_or_insert_with(|| SceneAutosave::open(studio)).journal.take_warning();
        warning.into_iter().for_each(|warning| studio.messages.warn(warning));
        self.keep_draft(false);
    }

    fn write_journal_now(&mut self) -> bool {
        self.keep_draft(true);
        self.autosave.as_mut().is_some_and(|autosave| autosave.journal.wait())
    }

    fn clear_journal(&mut self) {
        self.autosave.iter_mut().for_each(|autosave| autosave.journal.clear());
    }

    fn offer(&mut self, ctx: &egui::Context, studio: &mut Studio) -> bool {
        self.offer_recovery(ctx, studio) || self.pairing.offer(ctx, studio, &mut self.opening)
    }
}

impl SceneWorkspace {
    fn take_answer(&mut self, studio: &mut Studio) {
        let Some((path, OpenScene { draft, .. })) = studio.dialogs.answer(SAVE).zip(self.open.as_mut())
        else {
            return;
        };
        if studio.messages.report(draft.save_as(&path, studio.document.access())).is_some() {
            studio.messages.tell(format!("Saved {}", draft.name()));
            draft.path.iter().for_each(|path| studio.recent.add(path));
        }
    }
}
