//! Saves each part to its own file, whole or not at all, and never over a change from outside.

use std::path::{Path, PathBuf};

use akimbo_core::formats::source::Source;
use akimbo_core::formats::{builtin, file, markup, project, store};
use akimbo_core::{Error, Result};

use super::open::{Pending, name_of};
use super::part::{self, Part};
use super::{BodyId, Document, Notice};

impl Document {
    pub fn is_modified(&self) -> bool {
        !self.unsaved.is_empty()
    }

    /// A clip file's markup, if it has edits that are not saved.
    pub fn unsaved_markup(&self, clip: &Path) -> Option<&part::Takes> {
        let index = self.work.markup_index(clip).filter(|&index| self.unsaved.contains(&Part::Markup(index)));
        index.map(|index| &self.work.markups[index].takes)
    }

    pub fn is_body_unsaved(&self, id: BodyId) -> bool {
        self.unsaved.contains(&Part::Body(id))
    }

    pub fn body_path(&self, id: BodyId) -> Option<&Path> {
        self.work.path(Part::Body(id))
    }

    pub fn slots_path(&self) -> Option<&Path> {
        self.work.path(Part::Slots)
    }

    /// Saves all that has a file. What has none goes into the project's folder, or asks for one.
    pub fn save(&mut self) {
        self.write_journal_now();
        self.look_at_files(true);
        self.history.close();
        let mut saved = Vec::new();
        for part in self.work.parts() {
            // Giving a part a file changes the project.
            if self.work.unsaved().contains(&part) {
                let name = self.save_part(part);
                saved.extend(self.report(name).flatten());
            }
        }
        self.changed();
        self.write_journal_now();
        if !saved.is_empty() {
            self.notices.push(Notice::Info(format!("Saved {}", saved.join(", "))));
        } else if !self.is_modified() {
            self.notices.push(Notice::Info("Everything is saved".to_owned()));
        }
        if self.at_stake().is_empty() && !matches!(self.pending, Some(Pending::Allow(..))) {
            self.proceed();
        }
    }

    /// As [`Document::save`], but asks for a project file even if nothing needs one.
    pub fn save_project(&mut self) {
        self.save();
        self.wants_project_path |= self.project_path().is_none();
    }

    /// Gives the project a file, and saves everything. The user has agreed to replace what is at `path`.
    pub fn save_as(&mut self, path: &Path) {
        self.wants_project_path = false;
        let mut path = path.to_owned();
        if !project::is_project(&path) {
            let name = name_of(&path);
            let name = name.trim_end_matches(".toml").trim_end_matches(".project");
            path.set_file_name(format!("{name}{}", project::SUFFIX));
            if path.exists() {
                let (cause, remedy) =
                    ("there is a project of this name already", "choose it, or another name");
                self.report::<()>(Err(Error::would_overwrite(cause, remedy).in_file(path)));
                return;
            }
        }
        if self.save_in(Part::Project, &path) {
            self.save();
        }
    }

    /// The user has agreed to replace what is at `path`.
    pub fn save_body_as(&mut self, id: BodyId, path: &Path) {
        if self.save_in(Part::Body(id), path) {
            self.work.body_mut(id).name = file::stem(path);
            self.notices.push(Notice::Info(format!("Saved {}", name_of(path))));
            self.changed();
        }
    }

    /// Moves a part to a file of the user's choice. If that fails it keeps the one that it had.
    fn save_in(&mut self, part: Part, path: &Path) -> bool {
        let Some(before) = self.work.files.get(&part).cloned() else { return false };
        let is_own = before.path == Some(file::whole(path));
        store::release_if(path, |old| is_own || before.saved.read(Some(old), path, self.character()).is_ok());
        let written = store::check(path)
            .and_then(|()| self.settle(part, file::whole(path)))
            .and_then(|()| self.write(part));
        let is_written = self.report(written).is_some();
        match is_written {
            true => self.opened.push(file::whole(path)),
            false => drop(self.work.files.insert(part, before)),
        }
        is_written
    }

    /// The name of the file, if it could be written without a question.
    fn save_part(&mut self, part: Part) -> Result<Option<String>> {
        if let Some(conflict) = self.work.files.get_mut(&part).and_then(|kept| kept.conflict.as_mut()) {
            (conflict.is_deferred, self.is_saving) = (false, true);
            return Ok(None);
        }
        let project = self.project_path().and_then(Path::parent).map(Path::to_owned);
        let own = self.work.path(part).and_then(Path::parent).map(Path::to_owned);
        match (part, own, project) {
            (Part::Body(id), Some(folder), _) if self.work.is_renamed(id) => {
                self.give_body_a_file(id, &folder)?
            }
            (_, Some(_), _) => {}
            (_, None, None) => {
                self.wants_project_path = true;
                return Ok(None);
            }
            (Part::Body(id), None, Some(folder)) => self.give_body_a_file(id, &folder.join("bodies"))?,
            (Part::Markup(index), None, Some(folder)) => self.copy_clip(index, &folder.join("clips"))?,
            (_, None, Some(folder)) => {
                let path = free_path(&folder, self.character_source(), &["slots.toml"])?;
                self.settle(part, path)?;
            }
        }
        self.write(part)?;
        Ok(self.work.path(part).map(name_of))
    }

    fn give_body_a_file(&mut self, id: BodyId, folder: &Path) -> Result<()> {
        let path = free_path(folder, &self.work.body(id).name, &["toml"])?;
        self.work.body_mut(id).name = file::stem(&path);
        self.settle(Part::Body(id), path)
    }

    /// Markup lies beside its clip, so a built-in clip becomes one of the project's own.
    fn copy_clip(&mut self, index: usize, folder: &Path) -> Result<()> {
        let built_in = Source::new(self.work.markups[index].clip.clone(), true);
        let name = built_in.name();
        let copy = Source::new(free_path(folder, &name, &["glb", "markup.toml"])?, false);
        store::write(&copy.clip, &builtin::clip_bytes(&name)?)?;
        self.settle(Part::Markup(index), markup::beside(&copy.clip))?;
        self.work.markups[index].clip = copy.clip.clone();
        if *self.source() == built_in {
            (self.work.take.source, self.work.take.stamp) = (copy.clone(), part::stamp(&copy.clip));
        }
        let steps = self.history.done.iter_mut().chain(&mut self.history.undone);
        steps.filter(|step| step.source == built_in).for_each(|step| step.source = copy.clone());
        self.work.clips.retain(|entry| *entry != name);
        self.add_clips(&copy.clip);
        Ok(())
    }

    fn settle(&mut self, part: Part, path: PathBuf) -> Result<()> {
        self.work.files.get_mut(&part).map_or(Ok(()), |kept| kept.move_to(path))
    }

    fn write(&mut self, part: Part) -> Result<()> {
        let (content, access) = (self.work.content(part), self.work.character.access());
        let Some(kept) = self.work.files.get_mut(&part) else { return Ok(()) };
        let Some(path) = &kept.path else { return Ok(()) };
        if let part::Content::Project(project) = &content {
            // The user has chosen each of these, so reloading the file need not ask about them.
            access.allow(project.outside(path, access));
        }
        let text = content.text(kept.layout.as_deref(), path, &self.work.character);
        let text = text.map_err(|error| error.in_file(path))?;
        store::write_back(path, text.as_bytes())?;
        // With no stamp the next look reads the file, and so cannot miss a change made just after this one.
        (kept.saved, kept.on_disk, kept.stamp) = (content, Some(text.into_bytes()), None);
        Ok(())
    }

    /// Closes at once if nothing is unsaved, and otherwise asks.
    pub fn request_close(&mut self) {
        self.pending = Some(Pending::Close);
        if !self.is_modified() {
            self.proceed();
        }
    }

    /// Whether the window may go.
    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    pub(super) fn close(&mut self) {
        self.is_closed = true;
        if let Some(mut journal) = self.journal.take() {
            journal.clear();
        }
    }

    /// How the user knows a part.
    pub(super) fn describe(&self, part: Part) -> String {
        match (part, self.work.path(part)) {
            (Part::Body(id), _) => format!("the body {}", self.work.body(id).name),
            (_, Some(path)) => name_of(path),
            (Part::Markup(index), None) => {
                format!("the markup of {}", name_of(&self.work.markups[index].clip))
            }
            (Part::Slots, None) => "the slots".to_owned(),
            (Part::Project, None) => "the project".to_owned(),
        }
    }
}

/// A path with the first extension, in a folder that is made if need be, where no file has any of them.
pub(super) fn free_path(folder: &Path, name: &str, extensions: &[&str]) -> Result<PathBuf> {
    store::make_folder(folder)?;
    let name = name.replace(|c: char| !c.is_alphanumeric() && !" _-".contains(c), "-");
    let path = |name: &str, extension: &str| folder.join(format!("{name}.{extension}"));
    let free = first_free(&name, |name| extensions.iter().all(|extension| !path(name, extension).exists()));
    Ok(path(&free, extensions[0]))
}

/// The first of `name`, `name-2`, `name-3` and so on that `is_free`.
pub(super) fn first_free(name: &str, is_free: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{name}-{number}"));
    std::iter::once(name.to_owned()).chain(numbered).find(|name| is_free(name)).unwrap_or_default()
}
