//! Comings and goings: moving in, guests, parties, and the manners that guests are held to.

use std::f32::consts::PI;

use akimbo_core::{Error, Result};
use glam::Vec2;

use super::work;
use crate::act::summons::{self, CHANCE_EVERY, Summons};
use crate::act::{self, Ending, items};
use crate::catalogue::{Catalogue, Manner};
use crate::sim::{EVERYDAY, Presence, Sim, SimId, Sims, Visit, feelings, needs};
use crate::time::{self, TICKS_PER_DAY, TICKS_PER_HOUR};
use crate::town::{Citizen, HomeId, Town};
use crate::world::weighted_index;
use crate::{Choice, Person, State, Target, Venue, offer};

/// The most Sims that live on one lot.
pub(crate) const HOUSEHOLD: usize = 16;
/// How much those who live together like each other at first.
const HOUSEMATES: f32 = 30.0;

/// A neighbour whom the household dislikes by this much, or who dislikes it so, does not call.
const UNWELCOME: f32 = 25.0;

/// Adds a Sim to the household, at the roadside.
pub(crate) fn move_in(state: &mut State, person: Person) -> Result<SimId> {
    let housemates: Vec<SimId> = state.residents().map(|other| other.id).collect();
    if housemates.len() >= HOUSEHOLD {
        return Err(Error::new(format!("a household has at most {HOUSEHOLD} Sims"), "move one out first"));
    }
    let id = add_neighbour(&mut state.sims, &mut state.town, person, &state.catalogue)?;
    housemates.into_iter().for_each(|other| feelings::acquaint(&mut state.sims, id, other, HOUSEMATES));
    set_resident(&mut state.sims[id], &mut state.town, true);
    arrive(state, id);
    Ok(id)
}

pub(crate) fn move_out(state: &mut State, id: SimId) {
    depart(state, id, Presence::Elsewhere);
    set_resident(&mut state.sims[id], &mut state.town, false);
}

/// Adds a Sim who lives elsewhere, and may visit.
pub(crate) fn add_neighbour(
    sims: &mut Sims,
    town: &mut Town,
    person: Person,
    catalogue: &Catalogue,
) -> Result<SimId> {
    person.check(catalogue)?;
    let citizen = Citizen::of(&person, SimId(sims.len() as u32), town.new_home());
    Ok(sims.add(town.enrol(citizen), person, catalogue))
}

fn set_resident(sim: &mut Sim, town: &mut Town, resident: bool) {
    let home = if resident { HomeId::PLAYERS } else { town.new_home() };
    sim.bed = None;
    (sim.resident, town[sim.citizen].players, town[sim.citizen].home) = (resident, resident, home);
}

/// Brings a Sim from elsewhere onto the lot, with motives to suit the hour.
pub(crate) fn arrive(state: &mut State, id: SimId) {
    state.sims[id].person.career = state.town[state[id].citizen].post.map(|post| post.career);
    step_onto_lot(state, id, state.lot.gate());
    needs::reset(state, id);
    state.sims[id].outfit = state[id].usual_outfit(&state.catalogue).into();
}

/// At the free point nearest to `near` along the roadside.
pub(crate) fn step_onto_lot(state: &mut State, id: SimId, near: Vec2) {
    let State { sims, layout, town, venue, tick, .. } = state;
    let mesh = layout.mesh(sims[id].person.physique.radius);
    let mut along =
        (0..HOUSEHOLD).flat_map(|step| [near + Vec2::X * step as f32, near - Vec2::X * step as f32]);
    let free = along.find(|&point| mesh.contains(point) && sims.leave_room_at(point));
    let (sim, position) = (&mut sims[id], free.or_else(|| mesh.nearest(near)).unwrap_or(near));
    (sim.presence, sim.position, sim.facing) = (Presence::Here, position, PI);
    let home = match *venue {
        Venue::Home => Some(HomeId::PLAYERS),
        Venue::HomeOf(home) => Some(home),
        Venue::Place(_) => None,
    };
    let visit = Visit { since: *tick, warned: None, thrown_out: false };
    sim.visit = (home != Some(town[sim.citizen].home)).then_some(visit);
    sim.stop(*tick);
    sims.refresh();
}

/// Takes a Sim off the lot, for now or for good.
pub(crate) fn depart(state: &mut State, id: SimId, to: Presence) {
    items::let_go(state, id);
    state.sims[id].presence = to;
    act::end(state, id, Ending::Done);
    state.summons.retain(|summons| summons.sim != Some(id) && summons.choice.target != Target::Sim(id));
    state.jobs.retain(|job| job.choice.target != Target::Sim(id));
    let sim = &mut state.sims[id];
    sim.vacate();
    sim.stop(state.tick);
    (sim.visit, sim.thought, sim.asked) = (None, None, None);
    (sim.opened, sim.retreat, sim.aside, sim.outfit) = (None, None, None, EVERYDAY.into());
    sim.queue.clear();
    if !sim.resident {
        sim.needs.clear();
    }
    state.sims.refresh();
}

/// The neighbours whom the host likes best come over.
pub(crate) fn invite(state: &mut State, host: SimId, count: usize) {
    let mut neighbours = callers(state);
    neighbours.sort_by(|&a, &b| state.liking(&state[host], b).total_cmp(&state.liking(&state[host], a)));
    neighbours.into_iter().take(count).for_each(|id| arrive(state, id));
}

fn callers(state: &State) -> Vec<SimId> {
    let is_free = |sim: &&Sim| {
        sim.presence == Presence::Elsewhere
            && sim.banished.1 <= state.tick
            && !work::is_out(state, sim.citizen)
    };
    state.sims.iter().filter(is_free).map(|sim| sim.id).collect()
}

/// How ready a neighbour is to call unasked.
fn welcome(state: &State, guest: &Sim) -> f32 {
    let likings =
        state.residents().map(|host| state.liking(host, guest.id).min(state.liking(guest, host.id)));
    (likings.sum::<f32>() / state.residents().count().max(1) as f32 + UNWELCOME).max(0.0)
}

/// Now and then a neighbour calls on a household that is up, at home and alone.
pub(crate) fn drop_in(state: &mut State) {
    let (now, visits) = (state.tick, &state.catalogue.tuning.visits);
    if now.is_multiple_of(CHANCE_EVERY)
        && visits.hours.contains(time::hour(now))
        && state.venue == Venue::Home
        && state.present().all(|sim| sim.resident)
        && state.present().any(|sim| !sim.phase.asleep)
        && summons::happens(visits.per_hour.0, &mut state.random)
    {
        let callers = callers(state);
        let weights: Vec<f32> = callers.iter().map(|&id| welcome(state, &state[id])).collect();
        let along = state.random.roll() * weights.iter().sum::<f32>();
        if let Some(id) = weighted_index(along, weights.into_iter()).map(|index| callers[index]) {
            arrive(state, id);
            state.report("visit", Some(id), format!("{} has come to visit", state[id].name()));
        }
    }
}

/// A guest who breaks a rule of manners is warned the first time, and thrown out the second. A host does it in
/// person if one can.
pub(crate) fn check_manners(state: &mut State) {
    let (now, catalogue) = (state.tick, state.catalogue.clone());
    let visits = &catalogue.tuning.visits;
    for id in state.sims.ids() {
        let Some(visit) = state[id].visit.filter(|visit| !visit.thrown_out) else { continue };
        let has_grace = visit.warned.is_some_and(|warned| now - warned < visits.grace.0);
        let is_broken =
            |manner: &&Manner| !has_grace && offer::holds(state, &manner.when, &state[id], Target::Own);
        let Some(manner) = catalogue.manners.iter().find(is_broken) else { continue };
        let thrown_out = visit.warned.is_some();
        state.sims[id].visit = Some(Visit { warned: Some(now), thrown_out, ..visit });
        for host in state.sims.select(|sim| sim.visit.is_none()) {
            feelings::bond(&mut state.sims, host, id, -manner.offence.0);
        }
        let (interaction, verb) =
            if thrown_out { (visits.throw_out, "thrown out") } else { (visits.warn, "warned") };
        let text = format!("{} was {verb} for {}", state.sims[id].name(), manner.label);
        state.report("manners", Some(id), text);
        let choice = Choice { interaction, target: Target::Sim(id) };
        state.summons.push(Summons { sim: None, choice, until: now + visits.grace.0.min(TICKS_PER_HOUR) });
        if thrown_out && state.venue == Venue::Home {
            let (times, until) = &mut state.sims[id].banished;
            let days = u32::from(catalogue.tuning.banishment) << (*times).min(u8::BITS as u8);
            (*times, *until) =
                (times.saturating_add(1), now.saturating_add(days.saturating_mul(TICKS_PER_DAY)));
        }
        if thrown_out {
            let choice = Choice { interaction: visits.leave, target: Target::Own };
            state.summons.push(Summons { sim: Some(id), choice, until: now + TICKS_PER_DAY });
        }
    }
}
