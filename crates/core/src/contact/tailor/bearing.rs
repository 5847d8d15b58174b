//! What the floor asks of a body in one frame: what rests on it, what stays above it, and what does not slide.

use std::ops::Range;

use glam::{FloatExt, Vec3A};

use super::Fitting;
use crate::contact::carry::Carry;
use crate::contact::give;
use crate::contact::hull::{SEGMENTS, piece};
use crate::contact::solver::{FrameState, Support};
use crate::rig::{Segment, smoothstep};

/// A piece that is nearer to the source's floor than the first rests on it, and one further than the second does not.
const RESTING: [f32; 2] = [0.02, 0.06];
/// Metres by which it may be higher than it is there: while it rests, and once it has left the floor.
const HOVER: [f32; 2] = [0.006, 0.1];
/// The weight of a metre more: for what bears the weight, and for what only lies there if the body's shape lets it.
pub(super) const BEARS: f32 = 1e5;
pub(super) const LIES: f32 = 4e3;

pub(super) struct Bearing {
    /// Metres from the floor up to each piece, where it belongs.
    pub heights: [f32; piece::COUNT],
    /// Metres by which each may be under it.
    leeway: [f32; piece::COUNT],
    /// The floor's height, and the same once it has sunk away from a swimmer.
    floor: f32,
    pub level: f32,
    /// From 0 to 1: how far there is a floor at all.
    firmness: f32,
}

impl Bearing {
    pub fn new(fitting @ Fitting { outline, animation, .. }: Fitting, frame: usize) -> Self {
        let (supports, Carry { hips, ankles, .. }) = (fitting.supports(frame), fitting.blocked(frame).carry);
        // What a seat has lifted has left the floor.
        let mut heights = supports.heights.map(|height| height + hips.y.max(0.0));
        for (side, foot) in [0, 1].map(|side| piece::leg(side, Segment::End)).into_iter().enumerate() {
            heights[foot] = supports.heights[foot] + ankles[side].y.max(0.0);
        }
        // What the animator left under the floor may stay there.
        let leeway =
            supports.heights.map(|height| if animation.is_keyed() { (-height).max(0.0) } else { 0.0 });
        let (floor, firmness) = (outline.floor, smoothstep(0.1, 0.0, supports.sunken));
        Self { heights, floor, leeway, level: floor - supports.sunken, firmness }
    }

    /// From 0 to 1: how surely a piece rests on the floor.
    pub fn weight(&self, piece: usize) -> f32 {
        self.firmness * smoothstep(RESTING[1], RESTING[0], self.heights[piece])
    }

    /// Whether a hand or a forearm rests on it at all.
    pub fn bears_arm(&self, side: usize) -> bool {
        SEGMENTS[1..].iter().any(|&segment| self.weight(piece::arm(side, segment)) > 0.0)
    }

    pub fn keep_over(&self, state: &mut FrameState, piece: usize, chain: usize) {
        state.floor.pieces.push((piece, chain, self.level - give::FLOOR - self.leeway[piece]));
    }

    /// Draws the lowest of some pieces of a `chain` down, if any rests on the floor. Returns how surely it does.
    pub fn support(&self, state: &mut FrameState, pieces: Range<usize>, chain: usize, weight: f32) -> f32 {
        let Some(lowest) = pieces.clone().min_by(|&a, &b| self.heights[a].total_cmp(&self.heights[b])) else {
            return 0.0;
        };
        let share = self.weight(lowest) * (1.0 - state.chains[chain].free);
        if share * weight > 0.0 {
            let height = self.floor
                + self.heights[lowest].max(0.0)
                + HOVER[0].lerp(HOVER[1], 1.0 - self.weight(lowest));
            state.floor.supports.push(Support { pieces, chain, height, weight: weight * share * share });
        }
        share
    }

    /// Keeps an arm, which is this `chain`, over the floor. Returns how surely its hand rests there.
    pub fn add_arm(&self, state: &mut FrameState, side: usize, chain: usize) -> f32 {
        let [upper, lower, hand] = SEGMENTS.map(|segment| piece::arm(side, segment));
        [upper, lower, hand].into_iter().for_each(|piece| self.keep_over(state, piece, chain));
        let borne = self.support(state, hand..hand + 1, chain, BEARS);
        self.support(state, lower..lower + 1, chain, LIES + (BEARS - LIES) * (1.0 - borne));
        borne
    }
}

/// Where each watched joint was in the step before, unsolved, and how firmly it was pinned.
#[derive(Default)]
pub(super) struct Pins(Vec<Option<(Vec3A, f32)>>);

impl Pins {
    /// Keeps the joint of a `track`, which the clip has `at` some place, from sliding more than it does in the clip, and as far
    /// as it is `still` from sliding at all.
    pub fn pin(&mut self, state: &mut FrameState, track: usize, at: Vec3A, weight: f32, still: f32) {
        /// Metres. A longer step is the leap of a loop back to its start.
        const LEAP: f32 = 0.1;
        self.0.resize(state.tracks.len(), None);
        if let Some((was, before)) = self.0[track].replace((at, weight)) {
            let (step, own) = (at - was, &mut state.tracks[track]);
            (own.pin, own.step) =
                (weight.min(before).powi(4), if step.length() > LEAP { step } else { step * (1.0 - still) });
        }
    }
}
