//! The parts of the work that each have a file, and what is known of that file.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use akimbo_core::body::SlotEdits;
use akimbo_core::formats::project::Project;
use akimbo_core::formats::{body, file, markup, slots};
use akimbo_core::{Character, Markup, Result, Shape};

use super::BodyId;

/// In the order of saving: the project names the others' files, so it is last.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Part {
    /// By its place among the work's `markups`.
    Markup(usize),
    Slots,
    Body(BodyId),
    Project,
}

/// One markup file's entries, by their takes' names.
pub type Takes = BTreeMap<String, Markup>;

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Content {
    Markup(Takes),
    Slots(SlotEdits),
    Body(Shape),
    Project(Project),
}

impl Content {
    /// Content of the same kind, from the file at `path`. A file that is missing has none, unless having no
    /// file is a way to say that there is no markup or that the slots are the standard ones.
    pub fn read(&self, bytes: Option<&[u8]>, path: &Path, character: &Character) -> Result<Option<Self>> {
        let read = || {
            Ok(Some(match (self, bytes.map(file::text).transpose()?) {
                (Self::Markup(_), None) => Self::Markup(Takes::new()),
                (Self::Slots(_), None) => Self::Slots(SlotEdits::default()),
                (_, None) => return Ok(None),
                (Self::Markup(_), Some(text)) => Self::Markup(markup::parse(&text)?),
                (Self::Slots(_), Some(text)) => {
                    Self::Slots(slots::apply(&text, character)?.slot_edits().clone())
                }
                (Self::Body(_), Some(text)) => {
                    let mut shape = body::parse_for(&text, path, character)?;
                    shape.wear.iter_mut().for_each(make_whole);
                    akimbo_core::Body::new(character, &shape)?;
                    Self::Body(shape)
                }
                (Self::Project(_), Some(text)) => {
                    Self::Project(settled(Project::parse(&text, path, character.access())?, character))
                }
            }))
        };
        read().map_err(|error: akimbo_core::Error| error.in_file(path))
    }

    /// As the file at `path`, laid out like `layout`.
    pub fn text(&self, layout: Option<&[u8]>, path: &Path, character: &Character) -> Result<String> {
        let access = character.access();
        match self {
            Self::Markup(takes) => markup::rewrite(layout, takes),
            Self::Slots(edits) => slots::rewrite(layout, &edits.raised(-character.data().lift)),
            Self::Body(shape) => {
                // The user has put these on, so the file may name them.
                access.allow(body::garment_files(shape));
                body::rewrite(layout, shape, path)
            }
            Self::Project(project) => {
                // A body that has no file yet has no entry.
                let bodies = project.bodies.iter().filter(|entry| !entry.is_empty()).cloned().collect();
                Project { bodies, ..project.clone() }.rewrite(layout, path, access)
            }
        }
    }

    /// This with the changes that `other` has made to `base`, wherever this has made none. The takes of a
    /// markup file count each by itself.
    pub fn merged(&self, other: &Self, base: &Self) -> Self {
        match (self, other, base) {
            (Self::Markup(own), Self::Markup(other), Self::Markup(base)) => {
                let names: BTreeSet<&String> = own.keys().chain(other.keys()).collect();
                let entry = |name: &String| {
                    let winner = if own.get(name) == base.get(name) { other } else { own };
                    Some((name.clone(), winner.get(name)?.clone()))
                };
                Self::Markup(names.into_iter().filter_map(entry).collect())
            }
            _ => if self == base { other } else { self }.clone(),
        }
    }
}

/// Turns an entry that is a path into its one spelling.
pub(super) fn make_whole(entry: &mut String) {
    if body::is_path(entry) {
        *entry = file::whole(Path::new(entry)).to_string_lossy().into_owned();
    }
}

/// A project as the work holds it: with whole paths, and with the presets if it names no bodies.
pub(super) fn settled(mut project: Project, character: &Character) -> Project {
    project.clips.iter_mut().chain(&mut project.bodies).chain([&mut project.character]).for_each(make_whole);
    project.slots = project.slots.as_deref().map(file::whole);
    if project.bodies.is_empty() {
        project.bodies = character.preset_names().map(str::to_owned).collect();
    }
    project
}

/// What tells that a file has changed without reading it. `None` for one that is missing.
pub(crate) type Stamp = Option<(SystemTime, u64)>;

pub(crate) fn stamp(path: &Path) -> Stamp {
    let facts = std::fs::metadata(path).ok()?;
    Some((facts.modified().ok()?, facts.len()))
}

/// A part's file.
#[derive(Debug, Clone)]
pub(super) struct PartFile {
    /// `None` for what is built in or new.
    pub path: Option<PathBuf>,
    /// What the part holds when there is nothing to save.
    pub saved: Content,
    /// The file as it was last read or written. One that is any different has been changed outside.
    pub on_disk: Option<Vec<u8>>,
    /// The file as the user last wrote it. Every save starts from this, so an undo brings comments back.
    pub layout: Option<Vec<u8>>,
    pub stamp: Stamp,
    pub conflict: Option<Conflict>,
}

/// A change from outside that has not been taken in.
#[derive(Debug, Clone)]
pub(super) struct Conflict {
    pub bytes: Option<Vec<u8>>,
    pub theirs: Result<Content>,
    /// Whether the user has put the question off. The next save asks again.
    pub is_deferred: bool,
}

impl PartFile {
    /// It has no stamp, so that any change since `bytes` were read will be seen.
    pub fn new(path: Option<PathBuf>, bytes: Option<Vec<u8>>, saved: Content) -> Self {
        Self { path, saved, on_disk: bytes.clone(), layout: bytes, stamp: None, conflict: None }
    }

    pub fn without_file(saved: Content) -> Self {
        Self::new(None, None, saved)
    }

    /// Reads the file at `path` as content of this `kind`.
    pub fn read(kind: Content, path: &Path, character: &Character) -> Result<Self> {
        // Taken first, so that a change during the reading is seen later.
        let stamp = stamp(path);
        let bytes = match kind {
            Content::Markup(_) | Content::Slots(_) => file::read_if_present(path)?,
            Content::Body(_) | Content::Project(_) => Some(file::read(path)?),
        };
        let saved = kind.read(bytes.as_deref(), path, character)?.unwrap_or(kind);
        Ok(Self { stamp, ..Self::new(Some(file::whole(path)), bytes, saved) })
    }

    /// Takes the file as it now is for the one that edits start from.
    pub fn rebase(&mut self, bytes: Option<Vec<u8>>, saved: Content) {
        (self.saved, self.conflict) = (saved, None);
        self.layout = bytes.clone().or(self.layout.take());
        self.on_disk = bytes;
    }

    /// Gives the part another file, whatever that holds now.
    pub fn move_to(&mut self, path: PathBuf) -> Result<()> {
        (self.stamp, self.on_disk, self.conflict) = (stamp(&path), file::read_if_present(&path)?, None);
        self.path = Some(path);
        Ok(())
    }
}
