//! Keeps unsaved edits in a journal outside the project, and offers those of a run that did not close.
//!
//! Each run holds a lock on a file beside its journal. A journal whose lock is free has lost its run.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::part::{Content, Kept, Part, stamp};
use super::request::Request;
use super::work::{Change, Work};
use super::{Document, Notice, load};
use crate::formats::project::Project;
use crate::formats::source::Source;
use crate::formats::{file, store};
use crate::{Error, Result, Shape};

const FORMAT: u32 = 1;
/// How much of a drag that goes on a crash may lose. Every finished edit is written at once.
const DURING_DRAGS: Duration = Duration::from_secs(1);

/// All that it takes to open the work again as it was.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Record {
    format: u32,
    pub title: String,
    /// The parts that were unsaved, in the user's words.
    pub unsaved: Vec<String>,
    project: Project,
    project_file: Draft,
    slots: Draft,
    /// Each with its name, and the preset that it started as.
    bodies: Vec<(String, Option<String>, Draft)>,
    /// By the clip's path or name. Only what was unsaved.
    markup: Vec<(PathBuf, Draft)>,
    open: (PathBuf, Option<String>),
}

/// One part, as the texts of files at the root.
#[derive(Debug, Clone, Serialize, Deserialize)]
struct Draft {
    path: Option<PathBuf>,
    edited: String,
    saved: String,
    /// Its file, as it was when the edits started from it.
    on_disk: Option<String>,
}

const ROOT: &str = "/draft.toml";

impl Draft {
    fn new(work: &Work, part: Part) -> Result<Self> {
        let (kept, text) = (&work.files[&part], |content: &Content| content.text(None, ROOT.as_ref()));
        let on_disk = kept.on_disk.as_ref().map(|bytes| String::from_utf8_lossy(bytes).into_owned());
        Ok(Self {
            path: kept.path.clone(),
            edited: text(&work.content(part))?,
            saved: text(&kept.saved)?,
            on_disk,
        })
    }

    /// The edited content, and a file that has no stamp, so that any change since will be seen.
    fn restore(&self, kind: Content, work: &Work) -> Result<(Content, Kept)> {
        let read = |text: &String| kind.read(Some(text.as_bytes()), ROOT.as_ref(), &work.character);
        let [edited, saved] =
            [read(&self.edited)?, read(&self.saved)?].map(|read| read.unwrap_or(kind.clone()));
        let bytes = self.on_disk.clone().map(String::into_bytes);
        Ok((
            edited,
            Kept { path: self.path.clone(), layout: bytes.clone(), on_disk: bytes, ..Kept::homeless(saved) },
        ))
    }
}

impl Record {
    fn new(document: &Document) -> Result<Self> {
        let work = &document.work;
        let body = |test: &super::TestBody| {
            Ok((test.name.clone(), test.origin.clone(), Draft::new(work, Part::Body(test.id))?))
        };
        let markup = document.unsaved.iter().filter_map(|&part| match part {
            Part::Markup(sheet) => {
                Some(Draft::new(work, part).map(|draft| (work.sheets[sheet].clip.clone(), draft)))
            }
            _ => None,
        });
        Ok(Self {
            format: FORMAT,
            title: document.title(),
            unsaved: document.unsaved.iter().map(|&part| document.describe(part)).collect(),
            project: work.project(),
            project_file: Draft::new(work, Part::Project)?,
            slots: Draft::new(work, Part::Slots)?,
            bodies: work.bodies.iter().map(body).collect::<Result<_>>()?,
            markup: markup.collect::<Result<_>>()?,
            open: (work.take.source.clip.clone(), work.take.source.take.clone()),
        })
    }

    pub fn restore(&self) -> Result<Work> {
        let cast = load::cast(self.project.character.as_ref(), None)?;
        let mut source = Source::new(self.open.0.clone(), !self.open.0.is_absolute());
        source.take.clone_from(&self.open.1);
        let take = load::first_take(&[source], &cast.character)?;
        let mut work = load::work(cast, take, &[])?;

        if let (Content::Slots(edits), kept) = self.slots.restore(work.content(Part::Slots), &work)? {
            work.apply(Change::Slots(edits))?;
            work.files.insert(Part::Slots, kept);
        }
        let mut lineup = Vec::new();
        for (name, origin, draft) in &self.bodies {
            if let (Content::Body(shape), kept) = draft.restore(Content::Body(Shape::default()), &work)? {
                lineup.push(work.bench(name.clone(), origin.clone(), &shape, kept)?);
            }
        }
        work.selected = lineup.last().copied().unwrap_or(work.selected);
        work.apply(Change::Lineup(lineup))?;
        for (clip, draft) in &self.markup {
            if let (Content::Markup(takes), kept) =
                draft.restore(Content::Markup(Default::default()), &work)?
            {
                let sheet = work.add_sheet(clip, kept.clone());
                work.files.insert(Part::Markup(sheet), kept);
                work.apply(Change::Markup(sheet, takes))?;
            }
        }
        work.clips.clone_from(&self.project.clips);
        let (_, kept) = self.project_file.restore(work.content(Part::Project), &work)?;
        work.files.insert(Part::Project, kept);
        Ok(work)
    }
}

/// A journal that no running studio owns.
pub(super) struct Orphan {
    pub record: Record,
    pub age: Duration,
    path: PathBuf,
    _lock: File,
}

pub(super) struct Journal {
    path: PathBuf,
    _lock: File,
    /// Newest last.
    orphans: Vec<Orphan>,
    /// The orphan that is being restored. Its file stays until this journal holds its edits.
    adopted: Option<Orphan>,
    /// The document's, as last written, and when that was.
    written: (u64, Instant),
    writer: Option<JoinHandle<Result<()>>>,
    has_failed: bool,
}

impl Journal {
    pub fn open(folder: &Path) -> Result<Self> {
        let open = || {
            std::fs::create_dir_all(folder)?;
            let paths: Vec<PathBuf> =
                std::fs::read_dir(folder)?.flatten().map(|entry| entry.path()).collect();
            let locks = paths.iter().filter(|path| file::extension(path) == "lock");
            let mut orphans: Vec<Orphan> =
                locks.filter_map(|lock| orphan(&lock.with_extension("json"))).collect();
            orphans.sort_by_key(|orphan| std::cmp::Reverse(orphan.age));
            // It is locked before it gets its name, or another studio that starts now might sweep it away.
            let lock = tempfile::Builder::new().prefix("run-").tempfile_in(folder)?;
            lock.as_file().lock()?;
            let path = lock.path().with_extension("json");
            let _lock = lock.persist(path.with_extension("lock"))?;
            Ok(Self {
                path,
                _lock,
                orphans,
                adopted: None,
                written: (0, Instant::now()),
                writer: None,
                has_failed: false,
            })
        };
        open().map_err(|error: std::io::Error| {
            Error::new(format!("edits cannot be kept for recovery: {error}"), "check its permissions")
                .in_file(folder)
        })
    }

    pub fn discard(mut self) {
        self.writer.take().map(JoinHandle::join);
        remove(&self.path);
    }
}

fn orphan(path: &Path) -> Option<Orphan> {
    let _lock = File::options().write(true).open(path.with_extension("lock")).ok()?;
    _lock.try_lock().ok()?;
    if !path.exists() {
        remove(path);
    }
    // One of another version is left for that version.
    let record: Record = serde_json::from_slice(&file::read(path).ok()?).ok()?;
    let age = stamp(path)?.0.elapsed().unwrap_or_default();
    (record.format == FORMAT).then(|| Orphan { record, age, path: path.to_owned(), _lock })
}

/// What cannot be removed is only offered once more.
fn remove(journal: &Path) {
    let _ = std::fs::remove_file(journal);
    let _ = std::fs::remove_file(journal.with_extension("lock"));
}

impl Document {
    pub(super) fn keep_journal(&mut self, is_dragging: bool) {
        let Some(journal) = &mut self.journal else { return };
        if journal.writer.as_ref().is_some_and(|writer| !writer.is_finished()) {
            return;
        }
        let (revision, time) = journal.written;
        self.wait_for_journal();
        if revision == self.revision || is_dragging && time.elapsed() < DURING_DRAGS {
            return;
        }
        let record = self.is_modified().then(|| Record::new(self));
        let Some(journal) = &mut self.journal else { return };
        let path = journal.path.clone();
        journal.written = (self.revision, Instant::now());
        journal.writer = Some(std::thread::spawn(move || {
            let Some(record) = record.transpose()? else {
                let _ = std::fs::remove_file(path);
                return Ok(());
            };
            let json = serde_json::to_vec(&record)
                .map_err(|error| Error::new(error.to_string(), "save your work"))?;
            store::write_back(&path, &json)
        }));
    }

    /// So that a crash during a save finds every edit.
    pub(super) fn write_journal_now(&mut self) {
        self.wait_for_journal();
        self.keep_journal(false);
        self.wait_for_journal();
    }

    fn wait_for_journal(&mut self) {
        let Some(journal) = &mut self.journal else { return };
        let Some(Ok(result)) = journal.writer.take().map(JoinHandle::join) else { return };
        let had_failed = std::mem::replace(&mut journal.has_failed, result.is_err());
        if let (Err(error), false) = (result, had_failed) {
            self.notices
                .push(Notice::Warning(format!("Edits are not kept for recovery: {}", error.summary())));
        }
    }

    /// The newest work that a crash has left.
    pub(super) fn recoverable(&self) -> Option<&Orphan> {
        self.journal.as_ref()?.orphans.last()
    }

    /// Any older ones wait for the next start.
    pub(super) fn recover(&mut self) {
        let Some(journal) = &mut self.journal else { return };
        journal.adopted = journal.orphans.pop();
        journal.orphans.clear();
        if let Some(record) = journal.adopted.as_ref().map(|orphan| Box::new(orphan.record.clone())) {
            self.request(Request::Recover(record));
        }
    }

    pub(super) fn finish_recovery(&mut self) {
        self.look_at_files(true);
        self.write_journal_now();
        let adopted =
            self.journal.as_mut().filter(|journal| !journal.has_failed).and_then(|own| own.adopted.take());
        if let Some(orphan) = adopted {
            remove(&orphan.path);
        }
        self.notices.push(Notice::Info("Recovered the unsaved edits".to_owned()));
    }

    /// Passes the offer over: for good, or until the next start.
    pub(super) fn decline_recovery(&mut self, is_for_good: bool) {
        let orphan = self.journal.as_mut().and_then(|journal| journal.orphans.pop());
        orphan.filter(|_| is_for_good).inspect(|orphan| remove(&orphan.path));
    }
}
