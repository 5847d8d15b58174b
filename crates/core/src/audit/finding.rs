//! What an audit says: findings, totals, and the tolerances that decide them.

use serde::{Deserialize, Serialize};

use crate::rig::Side;

/// What is wrong. The last three only warn.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    HandSunk,
    ForearmSunk,
    LostTouch,
    Jump,
    Drift,
    Aim,
    StaleMarkup,
    /// A lost touch to which the body leaves no way.
    OutOfReach,
    FootSlide,
    ThighSunk,
}

impl Kind {
    pub fn is_fault(self) -> bool {
        !matches!(self, Self::OutOfReach | Self::FootSlide | Self::ThighSunk)
    }

    /// As in files and on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::HandSunk => "hand-sunk",
            Self::ForearmSunk => "forearm-sunk",
            Self::LostTouch => "lost-touch",
            Self::Jump => "jump",
            Self::Drift => "drift",
            Self::Aim => "aim",
            Self::StaleMarkup => "stale-markup",
            Self::OutOfReach => "out-of-reach",
            Self::FootSlide => "foot-slide",
            Self::ThighSunk => "thigh-sunk",
        }
    }
}

/// An unbroken run of samples in which one limb is beyond one tolerance. Times are seconds.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub kind: Kind,
    /// `None` for stale markup.
    pub side: Option<Side>,
    pub from: f32,
    pub to: f32,
    /// When it is worst.
    pub time: f32,
    /// How bad it is then; for a sliding foot, the length of the whole slide.
    pub mm: f32,
    /// The same for a drift or an aim, whose `mm` is what this angle makes at the elbow, or half a metre from the hand.
    pub degrees: Option<f32>,
    /// Where it is then, in model space: the deepest point, the missed place, or the joint.
    pub point: Option<[f32; 3]>,
    /// The slot nearest to the place.
    pub slot: Option<String>,
}

impl Finding {
    /// A clause such as "left hand sunk 34 mm at hip.side.left".
    pub fn describe(&self) -> String {
        let (side, mm, degrees) = (self.side.map_or("", Side::name), self.mm, self.degrees.unwrap_or(0.0));
        let (what, link) = match self.kind {
            Kind::HandSunk => (format!("{side} hand sunk {mm:.0} mm"), "at"),
            Kind::ForearmSunk => (format!("{side} forearm sunk {mm:.0} mm"), "at"),
            Kind::LostTouch => (format!("{side} hand misses its touch by {mm:.0} mm"), "at"),
            Kind::Jump => (format!("{side} arm jumps {mm:.0} mm"), "near"),
            Kind::Drift => (format!("{side} arm is raised {degrees:.0}° over the clip's"), "near"),
            Kind::Aim => (format!("{side} hand is {degrees:.0}° off its aim"), "near"),
            Kind::OutOfReach => (format!("{side} hand cannot reach its touch, by {mm:.0} mm"), "at"),
            Kind::StaleMarkup => ("the markup was written for a clip of another length".to_owned(), ""),
            Kind::FootSlide => (format!("{side} foot slides {mm:.0} mm"), ""),
            Kind::ThighSunk => (format!("{side} thigh sunk {mm:.0} mm"), "at"),
        };
        self.slot.as_ref().map_or(what.clone(), |slot| format!("{what} {link} {slot}"))
    }
}

/// The most that passes, in millimetres but for the last two.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub struct Tolerances {
    pub hand_sunk: f32,
    /// Greater than a hand's, because flesh gives where a forearm rests on the body.
    pub forearm_sunk: f32,
    /// A hand this near to the source body touches it.
    pub touch: f32,
    pub lost_touch: f32,
    /// How far over the skin a touch that was made on another character may stray, on a person 1.7 m tall.
    pub place: f32,
    pub jump: f32,
    pub foot_slide: f32,
    pub thigh_sunk: f32,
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
            touch: 10.0,
            lost_touch: 30.0,
            place: 60.0,
            jump: 8.0,
            foot_slide: 50.0,
            thigh_sunk: 40.0,
            drift: 45.0,
            aim: 5.0,
        }
    }
}

impl Tolerances {
    /// How many of [`Tolerances::named`] are millimetres. The rest are degrees.
    const IN_MM: usize = 8;

    /// Such as "in mm: hand-sunk 10, …; in degrees: drift 45, aim 5".
    pub fn describe(mut self) -> String {
        let stated = self.named().map(|(name, value)| format!("{name} {value}"));
        let (mm, degrees) = stated.split_at(Self::IN_MM);
        format!("in mm: {}; in degrees: {}", mm.join(", "), degrees.join(", "))
    }

    /// Each with its name on the command line.
    pub fn named(&mut self) -> [(&'static str, &mut f32); 10] {
        [
            (Kind::HandSunk.name(), &mut self.hand_sunk),
            (Kind::ForearmSunk.name(), &mut self.forearm_sunk),
            ("touch", &mut self.touch),
            (Kind::LostTouch.name(), &mut self.lost_touch),
            ("place", &mut self.place),
            (Kind::Jump.name(), &mut self.jump),
            (Kind::FootSlide.name(), &mut self.foot_slide),
            (Kind::ThighSunk.name(), &mut self.thigh_sunk),
            (Kind::Drift.name(), &mut self.drift),
            (Kind::Aim.name(), &mut self.aim),
        ]
    }
}

/// Counts of samples, each of which is one hand on one tested frame. A free hand is not sampled.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Totals {
    pub samples: u32,
    pub hand_sunk: u32,
    pub forearm_sunk: u32,
    pub touches: u32,
    /// Touches that are neither lost nor sunk.
    pub touches_held: u32,
    pub deepest_hand_mm: f32,
    /// The worst jump.
    pub pop_mm: f32,
}

impl Totals {
    pub fn add(&mut self, other: &Self) {
        self.samples += other.samples;
        self.hand_sunk += other.hand_sunk;
        self.forearm_sunk += other.forearm_sunk;
        self.touches += other.touches;
        self.touches_held += other.touches_held;
        self.deepest_hand_mm = self.deepest_hand_mm.max(other.deepest_hand_mm);
        self.pop_mm = self.pop_mm.max(other.pop_mm);
    }
}

/// One clip measured on one body.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Audit {
    pub totals: Totals,
    /// In order of time.
    pub findings: Vec<Finding>,
    /// One figure to rank bodies by, which no tolerance cuts off: the mean over the samples of the hand's
    /// depth, the forearm's depth and the touch's miss, plus the worst jump. Millimetres.
    pub severity: f32,
}
