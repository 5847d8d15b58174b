//! How a Sim looks, as households and saves name it: a character, a body, garments and colours.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use akimbo_core::body::{Body, Character, Shape};
use akimbo_core::formats::builtin::DEFAULT_CHARACTER;
use akimbo_core::formats::{body, character, file};
use akimbo_core::{Access, Error, Result};

use super::library;
use crate::person::{Age, Look};

const CHILD: &str = "child";
/// A look's own body file stands as if it had this name in the working folder.
const BODY: &str = "body";

/// The characters of looks, each read once.
pub struct Cast(HashMap<String, Character>, Access);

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
        let character =
            self.0.get(name).cloned().map_or_else(|| character::find(name.as_ref(), &self.1), Ok)?;
        self.0.insert(name.to_owned(), character.clone());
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
        if body::is_path(&look.body) && !is_body_text(&look.body) {
            let path = PathBuf::from(&look.body);
            look.body = body::map_garments(&file::read_text(&path)?, |name| find(&path, name, &self.1))?;
        }
        Ok(())
    }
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
    fn a_look_that_stores_a_seed_keeps_its_plain_clothes() {
        let look = Look { body: "random:11".into(), ..Look::default() };
        let (_, shape) = Cast::new(&Access::default()).shape(&look, Age::Adult).unwrap();
        assert_eq!(shape.wear, ["bermudas", "boots", "hair-bun", "hoodie"]);
    }
}
