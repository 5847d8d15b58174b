//! Saved games: a whole world as JSON, with content named rather than numbered, and a checksum.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use akimbo_core::formats::{file, store};
use akimbo_core::{Access, Error, Result, Topic};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::source::FORMAT;
use super::{album, look};
use crate::album::Album;
use crate::{Catalogue, State, World};

#[derive(Clone, Serialize, Deserialize)]
pub struct SaveFile {
    format: i64,
    /// Of the rules and the content.
    version: String,
    /// Of `world`. The simulation trusts its own state, so a damaged one must not reach it.
    checksum: String,
    world: Value,
    #[serde(default)]
    album: album::SavedAlbum,
    /// Whether its Sims name their files from its own folder. Otherwise that is the working folder.
    #[serde(default)]
    is_movable: bool,
}

/// What a save holds.
#[derive(Clone, Debug)]
pub struct Loaded {
    pub world: World,
    pub album: Album,
    /// The rules or the content have changed since, so acts have started afresh.
    pub warning: Option<String>,
}

impl From<World> for Loaded {
    fn from(world: World) -> Self {
        Self { world, album: Album::default(), warning: None }
    }
}

fn checksum(world: &Value) -> String {
    blake3::hash(world.to_string().as_bytes()).to_hex()[..16].to_owned()
}

/// Whether a file is meant as a saved game, whole or not.
pub fn is_save(bytes: &[u8]) -> bool {
    file::text(bytes).is_ok_and(|text| text.contains("\"checksum\""))
}

/// Refuses what [`write`] would.
pub fn check(path: &Path) -> Result<()> {
    store::release_if(path, is_save);
    store::check(path)
}

/// Writes a save, whole or not at all. Of the files that were read, it replaces only a save.
pub fn write(world: &World, album: &Album, path: &Path) -> Result<()> {
    store::release_if(path, is_save);
    let json = serde_json::to_vec(&SaveFile::new(world, album, path)?);
    store::write(path, &json.map_err(|error| unwritable(error).in_file(path))?)
}

fn unwritable(error: serde_json::Error) -> Error {
    Error::new(format!("the world cannot be saved: {error}"), "report this")
}

pub fn read(path: &Path, catalogue: Arc<Catalogue>, access: &Access) -> Result<Loaded> {
    SaveFile::read(path)?.open(path, catalogue, access)
}

fn damaged(why: impl std::fmt::Display) -> Error {
    Error::new(format!("this is not a whole saved game: {why}"), "open another save")
}

impl SaveFile {
    /// As it would stand at `path`.
    pub fn new(world: &World, album: &Album, path: &Path) -> Result<Self> {
        let mut state = State::clone(world);
        for sim in state.sims.iter_mut() {
            look::map_files(&mut sim.person.look, &mut |name| Ok(look::way_to(name.as_ref(), path)))?;
        }
        let state = world.catalogue.naming(|| serde_json::to_value(&state)).map_err(unwritable)?;
        Ok(Self {
            format: FORMAT,
            version: world.version(),
            checksum: checksum(&state),
            world: state,
            album: album::SavedAlbum::new(album),
            is_movable: true,
        })
    }

    pub fn read(path: &Path) -> Result<Self> {
        let parse = |text: String| {
            let value: Value = serde_json::from_str(&text).map_err(damaged)?;
            if let Some(format) = value["format"].as_i64().filter(|&format| format > FORMAT) {
                let cause =
                    format!("this saved game has format {format}, and this Akimbo reads up to {FORMAT}");
                return Err(Error::new(cause, "upgrade Akimbo"));
            }
            Self::deserialize(value).map_err(damaged)
        };
        file::read_text(path).and_then(parse).map_err(|error| error.in_file(path))
    }

    /// The files that its Sims name outside the folder of `path`, and that the user has not allowed.
    pub fn outside(&self, path: &Path, catalogue: Arc<Catalogue>, access: &Access) -> Result<Vec<PathBuf>> {
        let mut places = Vec::new();
        self.world(path, catalogue, access, &mut |named| {
            places.extend((!access.permits(path, named)).then(|| file::whole(named)));
            Ok(())
        })?;
        places.sort();
        places.dedup();
        Ok(places)
    }

    /// The world of the save at `path`. Like any file, it may name only what is in its own folder or allowed.
    pub fn open(&self, path: &Path, catalogue: Arc<Catalogue>, access: &Access) -> Result<Loaded> {
        let mut world = self.world(path, catalogue, access, &mut |named| {
            // A look's own body file names it from another folder.
            access.check(path, named).map(|()| access.allow([named]))
        })?;
        let warning = (world.version() != self.version).then(|| {
            world.adapt();
            "this game was saved with other rules or content, so its Sims have stopped what they were doing"
                .to_owned()
        });
        Ok(Loaded { world, album: self.album.open().map_err(|error| error.in_file(path))?, warning })
    }

    /// `visit` is given each file that a Sim names, before anything reads it.
    fn world(
        &self,
        path: &Path,
        catalogue: Arc<Catalogue>,
        access: &Access,
        visit: &mut dyn FnMut(&Path) -> Result<()>,
    ) -> Result<World> {
        let open = || {
            if self.checksum != checksum(&self.world) {
                return Err(damaged("it has been changed since it was written"));
            }
            let mut state = catalogue.naming(|| State::<()>::deserialize(&self.world)).map_err(|error| {
                let cause = format!("this saved game does not fit the content: {error}");
                Error::new(cause, "give the content folders that it was played with")
                    .about(Topic::OtherContent)
            })?;
            for sim in state.sims.iter_mut() {
                look::map_files(&mut sim.person.look, &mut |name| {
                    let owner = if self.is_movable { file::whole(path) } else { PathBuf::new() };
                    let named = access.resolve(&owner, name)?;
                    visit(&named).map(|()| look::name_of(&named))
                })?;
            }
            Ok(World::resume(catalogue, state))
        };
        open().map_err(|error: Error| error.in_file(path))
    }
}
