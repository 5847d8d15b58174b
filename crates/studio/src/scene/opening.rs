//! A scene on its way in. It takes the open one's place once all of it has been read, and the user has had their say.

use std::path::{Path, PathBuf};

use akimbo_core::{Access, Result};

use super::draft::{Draft, outside};
use super::open_scene::OpenScene;
use super::view::SceneView;
use super::{SceneWorkspace, TITLE};
use crate::dialogs::questions::{self, Answer};
use crate::document::name_of;
use crate::{Job, Studio, Workspace, widgets};

enum Arrival {
    Scene(Box<OpenScene>),
    /// The same, which a crash has left.
    Recovered(Box<OpenScene>),
    /// A scene file, and what it names that is not read without the user's leave.
    Outside(PathBuf, Vec<PathBuf>),
}

#[derive(Default)]
pub(super) struct Opening {
    job: Option<Job<Result<Arrival>>>,
    arrival: Option<Arrival>,
    has_started: bool,
}

impl Opening {
    /// A file, or a built-in scene by its name.
    pub fn start(&mut self, given: &Path, studio: &mut Studio) {
        let given = given.to_owned();
        self.run(studio, move |access| match outside(&given, access) {
            places if places.is_empty() => {
                Ok(Arrival::Scene(OpenScene::read(Draft::open(&given, access)?, access)?.into()))
            }
            places => Ok(Arrival::Outside(given, places)),
        });
    }

    /// The same, unless the user has already asked for a scene.
    pub fn start_first(&mut self, given: &Path, studio: &mut Studio) {
        if !self.has_started {
            self.start(given, studio);
        }
    }

    pub fn start_new(&mut self, draft: Draft, studio: &mut Studio) {
        self.run(studio, |access| Ok(Arrival::Scene(OpenScene::read(draft, access)?.into())));
    }

    pub fn recover(&mut self, draft: Draft, studio: &mut Studio) {
        self.run(studio, |access| Ok(Arrival::Recovered(OpenScene::read(draft, access)?.into())));
    }

    fn run(&mut self, studio: &mut Studio, read: impl FnOnce(&Access) -> Result<Arrival> + Send + 'static) {
        let access = studio.document.access().clone();
        let job = Some(studio.jobs.start("Opening the scene", move |_| read(&access)));
        *self = Self { job, arrival: None, has_started: true };
        studio.go_to(TITLE);
    }
}

impl SceneWorkspace {
    pub(super) fn take_up(&mut self, ctx: &egui::Context, studio: &mut Studio) {
        if let Some(outcome) = Job::finish(&mut self.opening.job) {
            self.opening.arrival = studio.messages.report(outcome);
        }
        let is_asking = studio.dialogs.is_busy() || studio.document.is_asking() || studio.is_closing;
        if self.opening.arrival.is_none() || is_asking {
            return;
        }
        let may_go_on = match (&self.opening.arrival, self.unsaved()) {
            (Some(Arrival::Outside(path, places)), _) => {
                questions::may_read(ctx, "scene", &name_of(path), places)
            }
            (_, Some(name)) => self.may_replace(ctx, studio, &name),
            _ => Some(true),
        };
        let arrival = self.opening.arrival.take_if(|_| may_go_on.is_some());
        match arrival.filter(|_| may_go_on == Some(true)) {
            Some(Arrival::Outside(path, places)) => {
                studio.document.access().allow(places);
                self.opening.start(&path, studio);
            }
            Some(Arrival::Scene(open)) => self.replace(*open, studio),
            Some(Arrival::Recovered(open)) => {
                self.replace(*open, studio);
                self.keep_draft(true);
                self.autosave.iter_mut().for_each(|autosave| autosave.journal.finish_adoption());
            }
            None => {}
        }
    }

    /// `None` until the user has said. Once the open one is saved, there is nothing to ask.
    fn may_replace(&mut self, ctx: &egui::Context, studio: &mut Studio, name: &str) -> Option<bool> {
        let words = format!("{} has changes that are not saved.", widgets::capitalised(name));
        let answer = questions::save_first(ctx, "Save before opening?", |ui| drop(ui.label(words)))?;
        if answer == Answer::Save {
            self.save(studio);
            return None;
        }
        Some(answer == Answer::Discard)
    }

    fn replace(&mut self, open: OpenScene, studio: &mut Studio) {
        open.staging.loaded.warnings.iter().for_each(|warning| studio.messages.warn(warning));
        (self.open, self.view) = (Some(open), SceneView::default());
    }
}
