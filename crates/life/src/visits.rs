//! Comings and goings: moving in, guests, parties, and the manners that guests are held to.

use std::f32::consts::PI;

use akimbo_core::{Error, Result};
use glam::Vec2;

use super::act::{Choice, Ending, Target};
use super::catalogue::{Catalogue, Manner};
use super::outing::Venue;
use super::person::Person;
use super::sim::{FULL, PhaseKind, Presence, Relation, Sim, SimId, Visit};
use super::summons::{CHANCE_EVERY, Summons};
use super::time::{self, TICKS_PER_DAY, TICKS_PER_HOUR};
use super::town::{Citizen, HomeId};
use super::world::World;

/// The most Sims that live on one lot.
pub(crate) const HOUSEHOLD: usize = 16;
/// How much those who live together like each other at first.
const HOUSEMATES: f32 = 30.0;

impl World {
    /// Adds a Sim to the household, at the roadside.
    pub fn move_in(&mut self, person: Person) -> Result<SimId> {
        if self.residents().count() >= HOUSEHOLD {
            return Err(Error::new(
                format!("a household has at most {HOUSEHOLD} Sims"),
                "move one out first",
            ));
        }
        let id = self.add_neighbour(person)?;
        for other in self.residents().map(|other| other.id).collect::<Vec<_>>() {
            self.acquaint(id, other, HOUSEMATES);
        }
        self[id].resident = true;
        self.register(id);
        self.arrive(id);
        Ok(id)
    }

    /// Adds a Sim who lives elsewhere, and may visit.
    pub fn add_neighbour(&mut self, person: Person) -> Result<SimId> {
        person.check(&self.catalogue)?;
        let (id, home) = (SimId(self.sims.len() as u32), self.town.new_home());
        let citizen = self.town.enrol(Citizen::of(&person, id, home));
        let sim = Sim::new(id, citizen, person, &self.catalogue);
        self.sims.push(sim);
        Ok(id)
    }

    /// Tells the town that a Sim has joined the household, or left it.
    pub(super) fn register(&mut self, id: SimId) {
        let Sim { citizen, resident, .. } = self[id];
        let home = if resident { HomeId::PLAYERS } else { self.town.new_home() };
        (self.town[citizen].players, self.town[citizen].home) = (resident, home);
    }

    /// Sets how much two Sims like each other, in both terms.
    pub fn acquaint(&mut self, a: SimId, b: SimId, liking: f32) {
        let liking = liking.clamp(-FULL, FULL);
        for (id, other) in [(a, b), (b, a)].into_iter().filter(|_| a != b) {
            self[id].relations.insert(other, Relation { short: liking, long: liking });
        }
    }

    /// Brings a Sim from elsewhere onto the lot, with motives to suit the hour.
    pub fn arrive(&mut self, id: SimId) {
        let catalogue = &self.catalogue.clone();
        self[id].person.career = self.citizen(&self[id]).post.map(|post| post.career);
        self.step_onto_lot(id, self.gate());
        self.awaken(id, catalogue);
    }

    /// At the free point nearest to `near` along the roadside.
    pub(super) fn step_onto_lot(&mut self, id: SimId, near: Vec2) {
        let mesh = self.layout.mesh(self[id].person.physique.radius);
        let along =
            (0..HOUSEHOLD).flat_map(|step| [near + Vec2::X * step as f32, near - Vec2::X * step as f32]);
        let is_free = |point: &Vec2| {
            mesh.contains(*point) && self.present().all(|other| other.position.distance(*point) > 0.9)
        };
        let position = { along }.find(is_free).or_else(|| mesh.nearest(near)).unwrap_or(near);
        (self[id].presence, self[id].position, self[id].facing) = (Presence::Here, position, PI);
        let home = match self.venue {
            Venue::Home => Some(HomeId::PLAYERS),
            Venue::HomeOf(home) => Some(home),
            Venue::Place(_) => None,
        };
        let visit = Visit { since: self.tick, warned: None, thrown_out: false };
        self[id].visit = (home != Some(self.citizen(&self[id]).home)).then_some(visit);
        self.call_roll();
        self.begin(id, PhaseKind::Idle, 0, None);
    }

    /// Takes a Sim off the lot, for now or for good.
    pub(super) fn depart(&mut self, id: SimId, to: Presence) {
        self.let_go(id);
        self[id].presence = to;
        self.end(id, Ending::Done);
        self.vacate(id);
        self.begin(id, PhaseKind::Idle, 0, None);
        self.summons.retain(|summons| summons.sim != Some(id) && summons.choice.target != Target::Sim(id));
        self.jobs.retain(|job| job.choice.target != Target::Sim(id));
        let sim = &mut self[id];
        (sim.visit, sim.thought, sim.asked) = (None, None, None);
        sim.queue.clear();
        if !sim.resident {
            sim.needs.clear();
        }
        self.call_roll();
    }

    /// The neighbours whom the host likes best come over.
    pub(super) fn invite(&mut self, host: SimId, count: usize) {
        let mut neighbours = self.callers();
        neighbours.sort_by(|&a, &b| self[host].relation(b).long.total_cmp(&self[host].relation(a).long));
        for id in neighbours.into_iter().take(count) {
            self.call(id);
        }
    }

    fn callers(&self) -> Vec<SimId> {
        let is_free = |sim: &&Sim| sim.presence == Presence::Elsewhere && !self.is_out(sim.citizen);
        self.sims.iter().filter(is_free).map(|sim| sim.id).collect()
    }

    fn call(&mut self, id: SimId) {
        self.arrive(id);
        self.report(Some(id), format!("{} has come to visit", self[id].name()));
    }

    /// One minute of the house's social life.
    pub(super) fn keep_company(&mut self, catalogue: &Catalogue) {
        let (now, visits) = (self.tick, &catalogue.tuning.visits);
        self.party.take_if(|until| *until <= now);
        let is_quiet = |world: &Self| {
            world.venue == Venue::Home
                && world.present().all(|sim| sim.resident)
                && world.present().any(|sim| !sim.phase.asleep)
        };
        if now.is_multiple_of(CHANCE_EVERY)
            && visits.hours.contains(time::hour(now))
            && is_quiet(self)
            && self.befalls(visits.per_hour.0)
        {
            self.draw(&self.callers()).into_iter().for_each(|id| self.call(id));
        }
        for id in self.ids() {
            let Some(visit) = self[id].visit.filter(|visit| !visit.thrown_out) else { continue };
            let has_grace = visit.warned.is_some_and(|warned| now - warned < visits.grace.0);
            let is_broken = |manner: &&Manner| !has_grace && self.holds(&manner.when, &self[id], Target::Own);
            if let Some(manner) = catalogue.manners.iter().find(is_broken) {
                self.tell_off(id, visit, manner, catalogue);
            }
        }
    }

    /// A guest is warned the first time, and thrown out the second. A host does it in person if one can.
    fn tell_off(&mut self, id: SimId, visit: Visit, manner: &Manner, catalogue: &Catalogue) {
        let (now, visits) = (self.tick, &catalogue.tuning.visits);
        let thrown_out = visit.warned.is_some();
        self[id].visit = Some(Visit { warned: Some(now), thrown_out, ..visit });
        for host in self.present().filter(|sim| sim.visit.is_none()).map(|host| host.id).collect::<Vec<_>>() {
            self.bond(host, id, -manner.offence.0);
        }
        let (interaction, verb) =
            if thrown_out { (visits.throw_out, "thrown out") } else { (visits.warn, "warned") };
        self.report(Some(id), format!("{} was {verb} for {}", self[id].name(), manner.label));
        let choice = Choice { interaction, target: Target::Sim(id) };
        self.summons.push(Summons { sim: None, choice, until: now + visits.grace.0.min(TICKS_PER_HOUR) });
        if thrown_out {
            let choice = Choice { interaction: visits.leave, target: Target::Own };
            self.summons.push(Summons { sim: Some(id), choice, until: now + TICKS_PER_DAY });
        }
    }
}
