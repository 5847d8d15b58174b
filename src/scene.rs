//! Several actors and any objects, tailored together.

use std::path::Path;

use akimbo_core::contact::{self, Mark, SceneActor, SceneObject};
use akimbo_core::formats::scene::SceneFile;
use glam::{Affine3A, Mat4, Vec3};

use crate::{Access, Animation, Body, Error, Pose, Result};

/// Up to four actors and any objects in one world. Actors are numbered in the order in which they were added. Cloning is
/// cheap.
///
/// # Panics
/// Every method that takes an actor's number does if there is none of it, or if a pose is not of that actor's character.
#[derive(Debug, Clone)]
pub struct Scene(pub(crate) contact::Scene);

/// Gathers a [`Scene`]. Places are metres in its world, and turns are radians about +Y.
#[derive(Debug, Clone, Default)]
pub struct SceneBuilder {
    actors: Vec<SceneActor>,
    objects: Vec<SceneObject>,
}

/// The triangles of a piece of furniture, made ready once for any number of scenes. Pieces may overlap, or be open.
/// Cloning is cheap.
#[derive(Debug, Clone)]
pub struct ObjectMesh(contact::ObjectMesh);

/// The `full` correction of every actor of one [`Scene`]. Cloning is cheap.
#[derive(Debug, Clone)]
pub struct SceneTailoring(contact::SceneTailoring);

impl ObjectMesh {
    /// Triangles that have no area, or are not finite, are left out.
    pub fn new(triangles: impl IntoIterator<Item = [[f32; 3]; 3]>) -> Self {
        Self(contact::ObjectMesh::new(triangles.into_iter().map(|corners| corners.map(Vec3::from))))
    }
}

impl SceneBuilder {
    /// One with nobody in it.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds an actor who keeps its clip's own world. All such travel at one scale, so that clips which were made
    /// together still meet. Markup calls it by `name`.
    #[must_use]
    pub fn actor(self, name: &str, body: &Body, animation: &Animation) -> Self {
        self.with_actor(name, body, animation, None)
    }

    /// Adds an actor whose clip has its origin `at` some place.
    #[must_use]
    pub fn actor_at(self, name: &str, body: &Body, animation: &Animation, at: [f32; 3], turn: f32) -> Self {
        self.with_actor(name, body, animation, Some(Mark { at: at.into(), turn }))
    }

    /// Adds an object, whose mesh has its origin `at` some place.
    #[must_use]
    pub fn object(mut self, name: &str, mesh: &ObjectMesh, at: [f32; 3], turn: f32, scale: f32) -> Self {
        let placement = Mark { at: at.into(), turn }.placement() * Affine3A::from_scale(Vec3::splat(scale));
        self.objects.push(SceneObject::new(name, &mesh.0, placement));
        self
    }

    /// # Errors
    /// If there is no actor or more than four, two have one name, a body and its animation are not of one character, a
    /// place is not within a kilometre, or a scale is not above 0.
    pub fn build(self) -> Result<Scene> {
        contact::Scene::new(self.actors, self.objects).map(Scene).map_err(Error)
    }

    fn with_actor(mut self, name: &str, body: &Body, animation: &Animation, mark: Option<Mark>) -> Self {
        self.actors.push(SceneActor { mark, ..SceneActor::new(name, &body.0, &animation.0) });
        self
    }
}

impl Scene {
    /// Reads a scene file with all that it names, or a built-in scene such as `hugging`.
    ///
    /// # Errors
    /// If any of those cannot be read, or lies where `access` does not allow.
    pub fn open(name_or_path: impl AsRef<Path>, access: &Access) -> Result<Self> {
        let loaded = SceneFile::find(name_or_path, &access.0).and_then(|file| file.load(&access.0));
        loaded.map(|loaded| Self(loaded.scene)).map_err(Error)
    }

    /// The actors' names, in their order.
    pub fn actors(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.actors().iter().map(|actor| actor.name.as_str())
    }

    /// The body on which to [solve](crate::Frame::solve) an actor's poses.
    pub fn body(&self, actor: usize) -> Body {
        Body(self.0.actors()[actor].body.clone())
    }

    /// The same scene with another body for one actor. What has been read of its clips is kept, so it is quicker to tailor.
    ///
    /// # Errors
    /// If the body is of another character.
    pub fn recast(&self, actor: usize, body: &Body) -> Result<Self> {
        self.0.recast(actor, &body.0).map(Self).map_err(Error)
    }

    /// Seconds: that of its longest clip. A shorter one repeats if it is a loop, and else holds its last pose.
    pub fn duration(&self) -> f32 {
        self.0.duration()
    }

    /// From the model space of an actor's frames to the world, as the columns of a 4×4 matrix.
    pub fn placement(&self, actor: usize) -> [[f32; 4]; 4] {
        Mat4::from(self.0.placement(actor)).to_cols_array_2d()
    }

    /// Like [`Animation::sample`], for one actor with no regard to the others.
    pub fn sample(&self, actor: usize, time: f32, pose: &mut Pose) {
        self.0.sample(actor, time, &mut pose.0);
    }

    /// Solves all actors together. It blocks, and the same input always gives the same result on one machine.
    pub fn tailor(&self) -> SceneTailoring {
        SceneTailoring(self.0.tailor())
    }
}

impl SceneTailoring {
    /// Like [`Scene::sample`]. `share` fades it in over `slots`, from 0 to 1. It never allocates.
    pub fn sample(&self, actor: usize, time: f32, share: f32, pose: &mut Pose) {
        self.0.sample(actor, time, share, &mut pose.0);
    }
}
