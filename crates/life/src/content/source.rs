//! A text file of content, built in or the user's.

use std::path::{Path, PathBuf};

use akimbo_core::formats::{body, file, toml};
use akimbo_core::{Error, Result};
use akimbo_house::Dir;
use serde::de::DeserializeOwned;

/// Of every file that this layer reads.
pub(super) const FORMAT: i64 = 1;

#[derive(Clone, Debug)]
pub(super) struct Source {
    pub path: PathBuf,
    pub text: String,
    /// Where the files that it names lie. None if it is built in.
    pub folder: Option<PathBuf>,
}

impl Source {
    pub fn read(path: &Path) -> Result<Self> {
        let text = file::read_text(path)?.replace("\r\n", "\n").replace('\r', "\n");
        Ok(Self { path: path.to_owned(), text, folder: path.parent().map(Path::to_owned) })
    }

    /// In order of name.
    pub fn built_in(folder: &Dir) -> Vec<Self> {
        let source = |entry: &akimbo_house::File| Self {
            path: entry.path().to_owned(),
            text: entry.contents_utf8().unwrap_or_default().to_owned(),
            folder: None,
        };
        let mut sources: Vec<Self> = folder.files().map(source).collect();
        sources.sort_by(|a, b| a.path.cmp(&b.path));
        sources
    }

    /// A file by its path, or one of `folder` by its name.
    pub fn find(kind: &str, given: &str, folder: &Dir) -> Result<Self> {
        if body::is_path(given) {
            return Self::read(Path::new(given));
        }
        let mut sources = Self::built_in(folder);
        let names: Vec<String> = sources.iter().map(|source| file::stem(&source.path)).collect();
        let found = names.iter().position(|name| name.eq_ignore_ascii_case(given));
        Ok(sources
            .swap_remove(found.ok_or_else(|| Error::unknown(kind, given, names.iter().map(String::as_str)))?))
    }

    pub fn parse<T: DeserializeOwned>(&self, kind: &str) -> Result<T> {
        toml::parse(&self.text, kind, FORMAT).map_err(|error| error.in_file(&self.path))
    }

    /// Places an error at a byte of this file.
    pub fn blame(&self, error: Error, byte: usize) -> Error {
        error.at_line(toml::line_of(&self.text, byte)).in_file(&self.path)
    }
}
