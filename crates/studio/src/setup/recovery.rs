//! Keeps a set-up that is not saved in a journal, and takes up one that a crash has left.

use akimbo_core::formats::sidecar::Setup;

use super::SetUp;
use super::draft::Record;
use crate::dialogs::questions::{self, Recovery};
use crate::journal::Journal;
use crate::{Studio, Workspace};

/// It outlasts a change of character.
pub(super) struct Keeper {
    pub journal: Journal<Record>,
    /// What the journal was last given.
    kept: Option<Setup>,
    /// Recovered edits, while their character is being opened.
    waiting: Option<Record>,
}

impl Keeper {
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
        let Some(keeper) = self.keeper.as_mut().filter(|keeper| is_urgent || !keeper.journal.is_writing())
        else {
            return;
        };
        let unsaved = self.draft.as_ref().filter(|draft| draft.is_modified());
        if unsaved.map(|draft| &draft.setup) == keeper.kept.as_ref() {
            return;
        }
        keeper.kept = unsaved.map(|draft| draft.setup.clone());
        match unsaved.zip(self.known.as_ref()).map(|(draft, (source, _))| draft.record(source.clone())) {
            Some(record) => keeper.journal.write(|| record),
            None => keeper.journal.clear(),
        }
    }

    pub(super) fn offer_draft(&mut self, ctx: &egui::Context, studio: &mut Studio) -> bool {
        let title = self.title();
        let Some(Keeper { journal, waiting, .. }) = &mut self.keeper else { return false };
        let Some(orphan) = journal.offer() else { return false };
        match questions::recover(
            ctx,
            "set up a character",
            std::slice::from_ref(&orphan.record.name),
            orphan.age,
        ) {
            Some(Recovery::Recover) => {
                *waiting = journal.adopt();
                if let Some(record) =
                    waiting.as_ref().filter(|record| record.source != studio.document.character_source())
                {
                    studio.document.open_character(&record.source);
                }
                studio.go_to(title);
            }
            Some(Recovery::Decline { is_for_good }) => journal.decline(is_for_good),
            None => {}
        }
        true
    }

    /// Gives the draft the recovered edits, once it is their character's.
    pub(super) fn restore_draft(&mut self, studio: &mut Studio) {
        let (Some(keeper), Some(draft), Some((source, _))) = (&mut self.keeper, &mut self.draft, &self.known)
        else {
            return;
        };
        let Some(record) = keeper.waiting.take_if(|record| record.source == *source) else { return };
        let Some(clashes) = studio.messages.report(draft.restore(&record)) else { return };
        if clashes {
            studio.messages.fail(&draft.clash());
        }
        self.keep_draft(true);
        self.keeper.iter_mut().for_each(|keeper| keeper.journal.finish_adoption());
    }
}
