//! What a file may make Akimbo read: what lies in its own folder tree, and in places that the user allows.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, PoisonError, RwLock};

use crate::{Error, Result};

/// The folders and single files that any file may name, with every link followed. By default there are none.
///
/// Clones share one list. A character reads its garments long after it was loaded, and must then see what its user
/// has allowed since.
#[derive(Debug, Clone, Default)]
pub struct Access(Arc<RwLock<BTreeSet<PathBuf>>>);

impl Access {
    /// Refuses a place that is missing, which is most likely misspelt.
    pub fn to(places: impl IntoIterator<Item: AsRef<Path>>) -> Result<Self> {
        let access = Self::default();
        for place in places {
            if !place.as_ref().exists() {
                let error = Error::not_found("there is no such folder", "check the path and its spelling");
                return Err(error.in_file(place));
            }
            access.allow([place]);
        }
        Ok(access)
    }

    /// Only a user's own act leads here. That a place is missing is for its reader to say.
    pub fn allow(&self, places: impl IntoIterator<Item: AsRef<Path>>) {
        let places: Vec<PathBuf> = places.into_iter().map(|place| real_path(place.as_ref())).collect();
        self.0.write().unwrap_or_else(PoisonError::into_inner).extend(places);
    }

    pub fn places(&self) -> Vec<PathBuf> {
        self.0.read().unwrap_or_else(PoisonError::into_inner).iter().cloned().collect()
    }

    /// Whether the file at `owner` may name `path`.
    pub fn permits(&self, owner: &Path, path: &Path) -> bool {
        let (real, own) = (real_path(path), real_path(folder(owner)));
        self.places().iter().chain([&own]).any(|place| real.starts_with(place))
    }
}

pub(crate) fn folder(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new(""))
}

/// `..` is worked out here, without the disk, as embedded files have no folders.
pub(crate) fn joined(folder: &Path, name: &Path) -> PathBuf {
    let mut path = folder.to_owned();
    for part in name.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if path.file_name().is_some() => drop(path.pop()),
            _ => path.push(part),
        }
    }
    path
}

/// The absolute path with every link followed, as far as it exists.
fn real_path(path: &Path) -> PathBuf {
    let path = Path::new(".").join(path);
    let real = |known: &Path| Some(joined(&known.canonicalize().ok()?, path.strip_prefix(known).ok()?));
    path.ancestors().find_map(real).unwrap_or_else(|| path.clone())
}
