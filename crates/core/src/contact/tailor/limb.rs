//! What arms and legs have in common, as the solver takes them.

use glam::{Affine3A, Vec3A};

use crate::body::Body;
use crate::contact::solver::{FrameState, Goal, Linkage};
use crate::rig::{Chain, Humanoid, JointId, Limb, LocalPose, direction_in};

/// Radians: no elbow or knee is straightened past the first or folded past the second, unless the clip does it.
const BEND: [f32; 2] = [0.05, 2.55];

/// Every joint with its parent, those of the fingers last.
pub(super) fn links(body: &Body, rig: &Humanoid) -> Vec<(JointId, Option<JointId>)> {
    let mut is_finger = vec![true; body.skeleton().len()];
    rig.above_fingers.iter().for_each(|(joint, _)| is_finger[joint.index()] = false);
    let fingers = body.skeleton().links().iter().filter(|(joint, _)| is_finger[joint.index()]);
    rig.above_fingers.iter().chain(fingers).copied().collect()
}

/// A frame's state in the pose `local`, whose fingers are posed only if they may meet the floor.
pub(super) fn state(
    linkage: &Linkage,
    rig: &Humanoid,
    local: &LocalPose,
    has_fingers: bool,
    (axes, start): (Vec<Vec3A>, Vec<f32>),
) -> FrameState {
    let joints = linkage.joints().take(if has_fingers { usize::MAX } else { rig.above_fingers.len() });
    FrameState::new(linkage, joints.map(|joint| local.get(joint).to_affine()).collect(), axes, start)
}

/// Three axes of the upper joint, and the one about which the middle joint bends, each in that joint's frame.
pub(super) fn axes(limb: &Limb, local: &LocalPose, model: &[Affine3A]) -> [Vec3A; 4] {
    // The axes of the upper joint's parent. Mocap often spins a straight limb about itself, and angles in the
    // limb's own frame would have to spin back.
    let [x, y, z] = Vec3A::AXES.map(|axis| local.get(limb.upper).rotation.conjugate() * axis);
    let middle = &model[limb.lower.index()];
    [
        x,
        y,
        z,
        direction_in(middle, limb.chain(model).bend_axis().into()) * middle.matrix3.determinant().signum(),
    ]
}

/// Lets the `unknown` that bends a limb's middle joint bend it one way only.
pub(super) fn bend_range(chain: &Chain, unknown: usize) -> Goal {
    let bent = chain.bend();
    Goal::Between { unknown, range: [(BEND[0] - bent).min(0.0), (BEND[1] - bent).max(0.0)], weight: 1e4 }
}
