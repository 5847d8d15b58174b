//! Keeps a set-up that is not saved in a journal, and takes up one that a crash has left.

use akimbo_core::formats::sidecar::Setup;

use super::SetUp;
use super::draft::DraftRecord;
use crate::Studio;
use crate::journal::Journal;

/// It outlasts a change of character.
pub(super) struct DraftAutosave {
    pub journal: Journal<DraftRecord>,
    /// What the journal was last given.
    kept: Option<Setup>,
    /// Recovered edits, while their character is being opened.
    pub waiting: Option<DraftRecord>,
}

impl DraftAutosave {
    pub fn open(studio: &Studio) -> Self {
        let folder = studio.home.join("recovery").join("set-up");
        Self { journal: Journal::open(folder, studio.document.access()), kept: None, waiting: None }
    }
}

impl SetUp {
    pub(super) fn keep_draft(&mut self, is_urgent: bool) {
        let Some(autosave) = &mut self.autosave else { return };
        if !is_urgent && autosave.journal.is_writing() {
            return;
        }
        let unsaved = self.draft.as_ref().filter(|draft| draft.is_modified());
        if unsaved.map(|draft| &draft.setup) == autosave.kept.as_ref() {
            return;
        }
        autosave.kept = unsaved.map(|draft| draft.setup.clone());
        match unsaved.zip(self.known.as_ref()).map(|(draft, (source, _))| draft.record(source.clone())) {
            Some(record) => autosave.journal.write(|| record),
            None => autosave.journal.clear(),
        }
    }

    /// Gives the draft the recovered edits, once it is their character's.
    pub(super) fn restore_draft(&mut self, studio: &mut Studio) {
        let (Some(autosave), Some(draft)) = (&mut self.autosave, &mut self.draft) else { return };
        let Some((source, _)) = &self.known else { return };
        let Some(record) = autosave.waiting.take_if(|record| record.source == *source) else { return };
        let Some(clashes) = studio.messages.report(draft.restore(&record)) else { return };
        if clashes {
            studio.messages.fail(&draft.clash());
        }
        self.keep_draft(true);
        self.autosave.iter_mut().for_each(|autosave| autosave.journal.finish_adoption());
    }
}
