//! All that the solver knows about one frame.

use std::ops::Range;

use bytemuck::cast_slice_mut;
use glam::{Affine3A, Vec3A, Vec4};

use super::equations::NormalEquations;
use super::flesh::Sensed;
use super::{Floor, Goal, Linkage, Pad, PairState, Seated, Touch, Whose};
use crate::contact::hull::Balls;

/// A [`Part`](super::Part) as the clip shapes it in this frame, with its fingers curled or its prop turned.
pub(in crate::contact) struct PartState {
    /// As large as other parts find them.
    pub balls: Balls,
    /// The points of its surface that may touch.
    pub points: Balls,
    /// The nearest first.
    pub touches: Vec<Touch>,
    pub pads: Vec<Pad>,
    /// For each ball, the metres by which it may lie deeper in this frame. May be empty.
    pub leeway: Vec<f32>,
    /// What its pads and touches may lie on, if not just any skin, and the least share of its touches that it then keeps.
    pub holds: Option<(Whose, f32)>,
    /// The way in which it would rather leave an object that it is deep in. The longer, the more so.
    pub retreat: Vec3A,
    pub seated: Seated,
    /// Its skinning matrix when it was last posed, and the most metres that any of it has moved in all.
    posed: Option<Affine3A>,
    pub(super) travelled: f32,
    /// Of its own hull, and of the others.
    pub(super) sensed: [Vec<Sensed>; 2],
    /// Scales its touches. It falls for as long as they wedge the part into something, or strain in vain.
    pub(super) grasp: f32,
}

impl PartState {
    pub fn new(balls: Balls) -> Self {
        let (points, touches, pads, leeway, sensed) = Default::default();
        let (holds, retreat, seated, posed, travelled) = Default::default();
        Self {
            balls,
            points,
            touches,
            pads,
            leeway,
            holds,
            retreat,
            seated,
            posed,
            travelled,
            sensed,
            grasp: 1.0,
        }
    }

    pub(super) fn travel_to(&mut self, skin: &Affine3A) {
        let was = self.posed.replace(*skin).unwrap_or(*skin);
        let turn = skin.matrix3 - was.matrix3;
        let turned =
            (turn.x_axis.length_squared() + turn.y_axis.length_squared() + turn.z_axis.length_squared())
                .sqrt();
        let centre = self.balls.centre;
        self.travelled += skin.transform_point3a(centre).distance(was.transform_point3a(centre))
            + turned * self.balls.radius;
    }

    pub(super) fn lies_on(&self) -> Whose {
        self.holds.map_or(Whose::All, |(whose, _)| whose)
    }
}

#[derive(Clone, Default)]
pub(in crate::contact) struct ChainState {
    /// From 0 to 1: how far it is to be left as it starts, whatever it then meets.
    pub free: f32,
    /// From 0 to 1: how far its parts are kept out of its puppet's others.
    pub apart: f32,
    pub(super) has_work: bool,
    /// From 0 to 1: how far its goals have given way to flesh.
    pub(super) yielded: f32,
}

/// A watched joint.
#[derive(Clone, Default)]
pub(in crate::contact) struct Track {
    /// Where the clip has it.
    pub keyed: Vec3A,
    /// From 0 to 1: how firmly it is to come `step` over the floor from where it was in the frame before.
    pub pin: f32,
    pub step: Vec3A,
    /// Where it was when the frame's costs were summed, and its velocity for each unknown that moves it.
    pub(super) point: Vec3A,
    pub(super) velocities: Vec<Vec3A>,
}

#[derive(Default)]
pub(in crate::contact) struct FrameState {
    /// By puppet, the clip's transform of each link that is posed.
    pub(super) locals: Vec<Vec<Affine3A>>,
    /// For each unknown, the unit axis that it turns about, in its joint's frame.
    pub axes: Vec<Vec3A>,
    /// The angles from which the solver starts, and does not stray without need.
    pub start: Vec<f32>,
    pub angles: Vec<f32>,
    /// Each freedom's limit in this frame.
    pub limits: Vec<f32>,
    pub chains: Vec<ChainState>,
    pub parts: Vec<PartState>,
    /// By pair. May be empty.
    pub pairs: Vec<PairState>,
    /// By pair: how far its parts may have travelled together, and still be clear of each other.
    pub(super) clear_until: Vec<f32>,
    /// From 0 to 1: how far the objects have come along their paths.
    pub progress: f32,
    pub floor: Floor,
    pub goals: Vec<Goal>,
    pub tracks: Vec<Track>,
    /// The angles when the obstacles were sensed.
    pub(super) sensed_at: Vec<f32>,
    /// The costs of this frame alone, and how far the angles have come since those were summed.
    pub(super) equations: NormalEquations,
    pub(super) step: Vec<Vec4>,
    /// The chains of different puppets that those costs join.
    pub(super) coupled: Vec<[usize; 2]>,
    pub(super) is_summed: bool,
    /// Whether those costs depend on the solver's phase.
    pub(super) is_pressed: bool,
    /// Whether the willing chains could not cope by themselves.
    pub(super) is_strained: bool,
}

impl FrameState {
    /// With no parts or goals yet. `locals` are the clip's transforms of as many of the linkage's joints as need posing.
    pub fn new(linkage: &Linkage, locals: Vec<Affine3A>, axes: Vec<Vec3A>, start: Vec<f32>) -> Self {
        Self {
            locals: vec![locals],
            angles: start.clone(),
            chains: vec![ChainState { apart: 1.0, ..ChainState::default() }; linkage.chains.len()],
            limits: linkage.freedoms.iter().map(|(freedom, _)| freedom.most).collect(),
            tracks: vec![Track::default(); linkage.watched.len()],
            axes,
            start,
            ..Self::default()
        }
    }

    /// Adds the frame of the next puppet, which has not been solved yet.
    pub(super) fn append(&mut self, next: Self) {
        self.locals.extend(next.locals);
        self.axes.extend(next.axes);
        self.sensed_at.extend(&next.start);
        self.start.extend(next.start);
        self.angles.extend(next.angles);
        self.limits.extend(next.limits);
        self.chains.extend(next.chains);
        self.parts.extend(next.parts);
        self.pairs.extend(next.pairs);
        self.floor.pieces.extend(next.floor.pieces);
        self.floor.supports.extend(next.floor.supports);
        self.floor.seats.extend(next.floor.seats);
        self.goals.extend(next.goals);
        self.tracks.extend(next.tracks);
        self.step.resize(self.angles.len().div_ceil(4), Vec4::ZERO);
    }

    /// The rotation vector of one freedom.
    #[inline]
    pub(super) fn vector(&self, unknowns: &Range<usize>) -> Vec3A {
        unknowns.clone().map(|index| self.axes[index] * self.angles[index]).sum()
    }

    pub(super) fn advance(&mut self, unknown: usize, by: f32) {
        self.angles[unknown] += by;
        cast_slice_mut::<Vec4, f32>(&mut self.step)[unknown] += by;
    }
}

pub(super) fn length(values: &[f32]) -> f32 {
    values.iter().map(|value| value * value).sum::<f32>().sqrt()
}
