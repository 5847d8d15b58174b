//! The actors of a scene as they play it, with its objects.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use akimbo_core::body::Body;
use akimbo_core::contact::{Performance, SceneObject};
use akimbo_core::formats::scene::LoadedScene;
use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};

use super::playback::{Playback, Pose, ShapedBody};
use crate::{Bounds, Figure};

/// Linear. They multiply the colours of the first, second, third and fourth of actors who would look alike.
const TINTS: [Vec3; 4] =
    [Vec3::ONE, Vec3::new(0.36, 0.3, 0.3), Vec3::new(0.45, 0.7, 1.25), Vec3::new(0.55, 0.95, 0.5)];
/// Metres from their middle within which actors stand on one spot, and make no line.
const TOGETHER: f32 = 0.02;

/// Cloning is cheap.
#[derive(Clone)]
pub struct Ensemble {
    pub actors: Vec<Playback>,
    objects: Arc<[(Arc<ShapedBody>, Affine3A)]>,
}

impl From<&Playback> for Ensemble {
    fn from(lone: &Playback) -> Self {
        Self { actors: vec![lone.clone()], objects: Arc::default() }
    }
}

impl Ensemble {
    /// `performances` has one for each actor.
    pub fn new(loaded: &LoadedScene, performances: Vec<Performance>) -> Self {
        let bodies: Vec<&Body> = performances.iter().map(Performance::body).collect();
        let playback = |(index, performance): (usize, &Performance)| {
            let twins = bodies[..index].iter().filter(|other| look_alike(other, bodies[index])).count();
            let shaped = ShapedBody::tinted(bodies[index].clone(), TINTS[twins % TINTS.len()]);
            Playback { shaped, performance: performance.clone().swung() }
        };
        let actors = performances.iter().enumerate().map(playback).collect();
        let mut shaped = HashMap::new();
        let object = |(model, object): (&Body, &SceneObject)| {
            let shaped = shaped.entry(model.identity()).or_insert_with(|| ShapedBody::new(model.clone()));
            (Arc::clone(shaped), object.placement)
        };
        Self { actors, objects: loaded.models.iter().zip(loaded.scene.objects()).map(object).collect() }
    }

    /// The same bodies and objects, at another level of correction.
    pub fn performing(&self, performances: Vec<Performance>) -> Self {
        let playback = |(own, performance): (&Playback, Performance)| Playback {
            performance: performance.swung(),
            ..own.clone()
        };
        let actors = self.actors.iter().zip(performances).map(playback).collect();
        Self { actors, objects: Arc::clone(&self.objects) }
    }

    /// Radians from its front at which it is first seen. A seat shows under a lone actor only from aside.
    pub fn usual_angle(&self) -> f32 {
        if self.actors.len() == 1 { 0.9 } else { 0.0 }
    }

    /// Those of the makers of its characters and models, each once.
    pub fn credits(&self) -> Vec<String> {
        let all = self
            .actors
            .iter()
            .map(|actor| &actor.shaped)
            .chain(self.objects.iter().map(|(shaped, _)| shaped));
        let credits = all.filter_map(|shaped| shaped.body.character().data().credit.clone());
        credits.collect::<BTreeSet<_>>().into_iter().collect()
    }

    pub fn poses(&self, time: f32) -> Vec<Pose> {
        self.actors.iter().map(|actor| actor.pose(time)).collect()
    }

    /// All that is drawn of it in these poses.
    pub fn figures<'a>(&'a self, poses: &'a [Pose]) -> Vec<Figure<'a>> {
        let object = |(shaped, placement): &'a (Arc<ShapedBody>, _)| Figure {
            placement: *placement,
            ..Figure::at_rest(&shaped.model)
        };
        poses.iter().map(Pose::figure).chain(self.objects.iter().map(object)).collect()
    }

    /// The corners of each object's box, as far as that is over the floor and within `reach`.
    pub(super) fn outline_of_objects(&self, reach: Bounds) -> Vec<Vec3> {
        let within = |(shaped, placement): &(Arc<ShapedBody>, Affine3A)| {
            let own = Bounds::around(shaped.model.meshes().iter().flat_map(|mesh| &mesh.positions).copied());
            let whole = (!own.is_empty()).then(|| own.transformed(*placement))?;
            let part = Bounds { min: whole.min.max(reach.min.with_y(0.0)), max: whole.max.min(reach.max) };
            (!part.is_empty()).then(|| part.corners())
        };
        self.objects.iter().filter_map(within).flatten().collect()
    }
}

fn look_alike(one: &Body, other: &Body) -> bool {
    one.character().data().name == other.character().data().name && one.shape().colors == other.shape().colors
}

/// The mean of their hips.
pub(super) fn middle(poses: &[Pose]) -> Vec3 {
    poses.iter().map(Pose::middle).sum::<Vec3>() / poses.len() as f32
}

/// The level direction from which actors at these moments are seen best: square to the line that they mostly make,
/// on the side that they face, or else with the first on the left. One alone is seen from where it faces.
pub(super) fn front(moments: &[Vec<Pose>]) -> Vec3 {
    let (mut doubled, mut from_first, mut facing) = (Vec2::ZERO, Vec3::ZERO, Vec3::ZERO);
    for poses in moments {
        let middle = middle(poses);
        // With its angle doubled, a direction and its opposite add up.
        let offsets = poses.iter().map(|pose| (pose.middle() - middle).xz());
        let line: Vec2 = offsets.filter(|it| it.length() > TOGETHER).map(|it| it.rotate(it)).sum();
        doubled += line.normalize_or_zero();
        from_first += (middle - poses[0].middle()).normalize_or_zero();
        facing += poses.iter().map(Pose::facing).sum::<Vec3>() / poses.len() as f32;
    }
    if doubled == Vec2::ZERO {
        return facing;
    }
    let line = Vec2::from_angle(doubled.to_angle() / 2.0);
    let front = Vec3::new(-line.y, 0.0, line.x);
    let faced = front.dot(facing) / moments.len() as f32;
    front * if faced.abs() > 0.6 { faced } else { line.dot(from_first.xz()) }.signum()
}
