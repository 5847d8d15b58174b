//! Work and school: the ride that comes, the hours away, and the pay.

use akimbo_mind::tree::Status;
use glam::Vec2;

use super::visits;
use crate::act::summons::{self, Summons};
use crate::act::{effect, items};
use crate::catalogue::{Career, Catalogue, KindId};
use crate::sim::{PhaseKind, Presence, SimId, Sims, needs};
use crate::time::{self, TICKS_PER_DAY, TICKS_PER_MINUTE, Tick};
use crate::town::CitizenId;
use crate::{Choice, Lot, ObjectId, State, Target};

/// How far beyond the lot's edge the middle of a vehicle stands, in metres.
const KERB: f32 = 1.5;
/// How long a vehicle stays after its passenger has got in or out.
const LINGER: Tick = 3 * TICKS_PER_MINUTE;

/// The ticks from `now` until an hour of the day next comes round; 0 if it is that hour.
fn until(hour: f32, now: Tick) -> Tick {
    (time::hours(hour) + TICKS_PER_DAY - now % TICKS_PER_DAY) % TICKS_PER_DAY
}

fn shift(career: &Career) -> Tick {
    until(career.hours.to, time::hours(career.hours.from)).max(1)
}

pub(crate) fn is_working_hour(career: &Career, now: Tick) -> bool {
    let began = now.saturating_sub(TICKS_PER_DAY - until(career.hours.from, now + 1) - 1);
    career.hours.contains(time::hour(now)) && career.days.contains(&time::weekday(began))
}

/// Whether a citizen is at work or school.
pub(super) fn is_out(state: &State, id: CitizenId) -> bool {
    state.town[id].post.is_some_and(|post| is_working_hour(&state.catalogue[post.career], state.tick))
}

pub(crate) fn send_rides(
    sims: &Sims,
    lot: &mut Lot,
    summonses: &mut Vec<Summons>,
    catalogue: &Catalogue,
    now: Tick,
) {
    for sim in sims.present().filter(|sim| sim.resident) {
        let Some(career) = sim.person.career.map(|career| &catalogue[career]) else { continue };
        let Some(ride) = &career.ride else { continue };
        let early = until(career.hours.from, now);
        if early / TICKS_PER_MINUTE == ride.early.0 / TICKS_PER_MINUTE
            && career.days.contains(&time::weekday(now + early))
        {
            let until = now + 2 * ride.early.0.max(LINGER);
            let target = Target::Object(pull_up(lot, ride.vehicle, until, catalogue, now));
            let choice = Choice { interaction: ride.interaction, target };
            summonses.push(Summons { sim: Some(sim.id), choice, until });
        }
    }
}

/// A vehicle of this kind at the kerb, until at least the given tick. Sims who go the same way share one.
fn pull_up(lot: &mut Lot, kind: KindId, until: Tick, catalogue: &Catalogue, now: Tick) -> ObjectId {
    let waiting = lot.objects().iter().find(|object| object.kind == kind).map(|object| object.id);
    let id = waiting.unwrap_or_else(|| {
        let (half, size, gate) = (f32::from(catalogue[kind].size[0]) * 0.5, lot.size.as_vec2(), lot.gate().x);
        let on_road = lot.objects().iter().filter(|object| object.position.y > size.y);
        let bounds: Vec<_> = on_road.map(|object| object.bounds(&catalogue[object.kind])).collect();
        let is_clear = |x: &f32| bounds.iter().all(|other| x + half < other.min.x || x - half > other.max.x);
        let mut stops = (0..lot.size.x).flat_map(|step| [gate - step as f32, gate + step as f32]);
        let x = stops.find(|x| is_clear(x) && (0.5..size.x).contains(x)).unwrap_or(gate);
        lot.spawn(kind, Vec2::new(x, size.y + KERB), None, catalogue, now).id
    });
    if let Some(object) = lot.object_mut(id) {
        object.until = object.until.max(Some(until));
    }
    id
}

/// The Sim is away until its working day ends, and is paid for the part of it that it was there.
pub(crate) fn work(state: &mut State, id: SimId, is_new: bool) -> Status {
    let (catalogue, now) = (&state.catalogue.clone(), state.tick);
    let Some(career) = state[id].person.career.map(|career| &catalogue[career]) else {
        return Status::Failure;
    };
    if is_new {
        board(state, id);
        state.sims[id].begin(now, PhaseKind::Idle, until(career.hours.to, now), None);
        needs::set_pace(&mut state.sims[id], &career.decay);
    } else {
        let share = TICKS_PER_MINUTE as f32 / shift(career) as f32;
        career.gives.iter().for_each(|&(motive, amount)| state.sims[id].gain(motive, amount * share));
    }
    let sim = &mut state.sims[id];
    if now < sim.phase.end() {
        sim.wake = now + TICKS_PER_MINUTE;
        return Status::Running;
    }
    let attended = (sim.phase.length as f32 / shift(career) as f32).min(1.0);
    sim.standing.attended = attended;
    needs::set_pace(sim, &Default::default());
    effect::earn(state, id, career.pay as f32 * attended * state.seniority(&state[id]));
    if let Some(ride) = &career.ride {
        pull_up(&mut state.lot, ride.vehicle, now + LINGER, catalogue, now);
    }
    visits::step_onto_lot(state, id, state.lot.gate());
    Status::Success
}

fn board(state: &mut State, id: SimId) {
    items::let_go(state, id);
    state.sims[id].vacate();
    state.sims[id].presence = Presence::Working;
    let Some(choice) = state[id].choice() else { return };
    summons::dismiss(&mut state.summons, id, choice);
    let vehicle = choice.target.object().filter(|&vehicle| !state.is_calling(vehicle));
    if let Some(until) = vehicle.and_then(|id| state.lot.object_mut(id)?.until.as_mut()) {
        *until = state.tick + LINGER;
    }
}
