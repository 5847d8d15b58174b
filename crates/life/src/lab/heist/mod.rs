//! The heist: a hero who plans, among guards who are state machines.

pub mod cover;
mod guard;
mod hero;
pub mod rules;

use std::sync::Arc;

use glam::Vec2;
pub(crate) use guard::Guard;
pub use hero::{Errand, Hero, SWING};
use rand::SeedableRng;
use rand_pcg::Pcg32;
use rules::{Duty, Fact, HeroAction, Rules};
use serde::Serialize;

use super::Order;
use super::ground::Terrain;
use crate::think::goap::Reason;
use crate::time::Tick;

pub(crate) const HEALTH: f32 = 100.0;
/// Metres between two fighters.
const REACH: f32 = 1.35;
/// How long a thrown cup is in the air.
pub const FLIGHT: Tick = 10;
/// Metres over which a breaking cup is heard.
const CRASH: f32 = 6.5;
/// A guard who is further than this from the door does not keep it.
const WATCH: f32 = 3.0;

#[derive(Clone, Debug, Serialize)]
pub struct Heist {
    #[serde(skip)]
    pub rules: Arc<Rules>,
    pub now: Tick,
    pub hero: Hero,
    pub guards: Vec<Guard>,
    pub fight_cost: u32,
    /// In the order of [`cover::FACTORS`].
    pub weights: [f32; 5],
    /// A cup in the air: from, to, and when it was thrown.
    pub thrown: Option<(Vec2, Vec2, Tick)>,
    pub noise: Option<Noise>,
    /// The last few blows.
    pub blows: Vec<Blow>,
    rng: Pcg32,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Noise {
    pub at: Vec2,
    pub radius: f32,
    pub tick: Tick,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Blow {
    /// Where its target stood.
    pub at: Vec2,
    pub outcome: Outcome,
    pub tick: Tick,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Outcome {
    Hit,
    Blocked,
    Missed,
}

impl Heist {
    pub fn new(rules: Arc<Rules>, seed: u64) -> Self {
        let mut rng = Pcg32::seed_from_u64(seed);
        let mut heist = Self {
            now: 0,
            hero: Hero::new(rules.exit),
            guards: (0..rules.guards.len()).map(|post| Guard::new(&rules, post, &mut rng)).collect(),
            fight_cost: rules.fight_cost,
            weights: rules.cover,
            thrown: None,
            noise: None,
            blows: Vec::new(),
            rng,
            rules,
        };
        heist.plan(Reason::NewGoal);
        heist
    }

    pub fn tick(&mut self) {
        self.now += 1;
        let now = self.now;
        self.blows.retain(|blow| now - blow.tick < 15);
        if let Some((_, at, _)) = self.thrown.take_if(|(.., tick)| now - *tick >= FLIGHT) {
            self.noise = Some(Noise { at, radius: CRASH, tick: now });
        }
        self.tick_hero();
        for guard in 0..self.guards.len() {
            self.tick_guard(guard);
        }
    }

    /// An order that means nothing here is ignored.
    pub fn apply(&mut self, order: &Order) {
        match *order {
            Order::FightCost(cost) => {
                self.fight_cost = cost;
                self.plan(Reason::CostsChanged);
            }
            Order::Cover(weights) => self.weights = weights,
            Order::Play(is_played) => {
                self.hero.is_played = is_played;
                self.hero.begin(None);
                self.plan(Reason::NewGoal);
            }
            Order::Hero(errand) if self.hero.is_played => self.hero.begin(Some(errand)),
            _ => {}
        }
    }

    pub fn terrain(&self) -> &Terrain {
        self.rules.terrain(self.hero.has(Fact::DoorOpen))
    }

    /// The state of the world, as the planner sees it.
    pub fn facts(&self) -> u64 {
        let keeps_door =
            |guard: &Guard| !guard.is_beaten() && guard.body.position.distance(self.rules.doorway()) < WATCH;
        let seen = if self.guards.iter().any(Guard::is_hunting) { Fact::Seen.bit() } else { 0 };
        self.hero.facts | seen | if self.guards.iter().any(keeps_door) { 0 } else { Fact::DoorClear.bit() }
    }

    /// How good each tile is as cover: for a guard from the hero, or with `None`, for the hero from the guards.
    pub fn cover(&self, guard: Option<usize>) -> Vec<cover::Candidate> {
        let able = || self.guards.iter().filter(|guard| guard.duty.state() != Duty::Dead);
        let is_hunted = able().any(Guard::is_hunting);
        let (seeker, threats) = match guard.and_then(|guard| self.guards.get(guard)) {
            Some(guard) => (&guard.body, vec![&self.hero.body]),
            None => {
                let threats = able().filter(|guard| guard.is_hunting() || !is_hunted);
                (&self.hero.body, threats.map(|guard| &guard.body).collect())
            }
        };
        cover::candidates(self.terrain(), self.rules.ground.size, seeker.position, &threats, self.weights)
    }

    /// Whether the hero has what it takes, whatever the risk.
    pub fn can(&self, deed: HeroAction) -> bool {
        let has = |fact| self.hero.has(fact);
        match deed {
            HeroAction::Key => !has(Fact::Key),
            HeroAction::Cup => !has(Fact::Cup),
            HeroAction::Throw => has(Fact::Cup),
            HeroAction::Unlock => has(Fact::Key) && !has(Fact::DoorOpen),
            HeroAction::Treasure => has(Fact::DoorOpen) && !has(Fact::Treasure),
            HeroAction::Leave | HeroAction::Run | HeroAction::Hide | HeroAction::Fight => true,
        }
    }

    fn record(&mut self, at: Vec2, outcome: Outcome) {
        self.blows.push(Blow { at, outcome, tick: self.now });
    }
}
