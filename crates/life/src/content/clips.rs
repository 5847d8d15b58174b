//! The clips that content may name. `stage` plays them; here only their names matter.

use std::collections::BTreeSet;
use std::path::Path;

use akimbo_core::formats::{builtin, file};
use akimbo_core::{Error, Result, Topic};
use akimbo_house::{ACTS, CLIPS};
use toml_edit::{DocumentMut, Item, Value};

use super::source::Source;

/// The keys of a content file whose values are clips.
const KEYS: [&str; 7] = ["play", "idles", "complaint", "stumble", "clip", "reply", "waits"];

/// Those that are built in, and those in the `clips` and `stage/acts.toml` of each folder.
pub fn known<'a>(folders: impl Iterator<Item = &'a Path>) -> Result<BTreeSet<String>> {
    let name = |path: &Path| Some(path.file_name()?.to_str()?.split('.').next()?.to_owned());
    let acts = |text: &str| -> Vec<String> {
        let document: DocumentMut = text.parse().unwrap_or_default();
        let acts = document.get("acts").and_then(Item::as_table_like);
        acts.into_iter().flat_map(|acts| acts.iter()).map(|(name, _)| name.to_owned()).collect()
    };
    let mut known: BTreeSet<String> = CLIPS.files().filter_map(|clip| name(clip.path())).collect();
    known.extend(builtin::clip_names().into_iter().chain(acts(ACTS)));
    for folder in folders {
        let entries = std::fs::read_dir(folder.join("clips")).into_iter().flatten().flatten();
        known.extend(entries.filter_map(|entry| name(&entry.path())));
        let notes = folder.join("stage/acts.toml");
        if notes.exists() {
            known.extend(acts(&file::read_text(&notes)?));
        }
    }
    Ok(known)
}

pub fn unknown(clip: &str, known: &BTreeSet<String>) -> Error {
    let error = Error::unknown("clip", clip, known.iter().map(String::as_str));
    match error.topic() {
        Some(Topic::Misspelling) => error,
        _ => error.with_remedy("put it in the folder's `clips`, or choose one from docs/modder/stage.md"),
    }
}

/// Refuses the first clip under `value` that is not known. `is_clip` says whether its key holds clips.
pub(super) fn check(source: &Source, value: &Value, is_clip: bool, known: &BTreeSet<String>) -> Result<()> {
    match value {
        Value::String(name) if is_clip && !known.contains(name.value()) => {
            Err(source.blame(unknown(name.value(), known), name.span().map_or(0, |span| span.start)))
        }
        Value::Array(list) => list.iter().try_for_each(|value| check(source, value, is_clip, known)),
        Value::InlineTable(table) => {
            table.iter().try_for_each(|(key, value)| check(source, value, KEYS.contains(&key), known))
        }
        _ => Ok(()),
    }
}
