//! What can be asked of the loader, and how it tells what kind of file it has been given.

use std::path::{Path, PathBuf};

use akimbo_core::formats::source::{self, Source};
use akimbo_core::formats::{body, builtin, character, file, project, sidecar};
use akimbo_core::{Error, Result};

use super::load::{self, LoadedCharacter, LoadedTake};
use super::part::Part;
use super::recovery::DocumentRecord;
use super::work::Work;

#[derive(Debug, Clone)]
pub(super) enum Request {
    /// Of a kind that only a look inside can tell.
    File(PathBuf),
    Clip(Source),
    Character(PathBuf),
    /// The open character, whose files have changed.
    Reload,
    /// `None` starts an untitled one.
    Project(Option<PathBuf>),
    Recover(Box<DocumentRecord>),
}

#[expect(clippy::large_enum_variant, reason = "there is one for each file that is opened")]
pub(super) enum Loaded {
    Take(LoadedTake),
    /// A character with its presets, and the take that it plays.
    Character(Work),
    Reloaded(LoadedCharacter, LoadedTake),
    Project(Work),
    Recovered(Work),
    /// A project file, and what it names that is not read without the user's leave.
    Outside(PathBuf, Vec<PathBuf>),
    Folder(PathBuf, Source),
    /// A body, a slots file or a garment, which are quick to read.
    Small(PathBuf),
}

impl Request {
    pub fn load(self, work: &Work) -> Result<Loaded> {
        let access = work.character.access();
        Ok(match self {
            Self::File(path) => return load_file(&path, work),
            Self::Clip(source) => Loaded::Take(load::take(&source, &work.character)?),
            Self::Character(path) => {
                with_takes(load::character_and_slots(&path, None, access)?, &path, work)?
            }
            Self::Reload => {
                let (source, slots) = (work.character_source.as_ref(), work.path(Part::Slots));
                let standard = load::character_and_slots(source, slots, access)?;
                let take = load::first_take(std::slice::from_ref(&work.take.source), &standard.character)?;
                Loaded::Reloaded(standard, take)
            }
            Self::Project(Some(path)) => {
                let path = file::whole(&path);
                match project::Project::parse(&file::read_text(&path)?, &path, access)?.outside(&path, access)
                {
                    places if places.is_empty() => Loaded::Project(load::project(&path, access)?),
                    places => Loaded::Outside(path, places),
                }
            }
            Self::Project(None) => Loaded::Project(load::untitled(access)?),
            Self::Recover(record) => Loaded::Recovered(record.restore(access)?),
        })
    }
}

/// A character plays the open take, unless that is built in and its own file has takes.
fn with_takes(loaded: LoadedCharacter, path: &Path, work: &Work) -> Result<Loaded> {
    let mut sources = vec![work.take.source.clone()];
    sources.insert(usize::from(sources[0].file().is_some()), Source::new(path.to_owned(), false));
    let take = load::first_take(&sources, &loaded.character)?;
    Ok(Loaded::Character(load::work(loaded, take, &[])?))
}

fn load_file(path: &Path, work: &Work) -> Result<Loaded> {
    let access = work.character.access();
    let as_character = || Request::Character(path.to_owned()).load(work);
    let as_clip = |source: Source| Request::Clip(source).load(work);
    if !path.exists() && !body::is_path(&path.to_string_lossy()) {
        let is_cast = character::is_cast(path);
        return if is_cast { as_character() } else { as_clip(Source::new(path.into(), true)) };
    }
    if path.is_dir() {
        let sources = source::list(&[path.to_owned()], &[], None, access);
        if let Some(first) =
            sources.into_iter().filter(|source| source.clip != path).min_by_key(Source::is_scene)
        {
            return Ok(Loaded::Folder(path.into(), first));
        }
        let none = Error::new("this folder holds no clip and no character", "choose another");
        return as_character().map_err(|_| none.in_file(path));
    }
    file::open(path)?;
    match file::extension(path).as_str() {
        "toml" if project::is_project(path) => Request::Project(Some(path.into())).load(work),
        "toml" if is_kind(path, "character") => as_character(),
        "toml" if is_kind(path, "markup") || is_kind(path, "garment") => {
            load_file(&described_by(path)?, work)
        }
        "toml" | "mhclo" => Ok(Loaded::Small(file::whole(path))),
        "zip" | "whl" | "vrm" => as_character(),
        _ if path.with_extension("garment.toml").is_file() => Ok(Loaded::Small(file::whole(path))),
        _ if sidecar::beside(path).is_file() => as_character(),
        "glb" | "gltf" | "fbx" => {
            let source = Source::new(path.into(), false);
            if source.open(access)?.takes().is_empty() {
                return as_character();
            }
            // Takes that come with a mesh are for the user's own character, once there is one.
            let is_fresh =
                work.character_source == builtin::DEFAULT_CHARACTER && work.path(Part::Project).is_none();
            // A clip may carry a speck of a mesh, only to name its morph curves.
            let has_size = |loaded: &LoadedCharacter| {
                let vertices = loaded.character.data().meshes.iter().flat_map(|mesh| &mesh.positions);
                akimbo_render::Bounds::around(vertices.copied()).size().y > 0.1
            };
            let own = is_fresh.then(|| load::character_and_slots(path, None, access).ok()).flatten();
            let Some(loaded) = own.filter(has_size) else { return as_clip(source) };
            let take = load::take(&source, &loaded.character)?;
            Ok(Loaded::Character(load::work(loaded, take, &[])?))
        }
        _ => as_clip(Source::new(path.into(), false)),
    }
}

/// The clip or the model beside which this `NAME.KIND.toml` lies.
fn described_by(notes: &Path) -> Result<PathBuf> {
    let (notes, name) = (file::whole(notes), file::stem(file::stem(notes).as_ref()));
    let folder = notes.parent().and_then(|folder| std::fs::read_dir(folder).ok());
    let files = folder.into_iter().flatten().flatten().map(|entry| entry.path());
    let found =
        files.filter(|path| path.is_file() && file::stem(path) == name && file::extension(path) != "toml");
    found.min().ok_or_else(|| {
        Error::new(format!("no file named `{name}` lies beside it"), "put the two files in one folder")
            .in_file(notes)
    })
}

/// Whether a file is a `NAME.KIND.toml`.
pub(super) fn is_kind(path: &Path, kind: &str) -> bool {
    file::extension(path) == "toml" && file::extension(file::stem(path).as_ref()) == kind
}
