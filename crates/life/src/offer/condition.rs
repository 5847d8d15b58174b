//! Whether the conditions that content writes hold.

use crate::catalogue::{Condition, Conditions, Tag};
use crate::layout::RoomId;
use crate::sim::{FULL, PhaseKind, Sim};
use crate::society::story::are_couple;
use crate::society::work::is_working_hour;
use crate::{State, Target, time};

pub(crate) fn holds(state: &State, conditions: &Conditions, sim: &Sim, target: Target) -> bool {
    conditions.iter().all(|condition| is_met(state, condition, sim, target))
}

fn is_met(state: &State, condition: &Condition, sim: &Sim, target: Target) -> bool {
    let catalogue = &*state.catalogue;
    let other = || target.sim_or_owner(&state.lot);
    let tagged = |tag: Tag| state.lot.objects().iter().filter(move |object| catalogue[object.kind].has(tag));
    match condition {
        Condition::Age(age) => sim.person.age == *age,
        Condition::Guest(is) => sim.visit.is_some() == *is,
        Condition::Household(is) => sim.resident == *is,
        Condition::Couple(is) => {
            target.sim().is_some_and(|other| are_couple(sim, &state[other], &state.town)) == *is
        }
        Condition::Asked(is) => sim.asked.is_some() == *is,
        Condition::Outdoors(is) => {
            (state.layout.room(target.position(state).unwrap_or(sim.position)) == RoomId::OUTDOORS) == *is
        }
        Condition::HasBed(has) => sim.own_bed().is_some() == *has,
        Condition::Company(has) => state.view().circle(&state.sims, sim).next().is_some() == *has,
        Condition::InDebt(is) => (sim.resident && state.accounts.owed > 0) == *is,
        Condition::Broken(is) => target.on(&state.lot).is_some_and(|object| object.is_broken()) == *is,
        Condition::Motive(motive) => sim.level(*motive).is_some(),
        Condition::Skill(levels) => levels.iter().all(|&(skill, least)| sim.skill(skill) >= least),
        Condition::Trait(own) => sim.person.traits.contains(own),
        Condition::Personality(facets) => {
            facets.iter().all(|&(facet, least)| sim.person.personality.of(facet) >= least)
        }
        Condition::Emotion(emotions) => emotions.contains(&sim.emotion.state),
        Condition::Moodlet(moodlet) => sim.moodlets.iter().any(|(known, _)| known == moodlet),
        Condition::Feels(feelings) => feelings.iter().all(|&(tag, least)| {
            let moodlets = sim.moodlets.iter().map(|&(moodlet, _)| &catalogue[moodlet]);
            let stirring = moodlets.filter(|moodlet| moodlet.tags.contains(&tag));
            stirring.map(|moodlet| moodlet.mood.abs()).sum::<f32>() >= least
        }),
        Condition::Below(levels) => {
            levels.iter().all(|&(motive, most)| sim.level(motive).is_some_and(|level| level < most))
        }
        Condition::Above(levels) => levels.iter().all(|&(motive, least)| sim.level(motive) > Some(least)),
        Condition::MoodBelow(mood) => sim.mood < mood.0,
        Condition::MoodAbove(mood) => sim.mood > mood.0,
        Condition::Holding(tag) => sim.held.is_some_and(|thing| catalogue[thing].has(*tag)),
        Condition::Doing(tag) => {
            let act = sim.act.as_ref().filter(|act| !act.failing && sim.phase.kind == PhaseKind::Play);
            act.is_some_and(|act| catalogue[act.choice.interaction].has(*tag))
        }
        Condition::Begun(tag) => {
            sim.act.as_ref().is_some_and(|act| !act.failing && catalogue[act.choice.interaction].has(*tag))
        }
        Condition::Hours(hours) => hours.contains(time::hour(state.tick)),
        Condition::OnTheClock(is) => {
            sim.person.career.is_some_and(|career| is_working_hour(&catalogue[career], state.tick)) == *is
        }
        Condition::Funds(least) => !sim.resident || state.funds >= *least,
        Condition::Lot(tag) => state.lot.tags.contains(tag),
        Condition::LotHas(tag) => tagged(*tag).any(|object| !object.is_broken()),
        Condition::Guests(are) => {
            state.present().any(|other| other.visit.is_some() && other.id != sim.id) == *are
        }
        Condition::Party(is) => state.party.is_some() == *is,
        Condition::Stayed(minutes) => sim.visit.is_some_and(|visit| state.tick - visit.since >= minutes.0),
        Condition::Dirty(least) => target.on(&state.lot).is_some_and(|object| object.dirt >= least.0),
        Condition::Liking([least, most]) => other().is_some_and(|other| {
            let liking = if other == sim.id { FULL } else { state.liking(sim, other) };
            (least.0..=most.0).contains(&liking)
        }),
        Condition::Lately([least, most]) => {
            other().is_some_and(|other| (least.0..=most.0).contains(&sim.relation(other).short))
        }
        Condition::Near(near) => tagged(near.object).any(|object| {
            object.position.distance(sim.position) <= near.within.0
                && holds(state, &near.when, sim, Target::Object(object.id))
        }),
        Condition::Partner(conditions) => {
            other().is_some_and(|other| holds(state, conditions, &state[other], Target::Sim(sim.id)))
        }
        Condition::Others(conditions) => state
            .present()
            .any(|other| other.id != sim.id && holds(state, conditions, other, Target::Sim(sim.id))),
        Condition::Housemate(conditions) => {
            let mut housemates = state.residents().filter(|other| sim.resident && other.id != sim.id);
            housemates.any(|other| holds(state, conditions, sim, Target::Sim(other.id)))
        }
        Condition::Not(conditions) => !holds(state, conditions, sim, target),
        Condition::Any(all) => all.iter().any(|conditions| holds(state, conditions, sim, target)),
    }
}
