//! What every kind of target advertises, as one table that a Sim scores a whole column at a time.
//!
//! A *row* is one interaction of one kind of target. A Sim has a dozen of the catalogue's many motives, so it reads
//! only those columns; and a lot's objects then differ from their kinds only in how far off they are.

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use super::{Catalogue, Id, Interaction, InteractionId, KindId, MotiveId};
use crate::person::Personality;

/// Metres by which a place may lie nearer than its object.
const SLACK: f32 = 2.0;

/// Only of what a Sim may choose unbidden.
#[derive(Clone, Debug, Default)]
pub struct Adverts {
    pub rows: Vec<InteractionId>,
    /// The rows that a Sim offers itself, and those that other Sims offer it.
    pub own: Range<usize>,
    pub social: Range<usize>,
    /// For each kind of object, its rows, and the metres by which a place may lie nearer than it does.
    pub kinds: Vec<(Range<usize>, f32)>,
    /// For each interaction, whether it serves no need of the body.
    pub is_pastime: Vec<bool>,
    /// For each interaction, whether a Sim would rather do it to someone whom it dislikes.
    pub is_unkind: Vec<bool>,
    /// For each motive, a column of what is given to it and one of what is taken.
    amounts: Vec<[Vec<f32>; 2]>,
    /// A column for each facet of personality.
    fits: [Vec<f32>; Personality::FACETS],
}

impl Adverts {
    pub fn new(catalogue: &Catalogue) -> Self {
        let mut rows: Vec<(InteractionId, f32)> = Vec::new();
        let mut add = |interactions: &[InteractionId], quality: f32| {
            let start = rows.len();
            rows.extend(interactions.iter().filter(|&&id| catalogue[id].autonomous).map(|&id| (id, quality)));
            start..rows.len()
        };
        let (own, social) =
            (add(&catalogue.solo_interactions(), 1.0), add(&catalogue.social_interactions(), 1.0));
        let kinds = catalogue.ids::<KindId>().map(|id| {
            let kind = &catalogue[id];
            // A seat that faces an object may be much nearer than it.
            let vantages =
                kind.interactions.iter().filter_map(|&id| Some(catalogue[id].from.as_ref()?.within.0));
            (add(&kind.interactions, kind.quality), vantages.fold(0.0, f32::max) + SLACK)
        });
        let kinds = kinds.collect();

        let blank = || vec![0.0; rows.len()];
        let mut amounts = vec![[blank(), blank()]; catalogue.motives.len()];
        let mut fits = std::array::from_fn(|_| blank());
        for (row, &(id, quality)) in rows.iter().enumerate() {
            for (motive, amount) in catalogue[id].promises(quality) {
                amounts[motive.index()][usize::from(amount < 0.0)][row] += amount;
            }
            catalogue[id].suits.iter().for_each(|&(facet, fit)| fits[facet as usize][row] = fit);
        }
        let serves_body = |&(motive, amount): &(MotiveId, f32)| amount > 0.0 && catalogue[motive].bodily;
        let is_pastime =
            catalogue.interactions.iter().map(|each| !each.advertises.iter().any(serves_body)).collect();
        let is_unkind = |each: &Interaction| catalogue.tuning.ties.unkind.iter().any(|&tag| each.has(tag));
        let is_unkind = catalogue.interactions.iter().map(is_unkind).collect();
        let rows = rows.into_iter().map(|row| row.0).collect();
        Self { rows, own, social, kinds, is_pastime, is_unkind, amounts, fits }
    }

    /// Adds to each row what its amounts for one motive are worth, given the worth of a point given and a point taken.
    pub fn add_worth(&self, motive: MotiveId, [gain, loss]: [f32; 2], needs: &mut [f32]) {
        let [given, taken] = &self.amounts[motive.index()];
        dispatch!(Level::new(), _simd => for ((need, given), taken) in needs.iter_mut().zip(given).zip(taken) {
            *need += given * gain + taken * loss;
        });
    }

    /// Multiplies each row by how well it suits a personality, which counts by `weight`.
    pub fn suit(&self, personality: &Personality, weight: f32, factors: &mut [f32]) {
        dispatch!(Level::new(), _simd => for (fits, facet) in self.fits.iter().zip(personality.all()) {
            for (factor, fit) in factors.iter_mut().zip(fits) {
                *factor *= Personality::factor(weight, *fit, facet);
            }
        });
    }
}
