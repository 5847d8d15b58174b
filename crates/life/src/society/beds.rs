//! Who sleeps where. Each Sim claims a bed, and only a couple shares one.

use serde::{Deserialize, Serialize};

use super::story::are_couple;
use crate::catalogue::Id;
use crate::lot::Object;
use crate::offer::holds;
use crate::{Age, ObjectId, Sim, SimId, State, Target};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bed {
    pub object: ObjectId,
    /// By the player, so that the Sim does not move out of it unbidden.
    is_chosen: bool,
}

impl Sim {
    /// None while it is on another lot.
    pub fn own_bed(&self) -> Option<ObjectId> {
        self.bed.filter(|_| self.is_here() && self.visit.is_none()).map(|bed| bed.object)
    }
}

impl State {
    /// Those who live on this lot, at work or not.
    fn dwellers(&self) -> impl Iterator<Item = &Sim> {
        let is_home = self.venue == crate::Venue::Home;
        self.sims.about().filter(move |sim| sim.visit.is_none() && sim.resident == is_home)
    }

    /// Those whose bed this is.
    pub fn sleepers(&self, object: ObjectId) -> impl Iterator<Item = &Sim> {
        self.dwellers().filter(move |sim| sim.bed.is_some_and(|bed| bed.object == object))
    }

    fn is_bed(&self, object: &Object) -> bool {
        self.catalogue[object.kind].has(self.catalogue.tuning.beds)
    }

    fn is_double(&self, object: ObjectId) -> bool {
        self.lot.object(object).is_some_and(|bed| self.catalogue[bed.kind].places.len() > 1)
    }
}

/// Whether a Sim may get into a target. Anything but a bed is everyone's.
///
/// Nobody joins one who is not its partner. An owner keeps to its own bed, though an adult can be ordered into a spare
/// one. Only its manners keep a grown guest out of an empty bed.
pub(crate) fn may_use(state: &State, sim: &Sim, target: Target, is_ordered: bool) -> bool {
    let Some(bed) = target.on(&state.lot).filter(|object| state.is_bed(object)) else { return true };
    let is_stranger = |other: &Sim| other.id != sim.id && !are_couple(sim, other, &state.town);
    let is_taken = |other: &Sim| is_stranger(other) && other.choice().is_some_and(|it| it.target == target);
    let is_in = |other: &Sim| is_stranger(other) && other.place.is_some_and(|place| place.object == bed.id);
    let is_adult = sim.person.age == Age::Adult;
    !state.present().any(|other| is_taken(other) || is_in(other))
        && match sim.own_bed() {
            _ if sim.visit.is_some() => {
                is_adult && state.sleepers(bed.id).all(|owner| owner.person.age == Age::Adult)
            }
            Some(own) if own == bed.id => true,
            Some(_) if !(is_ordered && is_adult) => false,
            _ => !state.sleepers(bed.id).any(is_stranger),
        }
}

/// At the player's word. Whoever slept there, but for the Sim's partner, must find another.
pub(crate) fn claim(state: &mut State, id: SimId, object: ObjectId) {
    let stays = |other: &Sim| state.is_double(object) && are_couple(&state[id], other, &state.town);
    let ousted: Vec<SimId> =
        state.sleepers(object).filter(|other| !stays(other)).map(|other| other.id).collect();
    ousted.into_iter().for_each(|other| state.sims[other].bed = None);
    state.sims[id].bed = Some(Bed { object, is_chosen: true });
}

/// Takes away the beds that are gone or that two should no longer share, and gives out the free ones.
pub(crate) fn share_out(state: &mut State) {
    let dwellers: Vec<SimId> = state.dwellers().map(|sim| sim.id).collect();
    for &id in dwellers.iter().rev() {
        let Some(Bed { object, .. }) = state[id].bed else { continue };
        let is_there = state.lot.object(object).is_some_and(|bed| state.is_bed(bed));
        if !is_there
            || state
                .sleepers(object)
                .any(|other| other.id != id && !are_couple(&state[id], other, &state.town))
        {
            state.sims[id].bed = None;
        }
    }
    for &id in &dwellers {
        let partner = dwellers.iter().find(|&&other| are_couple(&state[id], &state[other], &state.town));
        partner.into_iter().for_each(|&partner| join(state, id, partner));
    }
    while let Some((id, object)) = keenest(state, &dwellers) {
        state.sims[id].bed = Some(Bed { object, is_chosen: false });
    }
}

fn free_beds(state: &State) -> impl Iterator<Item = ObjectId> {
    let beds = state.lot.objects().iter().filter(|object| state.is_bed(object)).map(|bed| bed.id);
    beds.filter(|&bed| state.sleepers(bed).next().is_none())
}

/// Moves a Sim in with its partner, or both into a free double bed.
fn join(state: &mut State, id: SimId, partner: SimId) {
    let [own, theirs] = [id, partner].map(|id| state[id].bed);
    let is_together = own.zip(theirs).is_some_and(|(own, theirs)| own.object == theirs.object);
    if is_together || own.is_some_and(|bed| bed.is_chosen) {
        return;
    }
    let shared = theirs.map(|bed| bed.object).filter(|&bed| state.is_double(bed));
    let can_move =
        !theirs.is_some_and(|bed| bed.is_chosen) && !own.is_some_and(|bed| state.is_double(bed.object));
    if let Some(object) = shared.or_else(|| free_beds(state).find(|&bed| can_move && state.is_double(bed))) {
        state.sims[id].bed = Some(Bed { object, is_chosen: false });
        if shared.is_none() {
            state.sims[partner].bed = state[id].bed;
        }
    }
}

/// Of those without a bed, the one whom a free bed suits best, and that bed.
fn keenest(state: &State, dwellers: &[SimId]) -> Option<(SimId, ObjectId)> {
    let bedless = dwellers.iter().filter(|&&id| state[id].bed.is_none());
    let pairs = bedless.flat_map(|&id| free_beds(state).map(move |bed| (id, bed)));
    // A child is served first, and a double bed is left for a couple if that can be.
    let rank = |(id, bed): (SimId, ObjectId)| {
        let nearness = -state.lot.object(bed).map_or(0.0, |bed| bed.position.distance(state[id].position));
        (
            (state[id].person.age == Age::Child, !state.is_double(bed)),
            appeal(state, &state[id], bed) + nearness / 100.0,
        )
    };
    pairs
        .map(|pair| (rank(pair), pair))
        .max_by(|(a, _), (b, _)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)))
        .map(|best| best.1)
}

/// All that the pastimes in a bed's room promise a Sim.
fn appeal(state: &State, sim: &Sim, bed: ObjectId) -> f32 {
    let (catalogue, room_of) = (&*state.catalogue, |object: &Object| state.layout.room(object.position));
    let room = state.lot.object(bed).map(room_of);
    let near = state.lot.furniture(catalogue).filter(|(object, _)| Some(room_of(object)) == room);
    let offers = near
        .flat_map(|(object, kind)| kind.interactions.iter().map(move |&id| (id, Target::Object(object.id))));
    let open = offers.filter(|&(id, target)| {
        catalogue.adverts.is_pastime[id.index()] && holds(state, &catalogue[id].when, sim, target)
    });
    let promises = open.flat_map(|(id, _)| catalogue[id].promises(1.0));
    promises.filter(|&(motive, _)| sim.level(motive).is_some()).map(|(_, amount)| amount).sum()
}
