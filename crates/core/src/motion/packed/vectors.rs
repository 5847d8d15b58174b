//! Translations and scales. Few joints move theirs, so those are kept one by one and the rest are left alone.

use glam::Vec3;

use crate::motion::{Clip, Curve};
use crate::rig::{JointId, LocalPose, Rest, VectorPart};

#[derive(Debug, Clone)]
pub(super) struct PackedVectors {
    rest: Rest,
    /// What is away from rest, but stays there.
    still: Vec<(JointId, VectorPart, Vec3)>,
    moving: Vec<(JointId, VectorPart)>,
    /// Frame after frame, one for each of `moving`.
    frames: Vec<Vec3>,
}

impl PackedVectors {
    pub fn new<'a>(clip: &'a Clip, times: &[f32]) -> Self {
        /// Exporters key every joint, with rounding errors of about this share of its length.
        const NOISE: f32 = 5e-6;
        let (mut still, mut moving, mut tracks) = (Vec::new(), Vec::new(), Vec::new());
        for (joint, curves) in clip.skeleton.ids().zip(&clip.joints) {
            let mut keep = |part: VectorPart, curve: &'a Option<Curve<Vec3>>, rest: Vec3| {
                let Some(curve) = curve else { return };
                let values: Vec<Vec3> = times.iter().map(|&time| curve.sample(time)).collect();
                let stays_at =
                    |place: Vec3| values.iter().all(|value| value.distance(place) <= NOISE * place.length());
                if !stays_at(values[0]) {
                    moving.push((joint, part));
                    tracks.push(curve);
                } else if !stays_at(rest) {
                    still.push((joint, part, values[0]));
                }
            };
            let rest = clip.skeleton.joint(joint).rest;
            keep(VectorPart::Translation, &curves.translation, rest.translation);
            keep(VectorPart::Scale, &curves.scale, rest.scale);
        }
        let mut frames = Vec::with_capacity(times.len() * tracks.len());
        times.iter().for_each(|&time| frames.extend(tracks.iter().map(|track| track.sample(time))));
        Self { rest: Rest::new(&clip.skeleton.rest_pose()), still, moving, frames }
    }

    #[inline(always)]
    pub fn sample(&self, (before, after, share): (usize, usize, f32), pose: &mut LocalPose) {
        pose.return_to(&self.rest);
        for &(joint, part, value) in &self.still {
            pose.set_vector(joint, part, value);
        }
        let [before, after] = [before, after].map(|frame| &self.frames[frame * self.moving.len()..]);
        for ((&(joint, part), before), after) in self.moving.iter().zip(before).zip(after) {
            pose.set_vector(joint, part, before.lerp(*after, share));
        }
    }

    pub fn bytes(&self) -> usize {
        self.rest.bytes()
            + size_of_val(&self.still[..])
            + size_of_val(&self.moving[..])
            + size_of_val(&self.frames[..])
    }
}
