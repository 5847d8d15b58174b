//! Which chains are solved in which frames of a window, and where their unknowns lie in the band: puppet by puppet,
//! and for each frame by frame.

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
        self.starts.resize(states.len() * self.chains, None);
        for (share, frame) in linkage.shares.iter().flat_map(|share| (0..states.len()).map(move |it| (share, it))) {
            for chain in share.chains.clone() {
                let (own, unknowns) = &linkage.chains[chain];
                near[chain] += works(frame + MARGIN, chain);
                near[chain] -= frame.checked_sub(MARGIN + 1).map_or(0, |left| works(left, chain));
                if frame >= settled && (own.is_base && has_work || near[chain] > 0) {
                    self.starts[frame * self.chains + chain] = Some(self.unknowns);
                    self.unknowns += unknowns.len();
                }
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
        let widest = linkage.shares.iter().map(|share| share.unknowns.len()).max().unwrap_or(0);
        2 * widest + chains.chain(watched).max().unwrap_or(0)
    }
}
