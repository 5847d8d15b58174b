//! Turns the files, folders and names that a user gives into a list of takes.

mod open_files;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::open_files::{OpenFiles, Share};
use super::clip::ClipFile;
use super::scene::SceneFile;
use super::{body, file, store};
use crate::{Access, Error, Result};

/// One take, or a scene. Whether it can be read shows only when it is.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Source {
    /// A file's path, or a built-in clip's name.
    pub clip: PathBuf,
    is_built_in: bool,
    /// Only where the file holds several, or the user names one.
    pub take: Option<String>,
    /// For a folder that gave no clips, why.
    fault: Option<Error>,
    share: Share,
}

impl Source {
    pub fn new(clip: PathBuf, is_built_in: bool) -> Self {
        Self { clip, is_built_in, take: None, fault: None, share: Share::default() }
    }

    /// Such as `clips/wave.bvh`, `moves.glb#Walk` or `hands-on-hips`.
    pub fn name(&self) -> String {
        let take = self.take.as_ref().map(|take| format!("#{take}"));
        format!("{}{}", self.clip.display(), take.unwrap_or_default())
    }

    pub fn file(&self) -> Option<&Path> {
        (!self.is_built_in).then_some(&self.clip)
    }

    /// If so, [`SceneFile::find`] reads it.
    pub fn is_scene(&self) -> bool {
        self.fault.is_none() && SceneFile::is_scene(&self.clip)
    }

    pub fn open(&self, access: &Access) -> Result<ClipFile> {
        match (&self.fault, self.file()) {
            (Some(fault), _) => Err(fault.clone()),
            (None, Some(path)) => self.share.open(path, self.take.is_none(), access),
            (None, None) => ClipFile::built_in(&self.clip.to_string_lossy()),
        }
    }
}

/// In the order given, each once, and in the same order on every machine so that shards agree. From now
/// on, no output replaces one of them. Each reads its file anew whenever it is opened.
pub fn list(given: &[PathBuf], built_in: &[String], take: Option<&String>, access: &Access) -> Vec<Source> {
    Lister { chosen: take, access, files: None }.list(given, built_in)
}

/// The same for a run that opens each of them once, at once: the takes of a file share one reading of it.
pub fn batch(given: &[PathBuf], built_in: &[String], take: Option<&String>, access: &Access) -> Vec<Source> {
    Lister { chosen: take, access, files: Some(Arc::default()) }.list(given, built_in)
}

struct Lister<'a> {
    chosen: Option<&'a String>,
    access: &'a Access,
    files: Option<Arc<OpenFiles>>,
}

impl Lister<'_> {
    fn list(&self, given: &[PathBuf], built_in: &[String]) -> Vec<Source> {
        let mut sources = Vec::new();
        for given in given {
            if given.is_dir() {
                let found = self.in_folder(given);
                match self.is_bake_of_scene(given, &found) {
                    true => sources.push(Source::new(given.clone(), true)),
                    false => sources.extend(found),
                }
            } else {
                let is_name = given.to_str().is_some_and(|name| !body::is_path(name)) && !given.is_file();
                let source = Source::new(given.clone(), is_name);
                let takes = if self.chosen.is_none() { self.takes(&source) } else { None };
                sources.extend(self.split(source, takes));
            }
        }
        sources.extend(built_in.iter().flat_map(|name| self.split(Source::new(name.into(), true), None)));
        let mut seen = BTreeSet::new();
        let identity = |source: &Source| {
            source.file().and_then(|path| path.canonicalize().ok()).unwrap_or(source.clip.clone())
        };
        sources.retain(|source| seen.insert((identity(source), source.take.clone())));
        sources.iter().filter_map(Source::file).for_each(store::protect);
        sources
    }

    /// A folder that has a built-in scene's name, and no clips but baked ones, does not hide that scene.
    fn is_bake_of_scene(&self, folder: &Path, found: &[Source]) -> bool {
        let is_baked = |source: &Source| {
            source.fault.is_some()
                || ClipFile::open(&source.clip, self.access).is_ok_and(|file| file.is_baked())
        };
        SceneFile::is_scene(folder) && !body::is_path(&folder.to_string_lossy()) && found.iter().all(is_baked)
    }

    fn in_folder(&self, folder: &Path) -> Vec<Source> {
        let mut found = Vec::new();
        walk(folder, &mut BTreeSet::new(), &mut found);
        let split = |source: Source| match self.takes(&source) {
            // A folder of clips often holds their character too.
            Some(takes) if takes.is_empty() => Vec::new(),
            takes => self.split(source, takes),
        };
        let sources: Vec<Source> = found.into_iter().flat_map(split).collect();
        if !sources.is_empty() {
            return sources;
        }
        let remedy = "name a folder with BVH, glTF, GLB, VRMA or FBX files";
        self.split(failed(folder, Error::not_found("this folder holds no clip", remedy)), None)
    }

    /// `None` for a file that cannot be read, and for one that holds one take by its kind.
    fn takes(&self, source: &Source) -> Option<Vec<String>> {
        let path = source.file().filter(|path| file::extension(path) != "bvh" && !source.is_scene())?;
        let file = source.open(self.access).ok()?;
        let takes = file.takes();
        self.files.iter().filter(|_| !takes.is_empty()).for_each(|files| files.keep(path, file.clone()));
        Some(takes)
    }

    /// One source for each of several `takes`, or for the chosen one.
    fn split(&self, source: Source, takes: Option<Vec<String>>) -> Vec<Source> {
        let chosen = self.chosen.filter(|_| !source.is_scene());
        let takes = chosen.map(|take| vec![take.clone()]).or(takes.filter(|takes| takes.len() > 1));
        let share = Share { files: self.files.clone(), takes: takes.as_ref().map_or(1, Vec::len) };
        let source = Source { share, ..source };
        match takes {
            Some(takes) => {
                takes.into_iter().map(|take| Source { take: Some(take), ..source.clone() }).collect()
            }
            None => vec![source],
        }
    }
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
            _ if SceneFile::is_scene(&path) => found.push(Source::new(path, false)),
            _ => {}
        }
    }
}

fn failed(folder: &Path, error: Error) -> Source {
    Source { fault: Some(error.in_file(folder)), ..Source::new(folder.to_owned(), false) }
}
