//! A game's own targets for hands and feet.

use akimbo_core::contact;
use akimbo_core::rig::Side;

use crate::{Body, Frame};

/// One of a humanoid's limbs, by its own left and right.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Limb {
    LeftArm,
    RightArm,
    LeftLeg,
    RightLeg,
}

/// Where a wrist or an ankle is to be. Model space, metres.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct IkTarget {
    /// One that is out of reach straightens the limb toward it.
    pub position: [f32; 3],
    /// Of the hand's or the foot's joint: x, y, z, w. With none, it stays turned as it is.
    pub rotation: Option<[f32; 4]>,
    /// A place that the elbow or the knee points to. With none, the limb bends in the plane that it is in.
    pub pole: Option<[f32; 3]>,
    /// How much of the way the limb goes, from 0 to 1.
    pub weight: f32,
}

impl IkTarget {
    /// A place alone, at full weight.
    pub fn at(position: [f32; 3]) -> Self {
        Self { position, rotation: None, pole: None, weight: 1.0 }
    }
}

impl Frame {
    /// Sends a limb of a solved frame to a target. It has the last word, so call it after any
    /// [`Live::correct`](crate::Live::correct); nothing keeps the limb out of the body. It does not allocate.
    ///
    /// A target that is not finite does nothing, and neither does any on a character that is no humanoid.
    ///
    /// # Panics
    /// If the frame and the body are not of one character.
    pub fn reach(&mut self, body: &Body, limb: Limb, target: IkTarget) {
        let side = if matches!(limb, Limb::LeftArm | Limb::LeftLeg) { Side::Left } else { Side::Right };
        let target = contact::IkTarget {
            position: target.position.into(),
            rotation: target.rotation.map(glam::Quat::from_array),
            pole: target.pole.map(Into::into),
            weight: target.weight,
        };
        match limb {
            Limb::LeftArm | Limb::RightArm => self.0.reach_with_arm(&body.0, side, target),
            Limb::LeftLeg | Limb::RightLeg => self.0.reach_with_leg(&body.0, side, target),
        }
    }
}
