//! Poses of the fingers.

use akimbo_core::rig::Side;
use glam::{Vec3, vec3};

use super::pose::{Pose, Sided};
use super::rotation::Rotation;
use crate::skeleton::{MM, Skeleton, finger_chain};

/// For the thumb and each finger, degrees from the rest pose: its splay away from the little finger's side,
/// then the curl of its three joints.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Grip(pub [[f32; 4]; 5]);

pub const RELAXED: Grip = Grip::new([-29, 4, 6, 10], -80, [12, 17, 8], [25, 32, 16]);
pub const SOFT: Grip = Grip::new([-21, 2, 4, 6], -55, [5, 11, 6], [14, 22, 12]);
pub const FLAT: Grip = Grip::new([-16, -10, 2, 0], -65, [0, 3, 2], [0, 4, 2]);
pub const SPREAD: Grip = Grip::new([4, -8, -2, -6], 25, [-3, 4, 3], [0, 8, 5]);
pub const CUPPED: Grip = Grip::new([-26, 0, 6, 6], -85, [16, 14, 8], [18, 16, 8]);
pub const CLAW: Grip = Grip::new([-6, 14, 12, 18], 0, [10, 42, 28], [14, 46, 28]);
pub const LOOSE_FIST: Grip = Grip::new([-20, 18, 16, 22], -80, [42, 66, 32], [64, 74, 38]);
pub const FIST: Grip = Grip::new([-14, 28, 32, 42], -90, [74, 92, 48], [84, 90, 48]);
pub const POINT: Grip = Grip::new([-18, 24, 24, 30], -70, [50, 78, 40], [72, 82, 42]).index([14, 12, 6]);
/// Round a cup, or another hand.
pub const GRASP: Grip = Grip::new([-16, 40, 8, 16], -65, [22, 38, 22], [30, 40, 22]);
/// On the handle of a spoon, or the corner of a page.
pub const PINCH: Grip = Grip::new([-20, 28, 10, 14], -80, [40, 44, 18], [62, 68, 34]);

impl Grip {
    /// `splay` is in percent of the rest pose's, so -100 closes the gaps. The middle fingers curl between
    /// the index and the little finger.
    pub const fn new(thumb: [i32; 4], splay: i32, index: [i32; 3], little: [i32; 3]) -> Self {
        const REST_SPLAY: [f32; 5] = [0.0, 8.0, 1.0, -6.0, -15.0];
        let mut angles = [[thumb[0] as f32, thumb[1] as f32, thumb[2] as f32, thumb[3] as f32]; 5];
        let mut cell = 0;
        while cell < 12 {
            let (finger, joint) = (1 + cell / 3, cell % 3);
            angles[finger][0] = REST_SPLAY[finger] * splay as f32 / 100.0;
            angles[finger][joint + 1] =
                index[joint] as f32 + ((little[joint] - index[joint]) * (finger as i32 - 1)) as f32 / 3.0;
            cell += 1;
        }
        Self(angles)
    }

    pub const fn index(self, curl: [i32; 3]) -> Self {
        self.finger(1, curl)
    }

    pub const fn finger(mut self, finger: usize, [root, middle, tip]: [i32; 3]) -> Self {
        self.0[finger] = [self.0[finger][0], root as f32, middle as f32, tip as f32];
        self
    }

    pub const fn thumb(mut self, [splay, root, middle, tip]: [i32; 4]) -> Self {
        self.0[0] = [splay as f32, root as f32, middle as f32, tip as f32];
        self
    }

    pub fn apply(&self, side: Side, pose: &mut Pose) {
        for (finger, joints) in side.limbs().fingers.iter().enumerate() {
            for (&joint, turn) in joints.iter().zip(self.turns(finger)) {
                pose.set(joint, side.turn(turn));
            }
        }
    }

    /// Where a finger's joints and tip lie on the left hand, were the wrist at rest.
    pub fn chain(&self, finger: usize) -> [Vec3; 4] {
        let straight = finger_chain(finger).map(|at| Skeleton::neutral().hand.to_model(at));
        let (mut chain, mut total) = (straight, Rotation::IDENTITY);
        for (bone, turn) in self.turns(finger).into_iter().enumerate() {
            total = total * turn;
            chain[bone + 1] = chain[bone] + total * (straight[bone + 1] - straight[bone]);
        }
        chain
    }

    fn turns(&self, finger: usize) -> [Rotation; 3] {
        // The thumb's outer joints fold across the palm.
        const THUMB_PAD: Vec3 = vec3(0.45, -0.7, -0.6);
        let hand = Skeleton::neutral().hand;
        let direction = |vector: Vec3| (hand.to_model(vector) - hand.wrist) / MM;
        let chain = finger_chain(finger);
        let hinge = |toward: Vec3| direction(chain[3] - chain[0]).cross(direction(toward)).normalize();
        let outer = hinge(if finger == 0 { THUMB_PAD } else { Vec3::NEG_Z });
        let [splay, root, middle, tip] = self.0[finger];
        let first = Rotation::about(-hand.back, splay) * Rotation::about(hinge(Vec3::NEG_Z), root);
        [first, Rotation::about(outer, middle), Rotation::about(outer, tip)]
    }
}
