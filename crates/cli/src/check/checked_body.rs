//! The bodies that clips are tried on.

use std::path::Path;
use std::sync::OnceLock;

use akimbo_core::audit::{Surface, fingerprint};
use akimbo_core::formats::{body, file};
use akimbo_core::{Body, Character, Result};
use blake3::Hash;
use rayon::prelude::*;

use super::Args;

/// A body, with what is worked out for it once and only if needed.
pub(super) struct CheckedBody {
    pub name: String,
    pub body: Body,
    fingerprint: OnceLock<Hash>,
    surface: OnceLock<Result<Surface>>,
}

impl CheckedBody {
    pub fn new(name: &str, body: Body) -> Self {
        Self { name: name.to_owned(), body, fingerprint: OnceLock::new(), surface: OnceLock::new() }
    }

    pub fn fingerprint(&self) -> Hash {
        *self.fingerprint.get_or_init(|| fingerprint::of_body(&self.body))
    }

    pub fn surface(&self) -> Result<&Surface> {
        self.surface.get_or_init(|| Surface::new(&self.body)).as_ref().map_err(Clone::clone)
    }
}

/// Those that `--body` names, or else the presets and the random ones.
pub(super) fn list(args: &Args, character: &Character) -> Result<Vec<CheckedBody>> {
    let mut given: Vec<String> = Vec::new();
    for name in if args.body.is_empty() { usual(args, character) } else { args.body.clone() } {
        if !given.contains(&name) {
            given.push(name);
        }
    }
    let build = |name: &String| {
        let is_clear = given.iter().all(|other| other == name || short(other) != short(name));
        Ok(CheckedBody::new(
            &if is_clear { short(name) } else { name.clone() },
            args.wear.body(character, name)?,
        ))
    };
    // Gathered first, so that the error is always the first body's.
    given.par_iter().map(build).collect::<Vec<_>>().into_iter().collect()
}

fn usual(args: &Args, character: &Character) -> Vec<String> {
    let can_vary = !character.data().sliders.is_empty() || !character.data().wardrobe.is_empty();
    let seeds = (u64::from(args.seed)..).take(if can_vary { args.random.into() } else { 0 });
    character.preset_names().map(str::to_owned).chain(seeds.map(|seed| format!("random:{seed}"))).collect()
}

/// A body file goes by its name alone.
pub(super) fn short(name: &str) -> String {
    if body::is_path(name) { file::stem(Path::new(name)) } else { name.to_owned() }
}
