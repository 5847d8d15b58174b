//! Following a route, and getting round other Sims on the way.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::act::{Cause, Choice, Target};
use super::place::{facing, ring};
use super::route::Rect;
use super::sim::{PhaseKind, Sim, SimId};
use super::time::{SECONDS_PER_TICK, Tick};
use super::world::World;

/// Half the side of the square that stands for another body, over its radius. Shoulders may brush.
const BULK: f32 = 0.7;
/// How far ahead a Sim looks for others, in metres.
const LOOKAHEAD: f32 = 0.6;
/// After waiting so long for a way to clear, a Sim squeezes past; so nobody is ever stuck.
const PATIENCE: Tick = 30;
const SQUEEZE: Tick = 12;
/// How long a Sim who has stepped aside waits there.
const YIELD_TICKS: Tick = 8;
const STUMBLE_TICKS: Tick = 20;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Walk {
    /// The points to come, the last first.
    pub path: Vec<Vec2>,
    /// When the present `Go` step began.
    pub since: Tick,
    /// Metres a tick.
    stride: f32,
    /// How long others have held it up since the last bend.
    blocked: Tick,
    squeezes_until: Tick,
    /// When it will stumble, if it is still walking.
    stumbles_at: Option<Tick>,
    /// The path leads only out of another's way.
    is_yielding: bool,
}

impl World {
    /// Whether there is a route.
    pub(super) fn set_out(&mut self, id: SimId, to: Vec2) -> bool {
        let (catalogue, sim) = (&self.catalogue.clone(), &self[id]);
        let Some(route) = self.layout.mesh(sim.person.physique.radius).route(sim.position, to) else {
            return false;
        };
        let gaits = || sim.person.traits.iter().filter_map(|&id| catalogue[id].gait.as_ref());
        let pace = gaits().map(|gait| gait.speed).product::<f32>() * catalogue[sim.emotion.state].speed;
        let stride = sim.person.physique.speed * pace.clamp(0.25, 3.0) * SECONDS_PER_TICK;
        let clip = gaits().find_map(|gait| gait.clip.clone());
        let every = gaits().find(|gait| gait.stumble.is_some()).map(|gait| gait.every);
        let stumbles_at = every.map(|metres| self.tick + 5 + (self.roll() * metres / stride) as Tick);
        self.begin(id, PhaseKind::Walk, 0, clip);
        let sim = &mut self[id];
        sim.wake = Tick::MAX;
        let path = route.points.into_iter().skip(1).rev().collect();
        sim.walk = Walk {
            path,
            since: sim.walk.since,
            stride,
            blocked: 0,
            squeezes_until: 0,
            stumbles_at,
            is_yielding: false,
        };
        true
    }

    pub(super) fn walk(&mut self, id: SimId) {
        let now = self.tick;
        if self[id].walk.stumbles_at == Some(now) {
            let gaits = self[id].person.traits.iter().filter_map(|&id| self.catalogue[id].gait.as_ref());
            let clip = gaits.filter_map(|gait| gait.stumble.clone()).next();
            return self.begin(id, PhaseKind::Play, STUMBLE_TICKS, clip);
        }
        if self.blocker(&self[id]).is_some_and(|other| !self.get_round(id, other)) {
            return;
        }
        let sim = &mut self[id];
        let (from, mut left) = (sim.position, sim.walk.stride);
        // A tick ends at a bend, so that the straight line between two ticks never cuts a corner.
        while let Some(&next) = sim.walk.path.last() {
            let distance = sim.position.distance(next);
            if distance > left {
                sim.position += (next - sim.position) * (left / distance);
                break;
            }
            (sim.position, left) = (next, left - distance);
            sim.walk.path.pop();
            if left < sim.walk.stride * 0.5 {
                break;
            }
        }
        if sim.position != from {
            sim.facing = facing(sim.position - from);
        }
        if sim.walk.path.is_empty() {
            sim.wake = now;
            if sim.walk.is_yielding {
                self.begin(id, PhaseKind::Idle, YIELD_TICKS, None);
            }
        }
    }

    /// Those on their feet within a few steps, with the floor that each takes up.
    fn bystanders<'a>(&'a self, sim: &'a Sim, within: f32) -> impl Iterator<Item = (&'a Sim, Rect)> {
        let is_near = move |other: &&Sim| other.position.distance_squared(sim.position) < within * within;
        let others =
            self.present().filter(is_near).filter(|other| other.id != sim.id && self.seat(other).is_none());
        others.map(|other| {
            (other, Rect::between(other.position, other.position).grown(other.person.physique.radius * BULK))
        })
    }

    fn blocker(&self, sim: &Sim) -> Option<SimId> {
        let (&next, &end) = sim.walk.path.last().zip(sim.walk.path.first())?;
        let mut others = self.bystanders(sim, 1.6).filter(|_| sim.walk.squeezes_until <= self.tick);
        let is_in_the_way = |(other, floor): &(&Sim, Rect)| {
            // Routes keep clear by the navmesh's radius, which is never less than this.
            let floor = floor.grown(sim.person.physique.radius.min(super::layout::WIDTHS[2]) - 0.01);
            let ahead = sim.position + (next - sim.position).clamp_length_max(LOOKAHEAD);
            let is_met = sim.partner() == Some(other.id) && floor.contains(end);
            !is_met && !floor.contains(sim.position) && floor.is_hit(sim.position, ahead)
        };
        others.find(is_in_the_way).map(|(other, _)| other.id)
    }

    /// Whether the Sim can go on this tick. Of two who meet, the first plans a way round while the other waits.
    fn get_round(&mut self, id: SimId, other: SimId) -> bool {
        let now = self.tick;
        self[id].walk.blocked += 1;
        let blocked = self[id].walk.blocked;
        if blocked > PATIENCE {
            (self[id].walk.blocked, self[id].walk.squeezes_until) = (0, now + SQUEEZE);
            return true;
        }
        let gives_way = self[other].phase.kind == PhaseKind::Walk && other < id;
        if blocked % 6 != if gives_way { 5 } else { 1 } {
            return false;
        }
        let sim = &self[id];
        let others: Vec<Rect> = self.bystanders(sim, 3.0).map(|(_, floor)| floor).collect();
        let mesh = self.layout.mesh(sim.person.physique.radius);
        let route = sim.walk.path.first().and_then(|&end| mesh.route_around(sim.position, end, &others));
        let (_, left) = sim
            .walk
            .path
            .iter()
            .rev()
            .fold((sim.position, 0.0), |(at, sum), &next| (next, sum + at.distance(next)));
        if let Some(route) = route.filter(|route| route.length < left + 3.0) {
            self[id].walk.path = route.points.into_iter().skip(1).rev().collect();
            if self.blocker(&self[id]).is_none() {
                return true;
            }
        }
        if self.blocker(&self[other]) == Some(id) && (gives_way || blocked > PATIENCE / 3) {
            self.step_aside(id, other);
        }
        if self[other].act.is_none() && self[other].queue.is_empty() {
            let choice = Choice { interaction: self.catalogue.tuning.make_way, target: Target::Own };
            self.start(other, choice, Cause::Own, None);
        }
        false
    }

    /// Backs out of a passage too narrow for two, to the nearest point that is clear of the other's path.
    fn step_aside(&mut self, id: SimId, other: SimId) {
        let (sim, other) = (&self[id], &self[other]);
        let mesh = self.layout.mesh(sim.person.physique.radius);
        let points: Vec<Vec2> = other.walk.path.iter().copied().chain([other.position]).collect();
        let berth = sim.person.physique.radius * BULK + other.person.physique.radius + 0.05;
        let is_clear = |point: &Vec2| {
            let floor = Rect::between(*point, *point).grown(berth);
            let is_away = (*point - sim.position).dot(other.position - sim.position) <= 0.1;
            is_away
                && mesh.contains(*point)
                && mesh.sees(sim.position, *point)
                && !points.array_windows().any(|&[a, b]| floor.is_hit(a, b))
        };
        if let Some(aside) =
            [0.5, 0.8, 1.2, 1.7].into_iter().flat_map(|metres| ring(sim.position, metres)).find(is_clear)
        {
            let walk = &mut self[id].walk;
            (walk.path, walk.is_yielding, walk.blocked) = (vec![aside], true, 0);
        }
    }
}
