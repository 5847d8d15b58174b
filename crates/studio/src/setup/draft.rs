//! A character file as it is being edited: its set-up, the steps that lead back, and the file on the disk.

use std::path::{Path, PathBuf};

use akimbo_core::formats::sidecar::{self, Setup};
use akimbo_core::formats::{character, file, makehuman, store};
use akimbo_core::{Access, Error, Result};
use serde::{Deserialize, Serialize};

use crate::document::name_of;
use crate::journal::{self, Recoverable};

#[derive(Clone)]
pub(super) struct Draft {
    pub path: PathBuf,
    pub model: PathBuf,
    pub setup: Setup,
    pub access: Access,
    /// The file as it was last read or written, if there is one, and what it said.
    on_disk: Option<Vec<u8>>,
    saved: Setup,
    /// The set-up at the end of the last step. A drag or a word that is being typed is not a step yet.
    settled: Setup,
    done: Vec<Setup>,
    undone: Vec<Setup>,
}

/// A draft as its journal keeps it.
#[derive(Serialize, Deserialize)]
pub(super) struct DraftRecord {
    /// The character, as the document names it.
    pub source: String,
    name: String,
    edited: String,
    /// The file, as it was when the edits started from it.
    on_disk: Option<String>,
}

impl Recoverable for DraftRecord {
    fn describe(&self) -> (String, &[String]) {
        ("set up a character".into(), std::slice::from_ref(&self.name))
    }
}

impl Draft {
    /// `None` for a character that has no model file: one of the cast, or MakeHuman.
    pub fn open(source: &Path, access: &Access) -> Result<Option<Self>> {
        if character::is_cast(source) || makehuman::is_source(source) {
            return Ok(None);
        }
        let path = if sidecar::is_sidecar(source) { source.to_owned() } else { sidecar::beside(source) };
        let on_disk = file::read_if_present(&path)?;
        let named = Some(source).filter(|&source| source != path);
        let (setup, model) = match &on_disk {
            Some(bytes) => sidecar::setup(&path, bytes, named, access)?,
            None => (Setup::default(), None),
        };
        let (saved, settled, model) =
            (setup.clone(), setup.clone(), model.unwrap_or_else(|| source.to_owned()));
        let (access, done, undone) = (access.clone(), Vec::new(), Vec::new());
        Ok(Some(Self { path, model, setup, access, on_disk, saved, settled, done, undone }))
    }

    pub fn record(&self, source: String) -> Result<DraftRecord> {
        let on_disk = self.on_disk.as_deref().and_then(journal::text_of);
        Ok(DraftRecord { source, name: self.name(), edited: self.text()?, on_disk })
    }

    /// Takes up a record's edits, as one step. Returns whether the file has changed since in a way that clashes.
    pub fn restore(&mut self, record: &DraftRecord) -> Result<bool> {
        let edited = self.parse(Some(record.edited.as_bytes()))?;
        (self.setup, self.saved) = (edited, self.parse(record.on_disk.as_deref().map(str::as_bytes))?);
        self.on_disk = record.on_disk.clone().map(String::into_bytes);
        self.settle();
        self.refresh()
    }

    /// What its file says when it holds these bytes, or is missing.
    fn parse(&self, bytes: Option<&[u8]>) -> Result<Setup> {
        let Some(bytes) = bytes else { return Ok(Setup::default()) };
        Ok(sidecar::setup(&self.path, bytes, None, &self.access)?.0)
    }

    pub fn name(&self) -> String {
        name_of(&self.path)
    }

    pub fn is_modified(&self) -> bool {
        self.setup != self.saved
    }

    /// What the file would hold.
    pub fn text(&self) -> Result<String> {
        self.setup.rewrite(self.on_disk.as_deref())
    }

    /// Ends a step.
    pub fn settle(&mut self) {
        if self.setup != self.settled {
            self.done.push(std::mem::replace(&mut self.settled, self.setup.clone()));
            self.undone.clear();
        }
    }

    pub fn can_undo(&self) -> bool {
        !self.done.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    pub fn undo(&mut self) {
        self.settle();
        if let Some(earlier) = self.done.pop() {
            self.undone.push(std::mem::replace(&mut self.setup, earlier.clone()));
            self.settled = earlier;
        }
    }

    pub fn redo(&mut self) {
        if let Some(later) = self.undone.pop() {
            self.done.push(std::mem::replace(&mut self.setup, later.clone()));
            self.settled = later;
        }
    }

    /// Takes in what another program has written. An edit that is not saved stays; returns whether one clashes.
    pub fn refresh(&mut self) -> Result<bool> {
        let bytes = file::read_if_present(&self.path)?;
        if bytes == self.on_disk {
            return Ok(false);
        }
        let theirs = self.parse(bytes.as_deref())?;
        let clashes = self.is_modified() && theirs != self.saved && theirs != self.setup;
        if clashes {
            // One undo then leads to their version.
            self.done.push(theirs.clone());
        } else if !self.is_modified() {
            self.setup = theirs.clone();
        }
        (self.on_disk, self.saved) = (bytes, theirs);
        Ok(clashes)
    }

    /// The first try after a change from outside that clashes is refused, so that it is never lost unseen.
    pub fn save(&mut self) -> Result<()> {
        if self.refresh()? {
            return Err(self.clash());
        }
        let text = self.text()?;
        store::write_back(&self.path, text.as_bytes())?;
        (self.on_disk, self.saved) = (Some(text.into_bytes()), self.setup.clone());
        Ok(())
    }

    pub fn clash(&self) -> Error {
        let remedy = "save to replace that, or undo to take it";
        Error::would_overwrite("another program has changed its set-up", remedy).in_file(&self.path)
    }
}
