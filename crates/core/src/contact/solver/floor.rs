//! The costs of skin that is under the floor, and of skin that should rest on it and does not.

use std::ops::Range;

use glam::Vec3A;

use super::Solver;
use super::equations::{NormalEquations, one_sided};
use super::flesh::{Flesh, NEARLY};
use super::state::FrameState;

const FLESH: Flesh = Flesh { stiffness: 2e5, at_first: 0.6, is_firm: true, bulge: 0.0 };
/// Metres beyond which a support's pull stops growing, so that flesh always wins.
const STRETCH: f32 = 0.01;

/// The floor in one frame. Its pieces are those of the solver's [`Outline`](crate::contact::hull::Outline).
#[derive(Default)]
pub(in crate::contact) struct Floor {
    /// The pieces that may come near it, each with the chain that it belongs to and the height that it stays above.
    pub pieces: Vec<(usize, usize, f32)>,
    pub supports: Vec<Support>,
}

/// The lowest point of some pieces is drawn down to a height.
#[derive(Debug, Clone)]
pub(in crate::contact) struct Support {
    pub pieces: Range<usize>,
    pub height: f32,
    /// Of a metre.
    pub weight: f32,
}

impl Solver {
    /// Raises each chain's entry of `depths` to the metres by which its skin is under the floor.
    pub(super) fn meet_floor(
        &mut self,
        state: &FrameState,
        equations: &mut NormalEquations,
        depths: &mut [f32],
    ) {
        let (Self { linkage, outline, row, phase, .. }, floor) = (self, &state.floor);
        let Some(outline) = outline else { return };
        for &(piece, chain, level) in &floor.pieces {
            for low in outline.below(piece, &linkage.palette, level + NEARLY) {
                linkage.add_skin_motion(&low.influence, low.point, Vec3A::Y, row);
                let (residual, weight) = FLESH.pressure(*phase, low.point.y - level);
                equations.add(row, residual, weight * (1.0 - state.chains[chain].free));
                depths[chain] = depths[chain].max(level - low.point.y);
            }
        }
        for Support { pieces, height, weight } in &floor.supports {
            let Some(low) = outline.lowest(pieces.clone(), &linkage.palette) else { continue };
            linkage.add_skin_motion(&low.influence, low.point, Vec3A::NEG_Y, row);
            let (residual, share) = one_sided(height - low.point.y, 0.002);
            equations.add(row, residual, weight * share / (-residual / STRETCH).max(1.0));
        }
    }
}
