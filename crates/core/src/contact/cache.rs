//! Tailoring at run time: solved on workers, kept within a budget, and faded in over `slots`.

use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::{Animation, Pose, Tailoring, tailor};
use crate::QuickMap;
use crate::body::Body;

/// Plays `full` without ever waiting for it: a body plays an animation at `slots` until a worker has
/// tailored the pair, and then fades over.
#[derive(Debug)]
pub struct TailoringCache {
    entries: QuickMap<(usize, usize), Entry>,
    spawner: Spawner,
    budget: usize,
    bytes: usize,
    tick: u64,
}

type Task = Box<dyn FnOnce() + Send>;

/// Hands a task to whatever runs them.
struct Spawner(Box<dyn Fn(Task) + Send + Sync>);

impl std::fmt::Debug for Spawner {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Spawner")
    }
}

#[derive(Debug)]
struct Entry {
    /// Dropping it withdraws the job, unless a worker has begun.
    job: Arc<Job>,
    bytes: usize,
    asked: u64,
    /// The tick in which it was last sampled.
    played: Option<u64>,
    share: f32,
}

/// It holds the body and the animation, whose addresses are the entry's key.
#[derive(Debug)]
struct Job {
    body: Body,
    animation: Animation,
    result: OnceLock<Tailoring>,
}

impl TailoringCache {
    /// Seconds over which a tailoring that arrives in mid-play takes over.
    pub const FADE: f32 = 0.4;

    /// Starts `workers` threads, at least one, which end when the cache is dropped. `budget` is the bytes of
    /// results that it may keep: about 4.3 kB for a second of animation on one body.
    pub fn new(workers: usize, budget: usize) -> Self {
        let (jobs, queue) = channel();
        let queue = Arc::new(Mutex::new(queue));
        for _ in 0..workers.max(1) {
            let queue = Arc::clone(&queue);
            // Where no thread can be had, everything plays at `slots`.
            drop(std::thread::Builder::new().name("akimbo-tailor".into()).spawn(move || work(&queue)));
        }
        Self::with_spawner(budget, move |task| drop(jobs.send(task)))
    }

    /// A cache that starts no thread. It hands each piece of work to `spawn`, for the caller's own job system to
    /// run once, on any thread. Work that is never run leaves its pair at `slots`.
    pub fn with_spawner(
        budget: usize,
        spawn: impl Fn(Box<dyn FnOnce() + Send>) + Send + Sync + 'static,
    ) -> Self {
        Self { entries: QuickMap::default(), spawner: Spawner(Box::new(spawn)), budget, bytes: 0, tick: 0 }
    }

    /// Call it once a frame, with the seconds since the last call.
    pub fn advance(&mut self, seconds: f32) {
        for entry in self.entries.values_mut().filter(|entry| entry.job.result.get().is_some()) {
            let is_playing = entry.played == Some(self.tick);
            entry.share =
                if is_playing { (entry.share + seconds.max(0.0) / Self::FADE).min(1.0) } else { 1.0 };
        }
        self.tick += 1;
    }

    /// Asks for a pair ahead of need, and says whether it would now play at `full`.
    pub fn prepare(&mut self, body: &Body, animation: &Animation) -> bool {
        self.entry(body, animation).is_some_and(|entry| entry.share == 1.0)
    }

    /// Like [`Animation::sample`], with as much tailoring for `body` as there is yet. Only the first call for
    /// a pair allocates.
    pub fn sample(&mut self, body: &Body, animation: &Animation, time: f32, pose: &mut Pose) {
        self.sample_partly(body, animation, time, 1.0, pose);
    }

    /// The same with only a `share` of that tailoring, from 0 to 1.
    pub fn sample_partly(
        &mut self,
        body: &Body,
        animation: &Animation,
        time: f32,
        share: f32,
        pose: &mut Pose,
    ) {
        animation.sample(time, pose);
        let tick = self.tick;
        if let Some(entry) = self.entry(body, animation) {
            entry.played = Some(tick);
            if let Some(tailoring) = entry.job.result.get() {
                tailoring.lay_over(time, crate::rig::smoothstep(0.0, 1.0, entry.share * share), pose);
            }
        }
    }

    /// The bytes of the budget in use, counting results that are still to come.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    fn entry(&mut self, body: &Body, animation: &Animation) -> Option<&mut Entry> {
        let key = (body.identity(), animation.identity());
        if !self.entries.contains_key(&key) {
            assert!(
                body.character().is(animation.character()),
                "the body and the animation are not of one character"
            );
            let bytes = size_of::<Entry>() + size_of::<Job>() + Tailoring::bytes_for(animation);
            self.make_room(bytes)?;
            let job =
                Arc::new(Job { body: body.clone(), animation: animation.clone(), result: OnceLock::new() });
            let wanted = Arc::downgrade(&job);
            (self.spawner.0)(Box::new(move || {
                if let Some(job) = wanted.upgrade() {
                    job.result.get_or_init(|| tailor(&job.body, &job.animation));
                }
            }));
            self.entries.insert(key, Entry { job, bytes, asked: self.tick, played: None, share: 0.0 });
            self.bytes += bytes;
        }
        let entry = self.entries.get_mut(&key)?;
        entry.asked = self.tick;
        Some(entry)
    }

    /// Drops nothing unless that frees enough.
    fn make_room(&mut self, bytes: usize) -> Option<()> {
        let tick = self.tick;
        let is_idle = |entry: &&Entry| entry.asked + 1 < tick;
        let excess = (self.bytes + bytes).saturating_sub(self.budget);
        if excess > 0
            && self.entries.values().filter(is_idle).map(|entry| entry.bytes).sum::<usize>() < excess
        {
            return None;
        }
        while self.bytes + bytes > self.budget {
            let oldest = *self.entries.iter().min_by_key(|(_, entry)| entry.asked)?.0;
            self.bytes -= self.entries.remove(&oldest)?.bytes;
        }
        Some(())
    }
}

fn work(queue: &Mutex<Receiver<Task>>) {
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).recv().ok();
    std::iter::from_fn(next).for_each(|task| task());
}
