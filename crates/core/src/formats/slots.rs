//! Slots files: `ada.slots.toml` beside `ada.glb` moves and adds slots, and places them on garments.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use glam::Vec3;
use serde::Deserialize;
use toml_edit::{Array, InlineTable, TableLike, Value};

use super::{file, limits, rewrite, toml};
use crate::body::{Character, Places, SlotEdit, SlotEdits};
use crate::map::map_of;
use crate::{Result, Topic};

const FORMAT: i64 = 1;
/// Every body places every slot.
const MOST_SLOTS: usize = 1000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SlotsFile {
    #[serde(rename = "format")]
    _format: i64,
    #[serde(default)]
    slots: BTreeMap<String, SlotTable>,
    #[serde(default)]
    garments: BTreeMap<String, PlacesTable>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SlotTable {
    position: Option<Position>,
    zone: Option<Zone>,
}

/// [`Places`] as they are written, here and in a garment's own file.
#[derive(Default, Deserialize)]
pub(super) struct PlacesTable(BTreeMap<String, PlaceTable>);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PlaceTable {
    position: Position,
}

impl From<PlacesTable> for Places {
    fn from(table: PlacesTable) -> Self {
        map_of(table.0.into_iter().map(|(name, place)| (name.to_lowercase(), place.position.0)))
    }
}

#[derive(Deserialize)]
#[serde(try_from = "Vec<f32>")]
struct Position(Vec3);

impl TryFrom<Vec<f32>> for Position {
    type Error = &'static str;

    fn try_from(numbers: Vec<f32>) -> Result<Self, Self::Error> {
        let position = <[f32; 3]>::try_from(numbers).ok().map(Vec3::from);
        position.filter(|at| at.is_finite()).map(Self).ok_or("a position is three numbers, in metres")
    }
}

#[derive(Deserialize)]
#[serde(try_from = "f32")]
struct Zone(f32);

impl TryFrom<f32> for Zone {
    type Error = &'static str;

    fn try_from(radius: f32) -> Result<Self, Self::Error> {
        (0.001..=10.0)
            .contains(&radius)
            .then_some(Self(radius))
            .ok_or("a zone is a radius from 0.001 to 10 m")
    }
}

impl Character {
    /// The same character with the slots of a slots file, in place of any that it had from another.
    /// [`Character::load`] does this by itself for a `NAME.slots.toml` beside the model.
    pub fn with_slots(&self, path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        apply(&file::read_text(path)?, self).map_err(|error| error.in_file(path))
    }
}

/// Where the slots file of this model, character file or MakeHuman folder would be.
pub fn beside(character: &Path) -> PathBuf {
    let character = if character.is_dir() { &file::whole(character) } else { character };
    let model = if super::sidecar::is_sidecar(character) { &character.with_extension("") } else { character };
    file::companion(model, "slots")
}

/// The character with the slots that a file's text gives it.
pub fn apply(text: &str, character: &Character) -> Result<Character> {
    character.with_slot_edits(&parse(text)?.raised(character.data().lift)).map_err(|error| {
        let Some(Topic::Slot(name)) = error.topic() else { return error };
        let is_key = |line: &str| {
            let key = line.split(['=', '#']).next().unwrap_or_default();
            key.split(['"', '\'', '[', ']', ' ', '\t']).any(|word| word.eq_ignore_ascii_case(name))
        };
        match text.lines().position(is_key) {
            Some(index) => error.at_line(index + 1),
            None => error,
        }
    })
}

pub fn parse(text: &str) -> Result<SlotEdits> {
    let file: SlotsFile = toml::parse(text, "slots file", FORMAT)?;
    limits::at_most(file.slots.len(), MOST_SLOTS, "slots")?;
    let edit = |(name, entry): (String, SlotTable)| {
        let (position, zone) = (entry.position.map(|at| at.0), entry.zone.map(|zone| zone.0));
        (name.to_lowercase(), SlotEdit { position, zone })
    };
    let garments = file.garments.into_iter().map(|(name, table)| (name.to_lowercase(), table.into()));
    Ok(SlotEdits { slots: map_of(file.slots.into_iter().map(edit)), garments: map_of(garments) })
}

/// The text of a file with these edits, with the comments and the order of the `old` one.
pub fn rewrite(old: Option<&[u8]>, edits: &SlotEdits) -> Result<String> {
    rewrite::document(old, FORMAT, |root| {
        if root.contains_key("slots") || !edits.slots.is_empty() {
            set_slots(rewrite::table(root, "slots"), &edits.slots);
        }
        let garments = rewrite::tables(root, "garments");
        rewrite::retain(garments, |name| edits.garments.contains_key(&name.to_lowercase()));
        for (garment, places) in &edits.garments {
            let edit =
                |(name, &at): (&String, &Vec3)| (name.clone(), SlotEdit { position: Some(at), zone: None });
            set_slots(rewrite::table(garments, garment), &map_of(places.iter().map(edit)));
        }
    })
}

fn set_slots(table: &mut dyn TableLike, slots: &BTreeMap<String, SlotEdit>) {
    for (name, edit) in slots {
        let entry =
            table.entry(&rewrite::spelling(table, name)).or_insert(toml_edit::value(InlineTable::new()));
        let Some(entry) = entry.as_table_like_mut() else { continue };
        let position =
            |at: Vec3| Value::from(at.to_array().map(rewrite::decimal).into_iter().collect::<Array>());
        rewrite::set_or_remove(entry, "position", edit.position.map(position));
        rewrite::set_or_remove(entry, "zone", edit.zone.map(rewrite::decimal));
    }
    rewrite::retain(table, |name| slots.contains_key(&name.to_lowercase()));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Body, Frame, Shape};

    const SAMPLE: &str = include_str!("../../../../tests/formats/1.slots.toml");

    fn at_rest(character: &Character, shape: &Shape, slot: &str) -> Vec3 {
        let (body, mut frame) = (Body::new(character, shape).unwrap(), Frame::new(character));
        frame.solve_uncorrected(&body, &crate::Pose::new(character));
        frame.slot(&body, slot).unwrap().into()
    }

    #[test]
    fn slots_are_moved_added_and_resized_and_follow_the_sliders() {
        let standard = Character::built_in("adult").unwrap();
        let (edited, edits) = (apply(SAMPLE, &standard).unwrap(), parse(SAMPLE).unwrap());
        assert_eq!(edited.slots().len(), standard.slots().len() + 1);
        for name in ["holster", "hip.side.left"] {
            let neutral = at_rest(&edited, &Shape::default(), name);
            assert!(neutral.distance(edits.slots[name].position.unwrap()) < 0.03, "{name}: {neutral}");
            assert!(at_rest(&edited, &edited.preset("sumo").unwrap(), name).x.abs() > neutral.x.abs() + 0.05);
        }
        assert_eq!(edited.slots()[edited.slot("mouth").unwrap().index()].zone, 0.2);
        assert_eq!(apply("format = 1", &edited).unwrap().slots().len(), standard.slots().len());
    }

    #[test]
    fn a_garment_places_a_slot_unless_another_covers_it() {
        let standard = Character::built_in("adult").unwrap();
        let text = "format = 1\n[garments.tee]\n'belly.front' = { position = [0.06, 1.15, 0.11] }";
        let edited = apply(text, &standard).unwrap();
        let shift = |shape: Shape| {
            at_rest(&edited, &shape, "belly.front").distance(at_rest(&standard, &shape, "belly.front"))
        };
        assert!(shift(Shape::default().wearing("tee")) > 0.05);
        assert_eq!(shift(Shape::default()), 0.0);
        assert_eq!(shift(Shape::default().wearing("tee").wearing("puffer")), 0.0);
    }

    #[test]
    fn a_fault_names_its_line() {
        let adult = Character::built_in("adult").unwrap();
        for (entry, cause) in [
            ("moth = { zone = 0.2 }", "did you mean `mouth`"),
            ("mouth = { zone = 0 }", "a zone is"),
            ("mouth = { position = [0, 160, 9] }", "far from the skin"),
            ("mouth = { position = [0, nan, 0] }", "three numbers"),
        ] {
            let error = apply(&format!("format = 1\n[slots]\n{entry}"), &adult).unwrap_err().to_string();
            assert!(error.starts_with("line 3") && error.contains(cause), "{error}");
        }
    }

    #[test]
    fn a_rewritten_file_keeps_its_comments() {
        let mut edits = parse(SAMPLE).unwrap();
        assert_eq!(rewrite(Some(SAMPLE.as_bytes()), &edits).unwrap(), SAMPLE);
        edits.slots.get_mut("mouth").unwrap().zone = Some(0.25);
        let text = rewrite(Some(SAMPLE.as_bytes()), &edits).unwrap();
        assert_eq!(text, SAMPLE.replace("zone = 0.2 ", "zone = 0.25 "));
        assert_eq!(parse(&rewrite(None, &edits).unwrap()).unwrap(), edits);
    }
}
