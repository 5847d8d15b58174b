//! Files that the caller holds in memory. Nothing here reads the disk.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::{bvh, clip, file, garment, gltf};
use crate::body::{CharacterData, generate};
use crate::{Character, Clip, Error, Markup, Result, contact};

impl Character {
    /// Reads a GLB, VRM or FBX file from memory, or a glTF file with its data embedded. `name`, such as
    /// `hero.glb`, is for messages. A texture in another file counts as missing.
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self> {
        let data = gltf::Document::parse(Path::new(name), bytes, &nothing_beside)?.character()?;
        complete(data).map_err(|error| error.in_file(name))
    }
}

/// Gives a bare character its sliders and slots, and lets it wear garment files.
pub(crate) fn complete(mut data: CharacterData) -> Result<Character> {
    garment::offer(&mut data, BTreeMap::new(), Arc::new(file::read));
    generate::sliders(&mut data);
    contact::character(data)
}

impl Clip {
    /// Reads one take of a BVH, GLB, VRMA or FBX file from memory, or of a glTF file with its data embedded;
    /// without a `take`, the first. `name`, such as `wave.bvh`, is for messages, and names a take that has no name.
    pub fn from_bytes(name: &str, bytes: &[u8], take: Option<&str>) -> Result<Self> {
        let (path, stem) = (Path::new(name), file::stem(name.as_ref()));
        let read = || match take.filter(|&take| take != stem) {
            _ if is_model(path, bytes) => gltf::Document::parse(path, bytes, &nothing_beside)?.clip(take),
            Some(other) => Err(Error::unknown("take", other, [stem.as_str()])),
            None => bvh::read(&file::text(bytes)?, &stem, &[]),
        };
        read().map_err(|error| error.in_file(name))
    }
}

/// The names of the takes that [`Clip::from_bytes`] can read.
pub fn takes_in(name: &str, bytes: &[u8]) -> Result<Vec<String>> {
    match is_model(name.as_ref(), bytes) {
        true => Ok(gltf::Document::parse(name.as_ref(), bytes, &nothing_beside)?.takes().to_vec()),
        false => Clip::from_bytes(name, bytes, None).map(|clip| vec![clip.name]),
    }
}

impl Markup {
    /// That which a take of a clip's file in memory has in its `extras`, if any.
    pub fn carried(name: &str, bytes: &[u8], take: &str) -> Result<Option<Self>> {
        match is_model(name.as_ref(), bytes) {
            true => Ok(gltf::Document::parse(name.as_ref(), bytes, &nothing_beside)?.markup()?.remove(take)),
            false => Ok(None),
        }
    }

    /// Reads one take's entry from a markup file in memory, or from the `extras` of a GLB. `name` is for messages.
    pub fn from_bytes(name: &str, bytes: &[u8], take: &str) -> Result<Self> {
        let path = Path::new(name);
        let mut takes = match is_model(path, bytes) {
            true => gltf::Document::parse(path, bytes, &nothing_beside)?.markup()?,
            false => clip::parse_markup(bytes, path)?,
        };
        takes
            .remove(take)
            .ok_or_else(|| Error::unknown("take", take, takes.keys().map(String::as_str)).in_file(path))
    }
}

fn is_model(path: &Path, bytes: &[u8]) -> bool {
    gltf::is_model(path, bytes) || bytes.trim_ascii_start().starts_with(b"{")
}

pub(crate) fn nothing_beside(name: &Path) -> Result<Vec<u8>> {
    Err(Error::not_found(
        format!("it needs the file `{}`, and was read from memory", name.display()),
        "export it as a GLB, or load it by its path",
    ))
}
