//! Going out: the household's trips to other lots, and what those lots want.

use std::sync::Arc;

use akimbo_core::{Error, Result};
use serde::{Deserialize, Serialize};

use super::act::{Ending, Target};
use super::catalogue::{Catalogue, MotiveId, Wish};
use super::layout::Layout;
use super::sim::{Presence, Sim, SimId};
use super::time::{self, TICKS_PER_MINUTE};
use super::town::{CitizenId, HomeId};
use super::world::World;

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
pub struct Wanting {
    /// What it lends.
    pub motive: MotiveId,
    pub wanted: f32,
    pub has: usize,
}

impl World {
    /// Takes everyone who is not at work to another lot. Home waits, unchanged, until they come back.
    pub(super) fn travel(&mut self, to: Venue) -> Result<()> {
        let nowhere = || Error::new("there is no such place to go to", "choose one from the town");
        let is_in = |&id: &CitizenId| !self.is_out(id) && !self.town[id].players;
        let (mut hosts, catalogue) = (Vec::new(), &self.catalogue.clone());
        let lot = match to {
            _ if to == self.venue => {
                return Err(Error::new("the household is there already", "choose another place"));
            }
            Venue::Home => self.home.clone().ok_or_else(nowhere)?,
            Venue::Place(index) => self.town.places.get(index).ok_or_else(nowhere)?.clone(),
            Venue::HomeOf(home) => {
                hosts.extend(self.town.homes().remove(&home).ok_or_else(nowhere)?.into_iter().filter(is_in));
                let mut lot = self.town.house.clone().ok_or_else(nowhere)?;
                lot.name = self.town.address(home, catalogue);
                if hosts.is_empty() {
                    return Err(Error::new(
                        format!("nobody is in at {}", lot.name),
                        "call after working hours",
                    ));
                }
                lot
            }
        };
        let party: Vec<SimId> = self.present().filter(|sim| sim.resident).map(|sim| sim.id).collect();
        for id in self.ids().filter(|&id| self[id].is_here()).collect::<Vec<_>>() {
            self.end(id, Ending::Interrupted);
            self.depart(id, Presence::Elsewhere);
        }
        let mut left = std::mem::replace(&mut self.lot, lot);
        left.clear_road();
        self.home = match (self.venue, to) {
            (_, Venue::Home) => None,
            (Venue::Home, _) => Some(left),
            _ => self.home.take(),
        };
        self.layout = Arc::new(Layout::new(&self.lot, catalogue));
        (self.venue, self.party, self.is_homeward) = (to, None, false);
        self.jobs.clear();
        self.summons.clear();
        for host in hosts {
            let id = self.embody(host);
            self.arrive(id);
            self.go_indoors(id);
        }
        for id in party {
            self.step_onto_lot(id, self.gate());
            self.review_loans(id, catalogue);
        }
        Ok(())
    }

    /// Puts a host by one of the seats.
    fn go_indoors(&mut self, id: SimId) {
        let radius = self[id].person.physique.radius;
        let seats = self
            .lot
            .furniture(&self.catalogue)
            .filter(|(_, kind)| kind.places.iter().any(|place| place.seat.is_some()));
        let points =
            seats.filter_map(|(object, _)| self.layout.footing(object.to_lot(glam::Vec2::Y), radius, 0.5));
        let points: Vec<_> = points
            .filter(|&point| self.present().all(|other| other.position.distance(point) > 0.9))
            .collect();
        self[id].position = self.draw(&points).unwrap_or(self[id].position);
    }

    /// Whether a citizen is at work or school.
    pub(super) fn is_out(&self, id: CitizenId) -> bool {
        self.town[id].post.is_some_and(|post| self.is_working_hour(&self.catalogue[post.career]))
    }

    /// The Sim of a citizen, which is made when it first comes near the player.
    pub(super) fn embody(&mut self, citizen: CitizenId) -> SimId {
        self.town[citizen].sim.unwrap_or_else(|| {
            let (catalogue, id) = (&self.catalogue.clone(), SimId(self.sims.len() as u32));
            let person = self.town.embody(citizen, catalogue);
            self.town[citizen].sim = Some(id);
            self.sims.push(Sim::new(id, citizen, person, catalogue));
            id
        })
    }

    fn wish(&self, motive: MotiveId) -> Option<&Wish> {
        self.catalogue[motive].wish.as_ref().filter(|wish| self.lot.tags.contains(&wish.lot))
    }

    /// The motives of this lot.
    pub fn wishes(&self) -> Vec<Wanting> {
        let wanting = |motive| {
            let wish = self.wish(motive)?;
            let has = self.present().filter(|sim| self.holds(&wish.counts, sim, Target::Own)).count();
            Some(Wanting { motive, wanted: wish.wants.at(time::hour(self.tick)), has })
        };
        self.catalogue.ids().filter_map(wanting).collect()
    }

    /// Every other minute, a lot that is short of people lends its motive to one more. When it wants none, it takes
    /// the motive back.
    pub(super) fn attract(&mut self, catalogue: &Catalogue) {
        if self.is_homeward {
            self.is_homeward = false;
            // It fails only if they are at home already.
            let _ = self.travel(Venue::Home);
        }
        if !self.tick.is_multiple_of(2 * TICKS_PER_MINUTE) {
            return;
        }
        for Wanting { motive, wanted, has } in self.wishes() {
            let Some(wish) = &catalogue[motive].wish else { continue };
            let asked: Vec<SimId> =
                self.present().filter(|sim| sim.asked == Some(motive)).map(|sim| sim.id).collect();
            let coming =
                asked.iter().filter(|&&id| !self.holds(&wish.counts, &self[id], Target::Own)).count();
            if wanted <= 0.0 {
                asked.into_iter().for_each(|id| self[id].asked = None);
            } else if has as f32 + coming as f32 * ON_THE_WAY < wanted
                && coming as f32 <= wanted
                && let Some(id) = self.candidate(motive, wish).map(|citizen| self.embody(citizen))
            {
                self[id].asked = Some(motive);
                if !self[id].is_here() {
                    self.arrive(id);
                }
                self.review_loans(id, catalogue);
            }
        }
    }

    /// One scored draw among the household, and a sample of the town's adults who are free.
    fn candidate(&mut self, motive: MotiveId, wish: &Wish) -> Option<CitizenId> {
        let has_room = self.present().count() < CROWD;
        let mut people: Vec<CitizenId> = (0..SAMPLE).filter_map(|_| self.town.someone()).collect();
        people.retain(|&id| {
            let is_off_screen = self.town[id].sim.is_none_or(|sim| self[sim].presence == Presence::Elsewhere);
            has_room && is_off_screen && self.town[id].age == super::Age::Adult && !self.is_out(id)
        });
        let has_had_it = |sim: &Sim| {
            let mut acts = sim
                .tally
                .acts
                .iter()
                .filter(|(_, record)| sim.visit.is_some_and(|visit| record.last > visit.since));
            acts.any(|(&act, _)| self.catalogue[act].lures.get(motive) > Some(0.0))
        };
        people.extend(
            self.present()
                .filter(|sim| sim.resident && sim.asked.is_none() && !has_had_it(sim))
                .map(|sim| sim.citizen),
        );
        let favour =
            |&id: &CitizenId| self.town[id].traits().filter_map(|own| wish.favours.get(own)).product::<f32>();
        let scores: Vec<f32> = people.iter().map(favour).collect();
        let drawn =
            akimbo_mind::utility::Chooser::among(scores.len(), 0.0).choose(&scores, None, self.roll());
        drawn.map(|index| people[index])
    }
}
