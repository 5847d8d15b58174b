//! A scene fitted to its bodies.

use std::sync::Arc;

use super::Scene;
use crate::contact::Pose;
use crate::contact::tailored::TailoredFrames;

/// The `full` correction of every actor of one [`Scene`]. Cloning is cheap.
#[derive(Debug, Clone)]
pub struct SceneTailoring {
    scene: Scene,
    actors: Arc<[TailoredFrames]>,
}

impl Scene {
    /// Solves all actors together. It blocks, and the same input always gives the same result on one machine.
    pub fn tailor(&self) -> SceneTailoring {
        self.tailor_in_rounds(None)
    }

    /// The same, which hands over its first `coarse` round on the way: stances are solved there, and arms only placed.
    pub(in crate::contact) fn tailor_in_rounds(
        &self,
        coarse: Option<&dyn Fn(SceneTailoring)>,
    ) -> SceneTailoring {
        let tailoring =
            |actors: Vec<TailoredFrames>| SceneTailoring { scene: self.clone(), actors: actors.into() };
        let coarse = coarse.map(|take| move |actors| take(tailoring(actors)));
        tailoring(crate::contact::tailor::scene(self, coarse.as_ref().map(|it| it as _)))
    }
}

impl SceneTailoring {
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// Like [`Scene::sample`]. `share` fades it in over `slots`, from 0 to 1. It never allocates.
    pub fn sample(&self, actor: usize, time: f32, share: f32, pose: &mut Pose) {
        self.scene.sample(actor, time, pose);
        self.actors[actor].lay_over(self.scene.within(time), share, pose);
    }

    pub(in crate::contact) fn into_frames(self) -> Arc<[TailoredFrames]> {
        self.actors
    }

    pub(in crate::contact) fn of(&self, actor: usize) -> &TailoredFrames {
        &self.actors[actor]
    }
}
