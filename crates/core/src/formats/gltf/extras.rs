//! Markup and slots as glTF `extras`: the same tables as in their own files, in JSON.

use serde_json::{Value, json};

use crate::body::{Body, SlotEdit, SlotEdits};
use crate::contact::{Frame, Markup, Pose};
use crate::formats::{markup, slots};
use crate::map::map_of;
use crate::{Error, Result};

/// In an animation's `extras`, and in the scene's.
pub(super) const MARKUP: &str = "akimbo_markup";
pub(super) const SLOTS: &str = "akimbo_slots";

/// One take's table, with the file's `format` in it.
pub(super) fn markup(markup: &Markup) -> Result<Value> {
    let file = to_json(&markup::write(&map_of([("take".to_owned(), markup.clone().for_a_file())])))?;
    let mut take = file["take"]["take"].clone();
    take["format"] = file["format"].clone();
    Ok(take)
}

pub(super) fn read_markup(extras: &Value, name: &str) -> Result<Option<Markup>> {
    let Some(mut take) = extras.get(MARKUP).cloned() else { return Ok(None) };
    let format = take.as_object_mut().and_then(|take| take.remove("format")).unwrap_or(json!(0));
    let takes = from_json(&json!({ "format": format, "take": { "take": take } }), markup::parse);
    Ok(takes.map_err(|error| error.at(format!("take `{name}`, `extras.{MARKUP}`")))?.into_values().next())
}

/// Every slot, where this body has it at rest. A character without slots gets `None`.
pub(super) fn slots(body: &Body) -> Result<Option<Value>> {
    let character = body.character();
    let mut frame = Frame::new(character);
    frame.solve_uncorrected(body, &Pose::new(character));
    let placed = character.slots().iter().map(|slot| {
        let position = frame.slot(body, &slot.name).map(|at| (glam::Vec3::from(at) * 1e4).round() / 1e4);
        (slot.name.clone(), SlotEdit { position, zone: Some(slot.zone) })
    });
    let edits = SlotEdits { slots: map_of(placed), ..SlotEdits::default() };
    (!edits.slots.is_empty()).then(|| to_json(&slots::rewrite(None, &edits)?)).transpose()
}

pub(super) fn read_slots(extras: &Value) -> Result<SlotEdits> {
    let edits = extras.get(SLOTS).map(|table| from_json(table, slots::parse)).transpose();
    Ok(edits.map_err(|error| error.at(format!("the scene's `extras.{SLOTS}`")))?.unwrap_or_default())
}

fn to_json(text: &str) -> Result<Value> {
    let unwritable =
        |error| Error::new(format!("the extras cannot be written: {error}"), "bake it without extras");
    toml_edit::de::from_str(text).map_err(unwritable)
}

/// By way of the file's own reader, so that both are held to the same rules. Its line numbers mean nothing here.
fn from_json<T>(table: &Value, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
    let text = toml_edit::ser::to_string(table).map_err(|error| {
        Error::new(format!("this is not a table of values ({error})"), "remove it, or bake the file again")
    })?;
    parse(&text).map_err(Error::without_place)
}
