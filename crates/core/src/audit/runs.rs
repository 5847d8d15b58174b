//! Merges the samples that are beyond a tolerance into findings.

use std::collections::BTreeMap;

use super::playback::time_of;
use super::{Finding, Kind};
use crate::rig::Side;

pub(super) struct Runs {
    /// Samples at most this many frames apart belong to one run.
    stride: usize,
    findings: Vec<Finding>,
    /// The latest run of each sort: its place in `findings`, and its last frame.
    latest: BTreeMap<(Kind, Side), (usize, usize)>,
}

impl Runs {
    pub fn new(stride: usize) -> Self {
        Self { stride, findings: Vec::new(), latest: BTreeMap::new() }
    }

    /// Frames come in order. `slot` is asked only for a run's worst sample so far.
    pub fn add(
        &mut self,
        kind: Kind,
        side: Side,
        frame: usize,
        mm: f32,
        slot: impl FnOnce() -> Option<String>,
    ) {
        let time = time_of(frame);
        let open = self.latest.get(&(kind, side)).filter(|&&(_, last)| frame - last <= self.stride);
        let index = open.map_or(self.findings.len(), |&(index, _)| index);
        self.latest.insert((kind, side), (index, frame));
        match self.findings.get_mut(index) {
            None => self.findings.push(Finding {
                kind,
                side: Some(side),
                from: time,
                to: time,
                time,
                mm,
                slot: slot(),
            }),
            Some(run) if mm > run.mm => *run = Finding { to: time, time, mm, slot: slot(), ..*run },
            Some(run) => run.to = time,
        }
    }

    pub fn finish(self) -> Vec<Finding> {
        self.findings
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clean_sample_ends_a_run_and_the_worst_sample_names_it() {
        let mut runs = Runs::new(15);
        for (frame, mm) in [(0, 12.0), (15, 30.0), (30, 11.0), (60, 14.0)] {
            runs.add(Kind::HandSunk, Side::Left, frame, mm, || Some(format!("slot {frame}")));
        }
        runs.add(Kind::HandSunk, Side::Right, 60, 20.0, || None);
        let found = runs.finish();
        let spans: Vec<_> = found.iter().map(|run| (run.from, run.time, run.to)).collect();
        assert_eq!(spans, [(0.0, 0.5, 1.0), (2.0, 2.0, 2.0), (2.0, 2.0, 2.0)]);
        assert_eq!(found[0].describe(), "left hand sunk 30 mm at slot 15");
    }
}
