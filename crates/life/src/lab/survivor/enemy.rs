//! An enemy walks to and fro, and chases what it sees.

use akimbo_mind::machine::{Machine, Transition};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::lab::tracked::{Test, Tracked};
use crate::lab::walker::Walker;
use crate::route::Navmesh;
use crate::time::Tick;

/// Metres a second.
const PROWL: f32 = 0.9;
const CHASE: f32 = 3.4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Hunt {
    Patrol,
    Chase,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sees;

#[derive(Clone, Debug, Serialize)]
pub struct Enemy {
    /// It is never given to another.
    pub id: u32,
    pub body: Walker,
    /// The one that it is walking to comes first.
    pub ends: [Vec2; 2],
    pub hunt: Tracked<Hunt>,
    last_seen: Vec2,
}

/// A chase goes on for `timeout` ticks after the quarry was last seen.
pub(super) fn machine(timeout: Tick) -> Machine<Hunt, Vec<Test<Sees>>> {
    let chase =
        Transition::new([Hunt::Patrol, Hunt::Chase], Hunt::Chase).when(vec![Test { of: Sees, is: true }]);
    Machine::new(Hunt::Patrol, vec![chase, Transition::new([Hunt::Chase], Hunt::Patrol).after(timeout)])
}

impl Enemy {
    pub(super) fn new(id: u32, ends: [Vec2; 2], along: f32, now: Tick) -> Self {
        let body = Walker::new(ends[0].lerp(ends[1], along), 0.0);
        Self { id, body, ends: [ends[1], ends[0]], hunt: Tracked::new(Hunt::Patrol, now), last_seen: ends[0] }
    }

    /// `quarry` is where it sees the survivor, if it does.
    pub(super) fn tick(
        &mut self,
        machine: &Machine<Hunt, Vec<Test<Sees>>>,
        mesh: &Navmesh,
        quarry: Option<Vec2>,
        now: Tick,
    ) {
        self.hunt.tick(machine, now, |_| quarry.is_some());
        self.last_seen = quarry.unwrap_or(self.last_seen);
        if self.hunt.state() == Hunt::Chase {
            self.body.walk(mesh, self.last_seen, CHASE);
        } else if self.body.walk(mesh, self.ends[0], PROWL) {
            self.ends.reverse();
        }
    }
}
