//! Whole files in, and their names. [`store`](super::store) writes them.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use super::{limits, portable, store};
use crate::{Error, Result};

/// Opens a plain file: a device or a pipe could keep a reader waiting for ever. Every reader comes through here, so
/// that no output replaces what was read.
pub fn open(path: &Path) -> Result<File> {
    let open = || {
        if !std::fs::metadata(path).map_err(unreadable)?.is_file() {
            return Err(Error::new("this is a folder or a device, not a file", "name a file"));
        }
        store::protect(path);
        File::open(path).map_err(unreadable)
    };
    open().map_err(|error| error.in_file(path))
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    let read = |mut file: File| {
        let length = file.metadata().map_err(unreadable)?.len();
        limits::at_most(usize::try_from(length).unwrap_or(usize::MAX), limits::FILE_BYTES, "bytes")?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).map_err(unreadable)?;
        Ok(bytes)
    };
    open(path).and_then(read).map_err(|error| error.in_file(path))
}

pub fn read_if_present(path: &Path) -> Result<Option<Vec<u8>>> {
    path.exists().then(|| read(path)).transpose()
}

/// Reads a stream that unpacks to a `declared` size, which may be far more than its file's.
pub(crate) fn unpack(stream: impl Read, declared: u64) -> Result<Vec<u8>> {
    limits::at_most(
        usize::try_from(declared).unwrap_or(usize::MAX),
        limits::UNPACKED_BYTES,
        "unpacked bytes",
    )?;
    let damaged =
        |cause| Error::new(format!("the compressed data is damaged ({cause})"), "get a new copy of the file");
    let mut bytes = Vec::new();
    stream
        .take(declared + 1)
        .read_to_end(&mut bytes)
        .map_err(|error| damaged(error.to_string()).with_source(error))?;
    if bytes.len() as u64 > declared {
        return Err(damaged("it is longer than it says".to_owned()));
    }
    Ok(bytes)
}

/// A gzip file ends with its unpacked size.
pub fn gunzip(bytes: &[u8]) -> Result<Vec<u8>> {
    let declared = bytes.last_chunk().copied().map_or(0, u32::from_le_bytes);
    unpack(flate2::read::GzDecoder::new(bytes), declared.into())
}

/// Where the file of a `kind`, such as "markup", lies beside another: `NAME.KIND.toml`, as it is spelt on the disk.
pub(crate) fn companion(path: &Path, kind: &str) -> PathBuf {
    let capital = kind.get(..1).unwrap_or_default().to_uppercase() + kind.get(1..).unwrap_or_default();
    let kinds = [kind.to_owned(), kind.to_uppercase(), capital];
    let mut spellings = kinds
        .iter()
        .flat_map(|kind| ["toml", "TOML"].map(|end| path.with_extension(format!("{kind}.{end}"))));
    spellings
        .find(|spelling| spelling.is_file())
        .unwrap_or_else(|| path.with_extension(format!("{kind}.toml")))
}

/// Reads a file that may be stored gzipped, as `NAME.gz`.
pub(crate) fn plain_or_packed(path: &Path, read: impl Fn(&Path) -> Result<Vec<u8>>) -> Result<Vec<u8>> {
    read(path).or_else(|absent| {
        let packed = path.with_added_extension("gz");
        let bytes = read(&packed).map_err(|_| absent)?;
        gunzip(&bytes).map_err(|error| error.in_file(&packed))
    })
}

/// UTF-8, or whatever a byte-order mark says. Any other encoding would be a guess, and is refused.
pub fn text(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    let Some(fault) = is_malformed.then(|| text.find(char::REPLACEMENT_CHARACTER)).flatten() else {
        return Ok(text);
    };
    let before = &text[..fault];
    let line = 1 + before.matches(['\n', '\r']).count() - before.matches("\r\n").count();
    let cause = format!("the text is not valid {}, so the file has another encoding", encoding.name());
    Err(Error::unsupported(
        cause,
        "open it in its own encoding, such as Windows-1252 or Shift JIS, and save it as UTF-8",
    )
    .at_line(line))
}

pub fn read_text(path: &Path) -> Result<String> {
    text(&read(path)?).map(Cow::into_owned).map_err(|error| error.in_file(path))
}

/// The extension in lower case, or "" without one.
pub fn extension(path: &Path) -> String {
    path.extension().map(|extension| extension.to_string_lossy().to_lowercase()).unwrap_or_default()
}

/// The file's name without its folder and extension.
pub fn stem(path: &Path) -> String {
    path.file_stem().map(|stem| stem.to_string_lossy().into_owned()).unwrap_or_default()
}

/// The way from the folder of the file `from` to `target`, so that both can move together.
pub fn seen_from(from: &Path, target: &Path) -> String {
    let (from, target) = (whole(from), whole(target));
    portable::way(&from.parent().unwrap_or(&from).to_string_lossy(), &target.to_string_lossy())
}

/// One spelling of a path from the root, for a file that need not exist. A link to a file keeps its own name,
/// since what lies beside a file is sought beside the link.
pub fn whole(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) if !path.is_dir() => whole(folder).join(name),
        _ => path.canonicalize().unwrap_or(path),
    }
}

/// The file that the one at `from` calls `name`.
pub fn named_by(from: &Path, name: &str) -> PathBuf {
    crate::access::folder(from).join(portable::spelling(name))
}

fn unreadable(error: io::Error) -> Error {
    match error.kind() {
        ErrorKind::NotFound => {
            Error::not_found("there is no such file", "check the path and its spelling").with_source(error)
        }
        _ => Error::io("it cannot be read", error, "check the path and its permissions"),
    }
}
