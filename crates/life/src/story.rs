//! The turns of a Sim's story, and the guard that keeps the player's own safe.
//!
//! The guard is here and not in the content, so that no content can get round it.

use super::act::{Cause, Target};
use super::catalogue::{Interaction, Turn};
use super::person::Age;
use super::sim::{Sim, SimId};
use super::town::{Citizen, Love};
use super::world::World;

impl World {
    pub fn citizen(&self, sim: &Sim) -> &Citizen {
        &self.town[sim.citizen]
    }

    pub fn are_couple(&self, a: SimId, b: SimId) -> bool {
        self.citizen(&self[a]).love.is_some_and(|love| love.with == self[b].citizen)
    }

    /// Makes two single adults a couple at the player's word. Returns whether they could be.
    pub fn couple(&mut self, a: SimId, b: SimId, married: bool) -> bool {
        let could = self.can_turn(Turn::Couple, &self[a], Target::Sim(b), true);
        if could {
            let (a, b) = (self[a].citizen, self[b].citizen);
            self.town.pair(a, b, Love { with: b, married, players: true });
        }
        could
    }

    /// Whether every turn that an interaction holds could be taken, at the player's order or unbidden.
    pub(super) fn can_take_turns(
        &self,
        interaction: &Interaction,
        sim: &Sim,
        target: Target,
        is_ordered: bool,
    ) -> bool {
        interaction.turns.iter().all(|&turn| self.can_turn(turn, sim, target, is_ordered))
    }

    fn can_turn(&self, turn: Turn, sim: &Sim, target: Target, is_ordered: bool) -> bool {
        let own = self.citizen(sim);
        if let Turn::Quit | Turn::Hire = turn {
            return sim.person.age == Age::Adult
                && own.post.is_some() == (turn == Turn::Quit)
                && (is_ordered || !own.players);
        }
        let Some(other) = target.sim().filter(|&other| other != sim.id).map(|other| &self[other]) else {
            return false;
        };
        if sim.person.age != Age::Adult || other.person.age != Age::Adult {
            return false;
        }
        let (theirs, is_couple) = (self.citizen(other), self.are_couple(sim.id, other.id));
        let is_players = |citizen: &Citizen| citizen.players || citizen.love.is_some_and(|love| love.players);
        let is_open = is_ordered || !(is_players(own) || is_players(theirs));
        let is_willing = is_ordered || (own.could_love(theirs.gender) && theirs.could_love(own.gender));
        let are_single = own.love.is_none() && theirs.love.is_none();
        match turn {
            Turn::Woo => is_couple || is_ordered || (is_open && is_willing && are_single),
            Turn::Couple => is_open && is_willing && are_single,
            Turn::Marry => is_open && is_couple && own.love.is_some_and(|love| !love.married),
            Turn::Part => is_open && is_couple,
            Turn::Quit | Turn::Hire => false,
        }
    }

    /// Takes a turn, unless the guard forbids it.
    pub(super) fn turn(&mut self, turn: Turn, id: SimId, target: Target) {
        let is_ordered = self[id].act.as_ref().is_some_and(|act| act.cause == Cause::Order);
        if !self.can_turn(turn, &self[id], target, is_ordered) {
            return;
        }
        let (catalogue, own) = (&self.catalogue.clone(), self[id].citizen);
        let other = target.sim().map_or(own, |other| self[other].citizen);
        match turn {
            Turn::Woo => {}
            Turn::Couple | Turn::Marry => {
                self.town.pair(
                    own,
                    other,
                    Love { with: other, married: turn == Turn::Marry, players: is_ordered },
                );
            }
            Turn::Part => self.town.part(own),
            Turn::Quit => self.town[own].post = None,
            Turn::Hire => self.town[own].post = self.town.opening(Age::Adult, catalogue),
        }
        self[id].person.career = self.town[own].post.map(|post| post.career);
        // The player's Sims learn whom they are drawn to from the player alone.
        if matches!(turn, Turn::Woo | Turn::Couple | Turn::Marry) && (is_ordered || !self.town[own].players) {
            let gender = self.town[other].gender;
            self.town[own].learn(gender);
        }
    }
}
