//! Follows life's Sim smoothly, and matches a gait's stride and cadence to its speed.

use akimbo_life::sim::PhaseKind;
use akimbo_life::time::{SECONDS_PER_TICK, Tick};
use glam::{Vec2, Vec3};

use super::act_library::ActLibrary;
use super::cue::Cue;
use super::feet::Foot;
use super::floor_pose::{FloorPose, catch_up, shorter};
use super::measured_body::MeasuredBody;
use super::mixer::{Layer, Track};
use super::posed_body::PosedBody;

/// Seconds by which the figure trails life, which rounds its corners and eases its starts and stops.
const LAG: f32 = 0.15;
const TURN_LAG: f32 = 0.12;
/// Radians a second.
const FASTEST_TURN: f32 = 5.5;
/// Metres a second on the neutral legs, below which it only shuffles, and above which it runs.
const SLOWEST_WALK: f32 = 0.25;
const FASTEST_WALK: f32 = 2.0;
/// Metres a second that are added to the pace of the cycle for each metre that a foot trails.
const HURRY: f32 = 7.0;
/// The share of a cycle at which the feet are about to pass each other, from where a walk sets off.
const PASSING: f32 = 0.2;

#[derive(Debug, Default)]
pub(super) struct Gait {
    /// Where the figure would stand, if it had no act to fit.
    pub walker: FloorPose,
    /// Life's position at a tick, and its move in that tick.
    seen: Option<(Tick, Vec2)>,
    step: Vec2,
    /// Metres a second.
    speed: f32,
    /// The share of the cycle that is done.
    cycle: f32,
    /// This stride over the clip's.
    stretch: f32,
    /// Radians a second, of late.
    turning: f32,
    is_running: bool,
}

impl Gait {
    pub fn follow(&mut self, cue: &Cue, tick: Tick, between: f32, seconds: f32) {
        let (last, from) = self.seen.replace((tick, cue.position)).unwrap_or_else(|| {
            self.walker = FloorPose::on_floor(cue.position, cue.facing);
            (tick, cue.position)
        });
        if tick > last {
            self.step = (cue.position - from) / (tick - last) as f32;
        }
        let goal = FloorPose::on_floor(cue.position - self.step * (1.0 - between), cue.facing);
        self.walker.at += (goal.at - self.walker.at) * catch_up(seconds, LAG);
        let turn = shorter(goal.yaw - self.walker.yaw) * catch_up(seconds, TURN_LAG);
        self.walker.yaw += turn.clamp(-FASTEST_TURN * seconds, FASTEST_TURN * seconds);
    }

    /// The gait that suits the root's velocity, if it is under way. It hurries to catch up with a planted foot
    /// that is `trailing`.
    pub fn track(
        &mut self,
        cue: &Cue,
        measured: &MeasuredBody,
        (velocity, trailing): (FloorPose, f32),
        seconds: f32,
        library: &mut ActLibrary,
    ) -> Option<Track> {
        let pace = self.step.length() / SECONDS_PER_TICK;
        // It sets off with a whole stride.
        self.speed +=
            (pace - self.speed) * if self.speed < SLOWEST_WALK { 1.0 } else { catch_up(seconds, 0.2) };
        if cue.seat.is_some() || pace < SLOWEST_WALK {
            self.cycle = if velocity.at.length() < SLOWEST_WALK { PASSING } else { self.cycle };
            return None;
        }
        let limit = FASTEST_WALK * measured.stride.sqrt() * if self.is_running { 0.9 } else { 1.0 };
        self.is_running = self.speed > limit;
        let basics = &library.notes.basics;
        let plain = if self.is_running { basics.run.clone() } else { basics.walk.clone() };
        let named =
            cue.phase.clip.as_deref().filter(|_| cue.phase.kind == PhaseKind::Walk && !self.is_running);
        let named = named.map(|name| library.act(name, false, measured.body.character()));
        let act = named.filter(|act| act.notes.speed.is_some());
        let act = act.unwrap_or_else(|| library.act(&plain, false, measured.body.character()));

        // A change of speed is shared between the length of the stride and its rate, as it is in people.
        let natural = (act.notes.speed.map_or(1.0, |speed| speed.0) * measured.stride).max(0.1);
        // Steps shorten in a turn, or the body would leave the planted foot behind.
        self.turning += (velocity.yaw.abs() - self.turning)
            * catch_up(seconds, if velocity.yaw.abs() > self.turning { 0.04 } else { 0.25 });
        self.stretch = (self.speed / natural).powf(0.4).clamp(0.6, 1.12) / (1.0 + 0.08 * self.turning);
        let rate = ((velocity.at.length() + HURRY * trailing / measured.stride) / (natural * self.stretch))
            .clamp(0.5, 3.0);
        self.cycle = (self.cycle + rate * seconds / act.length()).fract();
        let mut track = Track::new(act, Layer::Whole, 0.0);
        (track.time, track.rate) = (self.cycle * track.act.length(), rate);
        Some(track)
    }

    /// Lengthens or shortens the stride of feet that are `share` in the gait.
    pub fn stretch(&self, posed: &mut PosedBody, feet: &mut [Foot; 2], share: f32) {
        // Shorter steps need less bend in the knees.
        posed.shift(Vec3::Y * 0.06 * (1.0 - self.stretch).clamp(0.0, 0.4) * share);
        for foot in feet.iter_mut().filter(|_| self.stretch > 0.0) {
            foot.print.at.z += (foot.print.at.z - 0.1) * (self.stretch - 1.0) * share;
        }
    }
}
