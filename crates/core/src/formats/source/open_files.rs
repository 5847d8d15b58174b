//! The files that a batch has open, so that a file is read once for all its takes.
//!
//! A folder's clips may not fit in memory together. So only a few files are kept, and each until its last take.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use crate::formats::clip::ClipFile;
use crate::{Access, Result};

/// Threads that want a file at the same moment wait for one of them to read it.
type Reading = Arc<OnceLock<Result<ClipFile>>>;

/// The one that was used last comes last.
#[derive(Default)]
pub(super) struct OpenFiles(Mutex<Vec<OpenFile>>);

struct OpenFile {
    path: PathBuf,
    reading: Reading,
    /// How many takes have had it.
    served: usize,
}

impl OpenFiles {
    /// For a file that was opened to list its takes.
    pub fn keep(&self, path: &Path, file: ClipFile) {
        self.reading(path, |_| true).get_or_init(|| Ok(file));
    }

    /// `stays` is given the file's count of takes served, and tells whether it is wanted again.
    fn reading(&self, path: &Path, stays: impl FnOnce(&mut usize) -> bool) -> Reading {
        let mut files = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut file = match files.iter().position(|file| file.path == path) {
            Some(index) => files.remove(index),
            None => OpenFile { path: path.to_owned(), reading: Reading::default(), served: 0 },
        };
        let reading = Arc::clone(&file.reading);
        if stays(&mut file.served) {
            files.push(file);
        }
        // A thread that waits for the bodies of one take starts on another.
        if files.len() > 2 * rayon::current_num_threads() {
            files.remove(0);
        }
        reading
    }
}

/// A source's part in a batch. It has no bearing on which take that is, so all are equal.
#[derive(Clone, Default)]
pub(super) struct Share {
    /// `None` outside a batch.
    pub files: Option<Arc<OpenFiles>>,
    /// How many of its file's takes the batch has.
    pub takes: usize,
}

impl Share {
    /// A source that `is_whole_file` is the only one of its file.
    pub fn open(&self, path: &Path, is_whole_file: bool, access: &Access) -> Result<ClipFile> {
        let Some(files) = &self.files else { return ClipFile::open(path, access) };
        let stays = |served: &mut usize| {
            *served += 1;
            !is_whole_file && *served < self.takes
        };
        files.reading(path, stays).get_or_init(|| ClipFile::open(path, access)).clone()
    }
}

impl PartialEq for Share {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Share {}

impl fmt::Debug for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Share")
    }
}
