//! Bakes of a scene, whose actors and objects all stand in one world.

use glam::Affine3A;
use serde_json::Value;

use super::merge::{Instance, Merged};
use super::{Bake, Baked, BakedTake, Container};
use crate::contact::Performance;
use crate::formats::scene::LoadedScene;
use crate::{Body, Result};

impl Bake {
    /// One actor, as its `performance` plays it.
    pub fn actor(self, loaded: &LoadedScene, actor: usize, performance: &Performance) -> Result<Baked> {
        let name = performance.animation().clip().name();
        let take = BakedTake { name, performance, extras: &loaded.takes[actor].extras };
        self.file(performance.body(), &[take], Container::Glb)
    }

    /// One object, in its place.
    pub fn object(loaded: &LoadedScene, object: usize) -> Result<Baked> {
        let (placed, mut merged) = (&loaded.scene.objects()[object], Merged::default());
        merged.add(still(&loaded.models[object])?, &[(&placed.name, placed.placement)])?;
        merged.finish(&placed.name)
    }

    /// All of it, with each actor and object under a node of its name. `performances` are by actor. A file without
    /// meshes has no objects.
    pub fn scene(self, loaded: &LoadedScene, performances: &[Performance]) -> Result<Baked> {
        let mut merged = Merged::default();
        for (actor, performance) in loaded.scene.actors().iter().zip(performances) {
            let take =
                BakedTake { name: performance.animation().clip().name(), performance, extras: &Value::Null };
            let baked = self.file(performance.body(), &[take], Container::Glb)?;
            merged.add(baked, &[(&actor.name, Affine3A::IDENTITY)])?;
        }
        let mut models: Vec<(&Body, Vec<Instance>)> = Vec::new();
        for (object, model) in loaded.scene.objects().iter().zip(&loaded.models).filter(|_| self.meshes) {
            let instance = (object.name.as_str(), object.placement);
            match models.iter_mut().find(|(known, _)| known.identity() == model.identity()) {
                Some((_, instances)) => instances.push(instance),
                None => models.push((model, vec![instance])),
            }
        }
        models.iter().try_for_each(|(model, instances)| merged.add(still(model)?, instances))?;
        merged.finish(&loaded.name)
    }
}

fn still(model: &Body) -> Result<Baked> {
    Bake::default().file(model, &[], Container::Glb)
}
