//! Scenes: several actors and any objects in one world, tailored together.

mod contacts;
mod object;
mod tailoring;
mod world;

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use glam::{Affine3A, Quat, Vec3};

pub use self::contacts::{SceneContact, Touched};
pub use self::object::{ObjectMesh, SceneObject};
pub use self::tailoring::SceneTailoring;
use super::source::{Meaning, study_scene};
use super::tailored::TailoredFrames;
use super::{Animation, Pose};
use crate::body::Body;
use crate::{Error, Result};

/// Seconds by which loops may differ and still loop as one.
const SAME_LENGTH: f32 = 0.02;

/// Where an actor's clip has its origin.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Mark {
    /// In the world. The actor's floor is at its height.
    pub at: Vec3,
    /// Radians about +Y, from +Z.
    pub turn: f32,
}

#[derive(Debug, Clone)]
pub struct SceneActor {
    /// By which markup names it.
    pub name: String,
    pub body: Body,
    pub animation: Animation,
    /// Actors without one keep their clips' shared world.
    pub mark: Option<Mark>,
    pub direction: Direction,
}

/// What whoever stages a scene may know of an actor, beyond what its clip shows.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Direction {
    /// Hands that markup holds in the world, or to their spacing, are this far from where the source has them, in model space.
    pub work: Option<Vec3>,
    /// It sits where its clip does, at this height in model space, on the scene's first object.
    pub seat: Option<f32>,
    /// It leans back in its seat, if there is a backrest.
    pub lounges: bool,
}

/// Actors and objects in one world. Cloning is cheap.
#[derive(Debug, Clone)]
pub struct Scene(Arc<SceneData>);

#[derive(Debug)]
struct SceneData {
    actors: Vec<SceneActor>,
    objects: Vec<SceneObject>,
    /// By actor: what keeps it in the shared world.
    footwork: Vec<TailoredFrames>,
    duration: f32,
    is_loop: bool,
    /// Studied when it is first needed, and shared by every recasting.
    meaning: Arc<OnceLock<Meaning>>,
}

impl SceneActor {
    /// With no mark.
    pub fn new(name: &str, body: &Body, animation: &Animation) -> Self {
        let (mark, direction) = Default::default();
        Self { name: name.to_owned(), body: body.clone(), animation: animation.clone(), mark, direction }
    }
}

impl Mark {
    pub fn placement(self) -> Affine3A {
        Affine3A::from_rotation_translation(Quat::from_rotation_y(self.turn), self.at)
    }
}

impl Scene {
    pub const MOST_ACTORS: usize = 4;
    pub const MOST_OBJECTS: usize = 256;
    /// Metres from the origin. Further off, single precision is too coarse for contact.
    pub const FURTHEST: f32 = 1000.0;
    /// The name by which markup calls the other of two actors.
    pub const PARTNER: &str = "partner";

    pub fn new(actors: Vec<SceneActor>, objects: Vec<SceneObject>) -> Result<Self> {
        Self::meaning_as(actors, objects, Arc::default())
    }

    /// The same scene with another body of its character for one actor. What has been read of its clips is kept.
    pub fn recast(&self, actor: usize, body: &Body) -> Result<Self> {
        let mut actors = self.0.actors.clone();
        actors[actor].body = body.clone();
        Self::meaning_as(actors, self.0.objects.clone(), Arc::clone(&self.0.meaning))
    }

    fn meaning_as(
        actors: Vec<SceneActor>,
        objects: Vec<SceneObject>,
        meaning: Arc<OnceLock<Meaning>>,
    ) -> Result<Self> {
        validate(&actors, &objects)?;
        let duration = actors.iter().map(|actor| actor.animation.duration()).fold(0.0, f32::max);
        let is_loop = actors.iter().all(|actor| {
            actor.animation.markup().looped && duration - actor.animation.duration() < SAME_LENGTH
        });
        let footwork = (0..actors.len()).map(|actor| world::footwork(&actors, actor, duration)).collect();
        Ok(Self(Arc::new(SceneData { actors, objects, footwork, duration, is_loop, meaning })))
    }

    pub fn actors(&self) -> &[SceneActor] {
        &self.0.actors
    }

    pub fn objects(&self) -> &[SceneObject] {
        &self.0.objects
    }

    /// Where they are at a time.
    pub(super) fn objects_at(&self, time: f32) -> Cow<'_, [SceneObject]> {
        let mut objects = Cow::Borrowed(self.objects());
        if objects.iter().any(|object| !object.path.is_empty()) {
            objects.to_mut().iter_mut().for_each(|object| object.go_to(time / self.duration()));
        }
        objects
    }

    /// Seconds: that of its longest clip. A shorter one repeats if it is a loop, and else holds its last pose.
    pub fn duration(&self) -> f32 {
        self.0.duration
    }

    /// Whether all its clips are loops of one length.
    pub fn is_loop(&self) -> bool {
        self.0.is_loop
    }

    /// From the model space of an actor's frames to the world.
    pub fn placement(&self, actor: usize) -> Affine3A {
        self.0.actors[actor].mark.map_or(Affine3A::IDENTITY, Mark::placement)
    }

    /// The actor whom another's markup calls by this name.
    pub fn find_partner(&self, actor: usize, name: &str) -> Option<usize> {
        let mut others = (0..self.0.actors.len()).filter(|&other| other != actor);
        others.find(|&other| {
            self.0.actors[other].name == name || name == Self::PARTNER && self.0.actors.len() == 2
        })
    }

    /// Like [`Animation::sample`], for one actor in the shared world, with no regard to the others.
    pub fn sample(&self, actor: usize, time: f32, pose: &mut Pose) {
        let time = self.within(time);
        self.0.actors[actor].animation.sample(time, pose);
        *pose.tailored.to_mut() = self.footwork(actor).at(time).unwrap_or_default();
    }

    pub(super) fn meaning(&self) -> &Meaning {
        self.0.meaning.get_or_init(|| study_scene(self))
    }

    /// Metres of the world for each of an actor's source body.
    pub(super) fn source_scale(&self, actor: usize) -> f32 {
        world::source_scale(&self.0.actors, actor).unwrap_or(1.0)
    }

    pub(super) fn footwork(&self, actor: usize) -> &TailoredFrames {
        &self.0.footwork[actor]
    }

    #[inline]
    pub(super) fn within(&self, time: f32) -> f32 {
        super::animation::within(time, self.0.duration, self.0.is_loop)
    }

    /// The same for clones, and different for all others while this one lives.
    pub fn identity(&self) -> usize {
        Arc::as_ptr(&self.0) as usize
    }
}

fn validate(actors: &[SceneActor], objects: &[SceneObject]) -> Result<()> {
    if actors.is_empty() {
        return Err(Error::new("the scene has no actor", "add one"));
    }
    for (count, most, noun) in
        [(actors.len(), Scene::MOST_ACTORS, "actors"), (objects.len(), Scene::MOST_OBJECTS, "objects")]
    {
        if count > most {
            return Err(Error::over_limit(
                format!("{count} {noun} are over the limit of {most}"),
                "split the scene",
            ));
        }
    }
    let marks = actors.iter().map(|actor| (&actor.name, actor.mark.unwrap_or_default().placement()));
    let all: Vec<_> = marks.chain(objects.iter().map(|object| (&object.name, object.placement))).collect();
    for (index, (name, placement)) in all.iter().enumerate() {
        if all[..index].iter().any(|(other, _)| other == name) {
            return Err(Error::new(format!("two in the scene are named `{name}`"), "give each its own name"));
        }
        if !placement.is_finite() || placement.translation.length() > Scene::FURTHEST {
            let cause = format!("`{name}` is not within {} m of the scene's origin", Scene::FURTHEST);
            return Err(Error::new(cause, "give its place in metres"));
        }
    }
    if let Some(actor) = actors.iter().find(|actor| !actor.body.character().is(actor.animation.character())) {
        let cause = format!("the body and the animation of `{}` are not of one character", actor.name);
        return Err(Error::new(cause, "make both from the same one"));
    }
    objects.iter().try_for_each(SceneObject::validate)
}
