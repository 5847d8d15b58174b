//! Reads and measures clips as `akimbo check` does, and keeps the results in the same cache.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::Sender;

use akimbo_core::audit::{Audit, Cache, Finding, Reference, audit_scene, fingerprint};
use akimbo_core::contact::Performance;
use akimbo_core::formats::markup::entry_name;
use akimbo_core::formats::scene::{LoadedScene, SceneFile};
use akimbo_core::formats::source::Source;
use akimbo_core::{Animation, Body, Clip, Markup, Result};
use blake3::Hash;

use crate::document::Takes;
use crate::jobs::Progress;
use crate::lineup::MeasuredBody;

pub(super) struct CheckTask {
    /// Of its row.
    pub index: usize,
    pub source: Source,
    pub unsaved: Option<Takes>,
    pub needs_info: bool,
}

/// What reading a clip tells, without playing it.
#[derive(Debug, Clone, Copy)]
pub(super) struct ClipInfo {
    pub duration: f32,
    pub has_markup: bool,
    pub is_stale: bool,
}

pub(super) enum Report {
    ClipInfo(Result<ClipInfo>),
    /// For each body, or each actor of a scene.
    Findings(Vec<Vec<Finding>>),
}

struct Checker<'a> {
    /// Each with its fingerprint.
    neutral: (Arc<MeasuredBody>, Hash),
    bodies: Vec<(Arc<MeasuredBody>, Hash)>,
    cache: Option<Cache>,
    progress: &'a Progress,
}

/// First all that is quick to know of every clip, which includes cached results, and then the measuring.
pub(super) fn run(
    tasks: &[CheckTask],
    neutral: &Body,
    bodies: &[Body],
    cache: Option<PathBuf>,
    progress: &Progress,
    reports: &Sender<(usize, Report)>,
) {
    let prepare = |body| (MeasuredBody::new(body), fingerprint::of_body(body));
    let cache = cache.and_then(|folder| Cache::open(folder).ok());
    let checker =
        Checker { neutral: prepare(neutral), bodies: bodies.iter().map(prepare).collect(), cache, progress };
    let mut left: Vec<&CheckTask> = tasks.iter().collect();
    for may_measure in [false, true] {
        let mut done = tasks.len() - left.len();
        left.retain(|task| {
            if progress.is_cancelled() || !may_measure && !task.needs_info {
                return true;
            }
            let send = |report| drop(reports.send((task.index, report)));
            let tell = |info| send(Report::ClipInfo(Ok(info)));
            let findings = if task.source.is_scene() {
                let access = neutral.character().access();
                SceneFile::find(&task.source.clip, access).and_then(|file| file.load(access)).and_then(
                    |loaded| {
                        let has_markup = loaded.takes.iter().all(|take| take.markup.is_some());
                        let is_stale = loaded.takes.iter().any(|take| take.is_stale());
                        tell(ClipInfo { duration: loaded.scene.duration(), has_markup, is_stale });
                        checker.scene_findings(&loaded, may_measure)
                    },
                )
            } else {
                read(task, neutral).and_then(|(clip, markup)| {
                    let is_stale = markup.as_ref().is_some_and(|markup| markup.is_stale(&clip));
                    tell(ClipInfo { duration: clip.duration(), has_markup: markup.is_some(), is_stale });
                    checker.findings(&clip, markup.as_ref(), may_measure)
                })
            };
            match findings {
                Ok(None) => return true,
                Ok(Some(findings)) => send(Report::Findings(findings)),
                Err(error) => send(Report::ClipInfo(Err(error.in_file(&task.source.clip)))),
            }
            done += 1;
            progress.set(done, tasks.len());
            false
        });
    }
}

fn read(task: &CheckTask, neutral: &Body) -> Result<(Clip, Option<Markup>)> {
    let file = task.source.open(neutral.character().access())?;
    let clip = file.clip(task.source.take.as_deref())?;
    let markup = match &task.unsaved {
        Some(takes) => takes.get(entry_name(takes, clip.name(), task.source.take.is_none())).cloned(),
        None => file.markup(&clip)?,
    };
    markup.iter().try_for_each(|markup| file.check_slots(markup, neutral.character()))?;
    Ok((clip, markup))
}

impl Checker<'_> {
    /// `None` if it is cancelled, or if a result is not cached and it may not measure.
    fn findings(
        &self,
        clip: &Clip,
        markup: Option<&Markup>,
        may_measure: bool,
    ) -> Result<Option<Vec<Vec<Finding>>>> {
        let method @ fingerprint::Method { correction, settings, .. } = Default::default();
        let take = fingerprint::of_take(clip, markup, self.neutral.1, &method);
        let (mut findings, mut reference) = (Vec::new(), None);
        for (body, hash) in &self.bodies {
            let key = fingerprint::of((take, *hash));
            if let Some(audit) = self.cache.as_ref().and_then(|cache| cache.get::<Audit>(key)) {
                findings.push(audit.findings);
                continue;
            }
            if !may_measure || self.progress.is_cancelled() {
                return Ok(None);
            }
            let reference = match &mut reference {
                Some(known) => known,
                none => {
                    let animation = Animation::new(self.neutral.0.body.character(), clip, markup)?;
                    none.insert(Reference::new(self.neutral.0.surface()?, animation, settings)?)
                }
            };
            let audit = reference.audit(body.surface()?, correction)?;
            self.cache.iter().for_each(|cache| cache.put(key, &audit));
            findings.push(audit.findings);
        }
        Ok(Some(findings))
    }

    /// The same for a scene, as it is cast.
    fn scene_findings(&self, loaded: &LoadedScene, may_measure: bool) -> Result<Option<Vec<Vec<Finding>>>> {
        let method @ fingerprint::Method { correction, settings, .. } = Default::default();
        let (scene, takes) =
            (&loaded.scene, loaded.takes.iter().map(|take| (&take.clip, take.markup.as_ref())));
        let key = fingerprint::of_scene(scene, takes, &method)?;
        let mut audits = self.cache.as_ref().and_then(|cache| cache.get::<Vec<Audit>>(key));
        if audits.is_none() && may_measure {
            let measured =
                audits.insert(audit_scene(scene, &Performance::of_scene(scene, correction), settings)?);
            self.cache.iter().for_each(|cache| cache.put(key, &*measured));
        }
        Ok(audits.map(|audits| audits.into_iter().map(|audit| audit.findings).collect()))
    }
}
