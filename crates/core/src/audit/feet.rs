//! Feet that slide while they are on the floor.

use glam::{Vec2, Vec3A, Vec3Swizzles};

use super::playback::{RATE, Sample, time_of};
use super::{Finding, Kind, MM, Surface};
use crate::contact::Lane;
use crate::rig::Side;

/// A sole this near to the floor, in metres, is on it.
const GROUNDED_M: f32 = 0.005;
/// Metres a second below which a foot is only settling.
const SETTLING: f32 = 0.15;
/// A clip whose hips end this near to where they began, in metres, may be meant to play on the spot.
const IN_PLACE_M: f32 = 0.1;

pub(super) struct Feet<'a> {
    surface: &'a Surface,
    floor: f32,
    soles: [Vec<Vec3A>; 2],
    /// For each frame, how far the lowest point of each sole has come along the floor. `None` in the air, or
    /// while its leg is free.
    slips: [Vec<Option<Vec2>>; 2],
    /// For each frame, the middle of each sole.
    paths: [Vec<Vec3A>; 2],
    /// On the first frame and on the latest.
    hips: Option<[Vec2; 2]>,
}

impl<'a> Feet<'a> {
    pub fn new(surface: &'a Surface) -> Self {
        let soles = surface.probes.iter().flat_map(|probes| &probes.sole);
        let floor = soles.map(|&vertex| surface.positions[vertex as usize].y).fold(f32::MAX, f32::min);
        Self {
            surface,
            floor,
            soles: Default::default(),
            slips: Default::default(),
            paths: Default::default(),
            hips: None,
        }
    }

    pub fn follow(&mut self, sample: &Sample) {
        let hips = sample.frame.model()[self.surface.rig.hips.index()].translation.xz();
        self.hips.get_or_insert([hips; 2])[1] = hips;
        for ((side, sole), slips) in Side::BOTH.into_iter().zip(&mut self.soles).zip(&mut self.slips) {
            let probes = &self.surface.probes[side.index()];
            let now: Vec<Vec3A> =
                probes.sole.iter().map(|&vertex| self.surface.skinned(vertex, sample.palette)).collect();
            let steps = sole.iter().zip(&now).map(|(was, is)| (was.y.max(is.y), (is - was).xz()));
            let lowest =
                steps.min_by(|a, b| a.0.total_cmp(&b.0)).filter(|_| !sample.is_free(Lane::Leg(side)));
            slips.push(lowest.filter(|&(height, _)| height < self.floor + GROUNDED_M).map(|(_, slip)| slip));
            self.paths[side.index()].push(now.iter().sum::<Vec3A>() / now.len().max(1) as f32);
            *sole = now;
        }
    }

    pub fn finish(self, tolerance_mm: f32) -> Vec<Finding> {
        let is_in_place = self.hips.is_some_and(|[first, last]| first.distance(last) < IN_PLACE_M);
        let belt =
            if is_in_place { median(self.slips.iter().flatten().flatten().copied()) } else { Vec2::ZERO };
        let found = Side::BOTH
            .into_iter()
            .flat_map(|side| slides(side, &self.slips[side.index()], &self.paths[side.index()], belt));
        found.filter(|slide| slide.mm > tolerance_mm).collect()
    }
}

/// A walk on the spot draws its feet back as a treadmill would, and only what differs from that is a slide.
fn median(slips: impl Iterator<Item = Vec2> + Clone) -> Vec2 {
    Vec2::from_array([0, 1].map(|axis| {
        let mut values: Vec<f32> = slips.clone().map(|slip| slip[axis]).collect();
        values.sort_by(f32::total_cmp);
        values.get(values.len() / 2).copied().unwrap_or(0.0)
    }))
}

/// `belt` is how far the floor itself moves in a frame.
fn slides(side: Side, slips: &[Option<Vec2>], path: &[Vec3A], belt: Vec2) -> Vec<Finding> {
    let on_floor = slips.iter().enumerate().filter_map(|(frame, slip)| Some((frame, (*slip)? - belt)));
    let sliding: Vec<(usize, Vec2)> = on_floor.filter(|(_, slip)| slip.length() * RATE > SETTLING).collect();
    let slide = |run: &[(usize, Vec2)]| {
        let (fastest, _) = run.iter().max_by(|a, b| a.1.length().total_cmp(&b.1.length()))?;
        Some(Finding {
            kind: Kind::FootSlide,
            side: Some(side),
            part: None,
            from: time_of(run.first()?.0.saturating_sub(1)),
            to: time_of(run.last()?.0),
            time: time_of(*fastest),
            mm: run.iter().map(|&(_, slip)| slip).sum::<Vec2>().length() * MM,
            degrees: None,
            point: Some(path[*fastest].into()),
            slot: None,
            other: None,
        })
    };
    sliding.chunk_by(|a, b| a.0 + 1 == b.0).filter_map(slide).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slide_ends_when_the_foot_stops_or_lifts_and_a_treadmill_is_none() {
        let (step, still) = (Some(Vec2::X * 0.02), Some(Vec2::ZERO));
        let slips = [None, step, step, step, still, step, None, step, step];
        let path = [0, 1, 2, 3, 4, 5, 6, 7, 8].map(|frame| Vec3A::X * frame as f32);
        let found = |belt| slides(Side::Left, &slips, &path, belt);
        let lengths = |belt| found(belt).iter().map(|slide| slide.mm.round()).collect::<Vec<_>>();
        assert_eq!(found(Vec2::ZERO)[1].point, Some([5.0, 0.0, 0.0]));
        assert_eq!(lengths(Vec2::ZERO), [60.0, 20.0, 40.0]);
        assert_eq!(lengths(median(slips.iter().flatten().copied())), [20.0]);
    }
}
