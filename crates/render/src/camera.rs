//! The orbit camera, and the boxes that it frames.

use glam::camera::rh::{proj::directx, view};
use glam::{Affine3A, Mat4, Quat, Vec3};

/// The tangent of half the vertical field of view: a portrait lens, which keeps proportions.
const HALF_HEIGHT: f32 = 0.22;
/// Radians. The camera stops short of the poles, where it would have no up.
const STEEPEST: f32 = 1.5;
/// Metres.
const NEAREST: f32 = 0.05;

/// A box along the axes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    pub const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, Self::including)
    }

    pub fn including(self, point: Vec3) -> Self {
        self.union(Self { min: point, max: point })
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn grown(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub fn is_empty(&self) -> bool {
        !self.min.cmple(self.max).all()
    }

    pub fn center(&self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    pub fn size(&self) -> Vec3 {
        self.max - self.min
    }

    pub fn corners(&self) -> [Vec3; 8] {
        std::array::from_fn(|corner| {
            Vec3::select([1, 2, 4].map(|bit| corner & bit > 0).into(), self.max, self.min)
        })
    }

    /// The box round this one after a transform. It must not be empty.
    pub fn transformed(&self, transform: Affine3A) -> Self {
        let center = transform.transform_point3(self.center());
        let half = transform.matrix3.abs() * (self.size() / 2.0);
        Self { min: center - half, max: center + half }
    }
}

/// A camera that circles a point.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Camera {
    pub target: Vec3,
    /// Radians about +Y. At 0 the camera stands on +Z, in front of a character.
    pub yaw: f32,
    /// Radians above the horizon.
    pub pitch: f32,
    /// Metres.
    pub distance: f32,
}

impl Camera {
    /// Looks down on a point from so many metres: from the front left, and high enough to see over furniture.
    pub fn over(target: Vec3, distance: f32) -> Self {
        Self { target, yaw: 0.5, pitch: 0.66, distance }
    }

    /// Moves back, if it must, until every point is in a view of this aspect.
    pub fn backed_to_show(self, points: impl IntoIterator<Item = Vec3>, aspect: f32) -> Self {
        let to_camera = self.rotation().inverse();
        let needed = |point: Vec3| {
            let seen = to_camera * (point - self.target);
            seen.z + (seen.x.abs() / aspect).max(seen.y.abs()) / HALF_HEIGHT
        };
        Self { distance: points.into_iter().map(needed).fold(self.distance.max(NEAREST), f32::max), ..self }
    }

    /// Turns by two angles in radians, and comes `zoom` times as near.
    pub fn orbited(self, yaw: f32, pitch: f32, zoom: f32) -> Self {
        Self {
            yaw: self.yaw + yaw,
            pitch: (self.pitch + pitch).clamp(-STEEPEST, STEEPEST),
            distance: (self.distance / zoom).max(NEAREST),
            ..self
        }
    }

    /// A flattering direction for the sun: high over the camera's left shoulder.
    pub fn key_light(&self) -> Vec3 {
        Quat::from_rotation_y(self.yaw) * Vec3::new(-0.52, 0.68, 0.6).normalize()
    }

    /// From the camera's axes (x right, y up, z toward the viewer) to the world's.
    pub fn rotation(&self) -> Quat {
        Quat::from_rotation_y(self.yaw) * Quat::from_rotation_x(-self.pitch)
    }

    pub fn eye(&self) -> Vec3 {
        self.target + self.rotation() * Vec3::Z * self.distance
    }

    pub(super) fn near(&self) -> f32 {
        self.distance / 50.0
    }

    /// Half the height that the view spans at this depth.
    pub(super) fn half_height(depth: f32) -> f32 {
        HALF_HEIGHT * depth
    }

    /// Depth is reversed: 1 at the near plane, and 0 at infinity.
    pub fn world_to_clip(&self, aspect: f32) -> Mat4 {
        let rotation = self.rotation();
        directx::perspective_infinite_reverse(2.0 * HALF_HEIGHT.atan(), aspect, self.near())
            * view::look_to_mat4(self.eye(), rotation * Vec3::NEG_Z, rotation * Vec3::Y)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn framed_points_just_fit_from_every_side() {
        let points = [Vec3::new(2.0, 0.0, -1.0), Vec3::new(2.9, 1.8, -0.6), Vec3::new(2.0, 1.0, 0.0)];
        for (yaw, pitch, aspect) in [(0.0, 0.0, 1.0), (1.0, 0.4, 0.3), (-2.5, -0.2, 2.0)] {
            let camera = Camera { target: Vec3::new(2.4, 0.9, -0.8), yaw, pitch, distance: 0.0 };
            let to_clip = camera.backed_to_show(points, aspect).world_to_clip(aspect);
            let reach = |corner| to_clip.project_point3(corner).truncate().abs().max_element();
            let farthest = points.into_iter().map(reach).fold(0.0, f32::max);
            assert!((farthest - 1.0).abs() < 1e-3, "{farthest}");
        }
    }

    #[test]
    fn orbiting_stops_short_of_the_pole_and_of_the_target() {
        let camera =
            Camera { target: Vec3::ZERO, yaw: 0.0, pitch: 0.0, distance: 3.0 }.orbited(0.0, 9.0, 1e9);
        assert_eq!((camera.pitch, camera.distance), (STEEPEST, NEAREST));
    }
}
