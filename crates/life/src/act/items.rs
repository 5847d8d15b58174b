//! Loose things: picking them up, putting them down, and what becomes of them when they are left.

use akimbo_mind::tree::Status;
use glam::Vec2;

use super::{Cause, Ending};
use crate::catalogue::{KindId, Tag};
use crate::lot::{Object, ObjectId};
use crate::{PhaseKind, Sim, SimId, State, Tick};

/// The thing changes hands half-way through.
const HANDLING_TICKS: Tick = 12;
/// Below this height, in metres, a Sim has to stoop.
const LOW: f32 = 0.5;
/// How far a Sim reaches to put something on a surface, and how far from the edge it goes.
const REACH: f32 = 1.0;
const INSET: f32 = 0.2;

pub(super) fn take(state: &mut State, id: SimId, tag: Tag, stage: u32) -> Status {
    if stage > 1 {
        return Status::Success;
    }
    let (catalogue, sim) = (&*state.catalogue, &mut state.sims[id]);
    let Some(source) = sim.focus.and_then(|object| state.lot.object(object)) else { return Status::Failure };
    let Some(thing) = source.yields(tag, catalogue) else { return Status::Failure };
    let (is_itself, source, is_low) = (thing == source.kind, source.id, source.height < LOW);
    let price = if is_itself || !sim.resident { 0 } else { i64::from(catalogue[thing].price) };
    if price > state.funds.max(0) {
        return Status::Failure;
    }
    if stage == 0 {
        let clips = &catalogue.tuning.handling;
        let clip = if is_itself && is_low { &clips.take_low } else { &clips.take };
        sim.begin(state.tick, PhaseKind::Play, HANDLING_TICKS, Some(clip.clone()));
    } else {
        state.funds -= price;
        sim.held = Some(thing);
        if is_itself {
            take_away(state, source, Some(id));
        }
    }
    state.sims[id].wake = state.tick + HANDLING_TICKS / 2;
    Status::Running
}

/// Takes a thing out of what the Sim attends to, or stows there what it holds.
pub(super) fn handle(state: &mut State, id: SimId, thing: Option<KindId>, stage: u32) -> Status {
    let hands = state[id].place.and_then(|place| state.spot(place)?.hands);
    let (clips, sim) = (&state.catalogue.tuning.handling, &mut state.sims[id]);
    let clips = if thing.is_some() { [&clips.take, &clips.take_low] } else { [&clips.put, &clips.put_low] };
    let clip = clips[usize::from(hands.is_some_and(|hands| hands.y < LOW))];
    match stage {
        0 => sim.begin(state.tick, PhaseKind::Play, HANDLING_TICKS, Some(clip.clone())),
        1 => sim.held = thing,
        _ => return Status::Success,
    }
    sim.wake = state.tick + HANDLING_TICKS / 2;
    Status::Running
}

pub(super) fn put(state: &mut State, id: SimId, stage: u32) -> Status {
    match stage {
        0 if state[id].held.is_some() => {
            let (clips, (_, height)) = (&state.catalogue.tuning.handling, state.resting_place(&state[id]));
            let clip = if height < LOW { &clips.put_low } else { &clips.put };
            state.sims[id].begin(state.tick, PhaseKind::Play, HANDLING_TICKS, Some(clip.clone()));
        }
        1 => let_go(state, id),
        _ => return Status::Success,
    }
    state.sims[id].wake = state.tick + HANDLING_TICKS / 2;
    Status::Running
}

/// Leaves what is held, at once.
pub(crate) fn let_go(state: &mut State, id: SimId) {
    if let Some(thing) = state[id].held {
        let (position, height) = state.resting_place(&state[id]);
        state.sims[id].held = None;
        state.lot.spawn(thing, position, Some(id), &state.catalogue, state.tick).height = height;
    }
}

impl State {
    /// X and Z, and the height, at which a Sim would put down what it holds: on a surface in reach, or at its feet.
    pub fn resting_place(&self, sim: &Sim) -> (Vec2, f32) {
        let body = self.whereabouts(sim);
        let is_centrepiece = sim.held.is_some_and(|thing| self.catalogue[thing].centrepiece);
        let table = sim.focus.and_then(|table| self.lot.object(table)).filter(|_| is_centrepiece);
        if let Some(middle) = table.and_then(|it| Some((it.position, self.catalogue[it.kind].surface?.0))) {
            return middle;
        }
        let tops = self.lot.furniture(&self.catalogue).filter_map(|(object, kind)| {
            let (height, bounds) = (kind.surface?.0, object.bounds(kind));
            let inset = INSET.min((bounds.max - bounds.min).min_element() * 0.5);
            Some((bounds.grown(-inset).nearest(body), height))
        });
        let tops =
            tops.filter(|&(point, _)| point.distance(body) <= REACH && self.layout.is_open(body, point));
        let nearest = tops.min_by(|a, b| a.0.distance_squared(body).total_cmp(&b.0.distance_squared(body)));
        nearest.unwrap_or_else(|| (self.view().at_feet(sim), 0.0))
    }
}

/// Removes an object, with every job, order and act that was meant for it but that of the Sim who `took` it.
pub(crate) fn take_away(state: &mut State, object: ObjectId, took: Option<SimId>) {
    evict(state, object, took);
    state.lot.remove(object);
    let mine = took.and_then(|id| state[id].cause());
    state.jobs.retain(|job| job.choice.target.object() != Some(object) || mine == Some(Cause::Job(job.id)));
    state.summons.retain(|summons| summons.choice.target.object() != Some(object));
    for sim in state.sims.iter_mut() {
        sim.queue.retain(|order| order.target.object() != Some(object));
    }
}

/// Stops everyone else who is using an object or is on the way to it. Whoever is in it is stood beside it.
pub(crate) fn evict(state: &mut State, object: ObjectId, except: Option<SimId>) {
    for id in state.sims.select(|_| true) {
        let sim = &state[id];
        let is_inside = sim.place.is_some_and(|place| place.object == object);
        let is_involved = sim.focus == Some(object)
            || sim.claims().any(|claim| claim.object == object)
            || sim.choice().is_some_and(|choice| choice.target.object() == Some(object));
        if is_involved && except != Some(id) {
            super::end(state, id, Ending::Interrupted);
        }
        let sim = &mut state.sims[id];
        if is_inside && except != Some(id) {
            sim.stop(state.tick);
        }
        sim.place.take_if(|_| is_inside);
        sim.opened.take_if(|place| place.object == object);
        sim.focus.take_if(|focus| *focus == object);
    }
}

/// Food spoils, puddles dry and vehicles drive off. A thing that someone has come for waits for them.
pub(crate) fn expire(state: &mut State) {
    let now = state.tick;
    let is_due = |object: &&Object| object.until.is_some_and(|until| until <= now);
    for old in state.lot.objects().iter().filter(is_due).cloned().collect::<Vec<_>>() {
        if state.is_in_use(old.id) {
            continue;
        }
        take_away(state, old.id, None);
        if let Some(kind) = state.catalogue[old.kind].spoils.as_ref().and_then(|spoils| spoils.into) {
            state.lot.spawn(kind, old.position, old.owner, &state.catalogue, now).height = old.height;
        }
    }
}
