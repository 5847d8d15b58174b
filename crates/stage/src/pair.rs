//! Fits an act for two to both their bodies: how far apart they stand, who stoops, and where the hands lie.

use std::f32::consts::PI;

use akimbo_core::contact::Anchor;
use akimbo_core::rig::{Part, Segment, Side};
use glam::{Quat, Vec3};

use super::depth_map::DepthMap;
use super::floor_pose::FloorPose;
use super::measured_body::{MeasuredBody, SPACING, SkinPoint};
use super::mixer::{RehearsedPose, Track, rehearse};
use super::posed_body::{Palm, PosedBody};
use super::work::exert;

/// Metres by which two who embrace press together, and that two others keep apart at least.
const SQUEEZE: f32 = 0.012;
const DISTANCE: f32 = 0.05;

/// What a hand does with a partner.
#[derive(Debug, Clone, Copy)]
pub(super) enum Pin {
    /// It lies on this point of the partner's trunk.
    On(SkinPoint),
    /// It meets that hand of the partner's, palm to palm.
    Clasp(Side),
}

/// One partner's part.
pub(super) struct Meeting {
    pub apart: f32,
    pub effort: [f32; 2],
    pub pins: [Option<Pin>; 2],
}

/// How far a hand has gone to the partner.
pub(super) fn pull(track: &Track, side: Side, time: f32) -> f32 {
    track.act.weight(side, time, |anchor| matches!(anchor, Anchor::Foreign { .. }))
}

pub(super) fn engagement(track: &Track, time: f32) -> f32 {
    pull(track, Side::Left, time).max(pull(track, Side::Right, time))
}

/// From the space of a partner who stands `apart` ahead and faces this way.
pub(super) fn opposite(apart: f32) -> FloorPose {
    FloorPose { at: Vec3::Z * apart, yaw: PI }
}

/// Each partner works this out alone, and both come to the same distance.
pub(super) fn meet(bodies: [&MeasuredBody; 2], tracks: [&Track; 2], neutral: &MeasuredBody) -> Meeting {
    let notes = &tracks[0].act.notes;
    let shoulders = bodies.map(|measured| measured.rest(measured.rig.arms[0].limb.upper).y);
    let efforts = [0, 1].map(|one| {
        let over =
            (shoulders[one] - shoulders[1 - one] - 0.06).max(0.0) * if notes.close { 1.0 } else { 0.4 };
        if notes.close {
            [(0.7 * over).min(0.35), (0.45 * over).min(0.24)]
        } else {
            [(2.4 * over).min(0.5), 0.12 * over]
        }
    });
    let moments = [0, 1].map(|one| {
        let mut moments = rehearse(bodies[one], neutral, std::slice::from_ref(tracks[one]), 15);
        for moment in &mut moments {
            exert(&mut moment.posed, efforts[one], engagement(tracks[one], moment.time));
        }
        moments
    });
    let touching =
        moments[0].iter().zip(&moments[1]).map(|(a, b)| touching(&a.posed, &b.posed)).fold(0.0, f32::max);
    let authored = notes.apart.map_or(1.0, |apart| apart.0);
    let engaged: Vec<usize> =
        (0..moments[0].len()).filter(|&at| engagement(tracks[0], moments[0][at].time) > 0.9).collect();
    let [own, other] =
        moments.each_ref().map(|moments| &moments[engaged.get(engaged.len() / 2).copied().unwrap_or(0)]);
    let apart = if notes.close {
        touching - SQUEEZE
    } else {
        let unequal = (own.posed.shoulder(Side::Right).y - other.posed.shoulder(Side::Right).y).abs();
        (authored * (bodies[0].arms + bodies[1].arms) / 2.0 - 0.3 * unequal).max(touching + DISTANCE)
    };
    let pins = Side::BOTH.map(|side| {
        let spans = &tracks[0].act.original.markup().hands[side.index()];
        let slot = spans.iter().find_map(|span| match &span.anchor {
            Anchor::Foreign { slot, .. } => Some(slot),
            _ => None,
        })?;
        match bodies[1].slot(slot)? {
            SkinPoint { part: Part::Arm(hand, Segment::End), .. } => Some(Pin::Clasp(hand)),
            point => {
                let made = opposite(authored).to_world(own.original.skin(&neutral.slot(slot)?));
                let wanted =
                    opposite(apart).to_world(other.posed.skin(&point)) + own.original.palm(side).at - made;
                nearest_in_reach(own, &other.posed, side, wanted, apart).map(Pin::On)
            }
        }
    });
    Meeting { apart, effort: efforts[0], pins }
}

/// The distance at which two who face each other first touch. Feet find room between each other.
fn touching(a: &PosedBody, b: &PosedBody) -> f32 {
    let front = |posed: &PosedBody| -> Vec<Vec3> {
        let counts =
            |point: &SkinPoint| point.normal.z > -0.4 && !matches!(point.part, Part::Leg(_, Segment::End));
        posed.skin_where(counts).collect()
    };
    let gap = |own: &[Vec3], other: &[Vec3]| {
        let other = DepthMap::new(other.iter().map(|at| Vec3::new(-at.x, at.y, -at.z)), SPACING);
        other.room(own.iter().copied())
    };
    let (a, b) = (front(a), front(b));
    -gap(&a, &b).min(gap(&b, &a))
}

/// The point of the partner's trunk, nearest to `wanted`, that the arm can get round to.
fn nearest_in_reach(
    own: &RehearsedPose,
    other: &PosedBody,
    side: Side,
    wanted: Vec3,
    apart: f32,
) -> Option<SkinPoint> {
    let (shoulder, there) = (own.posed.shoulder(side), opposite(apart));
    let reach = 0.95 * own.posed.measured.hands[side.index()].reach;
    let head = there.to_world(other.at(other.measured.rig.head));
    let cost = |point: &SkinPoint| {
        let (at, normal) = (there.to_world(other.skin(point)), there.rotation() * other.normal(point));
        let arm = own.posed.wrist_for(side, laid(own.original.palm(side), at, normal)) - shoulder;
        let detour = other.measured.girth * normal.z.max(0.0);
        // The hand must lie on the side or the back that its own arm goes round.
        let is_hidden = (-normal.z - 0.5).max(0.0) + (-normal.x * side.sign() - 0.3).max(0.0);
        // An arm that cannot get round the neck holds the shoulder, and keeps out of the face.
        let is_in_face = normal.z < 0.4
            && (at.x - head.x) * side.sign() < other.measured.girth * 0.8
            && at.y > head.y - 0.3;
        at.distance(wanted)
            + f32::from(u8::from(is_in_face))
            + 8.0 * (arm.length() + detour - reach).max(0.0)
            + is_hidden
    };
    let trunk =
        other.measured.points.iter().filter(|point| point.part == Part::Trunk && point.normal.y.abs() < 0.75);
    trunk.map(|point| (cost(point), *point)).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, point)| point)
}

/// A palm turned to lie on skin with this normal.
pub(super) fn laid(palm: Palm, at: Vec3, normal: Vec3) -> Palm {
    Palm { at: at + normal * 0.006, axes: Quat::from_rotation_arc(palm.axes * Vec3::Z, -normal) * palm.axes }
}
