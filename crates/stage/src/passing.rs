//! Life lets shoulders brush, and in the end squeezes one Sim past another. Here a walker gives what room there is.

use akimbo_core::rig::smoothstep;
use akimbo_life::place::heading;
use akimbo_life::world::State;
use akimbo_life::{PhaseKind, Sim};
use glam::Vec2;

/// Distances along its way between which it steps aside, over the sum of both radii.
const NEARING: [f32; 2] = [2.0, 0.7];
/// Metres from the end of its walk within which it comes back to where life has it.
const ARRIVING: f32 = 0.5;
/// The share of its radius that it keeps from walls and furniture meanwhile.
const PRESSED: f32 = 0.7;
/// The widths of step that it tries.
const TRIES: u8 = 8;

/// How far from its place in life a Sim is shown.
pub(super) fn sidestep(world: &State, sim: &Sim) -> Vec2 {
    let Some(end) = sim.route().last().filter(|_| sim.phase.kind == PhaseKind::Walk) else {
        return Vec2::ZERO;
    };
    let (way, radius) = (heading(sim.facing), sim.person.physique.radius);
    let mesh = world.layout.mesh(radius * PRESSED);
    let is_free =
        |step: &Vec2| mesh.contains(sim.position + *step) && mesh.sees(sim.position, sim.position + *step);
    let step = |other: &Sim| {
        let (off, room) = (other.position - sim.position, radius + other.person.physique.radius);
        let nearness = smoothstep(NEARING[0] * room, NEARING[1] * room, off.dot(way).abs());
        // Two who meet head on each take the same hand.
        let across = off.dot(way.perp()) + 1e-3;
        let lack = (room - across.abs()).max(0.0) * nearness;
        let is_met = lack > 0.0 && world.layout.is_open(sim.position, other.position);
        way.perp() * -lack.copysign(across) * f32::from(is_met)
    };
    let is_on_foot = |other: &&Sim| other.place.and_then(|place| world.spot(place)?.seat).is_none();
    let others = world.present().filter(|other| other.id != sim.id).filter(is_on_foot);
    let wanted = others.map(step).sum::<Vec2>() * smoothstep(0.0, ARRIVING, end.distance(sim.position));
    let steps = (1..=TRIES).rev().map(|share| wanted * f32::from(share) / f32::from(TRIES));
    steps.filter(|&step| step != Vec2::ZERO).find(is_free).unwrap_or_default()
}
