//! Results go to standard output, and the rest to standard error. `println!` would panic on a closed pipe.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use serde::Serialize;

use crate::formats::file;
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

/// Refuses an output file before any work is done for it: one of another kind than `extensions`, one in no
/// folder, or one that is among the command's `inputs`.
pub(super) fn check_target<'a>(
    path: &Path,
    extensions: &[&str],
    inputs: impl IntoIterator<Item = &'a Path>,
) -> Result<()> {
    let is_input = |real: std::path::PathBuf| {
        inputs.into_iter().any(|input| input.canonicalize().is_ok_and(|input| input == real))
    };
    let fault = if !extensions.contains(&file::extension(path).as_str()) {
        Error::new(
            "this command does not write that kind of file",
            format!("end its name in .{}", extensions.join(" or .")),
        )
    } else if !path.with_file_name(".").is_dir() {
        Error::new("its folder does not exist", "create the folder, or choose another")
    } else if path.canonicalize().is_ok_and(is_input) {
        Error::new("the output would replace one of the inputs", "choose another name for `--out`")
    } else {
        return Ok(());
    };
    Err(fault.in_file(path))
}
