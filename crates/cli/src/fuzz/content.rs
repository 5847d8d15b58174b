//! The house's own catalogue, lots and households, as if a user had written them.

use std::path::{Path, PathBuf};

use akimbo_core::Result;
use akimbo_core::formats::file;
use akimbo_life::content::{Content, DEFAULT_HOUSEHOLD, DEFAULT_LOT, new_world};

use super::mutate;
use super::targets::{Sample, sample};

pub(super) fn samples() -> Option<Vec<Sample>> {
    let home = akimbo_testing::root("assets/life");
    let of_kind = |kind: &str| {
        let mut paths: Vec<PathBuf> =
            home.join(kind).read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
        paths.sort();
        let named = |path: &PathBuf| Sample {
            name: format!("{kind}.{}.toml", file::stem(path)),
            ..sample(path, mutate::text)
        };
        paths.iter().map(named).collect::<Vec<_>>()
    };
    Some(["catalogue", "lots", "households"].into_iter().flat_map(of_kind).collect())
}

pub(super) fn read(sample: &Sample, bytes: &[u8], folder: &Path) -> Result<()> {
    let path = folder.join(&sample.name);
    std::fs::write(&path, bytes).unwrap();
    let (path, plain) = (path.to_string_lossy(), || Content::plain());
    let mut world = match sample.name.split('.').next().unwrap() {
        "lots" => new_world(plain()?, &path, DEFAULT_HOUSEHOLD, 1, &Default::default()),
        "households" => new_world(plain()?, DEFAULT_LOT, &path, 1, &Default::default()),
        _ => new_world(
            Content::built_in().with_text("mod.toml", &file::text(bytes)?).load()?,
            DEFAULT_LOT,
            DEFAULT_HOUSEHOLD,
            1,
            &Default::default(),
        ),
    }?;
    (0..5).for_each(|_| world.step());
    Ok(())
}
