//! A scene that is ready to be shown, and the slow work on it, whose results come in one by one.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use akimbo_core::contact::{Performance, Scene, SceneActor, SceneContact};
use akimbo_core::formats::markup::{self, entry_name};
use akimbo_core::formats::scene::{LoadedScene, SceneFile};
use akimbo_core::formats::{file, sidecar, slots};
use akimbo_core::{Access, Correction, Result};
use akimbo_render::framing::{Ensemble, Focus, Shot};

use super::findings::{self, SceneFinding};
use crate::Studio;
use crate::document::{Stamp, Takes, stamp};
use crate::jobs::Progress;

/// How many moments of the scene its shot is made to hold.
const MOMENTS: usize = 48;

/// All that a staging is made from, but for what its files hold.
#[derive(Clone, PartialEq)]
pub(super) struct Recipe {
    pub file: SceneFile,
    /// By actor: markup that is being edited, which counts in place of its file.
    unsaved: Vec<Option<Takes>>,
    cleans: bool,
}

impl Recipe {
    /// With what the user has chosen and edited elsewhere in the studio.
    pub fn new(file: &SceneFile, studio: &Studio) -> Self {
        let unsaved =
            file.actors.iter().map(|actor| studio.document.unsaved_markup(actor.clip.as_ref()).cloned());
        Self { file: file.clone(), unsaved: unsaved.collect(), cleans: studio.lineup.cleans }
    }

    /// As the files alone have it.
    pub fn plain(file: &SceneFile) -> Self {
        Self { file: file.clone(), unsaved: vec![None; file.actors.len()], cleans: false }
    }

    fn load(&self, access: &Access) -> Result<LoadedScene> {
        let mut loaded = self.file.load(access)?;
        let mut actors = loaded.scene.actors().to_vec();
        for ((SceneActor { animation, .. }, take), (entry, unsaved)) in
            actors.iter_mut().zip(&mut loaded.takes).zip(self.file.actors.iter().zip(&self.unsaved))
        {
            let Some(takes) = unsaved else { continue };
            take.markup = takes.get(entry_name(takes, take.clip.name(), entry.take.is_none())).cloned();
            let markup = take.markup.clone().unwrap_or_else(|| animation.proposal());
            *animation = animation.remarked(animation.character(), markup)?;
        }
        if self.unsaved.iter().any(Option::is_some) {
            loaded.scene = Scene::new(actors, loaded.scene.objects().to_vec())?;
        }
        if self.cleans { loaded.cleaned() } else { Ok(loaded) }
    }
}

/// Each file whose change would change a scene, as it is now.
pub(crate) fn stamps(scene: &SceneFile) -> Vec<(PathBuf, Stamp)> {
    let with_notes = |path: &Path| {
        let garment = path.with_extension("garment.toml");
        [path.to_owned(), markup::beside(path), sidecar::beside(path), slots::beside(path), garment]
    };
    let own = Some(Path::new(&scene.label)).filter(|path| path.is_file()).map(file::whole);
    scene.files().flat_map(with_notes).chain(own).map(|path| (path.clone(), stamp(&path))).collect()
}

pub(super) struct Staging {
    pub recipe: Recipe,
    pub loaded: LoadedScene,
    /// The level of correction is left out of it, so that changing that does not move the camera.
    pub shot: Shot,
    off: Ensemble,
    pub slots: Ensemble,
    live: OnceLock<Ensemble>,
    full: OnceLock<Ensemble>,
    pub contacts: OnceLock<Vec<SceneContact>>,
    /// By level.
    findings: [OnceLock<Result<Vec<SceneFinding>>>; 4],
}

impl Staging {
    /// Blocks while the files are read. Nothing is tailored yet.
    pub fn new(recipe: Recipe, access: &Access) -> Result<Self> {
        let loaded = recipe.load(access)?;
        let off = Ensemble::new(&loaded, Performance::of_scene(&loaded.scene, Correction::Off));
        let slots = off.performing(Performance::of_scene(&loaded.scene, Correction::Slots));
        let duration = loaded.scene.duration();
        let times: Vec<f32> = (0..=MOMENTS).map(|step| duration * step as f32 / MOMENTS as f32).collect();
        let shot = Shot::of_ensemble(&slots, &times, duration, Focus::Body, slots.usual_angle());
        let (live, full, contacts, findings) = Default::default();
        Ok(Self { recipe, loaded, shot, off, slots, live, full, contacts, findings })
    }

    /// `None` until it has been tailored.
    pub fn ready(&self, level: Correction) -> Option<&Ensemble> {
        match level {
            Correction::Off => Some(&self.off),
            Correction::Slots => Some(&self.slots),
            Correction::Live => self.live.get(),
            Correction::Full => self.full.get(),
        }
    }

    /// Blocks at `live` and `full`, unless a worker has solved it.
    pub fn performances(&self, level: Correction) -> Vec<Performance> {
        let tailor = || self.off.performing(Performance::of_scene(&self.loaded.scene, level));
        let solved = if level == Correction::Live { &self.live } else { &self.full };
        let ensemble = self.ready(level).unwrap_or_else(|| solved.get_or_init(tailor));
        ensemble.actors.iter().map(|actor| actor.performance.clone()).collect()
    }

    /// Faults first. `None` until it has been measured, which is the last of the work.
    pub fn findings(&self, level: Correction) -> Option<&Result<Vec<SceneFinding>>> {
        self.findings[level as usize].get()
    }

    /// All the slow work, the most urgent first.
    pub fn work(&self, level: Correction, progress: &Progress) {
        let measure = || findings::measure(&self.loaded.scene, &self.performances(level));
        let steps: [&dyn Fn(); 3] = [
            &|| _ = self.contacts.get_or_init(|| self.loaded.scene.contacts()),
            &|| drop(self.performances(level)),
            &|| _ = self.findings[level as usize].get_or_init(measure),
        ];
        for (done, step) in steps.iter().enumerate().take_while(|_| !progress.is_cancelled()) {
            step();
            progress.set(done + 1, steps.len());
        }
    }

    /// Frames a second: the finest of its clips'.
    pub fn rate(&self) -> f32 {
        self.loaded.scene.actors().iter().map(|actor| actor.animation.clip().rate).fold(1.0, f32::max)
    }
}
