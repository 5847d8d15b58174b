//! Decides, from a cue, which acts a Sim plays and where it stands to play them.

use std::sync::Arc;

use akimbo_core::rig::{Side, smoothstep};
use akimbo_life::catalogue::Posture;
use akimbo_life::sim::PhaseKind;
use akimbo_life::time::SECONDS_PER_TICK;
use glam::{Affine3A, Vec2, Vec3};

use super::build::Build;
use super::cue::{Cue, Seat};
use super::mark::{Mark, heading};
use super::mixer::{Layer, Mixer, Take, rehearse};
use super::notes::{Basics, Settling};
use super::relief::{Relief, height};
use super::repertoire::{Act, Repertoire};
use super::seat::{Seating, Survey};
use super::work::{self, Task};
use super::{hands, pair};

/// How many moments of an act are measured to fit it.
const REHEARSED: usize = 9;
/// Metres: a Sim whom life has moved further than this from its stance gives the stance up.
const FURTHEST: f32 = 1.3;

/// The other Sim of an act for two.
pub(super) struct Partner<'a> {
    pub build: &'a Build,
    pub position: Vec2,
}

/// What is worked out once for each phase.
pub(super) struct Blocking {
    pub seat: Option<Arc<Survey>>,
    pub seating: Seating,
    /// The act that life names, with all that fits it.
    act: Option<Take>,
    /// Where the root stands, if not where life has it.
    root: Option<Mark>,
}

/// What a Sim does in one frame.
pub(super) struct Direction {
    pub takes: Vec<Take>,
    pub root: Mark,
    /// What moves the seat.
    pub chair: Affine3A,
}

fn posture(cue: &Cue) -> Posture {
    cue.seat.map_or(Posture::Stand, |seat| seat.posture)
}

impl Blocking {
    pub fn new(
        cue: &Cue,
        build: &Build,
        partner: Option<Partner>,
        seat: Option<Arc<Survey>>,
        repertoire: &mut Repertoire,
    ) -> Self {
        let mut blocking = Self { seat, seating: Seating::default(), act: None, root: None };
        let named =
            cue.phase.clip.as_deref().filter(|_| matches!(cue.phase.kind, PhaseKind::Play | PhaseKind::Idle));
        blocking.act = named.map(|name| blocking.cast(name, cue, build, repertoire));
        let neutral = repertoire.neutral.clone();
        if let Some(survey) = blocking.seat.clone() {
            blocking.fit_seat(&survey, cue, build, repertoire);
        } else if let Some((take, partner)) =
            blocking.act.as_mut().zip(partner).filter(|(take, _)| take.act.notes.apart.is_some())
        {
            let act = repertoire.act(named.unwrap_or_default(), false, partner.build.body.character());
            let meeting =
                pair::meet([build, partner.build], [take, &Take::new(act, Layer::Whole, 0.0)], &neutral);
            let [own, other] = [cue.position, partner.position].map(|at| Mark::on_floor(at, 0.0).at);
            let middle = Mark { at: own.midpoint(other), yaw: heading(other - own) };
            blocking.root = Some(middle.moved(Vec3::NEG_Z * meeting.apart / 2.0));
            (take.effort, take.pins) = (meeting.effort, meeting.pins);
        } else if let Some(take) = &mut blocking.act {
            blocking.root = fit_standing(take, cue, build, repertoire);
        }
        blocking
    }

    /// Whether it has moved the Sim from where life has it.
    pub fn has_stance(&self) -> bool {
        self.root.is_some()
    }

    /// Stays where the last phase stood.
    pub fn stay(&mut self, last: &Self) {
        self.root = self.root.or(last.root);
    }

    fn cast(&self, name: &str, cue: &Cue, build: &Build, repertoire: &mut Repertoire) -> Take {
        let is_mirrored = |act: &Act| act.notes.posture == Posture::Lie && self.is_mirrored();
        let mut act = repertoire.act(name, false, build.body.character());
        let lacks_table =
            self.seat.as_ref().is_none_or(|seat| seat.table.is_none()) && act.notes.work.is_some();
        if let Some(instead) =
            act.notes.instead.clone().filter(|_| act.notes.posture != posture(cue) || lacks_table)
        {
            act = repertoire.act(&instead, false, build.body.character());
        } else if is_mirrored(&act) {
            act = repertoire.act(name, true, build.body.character());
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
        let mut take = Take::new(act, layer, 0.0);
        (take.rate, take.serial) = (rate, cue.phase.start);
        take
    }

    fn is_mirrored(&self) -> bool {
        self.seat.as_ref().is_some_and(|seat| seat.is_mirrored())
    }

    /// One of the clips for getting into, staying in or leaving a posture.
    fn settling(
        &self,
        posture: Posture,
        clip: fn(&Settling) -> &String,
        build: &Build,
        repertoire: &mut Repertoire,
    ) -> Arc<Act> {
        let Basics { idle, sit, lie, soak, .. } = &repertoire.notes.basics;
        let name = match posture {
            Posture::Stand => idle,
            Posture::Sit => clip(sit),
            Posture::Lie if self.seat.as_ref().is_some_and(|seat| seat.is_hollow()) => clip(soak),
            Posture::Lie => clip(lie),
        };
        repertoire.act(&name.clone(), posture == Posture::Lie && self.is_mirrored(), build.body.character())
    }

    fn fit_seat(&mut self, survey: &Survey, cue: &Cue, build: &Build, repertoire: &mut Repertoire) {
        let neutral = repertoire.neutral.clone();
        let mut rest = |posture| {
            Take::new(self.settling(posture, |clips| &clips.rest, build, repertoire), Layer::Whole, 0.0)
        };
        if posture(cue) == Posture::Lie {
            let (sit, lie) = (rest(Posture::Sit), rest(Posture::Lie));
            self.seating = survey.fit(&mut rehearse(build, &neutral, &[sit], 1), false);
            for moment in rehearse(build, &neutral, &[lie], 1) {
                survey.fit_lying(&mut self.seating, &moment.puppet);
            }
            return;
        }
        let under =
            self.act.as_ref().is_none_or(|take| take.layer != Layer::Whole).then(|| rest(Posture::Sit));
        let takes: Vec<Take> = under.into_iter().chain(self.act.clone()).collect();
        let mut moments = rehearse(build, &neutral, &takes, REHEARSED);
        self.seating = survey.fit(
            &mut moments,
            takes[0].act.notes.lounges && takes.iter().all(|take| take.act.notes.work.is_none()),
        );
        let Some((take, made)) =
            self.act.as_mut().and_then(|take| work_point(take, cue, repertoire).map(|made| (take, made)))
        else {
            return;
        };
        let root = survey.home.to_local(survey.seated(&self.seating).at);
        // A plate goes on the table, as far in from the edge as the clip has it.
        let at_table =
            survey.table.map(|edge| edge + Vec3::new(made.x, 0.0, (made.z + 0.11).clamp(0.14, 0.3)));
        let lies_on_table = take.act.notes.props.iter().any(|prop| prop.hand.is_none());
        let point = cue.hands.map(|hands| survey.home.to_local(hands));
        let point = if lies_on_table { at_table.or(point) } else { point.or(at_table) };
        let work = point.map_or(root + Vec3::Z * work::paunch(build, &neutral), |point| point - made);
        if point.is_some() || take.layer == Layer::Whole {
            let task = Task { root, retreat: 0.0, may_crouch: false, work, ahead: &survey.ahead };
            let stance = work::fit(take, &moments, &task);
            (take.work, take.effort) = (Some(survey.home.moved(stance.work).space()), stance.effort);
        }
    }

    /// `walker` is where life has the Sim, `idle` the seconds that it has been on the stage, and `elapsed` those of
    /// this phase.
    pub fn direct(
        &self,
        cue: &Cue,
        build: &Build,
        walker: Mark,
        [idle, elapsed]: [f32; 2],
        repertoire: &mut Repertoire,
    ) -> Direction {
        let length = (cue.phase.length as f32 * SECONDS_PER_TICK).max(SECONDS_PER_TICK);
        let inside = match cue.phase.kind {
            PhaseKind::Enter => (elapsed / length).min(1.0),
            PhaseKind::Exit => (1.0 - elapsed / length).max(0.0),
            _ => 1.0,
        };
        let mut rest = |posture| {
            Take::new(self.settling(posture, |clips| &clips.rest, build, repertoire), Layer::Whole, idle)
        };
        let mut direction = Direction {
            takes: vec![rest(posture(cue))],
            root: self.root.filter(|root| root.at.distance(walker.at) < FURTHEST).unwrap_or(walker),
            chair: Affine3A::IDENTITY,
        };
        match (&self.seat, cue.seat) {
            (Some(survey), _) => {
                let (standing, timeline) =
                    (rest(Posture::Stand), Timeline::new(posture(cue), survey.is_sideways(), inside));
                let is_leaving = cue.phase.kind == PhaseKind::Exit;
                let front = survey.way_in(&self.seating, walker, 1.0, 0.0).0.yaw;
                let entry = if is_leaving { Mark { yaw: front, ..walker } } else { walker };
                (direction.root, direction.chair) =
                    survey.way_in(&self.seating, entry, timeline.approach, timeline.tuck);
                if let Some((posture, done)) = timeline.change.filter(|_| inside < 1.0) {
                    let act = self.settling(
                        posture,
                        if is_leaving { |clips| &clips.leave } else { |clips| &clips.enter },
                        build,
                        repertoire,
                    );
                    let time = act.length() * if is_leaving { 1.0 - done } else { done };
                    direction.takes = vec![Take::new(act, Layer::Whole, time)];
                } else if inside < 1.0 {
                    direction.takes = vec![standing];
                }
            }
            (None, Some(Seat { point, facing, .. })) => {
                let within = self.root.unwrap_or(Mark { at: point, yaw: facing });
                direction.root = walker.lerp(within, smoothstep(0.0, 1.0, inside));
            }
            (None, None) => {}
        }
        if let Some(take) = self.playing(elapsed, build, repertoire) {
            direction.takes.retain(|_| take.layer != Layer::Whole);
            direction.takes.push(take);
        }
        direction
    }

    fn playing(&self, elapsed: f32, build: &Build, repertoire: &mut Repertoire) -> Option<Take> {
        let mut take = self.act.clone()?;
        take.time = elapsed * take.rate;
        if take.time > take.act.length() + 0.2 && !take.act.is_looped() {
            take.time -= take.act.length();
            take.act = repertoire.act(take.act.notes.then.as_deref()?, false, build.body.character());
        }
        Some(take)
    }
}

/// How far along each part of the way into a seat is.
struct Timeline {
    approach: f32,
    /// The posture that is being taken, and the share of its clip that is done.
    change: Option<(Posture, f32)>,
    tuck: f32,
}

impl Timeline {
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
fn work_point(take: &Take, cue: &Cue, repertoire: &Repertoire) -> Option<Vec3> {
    let made = take.act.notes.work?.0;
    let Some(model) = cue.held.map(|held| held.0).or(cue.fetches).filter(|_| take.act.notes.handles) else {
        return Some(made);
    };
    let alone = [Take::new(take.act.clone(), Layer::Whole, take.act.length() / 2.0)];
    let neutral = &repertoire.neutral;
    let palm = Mixer::new(neutral.body.character()).original(neutral, &alone).palm(Side::Right);
    Some(hands::carried_at(palm, repertoire.notes.item(model)))
}

/// Steps up to the work, or back from furniture that the act would put the body into.
fn fit_standing(take: &mut Take, cue: &Cue, build: &Build, repertoire: &Repertoire) -> Option<Mark> {
    let neutral = &*repertoire.neutral;
    let inside = cue.seat.map(|seat| Mark { at: seat.point, yaw: seat.facing });
    let mut here = inside.unwrap_or(Mark::on_floor(cue.position, cue.facing));
    if let Some(point) = cue
        .hands
        .map(|hands| here.to_local(hands))
        .filter(|point| inside.is_none() && point.x.abs() > point.z)
    {
        here.yaw += heading(point);
    }
    let made = work_point(take, cue, repertoire).filter(|_| take.layer == Layer::Whole);
    let mut points =
        cue.surroundings(here.space(), |object| cue.seat.is_none_or(|seat| seat.object != object));
    points.retain(|point| point.z > 0.1 && point.y > 0.05);
    if made.is_none() && (points.is_empty() || take.layer != Layer::Whole || inside.is_some()) {
        return inside;
    }
    let unaided = made.map(|made| made + Vec3::Z * work::paunch(build, neutral));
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
            let root = point - made * build.arms - Vec3::Z * work::paunch(build, neutral) * 0.6;
            (point - made, Vec3::new(root.x.clamp(-0.45, 0.45), 0.0, root.z.clamp(-0.4, 1.0)))
        }
        None => (Vec3::ZERO, Vec3::ZERO),
    };
    let root = if inside.is_some() { Vec3::ZERO } else { root };
    let task = Task { root, retreat: root.z + 0.45, may_crouch: true, work, ahead: &Relief::fine(points) };
    let stance = work::fit(take, &rehearse(build, neutral, std::slice::from_ref(take), REHEARSED), &task);
    (take.work, take.effort) = (made.map(|_| here.moved(stance.work).space()), stance.effort);
    Some(here.moved(stance.root))
}
