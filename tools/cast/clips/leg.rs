//! A foot's controls, and the leg that reaches it. A foot stays exactly where it is until it is told to move.

use akimbo_core::rig::{Side, smoothstep};
use glam::{Vec3, vec3};

use super::channel::{Amount, Channel, Spring, Timing};
use super::pose::{Pose, Sided, bend, rest};
use super::rotation::Rotation;
use crate::skeleton::{MM, id};

const TOE_OUT_DEGREES: i32 = 7;
/// A standing leg keeps its knee this far from locking.
const LONGEST_SHARE: f32 = 0.9982;
/// Where the heel meets the floor, from the floor under the ankle.
const HEEL: Vec3 = vec3(0.0, 0.0, -0.042);

pub struct Foot {
    side: Side,
    /// From where it rests.
    pub place: Channel,
    /// A bow lifts the heel and rolls over the ball; its opposite lifts the toes and rolls over the heel.
    pub turn: Channel,
}

impl Foot {
    pub fn new(side: Side, timing: Timing) -> Self {
        let [place, mut turn] = [(); 2].map(|()| Channel::new(timing, Spring::rigid()));
        turn.always([0, TOE_OUT_DEGREES * side.x(), 0]);
        Self { side, place, turn }
    }

    /// Peels off the floor, moves and turns by so much, and comes down.
    pub fn step(&mut self, [from, to]: [f32; 2], by: [i32; 3], turn: i32) -> &mut Self {
        let at = |share: f32| from + (to - from) * share;
        let lift = (18.0 + by.vector().length() * 0.08) as i32;
        self.place.shift([at(0.18), at(0.86)], by).beat([at(0.1), at(0.48), at(0.94)], [0, lift, 0]);
        self.turn.shift([at(0.15), at(0.86)], [0, turn, 0]).beat([from, at(0.3), to], [14, 0, 0]);
        self
    }

    /// The ankle's place, the foot's rotation, and the degrees by which the floor bends the toes.
    fn at(&self, time: f32) -> (Vec3, Rotation, f32) {
        let limbs = self.side.limbs();
        let (ankle, ball) = (rest(limbs.leg[2]), rest(limbs.toes));
        let (place, angles) = (self.place.at(time) * MM, self.turn.at(time));
        let pivot = if angles.x > 0.0 { ball } else { ankle.with_y(0.0) + HEEL };
        let (heading, roll) = (Rotation::about(Vec3::Y, angles.y), Rotation::euler(angles.with_y(0.0)));
        let ankle = ball + place + heading * (pivot - ball + roll * (ankle - pivot));
        (ankle, heading * roll, angles.x.max(0.0) * smoothstep(0.09, 0.015, place.y))
    }

    /// How far hips at this place must sink for the leg to reach. Negative if it has slack.
    pub fn overreach(&self, time: f32, hips: Vec3, pelvis: Rotation) -> f32 {
        let [hip, knee, ankle] = self.side.limbs().leg.map(rest);
        let longest = (hip.distance(knee) + knee.distance(ankle)) * LONGEST_SHARE;
        let leg = hips + pelvis * (hip - rest(id("hips"))) - self.at(time).0;
        leg.y - (longest * longest - leg.with_y(0.0).length_squared()).max(0.0).sqrt()
    }

    pub fn apply(&self, time: f32, pose: &mut Pose) {
        let (limbs, pelvis) = (self.side.limbs(), id("hips"));
        let [hip, knee, ankle] = limbs.leg.map(rest);
        let (thigh, shin) = ((knee - hip).normalize(), (ankle - knee).normalize());
        let (target, foot, toes) = self.at(time);
        let reach = target - pose.carry(pelvis, hip);
        // The knee points mostly where the foot does.
        let open = self.side.turn(Rotation::about(Vec3::Y, 12.0));
        let across = pose.model[pelvis] * open * Vec3::X * 0.3 + foot * Vec3::X * 0.7;
        let [middle, end] = bend(limbs.leg, reach, reach.cross(across), 0.0);
        let hinge = across.reject_from(reach);

        pose.aim(limbs.leg[0], Rotation::aligning([thigh, Vec3::X], [middle, hinge]));
        pose.set(limbs.leg_twists[0], Rotation::about(thigh, -0.6 * pose.local[limbs.leg[0]].twist(thigh)));
        pose.aim(limbs.leg[1], Rotation::aligning([shin, Vec3::X], [end - middle, hinge]));
        pose.set(limbs.leg_twists[1], Rotation::IDENTITY);
        pose.aim(limbs.leg[2], foot);
        pose.set(limbs.toes, Rotation::about(Vec3::X, -toes));
    }
}
