//! What the files and animations of a bake are called. No two get one name, even where case does not count.

use std::path::{Path, PathBuf};

use akimbo_core::contact::Performance;
use akimbo_core::formats::scene::SceneFile;
use akimbo_core::formats::source::Source;
use akimbo_core::formats::{body, file};

use crate::output::distinct;

/// A folder's name for each `--body`.
pub(super) fn of_bodies(given: &[String]) -> Vec<String> {
    let name = |given: &String| match body::is_path(given) {
        true => file::stem(given.as_ref()).trim_end_matches(".body").to_owned(),
        false => given.to_lowercase(),
    };
    distinct(given.iter().map(|given| portable(&name(given))), ".")
}

/// `walks/stroll.glb` for `clips/walks/stroll.bvh` of the `given` folder `clips`, and `moves/Run.glb` for one of
/// several takes of `moves.fbx`.
pub(super) fn of_files(sources: &[Source], given: &[PathBuf]) -> Vec<PathBuf> {
    let name = |source: &Source| {
        let inside = given.iter().find_map(|folder| source.clip.parent()?.strip_prefix(folder).ok());
        let mut path = inside.unwrap_or(Path::new("")).join(file::stem(&source.clip));
        path.extend(source.take.as_deref().map(portable));
        path.to_string_lossy().into_owned()
    };
    distinct(sources.iter().map(name), ".").into_iter().map(|name| format!("{name}.glb").into()).collect()
}

/// `dances/salsa` for `clips/dances/salsa.scene.toml` of the `given` folder `clips`. None is among the folders of `bodies`.
pub(super) fn of_scenes(sources: &[Source], given: &[PathBuf], bodies: &[String]) -> Vec<String> {
    let name = |source: &Source| {
        let inside = given.iter().find_map(|folder| source.clip.parent()?.strip_prefix(folder).ok());
        let name = SceneFile { label: source.name(), ..SceneFile::default() }.name();
        inside.unwrap_or(Path::new("")).join(portable(&name)).to_string_lossy().into_owned()
    };
    distinct(bodies.iter().cloned().chain(sources.iter().map(name)), ".").split_off(bodies.len())
}

/// The files of a scene's actors and objects.
pub(super) fn of_members<'a>(names: impl Iterator<Item = &'a String>) -> Vec<String> {
    distinct(names.map(|name| portable(name)), ".").into_iter().map(|name| name + ".glb").collect()
}

/// Each take's own name, or its file's where takes share one, as all of Mixamo's do.
pub(super) fn of_animations(sources: &[Source], performances: &[Performance]) -> Vec<String> {
    let own: Vec<&str> =
        performances.iter().map(|performance| performance.animation().clip().name()).collect();
    let name = |(source, &name): (&Source, &&str)| match own.iter().filter(|&&other| other == name).count() {
        1 => name.to_owned(),
        _ if source.take.is_some() => format!("{}.{name}", file::stem(&source.clip)),
        _ => file::stem(&source.clip),
    };
    distinct(sources.iter().zip(&own).map(name), ".")
}

/// One step of a path on any system, whatever a file calls its take.
fn portable(name: &str) -> String {
    const LONGEST: usize = 60;
    let plain =
        |letter: char| if letter.is_alphanumeric() || " ._-+()".contains(letter) { letter } else { '-' };
    let name: String = name.chars().take(LONGEST).map(plain).collect();
    Some(name.trim_matches([' ', '.'])).filter(|name| !name.is_empty()).unwrap_or("-").to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_in_their_folder_and_apart() {
        let source = |path: &str, take: Option<&str>| {
            let mut source = Source::new(path.into(), false);
            source.take = take.map(str::to_owned);
            source
        };
        let sources = [
            source("clips/a/walk.bvh", None),
            source("clips/a/Walk.fbx", None),
            source("clips/moves.glb", Some("../Rig|Run")),
            source("other/jump.bvh", None),
        ];
        let files = of_files(&sources, &["clips".into(), "other/jump.bvh".into()]);
        assert_eq!(
            files,
            ["a/walk.glb", "a/Walk.2.glb", "moves/-Rig-Run.glb", "jump.glb"].map(PathBuf::from)
        );
        assert_eq!(
            of_bodies(&["random:7", "b/ada.toml", "c/ada.toml"].map(str::to_owned)),
            ["random-7", "ada", "ada.2"]
        );
    }
}
