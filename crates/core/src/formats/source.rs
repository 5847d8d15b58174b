//! Turns the files, folders and names that a user gives into a list of takes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::clip::ClipFile;
use super::{body, file, store};
use crate::{Access, Error, Result};

/// One take. Whether it can be read shows only when it is.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Source {
    /// A file's path, or a built-in clip's name.
    pub clip: PathBuf,
    is_built_in: bool,
    /// Only where the file holds several, or the user names one.
    pub take: Option<String>,
    /// For a folder that gave no clips, why.
    fault: Option<Error>,
}

impl Source {
    pub fn new(clip: PathBuf, is_built_in: bool) -> Self {
        Self { clip, is_built_in, take: None, fault: None }
    }

    /// Such as `clips/wave.bvh`, `moves.glb#Walk` or `hands-on-hips`.
    pub fn name(&self) -> String {
        let take = self.take.as_ref().map(|take| format!("#{take}"));
        format!("{}{}", self.clip.display(), take.unwrap_or_default())
    }

    pub fn file(&self) -> Option<&Path> {
        (!self.is_built_in).then_some(&self.clip)
    }

    pub fn open(&self, access: &Access) -> Result<ClipFile> {
        match (&self.fault, self.file()) {
            (Some(fault), _) => Err(fault.clone()),
            (None, Some(path)) => ClipFile::open(path, access),
            (None, None) => ClipFile::built_in(&self.clip.to_string_lossy()),
        }
    }

    /// `None` for a file that cannot be read, and for one that holds one take by its kind.
    fn takes(&self, access: &Access) -> Option<Vec<String>> {
        let is_single = self.is_built_in || file::extension(&self.clip) == "bvh";
        if is_single { None } else { self.open(access).and_then(|file| file.takes()).ok() }
    }

    /// One source for each take, or for the `chosen` one.
    fn split(self, chosen: Option<&String>, access: &Access) -> Vec<Self> {
        let takes = chosen
            .map(|take| vec![take.clone()])
            .or_else(|| self.takes(access).filter(|takes| takes.len() > 1));
        match takes {
            Some(takes) => takes.into_iter().map(|take| Self { take: Some(take), ..self.clone() }).collect(),
            None => vec![self],
        }
    }
}

/// In the order given, each once, and in the same order on every machine so that shards agree. From now
/// on, no output replaces one of them.
pub fn list(given: &[PathBuf], built_in: &[String], take: Option<&String>, access: &Access) -> Vec<Source> {
    let mut sources = Vec::new();
    for given in given {
        if given.is_dir() {
            sources.extend(in_folder(given, access));
        } else {
            let is_name = given.to_str().is_some_and(|name| !body::is_path(name)) && !given.is_file();
            sources.push(Source::new(given.clone(), is_name));
        }
    }
    sources.extend(built_in.iter().map(|name| Source::new(name.into(), true)));
    let mut seen = BTreeSet::new();
    let identity = |source: &Source| {
        source.file().and_then(|path| path.canonicalize().ok()).unwrap_or(source.clip.clone())
    };
    sources.retain(|source| seen.insert(identity(source)));
    sources.iter().filter_map(Source::file).for_each(store::protect);
    sources.into_iter().flat_map(|source| source.split(take, access)).collect()
}

fn in_folder(folder: &Path, access: &Access) -> Vec<Source> {
    let mut found = Vec::new();
    walk(folder, &mut BTreeSet::new(), &mut found);
    // A folder of clips often holds their character too.
    found.retain(|source| source.takes(access).is_none_or(|takes| !takes.is_empty()));
    if found.is_empty() {
        found.push(failed(
            folder,
            Error::not_found(
                "this folder holds no clip",
                "name a folder with BVH, glTF, GLB, VRMA or FBX files",
            ),
        ));
    }
    found
}

/// `seen` holds the folders so far, since links may lead in a circle.
fn walk(folder: &Path, seen: &mut BTreeSet<PathBuf>, found: &mut Vec<Source>) {
    if folder.canonicalize().is_ok_and(|real| !seen.insert(real)) {
        return;
    }
    let paths =
        std::fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let paths: BTreeSet<PathBuf> = paths.unwrap_or_else(|error| {
        found.push(failed(folder, Error::io("it cannot be read", error, "check its permissions")));
        BTreeSet::new()
    });
    let is_hidden =
        |path: &PathBuf| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    for path in paths.into_iter().filter(|path| !is_hidden(path)) {
        match file::extension(&path).as_str() {
            _ if path.is_dir() => walk(&path, seen, found),
            "bvh" | "glb" | "gltf" | "vrma" | "fbx" => found.push(Source::new(path, false)),
            _ => {}
        }
    }
}

fn failed(folder: &Path, error: Error) -> Source {
    Source { fault: Some(error.in_file(folder)), ..Source::new(folder.to_owned(), false) }
}
