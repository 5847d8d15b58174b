//! The edits that workspaces make, and their undoing.

use std::path::Path;

use akimbo_core::body::SlotEdits;
use akimbo_core::formats::{body, file};
use akimbo_core::{Markup, Shape};

use super::history::Step;
use super::part::{self, Content, PartFile};
use super::save::first_free;
use super::work::Change;
use super::{BodyId, Document};

impl Document {
    /// Changes the open take's markup, starting from the proposal if it has none. `label` names the edit in
    /// the menu, as in "Undo Move span".
    pub fn edit_markup(&mut self, label: &str, edit: impl FnOnce(&mut Markup)) {
        let mut markup = self.markup().clone();
        edit(&mut markup);
        if markup != *self.markup() {
            self.set_markup(label, markup);
        }
    }

    /// Gives the open take this markup as its own, even if it is the proposal.
    pub fn set_markup(&mut self, label: &str, markup: Markup) {
        let Some((index, name)) = self.work.entry() else { return };
        let mut takes = self.work.markups[index].takes.clone();
        takes.insert(name.to_owned(), markup);
        self.commit(label, &[Change::Markup(index, takes)]);
    }

    pub fn edit_slots(&mut self, label: &str, edit: impl FnOnce(&mut SlotEdits)) {
        let mut edits = self.character().slot_edits().clone();
        edit(&mut edits);
        if edits != *self.character().slot_edits() {
            self.commit(label, &[Change::Slots(edits)]);
        }
    }

    /// Gives slots that were added new names, also in the markup of every clip that has been open.
    pub fn rename_slots(&mut self, names: &[(String, String)]) {
        let renamed =
            |name: &String| names.iter().find(|(old, _)| old == name).map_or(name, |(_, new)| new).clone();
        let mut edits = self.character().slot_edits().clone();
        edits.slots = edits.slots.iter().map(|(name, edit)| (renamed(name), *edit)).collect();
        for places in edits.garments.values_mut() {
            *places = places.iter().map(|(name, at)| (renamed(name), *at)).collect();
        }
        let mut changes = vec![Change::Slots(edits)];
        for (index, own) in self.work.markups.iter().enumerate() {
            let mut takes = own.takes.clone();
            for span in takes.values_mut().flat_map(|markup| &mut markup.hands).flatten() {
                if let Some(name) = span.anchor.own_slot_mut() {
                    *name = renamed(name);
                }
            }
            changes.extend((takes != own.takes).then_some(Change::Markup(index, takes)));
        }
        self.commit_alone("Rename slot", &changes);
    }

    pub fn edit_body(&mut self, id: BodyId, label: &str, edit: impl FnOnce(&mut Shape)) {
        let Some(old) = self.body(id).map(|test| test.body.shape()) else { return };
        let mut shape = old.clone();
        edit(&mut shape);
        shape.wear.iter_mut().for_each(part::make_whole);
        if shape != *old {
            self.commit(label, &[Change::Shape(id, shape)]);
        }
    }

    /// Adds a body at the end of the line-up, and selects it. A name that is taken gets a number.
    pub fn add_body(&mut self, name: &str, shape: Shape) -> Option<BodyId> {
        let name = self.free_name(name);
        let is_built_in = !body::is_path(&name) && body::find(self.character(), &name).as_ref() == Ok(&shape);
        let origin = is_built_in.then(|| name.clone());
        let id =
            self.work.new_body(name, origin, &shape, PartFile::without_file(Content::Body(shape.clone())));
        let id = self.report(id)?;
        self.line_up(id);
        Some(id)
    }

    pub(super) fn line_up(&mut self, id: BodyId) {
        let mut lineup = self.work.lineup();
        if !lineup.contains(&id) {
            lineup.push(id);
            self.commit_alone("Add body", &[Change::Lineup(lineup)]);
        }
        self.select(id);
    }

    /// The last body stays. A body's file is never deleted.
    pub fn remove_body(&mut self, id: BodyId) {
        let others: Vec<BodyId> = self.work.lineup().into_iter().filter(|&other| other != id).collect();
        if !others.is_empty() {
            self.commit_alone("Remove body", &[Change::Lineup(others)]);
        }
    }

    /// A body that has a file is saved under the new name, beside the old one.
    pub fn rename_body(&mut self, id: BodyId, name: &str) {
        let name = name.trim();
        if !name.is_empty() && self.body(id).is_some_and(|body| body.name != name) {
            self.commit("Rename body", &[Change::Name(id, self.free_name(name))]);
        }
    }

    pub fn move_body(&mut self, id: BodyId, index: usize) {
        let mut lineup = self.work.lineup();
        let Some(from) = lineup.iter().position(|&other| other == id) else { return };
        lineup.remove(from);
        lineup.insert(index.min(lineup.len()), id);
        self.commit("Move body", &[Change::Lineup(lineup)]);
    }

    fn free_name(&self, wanted: &str) -> String {
        first_free(wanted, |name| self.bodies().iter().all(|body| body.name != name))
    }

    /// Adds a clip file or a folder to the project, unless one of its folders holds it already.
    pub fn add_clips(&mut self, path: &Path) {
        let path = file::whole(path);
        if !self.work.clips.iter().any(|entry| path.starts_with(entry)) {
            let clips = [self.work.clips.clone(), vec![path.to_string_lossy().into_owned()]].concat();
            self.commit_alone("Add clips", &[Change::Clips(clips)]);
        }
    }

    pub fn remove_clips(&mut self, entry: &str) {
        let others = self.work.clips.iter().filter(|&other| other != entry).cloned().collect();
        self.commit_alone("Remove clips", &[Change::Clips(others)]);
    }

    /// Grows with each step that is made or undone, but not as a drag goes on.
    pub fn steps(&self) -> u64 {
        self.history.count
    }

    pub fn undo_label(&self) -> Option<&str> {
        self.history.done.last().map(|step| step.label.as_str())
    }

    pub fn redo_label(&self) -> Option<&str> {
        self.history.undone.last().map(|step| step.label.as_str())
    }

    pub fn undo(&mut self) {
        let opposite = self.history.done.pop().and_then(|step| self.apply_step(step));
        self.history.undone.extend(opposite);
    }

    pub fn redo(&mut self) {
        let opposite = self.history.undone.pop().and_then(|step| self.apply_step(step));
        self.history.done.extend(opposite);
    }

    /// Takes back the drag that goes on, and leaves no step.
    pub fn cancel_drag(&mut self) {
        self.history.take_open().and_then(|step| self.apply_step(step));
    }

    /// Goes to where a step was made, so that nothing changes unseen.
    fn apply_step(&mut self, step: Step) -> Option<Step> {
        self.history.close();
        self.history.count += 1;
        let opposites = self.work.apply_all(&step.changes);
        let changes = self.report(opposites)?;
        match changes[..] {
            [Change::Shape(id, _) | Change::Name(id, _)] => self.select(id),
            [Change::Markup(index, _)] if self.work.markups[index].clip == step.source.clip => {
                self.open_clip(step.source.clone());
            }
            _ => {}
        }
        self.changed();
        Some(Step { changes, ..step })
    }

    pub(super) fn commit(&mut self, label: &str, changes: &[Change]) {
        let opposites = self.work.apply_all(changes);
        let Some(opposites) = self.report(opposites) else { return };
        if !opposites.iter().rev().eq(changes) {
            let source = self.source().clone();
            self.history.record(Step { label: label.to_owned(), changes: opposites, source });
            self.changed();
        }
    }

    /// As a step of its own, whatever comes before and after.
    pub(super) fn commit_alone(&mut self, label: &str, changes: &[Change]) {
        self.history.close();
        self.commit(label, changes);
        self.history.close();
    }
}
