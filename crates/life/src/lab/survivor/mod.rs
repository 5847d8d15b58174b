//! The survivor: hungry, sleepy and hunted, under any of the four brains.

mod actions;
pub mod enemy;

use std::sync::{Arc, OnceLock};

pub use actions::{Activity, SETTLING};
use akimbo_mind::machine::Machine;
use enemy::{Enemy, Hunt, Sees};
use glam::Vec2;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

use super::ground::{Ground, Terrain};
use super::sight::Sight;
use super::tracked::Test;
use super::walker::{Walker, direction};
use super::{Counts, Order};
use crate::person::Look;
use crate::route::Rect;
use crate::think::{Design, Memory, Settings};
use crate::time::Tick;

pub const PATROLS: usize = 6;
/// The order of the needs, in the scene's file too.
const FEAR: usize = 0;
const HUNGER: usize = 1;
const SLEEP: usize = 2;
/// What each need gains in a tick.
const RATES: [f32; 3] = [-1.0, 0.09, 0.05];
const DISTRESS: f32 = 90.0;
/// Metres within which an enemy in view is frightening, and within which it kills.
const NOTICE: f32 = 6.5;
const CONTACT: f32 = 0.65;
/// How long it lives at the worst hunger, lies after passing out, and lies dead before another takes its place.
const STARVING: Tick = 300;
const FAINT: Tick = 80;
const MOURNING: Tick = 50;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rules {
    #[serde(rename = "format")]
    _format: i64,
    pub ground: Ground,
    pub look: Look,
    /// Enemies take these in turn.
    pub enemies: Vec<Look>,
    pub sites: Vec<Site>,
    pub patrols: Vec<[Vec2; 2]>,
    pub sight: Sight,
    pub timeout: Tick,
    pub brain: Design,
    /// The survivor's, and the enemies', who keep out of shelters.
    #[serde(skip)]
    terrains: [OnceLock<Terrain>; 2],
}

/// Somewhere worth going.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Site {
    pub name: String,
    pub offers: Use,
    pub stand: Vec2,
    pub toward: Vec2,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Use {
    Shelter,
    Food,
    Bed,
}

impl Rules {
    pub fn shelters(&self) -> impl Iterator<Item = Rect> {
        let shelters = self.sites.iter().filter(|site| site.offers == Use::Shelter);
        shelters.map(|site| Rect::between(site.stand, site.stand).grown(1.0))
    }

    pub fn terrain(&self, of_enemies: bool) -> &Terrain {
        let barred = || self.shelters().filter(|_| of_enemies).collect::<Vec<_>>();
        self.terrains[usize::from(of_enemies)].get_or_init(|| self.ground.terrain(&[], &barred()))
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Survivor {
    #[serde(skip)]
    pub rules: Arc<Rules>,
    pub now: Tick,
    pub design: Arc<Design>,
    pub memory: Memory<Activity>,
    pub body: Walker,
    pub levels: [f32; 3],
    /// What it is doing, and since when.
    pub doing: Option<(Activity, Tick)>,
    /// Mouthfuls in hand.
    pub food: u32,
    /// When it died or passed out.
    pub dead: Option<Tick>,
    pub fainted: Option<Tick>,
    pub enemies: Vec<Enemy>,
    pub sight: Sight,
    pub timeout: Tick,
    pub counts: Counts,
    /// For each site, when it will bear fruit again.
    pub ripe: Vec<Tick>,
    #[serde(skip)]
    hunt: Machine<Hunt, Vec<Test<Sees>>>,
    starved: Tick,
    spawned: u32,
    rng: Pcg32,
}

impl Survivor {
    pub fn new(rules: Arc<Rules>, seed: u64) -> Self {
        let mut scene = Self {
            now: 0,
            design: Arc::new(rules.brain.clone()),
            memory: Memory::default(),
            body: Walker::new(Vec2::ZERO, 0.0),
            levels: [0.0; 3],
            doing: None,
            food: 0,
            dead: None,
            fainted: None,
            enemies: Vec::new(),
            sight: rules.sight,
            timeout: rules.timeout,
            counts: Counts::default(),
            ripe: vec![0; rules.sites.len()],
            hunt: enemy::machine(rules.timeout),
            starved: 0,
            spawned: 0,
            rng: Pcg32::seed_from_u64(seed),
            rules: Arc::clone(&rules),
        };
        for &ends in &rules.patrols {
            let along = scene.rng.random();
            scene.add_patrol(ends, along);
        }
        scene.be_born();
        scene
    }

    /// An order that means nothing here is ignored.
    pub fn apply(&mut self, order: &Order) {
        match *order {
            Order::Patrol(ends) => self.add_patrol(ends, 0.0),
            Order::Dismiss(id) => self.enemies.retain(|enemy| enemy.id != id),
            Order::Sight(sight) => self.sight = sight,
            Order::Timeout(ticks) => (self.timeout, self.hunt) = (ticks, enemy::machine(ticks)),
            _ => {
                if let Some(design) = order.tune(&self.design.settings) {
                    self.memory.retune(Some(&self.design.settings), &design.settings);
                    self.design = Arc::new(design);
                }
            }
        }
    }

    pub fn settings(&self) -> &Settings {
        &self.design.settings
    }

    pub fn is_sheltered(&self) -> bool {
        self.rules.shelters().any(|shelter| shelter.contains(self.body.position))
    }

    pub fn tick(&mut self) {
        self.now += 1;
        if self.dead.is_some_and(|since| self.now - since >= MOURNING) {
            self.be_born();
        }
        self.tick_enemies();
        if self.dead.is_none() {
            self.feel();
        }
        let mut memory = std::mem::take(&mut self.memory);
        memory.think(&self.design, &*self, self.now);
        self.memory = memory;
        self.counts.back_and_forths = self.memory.back_and_forths;
        if self.dead.is_none() && self.fainted.is_none() {
            self.act();
        } else {
            self.doing = None;
        }
    }

    fn add_patrol(&mut self, ends: [Vec2; 2], along: f32) {
        let mesh = &self.rules.terrain(true).mesh;
        if let ([Some(a), Some(b)], true) = (ends.map(|end| mesh.nearest(end)), self.enemies.len() < PATROLS)
        {
            let mut enemy = Enemy::new(self.spawned, [a, b], along, self.now);
            enemy.body.position = mesh.nearest(enemy.body.position).unwrap_or(a);
            self.enemies.push(enemy);
            self.spawned += 1;
        }
    }

    /// A new life begins in the first shelter, with a new memory: death is a terminal state.
    fn be_born(&mut self) {
        let home =
            self.rules.shelters().next().map_or(Vec2::ONE, |shelter| shelter.min.midpoint(shelter.max));
        self.body = Walker::new(home, 0.0);
        self.levels = [0.0, self.rng.random_range(35.0..52.0), self.rng.random_range(15.0..40.0)];
        (self.dead, self.fainted, self.doing, self.food, self.starved) = (None, None, None, 0, 0);
        self.memory = Memory::default();
        self.memory.retune(None, &self.design.settings);
        self.memory.back_and_forths = self.counts.back_and_forths;
    }

    fn tick_enemies(&mut self) {
        let (terrain, here) = (self.rules.terrain(true), self.body.position);
        let is_exposed = self.dead.is_none() && !self.is_sheltered();
        let mut is_caught = false;
        for enemy in &mut self.enemies {
            let quarry = (is_exposed && self.sight.sees(terrain, &enemy.body, here)).then_some(here);
            enemy.tick(&self.hunt, &terrain.mesh, quarry, self.now);
            is_caught |=
                enemy.body.position.distance(here) < CONTACT && terrain.is_clear(enemy.body.position, here);
        }
        if is_exposed && is_caught {
            self.die();
        }
    }

    fn feel(&mut self) {
        let (here, is_sheltered) = (self.body.position, self.is_sheltered());
        let dread = |enemy: &Enemy| match enemy.hunt.state() {
            Hunt::Chase => 100.0,
            _ if !self.rules.terrain(false).is_clear(here, enemy.body.position) => 0.0,
            _ => {
                let is_facing = direction(enemy.body.facing).dot(here - enemy.body.position) > 0.0;
                (1.0 - here.distance(enemy.body.position) / NOTICE)
                    * if is_facing && !is_sheltered { 100.0 } else { 55.0 }
            }
        };
        let threat = self.enemies.iter().map(dread).fold(0.0, f32::max);
        for (level, rate) in self.levels.iter_mut().zip(RATES) {
            *level = (*level + rate).clamp(0.0, 100.0);
        }
        self.levels[FEAR] = self.levels[FEAR].max(threat.min(100.0));
        self.counts.distress += u32::from(self.levels[HUNGER].max(self.levels[SLEEP]) > DISTRESS);

        self.fainted = self.fainted.filter(|&since| self.now - since < FAINT);
        if self.fainted.is_some() {
            self.levels[SLEEP] -= 0.4;
        } else if self.levels[SLEEP] >= 100.0 {
            self.fainted = Some(self.now);
            self.counts.accidents += 1;
        }
        self.starved = if self.levels[HUNGER] >= 100.0 { self.starved + 1 } else { 0 };
        if self.starved >= STARVING {
            self.die();
        }
    }

    fn die(&mut self) {
        self.dead = Some(self.now);
        self.counts.deaths += 1;
    }
}
