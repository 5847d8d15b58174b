//! Scene files: `NAME.scene.toml` names the actors and the objects of one world.

mod cut;
mod load;
mod read;
#[cfg(test)]
mod tests;
mod write;

use std::path::{Path, PathBuf};

use glam::Vec3;

pub use self::load::{ActorTake, LoadedScene};
use super::{body, builtin, character, file, sidecar, store};
use crate::{Error, Result};

const FORMAT: i64 = 1;
pub const SUFFIX: &str = ".scene.toml";
const DEFAULT_BODY: &str = "neutral";

/// What a scene file says. Each entry is a built-in name, or a path that leads from the working folder as on the
/// command line; [`body::is_path`] tells which.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct SceneFile {
    /// How messages name it: its path, or a built-in scene's name.
    pub label: String,
    pub actors: Vec<ActorEntry>,
    pub objects: Vec<ObjectEntry>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct ActorEntry {
    pub name: String,
    pub clip: String,
    /// Without one, the first.
    pub take: Option<String>,
    pub character: String,
    /// A preset, `random:SEED` or a body file.
    pub body: String,
    /// Besides what the body wears. `none` takes that off.
    pub wear: Vec<String>,
    /// Metres. With neither this nor `turn`, the actor keeps its clip's place in the world that the clips share.
    pub at: Option<Vec3>,
    /// Degrees about +Y.
    pub turn: Option<f32>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct ObjectEntry {
    pub name: String,
    pub model: String,
    /// Metres: where the model's own origin stands.
    pub at: Vec3,
    /// Degrees about +Y.
    pub turn: f32,
    pub scale: f32,
}

impl ActorEntry {
    /// On the neutral adult.
    pub fn new(name: &str, clip: &str) -> Self {
        Self {
            name: name.to_owned(),
            clip: clip.to_owned(),
            take: None,
            character: builtin::DEFAULT_CHARACTER.to_owned(),
            body: DEFAULT_BODY.to_owned(),
            wear: Vec::new(),
            at: None,
            turn: None,
        }
    }
}

impl ObjectEntry {
    /// As its file has it.
    pub fn new(name: &str, model: &str) -> Self {
        Self { name: name.to_owned(), model: model.to_owned(), at: Vec3::ZERO, turn: 0.0, scale: 1.0 }
    }
}

impl SceneFile {
    /// By its name: `scene.toml`, `NAME.scene.toml`, or that of a built-in scene which no file hides.
    pub fn is_scene(given: impl AsRef<Path>) -> bool {
        let given = given.as_ref();
        let name = given.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        format!(".{name}").ends_with(SUFFIX) || is_built_in(given)
    }

    /// Two captures that were made together, as the actors `a` and `b`.
    pub fn pair(clips: [impl AsRef<Path>; 2]) -> Self {
        let clips = clips.each_ref().map(AsRef::as_ref);
        let actor = |(name, clip): (&str, &Path)| ActorEntry::new(name, &as_given(&clip.to_string_lossy()));
        Self {
            label: clips.map(file::stem).join(" and "),
            actors: ["a", "b"].into_iter().zip(clips).map(actor).collect(),
            objects: Vec::new(),
        }
    }

    /// Its file's name without the folder and the suffix.
    pub fn name(&self) -> String {
        let name = Path::new(&self.label).file_name().unwrap_or_default().to_string_lossy();
        let end = name.len().saturating_sub(SUFFIX.len());
        match name.split_at_checked(end) {
            Some((stem, suffix)) if !stem.is_empty() && suffix.eq_ignore_ascii_case(SUFFIX) => {
                stem.to_owned()
            }
            _ if Self::is_scene(&*name) => file::stem(Path::new(&*name)),
            _ => name.into_owned(),
        }
    }

    /// Gives an actor another body: a preset, `random:SEED` or a body file. Or another character, by its name or its
    /// file, which starts from the neutral body with nothing of the old one's wardrobe.
    pub fn recast(&mut self, actor: &str, body: &str) -> Result<()> {
        let names = || self.actors.iter().map(|actor| actor.name.as_str());
        let index = names().position(|name| name == actor);
        let index = index.or_else(|| names().position(|name| name.eq_ignore_ascii_case(actor)));
        let index = index.ok_or_else(|| Error::unknown("actor", actor, names()).in_file(&self.label))?;
        let (actor, path) = (&mut self.actors[index], Path::new(body));
        let is_body_file = file::extension(path) == "toml" && !sidecar::is_sidecar(path);
        if character::is_cast(path) || body::is_path(body) && !is_body_file {
            if !actor.character.eq_ignore_ascii_case(body) {
                actor.wear.clear();
            }
            (actor.character, actor.body) = (body.to_owned(), DEFAULT_BODY.to_owned());
        } else {
            actor.body = body.to_owned();
        }
        Ok(())
    }

    /// The files and folders that it names.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let actors = self.actors.iter();
        let entries =
            actors.flat_map(|one| [&one.clip, &one.character, &one.body].into_iter().chain(&one.wear));
        let entries = entries.chain(self.objects.iter().map(|object| &object.model));
        entries.filter(|entry| body::is_path(entry)).map(Path::new)
    }

    /// From now on no output replaces one of its files, though they have not been read yet.
    pub fn protect(&self) {
        self.files().for_each(store::protect);
    }
}

fn is_built_in(given: &Path) -> bool {
    builtin::scene_names().iter().any(|name| given.as_os_str().eq_ignore_ascii_case(name)) && !given.is_file()
}

/// What a user gave, spelt as a path if it is a file.
fn as_given(given: &str) -> String {
    if Path::new(given).is_file() { as_path(given.as_ref()) } else { given.to_owned() }
}

/// A spelling that is no built-in name.
fn as_path(path: &Path) -> String {
    let way = path.components().collect::<PathBuf>().to_string_lossy().into_owned();
    if body::is_path(&way) { way } else { format!("./{way}") }
}
