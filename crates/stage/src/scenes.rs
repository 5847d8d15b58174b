//! The scenes that Sims play in. Each is made once, so that its tailoring is found again wherever the same things stand so.

use std::f32::consts::PI;
use std::sync::Arc;

use akimbo_core::QuickMap;
use akimbo_core::contact::{Direction, Mark, Scene, SceneActor, SceneObject};
use glam::Vec3;

use super::act_library::Act;
use super::measured_body::MeasuredBody;

/// More than a houseful has in a day.
const MOST: usize = 512;
/// Places that differ by less than this many metres are the same.
const GRAIN: f32 = 0.005;

/// One Sim's part in a scene.
#[derive(Clone)]
pub(super) struct Part {
    pub scene: Scene,
    pub actor: usize,
}

pub(super) type Player<'a> = (&'a MeasuredBody, &'a Arc<Act>);

/// The addresses of bodies, acts and meshes, which a scene or the library keeps alive; and all else, in grains.
type Key = (Vec<usize>, Vec<i32>);

#[derive(Default)]
pub(super) struct Scenes(QuickMap<Key, Option<Scene>>);

impl Scenes {
    /// The first one's part in an act for two, who face each other from this far `apart`.
    pub fn for_two(&mut self, both: [Player; 2], is_first: bool, apart: f32) -> Option<Part> {
        let [first, second] = if is_first { both } else { [both[1], both[0]] };
        let key = ([addresses(first), addresses(second)].concat(), Vec::new());
        let actors = || {
            vec![
                actor("a", first, Mark::default()),
                actor("b", second, Mark { at: Vec3::Z * apart, turn: PI }),
            ]
        };
        let scene = self.find(key, || Scene::new(actors(), Vec::new()).ok())?;
        Some(Part { scene, actor: usize::from(!is_first) })
    }

    /// The part of one who stands at the origin, among these objects.
    pub fn alone(&mut self, player: Player, direction: Direction, objects: Vec<SceneObject>) -> Option<Part> {
        let Direction { work, seat, lounges } = direction;
        let places =
            objects.iter().flat_map(|object| [&object.placement].into_iter().chain(object.path.iter()));
        let numbers =
            places.flat_map(|place| place.to_cols_array()).chain(work.unwrap_or(Vec3::MAX).to_array());
        let numbers = numbers.chain([seat.unwrap_or(f32::MAX), f32::from(lounges)]);
        let meshes = objects.iter().map(|object| object.mesh.identity());
        let key = (
            meshes.chain(addresses(player)).collect(),
            numbers.map(|it| (it / GRAIN).round() as i32).collect(),
        );
        let actor = || SceneActor { direction, ..actor("sim", player, Mark::default()) };
        Some(Part { scene: self.find(key, || Scene::new(vec![actor()], objects).ok())?, actor: 0 })
    }

    #[cfg(test)]
    pub fn count(&self) -> usize {
        self.0.len()
    }

    fn find(&mut self, key: Key, make: impl FnOnce() -> Option<Scene>) -> Option<Scene> {
        if self.0.len() > MOST {
            self.0.clear();
        }
        self.0.entry(key).or_insert_with(make).clone()
    }
}

fn addresses((measured, act): Player) -> [usize; 2] {
    [measured.body.identity(), Arc::as_ptr(act) as usize]
}

/// What an act leaves inside its own body is cleared too, since a layer or a seat may have put it there.
fn actor(name: &str, (measured, act): Player, mark: Mark) -> SceneActor {
    SceneActor { mark: Some(mark), ..SceneActor::new(name, &measured.body, &act.animation.cleaned()) }
}
