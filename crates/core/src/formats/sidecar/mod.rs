//! `NAME.character.toml`, which overrides what is guessed of a model, and gives it sliders, presets, a wardrobe
//! and random shapes.

mod levels;
mod meshes;
#[cfg(test)]
mod overrides;
mod setup;
mod sliders;
mod springs;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;

pub use self::meshes::garment_name;
pub use self::setup::{Axis, HEIGHTS, Setup};
pub use self::sliders::SliderTable;
pub(crate) use self::springs::{SpringTable, add_springs};
use super::gltf::{Document, Hints};
use super::recipe::{RecipeTable, check_garment, check_slider};
use super::toml::Color;
use super::{body, file, garment, store, toml};
use crate::body::{CharacterData, Shape, generate};
use crate::map::map_of;
use crate::{Access, Error, Result, Topic};

const FORMAT: i64 = 1;
/// Of the model beside a sidecar that names none.
const EXTENSIONS: [&str; 4] = ["glb", "gltf", "vrm", "fbx"];

/// Reads a whole file, from the disk or from the program itself.
pub type Reader = Arc<dyn Fn(&Path) -> Result<Vec<u8>> + Send + Sync>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Sidecar {
    #[serde(rename = "format")]
    _format: i64,
    model: Option<String>,
    person: Option<String>,
    #[serde(default)]
    roles: BTreeMap<String, String>,
    height: Option<f32>,
    up: Option<Axis>,
    forward: Option<Axis>,
    #[serde(default)]
    garments: Vec<String>,
    #[serde(default)]
    textures: BTreeMap<String, String>,
    clips_made_on: Option<String>,
    #[serde(default)]
    levels: Vec<String>,
    joint_markers: Option<String>,
    #[serde(default)]
    springs: Vec<SpringTable>,
    #[serde(default)]
    soft_flesh: bool,
    sliders: Option<Vec<SliderTable>>,
    /// Garments' names and their files.
    #[serde(default)]
    wardrobe: BTreeMap<String, String>,
    always_worn: Option<Vec<String>>,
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
pub fn beside(model: &Path) -> PathBuf {
    file::companion(model, "character")
}

/// Whether a path names a sidecar.
pub fn is_sidecar(path: &Path) -> bool {
    file::extension(path) == "toml" && file::extension(file::stem(path).as_ref()) == "character"
}

/// Reads the sidecar at `path` and the files that it names, and adds nothing.
pub fn load(path: &Path, read: Reader, access: &Access) -> Result<CharacterData> {
    let load = || Sidecar::parse(&read(path)?)?.character(path, None, &read, false, access);
    load().map_err(|error| error.in_file(path))
}

/// The character whose sidecar, at `path` on the disk or about to be, holds `bytes`, with the sliders that it
/// lacks. `model` is the file that the user named, if that is not the sidecar.
pub fn complete(path: &Path, bytes: &[u8], model: Option<&Path>, access: &Access) -> Result<CharacterData> {
    let (named, owner, own) = (model.map(Path::to_owned), path.to_owned(), access.clone());
    let read: Reader =
        Arc::new(
            move |path| {
                if named.as_deref() == Some(path) { file::read(path) } else { own.read(&owner, path) }
            },
        );
    let load = || Sidecar::parse(bytes)?.character(path, model, &read, true, access);
    load().map_err(|error| error.in_file(path))
}

/// What the sidecar at `path`, which holds `bytes`, says of how to understand its model, and where that is.
pub fn setup(
    path: &Path,
    bytes: &[u8],
    model: Option<&Path>,
    access: &Access,
) -> Result<(Setup, Option<PathBuf>)> {
    let read = || {
        let sidecar = Sidecar::parse(bytes)?;
        Ok((sidecar.setup()?, sidecar.model(path, model, access).ok()))
    };
    read().map_err(|error: Error| error.in_file(path))
}

/// What the sidecar beside a file of clips says of it. One that is about another file of that name says nothing.
pub(super) fn hints(clips: &Path, access: &Access) -> Result<Hints> {
    let path = beside(clips);
    if !path.is_file() {
        return Ok(Hints::default());
    }
    let hints = || {
        let sidecar = Sidecar::parse(&file::read(&path)?)?;
        let named = Some(clips).filter(|clips| EXTENSIONS.contains(&&*file::extension(clips)));
        let is_its_own = sidecar
            .model(&path, named, access)
            .ok()
            .is_none_or(|model| file::whole(&model) == file::whole(clips));
        if is_its_own { sidecar.setup()?.hints() } else { Ok(Hints::default()) }
    };
    hints().map_err(|error| error.in_file(&path))
}

impl Sidecar {
    fn parse(bytes: &[u8]) -> Result<Self> {
        toml::parse(&file::text(bytes)?, "character file", FORMAT)
    }

    fn setup(&self) -> Result<Setup> {
        Ok(Setup {
            roles: setup::roles(self.roles.clone())?,
            person: self.person.clone(),
            height: self.height,
            up: self.up,
            forward: self.forward,
            garments: self.garments.clone(),
            always_worn: self.always_worn.clone(),
            sliders: self.sliders.clone(),
            textures: self.textures.clone(),
            clips_made_on: self.clips_made_on.clone(),
        })
    }

    fn model(&self, path: &Path, named: Option<&Path>, access: &Access) -> Result<PathBuf> {
        if let Some(model) = &self.model {
            return access.resolve(path, model);
        }
        let spellings =
            EXTENSIONS.iter().flat_map(|extension| [(*extension).to_owned(), extension.to_uppercase()]);
        let mut near = spellings.map(|extension| path.with_extension("").with_extension(extension));
        named.map(Path::to_owned).or_else(|| near.find(|model| model.is_file())).ok_or_else(|| {
            Error::not_found("no model of its name lies beside it", "name one, as in `model = \"hero.glb\"`")
        })
    }

    /// One that `is_completed` gets the sliders and presets that it lacks.
    fn character(
        self,
        path: &Path,
        named: Option<&Path>,
        read: &Reader,
        is_completed: bool,
        access: &Access,
    ) -> Result<CharacterData> {
        let plain = Arc::clone(read);
        let read: Reader = Arc::new(move |path| file::plain_or_packed(path, &*plain));
        let (model, hints) = (self.model(path, named, access)?, self.setup()?.hints()?);
        let mut data = with_document(&model, &read, access, |model| model.with_hints(hints).character())
            // The roles and the person are this file's, though it is the model's reader that finds fault with them.
            .map_err(
                |error| if error.topic() == Some(&Topic::Role) { error.without_file() } else { error },
            )?;
        data.access = access.clone();
        for (material, image) in &self.textures {
            let painted = access
                .resolve(path, image)
                .and_then(|image| meshes::paint(&mut data, material, read(&image)?));
            painted.map_err(|error| error.at(format!("texture `{material}`")))?;
        }
        add_springs(&mut data, self.springs).map_err(|error| error.at("`springs`"))?;
        data.has_soft_flesh = self.soft_flesh;
        let garments = meshes::take_garments(&mut data, &self.garments)?;
        let lists_sliders = self.sliders.is_some();
        self.sliders.into_iter().flatten().try_for_each(|slider| sliders::add(&mut data, slider))?;
        if let Some(markers) = &self.joint_markers {
            sliders::follow_markers(&mut data, markers)?;
        }
        for level in &self.levels {
            let level = access.resolve(path, level)?;
            let mut coarse =
                with_document(&level, &read, access, |model| model.meshes(&data.skeleton))?.meshes;
            coarse.retain(|mesh| garments.iter().all(|garment| garment.name != mesh.name));
            data.levels.push(levels::over(&data.meshes, &coarse).map_err(|error| error.in_file(&level))?);
        }
        let wardrobe = self.wardrobe.into_iter().map(|(name, file)| Ok((name, access.resolve(path, &file)?)));
        let wardrobe: BTreeMap<String, PathBuf> = wardrobe.collect::<Result<_>>()?;
        if is_completed {
            // They are the character's files, though only those that are worn will be read.
            wardrobe.values().for_each(|garment| store::protect(garment));
        }
        garment::offer(&mut data, wardrobe, Arc::clone(&read));
        let own = garments.iter().map(|mesh| mesh.name.clone()).collect();
        meshes::offer(&mut data, garments);
        let worn = |name: String| if data.wardrobe.contains(&name) { name } else { garment_name(&name) };
        data.always_worn = self.always_worn.unwrap_or(own).into_iter().map(worn).collect();
        data.alternatives = self.alternatives;
        let mut named = data.always_worn.iter().chain(data.alternatives.iter().flatten());
        named.try_for_each(|name| check_garment(&data.wardrobe, name))?;
        match (is_completed, lists_sliders) {
            (true, true) => generate::body_sliders(&mut data),
            (true, false) => generate::sliders(&mut data),
            (false, _) => {}
        }
        for (name, preset) in self.presets {
            let shape = preset.checked(&data).map_err(|error| error.at(format!("preset `{name}`")))?;
            data.presets.insert(name, shape);
        }
        let random = self.random.map(|table| table.checked(&data.sliders, &data.wardrobe));
        data.random = random.transpose().map_err(|error| error.at("table `random`"))?.or(data.random);
        if let Some(name) = self.clips_made_on.filter(|name| !name.eq_ignore_ascii_case("neutral")) {
            let rebased = made_on(&data, path, &name, &read).and_then(|shape| data.rebase(&shape));
            rebased.map_err(|error| error.at("`clips_made_on`"))?;
        }
        Ok(data)
    }
}

/// A preset, or a body file.
fn made_on(data: &CharacterData, path: &Path, name: &str, read: &Reader) -> Result<Shape> {
    if let Some((_, preset)) = data.presets.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
        return Ok(preset.clone());
    }
    if !body::is_path(name) {
        return Err(Error::unknown("body", name, data.presets.keys().map(String::as_str)));
    }
    let path = data.access.resolve(path, name)?;
    let shape =
        body::parse(&file::text(&read(&path)?).map_err(|error| error.in_file(&path))?, &path, &data.access)?;
    let checked =
        shape.sliders.iter().try_for_each(|(name, &value)| check_slider(&data.sliders, name, value));
    checked.map(|()| shape).map_err(|error| error.in_file(path))
}

impl Preset {
    fn checked(self, data: &CharacterData) -> Result<Shape> {
        self.sliders.iter().try_for_each(|(name, &value)| check_slider(&data.sliders, name, value))?;
        self.wear.iter().try_for_each(|name| check_garment(&data.wardrobe, name))?;
        let colors = map_of(self.colors.into_iter().map(|(name, Color(srgb))| (name, srgb)));
        Ok(Shape { sliders: self.sliders, wear: self.wear, colors, ..Shape::default() })
    }
}

fn with_document<T>(
    path: &Path,
    read: &Reader,
    access: &Access,
    take: impl FnOnce(Document) -> Result<T>,
) -> Result<T> {
    let beside = |name: &Path| read(&access.resolve(path, &name.to_string_lossy())?);
    take(Document::parse(path, &read(path)?, &beside)?)
}
