//! A guard: one machine for its duty, one for its moves in a fight, and one for how it feels.

use std::sync::Arc;

use glam::Vec2;
use rand::RngExt;
use rand_pcg::Pcg32;
use serde::Serialize;

use super::rules::{Cue, Duty, Emotion, Move, Rules};
use super::{HEALTH, Heist, Outcome, REACH, cover};
use crate::lab::tracked::{Test, Tracked};
use crate::lab::walker::Walker;
use crate::time::{SECONDS_PER_TICK, Tick};

/// Metres a second.
const STROLL: f32 = 0.9;
const HURRY: f32 = 1.4;
const SPRINT: f32 = 2.3;
/// Ticks of chasing that tire it. It gets its breath back as slowly.
const STAMINA: Tick = 70;
/// How long a frightened guard backs off before it runs.
const BACKING: Tick = 22;
const DAMAGE: f32 = 9.0;
/// Health regained in a tick in cover.
const MENDING: f32 = 0.06;

#[derive(Clone, Debug, Serialize)]
pub struct Guard {
    pub body: Walker,
    pub health: f32,
    pub duty: Tracked<Duty>,
    pub moves: Tracked<Move>,
    pub emotion: Tracked<Emotion>,
    /// Where it last saw or heard something, or the cover that it runs to.
    pub mark: Vec2,
    /// When it was last hit, and when it last landed a blow.
    pub hit: Option<Tick>,
    landed: Option<Tick>,
    /// The next point of its round.
    leg: usize,
    /// When it reached its mark, and which way it then faced.
    arrived: Option<(Tick, f32)>,
    effort: Tick,
    is_tired: bool,
}

impl Guard {
    pub(super) fn new(rules: &Rules, post: usize, rng: &mut Pcg32) -> Self {
        let round = &rules.guards[post].round;
        let leg = rng.random_range(0..round.len() as u32) as usize;
        let start = round[leg].lerp(round[(leg + 1) % round.len()], rng.random());
        Self {
            body: Walker::new(start, 0.0),
            health: HEALTH,
            duty: Tracked::new(rules.duty.start, 0),
            moves: Tracked::new(rules.fight.start, 0),
            emotion: Tracked::new(rules.emotion.start, 0),
            mark: start,
            hit: None,
            landed: None,
            leg: (leg + 1) % round.len(),
            arrived: None,
            effort: 0,
            is_tired: false,
        }
    }

    pub fn is_hunting(&self) -> bool {
        matches!(self.duty.state(), Duty::Chase | Duty::Fight)
    }

    pub fn is_beaten(&self) -> bool {
        matches!(self.duty.state(), Duty::Flee | Duty::Dead)
    }

    /// What it does in a fight, if it is in one.
    pub fn stance(&self) -> Option<Move> {
        (self.duty.state() == Duty::Fight).then(|| self.moves.state())
    }

    /// Walks to its mark, then looks from side to side.
    fn investigate(&mut self, mesh: &crate::route::Navmesh, speed: f32, now: Tick) {
        if self.body.walk(mesh, self.mark, speed) {
            let (since, facing) = *self.arrived.get_or_insert((now, self.body.facing));
            self.body.turn_to(facing + libm::sinf((now - since) as f32 * 0.12));
        }
    }
}

impl Heist {
    fn senses(&self, index: usize, cue: Cue) -> bool {
        let (guard, hero, now) = (&self.guards[index], &self.hero, self.now);
        let (here, there) = (guard.body.position, hero.body.position);
        let is_in_the_open = || hero.is_about() && self.terrain().is_clear(here, there);
        match cue {
            Cue::Sees => hero.is_about() && self.rules.sight.sees(self.terrain(), &guard.body, there),
            Cue::Hears => {
                self.noise.is_some_and(|noise| noise.tick == now && noise.at.distance(here) < noise.radius)
            }
            Cue::Tired => guard.is_tired,
            Cue::Home => here.distance(self.rules.guards[index].round[guard.leg]) < 0.1,
            Cue::InReach => here.distance(there) <= REACH && is_in_the_open(),
            Cue::Far => here.distance(there) > 2.0 * REACH || !is_in_the_open(),
            Cue::HeroSwings => hero.is_winding_up(now),
            Cue::HeroWaits => hero.swing.is_none() && !hero.is_moving,
            Cue::HeroMoves => hero.is_moving,
            Cue::BlowOver => now - guard.moves.since >= self.rules.tempers[&guard.emotion.state()].blow,
            Cue::BackedOff => guard.moves.state() == Move::BackOff && now - guard.moves.since >= BACKING,
            Cue::Hit => guard.hit == Some(now),
            Cue::Landed => guard.landed.is_some_and(|tick| tick + 1 == now),
            Cue::Healthy => guard.health >= 0.7 * HEALTH,
            Cue::Wounded => guard.health <= 0.35 * HEALTH,
            Cue::Slain => guard.health <= 0.0,
            Cue::Confident => guard.emotion.state() == Emotion::Confident,
            Cue::Frightened => guard.emotion.state() == Emotion::Frightened,
        }
    }

    pub(super) fn tick_guard(&mut self, index: usize) {
        let (rules, now) = (Arc::clone(&self.rules), self.now);
        let holds = |heist: &Self, test: &Test<Cue>| heist.senses(index, test.of) == test.is;

        // Each machine sees what the one before it has just decided.
        let mut emotion = self.guards[index].emotion.clone();
        emotion.tick(&rules.emotion, now, |test| holds(self, test));
        self.guards[index].emotion = emotion;

        let mut duty = self.guards[index].duty.clone();
        let is_new = duty.tick(&rules.duty, now, |test| holds(self, test));
        self.guards[index].duty = duty;
        if is_new {
            self.take_up_duty(index);
        }
        if self.guards[index].stance().is_some() {
            let mut moves = self.guards[index].moves.clone();
            moves.tick(&rules.fight, now, |test| holds(self, test));
            self.guards[index].moves = moves;
        }
        self.do_duty(index, &rules);
    }

    fn take_up_duty(&mut self, index: usize) {
        let is_fleeing = self.guards[index].duty.state() == Duty::Flee;
        let cover =
            is_fleeing.then(|| self.cover(Some(index))).and_then(|spots| cover::best(&spots).copied());
        let guard = &mut self.guards[index];
        guard.body.halt();
        guard.arrived = None;
        guard.mark = cover.map_or(guard.mark, |spot| spot.at);
        if guard.duty.state() == Duty::Fight {
            guard.moves = Tracked::new(self.rules.fight.start, self.now);
        }
    }

    fn do_duty(&mut self, index: usize, rules: &Rules) {
        let [sees, hears, in_reach] =
            [Cue::Sees, Cue::Hears, Cue::InReach].map(|cue| self.senses(index, cue));
        let (now, hero) = (self.now, self.hero.body.position);
        let mesh = &rules.terrain(self.hero.has(super::Fact::DoorOpen)).mesh;
        let (guard, round) = (&mut self.guards[index], &rules.guards[index].round);
        let (duty, temper) = (guard.duty.state(), &rules.tempers[&guard.emotion.state()]);

        guard.effort = if duty == Duty::Chase { guard.effort + 1 } else { guard.effort.saturating_sub(1) };
        guard.is_tired = guard.effort >= STAMINA || guard.is_tired && guard.effort > 0;
        if duty == Duty::Fight || duty == Duty::Chase && sees {
            guard.mark = hero;
        } else if let Some(noise) = self.noise.filter(|_| hears && duty == Duty::Suspicious) {
            (guard.mark, guard.arrived) = (noise.at, None);
        }
        match (duty, guard.moves.state()) {
            (Duty::Patrol, _) if round.len() == 1 => guard.body.turn_to(0.0),
            (Duty::Patrol, _) => {
                if guard.body.walk(mesh, round[guard.leg], STROLL * temper.pace) {
                    guard.leg = (guard.leg + 1) % round.len();
                }
            }
            (Duty::Suspicious | Duty::Search, _) => guard.investigate(mesh, HURRY * temper.pace, now),
            (Duty::Return, _) => _ = guard.body.walk(mesh, round[guard.leg], STROLL * temper.pace),
            (Duty::Chase, _) => _ = guard.body.walk(mesh, guard.mark, SPRINT * temper.pace),
            (Duty::Flee, _) => {
                if guard.body.walk(mesh, guard.mark, SPRINT) {
                    guard.health = (guard.health + MENDING).min(HEALTH);
                }
            }
            (Duty::Dead, _) => {}
            (Duty::Fight, Move::Follow) if !in_reach => _ = guard.body.walk(mesh, hero, SPRINT * temper.pace),
            (Duty::Fight, stance) => {
                let away = (guard.body.position - hero).normalize_or_zero();
                let speed = if stance == Move::BackOff { STROLL * temper.pace } else { 0.0 };
                guard.body.shift(mesh, away * speed * SECONDS_PER_TICK);
                guard.body.face(hero);
                if stance == Move::Strike && now - guard.moves.since == temper.blow / 2 {
                    let lands = self.rng.random::<f32>() < temper.aim && in_reach;
                    if lands {
                        guard.landed = Some(now);
                        self.hero.wound(DAMAGE, now);
                    }
                    self.record(hero, if lands { Outcome::Hit } else { Outcome::Missed });
                }
            }
        }
    }
}
