//! Every offer's score, broken into its factors: the data of the *why* panel.

use serde::{Deserialize, Serialize};

use super::{Offer, Refusal, locate, weights};
use crate::catalogue::MotiveId;
use crate::place::{Among, Finder};
use crate::{Sim, State, brain};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reason {
    /// Its factors, and the metres in its `approach`.
    pub offer: Offer,
    /// Their products sum to the offer's `need`. A job has none.
    pub gains: Vec<Gain>,
    pub refusal: Option<Refusal>,
    /// How likely the utility brain is to draw it.
    pub chance: f32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Gain {
    pub motive: MotiveId,
    pub amount: f32,
    pub urgency: f32,
}

impl State {
    pub(crate) fn reason(&self, sim: &Sim, offer: Offer, chance: f32) -> Reason {
        let is_felt = |&(motive, _): &(MotiveId, f32)| offer.job.is_none() && sim.level(motive).is_some();
        let gain = |(motive, amount): (MotiveId, f32)| Gain {
            motive,
            amount,
            urgency: weights(self, sim, motive)[usize::from(amount < 0.0)],
        };
        Reason {
            offer,
            gains: self.advertised(offer.choice).filter(is_felt).map(gain).collect(),
            refusal: None,
            chance,
        }
    }

    /// Every offer made to a Sim now: those that it can take, best first, and then those that it cannot.
    pub fn why(&self, sim: &Sim) -> Vec<Reason> {
        let odds = brain::odds(self, sim);
        let anywhere = Finder { view: self.view(), sims: &self.sims, sim, among: Among::All };
        let mut reasons = Vec::new();
        self.survey(sim, |hope| {
            let (offer, refusal) = match locate(self, sim, hope) {
                Ok(offer) => (offer, None),
                Err(Refusal::Busy) if anywhere.target(hope.choice).is_none() => {
                    (hope, Some(Refusal::Unreachable))
                }
                Err(refusal) => (hope, Some(refusal)),
            };
            let chance = odds.iter().find(|(drawn, _)| *drawn == offer).map_or(0.0, |&(_, chance)| chance);
            reasons.push(Reason { refusal, ..self.reason(sim, offer, chance) });
        });
        reasons.sort_by(|a, b| {
            a.refusal.is_some().cmp(&b.refusal.is_some()).then(b.offer.score().total_cmp(&a.offer.score()))
        });
        reasons
    }
}
