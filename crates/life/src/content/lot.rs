//! Lot files: walls, doors, windows, floors and furniture, on a grid of metres.

use std::fmt::Write;
use std::path::Path;

use akimbo_core::Result;
use akimbo_core::formats::{file, store};
use akimbo_house::LOTS;
use glam::IVec2;
use serde::Deserialize;
use serde_spanned::Spanned;
use toml_edit::Value;

use super::source::{FORMAT, Source};
use crate::catalogue::{KindId, Tag};
use crate::lot::{Wall, tiles};
use crate::{Catalogue, Lot};

/// Two corners: `[x0, z0, x1, z1]`.
type Corners = [i32; 4];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LotFile {
    #[serde(rename = "format")]
    _format: i64,
    name: String,
    size: Spanned<IVec2>,
    #[serde(default)]
    tags: Vec<Tag>,
    /// Floors with walls all round.
    #[serde(default)]
    rooms: Vec<Spanned<FloorArea>>,
    #[serde(default)]
    floors: Vec<Spanned<FloorArea>>,
    #[serde(default)]
    walls: Vec<Spanned<Corners>>,
    #[serde(default)]
    doors: Vec<Spanned<Corners>>,
    #[serde(default)]
    windows: Vec<Spanned<Corners>>,
    #[serde(default)]
    objects: Vec<Spanned<PlacedObject>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FloorArea {
    area: Corners,
    finish: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PlacedObject {
    kind: KindId,
    at: IVec2,
    #[serde(default)]
    turn: u8,
}

pub fn built_in_names() -> Vec<String> {
    Source::built_in(&LOTS).iter().map(|source| file::stem(&source.path)).collect()
}

/// A built-in lot by its name, or a file.
pub fn find(given: &str, catalogue: &Catalogue) -> Result<Lot> {
    read(&Source::find("lot", given, &LOTS)?, catalogue)
}

/// The text of a lot file that the program holds.
pub fn parse(name: &str, text: &str, catalogue: &Catalogue) -> Result<Lot> {
    read(&Source { path: name.into(), text: text.to_owned(), folder: None }, catalogue)
}

fn read(source: &Source, catalogue: &Catalogue) -> Result<Lot> {
    let file: LotFile = catalogue.naming(|| source.parse("lot file"))?;
    let blame = |span: std::ops::Range<usize>| move |error| source.blame(error, span.start);
    let pair = |[x0, z0, x1, z1]: Corners| [IVec2::new(x0, z0), IVec2::new(x1, z1)];
    let mut lot = Lot::new(&file.name, *file.size.get_ref()).map_err(blame(file.size.span()))?;
    lot.tags = file.tags;
    for floor in file.rooms.iter().chain(&file.floors) {
        let FloorArea { area, finish } = floor.get_ref();
        lot.lay_floor(pair(*area), Some(finish.as_str().into())).map_err(blame(floor.span()))?;
    }
    for room in &file.rooms {
        let [x0, z0, x1, z1] = room.get_ref().area;
        for side in [[x0, z0, x1, z0], [x0, z1, x1, z1], [x0, z0, x0, z1], [x1, z0, x1, z1]] {
            lot.draw_wall(pair(side), Some(Wall::Plain), catalogue).map_err(blame(room.span()))?;
        }
    }
    for (lines, wall) in
        [(&file.walls, Wall::Plain), (&file.windows, Wall::Window), (&file.doors, Wall::Door)]
    {
        for line in lines {
            lot.draw_wall(pair(*line.get_ref()), Some(wall), catalogue).map_err(blame(line.span()))?;
        }
    }
    for placed in &file.objects {
        let PlacedObject { kind, at, turn } = *placed.get_ref();
        lot.furnish(kind, at, turn, catalogue).map_err(blame(placed.span()))?;
    }
    Ok(lot)
}

/// Writes the walls, floors and furniture, whole or not at all.
pub fn save(lot: &Lot, catalogue: &Catalogue, path: &Path) -> Result<()> {
    store::release_if(path, |old| file::text(old).is_ok_and(|old| parse("", &old, catalogue).is_ok()));
    store::write(path, to_text(lot, catalogue).as_bytes())
}

fn to_text(lot: &Lot, catalogue: &Catalogue) -> String {
    let mut text = format!("format = {FORMAT}\nname = {}\nsize = {}\n", Value::from(&lot.name), lot.size);
    let mut list = |key: &str, lines: Vec<String>| {
        if !lines.is_empty() {
            let _ = write!(text, "\n{key} = [\n    {},\n]\n", lines.join(",\n    "));
        }
    };
    list("tags", lot.tags.iter().map(|&tag| Value::from(catalogue.name(tag)).to_string()).collect());

    let all: Vec<IVec2> = tiles(IVec2::ZERO, lot.size).collect();
    let strips = all.chunk_by(|&a, &b| a.y == b.y && lot.floor(a) == lot.floor(b)).filter_map(|strip| {
        let (first, finish) = (strip[0], Value::from(lot.floor(strip[0])?));
        let area = [first.x, first.y, first.x + strip.len() as i32, first.y + 1];
        Some(format!("{{ area = {area:?}, finish = {finish} }}"))
    });
    list("floors", strips.collect());

    for (key, wall) in [("walls", Wall::Plain), ("doors", Wall::Door), ("windows", Wall::Window)] {
        let corners = |[from, to]: [IVec2; 2]| format!("{:?}", [from.x, from.y, to.x, to.y]);
        list(key, lot.wall_runs(|own| own == wall).into_iter().map(corners).collect());
    }

    let placed = lot.furniture(catalogue).map(|(object, kind)| {
        let name = Value::from(catalogue.name(object.kind));
        format!("{{ kind = {name}, at = {}, turn = {} }}", object.tiles(kind)[0], object.turn)
    });
    list("objects", placed.collect());
    text
}
