//! Following a route, and getting round other Sims on the way.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::layout::{Layout, WIDTHS};
use crate::lot::LotView;
use crate::place::{Among, Finder, facing, ring};
use crate::route::Rect;
use crate::sim::{PhaseKind, Sim, SimId, Sims};
use crate::time::{SECONDS_PER_TICK, Tick};
use crate::world::Dice;

/// Half the side of the square that stands for another body, over its radius. Shoulders may brush.
const BULK: f32 = 0.7;
/// How far ahead a Sim looks for others, in metres.
const LOOKAHEAD: f32 = 0.6;
/// After waiting so long for a way to clear, a Sim squeezes past; so nobody is ever stuck.
const PATIENCE: Tick = 100;
const SQUEEZE: Tick = 12;
/// After so long, even the one who has the right of way backs out.
const COURTESY: Tick = 10;
/// The metres that a Sim goes out of its way to get round another, and more for each tick that it has waited.
const DETOUR: [f32; 2] = [3.0, 0.3];
/// How long a Sim who has stepped aside waits there.
const YIELD_TICKS: Tick = 8;
const STUMBLE_TICKS: Tick = 20;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Walk {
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

/// Whether there is a route.
pub(super) fn set_out(sim: &mut Sim, to: Vec2, view: LotView, dice: &mut Dice, now: Tick) -> bool {
    let Some(route) = view.layout.mesh(sim.person.physique.radius).route(sim.position, to) else {
        return false;
    };
    let gaits = || sim.person.traits.iter().filter_map(|&id| view.catalogue[id].gait.as_ref());
    let pace = gaits().map(|gait| gait.speed).product::<f32>() * view.catalogue[sim.emotion.state].speed;
    let stride = sim.person.physique.speed * pace.clamp(0.25, 3.0) * SECONDS_PER_TICK;
    let clip = gaits().find_map(|gait| gait.clip.clone());
    let every = gaits().find(|gait| gait.stumble.is_some()).map(|gait| gait.every);
    let stumbles_at = every.map(|metres| now + 5 + (dice.roll() * metres / stride) as Tick);
    sim.begin(now, PhaseKind::Walk, 0, clip);
    sim.wake = Tick::MAX;
    let path = route.points.into_iter().skip(1).rev().collect();
    sim.walk = Walk { path, since: sim.walk.since, stride, stumbles_at, ..Walk::default() };
    true
}

/// One tick of a walk. Returns an idle Sim who is in the way, and should be asked to move.
pub(crate) fn step(sims: &mut Sims, id: SimId, view: LotView, now: Tick) -> Option<SimId> {
    if sims[id].walk.stumbles_at == Some(now) {
        let traits = &sims[id].person.traits;
        let clip = traits.iter().find_map(|&id| view.catalogue[id].gait.as_ref()?.stumble.clone());
        sims[id].begin(now, PhaseKind::Play, STUMBLE_TICKS, clip);
        return None;
    }
    if let Some(other) = blocker(sims, id, view, now) {
        if is_forestalled(sims, id, view) {
            choose_again(&mut sims[id], now);
            return None;
        }
        match get_round(sims, id, other, view, now) {
            Detour::Clear => {}
            Detour::Barred if sims[other].act.is_none() && sims[other].queue.is_empty() => {
                return Some(other);
            }
            Detour::Barred | Detour::Untried => return None,
        }
    }
    follow_path(&mut sims[id], now);
    None
}

/// Whether another has since come to stand where it is going, to use a place or to talk.
fn is_forestalled(sims: &Sims, id: SimId, view: LotView) -> bool {
    let (sim, finder) = (&sims[id], Finder { view, sims, sim: &sims[id], among: Among::Free });
    let is_social = sim.choice().is_some_and(|choice| choice.target.sim().is_some());
    let goal = sim.bound_for().filter(|goal| goal.place.is_some() || is_social && goal.facing.is_some());
    goal.is_some_and(|goal| !finder.is_vacant(goal.stand, goal.place, sim.partner()))
}

/// It stops, and its step looks for somewhere else, or waits.
fn choose_again(sim: &mut Sim, now: Tick) {
    sim.act.iter_mut().for_each(|act| (act.errand, act.claim) = (None, None));
    sim.stop(now);
}

fn follow_path(sim: &mut Sim, now: Tick) {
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
            sim.begin(now, PhaseKind::Idle, YIELD_TICKS, None);
        }
    }
}

/// Those on their feet within a few steps, with the floor that each takes up.
fn bystanders(sims: &Sims, sim: &Sim, view: LotView, within: f32) -> impl Iterator<Item = (SimId, Rect)> {
    let is_near = move |other: &&Sim| other.position.distance_squared(sim.position) < within * within;
    let others =
        sims.present().filter(is_near).filter(move |other| other.id != sim.id && view.seat(other).is_none());
    others.map(|other| {
        (other.id, Rect::between(other.position, other.position).grown(other.person.physique.radius * BULK))
    })
}

fn blocker(sims: &Sims, id: SimId, view: LotView, now: Tick) -> Option<SimId> {
    let sim = &sims[id];
    let (&next, &end) = sim.walk.path.last().zip(sim.walk.path.first())?;
    let mut others = bystanders(sims, sim, view, 1.6).filter(|_| sim.walk.squeezes_until <= now);
    let is_in_the_way = |(other, floor): &(SimId, Rect)| {
        // Routes keep clear by the navmesh's radius, which is never less than this.
        let floor = floor.grown(sim.person.physique.radius.min(WIDTHS[2]) - 0.01);
        let ahead = sim.position + (next - sim.position).clamp_length_max(LOOKAHEAD);
        let is_met = sim.partner() == Some(*other) && floor.contains(end);
        !is_met && !floor.contains(sim.position) && floor.is_hit(sim.position, ahead)
    };
    others.find(is_in_the_way).map(|(other, _)| other)
}

/// The way past another Sim, on one tick.
enum Detour {
    Clear,
    Barred,
    Untried,
}

/// Of two who meet, the first plans a way round while the other waits.
fn get_round(sims: &mut Sims, id: SimId, other: SimId, view: LotView, now: Tick) -> Detour {
    sims[id].walk.blocked += 1;
    let blocked = sims[id].walk.blocked;
    if blocked > PATIENCE {
        (sims[id].walk.blocked, sims[id].walk.squeezes_until) = (0, now + SQUEEZE);
        return Detour::Clear;
    }
    let gives_way = sims[other].phase.kind == PhaseKind::Walk && other < id;
    if blocked % 6 != if gives_way { 5 } else { 1 } {
        return Detour::Untried;
    }
    let (sim, path) = (&sims[id], &sims[id].walk.path);
    let others: Vec<Rect> = bystanders(sims, sim, view, 3.0).map(|(_, floor)| floor).collect();
    let mesh = view.layout.mesh(sim.person.physique.radius);
    let route = path.first().and_then(|&end| mesh.route_around(sim.position, end, &others));
    let (_, left) =
        path.iter().rfold((sim.position, 0.0), |(at, sum), &next| (next, sum + at.distance(next)));
    if let Some(route) = route.filter(|route| route.length < left + DETOUR[0] + DETOUR[1] * blocked as f32) {
        sims[id].walk.path = route.points.into_iter().skip(1).rev().collect();
        if blocker(sims, id, view, now).is_none() {
            return Detour::Clear;
        }
    }
    if blocker(sims, other, view, now) == Some(id)
        && (gives_way || blocked > COURTESY)
        && let Some(aside) = passing_place(&sims[id], &sims[other], view.layout)
    {
        let walk = &mut sims[id].walk;
        (walk.path, walk.is_yielding, walk.blocked) = (vec![aside], true, 0);
    }
    Detour::Barred
}

/// Where to back out of a passage too narrow for two: the nearest point that is clear of the other's path.
fn passing_place(sim: &Sim, other: &Sim, layout: &Layout) -> Option<Vec2> {
    let mesh = layout.mesh(sim.person.physique.radius);
    let points: Vec<Vec2> = other.walk.path.iter().copied().chain([other.position]).collect();
    let clearance = sim.person.physique.radius * BULK + other.person.physique.radius + 0.05;
    let is_clear = |point: &Vec2| {
        let floor = Rect::between(*point, *point).grown(clearance);
        let is_away = (*point - sim.position).dot(other.position - sim.position) <= 0.1;
        is_away
            && mesh.contains(*point)
            && mesh.sees(sim.position, *point)
            && !points.array_windows().any(|&[a, b]| floor.is_hit(a, b))
    };
    [0.5, 0.8, 1.2, 1.7].into_iter().flat_map(|metres| ring(sim.position, metres)).find(is_clear)
}
