//! The one way to the disk: a file is written whole or not at all, and an output never replaces an input.

mod draft;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::fs::Metadata;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use self::draft::Draft;
use super::file;
use crate::{Error, Result};

/// Every file that this run has opened or will need, with all links followed.
///
/// Unlike an [`Access`](crate::Access) it belongs to the process. It only ever refuses, so that to share it gives no
/// caller a right, and a writer must know of every reader, whoever called that.
fn inputs() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    static INPUTS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    INPUTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Makes a file an input. Reading it does so too.
pub(crate) fn protect(path: &Path) {
    if let Ok(real) = path.canonicalize() {
        inputs().insert(real);
    }
}

/// Lets an output replace the input at `path`, which the caller knows for an earlier version of it.
pub fn release(path: &Path) {
    if let Ok(real) = path.canonicalize() {
        inputs().remove(&real);
    }
}

/// The same, if its bytes show that it `is_earlier_version`, as a game may be saved over a save.
pub fn release_if(path: &Path, is_earlier_version: impl FnOnce(&[u8]) -> bool) {
    if is_input(path) && file::read(path).is_ok_and(|bytes| is_earlier_version(&bytes)) {
        release(path);
    }
}

fn is_input(path: &Path) -> bool {
    path.canonicalize().is_ok_and(|real| inputs().contains(&real))
}

/// Refuses what [`write`] would. A command asks once it has read its inputs, and before the work.
pub fn check(path: &Path) -> Result<()> {
    guard(path)?;
    begin(path).map(drop)
}

/// Writes an output. A file that is there already keeps its permissions, and a link still leads to it.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    guard(path)?;
    write_back(path, bytes)
}

/// Writes a file that the caller has opened in order to edit it.
pub fn write_back(path: &Path, bytes: &[u8]) -> Result<()> {
    begin(path)?.finish(bytes).map_err(|error| unwritable(path, error))
}

/// Edits a file as it is at this moment, or makes it. Other runs wait their turn, so none undoes another's edit.
/// `edit` answers `None` to leave it alone.
pub fn update(path: &Path, edit: impl FnOnce(Option<&[u8]>) -> Result<Option<String>>) -> Result<()> {
    let draft = begin(path)?;
    let new = edit(file::read_if_present(path)?.as_deref()).map_err(|error| error.in_file(path))?;
    new.map_or(Ok(()), |text| draft.finish(text.as_bytes())).map_err(|error| unwritable(path, error))
}

/// With the folders above it.
pub fn make_folder(folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder).map_err(|error| {
        Error::io("the folder cannot be made", error, "choose a place that you may write to").in_file(folder)
    })
}

/// Refuses an input.
pub fn guard(path: &Path) -> Result<()> {
    if is_input(path) {
        let cause = "the output would replace one of the inputs";
        return Err(
            Error::would_overwrite(cause, "choose another name or folder for the output").in_file(path)
        );
    }
    Ok(())
}

fn begin(path: &Path) -> Result<Draft> {
    let old = match std::fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        found => Some(found.map_err(|error| unwritable(path, error))?),
    };
    if let Some(refusal) = old.as_ref().and_then(refusal) {
        return Err(refusal.in_file(path));
    }
    let target = path.canonicalize().unwrap_or_else(|_| file::whole(path));
    Draft::begin(target, old.map(|old| old.permissions())).map_err(|error| unwritable(path, error))
}

/// Renaming a draft into place would replace either of these.
fn refusal(old: &Metadata) -> Option<Error> {
    if !old.is_file() {
        return Some(Error::would_overwrite(
            "this is a folder or a device, not a file",
            "choose another name",
        ));
    }
    // Version control marks locked files in this way.
    let locked =
        || Error::would_overwrite("the file is read-only", "check it out or make it writable, and try again");
    old.permissions().readonly().then(locked)
}

fn unwritable(path: &Path, error: io::Error) -> Error {
    match error.kind() {
        ErrorKind::NotFound => {
            Error::not_found("its folder does not exist", "create the folder, or choose another")
                .with_source(error)
        }
        _ => Error::io("it cannot be written", error, "choose a file in a folder that you may write to"),
    }
    .in_file(path)
}
