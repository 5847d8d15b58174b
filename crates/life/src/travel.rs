//! Going somewhere: get up, walk, come to rest, and sit down.

use akimbo_mind::tree::Status;
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::act::{Choice, Target};
use super::catalogue::{Destination, Goal, Posture};
use super::layout::RoomId;
use super::lot::tiles;
use super::person::Physique;
use super::place::{Among, Berth, facing, ring};
use super::sim::{PhaseKind, Sim, SimId};
use super::time::{TICKS_PER_MINUTE, Tick};
use super::world::World;

const TURN_TICKS: Tick = 6;
/// How long a Sim waits for a place that it was told to use, or for a partner.
const PATIENCE: Tick = 20 * TICKS_PER_MINUTE;

/// How far a `Go` step has come.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Errand {
    pub berth: Berth,
    has_turned: bool,
}

/// Of getting into a seat, or out.
fn ticks(posture: Posture) -> Tick {
    match posture {
        Posture::Stand => 10,
        Posture::Sit => 28,
        Posture::Lie => 60,
    }
}

impl World {
    pub(super) fn go(&mut self, id: SimId, goal: &Goal, is_new: bool) -> Status {
        let now = self.tick;
        let Some(act) = &self[id].act else { return Status::Failure };
        let (choice, known) = (act.choice, act.errand.filter(|_| !is_new));
        if is_new {
            self[id].walk.since = now;
        }
        let mut found = || Some(Errand { berth: self.locate_goal(id, goal, choice)?, has_turned: false });
        let Some(mut errand) = known.or_else(&mut found) else { return self.wait_for(id, goal, choice) };
        let status = self.pursue(
            id,
            &mut errand,
            choice.target.sim().filter(|_| *goal == Goal::Named(Destination::Target)),
        );
        if let Some(act) = &mut self[id].act {
            act.errand = (status == Status::Running).then_some(errand);
            act.claim = act.claim.filter(|claim| claim.place != errand.berth.place);
        }
        status
    }

    fn locate_goal(&mut self, id: SimId, goal: &Goal, choice: Choice) -> Option<Berth> {
        match *goal {
            Goal::Named(Destination::Target) if choice.target.sim().is_some() && !self.engage(id) => None,
            Goal::Named(Destination::Aside) => {
                let from = self[id].position;
                self.any_of(
                    id,
                    [1.2, 2.2].into_iter().flat_map(|metres| ring(from, metres)).collect(),
                    |world, point| {
                        world.layout.is_open(from, point)
                            && world.present().all(|other| other.position.distance(point) > 0.9)
                    },
                )
            }
            Goal::Named(Destination::Outside) => {
                let centres = tiles(glam::IVec2::ZERO, self.lot.size).map(|tile| tile.as_vec2() + 0.5);
                let mut outside: Vec<_> =
                    centres.filter(|&point| self.layout.room(point) == RoomId::OUTDOORS).collect();
                let gate = self.gate();
                outside.retain(|point| point.distance(gate) < 8.0);
                self.any_of(id, outside, |world, point| {
                    ring(point, 1.2).all(|around| world.is_clear(id, around))
                })
            }
            _ => self.berth(&self[id], goal, choice, Among::Free),
        }
    }

    fn berth(&self, sim: &Sim, goal: &Goal, choice: Choice, among: Among) -> Option<Berth> {
        let claim = sim.act.as_ref().and_then(|act| act.claim);
        match *goal {
            Goal::Named(Destination::Target) => {
                claim.filter(|claim| claim.place.is_some()).or_else(|| self.approach(sim, choice, among))
            }
            Goal::Named(Destination::Street) => {
                self.berth_at(sim, self.layout.mesh(sim.person.physique.radius).nearest(self.gate())?)
            }
            Goal::Named(Destination::Aside | Destination::Outside) => None,
            Goal::Find { place, facing, .. } => self.find_place(sim, place, facing, among),
            Goal::Source(tag) => {
                let target = choice.target.object().and_then(|object| self.lot.object(object));
                let own =
                    target.and_then(|target| self.find_source(sim, tag, std::slice::from_ref(target), among));
                own.or_else(|| self.find_source(sim, tag, self.lot.objects(), among))
            }
        }
    }

    /// Where the Sim would go to be at the target of a choice.
    pub(super) fn approach(&self, sim: &Sim, choice: Choice, among: Among) -> Option<Berth> {
        let (interaction, radius) = (&self.catalogue[choice.interaction], sim.person.physique.radius);
        match choice.target {
            Target::Own => {
                Some(Berth { place: None, focus: None, stand: sim.position, facing: None, metres: 0.0 })
            }
            Target::Object(object) => self.berth_for(sim, interaction, self.lot.object(object)?, among),
            Target::Spot(point) => self.berth_at(sim, self.layout.footing(point, radius, 0.6)?),
            Target::Sim(other) => {
                let other = Some(&self[other]).filter(|other| other.is_here())?;
                let girth =
                    (radius + other.person.physique.radius - 2.0 * Physique::default().radius).max(0.0);
                let apart = interaction.apart + girth * 0.7;
                let stand = self.reach(sim, other.position, &[apart, apart * 0.85, apart * 1.15])?;
                Some(Berth { facing: Some(facing(other.position - stand)), ..self.berth_at(sim, stand)? })
            }
        }
    }

    /// Where people come onto the lot: the middle of the roadside.
    pub fn gate(&self) -> Vec2 {
        Vec2::new((self.lot.size.x / 2) as f32 + 0.5, self.lot.size.y as f32 - 0.5)
    }

    fn is_clear(&self, id: SimId, point: Vec2) -> bool {
        self.layout.mesh(self[id].person.physique.radius).contains(point)
    }

    /// One of `points` that serves and can be reached, by chance.
    fn any_of(
        &mut self,
        id: SimId,
        mut points: Vec<Vec2>,
        serves: impl Fn(&Self, Vec2) -> bool,
    ) -> Option<Berth> {
        while !points.is_empty() {
            let point = points.swap_remove((self.roll() * points.len() as f32) as usize);
            if let Some(berth) = serves(self, point).then(|| self.berth_at(&self[id], point)).flatten() {
                return Some(berth);
            }
        }
        None
    }

    /// A place that is only taken is worth waiting for; one that cannot be reached is not.
    fn wait_for(&mut self, id: SimId, goal: &Goal, choice: Choice) -> Status {
        let patience = if let Goal::Find { wait, .. } = *goal { wait } else { PATIENCE };
        if self.tick - self[id].walk.since >= patience
            || self.berth(&self[id], goal, choice, Among::All).is_none()
        {
            return Status::Failure;
        }
        // Holding on to one place while waiting for another could lock two Sims together.
        if self.rise(id) == Status::Success {
            self.stand_by(id, TICKS_PER_MINUTE);
        }
        Status::Running
    }

    fn stand_by(&mut self, id: SimId, ticks: Tick) {
        if self[id].phase.kind != PhaseKind::Idle {
            self.begin(id, PhaseKind::Idle, 0, None);
        }
        self[id].wake = self.tick + ticks;
    }

    fn pursue(&mut self, id: SimId, errand: &mut Errand, partner: Option<SimId>) -> Status {
        let Berth { place, focus, stand, facing: toward, .. } = errand.berth;
        if place.is_some() && self[id].place == place {
            self[id].focus = focus;
            return Status::Success;
        }
        if self.rise(id) == Status::Running {
            return Status::Running;
        }
        if self[id].position != stand {
            errand.has_turned = false;
            return if self.set_out(id, stand) { Status::Running } else { Status::Failure };
        }
        if partner.is_some_and(|other| self[other].place.is_some()) {
            self.stand_by(id, 2);
            return Status::Running;
        }
        if let Some(toward) = toward.filter(|_| !errand.has_turned) {
            (errand.has_turned, self[id].facing) = (true, toward);
            self.begin(id, PhaseKind::Turn, TURN_TICKS, None);
            if let Some(other) = partner {
                self[other].facing = facing(stand - self[other].position);
            }
            return Status::Running;
        }
        (self[id].place, self[id].focus) = (place, focus);
        match place.and_then(|place| self.spot(place)).filter(|spot| spot.seat.is_some()) {
            Some(spot) => {
                self.begin(id, PhaseKind::Enter, ticks(spot.posture), None);
                Status::Running
            }
            None => Status::Success,
        }
    }

    /// Leaves the place that the Sim is in, if any.
    pub(super) fn rise(&mut self, id: SimId) -> Status {
        match self[id].place.and_then(|place| self.spot(place)).filter(|spot| spot.seat.is_some()) {
            Some(spot) => {
                self.begin(id, PhaseKind::Exit, ticks(spot.posture), None);
                Status::Running
            }
            None => {
                self.vacate(id);
                Status::Success
            }
        }
    }

    pub(super) fn vacate(&mut self, id: SimId) {
        (self[id].place, self[id].focus) = (None, None);
    }
}
