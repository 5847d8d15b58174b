//! A citizen: the little that is kept of someone off screen. It has no motives, position or actions.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Town;
use crate::catalogue::{CareerId, Catalogue, Id, TraitId};
use crate::person::{Age, Gender, Person, Personality, TRAITS};
use crate::sim::SimId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct CitizenId(pub u32);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct HomeId(pub u32);

impl HomeId {
    pub const PLAYERS: Self = Self(0);
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Citizen {
    given_name: Arc<str>,
    pub(super) family_name: Arc<str>,
    pub gender: Gender,
    pub age: Age,
    traits: [Option<TraitId>; TRAITS],
    pub personality: Personality,
    pub home: HomeId,
    pub post: Option<Post>,
    pub love: Option<Love>,
    /// How often it has been drawn to each gender. All are 0 at first, which rules nobody out.
    pub orientation: [u8; 3],
    /// The latest first. One may since have left, and a newcomer have taken its place.
    pub friends: [Option<CitizenId>; 3],
    pub children: u8,
    /// Once it has been on screen.
    pub sim: Option<SimId>,
    /// One of the player's household, whom the town leaves alone.
    pub players: bool,
    /// For a child who was born here, the day.
    pub(super) born: Option<u32>,
    pub(super) has_left: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Post {
    pub career: CareerId,
    pub rank: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Love {
    pub with: CitizenId,
    pub married: bool,
    /// The player made it, so only the player can change it.
    pub players: bool,
}

impl Post {
    /// Such as "Senior Chef".
    pub fn title(&self, catalogue: &Catalogue) -> String {
        let (ranks, label) = (&catalogue.tuning.town.ranks, &catalogue[self.career].label);
        let rank = ranks.get(usize::from(self.rank)).filter(|_| catalogue[self.career].age == Age::Adult);
        rank.map_or_else(|| label.clone(), |rank| rank.replace("{}", label))
    }
}

impl Citizen {
    /// The entry for someone whom a file or the player describes.
    pub fn of(person: &Person, sim: SimId, home: HomeId) -> Self {
        Self {
            given_name: person.name.as_str().into(),
            gender: person.gender,
            age: person.age,
            traits: std::array::from_fn(|index| person.traits.get(index).copied()),
            personality: person.personality,
            home,
            post: person.career.map(|career| Post { career, rank: 0 }),
            sim: Some(sim),
            ..Self::default()
        }
    }

    pub fn name(&self) -> String {
        format!("{} {}", self.given_name, self.family_name).trim().to_owned()
    }

    pub fn traits(&self) -> impl Iterator<Item = TraitId> {
        self.traits.into_iter().flatten()
    }

    /// Whether it could fall for someone of this gender.
    pub fn could_love(&self, gender: Gender) -> bool {
        self.orientation == [0; 3] || self.orientation[gender as usize] > 0
    }

    pub fn learn(&mut self, gender: Gender) {
        self.orientation[gender as usize] = self.orientation[gender as usize].saturating_add(1);
    }
}

impl Town {
    /// A new adult in a home of its own.
    pub(super) fn welcome(&mut self, is_woman: bool, is_employed: bool, catalogue: &Catalogue) -> CitizenId {
        let mut citizen = self.invent(if is_woman { Gender::Female } else { Gender::Male }, catalogue);
        citizen.home = self.new_home();
        citizen.post = if is_employed { self.opening(Age::Adult, catalogue) } else { None };
        citizen.friends[0] = self.someone();
        self.enrol(citizen)
    }

    pub(super) fn invent(&mut self, gender: Gender, catalogue: &Catalogue) -> Citizen {
        let mut traits = [None; TRAITS];
        for slot in 0..TRAITS {
            let fits = |id: &TraitId| {
                traits.iter().flatten().all(|&own| own != *id && !catalogue.are_opposites(own, *id))
            };
            let draws = (0..8).map(|_| TraitId::from_index(self.random.below(catalogue.traits.len())));
            traits[slot] = draws.filter(|_| !catalogue.traits.is_empty()).find(fits);
        }
        let [neat, playful, nice, active, outgoing] =
            [(); 5].map(|()| (self.random.below(11) as f32 + self.random.below(11) as f32 - 10.0) / 10.0);
        Citizen {
            given_name: self.random.pick(&catalogue.tuning.town.given_names).unwrap_or_else(|| "?".into()),
            family_name: self.random.pick(&catalogue.tuning.town.family_names).unwrap_or_default(),
            gender,
            traits,
            personality: Personality { neat, playful, nice, active, outgoing },
            ..Citizen::default()
        }
    }

    /// The first rank of any career for this age.
    pub fn opening(&mut self, age: Age, catalogue: &Catalogue) -> Option<Post> {
        let careers = || catalogue.ids::<CareerId>().filter(|&career| catalogue[career].age == age);
        careers().nth(self.random.below(careers().count())).map(|career| Post { career, rank: 0 })
    }

    /// A citizen as it first comes on screen, with a body drawn by chance.
    pub(crate) fn person(&mut self, id: CitizenId, catalogue: &Catalogue) -> Person {
        let (seed, citizen) = (self.random.bits(), &self[id]);
        let (look, physique) = super::body::draw(citizen, seed, &catalogue.tuning);
        Person {
            name: citizen.name(),
            gender: citizen.gender,
            age: citizen.age,
            look,
            physique,
            personality: citizen.personality,
            traits: citizen.traits().collect(),
            career: citizen.post.map(|post| post.career),
        }
    }
}
