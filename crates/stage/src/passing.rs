//! Life's routes clear a trunk, let shoulders brush, and in the end squeeze one Sim past another. Here arms get what room there is.

use akimbo_core::rig::smoothstep;
use akimbo_life::catalogue::Posture;
use akimbo_life::place::heading;
use akimbo_life::world::State;
use akimbo_life::{PhaseKind, Sim};
use glam::{Vec2, Vec3Swizzles};

/// Half the width of a body with its arms, over its radius.
const ARMS: f32 = 1.35;
/// Metres round the edge of its seat that the knees and feet of one who sits take up.
const KNEES: f32 = 0.42;
/// Distances along its way between which it steps aside, over the sum of both radii.
const NEARING: [f32; 2] = [2.0, 0.7];
/// Metres from the end of its walk within which it comes back to where life has it, and the ticks in which it leaves that.
const ARRIVING: f32 = 0.5;
const LEAVING: f32 = 4.0;
/// The share of its radius that it keeps from walls and furniture at least.
const PRESSED: f32 = 0.7;
/// The widths of step that it tries, and the rounds in which it settles between things.
const TRIES: u8 = 8;
const ROUNDS: u8 = 4;
/// Metres beyond which nothing moves it.
const NEAR: f32 = 1.5;

/// Metres from its middle to the outside of an arm.
pub(super) fn span(sim: &Sim) -> f32 {
    sim.person.physique.radius * ARMS
}

/// Where a Sim is shown.
pub(super) fn position(world: &State, sim: &Sim) -> Vec2 {
    let end = sim.route().last().filter(|_| sim.phase.kind == PhaseKind::Walk);
    let under_way = end.map_or(0.0, |end| {
        let since = world.tick.saturating_sub(sim.phase.start) as f32;
        smoothstep(0.0, ARRIVING, end.distance(sim.position)) * smoothstep(0.0, LEAVING, since)
    });
    let (radius, span) = (sim.person.physique.radius, span(sim));
    let walls = world.layout.walls().iter().map(|&wall| (wall, span));
    // It steps up to furniture to use it.
    let kept = radius * PRESSED + (span - radius * PRESSED) * under_way;
    let mut solids: Vec<_> = walls.chain(world.layout.furniture().iter().map(|&it| (it, kept))).collect();
    solids.retain(|(solid, _)| solid.nearest(sim.position).distance(sim.position) < NEAR);
    let others = world.present().filter(|other| other.id != sim.id && sim.place.is_none());
    let seated = others.filter_map(|other| {
        let seat = world.spot(other.place?).filter(|spot| spot.posture == Posture::Sit)?.seat?.xz();
        let is_met = seat.distance(sim.position) < NEAR && world.layout.is_open(seat, sim.position);
        is_met.then(|| (seat, radius + self::span(other).max(KNEES)))
    });
    let seated: Vec<_> = seated.collect();
    (0..ROUNDS).fold(sim.position + sidestep(world, sim, under_way), |at, _| {
        let off = |at: Vec2, from: Vec2, room: f32, most: f32| {
            at + (at - from).normalize_or_zero() * (room - at.distance(from)).clamp(0.0, most)
        };
        let at = seated.iter().fold(at, |at, &(seat, room)| off(at, seat, room, 0.2 * radius));
        let pushes = solids.iter().map(|(solid, room)| off(at, solid.nearest(at), *room, radius) - at);
        let (low, high) =
            pushes.fold((Vec2::ZERO, Vec2::ZERO), |(low, high), it| (low.min(it), high.max(it)));
        // Between two things, it goes to the middle.
        at + (low + high) * 0.6
    })
}

/// A walker's step out of the way of those who are on foot.
fn sidestep(world: &State, sim: &Sim, under_way: f32) -> Vec2 {
    if under_way == 0.0 {
        return Vec2::ZERO;
    }
    let (way, radius) = (heading(sim.facing), sim.person.physique.radius);
    let mesh = world.layout.mesh(radius * PRESSED);
    let is_free =
        |step: &Vec2| mesh.contains(sim.position + *step) && mesh.sees(sim.position, sim.position + *step);
    let step = |other: &Sim| {
        let (off, room) = (other.position - sim.position, span(sim) + other.person.physique.radius);
        let nearness = smoothstep(NEARING[0] * room, NEARING[1] * room, off.dot(way).abs());
        // Two who meet head on each take the same hand.
        let across = off.dot(way.perp()) + 1e-3;
        let lack = (room - across.abs()).max(0.0) * nearness;
        let is_met = lack > 0.0 && world.layout.is_open(sim.position, other.position);
        way.perp() * -lack.copysign(across) * f32::from(is_met)
    };
    let is_on_foot = |other: &&Sim| other.place.and_then(|place| world.spot(place)?.seat).is_none();
    let others = world.present().filter(|other| other.id != sim.id).filter(is_on_foot);
    let wanted = others.map(step).sum::<Vec2>() * under_way;
    let steps = (1..=TRIES).rev().map(|share| wanted * f32::from(share) / f32::from(TRIES));
    steps.filter(|&step| step != Vec2::ZERO).find(is_free).unwrap_or_default()
}
