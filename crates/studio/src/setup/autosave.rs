//! Keeps a set-up that is not saved in a journal, and takes up one that a crash has left.

use akimbo_core::formats::sidecar::Setup;

use super::SetUp;
use super::draft::Record;
use crate::Studio;
use crate::journal::Journal;

/// It outlasts a change of character.
pub(super) struct Autosave {
    pub journal: Journal<Record>,
    /// What the journal was last given.
    kept: Option<Setup>,
    /// Recovered edits, while their character is being opened.
    pub waiting: Option<Record>,
}

impl Autosave {
    pub fn open(studio: &Studio) -> Self {
        Self {
            journal: Journal::open(studio.home.join("recovery").join("set-up"), studio.document.access()),
            kept: None,
            waiting: None,
        }
    }
}

impl SetUp {
    pub(super) fn keep_draft(&mut self, is_urgent: bool) {
        let Some(autosave) =
            self.autosave.as_mut().filter(|autosave| is_urgent || !autosave.journal.is_writing())
        else {
            return;
        };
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
        let (Some(autosave), Some(draft), Some((source, _))) =
            (&mut self.autosave, &mut self.draft, &self.known)
        else {
            return;
        };
        let Some(record) = autosave.waiting.take_if(|record| record.source == *source) else { return };
        let Some(clashes) = studio.messages.report(draft.restore(&record)) else { return };
        if clashes {
            studio.messages.fail(&draft.clash());
        }
        self.keep_draft(true);
        self.autosave.iter_mut().for_each(|autosave| autosave.journal.finish_adoption());
    }
}
