//! What a scene means, read from its actors' source bodies: who holds whom, who is close, and what rests on which object.

mod closeness;
mod grasps;
mod nearby;
mod seats;

use std::cell::OnceCell;

use glam::{Affine3A, Vec3, Vec3A};

pub(in crate::contact) use self::closeness::Closeness;
pub(in crate::contact) use self::grasps::{Grasp, Held, Target};
pub(in crate::contact) use self::seats::{Sitting, find_seat};
use super::study::{Played, Posed};
use super::{Atlas, RATE};
use crate::body::{Body, Shape};
use crate::contact::hull::{ArmProbes, Hull};
use crate::contact::{Anchor, Hold, Scene, SceneActor};
use crate::motion::frame_times;
use crate::rig::JointId;

/// Actors are numbered here among those that can be tailored, and frames are the scene's, at [`RATE`].
#[derive(Debug, Default)]
pub(in crate::contact) struct Meaning {
    pub actors: Vec<Acting>,
    pub pairs: Vec<Closeness>,
}

#[derive(Debug, Default)]
pub(in crate::contact) struct Acting {
    /// Its number in the scene.
    pub actor: usize,
    /// By hand, earliest first.
    pub grasps: [Vec<Grasp>; 2],
    pub sittings: Vec<Sitting>,
    /// Empty unless it is directed to some work. By frame and hand: where the palm belongs, and how surely.
    pub work: Vec<[(Vec3A, f32); 2]>,
    pub lounges: bool,
    /// Metres of the world from the floor up to its source's shoulders, at rest.
    pub shoulders: f32,
}

/// One actor's source body in the scene's world.
struct Source<'a> {
    /// Its number in the scene.
    number: usize,
    actor: &'a SceneActor,
    played: Played<'a>,
    neutral: &'a Body,
    atlas: OnceCell<Option<Atlas>>,
    arms: [ArmProbes; 2],
    /// Those who play on one body share the hull of this number.
    hull: usize,
    /// From its model space to the world, by this `scale`.
    placement: Affine3A,
    scale: f32,
    /// The present frame, in its model space.
    time: f32,
    posed: Posed,
}

impl<'a> Source<'a> {
    fn new(scene: &'a Scene, number: usize, neutral: &'a Body, earlier: &[Self]) -> Option<Self> {
        let actor = &scene.actors()[number];
        actor.body.humanoid().and(actor.animation.contacts())?;
        let played = match &actor.animation.source().other {
            Some((body, clip)) => Played::new(body, clip)?,
            None => Played::new(neutral, actor.animation.clip())?,
        };
        let (arms, twin) = (
            played.meshes.arms(played.body)?,
            earlier.iter().find(|it| std::ptr::eq(it.played.body, played.body)),
        );
        let hull = twin.map_or(earlier.iter().map(|it| it.hull + 1).max().unwrap_or(0), |twin| twin.hull);
        let scale = scene.source_scale(number);
        Some(Self {
            atlas: OnceCell::new(),
            arms,
            hull,
            placement: scene.placement(number) * Affine3A::from_scale(Vec3::splat(scale)),
            time: 0.0,
            posed: played.at(0.0),
            number,
            actor,
            played,
            neutral,
            scale,
        })
    }

    fn pose(&mut self, time: f32) {
        self.time = self.actor.animation.within(time);
        self.posed = self.played.at(self.time);
    }

    /// In the world, as are the next two.
    fn at(&self, joint: JointId) -> Vec3A {
        self.placement.transform_point3a(self.posed.model[joint.index()].translation)
    }

    fn palm(&self, side: usize) -> Vec3A {
        let arm = &self.played.rig.arms[side];
        (self.placement * self.posed.model[arm.limb.end.index()]).transform_point3a(arm.palm)
    }

    /// Between the hip joints.
    fn seat(&self) -> Vec3A {
        self.at(self.played.rig.legs[0].upper).midpoint(self.at(self.played.rig.legs[1].upper))
    }

    /// Metres of the world: its [size](crate::rig::Humanoid::size), and the length of its arms.
    fn size(&self) -> f32 {
        self.scale * self.played.rig.size(self.played.body.skeleton())
    }

    fn arm(&self) -> f32 {
        self.scale * self.played.rig.arms[0].limb.length(self.played.body.skeleton()).max(1e-3)
    }

    fn is_guessed(&self) -> bool {
        self.actor.animation.source_kind() == super::SourceKind::StandIn
    }

    /// The weight of one kind of the markup's holds on a hand.
    fn holds(&self, side: usize, hold: Hold) -> f32 {
        let spans =
            self.actor.animation.markup().hands[side].iter().filter(|it| it.anchor == Anchor::Hold(hold));
        spans.map(|span| span.weight_at(self.time)).sum::<f32>().min(1.0)
    }

    /// See [`Acting::work`].
    fn work(&self) -> Option<[(Vec3A, f32); 2]> {
        let by = self.placement.transform_vector3a(self.actor.direction.work?.into()) / self.scale;
        Some([0, 1].map(|side| {
            (self.palm(side) + by, self.holds(side, Hold::World).max(self.holds(side, Hold::Spacing)))
        }))
    }

    /// Whether it may touch another in this frame.
    fn is_near(&self, other: &Self) -> bool {
        self.seat().distance(other.seat()) < 0.85 * (self.size() + other.size())
    }
}

pub(in crate::contact) fn study_scene(scene: &Scene) -> Meaning {
    let (actors, mut sources, mut hulls) = (scene.actors(), Vec::new(), Vec::new());
    let neutrals = vec![OnceCell::new(); actors.len()];
    for (number, character) in actors.iter().map(|actor| actor.body.character()).enumerate() {
        let first = actors.iter().position(|it| it.body.character().is(character)).unwrap_or(number);
        let neutral = neutrals[first].get_or_init(|| Body::new(character, &Shape::default()).ok());
        sources.extend(neutral.as_ref().and_then(|neutral| Source::new(scene, number, neutral, &sources)));
    }
    for Source { played, hull, .. } in sources.iter().filter(|_| sources.len() > 1) {
        if *hull == hulls.len() {
            hulls.push(Hull::new(played.body, played.rig, played.meshes.clone()));
        }
    }

    let count = sources.len();
    let mut pairs: Vec<Closeness> = (0..count)
        .flat_map(|first| (first + 1..count).map(move |second| Closeness::new([first, second])))
        .collect();
    let (mut hands, mut hips) = (vec![[Vec::new(), Vec::new()]; count], vec![Vec::new(); count]);
    let mut work = vec![Vec::new(); count];
    for &time in frame_times(scene.duration(), RATE).iter() {
        sources.iter_mut().for_each(|source| source.pose(time));
        pairs.iter_mut().for_each(|pair| pair.read(&sources));
        let objects = scene.objects_at(time);
        for own in 0..count {
            work[own].extend(sources[own].work());
            hips[own].push(seats::Hips::of(&sources[own]));
            (0..2).for_each(|side| {
                hands[own][side].push(nearby::read((scene, &objects), &sources, &mut hulls, own, side))
            });
        }
    }
    pairs.iter_mut().for_each(Closeness::finish);
    let acting = |(own, source): (usize, &Source)| Acting {
        actor: source.number,
        grasps: hands[own].each_ref().map(|frames| grasps::find(&sources, own, frames)),
        work: work[own].clone(),
        lounges: source.actor.direction.lounges,
        sittings: seats::find(scene, source, &hips[own]),
        shoulders: source.scale
            * source.played.body.skeleton().position(source.played.rig.arms[0].limb.upper).y,
    };
    Meaning { actors: sources.iter().enumerate().map(acting).collect(), pairs }
}
