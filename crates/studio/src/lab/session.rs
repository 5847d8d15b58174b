//! What is being played: one run, or the same one under each of the four brains.

use std::sync::Arc;

use akimbo_life::lab::{Kit, LAST_TICK, Order, Recipe, Run, Scene, Setting};
use akimbo_life::think::Kind;
use akimbo_life::time::{SECONDS_PER_TICK, TICKS_PER_MINUTE, Tick};

use crate::Messages;

/// Times real time.
pub(super) const SPEEDS: [u16; 4] = [1, 3, 10, 60];
/// The most seconds that one frame plays, so that a stall does not become a leap.
const LONGEST_FRAME: f32 = 0.25;

#[derive(Clone)]
pub(super) struct Session {
    pub kit: Arc<Kit>,
    /// One, or one for each brain. All are at the same tick.
    lanes: Vec<Run>,
    /// The lane that the panels show.
    focus: usize,
    pub is_playing: bool,
    pub speed: u16,
    /// How far time has gone toward the next tick, from 0 to 1.
    pub between: f32,
}

impl Session {
    pub fn new(kit: Arc<Kit>, run: Run) -> Self {
        Self { kit, is_playing: run.now() == 0, lanes: vec![run], focus: 0, speed: 1, between: 0.0 }
    }

    pub fn lanes(&self) -> &[Run] {
        &self.lanes
    }

    pub fn run(&self) -> &Run {
        &self.lanes[self.focus]
    }

    pub fn scene(&self) -> &Scene {
        self.run().scene()
    }

    pub fn setting(&self) -> Setting {
        self.run().recipe().scene
    }

    pub fn now(&self) -> Tick {
        self.run().now()
    }

    pub fn is_four(&self) -> bool {
        self.lanes.len() > 1
    }

    /// Plays a recipe under its own brain, or under all four where the scene has a choice.
    pub fn start(&mut self, recipe: &Recipe, is_four: bool, messages: &mut Messages) {
        let is_four = is_four && recipe.scene.has_brains();
        let recipes =
            if is_four { Kind::ALL.map(|kind| recipe.with_brain(kind)).into() } else { vec![recipe.clone()] };
        let runs = recipes.iter().map(|recipe| Run::new(&self.kit, recipe));
        if let Some(lanes) = messages.report(runs.collect()) {
            self.lanes = lanes;
            (self.focus, self.between) = (if is_four { recipe.brain as usize } else { 0 }, 0.0);
        }
    }

    /// The run a little later, if it stands still with a brain that has not thought since it was changed.
    pub fn at_next_thought(&self) -> Option<Run> {
        let has_thought = |run: &Run| match run.scene() {
            Scene::Home(home) => home.memory().has_thought(),
            Scene::Survivor(scene) => scene.memory.has_thought(),
            Scene::Heist(_) | Scene::Pet(_) => true,
        };
        let mut ahead =
            (!self.is_playing && self.now() > 0 && !has_thought(self.run())).then(|| self.run().clone())?;
        let thinks = (1..=TICKS_PER_MINUTE).any(|ticks| {
            ahead.seek(self.now() + ticks);
            has_thought(&ahead)
        });
        thinks.then_some(ahead)
    }

    /// Of four lanes, keeps one.
    pub fn keep(&mut self, lane: usize) {
        self.lanes = vec![self.lanes.swap_remove(lane)];
        self.focus = 0;
    }

    pub fn order(&mut self, order: &Order, messages: &mut Messages) {
        messages.report(self.lanes.iter_mut().try_for_each(|run| run.order(order.clone())));
    }

    pub fn seek(&mut self, tick: Tick) {
        self.lanes.iter_mut().for_each(|run| run.seek(tick));
        self.between = 0.0;
    }

    pub fn step(&mut self, ticks: i32) {
        self.is_playing = false;
        self.seek(self.now().saturating_add_signed(ticks));
    }

    pub fn advance(&mut self, seconds: f32) {
        if self.is_playing {
            let ticks = self.between + seconds.min(LONGEST_FRAME) * f32::from(self.speed) / SECONDS_PER_TICK;
            self.seek(self.now() + ticks as Tick);
            self.between = ticks.fract();
            self.is_playing = self.now() < LAST_TICK;
        }
    }
}
