//! Summonses: a ringing phone, a waiting bus or a rude guest, which override every score.

use serde::{Deserialize, Serialize};

use super::{Cause, Choice, Target};
use crate::sim::{Sim, SimId, Sims};
use crate::time::{self, TICKS_PER_HOUR, TICKS_PER_MINUTE, Tick};
use crate::world::Dice;
use crate::{Catalogue, Lot, ObjectId, State, offer};

/// The minutes between the moments at which a phone may ring or a neighbour call.
pub(crate) const CHANCE_EVERY: Tick = 10 * TICKS_PER_MINUTE;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Summons {
    /// Without one, it falls to the nearest of those who live here and is awake.
    pub sim: Option<SimId>,
    pub choice: Choice,
    pub until: Tick,
}

pub(crate) fn is_calling(summonses: &[Summons], object: ObjectId) -> bool {
    summonses.iter().any(|summons| summons.choice.target == Target::Object(object))
}

/// Whether something with this chance in an hour happens now. Ask once every [`CHANCE_EVERY`].
pub(crate) fn happens(per_hour: f32, dice: &mut Dice) -> bool {
    dice.roll() < per_hour * CHANCE_EVERY as f32 / TICKS_PER_HOUR as f32
}

pub(crate) fn ring(
    sims: &Sims,
    lot: &Lot,
    summonses: &mut Vec<Summons>,
    dice: &mut Dice,
    catalogue: &Catalogue,
    now: Tick,
) {
    if !now.is_multiple_of(CHANCE_EVERY) {
        return;
    }
    for object in lot.objects() {
        let Some(rings) = &catalogue[object.kind].rings else { continue };
        let is_silent =
            !is_calling(summonses, object.id) && !sims.present().any(|sim| sim.is_using(object.id));
        if rings.hours.contains(time::hour(now)) && is_silent && happens(rings.per_hour, dice) {
            let choice = Choice { interaction: rings.interaction, target: Target::Object(object.id) };
            summonses.push(Summons { sim: None, choice, until: now + rings.minutes.0 });
        }
    }
}

/// Sets someone to each summons that nobody is answering yet.
pub(crate) fn assign(state: &mut State) {
    state.summons.retain(|summons| summons.until > state.tick);
    for summons in state.summons.clone() {
        if let Some(id) = responder(state, summons) {
            super::start(state, id, summons.choice, Cause::Summons, None);
        }
    }
}

fn responder(state: &State, summons: Summons) -> Option<SimId> {
    let meant = || state.present().filter(|sim| summons.sim.map_or(sim.visit.is_none(), |id| id == sim.id));
    if meant().any(|sim| sim.cause() == Some(Cause::Summons) && sim.choice() == Some(summons.choice)) {
        return None;
    }
    let metres =
        |sim: &Sim| summons.choice.target.position(state).map_or(0.0, |at| at.distance(sim.position));
    let free = meant().filter(|sim| can_summon(state, sim, summons));
    free.min_by(|a, b| metres(a).total_cmp(&metres(b))).map(|sim| sim.id)
}

fn can_summon(state: &State, sim: &Sim, summons: Summons) -> bool {
    let leader = state.leader(sim);
    // What is meant for anyone does not fetch a Sim out of bed, the bath or a meal.
    !matches!(leader.cause(), Some(Cause::Summons | Cause::Neglect))
        && (summons.sim.is_some() || !sim.is_serving_its_body(&state.catalogue))
        && offer::allows(state, sim, summons.choice).is_ok()
}

/// A phone stops ringing when it is picked up.
pub(super) fn answer(summonses: &mut Vec<Summons>, sim: &Sim, choice: Choice) {
    if choice.target.object().is_some() && sim.focus == choice.target.object() {
        summonses.retain(|summons| summons.choice != choice || summons.sim.is_some());
    }
}

pub(crate) fn dismiss(summonses: &mut Vec<Summons>, id: SimId, choice: Choice) {
    summonses.retain(|summons| summons.choice != choice || summons.sim.is_some_and(|meant| meant != id));
}
