//! The town: everyone who lives in it, on screen or off, and what it does about its own motives.
//!
//! It is played once a day, at midnight, from a generator of its own. docs/player/town.md describes it.

mod body;
mod citizen;
mod fortune;
mod policy;

use std::collections::{BTreeMap, VecDeque};
use std::ops::{Index, IndexMut};

pub use citizen::{Citizen, HomeId};
pub(crate) use citizen::{CitizenId, Love, Post};
use serde::{Deserialize, Serialize};

use super::catalogue::Catalogue;
use super::lot::Lot;
use super::person::Age;
use super::world::{Dice, keep_latest};

const CENSUSES_KEPT: usize = 365;
const NEWS_KEPT: usize = 200;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Town {
    /// How many people it wants. At 0 it is only a register, and nothing happens in it.
    pub size: u32,
    pub day: u32,
    /// The latest, oldest first.
    pub census: VecDeque<Census>,
    /// Each line with its day; the latest, oldest first.
    pub news: VecDeque<(u32, String)>,
    /// Lots that anyone can go to, and the one that stands for every other home, as a visitor finds them.
    pub places: Vec<Lot>,
    pub house: Option<Lot>,
    /// The entry of one who has left is given to the next who comes.
    people: Vec<Citizen>,
    vacant: Vec<CitizenId>,
    homes: u32,
    random: Dice,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Census {
    pub day: u32,
    pub people: u32,
    pub adults: u32,
    pub women: u32,
    pub men: u32,
    pub employed: u32,
    /// Adults who have a partner, halved.
    pub couples: u32,
}

fn percent(part: u32, whole: u32) -> f32 {
    100.0 * part as f32 / whole.max(1) as f32
}

impl Census {
    pub fn women_percent(&self) -> f32 {
        percent(self.women, self.women + self.men)
    }

    pub fn employed_percent(&self) -> f32 {
        percent(self.employed, self.adults)
    }
}

impl Index<CitizenId> for Town {
    type Output = Citizen;

    fn index(&self, id: CitizenId) -> &Citizen {
        &self.people[id.0 as usize]
    }
}

impl IndexMut<CitizenId> for Town {
    fn index_mut(&mut self, id: CitizenId) -> &mut Citizen {
        &mut self.people[id.0 as usize]
    }
}

impl Town {
    /// With nobody in it.
    pub fn new(seed: u64) -> Self {
        let (census, news, places, people, vacant) = Default::default();
        let random = Dice::new(!seed);
        Self { size: 0, day: 0, census, news, places, house: None, people, vacant, homes: 0, random }
    }

    /// Adds adults until there are `size` people, with these chances of being a woman and of having a job.
    pub fn populate(&mut self, size: u32, women: f32, employed: f32, catalogue: &Catalogue) {
        self.size = size;
        for _ in self.count().people..size {
            let (is_woman, is_employed) = (self.random.roll() < women, self.random.roll() < employed);
            self.welcome(is_woman, is_employed, catalogue);
        }
        self.census.push_back(self.count());
    }

    /// Midnight: each background adult has its draw, and then the town sees to its motives.
    pub fn pass_day(&mut self, catalogue: &Catalogue) {
        self.day += 1;
        if self.size == 0 {
            return;
        }
        self.draw_fortunes(catalogue);
        let census = self.govern(catalogue);
        keep_latest(&mut self.census, CENSUSES_KEPT, census);
    }

    pub fn citizens(&self) -> impl Iterator<Item = (CitizenId, &Citizen)> {
        (0..).map(CitizenId).zip(&self.people).filter(|(_, citizen)| !citizen.has_left)
    }

    /// Who lives where.
    pub fn homes(&self) -> BTreeMap<HomeId, Vec<CitizenId>> {
        let mut homes = BTreeMap::<_, Vec<_>>::new();
        self.citizens().for_each(|(id, citizen)| homes.entry(citizen.home).or_default().push(id));
        homes
    }

    /// Such as "12 Mill Lane".
    pub fn address(&self, home: HomeId, catalogue: &Catalogue) -> String {
        let streets = &catalogue.tuning.town.streets;
        let count = streets.len().max(1);
        let street = streets.get(home.0 as usize % count).map_or("", String::as_str);
        format!("{} {street}", home.0 as usize / count + 1)
    }

    pub fn count(&self) -> Census {
        let mut census = Census { day: self.day, ..Census::default() };
        for (_, citizen) in self.citizens() {
            census.enter(citizen.census_entry(), 1);
            census.couples += u32::from(citizen.love.is_some());
        }
        Census { couples: census.couples / 2, ..census }
    }

    pub(super) fn enrol(&mut self, citizen: Citizen) -> CitizenId {
        let Some(id) = self.vacant.pop() else {
            self.people.push(citizen);
            return CitizenId(self.people.len() as u32 - 1);
        };
        self[id] = citizen;
        id
    }

    /// Takes someone off the register. One who has been on screen keeps the entry, as its Sim refers to it.
    pub(super) fn strike(&mut self, id: CitizenId) {
        self.part(id);
        self[id].has_left = true;
        if self[id].sim.is_none() {
            self.vacant.push(id);
        }
    }

    pub(super) fn new_home(&mut self) -> HomeId {
        self.homes += 1;
        HomeId(self.homes)
    }

    pub(super) fn pair(&mut self, a: CitizenId, b: CitizenId, love: Love) {
        for (id, with) in [(a, b), (b, a)] {
            self[id].love = Some(Love { with, ..love });
        }
    }

    pub(super) fn part(&mut self, id: CitizenId) {
        if let Some(love) = self[id].love.take() {
            self[love.with].love = None;
        }
    }

    /// Anyone at all, by chance.
    pub(super) fn someone(&mut self) -> Option<CitizenId> {
        let id = CitizenId(self.random.below(self.people.len()) as u32);
        self.people.get(id.0 as usize).filter(|citizen| !citizen.has_left).map(|_| id)
    }

    /// A background adult who will do, if a few tries find one.
    fn search(&mut self, will_do: impl Fn(CitizenId, &Citizen) -> bool) -> Option<CitizenId> {
        const TRIES: usize = 40;
        (0..TRIES).find_map(|_| {
            self.someone()
                .filter(|&id| self[id].age == Age::Adult && !self[id].players && will_do(id, &self[id]))
        })
    }

    pub(super) fn tell(&mut self, text: String) {
        keep_latest(&mut self.news, NEWS_KEPT, (self.day, text));
    }
}
