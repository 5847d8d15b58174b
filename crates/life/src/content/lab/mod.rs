//! The lab's scenes, brains and challenges, read from `assets/life/lab`; and share codes.

pub mod code;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use akimbo_core::Result;
use akimbo_house::LAB;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::source::Source;
use super::{Content, lot};
use crate::lab::challenge::Challenge;
use crate::lab::{Kit, RULES, home};
use crate::think::{Kind, Settings};
use crate::{Catalogue, Person, World, brain};

#[derive(Deserialize)]
struct LabFile {
    household: Settings,
    home: HomeFile,
    /// The names that take each colour.
    colors: BTreeMap<String, Vec<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct HomeFile {
    needs: Vec<String>,
    haste: f32,
    person: Person,
    brain: Settings,
}

#[derive(Deserialize)]
struct ChallengeFile {
    challenges: Vec<Challenge>,
}

fn source(name: &str) -> Result<Source> {
    Source::find("lab file", name, &LAB)
}

fn read<T: DeserializeOwned>(name: &str) -> Result<T> {
    source(name)?.parse("lab file")
}

/// It is read only once.
pub fn kit() -> Result<Arc<Kit>> {
    static KIT: OnceLock<Result<Arc<Kit>>> = OnceLock::new();
    KIT.get_or_init(load).clone()
}

/// One of the four brains, set up for a household.
pub fn household_brain(kind: Kind, brake: bool, catalogue: &Catalogue) -> Result<brain::Settings> {
    let file: LabFile = catalogue.naming(|| read("lab"))?;
    brain::Settings::new(Arc::new(Settings { kind, brake, ..file.household }.design()?), catalogue)
}

fn load() -> Result<Arc<Kit>> {
    let catalogue = Content::built_in().with_text("lab/catalogue.toml", &source("catalogue")?.text).load()?;
    let lot = lot::parse("lab/lot.toml", &source("lot")?.text, &catalogue)?;
    let LabFile { home: HomeFile { needs, haste, person, brain }, colors, .. } =
        catalogue.naming(|| read("lab"))?;

    let mut version = blake3::Hasher::new();
    version.update(World::new(catalogue.clone(), lot.clone(), 0, 0).version().as_bytes());
    for name in ["lab", "lot", "heist", "survivor", "pet"] {
        // A checkout with other line ends plays the same.
        source(name)?.text.lines().for_each(|line| _ = version.update(line.as_bytes()));
    }
    let colors = colors
        .into_iter()
        .flat_map(|(color, names)| names.into_iter().map(move |name| (name, color.clone())));
    Ok(Arc::new(Kit {
        version: format!("{RULES}-{}", &version.finalize().to_hex()[..12]),
        home: Arc::new(home::Rules { catalogue, lot, person, brain, needs, haste }),
        heist: read("heist")?,
        survivor: read("survivor")?,
        pet: read("pet")?,
        challenges: read::<ChallengeFile>("challenges")?.challenges,
        colors: colors.collect(),
    }))
}
