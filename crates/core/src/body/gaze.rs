//! How a character's eyes follow a direction, by the rules of VRM's look-at.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec2, Vec3};

use super::JointPoint;
use crate::rig::Side;

/// The expressions that look to the character's left and right, up and down.
pub const LOOKS: [&str; 4] = ["lookLeft", "lookRight", "lookUp", "lookDown"];

#[derive(Debug, Clone)]
pub struct Gaze {
    /// Where it looks from; with none, from between its eyes.
    pub origin: Option<JointPoint>,
    /// Whether it has [`LOOKS`] in place of eyes that turn.
    pub is_by_expressions: bool,
    /// Toward the nose, away from it, up and down.
    pub ranges: [GazeRange; 4],
}

/// A look of `input` radians or more gives `output`: radians, or an expression's weight.
#[derive(Debug, Clone, Copy)]
pub struct GazeRange {
    pub input: f32,
    pub output: f32,
}

impl GazeRange {
    fn map(self, angle: f32) -> f32 {
        (angle / self.input.max(1e-3)).clamp(0.0, 1.0) * self.output
    }
}

/// Eyes that point straight at their target, as far as a person's turn with ease.
impl Default for Gaze {
    fn default() -> Self {
        let ranges = [30.0_f32, 30.0, 20.0, 25.0].map(f32::to_radians);
        let ranges = ranges.map(|most| GazeRange { input: most, output: most });
        Self { origin: None, is_by_expressions: false, ranges }
    }
}

impl Gaze {
    /// Radians to the left and up, of a direction as the head rests.
    pub fn angles(direction: Vec3) -> Vec2 {
        Vec2::new(direction.x.atan2(direction.z), direction.y.atan2(direction.x.hypot(direction.z)))
    }

    /// An eye's turn from rest, in model space.
    pub fn turn(&self, side: Side, angles: Vec2) -> Quat {
        let ([inner, outer, up, down], outward) = (self.ranges, angles.x * side.sign());
        Quat::from_rotation_y((outer.map(outward) - inner.map(-outward)) * side.sign())
            * Quat::from_rotation_x(down.map(-angles.y) - up.map(angles.y))
    }

    /// The weight of each of [`LOOKS`].
    pub fn weights(&self, angles: Vec2) -> [f32; 4] {
        let [_, outer, up, down] = self.ranges;
        [outer.map(angles.x), outer.map(-angles.x), up.map(angles.y), down.map(-angles.y)]
            .map(|it| it.min(1.0))
    }

    /// How a clip with no eyes holds a look: as [`LOOKS`], each of which is 1 at a right angle.
    pub fn unscaled() -> Self {
        Self {
            origin: None,
            is_by_expressions: true,
            ranges: [GazeRange { input: FRAC_PI_2, output: 1.0 }; 4],
        }
    }
}
