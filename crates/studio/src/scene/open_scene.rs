//! The scene that is open: it follows its edits and its files, and keeps a worker on what is missing.

use std::path::PathBuf;
use std::sync::{Arc, PoisonError};
use std::time::Instant;

use akimbo_core::{Access, Correction, Error, Result};

use super::draft::Draft;
use super::staging::{Recipe, Staging, stamps};
use crate::document::{Stamp, WATCH_INTERVAL, news};
use crate::{Job, Studio};

pub(super) struct OpenScene {
    pub draft: Draft,
    /// The last that could be made. It plays on while another is read.
    pub staging: Arc<Staging>,
    /// What was tried last, and what was wrong with it.
    tried: Recipe,
    pub fault: Option<Error>,
    stamps: Vec<(PathBuf, Stamp)>,
    watched_at: Instant,
    reading: Option<Job<Result<Staging>>>,
    work: Option<(Correction, Job<()>)>,
}

impl OpenScene {
    /// Blocks while its files are read.
    pub fn read(draft: Draft, access: &Access) -> Result<Self> {
        let (stamps, tried) = (stamps(&draft.file), Recipe::plain(&draft.file));
        let staging = Arc::new(Staging::new(tried.clone(), access)?);
        let (fault, reading, work) = Default::default();
        Ok(Self { draft, staging, tried, fault, stamps, watched_at: Instant::now(), reading, work })
    }

    /// Once a frame, while it is shown.
    pub fn update(&mut self, studio: &mut Studio) {
        self.receive(studio);
        let has_news = self.watch(studio);
        let recipe = Recipe::new(&self.draft.file, studio);
        if has_news || recipe != self.tried {
            let access = studio.document.access().clone();
            (self.stamps, self.tried, self.work) = (stamps(&recipe.file), recipe.clone(), None);
            self.reading =
                Some(studio.jobs.start("Reading the scene", move |_| Staging::new(recipe, &access)));
        }
        let level = studio.lineup.level;
        self.work.take_if(|(own, _)| *own != level);
        if self.work.is_none() && self.reading.is_none() && self.staging.findings(level).is_none() {
            let (staging, turn) = (Arc::clone(&self.staging), Arc::clone(&studio.lineup.workers.turn));
            let job = studio.jobs.start("Tailoring and checking the scene", move |progress| {
                let _turn = turn.lock().unwrap_or_else(PoisonError::into_inner);
                staging.work(level, progress);
            });
            self.work = Some((level, job));
        }
    }

    /// Whether what plays is the scene as it has been edited, and as its files are.
    pub fn is_current(&self) -> bool {
        self.reading.is_none() && self.fault.is_none() && self.staging.recipe.file == self.draft.file
    }

    /// Whether the user has cancelled the work, which then rests until something changes.
    pub fn is_cancelled(&self) -> bool {
        self.work.as_ref().is_some_and(|(_, job)| job.is_cancelled())
    }

    pub fn resume(&mut self) {
        self.work = None;
    }

    fn receive(&mut self, studio: &mut Studio) {
        match Job::finish(&mut self.reading) {
            Some(Ok(staging)) => {
                let known = &self.staging.loaded.warnings;
                let new = staging.loaded.warnings.iter().filter(|warning| !known.contains(warning));
                new.for_each(|warning| studio.messages.warn(warning));
                (self.staging, self.work) = (Arc::new(staging), None);
                self.fault.take().inspect(|mended| studio.messages.retract(mended));
            }
            Some(Err(error)) => {
                studio.messages.fail(&error);
                // A body that cannot be read changes nothing.
                self.draft.go_back_to(&self.staging.recipe.file);
                self.fault = (self.draft.file == self.tried.file).then_some(error);
            }
            None => {}
        }
    }

    /// Takes in the files that have changed, and says whether all must be read again.
    fn watch(&mut self, studio: &mut Studio) -> bool {
        if self.watched_at.elapsed() < WATCH_INTERVAL {
            return false;
        }
        self.watched_at = Instant::now();
        let changed: Vec<_> =
            self.stamps.iter().filter(|(path, known)| news(path, *known).is_some()).collect();
        if changed.is_empty() {
            return false;
        }
        // What the scene file itself says is in the recipe, so saving it does not tailor it again.
        let is_only_its_own = changed.iter().all(|(path, _)| Some(path) == self.draft.path.as_ref());
        self.stamps = stamps(&self.draft.file);
        if let Err(error) = self.draft.refresh(studio.document.access()) {
            studio.messages.fail(&error);
            self.fault = Some(error);
            return false;
        }
        !is_only_its_own || self.fault.is_some()
    }
}
