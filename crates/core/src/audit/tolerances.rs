//! The sizes beyond which an audit finds fault.

use serde::Serialize;

use super::Kind;
use crate::{Error, Result};

/// The most that passes, in millimetres but for the last two.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub struct Tolerances {
    pub hand_sunk: f32,
    /// Greater than a hand's, because flesh gives where a forearm rests on the body.
    pub forearm_sunk: f32,
    pub upper_arm_sunk: f32,
    /// A hand this near to the source body touches it.
    pub touch: f32,
    pub lost_touch: f32,
    /// How far over the skin a touch that was made on another character may stray, on a person 1.7 m tall.
    pub place: f32,
    pub jump: f32,
    pub foot_slide: f32,
    pub thigh_sunk: f32,
    pub leg_sunk: f32,
    pub floor_sunk: f32,
    /// A part of the source body this near to the floor rests on it.
    pub support: f32,
    pub lost_support: f32,
    /// Of any part but a hand, which has `hold_sunk` in either.
    pub partner_sunk: f32,
    pub object_sunk: f32,
    pub hold_sunk: f32,
    pub lost_hold: f32,
    /// Over a seat, or into it.
    pub seat: f32,
    /// Degrees.
    #[serde(skip)]
    pub drift: f32,
    #[serde(skip)]
    pub aim: f32,
}

impl Default for Tolerances {
    fn default() -> Self {
        Self {
            hand_sunk: 10.0,
            forearm_sunk: 25.0,
            upper_arm_sunk: 30.0,
            touch: 10.0,
            lost_touch: 30.0,
            place: 60.0,
            jump: 8.0,
            foot_slide: 50.0,
            thigh_sunk: 40.0,
            leg_sunk: 25.0,
            floor_sunk: 15.0,
            support: 20.0,
            lost_support: 30.0,
            partner_sunk: 25.0,
            object_sunk: 25.0,
            hold_sunk: 15.0,
            lost_hold: 20.0,
            seat: 20.0,
            drift: 45.0,
            aim: 5.0,
        }
    }
}

impl Tolerances {
    /// How many of [`Tolerances::named`] are millimetres. The rest are degrees.
    const IN_MM: usize = 18;

    /// Such as "in mm: hand-sunk 10, …; in degrees: drift 45, aim 5".
    pub fn describe(mut self) -> String {
        let stated = self.named().map(|(name, value)| format!("{name} {value}"));
        let (mm, degrees) = stated.split_at(Self::IN_MM);
        format!("in mm: {}; in degrees: {}", mm.join(", "), degrees.join(", "))
    }

    /// How deep a point may be, for a kind that [is sunk](Kind::is_sunk).
    pub fn depth(&self, kind: Kind) -> Option<f32> {
        match kind {
            Kind::HandSunk => Some(self.hand_sunk),
            Kind::ForearmSunk => Some(self.forearm_sunk),
            Kind::UpperArmSunk => Some(self.upper_arm_sunk),
            Kind::ThighSunk => Some(self.thigh_sunk),
            Kind::LegSunk => Some(self.leg_sunk),
            Kind::FloorSunk => Some(self.floor_sunk),
            _ => None,
        }
    }

    /// By one of the names of [`Tolerances::named`].
    pub fn set(&mut self, name: &str, size: f32) -> Result<()> {
        let names = self.named().map(|(name, _)| name);
        let named = self.named().into_iter().find(|(own, _)| *own == name);
        let (_, own) = named.ok_or_else(|| Error::unknown("tolerance", name, names))?;
        if !(size.is_finite() && size >= 0.0) {
            return Err(Error::new(format!("the tolerance `{name}` is {size}"), "give a number, 0 or more"));
        }
        *own = size;
        Ok(())
    }

    /// Each with its name on the command line.
    pub fn named(&mut self) -> [(&'static str, &mut f32); 20] {
        [
            (Kind::HandSunk.name(), &mut self.hand_sunk),
            (Kind::ForearmSunk.name(), &mut self.forearm_sunk),
            (Kind::UpperArmSunk.name(), &mut self.upper_arm_sunk),
            ("touch", &mut self.touch),
            (Kind::LostTouch.name(), &mut self.lost_touch),
            ("place", &mut self.place),
            (Kind::Jump.name(), &mut self.jump),
            (Kind::FootSlide.name(), &mut self.foot_slide),
            (Kind::ThighSunk.name(), &mut self.thigh_sunk),
            (Kind::LegSunk.name(), &mut self.leg_sunk),
            (Kind::FloorSunk.name(), &mut self.floor_sunk),
            ("support", &mut self.support),
            (Kind::LostSupport.name(), &mut self.lost_support),
            (Kind::PartnerSunk.name(), &mut self.partner_sunk),
            (Kind::ObjectSunk.name(), &mut self.object_sunk),
            ("hold-sunk", &mut self.hold_sunk),
            (Kind::LostHold.name(), &mut self.lost_hold),
            ("seat", &mut self.seat),
            (Kind::Drift.name(), &mut self.drift),
            (Kind::Aim.name(), &mut self.aim),
        ]
    }
}
