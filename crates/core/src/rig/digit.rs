//! Fingers and thumbs as hinges that curl toward the palm, measured once in the rest pose.

use glam::{Quat, Vec3, Vec3A};

use super::{Finger, JointId, Role, Side, Skeleton, direction_in};

/// One joint of a finger, and the bone beyond it.
#[derive(Debug, Clone, Copy)]
pub struct Knuckle {
    pub joint: JointId,
    /// The unit direction of its bone at rest, in model space.
    bone: Vec3,
    /// The unit axis about which it curls, in its own frame.
    pub axis: Vec3A,
    /// Radians by which it is curled at rest, from a flat hand's.
    bend: f32,
    rest: Quat,
}

/// A finger or a thumb, from the base on. It has up to three knuckles, and none if the rig lacks it.
pub type Digit = Vec<Knuckle>;

impl Knuckle {
    /// Radians by which a `rotation` of its joint has it curled, from a flat hand's.
    pub fn bend(&self, rotation: Quat) -> f32 {
        let turn = self.rest.conjugate() * rotation;
        self.bend + 2.0 * (self.axis.dot(turn.xyz().into()) * 1.0_f32.copysign(turn.w)).atan2(turn.w.abs())
    }
}

/// `facing` is the unit direction that the palm of `hand` faces at rest.
pub(super) fn digit(skeleton: &Skeleton, hand: JointId, side: Side, finger: Finger, facing: Vec3) -> Digit {
    let joints: Vec<JointId> =
        (0..3).filter_map(|number| skeleton.role(Role::Finger(side, finger, number))).collect();
    let (mut knuckles, mut above, mut slope): (Digit, _, _) = (Vec::new(), hand, 0.0);
    for (number, &joint) in joints.iter().enumerate() {
        let next = joints.get(number + 1).copied().or_else(|| skeleton.children(joint).next());
        let seen = next.and_then(|next| (skeleton.position(next) - skeleton.position(joint)).try_normalize());
        let Some(bone) = seen.or_else(|| Some(knuckles.last()?.bone)) else { break };
        // A finger's hinges are parallel, however far it is curled at rest.
        let hinge = knuckles.first().map_or(bone, |first| first.bone).cross(facing).try_normalize();
        let Some(hinge) = hinge.filter(|_| joint != above && skeleton.is_under(joint, above)) else { break };
        let (model, own) =
            (&skeleton.rest_model()[joint.index()], bone.dot(facing).atan2(bone.dot(facing.cross(hinge))));
        let axis = direction_in(model, hinge) * model.matrix3.determinant().signum();
        knuckles.push(Knuckle {
            joint,
            bone,
            axis,
            bend: own - slope,
            rest: skeleton.joint(joint).rest.rotation,
        });
        (above, slope) = (joint, own);
    }
    knuckles
}
