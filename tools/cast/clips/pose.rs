//! A pose of the neutral skeleton, and the two-bone solve that arms and legs share.

use std::sync::LazyLock;

use akimbo_core::rig::Side;
use glam::Vec3;

use super::rotation::Rotation;
use crate::math::{mirror, smooth_min};
use crate::skeleton::{JOINTS, Skeleton, finger_joints, id, parent};

/// The joints of one side. Arm and leg run from the body outward.
pub struct Limbs {
    pub collar: usize,
    pub arm: [usize; 3],
    pub arm_twists: [usize; 2],
    pub fingers: [[usize; 3]; 5],
    pub leg: [usize; 3],
    pub leg_twists: [usize; 2],
    pub toes: usize,
    pub eye: usize,
}

/// Scripts are written for the left, in whole numbers.
pub trait Sided {
    /// The sign of X on this side.
    fn x(self) -> i32;
    /// Takes what is written for the left to this side, and back.
    fn vector(self, vector: Vec3) -> Vec3;
    fn turn(self, turn: Rotation) -> Rotation;
    fn limbs(self) -> &'static Limbs;
}

impl Sided for Side {
    fn x(self) -> i32 {
        self.sign() as i32
    }

    fn vector(self, vector: Vec3) -> Vec3 {
        if self == Self::Left { vector } else { mirror(vector) }
    }

    fn turn(self, turn: Rotation) -> Rotation {
        if self == Self::Left { turn } else { turn.mirrored() }
    }

    fn limbs(self) -> &'static Limbs {
        static LIMBS: LazyLock<[Limbs; 2]> = LazyLock::new(|| {
            Side::BOTH.map(|side| {
                let joint = |name: &str| id(&format!("{}{name}", side.name()));
                Limbs {
                    collar: joint("Shoulder"),
                    arm: ["UpperArm", "LowerArm", "Hand"].map(joint),
                    arm_twists: ["UpperArmTwist", "LowerArmTwist"].map(joint),
                    fingers: std::array::from_fn(|finger| finger_joints(side, finger).map(|name| id(&name))),
                    leg: ["UpperLeg", "LowerLeg", "Foot"].map(joint),
                    leg_twists: ["UpperLegTwist", "LowerLegTwist"].map(joint),
                    toes: joint("Toes"),
                    eye: joint("Eye"),
                }
            })
        });
        &LIMBS[self as usize]
    }
}

/// Where a joint rests, in model space.
pub fn rest(joint: usize) -> Vec3 {
    Skeleton::neutral().joints[joint].at
}

/// Local rotations, with the model space that follows from them.
#[derive(Debug, Clone)]
pub struct Pose {
    pub local: [Rotation; JOINTS],
    pub model: [Rotation; JOINTS],
    pub at: [Vec3; JOINTS],
    /// Which way the whole figure faces and reclines, whatever its pelvis and chest do.
    pub bearing: Rotation,
    /// How many metres ahead a partner stands, who faces this way in the same pose.
    pub partner: Option<f32>,
}

impl Pose {
    /// The rest pose, moved so that the hips stand at `hips`.
    pub fn new(hips: Vec3, bearing: Rotation) -> Self {
        let shift = hips - rest(id("hips"));
        let at = std::array::from_fn(|joint| rest(joint) + shift);
        let unturned = [Rotation::IDENTITY; JOINTS];
        Self { local: unturned, model: unturned, at, bearing, partner: None }
    }

    /// Turns a joint against its parent. Parents must be set first, and children again after.
    pub fn set(&mut self, joint: usize, local: Rotation) {
        let above = parent(joint).unwrap_or(joint);
        self.local[joint] = local;
        self.model[joint] = self.model[above] * local;
        self.at[joint] = self.carry(above, rest(joint));
    }

    /// Like `set`, for a rotation in model space.
    pub fn aim(&mut self, joint: usize, model: Rotation) {
        self.set(joint, self.model[parent(joint).unwrap_or(joint)].inverse() * model);
    }

    /// Where a joint takes a point of the rest pose.
    pub fn carry(&self, joint: usize, point: Vec3) -> Vec3 {
        self.at[joint] + self.model[joint] * (point - rest(joint))
    }
}

/// Where the middle joint of a limb lies when its end is `reach` from its root and it bends toward `pole`,
/// and where the end then lies. A target out of reach all but straightens the limb, which eases into that over
/// the last `soft` metres instead of snapping.
pub fn bend(limb: [usize; 3], reach: Vec3, pole: Vec3, soft: f32) -> [Vec3; 2] {
    let [upper, lower] = [0, 1].map(|bone| rest(limb[bone]).distance(rest(limb[bone + 1])));
    let (span, toward) =
        (smooth_min(reach.length(), (upper + lower) * 0.9995, soft.max(1e-4)), reach.normalize());
    let along = (upper * upper - lower * lower + span * span) / (2.0 * span);
    let aside = (upper * upper - along * along).max(0.0).sqrt();
    [toward * along + pole.reject_from_normalized(toward).normalize() * aside, toward * span]
}
