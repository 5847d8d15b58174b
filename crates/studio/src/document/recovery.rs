//! The document's unsaved edits, as its journal keeps them.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use akimbo_core::formats::file;
use akimbo_core::formats::project::Project;
use akimbo_core::formats::source::Source;
use akimbo_core::{Access, Result, Shape};
use serde::{Deserialize, Serialize};

use super::part::{Content, Part, PartFile};
use super::work::{Change, Work};
use super::{Document, Notice, load};
use crate::journal::{self, Journal, Recoverable};

/// How much of a drag that goes on a crash may lose. Every finished edit is written at once.
const DURING_DRAGS: Duration = Duration::from_secs(1);

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct DocumentRecord {
    title: String,
    /// The parts that were unsaved, in the user's words.
    unsaved: Vec<String>,
    project: Project,
    project_file: PartRecord,
    slots: PartRecord,
    /// Each with its name, and the preset that it started as.
    bodies: Vec<(String, Option<String>, PartRecord)>,
    /// By the clip's path or name. Only what was unsaved.
    markup: Vec<(PathBuf, PartRecord)>,
    open: (PathBuf, Option<String>),
}

/// One part, as the texts of files at the root.
#[derive(Debug, Clone, Serialize, Deserialize)]
struct PartRecord {
    path: Option<PathBuf>,
    edited: String,
    saved: String,
    /// Its file, as it was when the edits started from it.
    on_disk: Option<String>,
    /// Where the texts stand. On Windows each drive has a root, and the next run may start on another.
    #[serde(default = "root")]
    root: PathBuf,
}

fn root() -> PathBuf {
    file::whole(Path::new("/draft.toml"))
}

impl PartRecord {
    fn new(work: &Work, part: Part) -> Result<Self> {
        let (kept, root) = (&work.files[&part], root());
        let text = |content: &Content| content.text(None, &root, &work.character);
        let on_disk = kept.on_disk.as_deref().and_then(journal::text_of);
        let (edited, saved) = (text(&work.content(part))?, text(&kept.saved)?);
        Ok(Self { path: kept.path.clone(), edited, saved, on_disk, root })
    }

    /// The edited content, and its file as it was.
    fn restore(&self, kind: Content, work: &Work) -> Result<(Content, PartFile)> {
        let read = |text: &String| kind.read(Some(text.as_bytes()), &self.root, &work.character);
        let [edited, saved] =
            [read(&self.edited)?, read(&self.saved)?].map(|read| read.unwrap_or(kind.clone()));
        let bytes = self.on_disk.clone().map(String::into_bytes);
        Ok((edited, PartFile::new(self.path.clone(), bytes, saved)))
    }
}

impl Recoverable for DocumentRecord {
    fn describe(&self) -> (String, &[String]) {
        (format!("worked on {}", self.title), &self.unsaved)
    }
}

impl DocumentRecord {
    fn new(document: &Document) -> Result<Self> {
        let work = &document.work;
        let body = |test: &super::TestBody| {
            Ok((test.name.clone(), test.origin.clone(), PartRecord::new(work, Part::Body(test.id))?))
        };
        let markup = document.unsaved.iter().filter_map(|&part| match part {
            Part::Markup(index) => {
                Some(PartRecord::new(work, part).map(|draft| (work.markups[index].clip.clone(), draft)))
            }
            _ => None,
        });
        Ok(Self {
            title: document.title(),
            unsaved: document.unsaved.iter().map(|&part| document.describe(part)).collect(),
            project: work.project(),
            project_file: PartRecord::new(work, Part::Project)?,
            slots: PartRecord::new(work, Part::Slots)?,
            bodies: work.bodies.iter().map(body).collect::<Result<_>>()?,
            markup: markup.collect::<Result<_>>()?,
            open: (work.take.source.clip.clone(), work.take.source.take.clone()),
        })
    }

    pub fn restore(&self, access: &Access) -> Result<Work> {
        let loaded = load::character_and_slots(self.project.character.as_ref(), None, access)?;
        let mut source = Source::new(self.open.0.clone(), !self.open.0.is_absolute());
        source.take.clone_from(&self.open.1);
        let take = load::first_take(&[source], &loaded.character)?;
        let mut work = load::work(loaded, take, &[])?;

        if let (Content::Slots(edits), kept) = self.slots.restore(work.content(Part::Slots), &work)? {
            work.apply(Change::Slots(edits))?;
            work.files.insert(Part::Slots, kept);
        }
        let mut lineup = Vec::new();
        for (name, origin, draft) in &self.bodies {
            if let (Content::Body(shape), kept) = draft.restore(Content::Body(Shape::default()), &work)? {
                lineup.push(work.new_body(name.clone(), origin.clone(), &shape, kept)?);
            }
        }
        work.selected = lineup.last().copied().unwrap_or(work.selected);
        work.apply(Change::Lineup(lineup))?;
        for (clip, draft) in &self.markup {
            if let (Content::Markup(takes), kept) =
                draft.restore(Content::Markup(Default::default()), &work)?
            {
                let index = work.add_markup(clip, kept.clone());
                work.files.insert(Part::Markup(index), kept);
                work.apply(Change::Markup(index, takes))?;
            }
        }
        work.clips.clone_from(&self.project.clips);
        let (_, kept) = self.project_file.restore(work.content(Part::Project), &work)?;
        work.files.insert(Part::Project, kept);
        Ok(work)
    }
}

impl Document {
    pub(super) fn keep_journal(&mut self, is_dragging: bool) {
        let Some(journal) = &mut self.journal else { return };
        self.notices.extend(journal.take_warning().map(Notice::Warning));
        let (revision, time) = self.journalled;
        if journal.is_writing() || revision == self.revision || is_dragging && time.elapsed() < DURING_DRAGS {
            return;
        }
        self.journalled = (self.revision, Instant::now());
        match (self.is_modified().then(|| DocumentRecord::new(self)), &mut self.journal) {
            (Some(record), Some(journal)) => journal.write(|| record),
            (None, Some(journal)) => journal.clear(),
            (_, None) => {}
        }
    }

    /// So that a crash from now on finds every edit. Says whether there is any to find.
    pub fn write_journal_now(&mut self) -> bool {
        self.journal.as_mut().map(Journal::wait);
        self.keep_journal(false);
        self.journal.as_mut().is_some_and(Journal::wait)
    }

    /// Whether it has a question for the user, or soon may have.
    pub fn is_asking(&self) -> bool {
        self.journal.as_ref().is_some_and(|journal| journal.offer().is_some())
            || self.pending.is_some()
            || self.busy().is_some()
            || self.conflict().is_some()
    }

    pub(super) fn finish_recovery(&mut self) {
        self.look_at_files(true);
        self.write_journal_now();
        self.journal.iter_mut().for_each(Journal::finish_adoption);
        self.notices.push(Notice::Info("Recovered the unsaved edits".to_owned()));
    }
}
