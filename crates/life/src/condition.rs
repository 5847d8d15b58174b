//! Whether the conditions that content writes hold.

use super::act::Target;
use super::catalogue::{Condition, Conditions, Tag};
use super::layout::RoomId;
use super::sim::{PhaseKind, Sim, SimId};
use super::time;
use super::world::World;

impl World {
    pub fn holds(&self, conditions: &Conditions, sim: &Sim, target: Target) -> bool {
        conditions.iter().all(|condition| self.is_met(condition, sim, target))
    }

    fn is_met(&self, condition: &Condition, sim: &Sim, target: Target) -> bool {
        let catalogue = &*self.catalogue;
        let object = || self.lot.object(target.object()?);
        let tagged =
            |tag: Tag| self.lot.objects().iter().filter(move |object| catalogue[object.kind].has(tag));
        match condition {
            Condition::Age(age) => sim.person.age == *age,
            Condition::Guest(is) => sim.visit.is_some() == *is,
            Condition::Household(is) => sim.resident == *is,
            Condition::Couple(is) => target.sim().is_some_and(|other| self.are_couple(sim.id, other)) == *is,
            Condition::Asked(is) => sim.asked.is_some() == *is,
            Condition::Outdoors(is) => {
                (self.layout.room(self.position(target).unwrap_or(sim.position)) == RoomId::OUTDOORS) == *is
            }
            Condition::Trait(own) => sim.person.traits.contains(own),
            Condition::Personality(facets) => {
                facets.iter().all(|&(facet, least)| sim.person.personality.of(facet) >= least)
            }
            Condition::Emotion(emotions) => emotions.contains(&sim.emotion.state),
            Condition::Moodlet(moodlet) => sim.moodlets.iter().any(|(known, _)| known == moodlet),
            Condition::Feels(feelings) => feelings.iter().all(|&(tag, least)| {
                let moodlets = sim.moodlets.iter().map(|&(moodlet, _)| &catalogue[moodlet]);
                moodlets
                    .filter(|moodlet| moodlet.tags.contains(&tag))
                    .map(|moodlet| moodlet.mood.abs())
                    .sum::<f32>()
                    >= least
            }),
            Condition::Below(levels) => {
                levels.iter().all(|&(motive, most)| sim.level(motive).is_some_and(|level| level < most))
            }
            Condition::Above(levels) => levels.iter().all(|&(motive, least)| sim.level(motive) > Some(least)),
            Condition::MoodBelow(mood) => sim.mood < mood.0,
            Condition::MoodAbove(mood) => sim.mood > mood.0,
            Condition::Holding(tag) => sim.held.is_some_and(|thing| catalogue[thing].has(*tag)),
            Condition::Doing(tag) => {
                let is_named = sim
                    .act
                    .as_ref()
                    .is_some_and(|act| !act.failing && catalogue[act.choice.interaction].has(*tag));
                is_named && sim.phase.kind == PhaseKind::Play
            }
            Condition::Hours(hours) => hours.contains(time::hour(self.tick)),
            Condition::OnTheClock(is) => self.is_on_the_clock(sim) == *is,
            Condition::Funds(least) => !sim.resident || self.funds >= *least,
            Condition::Lot(tag) => self.lot.tags.contains(tag),
            Condition::LotHas(tag) => tagged(*tag).next().is_some(),
            Condition::Guests(are) => {
                self.present().any(|other| other.visit.is_some() && other.id != sim.id) == *are
            }
            Condition::Party(is) => self.party.is_some() == *is,
            Condition::Stayed(minutes) => sim.visit.is_some_and(|visit| self.tick - visit.since >= minutes.0),
            Condition::Dirty(least) => object().is_some_and(|object| object.dirt >= least.0),
            Condition::Liking([least, most]) => self.other(target).is_some_and(|other| {
                let liking = if other == sim.id { super::sim::FULL } else { sim.relation(other).long };
                (least.0..=most.0).contains(&liking)
            }),
            Condition::Lately([least, most]) => self
                .other(target)
                .is_some_and(|other| (least.0..=most.0).contains(&sim.relation(other).short)),
            Condition::Near(near) => tagged(near.object).any(|object| {
                object.position.distance(sim.position) <= near.within.0
                    && self.holds(&near.when, sim, Target::Object(object.id))
            }),
            Condition::Partner(conditions) => self
                .other(target)
                .is_some_and(|other| self.holds(conditions, &self[other], Target::Sim(sim.id))),
            Condition::Not(conditions) => !self.holds(conditions, sim, target),
            Condition::Any(all) => all.iter().any(|conditions| self.holds(conditions, sim, target)),
        }
    }

    /// The Sim that a target stands for: itself, or an object's owner.
    pub(super) fn other(&self, target: Target) -> Option<SimId> {
        target.sim().or_else(|| self.lot.object(target.object()?)?.owner)
    }
}
