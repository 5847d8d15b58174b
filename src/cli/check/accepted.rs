//! The file of findings that a team has accepted, so that only new ones fail.

use std::path::{Component, Path, PathBuf};

use serde::Deserialize;

use crate::audit::{Finding, Kind};
use crate::formats::source::Source;
use crate::formats::{file, toml};
use crate::rig::Side;
use crate::{Error, Result};

const FORMAT: i64 = 1;
/// An accepted finding may grow by this much, as it does between machines and versions, and stay accepted.
const SLACK_MM: f32 = 2.0;
const SLACK_S: f32 = 0.2;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Contents {
    #[serde(rename = "format")]
    _format: i64,
    #[serde(default)]
    accept: Vec<Entry>,
}

/// What it leaves out may be anything.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    clip: String,
    take: Option<String>,
    body: Option<String>,
    kind: Kind,
    side: Option<Side>,
    from: Option<f32>,
    to: Option<f32>,
    mm: Option<f32>,
    #[serde(rename = "why")]
    _why: Option<String>,
}

pub(super) struct Accepted {
    path: PathBuf,
    /// The file's folder, from which it names clips so that it holds wherever the command is run.
    home: PathBuf,
    text: String,
    entries: Vec<Entry>,
    additions: String,
}

impl Accepted {
    /// With `may_create`, a missing file is an empty one.
    pub fn read(path: &Path, may_create: bool) -> Result<Self> {
        let text = match may_create && !path.exists() {
            true => format!("format = {FORMAT}\n"),
            false => file::text(&file::read(path)?).into_owned(),
        };
        let home = Path::new(".").join(path.parent().unwrap_or(path)).canonicalize();
        let home =
            home.map_err(|_| Error::new("its folder does not exist", "create the folder").in_file(path))?;
        let entries = parse(&text).map_err(|error| error.in_file(path))?;
        Ok(Self { path: path.to_owned(), home, text, entries, additions: String::new() })
    }

    /// Says of each finding on one case whether the file accepts it.
    pub fn judge(&self, source: &Source, body: &str) -> impl Fn(&Finding) -> bool {
        let clip = self.name_of(source);
        let is_for_case = |entry: &&Entry| {
            is_same(&entry.clip.replace('\\', "/"), &clip)
                && (entry.take.is_none() || source.take.is_none() || entry.take == source.take)
                && entry.body.as_deref().is_none_or(|name| is_same(name, body))
        };
        let entries: Vec<&Entry> = self.entries.iter().filter(is_for_case).collect();
        move |finding| entries.iter().any(|entry| entry.covers(finding))
    }

    pub fn add(&mut self, source: &Source, body: &str, finding: &Finding) {
        let quoted = |text: &str| toml_edit::Value::from(text).to_string();
        let mut lines = vec![format!("clip = {}", quoted(&self.name_of(source)))];
        lines.extend(source.take.as_deref().map(|take| format!("take = {}", quoted(take))));
        lines.push(format!("kind = {}", quoted(finding.kind.name())));
        if let Some(side) = finding.side {
            let Finding { from, to, mm, .. } = finding;
            lines.extend([format!("body = {}", quoted(body)), format!("side = {}", quoted(side.name()))]);
            lines.extend([format!("from = {from:.2}"), format!("to = {to:.2}"), format!("mm = {mm:.1}")]);
        }
        self.additions += &format!("\n[[accept]]\n{}\n", lines.join("\n"));
    }

    /// Appends what was added, and leaves every line that the team wrote as it is.
    pub fn save(&self) -> Result<()> {
        if self.additions.is_empty() && self.path.exists() {
            return Ok(());
        }
        let end = if self.text.contains("\r\n") { "\r\n" } else { "\n" };
        let gap = if self.text.ends_with('\n') { "" } else { end };
        let text = format!("{}{gap}{}", self.text, self.additions.replace('\n', end));
        let inline = |_| {
            Error::new(
                "its `accept` list is written inline, and cannot be added to",
                "write each entry under `[[accept]]`",
            )
        };
        parse(&text).map_err(inline).map_err(|error| error.in_file(&self.path))?;
        file::write(&self.path, text.as_bytes())
    }

    fn name_of(&self, source: &Source) -> String {
        match source.file().and_then(|path| path.canonicalize().ok()) {
            Some(path) => relative(&path, &self.home),
            None => source.clip.to_string_lossy().into_owned(),
        }
    }
}

impl Entry {
    fn covers(&self, finding: &Finding) -> bool {
        self.kind == finding.kind
            && self.side.is_none_or(|side| finding.side == Some(side))
            && self.from.is_none_or(|from| finding.from >= from - SLACK_S)
            && self.to.is_none_or(|to| finding.to <= to + SLACK_S)
            && self.mm.is_none_or(|mm| finding.mm <= mm + SLACK_MM)
    }
}

/// Presets, built-in clips and, on some systems, files are found in any letter case.
fn is_same(written: &str, name: &str) -> bool {
    written.trim().eq_ignore_ascii_case(name)
}

/// How many entries a list has, for the fuzzer.
#[cfg(test)]
pub(crate) fn count(text: &str) -> Result<usize> {
    parse(text).map(|entries| entries.len())
}

fn parse(text: &str) -> Result<Vec<Entry>> {
    Ok(toml::parse::<Contents>(text, "list of accepted findings", FORMAT)?.accept)
}

/// With `/` on every system. Both paths are absolute.
fn relative(path: &Path, folder: &Path) -> String {
    let shared = path.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    let parts = up.chain(path.components().skip(shared)).map(|part| part.as_os_str().to_string_lossy());
    parts.collect::<Vec<_>>().join("/")
}
