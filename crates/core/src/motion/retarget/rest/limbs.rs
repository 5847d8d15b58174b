//! The limbs of a T-pose that is worked out from the motion. A limb's bends show its hinge, and so its roll.

use glam::Vec3;

use super::super::biped::Pose;
use super::super::math::{quantile, swing};
use super::super::trunk::chest;
use super::guess::{Guess, SAME_PLACE, floor};
use crate::rig::{Finger, JointId, Role, Side, smoothstep};

impl Guess<'_> {
    /// Straightens a limb `along` a way, to fold towards another. Returns the line of its hinge on the upper joint.
    fn limb(&mut self, joints: [JointId; 3], along: Vec3, folds: Vec3) -> Vec3 {
        let ([upper, lower, end], biped) = (joints, self.biped);
        let bone = self.bone(upper, lower);
        let carrier = biped.skeleton.parent(upper).unwrap_or(upper);
        // A limb that never bends is taken to have no roll.
        let unrolled = swing(self.turn(carrier) * bone, along) * self.turn(carrier);
        let fold = self.seen(upper, |pose| {
            let [upper, lower] = pose.bones(joints).map(Vec3::normalize_or_zero);
            let fold = lower.reject_from_normalized(upper);
            fold * smoothstep(0.05, 0.5, fold.length())
        });
        let fold = fold + 0.01 * (unrolled.inverse() * folds);
        self.aim(upper, [bone, fold], [along, folds]);
        let hinge = bone.cross(fold).normalize_or_zero();
        let lines = [self.bone(lower, end), self.seen(lower, |pose| pose.turn(upper) * hinge)];
        self.aim(lower, lines, [along, along.cross(folds)]);
        hinge
    }

    pub fn arm(&mut self, side: Side) {
        let (biped, out) = (self.biped, Vec3::X * side.sign());
        let joints @ [upper, lower, hand] = biped.arms[side.index()];
        if let Some(collar) = biped.skeleton.role(Role::Shoulder(side)) {
            let usual = self.seen(chest(biped), |pose| pose.place(upper) - pose.place(collar));
            self.turns.set(collar, self.turn(chest(biped)) * swing(self.bone(collar, upper), usual));
        }
        let hinge = self.limb(joints, out, Vec3::Z);
        let role = |finger, number| biped.skeleton.role(Role::Finger(side, finger, number));
        let knuckle =
            |finger| Some(self.bone(hand, role(finger, 0)?)).filter(|line| line.length() > SAME_PLACE);
        let along = knuckle(Finger::Middle).or(knuckle(Finger::Index));
        let along = along.unwrap_or_else(|| self.seen(hand, |pose| pose.bones(joints)[1]));
        let across = knuckle(Finger::Index).zip(knuckle(Finger::Little).or(knuckle(Finger::Ring)));
        let thumb_side = across.map(|(index, outer)| index - outer).unwrap_or_else(|| {
            // Nothing shows the wrist's twist but the file's rest pose, if a wrist could be twisted so.
            let usual = self.seen(hand, |pose| (pose.turn(upper) * hinge).cross(pose.bones(joints)[1]));
            let on_forearm = self.turn(lower).inverse() * Vec3::Z;
            let is_aligned = self.is_on_axis(lower, self.bone(lower, hand));
            let on_forearm = if is_aligned { self.axis(lower, on_forearm) } else { on_forearm };
            let saved = self.as_saved.turn(hand).inverse() * self.as_saved.turn(lower) * on_forearm;
            if saved.dot(usual) > 0.0 { saved } else { usual }
        });
        self.aim(hand, [along, thumb_side], [out, Vec3::Z]);
        for finger in Finger::ALL {
            let way = if finger == Finger::Thumb { out + Vec3::Z } else { out };
            for joint in (0..3).filter_map(|number| role(finger, number)) {
                let parent = biped.skeleton.parent(joint).unwrap_or(hand);
                let bone = biped.skeleton.children(joint).next().map(|tip| self.bone(joint, tip));
                // A last joint shows no bone, but has the axes of the one before it.
                let [own, above] = [joint, parent].map(|joint| biped.skeleton.orientation(joint));
                let in_line = self.turn(parent) * self.upright.turn(above * own.inverse());
                let turn = self.turn(parent);
                self.turns.set(joint, bone.map_or(in_line, |bone| swing(turn * bone, way) * turn));
            }
        }
    }

    /// Returns the height of the ankle when the foot stands.
    pub fn leg(&mut self, side: Side) -> f32 {
        const USUAL_ANKLE: f32 = 0.08;
        const UNDER_BALL: f32 = 0.02;
        let biped = self.biped;
        let joints @ [hip, _, ankle] = biped.legs[side.index()];
        let hinge = self.limb(joints, Vec3::NEG_Y, Vec3::NEG_Z);
        let toes = biped.skeleton.role(Role::Toes(side));
        let tip = toes.and_then(|toes| Some([toes, biped.skeleton.children(toes).next()?]));
        let ball = toes.or(biped.skeleton.children(ankle).next()).map(|ball| self.bone(ankle, ball));
        let ball = ball.filter(|ball| ball.length() > 4.0 * SAME_PLACE);
        let left = self.seen(ankle, |pose| pose.turn(hip) * hinge);
        let up = self.sole(joints, left, ball, tip);
        self.aim(ankle, [up, ball.unwrap_or(left.cross(up))], [Vec3::Y, Vec3::Z]);
        if let Some([toes, tip]) = tip {
            let turn = self.turn(ankle);
            self.turns.set(toes, swing(turn * self.bone(toes, tip), Vec3::Z) * turn);
        }
        // Motion that goes far under Y = 0 has its floor elsewhere.
        let floor = Some(floor(biped, self.poses, Vec3::Y)).filter(|&floor| floor < -0.2).unwrap_or(0.0);
        floor + ball.map_or(USUAL_ANKLE, |ball| UNDER_BALL + (-ball.dot(up)).max(0.0))
    }

    /// The ankle's line out of the sole. Toes mostly lie along the sole, and it is level when the foot is lowest.
    fn sole(&self, leg: [JointId; 3], left: Vec3, ball: Option<Vec3>, toes: Option<[JointId; 2]>) -> Vec3 {
        // From the ankle to the ball, in radians under level.
        const USUAL_SLOPE: f32 = 0.42;
        const SLOPES: std::ops::Range<f32> = 0.1..0.95;
        const LOWEST_METRES: f32 = 0.015;
        // How near to level that must leave a foot for it to be flat, with toes and without.
        const LEVEL_COSINES: (f32, f32) = (0.975, 0.9);
        let ankle = leg[2];
        let foot = ball.map(|ball| [ball, ball.cross(left)].map(Vec3::normalize_or_zero));
        let sloped = |slope: f32| foot.map(|[ahead, over]| over * slope.cos() - ahead * slope.sin());
        let shown = foot.zip(toes).and_then(|([ahead, over], [toes, tip])| {
            let lines = self
                .poses
                .iter()
                .map(|pose| pose.turn(ankle).inverse() * (pose.place(tip) - pose.place(toes)));
            // Toes bend up far more than down.
            quantile(lines.map(|line| line.dot(over).atan2(line.dot(ahead))), 0.3)
        });
        let shown = shown.filter(|slope| SLOPES.contains(slope));
        let level = if shown.is_some() { LEVEL_COSINES.0 } else { LEVEL_COSINES.1 };
        let built = sloped(shown.unwrap_or(USUAL_SLOPE));
        let built = built.unwrap_or_else(|| -self.seen(ankle, |pose| pose.bones(leg)[1]).normalize_or_zero());
        let lowest = quantile(self.poses.iter().map(|pose| pose.place(ankle).y), 0.05).unwrap_or(0.0);
        let is_flat = |pose: &Pose| {
            pose.place(ankle).y < lowest + LOWEST_METRES && (pose.turn(ankle) * built).y > level
        };
        self.seen(ankle, |pose| if is_flat(pose) { Vec3::Y } else { Vec3::ZERO }).normalize_or(built)
    }
}
