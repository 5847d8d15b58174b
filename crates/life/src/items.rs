//! Loose things: picking them up, putting them down, and what becomes of them when they are left.

use akimbo_mind::tree::Status;
use glam::Vec2;

use super::act::Ending;
use super::catalogue::{Catalogue, Form, KindId, Tag};
use super::lot::{Object, ObjectId};
use super::place::heading;
use super::sim::{PhaseKind, Sim, SimId};
use super::time::Tick;
use super::world::World;

/// The thing changes hands half-way through.
const HANDLING_TICKS: Tick = 12;
/// Below this height, in metres, a Sim has to stoop.
const LOW: f32 = 0.5;
/// How far a Sim reaches to put something on a surface, and how far from the edge it goes.
const REACH: f32 = 1.0;
const INSET: f32 = 0.2;

impl World {
    /// What with this tag can be had from an object: itself, or something that it supplies.
    pub(super) fn yields(&self, object: &Object, tag: Tag) -> Option<KindId> {
        let kind = &self.catalogue[object.kind];
        let own = (kind.form == Form::Loose).then_some(object.kind);
        own.into_iter().chain(kind.supplies.iter().copied()).find(|&thing| self.catalogue[thing].has(tag))
    }

    pub(super) fn take(&mut self, id: SimId, tag: Tag, stage: u32) -> Status {
        if stage > 1 {
            return Status::Success;
        }
        let Some(source) = self[id].focus.and_then(|object| self.lot.object(object)) else {
            return Status::Failure;
        };
        let Some(thing) = self.yields(source, tag) else { return Status::Failure };
        let (is_itself, source, is_low) = (thing == source.kind, source.id, source.height < LOW);
        let price = if is_itself || !self[id].resident { 0 } else { i64::from(self.catalogue[thing].price) };
        if price > self.funds.max(0) {
            return Status::Failure;
        }
        if stage == 0 {
            let clips = &self.catalogue.tuning.handling;
            let clip = if is_itself && is_low { &clips.take_low } else { &clips.take };
            self.begin(id, PhaseKind::Play, HANDLING_TICKS, Some(clip.clone()));
        } else {
            self.funds -= price;
            self[id].held = Some(thing);
            if is_itself {
                self.take_away(source, Some(id));
            }
        }
        self[id].wake = self.tick + HANDLING_TICKS / 2;
        Status::Running
    }

    pub(super) fn put(&mut self, id: SimId, stage: u32) -> Status {
        match stage {
            0 if self[id].held.is_some() => {
                let (clips, (_, height)) = (&self.catalogue.tuning.handling, self.resting_place(&self[id]));
                let clip = if height < LOW { &clips.put_low } else { &clips.put };
                self.begin(id, PhaseKind::Play, HANDLING_TICKS, Some(clip.clone()));
            }
            1 => self.let_go(id),
            _ => return Status::Success,
        }
        self[id].wake = self.tick + HANDLING_TICKS / 2;
        Status::Running
    }

    /// Leaves what is held, at once.
    pub(super) fn let_go(&mut self, id: SimId) {
        if let Some(thing) = self[id].held.take() {
            let (position, height) = self.resting_place(&self[id]);
            self.spawn(thing, position, Some(id)).height = height;
        }
    }

    /// X and Z, and the height, at which a Sim would put down what it holds: on a surface in reach, or at its feet.
    pub fn resting_place(&self, sim: &Sim) -> (Vec2, f32) {
        let body = self.whereabouts(sim);
        let tops = self.lot.furniture(&self.catalogue).filter_map(|(object, kind)| {
            let (height, bounds) = (kind.surface?.0, object.bounds(kind));
            let inset = INSET.min((bounds.max - bounds.min).min_element() * 0.5);
            Some((bounds.grown(-inset).nearest(body), height))
        });
        let tops =
            tops.filter(|&(point, _)| point.distance(body) <= REACH && self.layout.is_open(body, point));
        let nearest = tops.min_by(|a, b| a.0.distance_squared(body).total_cmp(&b.0.distance_squared(body)));
        nearest.unwrap_or_else(|| (self.at_feet(sim), 0.0))
    }

    pub(super) fn at_feet(&self, sim: &Sim) -> Vec2 {
        let ahead = sim.position + heading(sim.facing) * 0.4;
        let mesh = self.layout.mesh(0.0);
        if mesh.contains(ahead) && mesh.sees(sim.position, ahead) { ahead } else { sim.position }
    }

    /// Adds a loose thing or a vehicle.
    pub(super) fn spawn(&mut self, kind: KindId, position: Vec2, owner: Option<SimId>) -> &mut Object {
        let now = self.tick;
        let until = self.catalogue[kind].spoils.as_ref().map(|spoils| now + spoils.minutes.0);
        let object = self.lot.add(kind, position, now);
        (object.owner, object.until) = (owner, until);
        object
    }

    /// Removes an object, with every job, order and act that was meant for it but that of the Sim who `took` it.
    pub(super) fn take_away(&mut self, object: ObjectId, took: Option<SimId>) {
        self.evict(object, took);
        self.lot.remove(object);
        let mine = took.and_then(|id| self[id].act.as_ref()).map(|act| act.cause);
        self.jobs.retain(|job| {
            job.choice.target.object() != Some(object) || mine == Some(super::act::Cause::Job(job.id))
        });
        self.summons.retain(|summons| summons.choice.target.object() != Some(object));
        for sim in &mut self.sims {
            sim.queue.retain(|order| order.target.object() != Some(object));
        }
    }

    /// Stops everyone else who is using an object or is on the way to it. Whoever is in it is stood beside it.
    pub(super) fn evict(&mut self, object: ObjectId, except: Option<SimId>) {
        for id in self.ids().filter(|&id| self[id].is_here()).collect::<Vec<_>>() {
            let sim = &self[id];
            let is_inside = sim.place.is_some_and(|place| place.object == object);
            let is_involved = sim.focus == Some(object)
                || self.claims(id).any(|claim| claim.object == object)
                || sim.act.as_ref().is_some_and(|act| act.choice.target.object() == Some(object));
            if is_involved && except != Some(id) {
                self.end(id, Ending::Interrupted);
            }
            if is_inside && except != Some(id) {
                self.begin(id, PhaseKind::Idle, 0, None);
            }
            if is_inside {
                self[id].place = None;
            }
            self[id].focus.take_if(|focus| *focus == object);
        }
    }

    /// Food spoils, puddles dry and vehicles drive off. A thing that someone has come for waits for them.
    pub(super) fn expire(&mut self, catalogue: &Catalogue) {
        let now = self.tick;
        let is_due = |object: &&Object| object.until.is_some_and(|until| until <= now);
        for old in self.lot.objects().iter().filter(is_due).cloned().collect::<Vec<_>>() {
            if self.is_in_use(old.id) {
                continue;
            }
            self.take_away(old.id, None);
            if let Some(kind) = catalogue[old.kind].spoils.as_ref().and_then(|spoils| spoils.into) {
                self.spawn(kind, old.position, old.owner).height = old.height;
            }
        }
    }
}
