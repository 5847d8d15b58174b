//! Changes a TOML file as its author would: what has not changed stays as it was written, comments included.

use std::path::Path;

use toml_edit::{Array, DocumentMut, Item, RawString, Table, TableLike, Value};

use super::{body, file};
use crate::{Error, Result};

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// The `old` file, or a new one, after an edit that needs this `format` at least. It keeps its line ends.
pub(super) fn document(old: Option<&[u8]>, format: i64, edit: impl FnOnce(&mut Table)) -> Result<String> {
    let text = old.map_or_else(|| Ok(format!("format = {format}\n").into()), file::text)?;
    let invalid =
        |error: toml_edit::TomlError| Error::new(error.message(), "correct the file").with_source(error);
    let mut document: DocumentMut =
        super::toml::with_line_feeds(&text).replace("\r\n", "\n").parse().map_err(invalid)?;
    if document.get("format").and_then(Item::as_integer).is_some_and(|own| own < format) {
        set(document.as_table_mut(), "format", format.into());
    }
    edit(document.as_table_mut());
    let is_marked = old.is_some_and(|old| old.starts_with(BYTE_ORDER_MARK.as_bytes()));
    let new = format!("{}{document}", if is_marked { BYTE_ORDER_MARK } else { "" });
    Ok(if text.contains("\r\n") { new.replace('\n', "\r\n") } else { new })
}

/// Two decimals, or as many as the value needs.
pub(super) fn number(value: f32) -> String {
    let short = format!("{value:.2}");
    if short.parse() == Ok(value) { short } else { format!("{value:?}") }
}

/// A [`number`] as a value.
pub(super) fn decimal(value: f32) -> Value {
    number(value).parse().unwrap_or_else(|_| f64::from(value).into())
}

/// The table under `key`, made if there is none.
pub(super) fn table<'a>(parent: &'a mut dyn TableLike, key: &str) -> &'a mut dyn TableLike {
    let key = spelling(parent, key);
    if !parent.get(&key).is_some_and(Item::is_table_like) {
        parent.insert(&key, Item::Table(Table::new()));
    }
    parent.get_mut(&key).and_then(Item::as_table_like_mut).expect("it has just been made")
}

/// As [`table`], for one that holds only tables and so needs no heading.
pub(super) fn tables<'a>(parent: &'a mut Table, key: &str) -> &'a mut dyn TableLike {
    if !parent.contains_key(key) {
        let mut silent = Table::new();
        silent.set_implicit(true);
        parent.insert(key, Item::Table(silent));
    }
    table(parent, key)
}

/// How the table spells a key whose case does not matter.
pub(super) fn spelling(table: &dyn TableLike, key: &str) -> String {
    let other = || table.iter().map(|(known, _)| known).find(|known| known.eq_ignore_ascii_case(key));
    if table.contains_key(key) { key } else { other().unwrap_or(key) }.to_owned()
}

pub(super) fn set(table: &mut dyn TableLike, key: &str, mut value: Value) {
    match table.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) if is_same(old, &value) => {}
        Some(old) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        None => {
            // In braces, the space before the closing one belongs to the last value.
            let last = table.iter_mut().last().and_then(|(_, item)| item.as_value_mut());
            if let Some(last) = last.filter(|last| text(last.decor().suffix()) == " ") {
                last.decor_mut().set_suffix("");
            }
            table.insert(key, Item::Value(value));
        }
    }
}

/// A key that the file leaves out stays out while it has its default.
pub(super) fn set_unless_default(table: &mut dyn TableLike, key: &str, value: Value, default: Value) {
    if table.contains_key(key) || !is_same(&value, &default) {
        set(table, key, value);
    }
}

pub(super) fn set_or_remove(table: &mut dyn TableLike, key: &str, value: Option<Value>) {
    match value {
        Some(value) => set(table, key, value),
        None => retain(table, |known| known != key),
    }
}

/// Makes these the table's only entries.
pub(super) fn set_all(table: &mut dyn TableLike, entries: Vec<(&str, Value)>) {
    let keys: Vec<&str> = entries.iter().map(|entry| entry.0).collect();
    entries.into_iter().for_each(|(key, value)| set(table, key, value));
    retain(table, |key| keys.contains(&key));
}

/// Removes entries. The comment lines above one may be about those that follow too, so they stay.
pub(super) fn retain(table: &mut dyn TableLike, keeps: impl Fn(&str) -> bool) {
    let (mut gone, mut orphaned) = (Vec::new(), String::new());
    for (mut key, _) in table.iter_mut() {
        let above = text(key.leaf_decor().prefix()).to_owned();
        if !keeps(key.get()) {
            gone.push(key.get().to_owned());
            orphaned += comment_lines(&above);
        } else if !orphaned.is_empty() {
            key.leaf_decor_mut().set_prefix(std::mem::take(&mut orphaned) + &above);
        }
    }
    gone.iter().for_each(|key| drop(table.remove(key)));
}

/// A name as it is, and a path as the file at `from` reaches it.
pub(super) fn name_or_path(given: &str, from: &Path) -> String {
    if !body::is_path(given) {
        return given.to_owned();
    }
    let way = file::seen_from(from, Path::new(given));
    if body::is_path(&way) { way } else { format!("./{way}") }
}

/// Sets a list of names and paths in the file at `path`. A path that leads to the same file keeps its spelling.
pub(super) fn set_names(table: &mut dyn TableLike, key: &str, names: Vec<String>, path: &Path) {
    if names.is_empty() && !table.contains_key(key) {
        return;
    }
    let meaning = |name: &str| file::whole(&file::named_by(path, name));
    if let Some(array) = table.entry(key).or_insert(toml_edit::value(Array::new())).as_array_mut() {
        let old = |name: &str| array.iter().position(|old| old.as_str().map(meaning) == Some(meaning(name)));
        let row = |name: &String| {
            let index = old(name);
            (index, index.and_then(|index| array.get(index).cloned()).unwrap_or_else(|| name.into()))
        };
        let rows = names.iter().map(row).collect();
        set_rows(array, rows, false);
    }
}

/// Gives an array new values. One that comes with the index of an old value gets the comments of that.
/// An array that is empty so far gets a line for each value if it `is_tall`.
pub(super) fn set_rows(array: &mut Array, rows: Vec<(Option<usize>, Value)>, is_tall: bool) {
    if rows.iter().map(|row| row.0).eq((0..array.len()).map(Some)) {
        rows.into_iter().enumerate().for_each(|(index, (_, value))| drop(array.replace(index, value)));
        return;
    }
    // What stands between two values: the rest of the first one's line, and then the lines above the second.
    let mut gaps: Vec<String> = array.iter().map(|value| text(value.decor().prefix()).to_owned()).collect();
    let unclosed = array.iter().last().filter(|_| !array.trailing_comma());
    let end = unclosed.map_or("", |last| text(last.decor().suffix()));
    gaps.push(format!("{end}{}", text(Some(array.trailing()))));
    let is_tall = gaps.iter().any(|gap| gap.contains('\n')) || is_tall && array.is_empty();
    let split = |index: usize| gaps[index].split_once('\n').unwrap_or_default();
    let indent = (0..array.len()).find(|&index| gaps[index].contains('\n'));
    let indent = indent.and_then(|index| gaps[index].rsplit('\n').next()).unwrap_or("    ");
    let is_gone = |index: &usize| rows.iter().all(|row| row.0 != Some(*index));
    let orphaned = |before: usize| -> String {
        let gone: Vec<usize> = (0..before).rev().take_while(is_gone).collect();
        gone.into_iter().rev().map(|index| comment_lines(split(index).1)).collect()
    };

    let (mut new, mut rest_of_line) = (Array::new(), split(0).0);
    for (old, value) in &rows {
        let above = match old.filter(|&old| gaps[old].contains('\n')) {
            Some(old) => orphaned(old) + split(old).1,
            None => old.map(orphaned).unwrap_or_default() + indent,
        };
        let prefix = match is_tall {
            true => format!("{rest_of_line}\n{above}"),
            false => if new.is_empty() { "" } else { " " }.to_owned(),
        };
        new.push_formatted(value.clone().decorated(prefix, ""));
        rest_of_line = old.map_or("", |old| split(old + 1).0);
    }
    let closing = format!("{rest_of_line}\n{}{}", orphaned(array.len()), split(array.len()).1);
    if is_tall && (!new.is_empty() || closing.contains('#')) {
        new.set_trailing_comma(true);
        new.set_trailing(closing);
    }
    *new.decor_mut() = array.decor().clone();
    *array = new;
}

fn text(raw: Option<&RawString>) -> &str {
    raw.and_then(RawString::as_str).unwrap_or_default()
}

/// The whole lines of what stands above an entry, if a comment is among them.
fn comment_lines(above: &str) -> &str {
    above.rfind('\n').filter(|_| above.contains('#')).map_or("", |end| &above[..=end])
}

/// Whether both read as the same, however they are spelt.
fn is_same(a: &Value, b: &Value) -> bool {
    let number = |value: &Value| value.as_float().or(value.as_integer().map(|whole| whole as f64));
    match (a, b) {
        (Value::String(a), Value::String(b)) if b.value().starts_with('#') => {
            a.value().trim().eq_ignore_ascii_case(b.value())
        }
        (Value::String(a), Value::String(b)) => a.value() == b.value(),
        (Value::Boolean(a), Value::Boolean(b)) => a.value() == b.value(),
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(a, b))
        }
        _ => number(a).zip(number(b)).is_some_and(|(a, b)| a as f32 == b as f32),
    }
}
