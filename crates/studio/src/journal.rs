//! Keeps unsaved work in a file outside the project, and finds that of a run that did not close.
//!
//! Each run holds a lock on a file beside its journal. A journal whose lock is free has lost its run.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;
use std::time::Duration;

use akimbo_core::formats::{file, store};
use akimbo_core::{Access, Error, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

const FORMAT: u32 = 1;

/// All that it takes to open one kind of work again as it was.
pub(super) trait Recoverable: Serialize + DeserializeOwned {
    /// What the user was doing, such as "played", and the names of what was kept.
    fn describe(&self) -> (String, &[String]);
}

#[derive(Serialize, Deserialize)]
struct Envelope<R> {
    format: u32,
    /// What the user had allowed files to read, which the work may need.
    #[serde(default)]
    allowed: Vec<PathBuf>,
    #[serde(flatten)]
    record: R,
}

/// A journal's file, and the lock that makes it this run's.
struct LockedFile {
    path: PathBuf,
    _lock: File,
}

/// A journal that no running studio owns.
pub(super) struct Orphan<R> {
    pub record: R,
    pub age: Duration,
    allowed: Vec<PathBuf>,
    claim: LockedFile,
}

/// Of one kind of work.
pub(super) struct Journal<R> {
    folder: PathBuf,
    /// Made when there is first something to keep.
    own: Option<LockedFile>,
    /// Newest last.
    orphans: Vec<Orphan<R>>,
    /// The orphan that is being restored. Its file stays until this journal holds its work.
    adopted: Option<LockedFile>,
    writer: Option<JoinHandle<Result<()>>>,
    has_failed: bool,
    access: Access,
    warning: Option<String>,
}

impl<R: Recoverable> Journal<R> {
    pub fn open(folder: PathBuf, access: &Access) -> Self {
        let paths = std::fs::read_dir(&folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let locks = paths.filter(|path| file::extension(path) == "lock");
        let mut orphans: Vec<Orphan<R>> =
            locks.filter_map(|lock| orphan(lock.with_extension("json"))).collect();
        orphans.sort_by_key(|orphan| std::cmp::Reverse(orphan.age));
        let access = access.clone();
        Self {
            folder,
            access,
            own: None,
            orphans,
            adopted: None,
            writer: None,
            has_failed: false,
            warning: None,
        }
    }

    pub fn is_writing(&self) -> bool {
        self.writer.as_ref().is_some_and(|writer| !writer.is_finished())
    }

    /// Replaces the record with the one that `make` gives, on another thread.
    pub fn write(&mut self, make: impl FnOnce() -> Result<R> + Send + 'static) {
        self.wait();
        let own = self.own.take().map_or_else(|| LockedFile::new(&self.folder), Ok);
        let path = own.map(|own| self.own.insert(own).path.clone());
        let allowed = self.access.places();
        self.writer = Some(std::thread::spawn(move || {
            let entry = Envelope { format: FORMAT, record: make()?, allowed };
            let json = serde_json::to_vec(&entry)
                .map_err(|error| Error::new(error.to_string(), "save your work"))?;
            store::write_back(&path?, &json)
        }));
    }

    /// For work that has been saved, or given up.
    pub fn clear(&mut self) {
        self.wait();
        self.own.take().inspect(|own| own.remove());
    }

    /// Until what was last given is on the disk. Says whether there is a record there.
    pub fn wait(&mut self) -> bool {
        if let Some(Ok(result)) = self.writer.take().map(JoinHandle::join) {
            let had_failed = std::mem::replace(&mut self.has_failed, result.is_err());
            let warning =
                |error: Error| format!("Unsaved work is not kept for recovery: {}", error.summary());
            self.warning = result.err().filter(|_| !had_failed).map(warning).or(self.warning.take());
        }
        self.own.is_some() && !self.has_failed
    }

    /// Why work is not being kept, once for each run of failures.
    pub fn take_warning(&mut self) -> Option<String> {
        if !self.is_writing() {
            self.wait();
        }
        self.warning.take()
    }

    /// The newest work that a crash has left.
    pub fn offer(&self) -> Option<&Orphan<R>> {
        self.orphans.last()
    }

    /// Takes up the offer. Any older ones wait for the next start.
    pub fn adopt(&mut self) -> Option<R> {
        let Orphan { record, allowed, claim, .. } = std::mem::take(&mut self.orphans).pop()?;
        self.access.allow(allowed);
        self.adopted = Some(claim);
        Some(record)
    }

    /// Lets the adopted journal go. Call it once the restored work has been given to this one.
    pub fn finish_adoption(&mut self) {
        self.wait();
        self.adopted.take_if(|_| !self.has_failed).inspect(|claim| claim.remove());
    }

    /// Passes the offer over: for good, or until the next start.
    pub fn decline(&mut self, is_for_good: bool) {
        self.orphans.pop().filter(|_| is_for_good).inspect(|orphan| orphan.claim.remove());
    }
}

impl<R> Drop for Journal<R> {
    /// The lock must outlast the writing.
    fn drop(&mut self) {
        drop(self.writer.take().map(JoinHandle::join));
    }
}

impl LockedFile {
    fn new(folder: &Path) -> Result<Self> {
        store::make_folder(folder)?;
        let claim = || {
            // It is locked before it gets its name, or another studio that starts now might sweep it away.
            let lock = tempfile::Builder::new().prefix("run-").tempfile_in(folder)?;
            lock.as_file().lock()?;
            let path = lock.path().with_extension("json");
            Ok(Self { _lock: lock.persist(path.with_extension("lock"))?, path })
        };
        claim().map_err(|error| {
            Error::io("it cannot be written", error, "check its permissions").in_file(folder)
        })
    }

    /// What cannot be removed is only offered once more.
    fn remove(&self) {
        let _ = std::fs::remove_file(&self.path);
        let _ = std::fs::remove_file(self.path.with_extension("lock"));
    }
}

/// A text file for a record. One in UTF-8 comes back byte for byte, so that it does not count as changed.
pub(super) fn text_of(bytes: &[u8]) -> Option<String> {
    String::from_utf8(bytes.to_vec()).ok().or_else(|| Some(file::text(bytes).ok()?.into_owned()))
}

fn orphan<R: DeserializeOwned>(path: PathBuf) -> Option<Orphan<R>> {
    let _lock = File::options().write(true).open(path.with_extension("lock")).ok()?;
    _lock.try_lock().ok()?;
    let claim = LockedFile { path, _lock };
    if !claim.path.exists() {
        claim.remove();
    }
    // One of another version is left for that version.
    let Envelope { format, allowed, record } = serde_json::from_slice(&file::read(&claim.path).ok()?).ok()?;
    let age = std::fs::metadata(&claim.path).ok()?.modified().ok()?.elapsed().unwrap_or_default();
    (format == FORMAT).then_some(Orphan { record, age, allowed, claim })
}
