//! Carrying out the effects that content writes.

use super::act::{Choice, Target};
use super::catalogue::{Catalogue, Counted, Departure, Effect, Effects, Removed};
use super::sim::{FULL, Presence, SimId};
use super::summons::Summons;
use super::time::TICKS_PER_HOUR;
use super::world::World;

impl World {
    pub(super) fn happen(&mut self, effects: &Effects, id: SimId, target: Target, catalogue: &Catalogue) {
        for effect in effects.iter() {
            self.affect(effect, id, target, catalogue);
        }
    }

    fn affect(&mut self, effect: &Effect, id: SimId, target: Target, catalogue: &Catalogue) {
        match effect {
            Effect::Motives(amounts) => {
                amounts.iter().for_each(|&(motive, amount)| self[id].gain(motive, amount))
            }
            Effect::Moodlet(moodlet) => self.stir(id, *moodlet),
            Effect::Funds(amount) if *amount > 0 => _ = self.earn(id, *amount as f32),
            Effect::Funds(amount) => self.funds += i64::from(*amount) * i64::from(self[id].resident),
            Effect::Hold(thing) => self[id].held = Some(*thing),
            Effect::Spawn(thing) => _ = self.spawn(*thing, self.at_feet(&self[id]), Some(id)),
            Effect::Remove(Removed::Held) => self[id].held = None,
            Effect::Remove(Removed::Target) => {
                target.object().into_iter().for_each(|object| self.demolish(object, Some(id)))
            }
            Effect::Soil(amount) => {
                if let Some(object) = self[id].focus.and_then(|object| self.lot.object_mut(object)) {
                    object.dirt = (object.dirt + amount.0).clamp(0.0, FULL);
                }
            }
            Effect::Wear(outfit) => self[id].outfit = outfit.clone(),
            Effect::Bond(amount) => {
                self.other(target).into_iter().for_each(|other| self.bond(id, other, amount.0))
            }
            Effect::Count(Counted::Meal) => self[id].tally.meals += 1,
            Effect::Count(Counted::Accident) => self[id].tally.accidents += 1,
            Effect::News(text) => {
                let text = text.replace("{sim}", self[id].name()).replace("{target}", self.label(target));
                self.report(Some(id), text);
            }
            Effect::Invite(count) => self.invite(id, usize::from(*count)),
            Effect::Party(minutes) => self.party = Some(self.tick + minutes.0),
            &Effect::Next(interaction) => {
                let (choice, until) =
                    (Choice { interaction, target: Target::Own }, self.tick + TICKS_PER_HOUR);
                self.summons.push(Summons { sim: Some(id), choice, until });
            }
            Effect::Depart(Departure::Home) if self[id].resident => self.is_homeward = true,
            Effect::Story(turn) => self.turn(*turn, id, target),
            Effect::Depart(Departure::Home) => self.depart(id, Presence::Elsewhere),
            Effect::Depart(Departure::Death) => {
                let citizen = self[id].citizen;
                self.town.strike(citizen);
                self.depart(id, Presence::Dead);
            }
            Effect::Partner(effects) => {
                if let Some(other) = self.other(target) {
                    self.happen(effects, other, Target::Sim(id), catalogue);
                }
            }
            Effect::Onlookers(effects) => {
                let room = self.layout.room(self[id].position);
                let awake = self.present().filter(|other| other.id != id && !other.phase.asleep);
                let near =
                    awake.filter(|other| self.layout.room(other.position) == room).map(|other| other.id);
                for other in near.collect::<Vec<_>>() {
                    self.happen(effects, other, Target::Sim(id), catalogue);
                }
            }
            Effect::Cases(cases) => {
                for case in cases {
                    if self.holds(&case.when, &self[id], target)
                        && case.chance.is_none_or(|chance| self.roll() < chance.0)
                    {
                        return self.happen(&case.then, id, target, catalogue);
                    }
                }
            }
        }
    }

    /// Pays the household what a Sim's skill makes of an amount, and returns that.
    pub(super) fn earn(&mut self, id: SimId, amount: f32) -> i64 {
        let earned =
            (amount * self.catalogue[self[id].emotion.state].skill) as i64 * i64::from(self[id].resident);
        self.funds += earned;
        earned
    }

    /// A Sim's name or an object's label; "" for anything else.
    pub fn label(&self, target: Target) -> &str {
        match target {
            Target::Sim(id) => self[id].name(),
            Target::Object(id) => self.lot.object(id).map_or("", |object| &self.catalogue[object.kind].label),
            Target::Own | Target::Spot(_) => "",
        }
    }
}
