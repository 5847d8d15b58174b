//! The costs that keep an arm like the clip's, within human limits, and where the markup holds it.

use std::ops::Range;

use glam::Vec3A;

use super::Stage;
use super::joints::{BEND, COLLAR, PER_ARM, ROLL, SHOULDER, SPINE, WRIST};
use super::moment::Moment;
use super::normal::{NO_ANGLES, Normal, one_sided};
use crate::rig::Segment;

/// An arm's angles, the weight of a radian away from what `slots` gives, and the most radians from the clip.
const JOINTS: [(Range<usize>, f32, f32); 5] = [
    (COLLAR, 300.0, 0.22),
    (SHOULDER, 15.0, 1.4),
    (BEND..BEND + 1, 8.0, 1.6),
    (ROLL..ROLL + 1, 15.0, 0.7),
    (WRIST, 25.0, 0.64),
];
/// The weight of a metre between the palm and where `slots` puts it.
const PALM: f32 = 300.0;
/// The weight of a radian beyond a limit.
const LIMIT: f32 = 1e5;
/// Radians: no elbow is straightened past the first or folded past the second, unless the clip does it.
const ELBOW: [f32; 2] = [0.05, 2.55];
/// Radians between the forearm and the hand, likewise.
const MOST_FLEXED: f32 = 1.2;
/// The weight of a metre from where a hold keeps the hand. It outranks every other cost.
const HOLD: f32 = 3e6;

impl Stage<'_> {
    pub(super) fn keep_posture(&self, moment: &Moment, normal: &mut Normal) {
        for (side, hand) in moment.hands.iter().enumerate() {
            let first = side * PER_ARM;
            for (own, weight, most) in JOINTS {
                let own = first + own.start..first + own.end;
                for index in own.clone() {
                    normal.add_angle(
                        index,
                        moment.angles[index] - moment.start[index],
                        weight + 1e7 * hand.free.powi(8),
                    );
                }
                limit_size(moment, own, most, normal);
            }
            let (bent, extra) = (moment.axes.bent[side], moment.angles[first + BEND]);
            for (gap, sign) in
                [(extra - (ELBOW[0] - bent).min(0.0), 1.0), ((ELBOW[1] - bent).max(0.0) - extra, -1.0)]
            {
                let (residual, share) = one_sided(gap, 0.005);
                normal.add_angle(first + BEND, sign * residual, 0.1 * LIMIT * share);
            }
            self.limit_flexion(moment, side, normal);

            let palm = self.palm(side);
            self.draw_palms(moment, [(side, 1.0)], palm - hand.palm, PALM * hand.steered, normal);
            let planted = self.body.proportions().in_world(hand.neutral[2]);
            self.draw_palms(moment, [(side, 1.0)], palm - planted, HOLD * hand.world.powi(8), normal);
        }
        let [left, right] = &moment.hands;
        let error = self.palm(0) - self.palm(1) - (left.neutral[2] - right.neutral[2]);
        self.draw_palms(
            moment,
            [(0, 1.0), (1, -1.0)],
            error,
            HOLD * left.spacing.max(right.spacing).powi(8),
            normal,
        );

        // The back costs by its angle and not the square, so it stays still until the arms cannot cope.
        let lean = Vec3A::from_slice(&moment.angles[SPINE]).length().max(0.003);
        for index in SPINE {
            normal.add_angle(index, moment.angles[index], 2e3 + 60.0 / lean);
        }
        limit_size(moment, SPINE, 0.14, normal);
    }

    fn palm(&self, side: usize) -> Vec3A {
        self.joint(side, Segment::End).transform_point3a(self.rig.arms[side].palm)
    }

    /// An `error` in a signed sum of palms' positions.
    fn draw_palms<const N: usize>(
        &self,
        moment: &Moment,
        palms: [(usize, f32); N],
        error: Vec3A,
        weight: f32,
        normal: &mut Normal,
    ) {
        for axis in Vec3A::AXES.into_iter().filter(|_| weight > 0.0) {
            let mut row = NO_ANGLES;
            for (side, sign) in palms {
                self.bent.add_motion(side, Segment::End, self.palm(side), axis * sign, &mut row);
                if moment.may_lean {
                    self.bent.add_spine_motion(self.palm(side), axis * sign, &mut row);
                }
            }
            normal.add(&row, error.dot(axis), weight);
        }
    }

    fn limit_flexion(&self, moment: &Moment, side: usize, normal: &mut Normal) {
        let chain = self.rig.arms[side].limb.chain(&self.bent.model);
        let (forearm, hand) = (chain.end - chain.middle, self.palm(side) - chain.end);
        let gap = moment.hands[side].flexed.max(MOST_FLEXED) - forearm.angle_between(hand);
        if gap < 0.1 {
            let (mut row, about) = (NO_ANGLES, hand.cross(forearm).normalize_or_zero());
            for index in WRIST.map(|own| side * PER_ARM + own) {
                row[index] = self.bent.axis(index).dot(about);
            }
            let (residual, share) = one_sided(gap, 0.01);
            normal.add(&row, residual, 0.02 * LIMIT * share);
        }
    }
}

/// Keeps the length of one joint's rotation vector under `most`.
fn limit_size(moment: &Moment, own: Range<usize>, most: f32, normal: &mut Normal) {
    let size = moment.angles[own.clone()].iter().map(|angle| angle * angle).sum::<f32>().sqrt();
    if size > 0.7 * most {
        let mut row = NO_ANGLES;
        own.for_each(|index| row[index] = -moment.angles[index] / size);
        let (residual, share) = one_sided(most - size, 0.01);
        normal.add(&row, residual, LIMIT * share);
    }
}
