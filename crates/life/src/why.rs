//! Every offer's score, broken into its factors: the data of the *why* panel.

use super::brain;
use super::catalogue::MotiveId;
use super::offer::{Bar, Offer};
use super::place::Among;
use super::sim::Sim;
use super::world::World;

#[derive(Clone, Debug)]
pub struct Reason {
    /// Its factors, and the metres in its `berth`.
    pub offer: Offer,
    /// Their products sum to the offer's `need`. A job has none.
    pub gains: Vec<Gain>,
    pub bar: Option<Bar>,
    /// How likely the utility brain would be to take it, were it choosing now.
    pub chance: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct Gain {
    pub motive: MotiveId,
    pub amount: f32,
    pub urgency: f32,
}

impl World {
    /// Every offer made to a Sim: those that it can take, best first, and then those that it cannot.
    pub fn why(&self, sim: &Sim) -> Vec<Reason> {
        let odds = brain::odds(self, sim);
        let mut reasons = Vec::new();
        self.survey(sim, |hope| {
            let (offer, bar) = match self.locate(sim, hope) {
                Ok(offer) => (offer, None),
                Err(Bar::Busy) if self.approach(sim, hope.choice, Among::All).is_none() => {
                    (hope, Some(Bar::Unreachable))
                }
                Err(bar) => (hope, Some(bar)),
            };
            let felt = self
                .advertised(offer.choice)
                .filter(|&(motive, _)| offer.job.is_none() && sim.level(motive).is_some());
            let gains = felt
                .map(|(motive, amount)| Gain {
                    motive,
                    amount,
                    urgency: self.weights(sim, motive)[usize::from(amount < 0.0)],
                })
                .collect();
            let chance = odds.iter().find(|(drawn, _)| *drawn == offer).map_or(0.0, |&(_, chance)| chance);
            reasons.push(Reason { offer, gains, bar, chance });
        });
        reasons.sort_by(|a, b| {
            a.bar.is_some().cmp(&b.bar.is_some()).then(b.offer.score().total_cmp(&a.offer.score()))
        });
        reasons
    }
}
