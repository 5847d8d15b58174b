//! The costs of an arm that is inside the body or the other arm, and of a touch that is lost.

use glam::Vec3A;

use super::arms::Balls;
use super::joints::SPINE;
use super::moment::{Moment, Place, Plane, Sensed};
use super::normal::{NO_ANGLES, Normal, one_sided};
use super::{Stage, knob};
use crate::body::Influence;
use crate::contact::hull::{SEGMENTS, probes_of};
use crate::rig::Segment;

/// Surfaces within this many metres of a probe's limit are kept in mind.
const RANGE: f32 = 0.012;

/// For the upper arm, the forearm and the hand: the metres by which flesh gives.
pub(super) const GIVE: [f32; 3] = [0.015, 0.007, 0.0];
/// The share of a sleeve's thickness that is not squashed against the body.
pub(super) const SLEEVE: f32 = 0.4;

fn stiffness() -> [f32; 3] {
    [knob!("c_upper", 1.5e3), knob!("c_fore", 3e4), knob!("c_hand", 1e5)]
}

/// Past 2 cm, depth pushes no harder: what is that deep needs several rounds anyway.
#[inline]
fn eased(depth: f32) -> f32 {
    (depth / knob!("c_huber", 0.02)).max(1.0).recip()
}

impl Stage<'_> {
    /// Fills the hull's palette from the bent pose.
    fn skin(&mut self) {
        for &(joint, _) in &self.rig.above_fingers {
            self.hull.palette[joint.index()] =
                self.bent.model[joint.index()] * self.body.inverse_binds()[joint.index()];
        }
    }

    fn slip(&self, influence: &Influence) -> f32 {
        influence.iter().filter(|(joint, _)| !self.under_spine[joint.index()]).map(|(_, weight)| weight).sum()
    }

    pub(super) fn push_out_of_body(&mut self, moment: &mut Moment, normal: &mut Normal) {
        let spine = Vec3A::from_slice(&moment.angles[SPINE]);
        let has_leant = spine.distance_squared(moment.sensed_spine) > 0.004 * 0.004;
        if has_leant {
            moment.sensed_spine = spine;
        }
        self.skin();
        for (side, hand) in moment.hands.iter_mut().enumerate().filter(|(_, hand)| hand.free < 1.0) {
            for segment in SEGMENTS {
                let joint = self.bent.model[self.rig.arms[side].limb.joint(segment).index()];
                let (mut is_focused, weight) = (false, stiffness()[segment as usize] * (1.0 - hand.free));
                for index in probes_of(segment) {
                    let (sensed, point) =
                        (&mut hand.sensed[index], joint.transform_point3a(hand.stuck.points[index]));
                    let keeps = self.keeps[side][index];
                    if has_leant || point.distance_squared(sensed.at.into()) >= sensed.trust {
                        if !std::mem::replace(&mut is_focused, true) {
                            let sphere = hand.stuck.sphere(segment, &joint);
                            self.hull.focus(sphere.centre, sphere.radius, 0.05);
                        }
                        *sensed = self.sense(point, keeps);
                    }
                    for plane in &sensed.planes[..usize::from(sensed.count)] {
                        let way_out = Vec3A::from(plane.normal);
                        let gap = plane.distance + way_out.dot(point - Vec3A::from(sensed.at)) - keeps;
                        if gap < RANGE {
                            let mut row = NO_ANGLES;
                            self.bent.add_motion(side, segment, point, way_out, &mut row);
                            if self.may_lean {
                                self.bent.add_spine_motion(point, way_out * plane.slip, &mut row);
                            }
                            let (residual, share) = one_sided(gap, knob!("nearly", 0.0015));
                            normal.add(&row, residual, weight * share * eased(-gap));
                        }
                    }
                }
            }
        }
    }

    /// Looks around a probe that `keeps` this far from the body.
    fn sense(&mut self, point: Vec3A, keeps: f32) -> Sensed {
        let around = self.hull.around(point, (keeps + 2.0 * RANGE).max(0.0));
        let trust = (around.clearance - keeps - RANGE).max(knob!("trust", 0.006));
        let mut sensed = Sensed { at: point.into(), trust: trust * trust, ..Sensed::default() };
        for (plane, surface) in sensed.planes.iter_mut().zip(around.surfaces.iter().flatten()) {
            *plane = Plane {
                normal: surface.normal.into(),
                distance: surface.distance,
                slip: self.slip(&surface.influence),
            };
            sensed.count += 1;
        }
        sensed
    }

    pub(super) fn push_arms_apart(&self, moment: &Moment, normal: &mut Normal) {
        let sphere = |side: usize, segment: Segment| {
            moment.hands[side]
                .stuck
                .sphere(segment, &self.bent.model[self.rig.arms[side].limb.joint(segment).index()])
        };
        let [left, right] = [0, 1].map(|side| SEGMENTS.map(|segment| sphere(side, segment)));
        let spheres = [left, right];
        let may_meet = |side: usize, own: Segment, other: Segment| {
            let (a, b) = (spheres[side][own as usize], spheres[1 - side][other as usize]);
            own != Segment::Upper
                && own as usize >= other as usize
                && a.centre.distance(b.centre) < a.radius + b.radius
        };
        let pairs = [0, 1].into_iter().flat_map(|side| {
            SEGMENTS.into_iter().flat_map(move |own| SEGMENTS.map(|other| (side, own, other)))
        });
        let mut balls: Option<[Balls; 2]> = None;
        let held = 1.0 - moment.hands[0].free.min(moment.hands[1].free);
        for (side, own, other) in pairs.filter(|&(side, own, other)| may_meet(side, own, other)) {
            let balls = balls.get_or_insert_with(|| {
                [0, 1].map(|side| {
                    Balls::new(
                        &moment.hands[side].stuck,
                        &self.hull.arms[side],
                        &self.rig.arms[side].limb,
                        &self.bent.model,
                        1.0,
                    )
                })
            });
            let weight =
                stiffness()[own as usize] * held * if own == other { 0.5 } else { 1.0 } * knob!("c_arm", 1.0);
            for index in probes_of(own) {
                let ball = balls[side].ball(index);
                let radius =
                    ball.radius - (1.0 - SLEEVE) * self.hull.arms[side][index].cover - GIVE[own as usize];
                let Some((met, distance)) = balls[1 - side].nearest(other, ball.centre, radius + RANGE / 2.0)
                else {
                    continue;
                };
                let way_out = (ball.centre - balls[1 - side].ball(met).centre).normalize_or_zero();
                let mut row = NO_ANGLES;
                self.bent.add_motion(side, own, ball.centre, way_out, &mut row);
                self.bent.add_motion(1 - side, other, ball.centre, -way_out, &mut row);
                let (residual, share) = one_sided(distance - radius, knob!("nearly", 0.0015));
                normal.add(&row, residual, weight * share * eased(radius - distance));
            }
        }
    }

    /// Draws the nearest point of each hand to the skin that the hand touches on the neutral body.
    pub(super) fn hold_touches(&self, moment: &Moment, normal: &mut Normal) {
        for (side, hand) in moment.hands.iter().enumerate() {
            let Some(pull) = hand.pull else { continue };
            let joint = |side: usize, segment: Segment| {
                &self.bent.model[self.rig.arms[side].limb.joint(segment).index()]
            };
            let spot = match pull.place {
                Place::Skin(rest, influence) => influence.blend(&self.hull.palette).transform_point3a(rest),
                Place::Arm(segment, local) => joint(1 - side, segment).transform_point3a(local),
            };
            let points = hand.stuck.points[probes_of(Segment::End)]
                .iter()
                .map(|&point| joint(side, Segment::End).transform_point3a(point));
            let Some(point) =
                points.min_by(|a, b| a.distance_squared(spot).total_cmp(&b.distance_squared(spot)))
            else {
                continue;
            };
            let miss = point.distance(spot) - pull.gap - knob!("t_slack", 0.005);
            // A spot far out of reach is let go, so that the hand rests naturally instead of straining.
            let (residual, share) = one_sided(-miss, 0.004);
            let weight =
                knob!("t_w", 1e4) * pull.weight * share / (1.0 + (miss / knob!("t_go", 0.04)).powi(2));
            let toward = (spot - point).normalize_or_zero();
            let mut row = NO_ANGLES;
            self.bent.add_motion(side, Segment::End, point, toward, &mut row);
            match pull.place {
                Place::Skin(_, influence) if self.may_lean => {
                    self.bent.add_spine_motion(point, toward * self.slip(&influence), &mut row)
                }
                Place::Skin(..) => {}
                Place::Arm(segment, _) => self.bent.add_motion(1 - side, segment, spot, -toward, &mut row),
            }
            normal.add(&row, residual, weight);
        }
    }
}
