//! What the clip does on the neutral, undressed body: where its hands touch, and how its arms move.

use glam::Vec3A;

use super::arms::{ArmProxy, Balls};
use crate::body::{Body, Shape, SlotId};
use crate::contact::hull::{Hull, Pin, SEGMENTS};
use crate::contact::steering::Steering;
use crate::contact::{Animation, Frame, Pose};
use crate::rig::{Humanoid, Segment, smoothstep};

/// A hand nearer to the body than the first is touching it, and one further than the second is not. Metres.
const TOUCHING: [f32; 2] = [0.022, 0.04];

/// A hand that lies flat touches in several places. This many are kept, at least this many metres apart.
const SPOTS: usize = 6;
const APART: f32 = 0.018;
/// A spot this many metres further from the hand than the nearest is not touched.
const ALMOST: f32 = 0.012;

#[derive(Debug, Clone, Copy)]
pub(super) enum TouchPoint {
    /// On the trunk, the head or a leg: this far from a pin, in the rest pose.
    Skin(Pin, Vec3A),
    /// On the other arm: this far from a probe, in its segment's frame.
    Arm(Segment, usize, Vec3A),
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Touch {
    pub spot: TouchPoint,
    /// Metres from the hand to the spot; 0 for a hand that is sunk.
    pub gap: f32,
    /// From 0 to 1: how surely this is a touch, and one that the markup wants.
    pub weight: f32,
    /// From the palm to the spot, in model space.
    toward: Vec3A,
}

/// One arm in one frame.
#[derive(Debug, Clone)]
pub(in crate::contact) struct Reference {
    /// The elbow, the wrist and the palm.
    pub(super) joints: [Vec3A; 3],
    /// The nearest first.
    pub(super) touches: Vec<Touch>,
}

/// Both arms at each of `times`. `None` if the arms carry no skin.
pub(super) fn study(animation: &Animation, rig: &Humanoid, times: &[f32]) -> Option<Vec<[Reference; 2]>> {
    let character = animation.character();
    let body = Body::new(character, &Shape::default()).ok()?;
    let (mut hull, mut pose, mut frame) =
        (Hull::new(&body, rig)?, Pose::new(character), Frame::new(character));
    let study_frame = |&time: &f32| {
        animation.sample_exactly(time, &mut pose);
        frame.solve_uncorrected(&body, &pose);
        hull.pose(&body, &frame);
        let proxies = [0, 1].map(|side| ArmProxy::new(&hull, side, &rig.arms[side].limb, frame.model()));
        [0, 1].map(|side| {
            let (arm, chain) = (&rig.arms[side], rig.arms[side].limb.chain(frame.model()));
            let palm = frame.model()[arm.limb.end.index()].transform_point3a(arm.palm);
            let touch = |(near, share): (Near, f32)| {
                let weight = share
                    * smoothstep(TOUCHING[1], TOUCHING[0], near.gap)
                    * wanted(&pose.hands[side], near.place, &body, &frame);
                (weight > 0.0).then_some(Touch {
                    spot: near.spot,
                    gap: near.gap.max(0.0),
                    weight,
                    toward: near.place - palm,
                })
            };
            let touches =
                chosen(near_spots(&mut hull, rig, side, &proxies, &frame)).filter_map(touch).collect();
            Reference { joints: [chain.middle, chain.end, palm], touches }
        })
    };
    let mut frames: Vec<[Reference; 2]> = times.iter().map(study_frame).collect();
    (0..2).for_each(|side| doubt_strays(&mut frames, side));
    Some(frames)
}

/// The skin under one point of a hand.
#[derive(Clone, Copy)]
struct Near {
    /// Negative if the point is inside.
    gap: f32,
    spot: TouchPoint,
    /// In model space.
    place: Vec3A,
}

fn near_spots(
    hull: &mut Hull,
    rig: &Humanoid,
    side: usize,
    proxies: &[ArmProxy; 2],
    frame: &Frame,
) -> Vec<Near> {
    let (model, other, mut found) = (frame.model(), &rig.arms[1 - side].limb, Vec::new());
    let hand = &model[rig.arms[side].limb.end.index()];
    let sphere = proxies[side].sphere(Segment::End, hand);
    hull.focus(sphere.centre, sphere.radius, TOUCHING[1]);
    let balls = Balls::new(&proxies[1 - side], &hull.arms[1 - side].balls, other, model);
    let mut range = TOUCHING[1];
    for point in proxies[side].hand().map(|point| hand.transform_point3a(point)) {
        // Whatever is much further than the nearest so far will have no weight.
        range = found.last().map_or(range, |near: &Near| range.min(near.gap + ALMOST).max(0.0));
        if let Some(surface) = hull.around(point, range).surfaces[0] {
            let spot = TouchPoint::Skin(hull.pin(&surface), surface.beside);
            found.push(Near {
                gap: surface.distance,
                spot,
                place: point - surface.normal * surface.distance,
            });
        }
        for segment in SEGMENTS {
            let Some((ball, mut gap)) = balls.nearest(segment, point, range) else { continue };
            let (probe, ball) = (hull.arms[1 - side].balls[ball], balls.ball(ball));
            let vertex = probe.influence.blend(&hull.palette).transform_point3a(probe.position);
            let mut way_out = (point - ball.centre).normalize_or_zero();
            if gap < 0.0 && segment == Segment::End {
                // A hand is a slab, so the way out is through one of the two faces that its ball touches.
                let face = (vertex - ball.centre).normalize_or_zero();
                let height = face.dot(point - ball.centre);
                (way_out, gap) = (face * height.signum(), gap.midpoint(height.abs() - ball.radius));
            }
            let place = point - way_out * gap;
            let beside = proxies[1 - side].local(segment, place) - proxies[1 - side].local(segment, vertex);
            found.push(Near { gap, spot: TouchPoint::Arm(segment, probe.number, beside), place });
        }
    }
    found
}

/// The nearest spot, then others well apart from it, each with its weight: full if the hand is
/// almost as near there, and a little for the rest of a sunk hand's footprint, which lays the hand flat.
fn chosen(mut spots: Vec<Near>) -> impl Iterator<Item = (Near, f32)> {
    let least = spots.iter().map(|near| near.gap).fold(f32::MAX, f32::min);
    let next = move || {
        let near = *spots.iter().min_by(|a, b| a.gap.total_cmp(&b.gap))?;
        spots.retain(|other| other.place.distance_squared(near.place) > APART * APART);
        let footprint = if least < -0.005 { 0.25 * smoothstep(0.3, 1.0, near.gap / least) } else { 0.0 };
        Some((near, smoothstep(ALMOST, 0.0, near.gap - least).max(footprint)))
    };
    std::iter::from_fn(next).take(SPOTS)
}

/// The skin nearest to a hand that is sunk to the bone leaps from one side of a limb to the other. A spot
/// counts as far as the frames around it have one in the same place.
fn doubt_strays(frames: &mut [[Reference; 2]], side: usize) {
    const AROUND: usize = 8;
    let trusted = |index: usize, touch: &Touch| {
        let (mut agreed, mut total) = (0.0, 1e-6);
        for frame in &frames[index.saturating_sub(AROUND)..frames.len().min(index + AROUND + 1)] {
            for other in &frame[side].touches {
                agreed += other.weight * smoothstep(0.14, 0.05, other.toward.distance(touch.toward));
                total += other.weight;
            }
        }
        touch.weight * smoothstep(0.1, 0.5, agreed / total)
    };
    let touches = frames
        .iter()
        .enumerate()
        .flat_map(|(index, frame)| frame[side].touches.iter().map(move |touch| (index, touch)));
    let weights: Vec<f32> = touches.map(|(index, touch)| trusted(index, touch)).collect();
    frames
        .iter_mut()
        .flat_map(|frame| &mut frame[side].touches)
        .zip(weights)
        .for_each(|(touch, weight)| touch.weight = weight);
}

/// Markup outranks the solver: a touch is only kept as far as some span names a slot near it.
fn wanted(steering: &Steering, place: Vec3A, body: &Body, frame: &Frame) -> f32 {
    let weight_of = |&(slot, weight): &(SlotId, f32)| {
        let distance = place.distance(frame.slot_position(body, slot).into());
        weight * body.character().slots()[slot.index()].weight_at(0.5 * distance)
    };
    steering.slots().iter().map(weight_of).sum::<f32>().min(1.0)
        * (1.0 - steering.world)
        * (1.0 - steering.spacing)
}
