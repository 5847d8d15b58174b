//! Moodlets, the emotions that they stir, and what Sims think of each other.

use akimbo_mind::machine::Agent;

use super::act::Target;
use super::catalogue::{Catalogue, Conditions, EmotionId, MoodletId};
use super::sim::{FULL, Sim, SimId};
use super::time::TICKS_PER_HOUR;
use super::world::World;

/// In an hour, the short term moves this share of the way to the long, and the long this share of the way to it.
const FORGETTING: f32 = 0.04;
const SETTLING: f32 = 0.02;

struct Feeler<'a>(&'a World, &'a Sim);

impl Agent<EmotionId, Conditions> for Feeler<'_> {
    fn holds(&self, conditions: &Conditions) -> bool {
        self.0.holds(conditions, self.1, Target::Own)
    }
}

impl World {
    /// One minute of a Sim's feelings.
    pub(super) fn feel(&mut self, id: SimId, catalogue: &Catalogue) {
        let (now, mut emotion) = (self.tick, self[id].emotion);
        self[id].moodlets.retain(|&(_, until)| until > now);
        catalogue.feelings.tick(&mut emotion, &mut Feeler(self, &self[id]));
        self[id].emotion = emotion;
        if now.is_multiple_of(TICKS_PER_HOUR) {
            for relation in self[id].relations.values_mut() {
                let gap = relation.short - relation.long;
                relation.short -= gap * FORGETTING;
                relation.long += gap * SETTLING;
            }
        }
    }

    /// Gives a moodlet, or starts its time again.
    pub(super) fn stir(&mut self, id: SimId, moodlet: MoodletId) {
        let until = self.tick + self.catalogue[moodlet].minutes.0;
        self[id].moodlets.retain(|&(known, _)| known != moodlet);
        self[id].moodlets.push((moodlet, until));
    }

    /// Adds to the short-term liking of each for the other.
    pub(super) fn bond(&mut self, a: SimId, b: SimId, amount: f32) {
        for (id, other) in [(a, b), (b, a)].into_iter().filter(|_| a != b) {
            let relation = self[id].relations.entry(other).or_default();
            relation.short = (relation.short + amount).clamp(-FULL, FULL);
        }
    }
}
