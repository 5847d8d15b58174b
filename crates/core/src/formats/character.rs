//! The front door for characters: which reader a path needs.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::{body, builtin, file, garment, gltf, makehuman, sidecar, slots};
use crate::body::{Character, CharacterData};
use crate::{Error, Result, contact};

impl Character {
    /// Reads a glTF, GLB, VRM or FBX file, or MakeHuman's data folder, zip or wheel, and places the slots.
    /// A `NAME.character.toml` beside the file gives it sliders, presets and a wardrobe, and a
    /// `NAME.slots.toml` moves and adds slots.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let (character, edits) = (with_standard_slots(path)?, slots::beside(path));
        if edits.is_file() { character.with_slots(edits) } else { Ok(character) }
    }
}

/// A character as it is without the slots file beside it.
pub fn with_standard_slots(path: &Path) -> Result<Character> {
    let complete = |mut data| {
        crate::body::generate::sliders(&mut data);
        contact::character(data)
    };
    read(path).and_then(complete).map_err(|error| error.in_file(path))
}

/// One of the cast by its bare name, or else a file or folder. `./child` reaches a folder of that name.
pub fn find(given: &Path) -> Result<Character> {
    match given.to_str() {
        Some(name) if is_cast(given) => Character::built_in(name),
        Some(name) if !body::is_path(name) && !given.exists() => {
            let cast = builtin::character_names().join(", ");
            let cause = format!("there is no such file, folder or built-in character as `{name}`");
            Err(Error::not_found(cause, format!("check the path and its spelling, or choose one of {cast}")))
        }
        _ => Character::load(given),
    }
}

pub fn is_cast(given: &Path) -> bool {
    builtin::character_names().iter().any(|name| given.as_os_str().eq_ignore_ascii_case(name))
}

fn read(path: &Path) -> Result<CharacterData> {
    if makehuman::is_source(path) {
        return makehuman::load(path);
    }
    let model = Some(path).filter(|path| !sidecar::is_sidecar(path));
    let notes = model.map_or_else(|| path.to_owned(), sidecar::beside);
    if notes.is_file() {
        return sidecar::complete(&notes, &file::read(&notes)?, model);
    }
    let bytes = file::read(path)?;
    if !gltf::is_model(path, &bytes) {
        return Err(Error::unsupported(
            "this is not a character",
            "name a glTF, GLB, VRM or FBX file, or MakeHuman's data folder, zip or wheel",
        ));
    }
    let mut data = gltf::Document::parse(path, &bytes, &gltf::files_beside(path))?.character()?;
    garment::offer(&mut data, BTreeMap::new(), Arc::new(file::read));
    Ok(data)
}

/// A GLB of the built-in cast, by its path below `assets/`.
pub fn built_in(path: &Path) -> Result<CharacterData> {
    sidecar::load(&sidecar::beside(path), Arc::new(builtin::read))
}
