//! Scene files. Whatever is accepted is written back the same, and loads and plays or is refused.

use std::path::Path;

use akimbo_core::contact::Performance;
use akimbo_core::formats::file;
use akimbo_core::formats::scene::SceneFile;
use akimbo_core::{Access, Correction, Result};

use super::mutate;
use super::targets::{Sample, own, sample};

pub(super) fn samples() -> Option<Vec<Sample>> {
    let paths = [own("1.scene.toml"), akimbo_testing::root("assets/scenes/shaking-hands.scene.toml")];
    Some(paths.map(|path| sample(&path, mutate::text)).into())
}

pub(super) fn read(sample: &Sample, bytes: &[u8], folder: &Path) -> Result<()> {
    let (path, access) = (folder.join(&sample.name), Access::default());
    let scene = SceneFile::parse(&file::text(bytes)?, &path, &access)?;
    let again = SceneFile::parse(&scene.rewrite(Some(bytes), &path)?, &path, &access);
    let places = |scene: &SceneFile| {
        scene.actors.iter().map(|it| (it.name.clone(), it.at, it.turn)).collect::<Vec<_>>()
    };
    assert_eq!(again.as_ref().map(places), Ok(places(&scene)));
    for performance in Performance::of_scene(&scene.load(&access)?.scene, Correction::Slots) {
        assert!(performance.placement().is_finite());
        assert!(performance.player().at(0.5).model().iter().all(|joint| joint.is_finite()));
    }
    Ok(())
}
