//! The MakeHuman character, from MPFB's data folder, MPFB's zip or the `anny` wheel.

mod data;
mod garment;
mod material;
mod mhclo;
mod obj;
mod paint;
mod rig;
mod skin;
pub mod sliders;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;

use self::data::DataFolder;
use self::garment::Wardrobe;
use self::obj::Obj;
use self::rig::{Groups, Rig};
use super::recipe::RecipeTable;
use super::{file, toml};
use crate::body::{CharacterData, Recipe, Shape};
use crate::map::map_of;
use crate::{Access, Error, Result};

/// MakeHuman's files are in decimetres.
const METRES: f32 = 0.1;
const BASE_MESH: &str = "3dobjs/base.obj";

/// What Akimbo adds to the makers' data.
#[derive(Deserialize)]
struct Settings {
    credit: String,
    left_out: Vec<String>,
    presets: BTreeMap<String, BTreeMap<String, f32>>,
    random: RecipeTable,
}

/// Whether a path is of a kind that [`load`] takes.
pub fn is_source(path: &Path) -> bool {
    path.is_dir() || matches!(file::extension(path).as_str(), "zip" | "whl")
}

/// Reads the mesh, the rig and the lists of sliders and garments. Their own files are read when first used.
pub fn load(path: &Path, access: &Access) -> Result<CharacterData> {
    let settings: Settings = toml::parse(akimbo_assets::MAKEHUMAN, "settings file", 1)?;
    let source = Arc::new(DataFolder::open(path, access)?);
    let base = source.parse(BASE_MESH, Obj::parse)?;
    let groups = Groups::read(&source, base.points.len())?;
    let (sliders, targets) = sliders::read(&source, base.points.len(), &settings.left_out)?;

    let defaults: Vec<f32> = sliders.iter().map(|slider| slider.default).collect();
    let (mut points, mut neutral) = (base.points.clone(), base.points.clone());
    targets.iter().try_for_each(|target| target.apply(&defaults, &mut neutral))?;
    let floor =
        groups.get(skin::GROUP)?.iter().map(|&point| neutral[point as usize].y).fold(f32::MAX, f32::min);
    points.iter_mut().chain(&mut neutral).for_each(|point| point.y -= floor);

    let Rig { skeleton, joint_points, influences } = Rig::read(&source, &groups, &neutral)?;
    let meshes = skin::meshes(&base, &groups, &neutral, &influences)?;
    let wardrobe = Wardrobe::new(source, neutral, influences);
    let preset = |(name, sliders)| (name, Shape { sliders, ..Shape::default() });
    // A folder that lacks some of the sliders gets the plain recipe.
    let random = settings.random.checked(&sliders, &[]).ok();
    let random = random.map(|recipe| Recipe { wear: wardrobe.choices(), ..recipe });
    Ok(CharacterData {
        joint_points,
        sliders,
        targets,
        random,
        presets: map_of(settings.presets.into_iter().map(preset)),
        wardrobe: wardrobe.names().map(str::to_owned).collect(),
        garments: Box::new(move |name, _| wardrobe.garment(name)),
        access: access.clone(),
        credit: Some(settings.credit),
        ..CharacterData::plain(
            "MakeHuman".to_owned(),
            Arc::new(skeleton),
            points,
            meshes.map(Arc::new).into(),
        )
    })
}

/// A fault in one of the makers' files, which a user mends by fetching it again.
fn damaged(cause: impl Into<String>) -> Error {
    Error::new(cause, "get a new copy of the file, or export it again")
}

/// The lines that say something, numbered from 1 and without their margins.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let numbered = (1..)
        .zip(text.lines())
        .flat_map(|(number, line)| line.split('\r').map(move |part| (number, part.trim())));
    numbered.filter(|(_, line)| !line.is_empty() && !line.starts_with('#') && !line.starts_with("//"))
}

/// A line's first word, and the rest.
fn keyword(line: &str) -> (&str, &str) {
    line.split_once(char::is_whitespace).map_or((line, ""), |(key, rest)| (key, rest.trim_start()))
}

/// The words of a line before any comment.
fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split_whitespace().take_while(|word| !word.starts_with('#'))
}

/// The next `N` words, as finite numbers.
fn numbers<'a, const N: usize>(words: &mut impl Iterator<Item = &'a str>) -> Result<[f32; N]> {
    let mut numbers = [0.0; N];
    for number in &mut numbers {
        let word = words.next().ok_or_else(|| damaged("the line ends before its last number"))?;
        let parsed = word.parse().ok().filter(|value: &f32| value.abs() < 1e6);
        *number = parsed.ok_or_else(|| damaged(format!("`{word}` is not a usable number")))?;
    }
    Ok(numbers)
}

/// A word as one of `count` vertices, numbered from 0.
fn vertex(word: Option<&str>, count: usize) -> Result<u32> {
    let word = word.ok_or_else(|| damaged("the line ends before its last number"))?;
    let index = word.parse().ok().filter(|&index: &u32| (index as usize) < count);
    index.ok_or_else(|| damaged(format!("`{word}` is not one of the base mesh's {count} vertices")))
}
