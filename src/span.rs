//! The spans and edits that markup is made of.

use akimbo_core::contact as inner;
use akimbo_core::rig::Side;

/// What a [`Span`] is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Lane {
    /// With its arm.
    LeftHand,
    /// With its arm.
    RightHand,
    /// It can be edited, or left free.
    LeftLeg,
    /// It can be edited, or left free.
    RightLeg,
    /// The hips. They can be edited, or left free.
    Root,
}

/// What a [`Span`] asks of its lane.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Anchor {
    /// The hand follows this slot of its own body.
    Slot(String),
    /// The hand follows a slot of a partner or an object.
    Foreign {
        /// The owner's name.
        of: String,
        /// The slot's.
        slot: String,
    },
    /// It is neither corrected nor checked.
    Free,
    /// The hands stay as far apart as on the source body.
    Spacing,
    /// The hand stays where the neutral body has it.
    World,
    /// The hand points as in the clip, with whatever it holds.
    Aim,
    /// The hand stays on the same point of what the other holds.
    Grip,
    /// It is posed by hand. Only a tailoring plays this.
    Edit(Edit),
}

/// How a hand, a foot or the hips are posed. Start from the default: what it leaves out is left to the solver.
///
/// The axes are those of the character at rest: x to its left, y up and z ahead. Turns are rotation vectors in degrees.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Edit {
    /// For a hand, the slot that it is placed by.
    pub slot: Option<String>,
    /// A file's `move`, in metres: from where the clip has the palm beside the slot, or without one, from where the solver
    /// has the palm, the ankle or the hips.
    pub shift: Option<[f32; 3]>,
    /// Whether the palm is then laid on the nearest skin or cloth. It needs a slot.
    pub touches: bool,
    /// Of a hand from the clip's, and of a foot or the hips from the solver's.
    pub turn: Option<[f32; 3]>,
    /// Of an upper arm from the clip's, or of a thigh from the solver's.
    pub swing: Option<[f32; 3]>,
    /// The bodies that it is for.
    pub scope: Scope,
}

/// The bodies that an [`Edit`] is for. All others play as they would without it.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub enum Scope {
    /// Every body.
    #[default]
    All,
    /// Those that wear this garment: one of the wardrobe, or a file by its name without the extension.
    Garment(String),
    /// Those whose slider is past one end of a range.
    Slider {
        /// The slider's.
        name: String,
        /// The edit has no weight up to the first value, and all from the second on. They may run up or down.
        range: [f32; 2],
    },
}

/// One line of [`Markup`](crate::Markup). Times are seconds.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Span {
    /// What it is about.
    pub lane: Lane,
    /// What it asks for.
    pub anchor: Anchor,
    /// When it reaches its weight.
    pub from: f32,
    /// When it starts to fade. A key has the same time for both.
    pub to: f32,
    /// From 0 to 1.
    pub weight: f32,
    /// How long it fades in before `from`.
    pub fade_in: f32,
    /// How long it fades out after `to`.
    pub fade_out: f32,
}

const LANES: [(Lane, inner::Lane); 5] = [
    (Lane::LeftHand, inner::Lane::Hand(Side::Left)),
    (Lane::RightHand, inner::Lane::Hand(Side::Right)),
    (Lane::LeftLeg, inner::Lane::Leg(Side::Left)),
    (Lane::RightLeg, inner::Lane::Leg(Side::Right)),
    (Lane::Root, inner::Lane::Root),
];

impl Span {
    /// At full weight between two times, with fades of a quarter of a second.
    pub fn new(lane: Lane, anchor: Anchor, from: f32, to: f32) -> Self {
        Self { lane, anchor, from, to, weight: 1.0, fade_in: inner::Span::FADE, fade_out: inner::Span::FADE }
    }

    pub(crate) fn all_of(markup: &akimbo_core::Markup) -> impl Iterator<Item = Self> {
        LANES
            .into_iter()
            .flat_map(|(lane, own)| markup.lane(own).iter().map(move |span| Self::wrap(lane, span.clone())))
    }

    fn wrap(lane: Lane, inner::Span { anchor, from, to, weight, fade_in, fade_out }: inner::Span) -> Self {
        let anchor = match anchor {
            inner::Anchor::Slot(slot) => Anchor::Slot(slot),
            inner::Anchor::Foreign { of, slot } => Anchor::Foreign { of, slot },
            inner::Anchor::Hold(inner::Hold::Free) => Anchor::Free,
            inner::Anchor::Hold(inner::Hold::Spacing) => Anchor::Spacing,
            inner::Anchor::Hold(inner::Hold::World) => Anchor::World,
            inner::Anchor::Hold(inner::Hold::Aim) => Anchor::Aim,
            inner::Anchor::Hold(inner::Hold::Grip) => Anchor::Grip,
            inner::Anchor::Edit(inner::Edit { slot, shift, touches, turn, swing, scope }) => {
                let scope = match scope {
                    inner::Scope::All => Scope::All,
                    inner::Scope::Garment(name) => Scope::Garment(name),
                    inner::Scope::Slider { name, range } => Scope::Slider { name, range },
                };
                Anchor::Edit(Edit { slot, shift, touches, turn, swing, scope })
            }
        };
        Self { lane, anchor, from, to, weight, fade_in, fade_out }
    }

    pub(crate) fn into_inner(self) -> (inner::Lane, inner::Span) {
        let Self { lane, anchor, from, to, weight, fade_in, fade_out } = self;
        let anchor = match anchor {
            Anchor::Slot(slot) => inner::Anchor::Slot(slot),
            Anchor::Foreign { of, slot } => inner::Anchor::Foreign { of, slot },
            Anchor::Free => inner::Anchor::Hold(inner::Hold::Free),
            Anchor::Spacing => inner::Anchor::Hold(inner::Hold::Spacing),
            Anchor::World => inner::Anchor::Hold(inner::Hold::World),
            Anchor::Aim => inner::Anchor::Hold(inner::Hold::Aim),
            Anchor::Grip => inner::Anchor::Hold(inner::Hold::Grip),
            Anchor::Edit(Edit { slot, shift, touches, turn, swing, scope }) => {
                let scope = match scope {
                    Scope::All => inner::Scope::All,
                    Scope::Garment(name) => inner::Scope::Garment(name),
                    Scope::Slider { name, range } => inner::Scope::Slider { name, range },
                };
                inner::Anchor::Edit(inner::Edit { slot, shift, touches, turn, swing, scope })
            }
        };
        (LANES[lane as usize].1, inner::Span { anchor, from, to, weight, fade_in, fade_out })
    }
}
