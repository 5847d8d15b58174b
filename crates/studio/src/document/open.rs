//! Opens files one after another on a thread, and takes each into the work once all of it has been read.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;

use akimbo_core::formats::clip::FIRST_TAKE;
use akimbo_core::formats::file;
use akimbo_core::formats::source::Source;
use akimbo_core::{Access, Character, Error, Result};

use super::load::LoadedTake;
use super::part::{Content, Part, PartFile};
use super::request::{Loaded, Request, is_kind};
use super::work::Change;
use super::{Document, History, Notice};

/// What waits for the user's word, as it would lose unsaved edits or read outside a project's folder.
pub(super) enum Pending {
    Close,
    Replace(Box<Loaded>),
    Allow(PathBuf, Vec<PathBuf>),
}

#[derive(Default)]
pub(super) struct Loader {
    queue: VecDeque<Request>,
    running: Option<(String, Request, JoinHandle<Result<Loaded>>)>,
}

impl Document {
    /// Opens a file or a folder of any kind, or a built-in clip or character by its name.
    pub fn open(&mut self, path: impl Into<PathBuf>) {
        self.request(Request::File(path.into()));
    }

    /// Opens a file as a character, though it may hold takes too.
    pub fn open_character(&mut self, path: impl Into<PathBuf>) {
        self.request(Request::Character(path.into()));
    }

    /// Takes the place of any other clip that is on its way, so that running down a list stays quick.
    pub fn open_clip(&mut self, source: Source) {
        if source.is_scene() {
            self.scene = Some(source.clip);
            return;
        }
        self.loader.queue.retain(|request| !matches!(request, Request::Clip(_)));
        self.loader.running.take_if(|(_, request, _)| matches!(request, Request::Clip(_)));
        if source != *self.source() {
            self.request(Request::Clip(source));
        }
    }

    pub fn new_project(&mut self) {
        self.request(Request::Project(None));
    }

    /// What is being read.
    pub fn busy(&self) -> Option<&str> {
        self.loader.running.as_ref().map(|(label, ..)| label.as_str())
    }

    pub fn cancel_loading(&mut self) {
        self.loader = Loader::default();
    }

    /// Blocks until all that was asked for is open, or waits for the user's answer.
    pub fn wait(&mut self) {
        self.start_next();
        while self.loader.running.is_some() {
            self.finish();
        }
    }

    pub(super) fn request(&mut self, request: Request) {
        self.loader.queue.push_back(request);
        self.start_next();
    }

    pub(super) fn receive(&mut self) {
        if self.loader.running.as_ref().is_some_and(|(.., thread)| thread.is_finished()) {
            self.finish();
        }
        self.start_next();
    }

    fn start_next(&mut self) {
        if self.loader.running.is_none()
            && self.pending.is_none()
            && let Some(request) = self.loader.queue.pop_front()
        {
            let (work, copy) = (self.work.clone(), request.clone());
            let label = match &request {
                Request::File(path) | Request::Character(path) | Request::Project(Some(path)) => {
                    name_of(path)
                }
                Request::Clip(source) => name_of(&source.clip),
                Request::Reload => name_of(self.character_source().as_ref()),
                Request::Project(None) => "a new project".to_owned(),
                Request::Recover(_) => "the recovered work".to_owned(),
            };
            self.loader.running =
                Some((format!("Opening {label}"), request, std::thread::spawn(move || copy.load(&work))));
        }
    }

    fn finish(&mut self) {
        let Some((label, request, thread)) = self.loader.running.take() else { return };
        let crashed = |_| Err(Error::new(format!("{label} failed"), "report this as a bug, with the file"));
        if let Some(loaded) = self.report(thread.join().unwrap_or_else(crashed)) {
            if let Request::File(path) | Request::Character(path) = request {
                self.opened.extend(path.exists().then(|| file::whole(&path)));
            }
            if let Loaded::Outside(project, places) = loaded {
                self.pending = Some(Pending::Allow(project, places));
                return;
            }
            self.pending = Some(Pending::Replace(Box::new(loaded)));
            if self.at_stake().is_empty() {
                self.proceed();
            }
        }
        self.start_next();
    }

    /// The unsaved parts that what is pending would lose.
    pub(super) fn at_stake(&self) -> Vec<Part> {
        let is_lost = |part: &Part| match &self.pending {
            Some(Pending::Close) => true,
            Some(Pending::Replace(loaded)) => match &**loaded {
                Loaded::Project(_) | Loaded::Recovered(_) => true,
                Loaded::Character(_) => matches!(part, Part::Slots | Part::Body(_)),
                Loaded::Small(path) => *part == Part::Slots && is_kind(path, "slots"),
                _ => false,
            },
            _ => false,
        };
        self.unsaved.iter().copied().filter(is_lost).collect()
    }

    /// Does what is pending, whatever that loses.
    pub(super) fn proceed(&mut self) {
        match self.pending.take() {
            Some(Pending::Close) => self.close(),
            Some(Pending::Replace(loaded)) => {
                let is_recovery = matches!(*loaded, Loaded::Recovered(_));
                let taken = self.take_in(*loaded);
                self.report(taken);
                self.changed();
                if is_recovery {
                    self.finish_recovery();
                }
            }
            Some(Pending::Allow(project, places)) => {
                if let Some(allowed) = self.report(Access::to(places)) {
                    self.access().allow(allowed.places());
                    self.loader.queue.push_front(Request::Project(Some(project)));
                }
            }
            None => {}
        }
    }

    fn take_in(&mut self, loaded: Loaded) -> Result<()> {
        let before = (self.character().clone(), self.source().clone());
        match loaded {
            Loaded::Take(take) => {
                self.work.play(take)?;
                if let Some(path) = self.source().file().filter(|_| self.project_path().is_none()) {
                    let (path, clips) = (path.to_owned(), &mut self.work.clips);
                    let is_new = clips.iter().all(|entry| !path.starts_with(entry));
                    clips.extend(is_new.then(|| path.display().to_string()));
                }
            }
            Loaded::Character(mut new) => {
                let take = LoadedTake {
                    open: new.take.clone(),
                    animation: new.animation.clone(),
                    markup: new.files[&Part::Markup(0)].clone(),
                };
                let stays = |(part, _): &(Part, PartFile)| matches!(part, Part::Markup(_) | Part::Project);
                new.files.remove(&Part::Markup(0));
                new.files.extend(self.work.files.clone().into_iter().filter(stays));
                (new.markups, new.clips) = (self.work.markups.clone(), self.work.clips.clone());
                new.play(take)?;
                self.work = new;
                self.history.keep_only_markup();
            }
            Loaded::Reloaded(loaded, take) => {
                let mut new = self.work.clone();
                new.add_markup(&take.open.source.clip, take.markup);
                (new.take, new.animation, new.character_files) = (take.open, take.animation, loaded.files);
                new.set_character(loaded.character.with_slot_edits(self.character().slot_edits())?)?;
                self.work = new;
                self.notices.push(Notice::Info(format!("Reloaded {}", name_of(loaded.source.as_ref()))));
            }
            Loaded::Project(work) | Loaded::Recovered(work) => {
                (self.work, self.history) = (work, History::default());
            }
            Loaded::Folder(folder, first) => {
                self.add_clips(&folder);
                self.open_clip(first);
            }
            Loaded::Small(path) => self.take_in_small(&path)?,
            Loaded::Outside(..) => {}
        }
        self.warn_of_what_is_new(&before);
        Ok(())
    }

    fn take_in_small(&mut self, path: &Path) -> Result<()> {
        let entry = path.to_string_lossy();
        if is_kind(path, "slots") {
            let kept = PartFile::read(self.work.content(Part::Slots), path, self.character())?;
            if let Content::Slots(edits) = &kept.saved {
                self.commit_alone("Open slots", &[Change::Slots(edits.clone())]);
            }
            self.work.files.insert(Part::Slots, kept);
        } else if file::extension(path) == "toml" {
            let id = self.work.find_body(&entry)?;
            self.line_up(id);
        } else {
            self.edit_body(self.selected().id, "Wear", |shape| *shape = shape.clone().wearing(&entry));
        }
        Ok(())
    }

    fn warn_of_what_is_new(&mut self, (character, source): &(Character, Source)) {
        let mut warnings = Vec::new();
        if !std::ptr::eq(character.data(), self.character().data()) {
            warnings.extend(self.character().warnings().iter().cloned());
        }
        if source != self.source() {
            // A character and a clip may come together, and then the character's own take is not what plays.
            let stands = |warning: &&String| self.loader.queue.is_empty() || !warning.starts_with(FIRST_TAKE);
            let clip = name_of(&self.source().clip);
            warnings.extend(
                self.animation().warnings().iter().filter(stands).map(|warning| format!("{clip}: {warning}")),
            );
        }
        self.notices.extend(warnings.into_iter().map(Notice::Warning));
    }
}

pub(crate) fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}
