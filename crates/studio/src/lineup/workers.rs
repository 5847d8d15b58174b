//! The slow work on a line-up, done by workers: tailoring, and the measuring of `check`.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use akimbo_core::audit::{Audit, Reference, Settings, Surface};
use akimbo_core::contact::{ContactRun, Performance, Poser};
use akimbo_core::{Animation, Body, Correction, Result};

use crate::{Document, Job, Jobs};

/// Seconds that a drag must pause before work starts on what it has made.
const PAUSE: f64 = 0.12;
const MOST_WORKERS: usize = 4;

/// A body, and its surface once that has been needed.
pub(crate) struct MeasuredBody {
    pub body: Body,
    pub surface: OnceLock<Result<Surface>>,
}

impl MeasuredBody {
    pub fn new(body: &Body) -> Arc<Self> {
        Arc::new(Self { body: body.clone(), surface: OnceLock::new() })
    }

    pub fn surface(&self) -> Result<&Surface> {
        self.surface.get_or_init(|| Surface::new(&self.body)).as_ref().map_err(Clone::clone)
    }
}

/// The open clip, and what it does on the neutral body.
pub(super) struct ClipReference {
    pub animation: Animation,
    /// The document's animation, and whether `animation` is that one cleaned.
    source: (Animation, bool),
    neutral: Arc<MeasuredBody>,
    /// Edits make no difference to these.
    reference: Arc<OnceLock<Result<Reference>>>,
    pub contacts: Arc<OnceLock<Vec<ContactRun>>>,
}

impl ClipReference {
    pub fn new(document: &Document, cleans: bool, earlier: Option<&Self>) -> Arc<Self> {
        let kept = earlier
            .map(|clip| &clip.neutral)
            .filter(|measured| measured.body.identity() == document.neutral().identity());
        let neutral = kept.cloned().unwrap_or_else(|| MeasuredBody::new(document.neutral()));
        let own = document.animation();
        let animation = if cleans { own.cleaned() } else { own.clone() };
        let moving = earlier.filter(|clip| clip.animation.has_motion_of(&animation));
        let alike = moving.filter(|clip| clip.animation.markup().is_alike_but_for_edits(animation.markup()));
        Arc::new(Self {
            reference: alike.map(|clip| Arc::clone(&clip.reference)).unwrap_or_default(),
            contacts: moving.map(|clip| Arc::clone(&clip.contacts)).unwrap_or_default(),
            animation,
            source: (own.clone(), cleans),
            neutral,
        })
    }

    pub fn is_of(&self, document: &Document, cleans: bool) -> bool {
        std::ptr::eq(self.source.0.markup(), document.animation().markup()) && self.source.1 == cleans
    }

    fn reference(&self) -> Result<&Reference> {
        let new = || Reference::new(self.neutral.surface()?, self.animation.clone(), Settings::default());
        self.reference.get_or_init(new).as_ref().map_err(Clone::clone)
    }
}

/// One body and one clip, with the results that have come in.
pub(super) struct BodyResults {
    pub measured: Arc<MeasuredBody>,
    pub clip: Arc<ClipReference>,
    pub tailored: OnceLock<Performance>,
    live: OnceLock<Performance>,
    /// The first at `slots` with this motion, whose cloth and hair serve for all, as that level never waits.
    slots: Arc<OnceLock<Performance>>,
    /// A tailoring of the same clip with other edits, which spares solving all of it again.
    pub earlier: Option<Performance>,
    /// For drags. It is `None` for a body that cannot be posed.
    pub poser: Arc<OnceLock<Option<Mutex<Poser>>>>,
    /// By level.
    audits: [OnceLock<Result<Audit>>; 4],
}

impl BodyResults {
    pub fn new(measured: Arc<MeasuredBody>, clip: &Arc<ClipReference>) -> Arc<Self> {
        Arc::new(Self {
            measured,
            clip: Arc::clone(clip),
            tailored: OnceLock::new(),
            live: OnceLock::new(),
            slots: Arc::default(),
            earlier: None,
            poser: Arc::default(),
            audits: Default::default(),
        })
    }

    /// Those of the same body for another clip, with what still holds.
    pub fn next(&self, clip: &Arc<ClipReference>) -> Arc<Self> {
        let earlier = self.tailored.get().or(self.earlier.as_ref());
        let is_same_motion = self.clip.animation.has_motion_of(&clip.animation);
        Arc::new(Self {
            measured: Arc::clone(&self.measured),
            clip: Arc::clone(clip),
            tailored: OnceLock::new(),
            live: OnceLock::new(),
            slots: if is_same_motion { Arc::clone(&self.slots) } else { Arc::default() },
            earlier: earlier.filter(|it| it.can_take_edits_of(&clip.animation)).cloned(),
            poser: if is_same_motion { Arc::clone(&self.poser) } else { Arc::default() },
            audits: Default::default(),
        })
    }

    /// What it can play at one moment without waiting, if only edits have changed since it was tailored.
    pub fn sketch(&self, time: f32) -> Option<Performance> {
        let (earlier, animation) = (self.earlier.as_ref()?, &self.clip.animation);
        let Some(poser) = self.poser.get().and_then(Option::as_ref) else { return Some(earlier.clone()) };
        Some(earlier.sketched(&mut poser.lock().unwrap_or_else(PoisonError::into_inner), animation, time))
    }

    pub fn audit(&self, level: Correction) -> Option<&Result<Audit>> {
        self.audits[level as usize].get()
    }

    /// Blocks at `live` and `full`, unless a worker has solved it.
    pub fn performance(&self, level: Correction) -> Performance {
        let new = || Performance::new(&self.measured.body, &self.clip.animation, level);
        let tailor = || self.earlier.as_ref().map_or_else(new, |it| it.with_edits_of(&self.clip.animation));
        match level {
            Correction::Full => self.tailored.get_or_init(|| tailor().swung()).clone(),
            Correction::Live => self.live.get_or_init(|| new().swung()).clone(),
            Correction::Slots => new().swinging_as(self.slots.get_or_init(new)),
            Correction::Off => new(),
        }
    }

    pub fn is_ready(&self, level: Correction) -> bool {
        match level {
            Correction::Full => self.tailored.get().is_some(),
            Correction::Live => self.live.get().is_some(),
            _ => true,
        }
    }

    fn measure(&self, level: Correction) -> Result<Audit> {
        // The character's warning has said that it plays uncorrected.
        if self.measured.body.humanoid().is_none() {
            return Ok(Audit::default());
        }
        self.clip.reference()?.measure(self.measured.surface()?, &self.performance(level))
    }
}

/// The most urgent first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Task {
    Tailor,
    Live,
    Poser,
    Contacts,
    Surface,
    /// At the level of this index.
    Audit(usize),
}

#[derive(Clone)]
pub(super) struct WorkItem {
    pub task: Task,
    pub results: Arc<BodyResults>,
}

impl WorkItem {
    pub fn is_done(&self) -> bool {
        match self.task {
            Task::Tailor => self.results.is_ready(Correction::Full),
            Task::Live => self.results.is_ready(Correction::Live),
            Task::Poser => self.results.poser.get().is_some(),
            Task::Contacts => self.results.clip.contacts.get().is_some(),
            Task::Surface => self.results.measured.surface.get().is_some(),
            Task::Audit(level) => self.results.audits[level].get().is_some(),
        }
    }

    fn carry_out(&self) {
        let results = &*self.results;
        match self.task {
            Task::Tailor => drop(results.performance(Correction::Full)),
            Task::Live => drop(results.performance(Correction::Live)),
            Task::Poser => {
                results.poser.get_or_init(|| {
                    Poser::new(&results.measured.body, &results.clip.animation).map(Mutex::new)
                });
            }
            Task::Contacts => {
                results.clip.contacts.get_or_init(|| results.clip.animation.contact_runs());
            }
            Task::Surface => drop(results.measured.surface()),
            Task::Audit(level) => {
                results.audits[level].get_or_init(|| results.measure(super::LEVELS[level].0));
            }
        }
    }

    fn is(&self, other: &Self) -> bool {
        self.task == other.task && Arc::ptr_eq(&self.results, &other.results)
    }
}

/// Keeps one job at work on the latest items.
#[derive(Default)]
pub(crate) struct Workers {
    items: Vec<WorkItem>,
    /// When they were placed, in egui's seconds.
    placed: f64,
    job: Option<Job<()>>,
    /// Held by the job at work. A tailoring cannot be stopped half way, so quick edits would else pile them up.
    pub turn: Arc<Mutex<()>>,
}

impl Workers {
    pub(super) fn update(&mut self, ctx: &egui::Context, jobs: &mut Jobs, wanted: Vec<WorkItem>) {
        let (now, is_held) = ctx.input(|input| (input.time, input.pointer.any_down()));
        if wanted.is_empty() || wanted.iter().any(|item| !self.items.iter().any(|placed| placed.is(item))) {
            (self.items, self.placed, self.job) = (wanted, now, None);
        }
        if self.job.is_some() || self.items.is_empty() {
            return;
        }
        if is_held && now < self.placed + PAUSE {
            return ctx.request_repaint_after(Duration::from_secs_f64(PAUSE));
        }
        let is_check = self.items.iter().any(|item| matches!(item.task, Task::Audit(_)));
        let (items, turn) = (self.items.clone(), Arc::clone(&self.turn));
        let label = if is_check { "Checking the clip" } else { "Tailoring" };
        self.job = Some(jobs.start(label, move |progress| {
            let _turn = turn.lock().unwrap_or_else(PoisonError::into_inner);
            let (next, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
            let work = || {
                while let Some(item) =
                    items.get(next.fetch_add(1, Relaxed)).filter(|_| !progress.is_cancelled())
                {
                    item.carry_out();
                    progress.set(done.fetch_add(1, Relaxed) + 1, items.len());
                }
            };
            // One core is left to the interface.
            let spare = std::thread::available_parallelism().map_or(0, |cores| cores.get() - 1);
            std::thread::scope(|scope| {
                (1..spare.min(MOST_WORKERS)).for_each(|_| drop(scope.spawn(work)));
                work();
            });
        }));
    }

    /// Whether the user has cancelled the work, which then rests until something changes.
    pub fn is_cancelled(&self) -> bool {
        self.job.as_ref().is_some_and(Job::is_cancelled)
    }

    pub fn resume(&mut self) {
        self.job = None;
    }
}
