//! A scene as the text of its file.

use std::path::Path;

use glam::Vec3;
use toml_edit::{ArrayOfTables, Item, Table, Value};

use super::{ActorEntry, DEFAULT_BODY, FORMAT, ObjectEntry, SceneFile};
use crate::Result;
use crate::formats::rewrite::{self, decimal, name_or_path, set, set_or_remove, set_unless_default};
use crate::formats::{builtin, store};

impl SceneFile {
    /// The text of a file that will stand at `path`. An actor or an object that the `old` one has keeps its comments.
    pub fn rewrite(&self, old: Option<&[u8]>, path: &Path) -> Result<String> {
        rewrite::document(old, FORMAT, |root| {
            let actors = self.actors.iter().map(|actor| (actor.name.as_str(), actor));
            set_tables(root, "actor", actors, |table, actor| set_actor(table, actor, path));
            let objects = self.objects.iter().map(|object| (object.name.as_str(), object));
            set_tables(root, "object", objects, |table, object| set_object(table, object, path));
        })
    }

    /// Writes a new file, whole or not at all.
    pub fn save(&self, path: &Path) -> Result<()> {
        store::write(path, self.rewrite(None, path)?.as_bytes())
    }
}

fn set_tables<'a, T>(
    root: &mut Table,
    key: &str,
    entries: impl Iterator<Item = (&'a str, T)>,
    fill: impl Fn(&mut Table, T),
) {
    let old = root.remove(key).and_then(|item| item.into_array_of_tables().ok()).unwrap_or_default();
    let mut new = ArrayOfTables::new();
    for (index, (name, entry)) in entries.enumerate() {
        let named = old.iter().find(|table| table.get("name").and_then(Item::as_str) == Some(name));
        let unnamed = old.get(index).filter(|table| !table.contains_key("name"));
        let mut table = named.or(unnamed).cloned().unwrap_or_default();
        // The order of the entries is theirs, and not the old file's.
        table.set_position(old.get(index).and_then(Table::position));
        set(&mut table, "name", name.into());
        fill(&mut table, entry);
        new.push(table);
    }
    if !new.is_empty() {
        root.insert(key, Item::ArrayOfTables(new));
    }
}

fn set_actor(table: &mut Table, actor: &ActorEntry, path: &Path) {
    let entry = |given: &String| name_or_path(given, path);
    set(table, "clip", entry(&actor.clip).into());
    set_or_remove(table, "take", actor.take.as_ref().map(Value::from));
    set_unless_default(table, "character", entry(&actor.character).into(), builtin::DEFAULT_CHARACTER.into());
    set_unless_default(table, "body", entry(&actor.body).into(), DEFAULT_BODY.into());
    rewrite::set_names(table, "wear", actor.wear.iter().map(entry).collect(), path);
    set_or_remove(table, "at", actor.at.map(point));
    set_or_remove(table, "turn", actor.turn.map(decimal));
}

fn set_object(table: &mut Table, object: &ObjectEntry, path: &Path) {
    set(table, "model", name_or_path(&object.model, path).into());
    set_unless_default(table, "at", point(object.at), point(Vec3::ZERO));
    set_unless_default(table, "turn", decimal(object.turn), 0.into());
    set_unless_default(table, "scale", decimal(object.scale), 1.into());
}

fn point(at: Vec3) -> Value {
    at.to_array().into_iter().map(decimal).collect()
}
