//! A key pose of one arm and hand.
//!
//! It is written for either side, in whole millimetres and degrees, with X outward, Y up and Z ahead, as
//! the body stands at rest. Directions need not be unit vectors.

use akimbo_core::rig::Side;
use glam::Vec3;

use super::arm::{Arm, hinge};
use super::channel::Amount;
use super::grip::{Grip, RELAXED};
use super::markup::Anchor;
use super::pose::{Pose, Sided, rest};
use super::rotation::{Rotation, angle_about};
use super::skin::SkinPoint;
use crate::math::{cos, sin};
use crate::skeleton::{MM, Skeleton, id};

/// The middle of the palm, in hand space.
const PALM: [i32; 3] = [58, 0, -16];
/// Metres from full stretch at which an arm starts to fall short.
const SOFT_REACH: f32 = 0.09;

#[derive(Debug, Clone, Copy)]
pub enum Place {
    Hanging {
        forward: i32,
        out: i32,
        bend: i32,
    },
    /// A point that this joint carries, or that stays in the room.
    Air(Option<&'static str>, [i32; 3]),
    /// Where a ray leaves the skin: a joint of the left or the middle, a start beside it, and a direction.
    Skin(&'static str, [i32; 3], [i32; 3]),
}

/// The part of the hand that is put at the place.
#[derive(Debug, Clone, Copy)]
enum HandPart {
    Point([i32; 3]),
    Tip(usize),
}

#[derive(Debug, Clone, Copy)]
pub struct HandPose {
    pub place: Place,
    part: HandPart,
    palm: Option<[i32; 3]>,
    fingers: Option<[i32; 3]>,
    elbow: [i32; 3],
    flex: [i32; 2],
    shrug: [i32; 2],
    pub grip: Grip,
    /// How far from the skin the hand is to end, if it is to be fitted to it.
    pub gap: Option<i32>,
    pub drapes: bool,
    pub marks: [Option<Anchor>; 2],
    /// What fitting found: the place on the skin, and the metres by which to draw the hand back.
    pub spot: Option<SkinPoint>,
    pub backoff: f32,
}

/// An arm that hangs under its weight: swung forward, held out, and bent at the elbow.
pub const fn hang(forward: i32, out: i32, bend: i32) -> HandPose {
    HandPose::new(Place::Hanging { forward, out, bend })
}

/// A hand in the air, which moves with the chest.
pub const fn air(at: [i32; 3]) -> HandPose {
    HandPose::new(Place::Air(Some("upperChest"), at))
}

/// A hand in the air, which moves with the head.
pub const fn by_head(at: [i32; 3]) -> HandPose {
    HandPose::new(Place::Air(Some("head"), at))
}

/// A hand that stays where it is in the room.
pub const fn room(at: [i32; 3]) -> HandPose {
    HandPose::new(Place::Air(None, at))
}

/// A hand on the skin, where a ray leaves it that starts `from` a joint. The palm faces the skin unless told.
pub const fn on(joint: &'static str, from: [i32; 3], toward: [i32; 3]) -> HandPose {
    HandPose::new(Place::Skin(joint, from, toward)).gap(0)
}

impl HandPose {
    const fn new(place: Place) -> Self {
        Self {
            place,
            part: HandPart::Point(PALM),
            palm: None,
            fingers: None,
            elbow: [4, -10, -4],
            flex: [0; 2],
            shrug: [0; 2],
            grip: RELAXED,
            gap: None,
            drapes: false,
            marks: [None; 2],
            spot: None,
            backoff: 0.0,
        }
    }

    /// The way the palm faces.
    pub const fn palm(self, toward: [i32; 3]) -> Self {
        Self { palm: Some(toward), ..self }
    }

    /// The way the hand points. Without it the hand follows the forearm, and the place is the wrist's.
    pub const fn fingers(self, toward: [i32; 3]) -> Self {
        Self { fingers: Some(toward), ..self }
    }

    /// The way the elbow points, as the chest sees it.
    pub const fn elbow(self, toward: [i32; 3]) -> Self {
        Self { elbow: toward, ..self }
    }

    /// Bends the wrist further: toward the palm, and toward the thumb.
    pub const fn flex(self, palmward: i32, thumbward: i32) -> Self {
        Self { flex: [palmward, thumbward], ..self }
    }

    pub const fn shrug(self, up: i32, forward: i32) -> Self {
        Self { shrug: [up, forward], ..self }
    }

    pub const fn grip(self, grip: Grip) -> Self {
        Self { grip, ..self }
    }

    /// Puts this point of hand space at the place, instead of the palm.
    pub const fn with(self, point: [i32; 3]) -> Self {
        Self { part: HandPart::Point(point), ..self }
    }

    /// Puts a fingertip at the place. The thumb is 0.
    pub const fn with_tip(self, finger: usize) -> Self {
        Self { part: HandPart::Tip(finger), ..self }
    }

    /// Slides the hand until it is this far from the skin: along the skin's normal, or in the air the palm's.
    pub const fn gap(self, gap: i32) -> Self {
        Self { gap: Some(gap), ..self }
    }

    /// The same pose before it lands, or as it leaves.
    pub const fn hover(self, gap: i32) -> Self {
        Self { drapes: false, ..self.gap(gap) }
    }

    /// Closes each finger until it lies on the skin.
    pub const fn draped(self) -> Self {
        Self { drapes: true, ..self }
    }

    /// Moves the place.
    pub const fn moved(mut self, [x, y, z]: [i32; 3]) -> Self {
        if let Place::Air(_, at) | Place::Skin(_, at, _) = &mut self.place {
            *at = [at[0] + x, at[1] + y, at[2] + z];
        }
        self
    }

    /// Marks the key up with a slot. A name may end in `.same` or `.other`, for the hand's side.
    pub const fn slot(self, name: &'static str) -> Self {
        Self { marks: [Some(Anchor::Slot(name)), self.marks[1]], ..self }
    }

    /// Gives the key a second mark, whose span overlaps the slot's.
    pub const fn mark(self, mark: Anchor) -> Self {
        Self { marks: [self.marks[0], Some(mark)], ..self }
    }

    /// The arm that reaches this on a posed trunk, whose shoulders are already raised and rolled by `shrug`.
    pub fn solve(&self, pose: &Pose, side: Side, shrug: Vec3) -> Arm {
        let (hand, chest) = (Skeleton::neutral().hand, id("upperChest"));
        let to_chest = pose.model[chest].inverse();
        let (at, turn) = self.anchor(pose, side);
        let (at, turn) =
            (side.vector(rest(chest) + to_chest * (at - pose.at[chest])), side.turn(to_chest * turn));
        let shrug = [shrug.x + self.shrug[0] as f32, shrug.y + self.shrug[1] as f32];
        let normal = self.spot.map(|spot| side.vector(spot.normal));
        let palm = self.palm.map(|palm| palm.vector().normalize()).or(normal.map(|normal| -normal));
        let at = at + turn * normal.or(palm.map(|palm| -palm)).unwrap_or_default() * self.backoff;
        let pole = self.elbow.vector();

        let mut arm = match (self.place, self.fingers.zip(palm)) {
            (Place::Hanging { forward, out, bend }, _) => {
                let [elbow, wrist] = hanging([forward, out, bend].vector()).map(|joint| turn * joint);
                Arm::reaching(|shoulder| shoulder + wrist, elbow, shrug, 0.0)
            }
            (_, Some((fingers, palm))) => {
                let turn = turn * Rotation::aligning([hand.along, -hand.back], [fingers.vector(), palm]);
                let mut arm =
                    Arm::reaching(|_| at - turn * (self.part_at() - hand.wrist), pole, shrug, SOFT_REACH);
                arm.turn_hand(turn);
                arm
            }
            _ => Arm::reaching(|_| at, pole, shrug, SOFT_REACH),
        };
        if let (None, Some(palm)) = (self.fingers, palm) {
            arm.twist = angle_about(hand.along, -hand.back, arm.forearm().inverse() * (turn * palm));
        }
        let [palmward, thumbward] = self.flex.map(|degrees| degrees as f32);
        arm.wrist = arm.wrist * Rotation::by(hand.along.cross(-hand.back) * palmward + hinge() * thumbward);
        arm
    }

    /// The place in model space, and how the directions written for it have turned.
    fn anchor(&self, pose: &Pose, side: Side) -> (Vec3, Rotation) {
        let sided = |at: [i32; 3]| side.vector(at.vector() * MM);
        match (self.place, self.spot) {
            (_, Some(spot)) => (spot.posed(pose), spot.turn(pose)),
            (Place::Air(Some(joint), at), _) => (pose.carry(id(joint), sided(at)), pose.model[id(joint)]),
            (Place::Air(None, at), _) => (sided(at), Rotation::IDENTITY),
            _ => (Vec3::ZERO, pose.bearing.toward(pose.model[id("upperChest")], 0.3)),
        }
    }

    fn part_at(&self) -> Vec3 {
        match self.part {
            HandPart::Point(point) => Skeleton::neutral().hand.to_model(point.vector()),
            HandPart::Tip(finger) => self.grip.chain(finger)[3],
        }
    }
}

/// The elbow and the wrist, from the shoulder. A hanging arm rolls inward a little.
fn hanging(angles: Vec3) -> [Vec3; 2] {
    const INWARD_DEGREES: f32 = 14.0;
    let [shoulder, elbow, wrist] = Side::Left.limbs().arm.map(rest);
    let turn = Rotation::about(Vec3::NEG_X, angles.x) * Rotation::about(Vec3::Z, angles.y);
    let turn = turn * Rotation::about(Vec3::NEG_Y, INWARD_DEGREES);
    let upper = Vec3::NEG_Y * shoulder.distance(elbow);
    let lower = Vec3::new(0.0, -cos(angles.z), sin(angles.z)) * elbow.distance(wrist);
    [turn * upper, turn * (upper + lower)]
}
