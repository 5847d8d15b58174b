//! What a watcher can see.

use std::f32::consts::PI;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::ground::Terrain;
use super::walker::{Walker, direction};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sight {
    /// Metres.
    pub range: f32,
    /// The width of a cone that walls block, in degrees. With none, it sees all within range, through anything.
    pub cone: Option<f32>,
}

impl Sight {
    pub fn is_sane(self) -> bool {
        (0.5..=30.0).contains(&self.range) && self.cone.is_none_or(|degrees| (1.0..=360.0).contains(&degrees))
    }

    pub fn sees(self, terrain: &Terrain, watcher: &Walker, point: Vec2) -> bool {
        let offset = point - watcher.position;
        let is_in_cone = |degrees: f32| {
            offset.dot(direction(watcher.facing)) >= offset.length() * libm::cosf(degrees.to_radians() / 2.0)
                && terrain.is_clear(watcher.position, point)
        };
        offset.length() <= self.range && self.cone.is_none_or(is_in_cone)
    }

    /// The far edge of what is seen from a place, for drawing.
    pub fn outline(self, terrain: &Terrain, from: Vec2, facing: f32) -> Vec<Vec2> {
        const RAYS: u8 = 64;
        let half = self.cone.map_or(PI, |degrees| degrees.to_radians() / 2.0);
        let end = |ray: u8| {
            let along = direction(facing + half * (2.0 * f32::from(ray) / f32::from(RAYS) - 1.0));
            from + along
                * if self.cone.is_some() { terrain.reach(from, along, self.range) } else { self.range }
        };
        (0..=RAYS).map(end).collect()
    }
}
