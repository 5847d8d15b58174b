//! The cast, its wardrobe, its clips and its scenes, embedded in the program and read like anyone's files.

use std::path::Path;

use super::clip::ClipFile;
use super::{character, scene};
use crate::body::Character;
use crate::contact::Markup;
use crate::motion::Clip;
use crate::{Access, Error, Result};

/// The character that commands use when they are given none.
pub const DEFAULT_CHARACTER: &str = "adult";

/// The files of one folder of `assets/`, by their paths within it.
fn files(folder: &Path) -> impl Iterator<Item = (&'static Path, &'static [u8])> + use<> {
    let found = akimbo_assets::CAST.iter().find(|(name, _)| folder == Path::new(name));
    found.into_iter().flat_map(|(_, folder)| folder.files()).map(|file| (file.path(), file.contents()))
}

/// A file by its path below `assets/`.
pub(super) fn read(path: &Path) -> Result<Vec<u8>> {
    let found =
        files(path.parent().unwrap_or(path)).find(|&(known, _)| known.file_name() == path.file_name());
    let absent = || {
        Error::not_found("there is no such built-in file", "build Akimbo with the `cast` feature")
            .in_file(path)
    };
    found.map(|(_, bytes)| bytes.to_vec()).ok_or_else(absent)
}

fn names(folder: &str) -> Vec<String> {
    let suffix = match folder {
        "cast" => ".character.toml",
        "scenes" => scene::SUFFIX,
        _ => ".glb",
    };
    let name = |path: &Path| Some(path.file_name()?.to_str()?.strip_suffix(suffix)?.to_owned());
    let mut names: Vec<String> = files(Path::new(folder)).filter_map(|(path, _)| name(path)).collect();
    names.sort();
    names
}

pub fn character_names() -> Vec<String> {
    names("cast")
}

pub fn clip_names() -> Vec<String> {
    names("clips")
}

pub fn scene_names() -> Vec<String> {
    names("scenes")
}

/// The models that a scene may name without a file.
pub fn model_names() -> Vec<String> {
    names("furniture")
}

pub(super) fn scene_bytes(name: &str) -> Result<Vec<u8>> {
    read(&Path::new("scenes").join(format!("{name}{}", scene::SUFFIX)))
}

/// A built-in clip's GLB.
pub fn clip_bytes(name: &str) -> Result<Vec<u8>> {
    read(&find("clips", "clip", name)?)
}

/// The path below `assets/` of the `kind` of thing, such as "clip", that has this name in `folder`.
pub(super) fn find(folder: &str, kind: &str, name: &str) -> Result<std::path::PathBuf> {
    let names = names(folder);
    let unknown = || Error::unknown(kind, name, names.iter().map(String::as_str));
    match names.iter().find(|known| known.eq_ignore_ascii_case(name)) {
        Some(known) => Ok(Path::new(folder).join(format!("{known}.glb"))),
        None if names.is_empty() => {
            Err(unknown().with_remedy("name a file, or build Akimbo with the `cast` feature"))
        }
        None => Err(unknown()),
    }
}

impl Character {
    /// One of the built-in cast: `adult` or `child`.
    pub fn built_in(name: &str) -> Result<Self> {
        crate::contact::character(character::built_in(name, &Access::default())?)
    }
}

impl Clip {
    /// One of the built-in clips, such as `hands-on-hips`. [`Markup::built_in`] gives its markup.
    pub fn built_in(name: &str) -> Result<Self> {
        ClipFile::built_in(name)?.clip(None)
    }
}

impl Markup {
    /// The markup of a built-in clip.
    pub fn built_in(name: &str) -> Result<Self> {
        let file = ClipFile::built_in(name)?;
        let absent = || {
            Error::not_found(
                format!("the clip `{name}` has no markup"),
                "play it without, and Akimbo proposes some",
            )
        };
        file.markup(&file.clip(None)?)?.ok_or_else(absent)
    }
}
