//! Reads characters, clips and projects. It takes a while, so it runs beside the interface and touches no
//! open work.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use akimbo_core::body::SlotEdits;
use akimbo_core::formats::clip::ClipFile;
use akimbo_core::formats::project::Project;
use akimbo_core::formats::source::{self, Source};
use akimbo_core::formats::{builtin, character, file, sidecar, slots};
use akimbo_core::{Access, Animation, Character, Error, Result};

use super::part::{self, Content, Part, PartFile, Stamp, Takes};
use super::work::{Change, ClipMarkup, OpenTake, Work};

/// What plays until the user opens a clip.
const FIRST_CLIP: &str = "hands-on-hips";
/// The body that is selected at first, where the character has it: it shows best what correction is for.
const FIRST_BODY: &str = "sumo";

/// A take, ready to be made the open one.
pub(super) struct LoadedTake {
    pub open: OpenTake,
    pub animation: Animation,
    pub markup: PartFile,
}

pub(super) fn take(source: &Source, character: &Character) -> Result<LoadedTake> {
    let stamp = source.file().and_then(part::stamp);
    let clips = source.open(character.access())?;
    let (clip, is_lone) = (clips.clip(source.take.as_deref())?, clips.takes().len() == 1);
    let animation = Animation::new(character, &clip, None).map_err(|error| error.in_file(clips.label()))?;
    let mut source = source.clone();
    source.take = (!is_lone).then(|| clip.name().to_owned());
    source.clip = source.file().map_or_else(|| clips.label().into(), file::whole);
    let open = OpenTake { source, is_lone, stamp, proposal: animation.markup().clone() };
    Ok(LoadedTake { markup: markup(&clips, character)?, open, animation })
}

/// The file of a clip's markup.
pub(super) fn markup(clips: &ClipFile, character: &Character) -> Result<PartFile> {
    if !clips.is_built_in() {
        return PartFile::read(Content::Markup(Takes::new()), &clips.markup_path(), character);
    }
    let clip = clips.clip(None)?;
    let takes = clips.markup(&clip)?.map(|markup| (clip.name().to_owned(), markup));
    Ok(PartFile::without_file(Content::Markup(takes.into_iter().collect())))
}

/// A character with the slots that its slots file gives it.
pub(super) struct LoadedCharacter {
    pub source: String,
    pub character: Character,
    pub slots: PartFile,
    pub files: BTreeMap<PathBuf, Stamp>,
}

/// `slots_file` takes the place of the one beside the character.
pub(super) fn character_and_slots(
    given: &Path,
    slots_file: Option<&Path>,
    access: &Access,
) -> Result<LoadedCharacter> {
    let path = (!character::is_cast(given)).then(|| file::whole(given));
    let files =
        path.iter().flat_map(|path| own_files(path)).map(|file| (file.clone(), part::stamp(&file))).collect();
    let (source, standard) = match &path {
        Some(path) if path.exists() => {
            (path.to_string_lossy().into_owned(), character::with_standard_slots(path, access)?)
        }
        _ => (given.to_string_lossy().to_lowercase(), character::find(given, access)?),
    };
    let none = Content::Slots(SlotEdits::default());
    let slots = match slots_file.map(Path::to_owned).or(path.as_deref().map(slots::beside)) {
        Some(path) => PartFile::read(none, &path, &standard)?,
        None => PartFile::without_file(none),
    };
    let character = match &slots.saved {
        Content::Slots(edits) if slots.on_disk.is_some() => standard.with_slot_edits(edits)?,
        _ => standard,
    };
    Ok(LoadedCharacter { source, character, slots, files })
}

/// The model and its `NAME.character.toml`, whichever of them `path` is. A folder is too much to watch.
fn own_files(path: &Path) -> Vec<PathBuf> {
    if file::extension(path) != "toml" {
        return [path.to_owned(), sidecar::beside(path)].into_iter().filter(|_| !path.is_dir()).collect();
    }
    let notes = file::read_text(path).ok().and_then(|text| text.parse::<toml_edit::DocumentMut>().ok());
    let model = notes.and_then(|notes| Some(file::named_by(path, notes.get("model")?.as_str()?)));
    model.into_iter().chain([path.to_owned()]).collect()
}

pub(super) fn untitled(access: &Access) -> Result<Work> {
    let loaded = character_and_slots(builtin::DEFAULT_CHARACTER.as_ref(), None, access)?;
    let take = first_take(&[], &loaded.character)?;
    work(loaded, take, &[])
}

pub(super) fn project(path: &Path, access: &Access) -> Result<Work> {
    let project = Project::load(path, access)?;
    project.slots.as_deref().map(file::open).transpose()?;
    let loaded = character_and_slots(project.character.as_ref(), project.slots.as_deref(), access)
        .map_err(|error| error.in_file(path))?;
    let project = part::settled(project, &loaded.character);
    let mut kept = PartFile::read(Content::Project(project.clone()), path, &loaded.character)?;
    let clips: Vec<PathBuf> = project.clips.iter().map(PathBuf::from).collect();
    let take = first_take(&source::list(&clips, &[], None, access), &loaded.character)?;
    let mut work = work(loaded, take, &project.bodies).map_err(|error| error.in_file(path))?;
    work.clips = project.clips;
    kept.saved = work.content(Part::Project);
    work.files.insert(Part::Project, kept);
    Ok(work)
}

/// The first of these that plays on the character, or else a built-in clip.
pub(super) fn first_take(sources: &[Source], character: &Character) -> Result<LoadedTake> {
    /// A project whose first clips all fail is better opened without one than slowly.
    const TRIES: usize = 5;
    if let Some(own) = sources
        .iter()
        .filter(|source| !source.is_scene())
        .take(TRIES)
        .find_map(|source| take(source, character).ok())
    {
        return Ok(own);
    }
    take(&Source::new(FIRST_CLIP.into(), true), character).or_else(|_| at_rest(character))
}

/// For a character on which no clip at hand plays, such as one that is no humanoid.
fn at_rest(character: &Character) -> Result<LoadedTake> {
    let clip = akimbo_core::Clip::at_rest("rest pose", character.skeleton().clone());
    let animation = Animation::new(character, &clip, None)?;
    let source = Source::new(clip.name().into(), true);
    let open = OpenTake { source, is_lone: true, stamp: None, proposal: animation.markup().clone() };
    Ok(LoadedTake { open, animation, markup: PartFile::without_file(Content::Markup(Takes::new())) })
}

/// An untitled project with these `bodies`, or else with the presets.
pub(super) fn work(loaded: LoadedCharacter, take: LoadedTake, bodies: &[String]) -> Result<Work> {
    let mut work = Work::new(loaded.source, take.open.clone(), take.animation.clone())?;
    work.character_files = loaded.files;
    work.files.insert(Part::Slots, loaded.slots);
    work.play(take)?;
    let presets: Vec<String> = work.character.preset_names().map(str::to_owned).collect();
    let lineup = work.lineup_of(if bodies.is_empty() { &presets } else { bodies })?;
    work.apply(Change::Lineup(lineup))?;
    let first = work.bodies.iter().find(|body| body.name == FIRST_BODY).or(work.bodies.last());
    work.selected = first.ok_or_else(|| Error::new("there is no body", "name one"))?.id;
    work.files.insert(Part::Project, PartFile::without_file(work.content(Part::Project)));
    Ok(work)
}

impl Work {
    /// Makes a take the open one. Markup that is open already stays as it is being edited.
    pub(super) fn play(&mut self, take: LoadedTake) -> Result<()> {
        self.add_markup(&take.open.source.clip, take.markup);
        (self.take, self.animation) = (take.open, take.animation);
        self.update_animation()
    }

    pub(super) fn add_markup(&mut self, clip: &Path, kept: PartFile) -> usize {
        self.markup_index(clip).unwrap_or_else(|| {
            let takes = if let Content::Markup(takes) = &kept.saved { takes.clone() } else { Takes::new() };
            self.files.insert(Part::Markup(self.markups.len()), kept);
            self.markups.push(ClipMarkup { clip: clip.to_owned(), takes });
            self.markups.len() - 1
        })
    }

    /// The bodies that a project's entries name, each once.
    pub(super) fn lineup_of(&mut self, entries: &[String]) -> Result<Vec<super::BodyId>> {
        let mut lineup = Vec::new();
        for entry in entries {
            let id = self.find_body(entry)?;
            lineup.extend((!lineup.contains(&id)).then_some(id));
        }
        Ok(lineup)
    }
}
