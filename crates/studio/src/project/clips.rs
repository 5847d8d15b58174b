//! The project's clips, and what is known of each. All reading and measuring happens beside the interface.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use akimbo_core::audit::Finding;
use akimbo_core::formats::scene::SceneFile;
use akimbo_core::formats::source::{self, Source};
use akimbo_core::formats::{builtin, markup};
use akimbo_core::{Access, Body, Result};

use super::check::{self, CheckTask, ClipInfo, Report};
use crate::document::{Stamp, Takes, stamp};
use crate::{Job, Studio};

/// How often the folders and files are looked at while the list is shown.
const RESCAN: Duration = Duration::from_secs(2);

/// The worst that is known of a clip comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Status {
    Unreadable,
    Stale,
    Faulty,
    Unchecked,
    Clean,
}

pub(super) struct Row {
    pub source: Source,
    /// Its way from the project's entry, and its take.
    pub name: String,
    /// Of the clip and of its markup file, or of all that a scene is made from.
    stamps: Vec<Stamp>,
    /// Markup that is being edited, which counts in place of the file.
    pub unsaved: Option<Takes>,
    pub info: Option<Result<ClipInfo>>,
    /// For each test body, or each actor of a scene.
    pub findings: Option<Vec<Vec<Finding>>>,
}

impl Row {
    pub fn status(&self) -> Status {
        match (&self.info, &self.findings) {
            (Some(Err(_)), _) => Status::Unreadable,
            (Some(Ok(info)), _) if info.is_stale => Status::Stale,
            (_, None) => Status::Unchecked,
            _ if self.faults() > 0 => Status::Faulty,
            _ => Status::Clean,
        }
    }

    pub fn faults(&self) -> usize {
        self.findings.iter().flatten().flatten().filter(|finding| finding.kind.is_fault()).count()
    }

    pub fn warnings(&self) -> usize {
        self.findings.iter().flatten().flatten().count() - self.faults()
    }

    pub fn lacks_markup(&self) -> bool {
        matches!(&self.info, Some(Ok(info)) if !info.has_markup)
    }

    pub fn duration(&self) -> Option<f32> {
        Some(self.info.as_ref()?.as_ref().ok()?.duration)
    }
}

/// Each with the place of its row.
type Reports = Receiver<(usize, Report)>;

struct Listing {
    rows: Vec<Row>,
    /// Every folder and file whose change would change the rows.
    watched: Arc<Vec<(PathBuf, Stamp)>>,
}

#[derive(Default)]
pub(super) struct ClipList {
    pub rows: Vec<Row>,
    /// Whether the user has stopped the checking.
    pub is_paused: bool,
    entries: Option<Vec<String>>,
    watched: Arc<Vec<(PathBuf, Stamp)>>,
    listing: Option<Job<Option<Listing>>>,
    listed_at: Option<Instant>,
    bodies: Vec<Body>,
    revision: u64,
    checking: Option<(Job<()>, Reports)>,
}

impl ClipList {
    /// Once a frame, while the list is shown.
    pub fn update(&mut self, studio: &mut Studio) {
        self.relist(studio);
        self.receive();
        let document = &studio.document;
        let bodies = || document.bodies().iter().map(|test| &test.body);
        if !bodies().map(Body::identity).eq(self.bodies.iter().map(Body::identity)) {
            (self.bodies, self.checking) = (bodies().cloned().collect(), None);
            for row in &mut self.rows {
                // What could not be played may play on another character, or with other slots.
                (row.info, row.findings) = (row.info.take().filter(Result::is_ok), None);
            }
        }
        if std::mem::replace(&mut self.revision, document.revision()) != document.revision() {
            for row in &mut self.rows {
                let unsaved = document.unsaved_markup(&row.source.clip);
                if unsaved != row.unsaved.as_ref() {
                    (row.unsaved, row.info, row.findings, self.checking) =
                        (unsaved.cloned(), None, None, None);
                }
            }
        }
        if self.checking.is_none() && !self.is_paused {
            self.check(studio);
        }
    }

    pub fn is_listed(&self) -> bool {
        self.listed_at.is_some()
    }

    fn relist(&mut self, studio: &mut Studio) {
        let entries = studio.document.clip_entries();
        if self.entries.as_deref() != Some(entries) {
            (self.entries, self.watched, self.listing, self.listed_at) =
                (Some(entries.to_vec()), Arc::default(), None, None);
        }
        if let Some(result) =
            self.listing.as_ref().and_then(|job| job.take().or(job.is_cancelled().then_some(None)))
        {
            (self.listing, self.listed_at) = (None, Some(Instant::now()));
            if let Some(listing) = result {
                self.adopt(listing);
            }
        }
        if self.listing.is_none() && self.listed_at.is_none_or(|time| time.elapsed() > RESCAN) {
            let (entries, watched) = (entries.to_vec(), Arc::clone(&self.watched));
            let (is_first, access) = (self.listed_at.is_none(), studio.document.access().clone());
            self.listing = Some(studio.jobs.start("Listing the clips", move |_| {
                (is_first || watched.iter().any(|(path, known)| stamp(path) != *known))
                    .then(|| list(&entries, &access))
            }));
        }
    }

    /// What is known of a clip stays while its files do.
    fn adopt(&mut self, listing: Listing) {
        let mut old: HashMap<String, Row> = self.rows.drain(..).map(|row| (row.source.name(), row)).collect();
        let keep = |new: Row| match old.remove(&new.source.name()) {
            Some(old) if old.stamps == new.stamps && old.source == new.source => {
                Row { name: new.name, ..old }
            }
            _ => new,
        };
        (self.rows, self.watched) = (listing.rows.into_iter().map(keep).collect(), listing.watched);
        (self.checking, self.revision) = (None, u64::MAX);
    }

    fn receive(&mut self) {
        let Some((job, reports)) = &self.checking else { return };
        let is_done = job.take().is_some();
        for (index, report) in reports.try_iter() {
            match report {
                Report::ClipInfo(info) => self.rows[index].info = Some(info),
                Report::Findings(findings) => self.rows[index].findings = Some(findings),
            }
        }
        self.is_paused = job.is_cancelled();
        if is_done || self.is_paused {
            self.checking = None;
        }
    }

    fn check(&mut self, studio: &mut Studio) {
        let open = self.rows.iter().enumerate();
        let open = open.filter(|(_, row)| row.findings.is_none() && row.status() != Status::Unreadable);
        let task = |(index, row): (usize, &Row)| CheckTask {
            index,
            source: row.source.clone(),
            unsaved: row.unsaved.clone(),
            needs_info: row.info.is_none(),
        };
        let mut tasks: Vec<CheckTask> = open.map(task).collect();
        if tasks.is_empty() {
            return;
        }
        tasks.sort_by_key(|task| task.source != *studio.document.source());
        let (neutral, bodies) = (studio.document.neutral().clone(), self.bodies.clone());
        let (cache, (sender, reports)) = (studio.cache.clone(), channel());
        let label = match tasks.len() {
            1 => "Checking a clip".into(),
            count => format!("Checking {count} clips"),
        };
        let job = studio
            .jobs
            .start(label, move |progress| check::run(&tasks, &neutral, &bodies, cache, progress, &sender));
        self.checking = Some((job, reports));
    }
}

/// A project that names no clips shows the built-in ones.
fn list(entries: &[String], access: &Access) -> Listing {
    let given: Vec<PathBuf> = entries.iter().map(PathBuf::from).collect();
    let mut watched = Vec::new();
    given.iter().for_each(|entry| watch_folders(entry, &mut watched));
    let built_in = if entries.is_empty() { builtin::clip_names() } else { Vec::new() };
    let row = |source: Source| {
        let scene = source.is_scene().then(|| SceneFile::find(&source.clip, access).ok()).flatten();
        let own = source.file().into_iter().flat_map(|clip| [clip.to_owned(), markup::beside(clip)]);
        let files = scene
            .as_ref()
            .map_or_else(|| own.map(|path| (path.clone(), stamp(&path))).collect(), crate::scene::stamps);
        let stamps = files.iter().map(|(_, stamp)| *stamp).collect();
        watched.extend(files);
        let inside = given.iter().find_map(|entry| source.clip.strip_prefix(entry).ok());
        let way = inside.filter(|way| way.file_name().is_some()).or(source.clip.file_name().map(Path::new));
        let take = source.take.as_ref().map(|take| format!("  ›  {take}")).unwrap_or_default();
        let name = format!("{}{take}", way.unwrap_or(&source.clip).display());
        Row { source, name, stamps, unsaved: None, info: None, findings: None }
    };
    let rows = source::list(&given, &built_in, None, access).into_iter().map(row).collect();
    Listing { rows, watched: Arc::new(watched) }
}

/// A folder's stamp changes when a file comes or goes. Links are not followed, as they may lead in a circle.
fn watch_folders(folder: &Path, watched: &mut Vec<(PathBuf, Stamp)>) {
    watched.push((folder.to_owned(), stamp(folder)));
    for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_type().is_ok_and(|kind| kind.is_dir())
            && !entry.file_name().as_encoded_bytes().starts_with(b".")
        {
            watch_folders(&entry.path(), watched);
        }
    }
}
