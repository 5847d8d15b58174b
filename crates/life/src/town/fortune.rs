//! The one scored draw that each day brings a background adult.
//!
//! Scoring reads only the citizen's own entry, so a day is one pass through memory, and others are looked at only on
//! the rare day when something happens.

use super::{Citizen, CitizenId, Love, NEWS_KEPT, Town};
use crate::catalogue::{Catalogue, Happening, Id, Outcome, TraitId};
use crate::person::{Age, Gender};
use crate::world::weighted_index;

/// `factor` to a small whole power, the same on every machine.
fn times(factor: f32, count: usize) -> f32 {
    (0..count).fold(1.0, |product, _| product * factor)
}

/// Only the player changes a love that the player made.
fn is_possible(outcome: Outcome, citizen: &Citizen, catalogue: &Catalogue) -> bool {
    let love = citizen.love.filter(|love| !love.players);
    match outcome {
        Outcome::Job => citizen.post.is_none(),
        Outcome::Promotion => {
            citizen.post.is_some_and(|post| usize::from(post.rank) + 1 < catalogue.tuning.town.ranks.len())
        }
        Outcome::Resignation => citizen.post.is_some(),
        Outcome::Friendship => true,
        Outcome::Love => citizen.love.is_none(),
        Outcome::Marriage => love.is_some_and(|love| !love.married),
        Outcome::Baby => love.is_some_and(|love| love.married),
        Outcome::Parting => love.is_some(),
    }
}

/// `by_trait` is the happening's factor for each trait.
fn score(happening: &Happening, by_trait: &[f32], citizen: &Citizen, catalogue: &Catalogue) -> f32 {
    if !is_possible(happening.outcome, citizen, catalogue) {
        return 0.0;
    }
    let traits: f32 = citizen.traits().map(|id| by_trait[id.index()]).product();
    let character = traits * citizen.personality.suits(&happening.suits, catalogue);
    let ties = times(happening.friend, citizen.friends.iter().flatten().count())
        * times(happening.child, citizen.children.into());
    let work = citizen.post.map_or(1.0, |post| happening.employed * times(happening.rank, post.rank.into()));
    (happening.weight * character * ties * work).max(0.0)
}

impl Town {
    pub(super) fn draw_fortunes(&mut self, catalogue: &Catalogue) {
        let rules = &catalogue.tuning.town;
        let factors = |happening: &Happening| {
            catalogue.ids::<TraitId>().map(|id| happening.traits.get(id).unwrap_or(1.0)).collect()
        };
        let by_trait: Vec<Vec<f32>> = catalogue.happenings.iter().map(factors).collect();
        let mut scores = vec![0.0; catalogue.happenings.len()];
        let mut told = 0;
        for id in (0..self.people.len() as u32).map(CitizenId) {
            let citizen = &self[id];
            if citizen.has_left || citizen.players {
                continue;
            }
            if citizen.age == Age::Child {
                // One who has been on screen keeps its body, and so its age.
                if citizen.sim.is_none()
                    && citizen.born.is_some_and(|born| self.day - born >= rules.childhood)
                {
                    self.come_of_age(id);
                }
                continue;
            }
            for ((score_of, happening), by_trait) in
                scores.iter_mut().zip(&catalogue.happenings).zip(&by_trait)
            {
                *score_of = score(happening, by_trait, citizen, catalogue);
            }
            let along = self.random.roll() * (rules.quiet.0 + scores.iter().sum::<f32>());
            let drawn = weighted_index(along, scores.iter().copied());
            let Some(happening) = drawn.map(|index| &catalogue.happenings[index]) else { continue };
            let other = self.bring_about(happening.outcome, id, catalogue);
            // A large town's news is a sample, which leaves room for the days before.
            if let Some(other) = other.filter(|_| told < NEWS_KEPT / 8 && !happening.news.is_empty()) {
                let title = self[id].post.map(|post| post.title(catalogue)).unwrap_or_default();
                let text =
                    happening.news.replace("{sim}", &self[id].name()).replace("{other}", &self[other].name());
                self.tell(text.replace("{post}", &title));
                told += 1;
            }
        }
    }

    fn come_of_age(&mut self, id: CitizenId) {
        let home = self.new_home();
        let citizen = &mut self[id];
        (citizen.age, citizen.born, citizen.post, citizen.home) = (Age::Adult, None, None, home);
    }

    /// Returns the other person whom it concerns, or the same one; None if it came to nothing.
    fn bring_about(&mut self, outcome: Outcome, id: CitizenId, catalogue: &Catalogue) -> Option<CitizenId> {
        let partner = self[id].love.map(|love| love.with).filter(|&with| !self[with].players);
        match outcome {
            Outcome::Job => self[id].post = Some(self.opening(Age::Adult, catalogue)?),
            Outcome::Promotion => self[id].post.as_mut()?.rank += 1,
            Outcome::Resignation => self[id].post = None,
            Outcome::Friendship => {
                let other = self.search(|other, _| other != id)?;
                for (own, friend) in [(id, other), (other, id)] {
                    self[own].friends.rotate_right(1);
                    self[own].friends[0] = Some(friend);
                }
                return Some(other);
            }
            Outcome::Love => return self.fall_in_love(id),
            Outcome::Marriage => {
                self.pair(id, partner?, Love { with: id, married: true, players: false });
                self[partner?].home = self[id].home;
                return partner;
            }
            Outcome::Baby => {
                let other = partner?;
                let gender = if self.random.roll() < 0.5 { Gender::Female } else { Gender::Male };
                let (mut baby, post) = (self.invent(gender, catalogue), self.opening(Age::Child, catalogue));
                (baby.age, baby.born, baby.post) = (Age::Child, Some(self.day), post);
                (baby.home, baby.family_name) = (self[id].home, self[id].family_name.clone());
                self.enrol(baby);
                [id, other]
                    .into_iter()
                    .for_each(|parent| self[parent].children = self[parent].children.saturating_add(1));
                return partner;
            }
            Outcome::Parting => {
                if self[partner?].home == self[id].home {
                    self[id].home = self.new_home();
                }
                self.part(id);
                return partner;
            }
        }
        Some(id)
    }

    /// With a friend if one will do, and otherwise with a stranger. A shared family name is taken for kinship.
    fn fall_in_love(&mut self, id: CitizenId) -> Option<CitizenId> {
        let own = self[id].clone();
        let suits = |other_id: CitizenId, other: &Citizen| {
            let is_free =
                other.love.is_none() && other.age == Age::Adult && !other.players && !other.has_left;
            let is_kin =
                other_id == id || (!own.family_name.is_empty() && other.family_name == own.family_name);
            is_free && !is_kin && own.could_love(other.gender) && other.could_love(own.gender)
        };
        let friend = own.friends.into_iter().flatten().find(|&friend| suits(friend, &self[friend]));
        let other = friend.or_else(|| self.search(suits))?;
        self.pair(id, other, Love { with: other, married: false, players: false });
        let gender = self[other].gender;
        self[id].learn(gender);
        self[other].learn(own.gender);
        Some(other)
    }
}
