//! The solver: small extra rotations of some joints, over a whole clip.
//!
//! It knows no anatomy. It is given [`Puppet`]s, whose [`Chain`]s of joints may turn and carry [`Part`]s, [`Obstacles`], and
//! for each frame [`Touch`]es and [`Goal`]s. With `x(t)` the extra angles of frame `t` and `s(t)` those that it starts
//! from, it minimises
//!
//! ```text
//!   Σ  flesh · min(0, gap)²                each ball of a part, against the obstacles and other parts  (flesh, pairs)
//! + Σ  flesh · min(0, height)² + pull · max(0, hover)²     skin, against the floor and seats          (floor)
//! + Σ  pull · max(0, miss)²                a part, from each spot that it touches                      (touches)
//! + Σ  stiffness · (x − s)² + limits + goals                                                           (goals)
//! + Σ  smoothness · (x(t−1) − 2 x(t) + x(t+1))² + jumps + pins                                         (smooth)
//! ```
//!
//! Weights are one over the square of the metres or radians that cost 1. Only the last sum joins frames,
//! so each Gauss-Newton round is one banded system.
//!
//! Whatever rides on a joint is given where it would be at rest, so that the joint's skinning matrix poses it.

mod band;
mod chain;
mod coupling;
mod equations;
mod flesh;
mod floor;
mod goals;
mod layout;
mod linkage;
mod obstacles;
mod pairs;
mod puppet;
mod rounds;
mod smooth;
mod state;
#[cfg(test)]
mod tests;
mod touches;

use std::sync::Arc;

use self::band::Band;
pub(super) use self::chain::{Chain, Freedom};
use self::equations::Row;
pub(super) use self::flesh::{Flesh, Part};
pub(super) use self::floor::{Floor, Seat, Seated, Support};
pub(super) use self::goals::{Anchor, Goal};
use self::layout::Layout;
pub(super) use self::linkage::{Linkage, turn};
pub(super) use self::obstacles::{Obstacles, Whose};
pub(super) use self::pairs::{Pair, PairState};
pub(super) use self::puppet::Puppet;
use self::rounds::Phase;
pub(super) use self::state::{FrameState, PartState};
pub(super) use self::touches::{Pad, Touch};
use super::hull::Outline;

/// Long clips are solved this many frames at a time, so that the work fits the processor's caches.
const WINDOW: usize = 256;
/// The frames at the end of a window that are solved again with the next.
const OVERLAP: usize = 24;

pub(super) struct Solver {
    pub linkage: Linkage,
    pub obstacles: Obstacles,
    /// By puppet.
    outlines: Vec<Option<Arc<Outline>>>,
    /// It takes only every so many of its rounds. A problem with no touches needs fewer.
    pub stride: usize,
    /// Above 0, late steps are the smoother in time, and jumps are measured anew after each. An arm that is caught between two
    /// bodies is otherwise thrown into a new jump by each step that mends one.
    pub steadiness: f32,
    parts: Vec<Part>,
    pairs: Vec<Pair>,
    phase: Phase,
    layout: Layout,
    band: Band,
    row: Row,
}

impl Solver {
    pub fn new(puppets: &[&Puppet], obstacles: Obstacles) -> Self {
        let (linkage, mut parts, mut pairs) = (Linkage::joined(puppets), Vec::new(), Vec::new());
        for (puppet, share) in puppets.iter().zip(&linkage.shares) {
            parts.extend(puppet.parts.iter().map(|part| share.part(part)));
            let pair = |own: &Pair| Pair { parts: own.parts.map(|part| part + share.parts.start), ..*own };
            pairs.extend(puppet.pairs.iter().map(pair));
        }
        let (row, phase) = (Row::new(linkage.len()), Phase::Loose);
        Self {
            linkage,
            obstacles,
            outlines: puppets.iter().map(|puppet| puppet.outline.clone()).collect(),
            stride: 1,
            steadiness: 0.0,
            parts,
            pairs,
            phase,
            layout: Layout::default(),
            band: Band::default(),
            row,
        }
    }

    /// Solves `count` frames, which `prepare` [joins](Solver::join) one after another, and hands each to `finish` in turn.
    pub fn solve<T>(
        &mut self,
        count: usize,
        mut prepare: impl FnMut(&mut Self, usize) -> FrameState,
        finish: impl Fn(&mut Linkage, FrameState) -> T,
    ) -> Vec<T> {
        let (mut states, mut results) = (Vec::new(), Vec::with_capacity(count));
        while results.len() < count {
            let (settled, end) = (states.len().min(2), count.min(results.len() + WINDOW));
            for frame in results.len() + states.len()..end {
                states.push(prepare(self, frame));
            }
            self.solve_window(&mut states, settled);
            let done = if end < count { states.len() - OVERLAP } else { states.len() };
            results.extend(states.drain(..done).map(|state| finish(&mut self.linkage, state)));
        }
        results
    }
}
