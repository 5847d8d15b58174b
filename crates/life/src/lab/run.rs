//! A scene with its history: rewinding is going back to a kept copy, and playing its orders again.

use std::sync::Arc;

use akimbo_core::{Error, Result};
use serde::{Deserialize, Serialize};

use super::{Counts, Kit, Order, Scene, Setting};
use crate::think::Kind;
use crate::time::{TICKS_PER_DAY, Tick};

/// A run ends here.
pub const LAST_TICK: Tick = 7 * TICKS_PER_DAY;
/// A run keeps at most this many orders, which a share code can hold.
const ORDERS: usize = 5000;
/// A copy is kept this often, so a jump replays no more than this.
const KEEP_EVERY: Tick = 200;

/// All that it takes to make a run again: what a share code holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    pub scene: Setting,
    pub seed: u32,
    /// The brain that it starts with, where there is a choice.
    #[serde(default)]
    pub brain: Kind,
    /// In order of tick. Those of tick 0 are its parameters.
    #[serde(default)]
    pub orders: Vec<(Tick, Order)>,
    #[serde(default)]
    pub tick: Tick,
}

/// A tick on the timeline.
#[derive(Clone, Copy, Debug)]
pub struct Mark {
    /// An index into [`Run::activities`].
    pub activity: u8,
    pub distress: bool,
    pub back_and_forth: bool,
    /// An accident or a death.
    pub mishap: bool,
}

#[derive(Clone)]
pub struct Run {
    recipe: Recipe,
    scene: Scene,
    /// The scene at every `KEEP_EVERY`th tick, before that tick's orders.
    kept: Vec<Scene>,
    /// One for each tick that has been played, the first for tick 1.
    marks: Vec<Mark>,
    activities: Vec<Arc<str>>,
}

impl Recipe {
    pub fn new(scene: Setting, seed: u32) -> Self {
        Self { scene, seed, brain: Kind::default(), orders: Vec::new(), tick: 0 }
    }

    /// The same day under one brain throughout.
    pub fn with_brain(&self, brain: Kind) -> Self {
        let orders =
            self.orders.iter().filter(|(_, order)| !matches!(order, Order::Brain(_))).cloned().collect();
        Self { brain, orders, ..*self }
    }

    /// From the beginning, with every setting as it stands now.
    pub fn afresh(&self) -> Self {
        let mut fresh = Self { orders: Vec::new(), tick: 0, ..*self };
        for (_, order) in self.orders.iter().filter(|(tick, order)| *tick <= self.tick && order.is_setting())
        {
            fresh.add(order.clone());
        }
        fresh
    }

    /// Adds an order at the present tick. Later ones belong to a future that will not now happen.
    fn add(&mut self, order: Order) {
        let now = self.tick;
        self.orders.retain(|(tick, _)| *tick <= now);
        match order {
            Order::Brain(kind) if now == 0 => self.brain = kind,
            _ => match self.orders.iter_mut().find(|(tick, earlier)| *tick == now && order.replaces(earlier))
            {
                Some((_, earlier)) => *earlier = order,
                None => self.orders.push((now, order)),
            },
        }
    }

    fn check(&self) -> Result<()> {
        let ticks = self.orders.iter().map(|(tick, _)| *tick);
        let cause = if ticks.clone().chain([self.tick]).any(|tick| tick > LAST_TICK) {
            format!("a run lasts at most {LAST_TICK} ticks")
        } else if self.orders.len() > ORDERS {
            format!("a run holds at most {ORDERS} commands")
        } else if !ticks.is_sorted() || !self.orders.iter().all(|(_, order)| order.is_sane()) {
            "a command is out of order or out of range".to_owned()
        } else {
            return Ok(());
        };
        Err(Error::new(cause, "start the scene again, or ask for a new share code"))
    }
}

impl Run {
    pub fn new(kit: &Kit, recipe: &Recipe) -> Result<Self> {
        recipe.check()?;
        let mut scene = Scene::new(kit, recipe.scene, recipe.seed.into())?;
        scene.apply(&Order::Brain(recipe.brain));
        let kept = vec![scene.clone()];
        let mut run = Self { recipe: recipe.clone(), scene, kept, marks: Vec::new(), activities: Vec::new() };
        run.replay_to(recipe.tick);
        Ok(run)
    }

    pub fn recipe(&self) -> &Recipe {
        &self.recipe
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    pub fn now(&self) -> Tick {
        self.recipe.tick
    }

    pub fn marks(&self) -> &[Mark] {
        &self.marks
    }

    pub fn activities(&self) -> &[Arc<str>] {
        &self.activities
    }

    /// Gives an order now. What came after this tick is forgotten.
    pub fn order(&mut self, order: Order) -> Result<()> {
        let mut recipe = self.recipe.clone();
        recipe.add(order);
        recipe.check()?;
        if recipe.brain != self.recipe.brain {
            self.kept[0].apply(&Order::Brain(recipe.brain));
        }
        self.recipe = recipe;
        self.kept.truncate((self.now() / KEEP_EVERY) as usize + 1);
        self.marks.truncate(self.now() as usize);
        // It may have replaced an order that was already applied.
        self.replay_to(self.now());
        Ok(())
    }

    /// Goes to any tick, back or forward.
    pub fn seek(&mut self, tick: Tick) {
        let tick = tick.min(LAST_TICK);
        if (self.last_kept(tick)..=tick).contains(&self.now()) {
            self.play_to(tick)
        } else {
            self.replay_to(tick)
        }
    }

    fn last_kept(&self, tick: Tick) -> Tick {
        (tick / KEEP_EVERY).min(self.kept.len() as Tick - 1) * KEEP_EVERY
    }

    fn replay_to(&mut self, tick: Tick) {
        self.recipe.tick = self.last_kept(tick);
        self.scene = self.kept[(self.now() / KEEP_EVERY) as usize].clone();
        self.obey();
        self.play_to(tick);
    }

    fn play_to(&mut self, tick: Tick) {
        while self.now() < tick {
            let before = self.scene.counts();
            self.scene.tick();
            self.recipe.tick += 1;
            if self.now() == self.kept.len() as Tick * KEEP_EVERY {
                self.kept.push(self.scene.clone());
            }
            if self.now() as usize > self.marks.len() {
                self.mark(before);
            }
            self.obey();
        }
    }

    fn obey(&mut self) {
        let (orders, now) = (&self.recipe.orders, self.recipe.tick);
        let due = orders[orders.partition_point(|(tick, _)| *tick < now)..].iter();
        due.take_while(|(tick, _)| *tick == now).for_each(|(_, order)| self.scene.apply(order));
    }

    fn mark(&mut self, before: Counts) {
        let (activity, after) = (self.scene.activity(), self.scene.counts());
        let known = self.activities.iter().position(|known| **known == *activity);
        let index = known.unwrap_or_else(|| {
            self.activities.push(activity.into());
            self.activities.len() - 1
        });
        self.marks.push(Mark {
            activity: index as u8,
            distress: after.distress > before.distress,
            back_and_forth: after.back_and_forths > before.back_and_forths,
            mishap: after.accidents + after.deaths > before.accidents + before.deaths,
        });
    }
}
