//! The data folder, wherever it lies: on disk, or inside a zip or a wheel.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use serde::de::DeserializeOwned;
use zip::ZipArchive;

use super::{BASE_MESH, damaged};
use crate::formats::{file, limits};
use crate::map::map_of;
use crate::{Access, Error, Result};

/// Where the data lies under a folder that a user may well name: the data itself, the installed add-on,
/// its unpacked zip, its repository, the installed `anny` package and its unpacked wheel.
const NESTINGS: [&str; 6] = ["", "data", "mpfb/data", "src/mpfb/data", "data/mpfb2", "anny/data/mpfb2"];

/// Files by their names below the data folder, with `/` between folders.
pub(super) struct DataFolder {
    /// The data folder; for an archive, the archive's path followed by the folder's inside it.
    root: PathBuf,
    archive: Option<Archive>,
    pub access: Access,
}

struct Archive {
    zip: Mutex<ZipArchive<BufReader<File>>>,
    /// Each file's name below the data folder, and its place in the archive.
    entries: std::collections::BTreeMap<String, usize>,
}

impl DataFolder {
    pub fn open(path: &Path, access: &Access) -> Result<Self> {
        let not_makehuman = || {
            let remedy =
                "name MPFB's data folder, MPFB's zip or the `anny` wheel; see docs/animator/makehuman.md";
            Error::unsupported(format!("this is not MakeHuman's data: it holds no {BASE_MESH}"), remedy)
                .in_file(path)
        };
        if path.is_dir() {
            let root =
                NESTINGS.iter().map(|inner| path.join(inner)).find(|root| root.join(BASE_MESH).is_file());
            return Ok(Self::folder(&root.ok_or_else(not_makehuman)?, access));
        }
        let cut = |error| {
            damaged(format!("this is not a whole zip archive ({error})")).with_source(error).in_file(path)
        };
        let zip = ZipArchive::new(BufReader::new(file::open(path)?)).map_err(cut)?;
        // Some Windows archivers write backslashes.
        let name = |index| Some((zip.name_for_index(index)?.ok()?.replace('\\', "/"), index));
        let names: Vec<(String, usize)> = (0..zip.len()).filter_map(name).collect();
        let folders = names.iter().filter_map(|(name, _)| name.strip_suffix(BASE_MESH));
        let inner = folders.min_by_key(|inner| inner.len()).ok_or_else(not_makehuman)?;
        let entries =
            names.iter().filter_map(|(name, index)| Some((name.strip_prefix(inner)?.to_owned(), *index)));
        let archive = Archive { entries: map_of(entries), zip: Mutex::new(zip) };
        Ok(Self {
            root: path.join(inner.trim_start_matches('/')),
            archive: Some(archive),
            access: access.clone(),
        })
    }

    pub fn folder(root: &Path, access: &Access) -> Self {
        Self { root: root.to_owned(), archive: None, access: access.clone() }
    }

    /// How messages name a file.
    pub fn path(&self, name: &str) -> PathBuf {
        self.root.join(name)
    }

    pub fn has(&self, name: &str) -> bool {
        self.archive
            .as_ref()
            .map_or_else(|| self.path(name).is_file(), |archive| archive.entries.contains_key(name))
    }

    /// The files of the form `folder/*/*`.
    pub fn grandchildren(&self, folder: &str) -> Vec<String> {
        if let Some(archive) = &self.archive {
            let inside =
                |name: &&String| name.split('/').next() == Some(folder) && name.split('/').count() == 3;
            return archive.entries.keys().filter(inside).cloned().collect();
        }
        let children = |parent: String| {
            let entries = self.path(&parent).read_dir().into_iter().flatten().flatten();
            entries.map(move |entry| format!("{parent}/{}", entry.file_name().to_string_lossy()))
        };
        let mut names: Vec<String> = children(folder.to_owned()).flat_map(children).collect();
        names.sort();
        names
    }

    /// A file's bytes, unpacked if its name ends in `.gz`.
    pub fn read(&self, name: &str) -> Result<Vec<u8>> {
        let read = || {
            let bytes = match &self.archive {
                Some(archive) => archive.read(name)?,
                None => file::read(&self.path(name))?,
            };
            if name.ends_with(".gz") { file::gunzip(&bytes) } else { Ok(bytes) }
        };
        read().map_err(|error| error.in_file(self.path(name)))
    }

    pub fn parse<T>(&self, name: &str, parser: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        file::text(&self.read(name)?)
            .and_then(|text| parser(&text))
            .map_err(|error| error.in_file(self.path(name)))
    }

    pub fn json<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        let fault = |error| {
            damaged(format!("this is not the JSON that MakeHuman writes: {error}")).with_source(error)
        };
        self.parse(name, |text| {
            limits::check_json(text).and_then(|()| serde_json::from_str(text).map_err(fault))
        })
    }

    /// The name of a file that the file `name` calls `other`. It must lie in the data folder, or in that file's own.
    pub fn beside(&self, name: &str, other: &str) -> Result<String> {
        let named =
            self.access.resolve(Path::new(name), other).map_err(|error| error.in_file(self.path(name)))?;
        let named = named.to_string_lossy().replace('\\', "/");
        if self.archive.is_none() {
            let check = |owner: &str| self.access.check(&self.path(owner), &self.path(&named));
            check(name).or_else(|_| check("data")).map_err(|error| error.in_file(self.path(name)))?;
        }
        Ok(named)
    }
}

impl Archive {
    fn read(&self, name: &str) -> Result<Vec<u8>> {
        let absent = || Error::not_found("the archive holds no such file", "get a whole copy of the archive");
        let index = *self.entries.get(name).ok_or_else(absent)?;
        let mut zip = self.zip.lock().unwrap_or_else(PoisonError::into_inner);
        let fault = |error| {
            Error::new(format!("it cannot be unpacked ({error})"), "unpack the archive, and name its folder")
                .with_source(error)
        };
        let entry = zip.by_index(index).map_err(fault)?;
        let declared = entry.size();
        file::unpack(entry, declared)
    }
}
