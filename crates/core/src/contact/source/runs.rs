//! A clip's contacts as stretches of time, for an editor to show.

use super::{Contacts, Spot};
use crate::contact::Lane;
use crate::contact::hull::piece;
use crate::rig::{Segment, Side};

/// Metres: a piece that is nearer to the floor rests on it.
const RESTING: f32 = 0.03;
/// A run of fewer frames is only a graze.
const LASTING: usize = 3;

/// A time in which one part of the source body rests on something.
#[derive(Debug, Clone, PartialEq)]
pub struct ContactRun {
    pub lane: Lane,
    /// Such as "knee on the floor".
    pub what: &'static str,
    /// Whether it bears weight.
    pub is_support: bool,
    /// Seconds.
    pub from: f32,
    pub to: f32,
}

impl Contacts {
    pub(in crate::contact) fn runs(&self, duration: f32) -> Vec<ContactRun> {
        let (count, mut runs) = (self.arms.len(), Vec::new());
        let time = |frame: usize| duration * frame as f32 / (count - 1).max(1) as f32;
        let mut add = |lane, what, is_support, lasts: &dyn Fn(usize) -> bool| {
            let frames: Vec<usize> = (0..count).filter(|&frame| lasts(frame)).collect();
            let all = frames.chunk_by(|a, b| b - a <= LASTING).filter(|run| run.len() >= LASTING.min(count));
            runs.extend(all.map(|run| ContactRun {
                lane,
                what,
                is_support,
                from: time(run[0]),
                to: time(run[run.len() - 1]),
            }));
        };
        let mut supports = vec![
            (Lane::Root, "seat on the floor", piece::SEAT),
            (Lane::Root, "trunk on the floor", piece::CHEST),
            (Lane::Root, "head on the floor", piece::HEAD),
        ];
        for (index, side) in Side::BOTH.into_iter().enumerate() {
            for (what, is_on_arm) in [("hand on the body", false), ("hand on the other arm", true)] {
                add(Lane::Hand(side), what, false, &|frame| {
                    let first = self.arms[frame][index].touches.first();
                    first.is_some_and(|it| it.weight > 0.5 && matches!(it.spot, Spot::Arm(..)) == is_on_arm)
                });
            }
            supports.extend([
                (Lane::Hand(side), "hand on the floor", piece::arm(index, Segment::End)),
                (Lane::Hand(side), "forearm on the floor", piece::arm(index, Segment::Lower)),
                (Lane::Leg(side), "foot on the floor", piece::leg(index, Segment::End)),
                (Lane::Leg(side), "knee on the floor", piece::leg(index, Segment::Lower)),
            ]);
        }
        for (lane, what, piece) in supports {
            add(lane, what, true, &|frame| {
                let own = &self.supports[frame];
                own.sunken == 0.0 && own.heights[piece] < RESTING
            });
        }
        runs
    }
}
