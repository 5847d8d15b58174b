//! How a pose of the neutral skeleton becomes a pose of one body's, with its feet where they belong.
//!
//! Clips are retargeted once, onto the neutral body, and shared by every other. A body keeps their
//! rotations, has its own bones, and scales the root's travel with its legs. That alone would slide the
//! feet of a body with wider hips or longer shins, so each foot also gets a target: the neutral foot's
//! path, scaled like the root's, and set aside by the difference in stance. While the neutral foot stands
//! still, so does the target.

use fearless_simd::prelude::*;
use glam::{Affine3A, Vec3, Vec3A};

use super::Character;
use crate::rig::lanes::{LANES, Lanes};
use crate::rig::shuffle::prefetch;
use crate::rig::{JointId, Limb, LocalPose, Role, Side, Skeleton, direction_in, smoothstep};

/// Differences of stance below this many metres need no leg IK.
const SAME_PLACE: f32 = 2e-4;

#[derive(Debug)]
pub struct Proportions {
    /// For each block of joints, a gain and then an offset in X, Y and Z: the body's translation is the
    /// neutral one times the gain, plus the offset. A crowd reads it from cold memory, so it is one run.
    bones: Vec<[Lanes; 4]>,
    /// This body's legs over the neutral body's.
    stride: f32,
    /// `None` if the legs are the neutral ones, scaled evenly.
    feet: Option<[Footing; 2]>,
    /// A point on the neutral body's floor plan, times `stride`, plus this, is that point on this body's.
    origin: Vec3A,
}

#[derive(Debug, Clone, Copy)]
struct Footing {
    /// At rest, from the scaled neutral ankle to this body's.
    stance: Vec3A,
    /// At rest, from this foot's ball to the scaled neutral foot's, were their ankles at one place.
    ball: Vec3A,
    /// The model's X and Z axes at rest, and `ball`, in the foot's frame.
    across: Vec3A,
    forward: Vec3A,
    local_ball: Vec3A,
}

impl Proportions {
    pub(super) fn new(character: &Character, shaped: &Skeleton) -> Self {
        let (neutral, rig) = (character.skeleton(), character.humanoid());
        let legs = |skeleton: &Skeleton| {
            rig.map_or(1.0, |rig| rig.legs.iter().map(|leg| leg.length(skeleton)).sum())
        };
        let stride = if legs(neutral) > 0.0 { legs(shaped) / legs(neutral) } else { 1.0 };
        let travels = |joint: JointId| rig.is_some_and(|rig| neutral.is_under(rig.hips, joint));
        let gain: Vec<f32> = neutral.ids().map(|joint| if travels(joint) { stride } else { 1.0 }).collect();
        let offset = |joint: JointId| {
            shaped.joint(joint).rest.translation - neutral.joint(joint).rest.translation * gain[joint.index()]
        };
        let offset = [0, 1, 2]
            .map(|axis| Lanes::pack(&neutral.ids().map(|joint| offset(joint)[axis]).collect::<Vec<_>>()));

        let misfit = |joint: JointId| shaped.position(joint) - neutral.position(joint) * stride;
        let origin = rig.map_or(Vec3::ZERO, |rig| misfit(rig.hips));
        let feet = rig.and_then(|rig| {
            let joints = rig.legs.iter().flat_map(|leg| [leg.upper, leg.lower, leg.end]);
            let differs = joints.into_iter().any(|joint| misfit(joint).distance(origin) > SAME_PLACE);
            differs.then(|| {
                Side::BOTH.map(|side| {
                    let ankle = rig.legs[side.index()].end;
                    let toes = neutral.role(Role::Toes(side)).unwrap_or(ankle);
                    Footing::new(
                        &shaped.rest_model()[ankle.index()],
                        misfit(ankle) - origin,
                        misfit(ankle) - misfit(toes),
                    )
                })
            })
        });
        let block =
            |(index, gain): (usize, Lanes)| [gain, offset[0][index], offset[1][index], offset[2][index]];
        Self {
            bones: Lanes::pack(&gain).into_iter().enumerate().map(block).collect(),
            stride,
            feet,
            origin: origin.into(),
        }
    }

    /// Gives a copy of a neutral pose this body's bones and travel.
    #[inline(always)]
    pub fn apply<S: Simd>(&self, simd: S, neutral: &LocalPose, shaped: &mut LocalPose) {
        shaped.stretch_from(simd, neutral, &self.bones);
    }

    /// What [`Proportions::apply`] does to one joint's translation.
    #[inline]
    pub fn translation(&self, joint: JointId, neutral: Vec3) -> Vec3 {
        let lane = |part: usize| self.bones[joint.index() / LANES][part].0[joint.index() % LANES];
        neutral * lane(0) + Vec3::new(lane(1), lane(2), lane(3))
    }

    /// Where a place in the neutral body's world is in this body's, whose floor plan scales with its stride.
    #[inline]
    pub fn in_world(&self, neutral: Vec3A) -> Vec3A {
        (neutral * self.stride + self.origin).with_y(neutral.y)
    }

    #[inline(always)]
    pub(super) fn prefetch<S: Simd>(&self, simd: S) {
        prefetch(simd, &self.bones[..]);
    }

    pub fn stride(&self) -> f32 {
        self.stride
    }

    #[inline]
    pub fn needs_footing(&self) -> bool {
        self.feet.is_some()
    }

    /// Where an ankle belongs, if not where the clip's rotations put it. `neutral` is each joint's position
    /// on the neutral body.
    #[inline(always)]
    pub fn ankle_target(
        &self,
        side: Side,
        leg: &Limb,
        model: &[Affine3A],
        neutral: &[Vec3A],
    ) -> Option<Vec3A> {
        let footing = &self.feet.as_ref()?[side.index()];
        let foot = &model[leg.end.index()].matrix3;
        // The stance turns with the foot's heading. It ignores a rolled ankle, but follows one who lies down.
        let across = *foot * footing.across;
        let across = across.with_y(across.y.powi(3));
        let headed = |rest: Vec3A| across * rest.x + Vec3A::Y * rest.y + across.cross(Vec3A::Y) * rest.z;
        // With the heel up, it is the ball that must stand still.
        let on_ball = smoothstep(0.0, -0.2, (*foot * footing.forward).y);
        let ankle = neutral[leg.end.index()] * self.stride + self.origin + headed(footing.stance);
        Some(ankle + (*foot * footing.local_ball - headed(footing.ball)) * on_ball)
    }
}

impl Footing {
    fn new(foot: &Affine3A, stance: Vec3, ball: Vec3) -> Self {
        let unit = |direction| direction_in(foot, direction) / foot.matrix3.x_axis.length().max(1e-9);
        Self {
            stance: stance.into(),
            ball: ball.into(),
            across: unit(Vec3::X),
            forward: unit(Vec3::Z),
            local_ball: foot.inverse().transform_vector3a(ball.into()),
        }
    }
}
