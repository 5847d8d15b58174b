//! Chains of a character's own joints that swing, as a VRM or a character file names them.

use glam::Vec3;

use crate::rig::{JointId, Skeleton};

/// Metres a second, squared.
pub const GRAVITY: f32 = 9.81;

#[derive(Debug, Clone, Default)]
pub struct Chains {
    /// Parents first, and none twice.
    pub joints: Vec<SpringJoint>,
    pub colliders: Vec<Collider>,
}

/// A point in a joint's own frame, so that it follows the sliders.
#[derive(Debug, Clone, Copy)]
pub struct JointPoint {
    pub joint: JointId,
    pub at: Vec3,
}

/// A capsule; or with both ends in one place, a ball.
#[derive(Debug, Clone, Copy)]
pub struct Collider {
    pub ends: [JointPoint; 2],
    pub radius: f32,
}

#[derive(Debug, Clone)]
pub struct SpringJoint {
    pub joint: JointId,
    /// The far end of its bone.
    pub tail: JointPoint,
    pub response: Response,
    /// It feels only motion relative to this joint; or with none, all motion in the world.
    pub center: Option<JointId>,
    /// Places in [`Chains::colliders`].
    pub colliders: Vec<usize>,
}

/// How a tail moves. Pulls are in metres a second squared, and rates are for each second.
#[derive(Debug, Clone, Copy)]
pub struct Response {
    /// The pull along the bone as it rests on its parent.
    pub stiffness: f32,
    /// The pull down, less what the pose of rest already shows.
    pub weight: f32,
    /// A pull in the world, which bends that pose too.
    pub gravity: Vec3,
    /// The rates at which it comes to rest in the air, and on what carries it.
    pub drag: f32,
    pub damping: f32,
    /// Metres that it keeps from a collider.
    pub radius: f32,
}

impl Response {
    /// Of hair or cloth that was modelled as it hangs. Both run from 0, for limp and lively, to 1.
    pub fn hanging(stiffness: f32, damping: f32) -> Self {
        Self {
            stiffness: 200.0 * stiffness.powi(3),
            weight: GRAVITY,
            gravity: Vec3::ZERO,
            drag: 0.6,
            damping: 1.0 + 30.0 * damping * damping,
            radius: 0.015,
        }
    }
}

impl JointPoint {
    /// For a point of model space, at rest.
    pub fn new(skeleton: &Skeleton, joint: JointId, at: Vec3) -> Self {
        Self { joint, at: skeleton.rest_model()[joint.index()].inverse().transform_point3(at) }
    }

    /// In model space, as this shape of the skeleton rests.
    pub fn on(self, skeleton: &Skeleton) -> Vec3 {
        skeleton.rest_model()[self.joint.index()].transform_point3(self.at)
    }
}

impl Chains {
    /// Of two that name one joint, the later stays. One that has no length, or carries the body, is left out.
    pub fn add(&mut self, skeleton: &Skeleton, joints: impl IntoIterator<Item = SpringJoint>) {
        const SHORTEST: f32 = 1e-4;
        let can_swing = |spring: &SpringJoint| {
            let length = spring.tail.on(skeleton).distance(skeleton.position(spring.joint));
            (SHORTEST..f32::INFINITY).contains(&length) && !skeleton.carries_the_body(spring.joint)
        };
        self.joints.extend(joints.into_iter().filter(can_swing));
        self.joints.reverse();
        self.joints.sort_by_key(|spring| spring.joint);
        self.joints.dedup_by_key(|spring| spring.joint);
    }
}
