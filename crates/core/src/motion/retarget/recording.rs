//! The source clip, sampled at every frame, upright and at standard size.

use glam::{Quat, Vec3};

use super::Upright;
use super::biped::{Biped, Pose};
use crate::rig::{Skeleton, Transform};

pub(super) struct Recording<'a> {
    pub biped: Biped<'a>,
    /// At least one.
    pub poses: Vec<Pose>,
    rate: f32,
}

impl<'a> Recording<'a> {
    /// `poses` are local, `rate` a second. `None` unless the skeleton is a humanoid.
    pub fn new(
        skeleton: &'a Skeleton,
        upright: Upright,
        poses: impl Iterator<Item = Vec<Transform>>,
        rate: f32,
    ) -> Option<Self> {
        let biped = Biped::new(skeleton, upright)?;
        let from_rest: Vec<Quat> =
            skeleton.ids().map(|joint| skeleton.orientation(joint).inverse()).collect();
        let pose = |locals: Vec<Transform>| {
            let model = skeleton.to_model(&locals);
            let turns = model.iter().zip(&from_rest).map(|(&matrix, &from_rest)| {
                // A joint that is scaled to nothing has no orientation.
                let is_solid = matrix.matrix3.determinant().is_normal() && from_rest.is_finite();
                if is_solid {
                    upright.turn(Transform::from_affine(matrix).rotation * from_rest)
                } else {
                    Quat::IDENTITY
                }
            });
            let places = model.iter().map(|matrix| upright.point(matrix.translation.into()));
            Pose { turns: turns.collect(), places: places.collect() }
        };
        Some(Self { biped, poses: poses.map(pose).collect(), rate })
    }

    /// Whether it ends in the pose that it starts in, though perhaps in another place.
    pub fn is_loop(&self) -> bool {
        const SAME_RADIANS: f32 = 0.02;
        const SAME_METRES: f32 = 0.005;
        let [first, .., last] = &self.poses[..] else { return false };
        let from_hips = |pose: &Pose, joint| pose.turn(self.biped.hips).inverse() * pose.turn(joint);
        let is_same = |&joint| from_hips(first, joint).angle_between(from_hips(last, joint)) < SAME_RADIANS;
        self.biped.legs.iter().flatten().all(is_same)
            && (self.biped.seat(first) - self.biped.seat(last)).y.abs() < SAME_METRES
    }

    /// The number of frames nearest to a span of time.
    pub fn frames(&self, seconds: f32) -> usize {
        ((seconds * self.rate).round() as usize).min(self.poses.len())
    }

    /// How fast a point moves on each frame, in metres a second, over a span that hides capture noise.
    pub fn speeds(&self, point: impl Fn(&Pose) -> Vec3) -> Vec<f32> {
        const HALF_SPAN_SECONDS: f32 = 0.025;
        let path: Vec<Vec3> = self.poses.iter().map(point).collect();
        let radius = self.frames(HALF_SPAN_SECONDS).max(1);
        let speed = |frame: usize| {
            let (from, to) = (frame.saturating_sub(radius), (frame + radius).min(path.len() - 1));
            path[from].distance(path[to]) * self.rate / (to - from).max(1) as f32
        };
        (0..path.len()).map(speed).collect()
    }
}
