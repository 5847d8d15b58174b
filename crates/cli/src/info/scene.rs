//! What `info` finds in a scene. These types are its JSON, so a field may be added but never renamed.

use akimbo_core::contact::{SceneContact, SceneObject, Touched, tidy};
use akimbo_core::formats::scene::{LoadedScene, ObjectEntry, SceneFile};
use glam::Vec3;
use serde::Serialize;

use super::report::TakeReport;

#[derive(Serialize)]
pub(super) struct SceneReport {
    pub seconds: f32,
    #[serde(rename = "loop")]
    pub looped: bool,
    pub actors: Vec<Actor>,
    pub objects: Vec<Object>,
    pub contacts: Vec<Contact>,
}

#[derive(Serialize)]
pub(super) struct Actor {
    pub name: String,
    pub clip: String,
    pub take: TakeReport,
    pub character: String,
    pub body: String,
    pub wear: Vec<String>,
    pub at: Option<[f32; 3]>,
    pub turn: Option<f32>,
}

#[derive(Serialize)]
pub(super) struct Object {
    pub name: String,
    pub model: String,
    pub at: [f32; 3],
    pub turn: f32,
    pub scale: f32,
    /// Metres along the model's own axes, as it is scaled.
    pub size: [f32; 3],
    pub triangles: usize,
}

#[derive(Serialize)]
pub(super) struct Contact {
    pub actor: String,
    pub by: String,
    /// An actor's name, or an object's.
    pub on: String,
    /// Of an actor.
    pub part: Option<String>,
    pub from: f32,
    pub to: f32,
}

impl SceneReport {
    pub fn new(file: &SceneFile, loaded: &LoadedScene) -> Self {
        let scene = &loaded.scene;
        let actors =
            file.actors.iter().zip(scene.actors()).zip(&loaded.takes).map(|((entry, actor), take)| Actor {
                name: entry.name.clone(),
                clip: entry.clip.clone(),
                take: TakeReport::of_clip(&take.clip, actor.animation.source_kind(), take.markup.as_ref()),
                character: entry.character.clone(),
                body: entry.body.clone(),
                wear: entry.wear.clone(),
                at: entry.at.map(Vec3::into),
                turn: entry.turn,
            });
        let contact = |SceneContact { actor, by, on, from, to }| {
            let (on, part) = match on {
                Touched::Actor(other, part) => {
                    (scene.actors()[other].name.clone(), Some(SceneContact::name_of(part)))
                }
                Touched::Object(object) => (scene.objects()[object].name.clone(), None),
            };
            let actor = scene.actors()[actor].name.clone();
            Contact { actor, by: SceneContact::name_of(by), on, part, from: tidy(from), to: tidy(to) }
        };
        Self {
            seconds: scene.duration(),
            looped: scene.is_loop(),
            actors: actors.collect(),
            objects: file.objects.iter().zip(scene.objects()).map(Object::new).collect(),
            contacts: scene.contacts().into_iter().map(contact).collect(),
        }
    }
}

impl Object {
    fn new((entry, object): (&ObjectEntry, &SceneObject)) -> Self {
        let corners = || object.mesh.triangles().as_flattened().iter().copied();
        let size =
            corners().reduce(Vec3::max).zip(corners().reduce(Vec3::min)).map(|(most, least)| most - least);
        Self {
            name: entry.name.clone(),
            model: entry.model.clone(),
            at: entry.at.into(),
            turn: entry.turn,
            scale: entry.scale,
            size: ((size.unwrap_or_default() * entry.scale * 1000.0).round() / 1000.0).into(),
            triangles: object.mesh.triangles().len(),
        }
    }
}
