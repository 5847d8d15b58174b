//! `akimbo [FILE...]`: the studio, or a preview where there is no display to show it on.

use std::path::{Path, PathBuf};

use akimbo_core::formats::scene::SceneFile;
use akimbo_core::formats::{body, builtin};
use akimbo_core::{Access, Error, Result};
use akimbo_studio::{Launch, open_display};

use super::{output, preview};

const NO_DISPLAY: &str = "there is no display to open the studio on, so this is a preview";

pub(super) fn run(files: Vec<PathBuf>, access: &Access) -> Result<()> {
    preview::quieten_driver();
    match open_display() {
        Ok(display) => akimbo_studio::run(display, Launch { files, access: access.clone(), workspace: None }),
        Err(_) if files.is_empty() => preview::run(&preview::greeting::args(), access),
        Err(_) => {
            if let Some(scene) = files.iter().rfind(|given| SceneFile::is_scene(given)) {
                output::warn(NO_DISPLAY);
                return preview::greeting::of_scene(scene, access);
            }
            let (name, body, animation) = akimbo_studio::open_for_preview(&files, access, output::warn)?;
            output::warn(NO_DISPLAY);
            preview::greeting::of_clip(name, body, &animation)
        }
    }
}

/// Refuses a first word that is no command, file or built-in name. It is most likely a misspelt command.
pub(super) fn check_first_word(program: &clap::Command) -> Result<()> {
    let word = std::env::args_os().nth(1).and_then(|word| word.into_string().ok());
    let Some(word) =
        word.filter(|word| !word.starts_with('-') && !body::is_path(word) && !Path::new(word).exists())
    else {
        return Ok(());
    };
    let commands = || program.get_subcommands().map(clap::Command::get_name).chain(["help"]);
    let built_in = [builtin::clip_names(), builtin::scene_names(), builtin::character_names()].concat();
    if commands().any(|name| name == word) || built_in.iter().any(|name| name.eq_ignore_ascii_case(&word)) {
        return Ok(());
    }
    Err(Error::unknown("command or file", &word, commands()))
}
