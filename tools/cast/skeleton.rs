//! The cast's 67 joints, placed from a few lengths. Every rest rotation is the identity.

use std::sync::LazyLock;

use akimbo_core::rig::{Finger, Role, Side};
use glam::{Vec3, vec3};

use crate::math::{cos, mirror, sin, turn};

pub const JOINTS: usize = 67;
/// One millimetre. The tables of shapes are in millimetres, and everything built is in metres.
pub const MM: f32 = 0.001;
/// The centre of the left eyeball, in millimetres from the middle of the head.
pub const EYE: Vec3 = vec3(35.0, 0.0, 58.0);

/// How far the arms hang from the vertical in the rest pose.
const ARM_SPREAD_DEGREES: f32 = 47.0;
const ELBOW_BEND_DEGREES: f32 = 14.0;
/// In hand space: each finger's knuckle, its length and its splay in degrees.
const KNUCKLES: [([f32; 3], f32, f32); 4] = [
    ([91.0, 30.0, 1.0], 84.0, 8.0),
    ([94.0, 10.0, 3.0], 92.0, 1.0),
    ([91.0, -10.0, 2.0], 86.0, -6.0),
    ([84.0, -29.0, -1.0], 70.0, -15.0),
];
/// In hand space: the thumb's three joints and its tip.
const THUMB: [[f32; 3]; 4] =
    [[16.0, 18.0, -6.0], [46.0, 49.0, -18.0], [72.0, 67.0, -26.0], [98.0, 82.0, -32.0]];

static NEUTRAL: LazyLock<Skeleton> = LazyLock::new(|| Skeleton::new(&Proportions::NEUTRAL));

/// What a skeleton is placed from, in millimetres.
#[derive(Debug, Clone, Copy)]
pub struct Proportions {
    /// From the centre line to the shoulder, hip, knee and ankle joints.
    pub shoulder: f32,
    pub hip: f32,
    pub knee: f32,
    pub ankle: f32,
    pub upper_arm: f32,
    pub forearm: f32,
    /// Scales, 1 on the neutral body.
    pub hand: f32,
    pub foot: f32,
}

impl Proportions {
    pub const NEUTRAL: Self = Self {
        shoulder: 168.0,
        hip: 84.0,
        knee: 96.0,
        ankle: 106.0,
        upper_arm: 280.0,
        forearm: 250.0,
        hand: 1.08,
        foot: 1.0,
    };
}

#[derive(Debug, Clone)]
pub struct Joint {
    pub name: String,
    pub parent: Option<usize>,
    /// Model space, metres.
    pub at: Vec3,
}

impl Joint {
    pub fn is_humanoid(&self) -> bool {
        Role::from_name(&self.name).is_some()
    }
}

/// Parent first, and in the same order on every character of the cast.
#[derive(Debug, Clone)]
pub struct Skeleton {
    pub joints: Vec<Joint>,
    /// Of the left hand.
    pub hand: HandSpace,
}

/// Millimetres from the wrist: along the fingers, toward the thumb, and out of the back of the hand.
#[derive(Debug, Clone, Copy)]
pub struct HandSpace {
    pub wrist: Vec3,
    pub along: Vec3,
    pub thumbward: Vec3,
    pub back: Vec3,
    pub scale: f32,
}

impl HandSpace {
    pub fn to_model(self, at: Vec3) -> Vec3 {
        self.wrist + (self.along * at.x + self.thumbward * at.y + self.back * at.z) * self.scale * MM
    }
}

/// In hand space: the three joints and the tip of a finger, counted from the thumb.
pub fn finger_chain(finger: usize) -> [Vec3; 4] {
    let Some(&(knuckle, length, splay)) = finger.checked_sub(1).map(|index| &KNUCKLES[index]) else {
        return THUMB.map(Vec3::from);
    };
    [0.0, 0.47, 0.74, 1.0]
        .map(|share| Vec3::from(knuckle) + vec3(cos(splay), sin(splay), 0.0) * length * share)
}

pub fn finger_joints(side: Side, finger: usize) -> [String; 3] {
    [0, 1, 2].map(|joint| Role::Finger(side, Finger::ALL[finger], joint).name())
}

/// The middle of the adult's head, level with the eyes.
pub const HEAD_CENTRE: Vec3 = vec3(0.0, 1.586, 0.002);
/// The size of a millimetre of head space on the adult, whose head is a little large.
pub const HEAD_MM: f32 = 1.16 * MM;

/// A joint's place in every skeleton of the cast.
pub fn id(name: &str) -> usize {
    Skeleton::neutral().find(name)
}

pub fn parent(joint: usize) -> Option<usize> {
    Skeleton::neutral().joints[joint].parent
}

pub fn is_under(top: usize, joint: usize) -> bool {
    std::iter::successors(Some(joint), |&joint| parent(joint)).any(|joint| joint == top)
}

/// The same joint on the other side, or the joint itself on the centre line.
pub fn opposite(joint: usize) -> usize {
    let name = &Skeleton::neutral().joints[joint].name;
    match (name.strip_prefix("left"), name.strip_prefix("right")) {
        (Some(rest), _) => id(&format!("right{rest}")),
        (_, Some(rest)) => id(&format!("left{rest}")),
        _ => joint,
    }
}

impl Skeleton {
    /// Of the neutral adult.
    pub fn neutral() -> &'static Self {
        &NEUTRAL
    }

    pub fn new(sizes: &Proportions) -> Self {
        let shoulder = vec3(sizes.shoulder, 1346.0, -14.0) * MM;
        let down = vec3(sin(ARM_SPREAD_DEGREES), -cos(ARM_SPREAD_DEGREES), 0.0);
        let back = Vec3::Z.cross(down);
        let along = turn(back, -ELBOW_BEND_DEGREES) * down;
        let elbow = shoulder + down * sizes.upper_arm * MM;
        let wrist = elbow + along * sizes.forearm * MM;
        let hand = HandSpace { wrist, along, thumbward: along.cross(back), back, scale: sizes.hand };

        let mut skeleton = Self { joints: Vec::new(), hand };
        skeleton.add_spine();
        for side in Side::BOTH {
            skeleton.add_arm(side, [shoulder, elbow, wrist]);
            skeleton.add_leg(side, sizes);
        }
        skeleton
    }

    /// Where a joint rests. Panics on a name that the cast does not have.
    pub fn at(&self, name: &str) -> Vec3 {
        self.joints[self.find(name)].at
    }

    fn find(&self, name: &str) -> usize {
        let found = self.joints.iter().position(|joint| joint.name == name);
        found.unwrap_or_else(|| panic!("the cast has no joint `{name}`"))
    }

    fn add_spine(&mut self) {
        self.joints.push(Joint { name: "root".into(), parent: None, at: Vec3::ZERO });
        self.add("hips", "root", vec3(0.0, 0.945, -0.005));
        self.add("spine", "hips", vec3(0.0, 1.04, -0.005));
        self.add("chest", "spine", vec3(0.0, 1.15, -0.008));
        self.add("upperChest", "chest", vec3(0.0, 1.265, -0.014));
        self.add("neck", "upperChest", vec3(0.0, 1.415, -0.022));
        self.add("head", "neck", vec3(0.0, 1.522, -0.01));
        self.add("jaw", "head", HEAD_CENTRE + vec3(0.0, -32.0, 4.0) * HEAD_MM);
        self.add("leftEye", "head", HEAD_CENTRE + EYE * HEAD_MM);
        self.add("rightEye", "head", HEAD_CENTRE + EYE * HEAD_MM);
        self.add("headTip", "head", HEAD_CENTRE + vec3(0.0, 124.0, -6.0) * HEAD_MM);
    }

    fn add_arm(&mut self, side: Side, [shoulder, elbow, wrist]: [Vec3; 3]) {
        let sided = |name: &str| format!("{}{name}", side.name());
        self.add(&sided("Shoulder"), "upperChest", vec3(0.022, 1.368, 0.012));
        self.add(&sided("UpperArm"), &sided("Shoulder"), shoulder);
        self.add(&sided("UpperArmTwist"), &sided("UpperArm"), shoulder.lerp(elbow, 0.3));
        self.add(&sided("LowerArm"), &sided("UpperArm"), elbow);
        self.add(&sided("LowerArmTwist"), &sided("LowerArm"), elbow.lerp(wrist, 0.65));
        self.add(&sided("Hand"), &sided("LowerArm"), wrist);
        for finger in 0..Finger::ALL.len() {
            let mut parent = sided("Hand");
            for (name, at) in finger_joints(side, finger).into_iter().zip(finger_chain(finger)) {
                self.add(&name, &parent, self.hand.to_model(at));
                parent = name;
            }
        }
    }

    fn add_leg(&mut self, side: Side, sizes: &Proportions) {
        let sided = |name: &str| format!("{}{name}", side.name());
        let hip = vec3(sizes.hip, 895.0, 0.0) * MM;
        let knee = vec3(sizes.knee, 490.0, 8.0) * MM;
        let ankle = vec3(sizes.ankle, 76.0, -22.0) * MM;
        let on_foot = |at: Vec3| ankle.with_y(0.0) + at * sizes.foot * MM;
        self.add(&sided("UpperLeg"), "hips", hip);
        self.add(&sided("UpperLegTwist"), &sided("UpperLeg"), hip.lerp(knee, 0.3));
        self.add(&sided("LowerLeg"), &sided("UpperLeg"), knee);
        self.add(&sided("LowerLegTwist"), &sided("LowerLeg"), knee.lerp(ankle, 0.65));
        self.add(&sided("Foot"), &sided("LowerLeg"), ankle);
        self.add(&sided("Toes"), &sided("Foot"), on_foot(vec3(6.0, 16.0, 128.0)));
        self.add(&sided("ToesTip"), &sided("Toes"), on_foot(vec3(6.0, 10.0, 186.0)));
    }

    /// `at` is given on the left, and mirrored for the right.
    fn add(&mut self, name: &str, parent: &str, at: Vec3) {
        let at = if name.starts_with("right") { mirror(at) } else { at };
        self.joints.push(Joint { name: name.to_owned(), parent: Some(self.find(parent)), at });
    }
}
