//! An animation exactly as it was keyed, with the skeleton that it was made for.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Quat, Vec3};

use super::{Curve, Keyed};
use crate::body::ClipMesh;
use crate::rig::{JointId, Skeleton, Transform};
use crate::{Error, Result};

/// A joint's local transform over time. A part without a curve stays at rest.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct JointCurves {
    pub translation: Option<Curve<Vec3>>,
    pub rotation: Option<Curve<Quat>>,
    pub scale: Option<Curve<Vec3>>,
}

impl JointCurves {
    pub fn sample(&self, time: f32, rest: Transform) -> Transform {
        Transform {
            translation: self.translation.as_ref().map_or(rest.translation, |curve| curve.sample(time)),
            rotation: self.rotation.as_ref().map_or(rest.rotation, |curve| curve.sample(time)),
            scale: self.scale.as_ref().map_or(rest.scale, |curve| curve.sample(time)),
        }
    }

    /// Keeps each part that has no curve at `saved`, where that is not how the joint rests.
    pub fn hold(&mut self, saved: Transform, rest: Transform) {
        fn hold<T: Keyed>(curve: &mut Option<Curve<T>>, saved: T, rest: T) {
            if curve.is_none() && saved != rest {
                *curve = Some(Curve::constant(saved));
            }
        }
        hold(&mut self.translation, saved.translation, rest.translation);
        hold(&mut self.rotation, saved.rotation, rest.rotation);
        hold(&mut self.scale, saved.scale, rest.scale);
    }
}

/// Faces that mix morph targets, as in VRM: for each one's name, its targets' names and weights.
pub type Expressions = BTreeMap<String, Vec<(String, f32)>>;

/// What a clip's file says of the body that it was made on.
#[derive(Debug, Clone, Default)]
pub enum MadeOn {
    /// It has no more than a skeleton.
    #[default]
    Skeleton,
    Mesh(Arc<ClipMesh>),
    /// It is built in.
    Cast,
}

/// One take of motion, on the skeleton that it was made for.
#[derive(Debug, Clone)]
pub struct Clip {
    pub name: String,
    pub skeleton: Arc<Skeleton>,
    /// Seconds; 0 for a single pose.
    pub duration: f32,
    /// The frames a second at which it was keyed; above 0.
    pub rate: f32,
    /// One for each joint of `skeleton`.
    pub joints: Vec<JointCurves>,
    /// The weights of morph targets, such as a blink, by the target's name.
    pub morphs: Vec<(String, Curve<f32>)>,
    pub made_on: MadeOn,
    pub warnings: Vec<String>,
}

impl Clip {
    /// Its frames times its joints, on its own skeleton and on any that it is retargeted to.
    pub(crate) const MAX_JOINT_FRAMES: usize = 40_000_000;

    /// A single pose, in which every joint is at rest.
    pub fn at_rest(name: &str, skeleton: Arc<Skeleton>) -> Self {
        let (joints, morphs, made_on, warnings) =
            (vec![JointCurves::default(); skeleton.len()], Vec::new(), MadeOn::Skeleton, Vec::new());
        Self { name: name.to_owned(), skeleton, duration: 0.0, rate: 30.0, joints, morphs, made_on, warnings }
    }

    /// The take's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its length in seconds; 0 for a single pose.
    pub fn duration(&self) -> f32 {
        self.duration
    }

    /// What was amiss in the file, but not enough to refuse it.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The part between two times in seconds, moved to start at 0.
    pub fn excerpt(&self, from: f32, to: f32) -> Result<Self> {
        // Lengths are printed to two decimals, and a user may type one back.
        const ROUNDING: f32 = 0.005;
        let length = self.duration;
        if ![from, to].iter().all(|time| (0.0..=length + ROUNDING).contains(time)) {
            return Err(Error::new(
                format!("the range {from} to {to} s is outside the clip, which lasts {length:.2} s"),
                format!("choose times between 0 and {length:.2}"),
            ));
        }
        if from > to {
            return Err(Error::new(
                format!("the range {from} to {to} s runs backwards"),
                "put the earlier time first",
            ));
        }
        let (from, to) = (from.min(length), to.min(length));
        let grid = frame_times(to - from, self.rate);
        let joints = self.joints.iter().map(|curves| JointCurves {
            translation: curves.translation.as_ref().map(|curve| curve.excerpt(from, to, &grid)),
            rotation: curves.rotation.as_ref().map(|curve| curve.excerpt(from, to, &grid)),
            scale: curves.scale.as_ref().map(|curve| curve.excerpt(from, to, &grid)),
        });
        Ok(Self {
            duration: to - from,
            joints: joints.collect(),
            morphs: self
                .morphs
                .iter()
                .map(|(name, curve)| (name.clone(), curve.excerpt(from, to, &grid)))
                .collect(),
            made_on: self.made_on.clone(),
            ..self.without_curves()
        })
    }

    /// Gives each morph that an expression moves a curve, from those of the clip's curves that name expressions.
    pub(crate) fn with_expressions(mut self, expressions: &Expressions) -> Self {
        let times = self.frame_times();
        let mut sums: BTreeMap<&str, Vec<f32>> = BTreeMap::new();
        for (name, curve) in &self.morphs {
            for (morph, share) in expressions.get(name).into_iter().flatten() {
                let sum = sums.entry(morph).or_insert_with(|| vec![0.0; times.len()]);
                sum.iter_mut().zip(times.iter()).for_each(|(sum, &time)| *sum += share * curve.sample(time));
            }
        }
        sums.retain(|morph, _| self.morphs.iter().all(|(keyed, _)| keyed != morph));
        self.morphs
            .extend(sums.into_iter().map(|(morph, sum)| (morph.to_owned(), Curve::linear(&times, sum))));
        self
    }

    /// The same take with every joint at rest, and no body.
    pub fn without_curves(&self) -> Self {
        Self {
            name: self.name.clone(),
            skeleton: Arc::clone(&self.skeleton),
            duration: self.duration,
            rate: self.rate,
            joints: vec![JointCurves::default(); self.joints.len()],
            morphs: Vec::new(),
            made_on: MadeOn::Skeleton,
            warnings: self.warnings.clone(),
        }
    }

    /// Whether it ends in the pose in which it starts, though perhaps in another place.
    pub(crate) fn is_loop(&self) -> bool {
        let [first, last] = [0.0, self.duration].map(|time| self.pose_at(time));
        self.duration > 0.4
            && first.iter().zip(&last).all(|(a, b)| a.rotation.dot(b.rotation).abs() > 0.99999)
    }

    /// Evenly spaced times from 0 to the end, at the clip's own rate.
    pub fn frame_times(&self) -> Arc<[f32]> {
        frame_times(self.duration, self.rate)
    }

    /// Every joint's exact local transform. For work outside the frame path: it searches and allocates.
    pub fn pose_at(&self, time: f32) -> Vec<Transform> {
        self.skeleton.ids().map(|joint| self.joint_at(joint, time)).collect()
    }

    pub(crate) fn joint_at(&self, joint: JointId, time: f32) -> Transform {
        self.joints[joint.index()].sample(time, self.skeleton.joint(joint).rest)
    }
}

/// Evenly spaced times from 0 to `duration`, as near to `rate` a second as fits.
pub fn frame_times(duration: f32, rate: f32) -> Arc<[f32]> {
    let steps = ((duration * rate).round() as usize).max(usize::from(duration > 0.0));
    (0..=steps).map(|step| (f64::from(duration) * step as f64 / steps.max(1) as f64) as f32).collect()
}
