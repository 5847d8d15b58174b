//! Points the two bones of an arm or a leg where the source's point, bending about the target's own hinge.
//!
//! A bone's *frame* has X along the bone, Y towards where the limb folds, and so Z on the hinge.

use std::f32::consts::PI;

use glam::{Quat, Vec3};

use super::biped::{Biped, Pose, Turns};
use super::math::{basis, twist};
use super::recording::Recording;
use crate::rig::{JointId, smoothstep};

/// Below the first bend, in radians, a limb's plane is noise; above the second it shows the hinge.
const TELLING_BEND: (f32, f32) = (0.17, 0.52);

/// A limb at rest.
#[derive(Clone, Copy)]
pub(super) struct RestLimb {
    pub joints: [JointId; 3],
    /// Of the upper and the lower bone.
    pub frames: [Quat; 2],
}

impl RestLimb {
    /// `folds` is the way that the lower bone swings when the limb is straight: forward for an arm.
    pub fn new(biped: &Biped, joints: [JointId; 3], folds: Vec3) -> Self {
        let bones = biped.rest.bones(joints);
        Self { joints, frames: frames(basis(bones[0], folds), bones) }
    }

    /// The upper bone's frame as the joint carries it, and both frames as the limb's shape shows them.
    fn posed_frames(&self, pose: &Pose) -> (Quat, [Quat; 2]) {
        let bones = pose.bones(self.joints);
        let carried = basis(bones[0], pose.turn(self.joints[0]) * self.frames[0] * Vec3::Y);
        (carried, frames(carried, bones))
    }

    /// Moves the hinge to where the recording bends it, which a straight rest pose cannot show.
    fn fitted_to(mut self, poses: &[Pose]) -> Self {
        // Further, in radians, than a knee or an elbow ever bends backwards.
        const TRUE_BEND: (f32, f32) = (0.5, 1.0);
        // The rest pose counts for one frame with a slight bend.
        let mut folds = Vec3::Y * 0.01;
        for pose in poses {
            let fold = self.posed_frames(pose).0.inverse() * pose.bones(self.joints)[1].normalize_or_zero();
            let bend = fold.with_x(0.0).length().atan2(fold.x);
            folds += fold.with_x(0.0) * smoothstep(TRUE_BEND.0, TRUE_BEND.1, bend);
        }
        self.frames[0] *= basis(Vec3::X, folds);
        self
    }
}

/// Rolls `carried` into the plane of the bones as far as that plane can be trusted.
fn frames(carried: Quat, [upper, lower]: [Vec3; 2]) -> [Quat; 2] {
    let roll = twist(carried.inverse() * basis(upper, lower), Vec3::X);
    let bend = upper.cross(lower).length().atan2(upper.dot(lower));
    // A limb that bends backwards has passed straight; it has not rolled half way round.
    let trust = smoothstep(TELLING_BEND.0, TELLING_BEND.1, bend.min(PI - bend))
        * smoothstep(0.95 * PI, 0.5 * PI, roll.abs());
    let upper = carried * Quat::from_rotation_x(roll * trust);
    [upper, basis(lower, (upper * Vec3::Z).cross(lower))]
}

/// One limb of the source and the same limb of the target.
pub(super) struct LimbPair {
    pub source: RestLimb,
    pub target: RestLimb,
}

impl LimbPair {
    pub fn new(recording: &Recording, source: [JointId; 3], target: RestLimb, folds: Vec3) -> Self {
        Self { source: RestLimb::new(&recording.biped, source, folds).fitted_to(&recording.poses), target }
    }

    pub fn pose(&self, source: &Pose, turns: &mut Turns) {
        let (_, frames) = self.source.posed_frames(source);
        let [upper, lower] = [0, 1].map(|bone| frames[bone] * self.target.frames[bone].inverse());
        turns.set(self.target.joints[0], upper);
        turns.set(self.target.joints[1], lower);
    }
}
