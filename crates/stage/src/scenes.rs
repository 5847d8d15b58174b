//! The scenes that Sims play in. Each is made once, so that its tailoring is found again.

use std::f32::consts::PI;
use std::sync::Arc;

use akimbo_core::QuickMap;
use akimbo_core::contact::{Mark, Scene, SceneActor};
use glam::Vec3;

use super::act_library::Act;
use super::measured_body::MeasuredBody;

/// More than a houseful has in a day.
const MOST: usize = 512;

/// One Sim's part in a scene.
#[derive(Clone)]
pub(super) struct Part {
    pub scene: Scene,
    pub actor: usize,
}

/// The addresses of a body and an act. A scene keeps the first alive, and the library the second.
type Player = (usize, usize);

#[derive(Default)]
pub(super) struct Scenes(QuickMap<[Player; 2], Option<Scene>>);

impl Scenes {
    /// The first one's part in an act for two, who face each other from this far `apart`.
    pub fn for_two(
        &mut self,
        both: [(&MeasuredBody, &Arc<Act>); 2],
        is_first: bool,
        apart: f32,
    ) -> Option<Part> {
        let both = if is_first { both } else { [both[1], both[0]] };
        if self.0.len() > MOST {
            self.0.clear();
        }
        let key = both.map(|(measured, act)| (measured.body.identity(), Arc::as_ptr(act) as usize));
        let scene = self.0.entry(key).or_insert_with(|| {
            let marks = [("a", Mark::default()), ("b", Mark { at: Vec3::Z * apart, turn: PI })];
            let actors = both.into_iter().zip(marks).map(|((measured, act), (name, mark))| SceneActor {
                mark: Some(mark),
                ..SceneActor::new(name, &measured.body, &act.animation)
            });
            Scene::new(actors.collect(), Vec::new()).ok()
        });
        Some(Part { scene: scene.clone()?, actor: usize::from(!is_first) })
    }
}
