//! The heist as its file gives it.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use akimbo_mind::machine::Machine;
use akimbo_mind::plan::Facts;
use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

use crate::lab::ground::{Ground, Terrain};
use crate::lab::sight::Sight;
use crate::lab::tracked::Test;
use crate::lot::wall_bounds;
use crate::person::Look;
use crate::time::Tick;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rules {
    #[serde(rename = "format")]
    _format: i64,
    pub ground: Ground,
    /// The ends of the vault's door.
    pub door: [IVec2; 2],
    pub exit: Vec2,
    /// Where the planning hero aims a cup.
    pub decoy: Vec2,
    pub fight_cost: u32,
    pub cover: [f32; 5],
    pub sight: Sight,
    pub hero: HeroRules,
    pub guards: Vec<GuardPost>,
    pub chores: BTreeMap<HeroAction, Chore>,
    pub actions: Vec<Action>,
    pub duty: Machine<Duty, Vec<Test<Cue>>>,
    pub fight: Machine<Move, Vec<Test<Cue>>>,
    pub emotion: Machine<Emotion, Vec<Test<Cue>>>,
    pub tempers: BTreeMap<Emotion, Temper>,
    /// With the door shut, and open.
    #[serde(skip)]
    terrains: [OnceLock<Terrain>; 2],
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HeroRules {
    pub name: String,
    pub look: Look,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GuardPost {
    pub name: String,
    pub look: Look,
    /// A round. With one point the guard stands there, facing +Z.
    pub round: Vec<Vec2>,
}

/// A deed that is done at one place.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Chore {
    pub stand: Vec2,
    pub toward: Vec2,
    pub ticks: Tick,
    pub clip: String,
    /// The model that is taken, and the height at which it lies.
    pub prop: Option<(String, f32)>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Action {
    pub label: String,
    pub deed: HeroAction,
    pub needs: Vec<Test<Fact>>,
    pub gives: Vec<Test<Fact>>,
    /// Left out, it is the cost of fighting.
    pub cost: Option<u32>,
}

/// What an emotion does to a guard.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Temper {
    /// Multiplies its speed.
    pub pace: f32,
    /// How long a blow takes.
    pub blow: Tick,
    /// The chance that a blow lands.
    pub aim: f32,
    /// Weights of the face's morphs.
    #[serde(default)]
    pub face: Vec<(String, f32)>,
}

macro_rules! named {
    ($($(#[$doc:meta])* $name:ident { $($variant:ident),* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum $name { $($variant),* }
    )*};
}

named! {
    /// What the hero's planner knows.
    Fact { Key, Cup, DoorClear, DoorOpen, Treasure, Seen, Out }
    /// What the hero can do.
    HeroAction { Key, Cup, Throw, Unlock, Treasure, Leave, Run, Hide, Fight }
    /// What a guard is about.
    Duty { Patrol, Suspicious, Chase, Fight, Search, Return, Flee, Dead }
    /// What it does within a fight.
    Move { Ready, Block, Strike, Follow, Taunt, BackOff }
    Emotion { Calm, Confident, Angry, Frightened }
    /// What its three machines can ask.
    Cue {
        Sees, Hears, Tired, Home, InReach, Far, HeroSwings, HeroWaits, HeroMoves, BlowOver, BackedOff,
        Hit, Landed, Healthy, Wounded, Slain, Confident, Frightened
    }
}

impl Fact {
    pub const ALL: [Self; 7] =
        [Self::Key, Self::Cup, Self::DoorClear, Self::DoorOpen, Self::Treasure, Self::Seen, Self::Out];

    pub fn bit(self) -> u64 {
        1 << self as u64
    }
}

pub(super) fn facts(tests: &[Test<Fact>]) -> Facts {
    let facts =
        tests.iter().map(|test| if test.is { Facts::on(test.of.bit()) } else { Facts::off(test.of.bit()) });
    facts.fold(Facts::ANY, Facts::and)
}

impl Rules {
    pub fn terrain(&self, is_open: bool) -> &Terrain {
        let door = [wall_bounds(self.door)];
        self.terrains[usize::from(is_open)]
            .get_or_init(|| self.ground.terrain(&door[usize::from(is_open)..], &[]))
    }

    pub fn doorway(&self) -> Vec2 {
        (self.door[0] + self.door[1]).as_vec2() / 2.0
    }
}
