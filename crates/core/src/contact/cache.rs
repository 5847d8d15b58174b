//! Tailoring at run time: solved on workers, kept within a budget, and faded in over `slots`.

use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::tailored::TailoredFrames;
use super::{Animation, Pose, Scene, SceneTailoring, Tailoring, tailor};
use crate::QuickMap;
use crate::body::Body;
use crate::rig::smoothstep;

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
    /// How far each of its rounds has faded in.
    shares: [f32; 2],
}

#[derive(Debug)]
struct Job {
    work: Work,
    /// By actor: a scene's first coarse round, and the result.
    rounds: [OnceLock<Arc<[TailoredFrames]>>; 2],
}

/// It holds those whose addresses are its entry's key.
#[derive(Debug)]
enum Work {
    Alone(Body, Animation),
    Scene(Scene),
}

impl Job {
    fn run(&self) {
        self.rounds[1].get_or_init(|| match &self.work {
            Work::Alone(body, animation) => [tailor(body, animation).frames].into(),
            Work::Scene(scene) => {
                let take = |coarse: SceneTailoring| drop(self.rounds[0].set(coarse.into_frames()));
                scene.tailor_in_rounds(Some(&take)).into_frames()
            }
        });
    }
}

impl Entry {
    fn lay_over(&mut self, tick: u64, actor: usize, time: f32, share: f32, pose: &mut Pose) {
        self.played = Some(tick);
        let [coarse, done] = [0, 1].map(|round| {
            let frames = self.job.rounds[round].get().filter(|_| round == 1 || self.shares[1] < 1.0)?;
            Some((frames[actor].at(time)?, smoothstep(0.0, 1.0, self.shares[round] * share)))
        });
        let both = coarse.zip(done).map(|((coarse, first), (done, second))| {
            let either = first.max(second);
            (coarse.lerp(&done, second / either.max(f32::MIN_POSITIVE)), either)
        });
        both.or(done).or(coarse).inspect(|(now, share)| now.lay_over(*share, pose));
    }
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
        for Entry { job, played, shares, .. } in self.entries.values_mut() {
            let step = if *played == Some(self.tick) { seconds.max(0.0) / Self::FADE } else { 1.0 };
            for (share, _) in shares.iter_mut().zip(&job.rounds).filter(|(_, round)| round.get().is_some()) {
                *share = (*share + step).min(1.0);
            }
        }
        self.tick += 1;
    }

    /// Asks for a pair ahead of need, and says whether it would now play at `full`.
    pub fn prepare(&mut self, body: &Body, animation: &Animation) -> bool {
        self.entry(body, animation).is_some_and(|entry| entry.shares[1] == 1.0)
    }

    /// Like [`Animation::sample`], with as much tailoring for `body` as there is yet. Only the first call for
    /// a pair allocates.
    pub fn sample(&mut self, body: &Body, animation: &Animation, time: f32, pose: &mut Pose) {
        self.sample_partly(body, animation, time, 1.0, pose);
    }

    /// The same with only a `share` of that tailoring, from 0 to 1. At 0 it asks for none.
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
        if share > 0.0
            && let Some(entry) = self.entry(body, animation)
        {
            entry.lay_over(tick, 0, animation.within(time), share, pose);
        }
    }

    /// Asks for a scene ahead of need, and says whether it would now play at `full`.
    pub fn prepare_scene(&mut self, scene: &Scene) -> bool {
        self.scene_entry(scene).is_some_and(|entry| entry.shares[1] == 1.0)
    }

    /// Like [`Scene::sample`], with as much tailoring as there is yet: the solver's first coarse round, and then all of it.
    /// Only the first call for a scene allocates.
    pub fn sample_scene(&mut self, scene: &Scene, actor: usize, time: f32, pose: &mut Pose) {
        scene.sample(actor, time, pose);
        let tick = self.tick;
        if let Some(entry) = self.scene_entry(scene) {
            entry.lay_over(tick, actor, scene.within(time), 1.0, pose);
        }
    }

    /// The bytes of the budget in use, counting results that are still to come.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    fn entry(&mut self, body: &Body, animation: &Animation) -> Option<&mut Entry> {
        self.entry_for((body.identity(), animation.identity()), || {
            assert!(
                body.character().is(animation.character()),
                "the body and the animation are not of one character"
            );
            (Work::Alone(body.clone(), animation.clone()), Tailoring::bytes_for(animation))
        })
    }

    fn scene_entry(&mut self, scene: &Scene) -> Option<&mut Entry> {
        let bytes = || 2 * scene.actors().len() * TailoredFrames::bytes_for(scene.duration());
        self.entry_for((scene.identity(), 0), || (Work::Scene(scene.clone()), bytes()))
    }

    /// `work` gives what is to be solved and the bytes of its results, if it is new.
    fn entry_for(&mut self, key: (usize, usize), work: impl FnOnce() -> (Work, usize)) -> Option<&mut Entry> {
        if !self.entries.contains_key(&key) {
            let (work, bytes) = work();
            let bytes = size_of::<Entry>() + size_of::<Job>() + bytes;
            self.make_room(bytes)?;
            let job = Arc::new(Job { work, rounds: Default::default() });
            let wanted = Arc::downgrade(&job);
            (self.spawner.0)(Box::new(move || drop(wanted.upgrade().inspect(|job| job.run()))));
            self.entries.insert(key, Entry { job, bytes, asked: self.tick, played: None, shares: [0.0; 2] });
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
