//! Summonses: a ringing phone, a waiting bus or a rude guest, which override every score.

use serde::{Deserialize, Serialize};

use super::act::{Cause, Choice, Target};
use super::catalogue::Catalogue;
use super::lot::ObjectId;
use super::sim::{Sim, SimId};
use super::time::{self, TICKS_PER_HOUR, TICKS_PER_MINUTE, Tick};
use super::world::World;

/// The minutes between the moments at which a phone may ring or a neighbour call.
pub(super) const CHANCE_EVERY: Tick = 10 * TICKS_PER_MINUTE;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Summons {
    /// Without one, it falls to the nearest of those who live here and is awake.
    pub sim: Option<SimId>,
    pub choice: Choice,
    pub until: Tick,
}

impl World {
    /// Whether a phone is ringing, or a vehicle waiting.
    pub fn is_calling(&self, object: ObjectId) -> bool {
        self.summons.iter().any(|summons| summons.choice.target == Target::Object(object))
    }

    /// Whether something with this chance in an hour happens now. Ask once every [`CHANCE_EVERY`].
    pub(super) fn befalls(&mut self, per_hour: f32) -> bool {
        self.roll() < per_hour * CHANCE_EVERY as f32 / TICKS_PER_HOUR as f32
    }

    pub(super) fn ring(&mut self, catalogue: &Catalogue) {
        let now = self.tick;
        if !now.is_multiple_of(CHANCE_EVERY) {
            return;
        }
        let ringers = self
            .lot
            .objects()
            .iter()
            .filter_map(|object| Some((object.id, catalogue[object.kind].rings.as_ref()?)));
        for (object, rings) in ringers.collect::<Vec<_>>() {
            let is_silent = !self.is_calling(object) && !self.is_in_use(object);
            if rings.hours.contains(time::hour(now)) && is_silent && self.befalls(rings.per_hour) {
                let choice = Choice { interaction: rings.interaction, target: Target::Object(object) };
                self.summons.push(Summons { sim: None, choice, until: now + rings.minutes.0 });
            }
        }
    }

    /// Sets someone to each summons that nobody is answering yet.
    pub(super) fn summon(&mut self) {
        let now = self.tick;
        self.summons.retain(|summons| summons.until > now);
        for summons in self.summons.clone() {
            let is_meant = |sim: &&Sim| summons.sim.map_or(sim.visit.is_none(), |id| id == sim.id);
            let is_answering = |sim: &Sim| {
                sim.act
                    .as_ref()
                    .is_some_and(|act| act.cause == Cause::Summons && act.choice == summons.choice)
            };
            if self.present().filter(is_meant).any(is_answering) {
                continue;
            }
            let free = self.present().filter(is_meant).filter(|sim| self.can_summon(sim, summons));
            let metres =
                |sim: &Sim| self.position(summons.choice.target).map_or(0.0, |at| at.distance(sim.position));
            if let Some(id) = free.min_by(|a, b| metres(a).total_cmp(&metres(b))).map(|sim| sim.id) {
                self.start(id, summons.choice, Cause::Summons, None);
            }
        }
    }

    fn can_summon(&self, sim: &Sim, summons: Summons) -> bool {
        let leader =
            sim.partner().filter(|&other| self.is_attending(sim.id, other)).map_or(sim, |other| &self[other]);
        let is_bound =
            leader.act.as_ref().is_some_and(|act| matches!(act.cause, Cause::Summons | Cause::Neglect));
        // What is meant for anyone does not fetch a Sim out of bed, the bath or a meal.
        let is_indisposed = || {
            let serves_body = |choice| {
                self.advertised(choice).any(|(motive, amount)| amount > 0.0 && self.catalogue[motive].bodily)
            };
            sim.act.as_ref().is_some_and(|act| serves_body(act.choice))
        };
        !is_bound && (summons.sim.is_some() || !is_indisposed()) && self.allows(sim, summons.choice).is_ok()
    }

    /// A phone stops ringing when it is picked up.
    pub(super) fn answer(&mut self, id: SimId, choice: Choice) {
        if choice.target.object().is_some() && self[id].focus == choice.target.object() {
            self.summons.retain(|summons| summons.choice != choice || summons.sim.is_some());
        }
    }

    pub(super) fn dismiss(&mut self, id: SimId, choice: Choice) {
        self.summons
            .retain(|summons| summons.choice != choice || summons.sim.is_some_and(|meant| meant != id));
    }

    /// X and Z of a target, if it has a position of its own.
    pub fn position(&self, target: Target) -> Option<glam::Vec2> {
        match target {
            Target::Own => None,
            Target::Object(id) => Some(self.lot.object(id)?.position),
            Target::Sim(id) => Some(self.sim(id)?.position),
            Target::Spot(point) => Some(point),
        }
    }
}
