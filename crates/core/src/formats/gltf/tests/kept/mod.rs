//! A bake keeps what it did not change, as a reader that shares no code with Akimbo sees it.

mod every_file;
mod parts;
mod plain;
mod vrm;
mod weights;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::plain::Plain;
use crate::contact::Performance;
use crate::formats::clip::ClipFile;
use crate::formats::gltf::{Bake, Baked, BakedTake, Container};
use crate::{Access, Animation, Body, Character, Clip, Correction, Markup, Shape};

/// Uncorrected, with the first take of `clips`, or else standing still.
fn bake(body: &Body, clips: Option<&Path>, container: Container) -> Baked {
    let file = clips
        .map(|path| ClipFile::open(path, &Access::default()).unwrap())
        .filter(|file| !file.takes().is_empty());
    let still = || Clip::at_rest("still", Arc::clone(body.character().skeleton()));
    let clip = file.as_ref().map_or_else(still, |file| file.clip(None).unwrap());
    let extras = &file.map(|file| file.extras(clip.name())).unwrap_or_default();
    let animation = Animation::new(body.character(), &clip, Some(&Markup::default())).unwrap();
    let performance = &Performance::new(body, &animation, Correction::Off);
    Bake::default().file(body, &[BakedTake { name: clip.name(), performance, extras }], container).unwrap()
}

fn body(path: &Path, preset: &str, change: impl FnOnce(Shape) -> Shape) -> Body {
    let character = Character::load(path).unwrap();
    Body::new(&character, &change(character.preset(preset).unwrap())).unwrap()
}

/// A folder for the files that a test makes.
struct Desk(tempfile::TempDir);

impl Desk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn save(&self, name: &str, file: &Plain) -> PathBuf {
        file.save(&self.path(name));
        self.path(name)
    }

    /// Once the Khronos validator has passed it.
    fn open(&self, name: &str, baked: &Baked) -> Plain {
        std::fs::write(self.path(name), &baked.bytes).unwrap();
        super::assert_valid(&[self.path(name)]);
        Plain::open(&self.path(name))
    }
}
