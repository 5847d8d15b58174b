//! Decides, from a cue, which acts a Sim plays and where it stands to play them.

use std::sync::Arc;

use akimbo_core::rig::{Side, smoothstep};
use akimbo_life::catalogue::Posture;
use akimbo_life::sim::PhaseKind;
use akimbo_life::time::SECONDS_PER_TICK;
use glam::{Affine3A, Vec2, Vec3};

use super::act_library::{Act, ActLibrary};
use super::cue::{Cue, Seat};
use super::depth_map::{DepthMap, height};
use super::floor_pose::{FloorPose, heading, on_floor};
use super::hands;
use super::measured_body::MeasuredBody;
use super::mixer::{Layer, Mixer, Track, rehearse};
use super::notes::{Basics, Settling};
use super::seat::{SeatShape, Seating};
use super::work::{self, Task};

/// How many moments of an act are measured to fit it.
const REHEARSED: usize = 9;
/// Metres: a Sim whom life has moved further than this from its stance gives the stance up.
const FURTHEST: f32 = 1.3;

/// The other Sim of an act for two.
pub(super) struct Partner<'a> {
    pub measured: &'a MeasuredBody,
    pub position: Vec2,
    /// Whether it is the second actor of their scene.
    pub is_second: bool,
}

/// What is worked out once for each phase.
pub(super) struct PhasePlan {
    pub seat: Option<Arc<SeatShape>>,
    pub seating: Seating,
    /// The act that life names, with all that fits it.
    act: Option<Track>,
    /// Where the root stands, if not where life has it.
    pub root: Option<FloorPose>,
}

/// What a Sim does in one frame.
pub(super) struct FramePlan {
    pub tracks: Vec<Track>,
    pub root: FloorPose,
    /// What moves the seat.
    pub chair: Affine3A,
}

fn posture(cue: &Cue) -> Posture {
    cue.seat.map_or(Posture::Stand, |seat| seat.posture)
}

impl PhasePlan {
    pub fn new(
        cue: &Cue,
        measured: &MeasuredBody,
        partner: Option<Partner>,
        seat: Option<Arc<SeatShape>>,
        library: &mut ActLibrary,
    ) -> Self {
        let mut plan = Self { seat, seating: Seating::default(), act: None, root: None };
        let named =
            cue.phase.clip.as_deref().filter(|_| matches!(cue.phase.kind, PhaseKind::Play | PhaseKind::Idle));
        plan.act = named.map(|name| plan.track_for(name, cue, measured, library));
        if let Some(shape) = plan.seat.clone() {
            plan.fit_seat(&shape, cue, measured, library);
        } else if let Some((track, partner)) = plan.act.as_mut().zip(partner)
            && let Some(apart) = track.act.notes.apart
        {
            let theirs = library.act(named.unwrap_or_default(), false, partner.measured.body.character());
            let both = [(measured, &track.act), (partner.measured, &theirs)];
            track.part = library.scenes.for_two(both, partner.is_second, apart.0);
            let [own, other] = [cue.position, partner.position].map(on_floor);
            let middle = FloorPose { at: own.midpoint(other), yaw: heading(other - own) };
            plan.root = Some(middle.moved(Vec3::NEG_Z * apart.0 / 2.0));
        } else if let Some(track) = &mut plan.act {
            plan.root = fit_standing(track, cue, measured, library);
        }
        plan
    }

    fn track_for(&self, name: &str, cue: &Cue, measured: &MeasuredBody, library: &mut ActLibrary) -> Track {
        let is_mirrored = |act: &Act| act.notes.posture == Posture::Lie && self.is_mirrored();
        let mut act = library.act(name, false, measured.body.character());
        let lacks_table =
            self.seat.as_ref().is_none_or(|seat| seat.table.is_none()) && act.notes.work.is_some();
        if let Some(instead) =
            act.notes.instead.clone().filter(|_| act.notes.posture != posture(cue) || lacks_table)
        {
            act = library.act(&instead, false, measured.body.character());
        } else if is_mirrored(&act) {
            act = library.act(name, true, measured.body.character());
        }
        let is_soaking =
            posture(cue) == Posture::Lie && self.seat.as_ref().is_some_and(|seat| seat.is_hollow());
        let layer =
            if act.notes.posture == posture(cue) && !is_soaking { Layer::Whole } else { Layer::Upper };
        // The clip is played a little faster or slower, so that it ends with the phase.
        let laps = cue.phase.length as f32 * SECONDS_PER_TICK / act.length();
        let whole = if act.is_looped() { laps.round().max(1.0) } else { 1.0 };
        let is_fitted = laps > 0.0 && act.notes.then.is_none() && act.notes.speed.is_none();
        let rate = if is_fitted { (whole / laps).clamp(0.7, 1.7) } else { 1.0 };
        let mut track = Track::new(act, layer, 0.0);
        (track.rate, track.serial) = (rate, cue.phase.start);
        track
    }

    fn is_mirrored(&self) -> bool {
        self.seat.as_ref().is_some_and(|seat| seat.is_mirrored())
    }

    /// One of the clips for getting into, staying in or leaving a posture.
    fn settling(
        &self,
        posture: Posture,
        clip: fn(&Settling) -> &String,
        measured: &MeasuredBody,
        library: &mut ActLibrary,
    ) -> Arc<Act> {
        let Basics { idle, sit, lie, soak, .. } = &library.notes.basics;
        let name = match posture {
            Posture::Stand => idle,
            Posture::Sit => clip(sit),
            Posture::Lie if self.seat.as_ref().is_some_and(|seat| seat.is_hollow()) => clip(soak),
            Posture::Lie => clip(lie),
        };
        library.act(&name.clone(), posture == Posture::Lie && self.is_mirrored(), measured.body.character())
    }

    fn fit_seat(&mut self, shape: &SeatShape, cue: &Cue, measured: &MeasuredBody, library: &mut ActLibrary) {
        let neutral = library.neutral.clone();
        let mut rest = |posture| {
            Track::new(self.settling(posture, |clips| &clips.rest, measured, library), Layer::Whole, 0.0)
        };
        if posture(cue) == Posture::Lie {
            let (sit, lie) = (rest(Posture::Sit), rest(Posture::Lie));
            self.seating = shape.fit(&mut rehearse(measured, &neutral, &[sit], 1), false);
            for moment in rehearse(measured, &neutral, &[lie], 1) {
                shape.fit_lying(&mut self.seating, &moment.posed);
            }
            return;
        }
        let under =
            self.act.as_ref().is_none_or(|track| track.layer != Layer::Whole).then(|| rest(Posture::Sit));
        let tracks: Vec<Track> = under.into_iter().chain(self.act.clone()).collect();
        let mut moments = rehearse(measured, &neutral, &tracks, REHEARSED);
        let lounges =
            tracks[0].act.notes.lounges && tracks.iter().all(|track| track.act.notes.work.is_none());
        self.seating = shape.fit(&mut moments, lounges);
        let Some((track, made)) =
            self.act.as_mut().and_then(|track| work_point(track, cue, library).map(|made| (track, made)))
        else {
            return;
        };
        let root = shape.home.to_local(shape.seated(&self.seating).at);
        // A plate goes on the table, as far in from the edge as the clip has it.
        let at_table =
            shape.table.map(|edge| edge + Vec3::new(made.x, 0.0, (made.z + 0.11).clamp(0.14, 0.3)));
        let lies_on_table = track.act.notes.props.iter().any(|prop| prop.hand.is_none());
        let point = cue.hands.map(|hands| shape.home.to_local(hands));
        let point = if lies_on_table { at_table.or(point) } else { point.or(at_table) };
        let work = point.map_or(root + Vec3::Z * work::paunch(measured, &neutral), |point| point - made);
        if point.is_some() || track.layer == Layer::Whole {
            let task = Task { root, retreat: 0.0, may_crouch: false, work, ahead: &shape.ahead };
            let stance = work::fit(track, &moments, &task);
            (track.work, track.effort) = (Some(shape.home.moved(stance.work).space()), stance.effort);
        }
    }

    /// `walker` is where life has the Sim, `idle` the seconds that it has been on the stage, and `elapsed` those of
    /// this phase.
    pub fn direct(
        &self,
        cue: &Cue,
        measured: &MeasuredBody,
        walker: FloorPose,
        [idle, elapsed]: [f32; 2],
        library: &mut ActLibrary,
    ) -> FramePlan {
        let length = (cue.phase.length as f32 * SECONDS_PER_TICK).max(SECONDS_PER_TICK);
        let inside = match cue.phase.kind {
            PhaseKind::Enter => (elapsed / length).min(1.0),
            PhaseKind::Exit => (1.0 - elapsed / length).max(0.0),
            _ => 1.0,
        };
        let mut rest = |posture| {
            Track::new(self.settling(posture, |clips| &clips.rest, measured, library), Layer::Whole, idle)
        };
        let mut direction = FramePlan {
            tracks: vec![rest(posture(cue))],
            root: self.root.filter(|root| root.at.distance(walker.at) < FURTHEST).unwrap_or(walker),
            chair: Affine3A::IDENTITY,
        };
        match (&self.seat, cue.seat) {
            (Some(shape), _) => {
                let (standing, timeline) =
                    (rest(Posture::Stand), SeatTimeline::new(posture(cue), shape.is_sideways(), inside));
                let is_leaving = cue.phase.kind == PhaseKind::Exit;
                let front = shape.way_in(&self.seating, walker, 1.0, 0.0).0.yaw;
                let entry = if is_leaving { FloorPose { yaw: front, ..walker } } else { walker };
                (direction.root, direction.chair) =
                    shape.way_in(&self.seating, entry, timeline.approach, timeline.tuck);
                if let Some((posture, done)) = timeline.change.filter(|_| inside < 1.0) {
                    let clip: fn(&Settling) -> &String =
                        if is_leaving { |clips| &clips.leave } else { |clips| &clips.enter };
                    let act = self.settling(posture, clip, measured, library);
                    let time = act.length() * if is_leaving { 1.0 - done } else { done };
                    direction.tracks = vec![Track::new(act, Layer::Whole, time)];
                } else if inside < 1.0 {
                    direction.tracks = vec![standing];
                }
            }
            (None, Some(Seat { point, facing, .. })) => {
                let within = self.root.unwrap_or(FloorPose { at: point, yaw: facing });
                direction.root = walker.lerp(within, smoothstep(0.0, 1.0, inside));
            }
            (None, None) => {}
        }
        if let Some(track) = self.playing(elapsed, measured, library) {
            direction.tracks.retain(|_| track.layer != Layer::Whole);
            direction.tracks.push(track);
        }
        direction
    }

    fn playing(&self, elapsed: f32, measured: &MeasuredBody, library: &mut ActLibrary) -> Option<Track> {
        let mut track = self.act.clone()?;
        track.time = elapsed * track.rate;
        if track.time > track.act.length() + 0.2 && !track.act.is_looped() {
            track.time -= track.act.length();
            track.act = library.act(track.act.notes.then.as_deref()?, false, measured.body.character());
        }
        Some(track)
    }
}

/// How far along each part of the way into a seat is.
struct SeatTimeline {
    approach: f32,
    /// The posture that is being taken, and the share of its clip that is done.
    change: Option<(Posture, f32)>,
    tuck: f32,
}

impl SeatTimeline {
    fn new(posture: Posture, is_sideways: bool, inside: f32) -> Self {
        // The shares of the whole at which it has turned round, starts to sit, and is seated.
        let [turned, sits, seated] = match posture {
            Posture::Lie => [0.2, 0.13, 0.45],
            _ if is_sideways => [0.36, 0.24, 0.86],
            _ => [0.4, 0.26, 1.0],
        };
        let share = |from: f32, to: f32| ((inside - from) / (to - from)).clamp(0.0, 1.0);
        let change = match posture {
            Posture::Lie if inside > seated => Some((Posture::Lie, share(seated, 1.0))),
            _ => (inside > sits).then(|| (Posture::Sit, share(sits, seated))),
        };
        let tuck = if is_sideways { smoothstep(0.64, 1.0, inside) } else { 0.0 };
        Self { approach: smoothstep(0.0, turned, inside), change, tuck }
    }
}

/// Where the clip has its work. For taking and putting down, that is where the thing is half way through.
fn work_point(track: &Track, cue: &Cue, library: &ActLibrary) -> Option<Vec3> {
    let made = track.act.notes.work?.0;
    let Some(model) = cue.held.map(|held| held.0).or(cue.fetches).filter(|_| track.act.notes.handles) else {
        return Some(made);
    };
    let alone = [Track::new(track.act.clone(), Layer::Whole, track.act.length() / 2.0)];
    let neutral = &library.neutral;
    let palm = Mixer::new(neutral.body.character()).original(neutral, &alone).palm(Side::Right);
    Some(hands::carried_at(palm, library.notes.item(model)))
}

/// Steps up to the work, or back from furniture that the act would put the body into.
fn fit_standing(
    track: &mut Track,
    cue: &Cue,
    measured: &MeasuredBody,
    library: &ActLibrary,
) -> Option<FloorPose> {
    let neutral = &*library.neutral;
    let inside = cue.seat.map(|seat| FloorPose { at: seat.point, yaw: seat.facing });
    let mut here = inside.unwrap_or(FloorPose::on_floor(cue.position, cue.facing));
    let hands = cue.hands.map(|hands| here.to_local(hands));
    if let Some(point) = hands.filter(|point| inside.is_none() && point.x.abs() > point.z) {
        here.yaw += heading(point);
    }
    let made = work_point(track, cue, library).filter(|_| track.layer == Layer::Whole);
    let mut points =
        cue.surroundings(here.space(), |object| cue.seat.is_none_or(|seat| seat.object != object));
    points.retain(|point| point.z > 0.1 && point.y > 0.05);
    if made.is_none() && (points.is_empty() || track.layer != Layer::Whole || inside.is_some()) {
        return inside;
    }
    let unaided = made.map(|made| made + Vec3::Z * work::paunch(measured, neutral));
    // With no point named, it works on top of what it faces, if that is of about the clip's height.
    let sight = if cue.attends.is_some() { 1.5 } else { 0.9 };
    let on_top = unaided.and_then(|made| {
        let ahead = points.iter().filter(|point| point.x.abs() < 0.1 && (point.y - made.y).abs() < 0.3);
        let place =
            Vec2::new(0.0, ahead.map(|point| point.z).reduce(f32::min).filter(|&z| z < sight)? + 0.16);
        Some(Vec3::new(0.0, height(&points, place, 0.08, made.y + 0.3)?, place.y)).filter(|_| made.y > 0.3)
    });
    let point = cue.hands.map(|hands| here.to_local(hands)).or(on_top).or(unaided);
    let (work, root) = match point.zip(made) {
        Some((point, made)) => {
            let root = point - made * measured.arms - Vec3::Z * work::paunch(measured, neutral) * 0.6;
            (point - made, Vec3::new(root.x.clamp(-0.45, 0.45), 0.0, root.z.clamp(-0.4, 1.0)))
        }
        None => (Vec3::ZERO, Vec3::ZERO),
    };
    let root = if inside.is_some() { Vec3::ZERO } else { root };
    let task = Task { root, retreat: root.z + 0.45, may_crouch: true, work, ahead: &DepthMap::fine(points) };
    let stance =
        work::fit(track, &rehearse(measured, neutral, std::slice::from_ref(track), REHEARSED), &task);
    (track.work, track.effort) = (made.map(|_| here.moved(stance.work).space()), stance.effort);
    Some(here.moved(stance.root))
}
