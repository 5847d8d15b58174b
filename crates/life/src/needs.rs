//! Motives: their decay, the mood that they make, and what neglect leads to.

use super::act::{Cause, Choice, Target};
use super::catalogue::{Amounts, Catalogue, Interaction, MotiveId};
use super::layout::RoomId;
use super::sim::{FULL, Need, Sim, SimId};
use super::time::{self, TICKS_PER_MINUTE, Tick};
use super::world::World;

/// The minutes between looks at the room, and at which motives are lent.
const GLANCE: u32 = 5;
/// The share of the gap to the room's score that a glance closes.
const ADAPTING: f32 = 0.3;
/// How long an act must last to give a leaning all that it promised.
const SATISFYING: Tick = 30 * TICKS_PER_MINUTE;

impl World {
    /// Gives a Sim who arrives its motives, from their charts for this hour.
    pub(super) fn awaken(&mut self, id: SimId, catalogue: &Catalogue) {
        let traits = &self[id].person.traits;
        let has = |&motive: &MotiveId| {
            !catalogue[motive].is_lent() && catalogue[motive].of_trait.is_none_or(|own| traits.contains(&own))
        };
        let mut motives: Vec<MotiveId> = catalogue.ids().filter(has).collect();
        motives.sort_by_key(|&motive| catalogue[motive].of_trait.is_some());
        self[id].needs.clear();
        for motive in motives {
            let spread = (self.roll() - 0.5) * 20.0;
            self.lend(id, motive, catalogue);
            self[id].gain(motive, spread);
        }
        self.review_loans(id, catalogue);
        self[id].mood = mood(&self[id], catalogue);
    }

    fn lend(&mut self, id: SimId, motive: MotiveId, catalogue: &Catalogue) {
        let level = catalogue[motive].chart.as_ref().map_or(0.0, |chart| chart.at(time::hour(self.tick)));
        let changes = self[id].person.traits.iter().filter_map(|&own| catalogue[own].decay.get(motive));
        let decay = catalogue[motive].decay / 60.0 * changes.product::<f32>();
        self[id].needs.push(Need { motive, level: level.clamp(-FULL, FULL), decay, pace: 1.0, empty: 0 });
    }

    /// A place or a situation adds a motive while its conditions hold, and takes it back.
    pub(super) fn review_loans(&mut self, id: SimId, catalogue: &Catalogue) {
        for motive in catalogue.ids::<MotiveId>() {
            let is_lent = match &catalogue[motive].lent {
                _ if catalogue[motive].wish.is_some() => self[id].asked == Some(motive),
                Some(conditions) => self.holds(conditions, &self[id], Target::Own),
                None => continue,
            };
            match (is_lent, self[id].level(motive)) {
                (true, None) => self.lend(id, motive, catalogue),
                (false, Some(_)) => self[id].needs.retain(|need| need.motive != motive),
                _ => {}
            }
        }
    }

    /// One minute of a Sim's life.
    pub(super) fn live(&mut self, id: SimId, catalogue: &Catalogue) {
        let now = self.tick;
        let glances = (now / TICKS_PER_MINUTE + id.0).is_multiple_of(GLANCE)
            && self[id].is_here()
            && !self[id].phase.asleep;
        if glances {
            self.review_loans(id, catalogue);
        }
        let room = glances.then(|| self.room_score(self.layout.room(self[id].position)));
        let sim = &mut self[id];
        let (mut in_distress, mut failure) = (false, None);
        for need in &mut sim.needs {
            let motive = &catalogue[need.motive];
            let drift =
                room.filter(|_| motive.surroundings).map_or(0.0, |room| (room - need.level) * ADAPTING);
            need.level = (need.level + drift - need.decay * need.pace).clamp(-FULL, FULL);
            need.empty = if need.level <= -FULL { need.empty + TICKS_PER_MINUTE } else { 0 };
            in_distress |= motive.bodily && need.level < catalogue.tuning.distress.0;
            if let Some(fails) = motive.fails.as_ref().filter(|fails| need.empty > fails.after.0) {
                failure = Some(Choice { interaction: fails.interaction, target: Target::Own });
            }
        }
        sim.mood = mood(sim, catalogue);
        sim.thought.take_if(|thought| thought.until <= now);

        let tally = &mut sim.tally;
        tally.minutes += 1;
        tally.minutes_in_distress += u32::from(in_distress);
        tally.minutes_asleep += u32::from(sim.phase.asleep);
        tally.minutes_asleep_at_night +=
            u32::from(sim.phase.asleep && catalogue.tuning.night.contains(time::hour(now)));
        tally.mood += f64::from(sim.mood);

        let can_fail = sim.is_here() && sim.act.as_ref().is_none_or(|act| act.cause != Cause::Neglect);
        if let Some(choice) = failure.filter(|&choice| can_fail && self.allows(&self[id], choice).is_ok()) {
            self.start(id, choice, Cause::Neglect, None);
        }
    }

    /// How pleasant a room is, from -100 to 100: its decoration, less its dirt and mess.
    pub fn room_score(&self, room: RoomId) -> f32 {
        let tuning = &self.catalogue.tuning;
        let (mut good, mut bad) =
            (if room == RoomId::OUTDOORS { tuning.outdoors.0 } else { tuning.indoors.0 }, 0.0);
        for object in self.lot.objects() {
            let worth = self.catalogue[object.kind].room - object.dirt / FULL * tuning.grime.0;
            if worth != 0.0 && self.layout.room(object.position) == room {
                *(if worth > 0.0 { &mut good } else { &mut bad }) += worth;
            }
        }
        // No amount of decoration hides a mess.
        (good.min(FULL) + bad).max(-FULL)
    }

    pub(super) fn set_pace(&mut self, id: SimId, paces: &Amounts<MotiveId>) {
        self[id].needs.iter_mut().for_each(|need| need.pace = paces.get(need.motive).unwrap_or(1.0));
    }

    /// Gives the motives of traits and situations what a finished act promised them, and the traits' moodlets. A
    /// brief act gives only part, so that it comes round again sooner.
    pub(super) fn satisfy(
        &mut self,
        id: SimId,
        interaction: &Interaction,
        ticks: Tick,
        catalogue: &Catalogue,
    ) {
        let share = (ticks as f32 / SATISFYING as f32).clamp(0.4, 1.0);
        for &(motive, amount) in interaction.lures.iter() {
            if self[id].level(motive).is_none() {
                continue;
            }
            let amount = amount * polarity(&self[id], motive, catalogue);
            self[id].gain(motive, amount.max(0.0) * share);
            if amount > 0.0 && self[id].asked.take_if(|asked| *asked == motive).is_some() {
                self.review_loans(id, catalogue);
            }
            let own = catalogue[motive].of_trait.map(|own| &catalogue[own]);
            if let Some(moodlet) = own.and_then(|own| if amount > 0.0 { own.moodlet } else { own.resents }) {
                self.stir(id, moodlet);
            }
        }
    }
}

/// -1 if one of the Sim's traits turns a motive round, and otherwise 1.
pub(super) fn polarity(sim: &Sim, motive: MotiveId, catalogue: &Catalogue) -> f32 {
    if sim.person.traits.iter().any(|&own| catalogue[own].inverts.contains(&motive)) { -1.0 } else { 1.0 }
}

/// The weighted mean of the motives, plus the moodlets.
fn mood(sim: &Sim, catalogue: &Catalogue) -> f32 {
    let (sum, weights) = sim.needs.iter().fold((0.0, 0.0), |(sum, weights), need| {
        let weight = catalogue[need.motive].weight;
        (sum + need.level * weight, weights + weight)
    });
    let moodlets: f32 = sim.moodlets.iter().map(|&(moodlet, _)| catalogue[moodlet].mood).sum();
    (if weights > 0.0 { sum / weights } else { 0.0 } + moodlets).clamp(-FULL, FULL)
}
