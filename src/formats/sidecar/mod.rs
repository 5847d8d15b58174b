//! `NAME.character.toml`, which gives a glTF character sliders, presets, a wardrobe and random shapes.

mod levels;
mod sliders;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;

use self::sliders::SliderTable;
use super::gltf::Document;
use super::recipe::{RecipeTable, check_garment, check_slider};
use super::toml::Color;
use super::{file, garment, reach, toml};
use crate::body::{CharacterData, Shape};
use crate::{Error, Result};

const FORMAT: i64 = 1;

/// Reads a whole file, from the disk or from the program itself.
pub(crate) type Reader = Arc<dyn Fn(&Path) -> Result<Vec<u8>> + Send + Sync>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Sidecar {
    #[serde(rename = "format")]
    _format: i64,
    model: String,
    #[serde(default)]
    levels: Vec<String>,
    joint_markers: Option<String>,
    #[serde(default)]
    sliders: Vec<SliderTable>,
    /// Garments' names and their files.
    #[serde(default)]
    wardrobe: BTreeMap<String, String>,
    #[serde(default)]
    always_worn: Vec<String>,
    #[serde(default)]
    alternatives: Vec<Vec<String>>,
    #[serde(default)]
    presets: BTreeMap<String, Preset>,
    random: Option<RecipeTable>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Preset {
    sliders: BTreeMap<String, f32>,
    wear: Vec<String>,
    #[serde(alias = "colours")]
    colors: BTreeMap<String, Color>,
}

/// Where the sidecar of this model would be: `ada.glb` has `ada.character.toml`.
pub(crate) fn beside(model: &Path) -> PathBuf {
    model.with_extension("character.toml")
}

/// Reads the sidecar at `path` and the files that it names.
pub(crate) fn load(path: &Path, read: Reader) -> Result<CharacterData> {
    let read: Reader = Arc::new(move |path| file::plain_or_packed(path, &*read));
    let load = || {
        let sidecar: Sidecar = toml::parse(&file::text(&read(path)?), "character file", FORMAT)?;
        let mut data = with_document(&sibling(path, &sidecar.model), &read, |model| model.character())?;
        for slider in sidecar.sliders {
            sliders::add(&mut data, slider)?;
        }
        if let Some(markers) = &sidecar.joint_markers {
            sliders::follow_markers(&mut data, markers)?;
        }
        for level in sidecar.levels.iter().map(|level| sibling(path, level)) {
            let coarse = with_document(&level, &read, |model| model.meshes(&data.skeleton))?;
            data.levels
                .push(levels::over(&data.meshes, &coarse.meshes).map_err(|error| error.in_file(&level))?);
        }
        let wardrobe = sidecar.wardrobe.into_iter().map(|(name, file)| (name, sibling(path, &file)));
        garment::offer(&mut data, wardrobe.collect(), Arc::clone(&read));
        let mut named = sidecar.always_worn.iter().chain(sidecar.alternatives.iter().flatten());
        named.try_for_each(|name| check_garment(&data.wardrobe, name))?;
        (data.always_worn, data.alternatives) = (sidecar.always_worn, sidecar.alternatives);
        for (name, preset) in sidecar.presets {
            let shape = preset.checked(&data).map_err(|error| error.at(format!("preset `{name}`")))?;
            data.presets.insert(name, shape);
        }
        let random = sidecar.random.map(|table| table.checked(&data.sliders, &data.wardrobe));
        data.random = random.transpose().map_err(|error| error.at("table `random`"))?;
        Ok(data)
    };
    load().map_err(|error: Error| error.in_file(path))
}

impl Preset {
    fn checked(self, data: &CharacterData) -> Result<Shape> {
        self.sliders.iter().try_for_each(|(name, &value)| check_slider(&data.sliders, name, value))?;
        self.wear.iter().try_for_each(|name| check_garment(&data.wardrobe, name))?;
        let colors = self.colors.into_iter().map(|(name, Color(srgb))| (name, srgb)).collect();
        Ok(Shape { sliders: self.sliders, wear: self.wear, colors, ..Shape::default() })
    }
}

fn with_document<T>(path: &Path, read: &Reader, take: impl FnOnce(&Document) -> Result<T>) -> Result<T> {
    let beside = |name: &Path| read(&reach::sibling(path, name));
    take(&Document::parse(path, &read(path)?, &beside)?)
}

/// The file that the one at `path` calls `name`.
fn sibling(path: &Path, name: &str) -> PathBuf {
    reach::sibling(path, Path::new(&name.replace('\\', "/")))
}
