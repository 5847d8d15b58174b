//! All that the solver knows about one frame.

use glam::{Affine3A, Vec3A};

use super::arms::Stuck;
use super::joints::{Angles, Axes};
use super::reference::{Reference, Spot};
use super::{Stage, UNKNOWNS};
use crate::body::Influence;
use crate::contact::hull::PROBES;
use crate::rig::{Segment, Side};

/// A surface near a probe, taken as flat until the probe has moved too far for that.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Plane {
    pub normal: [f32; 3],
    /// The signed distance where the probe was sensed.
    pub distance: f32,
    /// The share of the spine's motion that moves the probe relative to this surface.
    pub slip: f32,
}

/// What a probe last found around it.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Sensed {
    pub at: [f32; 3],
    /// The square of how far it may move before it must look again; 0 at first.
    pub trust: f32,
    pub count: u8,
    pub planes: [Plane; 2],
}

/// The spot that a hand should touch, on this body.
#[derive(Debug, Clone, Copy)]
pub(super) enum Place {
    /// In the rest pose.
    Skin(Vec3A, Influence),
    /// In the frame of a segment of the other arm.
    Arm(Segment, Vec3A),
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Pull {
    pub place: Place,
    /// How far from the place the hand belongs: the neutral body's gap, and whatever covers the skin.
    pub gap: f32,
    pub weight: f32,
}

pub(super) struct Hand {
    pub stuck: Stuck,
    pub sensed: [Sensed; PROBES],
    pub pull: Option<Pull>,
    pub reference: Reference,
    /// Where slots put the palm, and how much of the hand they have.
    pub palm: Vec3A,
    pub steered: f32,
    /// Radians between the forearm and the hand in the clip.
    pub flexed: f32,
    /// The weights of the markup's holds.
    pub free: f32,
    pub spacing: f32,
    pub world: f32,
    /// Where the elbow and the wrist were in the last round.
    pub track: [Vec3A; 2],
    /// Scales the cost of a jerk here. It grows while the arm jumps more than the clip does.
    pub calm: f32,
}

pub(super) struct Moment {
    pub locals: Vec<Affine3A>,
    pub axes: Axes,
    /// The result of `slots`, from which the solver starts and does not stray without need.
    pub start: Angles,
    pub angles: Angles,
    pub hands: [Hand; 2],
    /// The spine's angles when the probes were sensed.
    pub sensed_spine: Vec3A,
}

impl Stage<'_> {
    pub(super) fn moment(&mut self, time: f32, reference: &[Reference; 2]) -> Moment {
        let Self { body, rig, animation, pose, frame, hull, .. } = self;
        animation.sample(time, pose);
        frame.solve(body, pose);
        let steered = rig.arms.each_ref().map(|arm| {
            let rotations =
                [arm.limb.upper, arm.limb.lower, arm.limb.end].map(|joint| frame.local.get(joint).rotation);
            (rotations, frame.model()[arm.limb.end.index()].transform_point3a(arm.palm))
        });
        let steering = std::mem::take(&mut pose.hands);
        frame.solve(body, pose);
        hull.palette.iter_mut().zip(frame.palette(body)).for_each(|(own, skin)| *own = skin);

        let (axes, mut start) = (Axes::new(rig, frame.model()), [0.0; UNKNOWNS + 1]);
        let stuck = [0, 1].map(|side| Stuck::new(hull, side, &rig.arms[side].limb, frame.model()));
        let pulls = [0, 1].map(|side| {
            let touch = reference[side].touch?;
            let (place, cover) = match touch.spot {
                Spot::Skin(pin, beside) => {
                    let (rest, influence) =
                        (pin.position(&hull.meshes) + beside, pin.influence(&hull.meshes));
                    let posed = influence.blend(&hull.palette).transform_point3a(rest);
                    hull.focus(posed, 0.0, 0.0);
                    (Place::Skin(rest, influence), (-hull.around(posed, 0.0).clearance).max(0.0))
                }
                Spot::Arm(segment, probe, beside) => (
                    Place::Arm(segment, stuck[1 - side].points[probe] + beside),
                    hull.arms[1 - side][probe].cover,
                ),
            };
            Some(Pull { place, gap: touch.gap + cover, weight: touch.weight })
        });
        let [left, right] = stuck;
        let hands = [(Side::Left, left), (Side::Right, right)].map(|(side, stuck)| {
            let (limb, steering) = (&rig.arm(side).limb, &steering[side.index()]);
            let (rotations, palm) = steered[side.index()];
            let own = [limb.upper, limb.lower, limb.end].map(|joint| frame.local.get(joint).rotation);
            axes.set_arm(side, [0, 1, 2].map(|joint| own[joint].conjugate() * rotations[joint]), &mut start);
            let (chain, joint) = (limb.chain(frame.model()), &frame.model()[limb.end.index()]);
            Hand {
                flexed: (chain.end - chain.middle).angle_between(joint.matrix3 * rig.arm(side).palm),
                stuck,
                sensed: [Sensed::default(); PROBES],
                pull: pulls[side.index()],
                reference: reference[side.index()],
                palm,
                steered: steering.slots().iter().map(|entry| entry.1).sum::<f32>().min(1.0),
                free: steering.free,
                spacing: steering.spacing,
                world: steering.world,
                track: [Vec3A::ZERO; 2],
                calm: 1.0,
            }
        });
        let locals = rig.above_fingers.iter().map(|&(joint, _)| frame.local.get(joint).to_affine()).collect();
        Moment { locals, axes, start, angles: start, hands, sensed_spine: Vec3A::ZERO }
    }
}
