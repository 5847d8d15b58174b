//! Fits an act to the point that it works at: where to stand, how far to lean, and where the hands go.

use akimbo_core::contact::Hold;
use akimbo_core::rig::{Part, Segment, Side};
use glam::Vec3;

use super::depth_map::DepthMap;
use super::measured_body::MeasuredBody;
use super::mixer::{RehearsedPose, Track};
use super::posed_body::PosedBody;

/// Radians: the leans that are tried, least first.
const LEANS: [f32; 6] = [0.0, 0.12, 0.24, 0.36, 0.5, 0.65];
/// Metres that a body keeps from furniture.
pub(super) const CLEARANCE: f32 = 0.015;

/// How one body does one piece of work.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Stance {
    /// Where the root stands.
    pub root: Vec3,
    /// Radians of lean and metres of crouch.
    pub effort: [f32; 2],
    /// Where the clip's origin is for the hands.
    pub work: Vec3,
}

/// All is in a space whose +Z the body faces.
pub(super) struct Task<'a> {
    /// Where the root would like to be.
    pub root: Vec3,
    /// How far back from there it may go, to keep out of `ahead`.
    pub retreat: f32,
    pub may_crouch: bool,
    /// Where the clip's origin must be for the hands to be at their work.
    pub work: Vec3,
    pub ahead: &'a DepthMap,
}

/// Leans and crouches. The feet are put back afterwards.
pub(super) fn exert(posed: &mut PosedBody, [lean, crouch]: [f32; 2], share: f32) {
    posed.lean(lean * share);
    posed.shift(Vec3::new(0.0, -1.0, -0.55) * crouch * share);
}

/// How far into its work an act is, which is how much of its effort it makes.
pub(super) fn engagement(track: &Track, time: f32) -> f32 {
    Side::BOTH.map(|side| track.act.holds(side, time, Hold::World)).into_iter().fold(0.0, f32::max)
}

/// All that must keep out of furniture. Toes may go under a plinth.
pub(super) fn bulk(posed: &PosedBody) -> impl Iterator<Item = Vec3> {
    posed.skin_where(|point| !matches!(point.part, Part::Leg(_, Segment::End)))
}

/// How much further forward than the neutral body's its front is.
pub(super) fn paunch(measured: &MeasuredBody, neutral: &MeasuredBody) -> f32 {
    (measured.front - neutral.front).max(0.0)
}

/// The least effort that brings the work within reach. What is still out of reach then comes to the hands.
pub(super) fn fit(track: &Track, moments: &[RehearsedPose], task: &Task) -> Stance {
    let mut best: Option<(f32, Stance)> = None;
    for lean in LEANS {
        let drop = if task.may_crouch { (-task.work.y).clamp(0.0, 0.4) } else { 0.0 };
        let effort = [lean, drop * lean];
        let exerted = |moment: &RehearsedPose<'_>| {
            let mut posed = moment.posed.clone();
            exert(&mut posed, effort, engagement(track, moment.time));
            let room = task.ahead.room(bulk(&posed).map(|point| point + task.root));
            let reach = Side::BOTH.map(|side| {
                let palm = moment.original.palm(side);
                let is_at_work = track.act.holds(side, moment.time, Hold::World) > 0.95;
                let length = 0.95 * posed.measured.hands[side.index()].reach;
                is_at_work.then(|| (posed.wrist_for(side, palm) - posed.shoulder(side), length))
            });
            (room, reach)
        };
        let (rooms, arms): (Vec<f32>, Vec<_>) = moments.iter().map(exerted).unzip();
        let back = (CLEARANCE - rooms.into_iter().fold(f32::INFINITY, f32::min)).max(0.0);
        let (root, mut work) = (task.root - Vec3::Z * back.min(task.retreat), task.work);
        for &(arm, length) in arms.iter().flatten().flatten().cycle().take(4 * arms.len()) {
            let arm = arm + work - root;
            work += arm.clamp_length_max(length) - arm;
        }
        // A lean must earn its keep, and must never put the chest into the furniture.
        let cost = work.distance(task.work) + 0.06 * lean + 5.0 * (back - task.retreat - CLEARANCE).max(0.0);
        if best.is_none_or(|(least, _)| cost < least) {
            best = Some((cost, Stance { root, effort, work }));
        }
        if work.distance(task.work) < 0.005 {
            break;
        }
    }
    best.map(|(_, stance)| stance).unwrap_or_default()
}
