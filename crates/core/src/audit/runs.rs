//! Merges the samples that are beyond a tolerance into findings, and drops those too brief to be seen.

use glam::Vec3A;

use super::playback::time_of;
use super::{Finding, FloorPart, Kind, MM};
use crate::rig::Side;

/// The frames for which a miss must last to count: 0.4 s.
const LASTING: usize = 12;
/// Millimetres by which a body may be worse than the source, where that is beyond a tolerance.
pub(super) const GIVE: f32 = 3.0;

/// One sample beyond a tolerance.
#[derive(Debug, Clone, Copy)]
pub(super) struct Excess {
    pub point: Vec3A,
    pub mm: f32,
    pub degrees: Option<f32>,
    pub part: Option<FloorPart>,
    /// Whether it counts however brief it is.
    pub is_gross: bool,
    /// Whether the body leaves no way to do better.
    pub is_excused: bool,
}

impl Excess {
    pub fn at(point: Vec3A, mm: f32) -> Self {
        Self { point, mm, degrees: None, part: None, is_gross: false, is_excused: false }
    }

    /// A depth, if it is beyond the tolerance and beyond the metres that the animator has `keyed`.
    pub fn sunk(point: Vec3A, mm: f32, tolerance: f32, keyed: f32) -> Option<Self> {
        let is_sunk = mm > tolerance && (keyed == 0.0 || mm > keyed * MM + GIVE);
        is_sunk.then(|| Self { is_gross: mm > 2.0 * tolerance, ..Self::at(point, mm) })
    }

    /// An angle in radians, which is also given as the distance that it makes at the end of a `lever`.
    pub fn turned(point: Vec3A, angle: f32, lever: f32) -> Self {
        Self { degrees: Some(angle.to_degrees()), ..Self::at(point, 2.0 * (angle / 2.0).sin() * lever * MM) }
    }
}

struct Run {
    finding: Finding,
    frames: [usize; 2],
    is_gross: bool,
    /// Its excused samples, less the others.
    excuses: i32,
}

pub(super) struct Runs {
    /// Samples at most this many frames apart belong to one run.
    stride: usize,
    runs: Vec<Run>,
}

impl Runs {
    pub fn new(stride: usize) -> Self {
        Self { stride, runs: Vec::new() }
    }

    /// Frames come in order. `slot` is asked only for a run's worst sample so far.
    pub fn add(
        &mut self,
        kind: Kind,
        side: impl Into<Option<Side>>,
        frame: usize,
        excess: Excess,
        slot: impl FnOnce() -> Option<String>,
    ) {
        let (Excess { point, mm, degrees, part, is_gross, is_excused }, time) = (excess, time_of(frame));
        let (point, side, excuses) = (Some(point.into()), side.into(), if is_excused { 1 } else { -1 });
        let finding = |from| Finding {
            kind,
            side,
            part,
            from,
            to: time,
            time,
            mm,
            degrees,
            point,
            slot: slot(),
            other: None,
        };
        let latest = self
            .runs
            .iter_mut()
            .rfind(|run| (run.finding.kind, run.finding.side, run.finding.part) == (kind, side, part));
        match latest.filter(|run| frame - run.frames[1] <= self.stride) {
            None => self.runs.push(Run { finding: finding(time), frames: [frame; 2], is_gross, excuses }),
            Some(run) => {
                if mm > run.finding.mm {
                    run.finding = finding(run.finding.from);
                }
                (run.finding.to, run.frames[1]) = (time, frame);
                (run.is_gross, run.excuses) = (run.is_gross || is_gross, run.excuses + excuses);
            }
        }
    }

    /// `frames` is the length of the clip, of which a short one has no room for anything to last.
    pub fn finish(self, frames: usize) -> Vec<Finding> {
        let lasts = |run: &Run| run.frames[1] - run.frames[0] + self.stride >= LASTING.min(frames);
        let named = |Run { finding, excuses, .. }| {
            if excuses > 0 { Finding { kind: Kind::OutOfReach, ..finding } } else { finding }
        };
        self.runs.into_iter().filter(|run| run.is_gross || lasts(run)).map(named).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn excess(mm: f32) -> Excess {
        Excess::at(Vec3A::ZERO, mm)
    }

    #[test]
    fn a_clean_sample_ends_a_run_and_the_worst_sample_names_it() {
        let mut runs = Runs::new(15);
        for (frame, mm) in [(0, 12.0), (15, 30.0), (30, 11.0), (60, 14.0)] {
            runs.add(Kind::HandSunk, Side::Left, frame, excess(mm), || Some(format!("slot {frame}")));
        }
        runs.add(Kind::HandSunk, Side::Right, 60, excess(20.0), || None);
        let found = runs.finish(100);
        let spans: Vec<_> = found.iter().map(|run| (run.from, run.time, run.to)).collect();
        assert_eq!(spans, [(0.0, 0.5, 1.0), (2.0, 2.0, 2.0), (2.0, 2.0, 2.0)]);
        assert_eq!(found[0].describe(), "left hand sunk 30 mm at slot 15");
    }

    #[test]
    fn a_miss_must_last_unless_it_is_gross_or_the_clip_is_short() {
        let kinds = |samples: &[Excess], frames| {
            let mut runs = Runs::new(5);
            (0..)
                .zip(samples)
                .for_each(|(at, &it)| runs.add(Kind::LostTouch, Side::Left, 5 * at, it, || None));
            runs.finish(frames).iter().map(|finding| finding.kind).collect::<Vec<_>>()
        };
        let (plain, excused) = (excess(90.0), Excess { is_excused: true, ..excess(90.0) });
        assert_eq!(kinds(&[plain; 2], 100), []);
        assert_eq!(kinds(&[plain, excused, plain], 100), [Kind::LostTouch]);
        assert_eq!(kinds(&[excused, plain, excused], 100), [Kind::OutOfReach]);
        assert_eq!(kinds(&[Excess { is_gross: true, ..plain }], 100), [Kind::LostTouch]);
        assert_eq!(kinds(&[plain], 1), [Kind::LostTouch]);
    }
}
