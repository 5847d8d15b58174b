//! Results go to standard output, and the rest to standard error. `println!` would panic on a closed pipe.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use serde::Serialize;

use crate::formats::{file, store};
use crate::{Error, Result};

/// Prints a result and a line end. A reader that has left, as `head` does, is no fault.
pub(super) fn print(text: impl Display) -> Result<()> {
    match writeln!(io::stdout().lock(), "{text}") {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Error::new(format!("the result cannot be printed: {error}"), "send the output elsewhere"))
        }
        _ => Ok(()),
    }
}

pub(super) fn print_json(value: &impl Serialize) -> Result<()> {
    let unwritable =
        |error| Error::new(format!("the result is not JSON: {error}"), "run it without `--json`");
    print(serde_json::to_string_pretty(value).map_err(unwritable)?)
}

/// Prints a warning, unless this run has printed it already.
pub(super) fn warn(text: impl Display) {
    static SAID: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    if SAID.lock().unwrap_or_else(PoisonError::into_inner).insert(text.to_string()) {
        let _ = writeln!(io::stderr().lock(), "warning: {text}");
    }
}

pub(super) fn error(error: &Error) {
    let _ = writeln!(io::stderr().lock(), "error: {error}");
}

/// Refuses an output of another kind than `extensions`, and one that cannot be written. A command asks before it
/// reads anything, and asks [`store::guard`] once it has read its inputs.
pub(super) fn check_target(path: &Path, extensions: &[&str]) -> Result<()> {
    if !extensions.contains(&file::extension(path).as_str()) {
        let remedy = format!("end its name in .{}", extensions.join(" or ."));
        return Err(Error::new("this command does not write that kind of file", remedy).in_file(path));
    }
    store::check(path)
}
