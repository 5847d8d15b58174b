//! The file of findings that a team has accepted, so that only new ones fail.

use std::path::{Path, PathBuf};

use akimbo_core::audit::{Finding, FloorPart, Kind};
use akimbo_core::formats::source::Source;
use akimbo_core::formats::{file, store, toml};
use akimbo_core::rig::Side;
use akimbo_core::{Error, Result};
use serde::Deserialize;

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
    part: Option<FloorPart>,
    other: Option<String>,
    from: Option<f32>,
    to: Option<f32>,
    mm: Option<f32>,
    #[serde(rename = "why")]
    _why: Option<String>,
}

pub(super) struct Accepted {
    /// It names clips from its own folder, so that it holds wherever the command is run.
    path: PathBuf,
    entries: Vec<Entry>,
    /// Each as the text of one entry.
    additions: Vec<String>,
}

impl Accepted {
    /// With `may_create`, a missing file is an empty one.
    pub fn read(path: &Path, may_create: bool) -> Result<Self> {
        let entries = match may_create && !path.exists() {
            true => Vec::new(),
            false => parse(&file::read_text(path)?).map_err(|error| error.in_file(path))?,
        };
        Ok(Self { path: path.to_owned(), entries, additions: Vec::new() })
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
        if finding.kind != Kind::StaleMarkup {
            let Finding { side, part, other, from, to, mm, .. } = finding;
            lines.push(format!("body = {}", quoted(body)));
            lines.extend(side.map(|side| format!("side = {}", quoted(side.name()))));
            lines.extend(part.map(|part| format!("part = {}", quoted(part.name()))));
            lines.extend(other.as_ref().map(|other| format!("other = {}", quoted(other))));
            lines.extend([format!("from = {from:.2}"), format!("to = {to:.2}"), format!("mm = {mm:.1}")]);
        }
        self.additions.push(format!("\n[[accept]]\n{}\n", lines.join("\n")));
    }

    /// Appends what was added to the file as it now is: another shard, or a person, may have written to it during
    /// the run. Every line that it has stays.
    pub fn save(&self) -> Result<()> {
        store::update(&self.path, |bytes| {
            let old = bytes.map_or_else(|| Ok(format!("format = {FORMAT}\n").into()), file::text)?;
            parse(&old)?;
            let end = if old.contains("\r\n") { "\r\n" } else { "\n" };
            let entries = self.additions.iter().map(|entry| entry.replace('\n', end));
            let added: String = entries.filter(|entry| !old.contains(entry)).collect();
            let new = format!("{old}{}{added}", if old.ends_with('\n') { "" } else { end });
            let inline = |_| {
                let cause = "its `accept` list is written inline, and cannot be added to";
                Error::new(cause, "write each entry under `[[accept]]`")
            };
            parse(&new).map_err(inline)?;
            Ok((bytes.is_none() || !added.is_empty()).then_some(new))
        })
    }

    fn name_of(&self, source: &Source) -> String {
        match source.file().and_then(|path| path.canonicalize().ok()) {
            Some(path) => file::seen_from(&self.path, &path),
            None => source.clip.to_string_lossy().into_owned(),
        }
    }
}

impl Entry {
    fn covers(&self, finding: &Finding) -> bool {
        self.kind == finding.kind
            && self.side.is_none_or(|side| finding.side == Some(side))
            && self.part.is_none_or(|part| finding.part == Some(part))
            && (self.other.is_none() || self.other == finding.other)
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
