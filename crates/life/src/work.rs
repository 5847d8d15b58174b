//! Work and school: the ride that comes, the hours away, and the pay.

use akimbo_mind::tree::Status;
use glam::Vec2;

use super::act::{Choice, Target};
use super::catalogue::{Career, Catalogue, KindId};
use super::lot::ObjectId;
use super::sim::{PhaseKind, Presence, Sim, SimId};
use super::summons::Summons;
use super::time::{self, TICKS_PER_DAY, TICKS_PER_MINUTE, Tick};
use super::world::World;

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

impl World {
    pub(super) fn is_on_the_clock(&self, sim: &Sim) -> bool {
        sim.person.career.is_some_and(|career| self.is_working_hour(&self.catalogue[career]))
    }

    pub(super) fn is_working_hour(&self, career: &Career) -> bool {
        let began = self.tick.saturating_sub(TICKS_PER_DAY - until(career.hours.from, self.tick + 1) - 1);
        career.hours.contains(time::hour(self.tick)) && career.days.contains(&time::weekday(began))
    }

    pub(super) fn send_rides(&mut self, catalogue: &Catalogue) {
        let now = self.tick;
        for id in self.ids() {
            let Some(career) = self[id].person.career.map(|career| &catalogue[career]) else { continue };
            let Some(ride) = career.ride.as_ref().filter(|_| self[id].resident && self[id].is_here()) else {
                continue;
            };
            let early = until(career.hours.from, now);
            if early / TICKS_PER_MINUTE == ride.early.0 / TICKS_PER_MINUTE
                && career.days.contains(&time::weekday(now + early))
            {
                let until = now + 2 * ride.early.0.max(LINGER);
                let target = Target::Object(self.pull_up(ride.vehicle, until));
                self.summons.push(Summons {
                    sim: Some(id),
                    choice: Choice { interaction: ride.interaction, target },
                    until,
                });
            }
        }
    }

    /// A vehicle of this kind at the kerb, until at least the given tick. Sims who go the same way share one.
    fn pull_up(&mut self, kind: KindId, until: Tick) -> ObjectId {
        let waiting = self.lot.objects().iter().find(|object| object.kind == kind).map(|object| object.id);
        let id = waiting.unwrap_or_else(|| {
            let half = f32::from(self.catalogue[kind].size[0]) * 0.5;
            let on_road =
                self.lot.objects().iter().filter(|object| object.position.y > self.lot.size.y as f32);
            let bounds: Vec<_> = on_road.map(|object| object.bounds(&self.catalogue[object.kind])).collect();
            let is_clear =
                |x: &f32| bounds.iter().all(|other| x + half < other.min.x || x - half > other.max.x);
            let gate = self.gate().x;
            let mut stops = (0..self.lot.size.x).flat_map(|step| [gate - step as f32, gate + step as f32]);
            let x = stops.find(|x| is_clear(x) && (0.5..self.lot.size.x as f32).contains(x)).unwrap_or(gate);
            self.spawn(kind, Vec2::new(x, self.lot.size.y as f32 + KERB), None).id
        });
        if let Some(object) = self.lot.object_mut(id) {
            object.until = object.until.max(Some(until));
        }
        id
    }

    /// The Sim is away until its working day ends, and is paid for the part of it that it was there.
    pub(super) fn work(&mut self, id: SimId, is_new: bool, catalogue: &Catalogue) -> Status {
        let Some(career) = self[id].person.career.map(|career| &catalogue[career]) else {
            return Status::Failure;
        };
        let now = self.tick;
        if is_new {
            self.board(id);
            self.begin(id, PhaseKind::Idle, until(career.hours.to, now), None);
            self.set_pace(id, &career.decay);
        } else {
            let share = TICKS_PER_MINUTE as f32 / shift(career) as f32;
            career.gives.iter().for_each(|&(motive, amount)| self[id].gain(motive, amount * share));
        }
        if now < self[id].phase.end() {
            self[id].wake = now + TICKS_PER_MINUTE;
            return Status::Running;
        }
        let attended = (self[id].phase.length as f32 / shift(career) as f32).min(1.0);
        let earned = self.earn(id, career.pay as f32 * attended);
        if earned > 0 {
            self.report(Some(id), format!("{} brought home §{earned}", self[id].name()));
        }
        if let Some(ride) = &career.ride {
            self.pull_up(ride.vehicle, now + LINGER);
        }
        self.set_pace(id, &Default::default());
        self.step_onto_lot(id, self.gate());
        Status::Success
    }

    fn board(&mut self, id: SimId) {
        let (now, choice) = (self.tick, self[id].act.as_ref().map(|act| act.choice));
        self.let_go(id);
        self.vacate(id);
        self[id].presence = Presence::Working;
        choice.into_iter().for_each(|choice| self.dismiss(id, choice));
        let vehicle =
            choice.and_then(|choice| choice.target.object()).filter(|&vehicle| !self.is_calling(vehicle));
        if let Some(object) =
            vehicle.and_then(|id| self.lot.object_mut(id)).filter(|object| object.until.is_some())
        {
            object.until = Some(now + LINGER);
        }
    }
}
