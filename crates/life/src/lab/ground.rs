//! The floor, walls and scenery of a scene that has no house.

use glam::{IVec2, Vec2};
use serde::Deserialize;

use crate::lot::wall_bounds;
use crate::route::{Navmesh, Rect};

/// Of every walker, in metres.
const RADIUS: f32 = 0.3;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ground {
    /// In tiles of a metre.
    pub size: IVec2,
    /// The time of day, which is only drawn.
    pub hour: f32,
    /// A later one covers an earlier.
    pub floors: Vec<Floor>,
    /// Each is a line along the grid, through any number of corners.
    #[serde(default)]
    pub walls: Vec<Vec<IVec2>>,
    #[serde(default)]
    pub things: Vec<Thing>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Floor {
    pub finish: String,
    pub from: IVec2,
    pub to: IVec2,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Thing {
    pub model: String,
    /// The middle of its footprint.
    pub at: Vec2,
    /// Quarter turns.
    #[serde(default)]
    pub turn: u8,
    /// What it blocks, along X and Z. With none, it is walked over.
    pub blocks: Option<Vec2>,
    /// Whether it blocks sight too.
    #[serde(default)]
    pub hides: bool,
}

/// Where one can walk and see.
#[derive(Clone, Debug)]
pub struct Terrain {
    pub mesh: Navmesh,
    screens: Vec<Rect>,
    bounds: Rect,
}

impl Ground {
    /// `shut` blocks both walking and sight, and `barred` only walking.
    pub fn terrain(&self, shut: &[Rect], barred: &[Rect]) -> Terrain {
        let walls = self.walls.iter().flat_map(|line| line.array_windows().copied().map(wall_bounds));
        let walls: Vec<Rect> = walls.chain(shut.iter().copied()).collect();
        let things = |only_screens: bool| {
            let things = self.things.iter().filter(move |thing| thing.hides || !only_screens);
            things.filter_map(|thing| {
                thing.blocks.map(|size| Rect::between(thing.at - size / 2.0, thing.at + size / 2.0))
            })
        };
        let obstacles: Vec<Rect> = walls.iter().chain(barred).copied().chain(things(false)).collect();
        let bounds = Rect::between(Vec2::ZERO, self.size.as_vec2());
        let screens = walls.into_iter().chain(things(true)).collect();
        Terrain { mesh: Navmesh::new(bounds, &obstacles, RADIUS), screens, bounds }
    }
}

impl Terrain {
    /// Whether nothing blocks the line of sight.
    pub fn is_clear(&self, from: Vec2, to: Vec2) -> bool {
        !self.screens.iter().any(|screen| screen.is_hit(from, to))
    }

    /// How far one can see along a unit direction, up to `range` and the edge of the ground.
    pub fn reach(&self, from: Vec2, direction: Vec2, range: f32) -> f32 {
        let slabs = |rect: &Rect| {
            let (a, b) = ((rect.min - from) / direction, (rect.max - from) / direction);
            (a.min(b).max_element(), a.max(b).min_element())
        };
        let hits = self.screens.iter().map(slabs).filter(|&(enter, exit)| enter <= exit && exit >= 0.0);
        hits.fold(range.min(slabs(&self.bounds).1), |nearest, (enter, _)| nearest.min(enter)).max(0.0)
    }
}
