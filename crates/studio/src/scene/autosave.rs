//! Keeps a scene that is not saved in a journal, and takes up one that a crash has left.

use std::path::PathBuf;

use akimbo_core::formats::scene::SceneFile;
use akimbo_core::{Access, Result};
use serde::{Deserialize, Serialize};

use super::SceneWorkspace;
use super::draft::Draft;
use crate::Studio;
use crate::dialogs::questions;
use crate::journal::{Journal, Recoverable};

#[derive(Serialize, Deserialize)]
pub(super) struct SceneRecord {
    label: String,
    path: Option<PathBuf>,
    /// Where the texts stand, which their paths lead from.
    anchor: PathBuf,
    text: String,
    /// `None` for a new pair.
    saved: Option<String>,
    names: Vec<String>,
}

impl Recoverable for SceneRecord {
    fn describe(&self) -> (String, &[String]) {
        ("cast a scene".to_owned(), &self.names)
    }
}

impl SceneRecord {
    fn new(draft: Draft, home: PathBuf) -> Result<Self> {
        let anchor = draft.path.clone().unwrap_or_else(|| home.join("scene.toml"));
        let saved =
            (!draft.saved.actors.is_empty()).then(|| draft.saved.rewrite(None, &anchor)).transpose()?;
        let (text, names) = (draft.file.rewrite(None, &anchor)?, vec![draft.name()]);
        Ok(Self { label: draft.file.label, path: draft.path, anchor, text, saved, names })
    }

    fn restore(self, access: &Access) -> Result<Draft> {
        let parse = |text: &String| {
            Ok(SceneFile { label: self.label.clone(), ..SceneFile::parse(text, &self.anchor, access)? })
        };
        let saved: Result<Option<SceneFile>> = self.saved.as_ref().map(parse).transpose();
        Ok(Draft::new(parse(&self.text)?, self.path.clone(), saved?.unwrap_or_default()))
    }
}

pub(super) struct SceneAutosave {
    pub journal: Journal<SceneRecord>,
    folder: PathBuf,
    /// What the journal was last given.
    kept: Option<SceneFile>,
}

impl SceneAutosave {
    pub fn open(studio: &Studio) -> Self {
        let folder = studio.home.join("recovery").join("scene");
        Self { journal: Journal::open(folder.clone(), studio.document.access()), folder, kept: None }
    }
}

impl SceneWorkspace {
    pub(super) fn keep_draft(&mut self, is_urgent: bool) {
        let Some(SceneAutosave { journal, folder, kept }) = &mut self.autosave else { return };
        let unsaved = self.open.as_ref().map(|open| &open.draft).filter(|draft| draft.is_modified());
        if !is_urgent && journal.is_writing() || unsaved.map(|draft| &draft.file) == kept.as_ref() {
            return;
        }
        *kept = unsaved.map(|draft| draft.file.clone());
        match unsaved.cloned().zip(Some(folder.clone())) {
            Some((draft, folder)) => journal.write(|| SceneRecord::new(draft, folder)),
            None => journal.clear(),
        }
    }

    /// Says whether it is asking.
    pub(super) fn offer_recovery(&mut self, ctx: &egui::Context, studio: &mut Studio) -> bool {
        let Some(SceneAutosave { journal, .. }) = &mut self.autosave else { return false };
        let (is_asking, access) = (journal.offer().is_some(), studio.document.access().clone());
        let restored = questions::recover(ctx, journal).map(|record| record.restore(&access));
        if let Some(mut draft) = restored.and_then(|draft| studio.messages.report(draft)) {
            studio.messages.report(draft.refresh(&access));
            self.opening.recover(draft, studio);
        }
        is_asking
    }
}
