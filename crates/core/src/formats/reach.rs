//! What a file may make Akimbo read: what lies in its own folder tree, and in folders that the user allows.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};
use std::sync::{PoisonError, RwLock};

use super::{file, portable};
use crate::{Error, ErrorKind, Result};

/// With every link followed. Only a user's own act adds to them, so they hold for the whole program.
static ALLOWED: RwLock<BTreeSet<PathBuf>> = RwLock::new(BTreeSet::new());

/// From now on, any file may name what lies in or below `place`, a folder or a single file.
pub fn allow(place: &Path) -> Result<()> {
    if !place.exists() {
        return Err(
            Error::not_found("there is no such folder", "check the path and its spelling").in_file(place)
        );
    }
    grant(place);
    Ok(())
}

/// The same for a place that may be missing, which is for its reader to say.
pub fn grant(place: &Path) {
    ALLOWED.write().unwrap_or_else(PoisonError::into_inner).insert(real_path(place));
}

/// All that has been allowed, for work that is taken up again in another run.
pub fn allowed() -> Vec<PathBuf> {
    ALLOWED.read().unwrap_or_else(PoisonError::into_inner).iter().cloned().collect()
}

/// The path that a file means by `name`, from that file's folder. An address on a network is refused, but for a
/// share that the user has allowed.
pub fn local(name: &str) -> Result<PathBuf> {
    let name = portable::spelling(name);
    // A drive has one letter, and a scheme more.
    let has_scheme =
        name.split_once(':').is_some_and(|(scheme, _)| scheme.len() > 1 && !scheme.contains('/'));
    // Even to look at a share would log in to its server, so one that is allowed is told by its spelling alone.
    let holds = |place: &PathBuf| {
        let place = portable::spelling(&place.to_string_lossy());
        place.starts_with("//") && Path::new(&name).starts_with(place)
    };
    if has_scheme || name.starts_with("//") && !allowed().iter().any(holds) {
        return Err(Error::unsupported(
            format!("it needs `{name}`, which is outside its own folder, and Akimbo fetches no URL"),
            "put that file beside it and mend the path, or export a GLB, which holds everything",
        ));
    }
    Ok(joined(Path::new(""), Path::new(&name)))
}

/// Refuses a `path` that the file at `owner` may not name. The refusal does not tell whether it exists.
pub fn check(owner: &Path, path: &Path) -> Result<()> {
    let real = real_path(path);
    let allowed = ALLOWED.read().unwrap_or_else(PoisonError::into_inner);
    if real.starts_with(real_path(folder(owner))) || allowed.iter().any(|place| real.starts_with(place)) {
        return Ok(());
    }
    Err(Error::of_kind(
        ErrorKind::NotAllowed,
        format!("it needs `{}`, which is outside its own folder", as_named(owner, path)),
        "move that file beside it and mend the path, or allow its folder",
    ))
}

/// Reads the files that the one at `owner` may name, given their whole paths.
pub(crate) fn files_under(owner: &Path) -> impl Fn(&Path) -> Result<Vec<u8>> + use<> {
    let owner = owner.to_owned();
    move |path| {
        // The user named the owner, which may itself be a link.
        if path == owner {
            return file::read(path);
        }
        check(&owner, path)?;
        if !path.exists() {
            return Err(Error::not_found(
                format!("it needs the file `{}`, which is missing", as_named(&owner, path)),
                "put that file there, or mend the path",
            ));
        }
        file::read(path)
    }
}

/// As [`files_under`], given paths from the owner's folder.
pub fn files_beside(owner: &Path) -> impl Fn(&Path) -> Result<Vec<u8>> + use<> {
    let (owner, read) = (owner.to_owned(), files_under(owner));
    move |name| read(&sibling(&owner, name))
}

/// The file that the one at `owner` calls `name`.
pub fn sibling(owner: &Path, name: &Path) -> PathBuf {
    joined(folder(owner), name)
}

fn folder(owner: &Path) -> &Path {
    owner.parent().unwrap_or(Path::new(""))
}

fn as_named(owner: &Path, path: &Path) -> String {
    path.strip_prefix(folder(owner)).unwrap_or(path).display().to_string()
}

/// `..` is worked out here, without the disk, as embedded files have no folders.
fn joined(folder: &Path, name: &Path) -> PathBuf {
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
