//! The correction `full`, solved at once or in the background.

use crate::{Animation, Body, Error, Pose, Result, Scene};

/// Solves the `full` correction of an animation on a body. It blocks, and the same input always gives the
/// same result on one machine.
///
/// # Panics
/// If they are not of one character.
pub fn tailor(body: &Body, animation: &Animation) -> Tailoring {
    Tailoring(akimbo_core::tailor(&body.0, &animation.0))
}

/// One [`Animation`] fitted to one [`Body`]. Cloning is cheap.
#[derive(Debug, Clone)]
pub struct Tailoring(pub(crate) akimbo_core::Tailoring);

impl Tailoring {
    /// Like [`Animation::sample`], for the body that this was solved for. `share` fades it in over `slots`,
    /// from 0 to 1.
    pub fn sample(&self, time: f32, share: f32, pose: &mut Pose) {
        self.0.sample(time, share, &mut pose.0);
    }

    /// The text of a tailoring file, which a game can ship in place of the work. [`Tailoring::from_bytes`] reads it.
    ///
    /// # Errors
    /// If that is over 16 MB, which takes at least 20 minutes of animation.
    pub fn to_toml(&self) -> Result<String> {
        self.0.to_toml().map_err(Error)
    }

    /// Reads a tailoring file, which then plays bit for bit as it was solved. `name` is for messages.
    ///
    /// # Errors
    /// If the file is damaged or of a later format, or was solved for another body, outfit, clip or markup.
    pub fn from_bytes(name: &str, bytes: &[u8], body: &Body, animation: &Animation) -> Result<Self> {
        akimbo_core::Tailoring::from_bytes(name, bytes, &body.0, &animation.0).map(Self).map_err(Error)
    }
}

/// Plays `full` without ever waiting for it: a body plays an animation at `slots` until a worker has
/// tailored the pair, and then fades over.
///
/// When the budget is spent, the pairs that were played longest ago make way. A pair that is playing never
/// does, so a newcomer that finds no room stays at `slots`.
#[derive(Debug)]
pub struct TailoringCache(pub(crate) akimbo_core::TailoringCache);

impl TailoringCache {
    /// Starts `workers` threads, at least one, which end when the cache is dropped. `budget` is the bytes of
    /// results that it may keep: about 4.3 kB for a second of animation on one body.
    pub fn new(workers: usize, budget: usize) -> Self {
        Self(akimbo_core::TailoringCache::new(workers, budget))
    }

    /// A cache that starts no thread. It hands each piece of work to `spawn`, for the caller's own job system to
    /// run once, on any thread. Work that is never run leaves its pair at `slots`.
    pub fn with_spawner(
        budget: usize,
        spawn: impl Fn(Box<dyn FnOnce() + Send>) + Send + Sync + 'static,
    ) -> Self {
        Self(akimbo_core::TailoringCache::with_spawner(budget, spawn))
    }

    /// Call it once a frame, with the seconds since the last call.
    pub fn advance(&mut self, seconds: f32) {
        self.0.advance(seconds);
    }

    /// Asks for a pair ahead of need, and says whether it would now play at `full`.
    ///
    /// # Panics
    /// If they are not of one character.
    pub fn prepare(&mut self, body: &Body, animation: &Animation) -> bool {
        self.0.prepare(&body.0, &animation.0)
    }

    /// Like [`Animation::sample`], with as much tailoring for `body` as there is yet. Only the first call for
    /// a pair allocates.
    ///
    /// # Panics
    /// If the body, the animation and the pose are not of one character.
    pub fn sample(&mut self, body: &Body, animation: &Animation, time: f32, pose: &mut Pose) {
        self.0.sample(&body.0, &animation.0, time, &mut pose.0);
    }

    /// The same with only a `share` of that tailoring, from 0 to 1, as a [`Grant`](crate::Grant) gives it. At 0 it asks
    /// for none.
    ///
    /// # Panics
    /// If the body, the animation and the pose are not of one character.
    pub fn sample_partly(
        &mut self,
        body: &Body,
        animation: &Animation,
        time: f32,
        share: f32,
        pose: &mut Pose,
    ) {
        self.0.sample_partly(&body.0, &animation.0, time, share, &mut pose.0);
    }

    /// Asks for a scene ahead of need, and says whether it would now play at `full`.
    pub fn prepare_scene(&mut self, scene: &Scene) -> bool {
        self.0.prepare_scene(&scene.0)
    }

    /// Like [`Scene::sample`], with as much tailoring as there is yet. The solver's first coarse round plays
    /// until the rest fades in. Only the first call for a scene allocates.
    ///
    /// # Panics
    /// If there is no such actor, or the pose is not of its character.
    pub fn sample_scene(&mut self, scene: &Scene, actor: usize, time: f32, pose: &mut Pose) {
        self.0.sample_scene(&scene.0, actor, time, &mut pose.0);
    }

    /// The bytes of the budget in use, counting results that are still to come.
    pub fn bytes(&self) -> usize {
        self.0.bytes()
    }
}
