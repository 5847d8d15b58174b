//! Set-up: what Akimbo has understood of a user's character, and the character file that overrides it.
//!
//! An edit is tried on a copy of the character. Saving writes the file, which the document then reloads.

mod autosave;
mod draft;
mod roles;
mod settings;
mod skeleton;
#[cfg(test)]
mod tests;
mod trial;

use std::sync::Arc;

use akimbo_core::formats::sidecar::Setup;
use akimbo_core::{Character, Error, Result};
use egui::{Button, Key, Panel, RichText, ScrollArea, Ui};

use self::autosave::DraftAutosave;
use self::draft::Draft;
use self::skeleton::SkeletonView;
use self::trial::{ModelContents, Trial};
use super::dialogs::questions;
use super::menus::{command, command_shift};
use super::{Job, Menu, Menus, Studio, Viewport, Workspace, theme, widgets};

const OPEN: &str = "Open your character";

/// A trial, with its model's contents if it has a model file.
type Outcome = (Option<Arc<ModelContents>>, Trial);

#[derive(Default)]
pub(super) struct SetUp {
    /// The document's character, as it was when last looked at, and where it came from.
    known: Option<(String, Character)>,
    /// `None` for a character that has no model file.
    draft: Option<Draft>,
    /// Opened on the first frame.
    autosave: Option<DraftAutosave>,
    contents: Option<Arc<ModelContents>>,
    /// The last one that worked.
    trial: Option<Trial>,
    /// The set-up that was tried last, and what was wrong with it.
    tried: Option<Setup>,
    fault: Option<Error>,
    job: Option<Job<Result<Outcome>>>,
    table: roles::RoleTable,
    view: SkeletonView,
}

impl Workspace for SetUp {
    fn title(&self) -> &'static str {
        "Set-up"
    }

    fn heading(&self) -> Option<(String, bool)> {
        self.draft.as_ref().map(|draft| (draft.name(), draft.is_modified()))
    }

    fn claims(&mut self, menus: &mut Menus, studio: &mut Studio) {
        let Some(draft) = &mut self.draft else { return };
        if draft.can_undo() && menus.item(Menu::Edit, "Undo set-up", command(Key::Z), true) {
            draft.undo();
        }
        if draft.can_redo() && menus.item(Menu::Edit, "Redo set-up", command_shift(Key::Z), true) {
            draft.redo();
        }
        if draft.is_modified() && menus.item(Menu::File, "Save set-up", command(Key::S), true) {
            self.save(studio);
        }
    }

    fn show(&mut self, ui: &mut Ui, studio: &mut Studio) {
        self.follow(ui, studio);
        self.restore_draft(studio);
        self.try_draft(ui, studio);
        let Self { draft, contents, trial, table, .. } = self;
        if let Some(trial) = trial {
            theme::resizable(Panel::left("roles"), 350.0, 300.0..=520.0).show(ui, |ui| {
                ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                    if draft.is_none() {
                        ui.disable();
                    }
                    let mut none = Setup::default();
                    let setup = draft.as_mut().map_or(&mut none, |draft| &mut draft.setup);
                    table.show(ui, setup, trial.skeleton());
                });
            });
            theme::resizable(Panel::right("settings"), 300.0, 260.0..=480.0).show(ui, |ui| {
                ScrollArea::vertical().auto_shrink(false).show(ui, |ui| match (draft, contents) {
                    (Some(draft), Some(contents)) => {
                        settings::show(ui, draft, contents, trial, &mut studio.dialogs)
                    }
                    _ => invitation(ui, studio),
                });
            });
        }
        theme::stage().show(ui, |ui| {
            self.toolbar(ui, studio);
            self.status(ui);
            self.skeleton(ui, studio);
        });
    }

    fn unsaved(&self) -> Option<String> {
        self.draft.as_ref().filter(|draft| draft.is_modified()).map(Draft::name)
    }

    fn save(&mut self, studio: &mut Studio) {
        let saved = self.write(studio);
        studio.messages.report(saved);
    }

    fn keep_journal(&mut self, studio: &mut Studio) {
        let warning = self.autosave.get_or_insert_with(|| DraftAutosave::open(studio)).journal.take_warning();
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
        let Some(DraftAutosave { journal, waiting, .. }) = &mut self.autosave else { return false };
        let is_asking = journal.offer().is_some();
        if let Some(record) = questions::recover(ctx, journal) {
            if record.source != studio.document.character_source() {
                studio.document.open_character(&record.source);
            }
            *waiting = Some(record);
            studio.go_to(self.title());
        }
        is_asking
    }
}

impl SetUp {
    /// Takes on the document's character when that is another, or has been read again.
    fn follow(&mut self, ui: &Ui, studio: &mut Studio) {
        let (source, character) =
            (studio.document.character_source().to_owned(), studio.document.character().clone());
        match self.known.clone() {
            Some((_, known)) if std::ptr::eq(known.data(), character.data()) => return,
            Some((known, _)) if known == source => {
                if let Some(draft) = &mut self.draft
                    && studio.messages.report(draft.refresh()) == Some(true)
                {
                    studio.messages.fail(&draft.clash());
                }
                self.tried = None;
            }
            _ if self.unsaved().is_some() && !self.may_discard(ui, studio) => return,
            _ => {
                let draft = studio.messages.report(Draft::open(source.as_ref(), studio.document.access()));
                *self = Self { draft: draft.flatten(), autosave: self.autosave.take(), ..Self::default() };
            }
        }
        self.known = Some((source, character));
    }

    /// A set-up that does not load is not written, as the character could then not be opened to mend it.
    fn write(&mut self, studio: &mut Studio) -> Result<()> {
        let Some(draft) = &mut self.draft else { return Ok(()) };
        if self.job.is_some() || self.fault.is_some() || self.tried.as_ref() != Some(&draft.setup) {
            Trial::of_draft(draft, studio.document.source())?;
        }
        draft.save().map(|()| studio.messages.tell(format!("Saved {}", draft.name())))
    }

    fn may_discard(&mut self, ui: &Ui, studio: &mut Studio) -> bool {
        let name = self.unsaved().unwrap_or_default();
        let ((is_saved, is_discarded), _) = widgets::dialog(ui.ctx(), "Save the set-up?", 420.0, |ui| {
            ui.label(format!("Another character is open now, and {name} has edits that are not saved."));
            widgets::answers(ui, |ui| {
                (widgets::primary_button(ui, "Save").clicked(), ui.button("Discard and go on").clicked())
            })
        });
        if is_saved {
            self.save(studio);
        }
        is_discarded || self.unsaved().is_none()
    }

    /// One trial runs at a time, and the next is of the set-up as it is by then.
    fn try_draft(&mut self, ui: &Ui, studio: &mut Studio) {
        let is_editing = ui.input(|input| input.pointer.any_down()) || ui.ctx().text_edit_focused();
        if !is_editing && let Some(draft) = &mut self.draft {
            draft.settle();
        }
        match Job::finish(&mut self.job) {
            Some(Ok((contents, trial))) => {
                (self.contents, self.trial, self.fault) = (contents, Some(trial), None);
            }
            Some(Err(error)) => self.fault = Some(error),
            None => {}
        }
        let setup = self.draft.as_ref().map(|draft| draft.setup.clone()).unwrap_or_default();
        if self.job.is_some() || self.tried.as_ref() == Some(&setup) {
            return;
        }
        let contents = self.tried.replace(setup).and(self.contents.clone());
        let (draft, character, clip) =
            (self.draft.clone(), studio.document.character().clone(), studio.document.source().clone());
        self.job = Some(studio.jobs.start("Trying the set-up", move |_| {
            let Some(draft) = draft else { return Ok((None, Trial::new(&character, &clip)?)) };
            let contents = contents
                .map_or_else(|| ModelContents::read(&draft.model, &draft.access).map(Arc::new), Ok)?;
            Ok((Some(contents), Trial::of_draft(&draft, &clip)?))
        }));
    }

    fn toolbar(&mut self, ui: &mut Ui, studio: &mut Studio) {
        let animation = self.trial.as_ref().and_then(|trial| trial.animation.as_ref());
        let mut options = vec![(false, "Rest pose".to_owned())];
        options.extend(animation.map(|animation| (true, format!("Play {}", animation.clip().name()))));
        let (draft, is_playing) = (&self.draft, &mut self.view.is_playing);
        let (_, is_saved) = egui::Sides::new().show(
            ui,
            |ui| widgets::segmented(ui, is_playing, &options),
            |ui| {
                draft.as_ref().is_some_and(|draft| {
                    let save = Button::new("Save the set-up").selected(draft.is_modified());
                    let save = ui.add_enabled(draft.is_modified(), save);
                    ui.add(egui::Label::new(RichText::new(draft.name()).color(theme::WEAK)).truncate());
                    save.clicked()
                })
            },
        );
        if is_saved {
            self.save(studio);
        }
    }

    fn status(&self, ui: &mut Ui) {
        let missing = self.trial.as_ref().map(|trial| trial.skeleton().roles().missing());
        let (colour, text) = match (&self.fault, missing) {
            (Some(fault), _) => {
                (theme::FAULT, format!("{}: {}", widgets::capitalised(fault.cause()), fault.remedy()))
            }
            (None, None) => return,
            (None, Some(missing)) if missing.is_empty() => {
                (theme::GOOD, "Every required role has a joint".to_owned())
            }
            (None, Some(missing)) => {
                let names: Vec<String> =
                    missing.into_iter().map(|role| roles::label(role).to_lowercase()).collect();
                (theme::GOLD, format!("It plays uncorrected, for want of: {}", names.join(", ")))
            }
        };
        ui.colored_label(colour, text);
    }

    fn skeleton(&mut self, ui: &mut Ui, studio: &mut Studio) {
        let Some(trial) = &self.trial else { return };
        if ui.input(|input| input.key_pressed(Key::Escape)) {
            self.table.chosen = None;
        }
        studio.messages.hint(match self.table.chosen {
            Some(role) => format!(
                "Click the joint that is the {}  ·  Escape to leave it",
                roles::label(role).to_lowercase()
            ),
            None => format!("Choose a role, then click its joint  ·  {}", Viewport::HINT),
        });
        let clicked = self.view.show(ui, studio, trial, self.table.chosen);
        let (Some(joint), Some(draft)) = (clicked, &mut self.draft) else { return };
        match self.table.chosen.take() {
            Some(role) => roles::assign(&mut draft.setup, role, &trial.skeleton().joint(joint).name),
            None => self.table.chosen = trial.skeleton().roles().of(joint),
        }
    }
}

fn invitation(ui: &mut Ui, studio: &mut Studio) {
    widgets::section(ui, "Your own character");
    ui.label(
        "This character is set up already. Open a glTF, GLB, VRM or FBX file to see what Akimbo makes of it.",
    );
    if widgets::primary_button(ui, &format!("{OPEN}…")).clicked() {
        studio.dialogs.open(OPEN, &["glb", "gltf", "vrm", "fbx"]);
    }
    if let Some(path) = studio.dialogs.answer(OPEN) {
        studio.document.open_character(path);
    }
}
