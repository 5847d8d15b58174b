//! Finds when a hand holds something, whose aim it must keep, and when the other hand holds it too.
//!
//! A prop that the source body has is proof. Most clips come without their props, and then the evidence is a fist that
//! is held out, or two hands that move as one.

use glam::{Affine3A, Vec3A};

use super::{RATE, palette, posed};
use crate::body::Body;
use crate::contact::hull::ArmProbes;
use crate::contact::{Anchor, Hold, Span, tidy};
use crate::motion::Clip;
use crate::rig::{Finger, Humanoid, Part, Role, Side};

/// Seconds: the least that a grip and an aim last, unless that is most of the clip; and how long each takes to come and go.
const LEAST: f32 = 0.4;
const LEAST_AIM: f32 = 1.2;
const FADE: f32 = 0.25;
/// The distances below are in lengths of the arm.
/// A palm this near to the other hand or its prop holds that.
const ON_PROP: f32 = 0.45;
/// Captured hands that hold each other can be this far apart, and two fists on one handle this far.
const CLASPED: f32 = 0.26;
const HANDLE: f32 = 0.8;
/// Over the least time, hands that move as one travel this far, and slip on each other by no more than this share of it.
const TRAVEL: f32 = 0.3;
const SLIP: f32 = 0.12;
/// A fist this far from every slot of the body is held out.
const HELD_OUT: f32 = 0.4;
/// Radians between a finger's first bone and the hand, plus those between its first and second, in a fist.
const CURLED: f32 = 2.0;

/// One hand in one frame.
struct Hand {
    /// Its joint's skinning matrix, and its palm.
    skin: Affine3A,
    palm: Vec3A,
    /// The palm as the hips see it.
    from_hips: Vec3A,
    is_fist: bool,
    is_held_out: bool,
    /// Points of its props, unless the clip has scaled them away.
    prop: Vec<Vec3A>,
}

/// Spans of `aim` and `grip` for each hand of a `clip` on its source `body`.
pub(in crate::contact) fn holds(body: &Body, clip: &Clip, times: &[f32]) -> [Vec<Span>; 2] {
    let Some(rig) = body.humanoid() else { return Default::default() };
    let (arm, props) =
        (rig.arms[0].limb.length(body.skeleton()), Side::BOTH.map(|side| ArmProbes::of_props(body, side)));
    let read = |&time: &f32| {
        let model = posed(clip, time);
        let palette = palette(body, &model);
        Side::BOTH.map(|side| {
            let joint = rig.arm(side).limb.end.index();
            let palm = model[joint].transform_point3a(rig.arm(side).palm);
            let skins =
                props[side.index()].iter().map(|probe| (probe.influence.blend(&palette), probe.position));
            let shown = skins.filter(|(skin, _)| skin.matrix3.determinant().abs() > 0.01);
            let (is_fist, mut slots) =
                (is_fist(body, rig, &model, side), body.character().slots().iter().zip(body.slots()));
            let is_held_out = is_fist
                && slots.all(|(slot, placed)| {
                    matches!(slot.part, Part::Arm(..))
                        || placed.posed(slot, |joint| model[joint]).distance(palm) > HELD_OUT * arm
                });
            Hand {
                skin: palette[joint],
                from_hips: palette[rig.hips.index()].inverse().transform_point3a(palm),
                prop: shown.map(|(skin, point)| skin.transform_point3a(point)).collect(),
                palm,
                is_fist,
                is_held_out,
            }
        })
    };
    let frames: Vec<[Hand; 2]> = times.iter().map(read).collect();

    let is_on_prop = |hands: &[Hand; 2]| {
        [(0, 1), (1, 0)].into_iter().any(|(own, other)| {
            let mut points =
                hands[other].prop.iter().chain(hands[other].prop.first().map(|_| &hands[other].palm));
            points.any(|point| point.distance(hands[own].palm) < ON_PROP * arm)
        })
    };
    let mut grips: Vec<bool> = frames.iter().map(is_on_prop).collect();
    let least = (LEAST * RATE) as usize;
    for (first, _) in frames.windows(least + 1).enumerate().filter(|(_, frames)| move_as_one(frames, arm)) {
        grips[first..=first + least].fill(true);
    }
    Side::BOTH.map(|side| {
        let aims = frames
            .iter()
            .map(|hands| &hands[side.index()])
            .map(|hand| hand.is_held_out || !hand.prop.is_empty());
        let mut found = spans(Hold::Aim, &aims.collect::<Vec<_>>(), times);
        // A grip binds both hands, so one says it for both.
        found.extend(if side == Side::Left { spans(Hold::Grip, &grips, times) } else { Vec::new() });
        found
    })
}

fn is_fist(body: &Body, rig: &Humanoid, model: &[Affine3A], side: Side) -> bool {
    let curl = |finger: Finger| {
        let at = |number| {
            Some(model[body.skeleton().role(Role::Finger(side, finger, number))?.index()].translation)
        };
        let (wrist, [base, middle, last]) =
            (model[rig.arm(side).limb.end.index()].translation, [at(0)?, at(1)?, at(2)?]);
        Some((base - wrist).angle_between(middle - base) + (middle - base).angle_between(last - middle))
    };
    curl(Finger::Middle).is_some_and(|curl| curl > CURLED)
}

fn move_as_one(frames: &[[Hand; 2]], arm: f32) -> bool {
    let seen = |[left, right]: &[Hand; 2]| {
        [right.skin.inverse().transform_point3a(left.palm), left.skin.inverse().transform_point3a(right.palm)]
    };
    let is_close = |[left, right]: &[Hand; 2]| {
        left.palm.distance(right.palm) < arm * if left.is_fist && right.is_fist { HANDLE } else { CLASPED }
    };
    let furthest = |distance: &dyn Fn(&[Hand; 2]) -> f32| frames.iter().map(distance).fold(0.0, f32::max);
    frames.iter().all(is_close) && {
        let travel = furthest(&|hands| hands[0].from_hips.distance(frames[0][0].from_hips));
        let first = seen(&frames[0]);
        let slip = furthest(&|hands| {
            seen(hands).iter().zip(first).map(|(is, was)| is.distance(was)).fold(0.0, f32::max)
        });
        travel > TRAVEL * arm && slip < SLIP * travel
    }
}

/// A span for each run of frames that lasts. Short gaps are bridged.
fn spans(hold: Hold, holds: &[bool], times: &[f32]) -> Vec<Span> {
    let mut runs: Vec<(f32, f32)> = Vec::new();
    for (&time, _) in times.iter().zip(holds).filter(|(_, holds)| **holds) {
        match runs.last_mut().filter(|run| time - run.1 < FADE) {
            Some(run) => run.1 = time,
            None => runs.push((time, time)),
        }
    }
    let end = times[times.len() - 1];
    let span = |(from, to): (f32, f32)| Span {
        anchor: Anchor::Hold(hold),
        from: tidy((from * 100.0).floor() / 100.0),
        to: tidy((to * 100.0).ceil() / 100.0),
        weight: 1.0,
        fade_in: if from > 0.0 { FADE } else { 0.0 },
        fade_out: if to < end { FADE } else { 0.0 },
    };
    let least = if hold == Hold::Aim { LEAST_AIM } else { LEAST }.min(0.8 * end);
    runs.into_iter().filter(|&(from, to)| to - from >= least).map(span).collect()
}
