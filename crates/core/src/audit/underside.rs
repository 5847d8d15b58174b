//! What of a body can meet the floor, and how low each part of it is in a pose.

use glam::Vec3A;
use serde::{Deserialize, Serialize};

use crate::rig::Side::{Left, Right};
use crate::rig::{Part, Segment, Side};

/// Soles that rest further than this from Y = 0, in metres, stand on a floor of their own.
const OFF_THE_FLOOR: f32 = 0.05;

/// What a finding about the floor, a partner or an object is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FloorPart {
    Foot,
    Shin,
    Hand,
    /// Above the wrist. It is never taken for a support.
    Arm,
    /// The trunk, the head and the thighs. It has no side.
    Body,
}

impl FloorPart {
    pub(super) const ALL: [(Self, Option<Side>); 9] = [
        (Self::Body, None),
        (Self::Foot, Some(Left)),
        (Self::Foot, Some(Right)),
        (Self::Shin, Some(Left)),
        (Self::Shin, Some(Right)),
        (Self::Hand, Some(Left)),
        (Self::Hand, Some(Right)),
        (Self::Arm, Some(Left)),
        (Self::Arm, Some(Right)),
    ];

    pub(super) fn of(part: Part) -> (Self, Option<Side>) {
        match part {
            Part::Trunk | Part::Head | Part::Leg(_, Segment::Upper) => (Self::Body, None),
            Part::Leg(side, Segment::Lower) => (Self::Shin, Some(side)),
            Part::Leg(side, Segment::End) => (Self::Foot, Some(side)),
            Part::Arm(side, Segment::End) => (Self::Hand, Some(side)),
            Part::Arm(side, _) => (Self::Arm, Some(side)),
        }
    }

    /// As in files.
    pub fn name(self) -> &'static str {
        ["foot", "shin", "hand", "arm", "body"][self as usize]
    }
}

/// The vertices that one part owns.
#[derive(Debug)]
pub(super) struct Patch {
    pub part: Part,
    pub skin: Vec<u32>,
    /// Those of cloth, hair and the like.
    pub cover: Vec<u32>,
}

#[derive(Debug)]
pub(super) struct Underside {
    /// The floor's height, which is the same for every body of a character.
    pub floor: f32,
    pub patches: Vec<Patch>,
}

/// A point, and the metres by which it is over the floor.
#[derive(Debug, Clone, Copy)]
pub(super) struct Low {
    pub point: Vec3A,
    pub height: f32,
}

/// In one pose, each part's lowest point of skin, and of what covers that.
#[derive(Debug)]
pub(super) struct Lowest(Vec<(Part, [Option<Low>; 2])>);

impl Underside {
    /// `vertices` come with their parts, and with whether they are skin. `neutral` has the skin's on the neutral body.
    pub fn new(vertices: impl Iterator<Item = (u32, Part, bool)>, neutral: &[Vec3A]) -> Self {
        let mut patches: Vec<Patch> = Vec::new();
        for (vertex, part, is_skin) in vertices {
            let index = patches.iter().position(|patch| patch.part == part).unwrap_or_else(|| {
                patches.push(Patch { part, skin: Vec::new(), cover: Vec::new() });
                patches.len() - 1
            });
            let patch = &mut patches[index];
            if is_skin { &mut patch.skin } else { &mut patch.cover }.push(vertex);
        }
        let legs = patches.iter().filter(|patch| matches!(patch.part, Part::Leg(..)));
        let soles =
            legs.flat_map(|patch| &patch.skin).map(|&vertex| neutral[vertex as usize].y).reduce(f32::min);
        Self { floor: soles.filter(|soles| soles.abs() > OFF_THE_FLOOR).unwrap_or(0.0), patches }
    }

    /// `at` gives a vertex's place in the pose.
    pub fn lowest(&self, at: impl Fn(u32) -> Vec3A) -> Lowest {
        let low = |vertices: &Vec<u32>| {
            let point =
                vertices.iter().map(|&vertex| at(vertex)).reduce(|a, b| if b.y < a.y { b } else { a })?;
            Some(Low { point, height: point.y - self.floor })
        };
        Lowest(self.patches.iter().map(|patch| (patch.part, [&patch.skin, &patch.cover].map(low))).collect())
    }
}

impl Lowest {
    /// Of the skin of the parts that `counts` accepts.
    pub fn skin(&self, counts: impl Fn(Part) -> bool) -> Option<Low> {
        least(self.0.iter().filter(|(part, _)| counts(*part)).filter_map(|(_, [skin, _])| *skin))
    }

    /// The same, with all that covers them.
    pub fn outermost(&self, counts: impl Fn(Part) -> bool) -> Option<Low> {
        least(self.0.iter().filter(|(part, _)| counts(*part)).flat_map(|(_, lows)| *lows).flatten())
    }
}

fn least(lows: impl Iterator<Item = Low>) -> Option<Low> {
    lows.min_by(|a, b| a.height.total_cmp(&b.height))
}
