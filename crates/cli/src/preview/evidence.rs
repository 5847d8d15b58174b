//! Pictures of one frame on its source body, and before and after correction, for reports.

use akimbo_core::Result;
use akimbo_core::audit::{Finding, Kind, Surface};
use akimbo_core::body::{Body, Shape};
use akimbo_core::contact::{Animation, Correction, Lane, SourceKind};
use akimbo_core::rig::Side;
use akimbo_render::framing::{Focus, Playback, ShapedBody, Shot, angle_on_hand};
use akimbo_render::{Dot, Renderer};
use glam::{Quat, UVec2, Vec3};
use image::RgbaImage;

use super::sheet::{Panel, Sheet, Tone};
use super::viewpoint::{telling_angle, telling_moment};

pub(super) const SIZE: UVec2 = UVec2::new(1440, 440);
/// sRGB and opacity, of a missed place and of any other fault's.
const MISSED: [u8; 4] = [255, 190, 30, 255];
pub(super) const AT_FAULT: [u8; 4] = [232, 48, 40, 255];
/// Radians from the body's front. Legs are seen to cross from ahead, and a belly or the floor from the side.
const NEARLY_AHEAD: f32 = 0.3;
const NEARLY_ABEAM: f32 = 1.2;

/// Draws the source body and this one, then an arm from close by, or else all of it, without and with `correction`. A
/// `fault` that was found at the level `checked` is marked there. Without one, it shows both hands where the correction
/// matters most. Also returns the time shown.
pub(crate) fn evidence(
    renderer: &mut Renderer,
    (body, animation): (Body, Animation),
    [correction, checked]: [Correction; 2],
    fault: Option<&Finding>,
) -> Result<(RgbaImage, f32)> {
    let own = || Ok((Body::new(body.character(), &Shape::default())?, animation.clone()));
    let (source, keyed) = animation.on_source()?.map_or_else::<Result<_>, _, _>(own, Ok)?;
    let mut credits: Vec<_> =
        [&body, &source].iter().filter_map(|it| it.character().data().credit.clone()).collect();
    credits.dedup();
    let source = Playback::new(&ShapedBody::new(source), &keyed, Correction::Off);
    let (shaped, duration) = (ShapedBody::new(body), animation.duration());
    let [before, after] =
        [Correction::Off, correction].map(|level| Playback::new(&shaped, &animation, level));
    let pair = [&*before, &*after];
    let time = fault.map_or_else(|| telling_moment(&[pair], duration), |fault| fault.time);
    let at_fault = if checked == Correction::Off { &before } else { &after };
    let (focus, angle) = match fault.and_then(|fault| Some((fault, fault.lane()?))) {
        Some((fault, Lane::Hand(side))) => (Focus::Arm(side), angle_on_fault(at_fault, fault, side)),
        Some((fault, _)) => {
            let angle = if fault.kind == Kind::LegSunk { NEARLY_AHEAD } else { NEARLY_ABEAM };
            (Focus::Body, angle * fault.side.map_or(1.0, Side::sign))
        }
        None => (Focus::Hands, telling_angle(pair, time)),
    };
    let marks = fault.map_or(Ok(Vec::new()), |fault| marks(fault, at_fault))?;
    let shot = |playback, focus| Shot::new(playback, &[time], duration, focus, angle);
    let close = shot(&after, focus).with(&shot(&before, focus)).including(marks.iter().map(|dot| dot.center));
    let panel = |playback: &Playback, shot, caption: &str, tone, level| Panel {
        marks: if level == Some(checked) { marks.clone() } else { Vec::new() },
        ..Panel::new(playback.into(), Some(time), shot, caption.to_owned(), tone)
    };
    let name = if animation.source_kind() == SourceKind::StandIn {
        "the source, on a stand-in"
    } else {
        "the source"
    };
    let panels = vec![
        panel(&source, shot(&source, Focus::Body), name, Tone::Minor, None),
        panel(&after, shot(&after, Focus::Body), "the corrected pose", Tone::Plain, Some(correction)),
        panel(&before, close, "before", Tone::Fault, Some(Correction::Off)),
        panel(&after, close, "after", Tone::Corrected, Some(correction)),
    ];
    let footnote = (!credits.is_empty()).then(|| credits.join("; "));
    let sheet = Sheet { panels, columns: 4, duration: 0.0, footnote, slots: false };
    Ok((sheet.image(renderer, SIZE, time)?, time))
}

/// Radians from the body's front toward its left. A miss is seen from between the hand and the place.
fn angle_on_fault(playback: &Playback, fault: &Finding, side: Side) -> f32 {
    let (pose, place) = (playback.pose(fault.time), fault.point.map(Vec3::from));
    let Some((place, palm)) = place.zip(pose.palm(side)).filter(|_| fault.kind == Kind::LostTouch) else {
        return angle_on_hand(playback, fault.time, side);
    };
    let outward = |point: Vec3| {
        (Quat::from_rotation_y(-pose.yaw()) * (point - pose.middle())).with_y(0.0).normalize_or_zero()
    };
    let between = outward(place) + outward(palm);
    between.x.atan2(between.z)
}

/// Dots that show through the body: every sunk point; a line from the hand to a missed place, or from a lost support to
/// the floor; or for a jump, a trail of the elbow and the wrist with a dot a frame.
fn marks(fault: &Finding, playback: &Playback) -> Result<Vec<Dot>> {
    /// Metres between the dots of a line.
    const DOTTED: f32 = 0.016;
    let dot = |center, radius, color| Dot { center, radius, color, hidden_opacity: 0.75 };
    let (body, pose) = (&playback.shaped.body, playback.pose(fault.time));
    let (Some(rig), Some(point)) = (body.humanoid(), fault.point.map(Vec3::from)) else {
        return Ok(Vec::new());
    };
    let missed = |place: Vec3, from: Vec3| {
        let line = from - place;
        let steps =
            (1..=(line.length() / DOTTED) as u32).map(|step| place + line.normalize() * DOTTED * step as f32);
        steps.map(|at| dot(at, 0.004, MISSED)).chain([dot(place, 0.016, MISSED)]).collect()
    };
    Ok(match (fault.kind, fault.side) {
        (kind, _) if kind.is_sunk() => {
            let sunk = Surface::new(body)?.sunk(&pose.palette).into_iter().filter(|it| it.is_of(fault));
            sunk.map(|it| dot(it.point, 0.003 + 0.006 * it.mm / fault.mm, AT_FAULT)).collect()
        }
        (Kind::LostTouch, Some(side)) => missed(point, pose.palm(side).unwrap_or(point)),
        (Kind::LostSupport, _) => missed(point - Vec3::Y * fault.mm / 1000.0, point),
        (Kind::Jump, Some(side)) => {
            let (arm, poses) =
                (&rig.arm(side).limb, (-4..=4).map(|frame| playback.pose(fault.time + frame as f32 / 30.0)));
            let joints = poses
                .flat_map(|pose| [arm.lower, arm.end].map(|joint| pose.joints[joint.index()].translation));
            joints.map(|at| dot(at.into(), 0.005, AT_FAULT)).collect()
        }
        _ => vec![dot(point, 0.012, AT_FAULT)],
    })
}
