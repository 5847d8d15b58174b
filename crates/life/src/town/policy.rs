//! The town's motives. It decides as a Sim does: each measure advertises how far it would move each motive toward its
//! target, that is weighed by the motive's urgency, and one of the best is drawn.

use akimbo_mind::utility::Chooser;

use super::{Census, Citizen, Town, percent};
use crate::catalogue::{Aim, Catalogue};
use crate::person::{Age, Gender};

#[derive(Clone, Copy, Debug)]
pub struct TownMotive<'a> {
    pub label: &'a str,
    /// Both are percentages.
    pub level: f32,
    pub target: f32,
    pub urgency: f32,
}

/// What a census notes of one person.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct CensusEntry {
    gender: Gender,
    is_adult: bool,
    is_employed: bool,
}

#[derive(Clone, Copy)]
enum Measure {
    Hire,
    Fire,
    Welcome(CensusEntry),
    SeeOff(CensusEntry),
}

const fn adult(gender: Gender, is_employed: bool) -> CensusEntry {
    CensusEntry { gender, is_adult: true, is_employed }
}

const MEASURES: [Measure; 10] = {
    use Gender::{Female, Male};
    use Measure::{Fire, Hire, SeeOff, Welcome};
    let [a, b, c, d] = [adult(Female, true), adult(Female, false), adult(Male, true), adult(Male, false)];
    [Hire, Fire, Welcome(a), Welcome(b), Welcome(c), Welcome(d), SeeOff(a), SeeOff(b), SeeOff(c), SeeOff(d)]
};

impl Citizen {
    pub(super) fn census_entry(&self) -> CensusEntry {
        let is_adult = self.age == Age::Adult;
        CensusEntry { gender: self.gender, is_adult, is_employed: is_adult && self.post.is_some() }
    }
}

impl Census {
    /// Counts one person in, or with -1 out.
    pub(super) fn enter(&mut self, entry: CensusEntry, sign: i32) {
        let counts = [
            (&mut self.people, true),
            (&mut self.adults, entry.is_adult),
            (&mut self.women, entry.gender == Gender::Female),
            (&mut self.men, entry.gender == Gender::Male),
            (&mut self.employed, entry.is_employed),
        ];
        for (count, applies) in counts {
            *count = count.saturating_add_signed(sign * i32::from(applies));
        }
    }

    fn after(mut self, measure: Measure) -> Self {
        match measure {
            Measure::Hire => self.employed = (self.employed + 1).min(self.adults),
            Measure::Fire => self.employed = self.employed.saturating_sub(1),
            Measure::Welcome(entry) => self.enter(entry, 1),
            Measure::SeeOff(entry) => self.enter(entry, -1),
        }
        self
    }
}

impl Town {
    pub fn motives<'a>(&self, catalogue: &'a Catalogue) -> [TownMotive<'a>; 3] {
        self.motives_at(&self.count(), catalogue)
    }

    fn motives_at<'a>(&self, census: &Census, catalogue: &'a Catalogue) -> [TownMotive<'a>; 3] {
        let rules = &catalogue.tuning.town;
        let motive = |aim: &'a Aim, level: f32| {
            let (label, target) = (aim.label.as_str(), aim.target.0);
            TownMotive { label, level, target, urgency: aim.urgency.at((level - target).abs()) }
        };
        [
            motive(&rules.balance, census.women_percent()),
            motive(&rules.employment, census.employed_percent()),
            motive(&rules.population, percent(census.people, self.size)),
        ]
    }

    /// Returns the census that it leaves, which spares a large town a second pass through memory.
    pub(super) fn govern(&mut self, catalogue: &Catalogue) -> Census {
        const TOLD: usize = 5;
        let mut census = self.count();
        let measures = (census.people.max(self.size) as f32 * catalogue.tuning.town.measures.0.min(100.0)
            / 100.0)
            .ceil() as usize;
        // A measure for which nobody could be found is not tried again tonight.
        let mut is_spent = [false; MEASURES.len()];
        for turn in 0..measures {
            let now = self.motives_at(&census, catalogue);
            let gap = |motive: &TownMotive| (motive.level - motive.target).abs();
            let scores: [f32; MEASURES.len()] = std::array::from_fn(|index| {
                let then = self.motives_at(&census.after(MEASURES[index]), catalogue);
                let gains = now.iter().zip(&then).map(|(now, then)| (gap(now) - gap(then)) * now.urgency);
                if is_spent[index] { 0.0 } else { gains.sum() }
            });
            let Some(index) = Chooser::among(3, 0.5).choose(&scores, None, self.random.roll()) else { break };
            match self.take(MEASURES[index], &mut census.couples, catalogue) {
                Some((id, words)) => {
                    census = census.after(MEASURES[index]);
                    if turn < TOLD {
                        self.tell(format!("{} {words}", self[id].name()));
                    }
                }
                None => is_spent[index] = true,
            }
        }
        census
    }

    /// Returns whom it befell, and how the news puts it.
    fn take(
        &mut self,
        measure: Measure,
        couples: &mut u32,
        catalogue: &Catalogue,
    ) -> Option<(super::CitizenId, &'static str)> {
        Some(match measure {
            Measure::Hire => {
                let id = self.search(|_, citizen| citizen.post.is_none())?;
                self[id].post = Some(self.opening(Age::Adult, catalogue)?);
                (id, "has been hired")
            }
            Measure::Fire => {
                let id = self.search(|_, citizen| citizen.post.is_some())?;
                self[id].post = None;
                (id, "has been let go")
            }
            Measure::Welcome(CensusEntry { gender, is_employed, .. }) => {
                (self.welcome(gender == Gender::Female, is_employed, catalogue), "has moved to town")
            }
            Measure::SeeOff(entry) => {
                // Nobody whom the player has met is sent away, and the unattached go first.
                let can_go = |citizen: &Citizen| citizen.census_entry() == entry && citizen.sim.is_none();
                let single = self.search(|_, citizen| can_go(citizen) && citizen.love.is_none());
                let id = single.or_else(|| self.search(|_, citizen| can_go(citizen)))?;
                *couples = couples.saturating_sub(self[id].love.is_some().into());
                self.strike(id);
                (id, "has left town")
            }
        })
    }
}
