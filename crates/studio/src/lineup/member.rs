//! One body of the line-up: its meshes, its pose at any level, and what it still waits for.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use akimbo_core::audit::{Finding, Sunk};
use akimbo_core::rig::{Side, smoothstep};
use akimbo_core::{Body, Correction, Error, Result, Shape};
use akimbo_render::Model;
use akimbo_render::framing::{Playback, Pose, ShapedBody};
use glam::Vec3;

use super::ghost::Arms;
use super::workers::{BodyResults, ClipReference, MeasuredBody, Task, WorkItem};

/// Seconds over which a tailoring takes over from `slots`.
pub(crate) const FADE: f64 = 0.25;
/// Points a second along a hand's path.
const PATH_RATE: f32 = 30.0;

/// What was asked of a body in this frame, and has to come from a worker.
#[derive(Clone, Copy, Default)]
pub(super) struct Wanted {
    pub tailored: bool,
    live: bool,
    pub poser: bool,
    surface: bool,
}

impl Wanted {
    pub fn ask_for(&mut self, level: Correction) {
        self.tailored |= level == Correction::Full;
        self.live |= level == Correction::Live;
    }
}

pub(super) struct Member {
    pub results: Arc<BodyResults>,
    /// `None` if it was not on screen in this frame.
    pub shown: Option<Wanted>,
    shaped: Option<Arc<ShapedBody>>,
    /// Those that are coarser than its own, by level of detail.
    models: HashMap<usize, Model>,
    arms: Option<Arms>,
    /// When it last played at `slots` for want of its tailoring, in egui's seconds.
    waited: f64,
    /// The palms, by the level that was played and the point of the path.
    palms: HashMap<(Correction, usize), [Vec3; 2]>,
    has_failed: bool,
    /// Those of the last markup that was measured.
    pub latest_findings: Vec<Finding>,
}

impl Member {
    pub fn new(body: &Body, clip: &Arc<ClipReference>) -> Self {
        Self {
            results: BodyResults::new(MeasuredBody::new(body), clip),
            shown: None,
            shaped: None,
            models: HashMap::new(),
            arms: None,
            waited: f64::NEG_INFINITY,
            palms: HashMap::new(),
            has_failed: false,
            latest_findings: Vec::new(),
        }
    }

    pub fn body(&self) -> &Body {
        &self.results.measured.body
    }

    pub fn follow(&mut self, clip: &Arc<ClipReference>) {
        if !Arc::ptr_eq(&self.results.clip, clip) {
            if !self.results.clip.animation.has_motion_of(&clip.animation) {
                self.latest_findings.clear();
            } else if let Some(Ok(audit)) = self.results.audit(Correction::Full) {
                self.latest_findings.clone_from(&audit.findings);
            }
            (self.results, self.has_failed) = (self.results.next(clip), false);
            self.palms.clear();
        }
    }

    /// Another with the same results, which stays as it is when this one follows an edit.
    pub fn kept(&self) -> Self {
        Self {
            results: Arc::clone(&self.results),
            shaped: self.shaped.clone(),
            ..Self::new(self.body(), &self.results.clip)
        }
    }

    pub fn shaped(&mut self) -> Arc<ShapedBody> {
        self.shown.get_or_insert_default();
        Arc::clone(self.shaped.get_or_insert_with(|| ShapedBody::new(self.results.measured.body.clone())))
    }

    /// The level that it can play now without waiting.
    pub fn ready(&self, level: Correction) -> Correction {
        if self.results.is_ready(level) { level } else { Correction::Slots }
    }

    /// Never waits: see [`Member::ready`].
    pub fn playback(&mut self, level: Correction) -> Playback {
        let earlier =
            self.results.earlier.clone().filter(|_| level == Correction::Full && self.ready(level) != level);
        Playback {
            shaped: self.shaped(),
            performance: earlier.unwrap_or_else(|| self.results.performance(self.ready(level))),
        }
    }

    /// Asks for the tailoring if it is wanted, and fades it in once it has come.
    pub fn pose(&mut self, ctx: &egui::Context, level: Correction, time: f32) -> Pose {
        let (now, is_ready) = (ctx.time(), self.ready(level) == level);
        if let Some(performance) =
            (!is_ready && level == Correction::Full).then(|| self.results.sketch(time)).flatten()
        {
            self.shown.get_or_insert_default().tailored = true;
            return Playback { shaped: self.shaped(), performance }.pose(time);
        }
        let mut pose = self.playback(level).pose(time);
        if !is_ready {
            self.shown.get_or_insert_default().ask_for(level);
            self.waited = now;
        } else if matches!(level, Correction::Live | Correction::Full) && now < self.waited + FADE {
            let before = self.playback(Correction::Slots).pose(time);
            let share = smoothstep(0.0, FADE as f32, (now - self.waited) as f32);
            pose.fade_in_from(&before, share);
            ctx.request_repaint();
        }
        pose
    }

    /// `detail` is as in a [`Shape`]. `None` if the body is that coarse already.
    pub fn coarser_model(&mut self, detail: usize) -> Result<Option<&Model>> {
        let body = &self.results.measured.body;
        let detail = detail.min(body.character().data().levels.len());
        if detail > body.shape().detail
            && let Entry::Vacant(vacant) = self.models.entry(detail)
        {
            vacant
                .insert(Model::new(&Body::new(body.character(), &Shape { detail, ..body.shape().clone() })?));
        }
        Ok(self.models.get(&detail))
    }

    pub fn arms(&mut self) -> &Arms {
        let shaped = self.shaped();
        self.arms.get_or_insert_with(|| Arms::new(&shaped))
    }

    /// Where the palms are from one moment to another, each with its time.
    pub fn path(&mut self, level: Correction, from: f32, to: f32) -> Vec<(f32, [Vec3; 2])> {
        let (playback, level) = (self.playback(level), self.ready(level));
        let last = (to.min(playback.performance.animation().duration()) * PATH_RATE) as usize;
        let point = |index: usize| {
            let time = index as f32 / PATH_RATE;
            let palms = || {
                let pose = playback.pose(time);
                Side::BOTH.map(|side| pose.palm(side).unwrap_or_default())
            };
            (time, *self.palms.entry((level, index)).or_insert_with(palms))
        };
        ((from * PATH_RATE).ceil() as usize..=last).map(point).collect()
    }

    /// Empty until a worker has prepared the body's surface.
    pub fn sunk(&mut self, pose: &Pose) -> Vec<Sunk> {
        self.shown.get_or_insert_default().surface = true;
        let surface = self.results.measured.surface.get().and_then(|surface| surface.as_ref().ok());
        surface.map_or(Vec::new(), |surface| surface.sunk(&pose.palette))
    }

    /// What this frame missed, and its audit at a level. It ends the frame.
    pub fn take_work(&mut self, audit: Option<Correction>) -> Vec<WorkItem> {
        let Wanted { tailored, live, poser, surface } = self.shown.take().unwrap_or_default();
        let tasks = [
            tailored.then_some(Task::Tailor),
            live.then_some(Task::Live),
            poser.then_some(Task::Poser),
            surface.then_some(Task::Surface),
            audit.map(|level| Task::Audit(level as usize)),
        ];
        let items =
            tasks.into_iter().flatten().map(|task| WorkItem { task, results: Arc::clone(&self.results) });
        items.filter(|item| !item.is_done()).collect()
    }

    /// Why it could not be measured, once.
    pub fn take_failure(&mut self) -> Option<Error> {
        let error = super::LEVELS.iter().find_map(|&(level, _)| self.results.audit(level)?.as_ref().err())?;
        (!std::mem::replace(&mut self.has_failed, true)).then(|| error.clone())
    }
}
