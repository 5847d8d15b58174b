//! Carrying out the effects that content writes.

use super::summons::Summons;
use super::{Choice, Target};
use crate::catalogue::{Catalogue, Counted, Departure, Effect, Effects, Removed};
use crate::lot::build;
use crate::sim::{FULL, Presence, Sim, SimId, feelings};
use crate::society::{story, visits};
use crate::time::TICKS_PER_HOUR;
use crate::world::report;
use crate::{State, offer};

pub(crate) fn apply(state: &mut State, effects: &Effects, id: SimId, target: Target) {
    effects.iter().for_each(|effect| apply_one(state, effect, id, target));
}

fn apply_one(state: &mut State, effect: &Effect, id: SimId, target: Target) {
    let (now, other) = (state.tick, target.sim_or_owner(&state.lot));
    let (catalogue, sim) = (&*state.catalogue, &mut state.sims[id]);
    match effect {
        Effect::Motives(amounts) => amounts.iter().for_each(|&(motive, amount)| sim.gain(motive, amount)),
        Effect::Moodlet(moodlet) => feelings::add_moodlet(sim, *moodlet, catalogue, now),
        Effect::Funds(amount) if *amount > 0 => state.funds += earnings(sim, *amount as f32, catalogue),
        Effect::Funds(amount) => state.funds += i64::from(*amount) * i64::from(sim.resident),
        Effect::Hold(thing) => sim.held = Some(*thing),
        Effect::Spawn(thing) => {
            let position = state.view().at_feet(&state[id]);
            state.lot.spawn(*thing, position, Some(id), catalogue, now);
        }
        Effect::Remove(Removed::Held) => sim.held = None,
        Effect::Remove(Removed::Target) => {
            target.object().into_iter().for_each(|object| build::demolish(state, object, Some(id)))
        }
        Effect::Soil(amount) => {
            if let Some(object) = sim.focus.and_then(|object| state.lot.object_mut(object)) {
                object.dirt = (object.dirt + amount.0).clamp(0.0, FULL);
            }
        }
        Effect::Wear(outfit) => sim.outfit = outfit.clone(),
        Effect::Bond(amount) => {
            other.into_iter().for_each(|other| feelings::bond(&mut state.sims, id, other, amount.0))
        }
        Effect::Count(Counted::Meal) => sim.tally.meals += 1,
        Effect::Count(Counted::Accident) => sim.tally.accidents += 1,
        Effect::News(text) => {
            let object = target.on(&state.lot).map(|object| catalogue[object.kind].label.as_str());
            let label = target.sim().map(|other| state[other].name()).or(object).unwrap_or_default();
            let text = text.replace("{sim}", state[id].name()).replace("{target}", label);
            report(&mut state.news, now, id, text);
        }
        Effect::Invite(count) => visits::invite(state, id, usize::from(*count)),
        Effect::Party(minutes) => state.party = Some(now + minutes.0),
        &Effect::Next(interaction) => {
            let choice = Choice { interaction, target: Target::Own };
            state.summons.push(Summons { sim: Some(id), choice, until: now + TICKS_PER_HOUR });
        }
        Effect::Story(turn) => {
            story::turn(*turn, id, target.sim(), &mut state.sims, &mut state.town, catalogue)
        }
        Effect::Depart(Departure::Home) if sim.resident => state.is_homeward = true,
        Effect::Depart(Departure::Home) => visits::depart(state, id, Presence::Elsewhere),
        Effect::Depart(Departure::Death) => {
            state.town.strike(sim.citizen);
            visits::depart(state, id, Presence::Dead);
        }
        Effect::Partner(effects) => {
            other.into_iter().for_each(|other| apply(state, effects, other, Target::Sim(id)))
        }
        Effect::Onlookers(effects) => {
            let room = state.layout.room(sim.position);
            let sees = |other: &Sim| {
                other.id != id && !other.phase.asleep && state.layout.room(other.position) == room
            };
            for other in state.sims.select(sees) {
                apply(state, effects, other, Target::Sim(id));
            }
        }
        Effect::Cases(cases) => {
            for case in cases {
                if offer::holds(state, &case.when, &state[id], target)
                    && case.chance.is_none_or(|chance| state.random.roll() < chance.0)
                {
                    return apply(state, &case.then, id, target);
                }
            }
        }
    }
}

/// What a Sim's skill makes of an amount, for the household.
pub(crate) fn earnings(sim: &Sim, amount: f32, catalogue: &Catalogue) -> i64 {
    (amount * catalogue[sim.emotion.state].skill) as i64 * i64::from(sim.resident)
}
