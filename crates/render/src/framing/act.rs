//! One body playing one clip, and what it looks like at a moment.

use std::sync::{Arc, OnceLock};

use akimbo_core::body::{Body, Influence, ShapedMesh, SlotId};
use akimbo_core::contact::{Animation, Correction, Performance};
use akimbo_core::rig::{JointId, Part, Side};
use glam::{Affine3A, Vec3};

use crate::Dot;

/// sRGB and opacity.
const IDLE_SLOT: [u8; 4] = [255, 255, 255, 230];
const STEERING_SLOT: [u8; 4] = [255, 190, 30, 255];

/// A body with its vertices worked out, once for all the clips that it plays.
pub struct Actor {
    pub body: Body,
    pub meshes: Vec<ShapedMesh>,
    /// The outermost vertices of each joint, which outline the body in any pose.
    hull: OnceLock<Vec<(Vec3, Influence)>>,
    /// For each morph of each mesh, its place among the character's. A garment may have others.
    morphs: Vec<Option<usize>>,
}

impl Actor {
    pub fn new(body: Body) -> Arc<Self> {
        let meshes = body.meshes();
        let place = |name: &str| body.character().morph_names().position(|known| known == name);
        let morphs =
            meshes.iter().flat_map(|shaped| &shaped.mesh.morphs).map(|morph| place(&morph.name)).collect();
        Arc::new(Self { hull: OnceLock::new(), morphs, meshes, body })
    }
}

fn hull(meshes: &[ShapedMesh], joints: usize) -> Vec<(Vec3, Influence)> {
    let diagonals = [1.0, -1.0].into_iter().flat_map(|x| [1.0, -1.0].map(|z| Vec3::new(x, 1.0, z)));
    let directions: Vec<Vec3> =
        Vec3::AXES.into_iter().chain(diagonals).flat_map(|axis| [axis, -axis]).collect();
    let mut farthest: Vec<Option<(Vec3, Influence)>> = vec![None; joints * directions.len()];
    for (&position, &influence) in meshes.iter().flat_map(|m| m.positions.iter().zip(&m.mesh.influences)) {
        let records = &mut farthest[influence.owner().index() * directions.len()..];
        for (record, &direction) in records.iter_mut().zip(&directions) {
            if record.is_none_or(|(other, _)| (position - other).dot(direction) > 0.0) {
                *record = Some((position, influence));
            }
        }
    }
    farthest.into_iter().flatten().collect()
}

/// An actor's performance of one clip.
pub struct Act {
    pub actor: Arc<Actor>,
    pub performance: Performance,
}

impl Act {
    /// Blocks while the clip is tailored.
    pub fn new(actor: &Arc<Actor>, animation: &Animation, correction: Correction) -> Arc<Self> {
        let performance = Performance::new(&actor.body, animation, correction);
        Arc::new(Self { actor: Arc::clone(actor), performance })
    }

    pub fn pose(&self, time: f32) -> Pose {
        let mut player = self.performance.player();
        let (frame, actor) = (player.at(time), &*self.actor);
        let weight = |morph: &Option<usize>| morph.map_or(0.0, |morph| frame.morph_weights()[morph]);
        Pose {
            actor: Arc::clone(&self.actor),
            joints: frame.model().to_vec(),
            palette: frame.palette(&actor.body).collect(),
            morphs: actor.morphs.iter().map(weight).collect(),
        }
    }

    /// A dot for every slot. Those that steer a hand are gold, larger, and show through the body.
    pub fn slots(&self, time: f32) -> Vec<Dot> {
        self.slots_in(&self.pose(time), time)
    }

    /// The same, for a pose that is already at hand.
    pub fn slots_in(&self, pose: &Pose, time: f32) -> Vec<Dot> {
        let dot = |slot, radius, color, hidden_opacity| Dot {
            center: pose.slot(slot),
            radius,
            color,
            hidden_opacity,
        };
        let idle =
            (0..self.actor.body.slots().len() as u16).map(|slot| dot(SlotId(slot), 0.009, IDLE_SLOT, 0.0));
        let steering =
            Side::BOTH.into_iter().flat_map(|side| self.performance.animation().steering(side, time));
        let steering = steering.filter(|&(_, weight)| weight > 0.02);
        idle.chain(steering.map(|(slot, weight)| dot(slot, 0.012 + 0.014 * weight, STEERING_SLOT, 0.9)))
            .collect()
    }
}

/// An act at one moment, in model space.
#[derive(Clone)]
pub struct Pose {
    pub actor: Arc<Actor>,
    pub joints: Vec<Affine3A>,
    pub palette: Vec<Affine3A>,
    /// In the order of the actor's meshes.
    pub morphs: Vec<f32>,
}

impl Pose {
    /// As the body is bound.
    pub fn at_rest(actor: &Arc<Actor>) -> Self {
        let joints = actor.body.skeleton().rest_model().to_vec();
        let palette = vec![Affine3A::IDENTITY; joints.len()];
        Self { actor: Arc::clone(actor), joints, palette, morphs: Vec::new() }
    }

    pub fn slot(&self, id: SlotId) -> Vec3 {
        let body = &self.actor.body;
        body.slots()[id.index()]
            .posed(&body.character().slots()[id.index()], |joint| self.joints[joint])
            .into()
    }

    /// Points that outline the chosen parts; or all of a character that is no humanoid.
    pub fn outline(&self, chosen: impl Fn(Part) -> bool) -> Vec<Vec3> {
        let humanoid = self.actor.body.humanoid();
        let hull = self.actor.hull.get_or_init(|| hull(&self.actor.meshes, self.joints.len())).iter();
        hull.filter(|(_, influence)| humanoid.is_none_or(|humanoid| chosen(humanoid.part(influence.owner()))))
            .map(|(position, influence)| influence.blend(&self.palette).transform_point3(*position))
            .collect()
    }

    /// The hips, or else the middle of the joints.
    pub fn middle(&self) -> Vec3 {
        let position = |joint: &Affine3A| Vec3::from(joint.translation);
        match self.actor.body.humanoid() {
            Some(humanoid) => position(&self.joints[humanoid.hips.index()]),
            None => self.joints.iter().map(position).sum::<Vec3>() / self.joints.len() as f32,
        }
    }

    /// The level direction that the body faces, also when it lies on its back or bends double.
    pub fn facing(&self) -> Vec3 {
        let Some(humanoid) = self.actor.body.humanoid() else { return Vec3::Z };
        let across = |[left, right]: [JointId; 2]| {
            Vec3::from(self.joints[left.index()].translation - self.joints[right.index()].translation)
        };
        let (hips, shoulders) = (
            humanoid.legs.each_ref().map(|leg| leg.upper),
            Side::BOTH.map(|side| humanoid.arm(side).limb.upper),
        );
        (across(hips).normalize_or_zero() + across(shoulders).normalize_or_zero()).cross(Vec3::Y) / 2.0
    }

    /// 0 for a trunk that stands upright, and 1 for one that lies flat.
    pub fn recline(&self) -> f32 {
        let Some(humanoid) = self.actor.body.humanoid() else { return 0.0 };
        let trunk = Vec3::from(self.joints[humanoid.head.index()].translation) - self.middle();
        1.0 - trunk.normalize_or(Vec3::Y).y.abs()
    }

    pub fn palm(&self, side: Side) -> Option<Vec3> {
        let arm = self.actor.body.humanoid()?.arm(side);
        Some(self.joints[arm.limb.end.index()].transform_point3a(arm.palm).into())
    }
}
