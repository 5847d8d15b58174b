//! Each kind of cost, as rows of the system.

use std::ops::Range;

use glam::Vec3A;

use super::MARGIN;
use super::group::Group;
use super::limb::{Limb, Moved};
use super::shell::{Filling, Gaps};
use super::system::System;
use crate::rig::Segment;
use crate::rig::lanes::LANES;

/// Metres within which a surface is kept in mind.
pub(super) const RANGE: f32 = 0.02;
/// Metres beyond which depth pushes no harder, and beyond which a place draws no harder, so that flesh always wins.
const DEEP: f32 = 0.01;
const STRETCH: f32 = 0.03;

/// Adds the costs of one limb.
pub(super) struct Rows<'a> {
    pub system: &'a mut System,
    pub moved: &'a [Moved; 2],
    pub side: usize,
}

impl Rows<'_> {
    /// A point of a `segment` is `residual` metres too far along `direction`. What it is measured from rides on the other limb's `carrier`.
    #[inline]
    fn add(
        &mut self,
        (segment, carrier): (Segment, Option<Segment>),
        point: Vec3A,
        direction: Vec3A,
        (residual, weight): (f32, f32),
        is_bound: bool,
    ) {
        let own = self.moved[self.side].rates(segment, point, direction);
        let other = carrier.map(|it| self.moved[1 - self.side].rates(it, point, -direction));
        self.system.add(self.side, (own, other), residual, weight, is_bound);
    }

    /// Draws a point of the hand to a place, each as the frame has it. The `weights` are of a metre along the unit `normal`, and across it.
    pub fn draw(
        &mut self,
        point: Vec3A,
        (place, carrier): (Vec3A, Option<Segment>),
        normal: Vec3A,
        [out, across]: [f32; 2],
    ) {
        let point = self.moved[self.side].point(Segment::End, point);
        let miss = point - carrier.map_or(place, |it| self.moved[1 - self.side].point(it, place));
        let share = (STRETCH / miss.length()).min(1.0);
        let (first, second) = normal.any_orthonormal_pair();
        for (direction, weight) in [(normal, out), (first, across), (second, across)] {
            self.add((Segment::End, carrier), point, direction, (miss.dot(direction), weight * share), false);
        }
    }

    /// Holds a point of the hand or the foot at a place. The `weights` are of a metre up, and over the floor.
    pub fn place(&mut self, point: Vec3A, place: Vec3A, [up, across]: [f32; 2]) {
        let point = self.moved[self.side].point(Segment::End, point);
        for (axis, weight) in Vec3A::AXES.into_iter().zip([across, up, across]).filter(|it| it.1 > 0.0) {
            self.add((Segment::End, None), point, axis, ((point - place).dot(axis), weight), false);
        }
    }

    /// Turns the hand or the foot by a small rotation vector from how the frame has it.
    pub fn turn(&mut self, wanted: Vec3A, weight: f32) {
        if weight > 0.0 {
            let moved = &self.moved[self.side];
            let error = moved.turned() - wanted;
            for axis in Vec3A::AXES {
                self.system.add(self.side, (moved.about(axis), None), error.dot(axis), weight, false);
            }
        }
    }

    /// Keeps a point of this hand `offset` from one of the other.
    pub fn space(&mut self, points: [Vec3A; 2], offset: Vec3A, weight: f32) {
        if weight > 0.0 {
            let at = |side: usize| (&self.moved[side], self.moved[side].point(Segment::End, points[side]));
            let (own, other) = (at(self.side), at(1 - self.side));
            for axis in Vec3A::AXES {
                let rates = (
                    own.0.rates(Segment::End, own.1, axis),
                    Some(other.0.rates(Segment::End, other.1, -axis)),
                );
                self.system.add(self.side, rates, (own.1 - other.1 - offset).dot(axis), weight, false);
            }
        }
    }

    #[inline]
    fn push(
        &mut self,
        carriers: (Segment, Option<Segment>),
        point: Vec3A,
        way_out: Vec3A,
        gap: f32,
        weight: f32,
    ) {
        self.add(carriers, point, way_out, (gap, weight / (-gap / DEEP).max(1.0)), true);
    }

    /// Keeps the group of this `number` out of a piece, but for a `leeway` in metres.
    #[inline]
    #[allow(clippy::too_many_arguments)]
    pub fn press(
        &mut self,
        filling: &Filling,
        number: usize,
        group: &Group,
        gaps: &Gaps,
        leeway: f32,
        carrier: Option<Segment>,
        weight: impl Fn(Segment) -> f32,
    ) {
        for lane in 0..LANES {
            let ball = number * LANES + lane;
            let (gap, segment) =
                (gaps.distances.0[lane] - filling.keeps[ball] + leeway - MARGIN, filling.segments[ball]);
            if gap < RANGE {
                self.push((segment, carrier), group.centre(lane), gaps.normal(lane), gap, weight(segment));
            }
        }
    }

    /// Keeps it over a height.
    #[inline]
    pub fn keep_over(&mut self, filling: &Filling, number: usize, group: &Group, height: f32, weight: f32) {
        if group.lowest - filling.widest[number] > height + RANGE {
            return;
        }
        for (lane, ball) in (number * LANES..).enumerate().take(LANES) {
            let centre = group.centre(lane);
            let gap = centre.y - filling.radii[ball] - height;
            if gap < RANGE {
                self.push((filling.segments[ball], None), centre, Vec3A::Y, gap, weight);
            }
        }
    }
}

/// Keeps the balls of some groups of each limb out of the same of the other. The flesh has the weight of a metre, gives so many, and
/// would by so much rather go along `lean`, from the right limb to the left, than the nearest way out.
pub(super) fn press_apart(
    system: &mut System,
    moved: &[Moved; 2],
    limbs: &[Limb; 2],
    groups: &[[Group; 3]; 2],
    numbers: Range<usize>,
    (weight, give, leaning): (f32, f32, f32),
    lean: Vec3A,
) {
    for (side, sign) in [(0, 1.0), (1, -1.0)] {
        let (mut rows, own, other) =
            (Rows { system, moved, side }, limbs[side].filling, limbs[1 - side].filling);
        for (number, met) in numbers.clone().flat_map(|own| numbers.clone().map(move |met| (own, met))) {
            let (group, against) = (&groups[side][number], &groups[1 - side][met]);
            if !group.may_meet(against, own.widest[number] + other.widest[met]) {
                continue;
            }
            let (nearest, distances) = group.nearest(against, &other.radii[met * LANES..]);
            for (lane, ball) in (number * LANES..).enumerate().take(LANES) {
                let gap = distances[lane] - own.radii[ball] + give;
                if gap < 0.5 * RANGE {
                    let (centre, nearest) = (group.centre(lane), nearest[lane] as usize);
                    let way_out = ((centre - against.centre(nearest)).normalize_or_zero()
                        + lean * (sign * leaning))
                        .normalize_or_zero();
                    rows.push(
                        (own.segments[ball], Some(other.segments[met * LANES + nearest])),
                        centre,
                        way_out,
                        gap,
                        0.5 * weight,
                    );
                }
            }
        }
    }
}
