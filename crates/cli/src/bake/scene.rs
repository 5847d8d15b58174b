//! The bake of a scene: one file with all of it, or a folder with a file for each actor and object.

use std::path::{Path, PathBuf};

use akimbo_core::contact::Performance;
use akimbo_core::formats::clip::ClipFile;
use akimbo_core::formats::gltf::{Bake, Baked};
use akimbo_core::formats::scene::SceneFile;
use akimbo_core::formats::source::Source;
use akimbo_core::formats::{file, markup, store};
use akimbo_core::{Access, Error, Result};
use rayon::prelude::*;

use super::{Args, names};
use crate::{options, output};

/// A scene, and the files that it becomes: its actors', and then its objects'.
pub(super) struct SceneJob {
    file: SceneFile,
    pub targets: Vec<PathBuf>,
}

impl SceneJob {
    pub fn new(args: &Args, given: &Path, folder: &Path, access: &Access) -> Result<Self> {
        let file = args.scene.find(given, access)?;
        let objects = file.objects.iter().filter(|_| !args.animation_only).map(|object| &object.name);
        let names = names::of_members(file.actors.iter().map(|actor| &actor.name).chain(objects));
        Ok(Self { targets: names.iter().map(|name| folder.join(name)).collect(), file })
    }

    /// A search for clips has opened what an earlier bake left in its place. That may be replaced, unless it is a clip.
    pub fn release_earlier(&self, clips: &[Source], access: &Access) {
        let is_clip = |path: &Path| {
            markup::beside(path).exists()
                || clips.iter().filter_map(Source::file).any(|clip| file::whole(clip) == file::whole(path))
        };
        for path in self.targets.iter().filter(|path| store::guard(path).is_err() && !is_clip(path)) {
            if ClipFile::open(path, access).is_ok_and(|file| file.is_baked()) {
                store::release(path);
            }
        }
    }

    pub fn protect_inputs(&self) {
        self.file.protect();
    }

    pub fn run(&self, args: &Args, is_batch: bool, access: &Access) -> Result<()> {
        let loaded = options::load_scene(&self.file, &args.part, is_batch, access)?;
        self.targets.iter().try_for_each(|path| store::guard(path))?;
        for path in &self.targets {
            store::make_folder(&path.with_file_name(""))?;
            store::check(path)?;
        }
        let performances = Performance::of_scene(&loaded.scene, args.correction.level());
        let (actors, objects) = self.targets.split_at(performances.len());
        // The actors fit only each other, so none is written until all are baked.
        let actor = |(actor, performance)| args.bake().actor(&loaded, actor, performance);
        let baked = performances.par_iter().enumerate().map(actor).collect::<Result<Vec<_>>>()?;
        actors.iter().zip(&baked).try_for_each(|(path, baked)| save(path, baked))?;
        objects.iter().enumerate().try_for_each(|(object, path)| save(path, &Bake::object(&loaded, object)?))
    }
}

pub(super) fn bake_file(args: &Args, given: &Path, access: &Access) -> Result<()> {
    let refusal = |cause: &str, remedy: &str| Err(Error::new(cause, remedy).in_file(&args.out));
    if file::extension(&args.out) == "vrm" {
        return refusal("a VRM holds one character, and no scene", "end its name in .glb, or name a folder");
    }
    if args.extras {
        return refusal("`--extras` needs a file for each actor", "give `--out` a folder, or leave it out");
    }
    let loaded = args.scene.load(given, &args.part, access)?;
    store::guard(&args.out)?;
    let performances = Performance::of_scene(&loaded.scene, args.correction.level());
    save(&args.out, &args.bake().scene(&loaded, &performances)?)
}

pub(super) fn save(path: &Path, baked: &Baked) -> Result<()> {
    baked.warnings.iter().for_each(output::warn);
    output::save(path, &baked.bytes)
}
