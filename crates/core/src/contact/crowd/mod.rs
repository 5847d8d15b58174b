//! Many bodies of one character, solved eight at a time and on several threads.

/// `map` over an array of eight references, written out so that the compiler sees what the results have in common
/// and checks their bounds once.
macro_rules! each_lane {
    ($items:expr, |$item:ident| $value:expr) => {
        each_lane!($items, |$item| $value, a b c d e f g h)
    };
    ($items:expr, |$item:ident| $value:expr, $($lane:ident)*) => {{
        let [$($lane),*] = $items;
        [$({ let $item = $lane; $value }),*]
    }};
}

mod batch;
mod joints;

use std::sync::{Arc, Mutex, PoisonError};

use batch::Batch;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::{Frame, Live, Pose};
use crate::body::{Body, Character};
use crate::rig::lanes::LANES;

/// One member of a [`Crowd`].
pub trait Actor {
    /// Its body.
    fn body(&self) -> &Body;

    /// Writes this frame's pose. Both poses arrive holding another's; `spare` is there to blend with.
    fn animate(&mut self, pose: &mut Pose, spare: &mut Pose);

    /// Its state for `live`, and the seconds since it was last solved, if it is to be corrected so.
    fn live(&mut self) -> Option<(&mut Live, f32)> {
        None
    }

    /// Takes what it needs from the solved frame, which will then be used for another.
    fn receive(&mut self, pose: &Pose, frame: &mut Frame);
}

/// The room to solve many bodies of one character. It gives what [`Frame::solve`] gives, but puts one body in
/// each SIMD lane, which is quicker from about five bodies up.
#[derive(Debug, Clone)]
pub struct Crowd {
    own: Batch,
    /// One for each other thread that has been used. That thread makes it, so that its buffers share no cache line
    /// with another's.
    others: Vec<Option<Batch>>,
    /// Those threads. Starting them anew would take a tenth of a frame of a thousand.
    pool: Option<Arc<ThreadPool>>,
}

impl Crowd {
    /// Room for any number of bodies.
    pub fn new(character: &Character) -> Self {
        Self { own: Batch::new(character), others: Vec::new(), pool: None }
    }

    /// Animates and solves each actor, in order, on this thread and with no allocation. For a job system of
    /// your own, keep one crowd a thread and give each a part of the actors.
    pub fn solve(&mut self, actors: &mut [impl Actor]) {
        solve_all(&mut self.own, actors);
    }

    /// The same in any order, on this thread and `threads - 1` others, which it waits for. They start at the first
    /// call, sleep between calls, and end when the crowd is dropped.
    pub fn solve_on_threads(&mut self, actors: &mut [impl Actor + Send], threads: usize) {
        /// The fewest actors that are worth a thread.
        const FEWEST: usize = 5 * LANES;
        /// Other threads leave the last few to this one, and so have ended by the time that it would wait for them.
        const LAST: usize = 2 * LANES;
        let helpers = threads.min(actors.len().div_ceil(FEWEST)).saturating_sub(1);
        if self.others.len() < helpers {
            self.others.resize_with(helpers, || None);
            let pool =
                ThreadPoolBuilder::new().num_threads(helpers).thread_name(|_| "akimbo-crowd".to_owned());
            self.pool = pool.build().ok().map(Arc::new);
        }
        // If the system has no thread to give, this one does the work.
        let Some(pool) = self.pool.as_ref().filter(|_| helpers > 0) else {
            return solve_all(&mut self.own, actors);
        };
        let left = Mutex::new(actors);
        // Shares shrink as the work runs out, so that threads seldom meet at the lock and still finish together.
        // Helpers take from the end, so that most actors stay in one core's cache from frame to frame.
        let next = |is_helper: bool| {
            let mut left = left.lock().unwrap_or_else(PoisonError::into_inner);
            let (all, free) = (left.len(), left.len().saturating_sub(if is_helper { LAST } else { 0 }));
            let count = free.div_ceil(3 * (helpers + 1)).next_multiple_of(LANES).min(all);
            let share =
                if is_helper { left.split_off_mut(all - count..) } else { left.split_off_mut(..count) };
            share.filter(|share| !share.is_empty())
        };
        let work = |batch: &mut Batch, is_helper: bool| {
            std::iter::from_fn(|| next(is_helper)).for_each(|share| solve_all(batch, share));
        };
        let character = self.own.character.clone();
        pool.in_place_scope(|scope| {
            for batch in &mut self.others[..helpers] {
                scope.spawn(|_| work(batch.get_or_insert_with(|| Batch::new(&character)), true));
            }
            work(&mut self.own, false);
        });
    }
}

fn solve_all(batch: &mut Batch, actors: &mut [impl Actor]) {
    for start in (0..actors.len()).step_by(LANES) {
        let end = actors.len().min(start + LANES);
        let (now, later) = actors[start..].split_at_mut(end - start);
        for (lane, actor) in now.iter_mut().enumerate() {
            // A crowd's bodies are seldom in the cache. Each takes two steps to fetch, which sampling hides.
            actor.body().prefetch_bones();
            later.get(lane).inspect(|later| later.body().prefetch());
            actor.animate(&mut batch.poses[lane], &mut batch.spare);
            actor.body().prefetch_slots(batch.poses[lane].slots());
            actor.live().inspect(|(live, _)| live.prefetch());
        }
        // Spare lanes repeat the last actor.
        let bodies = std::array::from_fn(|lane| now[lane.min(now.len() - 1)].body());
        batch.solve(bodies, now.len());
        for ((actor, pose), frame) in now.iter_mut().zip(&*batch.poses).zip(&mut *batch.frames) {
            frame.constrain(actor.body());
            if let Some((live, seconds)) = actor.live() {
                live.correct(frame, pose, seconds);
            }
            actor.receive(pose, frame);
        }
    }
}
