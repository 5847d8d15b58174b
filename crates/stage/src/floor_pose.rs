//! A place on the floor and a heading: where a figure, a foot or a chair stands.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, Quat, Vec2, Vec3};

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct FloorPose {
    pub at: Vec3,
    /// Radians about +Y; 0 faces +Z.
    pub yaw: f32,
}

impl FloorPose {
    pub fn on_floor(at: Vec2, yaw: f32) -> Self {
        Self { at: on_floor(at), yaw }
    }

    pub fn rotation(self) -> Quat {
        Quat::from_rotation_y(self.yaw)
    }

    /// From its own space to the world.
    pub fn space(self) -> Affine3A {
        Affine3A::from_rotation_translation(self.rotation(), self.at)
    }

    pub fn to_world(self, local: Vec3) -> Vec3 {
        self.at + self.rotation() * local
    }

    pub fn to_local(self, world: Vec3) -> Vec3 {
        self.rotation().inverse() * (world - self.at)
    }

    /// Moved along its own axes.
    pub fn moved(self, by: Vec3) -> Self {
        Self { at: self.to_world(by), ..self }
    }

    pub fn turned(self, by: f32) -> Self {
        Self { yaw: self.yaw + by, ..self }
    }

    /// By the shorter turn.
    pub fn lerp(self, other: Self, share: f32) -> Self {
        self.plus(other.minus(self), share)
    }

    /// The difference along the world's axes, and the shorter turn.
    pub fn minus(self, other: Self) -> Self {
        Self { at: self.at - other.at, yaw: shorter(self.yaw - other.yaw) }
    }

    pub fn plus(self, difference: Self, share: f32) -> Self {
        Self { at: self.at + difference.at * share, yaw: self.yaw + difference.yaw * share }
    }
}

/// The point of the floor at this X and Z.
pub(super) fn on_floor(at: Vec2) -> Vec3 {
    Vec3::new(at.x, 0.0, at.y)
}

/// The same turn, from -π to π.
pub(super) fn shorter(turn: f32) -> f32 {
    (turn + PI).rem_euclid(TAU) - PI
}

pub(super) fn heading(way: Vec3) -> f32 {
    way.x.atan2(way.z)
}

/// The share of the way to its goal that something goes in `seconds`, if it lags by `lag`.
pub(super) fn catch_up(seconds: f32, lag: f32) -> f32 {
    1.0 - (-seconds / lag).exp()
}
