//! What an audit says: what is wrong, where and when.

use serde::{Deserialize, Serialize};

use super::{FloorPart, Tolerances};
use crate::contact::Lane;
use crate::rig::Side;

/// What is wrong. The last two only warn.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    HandSunk,
    ForearmSunk,
    UpperArmSunk,
    LostTouch,
    Jump,
    Drift,
    Aim,
    /// In the trunk.
    ThighSunk,
    /// In the other leg.
    LegSunk,
    FloorSunk,
    LostSupport,
    /// These five are found only in a scene.
    PartnerSunk,
    ObjectSunk,
    /// A hand that is off a partner or an object.
    LostHold,
    SeatSunk,
    LostSeat,
    StaleMarkup,
    /// A lost touch to which the body leaves no way.
    OutOfReach,
    FootSlide,
}

impl Kind {
    pub fn is_fault(self) -> bool {
        !matches!(self, Self::OutOfReach | Self::FootSlide)
    }

    /// Whether it is of points that lie too deep, which [`Surface::sunk`](super::Surface::sunk) gives.
    pub fn is_sunk(self) -> bool {
        Tolerances::default().depth(self).is_some()
    }

    pub(super) fn lane(self, side: Option<Side>, part: Option<FloorPart>) -> Lane {
        let is_of_leg = matches!(self, Self::ThighSunk | Self::LegSunk | Self::FootSlide)
            || matches!(part, Some(FloorPart::Foot | FloorPart::Shin));
        side.map_or(Lane::Root, if is_of_leg { Lane::Leg } else { Lane::Hand })
    }

    /// As in files and on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::HandSunk => "hand-sunk",
            Self::ForearmSunk => "forearm-sunk",
            Self::UpperArmSunk => "upper-arm-sunk",
            Self::LostTouch => "lost-touch",
            Self::Jump => "jump",
            Self::Drift => "drift",
            Self::Aim => "aim",
            Self::ThighSunk => "thigh-sunk",
            Self::LegSunk => "leg-sunk",
            Self::FloorSunk => "floor-sunk",
            Self::LostSupport => "lost-support",
            Self::PartnerSunk => "partner-sunk",
            Self::ObjectSunk => "object-sunk",
            Self::LostHold => "lost-hold",
            Self::SeatSunk => "seat-sunk",
            Self::LostSeat => "lost-seat",
            Self::StaleMarkup => "stale-markup",
            Self::OutOfReach => "out-of-reach",
            Self::FootSlide => "foot-slide",
        }
    }
}

/// An unbroken run of samples in which one limb is beyond one tolerance. Times are seconds.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub kind: Kind,
    /// `None` for stale markup, and for [`FloorPart::Body`].
    pub side: Option<Side>,
    /// What is in the floor, a partner or an object, or has left it.
    pub part: Option<FloorPart>,
    pub from: f32,
    pub to: f32,
    /// When it is worst.
    pub time: f32,
    /// How bad it is then; for a sliding foot, the length of the whole slide.
    pub mm: f32,
    /// The same for a drift or an aim, whose `mm` is what this angle makes at the elbow, or half a metre from the hand.
    pub degrees: Option<f32>,
    /// Where it is then, in model space or a scene's world: the deepest point, the missed place, or the joint.
    pub point: Option<[f32; 3]>,
    /// The slot nearest to the place: a partner's, if it is about one.
    pub slot: Option<String>,
    /// The name of the partner or the object that it is about.
    pub other: Option<String>,
}

impl Finding {
    /// Of markup that was written for a clip of another length.
    pub const STALE: Self = Self {
        kind: Kind::StaleMarkup,
        side: None,
        part: None,
        from: 0.0,
        to: 0.0,
        time: 0.0,
        mm: 0.0,
        degrees: None,
        point: None,
        slot: None,
        other: None,
    };

    /// The lane of the markup in which a `free` span excuses it. `None` for stale markup.
    pub fn lane(&self) -> Option<Lane> {
        (self.kind != Kind::StaleMarkup).then(|| self.kind.lane(self.side, self.part))
    }

    /// A clause such as "left hand sunk 34 mm at hip.side.left".
    pub fn describe(&self) -> String {
        let (side, mm, degrees) = (self.side.map_or("", Side::name), self.mm, self.degrees.unwrap_or(0.0));
        let part = format!("{side} {}", self.part.map_or("", FloorPart::name));
        let (part, other) = (part.trim_start(), self.other.as_deref().unwrap_or_default());
        let (what, link) = match self.kind {
            Kind::HandSunk => (format!("{side} hand sunk {mm:.0} mm"), "at"),
            Kind::ForearmSunk => (format!("{side} forearm sunk {mm:.0} mm"), "at"),
            Kind::UpperArmSunk => (format!("{side} upper arm sunk {mm:.0} mm"), "at"),
            Kind::LostTouch => (format!("{side} hand misses its touch by {mm:.0} mm"), "at"),
            Kind::Jump => (format!("{side} arm jumps {mm:.0} mm"), "near"),
            Kind::Drift => (format!("{side} arm is raised {degrees:.0}° over the clip's"), "near"),
            Kind::Aim => (format!("{side} hand is {degrees:.0}° off its aim"), "near"),
            Kind::OutOfReach => (format!("{side} hand cannot reach its touch, by {mm:.0} mm"), "at"),
            Kind::StaleMarkup => ("the markup was written for a clip of another length".to_owned(), ""),
            Kind::FootSlide => (format!("{side} foot slides {mm:.0} mm"), ""),
            Kind::ThighSunk => (format!("{side} thigh sunk {mm:.0} mm"), "at"),
            Kind::LegSunk => (format!("{side} leg sunk {mm:.0} mm in the other"), "at"),
            Kind::FloorSunk => (format!("{part} is {mm:.0} mm under the floor"), "near"),
            Kind::LostSupport => (format!("{part} floats {mm:.0} mm over the floor"), "near"),
            Kind::PartnerSunk => (format!("{part} sunk {mm:.0} mm in `{other}`"), "at"),
            Kind::ObjectSunk | Kind::SeatSunk => (format!("{part} sunk {mm:.0} mm in `{other}`"), "near"),
            Kind::LostHold => (format!("{part} misses its hold on `{other}` by {mm:.0} mm"), "near"),
            Kind::LostSeat => (format!("{part} hovers {mm:.0} mm off `{other}`"), "near"),
        };
        self.slot.as_ref().map_or(what.clone(), |slot| format!("{what} {link} {slot}"))
    }
}
