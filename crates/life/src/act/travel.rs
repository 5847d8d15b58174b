//! Going somewhere: get up, walk, come to rest, and sit down.

use akimbo_mind::tree::Status;
use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::settling::{facing_door, open, rise, settle};
use super::{Choice, walk};
use crate::State;
use crate::catalogue::{Destination, Goal};
use crate::layout::RoomId;
use crate::lot::{LotView, tiles};
use crate::place::{Among, Approach, Finder, facing, ring};
use crate::sim::{PhaseKind, Sim, SimId, Sims};
use crate::society::privacy::Retreat;
use crate::time::{TICKS_PER_MINUTE, Tick};
use crate::world::Dice;

pub(super) const TURN_TICKS: Tick = 6;
/// How long a Sim waits for a place that it was told to use, or for a partner.
const PATIENCE: Tick = 20 * TICKS_PER_MINUTE;
/// And for a bathroom.
const LONG_PATIENCE: Tick = 60 * TICKS_PER_MINUTE;

/// How far a `Go` step has come.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Trip {
    #[serde(rename = "berth")]
    pub approach: Approach,
    has_turned: bool,
}

/// One tick of a `Go` step.
pub(super) fn go(state: &mut State, id: SimId, goal: &Goal, is_new: bool) -> Status {
    let Some(act) = &state[id].act else { return Status::Failure };
    let (now, choice, known) = (state.tick, act.choice, act.errand.filter(|_| !is_new));
    if is_new {
        state.sims[id].walk.since = now;
    }
    let partner = state[id].partner().filter(|_| *goal == Goal::Named(Destination::Target));
    let is_refused = known.is_none() && partner.is_some() && !super::engage(state, id);
    let (view, sims, dice) = state.split();
    let mut traveller = Traveller { view, sims, dice, now, id, goal, choice };
    let errand = match known {
        None if !is_refused => traveller.choose().map(|approach| Trip { approach, has_turned: false }),
        _ => known,
    };
    let Some(mut errand) = errand else { return traveller.wait() };
    let status = traveller.pursue(&mut errand, partner);
    if let Some(act) = &mut state.sims[id].act {
        act.errand = (status == Status::Running).then_some(errand);
        act.claim = act.claim.filter(|claim| claim.place != errand.approach.place);
    }
    status
}

fn stand_by(sim: &mut Sim, now: Tick, ticks: Tick) {
    if sim.phase.kind != PhaseKind::Idle {
        sim.stop(now);
    }
    sim.wake = now + ticks;
}

struct Traveller<'a> {
    view: LotView<'a>,
    sims: &'a mut Sims,
    dice: &'a mut Dice,
    now: Tick,
    id: SimId,
    goal: &'a Goal,
    choice: Choice,
}

impl Traveller<'_> {
    /// Where to go, if anywhere is free.
    fn choose(&mut self) -> Option<Approach> {
        let (LotView { lot, layout, .. }, sim) = (self.view, &self.sims[self.id]);
        let (from, mesh) = (sim.position, layout.mesh(sim.person.physique.radius));
        match self.goal {
            Goal::Named(Destination::Aside) => {
                let near = [1.2, 2.2].into_iter().flat_map(|metres| ring(from, metres)).collect();
                self.any_of(near, |sims, point| layout.is_open(from, point) && sims.leave_room_at(point))
            }
            Goal::Named(Destination::Out) => {
                let centres = tiles(IVec2::ZERO, lot.size).map(|tile| tile.as_vec2() + 0.5);
                let is_beyond =
                    |point: &Vec2| layout.room(*point) != layout.room(from) && point.distance(from) < 8.0;
                let ways = centres.filter(is_beyond).filter(|&point| self.sims.leave_room_at(point));
                // The nearest would be in the doorway.
                let is_clear = |way: &Approach| {
                    ring(way.stand, 1.2).all(|around| layout.room(around) != layout.room(from))
                };
                let ways = ways.filter_map(|point| self.view.approach(sim, point));
                ways.min_by(|a, b| is_clear(b).cmp(&is_clear(a)).then(a.metres.total_cmp(&b.metres)))
            }
            Goal::Named(Destination::Outside) => {
                let centres = tiles(IVec2::ZERO, lot.size).map(|tile| tile.as_vec2() + 0.5);
                let outside = centres.filter(|&point| layout.room(point) == RoomId::OUTDOORS);
                let near = outside.filter(|point| point.distance(lot.gate()) < 8.0).collect();
                self.any_of(near, |_, point| ring(point, 1.2).all(|around| mesh.contains(around)))
            }
            _ => self.find(Among::Free),
        }
    }

    fn find(&self, among: Among) -> Option<Approach> {
        let (view, sim) = (self.view, &self.sims[self.id]);
        let finder = Finder { view, sims: self.sims, sim, among };
        match *self.goal {
            Goal::Named(Destination::Target) => {
                let claim = sim.act.as_ref().and_then(|act| act.claim);
                claim.filter(|claim| claim.place.is_some()).or_else(|| finder.target(self.choice))
            }
            Goal::Named(Destination::Street) => {
                view.approach(sim, view.layout.mesh(sim.person.physique.radius).nearest(view.lot.gate())?)
            }
            Goal::Named(Destination::Aside | Destination::Out | Destination::Outside) => None,
            Goal::Find { place, facing, .. } => finder.place(place, facing),
            Goal::Source(tag) => {
                let target = self.choice.target.on(view.lot);
                let own = target.and_then(|target| finder.source(tag, std::slice::from_ref(target)));
                own.or_else(|| finder.source(tag, view.lot.objects()))
            }
        }
    }

    /// One of `points` that serves and can be reached, by chance.
    fn any_of(&mut self, mut points: Vec<Vec2>, serves: impl Fn(&Sims, Vec2) -> bool) -> Option<Approach> {
        let closed: Vec<RoomId> = self.view.closed_rooms(self.sims, self.id).collect();
        points.retain(|&point| !closed.contains(&self.view.layout.room(point)));
        (0..points.len()).find_map(|_| {
            let point = points.swap_remove((self.dice.roll() * points.len() as f32) as usize);
            serves(self.sims, point).then(|| self.view.approach(&self.sims[self.id], point)).flatten()
        })
    }

    /// A place that is only taken is worth waiting for; one that cannot be reached is not.
    fn wait(&mut self) -> Status {
        let patience = match *self.goal {
            Goal::Find { wait, .. } => wait,
            _ if self.view.catalogue[self.choice.interaction].private => LONG_PATIENCE,
            _ => PATIENCE,
        };
        if self.now - self.sims[self.id].walk.since >= patience || self.find(Among::All).is_none() {
            return Status::Failure;
        }
        // Holding on to one place while waiting for another could lock two Sims together.
        if rise(&mut self.sims[self.id], self.view, self.now) == Status::Success {
            stand_by(&mut self.sims[self.id], self.now, TICKS_PER_MINUTE);
        }
        Status::Running
    }

    fn pursue(self, errand: &mut Trip, partner: Option<SimId>) -> Status {
        let Self { view, sims, dice, now, id, choice, .. } = self;
        let Approach { place, focus, stand, facing: toward, .. } = errand.approach;
        let is_partner_late = partner.is_some_and(|other| sims[other].wake != Tick::MAX);
        let is_private = |object: &_| {
            view.catalogue[choice.interaction].private && choice.target.object() == Some(*object)
        };
        let retreat = place.map(|place| place.object).filter(is_private);
        let is_watched = retreat.is_some_and(|object| view.has_company(sims, id, object));
        let sim = &mut sims[id];
        if place.is_some() && sim.place == place {
            sim.focus = focus;
            return open(sim, place.filter(|&place| view.encloses(place)), view, now);
        }
        if (place.is_none() || sim.opened != place) && rise(sim, view, now) == Status::Running {
            return Status::Running;
        }
        if sim.position != stand {
            errand.has_turned = false;
            let has_route = walk::set_out(sim, stand, view, dice, now);
            return if has_route { Status::Running } else { Status::Failure };
        }
        if let Some(object) = retreat.filter(|&object| sim.retreat.is_none_or(|old| old.object != object)) {
            sim.retreat = Some(Retreat::to(object));
        }
        if is_partner_late || (is_watched && now - sim.walk.since < LONG_PATIENCE) {
            stand_by(sim, now, 2);
            return Status::Running;
        }
        if let Some(toward) = facing_door(sim, place, view).or(toward).filter(|_| !errand.has_turned) {
            (errand.has_turned, sim.facing) = (true, toward);
            sim.begin(now, PhaseKind::Turn, TURN_TICKS, None);
            if let Some(other) = partner {
                sims[other].facing = facing(stand - sims[other].position);
            }
            return Status::Running;
        }
        settle(sim, errand.approach, view, now)
    }
}
