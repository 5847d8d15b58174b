//! A quaternion in plain arithmetic. glam's rounds differently on each instruction set.

use std::ops::Mul;

use glam::Vec3;

use crate::math::{atan2, cos, sin};

/// A rotation. Angles are in degrees.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Rotation {
    pub v: Vec3,
    pub w: f32,
}

impl Rotation {
    pub const IDENTITY: Self = Self { v: Vec3::ZERO, w: 1.0 };

    /// Right-handed, about a unit axis.
    pub fn about(axis: Vec3, degrees: f32) -> Self {
        Self { v: axis * sin(degrees / 2.0), w: cos(degrees / 2.0) }
    }

    /// About the vector, by its length.
    pub fn by(vector: Vec3) -> Self {
        Self::about(vector.normalize_or_zero(), vector.length())
    }

    /// A bow forward, a turn to the left and a lean to the left.
    pub fn euler(angles: Vec3) -> Self {
        Self::about(Vec3::Y, angles.y) * Self::about(Vec3::X, angles.x) * Self::about(Vec3::NEG_Z, angles.z)
    }

    /// The shortest way between two unit vectors.
    pub fn arc(from: Vec3, to: Vec3) -> Self {
        Self { v: from.cross(to), w: 1.0 + from.dot(to) }.unit()
    }

    /// Takes the first of `from` exactly to the first of `to`, and the second as near as that allows.
    pub fn aligning(from: [Vec3; 2], to: [Vec3; 2]) -> Self {
        let axis = to[0].normalize();
        let swing = Self::arc(from[0].normalize(), axis);
        Self::about(axis, angle_about(axis, swing * from[1], to[1])) * swing
    }

    pub fn from_array([x, y, z, w]: [f32; 4]) -> Self {
        Self { v: Vec3::new(x, y, z), w }.unit()
    }

    /// With `w` positive, so that nearby rotations have nearby numbers.
    pub fn to_array(self) -> [f32; 4] {
        [self.v.x, self.v.y, self.v.z, self.w].map(|part| if self.w < 0.0 { -part } else { part })
    }

    pub fn inverse(self) -> Self {
        Self { v: -self.v, w: self.w }
    }

    /// The same rotation on the other side of the body.
    pub fn mirrored(self) -> Self {
        Self { v: Vec3::new(self.v.x, -self.v.y, -self.v.z), w: self.w }
    }

    /// A share of the rotation, the short way round.
    pub fn scaled(self, share: f32) -> Self {
        Self::about(self.v.normalize_or_zero() * self.w.signum(), self.degrees() * share)
    }

    pub fn toward(self, other: Self, share: f32) -> Self {
        self * (self.inverse() * other).scaled(share)
    }

    pub fn degrees(self) -> f32 {
        2.0 * atan2(self.v.length(), self.w.abs())
    }

    /// How much of the rotation is about this unit axis.
    pub fn twist(self, axis: Vec3) -> f32 {
        2.0 * atan2(self.v.dot(axis) * self.w.signum(), self.w.abs())
    }

    fn unit(self) -> Self {
        let length = (self.v.length_squared() + self.w * self.w).sqrt();
        Self { v: self.v / length, w: self.w / length }
    }
}

impl Mul for Rotation {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self {
            v: other.v * self.w + self.v * other.w + self.v.cross(other.v),
            w: self.w * other.w - self.v.dot(other.v),
        }
    }
}

impl Mul<Vec3> for Rotation {
    type Output = Vec3;

    fn mul(self, point: Vec3) -> Vec3 {
        let lever = self.v.cross(point) * 2.0;
        point + lever * self.w + self.v.cross(lever)
    }
}

/// The angle from one vector to another, seen down a unit axis.
pub fn angle_about(axis: Vec3, from: Vec3, to: Vec3) -> f32 {
    let (from, to) = (from.reject_from_normalized(axis), to.reject_from_normalized(axis));
    atan2(from.cross(to).dot(axis), from.dot(to))
}
