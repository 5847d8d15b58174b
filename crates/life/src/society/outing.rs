//! Going out: the household's trips to other lots, and what those lots want.

use std::sync::Arc;

use akimbo_core::{Error, Result};
use akimbo_mind::utility::Chooser;
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{visits, work};
use crate::act::{self, Ending};
use crate::catalogue::{Catalogue, MotiveId, Wish};
use crate::layout::Layout;
use crate::lot::LotView;
use crate::offer::holds;
use crate::sim::{Presence, Sim, SimId, Sims, needs};
use crate::time::{self, TICKS_PER_MINUTE};
use crate::town::{CitizenId, HomeId, Town};
use crate::world::Dice;
use crate::{Age, State, Target};

/// How many of the town a lot considers each time that it wants someone.
const SAMPLE: usize = 16;
/// What someone who is on the way counts for, against one who is there.
const ON_THE_WAY: f32 = 0.4;
/// The most Sims that a lot calls onto itself.
const CROWD: usize = 24;

/// Where the household is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Venue {
    #[default]
    Home,
    /// One of the town's places.
    Place(usize),
    HomeOf(HomeId),
}

/// How one of the lot's motives stands.
#[derive(Clone, Copy, Debug)]
pub struct Demand {
    /// What it lends.
    pub motive: MotiveId,
    pub wanted: f32,
    pub has: usize,
}

/// Takes everyone who is not at work to another lot. Home waits, unchanged, until they come back.
pub(crate) fn travel(state: &mut State, to: Venue) -> Result<()> {
    let nowhere = || Error::new("there is no such place to go to", "choose one from the town");
    let is_in = |&id: &CitizenId| !work::is_out(state, id) && !state.town[id].players;
    let mut hosts = Vec::new();
    let lot = match to {
        _ if to == state.venue => {
            return Err(Error::new("the household is there already", "choose another place"));
        }
        Venue::Home => state.home.clone().ok_or_else(nowhere)?,
        Venue::Place(index) => state.town.places.get(index).ok_or_else(nowhere)?.clone(),
        Venue::HomeOf(home) => {
            hosts.extend(state.town.homes().remove(&home).ok_or_else(nowhere)?.into_iter().filter(is_in));
            let mut lot = state.town.house.clone().ok_or_else(nowhere)?;
            lot.name = state.town.address(home, &state.catalogue);
            if hosts.is_empty() {
                return Err(Error::new(format!("nobody is in at {}", lot.name), "call after working hours"));
            }
            lot
        }
    };
    let party = state.sims.select(|sim| sim.resident);
    for id in state.sims.select(|_| true) {
        act::end(state, id, Ending::Interrupted);
        visits::depart(state, id, Presence::Elsewhere);
    }
    let mut left = std::mem::replace(&mut state.lot, lot);
    left.clear_road();
    state.home = match (state.venue, to) {
        (_, Venue::Home) => None,
        (Venue::Home, _) => Some(left),
        _ => state.home.take(),
    };
    state.layout = Arc::new(Layout::new(&state.lot, &state.catalogue));
    (state.venue, state.party, state.is_homeward) = (to, None, false);
    state.jobs.clear();
    state.summons.clear();
    state.edits = Default::default();
    for host in hosts {
        let id = sim_of(host, &mut state.sims, &mut state.town, &state.catalogue);
        state.sims[id].bed = None;
        visits::arrive(state, id);
        let (view, sims, dice) = state.split();
        go_indoors(sims, id, view, dice);
    }
    take_on_staff(state);
    for id in party {
        visits::step_onto_lot(state, id, state.lot.gate());
        needs::review_loans(state, id);
    }
    Ok(())
}

/// Those who work on a lot are there before the household is.
fn take_on_staff(state: &mut State) {
    let catalogue = &state.catalogue.clone();
    for Demand { motive, wanted, .. } in state.wishes() {
        let Some(wish) = catalogue[motive].wish.as_ref().filter(|wish| wish.staff) else { continue };
        for _ in 0..(wanted as usize).min(CROWD) {
            let Some(id) = ask(state, motive, wish) else { continue };
            let (view, sims, dice) = state.split();
            go_indoors(sims, id, view, dice);
        }
    }
}

/// Lends a lot's motive to one more Sim, who comes if it is not there.
fn ask(state: &mut State, motive: MotiveId, wish: &Wish) -> Option<SimId> {
    let citizen = candidate(state, motive, wish)?;
    let id = sim_of(citizen, &mut state.sims, &mut state.town, &state.catalogue);
    state.sims[id].asked = Some(motive);
    if !state[id].is_here() {
        visits::arrive(state, id);
    }
    needs::review_loans(state, id);
    Some(id)
}

/// If one of the household has called it a day.
pub(crate) fn go_home(state: &mut State) {
    if std::mem::take(&mut state.is_homeward) {
        // It fails only if they are at home already.
        let _ = travel(state, Venue::Home);
    }
}

/// Puts a Sim by one of the seats.
fn go_indoors(sims: &mut Sims, id: SimId, LotView { catalogue, lot, layout }: LotView, dice: &mut Dice) {
    let radius = sims[id].person.physique.radius;
    let seats =
        lot.furniture(catalogue).filter(|(_, kind)| kind.places.iter().any(|place| place.seat.is_some()));
    let points = seats.filter_map(|(object, _)| layout.footing(object.to_lot(Vec2::Y), radius, 0.5));
    let points: Vec<_> = points.filter(|&point| sims.leave_room_at(point)).collect();
    sims[id].position = dice.draw(&points).unwrap_or(sims[id].position);
}

/// The Sim of a citizen, which is made when it first comes near the player.
fn sim_of(citizen: CitizenId, sims: &mut Sims, town: &mut Town, catalogue: &Catalogue) -> SimId {
    let id =
        town[citizen].sim.unwrap_or_else(|| sims.add(citizen, town.person(citizen, catalogue), catalogue));
    *town[citizen].sim.insert(id)
}

impl State {
    /// The motives of this lot.
    pub fn wishes(&self) -> Vec<Demand> {
        let demand = |motive: MotiveId| {
            let wish =
                self.catalogue[motive].wish.as_ref().filter(|wish| self.lot.tags.contains(&wish.lot))?;
            let has = self.present().filter(|sim| holds(self, &wish.counts, sim, Target::Own)).count();
            Some(Demand { motive, wanted: wish.wants.at(time::hour(self.tick)), has })
        };
        self.catalogue.ids().filter_map(demand).collect()
    }
}

/// Every other minute, a lot that is short of people lends its motive to one more. When it wants none, it takes
/// the motive back.
pub(crate) fn attract(state: &mut State) {
    if !state.tick.is_multiple_of(2 * TICKS_PER_MINUTE) {
        return;
    }
    let catalogue = &state.catalogue.clone();
    for Demand { motive, wanted, has } in state.wishes() {
        let Some(wish) = &catalogue[motive].wish else { continue };
        let asked = state.sims.select(|sim| sim.asked == Some(motive));
        let coming = asked.iter().filter(|&&id| !holds(state, &wish.counts, &state[id], Target::Own)).count();
        if wanted <= 0.0 {
            asked.into_iter().for_each(|id| state.sims[id].asked = None);
        } else if has as f32 + coming as f32 * ON_THE_WAY < wanted && coming as f32 <= wanted {
            ask(state, motive, wish);
        }
    }
}

/// One scored draw among the household, and a sample of the town's adults who are free.
fn candidate(state: &mut State, motive: MotiveId, wish: &Wish) -> Option<CitizenId> {
    let has_room = state.present().count() < CROWD;
    let mut people: Vec<CitizenId> = (0..SAMPLE).filter_map(|_| state.town.someone()).collect();
    people.retain(|&id| {
        let is_off_screen = state.town[id].sim.is_none_or(|sim| state[sim].presence == Presence::Elsewhere);
        has_room && is_off_screen && state.town[id].age == Age::Adult && !work::is_out(state, id)
    });
    let has_had_it = |sim: &Sim| {
        sim.tally.acts.iter().any(|(&act, record)| {
            sim.visit.is_some_and(|visit| record.last > visit.since)
                && state.catalogue[act].lures.get(motive) > Some(0.0)
        })
    };
    let household =
        state.present().filter(|sim| !wish.staff && sim.resident && sim.asked.is_none() && !has_had_it(sim));
    people.extend(household.map(|sim| sim.citizen));
    let favour = |&id: &CitizenId| state.town[id].traits().filter_map(|own| wish.favours.get(own)).product();
    let scores: Vec<f32> = people.iter().map(favour).collect();
    Chooser::among(scores.len(), 0.0).choose(&scores, None, state.random.roll()).map(|index| people[index])
}
