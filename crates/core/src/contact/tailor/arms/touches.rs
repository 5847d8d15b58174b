//! What draws a hand to the places that it touches, and lays its palm there.

use glam::{Affine3A, Vec3A};

use super::frames::Frames;
use crate::contact::hull::{Balls, Hull, stuck};
use crate::contact::solver::{Anchor, FrameState, Goal, Pad, Touch};
use crate::contact::source::{ArmContacts, CARRIED, Palm, Spot};
use crate::contact::steering::Steering;
use crate::contact::tailor::fingers::Lying;
use crate::rig::{Part, Segment};

/// Metres by which a hand may miss a spot: the nearest or any on its source's own character, and the others elsewhere,
/// where they lie further apart or closer together than the hand had them.
const SLACK: (f32, f32) = (0.009, 0.02);
/// The weight of a metre between a spot and the very point of the hand that touches it on the source.
const SAME_POINT: f32 = 800.0;
/// The weight of the point of a palm that touches, where each of the pads of a flat one has 1.
const HEEL: f32 = 2.0;

impl Frames<'_> {
    /// Markup outranks the solver: a hand's touches are only kept as far as some span names a slot near its `palm`,
    /// which is on the neutral body. There the other palm belongs `shift` from where the clip puts it.
    pub(super) fn wanted(&self, hand: &Steering, palm: Vec3A, shift: Vec3A) -> f32 {
        let character = self.fitting.animation.character();
        let joint =
            |joint: usize| Affine3A { translation: self.steered.neutral[joint], ..self.bare.model()[joint] };
        let weights = hand.slots().iter().map(|&(id, weight)| {
            let slot = &character.slots()[id.index()];
            let carried = if let Part::Arm(_, segment) = slot.part { CARRIED[segment as usize] } else { 0.0 };
            let place = character.neutral_slots()[id.index()].posed(slot, joint) + shift * carried;
            weight * slot.weight_at(0.5 * palm.distance(place))
        });
        weights.sum::<f32>().min(1.0)
            * (1.0 - hand.world)
            * if self.is_own() { 1.0 - hand.spacing } else { 1.0 }
    }

    pub(super) fn add_touches(
        &self,
        hull: &mut Hull,
        state: &mut FrameState,
        side: usize,
        contacts: &ArmContacts,
        wanted: f32,
        points: Balls,
    ) {
        let (arms, meshes, model, palette) =
            (&self.anatomy.arms, &self.fitting.meshes.all, self.keyed.model(), &self.palette);
        let frame = |side: usize, segment: Segment| arms[side].at_rest(segment, model, palette);
        let (hand, own) = (&arms[side].segments[2], frame(side, Segment::End));
        let total: f32 = contacts.touches.iter().map(|contact| contact.weight).sum();
        let mut touches = Vec::with_capacity(contacts.touches.len());
        for contact in &contacts.touches {
            let (spot, cover) = match contact.spot {
                Spot::Skin(pin, beside) => {
                    let (rest, influence) = (pin.position(meshes) + beside, pin.influence(meshes));
                    let posed = influence.blend(palette).transform_point3a(rest);
                    (
                        Anchor::Skin(influence, rest),
                        (-hull.probe(palette, posed, 0.0).clearance).max(0.0),
                    )
                }
                Spot::Arm(segment, point, way_out) => {
                    let (frame, balls) =
                        (frame(1 - side, segment), &state.parts[3 * (1 - side) + segment as usize].balls);
                    let way_out = frame.transform_vector3a(way_out).normalize_or_zero();
                    let point = balls.surface_from(frame.transform_point3a(point), way_out);
                    (Anchor::Joint(arms[1 - side].segments[segment as usize].joint, point), 0.0)
                }
            };
            let (weight, slack) = (
                contact.weight * wanted,
                if contact.by.is_none() || touches.is_empty() { SLACK.0 } else { SLACK.1 },
            );
            touches.push(Touch { spot, gap: contact.gap + cover, slack, hover: contact.gap, weight });
            if let Some(by) = contact.by {
                let by =
                    Anchor::Joint(hand.joint, points.centre_of(points.nearest(own.transform_point3a(by)).0));
                let weight = SAME_POINT * weight / total.max(1.0);
                state.goals.push(Goal::Place { points: [by, spot], offset: Vec3A::ZERO, weight });
            }
        }
        let part = &mut state.parts[3 * side + 2];
        (part.points, part.touches) = (points, touches);
    }

    pub(super) fn add_pads(&self, state: &mut FrameState, side: usize, palm: &Palm, lying: &Lying) {
        let (probes, hand) = (&self.anatomy.arms[side], self.fitting.rig.arms[side].limb.end);
        let (pads, part) = (&self.anatomy.pads[side], &mut state.parts[3 * side + 2]);
        if lying.on_body > 0.0 {
            let points = stuck(pads, hand, &self.palette, |pad| (pad.position, 0.0));
            part.pads.extend(
                (0..pads.len()).map(|pad| Pad { point: points.centre_of(pad), weight: lying.on_body }),
            );
        }
        if palm.touch > 0.0 && !part.touches.is_empty() {
            let by = probes.frame(Segment::End, self.keyed.model(), &self.palette).transform_point3a(palm.by);
            let point = part
                .points
                .centre_of(part.points.nearest(self.palette[hand.index()].inverse().transform_point3a(by)).0);
            part.pads.push(Pad { point, weight: HEEL * palm.touch * lying.wanted });
        }
    }
}
