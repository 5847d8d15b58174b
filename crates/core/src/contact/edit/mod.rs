//! Edits: the poses that an animator gives a limb or the hips, over whatever the solver made of them.

mod grab;
mod keyed;
mod scope;

use glam::{Quat, Vec3};

pub use self::grab::Grab;
pub(crate) use self::keyed::KeyedPose;
pub(super) use self::keyed::skin_turn;
pub use self::scope::Scope;
use super::{Anchor, Lane, Markup, Span};
use crate::body::Body;

/// How a hand, a foot or the hips are posed for as long as a span lasts. What it leaves out is left to the solver.
///
/// The axes are those of the character at rest: x to its left, y up and z ahead. Turns are rotation vectors in degrees.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Edit {
    /// For a hand, the slot that it is placed by.
    pub slot: Option<String>,
    /// Metres. With a slot: from where the clip has the palm beside that, in axes that turn with it. Without: from where the
    /// solver has the palm, the ankle or the hips, in model space.
    pub shift: Option<[f32; 3]>,
    /// Whether the palm is then laid on the nearest skin or cloth. It needs a slot.
    pub touches: bool,
    /// In the part's own axes: of a hand from the clip's, and of a foot or the hips from the solver's.
    pub turn: Option<[f32; 3]>,
    /// In the trunk's axes: of an upper arm from the clip's, or of a thigh from the solver's.
    pub swing: Option<[f32; 3]>,
    /// The bodies that it is for.
    pub scope: Scope,
}

impl Edit {
    /// The most metres of a shift along any axis.
    pub const FURTHEST: f32 = 10.0;

    /// The same for the other side of the body, but for the name of its slot.
    pub(super) fn mirrored(&self) -> Self {
        let turned = |[x, y, z]: [f32; 3]| [x, 0.0 - y, 0.0 - z];
        Self {
            shift: self.shift.map(|[x, y, z]| [0.0 - x, y, z]),
            turn: self.turn.map(turned),
            swing: self.swing.map(turned),
            ..self.clone()
        }
    }
}

pub(super) fn rotation(degrees: [f32; 3]) -> Quat {
    Quat::from_scaled_axis(Vec3::from(degrees).map(f32::to_radians))
}

impl Span {
    /// Its edit, if it is one.
    pub fn edit(&self) -> Option<&Edit> {
        if let Anchor::Edit(edit) = &self.anchor { Some(edit) } else { None }
    }
}

/// The edits of one lane on one body at one time, each with its weight there.
pub(crate) struct Edits<'a>(Vec<(&'a Edit, f32)>);

impl<'a> Edits<'a> {
    /// From 0 to 1: how far the lane is posed at all.
    pub fn weight(&self) -> f32 {
        self.0.iter().map(|&(_, weight)| weight).sum::<f32>().min(1.0)
    }

    /// Those that have some `part`, with shares that sum to 1 at most. Edits for some bodies outrank those for all.
    pub fn shares<T>(&self, part: impl Fn(&'a Edit) -> Option<T>) -> Vec<(T, f32)> {
        let (mut shares, mut left) = (Vec::new(), 1.0);
        for is_for_all in [false, true] {
            let rank = self.0.iter().filter(|(edit, _)| (edit.scope == Scope::All) == is_for_all);
            let rank: Vec<(T, f32)> =
                rank.filter_map(|&(edit, weight)| Some((part(edit)?, weight))).collect();
            let sum: f32 = rank.iter().map(|&(_, weight)| weight).sum();
            shares.extend(rank.into_iter().map(|(part, weight)| (part, left * weight / sum.max(1.0))));
            left *= 1.0 - sum.min(1.0);
        }
        shares
    }
}

impl Markup {
    /// Whether any edit holds for a body at all.
    pub fn is_edited_for(&self, body: &Body) -> bool {
        self.spans()
            .any(|(_, span)| span.edit().is_some_and(|edit| span.weight * edit.scope.weight(body) > 0.0))
    }

    /// Whether the two differ in their edits at most, so that the solver's own work is the same for both.
    pub fn is_alike_but_for_edits(&self, other: &Self) -> bool {
        let is_plain = |(_, span): &(Lane, &Span)| span.edit().is_none();
        self.looped == other.looped && self.spans().filter(is_plain).eq(other.spans().filter(is_plain))
    }

    /// In a loop, a fade that passes one end comes in at the other.
    pub(crate) fn edits(&self, lane: Lane, body: &Body, time: f32) -> Edits<'_> {
        let lap = if self.looped { self.length } else { 0.0 };
        let weighed = self.lane(lane).iter().filter_map(|span| {
            let edit = span.edit()?;
            let weight =
                [time - lap, time, time + lap].map(|it| span.weight_at(it)).into_iter().fold(0.0, f32::max);
            Some((edit, if weight > 0.0 { weight * edit.scope.weight(body) } else { 0.0 }))
        });
        Edits(weighed.filter(|&(_, weight)| weight > 0.0).collect())
    }
}
