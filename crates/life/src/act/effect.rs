//! Carrying out the effects that content writes.

use super::summons::Summons;
use super::{Choice, Target, company};
use crate::catalogue::{Catalogue, Counted, Departure, Effect, Effects, Removed};
use crate::lot::build;
use crate::sim::{FULL, Presence, Sim, SimId, feelings, skills};
use crate::society::{beds, bills, story, ties, visits};
use crate::time::TICKS_PER_HOUR;
use crate::world::uncapitalised;
use crate::{State, offer};

pub(crate) fn apply(state: &mut State, effects: &Effects, id: SimId, target: Target) {
    effects.iter().for_each(|effect| apply_one(state, effect, id, target));
}

fn apply_one(state: &mut State, effect: &Effect, id: SimId, target: Target) {
    let fellow = || {
        let choice = state[id].choice().filter(|choice| state.catalogue[choice.interaction].partnered)?;
        company::fellows(state, &state[id], choice).next().map(|other| other.id)
    };
    let (now, other) = (state.tick, target.sim_or_owner(&state.lot).or_else(fellow));
    let (catalogue, sim) = (&*state.catalogue, &mut state.sims[id]);
    match effect {
        Effect::Motives(amounts) => amounts.iter().for_each(|&(motive, amount)| sim.gain(motive, amount)),
        Effect::Moodlet(moodlet) => feelings::feel(state, id, *moodlet, other),
        Effect::Funds(amount) if *amount > 0 => {
            let earned = *amount as f32 * proficiency(sim, catalogue);
            earn(state, id, earned);
        }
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
        Effect::Mend(does) => {
            target.object().into_iter().filter(|_| *does).for_each(|it| bills::mend(state, it))
        }
        Effect::Claim(does) => {
            target.object().into_iter().filter(|_| *does).for_each(|it| beds::claim(state, id, it))
        }
        Effect::Forgive(does) => {
            other.into_iter().filter(|_| *does).for_each(|it| ties::forgive(state, id, it))
        }
        Effect::Call(interaction) => company::call(state, id, *interaction),
        Effect::Wear(outfit) => {
            sim.outfit = outfit.clone();
            sim.act.iter_mut().for_each(|act| act.is_dressed = true);
            sim.retreat.iter_mut().for_each(|retreat| retreat.is_undressed = true);
        }
        Effect::Bond(amount) => {
            other.into_iter().for_each(|other| feelings::bond(&mut state.sims, id, other, amount.0))
        }
        Effect::Count(Counted::Meal) => {
            let is_shared =
                sim.act.as_ref().is_some_and(|act| act.company >= catalogue.tuning.small_talk.shared.0);
            sim.tally.meals += 1;
            sim.tally.shared_meals += u32::from(is_shared);
        }
        Effect::Count(Counted::Accident) => sim.tally.accidents += 1,
        Effect::News(text) => {
            let kind = sim.choice().map_or("talk", |choice| catalogue.name(choice.interaction)).to_owned();
            let object = target.on(&state.lot).map(|object| uncapitalised(&catalogue[object.kind].label));
            let name = other.filter(|_| target.sim_or_owner(&state.lot).is_none()).or(target.sim());
            let label = name.map(|other| state[other].name().to_owned()).or(object).unwrap_or_default();
            // A name may itself hold braces.
            let parts: Vec<String> =
                text.split("{sim}").map(|part| part.replace("{target}", &label)).collect();
            state.report(&kind, Some(id), parts.join(state[id].name()));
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

/// Adds to the household's funds what a Sim's emotion makes of an amount.
pub(crate) fn earn(state: &mut State, id: SimId, amount: f32) {
    let sim = &state[id];
    state.earn((amount * state.catalogue[sim.emotion.state].skill) as i64 * i64::from(sim.resident));
}

/// What the skill that a Sim's act practises multiplies its earnings by.
fn proficiency(sim: &Sim, catalogue: &Catalogue) -> f32 {
    let practised =
        sim.choice().into_iter().flat_map(|choice| skills::practised(choice.interaction, catalogue));
    catalogue.tuning.progress.earnings.at(practised.map(|(skill, _)| sim.skill(skill)).fold(0.0, f32::max))
}
