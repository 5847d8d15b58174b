//! What the survivor does about a need: by routine under three of the brains, and by plan under GOAP.

use std::sync::Arc;

use akimbo_mind::plan::{Action, Facts};
use akimbo_mind::tree::Status;
use glam::Vec2;
use rand::RngExt;
use serde::Serialize;

use super::{FEAR, HUNGER, SLEEP, Survivor, Use};
use crate::think::Situation;
use crate::think::goap::{Problem, Step};
use crate::time::{SECONDS_PER_TICK, Tick};

/// Metres a second.
const AMBLE: f32 = 0.8;
const WALK: f32 = 1.4;
const RUN: f32 = 2.8;
const PICKING: Tick = 14;
/// A handful lasts so many ticks, and each takes this much off hunger.
const HANDFUL: u32 = 45;
const MOUTHFUL: f32 = 1.3;
const REGROWTH: Tick = 700;
/// What a tick in bed takes off sleep.
const REST: f32 = 0.55;
/// Getting into bed takes this long.
pub const SETTLING: Tick = 45;
/// A route that passes within so many metres of an enemy counts as longer.
const BERTH: f32 = 3.0;

/// Sites are numbered as in the scene's file.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Activity {
    Go(usize),
    Pick(usize),
    Eat,
    Sleep(usize),
    Hide(usize),
    Wander(Vec2),
}

impl Survivor {
    fn sites(&self, need: usize) -> impl Iterator<Item = usize> {
        let wanted = [Use::Shelter, Use::Food, Use::Bed][need];
        (0..self.ripe.len())
            .filter(move |&site| self.rules.sites[site].offers == wanted && self.ripe[site] <= self.now)
    }

    fn is_at(&self, site: usize) -> bool {
        self.body.position.distance(self.rules.sites[site].stand) < 0.05
    }

    /// Ticks of walking, and more for each enemy near the way.
    fn cost_of_going(&self, site: usize) -> Option<u32> {
        let route = self.rules.terrain(false).mesh.route(self.body.position, self.rules.sites[site].stand)?;
        let danger = |enemy: Vec2| {
            let gap = |[a, b]: &[Vec2; 2]| {
                let along = ((enemy - *a).dot(*b - *a) / a.distance_squared(*b).max(1e-6)).clamp(0.0, 1.0);
                a.lerp(*b, along).distance(enemy)
            };
            (1.0 - route.points.array_windows().map(gap).fold(BERTH, f32::min) / BERTH) * 25.0
        };
        let metres = route.length + self.enemies.iter().map(|enemy| danger(enemy.body.position)).sum::<f32>();
        Some((metres / WALK / SECONDS_PER_TICK) as u32)
    }

    /// Go to the handiest site, and use it.
    fn routine(&self, need: usize) -> Option<Activity> {
        if need == HUNGER && self.food > 0 {
            return Some(Activity::Eat);
        }
        if let Some(site) = self.sites(need).find(|&site| self.is_at(site)) {
            return Some([Activity::Hide, Activity::Pick, Activity::Sleep][need](site));
        }
        let heading =
            self.sites(need).find(|&site| self.doing.is_some_and(|(deed, _)| deed == Activity::Go(site)));
        let costs = self.sites(need).filter_map(|site| Some((self.cost_of_going(site)?, site)));
        heading.or_else(|| Some(costs.min()?.1)).map(Activity::Go)
    }

    fn stroll(&mut self) -> Activity {
        match self.doing {
            Some((deed @ Activity::Wander(_), since)) if self.now - since < 70 => deed,
            _ => Activity::Wander(
                self.body.position + Vec2::from([(); 2].map(|()| self.rng.random_range(-3.0..3.0))),
            ),
        }
    }

    pub(super) fn act(&mut self) {
        let rules = Arc::clone(&self.rules);
        let deed = match self.memory.task {
            Some(need) => self.memory.deed().copied().or_else(|| self.routine(need)),
            None => Some(self.stroll()),
        };
        let Some(deed) = deed else { return self.memory.thwart(self.now) };
        let since = self.doing.filter(|&(old, _)| old == deed).map_or(self.now, |(_, since)| since);
        self.doing = Some((deed, since));
        let mesh = &rules.terrain(false).mesh;
        if let Activity::Pick(site) | Activity::Sleep(site) | Activity::Hide(site) = deed {
            self.body.face(rules.sites[site].toward);
        }
        match deed {
            Activity::Go(site) => {
                let speed = if self.memory.task == Some(FEAR) { RUN } else { WALK };
                self.body.walk(mesh, rules.sites[site].stand, speed);
            }
            Activity::Wander(to) => _ = self.body.walk(mesh, to, AMBLE),
            Activity::Pick(site) if self.now - since >= PICKING => {
                (self.food, self.ripe[site]) = (HANDFUL, self.now + REGROWTH)
            }
            Activity::Eat if self.food > 0 => {
                self.food -= 1;
                self.levels[HUNGER] = (self.levels[HUNGER] - MOUTHFUL).max(0.0);
            }
            Activity::Sleep(_) if self.now - since >= SETTLING => {
                self.levels[SLEEP] = (self.levels[SLEEP] - REST).max(0.0)
            }
            Activity::Pick(_) | Activity::Eat | Activity::Sleep(_) | Activity::Hide(_) => {}
        }
    }
}

impl Situation for Survivor {
    type Action = Activity;

    fn level(&self, need: usize) -> f32 {
        self.levels[need]
    }

    fn is_alive(&self) -> bool {
        self.dead.is_none()
    }

    fn can_serve(&self, need: usize) -> bool {
        self.routine(need).is_some()
    }

    fn problem(&self, need: usize) -> Problem<Activity> {
        const MET: u64 = 1;
        const FOOD: u64 = 2;
        let at = |site: usize| 4 << site;
        let step = |label: String, needs, gives, cost, deed| Step {
            label,
            action: Action::new(Facts::on(needs), gives, cost),
            deed,
        };
        let (mut start, mut steps) = (if self.food > 0 { FOOD } else { 0 }, Vec::new());
        for site in self.sites(need) {
            let name = &self.rules.sites[site].name;
            start |= if self.is_at(site) { at(site) } else { 0 };
            let arrive = Facts::on(at(site)).and(Facts::off(!(MET | FOOD)));
            steps.extend(
                self.cost_of_going(site)
                    .map(|cost| step(format!("Go to the {name}"), 0, arrive, cost, Activity::Go(site))),
            );
            let (verb, gives, cost, deed) = match need {
                FEAR => ("Hide in", MET, 1, Activity::Hide(site)),
                HUNGER => ("Pick from", FOOD, PICKING, Activity::Pick(site)),
                _ => ("Sleep in", MET, SETTLING + (self.levels[SLEEP] / REST) as u32, Activity::Sleep(site)),
            };
            steps.push(step(format!("{verb} the {name}"), at(site), Facts::on(gives), cost, deed));
        }
        if need == HUNGER {
            steps.push(step("Eat".to_owned(), FOOD, Facts::on(MET), HANDFUL, Activity::Eat));
        }
        Problem { start, goal: Facts::on(MET), steps }
    }

    fn progress(&self, deed: &Activity) -> Status {
        let is_done = match *deed {
            Activity::Go(site) => self.is_at(site),
            Activity::Pick(_) => self.food > 0,
            Activity::Eat => self.food == 0,
            Activity::Sleep(_) | Activity::Hide(_) | Activity::Wander(_) => false,
        };
        if is_done { Status::Success } else { Status::Running }
    }
}
