//! Results go to standard output, and the rest to standard error. `println!` would panic on a closed pipe.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use akimbo_core::formats::{file, store};
use akimbo_core::{Error, ErrorKind, Result, Topic};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

/// The only line break in a warning or an error.
const HELP: &str = "\n  help: ";

/// One line that a terminal shows and does not obey: control characters, and those that reorder text, are spelt as
/// JSON spells them. So JSON passes through it unharmed.
pub(super) fn as_text(line: &str) -> String {
    let mut text = String::with_capacity(line.len());
    for letter in line.chars() {
        match letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            true => text += &format!("\\u{:04x}", u32::from(letter)),
            false => text.push(letter),
        }
    }
    text
}

fn lines_as_text(text: &str, separator: &str) -> String {
    text.split(separator).map(as_text).collect::<Vec<_>>().join(separator)
}

pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Gives a number from 2, after `separator`, to each name that an earlier one has in any letter case.
pub(super) fn distinct(names: impl Iterator<Item = String>, separator: &str) -> Vec<String> {
    let mut used = BTreeSet::new();
    let free = |name: String| {
        let numbered = (2..).map(|number| format!("{name}{separator}{number}"));
        std::iter::once(name.clone()).chain(numbered).find(|name| used.insert(name.to_lowercase()))
    };
    names.filter_map(free).collect()
}

/// Prints a result and a line end. A reader that has left, as `head` does, is no fault.
pub(super) fn print(text: impl Display) -> Result<()> {
    match writeln!(io::stdout().lock(), "{}", lines_as_text(&text.to_string(), "\n")) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::io("the result cannot be printed", error, "send the output elsewhere"))
        }
        _ => Ok(()),
    }
}

pub(super) fn print_json(value: &impl Serialize) -> Result<()> {
    let unwritable =
        |error| Error::new(format!("the result is not JSON: {error}"), "run it without `--json`");
    print(serde_json::to_string_pretty(value).map_err(unwritable)?)
}

/// Writes a file, and prints its path.
pub(super) fn save(path: &Path, bytes: &[u8]) -> Result<()> {
    store::write(path, bytes)?;
    print(path.display())
}

/// It shows only on a terminal, and leaves nothing behind.
pub(super) fn progress_bar(template: &str, steps: usize) -> ProgressBar {
    let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(steps as u64).with_style(style).with_finish(ProgressFinish::AndClear)
}

/// Prints a warning, unless this run has printed it already.
pub(super) fn warn(text: impl Display) {
    static SAID: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    if SAID.lock().unwrap_or_else(PoisonError::into_inner).insert(text.to_string()) {
        let _ = writeln!(io::stderr().lock(), "warning: {}", lines_as_text(&text.to_string(), HELP));
    }
}

/// Adds the command or the flag that helps, which the library does not know.
pub(super) fn with_flag(error: Error) -> Error {
    let more = match (error.kind(), error.topic()) {
        (ErrorKind::NotAllowed, _) => " with `--allow-read FOLDER`",
        (_, Some(Topic::ManyNames)) => "; `akimbo info` lists the names",
        (_, Some(Topic::NotHumanoid)) => "; `akimbo info` shows the roles that were found",
        (_, Some(Topic::OtherCharacter)) => " with `--character`",
        (_, Some(Topic::OtherContent)) => ", each after `--content`",
        (_, Some(Topic::Window)) => "; or write a file with `--out`",
        _ => "",
    };
    error.extend_remedy(more)
}

pub(super) fn error(error: &Error) {
    let _ = writeln!(io::stderr().lock(), "error: {}", lines_as_text(&error.to_string(), HELP));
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
