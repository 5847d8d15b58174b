//! A file that is being written, beside its place. Its writer holds a lock on it, which the system drops however
//! the writer ends. So a draft that is locked makes others wait, and one that is not was left by a kill.

use std::collections::BTreeSet;
use std::fs::{File, Permissions};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use same_file::Handle;

const PREFIX: &str = ".akimbo-";
const SUFFIX: &str = ".draft";
/// Each try that fails has given way to another writer.
const MOST_TRIES: usize = 10_000;

pub(super) struct Draft {
    file: File,
    /// `None` once it has taken its place.
    path: Option<PathBuf>,
    target: PathBuf,
}

impl Draft {
    /// Waits for any other writer of `target`, which is a whole path.
    pub fn begin(target: PathBuf, permissions: Option<Permissions>) -> io::Result<Self> {
        // Some systems find a file in any letter case.
        let name = target.file_name().unwrap_or_default().to_ascii_lowercase();
        let number = BuildHasherDefault::<DefaultHasher>::new().hash_one(name);
        let path = target.with_file_name(format!("{PREFIX}{number:016x}{SUFFIX}"));
        target.parent().into_iter().for_each(sweep);
        let draft = Self { file: claim(&path)?, path: Some(path), target };
        permissions.map_or(Ok(()), |permissions| draft.file.set_permissions(permissions))?;
        Ok(draft)
    }

    pub fn finish(mut self, bytes: &[u8]) -> io::Result<()> {
        self.file.write_all(bytes)?;
        self.file.sync_all()?;
        self.path.iter().try_for_each(|path| std::fs::rename(path, &self.target))?;
        self.path = None;
        Ok(())
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        // One that cannot be removed now is swept later.
        let _ = self.path.as_ref().map(std::fs::remove_file);
    }
}

/// A new, locked file at `path`. On a disk that has no locks, writers are not kept apart.
fn claim(path: &Path) -> io::Result<File> {
    let wait = |file: &File| {
        let _ = file.lock();
        true
    };
    for _ in 0..MOST_TRIES {
        match File::create_new(path) {
            // Before it is locked, another may take it for abandoned.
            Ok(file) if wait(&file) && is_at(&file, path) => return Ok(file),
            Ok(_) => {}
            Err(error) if error.kind() == ErrorKind::AlreadyExists => match remove_abandoned(path, wait) {
                Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
                _ => {}
            },
            Err(error) => return Err(error),
        }
    }
    Err(io::Error::other(format!("`{}` is in the way", path.display())))
}

/// Removes the draft at `path`, if it is still there once `lock` has succeeded.
fn remove_abandoned(path: &Path, lock: impl Fn(&File) -> bool) -> io::Result<()> {
    if !std::fs::symlink_metadata(path)?.is_file() {
        return Ok(());
    }
    let file = File::options().write(true).open(path)?;
    if lock(&file) && is_at(&file, path) { std::fs::remove_file(path) } else { Ok(()) }
}

fn is_at(file: &File, path: &Path) -> bool {
    let own = file.try_clone().and_then(Handle::from_file);
    own.is_ok_and(|own| Handle::from_path(path).is_ok_and(|there| own == there))
}

/// Removes what killed runs have left in a folder, the first time that this run writes to it.
fn sweep(folder: &Path) {
    static SWEPT: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    if !SWEPT.lock().unwrap_or_else(PoisonError::into_inner).insert(folder.to_owned()) {
        return;
    }
    let is_draft = |name: &str| {
        let digits = name.strip_prefix(PREFIX).and_then(|rest| rest.strip_suffix(SUFFIX));
        digits.is_some_and(|digits| digits.len() == 16 && u64::from_str_radix(digits, 16).is_ok())
    };
    for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_str().is_some_and(is_draft) {
            let _ = remove_abandoned(&entry.path(), |file| file.try_lock().is_ok());
        }
    }
}
