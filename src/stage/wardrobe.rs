//! Turns a Sim's look and outfit into a body.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use super::build::Build;
use super::notes::Notes;
use crate::Result;
use crate::body::{Body, Character, Shape};
use crate::content::library;
use crate::formats::builtin::DEFAULT_CHARACTER;
use crate::formats::{body, character};
use crate::life::person::{Age, Look};
use crate::life::sim::EVERYDAY;

const CHILD: &str = "child";

pub(super) struct Wardrobe {
    characters: HashMap<String, Character>,
    /// The body that clips are made on.
    pub neutral: Arc<Build>,
}

impl Wardrobe {
    pub fn new() -> Result<Self> {
        let adult = Character::built_in(DEFAULT_CHARACTER)?;
        let neutral = Arc::new(Build::new(Body::new(&adult, &Shape::default())?)?);
        Ok(Self { characters: HashMap::from([(DEFAULT_CHARACTER.to_owned(), adult)]), neutral })
    }

    pub fn dress(&mut self, look: &Look, age: Age, outfit: &str, notes: &Notes) -> Result<Build> {
        let character = self.character(match (look.character.as_str(), age) {
            ("", Age::Adult) => DEFAULT_CHARACTER,
            ("", Age::Child) => CHILD,
            (given, _) => given,
        })?;
        let mut shape = match look.body.trim() {
            "" => Shape::default(),
            text if text.contains('=') => body::parse_for(text, Path::new("body"), &character)?,
            name => body::find(&character, name)?,
        };
        for (material, color) in &look.colors {
            shape = shape.with_color(material, library()?.style.color(color)?);
        }
        let own = look.outfits.get(outfit);
        let is_known = |name: &&String| character.data().wardrobe.contains(name);
        let wear = match notes.outfits.get(outfit).filter(|_| !character.data().wardrobe.is_empty()) {
            Some(usual) => {
                shape.wear.extend(look.outfits.get(EVERYDAY).into_iter().flatten().cloned());
                shape.wear.retain(|garment| usual.keep.iter().any(|kept| garment.starts_with(kept)));
                for (garment, color) in
                    usual.colors.iter().filter(|entry| own.is_none() && is_known(&entry.0))
                {
                    shape = shape.with_color(garment, color.0);
                }
                own.cloned().unwrap_or_else(|| usual.wear.iter().filter(is_known).cloned().collect())
            }
            None => own.or(look.outfits.get(EVERYDAY)).cloned().unwrap_or_default(),
        };
        Build::new(Body::new(&character, &wear.iter().fold(shape, |shape, garment| shape.wearing(garment)))?)
    }

    fn character(&mut self, name: &str) -> Result<Character> {
        if let Some(known) = self.characters.get(name) {
            return Ok(known.clone());
        }
        let character = character::find(Path::new(name))?;
        self.characters.insert(name.to_owned(), character.clone());
        Ok(character)
    }
}
