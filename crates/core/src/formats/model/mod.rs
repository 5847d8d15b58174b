//! Furniture and props: a short TOML list of shapes, or a glTF file fitted to its object.
//!
//! A model's origin is on the floor in the middle of its footprint, and its front faces +Z.

mod door;
mod imported;
mod library;
mod shapes;
mod solids;
mod style;
mod surface;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3};
use serde::Deserialize;

pub use self::door::Door;
pub use self::library::Library;
pub use self::style::{Floor, Style};
pub use self::surface::{Paint, Surface, Vertex};

const MOST_TRIANGLES: usize = 500_000;
/// Metres that a fitted model keeps from the edge of its footprint, where a wall may stand.
const WALL_GAP: f32 = 0.06;
/// Metres. A fitted model with no height of its own is never taller.
const TALLEST: f32 = 2.1;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Model {
    /// With its door shut.
    pub still: Arc<Surface>,
    pub door: Option<Door>,
    pub effects: Vec<Effect>,
    pub lamps: Vec<Lamp>,
    /// From glTF, and so of any size.
    imported: bool,
}

/// A part that moves, or that comes and goes: steam, a fish, the picture on a screen.
#[derive(Debug, Clone, PartialEq)]
pub struct Effect {
    pub surface: Arc<Surface>,
    pub when: When,
    pub motion: Option<Motion>,
    pub middle: Vec3,
    /// From 0 to 1: how far its motion is ahead of its first copy's.
    pub phase: f32,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum When {
    #[default]
    Always,
    InUse,
    Unused,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Motion {
    /// Drifts up and fades, as steam does.
    Rise,
    /// Drops to the floor.
    Fall,
    Flicker,
    /// To and fro along X, turning at each end.
    Swim,
    /// Round the model's Y axis.
    Circle,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Lamp {
    pub position: Vec3,
    /// Metres.
    pub reach: f32,
}

impl Model {
    /// A glTF model at the given height, or else as large as suits a footprint of this width and depth. It
    /// keeps its proportions unless it would overhang. A list of shapes has its own size, and stays.
    pub fn fitted(self, footprint: Vec2, height: Option<f32>) -> Self {
        if !self.imported {
            return self;
        }
        let [least, most] = self.still.extent();
        let room = (footprint - 2.0 * WALL_GAP).max(Vec2::splat(WALL_GAP));
        let limit =
            Vec3::new(room.x, height.unwrap_or(TALLEST), room.y) / (most - least).max(Vec3::splat(1e-4));
        let scale = Vec3::splat(if height.is_some() { limit.y } else { limit.min_element() }).min(limit);
        Self { still: self.still.transformed(Affine3A::from_scale(scale)).into(), ..self }
    }

    /// What a body can touch.
    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.still.opaque.iter().chain(&self.still.panes).map(|triangle| self.still.corners(triangle))
    }

    fn triangle_count(&self) -> usize {
        self.still.triangle_count() + self.effects.iter().map(|e| e.surface.triangle_count()).sum::<usize>()
    }

    fn add(&mut self, other: &Self, placement: Affine3A) {
        Arc::make_mut(&mut self.still).add(&other.still, placement);
        self.effects.extend(other.effects.iter().map(|effect| Effect {
            surface: effect.surface.transformed(placement).into(),
            middle: placement.transform_point3(effect.middle),
            ..*effect
        }));
        let moved = |lamp: &Lamp| Lamp { position: placement.transform_point3(lamp.position), ..*lamp };
        self.lamps.extend(other.lamps.iter().map(moved));
    }
}
