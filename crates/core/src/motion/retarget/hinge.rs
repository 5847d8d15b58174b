//! Moves a wrist or an ankle by bending the elbow or knee about its own hinge and swinging the whole limb.

use glam::{Quat, Vec3};

use super::biped::{Pose, Turns};
use super::limb::RestLimb;
use super::math::swing;

/// A posed limb, as a function of how far it bends.
pub(super) struct Hinge<'a> {
    limb: &'a RestLimb,
    upper: Vec3,
    lower: Vec3,
    axis: Vec3,
    /// From end to end, length² = `mean` + `swing` · cos(`bend`).
    mean: f32,
    swing: f32,
    bend: f32,
}

impl<'a> Hinge<'a> {
    pub fn new(limb: &'a RestLimb, pose: &Pose) -> Self {
        let [upper, lower] = pose.bones(limb.joints);
        let axis = pose.turn(limb.joints[0]) * limb.frames[0] * Vec3::Z;
        let (cosine, sine) = (upper.dot(lower), upper.cross(lower).dot(axis));
        let mean = upper.length_squared() + lower.length_squared();
        Self { limb, upper, lower, axis, mean, swing: 2.0 * cosine.hypot(sine), bend: sine.atan2(cosine) }
    }

    /// How much longer the limb would be if it were straight.
    fn slack(&self) -> f32 {
        (self.mean + self.swing).sqrt() - (self.upper + self.lower).length()
    }

    /// How far the hip must come down for the ankle to move by `shift` without snapping the knee straight.
    pub fn drop_for(&self, shift: Vec3) -> f32 {
        // How much of the slack a pin may take up. Near straight a millimetre is many degrees.
        const OPENING: f32 = 0.5;
        let leg = self.upper + self.lower;
        let goal = leg + shift;
        // Lowering the hips is no help to a leg that lies along the floor.
        let steepness = (-goal.normalize_or_zero().y).max(0.0);
        (goal.length() - leg.length() - OPENING * self.slack()).max(0.0) * steepness
            / steepness.powi(2).max(0.5)
    }

    /// Moves the limb's end by `shift`, as far as it reaches. The hand or foot keeps its turn.
    pub fn shift(&self, shift: Vec3, turns: &mut Turns) {
        let goal = self.upper + self.lower + shift;
        self.aim(goal, self.bend_for(goal.length()), turns);
    }

    /// As [`Hinge::shift`], but the straighter the limb, the less its length changes: a straight one only swings.
    pub fn lean(&self, shift: Vec3, turns: &mut Turns) {
        const MOST_SLACK: f32 = 0.9;
        let span = self.upper + self.lower;
        let (goal, room) = (span + shift, (MOST_SLACK * self.slack()).max(f32::EPSILON));
        let length = span.length() + room * ((goal.length() - span.length()) / room).tanh();
        self.aim(goal, self.bend_for(length).copysign(self.bend), turns);
    }

    fn bend_for(&self, length: f32) -> f32 {
        ((length * length - self.mean) / self.swing.max(f32::EPSILON)).clamp(-1.0, 1.0).acos()
    }

    fn aim(&self, goal: Vec3, bend: f32, turns: &mut Turns) {
        let bend = Quat::from_axis_angle(self.axis, bend - self.bend);
        let aim = swing(self.upper + bend * self.lower, goal);
        for (joint, extra) in [(self.limb.joints[0], aim), (self.limb.joints[1], aim * bend)] {
            turns.set(joint, extra * turns.get(joint).unwrap_or_default());
        }
    }
}
