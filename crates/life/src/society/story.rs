//! The turns of a Sim's story, and the guard that keeps the player's own safe.
//!
//! The guard is here and not in the content, so that no content can get round it.

use crate::catalogue::{Catalogue, Turn};
use crate::sim::{Sim, SimId, Sims};
use crate::town::{Citizen, Love, Town};
use crate::{Age, Cause};

pub(crate) fn are_couple(a: &Sim, b: &Sim, town: &Town) -> bool {
    town[a.citizen].love.is_some_and(|love| love.with == b.citizen)
}

/// Makes two single adults a couple at the player's word. Returns whether they could be.
pub(crate) fn couple(a: &Sim, b: &Sim, married: bool, town: &mut Town) -> bool {
    let could = can_turn(Turn::Couple, a, Some(b), town, true);
    if could {
        town.pair(a.citizen, b.citizen, Love { with: b.citizen, married, players: true });
    }
    could
}

/// At the player's order, or unbidden.
pub(crate) fn can_turn(turn: Turn, sim: &Sim, other: Option<&Sim>, town: &Town, is_ordered: bool) -> bool {
    let own = &town[sim.citizen];
    if let Turn::Quit | Turn::Hire = turn {
        return sim.person.age == Age::Adult
            && own.post.is_some() == (turn == Turn::Quit)
            && (is_ordered || !own.players);
    }
    let Some(other) = other.filter(|other| other.id != sim.id) else { return false };
    if sim.person.age != Age::Adult || other.person.age != Age::Adult {
        return false;
    }
    let (theirs, is_couple) = (&town[other.citizen], are_couple(sim, other, town));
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
pub(crate) fn turn(
    turn: Turn,
    id: SimId,
    other: Option<SimId>,
    sims: &mut Sims,
    town: &mut Town,
    catalogue: &Catalogue,
) {
    let (is_ordered, other) = (sims[id].cause() == Some(Cause::Order), other.map(|other| &sims[other]));
    if !can_turn(turn, &sims[id], other, town, is_ordered) {
        return;
    }
    let (own, other) = (sims[id].citizen, other.unwrap_or(&sims[id]).citizen);
    match turn {
        Turn::Woo => {}
        Turn::Couple | Turn::Marry => {
            town.pair(own, other, Love { with: other, married: turn == Turn::Marry, players: is_ordered });
        }
        Turn::Part => town.part(own),
        Turn::Quit | Turn::Hire => {
            town[own].post = if turn == Turn::Hire { town.opening(Age::Adult, catalogue) } else { None };
            sims[id].standing = Default::default();
        }
    }
    sims[id].person.career = town[own].post.map(|post| post.career);
    // The player's Sims learn whom they are drawn to from the player alone.
    if matches!(turn, Turn::Woo | Turn::Couple | Turn::Marry) && (is_ordered || !town[own].players) {
        let gender = town[other].gender;
        town[own].learn(gender);
    }
}
