//! The options of a scene, in every command that takes one.

use std::path::Path;

use akimbo_core::formats::scene::{LoadedScene, SceneFile};
use akimbo_core::{Access, Error, Result};
use clap::Args;

use super::{CharacterOptions, ClipOptions, WearOptions, warn_if_stale};
use crate::output;

#[derive(Args, Debug, Clone, Default)]
pub(crate) struct SceneOptions {
    /// Recast an actor of a scene as a preset, random:SEED, a body file, `child` or a character file; may be repeated
    #[arg(long, value_name = "NAME=BODY", value_parser = casting)]
    pub actor: Vec<(String, String)>,
}

impl SceneOptions {
    /// The scene that is `given`, recast.
    pub fn find(&self, given: &Path, access: &Access) -> Result<SceneFile> {
        let mut file = SceneFile::find(given, access)?;
        self.actor.iter().try_for_each(|(actor, body)| file.recast(actor, body))?;
        Ok(file)
    }

    /// The chosen part of it. Prints its warnings.
    pub fn load(&self, given: &Path, part: &ClipOptions, access: &Access) -> Result<LoadedScene> {
        load_scene(&self.find(given, access)?, part, false, access)
    }

    /// For a run that has no scene.
    pub fn refuse(&self) -> Result<()> {
        if self.actor.is_empty() {
            return Ok(());
        }
        Err(Error::new("`--actor` recasts a scene, and none is given", "choose a clip's body with `--body`"))
    }

    /// For a run that has only scenes, which say all this themselves. `own` are the command's own flags for clips, each
    /// with whether it was given.
    pub fn refuse_others(
        character: &CharacterOptions,
        wear: &WearOptions,
        part: &ClipOptions,
        own: &[(&str, bool)],
    ) -> Result<()> {
        let shared = [
            ("--character", character.character.is_some()),
            ("--slots-file", character.slots_file.is_some()),
            ("--wear", !wear.wear.is_empty()),
            ("--take", part.take.is_some()),
        ];
        match shared.iter().chain(own).find(|(_, is_given)| *is_given) {
            Some((flag, _)) => Err(Error::new(
                format!("`{flag}` is for clips, and a scene has its own actors"),
                "leave it out; `--actor NAME=BODY` recasts an actor, and the scene file sets the rest",
            )),
            None => Ok(()),
        }
    }
}

/// The chosen part of a scene. Prints its warnings.
pub(crate) fn load_scene(
    file: &SceneFile,
    part: &ClipOptions,
    is_batch: bool,
    access: &Access,
) -> Result<LoadedScene> {
    let whole = file.load(access)?;
    whole.warnings.iter().for_each(output::warn);
    for take in &whole.takes {
        warn_if_stale(&take.label, &take.clip, take.markup.as_ref(), &take.markup_path);
    }
    let (from, length) = (part.from.unwrap_or(0.0), whole.scene.duration());
    let cut = whole.excerpt(from, part.end(length, is_batch).unwrap_or(length.max(from)))?;
    if part.clean { cut.cleaned() } else { Ok(cut) }
}

fn casting(text: &str) -> Result<(String, String), &'static str> {
    let pair = text.split_once('=').map(|(actor, body)| (actor.trim().to_owned(), body.trim().to_owned()));
    pair.filter(|(actor, body)| !actor.is_empty() && !body.is_empty())
        .ok_or("write an actor's name and a body, as in `a=sumo`")
}
