//! A performance as a clip's keys.

use std::borrow::Cow;
use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3, Vec3A};

use super::Performance;
use crate::motion::{Clip, Curve, JointCurves, Keyed, frame_times};
use crate::rig::{JointId, Transform};

impl Performance {
    /// The clip on the body's skeleton, in the world. A track that the correction turned is keyed anew at the clip's own
    /// rate; every other keeps its keys.
    pub fn bake(&self) -> Clip {
        let clip = &*self.lengthened();
        let (times, mut player) = (clip.frame_times(), self.player());
        // Few joints are ever turned, so a joint's keys start only when it is, with those of the frames before.
        let mut rotations: Vec<Option<Vec<Quat>>> = vec![None; clip.joints.len()];
        let root = self.body.humanoid().and_then(|rig| rig.root);
        let (mut path, mut is_shifted): (Vec<Vec3>, _) = (Vec::new(), false);
        for (frame, &time) in times.iter().enumerate() {
            player.at(time);
            path.extend(root.map(|root| Vec3::from(player.frame.local.translation(root))));
            is_shifted |= player.pose.tailored.shift != Vec3A::ZERO;
            for (joint, keys) in clip.skeleton.ids().zip(&mut rotations) {
                let rotation: Quat = player.frame.local.get(joint).rotation;
                if keys.is_none() && rotation != player.pose.joints.get(joint).rotation {
                    let (curve, rest) =
                        (&clip.joints[joint.index()].rotation, clip.skeleton.joint(joint).rest);
                    let keyed = |&time| curve.as_ref().map_or(rest.rotation, |curve| curve.sample(time));
                    *keys = Some(times[..frame].iter().map(keyed).map(Quat::normalize).collect());
                }
                keys.iter_mut().for_each(|keys| keys.push(rotation.normalize()));
            }
        }
        let is_turned = rotations.iter().any(Option::is_some);
        let bake = |(joint, rotations): (JointId, Option<Vec<Quat>>)| {
            let curves = &clip.joints[joint.index()];
            JointCurves {
                translation: curves.translation.as_ref().map(|curve| {
                    curve
                        .without_splines(&times)
                        .map(|neutral| self.body.proportions().translation(joint, neutral))
                }),
                rotation: match rotations {
                    Some(rotations) => Some(Curve::linear(&times, rotations)),
                    None => curves.rotation.as_ref().map(|curve| curve.without_splines(&times)),
                },
                scale: curves.scale.as_ref().map(|curve| curve.without_splines(&times)),
            }
        };
        let gain = |name: &str| {
            let mut gains = self.body.character().morph_names().zip(self.body.morph_gains());
            gains.find(|&(known, _)| known == name).map_or(1.0, |(_, &gain)| gain)
        };
        let mut baked = Clip {
            skeleton: self.body.skeleton().clone(),
            joints: clip.skeleton.ids().zip(rotations).map(bake).collect(),
            morphs: clip
                .morphs
                .iter()
                .map(|(name, curve)| {
                    (name.clone(), curve.without_splines(&times).map(|weight| weight * gain(name)))
                })
                .collect(),
            ..clip.without_curves()
        };
        if let Some(root) = root.filter(|_| is_shifted) {
            baked.joints[root.index()].translation = Some(Curve::linear(&times, path));
        }
        if is_turned || is_shifted || !self.body.is_neutral() {
            baked.move_ik_bones(Some(clip));
        }
        self.swings().inspect(|swings| swings.key(&mut baked));
        place(&mut baked, self.placement());
        baked
    }

    /// Its clip, repeated or held for as long as its scene lasts.
    fn lengthened(&self) -> Cow<'_, Clip> {
        let clip = self.animation.clip();
        if self.duration() == clip.duration() {
            return Cow::Borrowed(clip);
        }
        let times = frame_times(self.duration(), clip.rate);
        let own: Vec<f32> = times.iter().map(|&time| self.animation.within(time)).collect();
        let joint = |curves: &JointCurves| JointCurves {
            translation: curves.translation.as_ref().map(|curve| resampled(curve, &times, &own)),
            rotation: curves.rotation.as_ref().map(|curve| resampled(curve, &times, &own)),
            scale: curves.scale.as_ref().map(|curve| resampled(curve, &times, &own)),
        };
        Cow::Owned(Clip {
            duration: self.duration(),
            joints: clip.joints.iter().map(joint).collect(),
            morphs: clip
                .morphs
                .iter()
                .map(|(name, curve)| (name.clone(), resampled(curve, &times, &own)))
                .collect(),
            ..clip.without_curves()
        })
    }
}

/// A curve that has at each of `times` what another has at the same of `own`.
fn resampled<T: Keyed>(curve: &Curve<T>, times: &Arc<[f32]>, own: &[f32]) -> Curve<T> {
    Curve::linear(times, own.iter().map(|&time| curve.sample(time)).collect())
}

/// Turns and moves the joints that hang from no other.
fn place(clip: &mut Clip, placement: Affine3A) {
    let (Transform { rotation: turn, .. }, skeleton) = (Transform::from_affine(placement), &clip.skeleton);
    let tops = skeleton.joints().iter().zip(&mut clip.joints).filter(|(joint, _)| joint.parent.is_none());
    for (joint, JointCurves { translation, rotation, .. }) in tops.filter(|_| placement != Affine3A::IDENTITY)
    {
        let path = translation.take().unwrap_or_else(|| Curve::constant(joint.rest.translation));
        *translation = Some(path.map(|at| placement.transform_point3(at)));
        *rotation = Some(
            rotation.take().unwrap_or_else(|| Curve::constant(joint.rest.rotation)).map(|own| turn * own),
        );
    }
}
