//! One animation on one body at one level of correction: the path that previews, checks and bakes share.
//!
//! It plays the clip's exact keys, where a game plays the compressed ones.

use glam::{Quat, Vec3, Vec3A};

use super::{Animation, Frame, Pose, Tailoring, tailor};
use crate::body::Body;
use crate::motion::{Clip, Curve, JointCurves};
use crate::rig::JointId;

/// How much is done to make a clip fit a body.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Correction {
    /// Joint rotations are copied.
    Off,
    /// Hands follow their slots, and feet stay planted.
    Slots,
    /// Tailoring also keeps limbs out of the body and the floor, and touches and supports in place.
    #[default]
    Full,
}

#[derive(Debug, Clone)]
pub struct Performance {
    body: Body,
    animation: Animation,
    correction: Correction,
    tailoring: Option<Tailoring>,
}

impl Performance {
    /// Waits for the tailoring, if the correction needs it.
    pub fn new(body: &Body, animation: &Animation, correction: Correction) -> Self {
        let correction = if animation.plays_as_keyed(body) { Correction::Off } else { correction };
        let tailoring = (correction == Correction::Full).then(|| tailor(body, animation));
        Self { body: body.clone(), animation: animation.clone(), correction, tailoring }
    }

    pub fn animation(&self) -> &Animation {
        &self.animation
    }

    pub fn player(&self) -> Player {
        let character = self.body.character();
        Player { performance: self.clone(), pose: Pose::new(character), frame: Frame::new(character) }
    }

    /// The clip on the body's skeleton. A track that the correction turned is keyed anew at the clip's own
    /// rate; every other keeps its keys.
    pub fn bake(&self) -> Clip {
        let clip = self.animation.clip();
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
        baked
    }
}

/// A [`Performance`] with the buffers to play it.
#[derive(Debug, Clone)]
pub struct Player {
    performance: Performance,
    pose: Pose,
    frame: Frame,
}

impl Player {
    pub fn at(&mut self, time: f32) -> &Frame {
        let Performance { body, animation, correction, tailoring } = &self.performance;
        animation.sample_exactly(time, &mut self.pose);
        if let Some(tailoring) = tailoring {
            tailoring.lay_over(time, 1.0, &mut self.pose);
        }
        match correction {
            Correction::Off => self.frame.solve_uncorrected(body, &self.pose),
            _ => self.frame.solve(body, &self.pose),
        }
        &self.frame
    }
}
