//! The slow work on a line-up, done by workers: tailoring, and the measuring of `check`.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use akimbo_core::audit::{Audit, Reference, Settings, Surface};
use akimbo_core::contact::Performance;
use akimbo_core::{Animation, Body, Correction, Result};

use crate::{Document, Job, Jobs};

/// Seconds that a drag must pause before work starts on what it has made.
const PAUSE: f64 = 0.12;
const MOST_WORKERS: usize = 4;

/// A body, and its surface once that has been needed.
pub(super) struct Form {
    pub body: Body,
    pub surface: OnceLock<Result<Surface>>,
}

impl Form {
    pub fn new(body: &Body) -> Arc<Self> {
        Arc::new(Self { body: body.clone(), surface: OnceLock::new() })
    }

    fn surface(&self) -> Result<&Surface> {
        self.surface.get_or_init(|| Surface::new(&self.body)).as_ref().map_err(Clone::clone)
    }
}

/// The open clip, and what it does on the neutral body.
pub(super) struct Study {
    pub animation: Animation,
    /// The document's animation, and whether `animation` is that one cleaned.
    source: (Animation, bool),
    neutral: Arc<Form>,
    reference: OnceLock<Result<Reference>>,
}

impl Study {
    pub fn new(document: &Document, cleans: bool, earlier: Option<&Self>) -> Arc<Self> {
        let kept = earlier
            .map(|study| &study.neutral)
            .filter(|form| form.body.identity() == document.neutral().identity());
        let neutral = kept.cloned().unwrap_or_else(|| Form::new(document.neutral()));
        let own = document.animation();
        let animation = if cleans { own.cleaned() } else { own.clone() };
        Arc::new(Self { animation, source: (own.clone(), cleans), neutral, reference: OnceLock::new() })
    }

    pub fn is_of(&self, document: &Document, cleans: bool) -> bool {
        std::ptr::eq(self.source.0.markup(), document.animation().markup()) && self.source.1 == cleans
    }

    fn reference(&self) -> Result<&Reference> {
        let study = || Reference::new(self.neutral.surface()?, self.animation.clone(), Settings::default());
        self.reference.get_or_init(study).as_ref().map_err(Clone::clone)
    }
}

/// One body and one clip, with the results that have come in.
pub(super) struct Fitting {
    pub form: Arc<Form>,
    pub study: Arc<Study>,
    pub tailored: OnceLock<Performance>,
    /// By level.
    audits: [OnceLock<Result<Audit>>; 3],
}

impl Fitting {
    pub fn new(form: Arc<Form>, study: &Arc<Study>) -> Arc<Self> {
        Arc::new(Self {
            form,
            study: Arc::clone(study),
            tailored: OnceLock::new(),
            audits: Default::default(),
        })
    }

    pub fn audit(&self, level: Correction) -> Option<&Result<Audit>> {
        self.audits[level as usize].get()
    }

    /// Blocks at `full`, unless a worker has tailored it.
    pub fn performance(&self, level: Correction) -> Performance {
        let new = || Performance::new(&self.form.body, &self.study.animation, level);
        if level == Correction::Full { self.tailored.get_or_init(new).clone() } else { new() }
    }

    fn measure(&self, level: Correction) -> Result<Audit> {
        // The character's warning has said that it plays uncorrected.
        if self.form.body.humanoid().is_none() {
            return Ok(Audit::default());
        }
        self.study.reference()?.measure(self.form.surface()?, &self.performance(level))
    }
}

/// The most urgent first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Task {
    Tailor,
    Surface,
    /// At the level of this index.
    Audit(usize),
}

#[derive(Clone)]
pub(super) struct Order {
    pub task: Task,
    pub fitting: Arc<Fitting>,
}

impl Order {
    pub fn is_done(&self) -> bool {
        match self.task {
            Task::Tailor => self.fitting.tailored.get().is_some(),
            Task::Surface => self.fitting.form.surface.get().is_some(),
            Task::Audit(level) => self.fitting.audits[level].get().is_some(),
        }
    }

    fn carry_out(&self) {
        let fitting = &*self.fitting;
        match self.task {
            Task::Tailor => drop(fitting.performance(Correction::Full)),
            Task::Surface => drop(fitting.form.surface()),
            Task::Audit(level) => {
                fitting.audits[level].get_or_init(|| fitting.measure(super::LEVELS[level].0));
            }
        }
    }

    fn is(&self, other: &Self) -> bool {
        self.task == other.task && Arc::ptr_eq(&self.fitting, &other.fitting)
    }
}

/// Keeps one job at work on the latest orders.
#[derive(Default)]
pub(super) struct Workshop {
    orders: Vec<Order>,
    /// When they were placed, in egui's seconds.
    placed: f64,
    job: Option<Job<()>>,
    /// Held by the job at work. A tailoring cannot be stopped half way, so quick edits would else pile them up.
    pub turn: Arc<Mutex<()>>,
}

impl Workshop {
    pub fn attend(&mut self, ctx: &egui::Context, jobs: &mut Jobs, wanted: Vec<Order>) {
        let (now, is_held) = ctx.input(|input| (input.time, input.pointer.any_down()));
        if wanted.is_empty() || wanted.iter().any(|order| !self.orders.iter().any(|placed| placed.is(order)))
        {
            (self.orders, self.placed, self.job) = (wanted, now, None);
        }
        if self.job.is_some() || self.orders.is_empty() {
            return;
        }
        if is_held && now < self.placed + PAUSE {
            return ctx.request_repaint_after(Duration::from_secs_f64(PAUSE));
        }
        let is_check = self.orders.iter().any(|order| matches!(order.task, Task::Audit(_)));
        let (orders, turn) = (self.orders.clone(), Arc::clone(&self.turn));
        self.job =
            Some(jobs.start(if is_check { "Checking the clip" } else { "Tailoring" }, move |progress| {
                let _turn = turn.lock().unwrap_or_else(PoisonError::into_inner);
                let (next, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
                let work = || {
                    while let Some(order) =
                        orders.get(next.fetch_add(1, Relaxed)).filter(|_| !progress.is_cancelled())
                    {
                        order.carry_out();
                        progress.set(done.fetch_add(1, Relaxed) + 1, orders.len());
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
