//! The costs of skin that is under the floor or a seat, and of skin that should rest there and does not.

use std::ops::Range;

use glam::Vec3A;

use super::Solver;
use super::equations::{NormalEquations, one_sided};
use super::flesh::{Flesh, NEARLY};
use super::state::FrameState;
use crate::contact::hull::Low;
use crate::rig::smoothstep;

const FLESH: Flesh = Flesh { stiffness: 2e5, at_first: 0.6, is_firm: true, bulge: 0.0 };
/// Metres beyond which a support's pull stops growing, so that flesh always wins.
const STRETCH: f32 = 0.01;
/// Metres: a top that is further than this from a seat's height is not of that seat, and skin that is further under a top hangs beside it.
const CUSHION: f32 = 0.09;
/// Metres by which the balls of a [`Seated`] part may lie deeper in the seat's top, and by which they keep further from all else.
const OVERHANG: f32 = 0.01;
const BULGE: f32 = 0.003;
/// How many times firmer they are against all else, so that hips are not drawn down into an armrest.
const FIRMER: f32 = 6.0;

/// The floor in one frame. Its pieces are those of the puppets' [`Outline`](crate::contact::hull::Outline)s.
#[derive(Default)]
pub(in crate::contact) struct Floor {
    /// The pieces that may come near it, each with the chain that it belongs to and the height that it stays above.
    pub pieces: Vec<(usize, usize, f32)>,
    pub supports: Vec<Support>,
    pub seats: Vec<Seat>,
}

/// The lowest point of some pieces of a chain is drawn down to a height.
#[derive(Debug, Clone)]
pub(in crate::contact) struct Support {
    pub pieces: Range<usize>,
    pub chain: usize,
    pub height: f32,
    /// Of a metre.
    pub weight: f32,
}

/// The same for pieces that rest on the objects' tops at about that height, and stay out of them.
#[derive(Debug, Clone)]
pub(in crate::contact) struct Seat {
    pub support: Support,
    /// Metres by which they press in.
    pub give: f32,
}

/// A part whose skin rests on a [`Seat`]. A bent hip's skin flattens and its balls do not, so those would hold it over the top.
#[derive(Debug, Clone, Copy, Default)]
pub(in crate::contact) struct Seated {
    /// From 0 to 1: how surely it does.
    pub share: f32,
    pub height: f32,
}

impl Seated {
    /// The metres to add to a ball's gap from a surface at some `height`, and the factor of its stiffness there.
    #[inline]
    pub(super) fn against(self, height: f32, way_out: Vec3A) -> (f32, f32) {
        if self.share == 0.0 {
            return (0.0, 1.0);
        }
        let top = self.share
            * way_out.y.max(0.0).powi(2)
            * smoothstep(CUSHION, 0.5 * CUSHION, height - self.height);
        (OVERHANG * top - BULGE * (self.share - top), 1.0 + FIRMER * (self.share - top))
    }
}

impl Floor {
    /// For a puppet that stands `higher`, and whose chains start from another than 0.
    pub(super) fn raise(&mut self, higher: f32, first_chain: usize) {
        let supports = self.supports.iter_mut().map(|it| (&mut it.chain, &mut it.height));
        let seats = self.seats.iter_mut().map(|it| (&mut it.support.chain, &mut it.support.height));
        for (chain, height) in
            self.pieces.iter_mut().map(|it| (&mut it.1, &mut it.2)).chain(supports).chain(seats)
        {
            (*chain, *height) = (*chain + first_chain, *height + higher);
        }
    }
}

impl Solver {
    /// Raises each chain's entry of `depths` to the metres by which its skin is under the floor.
    pub(super) fn meet_floor(
        &mut self,
        state: &FrameState,
        equations: &mut NormalEquations,
        depths: &mut [f32],
    ) {
        let (Self { linkage, outlines, obstacles, row, phase, .. }, floor) = (self, &state.floor);
        let outline_of = |chain: usize| {
            let puppet = linkage.puppet_of(chain);
            let first = linkage.shares[puppet].joints.start;
            Some((outlines[puppet].as_ref()?, &linkage.palette[first..], first as u16))
        };
        let mut add = |low: &Low, first: u16, way: Vec3A, (residual, weight): (f32, f32)| {
            linkage.add_skin_motion(&low.influence.after(first), low.point, way, row);
            equations.add(row, residual, weight);
        };
        let pull = |hover: f32, weight: f32| {
            let (residual, share) = one_sided(-hover, 0.002);
            (residual, weight * share / (-residual / STRETCH).max(1.0))
        };
        for &(piece, chain, level) in &floor.pieces {
            let Some((outline, palette, first)) = outline_of(chain) else { continue };
            for low in outline.below(piece, palette, level + NEARLY) {
                let (residual, weight) = FLESH.pressure(*phase, low.point.y - level);
                add(&low, first, Vec3A::Y, (residual, weight * (1.0 - state.chains[chain].free)));
                depths[chain] = depths[chain].max(level - low.point.y);
            }
        }
        for Support { pieces, chain, height, weight } in &floor.supports {
            let Some((outline, palette, first)) = outline_of(*chain) else { continue };
            let Some(low) = outline.lowest(pieces.clone(), palette) else { continue };
            add(&low, first, Vec3A::NEG_Y, pull(low.point.y - height, *weight));
        }
        for Seat { support: Support { pieces, chain, height, weight }, give } in &floor.seats {
            let Some((outline, palette, first)) = outline_of(*chain) else { continue };
            let mut nearest = None;
            for low in pieces.clone().flat_map(|piece| outline.below(piece, palette, height + 2.0 * CUSHION))
            {
                let top = obstacles
                    .top_under(low.point.with_y(height + CUSHION))
                    .filter(|top| *top > height - CUSHION);
                let Some(gap) = top.map(|top| low.point.y - top + give).filter(|gap| *gap > -CUSHION) else {
                    continue;
                };
                if gap < NEARLY {
                    add(&low, first, Vec3A::Y, FLESH.pressure(*phase, gap));
                    depths[*chain] = depths[*chain].max(-gap);
                }
                nearest = nearest.filter(|&(least, _)| least < gap).or(Some((gap, low)));
            }
            if let Some((gap, low)) = nearest {
                add(&low, first, Vec3A::NEG_Y, pull(gap - 0.5 * give, *weight));
            }
        }
    }
}
