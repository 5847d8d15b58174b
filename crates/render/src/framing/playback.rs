//! One body playing one clip, and what it looks like at a moment.

use std::sync::{Arc, OnceLock};

use akimbo_core::body::{Body, Influence, ShapedMesh, SlotId};
use akimbo_core::contact::{Animation, Correction, Performance};
use akimbo_core::rig::{JointId, Part, Side};
use glam::{Affine3A, Vec3};

use crate::{Bounds, Dot, Figure, Model};

/// sRGB and opacity.
const IDLE_SLOT: [u8; 4] = [255, 255, 255, 230];
const STEERING_SLOT: [u8; 4] = [255, 190, 30, 255];

/// A body with its vertices worked out, once for all the clips that it plays.
pub struct ShapedBody {
    pub body: Body,
    pub model: Model,
    /// The outermost vertices of each joint, which outline the body in any pose.
    hull: OnceLock<Vec<(Vec3, Influence)>>,
}

impl ShapedBody {
    pub fn new(body: Body) -> Arc<Self> {
        Self::tinted(body, Vec3::ONE)
    }

    /// `tint` multiplies its linear colours.
    pub(super) fn tinted(body: Body, tint: Vec3) -> Arc<Self> {
        Arc::new(Self { model: Model::new(&body).tinted(tint), hull: OnceLock::new(), body })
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

/// A body's performance of one clip.
#[derive(Clone)]
pub struct Playback {
    pub shaped: Arc<ShapedBody>,
    pub performance: Performance,
}

impl Playback {
    /// Blocks while the clip is tailored.
    pub fn new(shaped: &Arc<ShapedBody>, animation: &Animation, correction: Correction) -> Arc<Self> {
        let performance = Performance::new(&shaped.body, animation, correction).swung();
        Arc::new(Self { shaped: Arc::clone(shaped), performance })
    }

    pub fn pose(&self, time: f32) -> Pose {
        let mut player = self.performance.player();
        let ((frame, palette), shaped) = (player.shown(time), &*self.shaped);
        let placement = self.performance.placement();
        Pose {
            shaped: Arc::clone(&self.shaped),
            joints: frame.model().iter().map(|&joint| placement * joint).collect(),
            palette: palette.into_iter().map(|joint| placement * joint).collect(),
            morphs: shaped.model.morph_weights(frame.morph_weights()),
        }
    }

    /// A dot for every slot of a pose at `time`. Those that steer a hand are gold, larger, and show through the body.
    pub fn slots(&self, pose: &Pose, time: f32) -> Vec<Dot> {
        let dot = |slot, radius, color, hidden_opacity| Dot {
            center: pose.slot(slot),
            radius,
            color,
            hidden_opacity,
        };
        let idle =
            (0..self.shaped.body.slots().len() as u16).map(|slot| dot(SlotId(slot), 0.009, IDLE_SLOT, 0.0));
        let steering =
            Side::BOTH.into_iter().flat_map(|side| self.performance.animation().steering(side, time));
        let steering = steering.filter(|&(_, weight)| weight > 0.02);
        idle.chain(steering.map(|(slot, weight)| dot(slot, 0.012 + 0.014 * weight, STEERING_SLOT, 0.9)))
            .collect()
    }
}

/// A playback at one moment, in model space; or in the world, if it is part of a scene.
#[derive(Clone)]
pub struct Pose {
    pub shaped: Arc<ShapedBody>,
    pub joints: Vec<Affine3A>,
    pub palette: Vec<Affine3A>,
    /// In the order of the model's meshes.
    pub morphs: Vec<f32>,
}

impl Pose {
    /// As the body is bound.
    pub fn at_rest(shaped: &Arc<ShapedBody>) -> Self {
        let joints = shaped.body.skeleton().rest_model().to_vec();
        let palette = vec![Affine3A::IDENTITY; joints.len()];
        Self { shaped: Arc::clone(shaped), joints, palette, morphs: Vec::new() }
    }

    /// Goes back toward another pose of the same body, and keeps `share` of itself. They must differ little.
    pub fn fade_in_from(&mut self, before: &Self, share: f32) {
        let mix = |(after, before): (&mut Affine3A, &Affine3A)| {
            after.matrix3 = before.matrix3 * (1.0 - share) + after.matrix3 * share;
            after.translation = before.translation.lerp(after.translation, share);
        };
        self.joints.iter_mut().zip(&before.joints).for_each(mix);
        self.palette.iter_mut().zip(&before.palette).for_each(mix);
    }

    pub fn figure(&self) -> Figure<'_> {
        Figure { palette: &self.palette, morphs: &self.morphs, ..Figure::at_rest(&self.shaped.model) }
    }

    pub fn slot(&self, id: SlotId) -> Vec3 {
        let body = &self.shaped.body;
        body.slots()[id.index()]
            .posed(&body.character().slots()[id.index()], |joint| self.joints[joint])
            .into()
    }

    /// Points that outline the chosen parts; or all of a character that is no humanoid.
    pub fn outline(&self, chosen: impl Fn(Part) -> bool) -> Vec<Vec3> {
        let humanoid = self.shaped.body.humanoid();
        let hull =
            self.shaped.hull.get_or_init(|| hull(self.shaped.model.meshes(), self.joints.len())).iter();
        hull.filter(|(_, influence)| humanoid.is_none_or(|humanoid| chosen(humanoid.part(influence.owner()))))
            .map(|(position, influence)| influence.blend(&self.palette).transform_point3(*position))
            .collect()
    }

    /// The hips, or else the middle of the joints.
    pub fn middle(&self) -> Vec3 {
        let position = |joint: &Affine3A| Vec3::from(joint.translation);
        match self.shaped.body.humanoid() {
            Some(humanoid) => position(&self.joints[humanoid.hips.index()]),
            None => self.joints.iter().map(position).sum::<Vec3>() / self.joints.len() as f32,
        }
    }

    /// The top of the head.
    pub fn crown(&self) -> Vec3 {
        let head = Bounds::around(self.outline(|part| part == Part::Head));
        if head.is_empty() { self.middle() } else { head.center().with_y(head.max.y) }
    }

    /// The level direction that the body faces, also when it lies on its back or bends double.
    pub fn facing(&self) -> Vec3 {
        let Some(humanoid) = self.shaped.body.humanoid() else { return Vec3::Z };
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
        let Some(humanoid) = self.shaped.body.humanoid() else { return 0.0 };
        let trunk = Vec3::from(self.joints[humanoid.head.index()].translation) - self.middle();
        1.0 - trunk.normalize_or(Vec3::Y).y.abs()
    }

    /// The turn about +Y that takes +Z to the way that it faces.
    pub fn yaw(&self) -> f32 {
        yaw(self.facing())
    }

    /// From the hips to a palm.
    pub fn reach(&self, side: Side) -> Vec3 {
        self.palm(side).map_or(Vec3::ZERO, |palm| palm - self.middle())
    }

    pub fn palm(&self, side: Side) -> Option<Vec3> {
        let arm = self.shaped.body.humanoid()?.arm(side);
        Some(self.joints[arm.limb.end.index()].transform_point3a(arm.palm).into())
    }
}

/// The turn about +Y that takes +Z to this direction.
pub(super) fn yaw(direction: Vec3) -> f32 {
    direction.x.atan2(direction.z)
}
