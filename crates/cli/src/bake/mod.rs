//! `akimbo bake`: the shaped, dressed character with the corrected clips, as GLB or VRM files.

mod earlier;
mod names;
mod scene;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use akimbo_core::contact::Performance;
use akimbo_core::formats::clip::ClipFile;
use akimbo_core::formats::gltf::{Bake, BakedTake, Container};
use akimbo_core::formats::scene::SceneFile;
use akimbo_core::formats::source::{self, Source};
use akimbo_core::formats::{file, store};
use akimbo_core::{Access, Animation, Body, Character, Error, Result};
use rayon::prelude::*;
use serde_json::Value;

use self::earlier::EarlierBakes;
use self::scene::SceneJob;
use super::options::{self, CharacterOptions, ClipOptions, CorrectionOptions, SceneOptions, WearOptions};
use super::{BAD_INPUT, output};

#[derive(clap::Args)]
pub(super) struct Args {
    /// BVH, glTF, GLB, VRMA or FBX files, scene files, folders of them, or built-in clips' and scenes' names
    #[arg(required = true, value_name = "CLIP|SCENE|FOLDER")]
    clips: Vec<PathBuf>,
    /// A GLB file (or a VRM, for a character that is one), which gets an animation for each clip; or a folder, which gets BODY/CLIP.glb for each pair, or NAME.glb for each of a scene's actors and objects
    #[arg(long, value_name = "FILE|FOLDER")]
    out: PathBuf,
    #[command(flatten)]
    character: CharacterOptions,
    /// neutral, wispy, sumo, athlete, pear, big-head, random:SEED, or a body file; may be repeated [default: neutral]
    #[arg(long, value_name = "NAME|FILE")]
    body: Vec<String>,
    #[command(flatten)]
    scene: SceneOptions,
    #[command(flatten)]
    wear: WearOptions,
    #[command(flatten)]
    correction: CorrectionOptions,
    #[command(flatten)]
    part: ClipOptions,
    /// Every take of a file that holds several, as for the files in a folder
    #[arg(long, conflicts_with = "take")]
    all_takes: bool,
    /// Write the joints and the animation, without meshes or materials
    #[arg(long)]
    animation_only: bool,
    /// Keep the markup and the slots in the file's `extras`, where Akimbo finds them again
    #[arg(long)]
    extras: bool,
}

pub(super) fn run(args: &Args, access: &Access) -> Result<ExitCode> {
    let to_folder = args.is_for_a_folder();
    if !to_folder {
        output::check_target(&args.out, &["glb", "vrm"])?;
        if args.body.len() > 1 {
            return Err(Error::new("one file holds one body", "give `--out` a folder, for a file for each")
                .in_file(&args.out));
        }
    }
    if to_folder { args.bake_folder(access) } else { args.bake_file(access).map(|()| ExitCode::SUCCESS) }
}

impl Args {
    fn is_for_a_folder(&self) -> bool {
        let is_many = self.body.len() > 1 || self.clips.len() > 1 || self.all_takes || self.clips[0].is_dir();
        let is_many = is_many || SceneFile::is_scene(&self.clips[0]);
        self.out.is_dir()
            || self.out.to_string_lossy().ends_with(std::path::is_separator)
            || is_many && self.out.extension().is_none()
    }

    fn body_names(&self) -> Vec<String> {
        if self.body.is_empty() { vec!["neutral".to_owned()] } else { self.body.clone() }
    }

    fn bodies(&self, access: &Access) -> Result<(Character, Vec<Body>)> {
        let character = self.character.load(access)?;
        let bodies = self.body_names();
        let bodies = bodies.iter().map(|body| self.wear.body(&character, body)).collect::<Result<_>>()?;
        Ok((character, bodies))
    }

    fn bake_file(&self, access: &Access) -> Result<()> {
        let (scenes, sources) = self.sources(access)?;
        if let Some(scene) = scenes.first() {
            if scenes.len() + sources.len() > 1 {
                let cause =
                    format!("one file holds one scene and nothing else, and `{}` is one", scene.name());
                return Err(Error::new(cause, "give `--out` a folder").in_file(&self.out));
            }
            return scene::bake_file(self, &scene.clip, access);
        }
        let (character, bodies) = self.bodies(access)?;
        let (body, is_batch) = (&bodies[0], options::is_batch(&self.clips, &sources));
        store::guard(&self.out)?;
        self.bake().check(&character, container(&self.out)).map_err(|error| error.in_file(&self.out))?;
        let perform = |source| {
            let (animation, extras) = self.animation(&character, source, is_batch)?;
            Ok((Performance::new(body, &animation, self.correction.level()), extras))
        };
        let performances = sources.par_iter().map(perform).collect::<Vec<_>>();
        let (performances, extras): (Vec<_>, Vec<_>) = performances.into_iter().collect::<Result<_>>()?;
        let names = names::of_animations(&sources, &performances);
        let takes = names.iter().zip(&performances).zip(&extras);
        let takes = takes.map(|((name, performance), extras)| BakedTake { name, performance, extras });
        self.write(&self.out, body, &takes.collect::<Vec<_>>())
    }

    /// A clip that fails is reported, and the others are still baked.
    fn bake_folder(&self, access: &Access) -> Result<ExitCode> {
        let (scenes, mut sources) = self.sources(access)?;
        if let ([scene], [given]) = (&scenes[..], &self.clips[..])
            && scene.clip == *given
        {
            let job = SceneJob::new(self, given, &self.out, access)?;
            job.release_earlier(&[], access);
            return job.run(self, false, access).map(|()| ExitCode::SUCCESS);
        }
        let in_out = |names: &[String]| names.iter().map(|name| self.out.join(name)).collect::<Vec<_>>();
        let body_names = names::of_bodies(&self.body_names());
        let (folders, scene_folders) =
            (in_out(&body_names), in_out(&names::of_scenes(&scenes, &self.clips, &body_names)));
        let written = [&folders[..], &scene_folders].concat();
        let earlier = EarlierBakes::set_aside(&mut sources, &self.clips, &self.out, &written, access);
        if sources.is_empty() && scenes.is_empty() {
            let cause = "the output would replace the inputs";
            return Err(Error::would_overwrite(cause, "choose another folder for `--out`").in_file(&self.out));
        }
        let places = |name: PathBuf| folders.iter().map(|folder| folder.join(&name)).collect();
        let targets: Vec<Vec<PathBuf>> =
            names::of_files(&sources, &self.clips).into_iter().map(places).collect();
        sources.iter().zip(&targets).for_each(|(source, paths)| earlier.release(source, paths, access));
        let job = |(scene, folder): (&Source, &PathBuf)| SceneJob::new(self, &scene.clip, folder, access);
        let scenes: Vec<Result<SceneJob>> = scenes.iter().zip(&scene_folders).map(job).collect();
        scenes.iter().flatten().for_each(|scene| scene.release_earlier(&sources, access));
        // After that, so that an earlier result which is this run's character, garment or actor is an input again.
        scenes.iter().flatten().for_each(SceneJob::protect_inputs);
        let (character, bodies) = self.bodies(access)?;
        for path in targets.iter().chain(scenes.iter().flatten().map(|scene| &scene.targets)).flatten() {
            let remedy =
                "choose another folder for `--out`, or delete the file if it is left from an earlier bake";
            store::guard(path).map_err(|error| error.with_remedy(remedy))?;
        }
        folders.iter().filter(|_| !sources.is_empty()).try_for_each(|folder| store::make_folder(folder))?;

        let is_batch = options::is_batch(&self.clips, &sources) || !scenes.is_empty();
        let bake = |(source, paths): (&Source, &Vec<PathBuf>)| {
            let (animation, extras) = self.animation(&character, source, is_batch)?;
            bodies.par_iter().zip(paths).try_for_each(|(body, path)| {
                store::make_folder(&path.with_file_name(""))?;
                store::check(path)?;
                let performance = &Performance::new(body, &animation, self.correction.level());
                self.write(
                    path,
                    body,
                    &[BakedTake { name: animation.clip().name(), performance, extras: &extras }],
                )
            })
        };
        let (count, kinds) =
            (sources.len() + scenes.len(), if scenes.is_empty() { "clips" } else { "clips and scenes" });
        let scenes = scenes.into_par_iter().map(|scene| scene?.run(self, is_batch, access));
        let results = sources.par_iter().zip(&targets).map(bake).chain(scenes);
        let failures =
            results.filter_map(|result| result.err().map(output::with_flag)).inspect(output::error).count();
        if failures > 0 && count > 1 {
            output::warn(format_args!("{failures} of {count} {kinds} were not baked"));
        }
        Ok(if failures > 0 { ExitCode::from(BAD_INPUT) } else { ExitCode::SUCCESS })
    }

    /// The scenes, and then the takes: every one of a folder's files, and the first or the chosen one of any other file.
    /// Refuses the flags that are for none of them.
    fn sources(&self, access: &Access) -> Result<(Vec<Source>, Vec<Source>)> {
        let mut sources = source::batch(&self.clips, &[], self.part.take.as_ref(), access);
        if !self.all_takes && self.part.take.is_none() {
            for source in sources.iter_mut().filter(|source| self.clips.contains(&source.clip)) {
                source.take = None;
            }
            sources.dedup();
        }
        let (scenes, takes): (Vec<_>, Vec<_>) = sources.into_iter().partition(Source::is_scene);
        if scenes.is_empty() {
            self.scene.refuse()?;
        } else if takes.is_empty() {
            let own = [("--body", !self.body.is_empty()), ("--all-takes", self.all_takes)];
            SceneOptions::refuse_others(&self.character, &self.wear, &self.part, &own)?;
        }
        Ok((scenes, takes))
    }

    /// With the take's `extras`.
    fn animation(
        &self,
        character: &Character,
        source: &Source,
        is_batch: bool,
    ) -> Result<(Animation, Value)> {
        let access = character.access();
        let file = if source.file().is_some() {
            source.open(access)?
        } else {
            ClipFile::find(&source.clip, access)?
        };
        let animation = self.part.animation(character, file.clone(), source.take.as_deref(), is_batch)?;
        let extras = file.extras(animation.clip().name());
        Ok((animation, extras))
    }

    fn write(&self, path: &Path, body: &Body, takes: &[BakedTake]) -> Result<()> {
        scene::save(path, &self.bake().file(body, takes, container(path))?)
    }

    fn bake(&self) -> Bake {
        Bake { meshes: !self.animation_only, extras: self.extras }
    }
}

fn container(path: &Path) -> Container {
    if file::extension(path) == "vrm" { Container::Vrm } else { Container::Glb }
}
