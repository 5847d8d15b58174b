//! What is open, and the changes that can be made to it. Each change gives back the one that undoes it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use akimbo_core::contact::Anchor;
use akimbo_core::formats::markup::entry_name;
use akimbo_core::formats::project::Project;
use akimbo_core::formats::source::Source;
use akimbo_core::formats::{body, file, slots};
use akimbo_core::{Animation, Body, Character, Markup, Result, Shape};

use super::part::{Content, Part, PartFile, Stamp, Takes};

/// Stays a test body's own through every edit and every change of order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct BodyId(usize);

#[derive(Debug, Clone)]
pub(crate) struct TestBody {
    pub id: BodyId,
    pub name: String,
    pub body: Body,
    /// The preset or the `random:SEED` that it started as.
    pub(super) origin: Option<String>,
}

/// The markup of one clip file. It stays when another clip is opened, and so do its unsaved edits.
#[derive(Debug, Clone)]
pub(super) struct ClipMarkup {
    /// A path, or a built-in clip's name.
    pub clip: PathBuf,
    pub takes: Takes,
}

#[derive(Debug, Clone)]
pub(super) struct OpenTake {
    pub source: Source,
    /// Whether its file holds no other.
    pub is_lone: bool,
    pub stamp: Stamp,
    pub proposal: Markup,
}

#[derive(Debug, Clone)]
pub(super) struct Work {
    pub character_source: String,
    pub character: Character,
    /// The files that the character and the garments in use were read from.
    pub character_files: BTreeMap<PathBuf, Stamp>,
    pub neutral: Body,
    pub bodies: Vec<TestBody>,
    /// Those that have been removed, until an undo brings them back.
    pub removed: Vec<TestBody>,
    pub selected: BodyId,
    pub clips: Vec<String>,
    pub markups: Vec<ClipMarkup>,
    pub take: OpenTake,
    pub animation: Animation,
    pub files: BTreeMap<Part, PartFile>,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Change {
    Markup(usize, Takes),
    Slots(akimbo_core::body::SlotEdits),
    Shape(BodyId, Shape),
    Name(BodyId, String),
    Lineup(Vec<BodyId>),
    Clips(Vec<String>),
}

impl Work {
    /// With no test bodies yet, no markup and no files.
    pub fn new(character_source: String, take: OpenTake, animation: Animation) -> Result<Self> {
        let character = animation.character().clone();
        Ok(Self {
            character_source,
            character_files: BTreeMap::new(),
            neutral: Body::new(&character, &Shape::default())?,
            character,
            bodies: Vec::new(),
            removed: Vec::new(),
            selected: BodyId(0),
            clips: Vec::new(),
            markups: Vec::new(),
            take,
            animation,
            files: BTreeMap::new(),
        })
    }

    /// Makes a change wholly or not at all, and returns its opposite.
    pub fn apply(&mut self, change: Change) -> Result<Change> {
        use std::mem::replace;
        Ok(match change {
            Change::Markup(index, takes) => {
                let old = replace(&mut self.markups[index].takes, takes);
                self.update_animation()?;
                Change::Markup(index, old)
            }
            Change::Slots(edits) => {
                let old = self.character.slot_edits().clone();
                self.set_character(self.character.with_slot_edits(&edits)?)?;
                Change::Slots(old)
            }
            Change::Shape(id, shape) => {
                let body = Body::new(&self.character, &shape)?;
                Change::Shape(id, replace(&mut self.body_mut(id).body, body).shape().clone())
            }
            Change::Name(id, name) => Change::Name(id, replace(&mut self.body_mut(id).name, name)),
            Change::Lineup(ids) => {
                let old = self.lineup();
                let bodies = ids.iter().map(|&id| self.rebuilt(self.body(id), &self.character));
                let bodies = bodies.collect::<Result<_>>()?;
                self.removed.extend(replace(&mut self.bodies, bodies));
                self.removed.retain(|body| !ids.contains(&body.id));
                Change::Lineup(old)
            }
            Change::Clips(clips) => Change::Clips(replace(&mut self.clips, clips)),
        })
    }

    /// Puts the bodies and the open take on the character that the open take was retargeted for, or on that
    /// one with other slots.
    pub fn set_character(&mut self, character: Character) -> Result<()> {
        let bodies = self.bodies.iter().map(|body| self.rebuilt(body, &character)).collect::<Result<_>>()?;
        self.neutral = Body::new(&character, &Shape::default())?;
        (self.bodies, self.character) = (bodies, character);
        self.update_animation()
    }

    fn rebuilt(&self, test: &TestBody, character: &Character) -> Result<TestBody> {
        let is_current = test.body.character().is(character);
        let body = if is_current { test.body.clone() } else { Body::new(character, test.body.shape())? };
        Ok(TestBody { body, ..test.clone() })
    }

    /// Brings the animation up to date with the markup and the slots.
    pub fn update_animation(&mut self) -> Result<()> {
        let markup = match self.markup() {
            Some(markup) => playable(markup, &self.character),
            None => {
                self.take.proposal = self.animation.remarked(&self.character, Markup::default())?.proposal();
                self.take.proposal.clone()
            }
        };
        if markup != *self.animation.markup() || !self.character.is(self.animation.character()) {
            self.animation = self.animation.remarked(&self.character, markup)?;
        }
        Ok(())
    }

    pub fn markup_index(&self, clip: &Path) -> Option<usize> {
        self.markups.iter().position(|markup| markup.clip == clip)
    }

    /// The index of the open take's markup file, and its name there.
    pub fn entry(&self) -> Option<(usize, &str)> {
        let index = self.markup_index(&self.take.source.clip)?;
        Some((index, entry_name(&self.markups[index].takes, self.animation.clip().name(), self.take.is_lone)))
    }

    pub fn markup(&self) -> Option<&Markup> {
        self.entry().and_then(|(index, name)| self.markups[index].takes.get(name))
    }

    pub fn lineup(&self) -> Vec<BodyId> {
        self.bodies.iter().map(|body| body.id).collect()
    }

    pub fn body(&self, id: BodyId) -> &TestBody {
        let mut all = self.bodies.iter().chain(&self.removed);
        all.find(|body| body.id == id).expect("a body is never forgotten")
    }

    pub fn body_mut(&mut self, id: BodyId) -> &mut TestBody {
        let mut all = self.bodies.iter_mut().chain(&mut self.removed);
        all.find(|body| body.id == id).expect("a body is never forgotten")
    }

    /// Makes a body that is not yet in the line-up.
    pub fn new_body(
        &mut self,
        name: String,
        origin: Option<String>,
        shape: &Shape,
        kept: PartFile,
    ) -> Result<BodyId> {
        let id = BodyId(self.bodies.len() + self.removed.len());
        self.removed.push(TestBody { id, name, origin, body: Body::new(&self.character, shape)? });
        self.files.insert(Part::Body(id), kept);
        Ok(id)
    }

    /// The body that a project's entry names: one that is known already, or else a new one, not yet in the line-up.
    pub fn find_body(&mut self, entry: &str) -> Result<BodyId> {
        if let Some(known) = self.bodies.iter().chain(&self.removed).find(|body| self.entry_of(body) == entry)
        {
            return Ok(known.id);
        }
        if !body::is_path(entry) {
            let shape = body::find(&self.character, entry)?;
            let kept = PartFile::without_file(Content::Body(shape.clone()));
            return self.new_body(entry.to_owned(), Some(entry.to_owned()), &shape, kept);
        }
        let kept = PartFile::read(Content::Body(Shape::default()), Path::new(entry), &self.character)?;
        let shape = if let Content::Body(shape) = &kept.saved { shape.clone() } else { Shape::default() };
        self.new_body(file::stem(Path::new(entry)), None, &shape, kept)
    }

    /// What a project file calls a body. It is empty for one that has yet to be saved.
    pub fn entry_of(&self, body: &TestBody) -> String {
        let path = self.path(Part::Body(body.id)).map(|path| path.to_string_lossy().into_owned());
        path.or(body.origin.clone()).unwrap_or_default()
    }

    pub fn path(&self, part: Part) -> Option<&Path> {
        self.files.get(&part)?.path.as_deref()
    }

    /// Those of removed bodies are left out.
    pub fn parts(&self) -> Vec<Part> {
        let is_live = |part: &Part| self.removed.iter().all(|body| *part != Part::Body(body.id));
        self.files.keys().copied().filter(is_live).collect()
    }

    pub fn content(&self, part: Part) -> Content {
        match part {
            Part::Markup(index) => Content::Markup(self.markups[index].takes.clone()),
            Part::Slots => Content::Slots(self.character.slot_edits().clone()),
            Part::Body(id) => Content::Body(self.body(id).body.shape().clone()),
            Part::Project => Content::Project(self.project()),
        }
    }

    pub fn project(&self) -> Project {
        let beside = slots::beside(Path::new(&self.character_source));
        Project {
            character: self.character_source.clone(),
            slots: self.path(Part::Slots).filter(|&path| path != beside).map(Path::to_owned),
            clips: self.clips.clone(),
            bodies: self.bodies.iter().map(|body| self.entry_of(body)).collect(),
        }
    }

    /// Whether a body goes by another name than that of its file or its preset.
    pub fn is_renamed(&self, id: BodyId) -> bool {
        let body = self.body(id);
        self.path(Part::Body(id)).map(file::stem).or(body.origin.clone()).as_ref() != Some(&body.name)
    }

    pub fn unsaved(&self) -> Vec<Part> {
        let is_unsaved = |part: &Part| {
            let kept = &self.files[part];
            let is_missing = kept.path.is_some() && kept.on_disk.is_none();
            match *part {
                Part::Markup(index) => {
                    !matches!(&kept.saved, Content::Markup(saved) if *saved == self.markups[index].takes)
                }
                // Trying clips and presets is no work that could be lost.
                Part::Project if kept.path.is_none() => false,
                Part::Body(id) if self.is_renamed(id) => true,
                Part::Body(_) | Part::Project if is_missing => true,
                _ => kept.saved != self.content(*part),
            }
        };
        self.parts().into_iter().filter(is_unsaved).collect()
    }
}

/// Without the spans whose slots the character lacks, as after a slot's removal.
fn playable(markup: &Markup, character: &Character) -> Markup {
    let mut markup = markup.clone();
    let is_lacking =
        |anchor: &Anchor| anchor.own_slot().is_some_and(|name| character.find_slot(name).is_none());
    markup.hands.iter_mut().for_each(|spans| spans.retain(|span| !is_lacking(&span.anchor)));
    markup
}
