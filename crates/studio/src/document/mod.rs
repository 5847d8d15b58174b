//! The open work: a character with its slots, test bodies, clips and their markup.
//!
//! Every edit goes through a [`Document`], so every edit can be undone, saved and recovered. Its methods
//! return no errors: what cannot be done leaves the work as it was, and raises a [`Notice`].

mod edit;
mod history;
mod load;
mod open;
mod part;
mod prompts;
mod recovery;
mod request;
mod save;
#[cfg(test)]
mod tests;
mod watch;
mod work;

use std::path::{Path, PathBuf};

use akimbo_core::formats::source::Source;
use akimbo_core::formats::{file, project};
use akimbo_core::{Access, Animation, Body, Character, Error, Markup, Result};

use self::history::History;
pub(super) use self::open::name_of;
use self::open::{Loader, Pending};
use self::part::Part;
pub use self::part::Takes;
pub(crate) use self::part::{Stamp, stamp};
pub(super) use self::prompts::{menus, progress, update};
use self::recovery::DocumentRecord;
pub(crate) use self::watch::{INTERVAL as WATCH_INTERVAL, news};
use self::work::Work;
pub(crate) use self::work::{BodyId, TestBody};
use super::journal::Journal;

/// Something to tell the user.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Notice {
    Info(String),
    Warning(String),
    Error(Error),
}

pub struct Document {
    work: Work,
    history: History,
    loader: Loader,
    journal: Option<Journal<DocumentRecord>>,
    /// The revision that the journal was last given, and when.
    journalled: (u64, std::time::Instant),
    /// The parts that differ from their files.
    unsaved: Vec<Part>,
    revision: u64,
    /// What waits until the user has said whether to save first.
    pending: Option<Pending>,
    /// Whether a save has left parts that have no file until the project has one.
    wants_project_path: bool,
    /// Whether a save has stopped at a conflict, and goes on once that is settled.
    is_saving: bool,
    is_closed: bool,
    /// Whether a drag goes on in this frame with no button held.
    is_grabbing: bool,
    watched_at: std::time::Instant,
    notices: Vec<Notice>,
    opened: Vec<PathBuf>,
    /// One that was chosen among clips, for its own workspace to open.
    scene: Option<PathBuf>,
}

impl Document {
    /// The built-in adult and its presets, playing a built-in clip. Unsaved edits are kept below
    /// `state_folder`, to be offered after a crash.
    pub fn new(state_folder: Option<PathBuf>) -> Result<Self> {
        let access = Access::default();
        Ok(Self {
            work: load::untitled(&access)?,
            history: History::default(),
            loader: Loader::default(),
            journal: state_folder.map(|folder| Journal::open(folder.join("recovery"), &access)),
            journalled: (0, std::time::Instant::now()),
            unsaved: Vec::new(),
            revision: 0,
            pending: None,
            wants_project_path: false,
            is_saving: false,
            is_closed: false,
            is_grabbing: false,
            watched_at: std::time::Instant::now(),
            notices: Vec::new(),
            opened: Vec::new(),
            scene: None,
        })
    }

    /// Once a frame. Edits of one kind merge into one step for as long as the pointer `is_held`, or the
    /// user `is_typing`.
    pub fn tick(&mut self, is_held: bool, is_typing: bool) {
        let is_held = std::mem::take(&mut self.is_grabbing) || is_held;
        if !is_held && !is_typing {
            self.history.close();
        }
        if !is_held {
            self.receive();
            self.watch();
        }
        self.keep_journal(is_held);
    }

    /// Makes this frame count as part of a drag, though no button is held.
    pub fn keep_dragging(&mut self) {
        self.is_grabbing = true;
    }

    /// With the slots as they are being edited.
    pub fn character(&self) -> &Character {
        &self.work.character
    }

    /// What the user has allowed files to name. Each character that is opened takes it over from the last.
    pub fn access(&self) -> &Access {
        self.character().access()
    }

    /// A built-in name, or a path.
    pub fn character_source(&self) -> &str {
        &self.work.character_source
    }

    /// Undressed, with every slider at its default.
    pub fn neutral(&self) -> &Body {
        &self.work.neutral
    }

    /// Never empty.
    pub fn bodies(&self) -> &[TestBody] {
        &self.work.bodies
    }

    /// `None` for one that is not in the line-up.
    pub fn body(&self, id: BodyId) -> Option<&TestBody> {
        self.bodies().iter().find(|body| body.id == id)
    }

    pub fn selected(&self) -> &TestBody {
        self.body(self.work.selected).unwrap_or(&self.bodies()[0])
    }

    /// Each body's garments, by name or path.
    pub fn worn(&self) -> impl Iterator<Item = &String> {
        self.bodies().iter().flat_map(|test| &test.body.shape().wear)
    }

    pub fn select(&mut self, id: BodyId) {
        self.work.selected = id;
    }

    /// The open take, with its markup as it is being edited.
    pub fn animation(&self) -> &Animation {
        &self.work.animation
    }

    /// Where the open take comes from.
    pub fn source(&self) -> &Source {
        &self.work.take.source
    }

    /// The open take's. Unlike the animation's, it includes spans whose slots the character lacks.
    pub fn markup(&self) -> &Markup {
        self.work.markup().unwrap_or(&self.work.take.proposal)
    }

    /// Whether the open take has no markup of its own, and so plays Akimbo's proposal.
    pub fn is_proposed(&self) -> bool {
        self.work.markup().is_none()
    }

    /// Whether a file is the open clip's, or one of the character's or its garments'.
    pub fn is_read_from(&self, path: &Path) -> bool {
        let character = self.work.character_files.keys().map(PathBuf::as_path);
        let mut own = character.chain(self.worn().map(Path::new)).chain(self.source().file());
        own.any(|own| same_file::is_same_file(own, path).unwrap_or(false))
    }

    /// The project's clips and folders of clips.
    pub fn clip_entries(&self) -> &[String] {
        &self.work.clips
    }

    pub fn project_path(&self) -> Option<&Path> {
        self.work.path(Part::Project)
    }

    /// The project's name and the open take's.
    pub fn title(&self) -> String {
        let take = self.animation().clip().name();
        let name = |path: &Path| {
            file::stem(path).trim_end_matches(project::SUFFIX.trim_end_matches(".toml")).to_owned()
        };
        self.project_path().map_or(take.to_owned(), |path| format!("{take} in {}", name(path)))
    }

    /// Grows with every change to the work or its files.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn take_notices(&mut self) -> Vec<Notice> {
        std::mem::take(&mut self.notices)
    }

    /// The files that the user has opened or named since the last call.
    pub fn take_opened(&mut self) -> Vec<PathBuf> {
        std::mem::take(&mut self.opened)
    }

    /// The scene that the user has chosen among clips since the last call.
    pub fn take_scene(&mut self) -> Option<PathBuf> {
        self.scene.take()
    }

    fn changed(&mut self) {
        self.revision += 1;
        self.unsaved = self.work.unsaved();
    }

    fn report<T>(&mut self, result: Result<T>) -> Option<T> {
        let tell = |error| {
            let notice = Notice::Error(error);
            if self.notices.last() != Some(&notice) {
                self.notices.push(notice);
            }
        };
        result.map_err(tell).ok()
    }
}
