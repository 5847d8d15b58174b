//! How a Sim looks, as households and saves name it: a character, a body, garments and colours.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use akimbo_core::body::{Body, Character, Shape};
use akimbo_core::formats::builtin::DEFAULT_CHARACTER;
use akimbo_core::formats::{body, character, file, makehuman, sidecar};
use akimbo_core::{Access, Error, Result, contact};
use toml_edit::DocumentMut;

use super::library;
use crate::person::{Age, Look};

/// Metres: a character that is taller than a door lets through is scaled to a tall adult.
const TALLEST: f32 = 2.1;
const TALL_CM: u16 = 190;
const CHILD: &str = "child";
/// A look's own body file stands as if it had this name in the working folder.
const BODY: &str = "body";

/// The characters of looks, each read once.
pub struct Cast(HashMap<(String, Option<u16>), Character>, Access);

impl Cast {
    pub fn new(access: &Access) -> Self {
        Self(HashMap::new(), access.clone())
    }

    /// A look's character, and its shape before any outfit.
    pub fn shape(&mut self, look: &Look, age: Age) -> Result<(Character, Shape)> {
        let name = match (look.character.as_str(), age) {
            ("", Age::Adult) => DEFAULT_CHARACTER,
            ("", Age::Child) => CHILD,
            (given, _) => given,
        };
        let key = (name.to_owned(), look.height_cm.filter(|_| is_scalable(name.as_ref())));
        let character = match (self.0.get(&key), key.1) {
            (Some(character), _) => character.clone(),
            (None, Some(height)) => scaled(name.as_ref(), height, &self.1)?,
            (None, None) => character::find(name.as_ref(), &self.1)?,
        };
        self.0.insert(key, character.clone());
        let mut shape = match look.body.trim() {
            "" => Shape::default(),
            text if is_body_text(text) => body::parse_for(text, BODY.as_ref(), &character)?,
            name => match body::seed(name)? {
                Some(seed) => character.plain_random_shape(seed),
                None => body::find(&character, name)?,
            },
        };
        for (material, color) in &look.colors {
            shape = shape.with_color(material, library()?.style.color(color)?);
        }
        Ok((character, shape))
    }

    /// Gives a look a height, if it has none and its character would not fit the house.
    pub fn fit(&mut self, look: &mut Look, age: Age) -> Result<()> {
        if look.height_cm.is_none() && is_scalable(look.character.as_ref()) {
            let (character, shape) = self.shape(look, age)?;
            let meshes = Body::new(&character, &shape)?.meshes();
            let top = meshes.iter().flat_map(|mesh| &mesh.positions).map(|at| at.y).fold(0.0, f32::max);
            look.height_cm = (top > TALLEST).then_some(TALL_CM);
        }
        Ok(())
    }

    /// Makes a look of the household file at `owner` fit for a world. Its files are found from that file's folder,
    /// and it must be possible to draw it in each outfit. A body file is taken in whole, so that a save does not need it.
    pub(super) fn admit(&mut self, look: &mut Look, age: Age, owner: &Path) -> Result<()> {
        map_files(look, &mut |name| find(owner, name, &self.1))?;
        let unplaced = |error: Error| {
            if error.file() == Some(BODY) { error.without_file().without_place() } else { error }
        };
        let (character, shape) = self.shape(look, age).map_err(unplaced)?;
        let dressed = look.outfits.values().flatten().fold(shape, |shape, garment| shape.wearing(garment));
        Body::new(&character, &dressed)?;
        self.fit(look, age)?;
        if body::is_path(&look.body) && !is_body_text(&look.body) {
            let path = PathBuf::from(&look.body);
            look.body = body::map_garments(&file::read_text(&path)?, |name| find(&path, name, &self.1))?;
        }
        Ok(())
    }
}

/// Whether a character is a model's file, or the character file of one.
fn is_scalable(path: &Path) -> bool {
    path.is_file() && !character::is_cast(path) && !makehuman::is_source(path)
}

/// As if its character file gave this height.
fn scaled(path: &Path, centimetres: u16, access: &Access) -> Result<Character> {
    let model = Some(path).filter(|path| !sidecar::is_sidecar(path));
    let notes = model.map_or_else(|| path.to_owned(), sidecar::beside);
    let text = if notes.is_file() { file::read_text(&notes)? } else { "format = 1".to_owned() };
    // The reader of whole characters words a fault in that file better.
    let Ok(mut document) = text.parse::<DocumentMut>() else { return character::find(path, access) };
    document["height"] = toml_edit::value(f64::from(centimetres) / 100.0);
    contact::character(sidecar::complete(&notes, document.to_string().as_bytes(), model, access)?)
}

/// The file that the one at `owner` calls `name`, if it may name that.
fn find(owner: &Path, name: &str, access: &Access) -> Result<String> {
    let path = owner.with_file_name(".").join(access.resolve(Path::new(""), name)?);
    access.check(owner, &path)?;
    // The look's own body file will name it from another folder.
    access.allow([&path]);
    Ok(name_of(&path))
}

/// A file as the one at `from` names it. Looks use this one spelling, so that a world's hash outlasts a save.
pub(super) fn way_to(file: &Path, from: &Path) -> String {
    let way = file::seen_from(from, file);
    if body::is_path(&way) { way } else { format!("./{way}") }
}

/// A file as a look names it.
pub fn name_of(file: &Path) -> String {
    way_to(file, BODY.as_ref())
}

fn is_body_text(body: &str) -> bool {
    body.contains('=')
}

/// Gives each file that a look names, as written, to `find`, and keeps the answer in its place.
pub(super) fn map_files(look: &mut Look, find: &mut dyn FnMut(&str) -> Result<String>) -> Result<()> {
    // Where no built-in thing has a bare name, a file of that name would do.
    let is_character = !look.character.is_empty() && !character::is_cast(look.character.as_ref());
    let is_body = body::is_path(&look.body) || Path::new(look.body.trim()).is_file();
    let garments = look.outfits.values_mut().flatten().filter(|name| body::is_path(name));
    let character = Some(&mut look.character)
        .filter(|name| is_character && (body::is_path(name) || Path::new(name).exists()));
    for name in garments.chain(character) {
        *name = find(name)?;
    }
    if is_body_text(&look.body) {
        look.body = body::map_garments(&look.body, find)?;
    } else if is_body {
        look.body = find(look.body.trim())?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_giant_is_scaled_to_fit_and_its_file_is_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::copy(akimbo_testing::root("assets/cast/adult.glb"), folder.path().join("giant.glb"))
            .unwrap();
        let (notes, text) = (folder.path().join("giant.character.toml"), "format = 1\nheight = 2.8\n");
        std::fs::write(&notes, text).unwrap();
        let mut look =
            Look { character: folder.path().join("giant.glb").display().to_string(), ..Look::default() };
        let mut cast = Cast::new(&Access::default());
        cast.fit(&mut look, Age::Adult).unwrap();
        let (character, shape) = cast.shape(&look, Age::Adult).unwrap();
        let meshes = Body::new(&character, &shape).unwrap().meshes();
        let top = meshes.iter().flat_map(|mesh| &mesh.positions).map(|at| at.y).fold(0.0, f32::max);
        assert!((top - 1.9).abs() < 0.01 && std::fs::read_to_string(notes).unwrap() == text, "{top}");
    }

    #[test]
    fn a_look_that_stores_a_seed_keeps_its_plain_clothes() {
        let look = Look { body: "random:11".into(), ..Look::default() };
        let (_, shape) = Cast::new(&Access::default()).shape(&look, Age::Adult).unwrap();
        assert_eq!(shape.wear, ["bermudas", "boots", "hair-bun", "hoodie"]);
    }
}
