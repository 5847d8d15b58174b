//! The hero, who follows a plan or the player's clicks.

use std::sync::Arc;

use akimbo_mind::plan::{Action, Facts};
use glam::Vec2;
use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::rules::{self, Duty, Fact, HeroAction, Move, Rules};
use super::{Guard, HEALTH, Heist, Noise, Outcome, REACH, cover};
use crate::lab::walker::Walker;
use crate::think::goap::{Course, Problem, Reason, Step};
use crate::time::Tick;

/// Metres a second.
const WALK: f32 = 1.4;
const RUN: f32 = 3.0;
/// Metres over which running is heard.
const FOOTSTEPS: f32 = 2.5;
/// How long a swing takes. It lands half way.
pub const SWING: Tick = 10;
const DAMAGE: f32 = 24.0;
/// The tick of a throw at which the cup leaves the hand.
const RELEASE: Tick = 5;
/// The longest that the hero waits for a guard to look away.
const PATIENCE: Tick = 60;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Hero {
    pub body: Walker,
    pub health: f32,
    pub is_played: bool,
    pub course: Option<Course<HeroAction>>,
    pub plans: u32,
    pub errand: Option<Errand>,
    /// When the work at the errand's place began.
    pub working: Option<Tick>,
    /// When the present swing began.
    pub swing: Option<Tick>,
    pub hit: Option<Tick>,
    pub is_moving: bool,
    /// The cover being made for.
    pub hideout: Option<Vec2>,
    /// Those facts that only the hero changes.
    pub(super) facts: u64,
    was_seen: bool,
    next_swing: Tick,
    waited: Tick,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Errand {
    Walk(Vec2),
    Run(Vec2),
    Throw(Vec2),
    Attack(usize),
    Do(HeroAction),
}

impl Hero {
    pub(super) fn new(at: Vec2) -> Self {
        Self { body: Walker::new(at, std::f32::consts::PI), health: HEALTH, ..Self::default() }
    }

    pub fn has(&self, fact: Fact) -> bool {
        self.facts & fact.bit() != 0
    }

    /// Neither dead nor away with the treasure.
    pub fn is_about(&self) -> bool {
        self.health > 0.0 && !self.has(Fact::Out)
    }

    pub(super) fn is_winding_up(&self, now: Tick) -> bool {
        self.swing.is_some_and(|start| now - start < SWING / 2)
    }

    pub(super) fn wound(&mut self, damage: f32, now: Tick) {
        (self.health, self.hit) = ((self.health - damage).max(0.0), Some(now));
    }

    pub(super) fn begin(&mut self, errand: Option<Errand>) {
        (self.errand, self.working, self.hideout, self.waited) = (errand, None, None, 0);
        self.body.halt();
    }
}

impl Heist {
    pub(super) fn plan(&mut self, reason: Reason) {
        let step = |rule: &rules::Action| {
            let (needs, gives) = (rules::facts(&rule.needs), rules::facts(&rule.gives));
            let action = Action::new(needs, gives, rule.cost.unwrap_or(self.fight_cost));
            Step { label: rule.label.clone(), action, deed: rule.deed }
        };
        let steps = self.rules.actions.iter().map(step).collect();
        let problem = Problem { start: self.facts(), goal: Facts::on(Fact::Out.bit()), steps };
        if self.hero.is_about() {
            self.hero.course = problem.solve(self.now, reason).filter(|_| !self.hero.is_played);
            self.hero.plans += u32::from(!self.hero.is_played);
        }
    }

    /// Ticks off what is done, and plans again on being seen or when the rest can no longer work.
    fn follow_plan(&mut self) {
        let facts = self.facts();
        let is_seen = facts & Fact::Seen.bit() != 0;
        let is_alarmed = is_seen && !self.hero.was_seen;
        self.hero.was_seen = is_seen;
        let is_sound = self.hero.course.as_mut().is_some_and(|course| {
            while course.step().is_some_and(|step| step.action.gives.hold(facts)) {
                course.done += 1;
            }
            let apply = |facts, step: &Step<HeroAction>| {
                step.action.needs.hold(facts).then(|| step.action.gives.apply(facts))
            };
            course.steps[course.done..].iter().try_fold(facts, apply).is_some()
        });
        // A step that has used up what it needed, as a throw does, is given its time to take effect.
        let is_at_work = self.hero.working.is_some() && self.hero.errand == self.planned();
        if is_alarmed || !is_sound && !is_at_work {
            self.plan(if is_alarmed { Reason::Seen } else { Reason::WorldChanged });
        }
        if self.planned() != self.hero.errand {
            self.hero.begin(self.planned());
        }
    }

    fn planned(&self) -> Option<Errand> {
        self.hero.course.as_ref().and_then(Course::step).map(|step| Errand::Do(step.deed))
    }

    pub(super) fn tick_hero(&mut self) {
        let (rules, before) = (Arc::clone(&self.rules), self.hero.body.position);
        if !self.hero.is_about() {
            self.hero.begin(None);
            (self.hero.swing, self.hero.is_moving) = (None, false);
            return;
        }
        if !self.hero.is_played {
            self.follow_plan();
        }
        if let Some(start) = self.hero.swing {
            self.go_on_swinging(self.now - start);
        } else if self.hero.errand.is_some_and(|errand| self.run_errand(errand, &rules)) {
            self.hero.begin(None);
        }
        self.hero.is_moving = self.hero.body.position != before;
        if self.hero.has(Fact::Treasure) && self.hero.body.position.distance(rules.exit) < 0.5 {
            self.hero.facts |= Fact::Out.bit();
            self.hero.course.iter_mut().for_each(|course| course.done = course.steps.len());
        }
    }

    /// Returns whether it is over.
    fn run_errand(&mut self, errand: Errand, rules: &Rules) -> bool {
        match errand {
            Errand::Walk(to) => self.go(to, WALK),
            Errand::Run(to) => self.go(to, RUN),
            Errand::Throw(at) => self.throw(at, SWING),
            Errand::Attack(guard) => self.attack(guard),
            Errand::Do(deed) if !self.can(deed) && self.hero.working.is_none() => true,
            Errand::Do(HeroAction::Leave) => self.go(rules.exit, WALK),
            Errand::Do(HeroAction::Run) => self.go(rules.exit, RUN),
            Errand::Do(HeroAction::Hide) => self.hide(),
            Errand::Do(HeroAction::Fight) => {
                let hunter = self.nearest(self.hero.body.position, Guard::is_hunting);
                let foe = hunter.or_else(|| self.nearest(rules.doorway(), |guard| !guard.is_beaten()));
                foe.is_none_or(|guard| self.attack(guard))
            }
            Errand::Do(deed) => {
                let Some(chore) = rules.chores.get(&deed) else { return true };
                if !self.go(chore.stand, WALK) {
                    return false;
                }
                let gained = match deed {
                    HeroAction::Throw => return self.throw(rules.decoy, chore.ticks),
                    HeroAction::Key => Fact::Key,
                    HeroAction::Cup => Fact::Cup,
                    HeroAction::Unlock => Fact::DoorOpen,
                    _ => Fact::Treasure,
                };
                self.hero.body.face(chore.toward);
                let is_done = self.now - *self.hero.working.get_or_insert(self.now) >= chore.ticks;
                self.hero.facts |= if is_done { gained.bit() } else { 0 };
                is_done
            }
        }
    }

    fn nearest(&self, to: Vec2, among: impl Fn(&Guard) -> bool) -> Option<usize> {
        let gap = |index: &usize| self.guards[*index].body.position.distance(to);
        (0..self.guards.len())
            .filter(|&index| among(&self.guards[index]))
            .min_by(|a, b| gap(a).total_cmp(&gap(b)))
    }

    /// Left to itself, a walking hero waits a while before it steps into a guard's sight.
    fn go(&mut self, to: Vec2, speed: f32) -> bool {
        let mut body = self.hero.body.clone();
        let arrived = body.walk(&self.terrain().mesh, to, speed);
        let is_watched = |point: Vec2| {
            let mut guards = self.guards.iter().filter(|guard| !guard.is_beaten());
            guards.any(|guard| self.rules.sight.sees(self.terrain(), &guard.body, point))
        };
        let (here, is_wary) = (self.hero.body.position, !self.hero.is_played && speed < RUN && !arrived);
        if is_wary
            && self.hero.waited < PATIENCE
            && is_watched(here.lerp(body.position, 6.0))
            && !is_watched(here)
        {
            self.hero.waited += 1;
            return false;
        }
        if speed >= RUN && !arrived && self.noise.is_none_or(|noise| self.now - noise.tick >= 5) {
            self.noise = Some(Noise { at: body.position, radius: FOOTSTEPS, tick: self.now });
        }
        self.hero.body = body;
        arrived
    }

    /// It lasts for `ticks`, which gives the guard time to go and look.
    fn throw(&mut self, at: Vec2, ticks: Tick) -> bool {
        if !self.can(HeroAction::Throw) && self.hero.working.is_none() {
            return true;
        }
        self.hero.body.face(at);
        let elapsed = self.now - *self.hero.working.get_or_insert(self.now);
        if elapsed == RELEASE {
            self.thrown =
                Some((self.hero.body.position, self.terrain().mesh.nearest(at).unwrap_or(at), self.now));
            self.hero.facts &= !Fact::Cup.bit();
        }
        elapsed >= ticks
    }

    fn hide(&mut self) -> bool {
        let is_exposed = |spot: Vec2| {
            let mut hunters = self.guards.iter().filter(|guard| guard.is_hunting());
            hunters.any(|guard| self.terrain().is_clear(guard.body.position, spot))
        };
        if self.hero.hideout.is_none_or(|spot| self.now.is_multiple_of(5) && is_exposed(spot)) {
            self.hero.hideout = cover::best(&self.cover(None)).map(|spot| spot.at);
        }
        self.hero.hideout.is_none_or(|spot| self.go(spot, RUN) && self.hero.is_played)
    }

    fn attack(&mut self, index: usize) -> bool {
        let Some(guard) = self.guards.get(index).filter(|guard| guard.duty.state() != Duty::Dead) else {
            return true;
        };
        let (here, there) = (self.hero.body.position, guard.body.position);
        if here.distance(there) > REACH || !self.terrain().is_clear(here, there) {
            let mut body = self.hero.body.clone();
            body.walk(&self.terrain().mesh, there, WALK);
            self.hero.body = body;
            return false;
        }
        self.hero.body.halt();
        self.hero.body.face(there);
        let swings = self.hero.is_played || self.now >= self.hero.next_swing;
        self.hero.swing = swings.then_some(self.now);
        swings && self.hero.is_played
    }

    fn go_on_swinging(&mut self, elapsed: Tick) {
        let here = self.hero.body.position;
        if let Some(index) = self.nearest(here, |guard| guard.duty.state() != Duty::Dead) {
            let guard = &mut self.guards[index];
            let at = guard.body.position;
            self.hero.body.face(at);
            if elapsed == SWING / 2 {
                let outcome = match guard.stance() {
                    _ if at.distance(here) > 1.3 * REACH => Outcome::Missed,
                    Some(Move::Block) => Outcome::Blocked,
                    _ => Outcome::Hit,
                };
                if outcome == Outcome::Hit {
                    (guard.health, guard.hit) = ((guard.health - DAMAGE).max(0.0), Some(self.now));
                }
                self.record(at, outcome);
            }
        }
        if elapsed >= SWING {
            (self.hero.swing, self.hero.next_swing) = (None, self.now + self.rng.random_range(2..14));
        }
    }
}
