//! Where a Sim stands for an act, and where its hands work. Tailoring leans it the rest of the way.

use akimbo_core::body::Ray;
use akimbo_core::contact::{Direction, SceneObject};
use akimbo_core::rig::Side;
use glam::Vec3;

use super::act_library::ActLibrary;
use super::cue::Cue;
use super::floor_pose::{FloorPose, heading};
use super::measured_body::MeasuredBody;
use super::mixer::{Layer, Mixer, Track};
use super::{hands, peering};

/// Metres that a body keeps from furniture.
pub(super) const CLEARANCE: f32 = 0.03;
/// Metres between the rays that look for an edge. A table's top is thicker.
const RAYS: f32 = 0.025;
/// Metres from a Sim within which furniture may meet it.
const WITHIN_REACH: f32 = 1.0;

/// The nearest that the objects come, `along` a level way from points between two `heights` over `place`.
pub(super) fn edge(objects: &[SceneObject], place: Vec3, heights: [f32; 2], along: Vec3) -> Option<f32> {
    let rays = (0..=((heights[1] - heights[0]) / RAYS) as usize)
        .map(|step| Ray { origin: place.with_y(heights[0] + step as f32 * RAYS), direction: along });
    rays.flat_map(|ray| objects.iter().filter_map(move |object| object.meets(ray))).reduce(f32::min)
}

/// The highest point of the objects under one.
pub(super) fn top(objects: &[SceneObject], origin: Vec3) -> Option<Vec3> {
    let drops = objects.iter().filter_map(|object| object.meets(Ray { origin, direction: Vec3::NEG_Y }));
    drops.reduce(f32::min).map(|drop| origin - Vec3::Y * drop)
}

/// How much further forward than the neutral body's its front is.
pub(super) fn paunch(measured: &MeasuredBody, neutral: &MeasuredBody) -> f32 {
    (measured.front - neutral.front).max(0.0)
}

/// Where the clip has its work. For taking and putting down, that is where the thing is half way through.
pub(super) fn point(track: &Track, cue: &Cue, library: &ActLibrary) -> Option<Vec3> {
    let made = track.act.notes.work?.0;
    let Some(model) = cue.held.map(|held| held.0).or(cue.fetches).filter(|_| track.act.notes.handles) else {
        return Some(made);
    };
    let alone = [Track::new(track.act.clone(), Layer::Whole, track.act.length() / 2.0)];
    let neutral = &library.neutral;
    let palm = Mixer::new(neutral.body.character()).original(neutral, &alone).palm(Side::Right);
    Some(hands::carried_at(palm, library.notes.item(model)))
}

/// Gives a track that is played on foot its scene. Returns where the root stands, if not where life has it.
pub(super) fn stand(
    track: &mut Track,
    cue: &Cue,
    measured: &MeasuredBody,
    library: &mut ActLibrary,
) -> Option<FloorPose> {
    let inside = cue.seat.map(|seat| FloorPose { at: seat.point, yaw: seat.facing });
    let mut here = inside.unwrap_or(FloorPose::on_floor(cue.position, cue.facing));
    let hands = cue.hands.map(|hands| here.to_local(hands));
    if let Some(point) = hands.filter(|point| inside.is_none() && point.x.abs() > point.z) {
        here.yaw += heading(point);
    }
    let (made, objects) = (point(track, cue, library), cue.obstacles(here.space()));
    let is_near = |object: &SceneObject| object.clearance(glam::Vec3A::Y * 0.5) < WITHIN_REACH;
    if track.layer != Layer::Whole
        || track.act.notes.speed.is_some()
        || made.is_none() && !objects.iter().any(is_near)
    {
        return inside;
    }
    let paunch = paunch(measured, &library.neutral);
    let unaided = made.map(|made| made + Vec3::Z * paunch);
    // With no point named, it works on top of what it faces, if that is of about the clip's height.
    let sight = if cue.attends.is_some() { 1.5 } else { 0.9 };
    let on_top = unaided.filter(|made| made.y > 0.3).and_then(|made| {
        let furniture = &objects[..cue.furniture.len()];
        let edge =
            edge(furniture, Vec3::ZERO, [made.y - 0.3, made.y + 0.3], Vec3::Z).filter(|&z| z < sight)?;
        top(furniture, Vec3::new(0.0, made.y + 0.3, edge + 0.16))
    });
    let point = cue.hands.map(|hands| here.to_local(hands)).or(on_top).or(unaided).zip(made);
    let root = point.filter(|_| inside.is_none()).map_or(Vec3::ZERO, |(point, made)| {
        let root = point
            - match track.act.notes.peers {
                true => peering::point(
                    &Mixer::new(measured.body.character()).untailored(measured, track),
                    point.y,
                ),
                false => made * measured.arms + Vec3::Z * paunch * 0.6,
            };
        let stance = |aside: f32| {
            let edges = [-0.6, 0.0, 0.6].into_iter().filter_map(|across| {
                edge(&objects, Vec3::X * (aside + across * measured.girth), [0.1, measured.height], Vec3::Z)
            });
            let room = edges.fold(f32::INFINITY, f32::min) - measured.front;
            let room = cue
                .opening
                .as_ref()
                .map_or(room, |opening| room.min(opening.room(here.space(), aside, measured)));
            Vec3::new(aside, 0.0, root.z.min(room - CLEARANCE).clamp(-0.4, 1.0))
        };
        // It may be nearer beside the swing of a door than behind it.
        let aside = root.x.clamp(-0.45, 0.45);
        let rightmost =
            cue.opening.as_ref().map_or(aside, |opening| -opening.most_aside(measured)).min(aside);
        let stances =
            (0..8).map(|step| aside - 0.06 * step as f32).take_while(|&aside| aside >= rightmost).map(stance);
        stances
            .min_by(|a, b| a.distance(root.with_y(0.0)).total_cmp(&b.distance(root.with_y(0.0))))
            .unwrap_or(Vec3::ZERO)
    });
    let (work, root) = (point.map(|(point, made)| point - made - root), here.moved(root));
    let objects = cue.obstacles(root.space()).into_iter().filter(is_near).collect();
    track.work = work.map(|work| root.moved(work).space());
    track.part =
        library.scenes.alone((measured, &track.act), Direction { work, ..Direction::default() }, objects);
    Some(root)
}
