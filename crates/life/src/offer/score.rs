//! What each offer is worth to one Sim.
//!
//! score = Σ (amount × urgency) × personality × novelty × regard × nearness

use std::ops::Range;

use super::Offer;
use crate::catalogue::{Id, InteractionId, MotiveId, Points};
use crate::sim::needs::polarity;
use crate::sim::{FULL, Sim};
use crate::time::{self, TICKS_PER_HOUR};
use crate::{Choice, State, Target};

/// What each row of the adverts is worth to one Sim, wherever it is offered.
struct RowScores<'a> {
    rows: &'a [InteractionId],
    needs: &'a [f32],
    personalities: &'a [f32],
    /// For each interaction.
    novelties: &'a [f32],
}

impl RowScores<'_> {
    #[inline(always)]
    fn offer(&self, rows: &Range<usize>, target: Target, nearness: f32, visit: &mut impl FnMut(Offer)) {
        let factors = self.needs[rows.clone()].iter().zip(&self.personalities[rows.clone()]);
        for (&interaction, (&need, &personality)) in self.rows[rows.clone()].iter().zip(factors) {
            let (choice, novelty) = (Choice { interaction, target }, self.novelties[interaction.index()]);
            visit(Offer {
                choice,
                job: None,
                need,
                personality,
                novelty,
                regard: 1.0,
                nearness,
                approach: None,
            });
        }
    }
}

/// Guests take no orders, so they always look after themselves.
pub(crate) fn autonomy_of(state: &State, sim: &Sim) -> f32 {
    if sim.resident { state.autonomy } else { 1.0 }
}

/// What a point of a motive is worth to a Sim now; 0 if it has no such motive.
pub(crate) fn urgency(state: &State, sim: &Sim, motive: MotiveId) -> f32 {
    let Some(level) = sim.level(motive) else { return 0.0 };
    let (rules, tuning) = (&state.catalogue[motive], &state.catalogue.tuning);
    let clock = rules.by_hour.as_ref().map_or(1.0, |curve| curve.at(time::hour(state.tick)));
    // A Sim with less autonomy is later to notice what its body needs, unless that is desperate or it is the hour for it.
    let heedless =
        if rules.bodily && clock <= 1.0 { tuning.heedless.at(autonomy_of(state, sim)) } else { 0.0 };
    let level = level + heedless * ((level + FULL) / (0.5 * FULL)).min(1.0);
    rules.urgency.as_ref().unwrap_or(&tuning.leaning).at(level)
        * rules.by_mood.as_ref().map_or(1.0, |curve| curve.at(sim.mood))
        * clock
}

/// What a point that is promised to a motive, and a point that is taken from it, multiply into a score. What goes
/// against a trait or a situation repels however content that motive is; and a trait may turn the two round.
pub(crate) fn weights(state: &State, sim: &Sim, motive: MotiveId) -> [f32; 2] {
    let (rules, urgency) = (&state.catalogue[motive], urgency(state, sim, motive));
    let is_leaning = rules.of_trait.is_some() || rules.is_lent();
    let aversion = if is_leaning { urgency.max(state.catalogue.tuning.aversion.0) } else { urgency };
    if polarity(sim, motive, &state.catalogue) > 0.0 { [urgency, aversion] } else { [-aversion, -urgency] }
}

impl State {
    /// Calls `visit` with every offer that a Sim might choose unbidden, unlocated, and then with the jobs.
    pub fn survey(&self, sim: &Sim, mut visit: impl FnMut(Offer)) {
        let (tuning, adverts) = (&self.catalogue.tuning, &self.catalogue.adverts);
        let count = adverts.rows.len();
        let mut columns = vec![1.0; 2 * count + adverts.is_pastime.len()];
        let (needs, rest) = columns.split_at_mut(count);
        let (personalities, novelties) = rest.split_at_mut(count);
        needs.fill(0.0);
        sim.needs
            .iter()
            .for_each(|need| adverts.add_worth(need.motive, weights(self, sim, need.motive), needs));
        adverts.suit(&sim.person.personality, tuning.personality.0, personalities);
        // Pastimes pall for a while, which what serves the body never does. In the end anything left undone tempts.
        let most = if sim.resident { f32::INFINITY } else { 1.0 };
        novelties.fill(tuning.novelty.at(sim.tally.minutes as f32 / 60.0).clamp(1.0, most));
        for (id, record) in &sim.tally.acts {
            let least = if adverts.is_pastime[id.index()] { 0.0 } else { 1.0 };
            novelties[id.index()] = tuning
                .novelty
                .at((self.tick - record.last) as f32 / TICKS_PER_HOUR as f32)
                .clamp(least, most);
        }

        let worth = RowScores { rows: &adverts.rows, needs, personalities, novelties };
        worth.offer(&adverts.own, Target::Own, tuning.nearness.at(0.0), &mut visit);
        let mut nearness = [[0.0; Points::LANES]; 8];
        for objects in self.lot.objects().chunks(nearness.as_flattened().len()) {
            for (metres, object) in nearness.as_flattened_mut().iter_mut().zip(objects) {
                let slack = adverts.kinds[object.kind.index()].1;
                *metres = (object.position.distance(sim.position) - slack).max(0.0);
            }
            tuning.nearness.at_each(&mut nearness[..objects.len().div_ceil(Points::LANES)]);
            for (object, &nearness) in objects.iter().zip(nearness.as_flattened()) {
                let rows = &adverts.kinds[object.kind.index()].0;
                worth.offer(rows, Target::Object(object.id), nearness, &mut visit);
            }
        }
        for other in self.present().filter(|other| other.id != sim.id) {
            let metres = (other.position.distance(sim.position) - 1.5).max(0.0);
            let liking = self.liking(sim, other.id);
            let regards = [&tuning.ties.warmth, &tuning.ties.spite].map(|curve| curve.at(liking));
            worth.offer(
                &adverts.social,
                Target::Sim(other.id),
                tuning.nearness.at(metres),
                &mut |offer: Offer| {
                    visit(Offer {
                        regard: regards[usize::from(adverts.is_unkind[offer.choice.interaction.index()])],
                        ..offer
                    });
                },
            );
        }
        for job in self.jobs.iter().filter(|_| sim.resident) {
            visit(Offer { job: Some(job.id), need: job.importance, ..Offer::bare(job.choice) });
        }
    }
}
