//! Saved games: a whole world as JSON, with content named rather than numbered, and a checksum.

use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::album;
use super::source::FORMAT;
use crate::formats::{file, store};
use crate::life::world::State;
use crate::life::{Catalogue, World};
use crate::{Error, Result};

#[derive(Serialize, Deserialize)]
struct SaveFile {
    format: i64,
    /// Of the rules and the content.
    version: String,
    /// Of `world`. The simulation trusts its own state, so a damaged one must not reach it.
    checksum: String,
    world: Value,
    #[serde(default)]
    album: album::Saved,
}

fn checksum(world: &Value) -> String {
    blake3::hash(world.to_string().as_bytes()).to_hex()[..16].to_owned()
}

/// Whether a file is meant as a saved game, whole or not.
pub(crate) fn is_save(bytes: &[u8]) -> bool {
    file::text(bytes).contains("\"checksum\"")
}

/// Refuses what [`write`] would.
pub(crate) fn check(path: &Path) -> Result<()> {
    store::release_if(path, is_save);
    store::check(path)
}

/// Writes a save, whole or not at all. Of the files that were read, it replaces only a save.
pub(crate) fn write(world: &World, path: &Path) -> Result<()> {
    let unwritable =
        |error| Error::new(format!("the world cannot be saved: {error}"), "report this").in_file(path);
    let state = world.catalogue.naming(|| serde_json::to_value(&**world)).map_err(unwritable)?;
    let save = SaveFile {
        format: FORMAT,
        version: world.version(),
        checksum: checksum(&state),
        world: state,
        album: album::Saved::new(&world.album),
    };
    check(path)?;
    store::write(path, &serde_json::to_vec(&save).map_err(unwritable)?)
}

/// Reads a save. If the rules or the content have changed since, there is a warning too, and acts start afresh.
pub(crate) fn read(path: &Path, catalogue: Arc<Catalogue>) -> Result<(World, Option<String>)> {
    parse(&file::text(&file::read(path)?), catalogue).map_err(|error| error.in_file(path))
}

fn parse(text: &str, catalogue: Arc<Catalogue>) -> Result<(World, Option<String>)> {
    let damaged =
        |why: String| Error::new(format!("this is not a whole saved game: {why}"), "open another save");
    let value: Value = serde_json::from_str(text).map_err(|error| damaged(error.to_string()))?;
    if let Some(format) = value["format"].as_i64().filter(|&format| format > FORMAT) {
        let cause = format!("this saved game has format {format}, and this Akimbo reads up to {FORMAT}");
        return Err(Error::new(cause, "upgrade Akimbo"));
    }
    let save = SaveFile::deserialize(value).map_err(|error| damaged(error.to_string()))?;
    if save.checksum != checksum(&save.world) {
        return Err(damaged("it has been changed since it was written".into()));
    }
    let state = catalogue.naming(|| State::deserialize(save.world)).map_err(|error| {
        let cause = format!("this saved game does not fit the content: {error}");
        Error::new(cause, "give `--content` the folders that it was played with")
    })?;
    let mut world = World::resume(catalogue, state);
    world.album = save.album.open()?;
    let warning = (world.version() != save.version).then(|| {
        world.adapt();
        "this game was saved with other rules or content, so its Sims have stopped what they were doing"
            .to_owned()
    });
    Ok((world, warning))
}
