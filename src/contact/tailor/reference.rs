//! What the clip does on the neutral, undressed body: where its hands touch, and how its arms move.

use glam::Vec3A;

use super::arms::{Balls, Stuck};
use crate::Result;
use crate::body::{Body, Shape};
use crate::contact::hull::{Hull, Pin, SEGMENTS, probes_of};
use crate::contact::steering::Steering;
use crate::contact::{Animation, Frame, Pose};
use crate::rig::{Humanoid, Segment, smoothstep};

/// A hand nearer to the body than the first is touching it, and one further than the second is not. Metres.
const TOUCHING: [f32; 2] = [0.022, 0.04];

#[derive(Debug, Clone, Copy)]
pub(super) enum Spot {
    /// On the trunk, the head or a leg: this far from a pin, in the rest pose.
    Skin(Pin, Vec3A),
    /// On the other arm: this far from a probe, in its segment's frame.
    Arm(Segment, usize, Vec3A),
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Touch {
    pub spot: Spot,
    /// Metres from the hand to the spot; 0 for a hand that is sunk.
    pub gap: f32,
    /// From 0 to 1: how surely this is a touch, and one that the markup wants.
    pub weight: f32,
}

/// One arm in one frame.
#[derive(Debug, Clone, Copy)]
pub(in crate::contact) struct Reference {
    pub(super) elbow: Vec3A,
    pub(super) wrist: Vec3A,
    pub(super) palm: Vec3A,
    pub(super) touch: Option<Touch>,
}

/// Both arms at each of `times`. `None` if the arms carry no skin.
pub(super) fn study(animation: &Animation, rig: &Humanoid, times: &[f32]) -> Option<Vec<[Reference; 2]>> {
    let character = animation.character();
    let body: Result<Body> = Body::new(character, &Shape::default());
    let body = body.ok()?;
    let (mut hull, mut pose, mut frame) =
        (Hull::new(&body, rig)?, Pose::new(character), Frame::new(character));
    let study_frame = |&time: &f32| {
        animation.sample(time, &mut pose);
        frame.solve_uncorrected(&body, &pose);
        hull.palette.iter_mut().zip(frame.palette(&body)).for_each(|(own, skin)| *own = skin);
        let stuck = [0, 1].map(|side| Stuck::new(&hull, side, &rig.arms[side].limb, frame.model()));
        [0, 1].map(|side| {
            let (arm, model) = (&rig.arms[side], frame.model());
            let touch = nearest(&mut hull, rig, side, &stuck, &frame).map(|(gap, spot, place)| {
                let weight = smoothstep(TOUCHING[1], TOUCHING[0], gap)
                    * wanted(&pose.hands[side], place, &body, &frame);
                Touch { spot, gap: gap.max(0.0), weight }
            });
            Reference {
                elbow: model[arm.limb.lower.index()].translation,
                wrist: model[arm.limb.end.index()].translation,
                palm: model[arm.limb.end.index()].transform_point3a(arm.palm),
                touch: touch.filter(|touch| touch.weight > 0.0),
            }
        })
    };
    Some(times.iter().map(study_frame).collect())
}

/// The skin under the point of a hand that is deepest in the body or nearest to it: its signed distance,
/// the spot, and where that is in model space.
fn nearest(
    hull: &mut Hull,
    rig: &Humanoid,
    side: usize,
    stuck: &[Stuck; 2],
    frame: &Frame,
) -> Option<(f32, Spot, Vec3A)> {
    let (model, other) = (frame.model(), &rig.arms[1 - side].limb);
    let hand = &model[rig.arms[side].limb.end.index()];
    let sphere = stuck[side].sphere(Segment::End, hand);
    hull.focus(sphere.centre, sphere.radius, TOUCHING[1]);
    let balls = Balls::new(&stuck[1 - side], &hull.arms[1 - side], other, model, 0.0);
    let (mut least, mut found) = (TOUCHING[1], None);
    for point in
        stuck[side].points[probes_of(Segment::End)].iter().map(|&point| hand.transform_point3a(point))
    {
        if let Some(surface) =
            hull.around(point, least.max(0.0)).surfaces[0].filter(|surface| surface.distance < least)
        {
            least = surface.distance;
            found = Some((least, Spot::Skin(surface.pin, surface.beside), point - surface.normal * least));
        }
        for segment in SEGMENTS {
            if let Some((probe, gap)) =
                balls.nearest(segment, point, least.max(0.0)).filter(|&(_, gap)| gap < least)
            {
                let place = point - (point - balls.ball(probe).centre).normalize_or_zero() * gap;
                let local = model[other.joint(segment).index()].inverse().transform_point3a(place);
                least = gap;
                found = Some((gap, Spot::Arm(segment, probe, local - stuck[1 - side].points[probe]), place));
            }
        }
    }
    found
}

/// Markup outranks the solver: a touch is only kept as far as some span names a slot near it.
fn wanted(steering: &Steering, place: Vec3A, body: &Body, frame: &Frame) -> f32 {
    let say = |&(slot, weight): &(_, f32)| {
        let distance = place.distance(frame.slot_position(body, slot).into());
        weight * body.character().slots()[crate::body::SlotId::index(slot)].say(0.7 * distance)
    };
    steering.slots().iter().map(say).sum::<f32>().min(1.0) * (1.0 - steering.world) * (1.0 - steering.spacing)
}
