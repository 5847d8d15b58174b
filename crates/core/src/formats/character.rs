//! The front door for characters: which reader a path needs.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::{body, builtin, file, garment, gltf, makehuman, sidecar, slots};
use crate::body::{Character, CharacterData};
use crate::{Access, Error, Result, contact};

impl Character {
    /// Reads a glTF, GLB, VRM or FBX file, or MakeHuman's data folder, zip or wheel, and places the slots.
    /// A `NAME.character.toml` beside the file gives it sliders, presets and a wardrobe, and a
    /// `NAME.slots.toml` moves and adds slots.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_with(path.as_ref(), &Access::default())
    }

    pub fn load_with(path: &Path, access: &Access) -> Result<Self> {
        let (character, edits) = (with_standard_slots(path, access)?, slots::beside(path));
        if edits.is_file() { character.with_slots(edits) } else { Ok(character) }
    }
}

/// A character as it is without the slots file beside it.
pub fn with_standard_slots(path: &Path, access: &Access) -> Result<Character> {
    let complete = |mut data| {
        crate::body::generate::sliders(&mut data);
        contact::character(data)
    };
    read(path, access).and_then(complete).map_err(|error| error.in_file(path))
}

/// One of the cast by its bare name, or else a file or folder. `./child` reaches a folder of that name.
pub fn find(given: &Path, access: &Access) -> Result<Character> {
    match given.to_str() {
        Some(name) if is_cast(given) => contact::character(built_in(name, access)?),
        Some(name) if !body::is_path(name) && !given.exists() => {
            let cast = builtin::character_names().join(", ");
            let cause = format!("there is no such file, folder or built-in character as `{name}`");
            Err(Error::not_found(cause, format!("check the path and its spelling, or choose one of {cast}")))
        }
        _ => Character::load_with(given, access),
    }
}

pub fn is_cast(given: &Path) -> bool {
    builtin::character_names().iter().any(|name| given.as_os_str().eq_ignore_ascii_case(name))
}

fn read(path: &Path, access: &Access) -> Result<CharacterData> {
    if makehuman::is_source(path) {
        return makehuman::load(path, access);
    }
    let model = Some(path).filter(|path| !sidecar::is_sidecar(path));
    let notes = model.map_or_else(|| path.to_owned(), sidecar::beside);
    if notes.is_file() {
        return sidecar::complete(&notes, &file::read(&notes)?, model, access);
    }
    let bytes = file::read(path)?;
    if !gltf::is_model(path, &bytes) {
        return Err(Error::unsupported(
            "this is not a character",
            "name a glTF, GLB, VRM or FBX file, or MakeHuman's data folder, zip or wheel",
        ));
    }
    let mut data = gltf::Document::parse(path, &bytes, &access.files_beside(path))?.character()?;
    data.access = access.clone();
    garment::offer(&mut data, BTreeMap::new(), Arc::new(file::read));
    Ok(data)
}

/// One of the cast, before its slots are placed. `access` is for the garment files that it may be given.
pub(crate) fn built_in(name: &str, access: &Access) -> Result<CharacterData> {
    let path = sidecar::beside(&builtin::find("cast", "character", name)?);
    sidecar::load(&path, Arc::new(builtin::read), access)
}
