//! Poses the hips, the legs and the arms as their edits ask, whatever that takes them into.

use glam::{Affine3A, Quat, Vec3A};

use crate::body::Body;
use crate::contact::carry::{Carrier, Carry};
use crate::contact::edit::{Edits, KeyedPose, rotation, skin_turn};
use crate::contact::hull::Hull;
use crate::contact::source::Spot;
use crate::contact::tailor::Fitting;
use crate::contact::tailor::arms::Anatomy;
use crate::contact::tailored::Tailored;
use crate::contact::{Anchor, Edit, Frame, Hold, Lane};
use crate::rig::{Humanoid, JointId, Part, Side, arc, rotation_in, smoothstep};

/// Below this weight of its edits a limb is only partly solved anew, so that it leaves its tailoring smoothly.
const ONSET: f32 = 0.25;
/// Metres within which a palm looks for the skin.
const RANGE: f32 = 0.3;
/// Metres round a palm over which the skin is averaged, so that it does not flip between the two sides of a fold.
const BREADTH: f32 = 0.04;
/// Metres from the middle of a palm to its skin, where it has no pads to measure.
const PALM: f32 = 0.022;

/// One actor in one frame.
#[derive(Debug, Clone, Copy, Default)]
pub(in crate::contact::tailor) struct Posed {
    pub tailored: Tailored,
    pub is_root_edited: bool,
    pub legs: [LegPose; 2],
    pub arms: [ArmPose; 2],
}

#[derive(Debug, Clone, Copy, Default)]
pub(in crate::contact::tailor) struct LegPose {
    /// From 0 to 1: how far it is solved anew.
    pub share: f32,
    /// Where its knee is swung to, in model space.
    pub knee: Option<Vec3A>,
}

/// Each weight runs from 0 to 1, and points are of model space.
#[derive(Debug, Clone, Copy, Default)]
pub(in crate::contact::tailor) struct ArmPose {
    /// How far it is solved anew.
    pub share: f32,
    /// How far its palm is held to its place and laid on the skin, its hand held to its turn, and its elbow swung.
    pub placed: f32,
    pub laid: f32,
    pub turned: f32,
    pub swung: f32,
    pub palm: Vec3A,
    pub elbow: Vec3A,
    /// The way that a palm which is laid faces.
    pub facing: Vec3A,
    /// The edits' own shifts, by their weights. An arm may move as abruptly as this does.
    pub travel: Vec3A,
}

impl Posed {
    /// Whether the edits bear on a joint at all.
    pub fn moves(&self, rig: &Humanoid, joint: JointId) -> bool {
        match (rig.part(joint), rig.arms.iter().position(|arm| arm.collar == Some(joint))) {
            (Part::Arm(side, _), _) => self.arms[side.index()].share > 0.0,
            (Part::Leg(side, _), _) => self.legs[side.index()].share > 0.0,
            (_, Some(side)) => self.arms[side].share > 0.0,
            _ => self.is_root_edited && joint == rig.hips,
        }
    }
}

fn onset(weight: f32) -> f32 {
    smoothstep(0.0, ONSET, weight)
}

fn total<T>(shares: &[(T, f32)]) -> f32 {
    shares.iter().map(|&(_, share)| share).sum()
}

/// The sum of those that are measured from the solver's pose.
fn summed(edits: &Edits, part: impl Fn(&Edit) -> Option<[f32; 3]>) -> Vec3A {
    edits.shares(part).into_iter().map(|(vector, share)| Vec3A::from(vector) * share).sum()
}

/// The turn that goes each share of the way from one turn to each of the others.
fn blended(from: Quat, shares: impl Iterator<Item = (Quat, f32)>) -> Quat {
    let toward = |(to, share): (Quat, f32)| {
        let turn = to * from.conjugate();
        (turn * 1.0_f32.copysign(turn.w)).to_scaled_axis() * share
    };
    Quat::from_scaled_axis(shares.map(toward).sum())
}

/// Follows each joint's turn with one of model space, in the pose `model`.
fn turn(tailored: &mut Tailored, rig: &Humanoid, model: &[Affine3A], by: &[(JointId, Quat)]) {
    let own = |joint: JointId| {
        let (_, by) = by.iter().find(|(turned, _)| *turned == joint)?;
        Some(rotation_in(&model[joint.index()].matrix3, *by))
    };
    tailored.turn_further(rig.tailored().map(|joint| joint.and_then(own).unwrap_or(Quat::IDENTITY)));
}

/// Each of the `tailored` frames with its hips and legs posed.
pub(super) fn stances(
    fitting @ Fitting { body, rig, animation, .. }: Fitting,
    tailored: &[Tailored],
) -> Vec<Posed> {
    let mut carrier = Carrier::new(body, rig, animation);
    let pose = |(frame, &tailored): (usize, &Tailored)| {
        let edits = |lane| animation.markup().edits(lane, body, fitting.time(frame));
        let (root, legs) = (edits(Lane::Root), Side::BOTH.map(|side| edits(Lane::Leg(side))));
        let is_root_edited = root.weight() > 0.0 && rig.root.is_some();
        let shares =
            legs.each_ref().map(|leg| LegPose { share: onset(leg.weight().max(root.weight())), knee: None });
        let mut posed = Posed { tailored, is_root_edited, legs: shares, ..Posed::default() };
        if shares.iter().any(|leg| leg.share > 0.0) {
            stance(fitting, &mut carrier, fitting.times[frame], (&root, &legs), &mut posed);
        }
        posed
    };
    tailored.iter().enumerate().map(pose).collect()
}

/// Feet stay where they are, and as they are turned, but for their own edits.
fn stance(
    Fitting { body, rig, .. }: Fitting,
    carrier: &mut Carrier,
    time: f32,
    (root, legs): (&Edits, &[Edits; 2]),
    posed: &mut Posed,
) {
    let tailored = &mut posed.tailored;
    let model = carrier.pose(time, tailored).model();
    let turned = |model: &[Affine3A], joint: JointId, degrees: Vec3A| {
        let axes = skin_turn(body, model, joint);
        axes * rotation(degrees.into()) * axes.conjugate()
    };
    let feet = [0, 1].map(|side| {
        let foot = rig.legs[side].end;
        let by = turned(model, foot, summed(&legs[side], |edit| edit.turn));
        (
            model[foot.index()].translation + summed(&legs[side], |edit| edit.shift),
            by * skin_turn(body, model, foot),
        )
    });
    let tilt = rig.root.map(|hips| (hips, turned(model, hips, summed(root, |edit| edit.turn))));
    turn(tailored, rig, model, tilt.as_slice());

    let model = carrier.pose(time, tailored).model();
    let ankles = [0, 1].map(|side| feet[side].0 - model[rig.legs[side].end.index()].translation);
    *tailored = carrier.carried(&Carry { hips: summed(root, |edit| edit.shift), ankles, ..Carry::default() });

    let model = carrier.pose(time, tailored).model();
    let level = |side: usize| {
        (rig.legs[side].end, feet[side].1 * skin_turn(body, model, rig.legs[side].end).conjugate())
    };
    turn(tailored, rig, model, &[level(0), level(1)]);
    for ((pose, edits), leg) in posed.legs.iter_mut().zip(legs).zip(&rig.legs) {
        let (chain, swing) = (leg.chain(model), summed(edits, |edit| edit.swing));
        pose.knee = Some(chain.root + turned(model, rig.hips, swing) * (chain.middle - chain.root));
    }
}

/// Poses the arms of frames whose stances are settled.
pub(super) fn arms(anatomy: &Anatomy, hull: &mut Hull, frames: &mut [Posed]) {
    let fitting @ Fitting { body, rig, animation, times, .. } = anatomy.fitting;
    let mut carrier = Carrier::new(body, rig, animation);
    let edits = |frame: usize| {
        Side::BOTH.map(|side| animation.markup().edits(Lane::Hand(side), body, fitting.time(frame)))
    };
    let weights: Vec<[f32; 2]> = (0..frames.len()).map(|frame| edits(frame).map(|it| it.weight())).collect();
    // A hand follows the other arm, or the legs, throughout their edits if it does at any time in them.
    let follows = [0, 1].map(|side| {
        let during = |is_edited: &dyn Fn(usize) -> bool, test: &dyn Fn(usize) -> bool| {
            f32::from((0..frames.len()).any(|frame| is_edited(frame) && test(frame)))
        };
        let touches = |frame: usize| &fitting.arms(frame)[side].touches;
        let is_joined = |frame: usize| {
            let holds = animation
                .markup()
                .hands
                .iter()
                .flatten()
                .filter(|span| span.weight_at(fitting.time(frame)) > 0.0);
            touches(frame).iter().any(|touch| matches!(touch.spot, Spot::Arm(..)))
                || holds
                    .into_iter()
                    .any(|span| matches!(span.anchor, Anchor::Hold(Hold::Grip | Hold::Spacing)))
        };
        during(&|frame| weights[frame][1 - side] > 0.0, &is_joined)
    });
    for (frame, (posed, weights)) in frames.iter_mut().zip(weights).enumerate() {
        let stance = posed.legs[0].share.max(posed.legs[1].share);
        for (side, arm) in posed.arms.iter_mut().enumerate() {
            arm.share = onset(weights[side].max(weights[1 - side] * follows[side])).max(stance);
            if arm.share > 0.0 {
                posed.tailored.curls[side] = Default::default();
            }
        }
        let Some(keyed) =
            (weights != [0.0; 2]).then(|| KeyedPose::new(body, animation, times[frame])).flatten()
        else {
            continue;
        };
        let (before, edits) = (carrier.pose(times[frame], &posed.tailored), edits(frame));
        let mut after = before.clone();
        // A hand that is placed on the other arm goes where that has gone.
        let mut sides = Side::BOTH;
        sides.sort_by_key(|side| {
            total(&edits[side.index()].shares(|edit| on_arm(body, edit).then_some(()))) > 0.0
        });
        for side in sides.into_iter().filter(|side| weights[side.index()] > 0.0) {
            let arm = Arm { anatomy, keyed: &keyed, edits: &edits[side.index()], side };
            posed.arms[side.index()] =
                ArmPose { share: posed.arms[side.index()].share, ..arm.pose(frame, hull, &mut after) };
        }
        let further = |joint| before.local.get(joint).rotation.conjugate() * after.local.get(joint).rotation;
        posed.tailored.turn_further(rig.tailored().map(|joint| joint.map_or(Quat::IDENTITY, further)));
    }
}

fn on_arm(body: &Body, edit: &Edit) -> bool {
    let slot = edit.slot.as_ref().and_then(|name| body.character().find_slot(name));
    slot.is_some_and(|slot| matches!(body.character().slots()[slot.index()].part, Part::Arm(..)))
}

/// One arm and its edits in one frame.
struct Arm<'a> {
    anatomy: &'a Anatomy<'a>,
    keyed: &'a KeyedPose<'a>,
    edits: &'a Edits<'a>,
    side: Side,
}

impl Arm<'_> {
    fn pose(&self, number: usize, hull: &mut Hull, frame: &mut Frame) -> ArmPose {
        let (fitting @ Fitting { body, rig, .. }, side) = (self.anatomy.fitting, self.side);
        let arm = rig.arm(side);
        let palm = |frame: &Frame| frame.model()[arm.limb.end.index()].transform_point3a(arm.palm);
        let (start, hand, chain) =
            (palm(frame), skin_turn(body, frame.model(), arm.limb.end), arm.limb.chain(frame.model()));
        let mut pose = self.place(hull, frame, start, hand * Vec3A::from(arm.palm_facing));

        let (swings, (keyed, trunk)) =
            (self.edits.shares(|edit| edit.swing), self.keyed.upper_arm(side, frame.model()));
        let upper = chain.middle - chain.root;
        let arcs =
            swings.iter().map(|&(swing, share)| (arc(upper, trunk * (rotation(swing) * keyed)), share));
        let swing = blended(Quat::IDENTITY, arcs);
        frame.swing_arm(body, rig, side, swing);
        (pose.swung, pose.elbow) = (total(&swings), chain.root + swing * upper);

        // A hand that touches nothing goes with its elbow.
        let touches = fitting.arms(number)[side.index()].touches.first().map_or(0.0, |touch| touch.weight);
        pose.palm += (palm(frame) - start) * (1.0 - touches.max(pose.placed));
        let turns = self.edits.shares(|edit| edit.turn);
        pose.turned = onset(total(&turns));
        let wanted = blended(
            hand,
            turns.into_iter().map(|(turn, share)| (self.keyed.hand(side) * rotation(turn), share)),
        ) * hand;
        // Each of the two spoils the other a little.
        for _ in 0..3 {
            let now = skin_turn(body, frame.model(), arm.limb.end);
            let laid =
                Quat::IDENTITY.slerp(arc(now * Vec3A::from(arm.palm_facing), pose.facing), onset(pose.laid));
            let kept = (touches * (1.0 - pose.placed)).max(pose.turned);
            frame.turn_hand(body, rig, side, laid.slerp(wanted * now.conjugate(), kept));
            frame.move_palm(body, rig, side, pose.palm - palm(frame));
        }
        pose
    }

    /// Where the palm goes from `start`, where it is `facing` some way.
    fn place(&self, hull: &mut Hull, frame: &Frame, start: Vec3A, facing: Vec3A) -> ArmPose {
        let Fitting { body, rig, .. } = self.anatomy.fitting;
        let (arm, palette, thickness) =
            (rig.arm(self.side), frame.palette(body).collect::<Vec<_>>(), self.thickness());
        // The shift that lays a palm at some point on the skin, and the way out of that.
        let mut skin = |point: Vec3A| {
            let (mut shift, mut way_out, mut count) = (Vec3A::ZERO, Vec3A::ZERO, 0.0);
            for aside in Vec3A::AXES.into_iter().flat_map(|axis| [axis * BREADTH, axis * -BREADTH]) {
                if let Some(skin) = hull.probe(&palette, point + aside, RANGE).surfaces[0] {
                    shift -= skin.normal * (skin.distance - skin.normal.dot(aside) - thickness);
                    (way_out, count) = (way_out + skin.normal, count + 1.0);
                }
            }
            Some((shift / count, way_out.try_normalize()?))
        };
        let (mut palm, mut placed, mut travel, mut turns) = (start, 0.0, Vec3A::ZERO, Vec::new());
        for ((edit, shift), share) in self.edits.shares(|edit| Some((edit, Vec3A::from(edit.shift?)))) {
            let slot = edit.slot.as_ref().and_then(|name| body.character().find_slot(name));
            let (place, axes) = slot
                .map_or((start, Quat::IDENTITY), |slot| self.keyed.beside(self.side, slot, frame.model()));
            let mut point = place + axes * shift;
            if let Some((down, way_out)) = skin(point).filter(|_| edit.touches && !on_arm(body, edit)) {
                point += down;
                turns.push((arc(facing, -way_out), share));
            }
            (palm, placed, travel) = (palm + (point - start) * share, placed + share, travel + shift * share);
        }
        // The straight way from one place on a belly to another leads through it.
        palm += skin(palm)
            .map_or(Vec3A::ZERO, |(shift, way_out)| way_out * shift.dot(way_out).max(0.0) * onset(placed));
        let chain = arm.limb.chain(frame.model());
        let reach = arm.limb.length(body.skeleton()) + chain.end.distance(start);
        ArmPose {
            placed: onset(placed),
            laid: total(&turns),
            palm: chain.root + (palm - chain.root).clamp_length_max(reach),
            travel,
            facing: blended(Quat::IDENTITY, turns.into_iter()) * facing,
            ..ArmPose::default()
        }
    }

    /// Metres from the middle of the palm to its skin.
    fn thickness(&self) -> f32 {
        let (Fitting { body, rig, .. }, pads) = (self.anatomy.fitting, &self.anatomy.pads[self.side.index()]);
        let arm = rig.arm(self.side);
        let middle = body.skeleton().rest_model()[arm.limb.end.index()].transform_point3a(arm.palm);
        let heights = pads.iter().map(|pad| (pad.position - middle).dot(arm.palm_facing.into()) + pad.cover);
        if pads.is_empty() { PALM } else { (heights.sum::<f32>() / pads.len() as f32).max(0.0) }
    }
}
