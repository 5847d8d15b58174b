//! Moves an ankle by bending the knee about its own hinge and swinging the whole leg.

use glam::{Quat, Vec3};

use super::figure::{Pose, Turns};
use super::limb::Limb;
use super::math::swing;

/// How much of the way to straight a pin may open a knee. Near straight a millimetre is many degrees,
/// so the hips come down instead.
const OPENING: f32 = 0.5;

/// A posed leg, as a function of how much further its knee bends.
pub(super) struct Knee<'a> {
    limb: &'a Limb,
    thigh: Vec3,
    shin: Vec3,
    hinge: Vec3,
    /// From hip to ankle, length² = `mean` + `swing` · cos(`bend`).
    mean: f32,
    swing: f32,
    bend: f32,
}

impl<'a> Knee<'a> {
    pub fn new(limb: &'a Limb, pose: &Pose) -> Self {
        let [thigh, shin] = pose.bones(limb.joints);
        let hinge = pose.turn(limb.joints[0]) * limb.frames[0] * Vec3::Z;
        let (cosine, sine) = (thigh.dot(shin), thigh.cross(shin).dot(hinge));
        let mean = thigh.length_squared() + shin.length_squared();
        Self { limb, thigh, shin, hinge, mean, swing: 2.0 * cosine.hypot(sine), bend: sine.atan2(cosine) }
    }

    /// How far the hip must come down for the ankle to move by `shift` without snapping the knee straight.
    pub fn drop_for(&self, shift: Vec3) -> f32 {
        let leg = self.thigh + self.shin;
        let reach = leg.length() + OPENING * ((self.mean + self.swing).sqrt() - leg.length());
        let goal = leg + shift;
        // Lowering the hips is no help to a leg that lies along the floor.
        let steepness = (-goal.normalize_or_zero().y).max(0.0);
        (goal.length() - reach).max(0.0) * steepness / steepness.powi(2).max(0.5)
    }

    /// Moves the ankle by `shift`, as far as the leg reaches. The foot keeps its turn.
    pub fn shift_ankle(&self, shift: Vec3, turns: &mut Turns) {
        let goal = self.thigh + self.shin + shift;
        let cosine = (goal.length_squared() - self.mean) / self.swing.max(f32::EPSILON);
        let bend = Quat::from_axis_angle(self.hinge, cosine.clamp(-1.0, 1.0).acos() - self.bend);
        let aim = swing(self.thigh + bend * self.shin, goal);
        for (joint, extra) in [(self.limb.joints[0], aim), (self.limb.joints[1], aim * bend)] {
            turns.set(joint, extra * turns.get(joint).unwrap_or_default());
        }
    }
}
