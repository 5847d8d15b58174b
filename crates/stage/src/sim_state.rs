//! One Sim on the stage: what it remembers from frame to frame, and the order in which its pose is made.

use std::sync::Arc;

use akimbo_core::rig::{Side, smoothstep};
use akimbo_core::{Live, Springs};
use akimbo_life::catalogue::Posture;
use akimbo_life::sim::{Phase, PhaseKind, SimId};
use akimbo_life::time::{SECONDS_PER_TICK, Tick};
use glam::{Affine3A, Vec3};

use super::act_library::ActLibrary;
use super::cue::{Cue, Seat};
use super::face::Face;
use super::feet::{Feet, Foot, Footing};
use super::floor_pose::{FloorPose, catch_up};
use super::gait::Gait;
use super::hands::{self, Playing};
use super::measured_body::MeasuredBody;
use super::mixer::{self, Layer, Mixer, Share, Tailor, Track};
use super::phase_plan::{Partner, PhasePlan};
use super::posed_body::{Palm, PosedBody};
use super::{covers, lap, peering};

/// Seconds that one clip takes to give way to the next, and more for each metre that the hips must rise.
const FADE: f32 = 0.3;
const FADE_UP: f32 = 1.2;
/// A walk must have taken over before its first step lands.
const SET_OFF: f32 = 0.2;
/// An act of so many ticks has the time to bring its hands up gently.
const LONG_ACT: Tick = 30;
const SETTLE_IN: f32 = 0.5;
/// Metres by which feet are lifted to swing round.
const SWINGING: f32 = 0.025;
/// Metres: a foot that is higher or lower than the clip has it by the second is off the floor.
const LIFTED: [f32; 2] = [0.012, 0.03];

/// Seconds in which a cover is drawn up, and thrown back.
const COVERING: [f32; 2] = [2.4, 0.9];

/// The moment of a frame.
#[derive(Debug, Clone, Copy)]
pub(super) struct Clock {
    pub tick: Tick,
    /// The share of the way to the next tick.
    pub between: f32,
    /// Since the last frame.
    pub seconds: f32,
}

/// All that a plan depends on.
#[derive(PartialEq)]
struct PlanKey {
    phase: Phase,
    seat: Option<Seat>,
    partner: Option<SimId>,
    body: usize,
}

/// What is left of a jump of the root or the seat, which is glided over instead.
#[derive(Debug, Default)]
struct Glide {
    root: FloorPose,
    chair: Vec3,
    left: f32,
    length: f32,
}

pub(super) struct SimState {
    pub measured: Arc<MeasuredBody>,
    mixer: Mixer,
    live: Live,
    springs: Springs,
    plan: Option<(PlanKey, PhasePlan)>,
    /// The start of the last walk for whose end tailoring has been begun.
    pub foreseen: Option<Tick>,
    tracks: Vec<Track>,
    shares: Vec<Share>,
    gait: Gait,
    pub feet: Feet,
    face: Face,
    glide: Glide,
    /// Seconds, from a start of its own, so that no two Sims breathe or blink together.
    age: f32,
    fade: f32,
    /// See [`FramePlan::swinging`](super::phase_plan::FramePlan::swinging).
    swinging: f32,
    pub root: FloorPose,
    velocity: FloorPose,
    /// What moves its seat.
    pub chair: Affine3A,
    /// From 0 to 1: the share of its phase that has passed, and how far a cover or foam lies over it.
    pub done: f32,
    pub covered: f32,
    /// The hand that pushes a door, where it last lay, and how far it has gone there.
    pushing: Option<(Side, Palm, f32)>,
    pub palette: Vec<Affine3A>,
    /// For each morph of each mesh.
    pub morphs: Vec<f32>,
}

impl SimState {
    pub fn new(id: SimId, measured: Arc<MeasuredBody>) -> Self {
        let mixer = Mixer::new(measured.body.character());
        let rest = PosedBody::new(&measured, &mixer.frame);
        Self {
            palette: rest.palette,
            mixer,
            live: Live::new(&measured.body),
            springs: Springs::new(&measured.body),
            plan: None,
            foreseen: None,
            tracks: Vec::new(),
            shares: Vec::new(),
            gait: Gait::default(),
            feet: Feet::default(),
            face: Face::default(),
            glide: Glide::default(),
            age: (id.0 % 64) as f32 * 2.3,
            fade: FADE,
            swinging: 0.0,
            root: FloorPose::default(),
            velocity: FloorPose::default(),
            chair: Affine3A::IDENTITY,
            done: 0.0,
            covered: 0.0,
            pushing: None,
            morphs: Vec::new(),
            measured,
        }
    }

    pub fn posed(&self) -> PosedBody<'_> {
        PosedBody { measured: &self.measured, palette: self.palette.clone() }
    }

    pub fn playing(&self) -> Playing<'_> {
        Playing { tracks: &self.tracks, shares: &self.shares, root: self.root }
    }

    pub fn seat(&self) -> Option<Seat> {
        self.plan.as_ref()?.0.seat
    }

    /// Its seat if it lies down, and whether that is a bath.
    pub fn lying(&self) -> Option<(Seat, bool)> {
        let (key, plan) = self.plan.as_ref()?;
        Some((key.seat.filter(|seat| seat.posture == Posture::Lie)?, plan.seat.as_ref()?.is_hollow))
    }

    pub fn eyes(&self) -> Vec3 {
        self.root.to_world(self.posed().eyes())
    }

    /// Fits the phase, if it is new. Says whether it was.
    fn plan_phase(&mut self, cue: &Cue, partner: Option<Partner>, library: &mut ActLibrary) -> bool {
        let (seat, body) = (cue.seat, self.measured.body.identity());
        let key =
            PlanKey { phase: cue.phase.clone(), seat, partner: partner.as_ref().and(cue.partner), body };
        if self.plan.as_ref().is_some_and(|(known, _)| *known == key) {
            return false;
        }
        let last = self.plan.take().filter(|(last, _)| last.seat == seat);
        let mut plan = PhasePlan::new(cue, &self.measured, partner, library);
        // Between two acts at one counter there is no need to step back.
        if let Some((was, last)) = last
            && was.partner.is_none()
            && matches!(cue.phase.kind, PhaseKind::Idle)
        {
            plan.root = plan.root.or(last.root);
        }
        let rise = self.measured.rest(self.measured.rig.hips).y - self.posed().hips().y;
        let fade = match cue.phase.kind {
            PhaseKind::Walk => SET_OFF,
            PhaseKind::Play if cue.phase.length >= LONG_ACT => SETTLE_IN,
            _ => FADE,
        };
        self.fade = if seat.is_none() && rise > 0.3 { fade + FADE_UP * (rise - 0.3) } else { fade };
        self.plan = Some((key, plan));
        true
    }

    /// Moves the root, and chooses the tracks.
    pub fn direct(&mut self, cue: &Cue, partner: Option<Partner>, clock: Clock, library: &mut ActLibrary) {
        let Clock { tick, between, seconds } = clock;
        let is_first = self.tracks.is_empty();
        self.age = (self.age + seconds) % 3600.0;
        self.gait.follow(cue, tick, between, seconds);
        let is_new = self.plan_phase(cue, partner, library);
        let is_covered = self
            .lying()
            .is_some_and(|(_, is_bath)| cue.phase.asleep || is_bath && cue.phase.kind == PhaseKind::Play);
        let step = if is_first { 1.0 } else { seconds / COVERING[usize::from(!is_covered)] };
        self.covered = (self.covered + if is_covered { step } else { -step }).clamp(0.0, 1.0);
        let Some((_, plan)) = &self.plan else { return };
        let elapsed = (tick.saturating_sub(cue.phase.start) as f32 + between) * SECONDS_PER_TICK;
        self.done = elapsed / (cue.phase.length.max(1) as f32 * SECONDS_PER_TICK);
        let mut direction = plan.direct(cue, &self.measured, self.gait.walker, [self.age, elapsed], library);

        if is_new && !is_first {
            let root = self.root.plus(self.velocity, seconds.min(0.05)).minus(direction.root);
            let chair = Vec3::from(self.chair.translation - direction.chair.translation);
            let length = (0.3 + 0.8 * root.at.length()).max(0.3 * root.yaw.abs()).min(1.0);
            let is_same_turn = self.chair.matrix3.abs_diff_eq(direction.chair.matrix3, 1e-3);
            self.glide =
                Glide { root, chair: if is_same_turn { chair } else { Vec3::ZERO }, left: length, length };
        }
        self.glide.left -= if is_new { seconds - seconds.min(0.05) } else { seconds };
        let left =
            if self.glide.left > 0.0 { smoothstep(0.0, self.glide.length, self.glide.left) } else { 0.0 };
        let root = direction.root.plus(self.glide.root, left);
        if !is_first && seconds > 0.0 {
            let moved = FloorPose::default().plus(root.minus(self.root), seconds.recip());
            let share = catch_up(seconds, 0.02);
            self.velocity.at += (moved.at - self.velocity.at) * share;
            self.velocity.yaw += (moved.yaw - self.velocity.yaw) * share;
        }
        (self.root, self.chair) =
            (root, Affine3A::from_translation(self.glide.chair * left) * direction.chair);

        if let Some(gait) =
            self.gait.track(cue, &self.measured, (self.velocity, self.feet.trailing), seconds, library)
        {
            // What it was doing on its feet goes on above the waist.
            let named = cue.phase.clip.as_deref();
            let named = named.map(|name| library.act(name, false, self.measured.body.character()));
            let over = named.filter(|act| {
                act.notes.speed.is_none() && act.notes.work.is_none() && act.notes.apart.is_none()
            });
            let over = over.map(|act| Track::new(act, Layer::Upper, elapsed));
            if cue.phase.kind != PhaseKind::Play || over.is_some() {
                direction.tracks = [gait].into_iter().chain(over).collect();
            }
        }
        if let Some((model, _)) = cue
            .held
            .filter(|_| direction.tracks.iter().all(|track| hands::lets_carry(track) && !track.act.carries))
        {
            let carry = library.notes.item(model).carry.clone();
            let carry = library.act(&carry, false, self.measured.body.character());
            direction.tracks.push(Track::new(carry, Layer::Arms, self.age));
        }
        if let Some((aside, clip)) = cue.aside.and_then(|aside| Some((aside, aside.clip.as_deref()?))) {
            let is_at_table = plan.seat.as_ref().is_some_and(|seat| seat.table.is_some());
            let has_hands_free =
                !is_at_table && cue.held.is_none() && direction.tracks.iter().all(hands::lets_carry);
            let (act, since) =
                (library.act(clip, false, self.measured.body.character()), tick.saturating_sub(aside.since));
            let layer = if has_hands_free { Layer::Upper } else { Layer::Head };
            let mut track = Track::new(act, layer, (since as f32 + between) * SECONDS_PER_TICK);
            track.serial = aside.since;
            direction.tracks.push(track);
        }
        self.swinging = direction.swinging;
        mixer::cross_fade(&mut self.tracks, direction.tracks, seconds, self.fade);
        self.shares = mixer::shares(&self.tracks);
    }

    /// `target` is what it looks at.
    pub fn pose(&mut self, cue: &Cue, target: Option<Vec3>, seconds: f32, context: PoseContext) {
        let playing = Playing { tracks: &self.tracks, shares: &self.shares, root: self.root };
        if self.springs.body().identity() != self.measured.body.identity() {
            self.springs.set_body(&self.measured.body);
            self.live.set_body(&self.measured.body);
        }
        let mut posed =
            self.mixer.pose(&self.measured, &self.tracks, context.tailor, (&mut self.live, seconds));
        let original = context.mixer.original(&context.library.neutral, &self.tracks);

        peering::bend(&mut posed, playing);
        let is_in_seat = self.plan.as_ref().is_some_and(|(_, plan)| plan.seat.is_some());
        let mut feet = Side::BOTH.map(|side| {
            let (mut foot, made) =
                (Foot::of(&posed, side), Foot::of(&original, side).lift * self.measured.stride);
            // A foot is down when the clip has it down, unless its seat or bed has lifted it.
            let is_lifted =
                f32::from(is_in_seat) * smoothstep(LIFTED[0], LIFTED[1], (foot.lift - made).abs());
            foot.lift = made + (foot.lift - made) * is_lifted;
            foot.lift += SWINGING * self.swinging;
            foot
        });
        let in_gait = playing.in_gait();
        let is_on_the_spot =
            cue.phase.kind == PhaseKind::Play && in_gait > 0.5 && self.velocity.at.length() < 0.2;
        self.gait.stretch(&mut posed, &mut feet, if is_on_the_spot { 0.0 } else { in_gait });
        let platform = cue
            .seat
            .filter(|seat| seat.posture == Posture::Stand)
            .and_then(|seat| Some((cue.surroundings(Affine3A::IDENTITY).into_iter().next()?, seat.point.y)));
        let footing = Footing {
            platform: platform.as_ref(),
            is_cramped: is_in_seat,
            root: self.root,
            velocity: self.velocity,
            in_gait: in_gait > 0.4,
            slides: is_on_the_spot,
        };
        let thighs = lap::thighs(&posed);
        self.feet.plant(&mut posed, feet, footing, seconds);
        lap::follow(&mut posed, thighs, 1.0 - in_gait);
        self.face.look(&mut posed, playing, target.map(|target| self.root.to_local(target)), cue, seconds);
        hands::place(&mut posed, &original, playing);
        lap::clear(&mut posed);
        if cue.phase.asleep && self.lying().is_some_and(|(_, is_bath)| !is_bath) {
            covers::draw_up(&mut posed, self.covered);
        }
        cue.opening.iter().for_each(|opening| opening.hold(&mut posed, playing, self.done));
        self.pushing = push_door(&mut posed, cue, self.root, self.pushing, seconds);

        let mut weights = self.mixer.frame.morph_weights().to_vec();
        let basics = &context.library.notes.basics;
        self.face.express(&mut weights, &posed, playing, cue, basics, [self.age, seconds]);
        self.morphs = self.measured.model.morph_weights(&weights);
        self.palette = posed.palette;
        self.springs.set_placement(self.root.space());
        self.springs.swing(&mut self.palette, seconds);
    }
}

/// Eases a hand onto the door that the Sim is walking through, and off it.
fn push_door(
    posed: &mut PosedBody,
    cue: &Cue,
    root: FloorPose,
    last: Option<(Side, Palm, f32)>,
    seconds: f32,
) -> Option<(Side, Palm, f32)> {
    let side = last
        .map(|last| last.0)
        .or(cue.push.map(|push| if cue.held.is_some() { Side::Left } else { push.side(root) }))?;
    let (palm, wanted) =
        cue.push.map(|push| push.palm(posed, root, side)).or(last.map(|last| (last.1, 0.0)))?;
    let was = last.map_or(0.0, |last| last.2);
    let (weight, own) = (was + (wanted - was).clamp(-3.0 * seconds, 5.0 * seconds), posed.palm(side));
    let (share, palm) = (smoothstep(0.0, 1.0, weight), palm.moved(posed.shortfall(side, palm)));
    (weight > 0.0).then(|| {
        posed.place_palm(side, own.toward(palm, share));
        (side, palm, weight)
    })
}

/// What all Sims share.
pub(super) struct PoseContext<'a> {
    pub library: &'a ActLibrary,
    pub tailor: &'a mut Tailor,
    /// For the original.
    pub mixer: &'a mut Mixer,
}
