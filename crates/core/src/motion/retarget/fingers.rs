//! Fingers point where the source's do, or relax where the source has none that move.

use glam::{Quat, Vec3};

use super::biped::{Biped, Pose, Turns};
use super::math::swing;
use super::recording::Recording;
use crate::rig::{Finger, JointId, Role, Side};

/// A relaxed hand in degrees, from thumb to little finger. Each bone has its spread towards the thumb's
/// edge and its curl towards the palm, both measured from the line of the hand.
const RELAXED: [[(f32, f32); 3]; 5] = [
    [(36.0, 24.0), (24.0, 18.0), (10.0, 20.0)],
    [(4.0, 8.0), (3.0, 22.0), (2.0, 30.0)],
    [(0.0, 10.0), (0.0, 27.0), (0.0, 36.0)],
    [(-4.0, 12.0), (-3.0, 31.0), (-2.0, 41.0)],
    [(-9.0, 14.0), (-7.0, 34.0), (-5.0, 45.0)],
];

/// One bone of a finger, and the way that it points at rest.
#[derive(Clone, Copy)]
struct Bone {
    joint: JointId,
    direction: Vec3,
}

enum Aim {
    Follow(Bone),
    /// A direction that is fixed to the target's hand, as at rest.
    Hold(Vec3),
}

pub(super) struct Fingers(Vec<Vec<(Bone, Aim)>>);

impl Fingers {
    /// `palm` is the target's palm frame at rest.
    pub fn new(recording: &Recording, target: &Biped, side: Side, palm: Quat) -> Self {
        let mut sources = Finger::ALL.map(|finger| bones(&recording.biped, side, finger));
        if !sources[1..].iter().any(|finger| is_captured(finger, &recording.poses)) {
            sources = Default::default();
        }
        let finger = |finger: Finger| {
            // A hand with fewer fingers lends its last to the rest.
            let lenders = if finger == Finger::Thumb { &sources[..1] } else { &sources[1..=finger as usize] };
            let source = lenders.iter().rfind(|bones| !bones.is_empty());
            let aim = |number: usize| match source {
                Some(bones) => Aim::Follow(bones[number.min(bones.len() - 1)]),
                None => Aim::Hold(palm * relaxed(side, finger, number)),
            };
            bones(target, side, finger)
                .into_iter()
                .enumerate()
                .map(|(number, bone)| (bone, aim(number)))
                .collect()
        };
        Self(Finger::ALL.map(finger).into())
    }

    pub fn pose(&self, source: &Pose, hand: Quat, turns: &mut Turns) {
        for finger in &self.0 {
            let mut turn = hand;
            for (bone, aim) in finger {
                let direction = match *aim {
                    Aim::Follow(other) => source.turn(other.joint) * other.direction,
                    Aim::Hold(direction) => hand * direction,
                };
                turn = swing(turn * bone.direction, direction) * turn;
                turns.set(bone.joint, turn);
            }
        }
    }
}

/// In the palm frame.
fn relaxed(side: Side, finger: Finger, number: usize) -> Vec3 {
    let (spread, curl) = RELAXED[finger as usize][number];
    Quat::from_rotation_z(spread.to_radians())
        * Quat::from_rotation_y(-side.sign() * curl.to_radians())
        * Vec3::X
}

/// Whether a finger ever bends in its middle. Those that a conversion only filled in never do.
fn is_captured(finger: &[Bone], poses: &[Pose]) -> bool {
    const LEAST_BEND: f32 = 0.03;
    let [base, middle, ..] = finger else { return false };
    poses.iter().any(|pose| pose.turn(base.joint).angle_between(pose.turn(middle.joint)) > LEAST_BEND)
}

fn bones(biped: &Biped, side: Side, finger: Finger) -> Vec<Bone> {
    let skeleton = biped.skeleton;
    let role = |number| skeleton.role(Role::Finger(side, finger, number));
    let joints: Vec<JointId> = (0..3).filter_map(role).collect();
    let mut bones: Vec<Bone> = Vec::new();
    for (number, &joint) in joints.iter().enumerate() {
        let next = joints.get(number + 1).copied().or_else(|| skeleton.children(joint).next());
        let seen = next.and_then(|next| (biped.place(next) - biped.place(joint)).try_normalize());
        let Some(direction) = seen.or_else(|| Some(bones.last()?.direction)) else { break };
        bones.push(Bone { joint, direction });
    }
    bones
}
