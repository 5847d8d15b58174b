//! From a drag to the edit that gives its pose.

use glam::{Affine3A, Quat, Vec3, Vec3A};

use super::{Edit, KeyedPose, rotation, skin_turn};
use crate::body::{Body, SlotId};
use crate::contact::{Animation, Lane};
use crate::rig::{Humanoid, JointId, Limb, Part, arc};

/// A limb or the hips as they stood when a drag began. Points and turns are of model space.
#[derive(Clone)]
pub struct Grab {
    body: Body,
    rig: Humanoid,
    animation: Animation,
    time: f32,
    lane: Lane,
    model: Vec<Affine3A>,
    /// The edit that gave them that pose, or else an empty one.
    edit: Edit,
}

impl Grab {
    /// `model` is the pose that `body` has at `time`. `None` unless it is a humanoid.
    pub fn new(
        body: &Body,
        animation: &Animation,
        time: f32,
        lane: Lane,
        model: &[Affine3A],
        edit: Edit,
    ) -> Option<Self> {
        let (rig, model) = (body.humanoid()?.clone(), model.to_vec());
        Some(Self { body: body.clone(), rig, animation: animation.clone(), time, lane, model, edit })
    }

    /// Where a lane's palm, ankle or hips are in a pose, and its elbow or knee.
    pub fn points(rig: &Humanoid, lane: Lane, model: &[Affine3A]) -> (Vec3, Option<Vec3>) {
        let at = |joint: JointId| Vec3::from(model[joint.index()].translation);
        match (lane, limb(rig, lane)) {
            (Lane::Hand(side), Some(arm)) => {
                (model[arm.end.index()].transform_point3a(rig.arm(side).palm).into(), Some(at(arm.lower)))
            }
            (_, Some(leg)) => (at(leg.end), Some(at(leg.lower))),
            (_, None) => (at(rig.hips), None),
        }
    }

    /// With the palm, the ankle or the hips at a point. A hand that is put `on` a part of the body lies there.
    pub fn moved(&self, to: Vec3, on: Option<Part>) -> Edit {
        let (Lane::Hand(side), Some(keyed)) = (self.lane, self.keyed()) else { return self.nudged(to) };
        let slots = (0..).map(SlotId).zip(self.body.character().slots());
        // A hand in the air would else swing with a leg that it only passes.
        let slots = slots.filter(|(_, slot)| match (on, slot.part) {
            (Some(Part::Arm(arm, _)), Part::Arm(own, _)) | (Some(Part::Leg(arm, _)), Part::Leg(own, _)) => {
                arm == own
            }
            (Some(Part::Arm(..) | Part::Leg(..)), _) => false,
            (_, part) => matches!(part, Part::Trunk | Part::Head),
        });
        let gaps = slots.map(|(id, slot)| {
            (id, slot, self.body.slots()[id.index()].posed(slot, |it| self.model[it]).distance(to.into()))
        });
        let Some((id, slot, _)) = gaps.min_by(|a, b| a.2.total_cmp(&b.2)) else { return self.nudged(to) };
        let (place, axes) = keyed.beside(side, id, &self.model);
        let shift = Some(metres(axes.conjugate() * (to - Vec3::from(place))));
        Edit { slot: Some(slot.name.clone()), shift, touches: on.is_some(), ..self.edit.clone() }
    }

    fn nudged(&self, to: Vec3) -> Edit {
        let earlier = self.edit.shift.filter(|_| self.edit.slot.is_none()).map_or(Vec3::ZERO, Vec3::from);
        let shift = Some(metres(earlier + to - Self::points(&self.rig, self.lane, &self.model).0));
        Edit { slot: None, shift, touches: false, ..self.edit.clone() }
    }

    /// With the hand, the foot or the hips turned further.
    pub fn turned(&self, by: Quat) -> Edit {
        let now =
            skin_turn(&self.body, &self.model, limb(&self.rig, self.lane).map_or(self.rig.hips, |it| it.end));
        let from = match (self.lane, self.keyed()) {
            (Lane::Hand(side), Some(keyed)) => keyed.hand(side),
            _ => now * self.edit.turn.map_or(Quat::IDENTITY, rotation).conjugate(),
        };
        Edit { turn: Some(degrees(from.conjugate() * by * now)), ..self.edit.clone() }
    }

    /// With the elbow or the knee swung toward a point. The hips have neither, and stay as they are.
    pub fn swung(&self, toward: Vec3) -> Edit {
        let Some(chain) = limb(&self.rig, self.lane).map(|it| it.chain(&self.model)) else {
            return self.edit.clone();
        };
        let (from, axes, earlier) = match (self.lane, self.keyed()) {
            (Lane::Hand(side), Some(keyed)) => {
                let (from, axes) = keyed.upper_arm(side, &self.model);
                (from, axes, Quat::IDENTITY)
            }
            _ => {
                let axes = skin_turn(&self.body, &self.model, self.rig.hips);
                (
                    axes.conjugate() * (chain.middle - chain.root),
                    axes,
                    self.edit.swing.map_or(Quat::IDENTITY, rotation),
                )
            }
        };
        let swing = arc(from, axes.conjugate() * (Vec3A::from(toward) - chain.root)) * earlier;
        Edit { swing: Some(degrees(swing)), ..self.edit.clone() }
    }

    fn keyed(&self) -> Option<KeyedPose<'_>> {
        KeyedPose::new(&self.body, &self.animation, self.time)
    }
}

fn limb(rig: &Humanoid, lane: Lane) -> Option<&Limb> {
    match lane {
        Lane::Hand(side) => Some(&rig.arm(side).limb),
        Lane::Leg(side) => Some(&rig.legs[side.index()]),
        Lane::Root => None,
    }
}

/// To the millimetre, and no further than a file may have it.
fn metres(shift: Vec3) -> [f32; 3] {
    let shift = shift.clamp(Vec3::splat(-Edit::FURTHEST), Vec3::splat(Edit::FURTHEST));
    shift.to_array().map(|it| (it * 1000.0).round() / 1000.0 + 0.0)
}

/// To the half degree, the shorter way round.
fn degrees(turn: Quat) -> [f32; 3] {
    let vector = (turn.normalize() * 1.0_f32.copysign(turn.w)).to_scaled_axis();
    vector.to_array().map(|it| (2.0 * it.to_degrees()).round() / 2.0 + 0.0)
}
