//! Decides, from a cue, which acts a Sim plays, in which scenes, and where it stands to play them.

use std::sync::Arc;

use akimbo_core::contact::{Direction, SceneObject};
use akimbo_core::rig::{Side, smoothstep};
use akimbo_life::catalogue::Posture;
use akimbo_life::sim::PhaseKind;
use akimbo_life::time::SECONDS_PER_TICK;
use glam::{Affine3A, Vec2, Vec3};

use super::act_library::{Act, ActLibrary};
use super::cue::{Cue, Seat};
use super::floor_pose::{FloorPose, heading, on_floor};
use super::measured_body::MeasuredBody;
use super::mixer::{Layer, Mixer, Track};
use super::notes::{Basics, Settling};
use super::opening::Opening;
use super::seat::Seating;
use super::work;

/// Metres: a Sim whom life has moved further than this from its stance gives the stance up.
const FURTHEST: f32 = 1.3;
/// The share of the way into a seat from which one who has sat down sideways swings round.
const TUCK: f32 = 0.66;
/// The steps in which furniture passes one who gets in or out.
const PATH: usize = 72;

/// The other Sim of an act for two.
pub(super) struct Partner<'a> {
    pub measured: &'a MeasuredBody,
    pub position: Vec2,
    /// Whether it is the second actor of their scene.
    pub is_second: bool,
}

/// What is worked out once for each phase.
pub(super) struct PhasePlan {
    pub seat: Option<Seating>,
    /// What is added to the place of one who lies.
    lying: Vec3,
    /// The act that life names, and what is played when there is none.
    act: Option<Track>,
    rest: Track,
    /// The ways into or out of each posture.
    changes: Vec<(Posture, Track)>,
    /// Where the root stands, if not where life has it.
    pub root: Option<FloorPose>,
}

/// What a Sim does in one frame.
pub(super) struct FramePlan {
    pub tracks: Vec<Track>,
    pub root: FloorPose,
    /// What moves the seat.
    pub chair: Affine3A,
    /// From 0 to 1: how far it lifts its feet to swing round in its seat.
    pub swinging: f32,
}

fn posture(cue: &Cue) -> Posture {
    cue.seat.map_or(Posture::Stand, |seat| seat.posture)
}

impl PhasePlan {
    pub fn new(
        cue: &Cue,
        measured: &MeasuredBody,
        partner: Option<Partner>,
        library: &mut ActLibrary,
    ) -> Self {
        let seat = cue
            .seat
            .filter(|seat| seat.posture != Posture::Stand)
            .map(|seat| Seating::new(cue, &seat, measured));
        let rest = settling(seat.as_ref(), posture(cue), |clips| &clips.rest, measured, library);
        let mut plan = Self { seat, lying: Vec3::ZERO, act: None, rest, changes: Vec::new(), root: None };
        let named =
            cue.phase.clip.as_deref().filter(|_| matches!(cue.phase.kind, PhaseKind::Play | PhaseKind::Idle));
        let basics = &library.notes.basics;
        let basic = match cue.phase.kind {
            PhaseKind::Change => Some(basics.change.clone()),
            PhaseKind::Open | PhaseKind::Shut if cue.opening.is_some() => Some(basics.open.clone()),
            _ => None,
        };
        plan.act = basic.as_deref().or(named).map(|name| plan.track_for(name, cue, measured, library));
        if let Some(Seat { point, facing, posture: Posture::Stand, .. }) = cue.seat {
            let objects = cue.obstacles(FloorPose { at: point, yaw: facing }.space());
            plan.rest.part = library.scenes.alone((measured, &plan.rest.act), Direction::default(), objects);
        }
        if plan.seat.is_some() {
            plan.take_seat(cue, measured, library);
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
            plan.root = work::stand(track, cue, measured, library);
        }
        plan
    }

    /// Those that it plays first.
    pub fn tracks(&self) -> impl Iterator<Item = &Track> {
        let rest = self.changes.is_empty().then_some(&self.rest);
        self.changes.iter().map(|(_, track)| track).chain(self.act.as_ref().or(rest))
    }

    fn track_for(&self, name: &str, cue: &Cue, measured: &MeasuredBody, library: &mut ActLibrary) -> Track {
        let seat = self.seat.as_ref();
        let is_mirrored =
            |act: &Act| act.notes.posture == Posture::Lie && seat.is_some_and(Seating::is_mirrored);
        let mut act = library.act(name, false, measured.body.character());
        let lacks_table = seat.is_none_or(|seat| seat.table.is_none()) && act.notes.work.is_some();
        if let Some(instead) =
            act.notes.instead.clone().filter(|_| act.notes.posture != posture(cue) || lacks_table)
        {
            act = library.act(&instead, false, measured.body.character());
        } else if is_mirrored(&act) {
            act = library.act(name, true, measured.body.character());
        } else if cue.opening.as_ref().is_some_and(Opening::is_moving) {
            // The left hand opens, which leaves the right free to take and to carry.
            act = library.act(name, true, measured.body.character());
            if let Some((model, _)) = cue.held {
                let ways =
                    [&library.notes.item(model).carry, &library.notes.basics.one_handed].map(String::clone);
                let [usual, one_handed] =
                    ways.map(|name| library.act(&name, false, measured.body.character()));
                let carry = if usual.busy(Side::Left, 0.0) > 0.5 { one_handed } else { usual };
                act = library.joined(&act, &carry, Layer::Arms);
            }
        }
        let is_whole = act.notes.posture == posture(cue) && seat.is_none_or(|seat| !seat.is_hollow);
        if !is_whole && seat.is_some() {
            act = library.joined(&self.rest.act, &act, Layer::Upper);
        }
        // The clip is played a little faster or slower, so that it ends with the phase.
        let laps = cue.phase.length as f32 * SECONDS_PER_TICK / act.length();
        let whole = if act.is_looped() { laps.round().max(1.0) } else { 1.0 };
        let is_fitted = laps > 0.0 && act.notes.then.is_none() && act.notes.speed.is_none();
        let rate = if is_fitted { (whole / laps).clamp(0.7, 1.7) } else { 1.0 };
        let mut track =
            Track::new(act, if is_whole || seat.is_some() { Layer::Whole } else { Layer::Upper }, 0.0);
        (track.rate, track.serial) = (rate, cue.phase.start);
        // Players take turns.
        let moves = track.act.notes.props.iter().map(|prop| prop.moves.len()).sum::<usize>();
        if moves > 0 {
            track.time = track.act.length() * (cue.place % 2) as f32 / (2 * moves) as f32;
        }
        track
    }

    /// Gives each track its scene.
    fn take_seat(&mut self, cue: &Cue, measured: &MeasuredBody, library: &mut ActLibrary) {
        let Some(seat) = &self.seat else { return };
        if posture(cue) == Posture::Lie {
            let head =
                Mixer::new(measured.body.character()).untailored(measured, &self.rest).at(measured.rig.head);
            self.lying = seat.to_pillow(measured, head);
        }
        let raised = Affine3A::from_translation(Vec3::Y * seat.padding);
        let directed = |act: &Act| Direction {
            seat: Some(seat.surface + seat.padding),
            lounges: act.notes.lounges && seat.table.is_none(),
            work: None,
        };
        let furniture = |timeline: SeatTimeline| {
            let (root, chair) =
                in_seat(seat, self.lying, FloorPose::default(), SeatTimeline { approach: 1.0, ..timeline });
            let mut objects = cue.obstacles(Affine3A::IDENTITY);
            objects.iter_mut().take(1).for_each(|own| own.placement = raised * chair * own.placement);
            objects
                .iter_mut()
                .for_each(|object| object.placement = root.space().inverse() * object.placement);
            (root, objects)
        };
        let timeline = |inside: f32| SeatTimeline::new(posture(cue), seat.is_sideways(), inside);
        let (root, objects) = furniture(timeline(1.0));
        self.rest.part =
            library.scenes.alone((measured, &self.rest.act), directed(&self.rest.act), objects.clone());
        if let Some(track) = &mut self.act {
            let work = work::point(track, cue, library).map(|made| {
                // A plate goes on the table, as far in from the edge as the clip has it.
                let place = Vec3::new(made.x, 0.0, (made.z + 0.11).clamp(0.14, 0.3));
                let at_table = seat.table.map(|edge| seat.home.to_world(edge + place));
                let lies_on_table = track.act.notes.props.iter().any(|prop| prop.hand.is_none());
                let point = if lies_on_table { at_table.or(cue.hands) } else { cue.hands.or(at_table) };
                point.map_or(Vec3::Z * work::paunch(measured, &library.neutral), |point| {
                    root.to_local(point) - made
                })
            });
            track.work = work.map(|work| root.moved(work).space());
            track.part = library.scenes.alone(
                (measured, &track.act),
                Direction { work, ..directed(&track.act) },
                objects,
            );
        }

        let is_leaving = cue.phase.kind == PhaseKind::Exit;
        for (posture, [from, to]) in SeatTimeline::changes(posture(cue), seat.is_sideways()) {
            if !is_leaving && cue.phase.kind != PhaseKind::Enter {
                break;
            }
            let clip: fn(&Settling) -> &String =
                if is_leaving { |clips| &clips.leave } else { |clips| &clips.enter };
            let (mut track, (from, to)) = (
                settling(Some(seat), posture, clip, measured, library),
                if is_leaving { (to, from) } else { (from, to) },
            );
            if let Some((model, _)) = cue.held {
                let carry =
                    library.act(&library.notes.item(model).carry.clone(), false, measured.body.character());
                track.act = library.joined(&track.act, &carry, Layer::Arms);
            }
            let steps: Vec<Vec<SceneObject>> = (0..=PATH)
                .map(|step| furniture(timeline(from + (to - from) * step as f32 / PATH as f32)).1)
                .collect();
            let passing = |(index, object): (usize, &SceneObject)| SceneObject {
                path: steps.iter().map(|step| step[index].placement).collect(),
                ..object.clone()
            };
            let objects = steps[0].iter().enumerate().map(passing).collect();
            track.part = library.scenes.alone((measured, &track.act), directed(&track.act), objects);
            self.changes.push((posture, track));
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
        let at = |track: &Track, time: f32| {
            let mut track = track.clone();
            track.time = time;
            vec![track]
        };
        let mut direction = FramePlan {
            tracks: at(&self.rest, idle),
            root: self.root.filter(|root| root.at.distance(walker.at) < FURTHEST).unwrap_or(walker),
            chair: Affine3A::IDENTITY,
            swinging: 0.0,
        };
        match (&self.seat, cue.seat) {
            (Some(seat), _) => {
                let timeline = SeatTimeline::new(posture(cue), seat.is_sideways(), inside);
                let [starts, ends] = [TUCK - 0.1, 1.0];
                let swinging = smoothstep(starts, TUCK, inside).min(smoothstep(ends, ends - 0.04, inside));
                direction.swinging = swinging * f32::from(seat.is_sideways());
                let is_leaving = cue.phase.kind == PhaseKind::Exit;
                let front = seat.way_in(walker, 1.0, 0.0).0.yaw;
                let entry = if is_leaving { FloorPose { yaw: front, ..walker } } else { walker };
                (direction.root, direction.chair) = in_seat(seat, self.lying, entry, timeline);
                let change = |(posture, done): (Posture, f32)| {
                    Some((&self.changes.iter().find(|it| it.0 == posture)?.1, done))
                };
                if let Some((track, done)) = timeline.change.and_then(change) {
                    direction.tracks =
                        at(track, track.act.length() * if is_leaving { 1.0 - done } else { done });
                } else if inside < 1.0 {
                    direction.tracks =
                        at(&settling(None, Posture::Stand, |clips| &clips.rest, measured, library), idle);
                }
            }
            (None, Some(Seat { point, facing, .. })) => {
                let within = self.root.unwrap_or(FloorPose { at: point, yaw: facing });
                direction.root = walker.lerp(within, smoothstep(0.0, 1.0, inside));
                // The hips are low for as long as a foot may be.
                direction.root.at.y = point.y * smoothstep(0.7, 1.0, inside);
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
        track.time += elapsed * track.rate;
        if track.time > track.act.length() + 0.2 && !track.act.is_looped() {
            track.time -= track.act.length();
            track.act = library.act(track.act.notes.then.as_deref()?, false, measured.body.character());
            if self.seat.is_some() && track.act.notes.posture != self.rest.act.notes.posture {
                track.act = library.joined(&self.rest.act, &track.act, Layer::Upper);
            }
            let scene = track.part.take().map(|part| part.scene).filter(|scene| scene.actors().len() == 1);
            track.part = scene.and_then(|scene| {
                library.scenes.alone(
                    (measured, &track.act),
                    scene.actors()[0].direction,
                    scene.objects().to_vec(),
                )
            });
        }
        Some(track)
    }
}

/// One of the clips for getting into, staying in or leaving a posture.
fn settling(
    seat: Option<&Seating>,
    posture: Posture,
    clip: fn(&Settling) -> &String,
    measured: &MeasuredBody,
    library: &mut ActLibrary,
) -> Track {
    let Basics { idle, sit, lie, soak, .. } = &library.notes.basics;
    let name = match posture {
        Posture::Stand => idle,
        Posture::Sit => clip(sit),
        Posture::Lie if seat.is_some_and(|seat| seat.is_hollow) => clip(soak),
        Posture::Lie => clip(lie),
    };
    let is_mirrored = posture == Posture::Lie && seat.is_some_and(Seating::is_mirrored);
    let act: Arc<Act> = library.act(&name.clone(), is_mirrored, measured.body.character());
    Track::new(act, Layer::Whole, 0.0)
}

/// The root, and what moves the seat, on the way in from `entry`.
fn in_seat(seat: &Seating, lying: Vec3, entry: FloorPose, timeline: SeatTimeline) -> (FloorPose, Affine3A) {
    let (root, chair) = seat.way_in(entry, timeline.approach, timeline.tuck);
    let lain = timeline
        .change
        .filter(|change| change.0 == Posture::Lie)
        .map_or(0.0, |(_, done)| smoothstep(0.3, 0.8, done));
    (root.moved(lying * lain + Vec3::Z * seat.wider * timeline.standing * timeline.approach), chair)
}

/// How far along each part of the way into a seat is.
#[derive(Clone, Copy)]
struct SeatTimeline {
    approach: f32,
    /// The posture that is being taken, and the share of its clip that is done.
    change: Option<(Posture, f32)>,
    /// From 1 to 0 as it sits down.
    standing: f32,
    tuck: f32,
}

impl SeatTimeline {
    /// Each posture that is taken on the way, with the shares of the whole from and to which it is.
    fn changes(posture: Posture, is_sideways: bool) -> impl DoubleEndedIterator<Item = (Posture, [f32; 2])> {
        let sits = match posture {
            Posture::Lie => [0.13, 0.45],
            _ if is_sideways => [0.18, 1.0],
            _ => [0.26, 1.0],
        };
        [(Posture::Sit, sits)]
            .into_iter()
            .chain((posture == Posture::Lie).then_some((posture, [sits[1], 1.0])))
    }

    fn new(posture: Posture, is_sideways: bool, inside: f32) -> Self {
        let turned = match posture {
            Posture::Lie => 0.2,
            _ if is_sideways => 0.33,
            _ => 0.4,
        };
        let change = Self::changes(posture, is_sideways).rfind(|(_, [from, _])| inside >= *from);
        Self {
            approach: smoothstep(0.0, turned, inside),
            standing: smoothstep(1.7 * turned, turned, inside),
            change: change.map(|(posture, [from, to])| (posture, ((inside - from) / (to - from)).min(1.0))),
            tuck: if is_sideways { smoothstep(TUCK, 1.0, inside) } else { 0.0 },
        }
    }
}
