//! Which chains are solved in which frames of a window, and where their unknowns lie in the band.

use super::{FrameState, Linkage};

/// A chain is solved this many frames to either side of those in which it has work, so that it eases in and out.
const MARGIN: usize = 24;

#[derive(Default)]
pub(super) struct Layout {
    /// By frame and chain.
    starts: Vec<Option<usize>>,
    chains: usize,
    pub unknowns: usize,
}

impl Layout {
    /// Nothing is solved in the first `settled` frames.
    pub fn arrange(&mut self, linkage: &Linkage, states: &[FrameState], settled: usize) {
        (self.chains, self.unknowns) = (linkage.chains.len(), 0);
        self.starts.clear();
        let has_work = states.iter().flat_map(|state| &state.chains).any(|chain| chain.has_work);
        // For each chain, the frames around the present one in which it has work.
        let works = |frame: usize, chain: usize| {
            usize::from(states.get(frame).is_some_and(|it| it.chains[chain].has_work))
        };
        let mut near: Vec<usize> =
            (0..self.chains).map(|chain| (0..MARGIN).map(|frame| works(frame, chain)).sum()).collect();
        for frame in 0..states.len() {
            for (chain, (own, unknowns)) in linkage.chains.iter().enumerate() {
                near[chain] += works(frame + MARGIN, chain);
                near[chain] -= frame.checked_sub(MARGIN + 1).map_or(0, |left| works(left, chain));
                let is_needed = own.is_base && has_work || near[chain] > 0;
                let is_solved = frame >= settled && is_needed;
                self.starts.push(is_solved.then_some(self.unknowns));
                self.unknowns += if is_solved { unknowns.len() } else { 0 };
            }
        }
    }

    /// The place of a chain's first unknown, if it is solved in this frame.
    #[inline]
    pub fn start(&self, frame: usize, chain: usize) -> Option<usize> {
        *self.starts.get(frame * self.chains + chain)?
    }

    /// From the first unknown of a chain, or of those that move a watched joint, to the last two frames on.
    pub fn width(linkage: &Linkage) -> usize {
        let chains = linkage.chains.iter().map(|(_, unknowns)| unknowns.len());
        let watched = linkage
            .watched
            .iter()
            .filter_map(|(_, movers)| Some(movers.last()?.unknown - movers.first()?.unknown));
        2 * linkage.len() + chains.chain(watched).max().unwrap_or(0)
    }
}
