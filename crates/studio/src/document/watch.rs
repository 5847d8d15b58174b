//! Notices files that change outside. A change is taken in as a step that can be undone, unless it clashes
//! with an unsaved edit; then the user chooses, and the file is not written until they have.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use akimbo_core::Result;
use akimbo_core::formats::{body, file, store};

use super::open::name_of;
use super::part::{self, Conflict, Content, Part, Stamp};
use super::request::Request;
use super::work::Change;
use super::{Document, Notice};

/// Files are looked at, rather than waited on: there are few, and it also works on network drives.
pub(crate) const INTERVAL: Duration = Duration::from_millis(400);
/// A file that changed more lately than this may be half written.
const SETTLING: Duration = Duration::from_millis(200);

/// The new stamp of a file that has changed and come to rest.
pub(crate) fn news(path: &Path, known: Stamp) -> Option<Stamp> {
    let stamp = part::stamp(path);
    let is_fresh = stamp.and_then(|(time, _)| time.elapsed().ok()).is_some_and(|age| age < SETTLING);
    (stamp != known && !is_fresh).then_some(stamp)
}

impl Document {
    pub(super) fn watch(&mut self) {
        if self.watched_at.elapsed() < INTERVAL || self.busy().is_some() || self.pending.is_some() {
            return;
        }
        self.watched_at = Instant::now();
        self.look_at_files(false);

        // One that has gone is most likely being exported again, and plays on meanwhile.
        let clip = self.source().file().and_then(|path| news(path, self.work.take.stamp));
        if let Some(stamp @ Some(_)) = clip {
            self.work.take.stamp = stamp;
            self.notices.push(Notice::Info(format!("Reloading {}", name_of(&self.source().clip))));
            self.request(Request::Clip(self.source().clone()));
        }
        let models: Vec<_> = self.worn().filter(|name| body::is_path(name)).map(PathBuf::from).collect();
        for path in models.into_iter().flat_map(|model| [model.with_extension("garment.toml"), model]) {
            self.work.character_files.entry(path).or_insert_with_key(|path| part::stamp(path));
        }
        let mut has_changed = false;
        for (path, known) in &mut self.work.character_files {
            if let Some(stamp @ Some(_)) = news(path, *known) {
                (*known, has_changed) = (stamp, true);
            }
        }
        if has_changed {
            self.request(Request::Reload);
        }
    }

    /// Before a save it `is_thorough`, and trusts no stamp.
    pub(super) fn look_at_files(&mut self, is_thorough: bool) {
        for part in self.work.parts() {
            let Some(kept) = self.work.files.get_mut(&part) else { continue };
            let Some(path) = kept.path.clone() else { continue };
            let stamp = news(&path, kept.stamp).or_else(|| is_thorough.then(|| part::stamp(&path)));
            let Some(stamp) = stamp else { continue };
            kept.stamp = stamp;
            let read = file::read_if_present(&path);
            let bytes = read.clone().unwrap_or_default();
            if read.is_ok() && bytes == kept.on_disk {
                kept.conflict = None;
            } else if kept.conflict.as_ref().is_none_or(|known| known.bytes != bytes) {
                let theirs =
                    read.and_then(|_| kept.saved.read(bytes.as_deref(), &path, &self.work.character));
                let theirs = theirs.map(|theirs| theirs.unwrap_or_else(|| kept.saved.clone()));
                self.meet(part, Conflict { bytes, theirs, is_deferred: false });
            }
        }
    }

    fn meet(&mut self, part: Part, mut conflict: Conflict) {
        let (mine, base) = (self.work.content(part), self.work.files[&part].saved.clone());
        if let Ok(theirs) = &conflict.theirs
            && mine.merged(theirs, &base) == theirs.merged(&mine, &base)
            && let Err(error) = self.take_change(part, mine.merged(theirs, &base), &conflict)
        {
            conflict.theirs = Err(error);
        } else if self.work.files[&part].on_disk == conflict.bytes && conflict.theirs.is_ok() {
            return self.changed();
        }
        // A file that is wrong is a question only once it is to be saved.
        conflict.is_deferred = self.report(conflict.theirs.clone()).is_none();
        self.work.files.entry(part).and_modify(|kept| kept.conflict = Some(conflict));
        self.changed();
    }

    /// Gives a part new content, on top of the file as it now is.
    fn take_change(&mut self, part: Part, content: Content, conflict: &Conflict) -> Result<()> {
        let path = self.work.path(part).map(Path::to_owned).unwrap_or_default();
        if content != self.work.content(part) {
            let changes = match (part, content) {
                (Part::Markup(index), Content::Markup(takes)) => vec![Change::Markup(index, takes)],
                (Part::Body(id), Content::Body(shape)) => vec![Change::Shape(id, shape)],
                (_, Content::Slots(edits)) => vec![Change::Slots(edits)],
                (_, Content::Project(new)) => {
                    let old = self.work.project();
                    if (&new.character, &new.slots) != (&old.character, &old.slots)
                        || !new.outside(&path, self.access()).is_empty()
                    {
                        self.request(Request::Project(Some(path.clone())));
                        Vec::new()
                    } else {
                        let lineup =
                            self.work.lineup_of(&new.bodies).map_err(|error| error.in_file(&path))?;
                        vec![Change::Lineup(lineup), Change::Clips(new.clips)]
                    }
                }
                _ => Vec::new(),
            };
            self.commit_alone(&format!("Reload {}", name_of(&path)), &changes);
            self.notices.push(Notice::Info(format!("Reloaded {}", name_of(&path))));
        }
        if let (Some(kept), Ok(theirs)) = (self.work.files.get_mut(&part), &conflict.theirs) {
            kept.rebase(conflict.bytes.clone(), theirs.clone());
        }
        Ok(())
    }

    /// The change from outside that the user should be asked about now.
    pub(super) fn conflict(&self) -> Option<(Part, &Conflict)> {
        let open = |part: &Part| Some((*part, self.work.files.get(part)?.conflict.as_ref()?));
        self.work.parts().iter().filter_map(open).find(|(_, conflict)| !conflict.is_deferred)
    }

    pub(super) fn defer(&mut self, part: Part) {
        self.is_saving = false;
        if let Some(conflict) = self.work.files.get_mut(&part).and_then(|kept| kept.conflict.as_mut()) {
            conflict.is_deferred = true;
        }
    }

    /// An undo brings the user's own version back.
    pub(super) fn take_theirs(&mut self, part: Part) {
        let kept = &self.work.files[&part];
        if let Some(conflict @ Conflict { theirs: Ok(theirs), .. }) = &kept.conflict {
            let (content, conflict) =
                (theirs.merged(&self.work.content(part), &kept.saved), conflict.clone());
            let taken = self.take_change(part, content, &conflict);
            self.report(taken);
            self.changed();
        }
    }

    /// Lets the next save replace the file, of which a copy is kept beside it.
    pub(super) fn keep_mine(&mut self, part: Part) {
        let kept = self.work.files[&part].clone();
        let (Some(path), Some(conflict)) = (&kept.path, &kept.conflict) else { return };
        let copy = |bytes: &Vec<u8>| {
            let mut names = (1..).map(|number| path.with_extension(format!("toml.{number}.bak")));
            let copy = names.find(|copy| !copy.exists()).unwrap_or_default();
            store::write(&copy, bytes)
                .map(|()| Notice::Info(format!("The other version is kept as {}", name_of(&copy))))
        };
        let Some(notice) = self.report(conflict.bytes.as_ref().map(copy).transpose()) else { return };
        self.notices.extend(notice);
        match &conflict.theirs {
            Ok(theirs) => {
                let taken =
                    self.take_change(part, self.work.content(part).merged(theirs, &kept.saved), conflict);
                self.report(taken);
            }
            Err(_) => {
                let unread = |kept: &mut part::PartFile| {
                    (kept.on_disk, kept.conflict) = (conflict.bytes.clone(), None)
                };
                self.work.files.entry(part).and_modify(unread);
            }
        }
        self.changed();
    }
}
